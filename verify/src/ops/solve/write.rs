//! From the engine's answer to checked text.

use veracas_engine::Expr;
use veracas_engine::solve::{Domain, Region, Solutions, Solved};
use veracas_parser::{Name, Syntax};

use super::{Assignment, SolveDetails};
use crate::answer::Refusal;
use crate::call::{Call, Shown};
use crate::check::Checked;
use crate::check::solve::{Offered, Question};
use crate::claim::shape::{comparison, rewrite};
use crate::{check, number};

pub(super) struct Written {
    pub checked: Checked,
    pub details: SolveDetails,
    pub result: Option<Shown>,
    pub conditions: Vec<String>,
}

/// Prints an answer of the engine, and has the printed text checked.
#[derive(Clone, Copy)]
pub(super) struct Writer<'a> {
    pub call: &'a Call<'a>,
    pub question: &'a Question<'a>,
    pub numeric: bool,
}

impl Writer<'_> {
    fn show(&self, exprs: &[Expr]) -> Result<(Vec<String>, Vec<Syntax>), Refusal> {
        exprs
            .iter()
            .map(|expr| {
                self.call
                    .show(&expr.to_syntax())
                    .map(|shown| (shown.text, shown.syntax))
            })
            .collect()
    }

    fn assignment(&self, texts: Vec<String>) -> Assignment {
        self.question
            .vars
            .iter()
            .map(ToString::to_string)
            .zip(texts)
            .collect()
    }

    fn decimal(&self, value: &Syntax) -> Result<Option<String>, Refusal> {
        number::decimal(value, self.call.options.digits(), &self.question.setting)
    }

    fn rounded(&self, value: &Syntax) -> Result<Syntax, Refusal> {
        let decimal = self
            .decimal(value)?
            .and_then(|text| veracas_parser::parse(&text).ok());
        decimal.ok_or_else(|| Refusal::Declined("Some roots have no closed form and repeat without end. Bound the range of the unknown.".into()))
    }

    pub fn write(&self, solved: &Solved) -> Result<Written, Refusal> {
        let (conditions, generic) = self.show(&solved.generic)?;
        let parameters = solved
            .counters
            .iter()
            .map(|name| format!("{name} in Z"))
            .collect();
        let details = SolveDetails {
            parameters,
            complete: Some(true),
            ..SolveDetails::default()
        };
        let mut written = Written {
            checked: Checked::failed("there is no answer to check"),
            details,
            result: None,
            conditions,
        };
        if let Some(points) = &solved.points {
            self.write_points(points, solved, &generic, &mut written)?;
        }
        if let Some(region) = &solved.region {
            let (shown, checked) = self.write_region(region, solved)?;
            written.checked = if solved.points.is_some() {
                checked.and(written.checked)
            } else {
                checked
            };
            written.result = Some(shown);
            if self.question.domain == Domain::Integer {
                written
                    .details
                    .parameters
                    .push(format!("{} in Z", self.question.vars[0]));
            }
        }
        Ok(written)
    }

    fn write_region(&self, region: &Region, solved: &Solved) -> Result<(Shown, Checked), Refusal> {
        let mut ends: Vec<Syntax> = region.ends.iter().map(Expr::to_syntax).collect();
        let mut formula = region.formula.clone();
        if solved.approximate {
            let rounded = ends
                .iter()
                .map(|end| self.rounded(end))
                .collect::<Result<Vec<_>, _>>()?;
            formula = rewrite(&formula, &mut |part| {
                let changed = comparison(&part).and_then(|(left, relation, right)| {
                    let place = ends.iter().position(|end| end == right)?;
                    Some(left.clone().compare(relation, rounded[place].clone()))
                });
                changed.unwrap_or(part)
            });
            ends = rounded;
        }
        let shown = self.call.show(&formula)?;
        let digits = solved.approximate.then(|| self.call.options.digits());
        let checked = check::solve::region(
            self.question,
            &shown.syntax,
            &ends,
            &solved.counters,
            digits,
        )?;
        Ok((shown, checked))
    }

    fn write_points(
        &self,
        points: &Solutions,
        solved: &Solved,
        generic: &[Syntax],
        written: &mut Written,
    ) -> Result<(), Refusal> {
        let details = &mut written.details;
        let (mut offered, mut solutions) = (Vec::new(), Vec::new());
        let mut has_irrational = false;
        for solution in &points.solutions {
            let (texts, mut values) = self.show(&solution.values)?;
            let (needs, conditions) = self.show(&solution.conditions)?;
            let mut decimals = texts.clone();
            for ((decimal, value), exact) in decimals.iter_mut().zip(&values).zip(&solution.values)
            {
                if exact.as_integer().is_none()
                    && let Some(text) = self.decimal(value)?
                {
                    has_irrational |= exact.any(|node| {
                        node.as_power().1.as_integer().is_none() || node.binder().is_some()
                    }) || !exact.has_i() && !exact.is_number();
                    *decimal = text;
                }
            }
            if solution.approximate {
                values = values
                    .iter()
                    .map(|value| self.rounded(value))
                    .collect::<Result<_, _>>()?;
            }
            offered.push(Offered {
                values,
                conditions,
                digits: solution.approximate.then(|| self.call.options.digits()),
            });
            solutions.push(self.assignment(if self.numeric {
                decimals.clone()
            } else {
                texts
            }));
            details.decimals.push(self.assignment(decimals));
            details.valid_when.push(needs);
        }
        if self.numeric || !has_irrational {
            details.decimals.clear();
        }
        let mut common = details.valid_when.first().cloned().unwrap_or_default();
        common.retain(|need| details.valid_when.iter().all(|needs| needs.contains(need)));
        details
            .valid_when
            .iter_mut()
            .for_each(|needs| needs.retain(|need| !common.contains(need)));
        if details.valid_when.iter().all(Vec::is_empty) {
            details.valid_when.clear();
        }
        common.retain(|need| !written.conditions.contains(need));
        written.conditions.extend(common);

        let set = match self.question.domain {
            Domain::Real => "R",
            Domain::Complex => "C",
            Domain::Integer => "Z",
        };
        let is_free = |(k, var): &(usize, &Name)| {
            points
                .solutions
                .iter()
                .any(|solution| solution.values[*k].as_symbol() == Some(var))
        };
        details.parameters.extend(
            self.question
                .vars
                .iter()
                .enumerate()
                .filter(is_free)
                .map(|(_, var)| format!("{var} in {set}")),
        );
        for values in &points.rejected {
            details.rejected.push(self.assignment(self.show(values)?.0));
        }
        (details.solutions, details.complete) = (Some(solutions), Some(points.complete));
        written.checked =
            check::solve::solutions(self.question, &offered, generic, &solved.counters)?;
        Ok(())
    }
}
