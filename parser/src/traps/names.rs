//! Traps in names: `x2`, `xy`, `sinx`, `sqr(x)`, and `e`, `i`, `E`, `I`.

use std::collections::BTreeSet;

use super::{MAX_TRAPS, Names};
use crate::callee::Callee;
use crate::fault::excerpt;
use crate::scope::is_function_letter;
use crate::spelling::{is_greek, nearest};
use crate::{Constant, Factor, Function, Name, Node, Syntax, Trap, TrapCode};

fn is_named(syntax: &Syntax, wanted: &str) -> bool {
    matches!(syntax.node(), Node::Variable(name) if &**name == wanted)
}

pub(super) fn is_suspect(syntax: &Syntax) -> bool {
    match syntax.node() {
        Node::Variable(name) => name.len() > 1 || matches!(&**name, "E" | "I" | "j"),
        Node::Constant(Constant::E | Constant::I)
        | Node::Unknown { .. }
        | Node::Call(Function::Exp, _) => true,
        Node::Power(base, _) => {
            matches!(base.node(), Node::Variable(_) | Node::Constant(_)) && is_suspect(base)
        }
        _ => false,
    }
}

/// The traps among `suspects`, one for each name. In LaTeX, a long name was spelled out on purpose.
pub(super) fn traps(suspects: &[Syntax], names: &Names, is_plain: bool) -> Vec<Trap> {
    let mut seen = BTreeSet::new();
    let mut traps = Vec::new();
    for syntax in suspects {
        let trap = match syntax.node() {
            _ if traps.len() >= MAX_TRAPS => break,
            Node::Variable(name) | Node::Unknown { name, .. }
                if names.declared.contains(name) || !seen.insert(name) =>
            {
                None
            }
            Node::Variable(name) if name.ends_with("_bar") || name.ends_with("_star") => {
                Some(barred(syntax, name))
            }
            Node::Variable(name) if is_plain => trailing_digit(syntax, name, names)
                .or_else(|| fused_call(syntax, name, names))
                .or_else(|| joined(syntax, name, names, suspects)),
            Node::Unknown {
                name,
                primes: 0,
                args,
            } => unknown_function(syntax, name, args, names),
            _ => None,
        };
        traps.extend(trap);
    }
    traps.extend(constant_as_variable(suspects, names));
    traps.extend(variable_as_constant(suspects, names));
    traps
}

fn one_variable(code: TrapCode, syntax: &Syntax, meant: Syntax) -> Trap {
    let message = format!(
        "`{syntax}` was read as one variable. If you meant `{meant}`, write that; if it is a variable, list it in `symbols`."
    );
    Trap::new(code, syntax.span, message).or_else(syntax.clone(), meant)
}

fn barred(syntax: &Syntax, name: &str) -> Trap {
    let meant = Syntax::call(
        Function::Conjugate,
        [Syntax::variable(
            name.trim_end_matches("_bar").trim_end_matches("_star"),
        )],
    );
    one_variable(TrapCode::JoinedVariables, syntax, meant).quiet_if(name != "z_star")
}

/// `x2` beside `x`, unless it is one of a numbered family.
fn trailing_digit(syntax: &Syntax, name: &str, names: &Names) -> Option<Trap> {
    let stem = name
        .strip_suffix(|digit| ('2'..='9').contains(&digit))
        .filter(|stem| stem.len() == 1 || is_greek(stem))?;
    if ["0", "1"]
        .iter()
        .any(|first| names.variables.contains(&*format!("{stem}{first}")))
    {
        return None;
    }
    let meant = piece(stem).pow(Syntax::integer(name[stem.len()..].parse().ok()?));
    Some(
        one_variable(TrapCode::TrailingDigit, syntax, meant)
            .quiet_if(!names.variables.contains(stem)),
    )
}

fn piece(name: &str) -> Syntax {
    Constant::from_name(name).map_or_else(
        || Syntax::variable(name),
        |constant| Node::Constant(constant).into(),
    )
}

fn product(pieces: Vec<Syntax>) -> Syntax {
    crate::parse::product(
        pieces
            .into_iter()
            .map(|value| Factor {
                value,
                divides: false,
            })
            .collect(),
        crate::Span::default(),
    )
}

