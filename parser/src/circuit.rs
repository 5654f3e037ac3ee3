//! Boolean formulas as programmers and circuit designers write them: `a & ~b | c`, `A'B + AB'`.
//!
//! ```text
//! choice  = formula ("?" choice ":" choice)?
//! formula = operands joined, loosest first, by: iff, implies, nand/nor/xnor, or, xor, and, ==
//! operand = not* (name | 0 | 1 | "(" choice ")") "'"*
//! ```

use std::collections::BTreeSet;

use crate::callee::small_integer;
use crate::fault::{Fallible, MAX_DEPTH, fault, too_deep};
use crate::lex::words::is_prose;
use crate::lex::{self, Bracket, Kind, Token};
use crate::{Dialect, Function, Name, Node, Parsed, Relation, Span, Syntax};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Join {
    Iff,
    Implies,
    Nand,
    Nor,
    Xnor,
    Or,
    Xor,
    And,
    Equal,
    Unequal,
}

#[derive(Clone, PartialEq, Eq)]
enum Piece {
    Atom(Syntax),
    Join(Join),
    Not,
    Prime,
    Open,
    Close,
    Then,
    Else,
}

/// `None` if `text` has no mark of this notation, or has something that is foreign to it.
pub(crate) fn read(
    text: &str,
    asked: Dialect,
    declared: &BTreeSet<Name>,
) -> Option<Fallible<Parsed>> {
    let (dialect, tokens) = match asked {
        Dialect::Wolfram | Dialect::Maxima => return None,
        _ if asked == Dialect::Latex || lex::latex::is_marked(text) => {
            (Dialect::Latex, lex::latex::tokens(text))
        }
        _ => (Dialect::Plain, lex::plain::tokens(text)),
    };
    let mut tokens = tokens.ok()?;
    tokens.retain(|token| !token.kind.is_layout());
    let notation = Notation::of(&tokens, text, dialect, declared)?;
    let mut pieces = Vec::new();
    for token in &tokens {
        notation.translate(token, &mut pieces)?;
    }
    let mut reader = Reader {
        text,
        pieces: &pieces,
        at: 0,
        depth: 0,
    };
    let syntax = check_carets(&tokens).and_then(|()| reader.whole());
    Some(syntax.map(|syntax| Parsed {
        syntax,
        members: Vec::new(),
        dialect,
        integers: Vec::new(),
        traps: Vec::new(),
        unit: None,
    }))
}

/// Logicians type `^` for "and". Beside an arrow, with no other "and" in sight, it may be that.
fn check_carets(tokens: &[Token]) -> Fallible<()> {
    let has = |kinds: &[Kind]| tokens.iter().any(|token| kinds.contains(&token.kind));
    match tokens.iter().find(|token| token.kind == Kind::Caret) {
        Some(caret) if has(&[Kind::Arrow, Kind::Implies, Kind::Iff]) && !has(&[Kind::And]) => {
            Err(fault(
                caret.span,
                "here `^` could be \"and\" or \"exclusive or\"",
                "write `and` or `xor`",
            ))
        }
        _ => Ok(()),
    }
}

fn gate(word: &str) -> Option<Join> {
    match word {
        "nand" | "NAND" | "↑" | "⊼" | r"\uparrow" | r"\barwedge" => Some(Join::Nand),
        "nor" | "NOR" | "↓" | "⊽" | r"\downarrow" => Some(Join::Nor),
        "xnor" | "XNOR" | "⊙" | r"\odot" => Some(Join::Xnor),
        _ => None,
    }
}

struct Notation<'a> {
    text: &'a str,
    is_latex: bool,
    declared: &'a BTreeSet<Name>,
    /// Sums and products: operands side by side are joined by "and", and `=` is loosest.
    is_algebra: bool,
    /// `AB` is `A and B`.
    splits_words: bool,
}

impl<'a> Notation<'a> {
    fn of(
        tokens: &[Token],
        text: &'a str,
        dialect: Dialect,
        declared: &'a BTreeSet<Name>,
    ) -> Option<Self> {
        let mut notation = Self {
            text,
            is_latex: dialect == Dialect::Latex,
            declared,
            is_algebra: false,
            splits_words: false,
        };
        notation.is_algebra = tokens.iter().any(|token| {
            matches!(
                token.kind,
                Kind::Plus | Kind::Times | Kind::Prime(_) | Kind::Apply(Function::Conjugate)
            ) || notation.under_bar(token).is_some()
        });
        let is_marked = tokens.iter().any(|token| {
            let word = notation.written(token);
            matches!(token.kind, Kind::Bar | Kind::Caret) || word == "?" || gate(word).is_some()
        });
        notation.splits_words = notation.is_algebra && notation.has_products_of_letters(tokens);
        (notation.is_algebra || is_marked).then_some(notation)
    }

