//! Tries to break the program: `cargo bench --bench fuzz -- [generated|runaway] [OPTIONS]`.
//!
//! Each call that breaks a promise is printed as a line that `veracas batch` can replay. Linux only.

mod calls;
mod expressions;
mod mutation;
mod random;
mod runaway;
mod server;

use std::collections::BTreeMap;
use std::io;
use std::process::ExitCode;

use clap::{Arg, ArgAction, Command, value_parser};
use serde_json::json;

use calls::{Call, Generator};
use server::Server;

fn command() -> Command {
    let number = |name: &'static str, help: &'static str| {
        Arg::new(name)
            .long(name)
            .value_parser(value_parser!(u64))
            .help(help)
    };
    Command::new("fuzz")
        .arg(Arg::new("inputs").value_parser(["generated", "runaway"]).default_value("generated"))
        .arg(number("count", "Calls to make; by default 100,000 generated ones, or every runaway"))
        .arg(number("seed", "Of the generator, or of the order of the runaways").default_value("1"))
        .arg(number("timeout-ms", "The deadline of each call").default_value("300"))
        .arg(number("address-mb", "Run the server under this `ulimit -v`"))
        .arg(Arg::new("tool").long("tool").help("Only calls of this tool"))
        .arg(Arg::new("inspect").long("inspect").help("A command to run at each fault, with the server's process id after it, such as `eu-stack -p`"))
        .arg(Arg::new("binary").long("binary").default_value(env!("CARGO_BIN_EXE_veracas")).help("The program to try; a debug build also finds overflows"))
        .arg(Arg::new("bench").long("bench").action(ArgAction::SetTrue).hide(true))
}

fn main() -> io::Result<ExitCode> {
    let matches = command().get_matches();
    let number = |name: &str| matches.get_one::<u64>(name).copied();
    let text = |name: &str| matches.get_one::<String>(name).map(String::as_str);
    let start = || Server::start(text("binary").unwrap_or_default(), number("address-mb"));
    let seed = number("seed").unwrap_or_default();
    let mut server = start()?;
    let calls: Box<dyn Iterator<Item = Call>> = if text("inputs") == Some("runaway") {
        let mut calls = runaway::calls(&server.tools()?);
        random::Random::new(seed).shuffle(&mut calls);
        Box::new(calls.into_iter())
    } else {
        let mut generator = Generator::new(seed, server.tools()?)?;
        Box::new(std::iter::repeat_with(move || generator.call()))
    };

    let mut tally: BTreeMap<String, u64> = BTreeMap::new();
    let mut faults = 0;
    let chosen = calls.filter(|call| text("tool").is_none_or(|tool| tool == call.tool));
    for call in chosen.take(number("count").unwrap_or(100_000) as usize) {
        let ending = server.watch(&call, number("timeout-ms").unwrap_or_default());
        let name = ending
            .as_ref()
            .map_or_else(|fault| fault.kind, String::as_str);
        *tally.entry(name.into()).or_default() += 1;
        if let Err(fault) = ending {
            let id = format!("{}: {}", fault.kind, fault.detail);
            println!(
                "{}",
                json!({"id": id, "tool": call.tool, "args": call.arguments})
            );
            if let Some(inspect) = text("inspect") {
                let line = format!("{inspect} {}", server.id());
                std::process::Command::new("sh")
                    .args(["-c", &line])
                    .status()?;
            }
            faults += 1;
            server = start()?;
        }
    }
    eprintln!(
        "{faults} faults in {} calls: {tally:?}",
        tally.values().sum::<u64>()
    );
    Ok(ExitCode::from(u8::from(faults > 0)))
}
