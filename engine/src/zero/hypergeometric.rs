//! The first-order equations of `hyp2f1` and `appellf1`, which hold where they are incomplete
//! integrals. Each ties a function to the ones with raised parameters that its derivative has.

use veracas_parser::Function;

use super::tower::{Head, Step, Tower};
use super::value::Value;
use crate::Signs;

impl Tower<'_> {
    /// Learns the equations among the kernels that there are. These all come from the input, so each is defined.
    pub fn relate_hypergeometric(&mut self) -> Step<()> {
        for function in [Function::Hyp2f1, Function::AppellF1] {
            for (args, var) in self
                .kernels
                .get(&Head::Call(function))
                .cloned()
                .unwrap_or_default()
            {
                let f = self.variable(var);
                let vanishing = match &args[..] {
                    [a, b, c, z] => self.gauss_equation(&f, [a, b, c], z)?,
                    [a, b1, b2, c, u, v] => self.appell_equation(&f, [a, b1, b2, c], [u, v])?,
                    _ => None,
                };
                if let Some(vanishing) = vanishing {
                    self.learn(&vanishing, Signs::ZERO)?;
                }
            }
        }
        Ok(())
    }

    /// The kernel with each argument raised by its step.
    fn raised(&mut self, function: Function, args: &[(&Value, i64)]) -> Step<Option<Value>> {
        let args = args
            .iter()
            .map(|(arg, step)| self.add(arg, &(*step).into()))
            .collect::<Step<Vec<_>>>()?;
        Ok(self
            .find_kernel(&Head::Call(function), &args)?
            .map(|var| self.variable(var)))
    }

    fn gauss_equation(
        &mut self,
        f: &Value,
        [a, b, c]: [&Value; 3],
        z: &Value,
    ) -> Step<Option<Value>> {
        let Some(g) = self.raised(Function::Hyp2f1, &[(a, 1), (b, 1), (c, 1), (z, 0)])? else {
            return Ok(None);
        };
        let complement = self.subtract(&1.into(), z)?;
        for (a, b) in [(a, b), (b, a)] {
            if self.subtract(c, b)?.as_i64() == Some(1) {
                // `c*F + a*z*G = c*(1 - z)^-a`. At `z = 1`, `G` is defined only if that power is.
                let power = self.any_power(&complement, &a.negated())?;
                let terms = vec![
                    self.multiply(c, f)?,
                    self.product([a, z, &g])?,
                    self.multiply(c, &power)?.negated(),
                ];
                return self.sum(terms).map(Some);
            }
        }
        for (a, b) in [(a, b), (b, a)] {
            if a.as_i64() == Some(1) {
                // `b*z*(1 - z)*G = c*(c - 1)*(1 - F) + c*b*z*F`.
                let (lower, rest) = (self.subtract(c, &1.into())?, self.subtract(f, &1.into())?);
                let terms = vec![
                    self.product([b, z, &complement, &g])?,
                    self.product([c, &lower, &rest])?,
                    self.product([c, b, z, f])?.negated(),
                ];
                return self.sum(terms).map(Some);
            }
        }
        Ok(None)
    }

    /// For `c = a + 1`: `c*F + b1*u*G1 + b2*v*G2 = c*(1 - u)^-b1*(1 - v)^-b2`.
    fn appell_equation(
        &mut self,
        f: &Value,
        [a, b1, b2, c]: [&Value; 4],
        [u, v]: [&Value; 2],
    ) -> Step<Option<Value>> {
        if self.subtract(c, a)?.as_i64() != Some(1) {
            return Ok(None);
        }
        let (mut terms, mut powers) = (vec![self.multiply(c, f)?], vec![c.negated()]);
        for (own, z, step) in [(b1, u, 1), (b2, v, 0)] {
            let raised = self.raised(
                Function::AppellF1,
                &[(a, 1), (b1, step), (b2, 1 - step), (c, 1), (u, 0), (v, 0)],
            )?;
            let complement = self.subtract(&1.into(), z)?;
            let (Some(g), false) = (raised, self.known_signs(&complement)?.may_be(Signs::ZERO))
            else {
                return Ok(None);
            };
            terms.push(self.product([own, z, &g])?);
            powers.push(self.any_power(&complement, &own.negated())?);
        }
        terms.push(self.product(&powers)?);
        self.sum(terms).map(Some)
    }

    /// A power that is known to be defined.
    fn any_power(&mut self, base: &Value, exponent: &Value) -> Step<Value> {
        if self.signs(exponent).is_negative() {
            self.learn(base, Signs::NON_ZERO)?;
        }
        match exponent.as_rational() {
            Some(by) => self.rational_power(base, by),
            None => self.symbolic_power(base, exponent),
        }
    }
}