    fn written<'t>(&self, token: &'t Token) -> &'t str
    where
        'a: 't,
    {
        match &token.kind {
            Kind::Text(word) | Kind::Word(word) => word,
            _ => self
                .text
                .get(token.span.start..token.span.end)
                .unwrap_or_default(),
        }
    }

    /// The `A` of `\overline{A}`.
    fn under_bar(&self, token: &Token) -> Option<String> {
        let name = token.kind.name().filter(|name| name.contains("_bar"))?;
        self.written(token)
            .starts_with('\\')
            .then(|| name.replacen("_bar", "", 1))
    }

    fn may_split(&self, word: &str) -> bool {
        word.bytes().all(|byte| byte.is_ascii_alphabetic()) && !self.declared.contains(word)
            || word.len() == 1
    }

    /// Whether no "and" is written, and the letters are a run of the alphabet, as in `AB + CD`, or
    /// are capitals of which some plainly multiply, as in `S'A + SB`.
    fn has_products_of_letters(&self, tokens: &[Token]) -> bool {
        let words: Vec<&str> = tokens
            .iter()
            .filter(|token| matches!(token.kind, Kind::Word(_) | Kind::Prose))
            .map(|token| self.written(token))
            .filter(|word| self.may_split(word) && gate(word).is_none())
            .collect();
        let letters: BTreeSet<u8> = words.iter().flat_map(|word| word.bytes()).collect();
        let is_run = letters
            .first()
            .zip(letters.last())
            .is_some_and(|(first, last)| usize::from(last - first) < letters.len());
        let multiplies = tokens.windows(2).any(|pair| {
            matches!(pair[0].kind, Kind::Prime(_))
                && matches!(pair[1].kind, Kind::Word(_))
                && !pair[1].spaced
        });
        !tokens
            .iter()
            .any(|token| matches!(token.kind, Kind::And | Kind::Times))
            && (is_run || multiplies && words.iter().all(|word| word.len() <= 3))
    }

    fn translate(&self, token: &Token, pieces: &mut Vec<(Piece, Span)>) -> Option<()> {
        let span = token.span;
        let word = self.written(token);
        let is_double_bar = token.kind == Kind::Bar
            && pieces
                .last()
                .is_some_and(|(_, last)| last.end == span.start && last.quote(self.text) == "|");
        let mut push = |piece: Piece| {
            let follows = matches!(
                pieces.last(),
                Some((Piece::Atom(_) | Piece::Close | Piece::Prime, _))
            );
            if self.is_algebra
                && follows
                && matches!(piece, Piece::Atom(_) | Piece::Open | Piece::Not)
            {
                pieces.push((Piece::Join(Join::And), span));
            }
            pieces.push((piece, span));
        };
        let variable = |name: &str| Syntax::variable(name).at(span);
        let letters = |word: &str| {
            word.chars()
                .map(|letter| variable(&letter.to_string()))
                .collect::<Vec<_>>()
        };
        if let Some(gate) = gate(word) {
            push(Piece::Join(gate));
            return Some(());
        }
        if let Some(name) = self.under_bar(token) {
            let is_product = name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_uppercase());
            push(Piece::Not);
            push(Piece::Atom(if is_product {
                Syntax::new(Node::And(letters(&name)), span)
            } else {
                variable(&name)
            }));
            return Some(());
        }
        match &token.kind {
            Kind::Word(_) | Kind::Prose if self.splits_words && self.may_split(word) => {
                letters(word).into_iter().map(Piece::Atom).for_each(push)
            }
            Kind::Word(_) | Kind::Prose if is_prose(word) => return None,
            Kind::Word(_) | Kind::Prose => push(Piece::Atom(variable(word))),
            Kind::Letter(name) => push(Piece::Atom(variable(name))),
            Kind::Value(value) => push(Piece::Atom(match value.node() {
                Node::Boolean(_) => value.clone(),
                _ => Syntax::new(
                    Node::Boolean(
                        small_integer(value).filter(|bit| *bit < 2 && word.len() == 1)? == 1,
                    ),
                    span,
                ),
            })),
            Kind::Bar if is_double_bar => pieces.last_mut()?.1.end = span.end,
            Kind::Prime(count) => (0..*count).for_each(|_| push(Piece::Prime)),
            Kind::Open(Bracket::Round | Bracket::Group | Bracket::Frame) => push(Piece::Open),
            Kind::Close(Bracket::Round | Bracket::Group | Bracket::Frame) => push(Piece::Close),
            Kind::Not | Kind::Bang | Kind::Apply(Function::Conjugate) => push(Piece::Not),
            Kind::Stray if word == "?" => push(Piece::Then),
            Kind::Colon if word == ":" => push(Piece::Else),
            kind => push(Piece::Join(match kind {
                Kind::And | Kind::Times => Join::And,
                Kind::Or | Kind::Plus | Kind::Bar => Join::Or,
                Kind::Xor => Join::Xor,
                Kind::Caret if !self.is_latex && word == "^" => Join::Xor,
                Kind::Implies | Kind::Arrow => Join::Implies,
                Kind::Iff | Kind::Congruent => Join::Iff,
                Kind::Relation(Relation::Equal) if self.is_algebra || word == "=" => Join::Iff,
                Kind::Relation(Relation::Equal) => Join::Equal,
                Kind::Relation(Relation::NotEqual) if !self.is_algebra => Join::Unequal,
                _ => return None,
            })),
        }
        Some(())
    }
}

