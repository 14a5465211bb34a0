//! Users' text, as messages show it and as file names are compared.

use unicode_normalization::UnicodeNormalization;

/// `text` with an escape such as `\u{1b}` for each character that a terminal would obey instead of show.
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
pub fn as_typed(name: &str) -> String {
    let visible = name.chars().filter(|c| !matches!(c, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}'));
    visible.map(|c| if matches!(c, '\u{a0}' | '\u{2007}' | '\u{202f}') { ' ' } else { c }).nfc().collect()
}

/// What is equal for file names that differ only in letter case, or in how they were [typed](as_typed).
pub fn folded(name: &str) -> String {
    as_typed(name).to_lowercase()
}
