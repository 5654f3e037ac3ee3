//! Identifiers: variables, constants, members such as `p.x`, and elements such as `a[0]`.

use super::Reader;
use super::lex::Class;
use super::library::{self, Module, define};
use super::operand::{Operand, Sort, no_value};
use super::primary::type_sort;
use crate::Dialect::{C, Maxima, Python, Wolfram};
use crate::callee::Callee;
use crate::fault::{Fallible, fault};
use crate::spelling::{greek_name, is_greek};
use crate::{Constant, Dialect, Name, Node, NumberSet, Span, Syntax, Trap, TrapCode};

/// Words that start or continue a statement, and so never a name.
const STATEMENT_WORDS: &str = "if else elif elseif then for while do return import def and or None";

/// Whether `word` cannot name a variable in `dialect`.
pub(crate) fn is_keyword(word: &str, dialect: Dialect) -> bool {
    let keywords = match dialect {
        Python => {
            "as assert async await break class continue del except finally from global in is lambda nonlocal not pass raise try with yield math cmath"
        }
        C => {
            "auto bool break case char const continue default enum extern goto inline register restrict sizeof static struct switch typedef union void volatile \
              class delete new private public template this throw \
              abstract as async await become box crate dyn final fn gen impl in let loop macro match mod move mut override priv pub ref self Self super trait try type typeof unsafe use virtual where yield"
        }
        Maxima => "from in next not step thru unless ind infinity zeroa zerob",
        _ => return false,
    };
    library::lists(STATEMENT_WORDS, word)
        || library::lists(keywords, word)
        || (dialect == C && type_sort(word).is_some())
        || library::constant(word, dialect, false, false).is_some()
}

impl<'a> Reader<'a> {
    pub(super) fn named(&mut self) -> Fallible<Operand> {
        let start = self.span();
        if library::lists(STATEMENT_WORDS, self.ahead(0)) && self.dialect != Wolfram {
            return Err(fault(
                start,
                format!(
                    "`{}` cannot stand here, since only formulas are read",
                    self.ahead(0)
                ),
                "give the expression itself, with any assignments that it needs",
            ));
        }
        let module = self.module();
        let word = self.word()?;
        let opens = self.continuation();
        if self.dialect == Wolfram {
            if matches!(opens, "[" | "'") {
                return self.wolfram_call(word, start);
            }
            if opens == "(" && library::is_wolfram_function(word) {
                return Err(fault(
                    start,
                    format!("in Wolfram, `{word}(...)` is a product"),
                    format!("write `{word}[...]`"),
                ));
            }
        }
        if opens == "("
            && (self.dialect != Wolfram
                || Callee::named(word).is_some_and(Callee::takes_bare_argument))
        {
            return self.call(word, module, start);
        }
        if module == Module::None {
            if word == "static_cast"
                || (self.dialect == Maxima
                    && opens == "["
                    && matches!(word, "li" | "psi")
                    && self.ahead(3) == "(")
            {
                return self.subscripted_call(word, start);
            }
            if let Some(local) = self.locals.get_mut(word) {
                local.unused = None;
                if local.is_parameter {
                    let sort = local.value.sort;
                    return Ok(Operand {
                        syntax: Syntax::variable(self.member_path(word, start)?),
                        sort,
                    });
                }
                return Ok(local.value.clone());
            }
        }
        if let Some(constant) = self.constant(word, module, start)? {
            return Ok(constant.into());
        }
        if module != Module::None {
            return Err(fault(
                self.since(start),
                format!(
                    "`{}` is not a known constant",
                    self.since(start).quote(self.text)
                ),
                "write its value, or call it if it is a function",
            ));
        }
        let name = self.member_path(word, start)?;
        Ok(self.variable_or_constant(name, start).into())
    }

    /// Reads the qualifiers before a name: `np.linalg.`, `std::f64::consts::`.
    fn module(&mut self) -> Module {
        let mut module = Module::None;
        loop {
            let next = match (self.ahead(1), self.dialect) {
                ("::", C) if self.peek(2).class == Class::Word => Module::C,
                (".", Python | C) => match Module::named(self.ahead(0), module).filter(|_| {
                    !self.locals.contains_key(self.ahead(0))
                        && (self.dialect == Python || self.ahead(0).starts_with("Math"))
                }) {
                    Some(next) => next,
                    None => return module,
                },
                _ => return module,
            };
            module = next;
            self.at += 2;
        }
    }

    fn constant(&mut self, word: &str, module: Module, start: Span) -> Fallible<Option<Syntax>> {
        if module == Module::None && self.manner.renamed.contains_key(word) {
            return Ok(None);
        }
        let is_sympy = self.dialect == Python && self.manner.by_name;
        Ok(
            match library::constant(word, self.dialect, module != Module::None, is_sympy) {
                Some("") => Some(no_value()),
                Some(formula) => Some(define(formula, &[], self.since(start))?),
                None => NumberSet::from_word(word).map(|set| Node::NumberSet(set).into()),
            },
        )
    }

