//! Canonical expressions: immutable, shared, with n-ary sums and products in one fixed order.
//!
//! Construction knows no assumptions. It does only what is valid, on principal branches, at every
//! complex point where its input is defined; so `x/x` is 1 and `sqrt(x^2)` stays.

mod add;
mod from_syntax;
mod logic;
mod mul;
mod operators;
mod parts;
mod pow;
pub(crate) mod radical;
#[cfg(test)]
mod tests;
mod to_syntax;
mod traverse;

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHasher;
use veracas_numeric::{Integer, Rational};
use veracas_parser::{Constant, Function, Name, NumberSet, Relation};

/// Integers up to this size are built once.
const LARGEST_COMMON: usize = 8;

#[derive(Clone)]
pub struct Expr(Arc<Inner>);

struct Inner {
    kind: Kind,
    hash: u64,
    /// One bit for each symbol below, by the hash of its name, so most searches stop at once.
    symbol_mask: u64,
    size: u32,
    has_infinity: bool,
    has_i: bool,
    has_binder: bool,
}

/// The order of the variants is the canonical order of expressions.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Number(Rational),
    Constant(Constant),
    Symbol(Name),
    /// Two or more terms, none a sum; a number comes first.
    Add(Vec<Expr>),
    /// Two or more factors, none a product; a number comes first.
    Mul(Vec<Expr>),
    /// Also `sqrt(x)`, as `x^(1/2)`; `1/x`, as `x^-1`; and `exp(x)`, as `e^x`.
    Pow(Expr, Expr),
    /// Never `Sqrt` or `Exp`, and `Log` has one argument.
    Call(Function, Vec<Expr>),
    /// An unknown function, differentiated `orders[k]` times in its argument `k`.
    /// A bare `y'` has one order and no arguments.
    Unknown {
        name: Name,
        orders: Vec<u32>,
        args: Vec<Expr>,
    },
    /// `(value, condition)` pairs; the first condition that holds chooses.
    Piecewise(Vec<(Expr, Expr)>),
    RootOf {
        polynomial: Expr,
        var: Name,
        index: u32,
    },
    RootSum {
        polynomial: Expr,
        var: Name,
        body: Expr,
    },
    /// This and the next five are the conditions of a piecewise expression.
    Boolean(bool),
    Compare(Relation, Expr, Expr),
    Member(Expr, NumberSet),
    Not(Expr),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    /// No value, and why. It absorbs arithmetic; [`Expr::defined`] turns it into an error.
    Undefined(&'static str),
}

fn hash_of(value: &(impl Hash + ?Sized)) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

fn symbol_bit(name: &str) -> u64 {
    1 << (hash_of(name) % 64)
}

impl Expr {
    /// Takes `kind` as it is: the caller keeps the invariants.
    pub(crate) fn raw(kind: Kind) -> Self {
        veracas_parser::halt::checkpoint();
        let mut symbol_mask = match &kind {
            Kind::Symbol(name) | Kind::Unknown { name, .. } => symbol_bit(name),
            _ => 0,
        };
        let mut size = 1u32;
        let mut has_infinity = matches!(kind, Kind::Constant(Constant::Infinity));
        let mut has_i = matches!(kind, Kind::Constant(Constant::I));
        let mut has_binder = matches!(kind, Kind::RootOf { .. } | Kind::RootSum { .. });
        kind.any_child(|child| {
            symbol_mask |= child.0.symbol_mask;
            size = size.saturating_add(child.0.size);
            has_infinity |= child.0.has_infinity;
            has_i |= child.0.has_i;
            has_binder |= child.0.has_binder;
            false
        });
        Self(Arc::new(Inner {
            hash: hash_of(&kind),
            kind,
            symbol_mask,
            size,
            has_infinity,
            has_i,
            has_binder,
        }))
    }

    pub fn kind(&self) -> &Kind {
        &self.0.kind
    }

