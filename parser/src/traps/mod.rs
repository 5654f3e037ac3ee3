//! Valid input that is probably not what was meant. Traps in how tokens combine are set by the
//! parser (`parse/doubts.rs`); those here show in the finished trees of any dialect.

mod names;
mod values;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use crate::fault::excerpt;
use crate::{Dialect, Name, Node, Parsed, Span, Syntax, Trap, TrapCode};

/// Each trap prints the subtree it is about, so their number is bounded to keep time linear.
pub(crate) const MAX_TRAPS: usize = 32;

impl Trap {
    pub(crate) fn new(code: TrapCode, span: Span, message: String) -> Self {
        Self {
            code,
            message,
            span,
            other_reading: None,
            quiet: false,
            alike: Arc::default(),
        }
    }

    /// The trap that `written` was `read` one way, and may have been `meant` another.
    pub(crate) fn between(code: TrapCode, written: &str, read: Syntax, meant: Syntax) -> Self {
        Self::shown_as(
            code,
            written,
            [&read.to_string(), &meant.to_string()],
            read,
            meant,
        )
    }

    /// The same, with the two readings spelled as given.
    pub(crate) fn shown_as(
        code: TrapCode,
        written: &str,
        [as_read, as_meant]: [&str; 2],
        read: Syntax,
        meant: Syntax,
    ) -> Self {
        let message = format!(
            "`{written}` was read as `{}`. If you meant `{}`, write that.",
            excerpt(as_read),
            excerpt(as_meant)
        );
        Self::new(code, read.span, message).or_else(read, meant)
    }

    /// The trap that the remark at `span` was not read, though it may matter.
    pub(crate) fn ignored(span: Span, text: &str) -> Self {
        let message = format!(
            "`{}` was set aside as a remark. If it is a condition, give it in `assume`.",
            span.quote(text)
        );
        Self::new(TrapCode::IgnoredRemark, span, message)
    }

    /// Adds the other reading: `meant` in place of the subtree `read`.
    pub(crate) fn or_else(self, read: Syntax, meant: Syntax) -> Self {
        Self {
            other_reading: Some((read, meant)),
            ..self
        }
    }

    pub(crate) fn quiet_if(self, quiet: bool) -> Self {
        Self { quiet, ..self }
    }

    /// `syntax` under the other reading, if this trap has one and it applies there. A writer who
    /// falls into a trap does so throughout, so the call's other traps of its kind are reread too.
    pub fn reread(&self, syntax: &Syntax) -> Option<Syntax> {
        let readings = self.other_reading.iter().chain(self.alike.iter());
        let mut readings = readings
            .map(|(read, meant)| (key(read), meant.clone()))
            .collect();
        Some(replace(syntax, &mut readings)).filter(|reread| reread != syntax)
    }
}

/// A name is reread wherever it stands; anything else, only at its own place.
fn key(syntax: &Syntax) -> (Syntax, Span) {
    let anywhere = matches!(syntax.node(), Node::Variable(_) | Node::Constant(_));
    (
        syntax.clone(),
        if anywhere {
            Span::default()
        } else {
            syntax.span
        },
    )
}

fn replace(syntax: &Syntax, readings: &mut HashMap<(Syntax, Span), Syntax>) -> Syntax {
    // The entry is out while its own replacement is searched, which may hold what it replaces.
    let Some((key, meant)) = readings.remove_entry(&key(syntax)) else {
        return syntax.map(|child| replace(child, readings));
    };
    let reread = meant.map(|child| replace(child, readings));
    readings.insert(key, meant);
    reread
}

/// The names of a whole call.
struct Names<'a> {
    variables: BTreeSet<Name>,
    /// Unknown functions that are somewhere applied to a plain variable or number, or primed.
    functions: BTreeSet<Name>,
    declared: &'a BTreeSet<Name>,
}

/// Adds the traps that show in the trees of a call, and links the traps that are reread together.
pub(crate) fn complete(parsed: &mut [Parsed], declared: &BTreeSet<Name>) {
    let mut names = Names {
        variables: declared.clone(),
        functions: BTreeSet::new(),
        declared,
    };
    let mut suspects = vec![Vec::new(); parsed.len()];
    for (source, suspects) in parsed.iter().zip(&mut suspects) {
        source.syntax.walk(|syntax| {
            match syntax.node() {
                Node::Variable(name) if !names.variables.contains(name) => names.variables.extend([name.clone()]),
                Node::Unknown { name, primes, args } if *primes > 0 || !matches!(args.as_slice(), [only] if matches!(only.node(), Node::Sum(_))) => names.functions.extend([name.clone()]),
                _ => {}
            }
            if names::is_suspect(syntax) || values::is_suspect(syntax) {
                suspects.push(syntax.clone());
            }
        });
    }
    for (source, suspects) in parsed.iter_mut().zip(suspects) {
        let by_name = matches!(source.dialect, Dialect::Plain | Dialect::Latex)
            .then(|| names::traps(&suspects, &names, source.dialect == Dialect::Plain));
        source.traps.extend(
            by_name
                .into_iter()
                .flatten()
                .chain(suspects.iter().filter_map(values::trap).take(MAX_TRAPS)),
        );
        source.traps.truncate(4 * MAX_TRAPS);
    }
    link(parsed);
}

fn link(parsed: &mut [Parsed]) {
    let is_habit = |trap: &Trap| {
        !trap.quiet
            || matches!(
                trap.code,
                TrapCode::LogBase
                    | TrapCode::Degrees
                    | TrapCode::JoinedVariables
                    | TrapCode::TrailingDigit
            )
    };
    let codes: BTreeSet<_> = parsed
        .iter()
        .flat_map(|source| &source.traps)
        .filter(|trap| is_habit(trap))
        .map(|trap| trap.code)
        .collect();
    for code in codes {
        let of_code = parsed
            .iter()
            .flat_map(|source| &source.traps)
            .filter(|trap| trap.code == code && is_habit(trap));
        let alike: Arc<[_]> = of_code
            .flat_map(|trap| trap.other_reading.iter().chain(trap.alike.iter()))
            .cloned()
            .collect();
        for trap in parsed
            .iter_mut()
            .flat_map(|source| &mut source.traps)
            .filter(|trap| trap.code == code && is_habit(trap))
        {
            trap.alike = alike.clone();
        }
    }
}
