//! The keys of each path in `[paths]`.

use std::sync::LazyLock;

use sward_runtime::Path;

use crate::document::Node;
use crate::error::{Fault, Result, nearest};
use crate::table::forms::{array, boolean, list_of_at_least, number, table, text};
use crate::table::{Form, KeyTable, key_table};

pub static PATH: LazyLock<KeyTable<Path>> = LazyLock::new(|| {
    key_table! {
        Path = Path::default();
        /// Two or more points [x, z].
        "points" => points: points(2), required();
        /// Runs smoothly through the points, and not straight between them.
        "curved" => curved: boolean();
        /// Joins the last point to the first.
        "closed" => closed: boolean();
    }
});

pub fn points(least: usize) -> Form<Vec<[f64; 2]>> {
    list_of_at_least(least, array("a list of points [x, z]", number()))
}

pub fn named_path() -> Form<Path> {
    table(&*PATH).checked(|path, node| {
        path.outline().map(drop).map_err(|error| Fault::new(node.place_of(error.field()), error))
    })
}

/// The name of a path that the scene has.
pub fn path_name() -> Form<String> {
    text().checked(|name, node| find(name, node).map(drop))
}

/// The table of a path, in the scene that `node` is in.
pub fn find<'a>(name: &str, node: Node<'a>) -> Result<Node<'a>> {
    let paths = node.top().get("paths");
    if let Some(path) = paths.and_then(|paths| paths.get(name)) {
        return Ok(path);
    }
    let paths = paths.map(Node::entries).transpose()?.unwrap_or_default();
    let help = match nearest(name, paths.iter().map(|path| path.key)) {
        Some(near) => format!("the nearest in [paths] is {near:?}"),
        None => "the scene has no [paths]".into(),
    };
    Err(Fault::new(node.at, format_args!("unknown path {name:?}; {help}")))
}
