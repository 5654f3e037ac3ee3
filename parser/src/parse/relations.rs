//! What is taken for granted or doubted of congruences and chains of arrows.

use super::Parser;
use crate::callee::small_integer;
use crate::fault::{Fallible, fault};
use crate::lex::Kind;
use crate::{Function, Node, Relation, Syntax, Trap, TrapCode};

impl Parser<'_> {
    /// A congruence is between integers, unless it has such as `pi` or a decimal.
    pub(super) fn note_congruence(&mut self, sides: &[&Syntax], modulus: &Syntax) -> Fallible<()> {
        let whole: Syntax =
            Node::List(sides.iter().copied().chain([modulus]).cloned().collect()).into();
        let is_continuous = |node: &Node| {
            matches!(node, Node::Constant(_))
                || matches!(node, Node::Number(number) if number.exponent < 0)
        };
        if whole.any(is_continuous) || small_integer(modulus) == Some(1) {
            return Ok(());
        }
        if let Some(side) = sides.iter().find(|side| is_fraction(side)) {
            return Err(fault(
                side.span,
                "this could be a fraction, or an inverse modulo the number",
                "multiply both sides by its denominator, or use `mod_inverse` of `number_theory`",
            ));
        }
        self.notes.integers.extend(whole.variables());
        Ok(())
    }

    /// The residue and the modulus of `4 mod 7`, which as a remainder would be pointless to write.
    pub(super) fn trailing_modulus(&self, side: &Syntax) -> Option<(Syntax, Syntax)> {
        let Node::Call(Function::Mod, args) = side.node() else {
            return None;
        };
        let is_infix =
            args[0].span.start == side.span.start && !side.span.quote(self.text).contains('%');
        (is_infix && small_integer(&args[0])? < small_integer(&args[1])?)
            .then(|| (args[0].clone(), args[1].clone()))
    }

    /// `17 = 12 mod 5` compares 17 with a remainder.
    pub(super) fn doubt_remainder(&mut self, left: &Syntax, links: &[(Relation, Syntax)]) {
        if let [(Relation::Equal, right)] = links
            && let Node::Call(Function::Mod, args) = right.node()
            && args[0].span.start == right.span.start
            && left.is_small()
            && args[1].is_small()
        {
            let message = "`a = b mod n` was read as `a = mod(b, n)`. For a congruence, write `a = b (mod n)`.";
            let reduced = Syntax::call(Function::Mod, [left.clone(), args[1].clone()]);
            self.notes.add(true, || {
                Trap::new(TrapCode::AmbiguousArgument, right.span, message.into())
                    .or_else(left.clone(), reduced)
            });
        }
    }

    /// Between relations, `a => b => c` is seldom meant as logic has it. `from` is its first token.
    pub(super) fn doubt_arrows(&mut self, formula: &Syntax, from: usize) {
        let ([a, b, c], join): (_, fn(Syntax, Syntax) -> Node) = match formula.node() {
            Node::Implies(a, rest) => match rest.node() {
                Node::Implies(b, c) => ([a, b, c], Node::Implies),
                _ => return,
            },
            Node::Iff(rest, c) => match rest.node() {
                Node::Iff(a, b) => ([a, b, c], Node::Iff),
                _ => return,
            },
            _ => return,
        };
        let (mut depth, mut arrows) = (0_usize, 0);
        for token in self.tokens.iter().take(self.at).skip(from) {
            match token.kind {
                Kind::Open(_) => depth += 1,
                Kind::Close(_) => depth = depth.saturating_sub(1),
                Kind::Implies | Kind::Arrow | Kind::Iff if depth == 0 => arrows += 1,
                _ => {}
            }
        }
        if arrows > 1 && b.any(|node| matches!(node, Node::Chain(..) | Node::In(..))) {
            let message = "A chain of arrows was read as logic has it: `a => (b => c)`, or `(a <=> b) <=> c`. To have each link checked, give it to `check_steps`.";
            let links = [(a, b), (b, c)].map(|(from, to)| join(from.clone(), to.clone()).into());
            self.notes.add(false, || {
                Trap::new(TrapCode::AmbiguousArgument, formula.span, message.into())
                    .or_else(formula.clone(), Node::And(links.into()).into())
            });
        }
    }
}

/// `3^(-1)`, or `1/2` but not `4/2`.
fn is_fraction(side: &Syntax) -> bool {
    match side.node() {
        Node::Negate(inner) => is_fraction(inner),
        Node::Power(_, exponent) => {
            matches!(exponent.node(), Node::Negate(size) if small_integer(size).is_some())
        }
        Node::Product(factors) => match factors.as_slice() {
            [top, bottom] if bottom.divides => small_integer(&top.value)
                .zip(small_integer(&bottom.value))
                .is_some_and(|(top, bottom)| !top.is_multiple_of(bottom)),
            _ => factors.iter().any(|factor| is_fraction(&factor.value)),
        },
        _ => false,
    }
}
