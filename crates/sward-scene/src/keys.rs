//! The keys of each table of a scene, and the words that some of them take.

use sward_runtime::scatter::Sampler;
use sward_runtime::terrain::Surface;

pub const TOP: &[&str] =
    &["seed", "terrain", "layers", "grass", "foliage_variety", "exclude", "foliage", "removals"];

pub const TERRAIN: &[&str] = &[
    "heightmap",
    "spacing",
    "height_range",
    "height_limits",
    "origin",
    "first_sample",
    "component_quads",
    "tile_components",
    "surface",
    "holes",
    "detail",
];

/// What every table that names an image takes.
pub const IMAGE: &[&str] =
    &["file", "channel", "flip", "size", "bits", "byte_order", "shared_edges", "tile_order"];

pub const GRASS: &[&str] = &["name", "layers", "minus", "times", "remap", "noise", "variety"];

pub const VARIETY: &[&str] = &[
    "name",
    "mesh",
    "lod",
    "bounds",
    "bounds_padding",
    "density",
    "amount",
    "lattice",
    "share",
    "sampler",
    "jitter",
    "min_distance",
    "scale",
    "scale_by_mask",
    "mask_range",
    "random_yaw",
    "align",
    "random_tilt",
    "y_offset",
    "footprint",
    "slope",
    "altitude",
    "cull",
    "avoid",
    "essential",
    "user",
];

pub const SHAPES: &[&str] = &["circle", "box", "polygon", "path"];
pub const EXCLUDE: &[&str] = &["circle", "box", "polygon", "path", "fade", "varieties"];

pub const SAMPLERS: &[(&str, Sampler)] =
    &[("grid", Sampler::Grid), ("halton", Sampler::Halton), ("poisson", Sampler::Poisson)];

pub const SURFACES: &[(&str, Surface)] = &[
    ("bilinear", Surface::Bilinear),
    ("triangles", Surface::Triangles),
    ("triangles_flipped", Surface::TrianglesFlipped),
];

/// Where a key that is known elsewhere belongs. In TOML a key falls to the last header above it.
pub fn home_of(key: &str) -> Option<&'static str> {
    let homes = [
        (GRASS, "under [[grass]], before its varieties"),
        (TOP, "at the top of the scene, before any table"),
        (TERRAIN, "under [terrain]"),
        (VARIETY, "under [[grass.variety]]"),
        (EXCLUDE, "under [[exclude]]"),
        (IMAGE, "beside a `file`, as in { file = \"…\", … }"),
    ];
    homes.into_iter().find(|(keys, _)| keys.contains(&key)).map(|(_, home)| home)
}
