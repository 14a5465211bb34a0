//! The map of where plants have been pushed aside, which follows the viewer.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3Swizzles};

use crate::{RenderError, bindings};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;

/// A sphere or a capsule that pushes plants aside, in world metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trampler {
    ends: [[f64; 3]; 2],
    radius: f32,
}

impl Trampler {
    /// A sphere.
    pub fn sphere(center: [f64; 3], radius: f32) -> Self {
        Self::capsule(center, center, radius)
    }

    /// All that lies within `radius` of a line. For something that moves by more than its radius in a frame, give the
    /// line from where it was to where it is, so that its trail has no gaps.
    pub fn capsule(start: [f64; 3], end: [f64; 3], radius: f32) -> Self {
        Self { ends: [start, end], radius }
    }
}

/// How far and how long [`Trails`] remember.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrailSettings {
    /// Metres from the map's middle to its sides, from 1 to 10,000. Nothing is trampled beyond. Default 40.
    pub reach: f32,
    /// Texels along a side, each of 32 bytes. Default 512.
    pub texels: u32,
    /// Seconds in which a flattened plant stands up again. It may be infinite. Default 4.
    pub recovery: f32,
}

impl Default for TrailSettings {
    fn default() -> Self {
        Self { reach: 40.0, texels: 512, recovery: 4.0 }
    }
}

/// The trails as of one [`Trails::update`], for [`Environment::trails`](crate::Environment::trails). Take a new one from
/// each update.
#[derive(Clone, Debug, PartialEq)]
pub struct TrailMap {
    view: wgpu::TextureView,
    corner: DVec3,
    texel_metres: f64,
}

impl TrailMap {
    /// The `texture_2d<u32>` that `trample_push` in [`TRAMPLE_WGSL`](crate::TRAMPLE_WGSL) reads.
    pub fn view(&self) -> &wgpu::TextureView {
        &self.view
    }

    /// What `trample_push` takes as `place`: the map's corner in metres from the eye, and its texels in a metre.
    pub fn place(&self, eye: [f64; 3]) -> [f32; 4] {
        (self.corner - DVec3::from(eye)).extend(self.texel_metres.recip()).as_vec4().into()
    }

    /// Its least and then its greatest x and z, from the eye.
    pub(crate) fn area(&self, eye: [f64; 3]) -> [f32; 4] {
        let [x, _, z, texels_in_a_metre] = self.place(eye);
        let side = self.view.texture().width() as f32 / texels_in_a_metre;
        [x, z, x + side, z + side]
    }
}

/// `Step` in `trails.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Step {
    shift: [i32; 2],
    rise: f32,
    recovered: f32,
    texel_metres: f32,
    count: u32,
    padding: [u32; 2],
    /// Each end, with the radius.
    capsules: [[[f32; 4]; 2]; Trails::MAX_TRAMPLERS],
}

/// Remembers on the GPU where plants were pushed aside, and lets them recover. It changes no batch.
pub struct Trails {
    queue: wgpu::Queue,
    settings: TrailSettings,
    pipeline: wgpu::RenderPipeline,
    uniform: wgpu::Buffer,
    /// Each map, and the group that reads it. The first is the latest.
    maps: [(wgpu::TextureView, wgpu::BindGroup); 2],
    /// Of the latest map: in texels along x and z, and in metres along y. All three are whole numbers.
    corner: DVec3,
}

impl Trails {
    /// The most tramplers in one update.
    pub const MAX_TRAMPLERS: usize = 64;

    /// Starts with no trail. It works on any device, WebGL2 too.
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        settings: &TrailSettings,
    ) -> Result<Self, RenderError> {
        let TrailSettings { reach, texels, recovery } = *settings;
        RenderError::unless((1.0..=1e4).contains(&reach), "reach", reach, "from 1 to 10,000")?;
        let fits = (16..=device.limits().max_texture_dimension_2d.min(4096)).contains(&texels);
        RenderError::unless(fits, "texels", texels, "from 16 to 4,096, and within the device's limit")?;
        RenderError::unless(recovery > 0.0, "recovery", recovery, "above 0")?;

        let label = Some("sward trails");
        let uniform = device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size: size_of::<Step>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let pipeline = pipeline(device);
        let maps = [(); 2].map(|()| {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label,
                size: wgpu::Extent3d { width: texels, height: texels, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: FORMAT,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            });
            let view = texture.create_view(&Default::default());
            let resources = [uniform.as_entire_binding(), wgpu::BindingResource::TextureView(&view)];
            let group =
                bindings::group(device, "sward trails", &pipeline.get_bind_group_layout(0), resources);
            (view, group)
        });
        Ok(Self { queue: queue.clone(), settings: *settings, pipeline, uniform, maps, corner: DVec3::ZERO })
    }

    /// Records a pass that moves the map's middle to `center`, lets the trails recover for `seconds`, and presses the
    /// tramplers into it. Call it once in each submission, before the plants are drawn.
    pub fn update(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        center: [f64; 3],
        seconds: f32,
        tramplers: &[Trampler],
    ) -> Result<TrailMap, RenderError> {
        let count = tramplers.len();
        RenderError::unless(count <= Self::MAX_TRAMPLERS, "the number of tramplers", count, "64 or fewer")?;
        RenderError::unless(DVec3::from(center).is_finite(), "center", center, "finite")?;
        RenderError::unless((0.0..f32::INFINITY).contains(&seconds), "seconds", seconds, "0 or more")?;
        for Trampler { ends, radius } in tramplers {
            let is_finite = ends.as_flattened().iter().all(|metres| metres.is_finite());
            RenderError::unless(is_finite, "a trampler's place", ends, "finite")?;
            RenderError::unless(
                (0.0..=1e4).contains(radius),
                "a trampler's radius",
                radius,
                "from 0 to 10,000",
            )?;
        }

        // The map moves by whole texels, so each plant keeps its own.
        let texels = f64::from(self.settings.texels);
        let texel_metres = 2.0 * f64::from(self.settings.reach) / texels;
        let units = DVec3::new(texel_metres, 1.0, texel_metres);
        let corner = (DVec3::from(center) / units - DVec3::new(texels, 0.0, texels) / 2.0).round();
        let moved = corner - std::mem::replace(&mut self.corner, corner);
        let mut step = Step {
            shift: moved.xz().to_array().map(|shift| shift.clamp(-texels, texels) as i32),
            rise: moved.y as f32,
            recovered: seconds / self.settings.recovery,
            texel_metres: texel_metres as f32,
            count: count as u32,
            ..Step::zeroed()
        };
        for (capsule, Trampler { ends, radius }) in step.capsules.iter_mut().zip(tramplers) {
            *capsule = ends.map(|end| (DVec3::from(end) - corner * units).as_vec3().extend(*radius).into());
        }
        self.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&step));

        self.maps.swap(0, 1);
        let [(view, _), (_, old)] = &self.maps;
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("sward trails"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, old, &[]);
        pass.draw(0..3, 0..1);
        Ok(TrailMap { view: view.clone(), corner: corner * units, texel_metres })
    }
}

fn pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("shaders/trails.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("sward trails"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(FORMAT.into())],
        }),
        multiview_mask: None,
        cache: None,
    })
}
