//! What each LaTeX command means.

use super::Lexer;
use super::names::letter;
use crate::callee::Callee;
use crate::fault::Fallible;
use crate::lex::symbols::symbol;
use crate::lex::{Bracket, Kind};
use crate::{Function, Relation};

/// Commands that are another spelling of a symbol.
const SYMBOLS: &[(&str, &[&str])] = &[
    ("*", &["cdot", "times", "ast", "cdotp", "bullet"]),
    ("/", &["div", "slash"]),
    ("±", &["pm"]),
    ("∓", &["mp"]),
    ("≤", &["le", "leq", "leqslant", "leqq"]),
    ("≥", &["ge", "geq", "geqslant", "geqq"]),
    ("<", &["lt"]),
    (">", &["gt"]),
    ("≠", &["ne", "neq"]),
    ("≈", &["approx", "simeq", "doteq"]),
    ("≡", &["equiv"]),
    ("≢", &["nequiv"]),
    ("∤", &["nmid"]),
    ("∀", &["forall"]),
    ("∈", &["in"]),
    ("∉", &["notin"]),
    ("∪", &["cup"]),
    ("∩", &["cap"]),
    ("∖", &["setminus", "backslash", "smallsetminus"]),
    ("∅", &["emptyset", "varnothing"]),
    ("¬", &["neg", "lnot"]),
    ("∧", &["land", "wedge", "&"]),
    ("∨", &["lor", "vee"]),
    ("⊕", &["oplus", "veebar"]),
    (
        "⇒",
        &["implies", "Rightarrow", "Longrightarrow", "therefore"],
    ),
    (
        "⇔",
        &[
            "iff",
            "Leftrightarrow",
            "Longleftrightarrow",
            "leftrightarrow",
        ],
    ),
    ("→", &["to", "rightarrow", "longrightarrow"]),
    ("∞", &["infty"]),
    ("⊤", &["top", "intercal"]),
    ("⊥", &["bot"]),
    ("°", &["degree", "textdegree"]),
    ("%", &["%"]),
    ("$", &["$", "textdollar"]),
    ("€", &["euro"]),
    ("£", &["pounds"]),
    ("'", &["prime"]),
    (":", &["colon"]),
    ("{", &["{", "lbrace"]),
    ("}", &["}", "rbrace"]),
    ("[", &["lbrack"]),
    ("]", &["rbrack"]),
    ("⌊", &["lfloor"]),
    ("⌋", &["rfloor"]),
    ("⌈", &["lceil"]),
    ("⌉", &["rceil"]),
    ("⟨", &["langle"]),
    ("⟩", &["rangle"]),
    ("|", &["vert"]),
    ("∫", &["int"]),
    ("∑", &["sum"]),
    ("∏", &["prod"]),
    ("∂", &["partial"]),
    (
        "…",
        &[
            "dots", "ldots", "cdots", "dotsb", "dotsc", "dotsm", "vdots", "ddots",
        ],
    ),
];

/// The usual commands that are not in the table, as suggestions for a misspelt one.
const OTHERS: &[&str] = &[
    "frac",
    "dfrac",
    "sqrt",
    "binom",
    "left",
    "right",
    "text",
    "begin",
    "end",
    "boxed",
    "operatorname",
    "lim",
    "overline",
    "mathrm",
    "mathbb",
    "quad",
];

/// The known command that is nearest in spelling, if one is near.
fn nearest(command: &str) -> Option<&'static str> {
    let symbols = SYMBOLS
        .iter()
        .flat_map(|(_, commands)| commands.iter().copied());
    let functions = Function::ALL.iter().map(|function| function.name());
    let letters = crate::spelling::GREEK.iter().map(|(name, _)| *name);
    crate::spelling::nearest(
        command,
        OTHERS
            .iter()
            .copied()
            .chain(functions)
            .chain(letters)
            .chain(symbols),
    )
}