    /// Bare `e` and `i` are constants in every syntax, though in code they seldom are.
    fn variable_or_constant(&mut self, name: Name, start: Span) -> Syntax {
        let Some(constant) = self.manner.scope.constant(&name) else {
            return Syntax::variable(name);
        };
        let syntax = Syntax::new(Node::Constant(constant), self.since(start));
        let meaning = match constant {
            Constant::E if !matches!(self.ahead(0), "**" | "^") => "Euler's number",
            Constant::I => "the imaginary unit",
            _ => return syntax,
        };
        let message = format!(
            "`{name}` was read as {meaning}, though in {} it is an ordinary name. If it is a variable, list it in `symbols`.",
            self.language()
        );
        self.trap(
            Trap::new(TrapCode::ReservedConstant, syntax.span, message)
                .or_else(syntax.clone(), Syntax::variable(name)),
        );
        syntax
    }

    /// One variable for a name with its members and indices: `p.x` is `p_x`, and `a[0]` is `a_0`.
    fn member_path(&mut self, word: &'a str, start: Span) -> Fallible<Name> {
        let mut path = word.to_owned();
        while self.dialect != Wolfram {
            match self.continuation() {
                "." | "->"
                    if self.dialect != Maxima
                        && self.peek(1).class == Class::Word
                        && self.ahead(2) != "("
                        && !library::is_property(self.ahead(1)) =>
                {
                    self.advance();
                    path = path + "_" + self.advance().text;
                }
                "[" => self.indices_onto(&mut path)?,
                _ => break,
            }
        }
        self.variable_name(&path, self.since(start))
    }

    fn indices_onto(&mut self, path: &mut String) -> Fallible<()> {
        let open = self.advance().span;
        path.push('_');
        while !self.eat("]") {
            let lexeme = self.advance();
            path.push_str(match (lexeme.class, lexeme.text) {
                (Class::Word, index)
                    if self
                        .locals
                        .get(index)
                        .is_none_or(|local| local.is_parameter) =>
                {
                    self.indices.insert(index);
                    index
                }
                (Class::Number, digits) if digits.bytes().all(|digit| digit.is_ascii_digit()) => {
                    digits
                }
                (Class::Symbol, ",") => "_",
                (Class::Symbol, "+") => "_plus_",
                (Class::Symbol, "-") => "_minus_",
                _ => {
                    return Err(fault(
                        open,
                        "this index is not a plain number or name, so the element cannot be named",
                        "give the element a name of its own; for grouping, use `( )`",
                    ));
                }
            });
        }
        Ok(())
    }

    /// The canonical name of an identifier. One that plain text cannot spell gains `_var`.
    pub(super) fn variable_name(&self, identifier: &str, span: Span) -> Fallible<Name> {
        if let Some(name) = self.manner.renamed.get(identifier) {
            return Ok(name.clone());
        }
        let spelled =
            spelled_out(identifier.strip_prefix("Global`").unwrap_or(identifier)).replace('$', "_");
        // A keyword cannot be a name, so code spells the name `lambda` as `lambda_`.
        if let Some(name) = spelled
            .strip_suffix('_')
            .filter(|stem| is_keyword(stem, self.dialect))
            .and_then(|stem| crate::name(stem).ok())
        {
            return Ok(name);
        }
        if Callee::named(&spelled).is_some_and(Callee::takes_bare_argument) && self.dialect != C {
            return Err(fault(
                span,
                format!("the function `{spelled}` has no argument"),
                "give it one, or rename the variable",
            ));
        }
        let is_plain = |name: &str| !Callee::named(name).is_some_and(Callee::takes_bare_argument);
        let stem: Vec<&str> = spelled.split('_').filter(|part| !part.is_empty()).collect();
        let name = crate::name(&spelled)
            .ok()
            .filter(|name| is_plain(name))
            .or_else(|| crate::name(&(stem.join("_") + "_var")).ok());
        name.ok_or_else(|| {
            fault(
                span,
                format!(
                    "`{}` is not a known name in {}",
                    span.quote(self.text),
                    self.language()
                ),
                "check its spelling, or rename the variable",
            )
        })
    }

    /// Maxima's `li[2](x)` and `psi[n](x)`, and C++'s `static_cast<int>(x)`.
    fn subscripted_call(&mut self, word: &str, start: Span) -> Fallible<Operand> {
        if word == "static_cast" {
            self.expect("<")?;
            let sort = self.type_name().unwrap_or(Sort::Scalar);
            self.expect(">")?;
            self.expect("(")?;
            self.descend()?;
            let operand = self.expression()?;
            self.depth -= 1;
            self.expect(")")?;
            return Ok(Self::cast(operand, sort));
        }
        let mut args = self.enclosed("]")?;
        args.extend(self.enclosed(")")?);
        self.apply(
            if word == "li" { "polylog" } else { "polygamma" },
            Module::None,
            args,
            start,
        )
    }
}

/// Greek letters by name, whether written `θ`, `\[Theta]` or `%theta`.
fn spelled_out(identifier: &str) -> String {
    if let Some((letter, digits)) = identifier
        .strip_prefix("\\[")
        .and_then(|rest| rest.split_once(']'))
    {
        let letter = letter.strip_prefix("Curly").unwrap_or(letter);
        let name = letter
            .strip_prefix("Capital")
            .map_or_else(|| letter.to_ascii_lowercase(), str::to_owned);
        return if is_greek(&name) || name == "infinity" {
            name + digits
        } else {
            identifier.to_owned()
        };
    }
    let bare = identifier
        .strip_prefix('%')
        .filter(|rest| is_greek(rest) || rest.starts_with(['c', 'k', 'r']))
        .unwrap_or(identifier);
    bare.chars()
        .map(|letter| greek_name(letter).map_or_else(|| letter.to_string(), str::to_owned))
        .collect()
}
