//! Finds the derivations in a LaTeX or Markdown document: its displays, without the prose between them.
//!
//! Each keeps its lines and columns, so that a report points into the file.

use std::ops::Range;
use std::path::Path;

const ENVIRONMENTS: [&str; 9] = [
    "align",
    "alignat",
    "aligned",
    "flalign",
    "eqnarray",
    "equation",
    "gather",
    "multline",
    "displaymath",
];
/// The languages of a Markdown fence that holds mathematics.
const FENCES: [&str; 7] = ["", "math", "latex", "tex", "text", "txt", "plain"];
const RELATIONS: [&str; 14] = [
    "=",
    "<",
    ">",
    "≤",
    "≥",
    "≈",
    "⇒",
    "⇔",
    "\\le",
    "\\ge",
    "\\approx",
    "\\implies",
    "\\iff",
    "\\Rightarrow",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Latex,
    Markdown,
}

impl Format {
    pub fn of(path: &str, text: &str) -> Self {
        let extension = Path::new(path)
            .extension()
            .map(|extension| extension.to_string_lossy().to_lowercase());
        match extension.as_deref() {
            Some("tex" | "latex" | "ltx") => Self::Latex,
            Some("md" | "markdown" | "qmd" | "rmd") => Self::Markdown,
            _ if text.contains("\\begin{document}") => Self::Latex,
            _ => Self::Text,
        }
    }
}

pub struct Found {
    pub derivations: Vec<Derivation>,
    /// What was left out.
    pub notes: Vec<String>,
}

pub struct Derivation {
    pub first_line: usize,
    body: String,
}

impl Derivation {
    pub fn text(&self) -> String {
        "\n".repeat(self.first_line - 1) + &self.body
    }
}

/// Each display with several steps is a derivation. If there is none such, the displays together are one.
pub fn find(text: &str, format: Format) -> Found {
    let text = &without_comments(text, format);
    let displays = displays(text, format);
    if displays.is_empty() {
        return whole(text, format);
    }
    let mut groups: Vec<Vec<Range<usize>>> = Vec::new();
    for display in &displays {
        match groups.last_mut() {
            Some(group) if continues(&text[display.clone()]) => group.push(display.clone()),
            _ => groups.push(vec![display.clone()]),
        }
    }
    let (mut chosen, mut lone): (Vec<_>, Vec<_>) = groups
        .into_iter()
        .partition(|group| group.len() > 1 || has_several_steps(&text[group[0].clone()]));
    if chosen.is_empty() {
        lone.clear();
        chosen.push(displays.clone());
    }

    let mut notes = Vec::new();
    if !lone.is_empty() {
        let lines: Vec<String> = lone
            .iter()
            .map(|group| line_at(text, group[0].start).to_string())
            .collect();
        notes.push(format!(
            "a display with a single step may be a definition, so these were not checked: line {}. To check lines as one derivation, give --lines FROM-TO.",
            lines.join(", ")
        ));
    }
    let displayed: usize = displays
        .iter()
        .map(|display| visible(&text[display.clone()]))
        .sum();
    if displayed < visible(text) {
        notes.push("only displayed mathematics was read, and not the text around it. Conditions stated there need --assume.".into());
    }
    Found {
        derivations: chosen.iter().map(|group| join(text, group)).collect(),
        notes,
    }
}

/// The lines `FROM-TO` as one derivation. The error is a message for the user.
pub fn chosen_lines(text: &str, format: Format, range: &str) -> Result<Found, String> {
    let count = text.lines().count();
    let (from, to) = range.split_once(['-', ':']).unwrap_or((range, range));
    let range = match (from.trim().parse::<usize>(), to.trim().parse::<usize>()) {
        (Ok(from), Ok(to)) if 1 <= from && from <= to && from <= count => from..=to,
        _ => {
            return Err(format!(
                "`--lines` must be a range such as 3-8, within the file's {count} lines."
            ));
        }
    };
    let text = without_comments(text, format);
    let kept: Vec<&str> = text
        .lines()
        .zip(1..)
        .map(|(line, number)| if range.contains(&number) { line } else { "" })
        .collect();
    let text = kept.join("\n");
    let displays = displays(&text, format);
    Ok(if displays.is_empty() {
        whole(&text, format)
    } else {
        Found {
            derivations: vec![join(&text, &displays)],
            notes: Vec::new(),
        }
    })
}