impl Lexer<'_> {
    fn with_arguments(&mut self, kind: Kind, count: usize) {
        self.push(kind);
        self.owed += count;
    }

    /// The command `name`, just read. If it `is_argument` of another but means nothing, that
    /// argument is still owed.
    pub(super) fn command(&mut self, name: &str, is_argument: bool) -> Fallible<()> {
        match name {
            "frac" | "dfrac" | "tfrac" | "cfrac" | "nicefrac" | "sfrac" => {
                self.with_arguments(Kind::Fraction, 2)
            }
            "binom" | "dbinom" | "tbinom" => {
                self.with_arguments(Kind::Apply(Function::Binomial), 2)
            }
            "sqrt" => {
                self.with_arguments(Kind::Apply(Function::Sqrt), 1);
                self.start = self.at;
                if self.eat("[") {
                    self.open_brace(Bracket::Square, true);
                }
            }
            "abs" => self.with_arguments(Kind::Apply(Function::Abs), 1),
            "floor" => self.with_arguments(Kind::Apply(Function::Floor), 1),
            "ceil" => self.with_arguments(Kind::Apply(Function::Ceiling), 1),
            "iint" | "iiint" => (2..name.len()).for_each(|_| self.push(Kind::Integral)),
            "mid" => self.push(Kind::Colon),
            "over" => self.push(Kind::Over),
            "choose" => self.push(Kind::Choose),
            "bmod" | "mod" => self.push(Kind::Mod),
            "pmod" => self.push(Kind::Modulo),
            "left" | "mleft" => self.left(true),
            "right" | "mright" => self.right(true),
            "bigl" | "Bigl" | "biggl" | "Biggl" => self.left(false),
            "bigr" | "Bigr" | "biggr" | "Biggr" => self.right(false),
            "lvert" => self.push(Kind::Open(Bracket::Of(Function::Abs))),
            "rvert" if self.rest().starts_with('_') => self.push(Kind::Bar),
            "rvert" => self.push(Kind::Close(Bracket::Of(Function::Abs))),
            "lVert" => self.push(Kind::Open(Bracket::Norm)),
            "rVert" => self.push(Kind::Close(Bracket::Norm)),
            "|" | "Vert" => self.norm_bar(),
            "begin" => self.begin()?,
            "end" => self.end()?,
            "\\" | "cr" | "newline" => self.row_break(),
            "[" | "(" => self.math(true),
            "]" | ")" => self.math(false),
            "not" if self.eat(r"\mid") || self.eat("|") => {
                self.push(Kind::Divides { negated: true })
            }
            "not" if self.eat("=") || self.eat(r"\equiv") => {
                self.push(Kind::Relation(Relation::NotEqual))
            }
            "not" if self.eat(r"\in") => self.push(Kind::NotIn),
            "text" | "textrm" | "textit" | "textbf" | "textnormal" | "textsf" | "texttt"
            | "mbox" | "hbox" | "mathrm" | "mathit" | "mathsf" | "operatorname" => {
                self.upright(name)?
            }
            "mathbb" | "Bbb" => self.number_set()?,
            "R" | "Z" | "N" | "Q" | "C" => {
                self.at -= 1;
                self.number_set()?;
            }
            "bar" | "overline" => self.accent("bar")?,
            "hat" | "widehat" => self.accent("hat")?,
            "tilde" | "widetilde" => self.accent("tilde")?,
            "vec" | "overrightarrow" | "mathbf" | "boldsymbol" | "bm" => self.accent("vec")?,
            "mathcal" | "mathscr" => self.accent("cal")?,
            "dot" | "ddot" => self.accent(name)?,
            "boxed" | "fbox" | "framebox" | "underline" | "cancel" | "bcancel" | "xcancel"
            | "ensuremath" | "smash" => self.frame(),
            "underbrace" | "overbrace" => {
                self.eat("{");
                self.open_brace(Bracket::Labelled, false);
            }
            "textcolor" | "colorbox" | "overset" | "underset" | "stackrel" => {
                self.take_argument()?;
                self.unwrap_relation();
            }
            "Delta" => self.delta()?,
            "Gamma" | "zeta" if !self.rest().starts_with('_') => self.push(Kind::Word(name.into())),
            "lg" => self.push(Kind::Word("log10".into())),
            _ if self.decoration(name)? => self.owed += usize::from(is_argument),
            _ => self.named_symbol(name)?,
        }
        Ok(())
    }

    /// What `\overset{?}{=}` or `\textcolor{red}{x}` decorates.
    fn unwrap_relation(&mut self) {
        let kind_of = |inner: &str| {
            spelled_symbol(inner.trim_start_matches('\\')).unwrap_or_else(|| symbol(inner))
        };
        match self
            .peek_argument(12)
            .map(|(inner, end)| (kind_of(inner), end))
        {
            Some((kind, end)) if kind.is_infix() => {
                self.at = end;
                self.push(kind);
            }
            _ => self.frame(),
        }
    }

    /// Skips `name` if it only affects layout.
    fn decoration(&mut self, name: &str) -> Fallible<bool> {
        match name {
            "," | ";" | ":" | ">" | " " | "\n" | "thinspace" | "enspace" | "space" => {
                self.push(Kind::Thin)
            }
            "quad" | "qquad" | "hfill" => self.push(Kind::Gap),
            "hspace" | "vspace" | "label" | "tag" | "phantom" | "hphantom" | "vphantom"
            | "color" | "intertext" => {
                self.eat("*");
                self.take_argument()?;
            }
            "!" | "displaystyle" | "textstyle" | "scriptstyle" | "limits" | "nolimits"
            | "nonumber" | "notag" | "big" | "Big" | "bigg" | "Bigg" | "middle" | "hline"
            | "rm" | "bf" | "it" | "small" | "large" | "Large" | "mathstrut" | "strut"
            | "allowbreak" | "qedhere" | "qed" | "checkmark" | "blacksquare" | "lefteqn"
            | "mathop" => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn named_symbol(&mut self, name: &str) -> Fallible<()> {
        if let Some(letter) = letter(name) {
            return self.name(letter.to_owned());
        }
        let function = || Callee::named(name).map(|_| Kind::Word(name.into()));
        self.push(
            spelled_symbol(name)
                .or_else(function)
                .unwrap_or_else(|| Kind::Unknown(nearest(name))),
        );
        Ok(())
    }
}

fn spelled_symbol(command: &str) -> Option<Kind> {
    SYMBOLS
        .iter()
        .find(|(_, commands)| commands.contains(&command))
        .map(|(written, _)| symbol(written))
}
