//! The means to declare a table's keys once, and to read, save and describe them from that.
//!
//! A [`KeyTable`] has a row for each key. A row ties the key's name to a field of a struct and to a [`Form`], which
//! both reads and writes the field's value. So a key that can be read is also saved. The scene's own tables are
//! in [`crate::keys`].

mod form;
pub mod forms;
mod kind;
mod rows;
mod schema;

pub use form::Form;
pub use kind::{Condition, Key, Kind, Need, Outline};
pub use rows::KeyTable;
pub use schema::{json_of, schema_of};

/// Makes a [`KeyTable`] from a struct's type, its value with no key given, and its rows.
///
/// A row is a doc comment, which the schema shows to users, and then `"name" => field: form;`. Methods of
/// [`KeyTable`] that mark a row, such as `required()`, can follow the form after commas. Keys are read and first
/// saved in the order of the rows.
macro_rules! key_table {
    (
        $target:ty = $blank:expr;
        $(
            $(#[doc = $about:literal])+
            $name:literal => $($field:ident).+ : $form:expr $(, $mark:ident($($argument:expr),*))*;
        )+
    ) => {
        $crate::table::KeyTable::<$target>::new(|| $blank)
        $(
            .key($name, concat!($($about),+), |all| &all.$($field).+, |all| &mut all.$($field).+, $form)
            $(.$mark($($argument),*))*
        )+
    };
}
pub(crate) use key_table;
