//! The terrain, as a quadtree of patches that is finer near the eye and where the ground is rough.
//! Its cost follows the view, not the terrain's size.

use std::collections::{BTreeSet, HashMap, VecDeque};

use glam::{DMat4, DVec2, DVec3, DVec4, Vec3Swizzles};
use sward_files::Palette;
use sward_render::{GroundCover, GroundMaps, Renderer, Target};
use sward_runtime::grassmap::Gpu;
use sward_runtime::hism::frustum_planes;
use sward_runtime::terrain::{Rect, Terrain};
use sward_runtime::{Region, World};
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use super::coat::Coat;
use super::patch::{self, Patch, Square, TEXELS};
use super::tint_maps::TintMaps;
use super::{pipeline, resources};

/// A patch is split while the eye is within this many of its widths, until its texels match the colours'.
const SPLIT_WIDTHS: f64 = 3.0;
/// A patch is also split while its error is over this share of its distance, which is about a pixel.
const SPLIT_ERROR: f64 = 1.0 / 900.0;
/// Metres of error that the plants' roots hide.
const HIDDEN_ERROR: f64 = 0.02;
/// The most patches that a frame visits.
const MAX_PATCHES: usize = 1024;
/// Metres after which the grain in `ground.wgsl` repeats.
const GRAIN_PERIOD: f64 = 1024.0;

/// A patch's corner from the eye, and its place in the grain.
type Placement = [f32; 5];

struct GpuPatch {
    bounds: [DVec3; 2],
    error: f64,
    vertices: wgpu::Buffer,
    textures: wgpu::BindGroup,
    /// Only a patch that is drawn gets them.
    weights: Option<wgpu::BindGroup>,
    last_frame: u64,
}

/// What the ground looks like in one frame.
pub struct Look<'a> {
    pub palette: Palette,
    pub cover: GroundCover,
    /// The varieties whose cover does not show.
    pub hidden: &'a BTreeSet<String>,
}

/// What the patches were made from.
struct Source {
    terrain: Terrain,
    palette: Palette,
    cover: GroundCover,
    indices: wgpu::Buffer,
}

pub struct Ground {
    pub coat: Coat,
    /// Made when a plant first needs them.
    tint_maps: Option<TintMaps>,
    gpu: Gpu,
    pipeline: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    placements: wgpu::Buffer,
    source: Option<Source>,
    patches: HashMap<Square, GpuPatch>,
    visible: Vec<Square>,
    frame: u64,
}

