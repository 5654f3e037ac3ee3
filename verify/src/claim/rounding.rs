//! What `≈` claims: that the decimals written are correctly rounded.

use veracas_parser::{Constant, Factor, Function, Node, Number, Relation, Syntax};

use super::shape::{all, any, multiplied, rewrite};

/// Past this many rounded numbers, a formula with a term for each is not worth judging.
const MOST_PLACES: usize = 8;

/// A decimal that stands on one side where the other has `exact`.
struct Place {
    exact: Syntax,
    decimal: Syntax,
    half: Syntax,
    is_on_right: bool,
}

impl Place {
    fn of(left: &Syntax, right: &Syntax) -> Option<Self> {
        [(left, right, true), (right, left, false)]
            .into_iter()
            .find_map(|(exact, decimal, is_on_right)| {
                Some(Self {
                    half: half_of_last_place(decimal)?,
                    exact: exact.clone(),
                    decimal: decimal.clone(),
                    is_on_right,
                })
            })
    }

    fn rounds(&self) -> Syntax {
        self.is_near(&self.exact)
    }

    /// Of two decimals, either may be the rounded one.
    fn rounds_either_way(&self) -> Syntax {
        let back = half_of_last_place(&self.exact).filter(|_| has_point(&self.exact));
        let back = back
            .map(|half| distance(&self.exact, &self.decimal).compare(Relation::LessEqual, half));
        any(back.into_iter().chain([self.rounds()]).collect())
    }

    fn is_near(&self, value: &Syntax) -> Syntax {
        distance(value, &self.decimal).compare(Relation::LessEqual, self.half.clone())
    }

    /// How far its side moves when the decimal is off by half a unit.
    fn play(&self, left: &Syntax, right: &Syntax) -> Syntax {
        let side = if self.is_on_right { right } else { left };
        let moved = |by: Syntax| {
            let mut shift = |part: Syntax| match part == self.decimal {
                true => part + by.clone(),
                false => part,
            };
            distance(&rewrite(side, &mut shift), side)
        };
        let ways = [moved(self.half.clone()), moved(-self.half.clone())];
        Syntax::call(Function::Max, ways)
    }
}

/// The formula for `left ≈ right`. `None` if no decimal says how near is near enough.
pub(super) fn rounds(left: &Syntax, right: &Syntax) -> Option<Syntax> {
    if let Some(place) = Place::of(left, right) {
        let has_unit =
            matches!(right.node(), Node::Product(factors) if is_percent_or_degree(&factors[1..]));
        return Some(if has_unit {
            place.rounds_either_way()
        } else {
            place.rounds()
        });
    }
    if let Some(parts) = complex_decimal(right)
        && parts.iter().all(|part| half_of_last_place(part).is_some())
    {
        let each = [Function::Re, Function::Im].into_iter().zip(&parts);
        let each = each.map(|(of, part)| rounds(&Syntax::call(of, [left.clone()]), part));
        return each.collect::<Option<_>>().map(all);
    }
    let mut places = Vec::new();
    pair_up(left, right, &mut places)?;
    let each = all(places.iter().map(Place::rounds_either_way).collect());
    let matched = match places.len() {
        1 => each,
        // Which decimal stands for what is a guess: `1.5*pi ≈ 0.5*9.42` is right too.
        2..=MOST_PLACES => {
            let plays: Vec<Syntax> = places.iter().map(|own| own.play(left, right)).collect();
            let is_within = |play| distance(left, right).compare(Relation::LessEqual, play);
            let rounds_to_any = |own: &Place| {
                any(places
                    .iter()
                    .map(|other| other.is_near(&own.exact))
                    .collect())
            };
            let mut shuffled: Vec<Syntax> = places.iter().map(rounds_to_any).collect();
            let stands_for_any = |own: &Place| {
                any(places
                    .iter()
                    .map(|other| own.is_near(&other.exact))
                    .collect())
            };
            shuffled.extend(places.iter().map(stands_for_any));
            shuffled.push(is_within(Node::Sum(plays.clone()).into()));
            let regrouped = is_within(Syntax::call(Function::Min, plays));
            any(vec![each, all(shuffled), regrouped])
        }
        _ => return None,
    };
    // A good rounding can still lead far off, as in `0.3^50`.
    let sizes = [left, right].map(|side| Syntax::call(Function::Abs, [side.clone()]));
    let half = Syntax::call(Function::Max, sizes) / Syntax::integer(2);
    let is_close = distance(left, right).compare(Relation::LessEqual, half);
    Some(match is_close.variables().is_empty() {
        true => all(vec![matched, is_close]),
        false => matched,
    })
}

fn has_point(side: &Syntax) -> bool {
    side.any(|node| matches!(node, Node::Number(own) if own.exponent < 0))
}

