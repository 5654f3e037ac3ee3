//! What each name means, decided once for all the texts of a call.

use std::collections::{BTreeMap, BTreeSet};

use crate::callee::is_infinite;
use crate::lex::{Bracket, Kind, Token};
use crate::{Constant, Name, Node, Parsed, Syntax};

/// The meanings of a call's names. An answer is printed and read back in its call's scope.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// Names that a notebook defines as formulas with variables.
    pub(crate) formulas: BTreeSet<Name>,
    /// Names of constants that are variables in this call.
    shadowed: BTreeSet<Name>,
    /// Names whose subscripts are indices, so that `a_n` is `a(n)` rather than a variable.
    sequences: BTreeSet<Name>,
}

impl Scope {
    /// A value is put in while the text is read, and so would miss a formula that is written out later.
    pub(crate) fn refuse_formulas_in(
        &self,
        body: &Syntax,
        span: crate::Span,
    ) -> Result<(), Box<crate::fault::Fault>> {
        match self.formulas.iter().find(|name| body.mentions(name)) {
            Some(name) => Err(crate::fault::fault(
                span,
                format!("this notation puts no value into the defined formula `{name}`"),
                format!("write `evaluate({name}, x = 2)`, or define a function `{name}(x)`"),
            )),
            None => Ok(()),
        }
    }

    /// The constant that `name` means here, if any.
    pub(crate) fn constant(&self, name: &str) -> Option<Constant> {
        Constant::from_name(name).filter(|_| !self.shadowed.contains(name))
    }

    /// The sequence and the index that `name` stands for, if it is a term of one.
    pub(crate) fn term<'n>(&self, name: &'n str) -> Option<(&Name, &'n str)> {
        let (base, index) = name
            .rsplit_once('_')
            .filter(|_| !self.sequences.is_empty())?;
        let is_index = index.len() == 1 || index.bytes().all(|byte| byte.is_ascii_digit());
        self.sequences
            .get(base)
            .filter(|_| is_index)
            .map(|base| (base, index))
    }

    /// Makes `name` a variable. True if it was a constant until now.
    pub(crate) fn declare(&mut self, name: &Name) -> bool {
        Constant::from_name(name).is_some() && self.shadowed.insert(name.clone())
    }

    /// Declares every name that `syntax` binds or uses as a variable, and every sequence that it
    /// sums over. True if a name's meaning changed, so that the call must be read again.
    pub(crate) fn declare_all(&mut self, syntax: &Syntax) -> bool {
        let (mut changed, mut indices, mut subscripted) = (false, BTreeSet::new(), BTreeSet::new());
        syntax.walk(|syntax| {
            match syntax.node() {
                Node::Iterated { var, .. } => indices.extend([&**var]),
                Node::Limit { var, to, .. } if is_infinite(to) && matches!(&**var, "n" | "k") => {
                    indices.extend([&**var])
                }
                Node::Variable(name) => subscripted.extend(name.rsplit_once('_')),
                _ => {}
            }
            let name = match syntax.node() {
                Node::Variable(var) | Node::Derivative { var, .. } | Node::Integral { var, .. } => {
                    Some(var)
                }
                _ => syntax.binder().map(|(var, _)| var),
            };
            changed |= name.is_some_and(|name| self.declare(name));
        });
        for (base, _) in subscripted
            .into_iter()
            .filter(|(_, subscript)| indices.contains(subscript))
        {
            changed |= self.sequences.insert(base.into());
        }
        changed
    }

    /// Declares the sequence that an assumption such as `a_n = 2*n + 1` defines. True if it is new.
    pub(crate) fn declare_defined_sequence(&mut self, assumption: &Syntax) -> bool {
        if let Node::Chain(head, links) = assumption.node()
            && let (Node::Variable(name), [(crate::Relation::Equal, body)]) =
                (head.node(), &links[..])
            && let Some((base, index @ ("n" | "k"))) = name.rsplit_once('_')
        {
            return body.mentions(index)
                && !body.mentions(base)
                && self.sequences.insert(base.into());
        }
        false
    }

    /// The names of constants that are variables here.
    pub fn symbols(&self) -> impl Iterator<Item = &Name> {
        self.shadowed.iter()
    }

    /// Gives back to the constants the names that are gone from a call, now that it is `trees`.
    pub fn resettle<'s>(
        &mut self,
        is_gone: impl Fn(&Name) -> bool,
        trees: impl IntoIterator<Item = &'s Syntax>,
    ) {
        self.shadowed.retain(|name| !is_gone(name));
        for tree in trees {
            self.declare_all(tree);
        }
    }

    /// Declares the sequences that `tokens` index by a formula, as in `a_{n+1}`.
    pub(crate) fn declare_sequences(&mut self, tokens: &[Token]) {
        for pair in tokens
            .windows(2)
            .filter(|pair| pair[1].kind == Kind::Underscore)
        {
            self.sequences.extend(
                pair[0]
                    .kind
                    .name()
                    .filter(|name| name.len() == 1 || crate::spelling::is_greek(name))
                    .cloned(),
            );
        }
    }
}

