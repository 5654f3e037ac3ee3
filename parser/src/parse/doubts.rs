//! Traps in how tokens combine: `1/2x`, `e^2x`, `x^1/2`, `(a+b)2`.

use super::Parser;
use super::arithmetic::{is_number, over, product, times};
use crate::callee::small_integer;
use crate::lex::{Bracket, Kind};
use crate::{Constant, Factor, Function, Node, Span, Syntax, Trap, TrapCode};

/// Another way to read some neighbouring factors as one.
struct Merged {
    code: TrapCode,
    quiet: bool,
    factor: Factor,
    /// How many factors it stands for.
    count: usize,
}

fn is_numeric(syntax: &Syntax) -> bool {
    match syntax.node() {
        Node::Negate(inner) => is_numeric(inner),
        node => matches!(node, Node::Number(_)),
    }
}

impl Parser<'_> {
    /// Notes that what was `read` may have been `meant` otherwise.
    pub(super) fn doubt(
        &mut self,
        code: TrapCode,
        quiet: bool,
        read: &Syntax,
        meant: impl FnOnce() -> Syntax,
    ) {
        let text = self.text;
        self.notes.add(quiet, || {
            Trap::between(code, &read.span.quote(text), read.clone(), meant())
        });
    }

    /// In LaTeX, `3e-8` is a difference. The sign is next.
    pub(super) fn doubt_scientific(&mut self) {
        if let Some([mantissa, e, sign, exponent]) = self
            .tokens
            .get(self.at.wrapping_sub(2)..)
            .and_then(|rest| rest.first_chunk())
            && e.kind.name().is_some_and(|name| &**name == "e")
            && is_number(&mantissa.kind)
            && is_number(&exponent.kind)
            && !(e.spaced || sign.spaced || exponent.spaced)
        {
            let span = mantissa.span.to(exponent.span);
            let written = span.quote(self.text);
            let message = || {
                format!(
                    "In LaTeX the `e` of `{written}` is Euler's number. For a power of ten, write `\\times 10^{{n}}`; otherwise put spaces round the sign."
                )
            };
            self.notes.add(false, || {
                Trap::new(TrapCode::AmbiguousExponent, span, message())
            });
        }
    }

    /// Beside a bare `e`, the number `2e-2` may be `2*e - 2`. It is next.
    pub(super) fn doubt_euler(&mut self) {
        let (span, text) = (self.span(), self.text);
        let written = text.get(span.start..span.end).unwrap_or_default();
        let is_short = matches!(
            written.as_bytes(),
            [b'2'..=b'9', b'e', b'+' | b'-', b'1'..=b'9']
        );
        let is_bare_e = |pair: &[crate::lex::Token]| {
            pair[0].kind.name().is_some_and(|name| &**name == "e") && pair[1].kind != Kind::Caret
        };
        if is_short && self.tokens.windows(2).take(256).any(is_bare_e) {
            self.notes.add(false, || {
                let message = format!("`{written}` was read as a number with a power of ten. For Euler's number, write `*e` and put spaces round the sign.");
                Trap::new(TrapCode::AmbiguousExponent, span, message)
            });
        }
    }

    /// Looks at each joint of a product. `starts` has the first token of each factor.
    pub(super) fn doubt_product(&mut self, read: &Syntax, starts: &[usize]) {
        let Node::Product(factors) = read.node() else {
            return;
        };
        for at in 1..factors.len() {
            let Some(merged) = self.merge(&factors[at - 1..], &starts[at - 1..]) else {
                continue;
            };
            let (text, is_latex) = (self.text, self.is_latex);
            self.notes.add(merged.quiet, || {
                let (before, after) = (&factors[..at - 1], &factors[at - 1 + merged.count..]);
                let meant = product([before, &[merged.factor], after].concat(), Span::default());
                // Canonical text has no brackets where the doubt is, so the message puts them in.
                let (whole, head) = (
                    read.to_string(),
                    product(factors[..at].to_vec(), Span::default()).to_string(),
                );
                let shown = match whole
                    .strip_prefix(&head)
                    .filter(|_| merged.code != TrapCode::TrailingDigit)
                {
                    Some(tail) => format!("({head}){tail}"),
                    None => whole,
                };
                let advised = if is_latex {
                    crate::latex(&meant)
                } else {
                    meant.to_string()
                };
                Trap::shown_as(
                    merged.code,
                    &read.span.quote(text),
                    [&shown, &advised],
                    read.clone(),
                    meant,
                )
            });
        }
    }

    pub(super) fn is_juxtaposed(&self, start: usize) -> bool {
        !matches!(self.tokens[start - 1].kind, Kind::Times | Kind::Divide)
    }

    /// The other reading of the first two of `factors`, if there is one.
    fn merge(&self, factors: &[Factor], starts: &[usize]) -> Option<Merged> {
        let (left, right) = (&factors[0], &factors[1]);
        let (last, next) = (&self.tokens[starts[1] - 1], &self.tokens[starts[1]]);
        let merged = |code, quiet, value, count| {
            Some(Merged {
                code,
                quiet,
                factor: Factor {
                    value,
                    divides: left.divides,
                },
                count,
            })
        };
        if last.kind == Kind::Divide {
            let ends_bare = !matches!(self.tokens[starts[1] - 2].kind, Kind::Close(_));
            return match left.value.node() {
                _ if !ends_bare || !is_numeric(&right.value) => None,
                Node::Power(base, exponent) if is_numeric(exponent) && !last.spaced => {
                    let is_one =
                        *exponent == Syntax::integer(1) || *exponent == Syntax::integer(-1);
                    // `x^2/2` and `x^4/24` are everywhere; `x^3/2` and `x^2/3` may be powers.
                    let pair = (small_integer(exponent), small_integer(&right.value));
                    let is_root =
                        matches!(pair, (Some(top), Some(bottom @ 2..=5)) if top % bottom != 0);
                    (is_one || is_root).then(|| {
                        merged(
                            TrapCode::AmbiguousExponent,
                            !is_one,
                            base.clone().pow(exponent.clone() / right.value.clone()),
                            2,
                        )
                    })?
                }
                Node::Call(function, args)
                    if *function <= Function::Acsch
                        && self.tokens[starts[0]].kind.name().is_some() =>
                {
                    let mut args = args.clone();
                    args[0] = args[0].clone() / right.value.clone();
                    merged(
                        TrapCode::AmbiguousArgument,
                        last.spaced || self.is_latex && !function.takes_angle(),
                        Syntax::call(*function, args),
                        2,
                    )
                }
                _ => None,
            };
        }
        if last.kind == Kind::Times {
            // In `6e8 ÷ 2 × 10^3`, the power of ten belongs to the divisor.
            let is_scientific = left.divides
                && matches!(left.value.node(), Node::Number(_))
                && matches!(right.value.node(), Node::Power(base, _) if *base == Syntax::integer(10))
                && self.tokens[starts[0] - 1].span.quote(self.text) != "/";
            let whole = || left.value.clone() * right.value.clone();
            return is_scientific
                .then(|| merged(TrapCode::AmbiguousDivision, false, whole(), 2))?;
        }
        let run = || {
            2 + starts[2..]
                .iter()
                .take_while(|start| self.is_juxtaposed(**start))
                .count()
        };
        if left.divides {
            let divisor = product(
                factors[..run()]
                    .iter()
                    .map(|factor| times(factor.value.clone()))
                    .collect(),
                Span::default(),
            );
            // Spaced out after a fraction of numbers, `1/2 m v^2` is how everyone writes a half.
            let is_coefficient =
                next.spaced && is_number(&last.kind) && is_number(&self.tokens[starts[0] - 2].kind);
            return Some(Merged {
                code: TrapCode::AmbiguousDivision,
                quiet: is_coefficient,
                factor: over(divisor),
                count: run(),
            });
        }
        if matches!(next.kind, Kind::Open(_)) {
            return None;
        }
        let is_script = !next.spaced && !matches!(last.kind, Kind::Close(_));
        match (left.value.node(), right.value.node()) {
            (Node::Power(base, _), Node::Number(_)) if is_script && is_number(&last.kind) => {
                let whole = last.span.to(next.span);
                let exponent =
                    crate::lex::number(&self.text[whole.start..whole.end], whole).ok()?;
                merged(
                    TrapCode::AmbiguousExponent,
                    false,
                    base.clone().pow(exponent),
                    2,
                )
            }
            (Node::Call(Function::Sqrt, _), Node::Number(_))
                if is_script && is_number(&last.kind) =>
            {
                let whole = last.span.to(next.span);
                let radicand =
                    crate::lex::number(&self.text[whole.start..whole.end], whole).ok()?;
                merged(
                    TrapCode::AmbiguousArgument,
                    false,
                    Syntax::call(Function::Sqrt, [radicand]),
                    2,
                )
            }
            (Node::Power(base, exponent), Node::Variable(_) | Node::Constant(_)) if is_script => {
                let is_exponential = *base.node() == Node::Constant(Constant::E)
                    || is_numeric(base)
                        && !self.is_latex
                        && *right.value.node() != Node::Constant(Constant::Pi);
                merged(
                    TrapCode::AmbiguousExponent,
                    !is_exponential,
                    base.clone().pow(exponent.clone() * right.value.clone()),
                    2,
                )
            }
            (Node::Call(Function::Sqrt, args), Node::Variable(_))
                if is_script && !self.is_latex =>
            {
                merged(
                    TrapCode::AmbiguousArgument,
                    false,
                    Syntax::call(Function::Sqrt, [args[0].clone() * right.value.clone()]),
                    2,
                )
            }
            (_, Node::Number(_))
                if last.kind == Kind::Close(Bracket::Round)
                    || last.kind.name().is_some()
                        && !matches!(left.value.node(), Node::Power(..) | Node::Constant(_)) =>
            {
                let quiet = self.is_latex && (last.kind.name().is_none() || next.spaced);
                merged(
                    TrapCode::TrailingDigit,
                    quiet,
                    left.value.clone().pow(right.value.clone()),
                    2,
                )
            }
            (Node::Variable(p), Node::Constant(Constant::I)) if &**p == "p" && !next.spaced => {
                let alone = self
                    .tokens
                    .iter()
                    .take(512)
                    .filter(|token| token.kind == last.kind)
                    .count()
                    > 1;
                merged(
                    TrapCode::ReservedConstant,
                    alone,
                    Node::Constant(Constant::Pi).into(),
                    2,
                )
            }
            _ => None,
        }
    }
}