/// A file with no display is all derivation, but for its headings or its preamble.
fn whole(text: &str, format: Format) -> Found {
    const BEGIN: &str = "\\begin{document}";
    let body = match (format, text.find(BEGIN)) {
        (Format::Markdown, _) => text
            .lines()
            .map(|line| if line.starts_with('#') { "" } else { line })
            .collect::<Vec<_>>()
            .join("\n"),
        (Format::Latex, Some(begin)) => {
            let (preamble, rest) = text.split_at(begin + BEGIN.len());
            blank(preamble) + rest.split("\\end{document}").next().unwrap_or(rest)
        }
        _ => text.to_owned(),
    };
    Found {
        derivations: vec![Derivation {
            first_line: 1,
            body,
        }],
        notes: Vec::new(),
    }
}

fn without_comments(text: &str, format: Format) -> String {
    let (open, close) = match format {
        Format::Text => return text.to_owned(),
        Format::Latex => ("%", "\n"),
        Format::Markdown => ("<!--", "-->"),
    };
    let (mut kept, mut rest) = (String::new(), text);
    while let Some(start) = find_unescaped(rest, open) {
        let end = rest[start..]
            .find(close)
            .map_or(rest.len(), |end| start + end + close.len());
        kept += &rest[..start];
        kept += &blank(&rest[start..end]);
        rest = &rest[end..];
    }
    kept + rest
}

fn find_unescaped(text: &str, mark: &str) -> Option<usize> {
    text.match_indices(mark)
        .map(|(place, _)| place)
        .find(|&place| !is_escaped(text, place))
}

fn is_escaped(text: &str, place: usize) -> bool {
    text[..place]
        .bytes()
        .rev()
        .take_while(|&byte| byte == b'\\')
        .count()
        % 2
        == 1
}

/// With their delimiters. One that is never closed runs to the end, for the parser to refuse.
fn displays(text: &str, format: Format) -> Vec<Range<usize>> {
    let mut displays = Vec::new();
    if format == Format::Text {
        return displays;
    }
    let mut done = text
        .find("\\begin{document}")
        .filter(|_| format == Format::Latex)
        .unwrap_or(0);
    for (start, _) in text.match_indices(['\\', '$', '`']) {
        let Some((opening, closing, wanted)) = delimiters(&text[start..], format)
            .filter(|_| start >= done && !is_escaped(text, start))
        else {
            continue;
        };
        let inside = start + opening;
        done = find_unescaped(&text[inside..], &closing)
            .map_or(text.len(), |end| inside + end + closing.len());
        if wanted {
            displays.push(start..done);
        }
    }
    displays
}

/// If a block opens here: the length of its opening, its closing, and whether it holds mathematics.
fn delimiters(text: &str, format: Format) -> Option<(usize, String, bool)> {
    if let Some(rest) = text.strip_prefix("\\begin{") {
        let name =
            &rest[..rest.find(|symbol: char| !symbol.is_ascii_alphabetic() && symbol != '*')?];
        let wanted = ENVIRONMENTS.contains(&name.trim_end_matches('*'));
        return (wanted || ["verbatim", "comment"].contains(&name))
            .then(|| (name.len(), format!("\\end{{{name}}}"), wanted));
    }
    if let Some(rest) = text
        .strip_prefix("```")
        .filter(|_| format == Format::Markdown)
    {
        return Some((
            3,
            "```".into(),
            FENCES.contains(&rest.lines().next().unwrap_or("").trim()),
        ));
    }
    let pair = [("$$", "$$"), ("\\[", "\\]")]
        .into_iter()
        .find(|(opening, _)| text.starts_with(opening));
    pair.map(|(opening, closing)| (opening.len(), closing.into(), true))
}

/// What a display holds, from its first symbol of mathematics.
fn content(display: &str) -> &str {
    let inside = match display {
        _ if display.starts_with("\\begin") => display.split_once('}').map_or("", |(_, rest)| rest),
        _ if display.starts_with("```") => display.split_once('\n').map_or("", |(_, rest)| rest),
        _ => &display[2..],
    };
    inside.trim_start_matches(|symbol: char| symbol.is_whitespace() || symbol == '&')
}

