//! Writes the text of a first scene for a heightmap and its layers.

use std::error::Error;
use std::path::{Path, PathBuf};

use sward_raster::{
    Channel, Encoding, Hints, Raster, Spacing, is_tile_pattern, painted_channels, value_range,
};
use toml_edit::Value;

use super::{SceneError, Store, paths};

/// The first bake grows about this many plants at most, however large the terrain is.
const MOST_PLANTS: f64 = 2e7;
/// The share of a terrain's width that the guessed height range spans.
const GUESSED_RELIEF: f64 = 0.125;
/// Built-in plant, plants per m² and further keys of the varieties that the layers get in turn.
const PLANTS: [(&str, f64, &str); 4] = [
    ("tuft", 10.0, "scale = [0.8, 1.2]\ncull = [60.0, 80.0]  # thins from 60 m, gone at 80 m"),
    ("flower", 1.0, "sampler = \"halton\"\nalign = 0.0\ncull = [40.0, 50.0]"),
    ("shrub", 0.05, "sampler = \"halton\"\nscale = [0.7, 1.3]\ncull = [150.0, 200.0]"),
    (
        "tree",
        0.005,
        "sampler = \"halton\"\nalign = 0.0\nslope = { max = 35.0, fade = 5.0 }\ncull = [800.0, 1000.0]",
    ),
];

/// What a first scene is made from. Whatever is `None` is taken from the files, or guessed and marked so.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Starter {
    /// The heightmap, or the pattern of a tile set.
    pub heightmap: PathBuf,
    /// A grey image is one layer, and a colour image one for each channel that holds anything.
    pub layers: Vec<PathBuf>,
    /// Metres between samples along x and z.
    pub spacing: Option<[f64; 2]>,
    /// Metres at the heightmap format's lowest and highest value.
    pub height_range: Option<[f64; 2]>,
    /// The width and height of a headerless heightmap.
    pub size: Option<[u32; 2]>,
    /// The bits in a sample of a headerless heightmap.
    pub bits: Option<u8>,
}

impl Starter {
    /// A scene of this heightmap alone.
    pub fn new(heightmap: impl Into<PathBuf>) -> Self {
        Self { heightmap: heightmap.into(), ..Self::default() }
    }

    /// Reads the images and gives the commented text of a scene, for a file in `folder`.
    pub fn text(&self, folder: impl AsRef<Path>) -> Result<String, SceneError> {
        let folder = folder.as_ref();
        let (terrain, size, area) = self.terrain(folder).map_err(|error| fault(&self.heightmap, error))?;
        let mut text = String::from(
            "# A sward scene. Lengths are metres, angles degrees, and paths relative to this file.\n\
             seed = 1  # another seed moves every plant\n\n[terrain]\n",
        );
        text += &terrain;
        let mut names: Vec<String> = Vec::new();
        if !self.layers.is_empty() {
            text += "\n[layers]  # add color = [r, g, b] to colour the ground, or flip = \"rows\" to one that is upside down\n";
        }
        for path in &self.layers {
            for (name, keys) in layers_of(path, folder, size).map_err(|error| fault(path, error))? {
                let numbered = (2..).map(|number| format!("{name}_{number}"));
                let name = std::iter::once(name.clone()).chain(numbered).find(|name| !names.contains(name));
                let name = name.unwrap_or_default();
                text += &format!("{} = {{ {keys} }}\n", toml_edit::Key::new(&name));
                names.push(name);
            }
        }
        Ok(text + &plants(&names, area))
    }

