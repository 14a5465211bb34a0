//! Text from files and command lines, made fit to be shown on a terminal.

use std::path::Path;

/// Whether a terminal would act on a character, or would turn the text after it around.
fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn replace(text: &str, spell: impl Fn(char) -> String) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unsafe(c) { out.push_str(&spell(c)) } else { out.push(c) }
    }
    out
}

/// One line, with each control character spelt out, as in `\n` and `\u{1b}`.
pub fn line(text: &str) -> String {
    replace(text, |c| c.escape_default().to_string())
}

/// A message whose further lines are indented. Any other line break came with a name, and is spelt out, so that no
/// name can pass for a message of its own.
pub fn message(text: &str) -> String {
    text.split("\n  ").map(line).collect::<Vec<_>>().join("\n  ")
}

/// JSON or TOML, whose writers leave some control characters in a string as they are. Both read `\u009b` there.
pub fn document(text: &str) -> String {
    replace(text, |c| if c == '\n' { c.into() } else { format!("\\u{:04x}", u32::from(c)) })
}

/// A path as one argument of a command that can be pasted into a shell.
pub fn argument(path: &Path) -> String {
    let is_like_a_flag = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    let path = if is_like_a_flag { &Path::new(".").join(path) } else { path };
    let text = path.to_string_lossy();
    let is_plain = |c: char| c.is_alphanumeric() || "_-./:".contains(c) || std::path::is_separator(c);
    if text.chars().all(is_plain) {
        text.into()
    } else if cfg!(windows) {
        // No name there holds a double quote.
        format!("\"{text}\"")
    } else if path.to_str().is_none_or(|text| text.contains(is_unsafe)) {
        format!("$'{}'", path.as_os_str().as_encoded_bytes().escape_ascii())
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
