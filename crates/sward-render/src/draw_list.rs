//! From a camera to draws on the CPU: cull each batch, sort its ranges by level, and record them.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use sward_runtime::Batch;
use sward_runtime::hism::View;
use wgpu::util::DrawIndexedIndirectArgs;

use crate::frame::Frame;
use crate::index::distances;
use crate::look::{self, Level, WHOLE_SPAN};
use crate::meshes::{GpuMeshes, GpuPart};
use crate::pipelines::Pipelines;
use crate::pool::with_firsts;
use crate::renderer::{Plants, Stored};
use crate::submit::{BatchUniform, BatchUniforms, Draws};
use crate::{Camera, Counters, Detail, Environment, RenderError, Renderer, Target};

/// Draws that share all their state: one part of one level of one batch.
struct Run {
    /// Its variety's place in the order of names.
    variety: usize,
    parts: Arc<[GpuPart]>,
    part: usize,
    detail: Detail,
    pipeline: usize,
    instances: wgpu::Buffer,
    uniform: usize,
    draws: Range<usize>,
}

/// What one camera sees, culled by the CPU and ready to draw into one kind of pass. Keep it, and prepare it each frame.
/// It works on any device, WebGL2 too. Where there are compute shaders, a [`GpuDrawList`](crate::GpuDrawList) is quicker.
///
/// It owns its uniforms, which go through the queue. So a list serves one camera in each submission,
/// and the renderer's batches must not change between preparing a list and submitting its pass.
pub struct DrawList {
    pipelines: Pipelines,
    frame: Frame,
    uniforms: BatchUniforms,
    draws: Draws,
    runs: Vec<Run>,
    /// Scratch: what culling left of one batch.
    ranges: Vec<VisibleRange>,
    /// Scratch: the same, before its plants were sorted into levels one by one.
    unsorted: Vec<VisibleRange>,
    cross_fade: f32,
    counters: Counters,
}

/// Instances of one batch that are in view.
struct VisibleRange {
    instances: Range<u32>,
    /// The LOD that culling gave, and then the index of the level to draw.
    level: usize,
}

impl DrawList {
    /// A list for passes like `target`. It builds the pipelines for the renderer's meshes, and any others when it needs them.
    pub fn new(renderer: &Renderer, target: &Target) -> Result<Self, RenderError> {
        Ok(Self {
            pipelines: Pipelines::new(renderer, target, false)?,
            frame: Frame::new(renderer, target),
            uniforms: BatchUniforms::new(&renderer.device),
            draws: Draws::default(),
            runs: Vec::new(),
            ranges: Vec::new(),
            unsorted: Vec::new(),
            cross_fade: 0.0,
            counters: Counters::default(),
        })
    }

    /// Has each level come in over this share of its distance, from 0 to 1. With [`CROSS_FADE`](crate::CROSS_FADE), the
    /// picture is a [`GpuDrawList`](crate::GpuDrawList)'s. The CPU then looks at each plant of a batch that has several
    /// levels, and makes more draws. The default is 0, at which whole clusters switch at once.
    pub fn set_cross_fade(&mut self, share: f32) {
        self.cross_fade = look::cross_fade(share);
    }

    /// Culls every batch for a camera, and queues the uploads that [`draw`](Self::draw) needs.
    pub fn prepare(&mut self, renderer: &Renderer, camera: &Camera, environment: &Environment) {
        self.prepare_stored(renderer, camera, environment, |_| true);
    }

    /// Like [`prepare`](Self::prepare), for only the batches that `wanted` picks, such as shadow casters.
    /// It cannot be asked about the batches of a `.sward` file, so those are all drawn.
    pub fn prepare_only(
        &mut self,
        renderer: &Renderer,
        camera: &Camera,
        environment: &Environment,
        mut wanted: impl FnMut(&Batch) -> bool,
    ) {
        self.prepare_stored(renderer, camera, environment, |stored| match &stored.plants {
            Plants::Grown(batch) => wanted(batch),
            Plants::Baked(_) => true,
        });
    }

    /// Like [`prepare`](Self::prepare), for only the varieties whose names `wanted` picks.
    pub fn prepare_varieties(
        &mut self,
        renderer: &Renderer,
        camera: &Camera,
        environment: &Environment,
        mut wanted: impl FnMut(&str) -> bool,
    ) {
        self.prepare_stored(renderer, camera, environment, |stored| wanted(&stored.look.variety));
    }

