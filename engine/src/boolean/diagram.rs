//! Reduced ordered binary decision diagrams (Bryant, 1986). Equal functions have equal ids.

use rustc_hash::FxHashMap;
use veracas_numeric::{Budget, Natural};
use veracas_parser::{Name, Node, Relation, Syntax};

use crate::Stop;

/// The recursion is as deep as there are variables.
const MOST_VARIABLES: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id(u32);

impl Id {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
}

pub struct Diagram<'a> {
    /// In the order in which they were met, which tends to keep the diagram small.
    pub variables: Vec<Name>,
    /// A variable, and the function where it is false and where it is true.
    nodes: Vec<(usize, Id, Id)>,
    ids: FxHashMap<(usize, Id, Id), Id>,
    chosen: FxHashMap<(Id, Id, Id), Id>,
    pub(super) budget: &'a Budget,
}

impl<'a> Diagram<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        let nodes = vec![
            (usize::MAX, Id::FALSE, Id::FALSE),
            (usize::MAX, Id::TRUE, Id::TRUE),
        ];
        Self {
            variables: Vec::new(),
            nodes,
            ids: FxHashMap::default(),
            chosen: FxHashMap::default(),
            budget,
        }
    }

    /// Reads connectives over variables. `p = 1` is `p`, and 0 and 1 are false and true.
    pub fn read(&mut self, formula: &Syntax) -> Result<Id, Stop> {
        let mut fold =
            |parts: &[Syntax], start: Id, join: fn(&mut Self, Id, Id) -> Result<Id, Stop>| {
                let ids = parts
                    .iter()
                    .map(|part| self.read(part))
                    .collect::<Result<Vec<_>, _>>()?;
                ids.into_iter()
                    .rev()
                    .try_fold(start, |rest, id| join(self, id, rest))
            };
        match formula.node() {
            Node::And(parts) => fold(parts, Id::TRUE, Self::and),
            Node::Or(parts) => fold(parts, Id::FALSE, Self::or),
            Node::Xor(parts) => fold(parts, Id::FALSE, Self::xor),
            Node::Not(inner) => fold(std::slice::from_ref(inner), Id::TRUE, Self::xor),
            Node::Iff(a, b) => fold(&[a.clone(), b.clone()], Id::TRUE, Self::xor),
            Node::Chain(a, links)
                if links.len() == 1
                    && matches!(links[0].0, Relation::Equal | Relation::NotEqual) =>
            {
                fold(
                    &[a.clone(), links[0].1.clone()],
                    if links[0].0 == Relation::Equal {
                        Id::TRUE
                    } else {
                        Id::FALSE
                    },
                    Self::xor,
                )
            }
            Node::Implies(a, b) => {
                let (a, b) = (self.read(a)?, self.read(b)?);
                self.choose(a, b, Id::TRUE)
            }
            Node::Boolean(value) => Ok(Id((*value).into())),
            Node::Number(number)
                if number.exponent == 0 && matches!(&*number.digits, "0" | "1") =>
            {
                Ok(Id((number.digits == "1").into()))
            }
            Node::Variable(name) if self.variables.len() < MOST_VARIABLES => {
                let place = self
                    .variables
                    .iter()
                    .position(|known| known == name)
                    .unwrap_or(self.variables.len());
                if place == self.variables.len() {
                    self.variables.push(name.clone());
                }
                Ok(self.node(place, Id::FALSE, Id::TRUE))
            }
            Node::Variable(_) => Err(Stop::Unsupported(
                "there are more than 2,000 variables".into(),
            )),
            _ => Err(Stop::Undefined(format!("`{formula}` is not true or false"))),
        }
    }

    pub(super) fn node(&mut self, variable: usize, low: Id, high: Id) -> Id {
        if low == high {
            return low;
        }
        *self.ids.entry((variable, low, high)).or_insert_with(|| {
            self.nodes.push((variable, low, high));
            Id(self.nodes.len() as u32 - 1)
        })
    }

    /// The first variable that it depends on; `usize::MAX` for a constant.
    pub(super) fn top(&self, id: Id) -> usize {
        self.nodes[id.0 as usize].0
    }

    /// The function where `variable`, which is not after its first, is false and where it is true.
    pub(super) fn split(&self, id: Id, variable: usize) -> (Id, Id) {
        let (top, low, high) = self.nodes[id.0 as usize];
        if top == variable {
            (low, high)
        } else {
            (id, id)
        }
    }

    /// If `test` then `yes`, else `no`.
    pub(super) fn choose(&mut self, test: Id, yes: Id, no: Id) -> Result<Id, Stop> {
        if test == Id::TRUE || yes == no {
            return Ok(yes);
        } else if test == Id::FALSE {
            return Ok(no);
        } else if let Some(known) = self.chosen.get(&(test, yes, no)) {
            return Ok(*known);
        }
        self.budget
            .require(96 * (self.chosen.len() + self.nodes.len()) as u64)?;
        let variable = self.top(test).min(self.top(yes)).min(self.top(no));
        let [tests, yeses, noes] = [test, yes, no].map(|id| self.split(id, variable));
        let (low, high) = (
            self.choose(tests.0, yeses.0, noes.0)?,
            self.choose(tests.1, yeses.1, noes.1)?,
        );
        let id = self.node(variable, low, high);
        self.chosen.insert((test, yes, no), id);
        Ok(id)
    }

    pub fn and(&mut self, a: Id, b: Id) -> Result<Id, Stop> {
        self.choose(a, b, Id::FALSE)
    }

    pub fn or(&mut self, a: Id, b: Id) -> Result<Id, Stop> {
        self.choose(a, Id::TRUE, b)
    }

    pub fn not(&mut self, a: Id) -> Result<Id, Stop> {
        self.choose(a, Id::FALSE, Id::TRUE)
    }

    fn xor(&mut self, a: Id, b: Id) -> Result<Id, Stop> {
        let opposite = self.not(b)?;
        self.choose(a, opposite, b)
    }

    /// How many rows, over all the variables, are true.
    pub fn count(&self, id: Id) -> Natural {
        let rows = Natural::ONE << self.variables.len();
        let mut counts = vec![Natural::ZERO, rows];
        for (_, low, high) in self.nodes.iter().take(id.0 as usize + 1).skip(2) {
            counts.push((&counts[low.0 as usize] + &counts[high.0 as usize]) >> 1);
        }
        counts.swap_remove(id.0 as usize)
    }

    /// Some of the true rows, at most `most`.
    pub fn true_rows(&self, id: Id, most: usize) -> Vec<Vec<bool>> {
        let mut rows = Vec::new();
        let mut pending = vec![(id, Vec::new())];
        while let Some((id, row)) = pending.pop().filter(|_| rows.len() < most) {
            if id != Id::FALSE && row.len() == self.variables.len() {
                rows.push(row);
            } else if id != Id::FALSE {
                let (low, high) = self.split(id, row.len());
                pending.extend(
                    [(high, true), (low, false)]
                        .map(|(id, value)| (id, [row.as_slice(), &[value]].concat())),
                );
            }
        }
        rows
    }
}
