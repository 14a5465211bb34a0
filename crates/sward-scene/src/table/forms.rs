//! The forms that keys are made of: numbers, words, paths, lists and tables.

use std::borrow::Borrow;
use std::fmt::Debug;
use std::sync::Arc;

use serde_json::Value as Json;
use toml_edit::Value;

use super::form::{Form, Written};
use super::kind::Kind;
use super::rows::KeyTable;
use crate::document::Node;
use crate::error::Result;

/// A string, and the byte of the scene where it stands, for an error that shows only later.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Located {
    pub text: String,
    pub at: usize,
}

impl Located {
    /// A string that is yet to be written.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), at: 0 }
    }
}

fn written(value: impl Into<Value>) -> Written {
    Ok(Some(value.into()))
}

pub fn boolean() -> Form<bool> {
    let read =
        |node: Node<'_>| node.value().and_then(Value::as_bool).ok_or_else(|| node.expected("true or false"));
    Form::new(Kind::Boolean, read, |&flag| written(flag))
}

/// A finite `f64`.
pub fn number() -> Form<f64> {
    Form::new(Kind::Number(None), |node| node.number(), |&number| written(number))
}

/// A finite `f32`, which is written with the fewest digits that read back the same.
pub fn float() -> Form<f32> {
    let read = |node: Node<'_>| {
        let narrow = node.number()? as f32;
        if narrow.is_finite() { Ok(narrow) } else { Err(node.expected("a number below 3.4e38")) }
    };
    Form::new(Kind::Number(None), read, |&number| {
        let short = number.to_string().parse().ok().filter(|&short: &f64| short as f32 == number);
        written(short.unwrap_or(number.into()))
    })
}

pub fn whole<T: TryFrom<i64> + TryInto<i64> + Copy + 'static>(least: i64, most: i64) -> Form<T> {
    let expected = format!("a whole number from {least} to {most}");
    whole_where(Kind::Whole([least, most]), move |whole| (least..=most).contains(whole), expected)
}

/// `expected` names the numbers in a message.
pub fn whole_among<T: TryFrom<i64> + TryInto<i64> + Copy + 'static>(
    all: &'static [i64],
    expected: &str,
) -> Form<T> {
    whole_where(Kind::WholeAmong(all), move |whole| all.contains(whole), expected.into())
}

fn whole_where<T: TryFrom<i64> + TryInto<i64> + Copy + 'static>(
    kind: Kind,
    is_valid: impl Fn(&i64) -> bool + Send + Sync + 'static,
    expected: String,
) -> Form<T> {
    let read = move |node: Node<'_>| {
        let whole = node.as_whole().filter(&is_valid);
        whole.and_then(|whole| T::try_from(whole).ok()).ok_or_else(|| node.expected(&expected))
    };
    Form::new(kind, read, |&whole| Ok(whole.try_into().ok().map(Value::from)))
}

/// A string that is not empty.
pub fn text() -> Form<String> {
    Form::new(Kind::Text, |node| node.string(), |text| written(text))
}

/// A name that is looked up once the whole scene is read.
pub fn located_text() -> Form<Located> {
    Form::new(
        Kind::Text,
        |node| Ok(Located { text: node.string()?, at: node.at }),
        |name| written(&name.text),
    )
}

/// A path as the scene has it, which is relative to the scene's folder.
pub fn path() -> Form<Located> {
    let read = |node: Node<'_>| match node.as_str() {
        Some(_) => Ok(Located { text: node.string()?, at: node.at }),
        None => Err(node.expected("a path in quotes")),
    };
    Form::new(Kind::Path, read, |path| written(&path.text))
}

/// One of some words, in any letter case. A hyphen or a space will do for an underscore.
pub fn word<T: Copy + Debug + PartialEq + Sync>(words: &'static [(&'static str, T)]) -> Form<T> {
    let read = move |node: Node<'_>| {
        let given = node.as_str().unwrap_or_default().trim().replace(['-', ' '], "_");
        let found = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(&given));
        found.map(|&(_, meaning)| meaning).ok_or_else(|| {
            let quoted: Vec<String> = words.iter().map(|(word, _)| format!("{word:?}")).collect();
            node.expected(format_args!("one of {}", quoted.join(", ")))
        })
    };
    let write = move |meaning: &T| match words.iter().find(|(_, own)| own == meaning) {
        Some(&(word, _)) => written(word),
        None => Err(format!("is {meaning:?}, for which a scene has no word")),
    };
    Form::new(Kind::Words(words.iter().map(|&(word, _)| word.into()).collect()), read, write)
}