    fn prepare_stored(
        &mut self,
        renderer: &Renderer,
        camera: &Camera,
        environment: &Environment,
        mut wanted: impl FnMut(&Stored) -> bool,
    ) {
        profiling::scope!("prepare plants");
        self.uniforms.clear();
        self.draws.clear();
        self.runs.clear();
        self.counters = Counters::default();

        let planes = camera.planes(environment.farthest_bend());
        let planes = if camera.frustum_culling { &planes[..] } else { &[] };
        let view = View::new(planes, camera.eye).with_distance_scale(camera.distance_scale.into());
        let varieties = Vec::from_iter(&renderer.meshes);
        for stored in renderer.batches.values().filter(|stored| wanted(stored)) {
            self.ranges.clear();
            stored.cull(&view, |instances, level| self.ranges.push(VisibleRange { instances, level }));
            if self.ranges.is_empty() {
                continue;
            }
            match varieties.binary_search_by_key(&&stored.look.variety, |(name, _)| name) {
                Ok(index) => self.record(renderer, stored, (index, varieties[index].1), camera),
                Err(_) => {
                    self.counters.without_mesh +=
                        self.ranges.iter().map(|it| it.instances.len()).sum::<usize>()
                }
            }
        }
        // Finer LODs are nearer, so drawing them first lets the depth test spare the rest some shading.
        // Varieties come by name, as in a `GpuDrawList`, since their order can shift the colour of a pixel that they share.
        // The first draw breaks ties, so that the order does not depend on what was culled.
        self.runs.sort_unstable_by_key(|run| (run.detail, run.pipeline, run.variety, run.draws.start));

        self.frame.write(renderer, camera, environment);
        self.uniforms.upload(renderer);
        let indirect = self.draws.upload(renderer);
        self.counters.draws = self.draws.len();
        self.counters.calls = if indirect { self.runs.len() } else { self.draws.len() };
    }

    fn record(
        &mut self,
        renderer: &Renderer,
        stored: &Stored,
        (variety, meshes): (usize, &GpuMeshes),
        camera: &Camera,
    ) {
        self.counters.batches += 1;
        let look = &stored.look;
        let levels = look.levels(meshes.lods.len());
        if self.cross_fade > 0.0 || look.impostor.is_some() {
            self.sort_into_levels(stored, &levels, camera);
        } else {
            for VisibleRange { instances, level } in &mut self.ranges {
                self.counters.add_instances(Detail::Mesh(*level), instances.len());
                *level = (*level).min(levels.len() - 1);
            }
            self.ranges.sort_unstable_by_key(|range| (range.level, range.instances.start));
        }

        // The subtraction is in f64. Only its small result goes to the GPU.
        let origin = (stored.plants.origin() - DVec3::from(camera.eye)).as_vec3();
        for ranges in self.ranges.chunk_by(|a, b| a.level == b.level) {
            let level = levels[ranges[0].level];
            let uniform = BatchUniform::new(renderer, meshes, look, level, self.cross_fade);
            let fades = uniform.span != WHOLE_SPAN;
            let uniform = self.uniforms.push(&BatchUniform { origin: origin.into(), ..uniform });
            let parts = meshes.parts(renderer, level.detail);
            for (first, span) in with_firsts(&stored.spans) {
                for (part, &GpuPart { index_count, .. }) in parts.iter().enumerate() {
                    let start = self.draws.len();
                    for slots in ranges.iter().filter_map(|range| span.slots_of(first, &range.instances)) {
                        self.counters.triangles += slots.len() as u64 * u64::from(index_count / 3);
                        self.draws.push(DrawIndexedIndirectArgs {
                            index_count,
                            instance_count: slots.len() as u32,
                            first_instance: slots.start,
                            ..Default::default()
                        });
                    }
                    if start < self.draws.len() {
                        self.runs.push(Run {
                            variety,
                            parts: parts.clone(),
                            part,
                            detail: level.detail,
                            pipeline: self.pipelines.need(renderer, &parts[part], fades),
                            instances: renderer.pool.buffer(span.page).clone(),
                            uniform,
                            draws: start..self.draws.len(),
                        });
                    }
                }
            }
        }
    }

    /// The twin of `cull_plants` in `cull.wgsl`: it puts each plant in every level that shows at its own distance.
    fn sort_into_levels(&mut self, stored: &Stored, levels: &[Level], camera: &Camera) {
        let Self { ranges, unsorted, counters, cross_fade, .. } = self;
        std::mem::swap(ranges, unsorted);
        ranges.clear();
        let (eye, scale) = (DVec3::from(camera.eye), camera.scale());
        let origin = (stored.plants.origin() - eye).as_vec3();
        let whole = distances(stored.plants.bounds().unwrap_or_default().map(|corner| corner - eye), scale);
        let shown = || levels.iter().enumerate().filter(|(_, level)| level.shows(whole, *cross_fade));
        let is_alone = shown().count() == 1;
        for (index, level) in shown() {
            let mut push = |instances: Range<u32>| match ranges.last_mut() {
                Some(last) if last.level == index && last.instances.end == instances.start => {
                    last.instances.end = instances.end;
                }
                _ => ranges.push(VisibleRange { instances, level: index }),
            };
            for VisibleRange { instances, .. } in unsorted.iter() {
                if is_alone {
                    counters.add_instances(level.detail, instances.len());
                    push(instances.clone());
                    continue;
                }
                for instance in instances.clone() {
                    let position = Vec3::from(stored.plants.instances()[instance as usize].position);
                    let range = [(origin + position).length() * scale; 2];
                    if level.shows(range, *cross_fade) {
                        let is_repeated = index > 0 && levels[index - 1].shows(range, *cross_fade);
                        counters.add_instances(level.detail, (!is_repeated).into());
                        push(instance..instance + 1);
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
            self.pipelines.set(pass, run.pipeline);
            self.uniforms.bind(pass, run.uniform);
            run.parts[run.part].bind(pass, run.instances.slice(..));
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
