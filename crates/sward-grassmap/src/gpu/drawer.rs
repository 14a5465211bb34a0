use std::time::Duration;

use sward_terrain::{Rect, Terrain, Tile};

use super::atlas::{AtlasLayout, CHANNELS, Page};
use super::capture::Capture;
use super::program::Program;
use super::readback::{Readback, Transfer};
use super::textures::Upload;
use crate::mask::check_layout;
use crate::{DrawError, Gpu, GpuError, GrassMap, Mask, holes};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Bgra8Unorm;
/// The largest component. The shader's noise coordinates fit 32 bits up to here.
const MAX_QUADS: u32 = 510;
/// A software adapter on a busy machine can take many seconds over a large submission.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);

/// Draws grass maps on a [`Gpu`]. Make one and keep it: it holds the compiled pipeline.
#[derive(Debug)]
pub struct Drawer {
    gpu: Gpu,
    limits: wgpu::Limits,
    pipeline: wgpu::RenderPipeline,
    /// The last render target, for the next atlas of its size.
    target: Option<wgpu::Texture>,
    capture: bool,
    timeout: Duration,
}

/// One texture to draw and copy out.
struct Job {
    map: usize,
    upload: usize,
    page: Page,
    /// Each pass's record in the program.
    records: Vec<u32>,
}

impl Drawer {
    /// Compiles the pipeline.
    pub fn new(gpu: &Gpu) -> Result<Self, GpuError> {
        let limits = gpu.device().limits();
        if limits.max_storage_buffers_per_shader_stage == 0 {
            return Err(GpuError::Unsupported("its limits allow no storage buffer".into()));
        }
        let pipeline = gpu.guarded(|| pipeline(gpu.device()))?;
        Ok(Self {
            gpu: gpu.clone(),
            limits,
            pipeline,
            target: None,
            capture: false,
            timeout: DEFAULT_TIMEOUT,
        })
    }

    /// Sets how long the device may take over one submission before its [`Readback`] gives [`GpuError::Lost`]. The
    /// default is two minutes.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Has an attached graphics debugger, such as RenderDoc or Xcode, capture the next submission. No other
    /// capture may be running then. With no debugger this does nothing.
    pub fn capture_next(&mut self) {
        self.capture = true;
    }

    /// Starts to draw one grass map for each rectangle, all in one submission, and returns at once.
    ///
    /// A rectangle is a component, or part of one, cut to its tile's [`Tile::rect`]. The terrain is read
    /// now, and may be edited or dropped while the GPU works.
    pub fn submit(
        &mut self,
        terrain: &Terrain,
        masks: &[Mask],
        rects: &[Rect],
    ) -> Result<Readback, GpuError> {
        profiling::scope!("grass map submission");
        check_layout(masks, terrain.layout())?;
        if let Some(mask) = masks.iter().position(Mask::needs_cpu) {
            return Err(DrawError::NeedsCpu { mask }.into());
        }
        let detail = terrain.layout().settings().detail;
        let max_side = self.limits.max_texture_dimension_2d;

        let mut uploads = Vec::<Upload>::new();
        let mut upload_of = Vec::new();
        for &rect in rects {
            let tile = tile_under(terrain, rect)?;
            let shared = uploads.iter_mut().rposition(|upload| upload.absorb(tile, rect, max_side));
            upload_of.push(shared.unwrap_or_else(|| {
                uploads.push(Upload { tile, rect });
                uploads.len() - 1
            }));
        }

        let mut program = Program::new(masks);
        let mut jobs = Vec::new();
        let mut maps = Vec::new();
        for (&rect, upload) in rects.iter().zip(upload_of) {
            let layout =
                self.atlas_layout(rect.samples(detail).map(|samples| samples as u32), masks.len())?;
            for page in layout.pages(max_side, self.limits.max_buffer_size) {
                let record =
                    |pass| program.push_pass(pass, page.origin(pass), rect, uploads[upload].rect, detail);
                jobs.push(Job {
                    map: maps.len(),
                    upload,
                    records: page.passes.clone().map(record).collect(),
                    page,
                });
            }
            let mut map = GrassMap::default();
            map.reshape(rect, detail, masks.len());
            holes::gather(terrain, rect, &mut map.holes);
            maps.push(map);
        }

        let gpu = self.gpu.clone();
        gpu.guarded(|| {
            let _capture = std::mem::take(&mut self.capture).then(|| Capture::start(gpu.device()));
            let bindings = self.bind(&program, &uploads);
            let descriptor = wgpu::CommandEncoderDescriptor { label: Some("sward grass maps") };
            let mut encoder = gpu.device().create_command_encoder(&descriptor);
            let transfers = jobs.into_iter().map(|job| {
                let buffer = self.encode(&mut encoder, &job, &bindings[job.upload], maps[job.map].rect());
                Transfer { map: job.map, page: job.page, buffer }
            });
            let transfers = transfers.collect();
            gpu.queue().submit([encoder.finish()]);
            Readback::start(&gpu, transfers, maps, self.timeout)
        })
        // After a failure the texture may be an invalid one.
        .inspect_err(|_| self.target = None)
    }

