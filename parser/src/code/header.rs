//! What comes before the statements: imports, SymPy's symbols, and a function's header.

use super::Reader;
use super::lex::Class;
use super::library::Module;
use super::operand::{Operand, Sort};
use super::statements::Local;
use crate::Dialect::{C, Maxima, Python, Wolfram};
use crate::fault::{Fallible, fault};
use crate::{Span, Syntax};

impl<'a> Reader<'a> {
    /// Skips the lines of Python that only give names the meanings that they have here anyway.
    pub(super) fn preamble(&mut self) -> Fallible<()> {
        while self.dialect == Python && (self.import()? || self.symbols()?) {
            self.terminators();
        }
        Ok(())
    }

    fn import(&mut self) -> Fallible<bool> {
        let start = self.span();
        let is_from = self.ahead(0) == "from";
        if !is_from && self.ahead(0) != "import" {
            return Ok(false);
        }
        self.advance();
        let package = self.word()?;
        let module = Module::named(package, Module::None);
        let is_usual = if is_from {
            self.expect("import")?;
            while !self.eat("*") && self.word().is_ok() && self.eat(",") {}
            self.manner.by_name |= package == "sympy";
            matches!(package, "math" | "cmath" | "sympy")
        } else {
            module.is_some()
                && (!self.eat("as") || Module::named(self.word()?, Module::None) == module)
        };
        if !is_usual || !(self.peek(0).starts_line || self.ahead(0) == ";") {
            return Err(fault(
                self.since(start),
                "this import is not read, and code is never run",
                "remove it, and use the usual prefixes: `math.`, `np.`, `sp.`",
            ));
        }
        Ok(true)
    }

    /// `x, y = sp.symbols('x y')`, where each variable has the name of its symbol.
    fn symbols(&mut self) -> Fallible<bool> {
        let at = self.at;
        let mut names = Vec::new();
        while self.peek(0).class == Class::Word && matches!(self.ahead(1), "," | "=") {
            names.push(self.advance());
            if self.advance().text == "=" {
                break;
            }
        }
        self.at += if self.ahead(1) == "." { 2 } else { 0 };
        let quoted = self
            .peek(2)
            .text
            .split([' ', ','])
            .filter(|name| !name.is_empty());
        if !(self.ahead(0) == "symbols"
            && self.ahead(1) == "("
            && self.peek(2).class == Class::Quoted
            && quoted.eq(names.iter().map(|name| name.text)))
        {
            self.at = at;
            return Ok(false);
        }
        self.at += 3;
        self.end_of_symbol("symbols", self.lexemes[at].span)?;
        names
            .iter()
            .try_for_each(|name| self.parameter(name.text, Sort::Scalar, name.span))?;
        Ok(true)
    }

    fn parameter(&mut self, name: &'a str, sort: Sort, span: Span) -> Fallible<()> {
        let value = Operand {
            syntax: Syntax::variable(self.variable_name(name, span)?),
            sort,
        };
        self.locals.insert(
            name,
            Local {
                value,
                is_parameter: true,
                unused: None,
            },
        );
        Ok(())
    }

    /// Wolfram's `f[x_, y_] :=` and Maxima's `f(x, y) :=`.
    fn definition(&mut self) -> Fallible<()> {
        let count = (1..)
            .take_while(|place| {
                self.peek(2 * place).class == Class::Word
                    && matches!(self.ahead(2 * place - 1), "[" | "(" | ",")
            })
            .count();
        if count == 0
            || !matches!(self.ahead(2 * count + 1), "]" | ")")
            || self.ahead(2 * count + 2) != ":="
        {
            return Ok(());
        }
        for place in 1..=count {
            let name = self.peek(2 * place);
            self.parameter(name.text.trim_end_matches('_'), Sort::Scalar, name.span)?;
        }
        self.at += 2 * count + 3;
        Ok(())
    }

    /// Reads a function's name and parameters, if they are next. True if a brace was opened.
    pub(super) fn header(&mut self) -> Fallible<bool> {
        if matches!(self.dialect, Wolfram | Maxima) {
            return self.definition().map(|()| false);
        }
        if self.dialect == Python
            && self.ahead(1) == "="
            && self.ahead(2) == "lambda"
            && self.peek(3).class == Class::Word
        {
            self.at += 2;
        }
        let at = self.at;
        let close = match (self.dialect, self.ahead(0)) {
            (Python, "lambda") if self.ahead(1) == ":" || self.peek(1).class == Class::Word => ":",
            (Python, "def") | (C, "fn") => ")",
            (C, "pub") if self.ahead(1) == "fn" => {
                self.advance();
                ")"
            }
            (C, _)
                if self.type_name() == Some(Sort::Scalar)
                    && self.peek(0).class == Class::Word
                    && self.ahead(1) == "(" =>
            {
                self.at -= 1;
                ")"
            }
            _ => {
                self.at = at;
                return Ok(false);
            }
        };
        self.advance();
        if close == ")" {
            self.word()?;
            self.expect("(")?;
        }
        while !self.eat(close) {
            let mut sort = if self.dialect == C {
                self.type_name()
            } else {
                None
            };
            let span = self.span();
            let name = self.word()?;
            if close == ")" && self.eat(":") {
                sort = self.type_name();
            }
            self.parameter(name, sort.unwrap_or(Sort::Scalar), span)?;
            if !self.eat(",") && self.ahead(0) != close {
                return Err(fault(
                    self.span(),
                    "only parameters that are plain numbers are read",
                    "remove defaults, pointers and other types, or give only the formula",
                ));
            }
        }
        if self.eat("->") {
            self.word()?;
        }
        if close == ")" {
            self.expect(if self.dialect == C { "{" } else { ":" })?;
        }
        Ok(self.dialect == C)
    }
}
