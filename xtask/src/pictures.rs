//! `cargo xtask pictures`: remakes everything in `docs/pictures` with the real program.

use crate::cargo;
use anyhow::{Context, Result, ensure};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{Rgb, RgbImage};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

/// Keeps the README quick to load and the history small.
const MAX_BYTES: usize = 1_100_000;

/// Each sampler, with the setting that gives it about one plant to the square metre.
const SAMPLERS: [(&str, &str); 3] =
    [("grid", "density = 1"), ("halton", "density = 1"), ("poisson", "min_distance = 0.806")];
/// Each picture of the valley, with its camera and what that looks at.
const VALLEY_SHOTS: [(&str, &str, &str); 7] = [
    ("valley", "300,760,560", "900,610,610"),
    ("valley-treeline", "560,900,860", "760,860,1040"),
    ("valley-saplings", "1010,612,690", "1120,605,760"),
    ("valley-scree", "830,700,400", "900,725,240"),
    ("valley-river", "772,597,680", "830,593,660"),
    ("valley-road", "700,597.2,563.5", "790,594,545"),
    ("valley-orchard", "655,632,500", "750,594,512"),
];
const VALLEY_MASKS: [&str; 6] = ["shade", "treeline", "conifers", "cliff", "scree", "bank"];
const FIELD_METRES: u32 = 32;
const PANEL: u32 = 384;
const MARGIN: u32 = 20;
const CAPTION: u32 = 44;
const PAPER: Rgb<u8> = Rgb([255, 255, 255]);
const FIELD: Rgb<u8> = Rgb([240, 243, 230]);
const PLANT: Rgb<u8> = Rgb([44, 104, 36]);
const INK: Rgb<u8> = Rgb([32, 36, 40]);

#[derive(clap::Args)]
pub struct Options {
    /// A `sward` program to use in place of a fresh build.
    #[arg(long)]
    program: Option<PathBuf>,
}

pub fn run(shell: &Shell, options: &Options) -> Result<()> {
    let sward = match &options.program {
        Some(path) => std::path::absolute(path)?,
        None => {
            let built = cargo::executables(cmd!(shell, "cargo build --package sward-cli"))?;
            built.into_iter().find(|program| program.name == "sward").context("cargo built no sward")?.path
        }
    };
    let folder = shell.create_dir("docs/pictures")?;
    let scratch = shell.create_temp_dir()?;
    let valley = scratch.path().join("valley");
    cmd!(shell, "cargo run --example valley -- {valley}").run()?;
    let _inside = shell.push_dir(scratch.path());

    cmd!(shell, "{sward} preview --out meadow.png --size 1280x544").run()?;
    cmd!(shell, "{sward} bake --out map.png").run()?;
    let open = |name| image::open(scratch.path().join(name));
    save(&open("meadow.png")?.into_rgb8(), &folder.join("meadow.png"))?;
    // The map is mostly speckle, which compresses badly until it is smaller and has fewer shades.
    let mut map = open("map.png")?.resize(920, 920, image::imageops::CatmullRom).into_rgb8();
    map.iter_mut().for_each(|channel| *channel &= !3);
    save(&map, &folder.join("map.png"))?;
    for (name, camera, target) in VALLEY_SHOTS {
        cmd!(shell, "{sward} preview valley/scene.toml --out shot.png --size 960x432 --camera {camera} --look-at {target}").run()?;
        let mut shot = open("shot.png")?.into_rgb8();
        shot.iter_mut().for_each(|channel| *channel &= !3);
        save(&shot, &folder.join(format!("{name}.png")))?;
    }
    save(&ridge(shell, &sward)?, &folder.join("ridge.png"))?;
    save(&edge(shell, &sward)?, &folder.join("edge.png"))?;
    save(&valley_masks(shell, &sward)?, &folder.join("valley-masks.png"))?;
    save(&samplers(shell, &sward)?, &folder.join("samplers.png"))
}

