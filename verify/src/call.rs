//! One call: its arguments read in one scope, and the notes that go in its report however it ends.

use std::collections::BTreeMap;

use veracas_numeric::{Budget, Field};
use veracas_parser::{
    Definitions, Dialect, Member, Name, Node, ParseError, Parsed, Scope, Source, Syntax, Trap,
};

use crate::answer::Refusal;
use crate::defined::{self, Brought};
use crate::operation::{Options, parser_dialect};
use crate::report::{Echo, Position, Report, Status, Warning};
use crate::setting::Setting;
use crate::unfold::unfold;

/// More warnings than this of one code would bury the rest of the report.
const WARNINGS_OF_A_CODE: usize = 5;

/// An argument's name and its text.
#[derive(Clone, Copy)]
pub(crate) enum Argument<'a> {
    One(&'static str, &'a str),
    /// One text that is a claim or a Boolean formula.
    Statement(&'static str, Source<'a>),
    Optional(&'static str, Option<&'a str>),
    Many(&'static str, &'a [String]),
    Derivation(&'static str, &'a [String]),
}

/// An argument that has been read.
pub(crate) struct Read {
    /// For `Optional` and `Many`, a `Node::List` of what was given.
    pub syntax: Syntax,
    /// The same before it was unfolded. A trap's other reading applies to this.
    pub written: Syntax,
    pub members: Vec<Member>,
    pub traps: Vec<Trap>,
    pub unit: Option<String>,
}

impl Read {
    /// The entries of an `Optional` or `Many` argument.
    pub fn items(&self) -> &[Syntax] {
        match self.syntax.node() {
            Node::List(items) => items,
            _ => std::slice::from_ref(&self.syntax),
        }
    }
}

/// An answer as the caller will see it. Checks take `syntax`, which is `text` read back.
pub(crate) struct Shown {
    pub text: String,
    pub syntax: Syntax,
}

pub(crate) struct Call<'a> {
    pub options: &'a Options,
    pub budget: &'a Budget,
    /// The sides of a claim that hold values in the place of what the caller wrote.
    pub worked_out: Vec<Syntax>,
    /// Some of those values were checked only numerically.
    pub rests_on_estimates: bool,
    definitions: Option<&'a Definitions>,
    /// What the definitions that were used need in order to hold.
    conditions: Vec<String>,
    scope: Scope,
    parsed: BTreeMap<&'static str, Echo>,
    units: BTreeMap<&'static str, String>,
    warnings: Vec<Warning>,
    dialect: Option<Dialect>,
    field: Field,
}

