//! Functions that follow different formulas on different stretches: each formula is solved in
//! turn, and the places where the formula changes are kept as candidates.

use veracas_parser::{Function, Relation};

use super::{Attempt, Finder, Unknown, Zeros, stuck};
use crate::solve::formula::differences;
use crate::solve::range::Range;
use crate::solve::tails::{confined, through_floor};
use crate::{Expr, Kind, Stop};

const MOST_STEPS: f64 = 2000.0;

/// An expression that equals the original wherever the condition holds.
type Branch = (Expr, Expr);

impl Finder<'_> {
    pub(super) fn by_branches(&mut self, f: &Expr, x: &Unknown) -> Attempt {
        if !self.real {
            return Ok(None);
        }
        let f = &through_floor(f, &x.name);
        let is_switch = |node: &Expr| {
            x.is_in(node)
                && match node.kind() {
                    Kind::Call(function, _) => {
                        use Function as F;
                        matches!(
                            function,
                            F::Abs | F::Sign | F::Heaviside | F::Min | F::Max | F::Floor
                        )
                    }
                    Kind::Pow(base, exponent) => x.is_in(base) && x.is_in(exponent),
                    Kind::Piecewise(_) => true,
                    _ => false,
                }
        };
        let Some(switch) = f.find_all(is_switch).into_iter().min_by_key(Expr::size) else {
            return Ok(None);
        };
        if let Some(u) = switch.argument_of(Function::Floor) {
            return self.by_steps(f, &switch, u, x).map(Some);
        }
        let (changes, branches) = branches(f, &switch, x);
        let mut all = self.union(&changes, x)?.edges();
        for (branch, condition) in branches {
            let stretch = x.where_holds(&condition);
            let mut found = self.zeros(&branch, &stretch)?;
            for root in &mut found.roots {
                if !self.oracle.is_constant(&root.value) && switch.base() == &switch {
                    root.conditions
                        .push(condition.substitute(&x.name, &root.value));
                }
            }
            all.join(found);
        }
        Ok(Some(all))
    }

    fn by_steps(&mut self, f: &Expr, floor: &Expr, u: &Expr, x: &Unknown) -> Result<Zeros, Stop> {
        let range = confined(f, &x.name, &x.ranges, self.oracle)?;
        let x = &x.within(range);
        let mut all = Zeros::default();
        for step in steps(x.ranges.enclose(u))? {
            let step = Expr::from(step);
            all.join(self.zeros(&(u - &step), x)?.edges());
            let here = Expr::and([
                u.compare(Relation::GreaterEqual, &step),
                u.compare(Relation::Less, &step + 1),
            ]);
            let mut found = self.zeros(&f.replace(floor, &step), &x.where_holds(&here))?;
            for root in &mut found.roots {
                root.edge = true;
            }
            all.join(found);
        }
        Ok(all)
    }
}

/// The floors of the values in `range`, and one more.
pub(in crate::solve) fn steps(range: Range) -> Result<std::ops::RangeInclusive<i64>, Stop> {
    let are_few = range.high - range.low < MOST_STEPS && range.high.abs() < 1e15;
    if !range.is_empty() && !are_few {
        return Err(stuck());
    }
    Ok(range.low.floor() as i64..=(range.high.floor() as i64).saturating_add(1))
}

/// The expressions at whose zeros `switch` changes its formula, and `f` under each formula.
fn branches(f: &Expr, switch: &Expr, x: &Unknown) -> (Vec<Expr>, Vec<Branch>) {
    let branch = |value: Expr, condition: Expr| (f.replace(switch, &value), condition);
    let sides = |u: &Expr, above: Expr, below: Expr| {
        let above = branch(above, u.compare(Relation::GreaterEqual, 0));
        (
            vec![u.clone()],
            vec![branch(below, u.compare(Relation::Less, 0)), above],
        )
    };
    match switch.kind() {
        Kind::Call(Function::Abs, args) => sides(&args[0], args[0].clone(), -&args[0]),
        Kind::Call(Function::Sign, args) => sides(&args[0], 1.into(), (-1).into()),
        Kind::Call(Function::Heaviside, args) => sides(&args[0], 1.into(), 0.into()),
        Kind::Call(function, args) => {
            let (first, others) = (args[0].clone(), Expr::call(*function, args[1..].to_vec()));
            let gap = if *function == Function::Max {
                &first - &others
            } else {
                &others - &first
            };
            sides(&gap, first, others)
        }
        Kind::Piecewise(pieces) => {
            let changes = pieces
                .iter()
                .flat_map(|(_, when)| differences(when))
                .filter(|change| x.is_in(change));
            (
                changes.collect(),
                pieces
                    .iter()
                    .map(|(value, when)| branch(value.clone(), when.clone()))
                    .collect(),
            )
        }
        _ => variable_base(f, switch.base(), x),
    }
}

/// Over a negative base the exponent is an integer, so the power is `±exp(exponent*log(-base))`.
fn variable_base(f: &Expr, base: &Expr, x: &Unknown) -> (Vec<Expr>, Vec<Branch>) {
    let powers = f.find_all(
        |node| matches!(node.kind(), Kind::Pow(own, exponent) if own == base && x.is_in(exponent)),
    );
    let rewritten = |size: &Expr, signs: usize| {
        let pairs = powers.iter().enumerate().map(|(k, power)| {
            let value = (power.as_power().1 * size.log()).exp();
            (
                power.clone(),
                if signs >> k.min(8) & 1 == 1 {
                    -value
                } else {
                    value
                },
            )
        });
        (
            f.replace_all(&pairs.collect::<Vec<_>>()),
            size.compare(Relation::Greater, 0),
        )
    };
    let negative = (0..1 << powers.len().min(9)).map(|signs| rewritten(&-base, signs));
    (
        vec![base.clone()],
        std::iter::once(rewritten(base, 0))
            .chain(negative)
            .collect(),
    )
}
