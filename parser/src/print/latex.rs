//! LaTeX that renders with amsmath, and reads back to the same value.

use super::{Binding, binding, split_sign, starts_with_sign};
use crate::spelling::is_greek;
use crate::{Composite, Constant, Factor, Function, Node, Relation, Side, Syntax};

/// `syntax` as LaTeX, with no `$` around it.
pub fn latex(syntax: &Syntax) -> String {
    let mut printer = Printer::default();
    printer.write(syntax);
    printer.out
}

#[derive(Default)]
struct Printer {
    out: String,
}

fn name(name: &str) -> String {
    let word = |word: &str, upright: &str| match word {
        _ if is_greek(word) || matches!(word, "hbar" | "ell") => format!("\\{word}"),
        _ if word.len() == 1 || word.bytes().all(|byte| byte.is_ascii_digit()) => word.to_owned(),
        _ => format!("\\{upright}{{{}}}", word.replace('_', "\\_")),
    };
    match name.split_once('_') {
        Some((base, accent @ ("hat" | "tilde"))) if base.len() == 1 || is_greek(base) => {
            format!("\\{accent}{{{}}}", word(base, "mathit"))
        }
        Some((base, subscript)) => {
            format!("{}_{{{}}}", word(base, "mathit"), word(subscript, "mathrm"))
        }
        None => word(name, "mathit"),
    }
}

fn command(function: Function) -> Option<&'static str> {
    Some(match function {
        Function::Log => r"\ln",
        Function::Sin => r"\sin",
        Function::Cos => r"\cos",
        Function::Tan => r"\tan",
        Function::Cot => r"\cot",
        Function::Sec => r"\sec",
        Function::Csc => r"\csc",
        Function::Asin => r"\arcsin",
        Function::Acos => r"\arccos",
        Function::Atan => r"\arctan",
        Function::Sinh => r"\sinh",
        Function::Cosh => r"\cosh",
        Function::Tanh => r"\tanh",
        Function::Coth => r"\coth",
        Function::Exp => r"\exp",
        Function::Arg => r"\arg",
        Function::Min => r"\min",
        Function::Max => r"\max",
        Function::Gcd => r"\gcd",
        Function::Gamma => r"\Gamma",
        Function::Zeta => r"\zeta",
        _ => return None,
    })
}

/// Whether it reaches as far right as it can, like `\sum`, and so needs brackets in a product.
fn is_open_ended(syntax: &Syntax) -> bool {
    matches!(
        syntax.node(),
        Node::Derivative { .. }
            | Node::Integral { .. }
            | Node::Limit { .. }
            | Node::Iterated { .. }
    )
}

fn rows(items: &[Syntax]) -> Option<Vec<&[Syntax]>> {
    let rows = items.iter().map(|row| match row.node() {
        Node::List(entries) if !entries.is_empty() => Some(entries.as_slice()),
        _ => None,
    });
    rows.collect::<Option<Vec<_>>>()
        .filter(|rows| !rows.is_empty())
}

impl Printer {
    fn text(&mut self, text: &str) {
        self.out.push_str(text);
    }

