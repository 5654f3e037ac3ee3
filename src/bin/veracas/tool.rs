//! Runs one tool from the command line.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use clap::ArgMatches;
use serde_json::Value;
use veracas_verify::registry::{Arguments, Cancellation, Registry, Tool};

use crate::document::{self, Format};
use crate::outcome::{Failure, Outcome};
use crate::{command, input, picture, render};

pub fn run(registry: &Registry, name: &str, matches: &ArgMatches) -> Result<Outcome, Failure> {
    let tool = registry.tool(name).map_err(Failure::Input)?;
    let mut arguments = command::arguments(tool, matches);
    let caller = Caller {
        registry,
        tool,
        json: matches.get_flag("json"),
        output: picture::destination(matches, &mut arguments)?,
    };
    if tool.name == "check_steps" {
        let lines = matches.get_one::<String>("lines").map(String::as_str);
        match file_of_steps(&arguments) {
            Some(path) => return check_file(&caller, &path, lines, arguments),
            None if lines.is_some() => {
                return Err(Failure::Input("`--lines` needs a file.".into()));
            }
            None => {}
        }
    }
    if let Some(piped) = arguments.values_mut().find(|value| *value == input::STDIN) {
        *piped = input::read(input::STDIN)?.trim_end().into();
    }
    caller.call(&arguments)
}

struct Caller<'a> {
    registry: &'a Registry,
    tool: &'a Tool,
    json: bool,
    output: Option<&'a Path>,
}

impl Caller<'_> {
    fn call(&self, arguments: &Arguments) -> Result<Outcome, Failure> {
        let mut report = self.registry.call(
            self.tool.name,
            arguments.clone().into(),
            &Cancellation::default(),
        );
        if let Some(path) = self.output {
            picture::save(&mut report, path)?;
        }
        if self.json {
            writeln!(io::stdout(), "{report}")?;
        } else if report["status"] == "failed" {
            write!(
                io::stderr(),
                "{}",
                render::failure(&report, arguments, self.tool)
            )?;
        } else {
            write!(io::stdout(), "{}", render::report(&report))?;
        }
        Ok(Outcome::of(&report))
    }
}

/// The path in `steps`, if that is a file or is plainly meant as one; the standard input if that is piped.
fn file_of_steps(arguments: &Arguments) -> Option<String> {
    match arguments.get("steps") {
        None if !io::stdin().is_terminal() => Some(input::STDIN.to_owned()),
        // One step with no relation in it is no derivation, so it can only be a file's name.
        Some(Value::String(text))
            if text == input::STDIN || Path::new(text).exists() || has_extension(text) =>
        {
            Some(text.clone())
        }
        _ => None,
    }
}

pub fn has_extension(text: &str) -> bool {
    let extension = Path::new(text)
        .extension()
        .and_then(|extension| extension.to_str());
    !text.contains(['=', '<', '>', '\n'])
        && extension.is_some_and(|extension| {
            extension.len() > 1 && extension.chars().all(|symbol| symbol.is_ascii_alphabetic())
        })
}

fn check_file(
    caller: &Caller,
    path: &str,
    lines: Option<&str>,
    mut arguments: Arguments,
) -> Result<Outcome, Failure> {
    let text = input::read(path)?;
    let format = Format::of(path, &text);
    let found = match lines {
        Some(range) => document::chosen_lines(&text, format, range).map_err(Failure::Input)?,
        None => document::find(&text, format),
    };
    if format == Format::Latex {
        arguments.entry("syntax").or_insert("latex".into());
    }
    let mut worst = Outcome::Done;
    for (place, derivation) in found.derivations.iter().enumerate() {
        if found.derivations.len() > 1 && !caller.json {
            writeln!(
                io::stdout(),
                "{}{path}:{}:",
                if place > 0 { "\n" } else { "" },
                derivation.first_line
            )?;
        }
        arguments.insert("steps".into(), vec![derivation.text()].into());
        worst = worst.max(caller.call(&arguments)?);
    }
    if worst == Outcome::BadInput && lines.is_none() && !caller.json && text.lines().count() > 2 {
        writeln!(
            io::stderr(),
            "note: to leave out a title or prose, give the lines of the derivation as --lines FROM-TO."
        )?;
    }
    for note in found.notes {
        writeln!(io::stderr(), "note: {note}")?;
    }
    Ok(worst)
}
