//! Calls and methods, and which function each names.

use super::Reader;
use super::lex::Class;
use super::library::{self, Meaning, Module, define};
use super::operand::{Operand, Sort, no_value};
use super::operators::Level;
use super::primary::type_sort;
use crate::Dialect::{C, Python, Wolfram};
use crate::callee::{Callee, bound_name};
use crate::fault::{Fallible, fault};
use crate::{Constant, Node, Span, Syntax, Trap, TrapCode};

impl Reader<'_> {
    /// `name(...)`, with the bracket next.
    pub(super) fn call(&mut self, name: &str, module: Module, start: Span) -> Fallible<Operand> {
        if self.dialect == Python && self.peek(1).class == Class::Quoted {
            return self.quoted_call(name, start);
        }
        let args = self.enclosed_by(")", Self::argument)?;
        if let [only] = args.as_slice()
            && let Node::Iterated {
                body,
                var,
                from,
                to,
                ..
            } = only.syntax.node()
            && only.sort.is_vector()
        {
            let product = match name {
                "sum" | "fsum" => false,
                "prod" => true,
                _ => {
                    return Err(fault(
                        start,
                        format!("`{name}` cannot take a `for`"),
                        "use `sum(...)` or `math.prod(...)`",
                    ));
                }
            };
            let (body, var, from, to) = (body.clone(), var.clone(), from.clone(), to.clone());
            return Ok(Syntax::from(Node::Iterated {
                body,
                var,
                from,
                to,
                product,
            })
            .into());
        }
        if args
            .iter()
            .any(|arg| arg.sort.is_vector() && matches!(arg.syntax.node(), Node::Iterated { .. }))
        {
            return Err(fault(
                start,
                "a `for` must be the only argument",
                "write `sum(term for k in range(a, b))`",
            ));
        }
        self.apply(name, module, args, start)
    }

    /// `.name(...)` or `.name` after `receiver`, which becomes the first argument.
    pub(super) fn method(&mut self, receiver: Operand, start: Span) -> Fallible<Operand> {
        self.advance();
        let at = self.span();
        let name = self.word()?;
        let mut args = vec![receiver];
        if self.continuation() == "(" {
            args.extend(self.enclosed_by(")", Self::argument)?);
        } else if !library::is_property(name) {
            return Err(fault(
                at,
                format!("`.{name}` is not a known property"),
                "add `()` if it is a method",
            ));
        }
        self.apply(name, Module::Math, args, start)
    }

    /// `Symbol('x')`, `float('inf')`, `Rational('1/3')`.
    fn quoted_call(&mut self, name: &str, start: Span) -> Fallible<Operand> {
        self.advance();
        let quoted = self.peek(0);
        let syntax = match (name, quoted.text) {
            ("float" | "mpf", "nan") => Some(no_value()),
            ("float" | "mpf", "inf") => Some(Node::Constant(Constant::Infinity).into()),
            ("float" | "mpf", "-inf") => Some(-Syntax::from(Node::Constant(Constant::Infinity))),
            ("Symbol" | "symbols", text) => {
                Some(Syntax::variable(self.variable_name(text, quoted.span)?))
            }
            ("float" | "mpf" | "Float" | "Rational" | "Fraction" | "Decimal" | "S", text) => {
                define(text, &[], quoted.span)
                    .ok()
                    .filter(|value| value.variables().is_empty())
            }
            _ => None,
        };
        let syntax = syntax.ok_or_else(|| self.unexpected())?;
        self.advance();
        self.end_of_symbol(name, start)?;
        Ok(syntax.into())
    }

    /// Variables are real already. Any other option would be lost, and so is refused.
    pub(super) fn end_of_symbol(&mut self, name: &str, start: Span) -> Fallible<()> {
        if (0..4)
            .map(|ahead| self.ahead(ahead))
            .eq([",", "real", "=", "True"])
        {
            self.at += 4;
        }
        if !self.eat(")") {
            return Err(fault(
                self.since(start),
                format!("the options of `{name}` are not read"),
                "remove them, and give any assumption in `assume`",
            ));
        }
        Ok(())
    }

    pub(super) fn argument(&mut self) -> Fallible<Operand> {
        let start = self.span();
        if self.dialect == Python && self.peek(0).class == Class::Word && self.ahead(1) == "=" {
            if self.ahead(0) != "dir" {
                return Err(fault(
                    start,
                    format!("the keyword argument `{}` is not read", self.ahead(0)),
                    "give arguments by position, and leave out options",
                ));
            }
            self.at += 2;
        }
        if let (Class::Quoted, side @ ("+" | "-" | "+-")) = (self.peek(0).class, self.peek(0).text)
        {
            self.advance();
            return Ok(Syntax::variable(match side {
                "+" => "right",
                "-" => "left",
                _ => "both",
            })
            .into());
        }
        let term = self.expression()?;
        if self.dialect == Python && self.eat("for") {
            self.generator(term, start)
        } else {
            Ok(term)
        }
    }

    /// `term for k in range(a, b)`, as a sum whose sort says that it is still a sequence.
    fn generator(&mut self, term: Operand, start: Span) -> Fallible<Operand> {
        let var = self
            .nested(|reader| reader.tighter_than(Level::Tight))?
            .syntax;
        self.expect("in")?;
        self.expect("range")?;
        let bounds = if self.ahead(0) == "(" {
            self.enclosed(")")?
        } else {
            Vec::new()
        };
        let (var, from, end) = match (bound_name(&var), bounds.as_slice()) {
            (Some(var), [end]) => (var, Syntax::integer(0), &end.syntax),
            (Some(var), [from, end]) => (var, from.syntax.clone(), &end.syntax),
            _ => {
                return Err(fault(
                    self.since(start),
                    "only a `for` over a range with step 1 is read",
                    "write `for k in range(a, b)`",
                ));
            }
        };
        let to = match end.node() {
            Node::Sum(terms) if terms.len() == 2 && terms[1] == Syntax::integer(1) => {
                terms[0].clone()
            }
            _ => end.clone() - Syntax::integer(1),
        };
        let sum = self.node(
            Node::Iterated {
                body: term.number().syntax,
                var,
                from,
                to,
                product: false,
            },
            start,
        );
        self.check_binder(&sum)?;
        Ok(Operand {
            syntax: sum,
            sort: Sort::Array {
                is_vector: true,
                entrywise: false,
            },
        })
    }

    /// `x[k]` became a name, so a sum over `k` would wrongly take it for a constant.
    fn check_binder(&self, syntax: &Syntax) -> Fallible<()> {
        match syntax.binder() {
            Some((var, _)) if self.indices.contains(&**var) => Err(fault(
                syntax.span,
                format!("`{var}` indexes an array whose entries are not known"),
                "write the terms out",
            )),
            _ => Ok(()),
        }
    }

    /// `Head[...]` or `f'[...]`, with the bracket or the first prime next.
    pub(super) fn wolfram_call(&mut self, head: &str, start: Span) -> Fallible<Operand> {
        let mut primes = 0;
        while self.eat("'") {
            primes += 1;
        }
        if head == "Subscript" {
            return self.subscript(start);
        }
        let args = if self.continuation() == "[" {
            self.enclosed_by("]", Self::wolfram_argument)?
        } else {
            Vec::new()
        };
        if primes == 0 {
            return self.apply(head, Module::None, args, start);
        }
        if library::is_wolfram_function(head) {
            return Err(fault(
                start,
                format!("a prime on `{head}` is not read"),
                format!("write `D[{head}[x], x]`"),
            ));
        }
        let name = self.variable_name(head, start)?;
        Ok(Syntax::from(Node::Unknown {
            name,
            primes,
            args: args.into_iter().map(|arg| arg.syntax).collect(),
        })
        .into())
    }

    fn wolfram_argument(&mut self) -> Fallible<Operand> {
        if self.ahead(0) != "Direction" || self.ahead(1) != "->" {
            return self.expression();
        }
        self.at += 2;
        let negative = self.eat("-");
        let side = match (negative, self.peek(0).text) {
            (false, "FromAbove") | (true, "1") => "right",
            (false, "FromBelow" | "1") => "left",
            (false, "TwoSided" | "Reals") => "both",
            _ => return Err(self.unexpected()),
        };
        self.advance();
        Ok(Syntax::variable(side).into())
    }

    /// `Subscript[v, 0]` is the variable `v_0`.
    fn subscript(&mut self, start: Span) -> Fallible<Operand> {
        let mut parts = Vec::new();
        while self.eat(if parts.is_empty() { "[" } else { "," }) {
            let part = self.peek(0);
            parts.push(match part.class {
                Class::Word
                    if !parts.is_empty()
                        && part
                            .text
                            .bytes()
                            .all(|letter| letter.is_ascii_alphanumeric()) =>
                {
                    self.indices.insert(part.text);
                    part.text.to_owned()
                }
                Class::Word => self.variable_name(part.text, part.span)?.to_string(),
                Class::Number | Class::Quoted => part.text.to_owned(),
                _ => return Err(self.unexpected()),
            });
            self.advance();
        }
        self.expect("]")?;
        Ok(Syntax::variable(self.variable_name(&parts.join("_"), self.since(start))?).into())
    }

    pub(super) fn apply(
        &mut self,
        name: &str,
        module: Module,
        args: Vec<Operand>,
        start: Span,
    ) -> Fallible<Operand> {
        let span = self.since(start);
        if let Some(operand) = self.form(name, module, &args, span)? {
            self.check_binder(&operand.syntax)?;
            return Ok(operand);
        }
        let first = args.first().map_or(Sort::Scalar, |first| first.sort);
        let all_integers = args.iter().all(|arg| arg.sort == Sort::Integer);
        let logical = matches!(
            name,
            "Not" | "Implies" | "Equivalent" | "Boole" | "is" | "Piecewise" | "piecewise"
        ) || name.starts_with("logical_");
        let args: Vec<Syntax> = args
            .into_iter()
            .map(|arg| if logical { arg } else { arg.number() }.syntax)
            .collect();
        let Some(syntax) = self.known(name, module, &args, span)? else {
            return self.unknown(name, module, args, span);
        };
        self.check_binder(&syntax)?;
        let sort = match (name, syntax.node()) {
            ("lround" | "llround" | "lrint", _) => Sort::Integer,
            (
                "abs" | "labs" | "llabs" | "min" | "max" | "clamp" | "gcd" | "lcm" | "rem_euclid",
                _,
            ) if all_integers => Sort::Integer,
            (_, Node::Power(..)) if first.is_array() => first,
            _ if first.is_array() && args.first() == Some(&syntax) => first,
            _ => first.after(&syntax),
        };
        Ok(Operand { syntax, sort })
    }

    fn known(
        &self,
        name: &str,
        module: Module,
        args: &[Syntax],
        span: Span,
    ) -> Fallible<Option<Syntax>> {
        // C marks a function's precision with a last `f` or `l`.
        let unsuffixed = name
            .strip_suffix(['f', 'l'])
            .filter(|stem| self.dialect == C && stem.len() > 1);
        for spelling in std::iter::once(name).chain(unsuffixed) {
            let callee = match library::meaning(spelling, args.len(), self.dialect, module) {
                Some(Meaning::Formula(formula)) => return define(formula, args, span).map(Some),
                Some(Meaning::Function(ours)) => Callee::named(ours),
                // With capitals, these are Wolfram's names for something else.
                None if self.dialect == Wolfram
                    && matches!(
                        spelling,
                        "Root"
                            | "RootSum"
                            | "Interval"
                            | "Partition"
                            | "Normal"
                            | "Derivative"
                            | "Real"
                    ) =>
                {
                    return Ok(None);
                }
                None => Callee::named(spelling),
            };
            let Some(callee) = callee else { continue };
            let has_axis = module == Module::Numpy
                && args.len() > 1
                && matches!(
                    spelling,
                    "mean"
                        | "average"
                        | "median"
                        | "std"
                        | "var"
                        | "max"
                        | "min"
                        | "sum"
                        | "prod"
                        | "diff"
                        | "gradient"
                        | "log"
                );
            if has_axis {
                return Err(fault(
                    span,
                    format!(
                        "NumPy's `{name}` takes its later arguments as options, which are not read"
                    ),
                    "give one argument; for two values, use `np.maximum` or `np.minimum`",
                ));
            }
            return callee.apply(name, args.to_vec(), span).map(Some);
        }
        Ok(None)
    }

    fn unknown(
        &mut self,
        name: &str,
        module: Module,
        args: Vec<Syntax>,
        span: Span,
    ) -> Fallible<Operand> {
        let is_built_in = self.dialect == Wolfram
            && name.len() > 2
            && name.starts_with(|first: char| first.is_ascii_uppercase())
            && !name.starts_with("Global`");
        let has_other_arity =
            (1..5).any(|count| library::meaning(name, count, self.dialect, module).is_some());
        if module != Module::None
            || is_built_in
            || has_other_arity
            || args.is_empty()
            || self.locals.contains_key(name)
            || type_sort(name).is_some()
        {
            let problem = format!(
                "`{name}` of {} argument(s) is not a known function of {}",
                args.len(),
                self.language()
            );
            return Err(fault(
                span,
                problem,
                "check its spelling and arguments, or write out its formula",
            ));
        }
        let name = self.variable_name(name, span)?;
        let stem = name
            .split(|c: char| !c.is_ascii_alphabetic())
            .next()
            .unwrap_or_default();
        if stem.len() > 2 && !crate::spelling::is_greek(stem) {
            let message = format!(
                "`{name}` is not a known function of {}, so it was read as an unknown one. Check its spelling, or write out its formula.",
                self.language()
            );
            self.trap(Trap::new(TrapCode::UnknownFunction, span, message));
        }
        Ok(Syntax::new(
            Node::Unknown {
                name,
                primes: 0,
                args,
            },
            span,
        )
        .into())
    }
}
