//! Culls for one view, and leaves the drawing to others.

use sward_runtime::{Bounds, View};

use super::pass::{DrawRecord, LevelDraw, Pass, SLOT_BYTES, is_supported, largest_buffer};
use super::plan::{Plan, Sight};
use crate::index::Group;
use crate::{CROSS_FADE, Detail, Environment, RenderError, Renderer, look};

/// The most bytes of culled plants in one buffer.
const SHEET_BYTES: u64 = 128 << 20;

/// All that culling needs to know of a variety's meshes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outline {
    /// It holds the root too, which plants shrink towards.
    pub(crate) bounds: Bounds,
    pub(crate) lods: usize,
}

impl Outline {
    /// For `lods` meshes that all lie within `bounds`. The last serves for any further LOD.
    pub fn new(bounds: Bounds, lods: usize) -> Self {
        Self { bounds: sward_runtime::hism::merge_bounds([[0.0; 3]; 2], bounds), lods: lods.max(1) }
    }

    /// Metres above the root, which is where wind bends the most.
    pub fn height(&self) -> f32 {
        self.bounds[1][1].max(1e-3)
    }
}

/// Where the compute pass puts the plants of one level of one variety, for a host that draws them itself.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CulledLevel<'a> {
    /// What [`LevelDraw::new`] names it by.
    pub index: usize,
    /// The variety's name.
    pub variety: &'a str,
    /// What these plants are drawn as.
    pub detail: Detail,
    /// What `level_share` in [`LEVELS_WGSL`](crate::LEVELS_WGSL) takes.
    pub span: [f32; 2],
    /// What `instance_shrink` in [`INSTANCE_WGSL`](crate::INSTANCE_WGSL) takes, unless the plants are never culled.
    pub cull: Option<[f32; 2]>,
    /// Instances for [`INSTANCE_LAYOUT`](crate::INSTANCE_LAYOUT), in no order, with their positions measured from the
    /// eye. Only the first `count` are in use. It can be a vertex buffer, or the source of a copy.
    pub instances: wgpu::BufferSlice<'a>,
    /// One `u32`, which can be the source of a copy.
    pub count: wgpu::BufferSlice<'a>,
}

/// Culls a renderer's batches for one view by a compute pass, for a host that has its own meshes and pipelines.
///
/// Each frame, call [`plan`](Self::plan), make a [`LevelDraw`] for each mesh that you draw one of the
/// [`levels`](Self::levels) with, and [`record`](Self::record) the pass. Its uniforms go through the queue, so it
/// serves one view in each submission.
pub struct GpuCuller {
    pub(super) pass: Pass,
    pub(super) plan: Plan,
    pub(super) cross_fade: f32,
}

impl GpuCuller {
    /// Whether the device has the compute shaders that this needs.
    pub fn is_supported(device: &wgpu::Device) -> bool {
        is_supported(device)
    }

    /// It fails on a device that is not supported.
    pub fn new(renderer: &Renderer) -> Result<Self, RenderError> {
        if !is_supported(&renderer.device) {
            return Err(RenderError::NoCompute);
        }
        renderer.shaders.culling(&renderer.device);
        Ok(Self { pass: Pass::new(&renderer.device), plan: Plan::default(), cross_fade: CROSS_FADE })
    }

    /// Has each level come in over this share of its distance, from 0 to 1. The default is [`CROSS_FADE`].
    pub fn set_cross_fade(&mut self, share: f32) {
        self.cross_fade = look::cross_fade(share);
    }

    /// Picks the batches that a view may see, by its first six planes. Of the environment, only the wind and the
    /// trails count. `outline_of` is asked about each variety by its name, and leaves one out by giving `None`.
    pub fn plan(
        &mut self,
        renderer: &Renderer,
        view: &View<'_>,
        environment: &Environment,
        mut outline_of: impl FnMut(&str) -> Option<Outline>,
    ) {
        let groups = renderer.index.groups().map(|group| (group, outline_of(&group.look.variety)));
        self.plan_groups(renderer, view, environment, groups.filter(|(_, outline)| outline.is_some()));
    }

    /// The plants of a group with no outline are only counted.
    pub(super) fn plan_groups<'a>(
        &mut self,
        renderer: &Renderer,
        view: &View<'_>,
        environment: &Environment,
        groups: impl Iterator<Item = (&'a Group, Option<Outline>)>,
    ) {
        let capacity = (SHEET_BYTES.min(largest_buffer(&renderer.device)) / SLOT_BYTES) as u32;
        let sight = Sight::new(view, environment.farthest_bend(), self.cross_fade);
        self.plan = Plan::new(groups, &sight, capacity);
        if !self.plan.bins.is_empty() {
            self.pass.upload(renderer, &self.plan, &sight, environment);
        }
    }

    /// The levels that may have plants, as last planned. A level comes more than once if it needs several buffers.
    pub fn levels(&self) -> impl Iterator<Item = CulledLevel<'_>> {
        let bins = self.plan.bins.iter().enumerate().filter(|(_, bin)| !bin.slots.is_empty());
        bins.map(|(index, bin)| CulledLevel {
            index,
            variety: &bin.look.variety,
            detail: bin.level.detail,
            span: bin.level.span,
            cull: bin.look.cull,
            instances: self.pass.instances(bin),
            count: self.pass.count(index),
        })
    }

    /// Records the pass that fills the levels, and gives each of `draws` its level's number of plants.
    /// The renderer's batches must be as they were at [`plan`](Self::plan).
    pub fn record(&mut self, renderer: &Renderer, encoder: &mut wgpu::CommandEncoder, draws: &[LevelDraw]) {
        if !self.plan.bins.is_empty() {
            self.pass.record(renderer, encoder, &self.plan, draws);
        }
    }

    /// The buffer and the offset that `draw_indexed_indirect` takes, for one of the draws last recorded.
    pub fn indirect(&self, draw: usize) -> (&wgpu::Buffer, u64) {
        (&self.pass.draws.buffer, (draw * size_of::<DrawRecord>()) as u64)
    }
}
