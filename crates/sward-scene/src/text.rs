//! A scene file's text, however an editor saved it.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use toml_edit::{Document, Item, TableLike, Value};

use super::SceneError;
use super::error::{Fault, Result};

const MAX_BYTES: u64 = 64 << 20;
/// The keys whose strings are paths. So is each key of `[layers]`.
const PATH_KEYS: [&str; 6] = ["file", "heightmap", "holes", "mesh", "foliage", "removals"];

pub(crate) struct Text {
    /// As written, with `\n` between lines.
    pub text: String,
    pub crlf: bool,
    pub note: Option<String>,
}

impl Text {
    pub fn read(path: &Path) -> Result<Self, SceneError> {
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| SceneError::new(path, format_args!("cannot read the scene: {error}")))?;
        Self::decode(&bytes).map_err(|cause| SceneError::new(path, cause))
    }

    fn decode(bytes: &[u8]) -> Result<Self, &'static str> {
        const NOT_TEXT: &str =
            "this is not a scene, which is a text file; `sward init` starts one from a heightmap";
        if bytes.len() as u64 > MAX_BYTES {
            return Err("this is not a scene, or it is past the limit of 64 MiB");
        }
        let utf16 = |encoding: &'static Encoding| {
            encoding.decode_without_bom_handling_and_without_replacement(bytes).ok_or(NOT_TEXT)
        };
        let mut note = None;
        // Without a byte-order mark, UTF-16 shows by the zero byte in a scene's first character.
        let text = match bytes {
            [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => utf16(UTF_16LE)?,
            [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => utf16(UTF_16BE)?,
            _ => str::from_utf8(bytes).map(Cow::from).unwrap_or_else(|_| {
                note = Some("the scene is not UTF-8, so it was read as Windows-1252".into());
                WINDOWS_1252.decode_without_bom_handling(bytes).0
            }),
        };
        if text.contains('\0') {
            return Err(NOT_TEXT);
        }
        let crlf = text.contains("\r\n");
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Ok(Self { text, crlf, note })
    }
}

/// Parses TOML in which paths may be pasted from Windows. Spans hold for `text` as it was.
pub(crate) fn parse(text: &str) -> Result<Document<String>> {
    // Which strings are paths shows only in a parsed document, so the first pass takes them all for paths.
    let first = parse_tidied(text, |_| true)?;
    if !text.contains('\\') {
        return Ok(first);
    }
    let mut paths = HashSet::new();
    paths_in_table(first.as_table(), &[], &mut paths);
    parse_tidied(text, |start| paths.contains(&start))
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
                let unicode = matches!(after, [b'u', ..] if after.len() > 4 && after[1..5].iter().all(u8::is_ascii_hexdigit));
                if c == '\\' && (unicode || matches!(after, [b'\\' | b'"', ..])) {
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

/// Adds where each path starts in the table that `keys` lead to.
fn paths_in_table(table: &dyn TableLike, keys: &[&str], paths: &mut HashSet<usize>) {
    for (key, item) in table.iter().filter(|(key, _)| *key != "user" || keys == ["layers"]) {
        let keys = [keys, &[key]].concat();
        match item {
            Item::Table(table) => paths_in_table(table, &keys, paths),
            Item::ArrayOfTables(tables) => {
                tables.iter().for_each(|table| paths_in_table(table, &keys, paths))
            }
            Item::Value(value) => paths_in_value(value, &keys, paths),
            Item::None => {}
        }
    }
}

fn paths_in_value(value: &Value, keys: &[&str], paths: &mut HashSet<usize>) {
    match (value, keys) {
        (Value::InlineTable(table), _) => paths_in_table(table, keys, paths),
        (Value::Array(values), _) => values.iter().for_each(|value| paths_in_value(value, keys, paths)),
        (_, [.., key]) if PATH_KEYS.contains(key) || matches!(keys, ["layers", _]) => {
            paths.extend(value.span().map(|span| span.start));
        }
        _ => {}
    }
}
