//! From a camera to draws on the GPU: the CPU picks batches, and a compute pass decides their plants.

mod culler;
mod plan;

use std::sync::Arc;

pub(crate) use culler::{Pipelines, is_supported, largest_buffer};

use crate::frame::Frame;
use crate::look::{self, WHOLE_SPAN};
use crate::meshes::GpuPart;
use crate::submit::{BatchUniform, BatchUniforms};
use crate::{
    CROSS_FADE, Camera, Detail, Environment, PendingCounters, RenderError, Renderer, Target, pipelines,
};
use culler::{BinRecord, Culler, DrawRecord, SLOT_BYTES};
use plan::Plan;

/// The most bytes of culled plants in one buffer.
const SHEET_BYTES: u64 = 128 << 20;

/// One part of one bin.
struct Draw {
    parts: Arc<[GpuPart]>,
    part: usize,
    bin: usize,
    pipeline: usize,
    uniform: usize,
}

/// What one camera sees, culled by a compute pass and ready to draw into one kind of pass. Keep it, and prepare it each
/// frame. It takes one indirect draw for each variety, level and part, and needs no optional feature.
///
/// It owns its uniforms, which go through the queue. So a list serves one camera in each submission,
/// and the renderer's batches must not change between preparing a list and submitting its pass.
pub struct GpuDrawList {
    pipelines: pipelines::Pipelines,
    frame: Frame,
    uniforms: BatchUniforms,
    culler: Culler,
    plan: Plan,
    draws: Vec<Draw>,
    cross_fade: f32,
}

/// Where the compute pass puts the plants of one level of one variety, for a host that draws them itself.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CulledLevel<'a> {
    /// The variety's name.
    pub variety: &'a str,
    /// What these plants are drawn as.
    pub detail: Detail,
    /// What `level_share` in [`LEVELS_WGSL`](crate::LEVELS_WGSL) takes.
    pub span: [f32; 2],
    /// Instances for [`INSTANCE_LAYOUT`](crate::INSTANCE_LAYOUT), in no order, with their positions measured from the
    /// eye. Only the first `count` are in use. It can be a vertex buffer, or the source of a copy.
    pub instances: wgpu::BufferSlice<'a>,
    /// One `u32`, to copy into an indirect draw.
    pub count: wgpu::BufferSlice<'a>,
}

impl GpuDrawList {
    /// Whether the device has the compute shaders that this needs. WebGL2 has none, and takes a
    /// [`DrawList`](crate::DrawList).
    pub fn is_supported(device: &wgpu::Device) -> bool {
        is_supported(device)
    }

    /// A list for passes like `target`. It builds the pipelines for the renderer's meshes, and any others when it needs them.
    pub fn new(renderer: &Renderer, target: &Target) -> Result<Self, RenderError> {
        if !is_supported(&renderer.device) {
            return Err(RenderError::NoCompute);
        }
        renderer.shaders.culling(&renderer.device);
        Ok(Self {
            pipelines: pipelines::Pipelines::new(renderer, target, true)?,
            frame: Frame::new(renderer, target),
            uniforms: BatchUniforms::new(&renderer.device),
            culler: Culler::new(&renderer.device),
            plan: Plan::default(),
            draws: Vec::new(),
            cross_fade: CROSS_FADE,
        })
    }

    /// Has each level come in over this share of its distance, from 0 to 1. The default is [`CROSS_FADE`].
    pub fn set_cross_fade(&mut self, share: f32) {
        self.cross_fade = look::cross_fade(share);
    }

    /// Records the compute pass that culls for a camera. It must run before the pass that [`draw`](Self::draw) goes into.
    pub fn prepare(
        &mut self,
        renderer: &Renderer,
        camera: &Camera,
        environment: &Environment,
        encoder: &mut wgpu::CommandEncoder,
    ) {
        self.prepare_varieties(renderer, camera, environment, encoder, |_| true);
    }

    /// Like [`prepare`](Self::prepare), for only the varieties whose names `wanted` picks, such as shadow casters.
    pub fn prepare_varieties(
        &mut self,
        renderer: &Renderer,
        camera: &Camera,
        environment: &Environment,
        encoder: &mut wgpu::CommandEncoder,
        wanted: impl FnMut(&str) -> bool,
    ) {
        profiling::scope!("prepare plants");
        let capacity = (SHEET_BYTES.min(largest_buffer(&renderer.device)) / SLOT_BYTES) as u32;
        self.plan = Plan::new(renderer, (camera, environment), self.cross_fade, capacity, wanted);
        self.list_draws(renderer);
        self.frame.write(renderer, camera, environment);
        self.uniforms.upload(renderer);
        if !self.plan.bins.is_empty() {
            let record = |draw: &Draw| DrawRecord::new(draw.parts[draw.part].index_count, draw.bin);
            let draws: Vec<DrawRecord> = self.draws.iter().map(record).collect();
            self.culler.set_view(renderer, camera, environment, self.cross_fade);
            self.culler.run(renderer, encoder, &self.plan, &draws);
        }
    }

