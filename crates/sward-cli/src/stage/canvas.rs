//! The textures that a frame is drawn into.

use std::sync::mpsc;

use anyhow::Context;
use sward_render::Target;
use sward_runtime::grassmap::Gpu;
use wgpu::TextureUsages as Usages;

/// Rows are read back this many at a time, which fits any device's largest buffer.
const STRIP_ROWS: u32 = 512;

pub struct Canvas {
    picture: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
}

impl Canvas {
    pub fn new(device: &wgpu::Device, target: &Target, [width, height]: [u32; 2]) -> Self {
        let attachment = |label, format, sample_count, usage| {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: Some(label),
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: usage | Usages::RENDER_ATTACHMENT,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        };
        let color = target.color.expect("the stage draws in colour");
        Self {
            picture: attachment("picture", color, 1, Usages::COPY_SRC | Usages::TEXTURE_BINDING),
            multisampled: (target.samples > 1)
                .then(|| attachment("samples", color, target.samples, Usages::empty())),
            depth: attachment("depth", target.depth, target.samples, Usages::empty()),
        }
    }

    pub fn size(&self) -> [u32; 2] {
        [self.picture.texture().width(), self.picture.texture().height()]
    }

    pub fn picture(&self) -> &wgpu::TextureView {
        &self.picture
    }

    pub fn begin<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("stage"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: self.multisampled.as_ref().unwrap_or(&self.picture),
                depth_slice: None,
                resolve_target: self.multisampled.is_some().then_some(&self.picture),
                ops: Default::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(0.0),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }

    pub fn read(&self, gpu: &Gpu) -> anyhow::Result<image::RgbaImage> {
        let [width, height] = self.size();
        let stride = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.device().create_buffer(&wgpu::BufferDescriptor {
            label: Some("picture readback"),
            size: u64::from(stride * STRIP_ROWS),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let mut pixels = Vec::with_capacity(width as usize * height as usize * 4);
        for y in (0..height).step_by(STRIP_ROWS as usize) {
            let rows = STRIP_ROWS.min(height - y);
            let mut encoder = gpu.device().create_command_encoder(&Default::default());
            let mut source = self.picture.texture().as_image_copy();
            source.origin.y = y;
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
            let size = wgpu::Extent3d { width, height: rows, depth_or_array_layers: 1 };
            encoder.copy_texture_to_buffer(
                source,
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                size,
            );
            gpu.queue().submit([encoder.finish()]);

            let (sender, mapped) = mpsc::channel();
            buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
            gpu.device().poll(wgpu::PollType::wait_indefinitely())?;
            mapped.recv()??;
            for row in buffer.get_mapped_range(..)?.chunks(stride as usize).take(rows as usize) {
                pixels.extend_from_slice(&row[..width as usize * 4]);
            }
            buffer.unmap();
        }
        image::RgbaImage::from_raw(width, height, pixels).context("the picture came back short")
    }
}
