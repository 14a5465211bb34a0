//! One pipeline for each way of shading a part, built for the host's pass.

use std::collections::HashMap;
use std::sync::{Mutex, OnceLock, PoisonError};

use sward_mesh::{Material, Vertex};

use crate::meshes::GpuPart;
use crate::{
    FRAME_WGSL, IMPOSTOR_WGSL, INSTANCE_LAYOUT, INSTANCE_WGSL, LEVELS_WGSL, RenderError, Renderer,
    TRAMPLE_WGSL, VARIATION_WGSL, WIND_WGSL, gpu,
};

/// The attachments of the pass that a draw list draws into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Target {
    /// The format of the one colour attachment, if there is one.
    pub color: Option<wgpu::TextureFormat>,
    /// The format of the depth attachment.
    pub depth: wgpu::TextureFormat,
    /// Samples in each pixel. Default 1.
    pub samples: u32,
    /// Whether nearer things have greater depth. Default false.
    pub reversed_z: bool,
    /// Whether the shader applies the sRGB curve itself, for a plain `Unorm` attachment that is shown
    /// as it is. Default false.
    pub encode_srgb: bool,
}

impl Target {
    /// A pass with colour and depth.
    pub fn new(color: wgpu::TextureFormat, depth: wgpu::TextureFormat) -> Self {
        Self { color: Some(color), ..Self::depth_only(depth) }
    }

    /// A pass with no colour, such as a shadow map's.
    pub fn depth_only(depth: wgpu::TextureFormat) -> Self {
        Self { color: None, depth, samples: 1, reversed_z: false, encode_srgb: false }
    }

    fn check(&self) -> Result<(), RenderError> {
        RenderError::unless(self.depth.has_depth_aspect(), "depth", self.depth, "a depth format")?;
        let samples = self.samples;
        RenderError::unless(matches!(samples, 1 | 2 | 4 | 8 | 16), "samples", samples, "1, 2, 4, 8 or 16")?;
        let Some(color) = self.color else { return Ok(()) };
        let float = matches!(color.sample_type(None, None), Some(wgpu::TextureSampleType::Float { .. }));
        RenderError::unless(float && !color.is_compressed(), "color", color, "a float or unorm colour format")
    }
}

/// The fragment shaders of `mesh_plant.wgsl`, cheapest first.
const SHADINGS: [&str; 3] = ["plain", "textured", "cut_out"];

/// The pipeline of every impostor.
pub const IMPOSTOR: usize = 2 * SHADINGS.len();

/// Which of the pipelines draws a material.
pub fn index(material: &Material, fades: bool) -> usize {
    let discards = fades || material.alpha_cutoff.is_some();
    let shading = if discards { 2 } else { usize::from(material.texture.is_some()) };
    shading * 2 + usize::from(material.double_sided)
}

/// Each is compiled when a list first needs it.
#[derive(Default)]
pub struct Shaders {
    whole_pixels: OnceLock<wgpu::ShaderModule>,
    samples: OnceLock<wgpu::ShaderModule>,
    culling: OnceLock<gpu::Pipelines>,
    /// Lists for like passes share them.
    pipelines: Mutex<HashMap<(Target, usize), wgpu::RenderPipeline>>,
}

impl Shaders {
    pub fn culling(&self, device: &wgpu::Device) -> &gpu::Pipelines {
        self.culling.get_or_init(|| gpu::Pipelines::new(device))
    }

    fn plants(&self, device: &wgpu::Device, masks_samples: bool) -> &wgpu::ShaderModule {
        let (module, output) = match masks_samples {
            true => (&self.samples, include_str!("shaders/samples.wgsl")),
            false => (&self.whole_pixels, include_str!("shaders/whole_pixels.wgsl")),
        };
        let public = [INSTANCE_WGSL, FRAME_WGSL, WIND_WGSL, LEVELS_WGSL, TRAMPLE_WGSL, IMPOSTOR_WGSL];
        let own = [
            output,
            VARIATION_WGSL,
            include_str!("shaders/plant.wgsl"),
            include_str!("shaders/mesh_plant.wgsl"),
            include_str!("shaders/impostor_plant.wgsl"),
        ];
        module.get_or_init(|| {
            device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some("sward plants"),
                source: wgpu::ShaderSource::Wgsl((public.concat() + &own.concat()).into()),
            })
        })
    }
}

