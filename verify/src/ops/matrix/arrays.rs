//! Matrices on their way in and out. Each distinct entry is converted, printed and read back once,
//! so a large matrix with few different entries is cheap.

use rustc_hash::{FxHashMap, FxHashSet};
use veracas_engine::matrix::{Grid, Matrix};
use veracas_engine::{Context, Expr};
use veracas_numeric::literal::rational_of;
use veracas_numeric::{Effort, Field, Outcome, Tape};
use veracas_parser::{Node, Syntax};

use super::{Ending, MatrixDetails};
use crate::answer::{Answer, Refusal};
use crate::call::{Call, Shown};
use crate::check::Checked;
use crate::check::matrix::{Table, mentions_unknown};
use crate::claim::shape::is_scalar;
use crate::setting::Setting;
use crate::unfold::array::{Array, Form};
use veracas_engine::domain;

/// Nobody typesets a larger matrix.
const MAX_ENTRIES_IN_LATEX: usize = 4096;

/// An argument as written, and as the engine takes it. A vector is one column.
pub(super) struct Operand {
    pub table: Table,
    pub matrix: Matrix,
    pub is_vector: bool,
    /// Its shape, as a phrase.
    pub description: String,
    /// The distinct entries that are not plain numbers.
    formulas: Vec<Syntax>,
}

impl Operand {
    pub fn read(
        syntax: &Syntax,
        op: &str,
        square: bool,
        setting: &Setting,
    ) -> Result<Self, Refusal> {
        let array = Array::required(syntax, op)?;
        let array = if square { array.square(op)? } else { array };
        // Reading assumes nothing real, since the field is not settled yet.
        let context = setting.over(Field::Complex).context()?;
        let mut distinct: FxHashMap<&Syntax, (&Syntax, Expr)> = FxHashMap::default();
        let mut formulas = Vec::new();
        let entries = Grid::try_new(array.rows(), array.columns, |row, column| {
            let entry = array.at(row, column);
            if let Some(known) = distinct.get(entry) {
                return Ok(known.clone());
            }
            if !is_scalar(entry) {
                return Err(Refusal::Invalid(format!(
                    "The entry in row {}, column {} is not a single number or formula.",
                    row + 1,
                    column + 1
                )));
            }
            if rational_of(entry).is_none() {
                formulas.push(entry.clone());
            }
            let read = (entry, Expr::from_syntax(entry, &context)?);
            distinct.insert(entry, read.clone());
            Ok(read)
        })?;
        Ok(Self {
            table: entries.map(|entry| entry.0.clone()),
            matrix: entries.map(|entry| entry.1.clone()),
            is_vector: array.form != Form::Matrix,
            description: array.describe(),
            formulas,
        })
    }

    pub fn transposed(&self) -> Self {
        Self {
            table: self.table.transposed(),
            matrix: self.matrix.transposed(),
            is_vector: self.is_vector,
            description: self.description.clone(),
            formulas: self.formulas.clone(),
        }
    }
}

/// A matrix as the caller will see it.
pub(super) struct ShownMatrix {
    pub table: Table,
    texts: Grid<std::rc::Rc<str>>,
}

impl ShownMatrix {
    pub fn row_text(&self, row: usize) -> String {
        format!("[{}]", self.texts.row(row).join(", "))
    }

    pub fn text(&self) -> String {
        let rows: Vec<String> = (0..self.texts.rows())
            .map(|row| self.row_text(row))
            .collect();
        format!("[{}]", rows.join(", "))
    }

    /// As a list of rows, or else as one flat list.
    pub fn shown(&self, flat: bool) -> Shown {
        let list = |entries: &[Syntax]| Syntax::from(Node::List(entries.to_vec()));
        if flat {
            return Shown {
                text: format!("[{}]", self.texts.entries().join(", ")),
                syntax: list(self.table.entries()),
            };
        }
        let rows = (0..self.table.rows()).map(|row| list(self.table.row(row)));
        Shown {
            text: self.text(),
            syntax: Node::List(rows.collect()).into(),
        }
    }
}

/// One call's state: the setting narrows as the engine adds conditions.
pub(super) struct Work<'w, 'a> {
    pub call: &'w mut Call<'a>,
    pub setting: Setting<'a>,
    formulas: Vec<Syntax>,
    conditions: Vec<String>,
}

