//! Writing out a notebook's names in a tree.
//!
//! A value is an abbreviation: after `y := x^2`, the `x` of `integrate(y, x, 0, 1)` is its `x`. A
//! function is closed: its arguments, and the names that its body takes from the notebook, are not
//! caught by the variables that are bound around a call or inside it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::{Definition, Definitions, Trees};
use crate::fault::MAX_DEPTH;
use crate::substitute::renamed;
use crate::{Function, Name, Node, Side, Syntax};

/// Of one tree: its nodes and digits, with each shared part counted wherever it stands.
const MOST_SIZE: usize = 2 << 20;
/// Of all the work, in the same unit.
const FUEL: usize = 16 << 20;
const MOST_OPEN: usize = 200;
const MOST_QUOTIENTS: u32 = 12;

type Names = BTreeSet<Name>;
/// The error is one or more sentences.
type Expanded<T = Syntax> = Result<T, String>;

pub struct Expansion<'d> {
    definitions: &'d Definitions,
    /// Names that are variables at any depth: a call's `var`, or that of a derivative.
    hidden: Vec<Name>,
    /// The definitions being written out, outermost first.
    open: Vec<Name>,
    fuel: usize,
    /// What must hold for the definitions used so far to have their values.
    pub conditions: Vec<Syntax>,
}

impl<'d> Expansion<'d> {
    pub fn new(definitions: &'d Definitions) -> Self {
        Self {
            definitions,
            hidden: Vec::new(),
            open: Vec::new(),
            fuel: FUEL,
            conditions: Vec::new(),
        }
    }

    /// `syntax` with every defined name written out, but for the `variables`.
    pub fn expand(&mut self, syntax: &Syntax, variables: &[Name]) -> Expanded {
        self.hidden = variables.to_vec();
        let expanded = self.visit(syntax, &Names::new())?;
        self.measured(expanded)
    }

    /// The same for the body of an integral, a sum or a limit, whose variable cannot be assumed to
    /// meet a condition. That is `ranging`, or any variable if it is empty.
    pub fn expand_over(
        &mut self,
        syntax: &Syntax,
        variables: &[Name],
        ranging: &[Name],
    ) -> Expanded {
        let mark = self.conditions.len();
        let expanded = self.expand(syntax, variables)?;
        let ranging = match ranging {
            [] => expanded.variables(),
            named => named.iter().cloned().collect(),
        };
        Ok(self.guarded(expanded, mark, &ranging))
    }

    /// A function's body with `args` in place, and nothing else written out.
    pub fn called(name: &str, definition: &Definition, args: &[Syntax]) -> Expanded {
        check_count(name, definition, args)?;
        let body = &definition.trees()?.value;
        Ok(applied(body, &definition.parameters, args))
    }

    fn visit(&mut self, syntax: &Syntax, bound: &Names) -> Expanded {
        self.spend(1)?;
        match syntax.node() {
            Node::Variable(name) => match self.definition(name, bound) {
                Some(definition) if definition.parameters.is_empty() => {
                    self.value(name, definition, bound)
                }
                Some(definition) => self.call(name, definition, 0, &[], bound),
                None => Ok(syntax.clone()),
            },
            Node::Unknown { name, primes, args } => match self.definition(name, bound) {
                Some(definition) if definition.parameters.is_empty() => {
                    self.value_as_function(name, definition, *primes, args, bound)
                }
                Some(definition) => self.call(name, definition, *primes, args, bound),
                None => syntax.try_map(|child| self.visit(child, bound)),
            },
            Node::Derivative { var, .. }
            | Node::Integral {
                var, bounds: None, ..
            } => self.taken_in(syntax, var, bound),
            _ => match syntax.binder() {
                Some((var, scoped)) => self.binder(syntax, var, scoped, bound),
                None => syntax.try_map(|child| self.visit(child, bound)),
            },
        }
    }