/// `sinx`, `ln2`, `cos2theta`.
fn fused_call(syntax: &Syntax, name: &str, names: &Names) -> Option<Trap> {
    (2..name.len().min(8)).rev().find_map(|length| {
        let (function, argument) = name.split_at_checked(length)?;
        let callee = Callee::named(function).filter(|callee| callee.takes_bare_argument())?;
        let variable = argument.trim_start_matches(|c: char| c.is_ascii_digit());
        let multiple = argument[..argument.len() - variable.len()]
            .parse()
            .ok()
            .map(Syntax::integer);
        let is_likely = matches!(variable, "x" | "y" | "z" | "A" | "B")
            || is_greek(variable)
            || names.variables.contains(variable);
        if !(is_likely || multiple.is_some() && variable.len() <= 1) {
            return None;
        }
        let argument = product(
            multiple
                .into_iter()
                .chain((!variable.is_empty()).then(|| piece(variable)))
                .collect(),
        );
        let meant = callee.apply(function, vec![argument], syntax.span).ok()?;
        Some(one_variable(TrapCode::AmbiguousArgument, syntax, meant))
    })
}

/// The letters of `xy` or `pir`, and how many of them the call also uses alone.
fn letters(name: &str, names: &Names) -> Option<(Vec<Syntax>, usize)> {
    if !(2..=5).contains(&name.len())
        || !name.bytes().all(|byte| byte.is_ascii_alphabetic())
        || is_greek(name)
    {
        return None;
    }
    let (mut pieces, mut known, mut rest) = (Vec::new(), 0, name);
    while !rest.is_empty() {
        let (letter, later) = rest.split_at(if rest.starts_with("pi") { 2 } else { 1 });
        known += usize::from(
            names.variables.contains(letter)
                || letter == "pi"
                || matches!(letter, "e" | "i") && name.len() == 2,
        );
        pieces.push(piece(letter));
        rest = later;
    }
    Some((pieces, known))
}

fn joined(syntax: &Syntax, name: &str, names: &Names, suspects: &[Syntax]) -> Option<Trap> {
    let (pieces, known) = letters(name, names)?;
    let is_whole = known == pieces.len();
    if !is_whole && pieces.len() > 3 {
        return None;
    }
    // In `xy^2` the power is of the last letter alone.
    let powers = suspects.iter().filter_map(|power| match power.node() {
        Node::Power(base, exponent) if base == syntax => {
            let mut pieces = pieces.clone();
            let last = pieces.pop()?;
            pieces.push(last.pow(exponent.clone()));
            Some((power.clone(), product(pieces)))
        }
        _ => None,
    });
    let alike = powers.collect();
    let trap = one_variable(TrapCode::JoinedVariables, syntax, product(pieces)).quiet_if(!is_whole);
    Some(Trap { alike, ..trap })
}

fn unknown_function(call: &Syntax, name: &Name, args: &[Syntax], names: &Names) -> Option<Trap> {
    // These two are worked out where a claim is judged.
    if matches!(
        (&**name, args),
        ("series", [_, _, ..]) | ("O" | "O_cal", [_])
    ) {
        return None;
    }
    let shown = excerpt(name);
    let trap = |advice: String| {
        Trap::new(
            TrapCode::UnknownFunction,
            call.span,
            format!("`{shown}` is not a known function, so it stands for any function. {advice}"),
        )
    };
    let as_product = |mut pieces: Vec<Syntax>, last: Syntax| {
        pieces.push(last);
        let meant = product(pieces);
        trap(format!(
            "If you meant `{}`, write that.",
            excerpt(&meant.to_string())
        ))
        .or_else(call.clone(), meant)
    };
    let stem = name
        .split('_')
        .next()?
        .trim_end_matches(|c: char| c.is_ascii_digit());
    if let ("C" | "P", [_, k]) = (&**name, args)
        && matches!(k.node(), Node::Number(_))
    {
        let meant = Callee::named(if stem == "C" { "nCr" } else { "nPr" })?
            .apply(name, args.to_vec(), call.span)
            .ok()?;
        return Some(as_product(Vec::new(), meant));
    }
    if stem.len() == 1 || is_greek(stem) {
        let [only] = args else { return None };
        let is_function = is_function_letter(stem) || names.functions.contains(name);
        return (!is_function)
            .then(|| as_product(vec![Syntax::variable(name.clone())], only.clone()));
    }
    let apply = |known: &str| {
        Callee::named(known)?
            .apply(known, args.to_vec(), call.span)
            .ok()
    };
    if let (Some(Ok(base)), [only]) = (name.strip_prefix("log").map(str::parse), args) {
        return Some(as_product(
            Vec::new(),
            Syntax::call(Function::Log, [only.clone(), Syntax::integer(base)]),
        ));
    }
    if let Some((factor, function)) = name
        .split_at_checked(1)
        .filter(|(factor, _)| names.variables.contains(*factor))
        && let Some(applied) = apply(function)
    {
        return Some(as_product(vec![piece(factor)], applied));
    }
    if let (Some((pieces, known)), [only]) = (letters(name, names), args)
        && (known == pieces.len() || name.len() == 2 && known > 0)
    {
        return Some(as_product(pieces, only.clone()));
    }
    Some(match nearest(name, Callee::spellings()) {
        Some(known) => Trap {
            other_reading: apply(known).map(|meant| (call.clone(), meant)),
            ..trap(format!("Did you mean `{known}`?"))
        },
        None => trap("If it has a definition, write that out.".into()),
    })
}

