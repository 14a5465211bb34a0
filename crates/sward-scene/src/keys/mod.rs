//! Every key of a scene, each in one row. Reading, saving, the hints in errors and the schema all come from these.
//!
//! A test holds `docs/scene.md` against the rows.

mod collider;
mod exclude;
mod grass;
mod image;
mod paths;
mod terrain;
mod top;
mod variety;

use serde_json::Value as Json;

pub use exclude::{EXCLUDE, Exclude, ExcludeKeys};
pub use grass::{GRASS, GrassKeys};
pub use image::{ImageKeys, LAYER};
pub use paths::PATH;
pub use terrain::{TERRAIN, TerrainKeys};
pub use top::{TOP, TopKeys};
pub use variety::{MeshName, VARIETY, VarietyKeys, default_jitter};

use crate::document::Node;
use crate::error::Result;
use crate::table::schema_of;

/// A JSON Schema (draft 7) of the scene file, with which an editor can complete, explain and check its keys.
///
/// Every scene that loads passes it. It does not check the files that a scene names, nor that names refer to
/// something.
///
/// ```
/// let schema = sward_scene::scene_schema();
/// assert_eq!(schema["properties"]["terrain"]["properties"]["component_quads"]["default"], 126);
/// ```
pub fn scene_schema() -> Json {
    let mut schema = schema_of(TOP.outline());
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "sward scene".into();
    schema["description"] =
        "A terrain's images and what grows on them. Lengths are metres, and angles degrees.".into();
    schema
}

/// Reads every key of a scene, and opens no file.
pub fn read(top: Node<'_>) -> Result<TopKeys> {
    let passed_over: &[&str] = if top.is_on_hosts_terrain { &["terrain", "layers"] } else { &[] };
    TOP.read_but(top, passed_over).map_err(|mut fault| {
        if let Some(key) = &fault.unknown_key
            && let Some(home) = home_of(key)
        {
            fault.message += &format!(", and `{key}` belongs {home}");
        }
        fault
    })
}

/// Whether a string that these keys lead to, from the top of a scene, can be a path.
pub fn takes_paths(keys: &[&str]) -> bool {
    TOP.outline().takes_paths(keys)
}

/// Where a key that is known elsewhere belongs. In TOML a key falls to the last header above it.
fn home_of(key: &str) -> Option<&'static str> {
    let [any_image, heightmap, holes] = [image::any_image(), image::heightmap(), image::holes()];
    let homes = [
        (GRASS.outline(), "under [[grass]], before its varieties"),
        (TOP.outline(), "at the top of the scene, before any table"),
        (TERRAIN.outline(), "under [terrain]"),
        (VARIETY.outline(), "under [[grass.variety]]"),
        (EXCLUDE.outline(), "under [[exclude]]"),
        (PATH.outline(), "in a path under [paths]"),
        (any_image.outline(), "beside a `file`, as in { file = \"…\", … }"),
        (heightmap.outline(), "beside the heightmap's `file`"),
        (LAYER.outline(), "beside the `file` of a layer or of the holes"),
        (holes.outline(), "beside the `file` of the holes"),
    ];
    homes.into_iter().find(|(outline, _)| outline.find(key).is_some()).map(|(_, home)| home)
}
