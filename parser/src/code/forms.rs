//! Calls whose arguments are not simply values: choices, arrays, binders and substitutions.

use std::collections::BTreeMap;

use super::Reader;
use super::library::{Module, define};
use super::operand::{Operand, Sort, choice, no_value};
use super::operators::{Level, matrix_product};
use super::primary::type_sort;
use crate::Dialect::{C, Maxima, Python, Wolfram};
use crate::callee::{Callee, bound_name, interval, is_infinite, small_integer};
use crate::fault::{Fallible, fault};
use crate::{Composite, Node, Relation, Span, Syntax};

fn items(syntax: &Syntax) -> Option<&[Syntax]> {
    match syntax.node() {
        Node::List(items) | Node::Tuple(items) => Some(items),
        _ => None,
    }
}

fn tuple(syntax: &Syntax) -> Syntax {
    items(syntax).map_or_else(
        || syntax.clone(),
        |items| Node::Tuple(items.to_vec()).into(),
    )
}

/// `x -> a` in Wolfram, or `x = a` in Maxima.
fn rule(syntax: &Syntax) -> Option<(&Syntax, &Syntax)> {
    match syntax.node() {
        Node::Implies(var, value) => Some((var, value)),
        Node::Chain(var, links) => match links.as_slice() {
            [(Relation::Equal, value)] => Some((var, value)),
            _ => None,
        },
        _ => None,
    }
}

