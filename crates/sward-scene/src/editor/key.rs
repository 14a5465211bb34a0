//! Describes keys to an editor's panel.
//!
//! A scene file takes a value in several spellings. A panel needs only one, so each kind here is the fullest of them.

use serde_json::{Value as Json, json};
use sward_runtime::World;

use super::values::{Values, in_full_form};
use crate::table::{Condition, Key, Kind, Need, Outline, json_of};

/// One key of a scene.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SceneKey {
    /// As it is written in the file.
    pub name: &'static str,
    /// What it means, for users.
    pub about: &'static str,
    /// The values that it takes.
    pub kind: KeyKind,
    /// What leaving it out means, if a value can say that.
    pub default: Option<Json>,
    /// A value to start from, when a user asks for the key.
    pub example: Json,
    /// Whether it must have a value wherever it applies.
    pub is_required: bool,
    /// Whether it is one of several keys of which its table has exactly one.
    pub is_alternative: bool,
    pub(super) condition: Option<Condition>,
}

/// The values that a [`SceneKey`] takes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum KeyKind {
    /// Any JSON without a null.
    Any,
    /// True or false.
    Boolean,
    /// A string.
    Text,
    /// A string that is a mask expression.
    Expression,
    /// A path from the scene's folder, or one of these words.
    File(Vec<String>),
    /// One of these strings: fixed words, or the names that the scene has now.
    Words(Vec<String>),
    /// A number, with its least and greatest value if those are fixed.
    Number(Option<[f64; 2]>),
    /// A whole number, with its least and greatest value.
    Whole([i64; 2]),
    /// One of these whole numbers.
    WholeAmong(Vec<i64>),
    /// A list of exactly so many members.
    Array(Box<KeyKind>, usize),
    /// A list of any length.
    List(Box<KeyKind>),
    /// An object with a value for any of these names.
    Map(Vec<String>, Box<KeyKind>),
    /// An object with these keys.
    Table(Vec<SceneKey>),
    /// Any of these kinds.
    Either(Vec<KeyKind>),
}

impl SceneKey {
    /// All but those that hold other parts of the scene.
    pub(super) fn all(outline: &Outline, world: &World) -> Vec<Self> {
        outline.0.iter().filter(|key| !key.is_section).map(|key| Self::new(key, world)).collect()
    }

    fn new(key: &Key, world: &World) -> Self {
        let kind = KeyKind::new(&key.kind, key.name, world);
        let default = key.default.as_ref().filter(|_| key.need == Need::Optional).and_then(json_of);
        let default = default.map(|value| in_full_form(&kind, value));
        let example = example_for(key.name).filter(|example| kind.fits(example));
        Self {
            name: key.name,
            about: key.about,
            example: default.clone().or(example).unwrap_or_else(|| kind.example()),
            kind,
            default,
            is_required: matches!(key.need, Need::Required(_)),
            is_alternative: key.need == Need::Alternative,
            condition: key.condition,
        }
    }

    /// For a part whose name is its key in the file.
    pub(super) fn name(about: &'static str) -> Self {
        Self::required("name", about, KeyKind::Text)
    }

    /// The value of a named mask.
    pub(super) fn expression() -> Self {
        Self::required(
            "mask",
            "An expression, which others can use by this mask's name.",
            KeyKind::Expression,
        )
    }

    fn required(name: &'static str, about: &'static str, kind: KeyKind) -> Self {
        let example = kind.example();
        Self {
            name,
            about,
            kind,
            default: None,
            example,
            is_required: true,
            is_alternative: false,
            condition: None,
        }
    }

    /// Whether the other values of its table allow it.
    pub(super) fn applies(&self, table: &serde_json::Map<String, Json>) -> bool {
        match self.condition {
            None => true,
            Some(Condition::Without(other)) => !table.contains_key(other),
            Some(Condition::With { key, words, .. }) => {
                table.get(key).and_then(Json::as_str).is_some_and(|word| words.contains(&word))
            }
        }
    }
}

/// Where the kind's own example would be refused, or would show nothing.
fn example_for(key: &str) -> Option<Json> {
    Some(match key {
        "size" => json!(20.0),
        "spacing" => json!([2.5, 2.5]),
        "yaw" => json!([0.0, 0.0]),
        "range" => json!([0.0, 1.0]),
        "lod" => json!([30.0]),
        "min" => json!([-0.5, 0.0, -0.5]),
        "max" => json!([0.5, 1.0, 0.5]),
        _ => return None,
    })
}

