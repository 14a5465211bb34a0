//! Small worlds, and a host that draws them into a texture.

use glam::DVec3;
use glam::dcamera::rh::{proj::directx, view};
use image::RgbaImage;
use sward_mesh::{Builtin, Material, Mesh, Part, Vertex};
use sward_render::{Camera, Counters, DrawList, Environment, GpuDrawList, Renderer, Target, wgpu};
use sward_runtime::grassmap::{Adapters, Gpu};
use sward_runtime::terrain::{Layout, Rect, Terrain, TerrainSettings};
use sward_runtime::{BakeSettings, Batch, Exclusion, Flora, GrassType, Shape, Variety, World};

/// Rows of this many pixels need no padding when read back.
pub const SIZE: u32 = 128;

/// `None` skips a test, except under CI.
pub fn gpu() -> Option<Gpu> {
    let gpu = Gpu::request(Adapters::Any);
    if let Err(error) = &gpu {
        assert!(std::env::var_os("CI").is_none(), "CI needs an adapter: {error}");
        eprintln!("skipped: {error}");
    }
    gpu.ok()
}

/// Another device of the same adapter, with no optional feature.
pub fn limited(gpu: &Gpu, required_limits: wgpu::Limits) -> Gpu {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle().with_env());
    let name = gpu.device().adapter_info().name;
    let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    let adapter = adapters.iter().find(|adapter| adapter.get_info().name == name).unwrap();
    let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    Gpu::new(device, queue)
}

pub fn variety(plant: Builtin, density: f64, cull: Option<[f32; 2]>) -> Variety {
    let mut variety = Variety::new("plant");
    variety.placement.density = density;
    variety.cull = cull;
    for bounds in lods(plant).iter().map(Mesh::bounds) {
        variety.bounds[0] = [0, 1, 2].map(|axis| variety.bounds[0][axis].min(bounds[0][axis]));
        variety.bounds[1] = [0, 1, 2].map(|axis| variety.bounds[1][axis].max(bounds[1][axis]));
    }
    variety
}

pub fn lods(plant: Builtin) -> Vec<Mesh> {
    (0..Builtin::LODS).map(|lod| plant.mesh(lod)).collect()
}

/// Level ground `2 × reach` metres wide around `middle`, fully painted with the one layer.
pub fn world(middle: [f64; 3], reach: i32, variety: Variety) -> World {
    let mut settings = TerrainSettings::default();
    settings.origin = middle;
    settings.height_range = [0.0, 64.0];
    settings.layers = vec!["lush".into()];
    let rect = Rect::new([-reach; 2], [reach; 2]);
    let mut terrain = Terrain::flat(Layout::new(settings).unwrap(), rect, middle[1]).unwrap();
    terrain.write_layer(0, rect, &vec![255; rect.samples(1).iter().product()]).unwrap();
    let mut grass = GrassType::new("meadow");
    grass.mask.layers = vec![("lush".into(), 1.0)];
    grass.varieties.push(variety);
    let mut flora = Flora::default();
    flora.grass.push(grass);
    World::new(terrain, flora).unwrap()
}

pub fn bake(world: &World) -> Vec<Batch> {
    world.bake(&BakeSettings::default()).unwrap().map(Result::unwrap).collect()
}

/// A square 90° camera.
pub fn camera(eye: [f64; 3], forward: [f64; 3]) -> Camera {
    let view = view::look_to_mat4(DVec3::ZERO, DVec3::from(forward).normalize(), DVec3::Y);
    let projection = directx::perspective(90_f64.to_radians(), 1.0, 0.1, 2000.0);
    Camera::new(eye, (projection * view).as_mat4().to_cols_array_2d())
}

/// Looks straight down on a square of `2 × reach` metres, with x to the right and z downwards.
pub fn from_above(eye: [f64; 3], reach: f64) -> Camera {
    let view = view::look_to_mat4(DVec3::ZERO, DVec3::NEG_Y, DVec3::NEG_Z);
    let projection = directx::orthographic(-reach, reach, -reach, reach, -100.0, 100.0);
    Camera::new(eye, (projection * view).as_mat4().to_cols_array_2d())
}

