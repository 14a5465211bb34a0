//! The pipeline of the ground and of the sky, which are lit and fogged by the plants' own WGSL.

use sward_render::{COVER_WGSL, FRAME_WGSL, Target};

/// `source` has one vertex and one fragment entry point.
pub fn build(
    device: &wgpu::Device,
    target: &Target,
    source: &str,
    groups: &[&wgpu::BindGroupLayout],
    buffers: &[Option<wgpu::VertexBufferLayout>],
) -> wgpu::RenderPipeline {
    let label = Some("stage");
    let source = wgpu::ShaderSource::Wgsl(
        [FRAME_WGSL, COVER_WGSL, include_str!("noise.wgsl"), source].concat().into(),
    );
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
    let bind_group_layouts = &groups.iter().copied().map(Some).collect::<Vec<_>>();
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label,
        bind_group_layouts,
        immediate_size: 0,
    });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label,
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers,
        },
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: target.depth,
            depth_write_enabled: Some(true),
            // The sky lies at depth 0, which is what the pass clears to.
            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[target.color.map(Into::into)],
        }),
        multiview_mask: None,
        cache: None,
    })
}