    fn definition(&self, name: &Name, bound: &Names) -> Option<&'d Definition> {
        let is_variable = bound.contains(name) || self.hidden.contains(name);
        let definition = self.definitions.get(name).filter(|_| !is_variable)?;
        Some(definition)
    }

    fn binder(&mut self, syntax: &Syntax, var: &Name, scoped: usize, bound: &Names) -> Expanded {
        let mut inner = bound.clone();
        inner.insert(var.clone());
        let mut place = 0;
        syntax.try_map(|child| {
            place += 1;
            if place > scoped {
                return self.visit(child, bound);
            }
            let mark = self.conditions.len();
            let child = self.visit(child, &inner)?;
            Ok(self.guarded(child, mark, &Names::from([var.clone()])))
        })
    }

    /// A derivative or an antiderivative is taken first, and then evaluated if `var` has a value.
    fn taken_in(&mut self, syntax: &Syntax, var: &Name, bound: &Names) -> Expanded {
        let mark = self.conditions.len();
        self.hidden.push(var.clone());
        let taken = syntax.try_map(|child| self.visit(child, bound));
        self.hidden.pop();
        if self.definition(var, bound).is_none() {
            return taken;
        }
        let own = self.conditions.split_off(mark);
        let at = self.visit(&Syntax::variable(var.clone()), bound)?;
        self.conditions
            .extend(own.iter().map(|condition| condition.with(var, &at)));
        Ok(taken?.with(var, &at))
    }

    /// `body`, restricted to where the conditions since `mark` that mention `ranging` hold.
    fn guarded(&mut self, body: Syntax, mark: usize, ranging: &Names) -> Syntax {
        let (mut inner, outer): (Vec<_>, Vec<_>) = self
            .conditions
            .drain(mark..)
            .partition(|condition| !condition.variables().is_disjoint(ranging));
        self.conditions.extend(outer);
        let condition = match inner.len() {
            0 => return body,
            1 => inner.remove(0),
            _ => Node::And(inner).into(),
        };
        Node::Piecewise(vec![(body, condition)]).into()
    }

    fn value(&mut self, name: &Name, definition: &Definition, bound: &Names) -> Expanded {
        let trees = definition.trees()?;
        let value = self.inside(name, definition, trees, &[], bound)?;
        self.measured(value)
    }

    /// The value and the conditions of a definition, written out after `renamings`.
    fn inside(
        &mut self,
        name: &Name,
        definition: &Definition,
        trees: &Trees,
        renamings: &[(Name, Name)],
        bound: &Names,
    ) -> Expanded {
        if self.open.contains(name) {
            return Err(format!(
                "`{name}` is defined by itself ({} → {name}). Write a recursion as a loop.",
                self.open.join(" → ")
            ));
        }
        if self.open.len() >= MOST_OPEN {
            return Err("Definitions nest deeper than the limit of 200 levels.".into());
        }
        if definition.calls_operation {
            return Err(format!(
                "`{name}` calls an operation, which only `run` can carry out. Give its value a name there first, such as `v := {name}(2)`."
            ));
        }
        let rename = |syntax: &Syntax| {
            let each = |syntax, (old, new): &(Name, Name)| renamed(&syntax, old, new);
            renamings.iter().fold(syntax.clone(), each)
        };
        self.open.push(name.clone());
        for (text, condition) in definition.conditions.iter().zip(&trees.conditions) {
            let expanded = self.visit(&rename(condition), bound)?;
            let is_assumed = expanded == *condition
                && definition.parameters.is_empty()
                && !bound
                    .iter()
                    .chain(&self.hidden)
                    .any(|var| condition.mentions(var))
                && (self.definitions.assumptions().iter()).any(|known| known.text == *text);
            self.conditions.extend((!is_assumed).then_some(expanded));
        }
        let value = self.visit(&rename(&trees.value), bound)?;
        self.open.pop();
        Ok(value)
    }

    /// `y(x)`, `dy/dx` and `y'`, where `y` is a formula in `x`.
    fn value_as_function(
        &mut self,
        name: &Name,
        definition: &Definition,
        primes: u32,
        args: &[Syntax],
        bound: &Names,
    ) -> Expanded {
        let trees = definition.trees()?;
        let own = trees.value.variables();
        let is_own = |arg: &Syntax| matches!(arg.node(), Node::Variable(var) if own.contains(var) || self.hidden.contains(var));
        let var = own.first().filter(|_| own.len() == 1 && args.len() <= 1);
        match (primes, var) {
            _ if !args.iter().all(is_own) => {}
            (0, _) => return self.value(name, definition, bound),
            (order, Some(var)) => {
                let derivative = Node::Derivative {
                    body: Syntax::variable(name.clone()),
                    var: var.clone(),
                    order,
                };
                return self.visit(&derivative.into(), bound);
            }
            _ => {}
        }
        let var = own.first().map_or("x", |var| var);
        Err(format!(
            "`{name}` is a value, not a function. To multiply, write `{name}*(...)`; to put in a number, `evaluate({name}, {var} = 2)`; or define a function with `{name}({var}) := ...`."
        ))
    }

    /// With no `args`, the function is taken at its own parameters.
    fn call(
        &mut self,
        name: &Name,
        definition: &Definition,
        primes: u32,
        args: &[Syntax],
        bound: &Names,
    ) -> Expanded {
        let own: Vec<Syntax> = (definition.parameters.iter().cloned())
            .map(Syntax::variable)
            .collect();
        let args = if args.is_empty() { &own } else { args };
        check_count(name, definition, args)?;
        let args = args.iter().map(|arg| self.visit(arg, bound));
        let args = args.collect::<Expanded<Vec<_>>>()?;

        let trees = definition.trees()?;
        let renamings = self.renamings(definition, trees)?;
        let new_name = |old: &Name| {
            let pair = renamings.iter().find(|(known, _)| known == old);
            pair.map_or(old, |(_, new)| new).clone()
        };
        let parameters: Vec<Name> = definition.parameters.iter().map(new_name).collect();
        let mark = self.conditions.len();
        let inner = parameters.iter().cloned().collect();
        let mut body = self.inside(name, definition, trees, &renamings, &inner)?;
        if primes > 0 {
            let [var] = parameters.as_slice() else {
                return Err(format!(
                    "`{name}` has several parameters, so a prime does not say which is meant. Write `diff({name}(...), x)`."
                ));
            };
            if args[0].variables().is_empty() && primes <= MOST_QUOTIENTS && body.any(has_pieces) {
                let slope = by_quotients(&body, var, &args[0], primes);
                for condition in &mut self.conditions[mark..] {
                    *condition = condition.with(var, &args[0]);
                }
                return self.measured(slope);
            }
            body = body.derivative(var, primes);
        }
        for condition in &mut self.conditions[mark..] {
            *condition = applied(condition, &parameters, &args);
        }
        self.measured(applied(&body, &parameters, &args))
    }

    /// New names for the parameters that are also free in a function that the body calls.
    fn renamings(&mut self, definition: &Definition, trees: &Trees) -> Expanded<Vec<(Name, Name)>> {
        let (mut free, mut seen) = (Names::new(), Names::new());
        let mut pending = vec![(&trees.value, false)];
        while let Some((tree, is_in_call)) = pending.pop() {
            let mut names = Vec::new();
            tree.walk(|part| {
                if let Node::Variable(name) | Node::Unknown { name, .. } = part.node() {
                    names.push(name);
                }
            });
            self.spend(names.len())?;
            for name in names {
                let Some(inner) = self.definitions.get(name) else {
                    continue;
                };
                let is_in_call = is_in_call || !inner.parameters.is_empty();
                if is_in_call && seen.insert(name.clone()) {
                    let value = &inner.trees()?.value;
                    let variables = value.variables().into_iter();
                    free.extend(variables.filter(|var| !inner.parameters.contains(var)));
                    pending.push((value, true));
                }
            }
        }
        let used = trees.value.variables();
        let mut fresh = (1..).map(|k| Name::from(format!("t_{k}"))).filter(|name| {
            !free.contains(name)
                && !used.contains(name)
                && !definition.parameters.contains(name)
                && self.definitions.get(name).is_none()
        });
        let caught = (definition.parameters.iter()).filter(|name| free.contains(*name));
        Ok(caught.cloned().zip(&mut fresh).collect())
    }

    fn measured(&mut self, syntax: Syntax) -> Expanded {
        let (size, depth) = measure(&syntax, &mut FxHashMap::default());
        if depth > 4 * MAX_DEPTH {
            return Err(
                "With its definitions written out, this nests deeper than the limit. Name a part of it, so that it is worked out first.".into(),
            );
        }
        self.spend(if size > MOST_SIZE { usize::MAX } else { size })?;
        Ok(syntax)
    }

    fn spend(&mut self, fuel: usize) -> Expanded<()> {
        self.fuel = self.fuel.checked_sub(fuel).ok_or(
            "With its definitions written out, this is past the limit of an expression's size. Name a part of it, so that it is worked out first.",
        )?;
        Ok(())
    }
}

