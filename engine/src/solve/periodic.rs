//! Formulas that repeat: one period is charted, and its pieces become families.

use veracas_parser::{Function, Name, Relation};

use super::kernels::linear;
use super::oracle::{Oracle, Verdict};
use super::set::{End, Piece, pieces};
use super::tidy::as_rational;
use super::zeros::common_measure;
use crate::{Expr, Kind, Stop};

/// A piece, and the step by which it repeats.
pub(super) type Family = (Piece, Expr);

/// A period, if `var` occurs only in angles that are linear in it, with commensurable rates.
pub(super) fn period(formula: &Expr, var: &Name, oracle: &Oracle) -> Result<Option<Expr>, Stop> {
    use Function as F;
    let is_wave = |node: &Expr| {
        matches!(
            node.kind(),
            Kind::Call(F::Sin | F::Cos | F::Tan | F::Cot | F::Sec | F::Csc, _)
        )
    };
    let (mut rates, mut hidden) = (Vec::new(), Vec::new());
    for wave in formula.find_all(|node| is_wave(node) && node.contains(var)) {
        let angle = linear(wave.children()[0], &var.into(), oracle.context.budget)?;
        if let Some((rate, _)) = angle {
            rates.push(rate);
            hidden.push((wave, Expr::symbol(oracle.fresh())));
        }
    }
    if rates.is_empty()
        || oracle.parameters(formula) != [var.clone()]
        || formula.replace_all(&hidden).contains(var)
    {
        return Ok(None);
    }
    let shares: Option<Vec<_>> = rates
        .iter()
        .map(|rate| as_rational(&(rate / &rates[0]), oracle))
        .collect::<Result<_, _>>()?;
    shares
        .map(|shares| Ok(Expr::pi() * 2 / (oracle.magnitude(&rates[0])? * common_measure(&shares))))
        .transpose()
}

/// `None` if the formula always holds.
pub(super) fn families(
    formula: &Expr,
    var: &Name,
    period: &Expr,
    oracle: &Oracle,
) -> Result<Option<Vec<Family>>, Stop> {
    let x = Expr::from(var);
    let window = Expr::and([
        formula.clone(),
        x.compare(Relation::GreaterEqual, 0),
        x.compare(Relation::Less, period),
    ]);
    let mut found = pieces(&window, var, oracle)?;
    let same = |a: &Expr, b: &Expr| Ok::<_, Stop>(oracle.judge(&(a - b))? == Verdict::Zero);
    // An interval that runs to the end of the window goes on into the first piece.
    if let Some(Piece::Interval {
        low,
        high: Some(high),
    }) = found.last().cloned()
        && same(&high.value, period)?
    {
        let joined = match &found[0] {
            Piece::Point(value) if value.is_zero() => Some(Some(End {
                value: Expr::zero(),
                closed: true,
            })),
            Piece::Interval {
                low: Some(start),
                high,
            } if start.closed && start.value.is_zero() => Some(high.clone()),
            _ => None,
        };
        if let Some(high) = joined {
            found.pop();
            let Some(first) = found.first_mut() else {
                return Ok(None);
            };
            *first = Piece::Interval {
                low: low.map(|low| End {
                    value: low.value - period,
                    ..low
                }),
                high,
            };
        }
    }
    let mut merged = Vec::new();
    for count in (1..=found.len()).rev() {
        let step = period / count;
        let mut start = 0;
        while start + count <= found.len() {
            let mut members = vec![start];
            while members.len() < count {
                let wanted = found[start].shifted(&(&step * members.len()));
                let Some(place) = position(&found, &wanted, oracle)? else {
                    break;
                };
                members.push(place);
            }
            if members.len() == count {
                merged.push((found[start].clone(), step.clone()));
                members
                    .into_iter()
                    .rev()
                    .for_each(|place| drop(found.remove(place)));
            } else {
                start += 1;
            }
        }
    }
    Ok(Some(merged))
}

fn position(pieces: &[Piece], wanted: &Piece, oracle: &Oracle) -> Result<Option<usize>, Stop> {
    let shape = |piece: &Piece| match piece {
        Piece::Point(_) => None,
        Piece::Interval { low, high } => {
            Some([low, high].map(|end| end.as_ref().map(|end| end.closed)))
        }
    };
    'pieces: for (place, piece) in pieces
        .iter()
        .enumerate()
        .filter(|(_, piece)| shape(piece) == shape(wanted))
    {
        for (a, b) in piece.values().into_iter().zip(wanted.values()) {
            if oracle.judge(&(a - b))? != Verdict::Zero {
                continue 'pieces;
            }
        }
        return Ok(Some(place));
    }
    Ok(None)
}
