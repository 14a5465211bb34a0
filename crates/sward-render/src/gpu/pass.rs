//! The compute pass that carries out a plan, and its buffers.

use std::mem::offset_of;
use std::num::NonZeroU64;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use sward_runtime::Instance;
use wgpu::BufferUsages as Usages;

use super::plan::{Bin, Job, Plan, Sight};
use crate::{Environment, INSTANCE_WGSL, LEVELS_WGSL, Renderer, bindings};

const WORKGROUP: u32 = 64;
pub const SLOT_BYTES: u64 = size_of::<Instance>() as u64;

/// `View` in `cull.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct ViewRecord {
    planes: [[f32; 4]; 6],
    trampled: [f32; 4],
    distance_scale: f32,
    cross_fade: f32,
    wind: f32,
    padding: f32,
}

/// `Bin` in `cull.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct BinRecord {
    center: [f32; 3],
    height: f32,
    half_size: [f32; 3],
    first_slot: u32,
    cull: [f32; 2],
    span: [f32; 2],
    pub count: u32,
    pub repeated: u32,
    padding: [u32; 2],
}

/// One indirect draw of the plants of a [`CulledLevel`](crate::CulledLevel).
#[derive(Clone, Copy, Debug)]
pub struct LevelDraw(DrawRecord);

/// `Draw` in `cull.wgsl`. It starts as wgpu's indexed indirect draws do.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct DrawRecord {
    index_count: u32,
    instance_count: u32,
    first_index: u32,
    base_vertex: i32,
    first_instance: u32,
    bin: u32,
}

impl LevelDraw {
    /// Draws a range of your indices for each plant of the level with this [`index`](crate::CulledLevel::index).
    /// With a range of vertices and a `base_vertex` of 0, it serves `draw_indirect` as well.
    pub fn new(level: usize, indices: Range<u32>, base_vertex: i32) -> Self {
        Self(DrawRecord {
            index_count: indices.len() as u32,
            first_index: indices.start,
            base_vertex,
            bin: level as u32,
            ..DrawRecord::zeroed()
        })
    }
}

/// Whether a device has the compute shaders and storage buffers that the pass needs.
pub fn is_supported(device: &wgpu::Device) -> bool {
    let limits = device.limits();
    limits.max_storage_buffers_per_shader_stage >= 4
        && limits.max_compute_invocations_per_workgroup >= WORKGROUP
}

/// The size of the largest buffer that the pass can bind.
pub fn largest_buffer(device: &wgpu::Device) -> u64 {
    let limits = device.limits();
    limits.max_buffer_size.min(limits.max_storage_buffer_binding_size)
}

/// Every list of a renderer shares them.
pub struct Pipelines {
    cull_plants: (wgpu::ComputePipeline, wgpu::BindGroupLayout),
    count_draws: (wgpu::ComputePipeline, wgpu::BindGroupLayout),
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let source = [INSTANCE_WGSL, LEVELS_WGSL, include_str!("../shaders/cull.wgsl")].concat();
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("sward culling"),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let [cull_plants, count_draws] = ["cull_plants", "count_draws"].map(|name| {
            let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(name),
                layout: None,
                module: &module,
                entry_point: Some(name),
                compilation_options: Default::default(),
                cache: None,
            });
            let layout = pipeline.get_bind_group_layout(0);
            (pipeline, layout)
        });
        Self { cull_plants, count_draws }
    }
}

/// A buffer that is made anew when it is too small, or far too large.
pub struct Stretchy {
    label: &'static str,
    pub buffer: wgpu::Buffer,
}

impl Stretchy {
    fn new(device: &wgpu::Device, label: &'static str, size: u64, usage: Usages) -> Self {
        let descriptor =
            wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        Self { label, buffer: device.create_buffer(&descriptor) }
    }

    fn fit(&mut self, device: &wgpu::Device, bytes: u64) {
        // Turning from a forest to the sky and back must not make a buffer each time.
        const ALWAYS_KEPT: u64 = 32 << 20;
        if !(bytes..=(4 * bytes).max(ALWAYS_KEPT)).contains(&self.buffer.size()) {
            let roomy = (bytes + bytes / 4).next_multiple_of(256).min(largest_buffer(device));
            *self = Self::new(device, self.label, roomy.max(bytes), self.buffer.usage());
        }
    }

    fn write(&mut self, renderer: &Renderer, records: &[impl Pod]) {
        self.fit(&renderer.device, size_of_val(records) as u64);
        renderer.queue.write_buffer(&self.buffer, 0, bytemuck::cast_slice(records));
    }

    fn part(&self, offset: usize, bytes: usize) -> wgpu::BindingResource<'_> {
        let size = NonZeroU64::new(bytes as u64);
        wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            buffer: &self.buffer,
            offset: offset as u64,
            size,
        })
    }
}

pub struct Pass {
    view: Stretchy,
    jobs: Stretchy,
    pub bins: Stretchy,
    pub draws: Stretchy,
    /// The culled plants of each sheet, in metres from the eye.
    sheets: Vec<Stretchy>,
}

