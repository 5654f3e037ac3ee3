//! Sums: flatten, sort, and merge like terms.

use smallvec::SmallVec;
use veracas_numeric::{Rational, cost};

use super::{Expr, Kind};

impl Expr {
    pub fn add(terms: impl IntoIterator<Item = Self>) -> Self {
        Self::sum_of(&mut terms.into_iter())
    }

    /// Not generic: a copy for each caller, with its sort, would be megabytes of code.
    fn sum_of(terms: &mut dyn Iterator<Item = Self>) -> Self {
        let mut flat = SmallVec::<[Self; 8]>::new();
        for term in terms {
            match term.symbolic_factors() {
                _ if term.is_undefined() => return term,
                _ if term.is_zero() => {}
                [sum] if sum.is_sum() => {
                    let scale = term.coefficient();
                    flat.extend(sum.terms().iter().map(|inner| inner.scale(scale)));
                }
                _ => flat.push(term),
            }
        }
        if flat.iter().any(Self::has_infinity) {
            return add_infinite(flat.into_vec());
        }
        if flat.len() <= 1 {
            return flat.pop().unwrap_or_else(Self::zero);
        }
        flat.sort_by(|a, b| a.symbolic_factors().cmp(b.symbolic_factors()));
        let mut merged = Vec::with_capacity(flat.len());
        for like in flat.chunk_by(|a, b| a.symbolic_factors() == b.symbolic_factors()) {
            if let [only] = like {
                merged.push(only.clone());
                continue;
            }
            let total = like.iter().fold(Rational::ZERO, |sum, term| {
                cost::before_combining(&sum, term.coefficient());
                sum + term.coefficient()
            });
            if !total.is_zero() {
                merged.push(Self::assemble(total, like[0].symbolic_factors()));
            }
        }
        of_sorted_terms(merged)
    }
}

fn of_sorted_terms(mut terms: Vec<Expr>) -> Expr {
    if terms.len() > 1 {
        return Expr::raw(Kind::Add(terms));
    }
    terms.pop().unwrap_or_else(Expr::zero)
}

/// Terms that may be infinite never cancel.
fn add_infinite(terms: Vec<Expr>) -> Expr {
    let (mut infinite, finite): (Vec<_>, Vec<_>) = terms.into_iter().partition(Expr::has_infinity);
    let has = |sign| {
        infinite
            .iter()
            .any(|term| term.infinite_sign() == Some(sign))
    };
    if has(1) && has(-1) {
        return Expr::undefined("it subtracts infinity from infinity");
    }
    if infinite.iter().all(|term| term.infinite_sign().is_some()) {
        return infinite.swap_remove(0);
    }
    let finite = Expr::add(finite);
    infinite.extend(
        finite
            .terms()
            .iter()
            .filter(|term| !term.is_zero())
            .cloned(),
    );
    infinite.sort_by(|a, b| a.symbolic_factors().cmp(b.symbolic_factors()));
    of_sorted_terms(infinite)
}