fn distance(a: &Syntax, b: &Syntax) -> Syntax {
    Syntax::call(Function::Abs, [a.clone() - b.clone()])
}

/// `None` unless the two are written alike, but for decimals that stand for constants.
fn pair_up(left: &Syntax, right: &Syntax, places: &mut Vec<Place>) -> Option<()> {
    if left == right {
        return Some(());
    }
    if let Some(place) = Place::of(left, right).filter(|place| has_point(&place.decimal)) {
        return place
            .exact
            .variables()
            .is_empty()
            .then(|| places.push(place));
    }
    let (lefts, rights) = match (left.node(), right.node()) {
        (Node::Sum(a), Node::Sum(b)) => {
            let (a, b) = unshared(a, b);
            regrouped(a, b, |terms| Node::Sum(terms).into())
        }
        (Node::Product(a), Node::Product(b)) => {
            let (a, b) = unshared(a, b);
            let (a, b) = regrouped(a, b, |factors| Factor {
                value: multiplied(Syntax::integer(1), factors),
                divides: false,
            });
            a.iter()
                .zip(&b)
                .all(|(a, b)| a.divides == b.divides)
                .then_some(())?;
            let values = |factors: Vec<Factor>| factors.into_iter().map(|own| own.value).collect();
            (values(a), values(b))
        }
        (Node::Negate(a), Node::Negate(b)) => (vec![a.clone()], vec![b.clone()]),
        (Node::Power(a, p), Node::Power(b, q)) => {
            (vec![a.clone(), p.clone()], vec![b.clone(), q.clone()])
        }
        (Node::Call(f, a), Node::Call(g, b)) if f == g => (a.clone(), b.clone()),
        _ => return None,
    };
    (lefts.len() == rights.len()).then_some(())?;
    (lefts.iter().zip(&rights)).try_for_each(|(a, b)| pair_up(a, b, places))
}

/// The operands that only one side has.
fn unshared<T: Clone + PartialEq>(left: &[T], right: &[T]) -> (Vec<T>, Vec<T>) {
    let (mut own, mut rest) = (Vec::new(), right.to_vec());
    for operand in left {
        match rest.iter().position(|other| other == operand) {
            Some(place) => drop(rest.remove(place)),
            None => own.push(operand.clone()),
        }
    }
    (own, rest)
}

/// One operand stands for all that the other side has left, as `6.28` does for `2*pi`.
fn regrouped<T>(left: Vec<T>, right: Vec<T>, join: impl Fn(Vec<T>) -> T) -> (Vec<T>, Vec<T>) {
    match (left.len(), right.len()) {
        (2.., 1) => (vec![join(left)], right),
        (1, 2..) => (left, vec![join(right)]),
        _ => (left, right),
    }
}

fn is_percent_or_degree(factors: &[Factor]) -> bool {
    let is_over = |own: &Factor, count| own.divides && own.value == Syntax::integer(count);
    match factors {
        [below] => is_over(below, 100),
        [pi, below] => {
            *pi.value.node() == Node::Constant(Constant::Pi) && !pi.divides && is_over(below, 180)
        }
        _ => false,
    }
}

/// The parts of `0.54 - 0.84*i`.
fn complex_decimal(syntax: &Syntax) -> Option<[Syntax; 2]> {
    let Node::Sum(terms) = syntax.node() else {
        return None;
    };
    let [re, im] = &terms[..] else {
        return None;
    };
    let (is_negative, im) = match im.node() {
        Node::Negate(inner) => (true, inner),
        _ => (false, im),
    };
    let Node::Product(factors) = im.node() else {
        return None;
    };
    let [size, unit] = &factors[..] else {
        return None;
    };
    let size = size.value.clone();
    (!unit.divides && *unit.value.node() == Node::Constant(Constant::I))
        .then(|| [re.clone(), if is_negative { -size } else { size }])
}

/// For `3.14`, `-3.14`, `3.14*10^5`, `3.1%` or `3.1°`: half a unit in the last place shown.
fn half_of_last_place(syntax: &Syntax) -> Option<Syntax> {
    match syntax.node() {
        Node::Number(number) => Some(
            Node::Number(Number {
                digits: "5".into(),
                exponent: number.exponent.checked_sub(1)?,
            })
            .into(),
        ),
        Node::Negate(inner) => half_of_last_place(inner),
        Node::Product(factors) => match factors.as_slice() {
            [digits, scale]
                if !scale.divides
                    && matches!(scale.value.node(), Node::Power(base, _) if *base == Syntax::integer(10)) =>
            {
                Some(half_of_last_place(&digits.value)? * scale.value.clone())
            }
            [digits, unit @ ..] if is_percent_or_degree(unit) => Some(
                half_of_last_place(&digits.value)? * multiplied(Syntax::integer(1), unit.to_vec()),
            ),
            _ => None,
        },
        _ => None,
    }
}
