//! A Rust type's form in a scene, and the ways to make one form from another.

use toml_edit::Value;

use super::kind::Kind;
use crate::document::Node;
use crate::error::Result;

/// A value as a scene has it, `None` if its key is left out, or why no scene can hold it.
pub type Written = Result<Option<Value>, String>;

pub type Read<V> = Box<dyn Fn(Node<'_>) -> Result<V> + Send + Sync>;
pub type Write<V> = Box<dyn Fn(&V) -> Written + Send + Sync>;

/// How a `V` is read from a scene and written to one.
pub struct Form<V> {
    pub(super) kind: Kind,
    pub(super) read: Read<V>,
    pub(super) write: Write<V>,
}

impl<V: 'static> Form<V> {
    pub fn new(
        kind: Kind,
        read: impl Fn(Node<'_>) -> Result<V> + Send + Sync + 'static,
        write: impl Fn(&V) -> Written + Send + Sync + 'static,
    ) -> Self {
        Self { kind, read: Box::new(read), write: Box::new(write) }
    }

    /// States a number's range in the schema. The library that takes the number is the one that checks it.
    pub fn within(self, least: f64, most: f64) -> Self {
        debug_assert!(matches!(self.kind, Kind::Number(_)));
        Self { kind: Kind::Number(Some([least, most])), ..self }
    }

    /// Refuses the values that `check` finds a fault in.
    pub fn checked(self, check: fn(&V, Node<'_>) -> Result<()>) -> Self {
        let Self { kind, read, write } = self;
        Self::new(kind, move |node| read(node).and_then(|value| check(&value, node).map(|()| value)), write)
    }

    /// Fills in what a value that has been read lacks, such as a default that depends on another key.
    pub fn completed(self, complete: fn(&mut V, Node<'_>)) -> Self {
        let Self { kind, read, write } = self;
        let read = move |node: Node<'_>| {
            let mut value = read(node)?;
            complete(&mut value, node);
            Ok(value)
        };
        Self::new(kind, read, write)
    }

    /// Leaves the key out for some values, which must be what the field has when the key is not given.
    pub fn left_out_if(self, is_left_out: fn(&V) -> bool) -> Self {
        let Self { kind, read, write } = self;
        Self::new(kind, read, move |value| if is_left_out(value) { Ok(None) } else { write(value) })
    }

    /// Writes a list whose members are all equal as one of them.
    pub fn single_if_equal(self) -> Self {
        let Self { kind, read, write } = self;
        let only_member = |written: &Value| {
            let mut members: Vec<Value> = written.as_array()?.iter().cloned().collect();
            members.iter_mut().for_each(|member| member.decor_mut().clear());
            let mut members = members.into_iter();
            let first = members.next()?;
            members.all(|other| other.to_string() == first.to_string()).then_some(first)
        };
        Self::new(kind, read, move |value| Ok(write(value)?.map(|list| only_member(&list).unwrap_or(list))))
    }

    /// The form of a type that a `V` converts to. `back` gives `None` for a value that this form cannot write.
    pub fn map<U: 'static>(self, convert: fn(V) -> U, back: fn(&U) -> Option<V>) -> Form<U> {
        self.try_map(move |value, _| Ok(convert(value)), back)
    }

    /// As [`Form::map`], with a conversion that can fail.
    pub fn try_map<U: 'static>(
        self,
        convert: impl Fn(V, Node<'_>) -> Result<U> + Send + Sync + 'static,
        back: fn(&U) -> Option<V>,
    ) -> Form<U> {
        let Self { kind, read, write } = self;
        Form::new(
            kind,
            move |node| convert(read(node)?, node),
            move |value| back(value).map_or(Ok(None), |value| write(&value)),
        )
    }

    /// For a field that is `None` when its key is left out.
    pub fn optional(self) -> Form<Option<V>> {
        let Self { kind, read, write } = self;
        Form::new(
            kind,
            move |node| read(node).map(Some),
            move |value| value.as_ref().map_or(Ok(None), &write),
        )
    }

    /// Adds a second form, which reads the nodes that `is_other` picks and writes what this form cannot.
    pub fn or_if(self, is_other: fn(Node<'_>) -> bool, other: Self) -> Self {
        Self::new(
            Kind::Either(vec![self.kind, other.kind]),
            move |node| if is_other(node) { (other.read)(node) } else { (self.read)(node) },
            move |value| match (self.write)(value)? {
                None => (other.write)(value),
                written => Ok(written),
            },
        )
    }
}
