//! Assignments and early returns before a formula, and the lines of a derivation. An assignment is
//! written into the places that use it.

use std::collections::BTreeMap;

use super::lex::Class;
use super::operand::{Operand, Sort};
use super::operators::{Level, relation};
use super::{Reader, Row};
use crate::Dialect::{C, Maxima, Python, Wolfram};
use crate::fault::{Fallible, MAX_DEPTH, fault, too_deep};
use crate::{Link, Node, Span, Syntax};

/// About what the longest text holds. One bracket of a text may stand for a few levels of a tree.
const MAX_NODES: usize = 2_000_000;
const MAX_HEIGHT: usize = 4 * MAX_DEPTH;

pub(super) struct Local {
    pub value: Operand,
    pub is_parameter: bool,
    /// Where it was assigned, until it is used.
    pub unused: Option<Span>,
}

/// Bounds trees whose subtrees are shared, as they would be when printed.
#[derive(Default)]
pub(super) struct Sizes {
    /// By identity: a shared node, kept alive, with its count of nodes and its height.
    known: BTreeMap<usize, (Syntax, usize, usize)>,
    spent: usize,
}

impl Sizes {
    fn measure(&mut self, syntax: &Syntax) -> (usize, usize) {
        if let Some(&(_, nodes, height)) = self.known.get(&syntax.identity()) {
            return (nodes, height);
        }
        let (mut nodes, mut height) = (1usize, 0);
        for child in syntax.children() {
            let below = self.measure(child);
            (nodes, height) = (nodes.saturating_add(below.0), height.max(below.1 + 1));
        }
        if syntax.is_shared() && height > 0 {
            self.known
                .insert(syntax.identity(), (syntax.clone(), nodes, height));
        }
        (nodes, height)
    }

    fn check(&mut self, syntax: &Syntax, span: Span) -> Fallible<usize> {
        match self.measure(syntax) {
            (_, height) if height > MAX_HEIGHT => Err(too_deep(span)),
            (nodes, _) if nodes.saturating_add(self.spent) > MAX_NODES => Err(fault(
                span,
                "written out, the formula is larger than the limit of 1 MB",
                "split it into smaller parts",
            )),
            (nodes, _) => Ok(nodes),
        }
    }

    /// Counts `syntax` against the limit for the whole text.
    pub fn spend(&mut self, syntax: &Syntax, span: Span) -> Fallible<()> {
        self.spent += self.check(syntax, span)?;
        Ok(())
    }
}

impl<'a> Reader<'a> {
    pub(super) fn program(&mut self) -> Fallible<Syntax> {
        let start = self.span();
        self.preamble()?;
        let braced = self.header()?;
        let value = self.body()?.syntax;
        if braced {
            self.expect("}")?;
        }
        self.terminators();
        if self.peek(0).class != Class::End {
            return Err(self.unexpected());
        }
        if let Some((name, span)) = self
            .locals
            .iter()
            .find_map(|(name, local)| Some((name, local.unused?)))
        {
            return Err(never_used(name, span));
        }
        self.sizes.check(&value, start)?;
        Ok(value)
    }

    pub(super) fn terminators(&mut self) {
        while self.eat(";") || (self.dialect == Maxima && self.eat("$")) {}
    }

    /// Assignments, then the value.
    fn body(&mut self) -> Fallible<Operand> {
        let mut first = self.at == 0;
        loop {
            let (at, traps) = (self.at, self.traps.len());
            let Some((name, declared)) = self.assignment()? else {
                return self.result();
            };
            self.terminators();
            if self.peek(0).class != Class::End {
                first = false;
                continue;
            }
            // Alone, `y = x + 1` is an equation. After others, or declared, it is its value.
            let local = self.locals.remove(name);
            if let Some(local) = local.filter(|_| declared || !first) {
                return Ok(local.value);
            }
            self.at = at;
            self.traps.truncate(traps);
            return self.result();
        }
    }

    fn result(&mut self) -> Fallible<Operand> {
        let start = self.span();
        if self.is_early_return() {
            return self.nested(Self::early_return);
        }
        self.eat("return");
        let mut items = vec![self.expression()?];
        while self.eat(",") {
            items.push(self.expression()?);
        }
        self.terminators();
        Ok(match items.len() {
            1 => items.remove(0),
            _ => self
                .node(
                    Node::List(items.into_iter().map(|item| item.syntax).collect()),
                    start,
                )
                .into(),
        })
    }

    /// Whether an `if` is next that is a statement, rather than one of Rust's expressions.
    fn is_early_return(&self) -> bool {
        let opens_body = |ahead: &usize| {
            matches!(self.ahead(*ahead), "{" | "return" | ";")
                || self.peek(*ahead).class == Class::End
        };
        match (self.ahead(0), self.dialect) {
            ("if" | "elif", Python) => true,
            ("if", C) => (0..).find(opens_body).is_some_and(|ahead| {
                self.ahead(ahead) == "return" || self.ahead(ahead + 1) == "return"
            }),
            _ => false,
        }
    }

