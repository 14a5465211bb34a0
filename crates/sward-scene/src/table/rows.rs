//! Reads a table into a struct, and saves the struct into a table, from one list of keys.

use toml_edit::{Table, Value};

use super::form::{Form, Write, Written};
use super::kind::{Condition, Key, Need, Outline};
use crate::document::{Node, edit};
use crate::error::{Fault, Result, nearest};

/// The keys of one table of a scene, each tied to a field of `T`. [`key_table!`](super::key_table) makes one.
pub struct KeyTable<T> {
    blank: fn() -> T,
    outline: Outline,
    /// In the order of the outline's keys.
    fields: Vec<Field<T>>,
}

type ReadInto<T> = Box<dyn Fn(&mut T, Node<'_>) -> Result<()> + Send + Sync>;

struct Field<T> {
    read: ReadInto<T>,
    write: Write<T>,
    is_always_saved: bool,
}

/// Declaring. Each mark applies to the row that was added last.
impl<T: 'static> KeyTable<T> {
    /// `blank` gives the value that a table with no keys means.
    pub fn new(blank: fn() -> T) -> Self {
        Self { blank, outline: Outline(Vec::new()), fields: Vec::new() }
    }

    pub fn key<V: 'static>(
        mut self,
        name: &'static str,
        about: &'static str,
        get: fn(&T) -> &V,
        get_mut: fn(&mut T) -> &mut V,
        Form { kind, read, write }: Form<V>,
    ) -> Self {
        debug_assert!(self.outline.find(name).is_none(), "`{name}` has two rows");
        let default = write(get(&(self.blank)())).ok().flatten();
        self.outline.0.push(Key {
            name,
            about: about.trim(),
            kind,
            default,
            need: Need::Optional,
            condition: None,
            is_section: false,
        });
        self.fields.push(Field {
            read: Box::new(move |all, node| read(node).map(|value| *get_mut(all) = value)),
            write: Box::new(move |all| write(get(all))),
            is_always_saved: false,
        });
        self
    }

    /// Adds the rows of another table after these.
    pub fn and(mut self, more: Self) -> Self {
        self.outline.0.extend(more.outline.0);
        self.fields.extend(more.fields);
        self
    }

    pub fn required(self) -> Self {
        self.mark(|key, _| key.need = Need::Required(None))
    }

    /// Required, with a message of its own for a table that lacks it.
    pub fn required_saying(self, message: &'static str) -> Self {
        self.mark(|key, _| key.need = Need::Required(Some(message)))
    }

    /// A table has exactly one of the keys that are marked so.
    pub fn alternative(self) -> Self {
        self.mark(|key, _| key.need = Need::Alternative)
    }

    /// It applies only while `other` is one of `words`. `otherwise` follows its name in the error.
    pub fn only_with(
        self,
        other: &'static str,
        words: &'static [&'static str],
        otherwise: &'static str,
    ) -> Self {
        self.mark(|key, _| key.condition = Some(Condition::With { key: other, words, otherwise }))
    }

    pub fn not_with(self, other: &'static str) -> Self {
        self.mark(|key, _| key.condition = Some(Condition::Without(other)))
    }

    /// A new table gets this key even at its default, for the user to find.
    pub fn always_saved(self) -> Self {
        self.mark(|_, field| field.is_always_saved = true)
    }

    /// It holds tables with headers. [`KeyTable::update`] passes it over, and its caller updates those tables one by
    /// one, which keeps their comments.
    pub fn section(self) -> Self {
        self.mark(|key, _| key.is_section = true)
    }

    fn mark(mut self, mark: impl FnOnce(&mut Key, &mut Field<T>)) -> Self {
        let last = self.fields.len() - 1;
        mark(&mut self.outline.0[last], &mut self.fields[last]);
        self
    }
}

/// Reading.
impl<T> KeyTable<T> {
    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    fn rows(&self) -> impl Iterator<Item = (&Key, &Field<T>)> {
        self.outline.0.iter().zip(&self.fields)
    }

    pub fn read(&self, table: Node<'_>) -> Result<T> {
        self.read_but(table, &[])
    }

    /// The keys that are passed over stay blank, and are not missed.
    pub fn read_but(&self, table: Node<'_>, passed_over: &[&str]) -> Result<T> {
        refuse_unknown_keys(&self.outline, table)?;
        check_alternatives(&self.outline, table)?;
        let mut all = (self.blank)();
        for (key, field) in self.rows().filter(|(key, _)| !passed_over.contains(&key.name)) {
            match table.get(key.name) {
                Some(node) => (field.read)(&mut all, node)?,
                None if key.condition.is_none() => refuse_absence(key, table, table.at)?,
                None => {}
            }
        }
        for key in &self.outline.0 {
            if let Some(condition) = key.condition {
                check_condition(key, condition, self.holds(condition, &all), table)?;
            }
        }
        Ok(all)
    }

    fn holds(&self, condition: Condition, all: &T) -> bool {
        let value_of = |name: &str| {
            let (_, field) = self.rows().find(|(key, _)| key.name == name).expect("a condition names a row");
            (field.write)(all).ok().flatten()
        };
        match condition {
            Condition::With { key, words, .. } => {
                value_of(key).is_some_and(|value| value.as_str().is_some_and(|word| words.contains(&word)))
            }
            Condition::Without(key) => value_of(key).is_none(),
        }
    }
}

