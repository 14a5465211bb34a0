//! `sward preview`: a picture of a scene, with no window.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, anyhow, bail};
use glam::{DVec3, Vec3, Vec3Swizzles};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{Rgb, RgbImage, RgbaImage};
use sward_files::{BakedReader, Scene};
use sward_runtime::grassmap::{Adapters, Gpu};
use sward_runtime::hism::{Distances, Sight};
use sward_runtime::{Event, Runtime, RuntimeSettings, View};

use crate::console::{self, UsageError, grouped};
use crate::stage::{self, FIELD_OF_VIEW, Quality, Shot, Stage};
use crate::{builtin, outputs};

const MAX_SIDE: u32 = 8192;
/// Pictures up to this many pixels are drawn at twice the size and scaled down, which smooths the
/// edges of cut-out leaves as multisampling cannot.
const MAX_SUPERSAMPLED: u32 = 1920 * 1080;

pub const NO_ADAPTER: &str = "found no graphics adapter to draw with.
  Install your graphics card's driver, or Mesa's software one, which needs no card:
    Debian, Ubuntu: apt install mesa-vulkan-drivers libvulkan1
    Fedora:         dnf install mesa-vulkan-drivers vulkan-loader
    Arch:           pacman -S vulkan-swrast vulkan-icd-loader
  `sward bake --out map.png` draws the scene from above with no adapter.";

/// Draws a picture of a scene, with no window.
#[derive(clap::Args)]
pub struct Args {
    /// The scene file [default: the built-in scene]
    scene: Option<PathBuf>,
    /// The picture to write
    #[arg(long, short, value_name = "FILE.png", value_parser = png_path)]
    out: PathBuf,
    #[command(flatten)]
    camera: CameraArgs,
    /// The picture's width and height in pixels
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "1280x720")]
    size: [u32; 2],
    /// The lens: the degrees from the top of the picture to its bottom
    #[arg(long, value_name = "DEGREES", value_parser = field_of_view, default_value_t = FIELD_OF_VIEW, allow_hyphen_values = true)]
    fov: f64,
    /// The sun's compass bearing, with north at 0 and east at 90, and its degrees above the horizon [default: 238,38]
    #[arg(long, value_name = "BEARING,ELEVATION", value_parser = to_sun, allow_hyphen_values = true)]
    sun: Option<DVec3>,
    /// The share of light that fog takes in each metre; 0 is clear air [default: up to 0.0003, to suit the terrain]
    #[arg(long, value_name = "DENSITY", value_parser = fog_density, allow_hyphen_values = true)]
    fog: Option<f32>,
    /// Draws the plants of a bake, on the scene's ground and with its meshes, and grows none
    #[arg(long, value_name = "FILE.sward")]
    baked: Option<PathBuf>,
}

/// Where the camera stands and looks.
#[derive(clap::Args)]
pub struct CameraArgs {
    /// Where the camera stands, in world metres [default: among the plants, where the view is best]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    camera: Option<DVec3>,
    /// The point in the middle of the picture, in world metres
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    look_at: Option<DVec3>,
}

impl CameraArgs {
    pub fn is_given(&self) -> bool {
        self.camera.is_some() || self.look_at.is_some()
    }

    pub fn check(&self) -> anyhow::Result<()> {
        if self.is_given() && self.camera == self.look_at {
            bail!(UsageError("--camera and --look-at are the same point, which gives no direction".into()));
        }
        Ok(())
    }

    /// Fills in whichever of the two points the command line leaves out.
    pub fn shot(&self, scene: &Scene, is_builtin: bool) -> Shot {
        let terrain = scene.world.terrain();
        match (self.camera, self.look_at) {
            (Some(eye), Some(look_at)) => Shot { eye, look_at },
            (None, None) if is_builtin => builtin::shot(terrain),
            (None, None) => stage::frame(&scene.world),
            (Some(eye), None) => stage::frame_from(terrain, eye),
            (None, Some(look_at)) => {
                let stand = look_at.xz() + glam::DVec2::new(8.0, 14.0);
                let ground = terrain.height_at(stand.x, stand.y).unwrap_or(look_at.y);
                Shot { eye: stand.extend(ground.max(look_at.y) + 5.0).xzy(), look_at }
            }
        }
    }
}

