//! Parses a scene's text, and forgives two slips that come from pasting: backslashes and no-break spaces.

use std::collections::{HashMap, HashSet};

use toml_edit::{Document, Item, Table, Value};

use crate::error::{Fault, Result};

/// Parses TOML in which paths may be pasted from Windows. Spans hold for `text` as it was.
///
/// `takes_paths` is given the keys that lead to a string from the top of the scene.
pub fn parse(text: &str, takes_paths: fn(&[&str]) -> bool) -> Result<Document<String>> {
    // Which strings are paths shows only in a parsed document, so the first pass takes them all for paths.
    let first = parse_tidied(text, |_| true)?;
    if !text.contains('\\') {
        return Ok(first);
    }
    let spans = paths_in(&first, takes_paths).into_iter().filter_map(Value::span);
    let starts: HashSet<usize> = spans.map(|span| span.start).collect();
    drop(first);
    parse_tidied(text, |start| starts.contains(&start))
}

/// The paths of a [parsed](parse) scene in which TOML found an escape, as in `"maps\ue5demo"` or `"\\server\maps"`.
/// Each is given as TOML reads it, and as Windows does.
pub fn pasted_paths(
    document: &Document<String>,
    takes_paths: fn(&[&str]) -> bool,
) -> HashMap<String, String> {
    let readings = |path: &Value| {
        let written = document.raw().get(path.span()?)?.strip_prefix('"')?.strip_suffix('"')?;
        let is_pasted = written.contains('\\') && !written.contains('"');
        Some((path.as_str()?.to_owned(), written.to_owned())).filter(|_| is_pasted)
    };
    paths_in(document, takes_paths).into_iter().filter_map(readings).collect()
}

fn parse_tidied(text: &str, is_path: impl Fn(usize) -> bool) -> Result<Document<String>> {
    Document::parse(tidied(text, is_path)).map_err(|error| {
        let span = error.span().unwrap_or_default();
        let culprit = text.get(span.clone()).unwrap_or_default();
        let cause = error.message().trim().replace('\n', "; ");
        let message = if cause.starts_with("duplicate key") {
            format!("`{culprit}` is given twice")
        } else if culprit.contains(['“', '”', '‘', '’']) {
            "this is not valid TOML: strings need straight quotes, not curly ones".into()
        } else {
            format!("this is not valid TOML: {cause}")
        };
        // An error at the very end belongs to the last line.
        Fault::new(span.start.min(text.trim_end().len()), message)
    })
}

/// To TOML, `"maps\new.png"` holds a newline and `"maps\height.png"` is an error. This turns each lone
/// backslash of a quoted path into a slash, and keeps every byte in its place. `is_path` is given where a
/// string starts.
fn tidied(text: &str, is_path: impl Fn(usize) -> bool) -> String {
    let mut out = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(start) = rest.find(['#', '"', '\'']) {
        out.push_str(&plain_spaces(&rest[..start]));
        rest = &rest[start..];
        let len = token_len(rest);
        let token = &rest[..len];
        if token.contains('\\') && token.starts_with('"') && !token.starts_with("\"\"") && is_path(out.len())
        {
            let mut chars = token.char_indices();
            while let Some((index, c)) = chars.next() {
                let after = &token.as_bytes()[index + c.len_utf8()..];
                if c == '\\' && (is_unicode_escape(after) || matches!(after, [b'\\' | b'"', ..])) {
                    out.push(c);
                    out.extend(chars.next().map(|(_, escaped)| escaped));
                } else {
                    out.push(if c == '\\' { '/' } else { c });
                }
            }
        } else {
            out.push_str(token);
        }
        rest = &rest[len..];
    }
    out + &plain_spaces(rest)
}

/// Whether what follows a backslash is `u` and the four digits of a character.
fn is_unicode_escape(after: &[u8]) -> bool {
    let [b'u', a, b, c, d, ..] = *after else { return false };
    let add = |code: u32, digit: u8| Some(code * 16 + char::from(digit).to_digit(16)?);
    [a, b, c, d].into_iter().try_fold(0, add).and_then(char::from_u32).is_some()
}

/// Text pasted from a web page has no-break spaces, which TOML refuses and nobody can see. Each is two bytes.
fn plain_spaces(text: &str) -> String {
    text.replace('\u{a0}', "  ")
}

/// The length of the comment or string that `text` starts with.
fn token_len(text: &str) -> usize {
    let closer = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| text.starts_with(quote));
    let Some(closer) = closer else { return text.find('\n').unwrap_or(text.len()) };
    let mut chars = text.char_indices().skip(closer.len());
    while let Some((index, c)) = chars.next() {
        if text[index..].starts_with(closer) {
            return index + closer.len();
        } else if c == '\n' && closer.len() == 1 {
            return index;
        } else if c == '\\' && closer.starts_with('"') {
            chars.next();
        }
    }
    text.len()
}

/// Each string that stands under a key which takes paths.
fn paths_in(document: &Document<String>, takes_paths: fn(&[&str]) -> bool) -> Vec<&Value> {
    let mut finder = PathFinder { takes_paths, paths: Vec::new() };
    finder.visit_table(document.as_table(), &[]);
    finder.paths
}

struct PathFinder<'a> {
    takes_paths: fn(&[&str]) -> bool,
    paths: Vec<&'a Value>,
}

impl<'a> PathFinder<'a> {
    /// `keys` lead from the top of the scene to `table`.
    fn visit_table(&mut self, table: &'a Table, keys: &[&str]) {
        for (key, item) in table.iter() {
            let keys = [keys, &[key]].concat();
            match item {
                Item::Table(table) => self.visit_table(table, &keys),
                Item::ArrayOfTables(tables) => tables.iter().for_each(|table| self.visit_table(table, &keys)),
                Item::Value(value) => self.visit_value(value, &keys),
                Item::None => {}
            }
        }
    }

    fn visit_value(&mut self, value: &'a Value, keys: &[&str]) {
        match value {
            Value::InlineTable(table) => {
                table.iter().for_each(|(key, value)| self.visit_value(value, &[keys, &[key]].concat()));
            }
            Value::Array(values) => values.iter().for_each(|value| self.visit_value(value, keys)),
            Value::String(_) if (self.takes_paths)(keys) => self.paths.push(value),
            _ => {}
        }
    }
}
