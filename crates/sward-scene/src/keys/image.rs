//! The keys that name an image: a heightmap, a layer, a hole mask or the ground's colour.

use std::sync::LazyLock;

use sward_raster::{Channel, Encoding, Flip, Hints};

use crate::table::forms::{
    Located, array, boolean, float, number, pair_or_one, path, table, text, whole, whole_among, word,
};
use crate::table::{Form, KeyTable, key_table};

const FLIPS: &[(&str, Flip)] =
    &[("none", Flip::None), ("rows", Flip::Rows), ("columns", Flip::Columns), ("both", Flip::Both)];

const ENCODINGS: &[(&str, Encoding)] =
    &[("terrain_rgb", Encoding::TerrainRgb), ("terrarium", Encoding::Terrarium)];

/// An image that a scene names, by a path alone or by a table with `file`.
#[derive(Default, PartialEq)]
pub struct ImageKeys {
    pub file: Located,
    pub channel: Option<Channel>,
    pub flip: Flip,
    pub hints: Hints,
    pub no_data: Option<f32>,
    pub range: Option<[f64; 2]>,
    pub invert: bool,
    pub stretch: bool,
    pub per_quad: bool,
    pub color: Option<[f32; 3]>,
}

impl ImageKeys {
    pub fn new(file: Located) -> Self {
        Self { file, ..Self::default() }
    }
}

/// What every image takes.
pub fn any_image() -> KeyTable<ImageKeys> {
    key_table! {
        ImageKeys = ImageKeys::default();
        /// The image's path, or the pattern of a tile set, such as "height_x{x}_y{y}.png".
        "file" => file: path(), required();
        /// "r", "g", "b" or "a", an EXR channel's name, or a band's number from 1. A grey image needs none.
        "channel" => channel: channel().optional();
        /// Mirrors the image. Row 0 is the top row as an image editor shows it.
        "flip" => flip: word(FLIPS);
        /// [width, height] of a headerless file that is not square.
        "size" => hints.size: pair_or_one("[width, height]", || whole(1, 65_537)).optional();
        /// The bits in a sample of a headerless file whose length fits more than one depth. 32 means floats.
        "bits" => hints.bits: whole_among(&[8, 16, 32], "8, 16, or 32 for floats").optional();
        /// How many channels a headerless file interleaves: 4 for RGBA. Without it, the file has one.
        "channels" => hints.channels: whole(1, 256).optional();
        /// The byte order of a headerless file.
        "byte_order" => hints.big_endian: word(&[("little", false), ("big", true)]).optional();
        /// Whether neighbours in a tile set repeat their edge samples. By default the seams decide.
        "shared_edges" => hints.shared_edges: boolean().optional();
        /// How many samples neighbours in a tile set share. By default the seams decide between 0 and 1.
        "overlap" => hints.overlap: whole(0, 65_536).optional();
        /// "bottom_up" if the tiles with the lowest {y} are the last row of a tile set.
        "tile_order" => hints.bottom_up: word(&[("top_down", false), ("bottom_up", true)]).optional();
    }
}

/// What layers and hole masks take.
fn weights() -> KeyTable<ImageKeys> {
    let values = key_table! {
        ImageKeys = ImageKeys::default();
        /// [low, high]: the values that become 0 and 1, where an integer format's highest value is 1.
        "range" => range: rising().optional();
        /// Takes 1 − value, after `range`.
        "invert" => invert: boolean();
    };
    any_image().and(values).and(stretch())
}

fn stretch() -> KeyTable<ImageKeys> {
    key_table! {
        ImageKeys = ImageKeys::default();
        /// Stretches a georeferenced image over the heights even if it covers other ground, instead of cropping it.
        "stretch" => stretch: boolean();
    }
}

pub static LAYER: LazyLock<KeyTable<ImageKeys>> = LazyLock::new(|| {
    weights().and(key_table! {
        ImageKeys = ImageKeys::default();
        /// [r, g, b], linear: the ground's colour where the layer is painted.
        "color" => color: linear_color().optional();
    })
});

pub fn color_image() -> Form<ImageKeys> {
    path_or(table(any_image().and(stretch())))
}

pub fn layer_image() -> Form<ImageKeys> {
    path_or(table(&*LAYER))
}

pub fn holes_image() -> Form<ImageKeys> {
    path_or(table(holes()))
}

pub fn holes() -> KeyTable<ImageKeys> {
    weights().and(key_table! {
        ImageKeys = ImageKeys::default();
        /// What one pixel stands for. With "sample", every quad that touches a marked sample is a hole.
        "per" => per_quad: word(&[("sample", false), ("quad", true)]);
    })
}

pub fn heightmap_image() -> Form<ImageKeys> {
    path_or(table(heightmap()))
}

pub fn heightmap() -> KeyTable<ImageKeys> {
    any_image().and(key_table! {
        ImageKeys = ImageKeys::default();
        /// A sample value that marks a hole.
        "no_data" => no_data: float().optional();
        /// How metres are packed into red, green and blue. With it, the terrain needs no `height_range`.
        "encoding" => hints.encoding: word(ENCODINGS).optional(), not_with("channel");
    })
}

/// A path alone stands for a table with nothing but `file`.
fn path_or(table: Form<ImageKeys>) -> Form<ImageKeys> {
    let only_file = |image: &ImageKeys| {
        let file = image.file.clone();
        (*image == ImageKeys::new(file.clone())).then_some(file)
    };
    path().map(ImageKeys::new, only_file).or_if(|node| node.is_table(), table)
}

fn linear_color() -> Form<[f32; 3]> {
    array("[r, g, b]", float().within(0.0, 1.0)).checked(|color, node| {
        let is_linear = color.iter().all(|channel| (0.0..=1.0).contains(channel));
        if is_linear { Ok(()) } else { Err(node.expected("[r, g, b] in linear light, each from 0 to 1")) }
    })
}

fn channel() -> Form<Channel> {
    let band = whole(1, 256).map(Channel::Band, |channel| match channel {
        Channel::Band(band) => Some(*band),
        _ => None,
    });
    let named = text().map(Channel::Named, |channel| match channel {
        Channel::Named(name) => Some(name.clone()),
        _ => None,
    });
    band.or_if(|node| node.as_str().is_some(), named)
}

/// `[low, high]`, the first below the second.
pub fn rising() -> Form<[f64; 2]> {
    array("[low, high]", number()).checked(|&[low, high], node| {
        let rises = low < high && (high - low).is_finite();
        if rises { Ok(()) } else { Err(node.expected("[low, high], rising")) }
    })
}