fn refuse_unknown_keys(outline: &Outline, table: Node<'_>) -> Result<()> {
    if !table.is_table() {
        let names: Vec<&str> = outline.names().collect();
        return Err(table.expected(format_args!("a table of {}", names.join(", "))));
    }
    let is_unknown = |entry: &Node<'_>| outline.find(entry.key).is_none();
    let Some(unknown) = table.entries()?.into_iter().find(is_unknown) else { return Ok(()) };
    let place =
        if table.key.is_empty() { "at the top of the scene".into() } else { format!("in `{}`", table.key) };
    let near = nearest(unknown.key, outline.names()).unwrap_or_default();
    let message = format!("unknown key `{}` {place}; the nearest known key is `{near}`", unknown.key);
    Err(Fault { at: unknown.at, message, unknown_key: Some(unknown.key.into()) })
}

fn check_alternatives(outline: &Outline, table: Node<'_>) -> Result<()> {
    let names = outline.alternatives();
    let [others @ .., last] = names.as_slice() else { return Ok(()) };
    let mut given: Vec<Node<'_>> = names.iter().filter_map(|name| table.get(name)).collect();
    given.sort_by_key(|node| node.at);
    match given[..] {
        [] => Err(table.fault(format_args!("needs one of `{}` and `{last}`", others.join("`, `")))),
        [_] => Ok(()),
        [first, second, ..] => {
            Err(second
                .fault(format_args!("does not go with `{}`; give it its own [[{}]]", first.key, table.key)))
        }
    }
}

fn check_condition(key: &Key, condition: Condition, holds: bool, table: Node<'_>) -> Result<()> {
    let (Condition::With { key: other, .. } | Condition::Without(other)) = condition;
    match (table.get(key.name), holds) {
        (None, true) => refuse_absence(key, table, table.place_of(other)),
        (Some(node), false) => Err(match condition {
            Condition::With { otherwise, .. } => node.fault(otherwise),
            Condition::Without(_) => {
                node.fault(format_args!("does not go with `{other}` in one `{}`", table.key))
            }
        }),
        _ => Ok(()),
    }
}

/// Fails if `key`, which `table` lacks, is required.
fn refuse_absence(key: &Key, table: Node<'_>, at: usize) -> Result<()> {
    match key.need {
        Need::Required(Some(message)) => Err(Fault::new(at, message)),
        Need::Required(None) => {
            Err(Fault::new(at, format_args!("`{}` needs the key `{}`", table.key, key.name)))
        }
        Need::Optional | Need::Alternative => Ok(()),
    }
}

/// Saving. An error is the cause, for a user to read.
impl<T> KeyTable<T> {
    /// The keys and values of a new table.
    pub fn given(&self, all: &T) -> Result<Vec<(&'static str, Value)>, String> {
        let mut given = Vec::new();
        for (key, field) in self.rows() {
            let value = self.value(key, field, all)?;
            if !same(value.as_ref(), implied(key, field)) {
                given.extend(value.map(|value| (key.name, value)));
            }
        }
        require_an_alternative(&self.outline, &given)?;
        Ok(given)
    }

    /// Every key that applies and has a value, even its default. Sections are left out.
    pub fn values(&self, all: &T) -> Result<Vec<(&'static str, Value)>, String> {
        let mut values = Vec::new();
        for (key, field) in self.rows().filter(|(key, _)| !key.is_section) {
            values.extend(self.value(key, field, all)?.map(|value| (key.name, value)));
        }
        Ok(values)
    }

    /// Touches only the keys that differ between `old` and `new`. With no `old`, the table is a new one.
    pub fn update(&self, table: &mut Table, old: Option<&T>, new: &T) -> Result<(), String> {
        for (key, field) in self.rows().filter(|(key, _)| !key.is_section) {
            let before = match old {
                Some(old) => self.value(key, field, old)?,
                None => implied(key, field).cloned(),
            };
            let after = self.value(key, field, new)?;
            if !same(before.as_ref(), after.as_ref()) {
                edit::set(table, key.name, after);
            }
        }
        Ok(())
    }

    /// Sets or removes one key, whatever the table had.
    pub fn overwrite(&self, table: &mut Table, name: &str, all: &T) -> Result<(), String> {
        let (key, field) = self.rows().find(|(key, _)| key.name == name).expect("only a row can be saved");
        edit::set(table, name, self.value(key, field, all)?);
        Ok(())
    }

    fn value(&self, key: &Key, field: &Field<T>, all: &T) -> Written {
        if key.condition.is_some_and(|condition| !self.holds(condition, all)) {
            return Ok(None);
        }
        (field.write)(all).map_err(|cause| format!("`{}` {cause}", key.name))
    }
}

fn require_an_alternative(outline: &Outline, given: &[(&str, Value)]) -> Result<(), String> {
    let alternatives = outline.alternatives();
    if !alternatives.is_empty() && !given.iter().any(|(name, _)| alternatives.contains(name)) {
        return Err(format!("a scene can hold only these: {}", alternatives.join(", ")));
    }
    Ok(())
}

/// The value that a new table need not state.
fn implied<'a, T>(key: &'a Key, field: &Field<T>) -> Option<&'a Value> {
    key.default.as_ref().filter(|_| key.need == Need::Optional && !field.is_always_saved)
}

fn same(a: Option<&Value>, b: Option<&Value>) -> bool {
    a.map(Value::to_string) == b.map(Value::to_string)
}