fn png_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    outputs::is_png(&path).then_some(path).ok_or("a preview is a PNG, so its name must end in .png")
}

fn point(text: &str) -> Result<DVec3, &'static str> {
    let number = |text: &str| text.trim().parse().ok().filter(|metres: &f64| metres.abs() <= 1e12);
    match text.split(',').map(number).collect::<Vec<_>>()[..] {
        [Some(x), Some(y), Some(z)] => Ok(DVec3::new(x, y, z)),
        _ => Err("expected three numbers within ±1e12, such as 120,35.5,-80"),
    }
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    match text.split(['x', 'X', '×', ',']).map(side).collect::<Vec<_>>()[..] {
        [Some(width), Some(height)] => Ok([width, height]),
        _ => Err(format!("expected a width and a height from 1 to {MAX_SIDE}, such as 1280x720")),
    }
}

fn field_of_view(text: &str) -> Result<f64, &'static str> {
    let degrees = text.trim().parse().ok().filter(|degrees| (0.1..=170.0).contains(degrees));
    degrees.ok_or("expected degrees from 0.1 to 170, such as 45")
}

fn to_sun(text: &str) -> Result<DVec3, &'static str> {
    let angle = |text: &str| text.trim().parse().ok().filter(|degrees: &f64| degrees.abs() <= 360.0);
    match text.split(',').map(angle).collect::<Vec<_>>()[..] {
        [Some(bearing), Some(elevation @ 0.0..=90.0)] => {
            let [(east, north), (up, level)] =
                [bearing, elevation].map(|degrees| degrees.to_radians().sin_cos());
            Ok(DVec3::new(east * level, up, -north * level))
        }
        _ => Err("expected a bearing within ±360 degrees and an elevation from 0 to 90, such as 135,20"),
    }
}

fn fog_density(text: &str) -> Result<f32, &'static str> {
    let density = text.trim().parse().ok().filter(|density| (0.0..=1.0).contains(density));
    density.ok_or("expected the share of light lost in a metre, from 0 to 1, such as 0.002")
}

pub fn run(args: Args) -> anyhow::Result<()> {
    args.camera.check()?;
    let scene = match &args.scene {
        Some(path) => Scene::load(path)?,
        None => builtin::scene(),
    };
    console::notes(&scene.notes);
    outputs::refuse_inputs(&[&args.out], [scene.files(), args.baked.as_slice()].concat())?;
    let mut file = outputs::create(&args.out)?;
    let gpu = Gpu::request(Adapters::Any).map_err(|error| anyhow!("{NO_ADAPTER}\n  ({error})"))?;

    let shot = args.camera.shot(&scene, args.scene.is_none());
    if let Some(ground) = scene.world.terrain().height_at(shot.eye.x, shot.eye.z).filter(|&y| y > shot.eye.y)
    {
        console::say(format_args!("note: the camera is under the ground, which is at y = {ground:.2} there"));
    }
    let (picture, plants) = draw(&gpu, &scene, &shot, &args)?;
    let encoder = PngEncoder::new_with_quality(&mut file, CompressionType::Default, FilterType::Adaptive);
    picture.write_with_encoder(encoder).with_context(|| outputs::cannot_write(&args.out))?;
    outputs::commit(vec![(&args.out, file)])?;

    if plants == 0 {
        console::say("note: no plant is both in view and within its variety's `cull` distance");
    }
    let [eye, look_at] = [shot.eye, shot.look_at].map(|DVec3 { x, y, z }| format!("{x:.2},{y:.2},{z:.2}"));
    console::say(format_args!(
        "Drew {} plants into {} on {}\n  --camera {eye} --look-at {look_at}",
        grouped(plants as u64),
        args.out.display(),
        gpu.description()
    ));
    Ok(())
}

