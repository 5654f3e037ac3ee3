//! Calls of every tool that a server lists: made from its schema, or varied from a case of the corpus.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use serde_json::{Value, json};

use super::expressions::{EXTREMES, expand, translated};
use super::mutation::{garbled, in_one_variable, varied};
use super::random::Random;

pub struct Call {
    pub tool: String,
    pub arguments: Value,
}

pub struct Generator {
    random: Random,
    /// As `tools/list` gives them.
    tools: Vec<Value>,
    /// The arguments of each tool's cases.
    cases: BTreeMap<String, Vec<Value>>,
    /// Every piece of code in the pages on notation.
    snippets: Vec<String>,
}

impl Generator {
    pub fn new(seed: u64, tools: Vec<Value>) -> io::Result<Self> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let mut cases: BTreeMap<String, Vec<Value>> = BTreeMap::new();
        for name in ["engine", "examples", "pitfalls", "work"] {
            for line in fs::read_to_string(root.join(format!("corpus/{name}.jsonl")))?.lines() {
                let mut case: Value = serde_json::from_str(line)?;
                let tool = case["tool"].as_str().unwrap_or_default().to_owned();
                cases.entry(tool).or_default().push(case["args"].take());
            }
        }
        let mut snippets = Vec::new();
        for page in ["syntax", "dialects"] {
            let text =
                fs::read_to_string(root.join(format!("docs/{page}.md")))?.replace(r"\|", "|");
            let quoted = text
                .lines()
                .flat_map(|line| line.split('`').skip(1).step_by(2));
            snippets.extend(quoted.filter(|code| !code.is_empty()).map(String::from));
        }
        Ok(Self {
            random: Random::new(seed),
            tools,
            cases,
            snippets,
        })
    }

    pub fn call(&mut self) -> Call {
        let tool = self.random.pick(&self.tools).clone();
        let name = tool["name"].as_str().unwrap_or_default();
        let mut arguments = match self.cases.get(name) {
            Some(cases) if self.random.one_in(2) => self.random.pick(cases).clone(),
            _ => json!({}),
        };
        let is_case = arguments != json!({});
        if is_case {
            (0..=self.random.below(2)).for_each(|_| self.change_one_text(&mut arguments, false));
        }
        let schema = &tool["inputSchema"];
        for (parameter, shape) in schema["properties"].as_object().into_iter().flatten() {
            let is_required = schema["required"]
                .as_array()
                .is_some_and(|all| all.contains(&json!(parameter)));
            let odds = match &**parameter {
                "page" | "timeout_ms" | "background" | "key" => continue,
                "syntax" | "symbols" | "labels" | "digits" | "notebook" | "y_from" | "y_to"
                | "log" | "modulus" => 14,
                _ if is_required && !is_case => 1,
                "op" | "form" | "assume" => 4,
                _ if is_case => 16,
                "var" | "from" | "to" | "b" | "n" | "other" | "at" => 1 + self.random.below(2),
                _ => 3,
            };
            if self.random.one_in(odds) {
                arguments[parameter] = self.value(name, parameter, shape);
            }
        }
        // Both ends of a range, mostly.
        if arguments.get("from").is_some() && arguments.get("to").is_none() {
            arguments["to"] = expand("@b", 1, &mut self.random).into();
        }
        if self.random.one_in(if name == "parse" { 1 } else { 8 }) {
            self.change_one_text(&mut arguments, true);
        }
        Call {
            tool: name.into(),
            arguments,
        }
    }

    fn value(&mut self, tool: &str, parameter: &str, shape: &Value) -> Value {
        if let Some(words) = shape["enum"].as_array() {
            return self.random.pick(words).clone();
        }
        match shape["type"].as_str() {
            _ if self.random.one_in(200) => self
                .random
                .pick(&[
                    json!(null),
                    json!([]),
                    json!({}),
                    json!([[1], 2]),
                    json!(-1.5e300),
                ])
                .clone(),
            Some("boolean") => self.random.one_in(2).into(),
            Some("integer") if self.random.one_in(5) => self.random.choose(EXTREMES).into(),
            Some("integer") => self
                .random
                .choose("0 § 1 § 2 § 2 § 3 § 5 § 8 § 16 § 33")
                .into(),
            Some("object") => {
                json!({"x": self.text(tool, "value"), "n": expand("@c", 1, &mut self.random)})
            }
            Some("array") if parameter == "calls" => {
                let Call { tool, arguments } = self.call();
                json!([{"tool": tool, "args": arguments}])
            }
            Some("array") => {
                let count =
                    *self.random.pick(&[1, 1, 1, 2, 2, 3]) + usize::from(parameter == "steps");
                (0..count).map(|_| self.text(tool, parameter)).collect()
            }
            _ => self.text(tool, parameter).into(),
        }
    }

    fn text(&mut self, tool: &str, parameter: &str) -> String {
        let random = &mut self.random;
        let templates = match (tool, parameter) {
            ("parse" | "help", _) | (_, "title" | "labels") if random.one_in(2) => {
                return random.pick(&self.snippets).clone();
            }
            (_, "var" | "vars" | "up_to_constant" | "symbols") => "@v",
            (_, "unknowns") => "y § y § z",
            (_, "notebook") => "first § second",
            (_, "assume") => "@a",
            (_, "from" | "to" | "at" | "y_from" | "y_to") => "@b",
            (_, "modulus") => "2 § 7 § 32003 § 2147483647 § @c",
            (_, "n" | "tolerance" | "relative_tolerance") => "@c",
            (_, "args" | "value") => "@c § @d § @d^@d^@d + @d § 10^(@d*@d) - @d § sqrt(@c) § @f",
            (_, "claim" | "constraints") => "@l",
            (_, "generators" | "other") => "@p § @p § @p § @t",
            (_, "equations") => "@w",
            (_, "initial") => "@i",
            (_, "code") => "@z § @z\n@z § @z\n@z\n@z\n@z",
            ("matrix", _) => "@m",
            ("truth_table", _) => "@q",
            ("plot" | "verify_equal" | "check_steps" | "parse" | "export" | "evaluate", _) => {
                "@e § @e § @e § @e § @l § (@e, @e)"
            }
            _ => "@e",
        };
        let mut text = expand(random.choose(templates), 1 + random.below(4), random);
        // Most tools refuse several variables, unless one is named.
        if matches!(parameter, "expr" | "exprs" | "exact" | "approx") && random.one_in(2) {
            text = in_one_variable(&text);
        }
        if random.one_in(if tool == "parse" { 2 } else { 10 }) {
            return translated(&text, random).unwrap_or(text);
        }
        text
    }

    fn change_one_text(&mut self, value: &mut Value, is_rough: bool) {
        let mut inner: Vec<&mut Value> = match value {
            Value::Object(fields) => {
                let is_word = |name: &str| {
                    [
                        "op", "form", "var", "vars", "syntax", "side", "domain", "format",
                    ]
                    .contains(&name)
                };
                fields
                    .iter_mut()
                    .filter(|(name, _)| !is_word(name))
                    .map(|(_, value)| value)
                    .collect()
            }
            Value::Array(items) => items.iter_mut().collect(),
            Value::String(text) if is_rough => {
                return *text = garbled(text, &self.snippets, &mut self.random);
            }
            Value::String(text) => return *text = varied(text, &mut self.random),
            Value::Number(number) => {
                return *value = varied(&number.to_string(), &mut self.random).into();
            }
            _ => return,
        };
        if !inner.is_empty() {
            let at = self.random.below(inner.len());
            self.change_one_text(inner[at], is_rough);
        }
    }
}
