//! Finds the place in a scene that the runtime's complaint is about.

use sward_runtime::FloraError;
use sward_runtime::grassmap::MaskError;

use crate::document::Node;
use crate::error::{Fault, nearest};

/// `text` is the scene's.
pub fn locate<'a>(top: Node<'a>, text: &str, error: FloraError) -> Fault {
    let member = |table: Node<'a>, key: &str, index: Option<usize>| members(table, key).get(index?).copied();
    let grass = member(top, "grass", error.grass_type());
    let variety = match grass {
        Some(grass) => member(grass, "variety", error.variety()),
        None => member(top, "foliage_variety", error.variety()),
    };
    let table = variety.or(grass).unwrap_or(top);
    let key = table.get(error.field()).unwrap_or(table);
    let key = error.name().and_then(|name| key.get(name)).unwrap_or(key);
    let fault = in_expression(key, text, &error).or_else(|| unknown_variety(table, &error));
    fault.unwrap_or_else(|| Fault::new(key.at, error))
}

fn members<'a>(table: Node<'a>, key: &str) -> Vec<Node<'a>> {
    table.get(key).map(Node::list).unwrap_or_default()
}

/// The rule of a variety's `avoid` or `near` that names no other.
fn unknown_variety(owner: Node<'_>, error: &FloraError) -> Option<Fault> {
    let unknown = error.name().filter(|_| matches!(error.field(), "avoid" | "near"))?;
    let mut names = members(owner, error.field()).into_iter().filter_map(|rule| rule.get("variety"));
    let name = names.find(|name| name.as_str() == Some(unknown))?;
    let top = owner.top();
    let grown = members(top, "grass").into_iter().flat_map(|grass| members(grass, "variety"));
    let known =
        grown.chain(members(top, "foliage_variety")).filter_map(|variety| variety.get("name")?.as_str());
    let own_name = owner.get("name")?.as_str();
    let near = nearest(unknown, known.filter(|known| Some(*known) != own_name))?;
    Some(Fault::new(name.at, format_args!("{error}; the nearest is {near:?}")))
}

fn in_expression(key: Node<'_>, text: &str, error: &FloraError) -> Option<Fault> {
    let MaskError::Expression { offset, problem, .. } = error.mask_error()? else { return None };
    let span = key.value()?.span()?;
    let before = key.as_str()?.get(..*offset)?.chars().count();
    let at = span.start + byte_of_character(text.get(span)?, before);
    let column = text[..at].rsplit('\n').next()?.chars().count() + 1;
    Some(Fault::new(
        at,
        format_args!("column {column} (character {} of `{}`): {problem}", before + 1, key.key),
    ))
}

/// Where a character of a TOML string's value stands in the string as it is written, with its quotes and escapes.
fn byte_of_character(written: &str, index: usize) -> usize {
    let has_escapes = written.starts_with('"');
    let mut rest = match written.strip_prefix("\"\"\"").or(written.strip_prefix("'''")) {
        Some(lines) => lines.strip_prefix('\n').unwrap_or(lines),
        None => &written[1..],
    };
    let mut passed = 0;
    loop {
        let escape = rest.strip_prefix('\\').filter(|_| has_escapes);
        let length = match escape.and_then(|escape| escape.chars().next()) {
            // A backslash at the end of a line stands for nothing, and takes the white space after it along.
            Some(' ' | '\t' | '\n') => {
                rest = rest[1..].trim_start();
                continue;
            }
            _ if passed == index => return written.len() - rest.len(),
            Some('U') => 10,
            Some('u') => 6,
            Some('x') => 4,
            Some(_) => 2,
            None => rest.chars().next().map_or(0, char::len_utf8),
        };
        rest = rest.get(length..).unwrap_or_default();
        passed += 1;
    }
}
