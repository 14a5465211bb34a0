//! One pipeline for each way of shading a part, built for the host's pass.

use sward_mesh::{Material, Vertex};

use crate::{FRAME_WGSL, INSTANCE_LAYOUT, INSTANCE_WGSL, RenderError, Renderer};

/// The attachments of the pass that a [`DrawList`](crate::DrawList) draws into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// The fragment shaders of `plant.wgsl`, cheapest first.
const SHADINGS: [&str; 3] = ["plain", "textured", "cut_out"];

/// Which of the pipelines draws a material.
pub fn index(material: &Material) -> usize {
    let shading = if material.alpha_cutoff.is_some() { 2 } else { usize::from(material.texture.is_some()) };
    shading * 2 + usize::from(material.double_sided)
}

pub fn shader(device: &wgpu::Device) -> wgpu::ShaderModule {
    let source = [INSTANCE_WGSL, FRAME_WGSL, include_str!("shaders/plant.wgsl")].concat();
    device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some("sward plants"),
        source: wgpu::ShaderSource::Wgsl(source.into()),
    })
}

/// The pipelines, in the order of [`index`].
pub fn build(renderer: &Renderer, target: &Target) -> Result<Vec<wgpu::RenderPipeline>, RenderError> {
    target.check()?;
    let shared = &renderer.shared;
    let layout = renderer.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: Some("sward plants"),
        bind_group_layouts: &[Some(&shared.frame), Some(&shared.batch), Some(&shared.material)],
        immediate_size: 0,
    });
    let vertices = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4],
    };
    let colors: Vec<_> = target.color.iter().map(|&format| Some(format.into())).collect();
    let nearer = if target.reversed_z { wgpu::CompareFunction::Greater } else { wgpu::CompareFunction::Less };

    let pipeline = |shading: &'static str, cull_mode| {
        let fragment = match target.color {
            Some(_) => Some(shading),
            None => (shading == "cut_out").then_some("cut_out_depth"),
        };
        renderer.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&format!("sward {shading} plants")),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &renderer.shader,
                entry_point: Some("place"),
                compilation_options: Default::default(),
                buffers: &[Some(vertices.clone()), Some(INSTANCE_LAYOUT)],
            },
            primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: target.depth,
                depth_write_enabled: Some(true),
                depth_compare: Some(nearer),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
            fragment: fragment.map(|entry_point| wgpu::FragmentState {
                module: &renderer.shader,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                targets: &colors,
            }),
            multiview_mask: None,
            cache: None,
        })
    };
    Ok(SHADINGS
        .iter()
        .flat_map(|shading| [Some(wgpu::Face::Back), None].map(|cull| pipeline(shading, cull)))
        .collect())
}
