//! Typed reading of TOML values that remember where they stand.

use std::fmt::Display;

use toml_edit::{Item, Table, TableLike, Value};

use super::error::{Fault, Result, nearest};

/// A value with its key and its place in the text.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub key: &'a str,
    pub at: usize,
    content: Content<'a>,
}

#[derive(Clone, Copy)]
enum Content<'a> {
    Value(&'a Value),
    Table(&'a Table),
    Tables(&'a toml_edit::ArrayOfTables),
}

/// A table whose keys are all known.
#[derive(Clone, Copy)]
pub(crate) struct Fields<'a> {
    pub node: Node<'a>,
    table: &'a dyn TableLike,
}

impl<'a> Node<'a> {
    pub fn root(table: &'a Table) -> Self {
        Self { key: "", at: 0, content: Content::Table(table) }
    }

    fn child(table: &'a dyn TableLike, key: &str) -> Option<Self> {
        let (key, item) = table.get_key_value(key)?;
        let content = match item {
            Item::None => return None,
            Item::Value(value) => Content::Value(value),
            Item::Table(table) => Content::Table(table),
            Item::ArrayOfTables(tables) => Content::Tables(tables),
        };
        Some(Self { key: key.get(), at: key.span().map_or(0, |span| span.start), content })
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

    fn table(self) -> Option<&'a dyn TableLike> {
        match self.content {
            Content::Value(Value::InlineTable(table)) => Some(table),
            Content::Table(table) => Some(table),
            _ => None,
        }
    }

    pub fn is_table(self) -> bool {
        self.table().is_some()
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
            key: self.key,
            at: span.map_or(self.at, |span| span.start),
            content,
        };
        match self.content {
            Content::Value(Value::Array(list)) => {
                list.iter().map(|v| member(v.span(), Content::Value(v))).collect()
            }
            Content::Tables(tables) => tables.iter().map(|t| member(t.span(), Content::Table(t))).collect(),
            _ => vec![self],
        }
    }

    /// The members of a table whose keys are the user's own.
    pub fn entries(self) -> Result<Vec<Self>> {
        let table = self.table().ok_or_else(|| self.expected("a table"))?;
        Ok(table.iter().filter_map(|(key, _)| Self::child(table, key)).collect())
    }

    pub fn fields(self, known: &[&str]) -> Result<Fields<'a>> {
        let table =
            self.table().ok_or_else(|| self.expected(format_args!("a table of {}", known.join(", "))))?;
        if let Some(stray) = self.entries()?.into_iter().find(|entry| !known.contains(&entry.key)) {
            let place = if self.key.is_empty() {
                "at the top of the scene".into()
            } else {
                format!("in `{}`", self.key)
            };
            let near = nearest(stray.key, known.iter().copied()).unwrap_or_default();
            let home =
                super::keys::home_of(stray.key).map(|home| format!(", and `{}` belongs {home}", stray.key));
            let message = format!("unknown key `{}` {place}; the nearest known key is `{near}`", stray.key);
            return Err(Fault::new(stray.at, message + &home.unwrap_or_default()));
        }
        Ok(Fields { node: self, table })
    }

    pub fn number(self) -> Result<f64> {
        match self.value() {
            Some(Value::Integer(whole)) => Ok(*whole.value() as f64),
            Some(Value::Float(number)) if number.value().is_finite() => Ok(*number.value()),
            Some(Value::Float(_)) => Err(self.expected("a finite number")),
            _ => Err(self.expected("a number")),
        }
    }

    pub fn float(self) -> Result<f32> {
        let narrow = self.number()? as f32;
        if narrow.is_finite() { Ok(narrow) } else { Err(self.expected("a number below 3.4e38")) }
    }

    pub fn whole<T: TryFrom<i64>>(self, least: i64, most: i64) -> Result<T> {
        let whole = match self.value() {
            Some(Value::Integer(whole)) => Some(*whole.value()),
            Some(Value::Float(number)) => {
                Some(*number.value() as i64).filter(|&n| n as f64 == *number.value())
            }
            _ => None,
        };
        (whole.filter(|whole| (least..=most).contains(whole)).and_then(|whole| whole.try_into().ok()))
            .ok_or_else(|| self.expected(format_args!("a whole number from {least} to {most}")))
    }

    pub fn boolean(self) -> Result<bool> {
        self.value().and_then(Value::as_bool).ok_or_else(|| self.expected("true or false"))
    }

    pub fn string(self) -> Result<String> {
        match self.as_str() {
            Some("") => Err(self.fault("must not be empty")),
            Some(text) => Ok(text.into()),
            None => Err(self.expected("a string in quotes")),
        }
    }

    /// One of some words, in any letter case.
    pub fn word<T: Copy>(self, words: &[(&str, T)]) -> Result<T> {
        let given = self.as_str().unwrap_or_default().trim().replace(['-', ' '], "_");
        let found = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(&given));
        found.map(|(_, meaning)| *meaning).ok_or_else(|| {
            let words: Vec<String> = words.iter().map(|(word, _)| format!("{word:?}")).collect();
            self.expected(format_args!("one of {}", words.join(", ")))
        })
    }

    /// Exactly `N` members. `shape` shows them in a message, as in `[x, z]`.
    pub fn array<T, const N: usize>(self, shape: &str, read: impl Fn(Self) -> Result<T>) -> Result<[T; N]> {
        let members = self.list();
        if members.len() != N {
            return Err(self.expected(shape));
        }
        let members = members.into_iter().map(read).collect::<Result<Vec<T>>>()?;
        members.try_into().map_err(|_| self.expected(shape))
    }

    /// Two members, or one value that stands for both.
    pub fn pair_or_one<T: Copy>(self, shape: &str, read: impl Fn(Self) -> Result<T>) -> Result<[T; 2]> {
        if self.is_list() { self.array(shape, read) } else { Ok([read(self)?; 2]) }
    }

    pub fn each<T>(self, read: impl FnMut(Self) -> Result<T>) -> Result<Vec<T>> {
        self.list().into_iter().map(read).collect()
    }

    /// Where the key `key` stands inside this node, or else the node itself.
    pub fn place_of(self, key: &str) -> usize {
        self.table().and_then(|table| Self::child(table, key)).map_or(self.at, |child| child.at)
    }
}

impl<'a> Fields<'a> {
    pub fn get(self, key: &str) -> Option<Node<'a>> {
        Node::child(self.table, key)
    }

    pub fn require(self, key: &str) -> Result<Node<'a>> {
        self.get(key).ok_or_else(|| self.node.fault(format_args!("needs the key `{key}`")))
    }

    pub fn read<T>(self, key: &str, read: impl FnOnce(Node<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// Replaces a default with the key's value, if it is given.
    pub fn set<T>(self, target: &mut T, key: &str, read: impl FnOnce(Node<'a>) -> Result<T>) -> Result<()> {
        if let Some(value) = self.read(key, read)? {
            *target = value;
        }
        Ok(())
    }

    /// The members of the list at `key`; none if it is absent.
    pub fn list(self, key: &str) -> Vec<Node<'a>> {
        self.get(key).map(Node::list).unwrap_or_default()
    }

    pub fn refuse(self, key: &str, why: impl Display) -> Result<()> {
        self.get(key).map_or(Ok(()), |node| Err(node.fault(why)))
    }
}