/// The pipelines of one list, by their [`index`]. Each is built when it is first needed.
pub struct Pipelines {
    target: Target,
    built: [Option<wgpu::RenderPipeline>; IMPOSTOR + 1],
}

impl Pipelines {
    /// Builds those that the renderer's meshes need so far, which keeps that out of the first frame.
    pub fn new(renderer: &Renderer, target: &Target, cross_fades: bool) -> Result<Self, RenderError> {
        target.check()?;
        let mut pipelines = Self { target: *target, built: Default::default() };
        for meshes in renderer.meshes.values() {
            let fades = cross_fades && meshes.lods.len() > 1;
            for part in meshes.lods.iter().flat_map(|parts| parts.iter()) {
                pipelines.need(renderer, part, fades);
            }
        }
        Ok(pipelines)
    }

    /// Gives the index of a part's pipeline, for [`set`](Self::set).
    pub fn need(&mut self, renderer: &Renderer, part: &GpuPart, fades: bool) -> usize {
        let index = part.pipelines[usize::from(fades)];
        self.built[index].get_or_insert_with(|| {
            let mut shared = renderer.shaders.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
            shared.entry((self.target, index)).or_insert_with(|| build(renderer, &self.target, index)).clone()
        });
        index
    }

    pub fn set(&self, pass: &mut wgpu::RenderPass, index: usize) {
        pass.set_pipeline(self.built[index].as_ref().expect("an index comes from `need`"));
    }
}

fn build(renderer: &Renderer, target: &Target, index: usize) -> wgpu::RenderPipeline {
    let Renderer { device, shared, .. } = renderer;
    let (vertex, shading, material) = match SHADINGS.get(index / 2) {
        Some(&shading) => ("place", shading, &shared.material),
        None => ("place_quad", "quad", &shared.impostor),
    };
    let fragment = match target.color {
        Some(_) => Some(shading.into()),
        None => matches!(shading, "cut_out" | "quad").then(|| format!("{shading}_depth")),
    };
    let is_one_sided = index.is_multiple_of(2) && index != IMPOSTOR;

    // WebGL2 has no sample mask.
    let masks_samples = target.samples > 1 && device.adapter_info().backend != wgpu::Backend::Gl;
    let module = renderer.shaders.plants(device, masks_samples);
    let constants = Vec::from_iter(masks_samples.then_some(("SAMPLES", f64::from(target.samples))));
    let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: Some("sward plants"),
        bind_group_layouts: &[Some(&shared.frame), Some(&shared.batch), Some(material)],
        immediate_size: 0,
    });
    let vertices = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4],
    };
    let colors: Vec<_> = target.color.iter().map(|&format| Some(format.into())).collect();
    let nearer = if target.reversed_z { wgpu::CompareFunction::Greater } else { wgpu::CompareFunction::Less };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(&format!("sward {shading} plants")),
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(vertex),
            compilation_options: options.clone(),
            buffers: &[Some(vertices), Some(INSTANCE_LAYOUT)],
        },
        primitive: wgpu::PrimitiveState {
            cull_mode: is_one_sided.then_some(wgpu::Face::Back),
            ..Default::default()
        },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: target.depth,
            depth_write_enabled: Some(true),
            depth_compare: Some(nearer),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
        fragment: fragment.as_deref().map(|entry_point| wgpu::FragmentState {
            module,
            entry_point: Some(entry_point),
            compilation_options: options,
            targets: &colors,
        }),
        multiview_mask: None,
        cache: None,
    })
}
