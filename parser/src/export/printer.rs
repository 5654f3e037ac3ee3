//! Numbers, arithmetic and lists, in each target's spelling.

use std::collections::BTreeSet;

use super::Inexpressible;
use super::Target::{self, C, Maxima, Python, Rust, Sympy, Wolfram};
use super::identifiers::Identifiers;
use super::vocabulary;
use crate::callee::small_integer;
use crate::code::define;
use crate::fault::MAX_BYTES;
use crate::{Constant, Factor, Function, Node, Number, Syntax};

pub(super) type Written = Result<Text, Inexpressible>;

/// How tightly a piece of code holds together, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Hold {
    Choice,
    Logic,
    Relation,
    Sum,
    /// A product or less that starts with a minus sign.
    Signed,
    Product,
    Power,
    Atom,
}

pub(super) struct Text {
    pub code: String,
    pub hold: Hold,
    /// In SymPy: it is computed by Python alone, where `/` and `**` would give a float.
    is_native: bool,
}

impl Text {
    pub fn new(code: impl Into<String>, hold: Hold) -> Self {
        Self {
            code: code.into(),
            hold,
            is_native: false,
        }
    }

    pub fn atom(code: impl Into<String>) -> Self {
        Self::new(code, Hold::Atom)
    }

    /// The code, in brackets unless it holds more tightly than `place`.
    pub fn within(self, place: Hold) -> String {
        if self.hold > place {
            self.code
        } else {
            format!("({})", self.code)
        }
    }
}

pub(super) struct Printed {
    pub code: String,
    /// The target's own names that the code uses.
    pub library: BTreeSet<&'static str>,
}

pub(super) struct Printer<'a> {
    pub target: Target,
    pub identifiers: &'a Identifiers,
    library: BTreeSet<&'static str>,
    pub is_complex: bool,
    pub in_condition: bool,
    /// Leaves written so far. Formulas that repeat an argument could double them at each level.
    leaves: usize,
}

pub(super) fn lacks<T>(what: impl Into<String>) -> Result<T, Inexpressible> {
    Err(Inexpressible::Lacks(what.into()))
}

impl<'a> Printer<'a> {
    pub fn print(
        syntax: &Syntax,
        target: Target,
        is_complex: bool,
        identifiers: &'a Identifiers,
    ) -> Result<Printed, Inexpressible> {
        if is_complex && matches!(target, C | Rust) {
            return lacks("complex values; export the real and imaginary parts on their own");
        }
        let mut printer = Self {
            target,
            identifiers,
            library: BTreeSet::new(),
            is_complex,
            in_condition: false,
            leaves: 0,
        };
        let code = printer.write(syntax)?.code;
        Ok(Printed {
            code,
            library: printer.library,
        })
    }

    pub fn word(&mut self, name: &'static str) -> &'static str {
        self.library.insert(name);
        name
    }

    pub fn all<'s>(
        &mut self,
        items: impl IntoIterator<Item = &'s Syntax>,
    ) -> Result<Vec<String>, Inexpressible> {
        items
            .into_iter()
            .map(|item| Ok(self.write(item)?.code))
            .collect()
    }

    pub fn applied(&mut self, name: &'static str, args: &[String]) -> Text {
        let (name, args) = (self.word(name), args.join(", "));
        Text::atom(if self.target == Wolfram {
            format!("{name}[{args}]")
        } else {
            format!("{name}({args})")
        })
    }