/// Writes the smallest PNG that the encoder can.
fn save(picture: &RgbImage, path: &Path) -> Result<()> {
    let mut bytes = Vec::new();
    picture.write_with_encoder(PngEncoder::new_with_quality(
        &mut bytes,
        CompressionType::Best,
        FilterType::Adaptive,
    ))?;
    ensure!(bytes.len() <= MAX_BYTES, "{} would be {} bytes, over {MAX_BYTES}", path.display(), bytes.len());
    std::fs::write(path, &bytes).with_context(|| format!("cannot write {}", path.display()))?;
    eprintln!("wrote {}, {} kB", path.display(), bytes.len() / 1000);
    Ok(())
}

/// Writes a square heightmap that spans 0 to 1 from a function of x and z, which do too.
fn write_heights(shell: &Shell, name: &str, side: u32, height: impl Fn(f64, f64) -> f64) -> Result<()> {
    let share = |sample: u32| f64::from(sample) / f64::from(side - 1);
    let heights = (0..side * side).map(|index| height(share(index % side), share(index / side)));
    Ok(shell.write_file(
        name,
        heights.flat_map(|height| ((height * 65_535.0) as u16).to_le_bytes()).collect::<Vec<_>>(),
    )?)
}

fn preview(shell: &Shell, sward: &Path, scene: &str, flags: &str) -> Result<RgbImage> {
    shell.write_file("shot.toml", scene)?;
    cmd!(shell, "{sward} preview shot.toml --out shot.png").args(flags.split(' ')).run()?;
    Ok(image::open(shell.current_dir().join("shot.png"))?.into_rgb8())
}

/// Impostors on the skyline, through a long lens.
fn ridge(shell: &Shell, sward: &Path) -> Result<RgbImage> {
    write_heights(shell, "ridge.r16", 257, |x, z| {
        let crest = 0.5 + 0.08 * (9.0 * x).sin();
        (0.7 + 0.15 * (7.0 * x).sin() + 0.08 * (19.0 * x + 6.0 * z).sin())
            * (-((z - crest) / 0.22).powi(2)).exp()
    })?;
    let scene = "[terrain]\nheightmap = 'ridge.r16'\nheight_range = [0, 260]\nspacing = 8\n\
        [[grass]]\nname = 'wood'\nmask = 'ramp(noise(140), 0.25, 0.7) + 0.02'\n\
        [[grass.variety]]\nname = 'tree'\nmesh = 'builtin:tree'\nsampler = 'poisson'\nmin_distance = 7\n\
        scale = [0.8, 1.5]\nalign = 0\ncull = 'never'\nimpostor = 300\n";
    preview(
        shell,
        sward,
        scene,
        "--size 960x300 --fov 2.6 --fog 0.000015 --camera 1000,120,6000 --look-at 1000,150,1000",
    )
}

/// Brown grass on green ground. A variety that grows `near` another does not colour the ground, which gives the bare half.
fn edge(shell: &Shell, sward: &Path) -> Result<RgbImage> {
    write_heights(shell, "field.r16", 257, |x, z| (1.0 - z).powi(2) * (0.8 + 0.2 * (9.0 * x).sin()))?;
    let mut picture = RgbImage::from_pixel(2 * 470 + MARGIN, 300, PAPER);
    for (left, near) in [(0, "near = { variety = 'mark', radius = 20 }"), (470 + MARGIN, "")] {
        let scene = format!(
            "[terrain]\nheightmap = 'field.r16'\nheight_range = [0, 30]\n[[grass]]\nname = 'field'\n\
             [[grass.variety]]\nname = 'mark'\ndensity = 0.02\n\
             [[grass.variety]]\nname = 'hay'\ndensity = 14\ncolor = [2.4, 0.9, 1.3]\nlod = [10, 22]\ncull = [30, 45]\n{near}\n"
        );
        let shot = preview(shell, sward, &scene, "--size 470x300 --camera 128,5,250 --look-at 128,0,200")?;
        image::imageops::replace(&mut picture, &shot, left.into(), 0);
    }
    Ok(picture)
}