impl<'w, 'a> Work<'w, 'a> {
    pub fn new<'o>(
        call: &'w mut Call<'a>,
        setting: &Setting<'a>,
        operands: impl Iterator<Item = &'o Operand>,
    ) -> Result<Self, Refusal> {
        let formulas: Vec<Syntax> = operands
            .flat_map(|operand| operand.formulas.iter().cloned())
            .collect();
        // An entry that is defined and real everywhere has no say in the field.
        let restricted: Vec<&Syntax> = formulas
            .iter()
            .filter(|entry| !domain::conditions(entry, Field::Real).is_empty())
            .collect();
        let setting = if restricted.is_empty() {
            setting.clone()
        } else {
            setting.fitting(&restricted)?
        };
        call.judged_over(setting.field);
        for entry in restricted
            .iter()
            .filter(|entry| entry.variables().is_empty() && !mentions_unknown(entry))
        {
            if matches!(
                crate::number::outcome(entry, &setting),
                Ok(Outcome::Undefined)
            ) {
                return Err(Refusal::Invalid(format!(
                    "The entry `{}` has no value: it divides by zero, or has a function at a pole.",
                    crate::text::brief(entry)
                )));
            }
        }
        let formulas = restricted.into_iter().cloned().collect();
        Ok(Self {
            call,
            setting,
            formulas,
            conditions: Vec::new(),
        })
    }

    pub fn context(&self) -> Result<Context<'a>, Refusal> {
        Ok(self.setting.context()?)
    }

    /// Lets the answer be complex, but only where the entries have their values.
    pub fn allow_complex(&mut self) {
        if self.setting.field == Field::Real {
            let mut seen = FxHashSet::default();
            let domain = self
                .formulas
                .iter()
                .flat_map(|entry| domain::conditions(entry, Field::Real));
            let domain: Vec<Syntax> = domain
                .filter(|condition| {
                    !condition.variables().is_empty() && seen.insert(condition.clone())
                })
                .collect();
            self.setting = self.setting.assuming(&domain).over(Field::Complex);
        }
    }

    /// Notes the engine's conditions for the report and the check, and gives its value.
    pub fn accept<T>(
        &mut self,
        found: veracas_engine::matrix::Conditional<T>,
    ) -> Result<T, Refusal> {
        for condition in &found.conditions {
            let shown = self.call.show(&condition.to_syntax())?;
            if !mentions_unknown(&shown.syntax) {
                self.setting = self.setting.assuming(&[shown.syntax]);
            }
            self.conditions.push(shown.text);
        }
        Ok(found.value)
    }

    pub fn show(&mut self, expr: &Expr) -> Result<Shown, Refusal> {
        if expr.has_i() {
            self.call.judged_over(Field::Complex);
        }
        self.call.show(&expr.clone().defined()?.to_syntax())
    }

    pub fn show_matrix(&mut self, matrix: &Matrix) -> Result<ShownMatrix, Refusal> {
        let mut distinct: FxHashMap<Expr, (Syntax, std::rc::Rc<str>)> = FxHashMap::default();
        let entries = matrix.try_map(|entry| {
            if !distinct.contains_key(entry) {
                let shown = self.show(entry)?;
                distinct.insert(entry.clone(), (shown.syntax, shown.text.into()));
            }
            Ok::<_, Refusal>(distinct[entry].clone())
        })?;
        let bytes: usize = entries.entries().iter().map(|entry| entry.1.len()).sum();
        self.setting.budget.require(4 * bytes as u64)?;
        Ok(ShownMatrix {
            table: entries.map(|entry| entry.0.clone()),
            texts: entries.map(|entry| entry.1.clone()),
        })
    }

    pub fn answer(&mut self, checked: Checked, details: MatrixDetails) -> Answer<MatrixDetails> {
        Answer::checked(checked, details).conditions(std::mem::take(&mut self.conditions))
    }

    pub fn scalar_answer(&mut self, checked: Checked, shown: &Shown) -> Ending {
        let decimal =
            crate::number::decimal(&shown.syntax, self.call.options.digits(), &self.setting)?;
        Ok(self
            .answer(checked, MatrixDetails::default())
            .result(shown)
            .decimal(decimal))
    }

    pub fn matrix_answer(
        &mut self,
        checked: Checked,
        matrix: &ShownMatrix,
        flat: bool,
        details: MatrixDetails,
    ) -> Ending {
        let (answer, shown) = (self.answer(checked, details), matrix.shown(flat));
        Ok(if matrix.table.entries().len() > MAX_ENTRIES_IN_LATEX {
            answer.text(shown.text)
        } else {
            answer.result(&shown)
        })
    }

    /// `None` unless every one is a constant whose digits can be had.
    pub fn decimals(&self, values: &[Syntax]) -> Result<Option<Vec<String>>, Refusal> {
        let (digits, budget) = (self.call.options.digits(), self.setting.budget);
        // One tape finds each root once for all the entries; a hard entry then gets more care.
        let Ok(tape) = Tape::compile(values, &[], budget) else {
            return Ok(None);
        };
        let effort = Effort {
            bits: 4 * digits + 256,
            exactness: false,
        };
        let outcomes = tape.evaluate(&[], Field::Complex, effort, budget)?.outcomes;
        let decimal = |(outcome, value): (&Outcome, &Syntax)| match outcome {
            Outcome::Number(number) if number.decimal(digits).is_some() => {
                Ok(number.decimal(digits))
            }
            _ => crate::number::decimal(value, digits, &self.setting),
        };
        Ok(outcomes
            .iter()
            .zip(values)
            .map(decimal)
            .collect::<Result<Vec<_>, _>>()?
            .into_iter()
            .collect())
    }

    /// The decimals, if they would tell more than the values do.
    pub fn useful_decimals(&self, values: &[Syntax]) -> Result<Vec<String>, Refusal> {
        if values.iter().all(|value| rational_of(value).is_some())
            || values.iter().any(|value| !value.variables().is_empty())
        {
            return Ok(Vec::new());
        }
        Ok(self.decimals(values)?.unwrap_or_default())
    }
}
