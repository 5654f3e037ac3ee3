//! `veracas serve`: the MCP server, on the standard streams or over HTTP.

use std::io::{self, BufReader, IsTerminal, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint, value_parser};
use veracas_mcp::{Journal, Settings, http};
use veracas_verify::registry::Registry;

use crate::input;
use crate::outcome::{Failure, Outcome};

const TOKEN_VARIABLE: &str = "VERACAS_TOKEN";

/// The options of either transport, which `veracas` also takes with no subcommand.
pub fn options() -> Vec<Arg> {
    vec![
        list("tools", "A,B").help("Offer only these tools over MCP"),
        option("journal", "FILE")
            .value_parser(value_parser!(PathBuf))
            .help("Append every MCP tool call and its report to FILE, as JSON Lines"),
        option("jobs", "N")
            .value_parser(value_parser!(NonZero<u16>))
            .help("MCP calls at once; by default 16, or one a core if that is more"),
    ]
}

pub fn command() -> Command {
    let over_http = [
        option("token-file", "FILE")
            .value_hint(ValueHint::FilePath)
            .help("Holds the bearer token that clients must send; by default it is in VERACAS_TOKEN. Required off loopback"),
        list("allow-host", "NAME").help("A name by which clients call this server, other than localhost"),
        list("allow-origin", "URL").help("A web page's origin that may call this server"),
        option("queue", "N")
            .value_parser(value_parser!(u16))
            .default_value("256")
            .help("Requests that may wait for a turn; more are refused at once"),
        option("grace", "SECONDS")
            .value_parser(value_parser!(u32))
            .default_value("20")
            .help("How long calls may go on after a signal to stop"),
    ];
    Command::new("serve")
        .about("Serve MCP on the standard input and output, or over HTTP")
        .args(options())
        .next_help_heading("HTTP")
        .arg(
            option("http", "ADDRESS")
                .value_parser(address)
                .help("Listen here, such as 127.0.0.1:8000, and serve /mcp, /health and /metrics"),
        )
        .args(over_http.map(|option| option.requires("http")))
}

fn option(name: &'static str, value: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value)
}

fn list(name: &'static str, value: &'static str) -> Arg {
    option(name, value)
        .value_delimiter(',')
        .action(ArgAction::Append)
}

fn texts<'a>(matches: &'a ArgMatches, name: &str) -> Vec<&'a str> {
    let given = matches.get_many::<String>(name).into_iter().flatten();
    given.map(|text| text.trim()).collect()
}

/// No name is looked up, so that what counts as loopback cannot depend on a resolver.
fn address(text: &str) -> Result<SocketAddr, &'static str> {
    match text.strip_prefix("localhost:").unwrap_or(text).parse() {
        Ok(port) => Ok((Ipv4Addr::LOCALHOST, port).into()),
        Err(_) => text
            .parse()
            .map_err(|_| "give an IP address and a port, such as 127.0.0.1:8000 or [::1]:8000"),
    }
}

pub fn run(mut registry: Registry, matches: &ArgMatches) -> Result<Outcome, Failure> {
    let address = matches.try_get_one::<SocketAddr>("http").ok().flatten();
    if matches.contains_id("tools") {
        registry = registry
            .only(&texts(matches, "tools"))
            .map_err(Failure::Input)?;
    }
    match address {
        Some(&address) => over_http(registry, address, matches)?,
        None => {
            let settings = settings(matches)?;
            if io::stdin().is_terminal() {
                eprintln!("Serving MCP: one JSON-RPC message a line. Ctrl-D ends it.");
            }
            veracas_mcp::serve(
                registry,
                settings,
                BufReader::new(io::stdin()),
                io::stdout(),
            )?;
        }
    }
    Ok(Outcome::Done)
}

fn settings(matches: &ArgMatches) -> Result<Settings, Failure> {
    let journal = matches.get_one::<PathBuf>("journal").map(|path| {
        Journal::open(path).map_err(|error| {
            Failure::Input(format!(
                "cannot open the journal {}: {error}",
                path.display()
            ))
        })
    });
    Ok(Settings {
        journal: journal.transpose()?,
        jobs: matches.get_one("jobs").copied(),
    })
}

fn over_http(registry: Registry, address: SocketAddr, matches: &ArgMatches) -> Result<(), Failure> {
    let token = match matches.get_one::<String>("token-file") {
        Some(path) => Some(input::read(path)?),
        None => std::env::var_os(TOKEN_VARIABLE).map(|token| token.to_string_lossy().into_owned()),
    };
    let access = http::Access::new(
        address.ip(),
        token.map(|token| token.trim().to_owned()),
        &texts(matches, "allow-host"),
        &texts(matches, "allow-origin"),
    );
    let options = http::Options {
        access: access.map_err(Failure::Input)?,
        queue: matches
            .get_one::<u16>("queue")
            .map_or(0, |&queue| queue.into()),
        grace: Duration::from_secs(
            matches
                .get_one::<u32>("grace")
                .map_or(0, |&grace| grace.into()),
        ),
    };
    let listener = TcpListener::bind(address)
        .map_err(|error| Failure::Input(format!("cannot listen on {address}: {error}")))?;
    http::serve(registry, settings(matches)?, listener, options, |address| {
        // A server needs no standard error.
        let _ = writeln!(io::stderr(), "Serving MCP at http://{address}/mcp");
    })?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_loopback_unless_it_says_otherwise() {
        for text in ["8000", "localhost:8000", "127.0.0.1:8000"] {
            assert_eq!(address(text).unwrap().to_string(), "127.0.0.1:8000");
        }
        assert_eq!(address("[::]:1").unwrap().to_string(), "[::]:1");
        for text in ["", "127.0.0.1", "70000", "cas.example:8000"] {
            assert!(address(text).is_err(), "{text}");
        }
    }
}