    fn atlas_layout(&self, samples: [u32; 2], masks: usize) -> Result<AtlasLayout, GpuError> {
        let [x, z] = samples;
        // One row of passes must also fit the buffer that it is copied to.
        let row_bytes = self.limits.max_buffer_size / u64::from(z);
        let row_bytes = row_bytes - row_bytes % u64::from(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let max_height = self.limits.max_texture_dimension_2d;
        let max_width = (row_bytes / CHANNELS as u64).min(max_height.into()) as u32;
        if x > max_width || z > max_height {
            let why = format!(
                "a component of {x} × {z} layer samples exceeds its limit of {max_width} × {max_height}"
            );
            return Err(GpuError::Unsupported(why));
        }
        Ok(AtlasLayout::new(samples, masks as u32, max_width))
    }

    fn bind(&self, program: &Program, uploads: &[Upload]) -> Vec<wgpu::BindGroup> {
        let words = self.gpu.device().create_buffer(&wgpu::BufferDescriptor {
            label: Some("sward masks"),
            size: size_of_val(program.words()) as u64,
            usage: wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        self.gpu.queue().write_buffer(&words, 0, bytemuck::cast_slice(program.words()));
        let layout = self.pipeline.get_bind_group_layout(0);
        let bind = |upload: &Upload| {
            let [heights, layers] = upload.textures(&self.gpu, program.layers());
            self.gpu.device().create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some("sward tile"),
                layout: &layout,
                entries: &[
                    wgpu::BindGroupEntry { binding: 0, resource: words.as_entire_binding() },
                    wgpu::BindGroupEntry {
                        binding: 1,
                        resource: wgpu::BindingResource::TextureView(&heights),
                    },
                    wgpu::BindGroupEntry {
                        binding: 2,
                        resource: wgpu::BindingResource::TextureView(&layers),
                    },
                ],
            })
        };
        uploads.iter().map(bind).collect()
    }

    /// Draws a page and copies it into a new buffer.
    fn encode(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        job: &Job,
        tile: &wgpu::BindGroup,
        rect: Rect,
    ) -> wgpu::Buffer {
        let page = &job.page;
        let target = self.target(page.size);
        let mut render = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(&format!("sward grass map {rect}")),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT),
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        });
        render.set_pipeline(&self.pipeline);
        render.set_bind_group(0, tile, &[]);
        let [width, height] = page.layout.pass_size();
        for (pass, &record) in page.passes.clone().zip(&job.records) {
            let [x, y] = page.origin(pass);
            render.push_debug_group(&match pass {
                0 => "height, masks 0 and 1".to_owned(),
                _ => format!("masks {} to {}", 4 * pass - 2, 4 * pass + 1),
            });
            render.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
            render.set_scissor_rect(x, y, width, height);
            render.draw(0..4, record..record + 1);
            render.pop_debug_group();
        }
        drop(render);

        let buffer = self.gpu.device().create_buffer(&wgpu::BufferDescriptor {
            label: Some("sward readback"),
            size: page.bytes(),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(page.row_bytes), ..Default::default() };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(target.as_image_copy(), destination, target.size());
        buffer
    }

    fn target(&mut self, [width, height]: [u32; 2]) -> wgpu::Texture {
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        self.target.take_if(|target| target.size() != size);
        let create = || {
            self.gpu.device().create_texture(&wgpu::TextureDescriptor {
                label: Some("sward atlas"),
                size,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: FORMAT,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
                view_formats: &[],
            })
        };
        self.target.get_or_insert_with(create).clone()
    }
}

fn tile_under(terrain: &Terrain, rect: Rect) -> Result<&Tile, DrawError> {
    if rect.size().iter().any(|&quads| quads > MAX_QUADS) {
        return Err(DrawError::Rect {
            rect,
            rule: "the GPU draws one component at a time, of at most 510 quads",
        });
    }
    let tile = terrain.get_tile(terrain.layout().tile_of(rect.min));
    tile.filter(|tile| tile.rect().intersection(rect) == Some(rect))
        .ok_or(DrawError::Rect { rect, rule: "the GPU needs at least one quad, and all of them in one tile" })
}

fn pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = device.create_shader_module(wgpu::include_wgsl!("atlas.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("sward grass map"),
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(FORMAT.into())],
        }),
        multiview_mask: None,
        cache: None,
    })
}
