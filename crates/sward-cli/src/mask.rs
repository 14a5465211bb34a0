//! `sward mask`: a layer or a mask as a picture.

use std::path::PathBuf;

use anyhow::{Context, anyhow, ensure};
use image::GrayImage;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use sward_files::Scene;
use sward_runtime::grassmap::Mask;
use sward_runtime::{GrassType, Rect, World};

use crate::{console, outputs};

/// The picture is held in memory whole.
const MOST_PIXELS: usize = 1 << 31;

/// Writes a layer or a mask as a grey picture, with a pixel for each layer sample.
#[derive(clap::Args)]
pub struct Args {
    /// The scene file
    scene: PathBuf,
    /// A layer, a named mask or a grass type. Write grass:NAME for a grass type that shares its name with one of the others
    name: String,
    /// The picture to write
    #[arg(long, short, value_name = "FILE.png", value_parser = png_path)]
    out: PathBuf,
}

fn png_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    outputs::is_png(&path).then_some(path).ok_or("a mask is written as a PNG, so its name must end in .png")
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let scene = Scene::load(&args.scene)?;
    console::notes(&scene.notes);
    let mask = find(&scene.world, &args.name)?;
    outputs::refuse_inputs(&[&args.out], scene.files())?;
    let mut file = outputs::create(&args.out)?;

    let picture = draw(&scene.world, mask)?;
    let encoder = PngEncoder::new_with_quality(&mut file, CompressionType::Fast, FilterType::Adaptive);
    picture.write_with_encoder(encoder).with_context(|| outputs::cannot_write(&args.out))?;
    outputs::commit(vec![(&args.out, file)])?;

    let sum: u64 = picture.iter().map(|&weight| u64::from(weight)).sum();
    console::say(format_args!(
        "Wrote {} × {} samples to {}, with a mean of {:.3}",
        picture.width(),
        picture.height(),
        args.out.display(),
        sum as f64 / 255.0 / picture.len() as f64
    ));
    Ok(())
}

fn find(world: &World, name: &str) -> anyhow::Result<Mask> {
    let asked_for_grass = name.strip_prefix("grass:").and_then(|name| world.grass_mask(name));
    asked_for_grass.or_else(|| world.named_mask(name)).or_else(|| world.grass_mask(name)).ok_or_else(|| {
        anyhow!("the scene has no layer, mask or grass type named {name:?}{}", help(world, name))
    })
}

/// The end of the message about a name that has no mask.
fn help(world: &World, name: &str) -> String {
    let flora = world.flora();
    if flora.paths.contains_key(name) {
        return "; that is a path, which shows in a mask that measures its `distance`".into();
    }
    let has_variety = |grass: &&GrassType| grass.varieties.iter().any(|variety| variety.name == name);
    if let Some(grass) = flora.grass.iter().find(has_variety) {
        return format!("; that is a variety, and its mask is \"grass:{}\"", grass.name.escape_debug());
    }
    let prefix = if name.starts_with("grass:") { "grass:" } else { "" };
    let grass = flora.grass.iter().map(|grass| format!("{prefix}{}", grass.name));
    let known =
        world.terrain().layout().settings().layers.iter().chain(flora.masks.keys()).cloned().chain(grass);
    let likeness = |known: &str| strsim::jaro_winkler(&name.to_lowercase(), &known.to_lowercase());
    let nearest = known.max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    nearest.map(|nearest| format!("; the nearest is {nearest:?}")).unwrap_or_default()
}

/// Tile by tile, so that it takes little more memory than the picture.
fn draw(world: &World, mask: Mask) -> anyhow::Result<GrayImage> {
    let (layout, whole) =
        (world.terrain().layout(), world.terrain().extent().context("the terrain is empty")?);
    let detail = layout.settings().detail;
    let [width, height] = whole.samples(detail);
    ensure!(
        width * height <= MOST_PIXELS,
        "the picture would be {width} × {height}, and the limit is 2³¹ pixels"
    );
    let mut picture = GrayImage::new(width as u32, height as u32);
    for quads in world.terrain().tiles().map(|tile| tile.rect()) {
        let map = world.draw_masks(std::slice::from_ref(&mask), quads)?;
        let [left, top] = Rect::new(whole.min, quads.min).size().map(|quads| (quads * detail) as usize);
        let rows = map.mask(0).chunks_exact(quads.samples(detail)[0]);
        for (target, row) in picture.chunks_exact_mut(width).skip(top).zip(rows) {
            target[left..][..row.len()].copy_from_slice(row);
        }
    }
    Ok(picture)
}
