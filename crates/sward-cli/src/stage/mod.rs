//! Draws a whole scene into a texture: ground, plants, their shadows and the sky.

mod canvas;
mod coat;
mod framing;
mod ground;
mod list;
mod patch;
mod pipeline;
mod places;
mod resources;
mod shadows;
mod shot;
#[cfg(test)]
mod tests;
mod tint_maps;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Context;
use sward_files::{GroundColors, Palette, Scene, casts_shadow, tint_of};
use sward_render::{Camera, Counters, Environment, GroundCover, Renderer, Target};
use sward_runtime::World;
use sward_runtime::grassmap::Gpu;

use canvas::Canvas;
#[cfg(feature = "viewer")]
pub use coat::Overlay;
#[cfg(feature = "viewer")]
pub use framing::footprint;
pub use framing::{frame, frame_from};
use ground::{Ground, Look};
use list::List;
use shadows::ShadowMaps;
pub use shot::{FIELD_OF_VIEW, Shot};

/// The haze of a clear day, in which hills 25 km off are still plain to see.
const THINNEST_FOG: f32 = 4e-5;

/// The share of fog allowed before the nearest ground, so that a camera far off still sees the terrain.
/// Most of what it sees is several times as far.
const MOST_HAZE: f64 = 0.015;

/// What costs time in each frame.
#[derive(Clone, Copy)]
pub struct Quality {
    /// Samples in each pixel: 1 or 4.
    pub samples: u32,
    /// Texels along a side of each shadow map, or `None` for no shadows.
    pub shadow_size: Option<u32>,
}

pub struct Stage {
    /// Give it the runtime's events.
    pub plants: Renderer,
    /// Its `time` moves the wind.
    pub environment: Environment,
    /// Whether the fog is thinned for a camera that is far from the ground.
    pub thins_fog: bool,
    /// In degrees, from the top of the picture to its bottom.
    pub field_of_view: f64,
    pub colors: GroundColors,
    /// The varieties that are not drawn, cast no shadow and do not colour the ground.
    pub hidden: BTreeSet<String>,
    gpu: Gpu,
    target: Target,
    list: List,
    ground: Ground,
    sky: wgpu::RenderPipeline,
    shadows: Option<ShadowMaps>,
    canvas: Canvas,
    /// The height of each variety's mesh, in metres.
    heights: BTreeMap<String, f32>,
}

impl Stage {
    /// A stage with no meshes yet: see [`Stage::set_scene`].
    pub fn new(gpu: &Gpu, quality: Quality) -> anyhow::Result<Self> {
        let device = gpu.device();
        // Plain bytes with the sRGB curve applied are what both a PNG and egui take.
        let mut target = Target::new(wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureFormat::Depth32Float);
        target.samples = quality.samples;
        target.reversed_z = true;
        target.encode_srgb = true;
        let plants = Renderer::new(device, gpu.queue());
        Ok(Self {
            environment: Environment::default(),
            thins_fog: true,
            field_of_view: FIELD_OF_VIEW,
            colors: GroundColors::default(),
            hidden: BTreeSet::new(),
            gpu: gpu.clone(),
            list: List::new(device, &plants, &target)?,
            ground: Ground::new(gpu, &plants, &target),
            sky: pipeline::build(device, &target, include_str!("sky.wgsl"), &[plants.frame_layout()], &[]),
            shadows: quality.shadow_size.map(|size| ShadowMaps::new(device, &plants, size)).transpose()?,
            canvas: Canvas::new(device, &target, [1, 1]),
            heights: BTreeMap::new(),
            target,
            plants,
        })
    }

