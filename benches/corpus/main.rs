//! Scores the built binary on `corpus/`, or on the case files that it is given.

mod scoring;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Arg, ArgAction, Command, value_parser};

use scoring::{Grade, Scored, reliability};

fn command() -> Command {
    let flag = |name: &'static str| Arg::new(name).long(name).action(ArgAction::SetTrue);
    Command::new("corpus")
        .bin_name("cargo bench --bench corpus --")
        .about("Scores cases as right, missed or wrong, with their time. Fails if any is wrong.")
        .arg(
            Arg::new("files")
                .value_name("FILE")
                .action(ArgAction::Append)
                .value_parser(value_parser!(PathBuf))
                .help("By default, corpus/*.jsonl"),
        )
        .arg(
            Arg::new("by")
                .long("by")
                .value_parser(["tool", "file", "kind"])
                .default_value("tool")
                .help("What a category is"),
        )
        .arg(
            Arg::new("tools")
                .long("tools")
                .value_delimiter(',')
                .help("Only the cases of these tools"),
        )
        .arg(flag("show").help("Print the missed and unjudged cases too"))
        .arg(
            flag("write")
                .conflicts_with_all(["files", "tools"])
                .help("Rewrite docs/reliability.md from the score"),
        )
        // Cargo passes this to every benchmark.
        .arg(flag("bench").hide(true))
}

fn main() -> ExitCode {
    run().unwrap_or_else(|message| {
        eprintln!("error: {message}");
        ExitCode::from(2)
    })
}

fn run() -> Result<ExitCode, String> {
    let matches = command().get_matches();
    let files = match matches.get_many::<PathBuf>("files") {
        Some(files) => files.cloned().collect(),
        None => scoring::corpus_files()?,
    };
    let mut cases = scoring::load(&files)?;
    if let Some(tools) = matches.get_many::<String>("tools") {
        let tools: Vec<&String> = tools.collect();
        cases.retain(|case| tools.contains(&&case.tool));
    }
    if cases.is_empty() {
        return Err("there are no cases to score".into());
    }
    let write = matches.get_flag("write");
    let scores = scoring::score(
        cases,
        if write {
            reliability::TIME_ALLOWED
        } else {
            Duration::from_secs(10)
        },
    )?;

    let shown = |scored: &&Scored| {
        scored.grade == Grade::Wrong || (scored.grade != Grade::Right && matches.get_flag("show"))
    };
    for scored in scores.iter().filter(shown) {
        println!("{scored}");
    }
    print_table(
        &scores,
        matches
            .get_one::<String>("by")
            .map_or("tool", String::as_str),
    );
    if write {
        std::fs::write(reliability::PATH, reliability::page(&scores))
            .map_err(|error| format!("{}: {error}", reliability::PATH))?;
        println!("Wrote docs/reliability.md.");
    }
    Ok(
        if scores.iter().any(|scored| scored.grade == Grade::Wrong) {
            ExitCode::FAILURE
        } else {
            ExitCode::SUCCESS
        },
    )
}

fn print_table(scores: &[Scored], by: &str) {
    let groups = scoring::group(scores, |case| match by {
        "file" => &case.file,
        "kind" => &case.kind,
        _ => &case.tool,
    });
    let width = groups
        .iter()
        .map(|(name, _)| name.chars().count())
        .max()
        .unwrap_or(0)
        .max(by.len());
    println!("{by:width$}  cases  right  missed  wrong  unjudged  median ms  total s");
    for (name, members) in groups {
        let [right, missed, wrong, unjudged] = scoring::tally(&members);
        let mut times: Vec<f64> = members
            .iter()
            .map(|scored| scored.time.as_secs_f64())
            .collect();
        times.sort_by(f64::total_cmp);
        let (median, total) = (1000.0 * times[times.len() / 2], times.iter().sum::<f64>());
        println!(
            "{name:width$}  {:5}  {right:5}  {missed:6}  {wrong:5}  {unjudged:8}  {median:9.2}  {total:7.2}",
            members.len()
        );
    }
}
