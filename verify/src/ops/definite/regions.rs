//! An integral whose closed form needs conditions, worked out on each side of them too.

use veracas_engine::Expr;
use veracas_parser::{Node, Relation, Syntax};

use super::{Coverage, coverage};
use crate::answer::Refusal;
use crate::call::Call;
use crate::check::Checked;
use crate::check::definite::Integral;
use crate::claim::shape::all;
use crate::ops::closed_form::ClosedForm;
use crate::ops::exceptions::edge_of;
use crate::setting::Setting;

/// How many conditions may be split, one inside another.
const DEEPEST: usize = 2;

/// The value for all values of the parameters: in pieces if need be, with none where it diverges.
pub(in crate::ops) fn by_regions(
    integral: &Integral,
    setting: &Setting,
    call: &mut Call,
) -> Result<Option<ClosedForm>, Refusal> {
    let conditions = match coverage(integral, setting, call)? {
        Coverage::Whole(found) => return Ok(Some(found)),
        Coverage::Only(conditions) => conditions,
        Coverage::Nothing => return Ok(None),
    };
    let mut regions = Regions::default();
    let is_covered =
        setting.extra(|setting| regions.split(integral, &conditions, &[], setting, call))?;
    let checked = regions.checks.into_iter().reduce(Checked::and);
    let (Some(true), Some(checked), false) = (is_covered, checked, regions.pieces.is_empty())
    else {
        return Ok(None);
    };
    Ok(Some(ClosedForm {
        value: Some(call.show(&Node::Piecewise(regions.pieces).into())?),
        checked,
        conditions: Vec::new(),
        remark: None,
    }))
}

#[derive(Default)]
struct Regions {
    pieces: Vec<(Syntax, Syntax)>,
    checks: Vec<Checked>,
}

impl Regions {
    /// Whether the integral is found on both sides of the first of `conditions`, and on its edge.
    fn split(
        &mut self,
        integral: &Integral,
        conditions: &[Syntax],
        region: &[Syntax],
        setting: &Setting,
        call: &mut Call,
    ) -> Result<bool, Refusal> {
        let first = conditions.first().filter(|_| region.len() < DEEPEST);
        let Some((name, edge)) = first
            .map(|own| edge_of(own, setting))
            .transpose()?
            .flatten()
        else {
            return Ok(false);
        };
        let context = setting.context()?;
        for relation in [Relation::Greater, Relation::Less, Relation::Equal] {
            let side = Syntax::variable(name.clone()).compare(relation, edge.clone());
            if context.decide(&Expr::from_syntax(&side, &context)?) == Some(false) {
                continue;
            }
            let (integral, setting) = match relation {
                Relation::Equal => (integral.with(&name, &edge), setting.at(&name, &edge)),
                _ => (
                    integral.clone(),
                    setting.assuming(std::slice::from_ref(&side)),
                ),
            };
            let region = [region, &[side]].concat();
            match coverage(&integral, &setting, call)? {
                Coverage::Whole(found) => {
                    let finite = found.value.filter(|_| found.remark.is_none());
                    self.pieces
                        .extend(finite.map(|value| (value.syntax, all(region))));
                    self.checks.push(found.checked);
                }
                Coverage::Only(more)
                    if self.split(&integral, &more, &region, &setting, call)? => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }
}