fn starts_with_relation(text: &str) -> bool {
    !text.starts_with("\\left") && RELATIONS.iter().any(|relation| text.starts_with(relation))
}

fn continues(display: &str) -> bool {
    starts_with_relation(content(display))
}

/// Two relations outside all braces, which hide a sum's `k=1`; or two lines in a fence.
fn has_several_steps(display: &str) -> bool {
    let content = content(display);
    let (mut depth, mut relations, mut previous) = (0, 0, ' ');
    for (place, symbol) in content.char_indices() {
        depth += i32::from(symbol == '{') - i32::from(symbol == '}');
        relations += usize::from(
            depth == 0 && !"<>=".contains(previous) && starts_with_relation(&content[place..]),
        );
        previous = symbol;
    }
    let rows = content
        .trim_end_matches('`')
        .lines()
        .filter(|line| visible(line) > 0)
        .count();
    relations > 1 || (display.starts_with("```") && rows > 1)
}

fn join(text: &str, displays: &[Range<usize>]) -> Derivation {
    let first = displays.first().map_or(0, |display| display.start);
    let mut done = text[..first].rfind('\n').map_or(0, |end| end + 1);
    let mut body = String::new();
    for display in displays {
        body += &blank(&text[done..display.start]);
        body += &text[display.clone()];
        done = display.end;
    }
    Derivation {
        first_line: line_at(text, first),
        body,
    }
}

/// White space that leaves what follows `text` at the same line and column.
fn blank(text: &str) -> String {
    let last_line = text.rsplit('\n').next().unwrap_or(text);
    "\n".repeat(text.matches('\n').count()) + &" ".repeat(last_line.chars().count())
}

fn line_at(text: &str, place: usize) -> usize {
    1 + text[..place].matches('\n').count()
}

fn visible(text: &str) -> usize {
    text.chars()
        .filter(|symbol| !symbol.is_whitespace())
        .count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(format: Format, text: &str, expected: &[&str], notes: usize) {
        let found = find(text, format);
        assert_eq!(
            found
                .derivations
                .iter()
                .map(Derivation::text)
                .collect::<Vec<_>>(),
            expected
        );
        assert_eq!(found.notes.len(), notes, "{:?}", found.notes);
    }

    #[test]
    fn plain_text_is_left_whole() {
        check(Format::Text, "50% = $$1/2$$", &["50% = $$1/2$$"], 0);
    }

    #[test]
    fn displays_keep_their_place() {
        let align = "\\begin{align*}a &= b \\\\[2pt] &= c\\end{align*}";
        check(
            Format::Latex,
            &format!("Wé see % $$\nthat {align}."),
            &[&format!("\n     {align}")],
            1,
        );
        check(
            Format::Latex,
            "\\[5\\% = a = b\\] % why",
            &["\\[5\\% = a = b\\]"],
            0,
        );
        check(
            Format::Latex,
            "\\usepackage{x}\n\\begin{document}\na = b\n\\end{document}",
            &["\n                \na = b\n"],
            0,
        );
    }

    #[test]
    fn single_steps_are_one_derivation_only_if_there_is_no_other() {
        check(
            Format::Markdown,
            "$$2x = 4$$\nso\n$$x = 2$$",
            &["$$2x = 4$$\n\n$$x = 2$$"],
            1,
        );
        check(
            Format::Markdown,
            "$$\\sum_{k=1}^n k = S$$\n$$a = b = c$$\n$$d = f$$\n$$= g$$",
            &["\n$$a = b = c$$", "\n\n$$d = f$$\n$$= g$$"],
            1,
        );
    }

    #[test]
    fn only_fences_of_mathematics_are_read() {
        check(
            Format::Markdown,
            "```sh\necho $$ $$\n```\n```\n2x\nx + x\n```",
            &["\n\n\n```\n2x\nx + x\n```"],
            1,
        );
        check(
            Format::Markdown,
            "# Title\n1. a\n2. b",
            &["\n1. a\n2. b"],
            0,
        );
    }

    #[test]
    fn lines_can_be_chosen() {
        let found = chosen_lines("prose\na\nb\nprose", Format::Text, "2-3").unwrap();
        assert_eq!(found.derivations[0].text(), "\na\nb\n");
        assert!(chosen_lines("a", Format::Text, "3-2").is_err());
    }
}