/// Looks along parallel rays at a square of `2 × reach` metres around a point, from `distance` metres along `to_eye`.
pub fn from_afar(at: DVec3, to_eye: DVec3, distance: f64, reach: f64) -> Camera {
    let to_eye = to_eye.normalize();
    let view = view::look_to_mat4(
        DVec3::ZERO,
        -to_eye,
        if to_eye.y.abs() > 0.999 { DVec3::NEG_Z } else { DVec3::Y },
    );
    let projection =
        directx::orthographic(-reach, reach, -reach, reach, distance - 2.0 * reach, distance + 2.0 * reach);
    Camera::new((at + to_eye * distance).into(), (projection * view).as_mat4().to_cols_array_2d())
}

/// The one plant of a variety that grows on a square of 2 m, and its root.
pub fn alone(mut variety: Variety) -> (Vec<Batch>, DVec3) {
    (variety.placement.density, variety.placement.jitter) = (1.0, 0.0);
    let mut world = world([0.0; 3], 1, variety);
    for center in [[-0.5, -0.5], [-0.5, 0.5], [0.5, -0.5]] {
        let circle = Exclusion::new(Shape::Circle { center, radius: 0.6 }, 0.0).unwrap();
        world.add_exclusion(circle, &[]).unwrap();
    }
    let batches = bake(&world);
    assert_eq!(batches.iter().map(|batch| batch.instances().len()).sum::<usize>(), 1);
    let root = batches[0].position(&batches[0].instances()[0]).into();
    (batches, root)
}

pub fn multisampled() -> Target {
    let mut target = target();
    target.samples = 4;
    target
}

pub fn target() -> Target {
    Target::new(wgpu::TextureFormat::Rgba8UnormSrgb, wgpu::TextureFormat::Depth32Float)
}

pub struct Host {
    pub renderer: Renderer,
    pub environment: Environment,
    pub list: DrawList,
    /// It draws in place of the other.
    pub gpu_list: Option<GpuDrawList>,
    gpu: Gpu,
    target: Target,
}

impl Host {
    pub fn new(gpu: &Gpu, target: Target, meshes: &[Mesh], batches: &[Batch]) -> Self {
        let mut renderer = Renderer::new(gpu.device(), gpu.queue());
        renderer.set_meshes("plant", meshes).unwrap();
        batches.iter().for_each(|batch| renderer.insert(batch));
        let list = DrawList::new(&renderer, &target).unwrap();
        Self { renderer, environment: Environment::default(), gpu: gpu.clone(), list, gpu_list: None, target }
    }

    pub fn on_gpu(self) -> Self {
        Self { gpu_list: Some(GpuDrawList::new(&self.renderer, &self.target).unwrap()), ..self }
    }

    pub fn count(&mut self, camera: &Camera) -> Counters {
        let Some(list) = &mut self.gpu_list else {
            self.list.prepare(&self.renderer, camera, &self.environment);
            return self.list.counters();
        };
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        list.prepare(&self.renderer, camera, &self.environment, &mut encoder);
        let counters = list.read_counters(&self.renderer, &mut encoder);
        self.gpu.queue().submit([encoder.finish()]);
        self.gpu.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
        counters.get().unwrap()
    }

    /// The plants alone, over transparent black.
    pub fn draw(&mut self, camera: &Camera) -> RgbaImage {
        self.count(camera);
        let (color, samples) = (self.target.color.unwrap(), self.target.samples);
        let picture = attachment(&self.gpu, color, 1, 1).create_view(&Default::default());
        let multisampled =
            (samples > 1).then(|| attachment(&self.gpu, color, samples, 1).create_view(&Default::default()));
        let depth = attachment(&self.gpu, self.target.depth, samples, 1).create_view(&Default::default());
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: multisampled.as_ref().unwrap_or(&picture),
                depth_slice: None,
                resolve_target: (samples > 1).then_some(&picture),
                ops: Default::default(),
            })],
            depth_stencil_attachment: Some(cleared(&depth, if self.target.reversed_z { 0.0 } else { 1.0 })),
            ..Default::default()
        });
        match &self.gpu_list {
            Some(list) => list.draw(&mut pass),
            None => self.list.draw(&mut pass),
        }
        drop(pass);
        let buffer = readback_buffer(&self.gpu, u64::from(SIZE * SIZE * 4));
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(SIZE * 4), ..Default::default() };
        let (source, size) = (picture.texture().as_image_copy(), picture.texture().size());
        encoder.copy_texture_to_buffer(source, wgpu::TexelCopyBufferInfo { buffer: &buffer, layout }, size);
        RgbaImage::from_raw(SIZE, SIZE, finish(&self.gpu, encoder, &buffer)).unwrap()
    }
}

