//! The check of an indefinite integral: its derivative is the integrand, and it has no jump of its own.

use veracas_engine::zero::prove_zero;
use veracas_engine::{Expr, Stop};
use veracas_parser::{Function, Name, Node, Relation, Syntax};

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
        checked = checked.and_unless(jump(integrand, answer, var, &setting)?);
        conditions = further_conditions(integrand, answer, var, &setting)?;
    }
    Ok(Antiderivative {
        checked,
        conditions,
        field: decision.field,
    })
}

impl Checked {
    fn and_unless(self, fault: Option<String>) -> Self {
        fault.map_or(self, Self::failed)
    }
}

/// A step that the derivative cannot show: where a `sign` changes, its two sides must meet.
fn jump(
    integrand: &Syntax,
    answer: &Syntax,
    var: &Name,
    setting: &Setting,
) -> Result<Option<String>, Refusal> {
    let mut steps = Vec::new();
    answer.walk(|part| match part.node() {
        Node::Call(Function::Sign, args)
            if args[0].mentions(var) && !steps.contains(&(part, &args[0])) =>
        {
            steps.push((part, &args[0]))
        }
        _ => {}
    });
    for (step, argument) in steps {
        let [right, left] = [1, -1].map(|side| replaced(answer, step, &Syntax::integer(side)));
        let meet = Claim {
            defined: vec![integrand.clone()],
            ..Claim::where_defined(right.compare(Relation::Equal, left))
        };
        let at_step = setting.assuming(&[argument
            .clone()
            .compare(Relation::Equal, Syntax::integer(0))]);
        let decision = claim::judge(&meet, &at_step)?;
        if decision.field == setting.field
            && let Ruling::Refuted(witness) = decision.ruling
        {
            return Ok(Some(format!(
                "it jumps{}",
                witness.place(" at ", setting.budget)?
            )));
        }
    }
    Ok(None)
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
        check("1/x", "log(x)", Some(&["x > 0"]));
        check("exp(n*x)", "exp(n*x)/n", Some(&["n != 0"]));
    }
}