    /// `if test: return a`, and then what happens otherwise.
    fn early_return(&mut self) -> Fallible<Operand> {
        self.advance();
        let test = self.tighter_than(Level::Choice)?;
        let braced = !self.eat(":") && self.eat("{");
        if self.ahead(0) != "return" {
            return Err(fault(
                self.span(),
                "only an `if` that returns at once is read",
                "write the choice as one conditional expression",
            ));
        }
        let value = self.result()?;
        if braced {
            self.expect("}")?;
        }
        let braced = self.eat("else") && !self.eat(":") && self.eat("{");
        let otherwise = self.body()?;
        if braced {
            self.expect("}")?;
        }
        Ok(Self::either(test, value, otherwise))
    }

    /// Reads an assignment, if one is next: its name, and whether it is declared.
    fn assignment(&mut self) -> Fallible<Option<(&'a str, bool)>> {
        let (at, traps) = (self.at, self.traps.len());
        let mut sort = if self.dialect == C {
            self.type_name()
        } else {
            None
        };
        let inferred = self.dialect == C
            && sort.is_none()
            && self.peek(1).class == Class::Word
            && (self.eat("let") || self.eat("auto") || self.eat("const"));
        if inferred {
            let _ = self.eat("mut") || self.eat("auto");
        }
        let target = self.advance();
        if self.dialect != Maxima && self.eat(":") {
            sort = self.type_name();
        }
        let operator = self.advance();
        let assigns = match self.dialect {
            Maxima => operator.text == ":",
            Wolfram => operator.text == "=",
            _ => matches!(operator.text, "=" | "+=" | "-=" | "*=" | "/="),
        };
        if target.class != Class::Word
            || operator.class != Class::Symbol
            || !assigns
            || operator.starts_line
        {
            self.at = at;
            return Ok(None);
        }
        let declared = sort.is_some() || inferred || operator.text != "=";
        let mut value = self.tighter_than(Level::Equation)?;
        if !declared && matches!(self.continuation(), "=" | ",") {
            self.at = at;
            self.traps.truncate(traps);
            return Ok(None);
        }
        if !self.peek(0).starts_line && !matches!(self.peek(0).text, ";" | "$" | "") {
            return Err(self.unexpected());
        }
        let span = self.since(target.span);
        let earlier = self.locals.remove(target.text);
        if self.indices.contains(target.text) {
            return Err(fault(
                target.span,
                format!("`{}` changes after it was used as an index", target.text),
                "give each value a name of its own",
            ));
        }
        if self.dialect == C && !inferred {
            sort = sort
                .or(earlier.as_ref().map(|local| local.value.sort))
                .or(Some(Sort::Scalar));
        }
        if operator.text.len() == 2 {
            let before = match earlier {
                Some(local) => local.value,
                None => Syntax::variable(self.variable_name(target.text, target.span)?).into(),
            };
            value = self.updated(before, operator.text, value.number(), span)?;
        } else if let Some(span) = earlier.and_then(|local| local.unused) {
            return Err(never_used(target.text, span));
        }
        if let Some(sort) = sort {
            value = Self::cast(value, sort);
        }
        self.locals.insert(
            target.text,
            Local {
                value: value.clone(),
                is_parameter: false,
                unused: Some(target.span),
            },
        );
        self.sizes.check(&value.syntax, span)?;
        Ok(Some((target.text, declared)))
    }

    fn updated(
        &mut self,
        before: Operand,
        operator: &str,
        change: Operand,
        span: Span,
    ) -> Fallible<Operand> {
        let sort = before.sort.with(change.sort);
        let syntax = match operator {
            "+=" => before.syntax + change.syntax,
            "-=" => before.syntax - change.syntax,
            _ if change.sort.is_array() => {
                return Err(fault(
                    span,
                    format!("`{operator}` with an array is not read"),
                    "write the product out",
                ));
            }
            "*=" => before.syntax * change.syntax,
            _ if self.dialect == C && sort == Sort::Integer => {
                self.integer_division(before.syntax, change.syntax, span)
            }
            _ => before.syntax / change.syntax,
        };
        Ok(Operand {
            syntax: syntax.at(span),
            sort,
        })
    }

    pub(super) fn rows(&mut self) -> Fallible<Vec<Row>> {
        let mut rows = Vec::new();
        while self.peek(0).class != Class::End {
            let start = self.span();
            let link = relation(self.ahead(0))
                .map(Link::Relation)
                .or((self.ahead(0) == "=>").then_some(Link::Implies));
            self.at += usize::from(link.is_some());
            let mut link = link.unwrap_or(Link::Unmarked);
            let mut row = self.expression()?.syntax;
            self.sizes.spend(&row, start)?;
            while let Node::Implies(premise, rest) = row.node() {
                rows.push((link, premise.clone()));
                (link, row) = (Link::Implies, rest.clone());
            }
            rows.push((link, row));
            let at = self.at;
            self.terminators();
            if at == self.at && !self.peek(0).starts_line && self.peek(0).class != Class::End {
                return Err(self.unexpected());
            }
        }
        Ok(rows)
    }
}

fn never_used(name: &str, span: Span) -> Box<crate::fault::Fault> {
    fault(
        span,
        format!("this value of `{name}` is never used"),
        "remove the assignment; for equations, write `==` and give them as a list",
    )
}