    /// The keys of `[terrain]`, the heightmap's size, and its area in m².
    fn terrain(&self, folder: &Path) -> Result<(String, [usize; 2], f64), Box<dyn Error>> {
        let mut hints = Hints::default();
        hints.size = self.size.map(|size| size.map(|side| side as usize));
        hints.bits = self.bits;
        let mut raster = open(&self.heightmap, &mut hints)?;
        if self.height_range.is_none() {
            hints.encoding = Encoding::guess(&raster)?;
        }
        if hints.encoding.is_some() {
            raster = Raster::open(&self.heightmap, &hints)?;
        }
        let header = raster.header();
        let [width, height] = header.size;
        let needs_channel = header.check_channel(None).is_err();
        let [low, high] = value_range(&raster, needs_channel.then_some(&Channel::Band(1)))?;
        let file = quoted(folder, &self.heightmap)?;
        let extra = hint_keys(&hints) + if needs_channel { ", channel = 1" } else { "" };
        let source = if extra.is_empty() { file } else { format!("{{ file = {file}{extra} }}") };
        let mut text =
            format!("heightmap = {source}  # {width} × {height}, {} {}\n", header.depth, header.format);

        let (spacing, why) = match (self.spacing, header.spacing) {
            (Some(spacing), _) => (spacing, "metres between samples".into()),
            (None, Some(own)) => stated_spacing(own),
            (None, None) => ([1.0; 2], "A GUESS: metres between samples, or [x, z]".into()),
        };
        let shown =
            if spacing[0] == spacing[1] { format!("{:?}", spacing[0]) } else { format!("{spacing:?}") };
        text += &format!("spacing = {shown}  # {why}\n");

        let sides = [0, 1].map(|axis| (header.size[axis] - 1) as f64 * spacing[axis]);
        let ends = if header.depth.is_float() { "0 and 1" } else { "the format's lowest and highest value" };
        text += &match self.height_range {
            Some(range) => format!("height_range = {range:?}  # metres at {ends}\n"),
            None if hints.encoding.is_some() => format!(
                "# A GUESS: its colours pack heights of {low:.0} to {high:.0} m. \
                 If not, replace encoding with a height_range.\n"
            ),
            None if header.holds_metres() => "# The file holds metres, so it needs no height_range.\n".into(),
            None if header.depth.is_float() && (low < -1.5 || high > 1.5) => {
                format!("height_range = [0.0, 1.0]  # its values, {low} to {high}, are taken as metres\n")
            }
            None => {
                let top = rounded((sides[0].max(sides[1]) * GUESSED_RELIEF).clamp(0.01, 4000.0), 2);
                format!("height_range = [0.0, {top:?}]  # A GUESS: metres at {ends}\n")
            }
        };
        Ok((text, header.size, sides[0] * sides[1]))
    }
}

/// The spacing that a file tells, and the comment that says how far to trust it.
fn stated_spacing(own: Spacing) -> ([f64; 2], String) {
    const IN_FEET: &str = "taken as metres; multiply by 0.3048 if its map is in feet";
    let metres =
        if own.latitude.is_some() { own.metres.map(|metres| rounded(metres, 4)) } else { own.metres };
    let why = match own.latitude {
        _ if own.distorted => {
            "A GUESS: the file's step on a world map, whose scale is far from true in places".into()
        }
        None if own.unit_unknown => format!("A GUESS: the file's step, {IN_FEET}"),
        None => "metres between samples, from the file".into(),
        Some(latitude) if own.unit_unknown => {
            format!("A GUESS: the file's step at latitude {latitude:.2}°, {IN_FEET}")
        }
        Some(latitude) => {
            format!("the file's grid is not in metres; this is its spacing at latitude {latitude:.2}°")
        }
    };
    (metres, why)
}

/// Opens a headerless file in the byte order that it seems to have, and adds that to `hints`.
fn open(path: &Path, hints: &mut Hints) -> Result<Raster, Box<dyn Error>> {
    let raster = Raster::open(path, hints)?;
    hints.big_endian = raster.header().likely_big_endian;
    if hints.big_endian.is_some() { Ok(Raster::open(path, hints)?) } else { Ok(raster) }
}

fn fault(path: &Path, error: Box<dyn Error>) -> SceneError {
    let help = if is_tile_pattern(path) { String::new() } else { Store::disk().suggestion(path) };
    SceneError::new(path, format_args!("{error}{help}"))
}

fn quoted(folder: &Path, path: &Path) -> Result<String, Box<dyn Error>> {
    let way = paths::relative(folder, path).ok_or_else(|| {
        format!("a scene in {} cannot name it: no such folder, or not Unicode", folder.display())
    })?;
    Ok(Value::from(way).to_string())
}