impl Ground {
    pub fn new(gpu: &Gpu, plants: &Renderer, target: &Target) -> Self {
        let device = gpu.device();
        let texture = resources::texture_binding(wgpu::TextureViewDimension::D2);
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let layout = resources::layout(gpu, &[texture, texture, sampler]);
        let coat = Coat::new(gpu);
        let buffer = |step_mode, attributes| {
            Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<[f32; 5]>() as u64,
                step_mode,
                attributes,
            })
        };
        let buffers = [
            buffer(
                wgpu::VertexStepMode::Vertex,
                &const { wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x2] },
            ),
            buffer(
                wgpu::VertexStepMode::Instance,
                &const { wgpu::vertex_attr_array![2 => Float32x3, 3 => Float32x2] },
            ),
        ];
        let groups = [plants.frame_layout(), &layout, &coat.layouts[0], &coat.layouts[1]];
        Self {
            tint_maps: None,
            gpu: gpu.clone(),
            pipeline: pipeline::build(device, target, include_str!("ground.wgsl"), &groups, &buffers),
            coat,
            layout,
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            placements: device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("ground placements"),
                size: (MAX_PATCHES * size_of::<Placement>()) as u64,
                usage: wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            }),
            source: None,
            patches: HashMap::new(),
            visible: Vec::new(),
            frame: 0,
        }
    }

    /// Chooses the patches to draw, and makes those that are missing. `view_projection` is from the eye.
    pub fn prepare(&mut self, world: &World, look: Look, eye: DVec3, view_projection: DMat4) {
        self.frame += 1;
        self.visible.clear();
        let Some(extent) = world.terrain().extent() else { return };
        self.coat.prepare(&look.cover, look.hidden, eye);
        let source = self.follow(world, look, extent);
        let detail = source.palette.detail(world.terrain());
        let settings = world.terrain().layout().settings();
        let planes = frustum_planes(view_projection.to_cols_array_2d()).map(DVec4::from);

        // Breadth first, so that running out of patches coarsens the whole view evenly.
        let mut queue = VecDeque::from([Square::root(extent)]);
        let mut visited = 1;
        while let Some(square) = queue.pop_front() {
            if !self.patches.contains_key(&square) {
                let patch = self.upload(Patch::new(&source.terrain, extent, &source.palette, square));
                self.patches.insert(square, patch);
            }
            let patch = self.patches.get_mut(&square).expect("it was just made");
            patch.last_frame = self.frame;
            // Peaks between a coarse patch's samples reach beyond its bounds.
            let slack = DVec3::Y * (2.0 * patch.error);
            let [low, high] = [patch.bounds[0] - slack - eye, patch.bounds[1] + slack - eye];
            let outside = |plane: &DVec4| {
                plane.dot(DVec3::select(plane.truncate().cmpge(DVec3::ZERO), high, low).extend(1.0)) < 0.0
            };
            if planes.iter().any(outside) {
                continue;
            }
            let distance = DVec3::ZERO.clamp(low, high).length();
            let width = square.quads() * DVec2::from(settings.spacing).max_element();
            let blurred = square.quads() * detail > TEXELS as f64 && distance < SPLIT_WIDTHS * width;
            let rough = patch.error > HIDDEN_ERROR.max(SPLIT_ERROR * distance);
            if (blurred || rough) && visited + 4 <= MAX_PATCHES {
                queue.extend(square.children(extent));
                visited += 4;
            } else {
                let places = || patch::places(&source.terrain, extent, square);
                patch.weights.get_or_insert_with(|| self.coat.weights(&source.cover, world, &places()));
                self.visible.push(square);
            }
        }
        // Finer patches are mostly nearer, and hide those behind.
        self.visible.reverse();
        self.source = Some(source);
        if self.patches.len() > 2 * MAX_PATCHES {
            self.patches.retain(|_, patch| patch.last_frame == self.frame);
        }

        let placements: Vec<Placement> = (self.visible.iter())
            .map(|square| {
                let corner = self.patches[square].bounds[0];
                let (from_eye, place) = (corner - eye, corner.xz().rem_euclid(DVec2::splat(GRAIN_PERIOD)));
                [from_eye.x, from_eye.y, from_eye.z, place.x, place.y].map(|value| value as f32)
            })
            .collect();
        self.gpu.queue().write_buffer(&self.placements, 0, bytemuck::cast_slice(&placements));
    }

    /// The colours that were last prepared, for the plants to take.
    pub fn tint_maps(&mut self, eye: DVec3) -> Option<GroundMaps> {
        let Source { terrain, palette, .. } = self.source.as_ref()?;
        self.tint_maps
            .get_or_insert_with(|| TintMaps::new(&self.gpu))
            .follow(&self.gpu, terrain, palette, eye)
    }

    /// Bind group 0 must be set.
    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        let Some(Source { indices, .. }) = &self.source else { return };
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(3, &self.coat.group, &[]);
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.set_vertex_buffer(1, self.placements.slice(..));
        for (square, index) in self.visible.iter().zip(0..) {
            let patch = &self.patches[square];
            pass.set_bind_group(1, &patch.textures, &[]);
            pass.set_bind_group(2, patch.weights.as_ref(), &[]);
            pass.set_vertex_buffer(0, patch.vertices.slice(..));
            pass.draw_indexed(0..indices.size() as u32 / 2, 0, index..index + 1);
        }
    }

    /// Brings the snapshot up to date, and drops the patches that edits have made stale.
    fn follow(&mut self, world: &World, Look { palette, cover, .. }: Look, extent: Rect) -> Source {
        let terrain = world.terrain();
        if let Some(mut source) = self.source.take()
            && source.palette == palette
            && source.terrain.extent() == Some(extent)
            && let Ok(change) = source.terrain.restore(terrain)
        {
            self.patches.retain(|square, _| square.reads(extent).intersection(change.quads()).is_none());
            let layout = terrain.layout();
            let edited = (!change.is_empty()).then(|| change.quads());
            if let Some((maps, quads)) = self.tint_maps.as_mut().zip(edited) {
                maps.mark_stale(Region::new(
                    layout.sample_position(quads.min),
                    layout.sample_position(quads.max),
                ));
            }
            let stale: Vec<Rect> = match cover.changes_since(&source.cover) {
                Some(regions) => {
                    regions.iter().map(|region| layout.quads_under(region.min, region.max)).collect()
                }
                None => vec![extent],
            };
            for quads in stale.into_iter().chain(edited.map(|quads| quads.grown(cover.margin() as i32))) {
                for (square, patch) in &mut self.patches {
                    patch.weights.take_if(|_| square.reads(extent).intersection(quads).is_some());
                }
            }
            return Source { cover, ..source };
        }
        self.tint_maps = None;
        self.patches.clear();
        let indices = self.buffer(bytemuck::cast_slice(&patch::indices(terrain)), wgpu::BufferUsages::INDEX);
        Source { terrain: terrain.clone(), palette, cover, indices }
    }

    fn buffer(&self, contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.gpu.device().create_buffer_init(&BufferInitDescriptor { label: Some("ground"), contents, usage })
    }

    fn upload(&self, patch: Patch) -> GpuPatch {
        let size = [TEXELS as u32 + 1, TEXELS as u32 + 1, 1];
        let texture =
            |format, texels: &[[u8; 4]]| resources::texture(&self.gpu, format, size, texels.as_flattened());
        let colors = texture(wgpu::TextureFormat::Rgba8UnormSrgb, &patch.colors);
        let normals = texture(wgpu::TextureFormat::Rgba8Unorm, &patch.normals);
        let textures = [
            wgpu::BindingResource::TextureView(&colors),
            wgpu::BindingResource::TextureView(&normals),
            wgpu::BindingResource::Sampler(&self.sampler),
        ];
        GpuPatch {
            bounds: patch.bounds,
            error: patch.error,
            vertices: self.buffer(bytemuck::cast_slice(&patch.vertices), wgpu::BufferUsages::VERTEX),
            textures: resources::group(&self.gpu, &self.layout, &textures),
            weights: None,
            last_frame: self.frame,
        }
    }
}
