//! The `[[exclude]]` tables.

use sward_runtime::Flora;
use sward_runtime::scatter::{Exclusion, Shape};

use super::error::{Fault, Result, nearest};
use super::keys;
use super::node::{Fields, Node};

pub(crate) struct ExcludeKeys {
    pub at: usize,
    pub exclusion: Exclusion,
    /// Empty for all.
    pub varieties: Vec<String>,
}

pub(crate) fn parse(top: Fields<'_>, flora: &Flora) -> Result<Vec<ExcludeKeys>> {
    let names: Vec<&str> = flora.varieties().map(|variety| variety.name.as_str()).collect();
    top.list("exclude").into_iter().map(|node| exclude(node.fields(keys::EXCLUDE)?, &names)).collect()
}

fn exclude(fields: Fields<'_>, names: &[&str]) -> Result<ExcludeKeys> {
    let mut given: Vec<Node<'_>> = keys::SHAPES.iter().filter_map(|key| fields.get(key)).collect();
    given.sort_by_key(|node| node.at);
    let node = match given[..] {
        [only] => only,
        [] => return Err(fields.node.fault("needs one of `circle`, `box`, `polygon` and `path`")),
        [first, second, ..] => {
            return Err(
                second.fault(format_args!("does not go with `{}`; give it its own [[exclude]]", first.key))
            );
        }
    };
    let fade = fields.read("fade", Node::number)?.unwrap_or(0.0);
    let exclusion = Exclusion::new(shape(node)?, fade).map_err(|error| {
        let holder = if error.field() == "fade" { fields.node } else { node };
        Fault::new(holder.place_of(error.field()), error)
    })?;
    let varieties = fields.read("varieties", |list| {
        if list.list().is_empty() {
            return Err(list.fault("is empty; leave it out to exclude every variety"));
        }
        list.each(|node| match node.string()? {
            name if names.contains(&name.as_str()) => Ok(name),
            name => {
                let near =
                    nearest(&name, names.iter().copied()).map(|near| format!("; the nearest is {near:?}"));
                Err(Fault::new(node.at, format_args!("unknown variety {name:?}{}", near.unwrap_or_default())))
            }
        })
    })?;
    Ok(ExcludeKeys {
        at: fields.node.place_of("varieties"),
        exclusion,
        varieties: varieties.unwrap_or_default(),
    })
}

fn shape(node: Node<'_>) -> Result<Shape> {
    let point = |node: Node<'_>| node.array("[x, z]", Node::number);
    let points = |node: Node<'_>| node.each(|point| point.array("a list of points [x, z]", Node::number));
    Ok(match node.key {
        "circle" => {
            let circle = node.fields(&["center", "radius"])?;
            Shape::Circle {
                center: point(circle.require("center")?)?,
                radius: circle.require("radius")?.number()?,
            }
        }
        "box" => {
            let fields = node.fields(&["center", "size", "yaw"])?;
            Shape::Box {
                center: point(fields.require("center")?)?,
                size: fields.require("size")?.pair_or_one("[width, depth]", Node::number)?,
                yaw: fields.read("yaw", Node::number)?.unwrap_or(0.0),
            }
        }
        "path" => {
            let path = node.fields(&["points", "width"])?;
            Shape::Path { points: points(path.require("points")?)?, width: path.require("width")?.number()? }
        }
        _ => Shape::Polygon(points(node)?),
    })
}