/// The picture, and how many plants are in it.
fn draw(gpu: &Gpu, scene: &Scene, shot: &Shot, args: &Args) -> anyhow::Result<(RgbImage, usize)> {
    let [width, height] = args.size;
    // Left alone, wgpu panics over such things as running out of memory.
    let failure = Arc::new(OnceLock::new());
    let first = failure.clone();
    gpu.device().on_uncaptured_error(Arc::new(move |error| _ = first.set(error.to_string())));
    let check =
        || failure.get().map_or(Ok(()), |error| Err(anyhow!("{} failed: {error}", gpu.description())));

    let limit = gpu.device().limits().max_texture_dimension_2d;
    if width.max(height) > limit {
        bail!(
            "--size {width}x{height} is too large: {} draws up to {limit} pixels a side",
            gpu.description()
        );
    }
    let scale = if width * height <= MAX_SUPERSAMPLED && 2 * width.max(height) <= limit { 2 } else { 1 };
    let samples = if width * height <= 4 * MAX_SUPERSAMPLED { 4 } else { 1 };
    let shadow_size = Some((2 * height).next_power_of_two().clamp(512, 2048));
    let mut stage = Stage::new(gpu, Quality { samples, shadow_size })?;
    stage.set_scene(scene)?;
    stage.field_of_view = args.fov;
    if let Some(to_sun) = args.sun {
        stage.environment.to_sun = to_sun.as_vec3().into();
    }
    if let Some(density) = args.fog {
        stage.environment.fog_density = density;
        stage.thins_fog = false;
    }
    match &args.baked {
        Some(path) => {
            load(&mut stage, path, shot).with_context(|| format!("cannot read {}", path.display()))?
        }
        None => grow(&mut stage, scene, shot)?,
    }
    check()?;
    stage.draw(&scene.world, shot, [width * scale, height * scale]);
    check()?;
    let picture = stage.read().context("cannot read the picture back")?;
    check()?;
    if stage.counters().without_mesh > 0 {
        console::say("note: some plants are left out, since the scene has no variety of their name");
    }
    Ok((shrink(&picture, scale), stage.counters().instances))
}

fn grow(stage: &mut Stage, scene: &Scene, shot: &Shot) -> anyhow::Result<()> {
    let mut runtime = Runtime::new(scene.world.clone(), RuntimeSettings::default())?;
    for event in runtime.flush(&[shot.eye.into()])? {
        if let Event::Failed { variety, error, .. } = &event {
            bail!("cannot grow {variety:?}: {error}");
        }
        stage.plants.apply(&event);
    }
    if runtime.status().over_budget > 0 {
        console::say("note: the farthest plants are left out, to keep within the memory budget");
    }
    Ok(())
}

/// Keeps only the batches within their cull distance, so that a large bake takes little memory.
fn load(stage: &mut Stage, path: &Path, shot: &Shot) -> anyhow::Result<()> {
    let reader = BakedReader::open(path)?;
    let header = reader.header().clone();
    let view = View::new(&[], shot.eye.into());
    for batch in reader {
        let batch = batch?;
        let Some(bounds) = batch.tree().bounds() else { continue };
        let bounds =
            bounds.map(|corner| (DVec3::from(batch.origin()) + Vec3::from(corner).as_dvec3()).into());
        if view.sight(&bounds, &Distances::new(&[], header.varieties[batch.variety()].cull)) != Sight::Hidden
        {
            stage.plants.insert_baked(&header, batch)?;
        }
    }
    Ok(())
}

/// Averages each square of `scale` pixels a side, and drops alpha.
fn shrink(picture: &RgbaImage, scale: u32) -> RgbImage {
    let count = scale * scale;
    RgbImage::from_fn(picture.width() / scale, picture.height() / scale, |x, y| {
        Rgb([0, 1, 2].map(|channel| {
            let square =
                (0..count).map(|index| picture[(x * scale + index % scale, y * scale + index / scale)]);
            ((square.map(|pixel| u32::from(pixel[channel])).sum::<u32>() + count / 2) / count) as u8
        }))
    })
}
