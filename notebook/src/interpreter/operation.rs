//! A call such as `solve(x^2 = 4, x)`: from its texts to the arguments of a tool.

use serde_json::{Value, json};
use veracas_parser::{Name, Node, is_known_function};
use veracas_verify::registry::{Arguments, Kind, Parameter, clip, failed};

use super::nested::Steps;
use super::signature::{self, Signature};
use super::value::{self, PICKERS};
use super::{Ended, Interpreter, letters};
use crate::script::text;

/// Arguments that name variables, so that no definition applies to them.
const VARIABLES: [&str; 5] = ["var", "vars", "unknowns", "up_to_constant", "symbols"];
/// They compare antiderivatives up to a constant, so they are given them as written.
const CLAIMS: [&str; 3] = ["verify_equal", "verify_claim", "check_steps"];
/// They choose a variable if none is named.
const NEED_A_VARIABLE: [&str; 3] = ["integrate", "differentiate", "series"];
/// Not an argument of any tool: the field of the report that is the call's value.
const PART: &str = "part";

/// The texts given for each argument.
#[derive(Default)]
struct Given<'t> {
    texts: Vec<(&'t Parameter, Vec<&'t str>)>,
    part: Option<&'t str>,
    has_names: bool,
}

impl<'t> Given<'t> {
    fn add(&mut self, parameter: &'t Parameter, text: &'t str) -> Result<(), String> {
        let takes_several = matches!(parameter.kind, Kind::List | Kind::Map);
        match self.texts.iter_mut().find(|(own, _)| *own == parameter) {
            Some((_, texts)) if takes_several => texts.push(text),
            Some(_) => return Err(format!("is given `{}` twice", parameter.name)),
            None => self.texts.push((parameter, vec![text])),
        }
        Ok(())
    }

    fn variables(&self) -> Vec<Name> {
        let names = self.texts.iter().flat_map(|(parameter, texts)| {
            let items = texts.iter().flat_map(|text| listed(text));
            items.filter_map(|item| match parameter.kind {
                Kind::Map => assignment(item).map(|(name, _)| name),
                _ => VARIABLES.contains(&&*parameter.name).then_some(item),
            })
        });
        let names = names.filter_map(|name| veracas_parser::name(name).ok());
        names.collect()
    }
}

impl<'a> Interpreter<'a> {
    /// Whether an unknown function of this name is an operation. A definition comes first.
    pub(super) fn is_operation(&self, name: &str) -> bool {
        self.definitions.get(name).is_none()
            && !self.definitions.arbitrary().contains(name)
            && (name == "print"
                || PICKERS.contains(&name)
                || !signature::of(self.tools, name).is_empty())
    }