/// Three to a row, each under its name.
fn valley_masks(shell: &Shell, sward: &Path) -> Result<RgbImage> {
    let depth = PANEL * 3 / 4;
    let mut picture =
        RgbImage::from_pixel(3 * (PANEL + MARGIN) + MARGIN, 2 * (CAPTION + depth) + MARGIN, PAPER);
    for (name, panel) in VALLEY_MASKS.into_iter().zip(0..) {
        cmd!(shell, "{sward} mask valley/scene.toml {name} --out mask.png").run()?;
        let mask = image::open(shell.current_dir().join("mask.png"))?.resize_exact(
            PANEL,
            depth,
            image::imageops::Triangle,
        );
        let [left, top] = [MARGIN + panel % 3 * (PANEL + MARGIN), panel / 3 * (CAPTION + depth)];
        image::imageops::replace(&mut picture, &mask.into_rgb8(), left.into(), (top + CAPTION).into());
        write(&mut picture, [left, top + 12], name);
    }
    Ok(picture)
}

/// The same level field under each sampler, side by side.
fn samplers(shell: &Shell, sward: &Path) -> Result<RgbImage> {
    let side = FIELD_METRES + 1;
    shell.write_file("level.r16", vec![0; (side * side * 2) as usize])?;
    let mut picture = RgbImage::from_pixel(3 * (PANEL + MARGIN) + MARGIN, CAPTION + PANEL + MARGIN, PAPER);
    for ((sampler, spacing), panel) in SAMPLERS.into_iter().zip(0..) {
        let scene = format!(
            "[terrain]\nheightmap = \"level.r16\"\nheight_range = [0, 1]\n[[grass]]\nname = \"field\"\n\
             [[grass.variety]]\nname = \"plant\"\nsampler = \"{sampler}\"\n{spacing}\n"
        );
        shell.write_file("field.toml", scene)?;
        cmd!(shell, "{sward} bake field.toml --out field.csv").run()?;

        let mut field = RgbImage::from_pixel(PANEL, PANEL, FIELD);
        let mut count = 0;
        for row in csv::Reader::from_path(shell.current_dir().join("field.csv"))?.records() {
            let row = row?;
            let pixels_in_a_metre = (PANEL / FIELD_METRES) as f32;
            dot(
                &mut field,
                [row[2].parse::<f32>()?, row[4].parse()?].map(|metres| metres * pixels_in_a_metre),
            );
            count += 1;
        }
        let left = MARGIN + panel * (PANEL + MARGIN);
        image::imageops::replace(&mut picture, &field, left.into(), CAPTION.into());
        write(&mut picture, [left, 12], &format!("{sampler}: {count} plants"));
    }
    Ok(picture)
}

fn dot(picture: &mut RgbImage, [x, y]: [f32; 2]) {
    const RADIUS: f32 = 2.8;
    let around = |middle: f32| (middle - RADIUS - 1.0) as u32..=(middle + RADIUS + 1.0) as u32;
    for (column, row) in around(y).flat_map(|row| around(x).map(move |column| (column, row))) {
        let distance = (column as f32 + 0.5 - x).hypot(row as f32 + 0.5 - y);
        blend(picture, [column, row], PLANT, (RADIUS + 0.5 - distance).clamp(0.0, 1.0));
    }
}

fn write(picture: &mut RgbImage, [mut left, top]: [u32; 2], text: &str) {
    for glyph in
        text.chars().filter_map(|letter| get_raster(letter, FontWeight::Regular, RasterHeight::Size24))
    {
        for (row, y) in glyph.rows().zip(top..) {
            for (&ink, x) in row.iter().zip(left..) {
                blend(picture, [x, y], INK, f32::from(ink) / 255.0);
            }
        }
        left += glyph.width() as u32;
    }
}

fn blend(picture: &mut RgbImage, [x, y]: [u32; 2], color: Rgb<u8>, share: f32) {
    let Some(pixel) = picture.get_pixel_mut_checked(x, y) else { return };
    for (under, over) in pixel.0.iter_mut().zip(color.0) {
        *under = (f32::from(*under) * (1.0 - share) + f32::from(over) * share).round() as u8;
    }
}
