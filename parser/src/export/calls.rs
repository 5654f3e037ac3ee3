//! Known and unknown functions, in each target's spelling.

use super::Target::{C, Maxima, Python, Rust, Sympy, Wolfram};
use super::printer::{Hold, Printer, Text, Written, lacks};
use super::vocabulary::{self, Spelling};
use crate::callee::small_integer;
use crate::{Function, Name, Node, Syntax};

impl Printer<'_> {
    /// Rust calls a method only on a value whose type it already knows, as it does a variable's.
    pub(super) fn method(
        &mut self,
        name: &str,
        receiver: &Syntax,
        mut rest: Vec<String>,
    ) -> Written {
        let code = self.write(receiver)?.code;
        if matches!(receiver.node(), Node::Variable(_)) {
            return Ok(Text::atom(format!("{code}.{name}({})", rest.join(", "))));
        }
        rest.insert(0, code);
        Ok(Text::atom(format!("f64::{name}({})", rest.join(", "))))
    }

    pub(super) fn call(&mut self, function: Function, args: &[Syntax]) -> Written {
        let (target, are_counts) = (
            self.target,
            args.iter().all(|arg| small_integer(arg).is_some()),
        );
        let in_cmath = vocabulary::for_complex_numbers(function)
            .filter(|_| self.is_complex && target == Python);
        let spelling = match (function, target, args) {
            _ if in_cmath.is_some() => in_cmath.map(Spelling::Name),
            (Function::Log, Python | C | Rust, [x, base])
                if matches!(small_integer(base), Some(2 | 10)) =>
            {
                let names = if target == Python {
                    ["math.log2", "math.log10"]
                } else {
                    ["log2", "log10"]
                };
                return self.named_call(
                    names[usize::from(small_integer(base) == Some(10))],
                    std::slice::from_ref(x),
                );
            }
            (Function::RealRoot, Python | C | Rust | Maxima, [_, index])
                if small_integer(index).is_some() =>
            {
                let is_odd = small_integer(index).is_some_and(|index| index % 2 == 1);
                Some(Spelling::Formula(if is_odd {
                    "sign(a)*abs(a)^(1/b)"
                } else {
                    "a^(1/b)"
                }))
            }
            (Function::Min | Function::Max, C | Rust, [_, _, _, ..]) => {
                let part = |half: &[Syntax]| {
                    if let [only] = half {
                        only.clone()
                    } else {
                        Syntax::call(function, half)
                    }
                };
                let (left, right) = args.split_at(args.len() / 2);
                return self.call(function, &[part(left), part(right)]);
            }
            (Function::Mod, Python, [a, b]) => {
                let (a, b) = (
                    self.write(a)?.within(Hold::Product),
                    self.write(b)?.within(Hold::Product),
                );
                // A sign before it must not attach to `a` alone.
                return Ok(Text::new(format!("{a} % {b}"), Hold::Relation));
            }
            (Function::Re | Function::Im | Function::Conjugate, Python, [z]) => {
                let member = match function {
                    Function::Re => "real",
                    Function::Im => "imag",
                    _ => "conjugate()",
                };
                return Ok(Text::atom(format!(
                    "{}.{member}",
                    self.write(z)?.within(Hold::Atom)
                )));
            }
            (Function::Sign, Python, _) if self.is_complex => {
                Some(Spelling::Formula("piecewise((0, a = 0), (a/abs(a), true))"))
            }
            (Function::Factorial, Python, _) if are_counts => {
                Some(Spelling::Name("math.factorial"))
            }
            (Function::Binomial, Python, _) if are_counts => Some(Spelling::Name("math.comb")),
            (Function::Gcd, Sympy | Maxima, [_, _]) if are_counts => Some(Spelling::Name("gcd")),
            (Function::Lcm, Sympy | Maxima, [_, _]) if are_counts => Some(Spelling::Name("lcm")),
            _ => vocabulary::spelling(function, args.len(), target),
        };
        match (spelling, args) {
            (Some(Spelling::Name(name @ ("hyper" | "hypergeometric"))), _) => {
                let args = self.all(args)?;
                Ok(self.applied(
                    name,
                    &[
                        format!("[{}]", args[..2].join(", ")),
                        format!("[{}]", args[2]),
                        args[3].clone(),
                    ],
                ))
            }
            (Some(Spelling::Name(name @ ("li" | "psi"))), [order, x]) => Ok(Text::atom(format!(
                "{}[{}]({})",
                self.word(name),
                self.write(order)?.code,
                self.write(x)?.code
            ))),
            (Some(Spelling::Name(name)), _) => self.named_call(name, args),
            (Some(Spelling::Reversed(name)), _) => self.call_of(name, args.iter().rev()),
            (Some(Spelling::Formula(formula)), _) => self.by_formula(formula, args),
            (None, _) => lacks(format!("the function `{}`", function.name())),
        }
    }

    fn named_call(&mut self, name: &'static str, args: &[Syntax]) -> Written {
        match args {
            [receiver, rest @ ..] if self.target == Rust => {
                let rest = self.all(rest)?;
                self.method(name, receiver, rest)
            }
            _ => self.call_of(name, args),
        }
    }

    pub(super) fn unknown(&mut self, name: &Name, primes: u32, args: &[Syntax]) -> Written {
        if self.target.is_numeric() {
            return lacks(format!("the unknown function `{name}`"));
        }
        if primes > 0 && self.target != Wolfram {
            let Some([Node::Variable(var)]) = <&[Syntax; 1]>::try_from(args)
                .ok()
                .map(|[arg]| [arg.node()])
            else {
                return lacks(format!("primes with no variable; write `{name}'(x)`"));
            };
            let body = Node::Unknown {
                name: name.clone(),
                primes: 0,
                args: args.to_vec(),
            }
            .into();
            return self.write(
                &Node::Derivative {
                    body,
                    var: var.clone(),
                    order: primes,
                }
                .into(),
            );
        }
        let (head, args) = (
            self.identifiers.of(name).to_owned() + &"'".repeat(primes as usize),
            self.all(args)?.join(", "),
        );
        Ok(Text::atom(match self.target {
            Wolfram if args.is_empty() => head,
            Wolfram => format!("{head}[{args}]"),
            _ => format!("{head}({args})"),
        }))
    }
}
