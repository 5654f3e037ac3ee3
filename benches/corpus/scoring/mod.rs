//! Runs cases through the built binary and grades the reports. The test of the reliability page shares this.

mod judge;
mod oracle;
mod process;
pub mod reliability;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{fmt, fs};

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Map, Value, json};

pub use judge::{Grade, LATE, grade};
use process::Process;

/// The judge evaluates answers, which may nest as deeply as any input.
const STACK_BYTES: usize = 256 << 20;

#[derive(Deserialize)]
pub struct Case {
    pub id: String,
    pub tool: String,
    pub args: Map<String, Value>,
    pub expect: Map<String, Value>,
    #[serde(default)]
    pub kind: String,
    /// Without its folder and extension.
    #[serde(skip)]
    pub file: String,
}

pub struct Scored {
    pub case: Case,
    pub report: Value,
    pub grade: Grade,
    /// The expectation that was not met.
    pub why: String,
    pub time: Duration,
}

impl fmt::Display for Scored {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (args, report) = (json!(self.case.args).to_string(), self.report.to_string());
        write!(
            formatter,
            "{:?} {} ({}): {args:.300} -> {report:.400}",
            self.grade, self.case.id, self.why
        )
    }
}

pub fn corpus_files() -> Result<Vec<PathBuf>, String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus");
    let entries =
        fs::read_dir(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let mut files: Vec<PathBuf> = entries
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|kind| kind == "jsonl"))
        .collect();
    files.sort();
    Ok(files)
}

pub fn load(files: &[PathBuf]) -> Result<Vec<Case>, String> {
    let mut cases = Vec::new();
    for path in files {
        let text =
            fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
        let file = path.file_stem().unwrap_or_default().to_string_lossy();
        for (line, number) in text
            .trim_start_matches('\u{feff}')
            .lines()
            .zip(1..)
            .filter(|(line, _)| !line.trim().is_empty())
        {
            let case: Case = serde_json::from_str(line)
                .map_err(|error| format!("{}:{number}: {error}", path.display()))?;
            cases.push(Case {
                file: file.to_string(),
                ..case
            });
        }
    }
    Ok(cases)
}

/// Gives each case `time`, unless running out of its own is one of its right answers.
pub fn score(cases: Vec<Case>, time: Duration) -> Result<Vec<Scored>, String> {
    let pool = rayon::ThreadPoolBuilder::new()
        .stack_size(STACK_BYTES)
        .build()
        .map_err(|error| error.to_string())?;
    let idle = Mutex::new(Vec::new());
    let score_one = |case: Case| {
        let mut args = case.args.clone();
        if !(judge::allows(&case, "timeout") && args.contains_key("timeout_ms")) {
            args.insert("timeout_ms".into(), json!(time.as_millis()));
        }
        let spare = idle.lock().ok().and_then(|mut idle| idle.pop());
        let mut process = spare
            .map_or_else(Process::start, Ok)
            .map_err(|error| format!("cannot run veracas: {error}"))?;
        let started = Instant::now();
        let reply = process.call(&case.tool, args.into());
        let time = started.elapsed();
        if let (Some(_), Ok(mut idle)) = (&reply, idle.lock()) {
            idle.push(process);
        }
        let report = reply.unwrap_or_else(|| json!({"status": "crash"}));
        let (grade, why) = grade(&case, &report);
        Ok(Scored {
            case,
            report,
            grade,
            why,
            time,
        })
    };
    pool.install(|| {
        cases
            .into_par_iter()
            .with_max_len(1)
            .map(score_one)
            .collect()
    })
}

/// The categories by name, and then one of everything.
pub fn group(scores: &[Scored], category: impl Fn(&Case) -> &String) -> Vec<(&str, Vec<&Scored>)> {
    let mut groups: BTreeMap<&str, Vec<&Scored>> = BTreeMap::new();
    for scored in scores {
        groups
            .entry(category(&scored.case))
            .or_default()
            .push(scored);
    }
    groups
        .into_iter()
        .chain([("all", scores.iter().collect())])
        .collect()
}

/// How many are right, missed, wrong and unjudged.
pub fn tally(scores: &[&Scored]) -> [usize; 4] {
    [Grade::Right, Grade::Missed, Grade::Wrong, Grade::Unjudged]
        .map(|grade| scores.iter().filter(|scored| scored.grade == grade).count())
}