/// Any value. JSON's null stands for a key that is left out.
pub fn any() -> Form<Json> {
    let write = |json: &Json| match toml_of(json) {
        None if !json.is_null() => Err("holds a null or a whole number past 2⁶³, which TOML cannot".into()),
        value => Ok(value),
    };
    Form::new(Kind::Any, |node| node.json(), write)
}

pub fn toml_of(json: &Json) -> Option<Value> {
    Some(match json {
        Json::Null => return None,
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) if number.is_f64() => number.as_f64()?.into(),
        Json::Number(number) => number.as_i64()?.into(),
        Json::String(text) => text.into(),
        Json::Array(members) => Value::Array(members.iter().map(toml_of).collect::<Option<_>>()?),
        Json::Object(members) => {
            let members = members.iter().map(|(key, member)| Some((key, toml_of(member)?)));
            Value::InlineTable(members.collect::<Option<_>>()?)
        }
    })
}

/// Exactly `N` members. `shape` shows them in a message, as in `[x, z]`.
pub fn array<V: 'static, const N: usize>(shape: &'static str, member: Form<V>) -> Form<[V; N]> {
    let Form { kind, read, write } = member;
    let read = move |node: Node<'_>| {
        let members = node.list();
        if members.len() != N {
            return Err(node.expected(shape));
        }
        let members = members.into_iter().map(&read).collect::<Result<Vec<V>>>()?;
        members.try_into().map_err(|_| node.expected(shape))
    };
    Form::new(Kind::Array { member: kind.into(), len: N }, read, move |members: &[V; N]| {
        written_list(members, &write)
    })
}

/// Two members, or one value that stands for both.
pub fn pair_or_one<V: Copy + 'static>(shape: &'static str, member: fn() -> Form<V>) -> Form<[V; 2]> {
    let one = member().map(|both| [both; 2], |_| None);
    array(shape, member()).or_if(|node| !node.is_list(), one)
}

/// Any number of members, or one value for a list of one. An empty list is left out.
pub fn list<V: 'static>(member: Form<V>) -> Form<Vec<V>> {
    list_of_at_least(0, member)
}

/// States in the schema that a [`list`] needs `least` members. It does not check that.
pub fn list_of_at_least<V: 'static>(least: usize, member: Form<V>) -> Form<Vec<V>> {
    let Form { kind, read, write } = member;
    let form = Form::new(
        Kind::List { member: kind.into(), least },
        move |node| node.list().into_iter().map(&read).collect(),
        move |members: &Vec<V>| written_list(members, &write),
    );
    form.left_out_if(Vec::is_empty)
}

fn written_list<V>(members: &[V], write: impl Fn(&V) -> Written) -> Written {
    let members = members.iter().map(|member| write_member(member, &write));
    written(Value::Array(members.collect::<Result<_, String>>()?))
}

fn write_member<V>(member: &V, write: impl Fn(&V) -> Written) -> Result<Value, String> {
    write(member)?.ok_or_else(|| "has a member that a scene cannot hold".into())
}

/// A table whose keys the user chooses. `check_key` is given each of its members. An empty table is left out.
pub fn map<V: 'static>(check_key: fn(Node<'_>) -> Result<()>, member: Form<V>) -> Form<Vec<(String, V)>> {
    let Form { kind, read, write } = member;
    let read = move |node: Node<'_>| {
        let entry = |entry| check_key(entry).and_then(|()| Ok((entry.key.into(), read(entry)?)));
        node.entries()?.into_iter().map(entry).collect()
    };
    let write = move |members: &Vec<(String, V)>| {
        let members = members.iter().map(|(key, member)| Ok((key, write_member(member, &write)?)));
        written(Value::InlineTable(members.collect::<Result<_, String>>()?))
    };
    Form::new(Kind::Map(kind.into()), read, write).left_out_if(Vec::is_empty)
}

/// A table of known keys.
pub fn table<T: 'static>(keys: impl Borrow<KeyTable<T>> + Send + Sync + 'static) -> Form<T> {
    let kind = Kind::Table(keys.borrow().outline().clone());
    let reader = Arc::new(keys);
    let writer = reader.clone();
    Form::new(
        kind,
        move |node| (*reader).borrow().read(node),
        move |value| written(Value::InlineTable((*writer).borrow().given(value)?.into_iter().collect())),
    )
}