/// `e` among `a, b, c, d, f`, and `i` beside `j`.
fn constant_as_variable(suspects: &[Syntax], names: &Names) -> Vec<Trap> {
    let uses = |letters: &[&str]| {
        letters
            .iter()
            .filter(|letter| names.variables.contains(**letter))
            .count()
    };
    let exponentials = suspects.iter().filter(|syntax| matches!(syntax.node(), Node::Power(base, exponent) if *base.node() == Node::Constant(Constant::E) && !matches!(exponent.node(), Node::Number(_)))).count();
    let trap = |constant: Constant, meaning: &str, skipped: usize, is_likely: bool| {
        let found = suspects
            .iter()
            .filter(|syntax| *syntax.node() == Node::Constant(constant))
            .nth(skipped)?;
        let name = constant.name();
        let message =
            format!("`{name}` was read as {meaning}. If it is a variable, list it in `symbols`.");
        Some(
            Trap::new(TrapCode::ReservedConstant, found.span, message)
                .or_else(found.clone(), Syntax::variable(name))
                .quiet_if(!is_likely),
        )
    };
    let among_letters =
        uses(&["d", "f"]) >= 1 && uses(&["a", "b", "c", "d", "f"]) >= 3 || uses(&["d", "f"]) == 2;
    let e = trap(Constant::E, "Euler's number", exponentials, among_letters);
    let i = trap(Constant::I, "the imaginary unit", 0, uses(&["j"]) == 1);
    e.into_iter().chain(i).collect()
}

/// `exp(I*pi)` and `E^x`, as SymPy and Wolfram write them.
fn variable_as_constant(suspects: &[Syntax], names: &Names) -> Option<Trap> {
    let find = |name: &str| {
        suspects
            .iter()
            .find(|syntax| is_named(syntax, name) && !names.declared.contains(name))
    };
    let found = [
        (find("I"), Constant::I),
        (find("E"), Constant::E),
        (find("j"), Constant::I),
    ];
    let readings: Vec<(Syntax, Syntax)> = found
        .iter()
        .filter_map(|(syntax, constant)| {
            Some(((*syntax)?.clone(), Node::Constant(*constant).into()))
        })
        .collect();
    let (first, constant) = readings.first()?.clone();
    let is_circuit = ["R", "V"]
        .iter()
        .any(|name| names.variables.contains(*name));
    let is_phase = |exponent: &Syntax| {
        !is_circuit && exponent.any(|node| matches!(node, Node::Variable(name) if &**name == "I"))
    };
    let is_likely = suspects
        .iter()
        .filter(|syntax| matches!(syntax.node(), Node::Power(..) | Node::Call(..)))
        .take(MAX_TRAPS)
        .any(|syntax| match syntax.node() {
            Node::Power(base, exponent) if is_named(base, "E") => !exponent.variables().is_empty(),
            Node::Power(base, exponent) => {
                *base.node() == Node::Constant(Constant::E) && is_phase(exponent)
            }
            Node::Call(_, args) => is_phase(&args[0]),
            _ => false,
        });
    let message = format!(
        "`{first}` was read as a variable. For the constant, write `{constant}`; if it is a variable, list it in `symbols`."
    );
    let trap = Trap::new(TrapCode::ReservedConstant, first.span, message)
        .or_else(first, constant)
        .quiet_if(!is_likely);
    Some(Trap {
        alike: readings.into(),
        ..trap
    })
}