/// Where a call has `dy/dx`, its bare `y` is `y(x)` too, as in `d/dx y^2 = 2y dy/dx`.
pub(crate) fn spell_out_dependence(parsed: &mut [Parsed], declared: &BTreeSet<Name>) {
    let (mut functions, mut independent) = (BTreeMap::new(), declared.clone());
    for source in parsed.iter() {
        source.syntax.walk(|syntax| {
            let Node::Derivative { body, var, .. } = syntax.node() else {
                return;
            };
            independent.insert(var.clone());
            if let Node::Unknown {
                name,
                primes: 0,
                args,
            } = body.node()
                && matches!(args.as_slice(), [only] if *only == Syntax::variable(var.clone()))
            {
                functions
                    .entry(name.clone())
                    .and_modify(|known: &mut Option<Syntax>| {
                        *known = known.take().filter(|known| known == body)
                    })
                    .or_insert(Some(body.clone()));
            }
        });
    }
    let functions: BTreeMap<_, _> = functions
        .into_iter()
        .filter_map(|(name, function)| Some((name, function?)))
        .filter(|(name, _)| !independent.contains(name))
        .collect();
    for source in parsed.iter_mut().filter(|_| !functions.is_empty()) {
        source.syntax = source.syntax.substitute(&functions);
        source
            .members
            .iter_mut()
            .for_each(|member| member.syntax = member.syntax.substitute(&functions));
    }
}

/// The letters that mean a function wherever a bracket follows, by custom.
pub(crate) fn is_function_letter(name: &str) -> bool {
    matches!(
        name,
        "f" | "g" | "h" | "F" | "G" | "H" | "phi" | "psi" | "Phi" | "Psi"
    )
}

/// How a call's tokens use each name. It tells the product `x(x+1)` from the call `f(x+1)`.
#[derive(Debug, Default)]
pub(crate) struct Usage {
    /// The declared variables, by their spelling.
    pub declared: BTreeMap<String, Name>,
    /// Declared, or seen with no bracket after it.
    pub variables: BTreeSet<Name>,
    /// Defined as functions, whatever else the call does with them.
    pub functions: BTreeSet<Name>,
    /// Seen with a prime or under a derivative: the unknown of a differential equation.
    pub differentiated: BTreeSet<Name>,
    /// Seen before one token in brackets, or before a list: `y(t)`, `u(x, t)`.
    pub applied: BTreeSet<Name>,
}

fn add(names: &mut BTreeSet<Name>, name: &Name) {
    if !names.contains(name) {
        names.insert(name.clone());
    }
}

impl Usage {
    pub fn record(&mut self, tokens: &[Token]) {
        let kind = |at: usize| tokens.get(at).map_or(&Kind::End, |token| &token.kind);
        for (at, token) in tokens.iter().enumerate() {
            let Some(name) = token.kind.name() else {
                continue;
            };
            let before = |back: usize| kind(at.wrapping_sub(back));
            if before(1).is_differential()
                && (*before(3) == Kind::Fraction || *before(2) == Kind::Divide)
                && matches!(kind(at + 1), Kind::Close(_) | Kind::Divide)
            {
                add(&mut self.differentiated, name);
            }
            match kind(at + 1) {
                Kind::Prime(_) => add(&mut self.differentiated, name),
                Kind::Caret
                    if is_function_letter(name) && power_before_bracket(&tokens[at + 1..]) => {}
                Kind::Open(Bracket::Round | Bracket::Square)
                    if *before(1) != Kind::Caret || name.len() > 1 || is_function_letter(name) =>
                {
                    if let ("diff", Some(unknown)) = (&**name, kind(at + 2).name())
                        && (*kind(at + 3) == Kind::Comma
                            || matches!(
                                (kind(at + 3), kind(at + 5)),
                                (Kind::Open(_), Kind::Close(_) | Kind::Comma)
                            ))
                    {
                        add(&mut self.differentiated, unknown);
                    }
                    let signed = usize::from(*kind(at + 2) == Kind::Minus);
                    if matches!(kind(at + 3 + signed), Kind::Close(_) | Kind::Comma) {
                        add(&mut self.applied, name);
                    }
                }
                _ => match leibniz_quotient(&tokens[at..]) {
                    Some((unknown, _)) => add(&mut self.differentiated, &unknown.into()),
                    None if at >= 2 && leibniz_quotient(&tokens[at - 2..]).is_some() => {}
                    None => add(&mut self.variables, name),
                },
            }
        }
    }
}

/// Whether `tokens` start as the `^{-1}(` of `f^{-1}(x)`, or the `^{(3)}(` of a derivative.
pub(crate) fn power_before_bracket(tokens: &[Token]) -> bool {
    let kinds: Vec<_> = tokens.iter().take(7).map(|token| &token.kind).collect();
    matches!(
        kinds.as_slice(),
        [
            Kind::Caret,
            Kind::Open(_),
            Kind::Minus,
            Kind::Value(_),
            Kind::Close(_),
            Kind::Open(Bracket::Round),
            ..
        ] | [
            Kind::Caret,
            Kind::Minus,
            Kind::Value(_),
            Kind::Open(Bracket::Round),
            ..
        ] | [
            Kind::Caret,
            Kind::Open(_),
            Kind::Open(Bracket::Round),
            _,
            Kind::Close(_),
            Kind::Close(_),
            Kind::Open(Bracket::Round)
        ]
    )
}

/// The `y` and `x` of plain text's `dy/dx`, if `tokens` start so.
pub(crate) fn leibniz_quotient(tokens: &[Token]) -> Option<(&str, &str)> {
    let [
        top,
        Token {
            kind: Kind::Divide, ..
        },
        bottom,
        ..,
    ] = tokens
    else {
        return None;
    };
    top.kind
        .differential_word()
        .zip(bottom.kind.differential_word())
}