fn has_pieces(node: &Node) -> bool {
    use Function::{Abs, Ceiling, Floor, Heaviside, Max, Min, Mod, Round, Sign, Trunc};
    matches!(
        node,
        Node::Piecewise(_)
            | Node::Call(
                Abs | Ceiling | Floor | Heaviside | Max | Min | Mod | Round | Sign | Trunc,
                _
            )
    )
}

/// The derivative at a point by its definition. Where pieces meet, the limit of the slope may differ.
fn by_quotients(body: &Syntax, var: &Name, at: &Syntax, order: u32) -> Syntax {
    let step = Syntax::variable(var.clone()) - at.clone();
    (0..order).fold(body.with(var, at), |value, order| {
        Node::Limit {
            body: (body.clone().derivative(var, order) - value) / step.clone(),
            var: var.clone(),
            to: at.clone(),
            side: Side::Both,
        }
        .into()
    })
}

fn check_count(name: &str, definition: &Definition, args: &[Syntax]) -> Expanded<()> {
    let parameters = &definition.parameters;
    if parameters.len() == args.len() {
        return Ok(());
    }
    Err(format!(
        "`{name}` is defined as `{name}({})`, but is called with {} argument{}.",
        parameters.join(", "),
        args.len(),
        if args.len() == 1 { "" } else { "s" }
    ))
}