/// Where one source came from: the argument, and its place if that is a list.
pub(crate) type Origin = (&'static str, Option<usize>);

impl<'a> Call<'a> {
    pub fn new(options: &'a Options, budget: &'a Budget) -> Self {
        Self {
            options,
            budget,
            worked_out: Vec::new(),
            rests_on_estimates: false,
            definitions: None,
            conditions: Vec::new(),
            scope: Scope::default(),
            parsed: BTreeMap::new(),
            units: BTreeMap::new(),
            warnings: Vec::new(),
            dialect: None,
            field: Field::Real,
        }
    }

    /// The same, with a notebook's definitions written out in all that it reads.
    pub fn among(self, definitions: Option<&'a Definitions>) -> Self {
        Self {
            definitions,
            ..self
        }
    }

    /// Reads all the arguments and `assume` together. `bound` are the names given as `var`, `vars`
    /// or keys of `at`. Assumptions that contradict each other are refused.
    ///
    /// Matrix arithmetic and composite functions come back written out.
    pub fn read<const N: usize>(
        &mut self,
        arguments: [Argument; N],
        bound: &[&str],
    ) -> Result<([Read; N], Setting<'a>), Refusal> {
        let (mut reads, setting) = self.read_as_written(arguments, bound)?;
        for read in &mut reads {
            read.syntax = unfold(&read.written, self.budget)?;
        }
        Ok((reads, setting))
    }

    /// The same, but only the assumptions are unfolded.
    pub fn read_as_written<const N: usize>(
        &mut self,
        arguments: [Argument; N],
        bound: &[&str],
    ) -> Result<([Read; N], Setting<'a>), Refusal> {
        let options = self.options;
        let steps = arguments.map(|argument| match argument {
            Argument::Derivation(_, texts) => texts.iter().map(String::as_str).collect(),
            _ => Vec::new(),
        });
        let mut sources: Vec<(Origin, Source)> = Vec::new();
        for (argument, steps) in arguments.iter().zip(&steps) {
            match *argument {
                Argument::One(name, text) | Argument::Optional(name, Some(text)) => {
                    sources.push(((name, None), Source::Expression(text)))
                }
                Argument::Statement(name, source) => sources.push(((name, None), source)),
                Argument::Optional(_, None) => {}
                Argument::Many(name, texts) => {
                    sources.extend(listed(name, texts, Source::Expression))
                }
                Argument::Derivation(name, _) => {
                    sources.push(((name, None), Source::Derivation(steps)))
                }
            }
        }
        sources.extend(listed("assume", &options.assume, Source::Assumption));
        let (origins, sources): (Vec<_>, Vec<_>) = sources.into_iter().unzip();

        let symbols: Vec<&str> = options
            .symbols
            .iter()
            .map(String::as_str)
            .chain(bound.iter().copied())
            .collect();
        let manner = veracas_parser::Options {
            dialect: parser_dialect(options.syntax),
            symbols: &symbols,
        };
        let mut reading = match self.definitions {
            Some(definitions) => definitions.read(&sources, &manner),
            None => veracas_parser::read(&sources, &manner),
        }
        .map_err(|error| unreadable(&error, &origins, &sources))?;
        let brought = self.definitions.map(|definitions| {
            let own = &symbols[..options.symbols.len()];
            defined::write_out(definitions, &mut reading, &origins, own, bound)
        });
        self.scope = reading.scope;

        let integers = crate::defaults::integers(&reading.parsed);
        let mut parsed = reading.parsed.into_iter();
        let reads = arguments.map(|argument| self.take(argument, &mut parsed));
        let mut assumptions = self.take(Argument::Many("assume", &options.assume), &mut parsed);
        if let Some(brought) = brought {
            let mut all = assumptions.items().to_vec();
            self.admit(brought?, &mut all)?;
            assumptions.written = Node::List(all).into();
        }
        if !integers.is_empty() {
            let mut all = assumptions
                .written
                .children()
                .into_iter()
                .cloned()
                .collect::<Vec<_>>();
            self.conditions.extend(self.print_all(&integers));
            all.extend(integers);
            assumptions.written = Node::List(all).into();
        }
        let inputs = reads.iter().map(|read| &read.written);
        if let Some(message) = crate::defaults::doubt_real(inputs, &assumptions.written, bound) {
            self.warn("real-variable", message);
        }
        assumptions.syntax = unfold(&assumptions.written, self.budget)?;
        let setting = Setting::new(
            self.budget,
            assumptions.items(),
            reads.iter().map(|read| &read.syntax),
        )?;
        self.field = setting.field;
        Ok((reads, setting))
    }

    /// Adds what a notebook brings to the `assumptions`, and notes it for the report.
    fn admit(&mut self, brought: Brought, assumptions: &mut Vec<Syntax>) -> Result<(), Refusal> {
        assumptions.extend(brought.assumptions);
        for condition in brought.conditions {
            if condition.variables().is_empty() {
                let setting = Setting::new(self.budget, &[], [&condition].into_iter())?;
                if !crate::number::is_true(&condition, &setting)? {
                    return Err(Refusal::Invalid(format!(
                        "The value is undefined: a definition used here has a condition, and `{}` does not hold.",
                        crate::text::brief(&condition)
                    )));
                }
            } else if !assumptions.contains(&condition) {
                self.conditions.push(self.print(&condition));
                assumptions.push(condition);
            }
        }
        let symbols = self.scope.symbols().map(ToString::to_string).collect();
        for (name, texts) in [
            ("assume", self.print_all(assumptions)),
            ("symbols", symbols),
        ] {
            if !texts.is_empty() {
                self.parsed.insert(name, Echo::Many(texts));
            }
        }
        for name in brought.undefined {
            let quoted = format!("`{name}`");
            if !(self.warnings.iter()).any(|known| known.message.starts_with(&quoted)) {
                self.warn(
                    "unknown-function",
                    format!(
                        "{quoted} is not defined in the notebook, so it stands for any function."
                    ),
                );
            }
        }
        Ok(())
    }

    /// Takes one argument's sources from the reading, and notes them for the report.
    fn take(&mut self, argument: Argument, parsed: &mut impl Iterator<Item = Parsed>) -> Read {
        let (name, count) = match argument {
            Argument::One(name, _)
            | Argument::Statement(name, _)
            | Argument::Derivation(name, _) => (name, 1),
            Argument::Optional(name, text) => (name, usize::from(text.is_some())),
            Argument::Many(name, texts) => (name, texts.len()),
        };
        let (mut items, mut members, mut traps, mut unit) =
            (Vec::new(), Vec::new(), Vec::new(), None);
        for source in parsed.take(count) {
            if source.dialect != Dialect::Plain {
                self.dialect.get_or_insert(source.dialect);
            }
            items.push(source.syntax);
            if matches!(argument, Argument::Derivation(..)) {
                members = source.members;
            }
            traps.extend(source.traps);
            unit = unit.or(source.unit);
        }
        for trap in traps.iter().filter(|trap| !trap.quiet) {
            let code = trap.code.code();
            if !trap.code.is_convention() || self.warnings.iter().all(|known| known.code != code) {
                self.warn(code, trap.message.clone());
            }
        }
        self.units.extend(unit.clone().map(|unit| (name, unit)));

        let echo = match (argument, items.as_slice()) {
            (_, []) => None,
            (Argument::One(..) | Argument::Statement(..) | Argument::Optional(..), [only]) => {
                Some(Echo::One(self.print(only)))
            }
            (Argument::Derivation(..), _) => Some(Echo::Many(
                members
                    .iter()
                    .map(|member| self.print(&member.syntax))
                    .collect(),
            )),
            _ => Some(Echo::Many(self.print_all(&items))),
        };
        self.parsed.extend(echo.map(|echo| (name, echo)));
        let syntax = match (argument, items.as_slice()) {
            (Argument::One(..) | Argument::Statement(..) | Argument::Derivation(..), [only]) => {
                only.clone()
            }
            _ => Node::List(items).into(),
        };
        Read {
            written: syntax.clone(),
            syntax,
            members,
            traps,
            unit,
        }
    }

    /// The assumptions, as they were understood.
    pub fn assumed(&self) -> &[String] {
        match self.parsed.get("assume") {
            Some(Echo::Many(texts)) => texts,
            _ => &[],
        }
    }

    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    pub fn print(&self, syntax: &Syntax) -> String {
        self.scope.print(syntax)
    }

    pub fn print_all(&self, items: &[Syntax]) -> Vec<String> {
        items.iter().map(|item| self.print(item)).collect()
    }

    /// Prints an answer and reads it back, so that the check catches a printer's fault too.
    pub fn show(&self, answer: &Syntax) -> Result<Shown, Refusal> {
        let text = self.print(answer);
        self.budget.poll()?;
        match self.scope.read_answer(&text) {
            Ok(syntax) => Ok(Shown { text, syntax }),
            Err(error) if error.is_too_deep() => Err(Refusal::Declined(
                "The answer would nest deeper than the limit of 1,000 levels. Try a smaller problem.".into(),
            )),
            Err(error) => Err(Refusal::Internal(format!(
                "the answer could not be read back: {}",
                error.problem
            ))),
        }
    }

    pub fn warn(&mut self, code: &'static str, message: String) {
        let warning = Warning { code, message };
        let alike = self
            .warnings
            .iter()
            .filter(|known| known.code == code)
            .count();
        if alike < WARNINGS_OF_A_CODE && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Warns of a trap whose other reading would make a refuted claim hold, ahead of all else.
    pub fn warn_of_rescue(&mut self, trap: &Trap, reread: &str) {
        self.warnings.retain(|warning| {
            warning.message != trap.message
                && !(trap.code.is_convention() && warning.code == trap.code.code())
        });
        let message = format!(
            "{} Under the other reading, `{reread}`, the claim holds.",
            trap.message
        );
        self.warnings.insert(
            0,
            Warning {
                code: trap.code.code(),
                message,
            },
        );
    }

    /// Records the field that the answer is over, where it is not the one that `read` gave.
    pub fn judged_over(&mut self, field: Field) {
        self.field = field;
    }

    pub fn finish<D>(self, mut report: Report<D>) -> Report<D> {
        for condition in self.conditions {
            if report.status != Status::Failed && !report.conditions.contains(&condition) {
                report.conditions.push(condition);
            }
        }
        Report {
            parsed: self.parsed,
            units: self.units,
            warnings: self.warnings,
            syntax: self.dialect.map(Dialect::name),
            over: (self.field == Field::Complex).then_some("complex"),
            ..report
        }
    }
}

fn listed<'t>(
    name: &'static str,
    texts: &'t [String],
    source: fn(&'t str) -> Source<'t>,
) -> impl Iterator<Item = (Origin, Source<'t>)> {
    texts
        .iter()
        .zip(1..)
        .map(move |(text, item)| ((name, Some(item)), source(text)))
}

fn unreadable(error: &ParseError, origins: &[Origin], sources: &[Source]) -> Refusal {
    let (argument, mut item) = origins
        .get(error.source)
        .copied()
        .unwrap_or(("symbols", None));
    if let Some(Source::Derivation([_, _, ..])) = sources.get(error.source) {
        item = Some(error.part + 1);
    }
    let veracas_parser::Position { line, column } = error.position;
    let entry = item
        .map(|item| format!(", entry {item}"))
        .unwrap_or_default();
    let row = if line > 1 {
        format!("line {line}, ")
    } else {
        String::new()
    };
    let message = format!(
        "Cannot read `{argument}`{entry} at {row}column {column}: {}; {}.",
        error.problem, error.fix
    )
    .replace("?.", "?");
    Refusal::Unreadable(
        message,
        Position {
            argument,
            item,
            line,
            column,
        },
    )
}

/// The canonical name of a variable given in the argument `argument`.
pub(crate) fn variable(argument: &str, text: &str) -> Result<Name, Refusal> {
    veracas_parser::name(text).map_err(|error| {
        Refusal::Invalid(format!(
            "`{argument}` must name a variable, such as `x`: {}.",
            error.problem
        ))
    })
}

/// The variable given as `var`, or else the only one in `expr` (`x` if it has none).
pub(crate) fn variable_or_only(var: Option<&str>, expr: &Syntax) -> Result<Name, Refusal> {
    if let Some(text) = var {
        return variable("var", text);
    }
    let names: Vec<Name> = expr.variables().into_iter().collect();
    match names.as_slice() {
        [] => Ok("x".into()),
        [only] => Ok(only.clone()),
        several => Err(Refusal::Invalid(format!(
            "There are several variables ({}); name one in `var`.",
            several.join(", ")
        ))),
    }
}
