//! The keys of `[terrain]`.

use std::sync::LazyLock;

use sward_raster::MAX_HEIGHT;
use sward_runtime::terrain::{Surface, TerrainSettings};

use super::image::{ImageKeys, color_image, heightmap_image, holes_image, rising};
use crate::table::forms::{array, number, pair_or_one, whole, whole_among, word};
use crate::table::{Form, KeyTable, key_table};

/// Keeps the far corner of the largest terrain well inside the terrain's coordinates.
const FARTHEST_SAMPLE: i64 = 1 << 24;

const SURFACES: &[(&str, Surface)] = &[
    ("bilinear", Surface::Bilinear),
    ("triangles", Surface::Triangles),
    ("triangles_flipped", Surface::TrianglesFlipped),
];

#[derive(Default)]
pub struct TerrainKeys {
    /// Its `height_range`, `detail` and `layers` are not read from keys, since they depend on the images.
    pub settings: TerrainSettings,
    pub first_sample: [i32; 2],
    pub heightmap: ImageKeys,
    pub height_range: Option<[f64; 2]>,
    pub height_limits: Option<[f64; 2]>,
    pub holes: Option<ImageKeys>,
    pub color: Option<ImageKeys>,
    pub detail: Option<u32>,
}

pub static TERRAIN: LazyLock<KeyTable<TerrainKeys>> = LazyLock::new(|| {
    key_table! {
        TerrainKeys = TerrainKeys::default();
        /// The image of the heights, of at least 2 × 2 samples.
        "heightmap" => heightmap: heightmap_image(), required();
        /// [low, high]: the metres at the format's lowest and highest value, or at 0 and 1 for floats. A GeoTIFF,
        /// an ASCII grid and packed heights need none, a .hgt takes none, and every other format needs it.
        "height_range" => height_range: heights().optional();
        /// [low, high]: the metres that the terrain's 16 bits span, and so how far it can be sculpted.
        "height_limits" => height_limits: heights().optional();
        /// The metres between samples: one number, or [x, z].
        "spacing" => settings.spacing:
            pair_or_one("a number or [x, z]", || number().within(1e-3, 1e5)).single_if_equal();
        /// Where sample (0, 0) lies. Its y is added to every height.
        "origin" => settings.origin: array("[x, y, z]", number().within(-1e9, 1e9));
        /// The column and row that the heightmap's first sample has. It extends a terrain without moving its plants.
        "first_sample" => first_sample: array("[column, row]", whole(-FARTHEST_SAMPLE, FARTHEST_SAMPLE));
        /// The quads along a component's side.
        "component_quads" => settings.component_quads: whole(7, 510);
        /// The components along a tile's side.
        "tile_components" => settings.tile_components: whole(1, 16);
        /// The shape of the ground between samples.
        "surface" => settings.surface: word(SURFACES);
        /// An image with a hole wherever its value is half or more.
        "holes" => holes: holes_image().optional();
        /// An image of the ground's colour, which wins over the layers' colours.
        "color" => color: color_image().optional();
        /// How many times as fine the layers are as the heights. By default it is the nearest to the finest layer.
        "detail" => detail: whole_among(&[1, 2, 4], "1, 2 or 4").optional();
    }
});

fn heights() -> Form<[f64; 2]> {
    rising().checked(|&[low, high], node| {
        // Room for the quarter that default limits add at each end, which a saved scene writes out.
        let most = 2.0 * MAX_HEIGHT;
        if low < -most || high > most || high - low < 1e-6 {
            return Err(node.expected(format_args!("at least 0.000001 m apart and within {most} m of zero")));
        }
        Ok(())
    })
}
