//! From a camera to draws: cull each batch, sort its ranges by LOD, and record them.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, Vec2};
use sward_runtime::Batch;
use sward_runtime::hism::View;
use wgpu::util::DrawIndexedIndirectArgs;

use crate::frame::Frame;
use crate::meshes::GpuMeshes;
use crate::renderer::Stored;
use crate::submit::{BatchUniforms, Draws};
use crate::{Camera, Environment, RenderError, Renderer, Target, pipelines};

/// What a [`DrawList`] draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Batches with something to draw.
    pub batches: usize,
    /// Instances submitted, each counted once however many parts it has.
    pub instances: usize,
    /// Those instances by LOD. The last holds any further LODs too.
    pub instances_by_lod: [usize; 4],
    /// Triangles submitted.
    pub triangles: u64,
    /// Draws: one for each range and part.
    pub draws: usize,
    /// The calls that issue them, which are fewer with indirect multi-draw.
    pub calls: usize,
    /// Instances in view that are left out because their variety has no mesh.
    pub without_mesh: usize,
}

/// Draws that share all their state: one part of one LOD of one batch.
struct Run {
    meshes: Arc<GpuMeshes>,
    lod: usize,
    part: usize,
    instances: wgpu::Buffer,
    uniform: usize,
    draws: Range<usize>,
}

/// What one camera sees, ready to draw into one kind of pass. Keep it, and prepare it each frame.
///
/// It owns its uniforms, which go through the queue. So a list serves one camera in each submission,
/// and the renderer's batches must not change between preparing a list and submitting its pass.
pub struct DrawList {
    pipelines: Vec<wgpu::RenderPipeline>,
    frame: Frame,
    uniforms: BatchUniforms,
    draws: Draws,
    runs: Vec<Run>,
    /// Scratch: what culling left of one batch.
    ranges: Vec<VisibleRange>,
    counters: Counters,
}

/// Instances of one batch that are in view, and the LOD to draw them at.
struct VisibleRange {
    instances: Range<u32>,
    lod: usize,
}

impl DrawList {
    /// Builds the pipelines for passes like `target`.
    pub fn new(renderer: &Renderer, target: &Target) -> Result<Self, RenderError> {
        Ok(Self {
            pipelines: pipelines::build(renderer, target)?,
            frame: Frame::new(renderer, target.encode_srgb),
            uniforms: BatchUniforms::new(&renderer.device),
            draws: Draws::default(),
            runs: Vec::new(),
            ranges: Vec::new(),
            counters: Counters::default(),
        })
    }

    /// Culls every batch for a camera, and queues the uploads that [`draw`](Self::draw) needs.
    pub fn prepare(&mut self, renderer: &Renderer, camera: &Camera, environment: &Environment) {
        self.prepare_only(renderer, camera, environment, |_| true);
    }

    /// Like [`prepare`](Self::prepare), for only the batches that `wanted` picks, such as shadow casters.
    pub fn prepare_only(
        &mut self,
        renderer: &Renderer,
        camera: &Camera,
        environment: &Environment,
        mut wanted: impl FnMut(&Batch) -> bool,
    ) {
        profiling::scope!("prepare plants");
        self.uniforms.clear();
        self.draws.clear();
        self.runs.clear();
        self.counters = Counters::default();

        let planes = camera.planes(Vec2::from(environment.wind).length().into());
        let planes = if camera.frustum_culling { &planes[..] } else { &[] };
        let view = View::new(planes, camera.eye).with_distance_scale(camera.distance_scale.into());
        for stored in renderer.batches.values().filter(|stored| wanted(&stored.batch)) {
            self.ranges.clear();
            stored.batch.cull(&view, |instances, lod| self.ranges.push(VisibleRange { instances, lod }));
            if !self.ranges.is_empty() {
                self.record(renderer, stored, camera);
            }
        }
        // Finer LODs are nearer, so drawing them first lets the depth test spare the rest some shading.
        // The first draw breaks ties, so that the order does not depend on what was culled.
        self.runs.sort_unstable_by_key(|run| {
            (run.lod, run.meshes.lods[run.lod][run.part].pipeline, run.draws.start)
        });

        self.frame.write(renderer, camera, environment);
        self.uniforms.upload(renderer);
        let indirect = self.draws.upload(renderer);
        self.counters.draws = self.draws.len();
        self.counters.calls = if indirect { self.runs.len() } else { self.draws.len() };
    }

    fn record(&mut self, renderer: &Renderer, stored: &Stored, camera: &Camera) {
        let batch = &stored.batch;
        let Some(meshes) = renderer.meshes.get(&batch.variety().name) else {
            self.counters.without_mesh +=
                self.ranges.iter().map(|range| range.instances.len()).sum::<usize>();
            return;
        };
        self.counters.batches += 1;
        for VisibleRange { instances, lod } in &mut self.ranges {
            self.counters.instances += instances.len();
            self.counters.instances_by_lod[(*lod).min(3)] += instances.len();
            *lod = (*lod).min(meshes.lods.len() - 1);
        }
        self.ranges.sort_unstable_by_key(|range| (range.lod, range.instances.start));

        // The subtraction is in f64. Only its small result goes to the GPU.
        let origin = (DVec3::from(batch.origin()) - DVec3::from(camera.eye)).as_vec3();
        let uniform = self.uniforms.push(origin.into(), meshes.height, batch.cull_distances());
        let mut first = 0;
        for span in &stored.spans {
            let held = first..first + span.slots.len() as u32;
            first = held.end;
            for ranges in self.ranges.chunk_by(|a, b| a.lod == b.lod) {
                let lod = ranges[0].lod;
                for (part, index_count) in meshes.lods[lod].iter().map(|part| part.index_count).enumerate() {
                    let start = self.draws.len();
                    for VisibleRange { instances, .. } in ranges {
                        let range = instances.start.max(held.start)..instances.end.min(held.end);
                        if !range.is_empty() {
                            self.counters.triangles += range.len() as u64 * u64::from(index_count / 3);
                            self.draws.push(DrawIndexedIndirectArgs {
                                index_count,
                                instance_count: range.len() as u32,
                                first_instance: span.slots.start + range.start - held.start,
                                ..Default::default()
                            });
                        }
                    }
                    let draws = start..self.draws.len();
                    if !draws.is_empty() {
                        let instances = renderer.pool.buffer(span).clone();
                        self.runs.push(Run { meshes: meshes.clone(), lod, part, instances, uniform, draws });
                    }
                }
            }
        }
    }

    /// Draws what was last prepared. It sets the pipeline, bind groups 0 to 2, vertex buffers 0 and 1,
    /// and the index buffer.
    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.push_debug_group("sward plants");
        pass.set_bind_group(0, &self.frame.group, &[]);
        for run in &self.runs {
            let part = &run.meshes.lods[run.lod][run.part];
            pass.set_pipeline(&self.pipelines[part.pipeline]);
            self.uniforms.bind(pass, run.uniform);
            pass.set_bind_group(2, &part.material, &[]);
            pass.set_vertex_buffer(0, part.vertices.slice(..));
            pass.set_vertex_buffer(1, run.instances.slice(..));
            pass.set_index_buffer(part.indices.slice(..), wgpu::IndexFormat::Uint32);
            self.draws.issue(pass, run.draws.clone());
        }
        pass.pop_debug_group();
    }

    /// What was last prepared.
    pub fn counters(&self) -> Counters {
        self.counters
    }

    /// Bind group 0 as last prepared, for a host's pipelines that use [`FRAME_WGSL`](crate::FRAME_WGSL).
    pub fn frame_group(&self) -> &wgpu::BindGroup {
        &self.frame.group
    }
}
