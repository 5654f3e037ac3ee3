//! Grades a report against a case's expectations, which `corpus/README.md` describes.

use serde_json::Value;

use super::Case;
use super::oracle::{self, Judged, Sampler, Unjudged};

/// Why a case is missed when time ran out.
pub const LATE: &str = "out of time";
const DIGITS: f64 = 25.0;

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    Right,
    Unjudged,
    Missed,
    Wrong,
}

pub fn allows(case: &Case, status: &str) -> bool {
    match case.expect.get("status") {
        Some(allowed) => list(allowed).iter().any(|name| name == status),
        None => {
            status == "solved" || (status == "declined" && case.expect.contains_key("never_holds"))
        }
    }
}

/// The grade, and for any but `Right` the expectation that was not met.
pub fn grade(case: &Case, report: &Value) -> (Grade, String) {
    let status = report["status"].as_str().unwrap_or("crash");
    if status == "crash" || report["internal"] == true {
        return (Grade::Wrong, "crash".into());
    }
    if !allows(case, status) {
        let late = status == "timeout"
            && report["message"]
                .as_str()
                .is_some_and(|message| message.contains("time budget"));
        let grade = if status == "solved" && !allows(case, "unchanged") {
            Grade::Wrong
        } else {
            Grade::Missed
        };
        return (grade, if late { LATE } else { status }.into());
    }
    let graded = case.expect.iter().map(|(key, wanted)| {
        let grade = match meets(case, report, key, wanted) {
            Ok(Fault::None) => Grade::Right,
            Ok(Fault::False) if status == "solved" => Grade::Wrong,
            Ok(Fault::False | Fault::Lacking) => Grade::Missed,
            Err(Unjudged) => Grade::Unjudged,
        };
        (grade, key.clone())
    });
    graded
        .filter(|(grade, _)| *grade != Grade::Right)
        .max()
        .unwrap_or((Grade::Right, String::new()))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    None,
    Lacking,
    False,
}

fn meets(case: &Case, report: &Value, key: &str, wanted: &Value) -> Judged<Fault> {
    let sampler = Sampler::fixing(case.expect.get("at").unwrap_or(&Value::Null))?;
    let complete = |holds: bool| Ok(if holds { Fault::None } else { Fault::Lacking });
    // A field that is not there is a gap, unless a result stands where there should be none.
    let truthful = |field: &str, test: &dyn Fn(&Value) -> Judged<bool>| match &report[field] {
        Value::Null if ["converges", "exists"].contains(&field) && !report["result"].is_null() => {
            Ok(Fault::False)
        }
        Value::Null => Ok(Fault::Lacking),
        given => Ok(if test(given)? {
            Fault::None
        } else {
            Fault::False
        }),
    };
    let each_field = |test: &dyn Fn(&Value, &Value) -> Judged<bool>| {
        let mut fields = wanted.as_object().into_iter().flatten();
        fields.try_fold(Fault::None, |worst, (field, wanted)| {
            Ok(worst.max(truthful(field, &|given| test(given, wanted))?))
        })
    };
    let holds = report["verdict"] == "proved" || report["verdict"] == "supported";
    let result = text(&report["result"]);
    let warnings = list(&report["warnings"]);

    match key {
        "status" | "at" => Ok(Fault::None),
        "holds" if wanted == true => truthful("verdict", &|_| Ok(holds)),
        "holds" if holds => Ok(Fault::False),
        "holds" => complete(
            report["verdict"] == "refuted"
                && (case.tool == "check_steps" || !report["counterexample"].is_null()),
        ),
        "never_holds" => Ok(if holds { Fault::False } else { Fault::None }),
        "equals" => truthful("result", &|_| sampler.same(&result, &text(wanted), DIGITS)),
        "equals_set" => truthful("result", &|_| {
            sampler.same_set(&result, &text(wanted), DIGITS)
        }),
        "decimal" => truthful("decimal", &|given| {
            sampler.same(
                &text(given),
                &text(wanted),
                significant_digits(&text(wanted)) - 1.0,
            )
        }),
        "inside" | "outside" => truthful("result", &|_| {
            list(wanted).iter().try_fold(true, |all, value| {
                Ok(all && oracle::holds_at(&result, &text(value))? == (key == "inside"))
            })
        }),
        "solutions" => truthful("solutions", &|given| {
            oracle::pair_off(list(given), list(wanted), |a, b| {
                same_assignment(&sampler, a, b)
            })
        }),
        "fields" => each_field(&|given, wanted| Ok(given == wanted)),
        "values" => each_field(&|given, wanted| {
            sampler.same(
                &text(given),
                &text(wanted),
                if text(wanted).contains('.') {
                    2.5
                } else {
                    15.0
                },
            )
        }),
        "antiderivative" => {
            let assumed = list(case.args.get("assume").unwrap_or(&Value::Null));
            let guards = |more: &[Value]| assumed.iter().chain(more).map(text).collect::<Vec<_>>();
            let (integrand, var) = (
                text(case.args.get("expr").ok_or(Unjudged)?),
                case.args.get("var").and_then(Value::as_str),
            );
            let differentiates =
                |guards: Vec<String>| oracle::is_antiderivative(&result, &integrand, var, &guards);
            let conditions = list(&report["conditions"]);
            match truthful("result", &|_| differentiates(guards(conditions)))? {
                Fault::None => complete(
                    !oracle::has_needless_i(&result, &integrand)?
                        && (conditions.is_empty() || differentiates(guards(&[]))?),
                ),
                fault => Ok(fault),
            }
        }
        "difference" if report["difference"].is_null() => Ok(Fault::Lacking),
        "difference" => {
            let is = |sign: char| {
                sampler.same(
                    &text(&report["difference"]),
                    &format!("{sign}({})", text(wanted)),
                    DIGITS,
                )
            };
            complete(is('+')? || is('-')?)
        }
        "max_length" => complete(wanted.as_u64().is_some_and(|most| {
            result.chars().filter(|&symbol| symbol != ' ').count() as u64 <= most
        })),
        "has" => complete(
            list(wanted)
                .iter()
                .all(|field| !is_empty(&report[text(field)])),
        ),
        "lacks" => complete(!result.contains(&text(wanted))),
        "warning" => complete(warnings.iter().any(|warning| warning["code"] == *wanted)),
        "no_warning" => complete(warnings.is_empty()),
        "conditions" => complete(*wanted == !is_empty(&report["conditions"])),
        _ => Err(Unjudged),
    }
}

fn same_assignment(sampler: &Sampler, given: &Value, wanted: &Value) -> Judged<bool> {
    let (given, wanted) = given.as_object().zip(wanted.as_object()).ok_or(Unjudged)?;
    let same_names =
        given.len() == wanted.len() && wanted.keys().all(|name| given.contains_key(name));
    wanted.iter().try_fold(same_names, |all, (name, value)| {
        Ok(all && sampler.same(&text(&given[name]), &text(value), DIGITS)?)
    })
}

fn significant_digits(decimal: &str) -> f64 {
    let mantissa = decimal.split(['e', 'E']).next().unwrap_or(decimal);
    mantissa
        .trim_start_matches(['-', '0', '.'])
        .chars()
        .filter(char::is_ascii_digit)
        .count() as f64
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn is_empty(value: &Value) -> bool {
    value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty)
}

pub fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => format!(
            "[{}]",
            items.iter().map(text).collect::<Vec<_>>().join(", ")
        ),
        other => other.to_string(),
    }
}
