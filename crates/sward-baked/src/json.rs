//! Reads any JSON back as the value that was written.
//!
//! serde_json checks the syntax and decodes strings and whole numbers here, but its own way of building a [`Value`] does
//! not give back all that it writes: it stops at a depth of 128, it may round a float's last digit, and it takes a
//! table with one of its private keys for something else.

use serde::de::{Error as _, IgnoredAny};
use serde_json::{Deserializer, Error, Map, Result, Value};

/// An array or a table whose end has not come yet.
enum Open {
    Array(Vec<Value>),
    /// With the key that waits for its value.
    Table(Map<String, Value>, Option<String>),
}

/// Parses JSON without recursion. An array or table inside `max_depth` others is given as a string of its JSON.
pub fn parse(bytes: &[u8], max_depth: usize) -> Result<Value> {
    let mut rest = str::from_utf8(bytes).map_err(Error::custom)?;
    // From here on the syntax is known to be right, so commas and colons say nothing.
    serde_json::from_str::<IgnoredAny>(rest)?;
    let mut open: Vec<Open> = Vec::new();
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
        let value = match rest.as_bytes().first() {
            Some(&bracket @ (b'[' | b'{')) if open.len() < max_depth => {
                open.push(if bracket == b'[' {
                    Open::Array(Vec::new())
                } else {
                    Open::Table(Map::new(), None)
                });
                rest = &rest[1..];
                continue;
            }
            Some(b']' | b'}') => {
                rest = &rest[1..];
                open.pop().map_or(Value::Null, Open::close)
            }
            _ => leaf(take_value(&mut rest)?)?,
        };
        match open.last_mut() {
            Some(parent) => parent.add(value),
            None => return Ok(value),
        }
    }
}

impl Open {
    fn add(&mut self, value: Value) {
        match self {
            Self::Array(members) => members.push(value),
            Self::Table(members, waiting) => match waiting.take() {
                Some(key) => drop(members.insert(key, value)),
                None => *waiting = value.as_str().map(str::to_owned),
            },
        }
    }

    fn close(self) -> Value {
        match self {
            Self::Array(members) => members.into(),
            Self::Table(members, _) => members.into(),
        }
    }
}

/// Splits off the text of the first value.
fn take_value<'a>(rest: &mut &'a str) -> Result<&'a str> {
    let mut values = Deserializer::from_str(rest).into_iter::<IgnoredAny>();
    values.next().ok_or_else(|| Error::custom("a value is missing"))??;
    let (text, after) = rest.split_at(values.byte_offset());
    *rest = after;
    Ok(text)
}

fn leaf(text: &str) -> Result<Value> {
    if text.starts_with(['[', '{']) {
        return Ok(text.into());
    }
    match text.parse::<f64>() {
        Ok(float) if float.is_finite() && text.contains(['.', 'e', 'E']) => Ok(float.into()),
        _ => serde_json::from_str(text),
    }
}
