//! Operators, by precedence climbing. Each lexeme is read once, so time is linear.
//!
//! ```text
//! loosest first     Python           C and Rust     Wolfram        Maxima
//! equation          =                =              =  //  /.
//! choice            a if c else b    c ? a : b      ->
//! connectives       or  and  not     ||  &&  |  &   ||  &&  !      or  and  not
//! comparison        == != < <= > >=  the same       the same       = # < <= > >=
//! on conditions     |  &
//! shift             << >>            << >>
//! sum               + -              + -            + -            + -
//! product           * / // % @       * / %          * / space      * /
//!                                    as             .              .
//! prefix            - + ~            - + ! (type)   - +            - +
//! power             ** ^             ** ^           ^              ^ ** ^^
//! ```

use super::Reader;
use super::lex::Class;
use super::library::define;
use super::literal::integer_value;
use super::operand::{Operand, Sort, choice};
use crate::Dialect::{C, Maxima, Python, Wolfram};
use crate::fault::{Fallible, fault};
use crate::{Composite, Factor, Function, Node, NumberSet, Relation, Span, Syntax, Trap, TrapCode};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Any,
    Equation,
    Replace,
    Implies,
    Choice,
    Or,
    And,
    Comparison,
    BitOr,
    BitAnd,
    Shift,
    Sum,
    Product,
    Tight,
}

pub(super) fn relation(text: &str) -> Option<Relation> {
    Some(match text {
        "==" | "=" => Relation::Equal,
        "!=" | "#" => Relation::NotEqual,
        "<" => Relation::Less,
        "<=" => Relation::LessEqual,
        ">" => Relation::Greater,
        ">=" => Relation::GreaterEqual,
        "≈" => Relation::Approx,
        _ => return None,
    })
}

fn product_of(factors: Vec<Factor>, span: Span) -> Syntax {
    match <[Factor; 1]>::try_from(factors) {
        Ok([only]) => only.value,
        Err(factors) => Syntax::new(Node::Product(factors), span),
    }
}