impl Reader<'_> {
    /// `None` if `name` is not such a form.
    pub(super) fn form(
        &mut self,
        name: &str,
        module: Module,
        operands: &[Operand],
        span: Span,
    ) -> Fallible<Option<Operand>> {
        let args: Vec<Syntax> = operands
            .iter()
            .map(|operand| operand.syntax.clone())
            .collect();
        let ours = |callee: Callee, args: Vec<Syntax>| callee.apply(name, args, span);
        let misused = |usage: &str| {
            fault(
                span,
                format!("`{name}` cannot take these arguments"),
                format!("write `{usage}`"),
            )
        };
        let syntax = match (self.dialect, name, args.as_slice()) {
            (C, _, [_]) if type_sort(name).is_some() || name == "from" => {
                return Ok(Some(Self::cast(
                    operands[0].clone(),
                    type_sort(name).unwrap_or(Sort::Scalar),
                )));
            }
            (Python, "where", [_, _, _]) | (Wolfram, "If", [_, _, _]) => {
                return Ok(Some(Self::either(
                    operands[0].clone(),
                    operands[1].clone(),
                    operands[2].clone(),
                )));
            }
            (Python, "dot" | "matmul", [_, _]) | (Wolfram, "Dot", [_, _]) => {
                return matrix_product(operands[0].clone(), operands[1].clone(), span).map(Some);
            }
            (Python, "array" | "asarray" | "tensor" | "Matrix" | "matrix", [rows]) => {
                let sort = Sort::Array {
                    is_vector: operands[0].sort.is_vector(),
                    entrywise: !name.eq_ignore_ascii_case("matrix"),
                };
                let rows =
                    items(rows).ok_or_else(|| misused(&format!("{name}([[a, b], [c, d]])")))?;
                return Ok(Some(Operand {
                    syntax: Node::List(rows.to_vec()).into(),
                    sort,
                }));
            }
            (Maxima, "matrix", rows) if rows.iter().all(|row| items(row).is_some()) => {
                return Ok(Some(Operand {
                    syntax: Node::List(args).into(),
                    sort: Sort::Array {
                        is_vector: false,
                        entrywise: true,
                    },
                }));
            }
            (Python | Wolfram, "And", [_, _, ..]) => Node::And(args).into(),
            (Python | Wolfram, "Or", [_, _, ..]) => Node::Or(args).into(),
            (Python | Wolfram, "Xor", [_, _, ..]) => Node::Xor(args).into(),
            (Python, "Union", [_, _, ..]) => Node::Union(args).into(),
            (Python, "Intersection", [_, _, ..]) => Node::Intersection(args).into(),
            (Python, "Complement", [whole, part]) => {
                Node::Without(whole.clone(), part.clone()).into()
            }
            (Python, "Interval", [low, high, low_open, high_open]) => {
                match (low_open.node(), high_open.node()) {
                    (Node::Boolean(low_open), Node::Boolean(high_open)) => {
                        interval(low, high, !low_open, !high_open).into()
                    }
                    _ => return Err(misused("Interval(a, b, True, False)")),
                }
            }
            (Python, "FiniteSet", _) => Node::Set(args).into(),
            (Python, "hyper", [top, bottom, z]) | (Maxima, "hypergeometric", [top, bottom, z]) => {
                match (items(top), items(bottom)) {
                    (Some([a, b]), Some([c])) => define(
                        "hyp2f1(a, b, c, d)",
                        &[a.clone(), b.clone(), c.clone(), z.clone()],
                        span,
                    )?,
                    _ => return Err(misused(&format!("{name}([a, b], [c], z)"))),
                }
            }
            // SymPy's limit is from the right unless it is told otherwise.
            (Python, "limit" | "Limit", [_, _, to])
                if (self.manner.by_name || module == Module::Sympy) && !is_infinite(to) =>
            {
                ours(
                    Callee::Limit,
                    [args, vec![Syntax::variable("right")]].concat(),
                )?
            }
            (Python, "subs", [body, var, value]) => self.substituted(body, [(var, value)], span)?,
            (Maxima, "subst", [value, var, body]) => {
                self.substituted(body, [(var, value)], span)?
            }
            (Maxima, "subst", [equation, body]) | (Maxima, "at", [body, equation]) => self
                .substituted(
                    body,
                    [rule(equation).ok_or_else(|| misused("subst(x = a, f)"))?],
                    span,
                )?,
            (Maxima, "limit", [body, var, to, side]) => {
                let side = match bound_name(side).as_deref() {
                    Some("plus") => "right",
                    Some("minus") => "left",
                    _ => return Err(misused("limit(f, x, a, plus)` or `limit(f, x, a, minus)")),
                };
                ours(
                    Callee::Limit,
                    vec![
                        body.clone(),
                        var.clone(),
                        to.clone(),
                        Syntax::variable(side),
                    ],
                )?
            }
            (Wolfram, ..) => {
                return Ok(
                    Self::wolfram_form(name, &args, span)?.map(|syntax| Operand {
                        sort: operands[0].sort.after(&syntax),
                        syntax,
                    }),
                );
            }
            _ => return Ok(None),
        };
        Ok(Some(syntax.at(span).into()))
    }

    /// Always `None` if there are no arguments.
    fn wolfram_form(name: &str, args: &[Syntax], span: Span) -> Fallible<Option<Syntax>> {
        let ours = |callee: Callee, args: Vec<Syntax>| callee.apply(name, args, span);
        let misused = |usage: &str| {
            fault(
                span,
                format!("`{name}` cannot take these arguments"),
                format!("write `{usage}`"),
            )
        };
        let is_distribution = |syntax: &Syntax| {
            matches!(
                syntax.node(),
                Node::Composite(Composite::Distribution(_), _)
            )
        };
        Ok(Some(match (name, args) {
            ("D", [body, wanted])
                if items(wanted)
                    .is_some_and(|wanted| wanted.len() == 1 && items(&wanted[0]).is_some()) =>
            {
                Node::Composite(
                    Composite::Grad,
                    vec![body.clone(), wanted.children()[0].clone()],
                )
                .into()
            }
            ("D", [body, vars @ ..]) => ours(
                Callee::Diff,
                std::iter::once(body.clone())
                    .chain(vars.iter().map(tuple))
                    .collect(),
            )?,
            // The first range is the outermost.
            ("Integrate" | "NIntegrate" | "Sum" | "Product", [body, ranges @ ..])
                if !ranges.is_empty() =>
            {
                let callee = if name.ends_with("Integrate") {
                    Callee::Integrate
                } else {
                    Callee::Iterated {
                        product: name == "Product",
                    }
                };
                let range = |range: &Syntax| match items(range) {
                    Some([var, last]) if callee != Callee::Integrate => {
                        Node::Tuple(vec![var.clone(), Syntax::integer(1), last.clone()]).into()
                    }
                    _ => tuple(range),
                };
                if ranges.len() > 8 {
                    return Err(misused(&format!("{name}[f, {{x, a, b}}]")));
                }
                ranges.iter().rev().try_fold(body.clone(), |body, next| {
                    ours(callee, vec![body, range(next)])
                        .map_err(|_| misused(&format!("{name}[f, {{x, a, b}}]")))
                })?
            }
            ("Limit", [body, approach, side @ ..]) => {
                let (var, to) = rule(approach).ok_or_else(|| misused("Limit[f, x -> a]"))?;
                ours(
                    Callee::Limit,
                    [&[body.clone(), var.clone(), to.clone()], side].concat(),
                )?
            }
            ("Piecewise", [pieces, otherwise @ ..]) if otherwise.len() < 2 => {
                let piece = |piece: &Syntax| match items(piece)? {
                    [value, when] => Some((value.clone(), when.clone())),
                    _ => None,
                };
                let pieces: Option<Vec<_>> =
                    items(pieces).and_then(|pieces| pieces.iter().map(piece).collect());
                let pieces = pieces
                    .filter(|pieces| !pieces.is_empty())
                    .ok_or_else(|| misused("Piecewise[{{value, condition}}, otherwise]"))?;
                match pieces.last() {
                    Some((_, when))
                        if *when.node() == Node::Boolean(true) && otherwise.is_empty() =>
                    {
                        Node::Piecewise(pieces).into()
                    }
                    _ => choice(
                        pieces,
                        otherwise
                            .first()
                            .cloned()
                            .unwrap_or_else(|| Syntax::integer(0)),
                    ),
                }
            }
            ("Which", [_, _, ..]) if args.len().is_multiple_of(2) => choice(
                args.chunks(2)
                    .map(|pair| (pair[1].clone(), pair[0].clone()))
                    .collect(),
                no_value(),
            ),
            ("ConditionalExpression", [value, when]) => {
                Node::Piecewise(vec![(value.clone(), when.clone())]).into()
            }
            ("Plus", [_, ..]) => ours(
                Callee::Iterated { product: false },
                vec![Node::List(args.to_vec()).into()],
            )?,
            ("Times", [_, ..]) => ours(
                Callee::Iterated { product: true },
                vec![Node::List(args.to_vec()).into()],
            )?,
            // A constant of integration.
            ("C", [number]) if small_integer(number).is_some() => {
                Syntax::variable(format!("C{number}"))
            }
            ("Total", [list]) => ours(Callee::Iterated { product: false }, vec![list.clone()])?,
            ("Variance", [list]) if !is_distribution(list) => {
                define("sample_variance(a)", args, span)?
            }
            ("StandardDeviation", [list]) if !is_distribution(list) => {
                define("sqrt(sample_variance(a))", args, span)?
            }
            ("UniformDistribution", [ends]) => define(
                "Uniform(a, b)",
                items(ends)
                    .filter(|ends| ends.len() == 2)
                    .ok_or_else(|| misused("UniformDistribution[{a, b}]"))?,
                span,
            )?,
            ("Norm", [matrix])
                if items(matrix)
                    .is_some_and(|rows| rows.iter().any(|row| items(row).is_some())) =>
            {
                return Err(fault(
                    span,
                    "Wolfram's `Norm` of a matrix is its spectral norm, which is not read",
                    "use the `matrix` tool with op `svd`",
                ));
            }
            _ => return Ok(None),
        }))
    }

    /// Wolfram's `f /. rules` and `f // Head`, with the operator next.
    pub(super) fn replacement(&mut self, left: Operand) -> Fallible<Operand> {
        let start = left.syntax.span;
        let operator = self.advance();
        if operator.text == "//" {
            let head = self.word()?;
            return self.apply(head, Module::None, vec![left], start);
        }
        let rules = self.tighter_than(Level::Replace)?.syntax;
        let rules: Option<Vec<_>> = items(&rules)
            .unwrap_or(std::slice::from_ref(&rules))
            .iter()
            .map(rule)
            .collect();
        let rules = rules.ok_or_else(|| {
            fault(
                operator.span,
                "rules must follow `/.`",
                "write `f /. x -> a` or `f /. {x -> a, y -> b}`",
            )
        })?;
        Ok(Operand {
            syntax: self.substituted(&left.syntax, rules, self.since(start))?,
            sort: left.sort,
        })
    }

    fn substituted<'s>(
        &mut self,
        body: &Syntax,
        rules: impl IntoIterator<Item = (&'s Syntax, &'s Syntax)>,
        span: Span,
    ) -> Fallible<Syntax> {
        let mut values = BTreeMap::new();
        for (var, value) in rules {
            let name = bound_name(var).filter(|name| {
                matches!(var.node(), Node::Variable(_)) && !self.indices.contains(&**name)
            });
            let name = name.ok_or_else(|| {
                fault(
                    span,
                    "only a plain variable can be replaced",
                    "write the replaced expression out; list `e` or `i` in `symbols`",
                )
            })?;
            values.entry(name).or_insert_with(|| value.clone());
        }
        self.manner.scope.refuse_formulas_in(body, span)?;
        // Each substitution copies its body, so together they are held to the size of one text.
        self.sizes.spend(body, span)?;
        Ok(body.substitute(&values))
    }
}
