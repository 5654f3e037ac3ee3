//! The check of an indefinite integral: its derivative is the integrand, and it has no jump of its own.

use veracas_engine::zero::prove_zero;
use veracas_engine::{Expr, Stop};
use veracas_parser::{Constant, Function, Name, Node, NumberSet, Relation, Syntax};

use super::Checked;
use super::value::passes;
use crate::answer::Refusal;
use crate::claim::shape::comparison;
use crate::claim::{self, Claim, Ruling};
use crate::domain::{self, Domain};
use crate::setting::Setting;

pub(crate) struct Antiderivative {
    pub checked: Checked,
    /// What the answer needs in order to have a value, beyond what the integrand does.
    pub conditions: Vec<Syntax>,
    pub field: veracas_numeric::Field,
}

pub(crate) fn antiderivative(
    integrand: &Syntax,
    answer: &Syntax,
    var: &Name,
    setting: &Setting,
) -> Result<Antiderivative, Refusal> {
    let slope = Syntax::from(Node::Derivative {
        body: answer.clone(),
        var: var.clone(),
        order: 1,
    });
    let decision = claim::decide(&slope.compare(Relation::Equal, integrand.clone()), setting)?;
    let setting = setting.over(decision.field);
    let mut checked = passes(&decision.ruling, &setting)?.by("differentiated back");
    let mut conditions = Vec::new();
    if checked.passed() {
        match continuity(integrand, answer, var, &setting)? {
            Ok(away_from_jumps) => {
                conditions = [
                    further_conditions(integrand, answer, var, &setting)?,
                    away_from_jumps,
                ]
                .concat()
            }
            Err(why) => checked = Checked::failed(why),
        }
    }
    Ok(Antiderivative {
        checked,
        conditions,
        field: decision.field,
    })
}

/// Where a step function steps, and its values on the two sides.
struct Step {
    at: Syntax,
    sides: [Syntax; 2],
}

fn step(function: Function, u: &Syntax) -> Option<Step> {
    let number = Syntax::integer;
    let at_zero = u.clone().compare(Relation::Equal, number(0));
    let at_integer = Syntax::from(Node::In(
        u.clone(),
        Node::NumberSet(NumberSet::Integers).into(),
    ));
    let quarter_turn = Syntax::from(Node::Constant(Constant::Pi)) / number(2);
    let (at, sides) = match function {
        Function::Sign => (at_zero, [number(-1), number(1)]),
        Function::Heaviside => (at_zero, [number(0), number(1)]),
        Function::Acot => (at_zero, [-quarter_turn.clone(), quarter_turn]),
        Function::Floor => (at_integer, [u.clone() - number(1), u.clone()]),
        Function::Ceiling => (at_integer, [u.clone(), u.clone() + number(1)]),
        _ => return None,
    };
    Some(Step { at, sides })
}

/// The derivative cannot show a step, so the two sides of each must be seen to meet.
///
/// Gives the conditions that keep away from the jump of `acot`, which its usual integrals inherit,
/// or else why the answer fails.
fn continuity(
    integrand: &Syntax,
    answer: &Syntax,
    var: &Name,
    setting: &Setting,
) -> Result<Result<Vec<Syntax>, String>, Refusal> {
    use Function::{Acot, Arg, Atan2, Mod, Round, Trunc};
    let mut parts: Vec<&Syntax> = Vec::new();
    answer.walk(|part| {
        parts.extend(Some(part).filter(|part| {
            matches!(part.node(), Node::Call(..) | Node::Piecewise(_)) && part.mentions(var)
        }))
    });
    let (mut seen, mut conditions) = (Vec::new(), Vec::new());
    for part in parts {
        let (function, args) = match part.node() {
            Node::Call(function, args)
                if !matches!(function, Mod | Round | Trunc | Arg | Atan2) =>
            {
                (*function, args)
            }
            _ => return Ok(Err("it may jump, and that could not be checked".into())),
        };
        let Some(Step { at, sides }) = step(function, &args[0]).filter(|_| !seen.contains(&part))
        else {
            continue;
        };
        seen.push(part);
        let [left, right] = sides.map(|side| replaced(answer, part, &side));
        let meet = Claim {
            defined: vec![integrand.clone()],
            ..Claim::where_defined(left.compare(Relation::Equal, right))
        };
        let decision = claim::judge(&meet, &setting.assuming(&[at]))?;
        match decision.ruling {
            Ruling::Refuted(_) if decision.field != setting.field => {}
            Ruling::Refuted(_) if function == Acot => conditions.push(
                args[0]
                    .clone()
                    .compare(Relation::NotEqual, Syntax::integer(0)),
            ),
            Ruling::Refuted(witness) => {
                return Ok(Err(format!(
                    "it jumps{}",
                    witness.place(" at ", setting.budget)?
                )));
            }
            _ => {}
        }
    }
    Ok(Ok(conditions))
}

