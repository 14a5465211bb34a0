//! What a scene may say, apart from the Rust types that it is read into.

use toml_edit::Value;

/// The values that a key takes.
#[derive(Clone)]
pub enum Kind {
    Any,
    Boolean,
    Text,
    /// A string that names a file.
    Path,
    /// A string of digits.
    Digits,
    /// One of these strings, in any letter case.
    Words(Vec<String>),
    /// A number, with its least and greatest value if those are fixed.
    Number(Option<[f64; 2]>),
    /// A whole number, with its least and greatest value.
    Whole([i64; 2]),
    /// One of these whole numbers.
    WholeAmong(&'static [i64]),
    /// A list of exactly `len` members.
    Array {
        member: Box<Kind>,
        len: usize,
    },
    /// A list of `least` or more members. A single value stands for a list of one.
    List {
        member: Box<Kind>,
        least: usize,
    },
    /// A table whose keys the user chooses.
    Map(Box<Kind>),
    Table(Outline),
    Either(Vec<Kind>),
}

/// The keys of a table.
#[derive(Clone)]
pub struct Outline(pub Vec<Key>);

#[derive(Clone)]
pub struct Key {
    pub name: &'static str,
    /// For users.
    pub about: &'static str,
    pub kind: Kind,
    /// What leaving the key out means, if a scene can say that.
    pub default: Option<Value>,
    pub need: Need,
    pub condition: Option<Condition>,
    /// Whether it holds tables with headers, each of which is saved and edited by itself.
    pub is_section: bool,
}

/// Whether a table must have a key.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Optional,
    /// Wherever the key's condition holds. It can bring its own message.
    Required(Option<&'static str>),
    /// The table has exactly one of the keys that are marked so.
    Alternative,
}

/// When a key applies. Otherwise it is an error to give it, and a save leaves it out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Condition {
    /// While `key` is one of `words`. `otherwise` is the message, which follows the key's name.
    With { key: &'static str, words: &'static [&'static str], otherwise: &'static str },
    /// While this other key is not given.
    Without(&'static str),
}

impl Outline {
    pub fn find(&self, name: &str) -> Option<&Key> {
        self.0.iter().find(|key| key.name == name)
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|key| key.name)
    }

    pub fn alternatives(&self) -> Vec<&'static str> {
        self.0.iter().filter(|key| key.need == Need::Alternative).map(|key| key.name).collect()
    }

    /// Whether a string under these nested keys can be a path. One under an unknown key can, so that its
    /// backslashes do not hide the message about that key.
    pub fn takes_paths(&self, keys: &[&str]) -> bool {
        let [first, rest @ ..] = keys else { return false };
        self.find(first).is_none_or(|key| key.kind.takes_paths(rest))
    }
}

impl Kind {
    fn takes_paths(&self, keys: &[&str]) -> bool {
        match (self, keys) {
            (Self::Path, []) => true,
            (Self::Array { member, .. } | Self::List { member, .. }, _) => member.takes_paths(keys),
            (Self::Either(kinds), _) => kinds.iter().any(|kind| kind.takes_paths(keys)),
            (Self::Map(member), [_, rest @ ..]) => member.takes_paths(rest),
            (Self::Table(outline), _) => outline.takes_paths(keys),
            _ => false,
        }
    }
}
