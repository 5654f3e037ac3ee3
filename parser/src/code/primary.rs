//! Operands: literals, brackets and keyword forms, and the marks that follow them.

use super::Reader;
use super::lex::Class;
use super::literal::literal;
use super::operand::{Operand, Sort, no_value};
use super::operators::Level;
use crate::Dialect::{C, Maxima, Python, Wolfram};
use crate::callee::small_integer;
use crate::fault::{Fallible, fault};
use crate::{Function, Node, Span, Syntax};

impl Reader<'_> {
    pub(super) fn postfixed(&mut self) -> Fallible<Operand> {
        let (start, depth) = (self.span(), self.depth);
        let mut operand = self.primary()?;
        loop {
            operand = match (self.continuation(), self.dialect) {
                (".", Python | C) => self.method(operand, start)?,
                ("[", Python | C) => self.element(&operand)?,
                ("!", Wolfram | Maxima) => self.postfix_call(Function::Factorial, operand, start),
                ("!!", _) => self.postfix_call(Function::Factorial2, operand, start),
                ("°", _) => {
                    self.advance();
                    super::library::define("a*pi/180", &[operand.syntax], self.since(start))?.into()
                }
                _ if self.peek(0).class == Class::Superscript => {
                    self.superscript(operand, start)?
                }
                _ => break,
            };
            self.descend()?;
        }
        self.depth = depth;
        Ok(operand)
    }

    fn postfix_call(&mut self, function: Function, operand: Operand, start: Span) -> Operand {
        self.advance();
        self.node(Node::Call(function, vec![operand.syntax]), start)
            .into()
    }

    /// Plain text's reader knows the superscripts.
    fn superscript(&mut self, base: Operand, start: Span) -> Fallible<Operand> {
        let written = self.advance().text;
        Ok(
            super::library::define(&format!("a{written}"), &[base.syntax], self.since(start))?
                .into(),
        )
    }

    /// An entry of a list that is written out.
    fn element(&mut self, list: &Operand) -> Fallible<Operand> {
        let start = self.span();
        let indices = self.enclosed("]")?;
        let entry = indices
            .iter()
            .try_fold(&list.syntax, |list, index| match list.node() {
                Node::List(items) | Node::Tuple(items) => {
                    items.get(small_integer(&index.syntax)? as usize)
                }
                _ => None,
            });
        let entry = entry.filter(|_| !indices.is_empty()).ok_or_else(|| {
            fault(
                self.since(start),
                "this index selects no entry of a list that is written out",
                "index a list by a number from 0, or write `*` for a product",
            )
        })?;
        let sort = if matches!(entry.node(), Node::List(_)) {
            Sort::Array {
                is_vector: true,
                entrywise: list.sort.is_entrywise(),
            }
        } else {
            Sort::Scalar
        };
        Ok(Operand {
            syntax: entry.clone(),
            sort,
        })
    }

    fn primary(&mut self) -> Fallible<Operand> {
        let start = self.span();
        let mut operand = match (self.peek(0).class, self.ahead(0), self.dialect) {
            (Class::Number, ..) => literal(self.advance().text, self.dialect, start)?,
            (_, "(", _) => return self.parenthesised(),
            (_, "[", Python | C | Maxima) => self.list("]")?,
            (_, "{", C | Wolfram) => self.list("}")?,
            (_, "{", _) => Syntax::from(Node::Set(
                self.enclosed("}")?
                    .into_iter()
                    .map(|item| item.syntax)
                    .collect(),
            ))
            .into(),
            (_, "if", C | Maxima) => self.nested_if()?,
            // A noun form has the value of its verb.
            (_, "'", Maxima) if self.peek(1).class == Class::Word => {
                self.advance();
                self.named()?
            }
            (Class::Word, ..) => self.named()?,
            _ => return Err(self.unexpected()),
        };
        operand.syntax.span = self.since(start);
        Ok(operand)
    }

    /// The items from the opening bracket that is next to `close`.
    pub(super) fn enclosed(&mut self, close: &str) -> Fallible<Vec<Operand>> {
        self.enclosed_by(close, Self::expression)
    }

    pub(super) fn enclosed_by(
        &mut self,
        close: &str,
        item: fn(&mut Self) -> Fallible<Operand>,
    ) -> Fallible<Vec<Operand>> {
        let open = self.advance();
        self.descend()?;
        let mut items = Vec::new();
        let mut separated = true;
        while !self.eat(close) {
            if self.peek(0).class == Class::End || matches!(self.ahead(0), ")" | "]" | "}" | ";") {
                return Err(fault(
                    open.span,
                    format!("this `{}` is never closed", open.text),
                    format!("add `{close}`, or remove it"),
                ));
            }
            if !separated {
                return Err(self.unexpected());
            }
            items.push(item(self)?);
            separated = self.eat(",");
        }
        self.depth -= 1;
        Ok(items)
    }

    fn parenthesised(&mut self) -> Fallible<Operand> {
        let start = self.span();
        let mut items = self.enclosed(")")?;
        let trailing_comma = self.lexemes[self.at - 2].text == ",";
        match items.len() {
            0 => Err(fault(
                self.since(start),
                "these brackets are empty",
                "put an expression in them, or remove them",
            )),
            1 if !trailing_comma => Ok(items.remove(0)),
            _ => Ok(Operand {
                syntax: self.node(
                    Node::Tuple(items.into_iter().map(|item| item.syntax).collect()),
                    start,
                ),
                sort: Sort::Array {
                    is_vector: true,
                    entrywise: false,
                },
            }),
        }
    }

    fn list(&mut self, close: &str) -> Fallible<Operand> {
        let items = self.enclosed(close)?;
        let sort = Sort::Array {
            is_vector: !items.iter().any(|item| item.sort.is_array()),
            entrywise: matches!(self.dialect, Wolfram | Maxima),
        };
        Ok(Operand {
            syntax: Node::List(items.into_iter().map(|item| item.syntax).collect()).into(),
            sort,
        })
    }

    /// Rust's `if c { a } else { b }`, and Maxima's `if c then a elseif d then b else e`.
    fn nested_if(&mut self) -> Fallible<Operand> {
        self.advance();
        self.descend()?;
        let test = self.tighter_than(Level::Choice)?;
        let value = if self.dialect == Maxima {
            self.expect("then")?;
            self.expression()?
        } else {
            self.block()?
        };
        let otherwise = if self.ahead(0) == "elseif" {
            self.nested_if()?
        } else if self.dialect == Maxima {
            if self.eat("else") {
                self.expression()?
            } else {
                no_value().into()
            }
        } else {
            self.expect("else")?;
            if self.ahead(0) == "if" {
                self.nested_if()?
            } else {
                self.block()?
            }
        };
        self.depth -= 1;
        Ok(Self::either(test, value, otherwise))
    }

    fn block(&mut self) -> Fallible<Operand> {
        self.expect("{")?;
        let value = self.expression()?;
        self.expect("}")?;
        Ok(value)
    }

    /// Reads a numeric type of C or Rust, if one is next: `float`, `unsigned long`, `i32`.
    pub(super) fn type_name(&mut self) -> Option<Sort> {
        let mut sort = None;
        let at = self.at;
        loop {
            match self.ahead(0) {
                "const" | "static" | "inline" | "constexpr" | "volatile" => {}
                "std" if self.ahead(1) == "::" => self.at += 1,
                word => match type_sort(word) {
                    // In `long double` the last word decides.
                    Some(next) => sort = Some(next),
                    None => break,
                },
            }
            self.at += 1;
        }
        if sort.is_none() {
            self.at = at;
        }
        sort
    }
}

pub(super) fn type_sort(word: &str) -> Option<Sort> {
    let width = |prefix: &str, suffix: &str| {
        word.strip_prefix(prefix)
            .and_then(|rest| rest.strip_suffix(suffix))
    };
    let sized = |prefix, suffix| {
        matches!(
            width(prefix, suffix),
            Some("8" | "16" | "32" | "64" | "128" | "size")
        )
    };
    if matches!(
        word,
        "float" | "double" | "f32" | "f64" | "float_t" | "double_t"
    ) || sized("float", "_t")
    {
        return Some(Sort::Scalar);
    }
    let is_integer = matches!(
        word,
        "int" | "long" | "short" | "unsigned" | "signed" | "size_t"
    ) || sized("i", "")
        || sized("u", "")
        || sized("int", "_t")
        || sized("uint", "_t");
    is_integer.then_some(Sort::Integer)
}
