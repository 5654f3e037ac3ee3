//! Relations, connectives, choices and sets, in each target's spelling.

use super::Target::{C, Maxima, Python, Rust, Sympy, Wolfram};
use super::printer::{Hold, Printer, Text, Written, lacks};
use super::vocabulary::no_value;
use crate::callee::is_infinite;
use crate::{Node, NumberSet, Relation, Syntax};

fn joined(mut parts: Vec<Syntax>, join: fn(Vec<Syntax>) -> Node, of_none: bool) -> Syntax {
    if parts.len() > 1 {
        join(parts).into()
    } else {
        parts.pop().unwrap_or_else(|| Node::Boolean(of_none).into())
    }
}

impl Printer<'_> {
    pub(super) fn logic(&mut self, syntax: &Syntax) -> Written {
        let is_symbolic = matches!(self.target, Sympy | Wolfram);
        let children = syntax.children();
        let owned = || children.iter().copied().cloned().collect::<Vec<_>>();
        match syntax.node() {
            Node::Boolean(truth) => {
                let words = if matches!(self.target, C | Rust | Maxima) {
                    ["false", "true"]
                } else {
                    ["False", "True"]
                };
                Ok(Text::atom(self.word(words[usize::from(*truth)])))
            }
            Node::Piecewise(pieces) => self.piecewise(pieces),
            Node::Chain(left, links) if links.len() == 1 => {
                self.relation(left, links[0].0, &links[0].1)
            }
            Node::Chain(_, links) => {
                let pairs = children.iter().zip(links).map(|(left, (relation, right))| {
                    (*left).clone().compare(*relation, right.clone())
                });
                self.write(&Node::And(pairs.collect()).into())
            }
            Node::In(element, set) => self.membership(element, set),
            Node::Not(_) if self.target == Sympy => self.call_of("Not", children),
            Node::Not(inner) => {
                let operator = if matches!(self.target, Python | Maxima) {
                    "not "
                } else {
                    "!"
                };
                Ok(Text::new(
                    format!("{operator}{}", self.write(inner)?.within(Hold::Power)),
                    Hold::Logic,
                ))
            }
            Node::And(parts) => self.connective(parts, ["And", " and ", " && "]),
            Node::Or(parts) => self.connective(parts, ["Or", " or ", " || "]),
            Node::Xor(_) if is_symbolic => self.call_of("Xor", children),
            Node::Implies(..) if is_symbolic => self.call_of("Implies", children),
            Node::Iff(..) if is_symbolic => self.call_of("Equivalent", children),
            Node::Xor(parts) => {
                let halves: Vec<Syntax> = parts
                    .chunks(parts.len().div_ceil(2))
                    .map(|half| joined(half.to_vec(), Node::Xor, false))
                    .collect();
                self.by_formula("(a and not b) or (not a and b)", &halves)
            }
            Node::Implies(..) => self.by_formula("not a or b", &owned()),
            Node::Iff(..) => self.by_formula("(a and b) or (not a and not b)", &owned()),
            Node::Set(items) if matches!(self.target, Python | Maxima) && !items.is_empty() => {
                Ok(Text::atom(format!("{{{}}}", self.all(items)?.join(", "))))
            }
            Node::NumberSet(set) if self.target == Sympy => {
                Ok(Text::atom(format!("{}.{}", self.word("S"), set.names().1)))
            }
            _ if self.target != Sympy => {
                lacks("sets of this kind; export a relation such as `0 <= x < 1`")
            }
            Node::Set(_) => self.call_of("FiniteSet", children),
            Node::Union(_) => self.call_of("Union", children),
            Node::Intersection(_) => self.call_of("Intersection", children),
            Node::Without(..) => self.call_of("Complement", children),
            Node::Interval {
                low,
                high,
                low_closed,
                high_closed,
            } => {
                let open =
                    [low_closed, high_closed].map(|closed| Syntax::from(Node::Boolean(!closed)));
                self.call_of("Interval", [low, high].into_iter().chain(&open))
            }
            _ => lacks("this expression"),
        }
    }

    fn relation(&mut self, left: &Syntax, relation: Relation, right: &Syntax) -> Written {
        let symbol = match (relation, self.target) {
            (Relation::Approx, _) => return lacks("`≈`"),
            (Relation::Equal, Sympy) => return self.call_of("Eq", [left, right]),
            (Relation::NotEqual, Sympy) => return self.call_of("Ne", [left, right]),
            // In a condition, Maxima's `=` and `#` compare how the sides are written.
            (Relation::NotEqual, Maxima) => return self.call_of("notequal", [left, right]),
            (Relation::Equal, Maxima) if self.in_condition => {
                return self.call_of("equal", [left, right]);
            }
            (Relation::Equal, Maxima) => "=",
            (Relation::Equal, _) => "==",
            _ => relation.symbol(),
        };
        let (left, right) = (
            self.write(left)?.within(Hold::Relation),
            self.write(right)?.within(Hold::Relation),
        );
        Ok(Text::new(
            format!("{left} {symbol} {right}"),
            Hold::Relation,
        ))
    }

    fn connective(&mut self, parts: &[Syntax], [name, word, symbol]: [&'static str; 3]) -> Written {
        if self.target == Sympy {
            return self.call_of(name, parts);
        }
        let parts = parts
            .iter()
            .map(|part| Ok(self.condition(part)?.within(Hold::Logic)))
            .collect::<Result<Vec<_>, _>>()?;
        Ok(Text::new(
            parts.join(if matches!(self.target, Python | Maxima) {
                word
            } else {
                symbol
            }),
            Hold::Logic,
        ))
    }

    fn condition(&mut self, formula: &Syntax) -> Written {
        let outer = std::mem::replace(&mut self.in_condition, true);
        let written = self.write(formula);
        self.in_condition = outer;
        written
    }

    fn membership(&mut self, element: &Syntax, set: &Syntax) -> Written {
        let member = |set: &Syntax| Syntax::from(Node::In(element.clone(), set.clone()));
        let formula = match (set.node(), self.target) {
            (_, Sympy) => return self.call_of("Contains", [element, set]),
            (Node::NumberSet(NumberSet::Naturals), _) => {
                return self.by_formula("a in Z and a >= 0", std::slice::from_ref(element));
            }
            (Node::NumberSet(set), Wolfram) => {
                let args = [self.write(element)?.code, set.names().1.to_owned()];
                return Ok(self.applied("Element", &args));
            }
            (Node::NumberSet(NumberSet::Integers), _) => {
                return self.by_formula("floor(a) = a", std::slice::from_ref(element));
            }
            (
                Node::Interval {
                    low,
                    high,
                    low_closed,
                    high_closed,
                },
                _,
            ) => {
                let ends = [
                    (low, element, low, low_closed),
                    (element, high, high, high_closed),
                ]
                .into_iter()
                .filter(|(_, _, end, _)| !is_infinite(end));
                let bounds = ends.map(|(a, b, _, closed)| {
                    a.clone().compare(
                        if *closed {
                            Relation::LessEqual
                        } else {
                            Relation::Less
                        },
                        b.clone(),
                    )
                });
                joined(bounds.collect(), Node::And, true)
            }
            (Node::Set(items), _) => joined(
                items
                    .iter()
                    .map(|item| element.clone().compare(Relation::Equal, item.clone()))
                    .collect(),
                Node::Or,
                false,
            ),
            (Node::Union(sets), _) => Node::Or(sets.iter().map(member).collect()).into(),
            (Node::Intersection(sets), _) => Node::And(sets.iter().map(member).collect()).into(),
            (Node::Without(whole, part), _) => {
                Node::And(vec![member(whole), Node::Not(member(part)).into()]).into()
            }
            _ => return lacks("a test of membership in this set"),
        };
        self.condition(&formula)
    }

    fn piecewise(&mut self, pieces: &[(Syntax, Syntax)]) -> Written {
        let count = pieces
            .iter()
            .position(|(_, when)| *when.node() == Node::Boolean(true))
            .unwrap_or(pieces.len());
        let otherwise = match pieces.get(count) {
            Some((value, _)) if count == 0 => return self.write(value),
            Some((value, _)) => self.write(value)?,
            None => Text::atom(self.word(no_value(self.target))),
        };
        let mut written = Vec::new();
        for (value, when) in &pieces[..count] {
            let (value, when) = (
                self.write(value)?,
                self.condition(when)?.within(Hold::Choice),
            );
            written.push(match self.target {
                Sympy => format!("({}, {when})", value.code),
                Wolfram => format!("{{{}, {when}}}", value.code),
                Python => format!("{} if {when} else ", value.within(Hold::Choice)),
                C => format!("{when} ? {} : ", value.within(Hold::Choice)),
                Rust => format!("if {when} {{ {} }} else ", value.code),
                _ => format!("if {when} then {} else ", value.within(Hold::Choice)),
            });
        }
        Ok(match self.target {
            Sympy => {
                written
                    .extend((count < pieces.len()).then(|| format!("({}, True)", otherwise.code)));
                self.applied("Piecewise", &written)
            }
            Wolfram => self.applied(
                "Piecewise",
                &[format!("{{{}}}", written.join(", ")), otherwise.code],
            ),
            Rust => Text::new(
                format!("{}{{ {} }}", written.concat(), otherwise.code),
                Hold::Choice,
            ),
            _ => Text::new(written.concat() + &otherwise.code, Hold::Choice),
        })
    }
}