    /// Writes `pattern`, with the next of `parts` for each `#`.
    fn fill<'s>(&mut self, pattern: &str, parts: impl IntoIterator<Item = &'s Syntax>) {
        let mut parts = parts.into_iter();
        for piece in pattern.split('#') {
            self.text(piece);
            if let Some(part) = parts.next() {
                self.write(part);
            }
        }
    }

    fn bracket_if(&mut self, bracketed: bool, syntax: &Syntax) {
        self.fill(if bracketed { r"\left(#\right)" } else { "#" }, [syntax]);
    }

    fn within(&mut self, place: Binding, syntax: &Syntax) {
        self.bracket_if(
            binding(syntax) <= place || place >= Binding::Signed && is_open_ended(syntax),
            syntax,
        );
    }

    fn list<'s>(
        &mut self,
        open: &str,
        items: impl IntoIterator<Item = &'s Syntax>,
        between: &str,
        close: &str,
    ) {
        self.text(open);
        for (at, item) in items.into_iter().enumerate() {
            self.text(if at > 0 { between } else { "" });
            self.write(item);
        }
        self.text(close);
    }

    fn arguments<'s>(&mut self, args: impl IntoIterator<Item = &'s Syntax>) {
        self.list(r"\left(", args, ", ", r"\right)");
    }

    fn operator<'s>(&mut self, name: &str, args: impl IntoIterator<Item = &'s Syntax>) {
        self.text(&format!(r"\operatorname{{{}}}", name.replace('_', r"\_")));
        self.arguments(args);
    }

    fn joined<'s>(
        &mut self,
        items: impl IntoIterator<Item = &'s Syntax>,
        operator: &str,
        place: Binding,
    ) {
        for (at, item) in items.into_iter().enumerate() {
            self.text(if at > 0 { operator } else { "" });
            self.within(place, item);
        }
    }

    fn term(&mut self, term: &Syntax, first: bool) {
        let split = split_sign(term);
        self.text(match (&split, first) {
            (None, true) => "",
            (None, false) => " + ",
            (Some(('-', _)), true) => "-",
            (Some(('-', _)), false) => " - ",
            (Some(('±', _)), true) => r"\pm ",
            (Some(('±', _)), false) => r" \pm ",
            (Some(_), true) => r"\mp ",
            (Some(_), false) => r" \mp ",
        });
        let rest = split.as_ref().map_or(term, |(_, rest)| rest);
        let continues = first && split.is_none() && binding(rest) == Binding::Sum;
        self.bracket_if(
            !continues && binding(rest) <= Binding::Sum || starts_with_sign(rest),
            rest,
        );
    }

    fn product(&mut self, factors: &[Factor]) {
        let side = |divides| {
            factors
                .iter()
                .filter(|factor| factor.divides == divides)
                .map(|factor| &factor.value)
                .collect::<Vec<_>>()
        };
        let (mut above, below) = (side(false), side(true));
        if below.is_empty() {
            return self.juxtapose(&above);
        }
        if above.len() > 1 && *above[0] == Syntax::integer(1) {
            above.remove(0);
        }
        for (opening, side) in [(r"\frac{", above), ("}{", below)] {
            self.text(opening);
            match side.as_slice() {
                [only] => self.write(only),
                several => self.juxtapose(several),
            }
        }
        self.text("}");
    }

    /// Factors side by side, with a dot only where that would read as something else.
    fn juxtapose(&mut self, factors: &[&Syntax]) {
        for (at, factor) in factors.iter().enumerate() {
            let start = self.out.len();
            self.bracket_if(
                binding(factor) <= Binding::Signed
                    || starts_with_sign(factor)
                    || is_open_ended(factor),
                factor,
            );
            if at == 0 {
                continue;
            }
            let (before, written) = self.out.split_at(start);
            let opens = written.starts_with(r"\left(") || written.starts_with(r"\left[");
            let after_name = matches!(
                last_factor(factors[at - 1]).node(),
                Node::Variable(_) | Node::Unknown { .. }
            );
            let dotted = written.starts_with(|first: char| first.is_ascii_digit())
                || written.starts_with(r"\frac")
                || opens && after_name
                || before.ends_with('d')
                || before.ends_with(r"\Delta");
            self.out
                .insert_str(start, if dotted { r" \cdot " } else { " " });
        }
    }

    fn power(&mut self, base: &Syntax, exponent: &Syntax) {
        if let (Node::Call(function, args), Node::Number(_)) = (base.node(), exponent.node())
            && let Some(command) = function.inverse().and(command(*function))
        {
            self.text(command);
            self.fill("^{#}", [exponent]);
            return self.arguments(args);
        }
        let raised = match base.node() {
            Node::Number(number) => number.mantissa_and_exponent().1 != 0,
            Node::Call(function, _) => matches!(
                function,
                Function::Exp | Function::Log | Function::Factorial | Function::Factorial2
            ),

            Node::Unknown { args, .. } => args.is_empty(),
            _ => false,
        };
        self.bracket_if(
            raised || binding(base) <= Binding::Power || is_open_ended(base),
            base,
        );
        self.fill("^{#}", [exponent]);
    }

    fn call(&mut self, function: Function, args: &[Syntax]) {
        let pattern = match (function, args) {
            (Function::Sqrt, _) => r"\sqrt{#}",
            (Function::Cbrt, _) => r"\sqrt[3]{#}",
            (Function::RealRoot, [x, n]) => return self.fill(r"\sqrt[#]{#}", [n, x]),
            (Function::Exp, _) => "e^{#}",
            (Function::Log, [x, base]) => return self.fill(r"\log_{#}\left(#\right)", [base, x]),
            (Function::Abs, _) => r"\left|#\right|",
            (Function::Floor, _) => r"\left\lfloor #\right\rfloor",
            (Function::Ceiling, _) => r"\left\lceil #\right\rceil",
            (Function::Conjugate, [z])
                if matches!(z.node(), Node::Sum(_))
                    || matches!(z.node(), Node::Variable(z) if matches!(&**z, "z" | "w")) =>
            {
                r"\overline{#}"
            }
            (Function::Binomial, _) => r"\binom{#}{#}",
            (Function::Factorial | Function::Factorial2, [n]) => {
                self.bracket_if(
                    !matches!(
                        n.node(),
                        Node::Variable(_) | Node::Number(crate::Number { exponent: 0, .. })
                    ),
                    n,
                );
                return self.text(if function == Function::Factorial {
                    "!"
                } else {
                    "!!"
                });
            }
            _ => {
                let Some(command) = command(function) else {
                    return self.operator(function.name(), args);
                };
                self.text(command);
                return self.arguments(args);
            }
        };
        self.fill(pattern, args);
    }

    /// The operand of `\sum`, `\lim`, `\int` or a derivative.
    fn body(&mut self, body: &Syntax) {
        self.text(" ");
        self.bracket_if(
            binding(body) <= Binding::Signed || starts_with_sign(body),
            body,
        );
    }

    fn write(&mut self, syntax: &Syntax) {
        match syntax.node() {
            Node::Number(number) => match number.mantissa_and_exponent() {
                (mantissa, 0) => self.text(&mantissa),
                (mantissa, exponent) => self.text(&format!(r"{mantissa} \times 10^{{{exponent}}}")),
            },
            Node::Constant(constant) => self.text(match constant {
                Constant::Pi => r"\pi",
                Constant::E => "e",
                Constant::I => "i",
                Constant::EulerGamma => r"\mathrm{EulerGamma}",
                Constant::Catalan => r"\mathrm{Catalan}",
                Constant::Infinity => r"\infty",
            }),
            Node::Boolean(truth) => self.text(if *truth {
                r"\mathrm{true}"
            } else {
                r"\mathrm{false}"
            }),
            Node::Variable(variable) => self.text(&name(variable)),
            Node::Sum(terms) => terms
                .iter()
                .enumerate()
                .for_each(|(at, term)| self.term(term, at == 0)),
            Node::Product(factors) if !starts_with_sign(syntax) => self.product(factors),
            Node::Product(_) | Node::Negate(_) | Node::PlusMinus(_) => self.term(syntax, true),
            Node::Power(base, exponent) => self.power(base, exponent),
            Node::Call(function, args) => self.call(*function, args),
            Node::Composite(Composite::Det, args) => self.fill(r"\det\left(#\right)", args),
            Node::Composite(Composite::Norm, args) => self.fill(r"\left\|#\right\|", args),
            Node::Composite(composite, args) => self.operator(composite.name(), args),
            Node::Unknown {
                name: unknown,
                primes,
                args,
            } => {
                self.text(&name(unknown));
                self.text(&"'".repeat(*primes as usize));
                if !args.is_empty() {
                    self.arguments(args);
                }
            }
            Node::Piecewise(pieces) => {
                self.text(r"\begin{cases} ");
                for (at, (value, when)) in pieces.iter().enumerate() {
                    self.text(if at > 0 { r" \\ " } else { "" });
                    match when.node() {
                        Node::Boolean(true) => self.fill(r"# & \text{otherwise}", [value]),
                        _ => self.fill(r"# & \text{if } #", [value, when]),
                    }
                }
                self.text(r" \end{cases}");
            }
            Node::Derivative { body, var, order } => {
                let power = if *order == 1 {
                    String::new()
                } else {
                    format!("^{{{order}}}")
                };
                self.text(&format!(r"\frac{{d{power}}}{{d{}{power}}}", name(var)));
                self.body(body);
            }
            Node::Integral { body, var, bounds } => {
                match bounds {
                    Some((from, to)) => self.fill(r"\int_{#}^{#}", [from, to]),
                    None => self.text(r"\int"),
                }
                self.body(body);
                self.text(&format!(r" \, d{}", name(var)));
            }
            Node::Limit {
                body,
                var,
                to,
                side,
            } => {
                self.text(&format!(r"\lim_{{{} \to ", name(var)));
                self.bracket_if(*side != Side::Both && binding(to) != Binding::Atom, to);
                self.text(match side {
                    Side::Both => "}",
                    Side::Left => "^{-}}",
                    Side::Right => "^{+}}",
                });
                self.body(body);
            }
            Node::Iterated {
                body,
                var,
                from,
                to,
                product,
            } => {
                self.text(if *product { r"\prod_{" } else { r"\sum_{" });
                self.text(&name(var));
                self.fill("=#}^{#}", [from, to]);
                self.body(body);
            }
            Node::RootOf {
                polynomial,
                var,
                index,
            } => self.operator(
                "root_of",
                [
                    polynomial,
                    &Syntax::variable(var.clone()),
                    &Syntax::integer((*index).into()),
                ],
            ),
            Node::RootSum {
                polynomial,
                var,
                body,
            } => self.operator(
                "root_sum",
                [polynomial, &Syntax::variable(var.clone()), body],
            ),
            Node::Chain(first, links) => {
                self.within(Binding::Relation, first);
                for (relation, next) in links {
                    self.text(match relation {
                        Relation::Equal => " = ",
                        Relation::NotEqual => r" \neq ",
                        Relation::Less => " < ",
                        Relation::LessEqual => r" \leq ",
                        Relation::Greater => " > ",
                        Relation::GreaterEqual => r" \geq ",
                        Relation::Approx => r" \approx ",
                    });
                    self.within(Binding::Relation, next);
                }
            }
            Node::In(element, set) => self.joined([element, set], r" \in ", Binding::Relation),
            Node::Not(inner) => {
                self.text(r"\lnot ");
                self.within(Binding::Relation, inner);
            }
            Node::And(items) => self.joined(items, r" \land ", Binding::And),
            Node::Or(items) => self.joined(items, r" \lor ", Binding::And),
            Node::Xor(items) => self.joined(items, r" \oplus ", Binding::And),
            Node::Implies(a, b) => self.joined([a, b], r" \implies ", Binding::Implies),
            Node::Iff(a, b) => self.joined([a, b], r" \iff ", Binding::Implies),
            Node::List(items) => match rows(items) {
                Some(rows) => {
                    self.text(r"\begin{pmatrix}");
                    for (at, row) in rows.into_iter().enumerate() {
                        self.list(if at > 0 { r"\\ " } else { " " }, row, " & ", " ");
                    }
                    self.text(r"\end{pmatrix}");
                }
                None => self.list(
                    r"\left[",
                    items,
                    ", ",
                    if items.len() == 1 {
                        r",\right]"
                    } else {
                        r"\right]"
                    },
                ),
            },
            Node::Tuple(items) => self.list(
                r"\left(",
                items,
                ", ",
                if items.len() == 1 {
                    r",\right)"
                } else {
                    r"\right)"
                },
            ),
            Node::Set(items) if items.is_empty() => self.text(r"\emptyset"),
            Node::Set(items) => self.list(r"\left\{", items, ", ", r"\right\}"),
            Node::Interval {
                low,
                high,
                low_closed,
                high_closed,
            } => self.list(
                if *low_closed { r"\left[" } else { r"\left(" },
                [low, high],
                ", ",
                if *high_closed { r"\right]" } else { r"\right)" },
            ),
            Node::Union(items) => self.joined(items, r" \cup ", Binding::Intersection),
            Node::Intersection(items) => self.joined(items, r" \cap ", Binding::Intersection),
            Node::Without(a, b) => self.joined([a, b], r" \setminus ", Binding::Intersection),
            Node::NumberSet(set) => self.text(&format!(r"\mathbb{{{}}}", set.names().0)),
        }
    }
}

fn last_factor(syntax: &Syntax) -> &Syntax {
    match syntax.node() {
        Node::Product(factors) => factors
            .last()
            .map_or(syntax, |last| last_factor(&last.value)),
        _ => syntax,
    }
}
