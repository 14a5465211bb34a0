//! Users' text, as messages show it and as file names are compared.

/// `text` with an escape such as `\u{1b}` for each character that a terminal would obey instead of show.
#[doc(hidden)]
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        // Besides the control codes, these break a line or turn its direction.
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// `name` as someone who sees it would type it: in composed Unicode, with ordinary spaces and nothing invisible.
#[doc(hidden)]
pub fn as_typed(name: &str) -> String {
    let visible = name.chars().filter(|c| !matches!(c, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}'));
    composed(visible.map(|c| if matches!(c, '\u{a0}' | '\u{2007}' | '\u{202f}') { ' ' } else { c }))
}

/// In Unicode's form NFC.
fn composed(text: impl Iterator<Item = char>) -> String {
    cfg_select! {
        // JavaScript has the tables already, and they would add 60 KB to a page's download.
        all(target_family = "wasm", target_os = "unknown") => {
            js_sys::JsString::from(String::from_iter(text)).normalize("NFC").into()
        }
        _ => { unicode_normalization::UnicodeNormalization::nfc(text).collect() }
    }
}

/// What is equal for file names that differ only in letter case, or in how they were [typed](as_typed).
#[doc(hidden)]
pub fn folded(name: &str) -> String {
    as_typed(name).to_lowercase()
}