fn replaced(syntax: &Syntax, old: &Syntax, new: &Syntax) -> Syntax {
    if syntax == old {
        new.clone()
    } else {
        syntax.map(|child| replaced(child, old, new))
    }
}

fn further_conditions(
    integrand: &Syntax,
    answer: &Syntax,
    var: &Name,
    setting: &Setting,
) -> Result<Vec<Syntax>, Refusal> {
    let given = Domain::of(integrand, setting)?;
    let within = setting.assuming(&given.conditions);
    let further = Domain::of(answer, setting)?.beyond(&given, setting)?;
    let (of_variable, mut kept): (Vec<_>, Vec<_>) = further
        .iter()
        .map(without_magnitude)
        .partition(|condition| condition.mentions(var));
    for condition in of_variable {
        let within = within.assuming(&kept);
        if is_proved(&condition, &within)? {
            continue;
        }
        // A search cannot be relied on to land on an isolated point.
        let is_isolated = matches!(comparison(&condition), Some((_, Relation::NotEqual, _)));
        if is_isolated
            || !matches!(
                claim::counterexample(&Claim::everywhere(condition.clone()), &within),
                Ok(None)
            )
        {
            kept.push(condition);
        }
    }
    domain::tidy(&kept, &within)
}

/// `abs(u) > 0` and `u^2 > 0` as `u != 0`.
fn without_magnitude(condition: &Syntax) -> Syntax {
    let zero = Syntax::integer(0);
    let inner = comparison(condition)
        .filter(|(_, relation, right)| *relation == Relation::Greater && **right == zero)
        .and_then(|(left, ..)| match left.node() {
            Node::Call(Function::Abs, args) => args.first(),
            Node::Power(base, exponent) if *exponent == Syntax::integer(2) => Some(base),
            _ => None,
        });
    inner.map_or_else(
        || condition.clone(),
        |inner| inner.clone().compare(Relation::NotEqual, zero),
    )
}

/// Whether the zero test shows that a comparison holds wherever its sides have values.
fn is_proved(condition: &Syntax, setting: &Setting) -> Result<bool, Refusal> {
    let Some((left, relation, right)) = comparison(condition) else {
        return Ok(false);
    };
    let context = setting.context()?;
    let Some(gap) = Stop::attempt(Expr::from_syntax(&(left.clone() - right.clone()), &context))?
    else {
        return Ok(false);
    };
    let vanishing = match relation {
        Relation::Greater => gap.sign() - 1,
        Relation::Less => gap.sign() + 1,
        Relation::GreaterEqual => gap.abs() - gap,
        Relation::LessEqual => gap.abs() + gap,
        Relation::NotEqual => gap.sign().abs() - 1,
        Relation::Equal | Relation::Approx => return Ok(false),
    };
    Ok(prove_zero(&vanishing, &context)?.is_some())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{read, with_setting};

    /// `expected` is the conditions, or `None` if the answer must not pass.
    fn check(integrand: &str, answer: &str, expected: Option<&[&str]>) {
        let found = with_setting(&[], |setting| {
            antiderivative(&read(integrand), &read(answer), &"x".into(), setting).unwrap()
        });
        let conditions: Vec<String> = found.conditions.iter().map(ToString::to_string).collect();
        let conditions: Vec<&str> = conditions.iter().map(String::as_str).collect();
        assert_eq!(
            found.checked.passed().then_some(&conditions[..]),
            expected,
            "{answer}"
        );
    }

    #[test]
    fn a_wrong_answer_does_not_pass() {
        check("x*exp(x)", "x*exp(x)", None);
        check("sqrt(x^2)", "x^2/2", None);
        check("floor(x)", "x*floor(x)", None);
        check("abs(x - 1)", "sign(x - 1)*(x^2/2 - x)", None);
    }

    #[test]
    fn a_right_answer_passes_with_what_it_needs() {
        check("abs(x - 1)", "sign(x - 1)*(x - 1)^2/2", Some(&[]));
        check("1/x", "log(abs(x))", Some(&[]));
        check(
            "1/(3 - 5*sin(x))",
            "log(abs(sin(x/2) - 3*cos(x/2)))/4 - log(abs(3*sin(x/2) - cos(x/2)))/4",
            Some(&[]),
        );
        check("floor(x)", "floor(x)*(2*x - floor(x) - 1)/2", Some(&[]));
        check("1/x", "log(x)", Some(&["x > 0"]));
        check("exp(n*x)", "exp(n*x)/n", Some(&["n != 0"]));
    }
}
