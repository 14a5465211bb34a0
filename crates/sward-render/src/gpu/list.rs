//! From a camera to draws that the GPU has culled.

use std::sync::Arc;

use sward_runtime::View;

use super::pass::{BinRecord, is_supported};
use super::{CulledLevel, GpuCuller, LevelDraw};
use crate::frame::Frame;
use crate::look::WHOLE_SPAN;
use crate::meshes::{GpuMeshes, GpuPart};
use crate::submit::{BatchUniform, BatchUniforms};
use crate::{Camera, Detail, Environment, PendingCounters, RenderError, Renderer, Target, pipelines};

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
    culler: GpuCuller,
    draws: Vec<Draw>,
}

impl GpuDrawList {
    /// Whether the device has the compute shaders that this needs. WebGL2 has none, and takes a
    /// [`DrawList`](crate::DrawList).
    pub fn is_supported(device: &wgpu::Device) -> bool {
        is_supported(device)
    }

    /// A list for passes like `target`. It builds the pipelines for the renderer's meshes, and any others when it needs them.
    pub fn new(renderer: &Renderer, target: &Target) -> Result<Self, RenderError> {
        Ok(Self {
            culler: GpuCuller::new(renderer)?,
            pipelines: pipelines::Pipelines::new(renderer, target, true)?,
            frame: Frame::new(renderer, target),
            uniforms: BatchUniforms::new(&renderer.device),
            draws: Vec::new(),
        })
    }

    /// Has each level come in over this share of its distance, from 0 to 1. The default is
    /// [`CROSS_FADE`](crate::CROSS_FADE).
    pub fn set_cross_fade(&mut self, share: f32) {
        self.culler.set_cross_fade(share);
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
        mut wanted: impl FnMut(&str) -> bool,
    ) {
        profiling::scope!("prepare plants");
        let planes = camera.planes(0.0);
        let view = View::new(&planes, camera.eye).with_distance_scale(camera.scale().into());
        let groups = (renderer.index.groups().filter(|group| wanted(&group.look.variety)))
            .map(|group| (group, renderer.meshes.get(&group.look.variety).map(GpuMeshes::outline)));
        self.culler.plan_groups(renderer, &view, environment, groups);
        self.list_draws(renderer);
        self.frame.write(renderer, camera, environment);
        self.uniforms.upload(renderer);
        let indirect = |draw: &Draw| LevelDraw::new(draw.bin, 0..draw.parts[draw.part].index_count, 0);
        self.culler.record(renderer, encoder, &Vec::from_iter(self.draws.iter().map(indirect)));
    }

    fn list_draws(&mut self, renderer: &Renderer) {
        self.uniforms.clear();
        self.draws.clear();
        let GpuCuller { plan, cross_fade, .. } = &mut self.culler;
        for (index, bin) in plan.bins.iter().enumerate().filter(|(_, bin)| !bin.slots.is_empty()) {
            let meshes = &renderer.meshes[&bin.look.variety];
            let uniform = BatchUniform::new(renderer, meshes, &bin.look, bin.level, *cross_fade);
            let fades = uniform.span != WHOLE_SPAN;
            let uniform = self.uniforms.push(&uniform);
            let parts = meshes.parts(renderer, bin.level.detail);
            self.draws.extend((0..parts.len()).map(|part| {
                let pipeline = self.pipelines.need(renderer, &parts[part], fades);
                Draw { parts: parts.clone(), part, bin: index, pipeline, uniform }
            }));
        }
        // Finer levels are nearer, so drawing them first lets the depth test spare the rest some shading.
        self.draws.sort_by_key(|draw| (plan.bins[draw.bin].level.detail, draw.pipeline));
        plan.counters.draws = self.draws.len();
        plan.counters.calls = self.draws.len();
    }

    /// Draws what was last prepared. It sets the pipeline, bind groups 0 to 2, vertex buffers 0 and 1,
    /// and the index buffer.
    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.push_debug_group("sward plants");
        pass.set_bind_group(0, &self.frame.group, &[]);
        for (index, draw) in self.draws.iter().enumerate() {
            self.pipelines.set(pass, draw.pipeline);
            self.uniforms.bind(pass, draw.uniform);
            draw.parts[draw.part].bind(pass, self.culler.pass.instances(&self.culler.plan.bins[draw.bin]));
            let (buffer, offset) = self.culler.indirect(index);
            pass.draw_indexed_indirect(buffer, offset);
        }
        pass.pop_debug_group();
    }

    /// The levels that may have plants, as last prepared. A level comes more than once if it needs several buffers.
    #[doc(hidden)]
    pub fn levels(&self) -> impl Iterator<Item = CulledLevel<'_>> {
        self.culler.levels()
    }

    /// Asks the GPU what it made of the last [`prepare`](Self::prepare). `encoder` must not run before that one's.
    pub fn read_counters(&self, renderer: &Renderer, encoder: &mut wgpu::CommandEncoder) -> PendingCounters {
        let mut counters = self.culler.plan.counters;
        if self.culler.plan.bins.is_empty() {
            return PendingCounters(Arc::new(counters.into()));
        }
        let mut bins: Vec<(Detail, u64)> =
            self.culler.plan.bins.iter().map(|bin| (bin.level.detail, 0)).collect();
        for draw in &self.draws {
            bins[draw.bin].1 += u64::from(draw.parts[draw.part].index_count / 3);
        }
        let copy = renderer.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("sward counters"),
            size: (bins.len() * size_of::<BinRecord>()) as u64,
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        encoder.copy_buffer_to_buffer(&self.culler.pass.bins.buffer, 0, &copy, 0, copy.size());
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
