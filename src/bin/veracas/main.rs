//! The `veracas` program: the MCP server, a subcommand for each tool, batch and the self-test.

mod address_space;
mod allocator;
mod batch;
mod command;
mod document;
mod input;
mod notebooks;
mod outcome;
mod pages;
mod picture;
mod render;
mod repl;
mod selftest;
mod serve;
mod tool;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use outcome::{Failure, Outcome};

fn main() -> ExitCode {
    address_space::heed_limit();
    let outcome = run().unwrap_or_else(|failure| match failure {
        // The reader has had enough, as `head` does.
        Failure::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => Outcome::NoAnswer,
        Failure::Output(error) => {
            eprintln!("error: cannot write the output: {error}");
            Outcome::NoAnswer
        }
        Failure::Input(message) => {
            eprintln!("error: {message}");
            Outcome::BadInput
        }
    });
    outcome.into()
}

fn run() -> Result<Outcome, Failure> {
    let tools = pages::registry();
    let command = command::build(&notebooks::open(None, false)?.install(tools.clone()));
    let matches = command
        .clone()
        .get_matches_from(command::shield_expressions(std::env::args_os()));
    // Over HTTP, clients do not trust each other.
    let is_shared =
        (matches.subcommand_matches("serve")).is_some_and(|own| own.contains_id("http"));
    let notebooks = notebooks::open(notebooks::workspace(&matches), is_shared)?;
    let registry = notebooks.install(tools);
    match matches.subcommand() {
        Some(("serve", matches)) => serve::run(registry, matches),
        Some(("batch", matches)) => batch::run(&registry, matches),
        Some(("completions", matches)) => command::print_completions(command, matches),
        Some(("repl", matches)) => repl::run(&registry, &notebooks, matches),
        Some((veracas_notebook::JOB_COMMAND, matches)) => notebooks::job(&notebooks, matches),
        Some((name @ ("run" | "notebook"), matches)) => notebooks::run(&registry, name, matches),
        Some((name, matches)) => tool::run(&registry, name, matches),
        None if matches.get_flag("selftest") => selftest::run(&registry),
        None if io::stdin().is_terminal() => repl::run(&registry, &notebooks, &matches),
        None => serve::run(registry, &matches),
    }
}