/// A variable in the place of a parameter only renames it, so that a derivative in it stays one.
fn applied(body: &Syntax, parameters: &[Name], args: &[Syntax]) -> Syntax {
    let (mut body, mut values) = (body.clone(), BTreeMap::new());
    let takes_derivative = body.any(|node| {
        matches!(
            node,
            Node::Derivative { .. } | Node::Integral { bounds: None, .. }
        )
    });
    for (parameter, arg) in parameters.iter().zip(args) {
        match arg.node() {
            Node::Variable(var) if var == parameter => {}
            Node::Variable(var)
                if takes_derivative && !parameters.contains(var) && !body.mentions(var) =>
            {
                body = renamed(&body, parameter, var);
            }
            _ => {
                values.insert(parameter.clone(), arg.clone());
            }
        }
    }
    body.substitute(&values)
}

/// The size and the depth.
fn measure(syntax: &Syntax, known: &mut FxHashMap<usize, (usize, usize)>) -> (usize, usize) {
    if let Node::Number(number) = syntax.node() {
        return (number.digits.len(), 1);
    }
    if let Some(found) = known.get(&syntax.identity()) {
        return *found;
    }
    let (mut size, mut depth) = (1usize, 0);
    for child in syntax.children() {
        let (own_size, own_depth) = measure(child, known);
        (size, depth) = (size.saturating_add(own_size), depth.max(own_depth));
    }
    if syntax.is_shared() {
        known.insert(syntax.identity(), (size, depth + 1));
    }
    (size, depth + 1)
}
