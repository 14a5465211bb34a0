//! Describes keys in JSON Schema, draft 7, which is the one that most editors read.

use serde_json::{Map, Value as Json, json};
use toml_edit::{Table, Value};

use super::kind::{Condition, Key, Kind, Need, Outline};
use crate::document::Node;

pub fn schema_of(outline: &Outline) -> Json {
    let properties: Map<String, Json> =
        outline.0.iter().map(|key| (key.name.into(), property(key))).collect();
    let mut schema = json!({ "type": "object", "properties": properties, "additionalProperties": false });

    let always_required = outline.0.iter().filter(|key| is_required(key) && key.condition.is_none());
    let lists: [(&str, Vec<Json>); 3] = [
        ("required", always_required.map(|key| key.name.into()).collect()),
        ("oneOf", outline.alternatives().into_iter().map(given).collect()),
        ("allOf", outline.0.iter().filter_map(|key| conditional(key, outline)).collect()),
    ];
    for (keyword, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
        schema[keyword] = list.into();
    }
    schema
}

fn is_required(key: &Key) -> bool {
    matches!(key.need, Need::Required(_))
}

fn given(name: &str) -> Json {
    json!({ "required": [name] })
}

fn property(key: &Key) -> Json {
    let mut schema = values(&key.kind);
    schema["description"] = key.about.into();
    if let Some(default) = key.default.as_ref().filter(|_| key.need == Need::Optional).and_then(json_of) {
        schema["default"] = default;
    }
    schema
}

pub fn json_of(value: &Value) -> Option<Json> {
    let holder = Table::from_iter([("value", value.clone())]);
    Node::root(&holder).get("value")?.json().ok()
}

/// The rule that allows a key, or requires it, only while its condition holds.
fn conditional(key: &Key, outline: &Outline) -> Option<Json> {
    let holds = match key.condition? {
        Condition::Without(other) => json!({ "not": given(other) }),
        Condition::With { key: other, words, .. } => {
            let default = outline.find(other)?.default.as_ref().and_then(Value::as_str);
            let holds_by_default = default.is_some_and(|word| words.contains(&word));
            let mut holds = if holds_by_default { json!({}) } else { given(other) };
            holds["properties"] = json!({ other: { "pattern": pattern(words) } });
            holds
        }
    };
    let mut rule = json!({ "if": holds, "else": { "not": given(key.name) } });
    if is_required(key) {
        rule["then"] = given(key.name);
    }
    Some(rule)
}

fn values(kind: &Kind) -> Json {
    match kind {
        Kind::Any => json!({}),
        Kind::Boolean => json!({ "type": "boolean" }),
        Kind::Text | Kind::Path => json!({ "type": "string", "minLength": 1 }),
        Kind::Digits => json!({ "type": "string", "pattern": r"^\+?[0-9]+$" }),
        // An editor completes from the list, and the pattern lets the other letter cases pass.
        Kind::Words(words) => {
            json!({ "type": "string", "anyOf": [{ "enum": words }, { "pattern": pattern(words) }] })
        }
        Kind::Number(None) => json!({ "type": "number" }),
        Kind::Number(Some([least, most])) => json!({ "type": "number", "minimum": least, "maximum": most }),
        Kind::Whole([least, most]) => json!({ "type": "integer", "minimum": least, "maximum": most }),
        Kind::WholeAmong(all) => json!({ "type": "integer", "enum": all }),
        Kind::Array { member, len } => {
            json!({ "type": "array", "items": values(member), "minItems": len, "maxItems": len })
        }
        Kind::List { member, least } => {
            let list = json!({ "type": "array", "items": values(member), "minItems": least });
            if *least > 1 { list } else { json!({ "anyOf": [list, values(member)] }) }
        }
        Kind::Map(member) => json!({ "type": "object", "additionalProperties": values(member) }),
        Kind::Table(outline) => schema_of(outline),
        Kind::Either(kinds) => json!({ "anyOf": Vec::from_iter(kinds.iter().map(values)) }),
    }
}

/// Matches each word in any letter case, since a schema's patterns have no flag for that.
fn pattern(words: &[impl AsRef<str>]) -> String {
    let letter = |letter: char| match letter {
        '_' => "[-_ ]".into(),
        'a'..='z' => format!("[{letter}{}]", letter.to_ascii_uppercase()),
        _ => letter.to_string(),
    };
    let words: Vec<String> = words.iter().map(|word| word.as_ref().chars().map(letter).collect()).collect();
    format!(r"^\s*({})\s*$", words.join("|"))
}
