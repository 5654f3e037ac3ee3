//! Showing that an expression keeps one sign far out: by its range, by the range of its quotient
//! by one of its terms, or because it moves away from zero.

use veracas_parser::{Function, Name};

use super::kernels::factored;
use super::oracle::Oracle;
use super::range::{Range, Ranges};
use crate::{Expr, Kind, Stop, derivative, expand};

const MOST_DERIVATIVES: usize = 6;
const MOST_FORMS: usize = 60;
const CUTS: [f64; 9] = [1.0, 4.0, 16.0, 64.0, 256.0, 700.0, 1e4, 1e7, 1e12];

/// A part of the range of `name` outside which `f` has one strict sign on each side.
pub(super) fn confined(
    f: &Expr,
    name: &Name,
    ranges: &Ranges,
    oracle: &Oracle,
) -> Result<Range, Stop> {
    let mut range = ranges.get(name);
    let mut ranges = ranges.clone();
    let smooth = f.transform(|node| {
        match node
            .argument_of(Function::Floor)
            .filter(|u| u.contains(name))
        {
            Some(u) => {
                let fraction = oracle.fresh();
                ranges.0.insert(fraction.clone(), Range::new(0.0, 1.0));
                u - Expr::symbol(fraction)
            }
            None => node.clone(),
        }
    });
    // The left tail is the right tail of the mirror image.
    let mirrored = smooth.substitute(name, &-Expr::from(name));
    for side in [smooth, mirrored] {
        if range.high > CUTS[2] {
            let forms = forms(&side, name, oracle)?;
            for cut in CUTS.into_iter().filter(|&cut| cut < range.high) {
                let tail = Tail {
                    name,
                    whole: ranges.with(name, Range::new(cut, range.high)),
                    start: ranges.with(name, Range::point(cut)),
                };
                if tail.sign(&forms, 0).is_some() {
                    range.high = cut;
                    break;
                }
            }
        }
        range = range.neg();
    }
    Ok(range)
}

/// An expression, with the places in the list of its derivative and of its quotients by its terms.
struct Form {
    expr: Expr,
    slope: Option<usize>,
    quotients: Vec<(Expr, usize)>,
}

fn forms(f: &Expr, name: &Name, oracle: &Oracle) -> Result<Vec<Form>, Stop> {
    let form = |expr| Form {
        expr,
        slope: None,
        quotients: Vec::new(),
    };
    let mut list = vec![(form(with_one_rate(f, name, oracle)?), 0, true)];
    let mut next = 0;
    while next < list.len() && list.len() < MOST_FORMS {
        let (expr, order, may_divide) = (list[next].0.expr.clone(), list[next].1, list[next].2);
        if order < MOST_DERIVATIVES && expr.contains(name) {
            if let Some(slope) = Stop::attempt(derivative(&expr, name, &oracle.context))? {
                list[next].0.slope = Some(list.len());
                list.push((form(slope), order + 1, order == 0));
            }
            let expanded = if expr.size() < 60 && may_divide {
                expand(&expr, &oracle.context)?
            } else {
                Expr::zero()
            };
            for term in expanded
                .terms()
                .iter()
                .filter(|term| term.contains(name) && expanded.is_sum())
            {
                let divisor = term.split_factors(name).1;
                let place = list.len();
                list[next].0.quotients.push((divisor.clone(), place));
                let quotient = expanded.terms().iter().map(|term| term / &divisor).sum();
                list.push((
                    form(with_one_rate(&quotient, name, oracle)?),
                    order + 1,
                    false,
                ));
            }
        }
        next += 1;
    }
    Ok(list.into_iter().map(|(form, ..)| form).collect())
}

/// Exponentials are put over `e`, with factored exponents, so that a quotient of two has one rate.
fn with_one_rate(expr: &Expr, name: &Name, oracle: &Oracle) -> Result<Expr, Stop> {
    expr.try_transform(|node| match node.kind() {
        Kind::Pow(base, exponent) if base.is_plainly_positive() && exponent.contains(name) => {
            Ok(factored(&(exponent * base.log()), oracle.context.budget)?.exp())
        }
        _ => Ok(node.clone()),
    })
}

struct Tail<'a> {
    name: &'a Name,
    whole: Ranges,
    start: Ranges,
}

impl Tail<'_> {
    /// Whether the form at `place` is positive, if it keeps a strict sign.
    fn sign(&self, forms: &[Form], place: usize) -> Option<bool> {
        let strict = |range: Range| {
            (range.is_positive() || range.is_negative()).then(|| range.is_positive())
        };
        let form = &forms[place];
        let range = self.whole.enclose(&form.expr);
        let receding = || {
            let first = strict(self.start.enclose(&form.expr))
                .filter(|_| range.continuous && form.expr.contains(self.name))?;
            let slope = self.whole.enclose(&forms[form.slope?].expr);
            let weakly = !slope.is_empty()
                && if first {
                    slope.low >= 0.0
                } else {
                    slope.high <= 0.0
                };
            (weakly || self.sign(forms, form.slope?)? == first).then_some(first)
        };
        let by_quotient = || {
            let signed = |(divisor, place): &(Expr, usize)| {
                Some(strict(self.whole.enclose(divisor))? == self.sign(forms, *place)?)
            };
            form.quotients.iter().find_map(signed)
        };
        strict(range).or_else(receding).or_else(by_quotient)
    }
}

/// With every rounding of an expression in `name` written through `floor`.
pub(super) fn through_floor(expr: &Expr, name: &Name) -> Expr {
    expr.transform(|node| {
        let floor = |u: Expr| u.apply(Function::Floor);
        match node.kind() {
            Kind::Call(function, args) if node.contains(name) => {
                match (function, args.as_slice()) {
                    (Function::Ceiling, [u]) => -floor(-u),
                    (Function::Trunc, [u]) => u.apply(Function::Sign) * floor(u.abs()),
                    (Function::Round, [u]) => {
                        u.apply(Function::Sign) * floor(u.abs() + Expr::ratio(1, 2))
                    }
                    (Function::Mod, [a, b]) => a - b * floor(a / b),
                    _ => node.clone(),
                }
            }
            _ => node.clone(),
        }
    })
}
