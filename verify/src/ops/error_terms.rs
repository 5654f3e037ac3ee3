//! An error term is a bounded function times a size, but it is computed with as a constant times that.
//!
//! The engine takes a constant to be generic: neither 0 nor whatever cancels its neighbours. The function
//! may come near any such value. So an error may stand only where no value of it is special.

use veracas_engine::limit::{Limit, limit};
use veracas_engine::{Expr, Stop};
use veracas_parser::{Function, Name, Node, Side, Syntax};

use super::exceptions::is_count;
use crate::answer::Refusal;
use crate::setting::Setting;

pub(super) fn too_coarse() -> Refusal {
    Refusal::Declined(
        "The result depends on terms beyond those that are known. Give more terms before the `O`, or work out the inner sum or integral first.".into(),
    )
}

/// Declines unless `body` behaves alike for all bounded `errors`, as `var` tends to `to`.
pub(super) fn require_uniform(
    body: &Syntax,
    errors: &[Name],
    (var, to, side): (&Name, &Syntax, Side),
    setting: &Setting,
) -> Result<(), Refusal> {
    if errors.is_empty() {
        return Ok(());
    }
    let mut sensitive = Vec::new();
    collect_sensitive(body, errors, false, &mut sensitive).ok_or_else(too_coarse)?;
    let context = setting.context()?;
    let side = if side == Side::Left {
        side
    } else {
        Side::Right
    };
    let relative_size = |part: &Syntax| -> Result<Limit, Stop> {
        let part = Expr::from_syntax(part, &context)?;
        let exact = (errors.iter()).fold(part.clone(), |rest, error| {
            rest.substitute(error, &Expr::zero())
        });
        let to = Expr::from_syntax(to, &context)?;
        limit(&(part / exact).defined()?, var, &to, side, &context)
    };
    for part in sensitive {
        if Stop::attempt(relative_size(part))? != Some(Limit::Value(Expr::one())) {
            return Err(too_coarse());
        }
    }
    Ok(())
}

/// The parts that the errors must change by a factor that tends to 1: those that may not vanish, and
/// functions with poles or jumps. `None` if an error is differentiated, integrated or summed.
fn collect_sensitive<'s>(
    syntax: &'s Syntax,
    errors: &[Name],
    must_not_vanish: bool,
    found: &mut Vec<&'s Syntax>,
) -> Option<()> {
    use Function as F;
    if !errors.iter().any(|error| syntax.mentions(error)) {
        return Some(());
    }
    let (is_sensitive, parts): (bool, Vec<(&Syntax, bool)>) = match syntax.node() {
        Node::Negate(inner) => (false, vec![(inner, must_not_vanish)]),
        Node::Product(factors) => {
            let each = factors
                .iter()
                .map(|own| (&own.value, must_not_vanish || own.divides));
            (false, each.collect())
        }
        Node::Power(base, exponent) => (
            false,
            vec![
                (base, must_not_vanish || !is_count(exponent)),
                (exponent, false),
            ],
        ),
        Node::Call(F::Exp, args) => (false, vec![(&args[0], false)]),
        Node::Call(F::Sqrt | F::Cbrt, args) => (false, vec![(&args[0], true)]),
        Node::Call(F::Log, args) => (
            must_not_vanish,
            args.iter().map(|arg| (arg, true)).collect(),
        ),
        Node::Variable(_) | Node::Sum(_) | Node::Call(..) => {
            let is_tame = matches!(
                syntax.node(),
                Node::Variable(_)
                    | Node::Sum(_)
                    | Node::Call(
                        F::Sin | F::Cos | F::Sinh | F::Cosh | F::Tanh | F::Atan | F::Abs,
                        _
                    )
            );
            let each = syntax.children().into_iter().map(|part| (part, false));
            (must_not_vanish || !is_tame, each.collect())
        }
        _ => return None,
    };
    found.extend(is_sensitive.then_some(syntax));
    (parts.into_iter()).try_for_each(|(part, must_not_vanish)| {
        collect_sensitive(part, errors, must_not_vanish, found)
    })
}