/// The names that a key's strings refer to.
fn names_for(key: &str, world: &World) -> Option<Vec<String>> {
    let flora = world.flora();
    let grown = flora.grass.iter().flat_map(|grass| &grass.varieties);
    Some(match key {
        "layers" | "minus" | "times" => world.terrain().layout().settings().layers.clone(),
        "along" => flora.paths.keys().cloned().collect(),
        "variety" => flora.varieties().map(|variety| variety.name.clone()).collect(),
        "varieties" => grown.map(|variety| variety.name.clone()).collect(),
        _ => return None,
    })
}

impl KeyKind {
    fn new(kind: &Kind, key: &str, world: &World) -> Self {
        let inner = |kind: &Kind| Box::new(Self::new(kind, key, world));
        match kind {
            Kind::Any => Self::Any,
            Kind::Boolean => Self::Boolean,
            Kind::Text if key == "mask" => Self::Expression,
            Kind::Text | Kind::Digits => names_for(key, world).map_or(Self::Text, Self::Words),
            Kind::Path => Self::File(Vec::new()),
            Kind::Words(words) => Self::Words(words.clone()),
            Kind::Number(range) => Self::Number(*range),
            Kind::Whole(range) => Self::Whole(*range),
            Kind::WholeAmong(all) => Self::WholeAmong(all.to_vec()),
            Kind::Array { member, len } => Self::Array(inner(member), *len),
            Kind::List { member, .. } => Self::List(inner(member)),
            Kind::Map(member) => Self::Map(names_for(key, world).unwrap_or_default(), inner(member)),
            Kind::Table(outline) => Self::Table(SceneKey::all(outline, world)),
            Kind::Either(kinds) => match &kinds[..] {
                [Kind::Words(words), Kind::Path] => Self::File(words.clone()),
                [full @ Kind::Array { .. }, Kind::Number(_) | Kind::Whole(_)]
                | [Kind::List { .. }, full @ Kind::Map(_)]
                | [Kind::Path, full @ Kind::Table(_)] => *inner(full),
                _ => Self::Either(kinds.iter().map(|kind| *inner(kind)).collect()),
            },
        }
    }

    /// Whether a value has this kind's shape. Its range is not checked.
    pub fn fits(&self, value: &Json) -> bool {
        match self {
            Self::Any => true,
            Self::Boolean => value.is_boolean(),
            Self::Text | Self::Expression | Self::File(_) | Self::Words(_) => value.is_string(),
            Self::Number(_) | Self::Whole(_) | Self::WholeAmong(_) => value.is_number(),
            Self::Array(_, len) => value.as_array().is_some_and(|members| members.len() == *len),
            Self::List(_) => value.is_array(),
            Self::Map(..) | Self::Table(_) => value.is_object(),
            Self::Either(kinds) => kinds.iter().any(|kind| kind.fits(value)),
        }
    }

    /// A value of this kind to start from.
    pub fn example(&self) -> Json {
        match self {
            Self::Any | Self::Text | Self::Expression => json!("1"),
            Self::Boolean => json!(true),
            Self::File(words) | Self::Words(words) => json!(words.first().map_or("", String::as_str)),
            Self::Number(range) => json!(range.map_or(1.0, |[least, most]| 1_f64.clamp(least, most))),
            Self::Whole([least, most]) => json!(1.clamp(*least, *most)),
            Self::WholeAmong(all) => json!(all.first()),
            Self::Array(member, len) => vec![member.example(); *len].into(),
            Self::List(member) => json!([member.example()]),
            Self::Map(names, member) => names.iter().take(1).map(|name| (name, member.example())).collect(),
            Self::Table(keys) => {
                let needed = keys
                    .iter()
                    .filter(|key| key.is_required)
                    .chain(keys.iter().find(|key| key.is_alternative));
                needed.map(|key| (key.name.to_owned(), key.example.clone())).collect::<Values>().into()
            }
            Self::Either(kinds) => kinds.first().map(Self::example).unwrap_or_default(),
        }
    }
}