    pub fn call_of<'s>(
        &mut self,
        name: &'static str,
        args: impl IntoIterator<Item = &'s Syntax>,
    ) -> Written {
        let args = self.all(args)?;
        Ok(self.applied(name, &args))
    }

    pub fn by_formula(&mut self, formula: &str, args: &[Syntax]) -> Written {
        match define(
            formula,
            args,
            args.first().map(|first| first.span).unwrap_or_default(),
        ) {
            Ok(syntax) => self.write(&syntax),
            Err(fault) => lacks(fault.problem),
        }
    }

    pub fn write(&mut self, syntax: &Syntax) -> Written {
        self.leaves += usize::from(matches!(
            syntax.node(),
            Node::Number(_) | Node::Variable(_) | Node::Constant(_)
        ));
        if self.leaves > MAX_BYTES / 2 {
            return Err(Inexpressible::TooLong);
        }
        match syntax.node() {
            Node::Number(number) => self.number(number),
            Node::Constant(constant) => match vocabulary::constant(*constant, self.target) {
                Some(name) => Ok(Text::atom(self.word(name))),
                None => lacks(format!("the constant `{}`", constant.name())),
            },
            Node::Variable(name) => Ok(Text::atom(self.identifiers.of(name))),
            Node::Sum(terms) => self.sum(terms),
            Node::Product(factors) => self.product(factors),
            Node::Negate(inner) => {
                let inner = self.write(inner)?;
                Ok(Text {
                    is_native: inner.is_native,
                    hold: Hold::Signed,
                    code: format!("-{}", inner.within(Hold::Signed)),
                })
            }
            Node::Power(base, exponent) => self.power(base, exponent),
            Node::Call(function, args) => self.call(*function, args),
            Node::Unknown { name, primes, args } => self.unknown(name, *primes, args),
            Node::Derivative { .. }
            | Node::Integral { .. }
            | Node::Limit { .. }
            | Node::Iterated { .. } => self.calculus(syntax),
            Node::List(items) | Node::Tuple(items) => self.list(items),
            Node::PlusMinus(_) => lacks("`±`; export each sign on its own"),
            Node::RootOf { .. } | Node::RootSum { .. } => {
                lacks("roots numbered as `root_of` numbers them; export a decimal value")
            }
            Node::Composite(composite, _) => lacks(format!("the function `{}`", composite.name())),
            _ => self.logic(syntax),
        }
    }

    /// Exact in an algebra system, and never of an integer type in C or Rust.
    fn number(&mut self, number: &Number) -> Written {
        let written = number.to_string();
        if self.target.is_numeric() && !(self.target == Python && number.exponent == 0) {
            if !written
                .parse()
                .is_ok_and(|value: f64| value.is_normal() || number.digits == "0")
            {
                return lacks("a number of this size in 64-bit floating point");
            }
            return Ok(Text::atom(if number.exponent == 0 {
                written + ".0"
            } else {
                written
            }));
        }
        let places = number.exponent.unsigned_abs();
        if places == 0 {
            return Ok(Text {
                is_native: true,
                ..Text::atom(written)
            });
        }
        let integer = |digits: String| {
            Syntax::from(Node::Number(Number {
                digits,
                exponent: 0,
            }))
        };
        let scale = match places {
            ..=12 => integer(format!("1{}", "0".repeat(places as usize))),
            _ => Syntax::integer(10).pow(integer(places.to_string())),
        };
        let digits = integer(number.digits.clone());
        self.write(&if number.exponent < 0 {
            digits / scale
        } else {
            digits * scale
        })
    }

    fn sum(&mut self, terms: &[Syntax]) -> Written {
        let mut sum = Text {
            is_native: true,
            ..Text::new("", Hold::Sum)
        };
        for term in terms {
            let term = self.write(term)?;
            sum.is_native &= term.is_native;
            match term.code.strip_prefix('-') {
                _ if sum.code.is_empty() => sum.code = term.within(Hold::Relation),
                Some(rest) if term.hold == Hold::Signed => sum.code.extend([" - ", rest]),
                _ => sum.code.extend([" + ", &term.within(Hold::Sum)]),
            }
        }
        Ok(sum)
    }

    fn product(&mut self, factors: &[Factor]) -> Written {
        let mut product = Text::new("", Hold::Product);
        for (at, factor) in factors.iter().enumerate() {
            let next = self.write(&factor.value)?;
            if at == 0 {
                product = Text {
                    is_native: next.is_native,
                    hold: if next.hold == Hold::Signed {
                        Hold::Signed
                    } else {
                        Hold::Product
                    },
                    code: next.within(Hold::Sum),
                };
            } else if self.target == Sympy && factor.divides && product.is_native && next.is_native
            {
                let (sign, top) = product
                    .code
                    .split_at(usize::from(product.hold == Hold::Signed));
                product.code = format!("{sign}{}({top}, {})", self.word("Rational"), next.code);
                product.is_native = false;
                if factors.len() == 2 && product.hold == Hold::Product {
                    product.hold = Hold::Atom;
                }
            } else {
                product.is_native &= next.is_native;
                product.code.extend([
                    if factor.divides { "/" } else { "*" },
                    &next.within(Hold::Product),
                ]);
            }
        }
        Ok(product)
    }

    fn power(&mut self, base: &Syntax, exponent: &Syntax) -> Written {
        if *base.node() == Node::Constant(Constant::E) && !matches!(self.target, Wolfram | Maxima) {
            return self.call(Function::Exp, std::slice::from_ref(exponent));
        }
        let count = match exponent.node() {
            Node::Negate(inner) => small_integer(inner).map(|count| -i64::from(count)),
            _ => small_integer(exponent).map(i64::from),
        };
        match (
            self.target,
            count.and_then(|count| i32::try_from(count).ok()),
        ) {
            (C, _) => return self.call_of("pow", [base, exponent]),
            (Rust, Some(count)) => return self.method("powi", base, vec![count.to_string()]),
            (Rust, None) => {
                let exponent = self.all([exponent])?;
                return self.method("powf", base, exponent);
            }
            _ => {}
        }
        let (mut base, exponent) = (self.write(base)?, self.write(exponent)?);
        if self.target == Sympy && base.is_native && exponent.is_native {
            base = self.applied("Integer", &[base.code]);
        }
        let operator = if matches!(self.target, Sympy | Python) {
            "**"
        } else {
            "^"
        };
        Ok(Text::new(
            format!(
                "{}{operator}{}",
                base.within(Hold::Power),
                exponent.within(Hold::Power)
            ),
            Hold::Power,
        ))
    }

    fn list(&mut self, items: &[Syntax]) -> Written {
        let is_matrix =
            !items.is_empty() && items.iter().all(|row| matches!(row.node(), Node::List(_)));
        let items = self.all(items)?;
        Ok(match self.target {
            Maxima if is_matrix => self.applied("matrix", &items),
            Sympy if is_matrix => self.applied("Matrix", &[format!("[{}]", items.join(", "))]),
            Wolfram | C => Text::atom(format!("{{{}}}", items.join(", "))),
            _ => Text::atom(format!("[{}]", items.join(", "))),
        })
    }
}
