//! The `veracas` program: the MCP server, a subcommand for each tool, batch and the self-test.

mod allocator;
mod batch;
mod command;
mod document;
mod input;
mod outcome;
mod pages;
mod picture;
mod render;
mod selftest;
mod serve;
mod tool;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use outcome::{Failure, Outcome};

fn main() -> ExitCode {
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
    let registry = pages::registry();
    let mut command = command::build(&registry);
    let matches = command
        .clone()
        .get_matches_from(command::shield_expressions(std::env::args_os()));
    match matches.subcommand() {
        Some(("serve", matches)) => serve::run(registry, matches),
        Some(("batch", matches)) => batch::run(&registry, matches),
        Some(("completions", matches)) => command::print_completions(command, matches),
        Some((name, matches)) => tool::run(&registry, name, matches),
        None if matches.get_flag("selftest") => selftest::run(&registry),
        None if io::stdin().is_terminal() => {
            command.print_help()?;
            Ok(Outcome::Done)
        }
        None => serve::run(registry, &matches),
    }
}
