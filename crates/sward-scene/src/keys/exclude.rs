//! The keys of `[[exclude]]`.

use std::sync::LazyLock;

use sward_runtime::scatter::{Exclusion, Shape};

use super::paths::{self, PATH, path_name, points};
use crate::document::Node;
use crate::error::{Fault, Result};
use crate::table::forms::{Located, array, list_of_at_least, located_text, number, pair_or_one, table};
use crate::table::{Form, KeyTable, key_table};

#[derive(Default)]
pub struct ExcludeKeys {
    shape: Option<Shape>,
    path: Option<PathKeys>,
    fade: f64,
    varieties: Vec<Located>,
}

impl ExcludeKeys {
    pub fn new(exclusion: &Exclusion, varieties: Vec<Located>) -> Self {
        let along = exclusion.path_name().map(String::from);
        let (shape, path) = match exclusion.shape() {
            Shape::Path { points, width } => {
                let points = if along.is_some() { Vec::new() } else { points.clone() };
                (None, Some(PathKeys { points, along, width: *width }))
            }
            other => (Some(other.clone()), None),
        };
        Self { shape, path, fade: exclusion.fade(), varieties }
    }
}

/// A table whose shape has been checked.
#[derive(Clone)]
pub struct Exclude {
    pub exclusion: Exclusion,
    /// Empty for all.
    pub varieties: Vec<Located>,
    /// Where `varieties` stands.
    pub at: usize,
}

pub static EXCLUDE: LazyLock<KeyTable<ExcludeKeys>> = LazyLock::new(|| {
    key_table! {
        ExcludeKeys = ExcludeKeys::default();
        /// A disk.
        "circle" => shape: circle().optional(), alternative();
        /// A rectangle, which can be turned.
        "box" => shape: rectangle().optional(), alternative();
        /// The inside of three or more corners [x, z].
        "polygon" => shape: polygon().optional(), alternative();
        /// A line with a width, such as a road.
        "path" => path: path().optional(), alternative();
        /// The width of the band outside the shape over which the plants come back.
        "fade" => fade: length();
        /// The grown varieties that it applies to. By default it applies to all of them.
        "varieties" => varieties: varieties();
    }
});

pub fn exclude() -> Form<Exclude> {
    table(&*EXCLUDE)
        .try_map(check_shape, |exclude| Some(ExcludeKeys::new(&exclude.exclusion, exclude.varieties.clone())))
}

fn check_shape(keys: ExcludeKeys, table: Node<'_>) -> Result<Exclude> {
    let exclusion = match keys.path {
        Some(PathKeys { along: Some(name), width, .. }) => {
            Exclusion::along(&name, &PATH.read(paths::find(&name, table)?)?, width, keys.fade)
        }
        Some(PathKeys { points, width, .. }) => Exclusion::new(Shape::Path { points, width }, keys.fade),
        None => Exclusion::new(keys.shape.ok_or_else(|| table.fault("needs a shape"))?, keys.fade),
    };
    let exclusion = exclusion.map_err(|error| {
        // The field at fault is a key of the table itself, or one inside its shape.
        let holders = std::iter::once(table).chain(table.entries().unwrap_or_default());
        let culprit = holders.filter_map(|holder| holder.get(error.field())).next();
        Fault::new(culprit.unwrap_or(table).at, error)
    })?;
    Ok(Exclude { exclusion, varieties: keys.varieties, at: table.place_of("varieties") })
}

fn varieties() -> Form<Vec<Located>> {
    list_of_at_least(1, located_text()).checked(|names, node| {
        if names.is_empty() {
            Err(node.fault("is empty; leave it out to exclude every variety"))
        } else {
            Ok(())
        }
    })
}

fn length() -> Form<f64> {
    number().within(0.0, 1e7)
}

#[derive(Default)]
struct CircleKeys {
    center: [f64; 2],
    radius: f64,
}

fn circle() -> Form<Shape> {
    let keys = key_table! {
        CircleKeys = CircleKeys::default();
        /// [x, z].
        "center" => center: array("[x, z]", number()), required();
        /// In metres.
        "radius" => radius: length(), required();
    };
    table(keys).map(
        |CircleKeys { center, radius }| Shape::Circle { center, radius },
        |shape| match *shape {
            Shape::Circle { center, radius } => Some(CircleKeys { center, radius }),
            _ => None,
        },
    )
}

#[derive(Default)]
struct BoxKeys {
    center: [f64; 2],
    size: [f64; 2],
    yaw: f64,
}

fn rectangle() -> Form<Shape> {
    let keys = key_table! {
        BoxKeys = BoxKeys::default();
        /// [x, z].
        "center" => center: array("[x, z]", number()), required();
        /// [width, depth], or one number for a square.
        "size" => size: pair_or_one("[width, depth]", length), required();
        /// The degrees by which it is turned about the up axis. At 90 its width runs along −z.
        "yaw" => yaw: number().within(-1e6, 1e6), always_saved();
    };
    table(keys).map(
        |BoxKeys { center, size, yaw }| Shape::Box { center, size, yaw },
        |shape| match *shape {
            Shape::Box { center, size, yaw } => Some(BoxKeys { center, size, yaw }),
            _ => None,
        },
    )
}

fn polygon() -> Form<Shape> {
    points(3).map(Shape::Polygon, |shape| match shape {
        Shape::Polygon(corners) => Some(corners.clone()),
        _ => None,
    })
}

#[derive(Default)]
struct PathKeys {
    points: Vec<[f64; 2]>,
    along: Option<String>,
    width: f64,
}

fn path() -> Form<PathKeys> {
    table(key_table! {
        PathKeys = PathKeys::default();
        /// Two or more points [x, z] on its middle line.
        "points" => points: points(2), not_with("along"), required_saying("`path` needs the key `points`, or `along`");
        /// The name of a path in [paths], in place of `points`.
        "along" => along: path_name().optional();
        /// Its whole width, in metres.
        "width" => width: length(), required();
    })
}
