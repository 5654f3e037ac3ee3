//! The command line's grammar: a subcommand for each tool of the registry.

use std::ffi::OsString;
use std::io::{self, Write};
use std::num::NonZero;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use clap_complete::Shell;
use serde_json::Value;
use veracas_verify::registry::{Arguments, Kind, Parameter, Registry, Tool};

use crate::outcome::{Failure, Outcome};
use crate::{notebooks, repl, serve};

const AFTER_HELP: &str = "\
Examples:
  veracas check-steps '(x+1)^2 - 1 = x^2 + 1 - 1 = x^2'
  veracas verify-equal 'sqrt(x^2)' x --assume 'x >= 0'

With no arguments, veracas reads statements at a terminal, and otherwise serves MCP.
Exit status: 0 done, or the claim holds; 1 refuted; 2 bad input; 3 no answer.";

/// Put before an expression such as `-x`, so that it is not taken for an option. No real argument can hold it.
const SHIELD: char = '\0';

pub fn build(registry: &Registry) -> Command {
    let batch = Command::new("batch")
        .about("Make a call for each line of JSON, on all cores, and print the reports in order")
        .after_help(r#"A line looks like {"id": 1, "tool": "verify_equal", "args": {"left": "x+x", "right": "2x"}}."#)
        .arg(Arg::new("file").value_name("FILE").help("JSON Lines; by default the standard input"))
        .arg(Arg::new("jobs").long("jobs").value_name("N").value_parser(value_parser!(NonZero<u16>)).help("Calls at once; by default one a core"))
        .arg(flag("json", "Has no effect: the reports are always JSON").hide(true));
    let completions = Command::new("completions")
        .about("Print a script with which a shell completes these commands")
        .after_help("For bash, add to ~/.bashrc: source <(veracas completions bash)")
        .arg(
            Arg::new("shell")
                .value_name("SHELL")
                .required(true)
                .value_parser(value_parser!(Shell)),
        );
    Command::new("veracas")
        .bin_name("veracas")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .after_help(AFTER_HELP)
        .disable_help_subcommand(true)
        .args_conflicts_with_subcommands(true)
        .arg(flag(
            "selftest",
            "Check known identities, near misses and the documented examples",
        ))
        .args(serve::options())
        .arg(notebooks::workspace_option())
        .subcommands(
            registry
                .tools()
                .iter()
                .filter(|tool| tool.name != "batch")
                .map(subcommand),
        )
        .subcommand(batch)
        .subcommand(serve::command())
        .subcommand(repl::command())
        .subcommand(notebooks::job_command())
        .subcommand(completions)
}

pub fn print_completions(mut command: Command, matches: &ArgMatches) -> Result<Outcome, Failure> {
    // The generator panics if it cannot write, so it writes to memory.
    let mut script = Vec::new();
    if let Some(&shell) = matches.get_one::<Shell>("shell") {
        clap_complete::generate(shell, &mut command, "veracas", &mut script);
    }
    io::stdout().write_all(&script)?;
    Ok(Outcome::Done)
}

fn flag(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name)
        .long(name)
        .action(ArgAction::SetTrue)
        .help(help)
}

fn dashed(name: &str) -> String {
    name.replace('_', "-")
}

/// The id under which a parameter is taken by position; by name, its id is its name.
fn by_position(name: &str) -> String {
    format!("{name} by position")
}

fn subcommand(tool: &Tool) -> Command {
    let mut command = Command::new(dashed(tool.name))
        .about(tool.headline().trim_end_matches('.'))
        .long_about(tool.description);
    if tool.name.contains('_') {
        command = command.alias(tool.name);
    }
    let mut usage = format!("veracas {} [OPTIONS]", dashed(tool.name));
    for (parameter, place) in tool
        .positional
        .iter()
        .filter_map(|name| tool.parameter(name))
        .zip(1..)
    {
        let several =
            place == tool.positional.len() && matches!(parameter.kind, Kind::List | Kind::Map);
        let (name, dots) = (
            parameter.name.to_uppercase(),
            if several { "..." } else { "" },
        );
        usage += &if parameter.required {
            format!(" <{name}>{dots}")
        } else {
            format!(" [{name}]{dots}")
        };
        let argument = Arg::new(by_position(&parameter.name))
            .value_name(name)
            .help(help(parameter))
            .conflicts_with(parameter.name.clone());
        command = command.arg(if several {
            argument.action(ArgAction::Append)
        } else {
            argument
        });
    }
    let named = tool
        .parameters
        .iter()
        .map(|parameter| option(parameter).hide(tool.positional.contains(&&*parameter.name)));
    command = command
        .args(named)
        .arg(flag("json", "Print the report as JSON"));
    if tool.name == "plot" {
        usage += " --output <FILE>";
        command = command.arg(crate::picture::option());
    }
    if tool.name == "run" {
        usage += "\n       veracas run [OPTIONS] <FILE>";
    }
    if tool.name == "check_steps" {
        usage += "\n       veracas check-steps [OPTIONS] <FILE>";
        command = command.arg(
            Arg::new("lines")
                .long("lines")
                .value_name("FROM-TO")
                .help("Read only these lines of FILE, as one derivation"),
        );
    }
    command.override_usage(usage)
}