    /// Takes a scene's meshes and colours in place of any before, and thins the fog to suit its size.
    pub fn set_scene(&mut self, scene: &Scene) -> anyhow::Result<()> {
        for variety in std::mem::take(&mut self.heights).keys() {
            self.plants.remove_meshes(variety);
        }
        let varieties = || scene.world.flora().varieties();
        let meshes = varieties().filter_map(|variety| scene.meshes.get(&variety.name)).flatten();
        sward_mesh::decode_textures(meshes.map(|mesh| &**mesh))?;
        for variety in varieties() {
            let name = &variety.name;
            let Some(lods) = scene.meshes.get(name) else { continue };
            let tint = tint_of(variety).unwrap_or([1.0; 3]);
            let lods: Vec<_> = lods.iter().map(|mesh| mesh.merged().tinted(tint)).collect();
            self.plants.set_meshes(name, &lods).with_context(|| format!("cannot draw {name:?}"))?;
            self.heights.insert(name.clone(), lods[0].bounds()[1][1]);
        }
        self.colors = scene.colors.clone();
        let span = framing::footprint(scene.world.terrain()).map_or(0.0, |[min, max]| min.distance(max));
        self.environment.fog_density =
            ((1.5 / span) as f32).clamp(THINNEST_FOG, Environment::default().fog_density);
        Ok(())
    }

    /// Lays an image over the ground, in place of any before. It uploads the image, so call it only on a change.
    #[cfg(feature = "viewer")]
    pub fn set_overlay(&mut self, overlay: Option<&Overlay>) {
        self.ground.coat.set_overlay(overlay);
    }

    /// The bare ground's colours.
    pub fn palette(&self, world: &World) -> Palette {
        Palette::new(world, &self.colors)
    }

    /// Draws a frame, `size` pixels large as far as the device allows, and submits it. Edits to the
    /// terrain since the last frame are found without being told.
    ///
    /// The picture is `Rgba8Unorm` and can be sampled. It is the same texture until the size changes.
    pub fn draw(&mut self, world: &World, shot: &Shot, size: [u32; 2]) -> &wgpu::TextureView {
        let device = self.gpu.device();
        let size = size.map(|side| side.clamp(1, device.limits().max_texture_dimension_2d));
        if self.canvas.size() != size {
            self.canvas = Canvas::new(device, &self.target, size);
        }
        let view_projection = shot.through_lens(self.field_of_view, f64::from(size[0]) / f64::from(size[1]));
        let mut encoder = device.create_command_encoder(&Default::default());

        let mut environment = self.environment.clone();
        if self.thins_fog {
            let thickest = MOST_HAZE / framing::distance_to_ground(world.terrain(), shot.eye);
            environment.fog_density = environment.fog_density.min(thickest as f32);
        }
        let cover = GroundCover::new(&self.plants, world);
        let look = Look { palette: self.palette(world), cover, hidden: &self.hidden };
        self.ground.prepare(world, look, shot.eye, view_projection);
        if world.flora().varieties().any(|variety| variety.ground_tint > 0.0) {
            environment.ground = self.ground.tint_maps(shot.eye);
        }
        let is_shown = |variety: &str| !self.hidden.contains(variety);
        if let Some(maps) = &mut self.shadows {
            let height = |name: &str| self.heights.get(name).copied().unwrap_or(0.0);
            let casters =
                world.flora().varieties().filter(|variety| casts_shadow(variety, height(&variety.name)));
            let casters: BTreeSet<&str> = casters.map(|variety| variety.name.as_str()).collect();
            let casts = |variety: &str| casters.contains(variety) && is_shown(variety);
            let cascades = maps.cascades(world.terrain(), shot, environment.to_sun);
            environment.shadows = maps.draw(&mut encoder, &self.plants, cascades, &self.environment, casts);
        }
        let camera = Camera::new(shot.eye.into(), view_projection.as_mat4().to_cols_array_2d());
        self.list.prepare(&self.plants, &camera, &environment, &mut encoder, is_shown);
        self.list.count(&self.plants, &mut encoder);

        let mut pass = self.canvas.begin(&mut encoder);
        pass.set_bind_group(0, self.list.frame_group(), &[]);
        self.ground.draw(&mut pass);
        self.list.draw(&mut pass);
        pass.set_pipeline(&self.sky);
        pass.draw(0..3, 0..1);
        drop(pass);
        self.gpu.queue().submit([encoder.finish()]);
        self.canvas.picture()
    }

    /// Waits for the last frame and copies it out.
    pub fn read(&self) -> anyhow::Result<image::RgbaImage> {
        self.canvas.read(&self.gpu)
    }

    /// The plants in the last frame that the GPU has finished, shadows apart.
    pub fn counters(&self) -> Counters {
        _ = self.gpu.device().poll(wgpu::PollType::Poll);
        self.list.counters()
    }
}