impl Reader<'_> {
    pub(super) fn expression(&mut self) -> Fallible<Operand> {
        self.tighter_than(Level::Any)
    }

    /// The level of the operator that is next.
    fn level(&self) -> Option<Level> {
        Some(match (self.continuation(), self.dialect) {
            ("=", Python | C | Wolfram) => Level::Equation,
            ("/." | "//", Wolfram) => Level::Replace,
            ("=>", _) | ("->", Wolfram) => Level::Implies,
            ("if", Python) | ("?", C) => Level::Choice,
            ("or" | "||", _) | ("|", C) => Level::Or,
            ("and" | "&&", _) | ("&", C) => Level::And,
            ("|", Python) => Level::BitOr,
            ("&", Python) => Level::BitAnd,
            ("<<" | ">>", _) => Level::Shift,
            ("+" | "-", _) => Level::Sum,
            ("*" | "/", _) | ("%", Python | C) | ("//" | "@", Python) => Level::Product,
            ("as", C) | (".", Wolfram | Maxima) => Level::Tight,
            ("∈", _) => Level::Comparison,
            (text, _) if relation(text).is_some() => Level::Comparison,
            _ if self.is_juxtaposed() => Level::Product,
            _ => return None,
        })
    }

    fn is_juxtaposed(&self) -> bool {
        let next = self.peek(0);
        self.dialect == Wolfram
            && !next.starts_line
            && (matches!(next.class, Class::Number | Class::Word)
                || matches!(self.ahead(0), "(" | "{" | "√"))
    }

    pub(super) fn tighter_than(&mut self, floor: Level) -> Fallible<Operand> {
        let (start, depth) = (self.span(), self.depth);
        let mut left = self.prefixed()?;
        while let Some(level) = self.level().filter(|level| *level > floor) {
            left = self.infix(left, level, start)?;
            left.syntax.span = self.since(start);
            if self.level().is_some_and(|next| next >= level) {
                self.descend()?;
            }
        }
        self.depth = depth;
        Ok(left)
    }

    fn infix(&mut self, left: Operand, level: Level, start: Span) -> Fallible<Operand> {
        match level {
            Level::Sum => self.sum(left),
            Level::Product => self.product(left, start),
            Level::Any | Level::Equation | Level::Comparison => self.comparison(left, level),
            Level::Or | Level::And | Level::BitOr | Level::BitAnd => self.connective(left, level),
            Level::Choice => self.nested(|reader| reader.conditional(left)),
            Level::Replace => self.replacement(left),
            Level::Implies => {
                self.advance();
                let right = self.nested(|reader| reader.tighter_than(Level::Replace))?;
                Ok(Syntax::from(Node::Implies(left.syntax, right.syntax)).into())
            }
            Level::Shift => {
                let formula = if self.advance().text == "<<" {
                    "a*2^b"
                } else {
                    "floor(a/2^b)"
                };
                let right = self.tighter_than(level)?;
                Ok(Operand {
                    syntax: define(
                        formula,
                        &[left.number().syntax, right.syntax],
                        self.since(start),
                    )?,
                    sort: Sort::Integer,
                })
            }
            Level::Tight if self.dialect == C => {
                self.advance();
                let sort = self.type_name().ok_or_else(|| self.unexpected())?;
                Ok(Self::cast(left, sort))
            }
            Level::Tight => {
                let operator = self.advance().span;
                let right = self.tighter_than(level)?;
                matrix_product(left, right, operator)
            }
        }
    }

    fn sum(&mut self, first: Operand) -> Fallible<Operand> {
        let Operand { syntax, mut sort } = first.number();
        let mut terms = vec![syntax];
        while self.level() == Some(Level::Sum) {
            let sign = self.advance();
            let term = self.tighter_than(Level::Sum)?.number();
            sort = sort.with(term.sort);
            terms.push(if sign.text == "-" {
                self.node(Node::Negate(term.syntax), sign.span)
            } else {
                term.syntax
            });
        }
        Ok(Operand {
            syntax: Node::Sum(terms).into(),
            sort,
        })
    }

    /// Stops after an operator that is not plain `*` or `/`, which takes all before it as one.
    fn product(&mut self, first: Operand, start: Span) -> Fallible<Operand> {
        let Operand { syntax, mut sort } = first.number();
        let mut factors = vec![Factor {
            value: syntax,
            divides: false,
        }];
        while self.level() == Some(Level::Product) {
            let (so_far, operator) = (self.since(start), self.span());
            let symbol = if self.is_juxtaposed() {
                "*"
            } else {
                self.advance().text
            };
            let right = self.tighter_than(Level::Product)?.number();
            let on_integers =
                self.dialect == C && sort == Sort::Integer && right.sort == Sort::Integer;
            if symbol != "*" && (symbol != "/" || on_integers) {
                let left = Operand {
                    syntax: product_of(factors, so_far),
                    sort,
                };
                return self.quotient(symbol, left, right, operator);
            }
            if sort.is_array()
                && right.sort.is_array()
                && (sort.is_entrywise() || right.sort.is_entrywise())
            {
                return Err(self.entrywise(operator));
            }
            sort = sort.with(right.sort);
            factors.push(Factor {
                value: right.syntax,
                divides: symbol == "/",
            });
        }
        Ok(Operand {
            syntax: product_of(factors, start),
            sort,
        })
    }

    fn entrywise(&self, operator: Span) -> Box<crate::fault::Fault> {
        let fix = match self.dialect {
            Wolfram => "write `A . B` or `MatrixPower[A, n]`",
            Maxima => "write `A . B` or `A^^n`",
            _ => "write `A @ B` or `matrix_power(A, n)`",
        };
        fault(
            operator,
            format!(
                "in {}, this works on arrays entry by entry, which is not read",
                self.language()
            ),
            format!("for the matrix operation, {fix}"),
        )
    }

    fn quotient(
        &mut self,
        symbol: &str,
        left: Operand,
        right: Operand,
        operator: Span,
    ) -> Fallible<Operand> {
        if symbol == "@" {
            return matrix_product(left, right, operator);
        }
        let (sort, span) = (left.sort.with(right.sort), self.since(left.syntax.span));
        let syntax = match (symbol, self.dialect) {
            ("/", _) => self.integer_division(left.syntax, right.syntax, span),
            ("//", _) => Syntax::call(Function::Floor, [left.syntax / right.syntax]),
            (_, C) => define("a - b*trunc(a/b)", &[left.syntax, right.syntax], span)?,
            _ => Syntax::call(Function::Mod, [left.syntax, right.syntax]),
        };
        Ok(Operand { syntax, sort })
    }

    pub(super) fn integer_division(&mut self, top: Syntax, bottom: Syntax, span: Span) -> Syntax {
        let known = integer_value(&top).zip(integer_value(&bottom));
        let exact = (top / bottom).at(span);
        let quotient = known
            .and_then(|(top, bottom)| top.checked_div(bottom).map(|whole| (whole, top % bottom)));
        if matches!(quotient, Some((_, 0))) {
            return exact;
        }
        let truncated = Syntax::call(Function::Trunc, [exact.clone()]).at(span);
        let effect = quotient.map_or_else(
            || "drops the remainder".to_owned(),
            |(whole, _)| format!("is {whole}"),
        );
        let message = format!(
            "In C, `{}` divides integers, and so {effect}. For the exact quotient, write one of them with a decimal point, as in `1.0/2`.",
            span.quote(self.text)
        );
        self.trap(
            Trap::new(TrapCode::IntegerDivision, span, message)
                .or_else(truncated.clone(), exact)
                .quiet_if(quotient.is_none()),
        );
        truncated
    }

    fn comparison(&mut self, first: Operand, level: Level) -> Fallible<Operand> {
        let operator = self.span();
        if self.eat("∈") {
            let set = NumberSet::from_word(self.word()?).ok_or_else(|| {
                fault(
                    operator,
                    "a number set must follow `∈`",
                    "write `Integers`, `Rationals`, `Reals` or `Complexes`",
                )
            })?;
            return Ok(Syntax::from(Node::In(first.syntax, Node::NumberSet(set).into())).into());
        }
        let mut links = Vec::new();
        while let Some(relation) =
            relation(self.continuation()).filter(|_| self.level() == Some(level))
        {
            self.advance();
            links.push((relation, self.tighter_than(level)?));
        }
        if let [(relation @ (Relation::Equal | Relation::NotEqual), right)] = links.as_slice()
            && first.syntax.is_formula()
            && right.syntax.is_formula()
        {
            let same = Syntax::from(Node::Iff(first.syntax, right.syntax.clone()));
            return Ok(if *relation == Relation::Equal {
                same
            } else {
                Node::Not(same).into()
            }
            .into());
        }
        if level == Level::Equation
            && (first.syntax.is_formula() || links.iter().any(|(_, side)| side.syntax.is_formula()))
        {
            return Err(fault(
                operator,
                format!(
                    "in {}, `=` takes the whole condition beside it as one side",
                    self.language()
                ),
                "write equality as `==`",
            ));
        }
        let links = links
            .into_iter()
            .map(|(relation, side)| (relation, side.number().syntax));
        Ok(Syntax::from(Node::Chain(first.number().syntax, links.collect())).into())
    }

    fn connective(&mut self, first: Operand, level: Level) -> Fallible<Operand> {
        let mut items = vec![first.logical(self.span())?];
        while self.level() == Some(level) {
            let operator = self.advance().span;
            items.push(self.tighter_than(level)?.logical(operator)?);
        }
        let node = if matches!(level, Level::Or | Level::BitOr) {
            Node::Or(items)
        } else {
            Node::And(items)
        };
        Ok(Syntax::from(node).into())
    }

    fn conditional(&mut self, left: Operand) -> Fallible<Operand> {
        self.advance();
        let (value, test) = if self.dialect == C {
            (self.nested(Self::expression)?, left)
        } else {
            (
                left,
                self.nested(|reader| reader.tighter_than(Level::Choice))?,
            )
        };
        self.expect(if self.dialect == C { ":" } else { "else" })?;
        let otherwise = self.tighter_than(Level::Implies)?;
        Ok(Self::either(test, value, otherwise))
    }

    pub(super) fn either(test: Operand, value: Operand, otherwise: Operand) -> Operand {
        let (value, otherwise) = (value.number(), otherwise.number());
        Operand {
            sort: value.sort.with(otherwise.sort),
            syntax: choice(vec![(value.syntax, test.condition())], otherwise.syntax),
        }
    }

    fn prefixed(&mut self) -> Fallible<Operand> {
        let start = self.span();
        let operator = self.ahead(0);
        let floor = match (operator, self.dialect) {
            ("-" | "+" | "√", _) | ("~", Python) | ("!", C) => Level::Tight,
            ("not" | "!" | "¬", _) => Level::And,
            ("(", C) => return self.cast_or_power(),
            _ => return self.power(),
        };
        self.advance();
        let inner = self.nested(|reader| reader.tighter_than(floor))?;
        Ok(match operator {
            "+" => inner,
            "-" => {
                let Operand { syntax, sort } = inner.number();
                Operand {
                    syntax: self.node(Node::Negate(syntax), start),
                    sort,
                }
            }
            "√" => self
                .node(Node::Call(Function::Sqrt, vec![inner.syntax]), start)
                .into(),
            _ => self.node(Node::Not(inner.logical(start)?), start).into(),
        })
    }

    fn cast_or_power(&mut self) -> Fallible<Operand> {
        let at = self.at;
        self.advance();
        if let Some(sort) = self.type_name()
            && self.eat(")")
        {
            return Ok(Self::cast(self.nested_cast_operand()?, sort));
        }
        self.at = at;
        self.power()
    }

    /// Unlike other brackets, a cast's do not count themselves.
    fn nested_cast_operand(&mut self) -> Fallible<Operand> {
        self.descend()?;
        let operand = self.prefixed()?;
        self.depth -= 1;
        Ok(operand)
    }

    pub(super) fn cast(operand: Operand, sort: Sort) -> Operand {
        match sort {
            Sort::Integer => operand.truncated(),
            _ if operand.sort.is_array() => operand,
            _ => operand.number().syntax.into(),
        }
    }

    fn power(&mut self) -> Fallible<Operand> {
        let start = self.span();
        let base = self.postfixed()?;
        if !matches!(self.continuation(), "**" | "^" | "^^") {
            return Ok(base);
        }
        let operator = self.advance();
        if base.sort.is_entrywise() && operator.text != "^^" {
            return Err(self.entrywise(operator.span));
        }
        let exponent = self.nested(Self::prefixed)?;
        let span = self.since(start);
        if operator.text == "^" && matches!(self.dialect, Python | C) {
            if base.syntax.is_formula() && exponent.syntax.is_formula() {
                return Ok(self
                    .node(Node::Xor(vec![base.syntax, exponent.syntax]), start)
                    .into());
            }
            let spelling = if self.dialect == C {
                "pow(a, b)"
            } else {
                "a**b"
            };
            let message = format!(
                "`{}` was read as a power, but in {} `^` is exclusive or. In the code, write `{spelling}`.",
                span.quote(self.text),
                self.language()
            );
            self.trap(Trap::new(TrapCode::CaretXor, operator.span, message));
        }
        let sort = if base.sort.is_array() {
            base.sort
        } else {
            Sort::Scalar
        };
        Ok(Operand {
            syntax: base.number().syntax.pow(exponent.number().syntax).at(span),
            sort,
        })
    }
}

/// `@`, `.` and `dot`: the scalar product of two vectors, else the matrix product.
pub(super) fn matrix_product(left: Operand, right: Operand, operator: Span) -> Fallible<Operand> {
    if !left.sort.is_array() || !right.sort.is_array() {
        return Err(fault(
            operator,
            "a matrix product needs its vectors or matrices written out, since variables are scalars",
            "give their entries, or write `*` between scalars",
        ));
    }
    Ok(if left.sort.is_vector() && right.sort.is_vector() {
        Syntax::from(Node::Composite(
            Composite::Dot,
            vec![left.syntax, right.syntax],
        ))
        .into()
    } else {
        Operand {
            sort: left.sort.with(right.sort),
            syntax: left.syntax * right.syntax,
        }
    })
}