fn hint_keys(hints: &Hints) -> String {
    let size = hints.size.map(|size| format!(", size = {size:?}"));
    let bits = hints.bits.map(|bits| format!(", bits = {bits}"));
    let channels = hints.channels.map(|channels| format!(", channels = {channels}"));
    let order =
        hints.big_endian.map(|big| format!(", byte_order = \"{}\"", if big { "big" } else { "little" }));
    let encoding = hints.encoding.map(|encoding| format!(", encoding = {:?}", encoding.name()));
    [size, bits, channels, order, encoding].into_iter().flatten().collect()
}

/// A headerless layer that does not tell its own size most likely has the heightmap's, in one channel or several.
fn open_layer(path: &Path, size: [usize; 2]) -> Result<(Raster, Hints), Box<dyn Error>> {
    let open_with = |size, channels| {
        let mut hints = Hints::default();
        hints.size = size;
        hints.channels = channels;
        open(path, &mut hints).map(|raster| (raster, hints))
    };
    let (raster, hints) = open_with(None, None).or_else(|error| {
        [None, Some(3), Some(4)]
            .into_iter()
            .find_map(|channels| open_with(Some(size), channels).ok())
            .ok_or(error)
    })?;
    let header = raster.header();
    let interleaved = header.likely_channels.and_then(|channels| {
        [header.size, size].into_iter().find_map(|size| open_with(Some(size), Some(channels)).ok())
    });
    Ok(interleaved.unwrap_or((raster, hints)))
}

/// The name and the keys of each layer in a file.
fn layers_of(path: &Path, folder: &Path, size: [usize; 2]) -> Result<Vec<(String, String)>, Box<dyn Error>> {
    let (raster, hints) = open_layer(path, size)?;
    let keys = format!("file = {}{}", quoted(folder, path)?, hint_keys(&hints));
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let stem = ["x{x}", "y{y}", "{x}", "{y}"].iter().fold(stem, |stem, mark| stem.replace(mark, ""));
    let stem = stem
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("_");
    let stem = if stem.is_empty() { "layer".into() } else { stem };

    let channels = painted_channels(&raster)?;
    if channels.is_empty() {
        return Ok(vec![(stem, keys)]);
    }
    let layer = |name: &String| {
        let layer =
            if channels.len() == 1 { stem.clone() } else { format!("{stem}_{}", name.to_lowercase()) };
        (layer, format!("{keys}, channel = {}", Value::from(name)))
    };
    Ok(channels.iter().map(layer).collect())
}

/// A grass type for each layer, or one that grows everywhere.
fn plants(layers: &[String], area: f64) -> String {
    let count = layers.len().max(1);
    let affordable = rounded(MOST_PLANTS / count as f64 / area, 1).max(1e-6);
    // Tufts thinned to fit a whole county would not be seen at all, so large terrains get large plants.
    let fitting = PLANTS.iter().position(|plant| plant.1 <= 50.0 * affordable).unwrap_or(PLANTS.len() - 1);
    let plants = &PLANTS[fitting..];
    let mut text = String::new();
    for (index, (plant, density, keys)) in plants.iter().copied().cycle().take(count).enumerate() {
        text += &match layers.get(index).map(Value::from) {
            Some(layer) => format!(
                "\n[[grass]]\nname = {layer}\nlayers = [{layer}]  # also: minus, times, remap, noise\n"
            ),
            None => "\n[[grass]]\nname = \"ground\"  # with no layers it grows everywhere\n".into(),
        };
        let round = index / plants.len() + 1;
        let name = if round == 1 { plant.into() } else { format!("{plant}_{round}") };
        let why = if affordable < density {
            format!("; {density} is usual, but a long bake here")
        } else {
            String::new()
        };
        text += &format!(
            "\n[[grass.variety]]\nname = \"{name}\"\nmesh = \"builtin:{plant}\"  # or a glTF file\n\
             density = {:?}  # plants per m²{why}\n{keys}\n",
            density.min(affordable)
        );
    }
    text
}

/// To so many significant digits.
pub(crate) fn rounded(number: f64, digits: usize) -> f64 {
    format!("{number:.0$e}", digits - 1).parse().unwrap_or(number)
}
