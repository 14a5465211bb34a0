//! TOML values that remember where they stand.

use std::fmt::Display;

use serde_json::Value as Json;
use toml_edit::{Item, Table, Value};

use crate::error::{Fault, Result};

/// A value with its key and its place in the text.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub key: &'a str,
    pub at: usize,
    content: Content<'a>,
    top: &'a Table,
    /// Whether the scene is read for a host's terrain, whose layers are not those under `[layers]`.
    pub is_on_hosts_terrain: bool,
}

#[derive(Clone, Copy)]
enum Content<'a> {
    Value(&'a Value),
    Table(&'a Table),
    Tables(&'a toml_edit::ArrayOfTables),
}

impl<'a> Node<'a> {
    pub fn root(top: &'a Table) -> Self {
        Self { key: "", at: 0, content: Content::Table(top), top, is_on_hosts_terrain: false }
    }

    pub fn on_hosts_terrain(self) -> Self {
        Self { is_on_hosts_terrain: true, ..self }
    }

    /// The top of the scene that this node is in.
    pub fn top(self) -> Self {
        Self { is_on_hosts_terrain: self.is_on_hosts_terrain, ..Self::root(self.top) }
    }

    /// The value at `key`, if this is a table that has one.
    pub fn get(self, key: &str) -> Option<Self> {
        // `dyn TableLike` would keep the code that edits tables in the web module.
        let (key, item) = match self.content {
            Content::Value(Value::InlineTable(table)) => table.get_key_value(key)?,
            Content::Table(table) => table.get_key_value(key)?,
            _ => return None,
        };
        let content = match item {
            Item::None => return None,
            Item::Value(value) => Content::Value(value),
            Item::Table(table) => Content::Table(table),
            Item::ArrayOfTables(tables) => Content::Tables(tables),
        };
        Some(Self { key: key.get(), at: key.span().map_or(0, |span| span.start), content, ..self })
    }

    /// Where `key` stands inside this node, or else the node itself.
    pub fn place_of(self, key: &str) -> usize {
        self.get(key).map_or(self.at, |child| child.at)
    }

    /// A fault that starts with this node's key.
    pub fn fault(self, problem: impl Display) -> Fault {
        Fault::new(self.at, format_args!("`{}` {problem}", self.key))
    }

    pub fn expected(self, what: impl Display) -> Fault {
        let found = match self.content {
            Content::Value(Value::Array(list)) if list.len() > 4 => format!("a list of {}", list.len()),
            Content::Value(Value::InlineTable(_)) | Content::Table(_) => "a table".into(),
            Content::Value(Value::Float(number)) => format!("{:?}", number.value()),
            Content::Value(value) => value.clone().decorated("", "").to_string(),
            Content::Tables(_) => format!("a list of tables, [[{}]]", self.key),
        };
        self.fault(format_args!("must be {what}, but is {found}"))
    }

    pub fn value(self) -> Option<&'a Value> {
        if let Content::Value(value) = self.content { Some(value) } else { None }
    }

    pub fn is_table(self) -> bool {
        matches!(self.content, Content::Table(_) | Content::Value(Value::InlineTable(_)))
    }

    pub fn is_list(self) -> bool {
        matches!(self.content, Content::Tables(_) | Content::Value(Value::Array(_)))
    }

    pub fn as_str(self) -> Option<&'a str> {
        self.value()?.as_str()
    }

    /// The members of a list. Anything else is a list of itself alone.
    pub fn list(self) -> Vec<Self> {
        let member = |span: Option<std::ops::Range<usize>>, content| Self {
            at: span.map_or(self.at, |span| span.start),
            content,
            ..self
        };
        match self.content {
            Content::Value(Value::Array(list)) => {
                list.iter().map(|v| member(v.span(), Content::Value(v))).collect()
            }
            Content::Tables(tables) => tables.iter().map(|t| member(t.span(), Content::Table(t))).collect(),
            _ => vec![self],
        }
    }

    /// The members of a table.
    pub fn entries(self) -> Result<Vec<Self>> {
        let keys: Vec<&str> = match self.content {
            Content::Value(Value::InlineTable(table)) => table.iter().map(|(key, _)| key).collect(),
            Content::Table(table) => table.iter().map(|(key, _)| key).collect(),
            _ => return Err(self.expected("a table")),
        };
        Ok(keys.into_iter().filter_map(|key| self.get(key)).collect())
    }

    pub fn number(self) -> Result<f64> {
        match self.value() {
            Some(Value::Integer(whole)) => Ok(*whole.value() as f64),
            Some(Value::Float(number)) if number.value().is_finite() => Ok(*number.value()),
            Some(Value::Float(_)) => Err(self.expected("a finite number")),
            _ => Err(self.expected("a number")),
        }
    }

    /// The whole number that this is, however it is written.
    pub fn as_whole(self) -> Option<i64> {
        match self.value()? {
            Value::Integer(whole) => Some(*whole.value()),
            Value::Float(number) => {
                Some(*number.value() as i64).filter(|&whole| whole as f64 == *number.value())
            }
            _ => None,
        }
    }

    pub fn string(self) -> Result<String> {
        match self.as_str() {
            Some("") => Err(self.fault("must not be empty")),
            Some(text) => Ok(text.into()),
            None => Err(self.expected("a string in quotes")),
        }
    }

    /// Any value as JSON. A date becomes a string.
    pub fn json(self) -> Result<Json> {
        Ok(match self.value() {
            _ if self.is_list() => {
                Json::Array(self.list().into_iter().map(Self::json).collect::<Result<_>>()?)
            }
            Some(Value::String(text)) => text.value().as_str().into(),
            Some(Value::Integer(whole)) => (*whole.value()).into(),
            Some(Value::Float(_)) => self.number()?.into(),
            Some(Value::Boolean(flag)) => (*flag.value()).into(),
            Some(Value::Datetime(time)) => time.value().to_string().into(),
            _ => {
                let mut members = serde_json::Map::new();
                for entry in self.entries()? {
                    members.insert(entry.key.into(), entry.json()?);
                }
                Json::Object(members)
            }
        })
    }
}