    fn list_draws(&mut self, renderer: &Renderer) {
        self.uniforms.clear();
        self.draws.clear();
        for (index, bin) in self.plan.bins.iter().enumerate().filter(|(_, bin)| !bin.slots.is_empty()) {
            let meshes = &renderer.meshes[&bin.look.variety];
            let uniform = BatchUniform::new(renderer, meshes, &bin.look, bin.level, self.cross_fade);
            let fades = uniform.span != WHOLE_SPAN;
            let uniform = self.uniforms.push(&uniform);
            let parts = meshes.parts(renderer, bin.level.detail);
            self.draws.extend((0..parts.len()).map(|part| {
                let pipeline = self.pipelines.need(renderer, &parts[part], fades);
                Draw { parts: parts.clone(), part, bin: index, pipeline, uniform }
            }));
        }
        // Finer levels are nearer, so drawing them first lets the depth test spare the rest some shading.
        self.draws.sort_by_key(|draw| (self.plan.bins[draw.bin].level.detail, draw.pipeline));
        self.plan.counters.draws = self.draws.len();
        self.plan.counters.calls = self.draws.len();
    }

    /// Draws what was last prepared. It sets the pipeline, bind groups 0 to 2, vertex buffers 0 and 1,
    /// and the index buffer.
    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.push_debug_group("sward plants");
        pass.set_bind_group(0, &self.frame.group, &[]);
        for (index, draw) in self.draws.iter().enumerate() {
            self.pipelines.set(pass, draw.pipeline);
            self.uniforms.bind(pass, draw.uniform);
            draw.parts[draw.part].bind(pass, self.culler.instances(&self.plan.bins[draw.bin]));
            pass.draw_indexed_indirect(&self.culler.draws.buffer, (index * size_of::<DrawRecord>()) as u64);
        }
        pass.pop_debug_group();
    }

    /// The levels that may have plants, as last prepared. A level comes more than once if it needs several buffers.
    pub fn levels(&self) -> impl Iterator<Item = CulledLevel<'_>> {
        let bins = self.plan.bins.iter().enumerate().filter(|(_, bin)| !bin.slots.is_empty());
        bins.map(|(index, bin)| CulledLevel {
            variety: &bin.look.variety,
            detail: bin.level.detail,
            span: bin.level.span,
            instances: self.culler.instances(bin),
            count: self.culler.count(index),
        })
    }

    /// Asks the GPU what it made of the last [`prepare`](Self::prepare). `encoder` must not run before that one's.
    pub fn read_counters(&self, renderer: &Renderer, encoder: &mut wgpu::CommandEncoder) -> PendingCounters {
        let mut counters = self.plan.counters;
        if self.plan.bins.is_empty() {
            return PendingCounters(Arc::new(counters.into()));
        }
        let mut bins: Vec<(Detail, u64)> = self.plan.bins.iter().map(|bin| (bin.level.detail, 0)).collect();
        for draw in &self.draws {
            bins[draw.bin].1 += u64::from(draw.parts[draw.part].index_count / 3);
        }
        let copy = renderer.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("sward counters"),
            size: (bins.len() * size_of::<BinRecord>()) as u64,
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        encoder.copy_buffer_to_buffer(&self.culler.bins.buffer, 0, &copy, 0, copy.size());
        let pending = PendingCounters(Arc::default());
        let answer = pending.0.clone();
        encoder.map_buffer_on_submit(&copy.clone(), wgpu::MapMode::Read, .., move |mapped| {
            let Some(bytes) = mapped.ok().and_then(|()| copy.get_mapped_range(..).ok()) else { return };
            for (record, (detail, triangles)) in
                bytemuck::cast_slice::<u8, BinRecord>(&bytes).iter().zip(bins)
            {
                counters.add_instances(detail, (record.count - record.repeated) as usize);
                counters.triangles += u64::from(record.count) * triangles;
            }
            answer.get_or_init(|| counters);
        });
        pending
    }

    /// Bind group 0 as last prepared, for a host's pipelines that use [`FRAME_WGSL`](crate::FRAME_WGSL).
    pub fn frame_group(&self) -> &wgpu::BindGroup {
        &self.frame.group
    }
}