    pub(super) fn operation_names(&self) -> impl Iterator<Item = &'a str> {
        signature::names(self.tools).chain(PICKERS)
    }

    /// The report of `text`, if all of it is one call of an operation.
    pub(super) fn as_operation(&self, text: &str) -> Ended<Option<Value>> {
        let Some((name, arguments)) = text::call(text).filter(|(name, _)| self.is_operation(name))
        else {
            return Ok(None);
        };
        self.refuse_indexing(text)?;
        let inner = self.inside(&[])?;
        if name == "print" {
            return inner.shown(&arguments.join(", ")).map(Some);
        }
        if PICKERS.contains(&name) {
            return inner.pick(name, &arguments).map(Some);
        }
        let signature = inner.signature(name, &arguments)?;
        let given = assign(&signature, &arguments);
        // `sum(list)`, a double integral, and a sum of operations are for the expression's route.
        let is_expression = |given: &Given| {
            let is_short = (signature.places.iter())
                .any(|place| place.required && given.texts.iter().all(|(own, _)| own != place));
            !given.has_names && (is_short || arguments.iter().any(|text| self.may_hold_step(text)))
        };
        let is_whole_antiderivative = name == "integrate" && arguments.len() <= 2;
        match given {
            Ok(given)
                if is_known_function(name) && !is_whole_antiderivative && is_expression(&given) =>
            {
                Ok(None)
            }
            Ok(given) => inner.operate(&signature, &given).map(Some),
            Err(_) if is_known_function(name) && !is_whole_antiderivative => Ok(None),
            Err(problem) => {
                let places: Vec<&str> = signature.places.iter().map(|p| &*p.name).collect();
                Err(failed(format!(
                    "`{name}` {problem}. It is called as {name}({}).",
                    places.join(", ")
                )))
            }
        }
    }

    /// Of the tools that know `name`, `number_theory` is the one for a number.
    fn signature(&self, name: &str, arguments: &[&str]) -> Ended<Signature<'a>> {
        let mut known = signature::of(self.tools, name);
        if let ([_, _, ..], [first, ..]) = (known.as_slice(), arguments) {
            let read = self.read(text::unquoted(first).unwrap_or(first), &[])?;
            let value = match self.needs_steps(&read.syntax) {
                true => (value::of(&self.kept(first)?)?
                    .trees()
                    .map_err(failed)?
                    .value)
                    .clone(),
                false => self.expanded(&read.syntax, &[])?,
            };
            let is_number = value.variables().is_empty() && !matches!(value.node(), Node::List(_));
            known.retain(|known| (known.tool.name == "number_theory") == is_number);
        }
        (known.into_iter().next()).ok_or_else(|| failed(format!("`{name}` needs an argument.")))
    }

    /// The names that a call takes as its variables.
    pub(super) fn variables_of_call(&self, name: &str, arguments: &[&str]) -> Vec<Name> {
        let signatures = signature::of(self.tools, name);
        let given = signatures.iter().filter_map(|s| assign(s, arguments).ok());
        given.flat_map(|given| given.variables()).collect()
    }

    /// Cheap, and never wrongly false.
    fn may_hold_step(&self, text: &str) -> bool {
        text::unquoted(text).is_none()
            && text::names(text).any(|(name, after)| {
                matches!(name, "integrate" | "int")
                    || after.trim_start().starts_with('(')
                        && !is_known_function(name)
                        && self.is_step(name)
            })
    }

    fn operate(&self, signature: &Signature, given: &Given) -> Ended {
        let variables = given.variables();
        if variables.is_empty() && NEED_A_VARIABLE.contains(&signature.tool.name) {
            self.require_variable(signature.tool.name, given)?;
        }
        let mut steps = Steps::around(self).binding(variables.clone());
        let is_claim = CLAIMS.contains(&signature.tool.name);
        let mut settled = |text: &str| -> Ended<String> {
            if self.may_hold_step(text)
                && let Ok(read) = self.read(text, &variables)
                && (self.calls_step(&read.syntax) || !is_claim && self.needs_steps(&read.syntax))
            {
                steps.adopt(&read);
                return Ok(read.scope.print(&steps.carry_out(&read.syntax)?));
            }
            Ok(text::unquoted(text).unwrap_or(text).to_owned())
        };
        let mut arguments = Arguments::new();
        arguments.extend(
            signature
                .fixed
                .map(|(name, word)| (name.into(), word.into())),
        );
        for (parameter, texts) in &given.texts {
            let only = text::unquoted(texts[0]).unwrap_or(texts[0]);
            let items = texts.iter().flat_map(|text| listed(text));
            let value = match &parameter.kind {
                Kind::List if VARIABLES.contains(&&*parameter.name) => {
                    items.flat_map(|item| self.names_in(item)).collect()
                }
                // One matrix is not a list of its rows.
                Kind::List if parameter.name == "expr" && texts.len() == 1 => {
                    settled(texts[0])?.into()
                }
                Kind::List => items.map(&mut settled).collect::<Ended<_>>()?,
                Kind::Map => {
                    let pair = |item| {
                        let (name, value) = assignment(item).ok_or_else(|| {
                            failed(format!("`{}` is not like `x = 2`.", clip(item)))
                        })?;
                        Ok((name.to_owned(), settled(value)?.into()))
                    };
                    items.map(pair).collect::<Ended<Arguments>>()?.into()
                }
                Kind::Integer { .. } => self.integer(only)?.to_string().into(),
                Kind::Text if parameter.name == "modulus" => {
                    value::of(&self.kept(only)?)?.text.into()
                }
                Kind::Text if !VARIABLES.contains(&&*parameter.name) => settled(texts[0])?.into(),
                Kind::Choice(_) if only == "+" => "right".into(),
                Kind::Choice(_) if only == "-" => "left".into(),
                _ => only.into(),
            };
            arguments.insert(parameter.name.clone(), value);
        }
        let mut report = steps.outer.call(signature.tool.name, json!(arguments))?;
        letters::keep_apart(&mut report, &variables, &self.definitions);
        let report = steps.before(report);
        match given.part {
            Some(part) => value::choose_part(report, text::unquoted(part).unwrap_or(part)),
            None => Ok(report),
        }
    }

    /// After `x := 2`, `integrate(x^2)` would take `x` both for 2 and for its variable.
    fn require_variable(&self, tool: &str, given: &Given) -> Ended<()> {
        let first = given.texts.first().map(|(_, texts)| texts[0]);
        let Some(Ok(read)) = first.map(|text| self.read(text, &[])) else {
            return Ok(());
        };
        let is_constant = |syntax: veracas_parser::Syntax| syntax.variables().is_empty();
        match read.syntax.variables().first() {
            Some(name) if self.expanded(&read.syntax, &[]).is_ok_and(is_constant) => {
                Err(failed(format!(
                    "`{name}` has a value, so no variable is left. Name one, as in `{tool}(..., {name})`."
                )))
            }
            _ => Ok(()),
        }
    }

    /// The name itself, unless it is that of a list of names.
    fn names_in(&self, name: &str) -> Vec<String> {
        let name = text::unquoted(name).unwrap_or(name);
        let list = self.definitions.get(name).map(|found| found.text.as_str());
        let names = listed(list.filter(|text| text.starts_with('[')).unwrap_or(name));
        names.into_iter().map(str::to_owned).collect()
    }
}

