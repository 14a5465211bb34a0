//! `sward init`: writes a first scene for a heightmap and its layers.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use sward_files::{Scene, Starter};

use crate::{console, escape, outputs};

#[derive(clap::Args)]
pub struct Args {
    /// The heightmap, or a pattern of tiles such as 'height_x{x}_y{y}.png'
    heightmap: PathBuf,

    /// Painted layers: a grey image is one, and a colour image one for each channel in use
    #[arg(value_name = "LAYER")]
    layers: Vec<PathBuf>,

    /// The scene to write, or - to print it [default: scene.toml, also printed when the output is piped]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Replace the scene if it exists
    #[arg(long)]
    force: bool,

    /// Metres between samples [default: from a GeoTIFF or .hgt, else 1]
    #[arg(long, value_name = "METRES|X,Z", value_parser = spacing)]
    spacing: Option<[f64; 2]>,

    /// Metres at the heightmap format's lowest and highest value [default: a guess]
    #[arg(long, value_name = "LOW,HIGH", value_parser = height_range, allow_hyphen_values = true)]
    height_range: Option<[f64; 2]>,

    /// The size of a headerless heightmap that is not square
    #[arg(long, value_name = "WIDTH,HEIGHT", value_parser = size)]
    size: Option<[u32; 2]>,

    /// The bits in a sample of a .raw heightmap; 32 are floats
    #[arg(long, value_name = "8|16|32", value_parser = bits)]
    bits: Option<u8>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut starter = Starter::new(args.heightmap);
    (starter.layers, starter.spacing, starter.height_range) = (args.layers, args.spacing, args.height_range);
    (starter.size, starter.bits) = (args.size, args.bits);
    let path = args.out.as_deref().unwrap_or(Path::new("scene.toml"));
    if path == Path::new("-") {
        return console::print_scene(&starter.text("")?);
    }
    outputs::refuse_inputs(&[path], starter.layers.iter().chain([&starter.heightmap]))?;
    // A shell makes an empty file for `> scene.toml`, and nothing is lost with that.
    if !args.force && path.metadata().is_ok_and(|earlier| earlier.is_file() && earlier.len() > 0) {
        bail!("{} exists; name another with --out, or replace it with --force", path.display());
    }
    let mut file = outputs::create(path)?;
    let text = starter.text(path.parent().unwrap_or(path))?;
    file.write_all(text.as_bytes()).with_context(|| outputs::cannot_write(path))?;
    // Only a scene that loads is put in place.
    if let Some(temporary) = file.temporary_path() {
        let scene = Scene::load(temporary)
            .map_err(|error| anyhow!("these files make no scene: {}", error.message()))?;
        // A pattern's tiles are known only now.
        outputs::refuse_inputs(&[path], scene.files())?;
        console::notes(&scene.notes);
    }
    // What is printed cannot be taken back, so it goes first.
    if args.out.is_none() && !std::io::stdout().is_terminal() {
        console::print_scene(&text)?;
    }
    outputs::commit(vec![(path, file)])?;

    let check = if text.contains("A GUESS") { " Check the values that it marks as guesses." } else { "" };
    console::say(format_args!("Wrote {}.{check}", path.display()));
    let scene = escape::argument(path);
    console::say(format_args!("Next: sward view {scene}, or sward bake {scene} --out map.png"));
    Ok(())
}

/// Two numbers, or one for both.
fn pair<T: std::str::FromStr + Copy>(text: &str) -> Option<[T; 2]> {
    let (first, second) = text.split_once([',', 'x']).unwrap_or((text, text));
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}

fn spacing(text: &str) -> Result<[f64; 2], &'static str> {
    let usable = |pair: &[f64; 2]| pair.iter().all(|metres| metres.is_finite() && *metres > 0.0);
    pair(text).filter(usable).ok_or("expected one or two positive numbers, such as 0.5 or 66,93")
}

fn height_range(text: &str) -> Result<[f64; 2], &'static str> {
    let usable = |[low, high]: &[f64; 2]| low < high && (high - low).is_finite();
    pair(text).filter(usable).ok_or("expected two rising numbers, such as 0,600")
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    pair(text).ok_or("expected two whole numbers, such as 1024,512")
}

fn bits(text: &str) -> Result<u8, &'static str> {
    text.parse().ok().filter(|bits| matches!(bits, 8 | 16 | 32)).ok_or("expected 8, 16 or 32")
}