fn option(parameter: &Parameter) -> Arg {
    let mut option = Arg::new(parameter.name.clone())
        .long(dashed(&parameter.name))
        .help(help(parameter));
    if parameter.name.contains('_') {
        option = option.alias(parameter.name.clone());
    }
    match parameter.kind {
        Kind::Flag => option
            .value_name("BOOL")
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true"),
        Kind::Integer { .. } => option.value_name("N"),
        Kind::List => option.value_name("TEXT").action(ArgAction::Append),
        Kind::Map => option.value_name("NAME=VALUE").action(ArgAction::Append),
        Kind::Choice(_) => option.value_name("WORD"),
        _ => option.value_name("TEXT"),
    }
}

fn help(parameter: &Parameter) -> String {
    let note = match &parameter.kind {
        Kind::Choice(words) => format!("[{}]", words.join(", ")),
        Kind::List | Kind::Map => "[may be repeated]".to_owned(),
        _ => String::new(),
    };
    format!("{} {note}", parameter.description)
        .trim()
        .to_owned()
}

/// Marks what follows a subcommand and starts with one `-` as a value: subcommands have only long options.
pub fn shield_expressions(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut arguments: Vec<OsString> = arguments.collect();
    // `--workspace DIR` may also come before its subcommand.
    let word = |at: usize| arguments.get(at).and_then(|word| word.to_str());
    let width = match word(1) {
        Some("--workspace") => 2,
        Some(joined) if joined.starts_with("--workspace=") => 1,
        _ => 0,
    };
    if word(1 + width).is_some_and(|next| !next.starts_with('-')) {
        arguments[1..=1 + width].rotate_right(1);
    }
    let asks_for_help = matches!(arguments.as_slice(), [_, _, only] if only == "-h");
    let is_tool = arguments
        .get(1)
        .and_then(|word| word.to_str())
        .is_some_and(|word| {
            !word.starts_with('-') && !["serve", "batch", "completions", "job"].contains(&word)
        });
    if is_tool && !asks_for_help {
        for argument in &mut arguments[2..] {
            if let Some(text) = argument
                .to_str()
                .filter(|text| text.starts_with('-') && !is_long_option(text))
            {
                *argument = format!("{SHIELD}{text}").into();
            }
        }
    }
    arguments
}

/// `--json`, `--var=x` and `--`, but not `--2` or `--x+1`.
fn is_long_option(text: &str) -> bool {
    let name = text
        .strip_prefix("--")
        .and_then(|rest| rest.split('=').next());
    name.is_some_and(|name| {
        name.chars()
            .all(|symbol| symbol.is_ascii_alphabetic() || "-_".contains(symbol))
    })
}

/// The tool's arguments as texts, which the registry converts.
pub fn arguments(tool: &Tool, matches: &ArgMatches) -> Arguments {
    let given = |parameter: &Parameter| {
        let ids = [parameter.name.clone(), by_position(&parameter.name)];
        let values = ids
            .iter()
            .find_map(|id| matches.try_get_many::<String>(id).ok().flatten())?;
        let mut values: Vec<Value> = values
            .map(|value| value.trim_start_matches(SHIELD).into())
            .collect();
        Some((
            parameter.name.clone(),
            if values.len() == 1 {
                values.remove(0)
            } else {
                values.into()
            },
        ))
    };
    tool.parameters.iter().filter_map(given).collect()
}