pub fn attachment(gpu: &Gpu, format: wgpu::TextureFormat, sample_count: u32, layers: u32) -> wgpu::Texture {
    use wgpu::TextureUsages as Usages;
    let reading = if format.has_depth_aspect() { Usages::TEXTURE_BINDING } else { Usages::COPY_SRC };
    gpu.device().create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIZE, height: SIZE, depth_or_array_layers: layers },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: Usages::RENDER_ATTACHMENT | if sample_count == 1 { reading } else { Usages::empty() },
        view_formats: &[],
    })
}

pub fn cleared(view: &wgpu::TextureView, depth: f32) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(depth), store: wgpu::StoreOp::Store });
    wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
}

pub fn readback_buffer(gpu: &Gpu, size: u64) -> wgpu::Buffer {
    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
    gpu.device().create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    })
}

/// Submits the encoder, and reads the buffer that it wrote.
pub fn finish(gpu: &Gpu, encoder: wgpu::CommandEncoder, buffer: &wgpu::Buffer) -> Vec<u8> {
    gpu.queue().submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    gpu.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
    buffer.get_mapped_range(..).unwrap().to_vec()
}

/// How many pixels show a plant.
pub fn covered(picture: &RgbaImage) -> usize {
    picture.pixels().filter(|pixel| pixel[3] > 0).count()
}

/// The pixels in which some channel differs by more than `tolerance`.
pub fn differing(a: &RgbaImage, b: &RgbaImage, tolerance: u8) -> Vec<[u32; 2]> {
    (a.enumerate_pixels().zip(b.pixels()))
        .filter(|((.., a), b)| (0..4).any(|channel| a[channel].abs_diff(b[channel]) > tolerance))
        .map(|((x, y, _), _)| [x, y])
        .collect()
}

/// The world's x or z at the middle of a pixel of [`from_above`], from the eye.
pub fn pixel_metres(pixel: u32, reach: f64) -> f64 {
    ((f64::from(pixel) + 0.5) / f64::from(SIZE) * 2.0 - 1.0) * reach
}

/// A level square, 2 m wide and `y` above the root.
pub fn card(y: f32, material: Material) -> Mesh {
    let corners = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]].map(|uv: [f32; 2]| Vertex {
        uv,
        ..Vertex::new([uv[0] * 2.0 - 1.0, y, uv[1] * 2.0 - 1.0], [0.0, 1.0, 0.0])
    });
    Mesh::new(vec![Part::new(corners.to_vec(), vec![0, 1, 2, 0, 2, 3], material).unwrap()])
}

/// Unturned plants 8 m apart, and the place of the one nearest the middle.
pub fn sparse(cull: Option<[f32; 2]>) -> (Vec<Batch>, [f64; 3]) {
    let mut variety = variety(Builtin::Tree, 1.0 / 64.0, cull);
    (variety.placement.jitter, variety.placement.random_yaw) = (0.0, false);
    let batches = bake(&world([0.0; 3], 8, variety));
    let roots =
        batches.iter().flat_map(|batch| batch.instances().iter().map(|instance| batch.position(instance)));
    let root = roots.min_by(|a, b| a[0].hypot(a[2]).total_cmp(&b[0].hypot(b[2]))).unwrap();
    (batches, root)
}

/// Its cards are lit by a sun overhead of 0.4 and a sky of 0.25, which is below where highlights roll off.
pub fn plain_host(gpu: &Gpu, mesh: Mesh, batches: &[Batch]) -> Host {
    let mut host =
        Host::new(gpu, Target::new(wgpu::TextureFormat::Rgba8Unorm, target().depth), &[mesh], batches);
    let light = &mut host.environment;
    (light.to_sun, light.sunlight, light.skylight) = ([0.0, 1.0, 0.0], [0.4; 3], [0.25; 3]);
    (light.wind, light.fog_density, light.color_variation) = ([0.0; 2], 0.0, 0.0);
    host
}

pub fn assert_color(pixel: image::Rgba<u8>, expected: [f32; 3]) {
    assert!(
        (0..3).all(|channel| (f32::from(pixel[channel]) - expected[channel] * 255.0).abs() <= 2.0),
        "{pixel:?}"
    );
}