struct Reader<'a> {
    text: &'a str,
    pieces: &'a [(Piece, Span)],
    at: usize,
    depth: usize,
}

fn not(formula: Syntax) -> Syntax {
    Node::Not(formula).into()
}

impl Reader<'_> {
    fn next(&self) -> Option<&Piece> {
        self.pieces.get(self.at).map(|(piece, _)| piece)
    }

    fn span(&self) -> Span {
        self.pieces
            .get(self.at)
            .or(self.pieces.last())
            .map_or_else(Span::default, |(_, span)| *span)
    }

    fn eat(&mut self, piece: &Piece) -> bool {
        let found = self.next() == Some(piece);
        self.at += usize::from(found);
        found
    }

    fn missing<T>(&self, what: &str) -> Fallible<T> {
        let side = if self.next().is_some() {
            "before"
        } else {
            "after"
        };
        let problem = format!(
            "{what} is missing {side} `{}`",
            self.span().quote(self.text)
        );
        Err(fault(self.span(), problem, "add it, or check the brackets"))
    }

    fn descend(&mut self) -> Fallible<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            Err(too_deep(self.span()))
        } else {
            Ok(())
        }
    }

    fn whole(&mut self) -> Fallible<Syntax> {
        let formula = self.choice()?;
        match self.next() {
            None => Ok(formula),
            Some(Piece::Close) => self.missing("`(`"),
            Some(_) => self.missing("a connective"),
        }
    }

    fn choice(&mut self) -> Fallible<Syntax> {
        let depth = self.depth;
        self.descend()?;
        let (mut formula, _) = self.tighter_than(None)?;
        if self.next() == Some(&Piece::Then) {
            if !formula.is_small() {
                return Err(fault(
                    self.span(),
                    "the condition of this `?` is too long",
                    "write the choice with `and` and `or`",
                ));
            }
            self.at += 1;
            let yes = Node::And(vec![formula.clone(), self.choice()?]);
            if !self.eat(&Piece::Else) {
                return self.missing("`:`");
            }
            let no = Node::And(vec![not(formula), self.choice()?]);
            formula = Node::Or(vec![yes.into(), no.into()]).into();
        }
        self.depth = depth;
        Ok(formula)
    }

    /// A formula, and whether it has a connective outside all brackets.
    fn tighter_than(&mut self, floor: Option<Join>) -> Fallible<(Syntax, bool)> {
        let depth = self.depth;
        let (mut left, mut is_joined) = (self.operand()?, false);
        while let Some(&Piece::Join(join)) = self.next()
            && Some(join) > floor
        {
            let span = self.span();
            self.at += 1;
            // An implication groups to the right.
            let below = if join == Join::Implies {
                self.descend()?;
                Join::Iff
            } else {
                join
            };
            let (right, is_compound) = self.tighter_than(Some(below))?;
            if matches!(join, Join::Nand | Join::Nor | Join::Xnor) && (is_joined || is_compound) {
                let problem = format!("`{}` has no agreed precedence", span.quote(self.text));
                return Err(fault(
                    span,
                    problem,
                    "put brackets around it and its two operands",
                ));
            }
            let mut operands = vec![left.clone(), right.clone()];
            while matches!(join, Join::And | Join::Or | Join::Xor) && self.eat(&Piece::Join(join)) {
                operands.push(self.tighter_than(Some(join))?.0);
            }
            if is_joined {
                self.descend()?;
            }
            is_joined = true;
            left = match join {
                Join::Iff | Join::Equal => Node::Iff(left, right).into(),
                Join::Implies => Node::Implies(left, right).into(),
                Join::Nand => not(Node::And(operands).into()),
                Join::Nor => not(Node::Or(operands).into()),
                Join::Xnor => not(Node::Xor(operands).into()),
                Join::Or => Node::Or(operands).into(),
                Join::Xor | Join::Unequal => Node::Xor(operands).into(),
                Join::And => Node::And(operands).into(),
            };
        }
        self.depth = depth;
        Ok((left, is_joined))
    }

    fn operand(&mut self) -> Fallible<Syntax> {
        let mut negated = false;
        while self.eat(&Piece::Not) {
            negated = !negated;
        }
        let operand = if let Some(Piece::Atom(atom)) = self.next() {
            atom.clone()
        } else if self.eat(&Piece::Open) {
            let inner = self.choice()?;
            match self.next() {
                Some(Piece::Close) => inner,
                Some(_) => return self.missing("a connective"),
                None => return self.missing("`)`"),
            }
        } else {
            return self.missing("an operand");
        };
        self.at += 1;
        while self.eat(&Piece::Prime) {
            negated = !negated;
        }
        Ok(if negated { not(operand) } else { operand })
    }
}