    /// The count of nodes when written out as a tree, saturating.
    pub fn size(&self) -> usize {
        self.0.size as usize
    }

    pub fn has_infinity(&self) -> bool {
        self.0.has_infinity
    }

    /// Whether the imaginary unit is written in it.
    pub fn has_i(&self) -> bool {
        self.0.has_i
    }

    pub fn number(value: impl Into<Rational>) -> Self {
        thread_local! {
            // One table a thread, so that cores do not contend for the counts of references.
            static COMMON: [Expr; 2 * LARGEST_COMMON + 1] = std::array::from_fn(|index| {
                Expr::raw(Kind::Number((index as i64 - LARGEST_COMMON as i64).into()))
            });
        }
        let value = value.into();
        if value.denominator().is_one()
            && let Ok(small) = i8::try_from(value.numerator())
            && usize::from(small.unsigned_abs()) <= LARGEST_COMMON
        {
            let index = (isize::from(small) + LARGEST_COMMON as isize) as usize;
            return COMMON.with(|table| table[index].clone());
        }
        Self::raw(Kind::Number(value))
    }

    pub fn integer(value: impl Into<Integer>) -> Self {
        Self::number(value.into())
    }

    pub fn ratio(numerator: i64, denominator: i64) -> Self {
        if denominator == 0 {
            return Self::division_by_zero();
        }
        Self::number(Rational::from(numerator) / Rational::from(denominator))
    }

    pub fn zero() -> Self {
        Self::number(Rational::ZERO)
    }

    pub fn one() -> Self {
        Self::number(Rational::ONE)
    }

    pub fn constant(constant: Constant) -> Self {
        Self::raw(Kind::Constant(constant))
    }

    pub fn pi() -> Self {
        Self::constant(Constant::Pi)
    }

    pub fn e() -> Self {
        Self::constant(Constant::E)
    }

    pub fn i() -> Self {
        Self::constant(Constant::I)
    }

    pub fn infinity() -> Self {
        Self::constant(Constant::Infinity)
    }

    pub fn symbol(name: impl Into<Name>) -> Self {
        Self::raw(Kind::Symbol(name.into()))
    }

    pub fn undefined(why: &'static str) -> Self {
        Self::raw(Kind::Undefined(why))
    }

    fn division_by_zero() -> Self {
        Self::undefined("it divides by zero")
    }

    pub fn unknown(name: Name, orders: Vec<u32>, args: Vec<Self>) -> Self {
        match args.iter().find(|arg| arg.is_undefined()) {
            Some(undefined) => undefined.clone(),
            None => Self::raw(Kind::Unknown { name, orders, args }),
        }
    }

    pub fn root_of(polynomial: Self, var: Name, index: u32) -> Self {
        if polynomial.is_undefined() {
            return polynomial;
        }
        Self::raw(Kind::RootOf {
            polynomial,
            var,
            index,
        })
    }

    pub fn root_sum(polynomial: Self, var: Name, body: Self) -> Self {
        if polynomial.is_undefined() {
            return polynomial;
        }
        if body.is_undefined() || body.is_zero() {
            return body;
        }
        Self::raw(Kind::RootSum {
            polynomial,
            var,
            body,
        })
    }
}

impl Expr {
    /// Comparing equal trees that were built apart visits each shared part at every use.
    #[inline]
    fn kind_to_compare(&self) -> &Kind {
        if self.size() > 1000 {
            veracas_parser::halt::checkpoint();
        }
        &self.0.kind
    }
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.0.hash == other.0.hash && *self.kind_to_compare() == other.0.kind)
    }
}

impl Eq for Expr {}

impl Hash for Expr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl Ord for Expr {
    fn cmp(&self, other: &Self) -> Ordering {
        if Arc::ptr_eq(&self.0, &other.0) {
            return Ordering::Equal;
        }
        self.kind_to_compare().cmp(&other.0.kind)
    }
}

impl PartialOrd for Expr {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.to_syntax())
    }
}

impl fmt::Debug for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
