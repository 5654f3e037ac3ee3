//! Carrying out the operations written inside an expression, such as `diff(f, x)`, each with the
//! check of its own tool.

use veracas_parser::{Node, Syntax};

use super::closed_form;
use super::differentiate::checked_derivative;
use super::entries::Rewritten;
use super::integrate::checked_antiderivative;
use super::series::is_series;
use crate::answer::Refusal;
use crate::call::Call;
use crate::check::Checked;
use crate::setting::Setting;

/// An expression whose operations are replaced by their results.
pub(crate) struct CarriedOut {
    pub syntax: Syntax,
    /// `None` if there was nothing to do.
    pub checked: Option<Checked>,
    pub conditions: Vec<Syntax>,
}

impl CarriedOut {
    pub fn is_changed(&self) -> bool {
        self.checked.is_some()
    }

    /// Adds the checks and the conditions of the operations to those of a later step.
    pub fn after(&self, mut step: Rewritten) -> Rewritten {
        step.checked = self
            .checked
            .iter()
            .cloned()
            .fold(step.checked, |later, own| own.and(later));
        for condition in &self.conditions {
            if !step.conditions.contains(condition) {
                step.conditions.push(condition.clone());
            }
        }
        step
    }

    fn visit(
        &mut self,
        syntax: &Syntax,
        setting: &Setting,
        call: &mut Call,
    ) -> Result<Syntax, Refusal> {
        if let Some(result) = closed_form::carried_out(syntax, setting, call)? {
            return Ok(self.record(result));
        }
        // Under a binder or in one piece, a result's conditions would not be those of the whole.
        if syntax.binder().is_some() || matches!(syntax.node(), Node::Piecewise(_)) {
            return Ok(syntax.clone());
        }
        let inner = syntax.try_map(|child| self.visit(child, setting, call))?;
        let result = match inner.node() {
            Node::Derivative { body, var, order } => {
                checked_derivative(body, &[(var.clone(), *order)], setting, call)?
            }
            _ => return Ok(inner),
        };
        Ok(self.record(result))
    }

    /// Puts an antiderivative for each indefinite integral, the innermost first.
    fn integrate(
        &mut self,
        syntax: &Syntax,
        setting: &Setting,
        call: &mut Call,
    ) -> Result<Syntax, Refusal> {
        if syntax.binder().is_some() || !syntax.any(is_indefinite) {
            return Ok(syntax.clone());
        }
        let inner = syntax.try_map(|child| self.integrate(child, setting, call))?;
        let Node::Integral { body, var, .. } = inner.node() else {
            return Ok(inner);
        };
        let body = self.visit(body, setting, call)?;
        let found = checked_antiderivative(&body, var, &setting.assuming(&self.conditions), call)?;
        Ok(self.record(found))
    }

    fn record(&mut self, result: Rewritten) -> Syntax {
        let result = self.after(result);
        (self.checked, self.conditions) = (Some(result.checked), result.conditions);
        result.shown.syntax
    }
}

pub(crate) fn carry_out(
    syntax: &Syntax,
    setting: &Setting,
    call: &mut Call,
) -> Result<CarriedOut, Refusal> {
    let mut done = CarriedOut {
        syntax: syntax.clone(),
        checked: None,
        conditions: Vec::new(),
    };
    if syntax.any(|node| {
        is_series(node)
            || matches!(
                node,
                Node::Derivative { .. }
                    | Node::Limit { .. }
                    | Node::Iterated { .. }
                    | Node::Integral {
                        bounds: Some(_),
                        ..
                    }
            )
    }) {
        done.syntax = done.visit(syntax, setting, call)?;
    }
    Ok(done)
}

pub(super) fn is_indefinite(node: &Node) -> bool {
    matches!(node, Node::Integral { bounds: None, .. })
}

/// As [`carry_out`], and indefinite integrals too, each without its constant.
pub(super) fn carry_out_all(
    syntax: &Syntax,
    setting: &Setting,
    call: &mut Call,
) -> Result<CarriedOut, Refusal> {
    if !syntax.any(is_indefinite) {
        return carry_out(syntax, setting, call);
    }
    let mut done = CarriedOut {
        syntax: syntax.clone(),
        checked: None,
        conditions: Vec::new(),
    };
    let integrated = done.integrate(syntax, setting, call)?;
    done.syntax = done.visit(&integrated, setting, call)?;
    Ok(done)
}