/// The entries of `[a, b]` or `{a, b}`; any other text is the only entry.
fn listed(text: &str) -> Vec<&str> {
    let inside = text::inside(text, '[', ']').or_else(|| text::inside(text, '{', '}'));
    inside.map_or_else(|| vec![text], text::items)
}

/// The two sides of `name = value`.
fn assignment(text: &str) -> Option<(&str, &str)> {
    let name = text::word_at(text, 0);
    let value = text[name.len()..].trim_start().strip_prefix(['=', ':'])?;
    (!name.is_empty() && !value.starts_with(['=', '>'])).then(|| (name, value.trim()))
}

/// The error completes "`name` ...".
fn assign<'t>(signature: &Signature<'t>, arguments: &[&'t str]) -> Result<Given<'t>, String> {
    let tool = signature.tool;
    let mut given = Given::default();
    let mut places = signature.places.iter().copied().peekable();
    let mut last = None;
    let values = (tool.parameters.iter()).find(|parameter| parameter.kind == Kind::Map);
    for &text in arguments {
        let is_relation = text.contains(['=', '<', '>', '≤', '≥', '≠']);
        let named = assignment(text).filter(|_| last.is_some() || given.has_names);
        let first_named = || assignment(text).filter(|(name, _)| name.len() > 1);
        match (named.or_else(first_named), values) {
            (Some((PART, value)), _) => given.part = Some(value),
            (Some((name, value)), _) if tool.parameter(name).is_some() => {
                given.has_names = true;
                if let Some(parameter) = tool.parameter(name) {
                    given.add(parameter, value)?;
                }
            }
            (_, Some(values)) if is_relation && last.is_some() => given.add(values, text)?,
            _ => {
                // SymPy's `(x, 0, 1)`.
                let is_var = places.peek().is_some_and(|place| place.name == "var");
                let range = text::inside(text, '(', ')').filter(|_| is_var);
                for text in range.map_or_else(|| vec![text], text::items) {
                    let more_relations = match tool.name {
                        _ if !is_relation || last.is_none() => None,
                        "solve" => tool.parameter("constraints"),
                        "solve_ode" => tool.parameter("initial"),
                        _ => None,
                    };
                    let variadic = last.filter(|last: &&Parameter| last.kind == Kind::List);
                    let place = (more_relations.or_else(|| places.next()).or(variadic))
                        .ok_or("is given too many arguments")?;
                    given.add(place, text)?;
                    last = Some(place);
                }
            }
        }
    }
    Ok(given)
}