impl Pass {
    pub fn new(device: &wgpu::Device) -> Self {
        let buffer = |label, usage| Stretchy::new(device, label, 256, usage | Usages::COPY_DST);
        Self {
            view: buffer("sward view", Usages::UNIFORM),
            jobs: buffer("sward jobs", Usages::STORAGE),
            bins: buffer("sward bins", Usages::STORAGE | Usages::COPY_SRC),
            draws: buffer("sward draws", Usages::STORAGE | Usages::INDIRECT),
            sheets: Vec::new(),
        }
    }

    /// The room for a bin's plants.
    pub fn instances(&self, bin: &Bin) -> wgpu::BufferSlice<'_> {
        let [start, end] = [bin.slots.start, bin.slots.end].map(|slot| u64::from(slot) * SLOT_BYTES);
        self.sheets[bin.sheet].buffer.slice(start..end)
    }

    /// The `u32` that says how many it has.
    pub fn count(&self, bin: usize) -> wgpu::BufferSlice<'_> {
        let start = (bin * size_of::<BinRecord>() + offset_of!(BinRecord, count)) as u64;
        self.bins.buffer.slice(start..start + 4)
    }

    /// Makes room for a plan's plants, and tells the GPU of its bins and its view.
    pub fn upload(&mut self, renderer: &Renderer, plan: &Plan, sight: &Sight, environment: &Environment) {
        let nowhere = [f32::MAX, f32::MAX, f32::MIN, f32::MIN];
        let view = ViewRecord {
            planes: sight.planes.map(|plane| plane.as_vec4().into()),
            trampled: environment.trails.as_ref().map_or(nowhere, |trails| trails.area(sight.eye.into())),
            distance_scale: sight.scale,
            cross_fade: sight.cross_fade,
            wind: Vec2::from(environment.wind).length(),
            padding: 0.0,
        };
        self.view.write(renderer, &[view]);
        self.bins.write(renderer, &Vec::from_iter(plan.bins.iter().map(record)));

        let device = &renderer.device;
        let usage = Usages::STORAGE | Usages::VERTEX | Usages::COPY_SRC;
        self.sheets
            .resize_with(plan.sheets.len(), || Stretchy::new(device, "sward culled plants", 256, usage));
        for (buffer, sheet) in self.sheets.iter_mut().zip(&plan.sheets) {
            buffer.fit(device, u64::from(sheet.slots) * SLOT_BYTES);
        }
    }

    /// Fills the uploaded plan's bins, and then the draws from those.
    pub fn record(
        &mut self,
        renderer: &Renderer,
        encoder: &mut wgpu::CommandEncoder,
        plan: &Plan,
        draws: &[LevelDraw],
    ) {
        let device = &renderer.device;
        let draws = Vec::from_iter(draws.iter().map(|draw| draw.0));
        self.draws.write(renderer, &draws);

        // One dispatch reads one page and writes one sheet. Its jobs start where a binding may.
        let alignment =
            (device.limits().min_storage_buffer_offset_alignment as usize).div_ceil(size_of::<Job>());
        let (mut all_jobs, mut dispatches) = (Vec::new(), Vec::new());
        for (index, sheet) in plan.sheets.iter().enumerate() {
            for (page, jobs) in sheet.jobs.iter().enumerate().filter(|(_, jobs)| !jobs.is_empty()) {
                all_jobs.resize(all_jobs.len().next_multiple_of(alignment), Job::zeroed());
                dispatches.push((index, page, size_of_val(&all_jobs[..]), &jobs[..]));
                all_jobs.extend(jobs);
            }
        }
        self.jobs.write(renderer, &all_jobs);

        let Pipelines { cull_plants, count_draws } = renderer.shaders.culling(device);
        let label = "sward culling";
        let mut pass = encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes: None });
        pass.set_pipeline(&cull_plants.0);
        for (sheet, page, offset, jobs) in dispatches {
            let resources = [
                self.bins.buffer.as_entire_binding(),
                self.view.buffer.as_entire_binding(),
                self.jobs.part(offset, size_of_val(jobs)),
                renderer.pool.buffer(page).as_entire_binding(),
                self.sheets[sheet].buffer.as_entire_binding(),
            ];
            pass.set_bind_group(0, &bindings::group(device, label, &cull_plants.1, resources), &[]);
            pass.dispatch_workgroups(jobs[jobs.len() - 1].end.div_ceil(WORKGROUP), 1, 1);
        }
        if !draws.is_empty() {
            let resources =
                [self.bins.buffer.as_entire_binding(), self.draws.part(0, size_of_val(&draws[..]))];
            pass.set_pipeline(&count_draws.0);
            pass.set_bind_group(0, &bindings::group(device, label, &count_draws.1, resources), &[]);
            pass.dispatch_workgroups((draws.len() as u32).div_ceil(WORKGROUP), 1, 1);
        }
    }
}

fn record(Bin { look, outline, level, slots, .. }: &Bin) -> BinRecord {
    let [min, max] = outline.bounds.map(Vec3::from);
    BinRecord {
        center: min.midpoint(max).into(),
        height: outline.height(),
        half_size: ((max - min) / 2.0).into(),
        first_slot: slots.start,
        cull: look.cull.unwrap_or([-1.0; 2]),
        span: level.span,
        ..BinRecord::zeroed()
    }
}
