use sward_terrain::{Rect, Tile};

use crate::Gpu;
use crate::window::Window;

/// The part of a tile that a submission reads. Its components share the textures, each through its own
/// rectangle.
pub(super) struct Upload<'a> {
    pub tile: &'a Tile,
    pub rect: Rect,
}

impl Upload<'_> {
    /// Widens it to hold `rect` too, if that is in the same tile and the textures would still fit.
    pub fn absorb(&mut self, tile: &Tile, rect: Rect, max_side: u32) -> bool {
        let both = self.rect.union(rect);
        let fits =
            both.samples(tile.layout().settings().detail).iter().all(|&side| side <= max_side as usize);
        let absorbed = fits && tile.ptr_eq(self.tile);
        if absorbed {
            self.rect = both;
        }
        absorbed
    }

    /// The height texture, and an array of the given layers.
    pub fn textures(&self, gpu: &Gpu, layers: &[usize]) -> [wgpu::TextureView; 2] {
        let heights = self.create(gpu, "sward heights", wgpu::TextureFormat::R16Uint, 1, 1);
        self.write(gpu, &heights, 0, 1, self.tile.heights());

        // OpenGL takes one layer for a plain texture, and a multiple of six for cubes.
        let count = layers.len().max(2) + usize::from(layers.len().is_multiple_of(6));
        let detail = self.tile.layout().settings().detail;
        let weights = self.create(gpu, "sward layers", wgpu::TextureFormat::R8Uint, detail, count as u32);
        for (slot, &layer) in (0..).zip(layers) {
            // wgpu zeroes what is not written, and that is what an unpainted layer holds.
            if let Some(samples) = self.tile.layer(layer) {
                self.write(gpu, &weights, slot, detail, samples);
            }
        }
        [heights, weights].map(|texture| texture.create_view(&Default::default()))
    }

    fn create(
        &self,
        gpu: &Gpu,
        label: &str,
        format: wgpu::TextureFormat,
        detail: u32,
        count: u32,
    ) -> wgpu::Texture {
        let [width, height] = self.rect.samples(detail).map(|samples| samples as u32);
        gpu.device().create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: count },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        })
    }

    fn write<T: bytemuck::Pod>(
        &self,
        gpu: &Gpu,
        texture: &wgpu::Texture,
        slot: u32,
        detail: u32,
        samples: &[T],
    ) {
        let Window { start, stride } = Window::new(self.tile.rect(), self.rect, detail);
        gpu.queue().write_texture(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: 0, y: 0, z: slot },
                ..texture.as_image_copy()
            },
            bytemuck::cast_slice(&samples[start..]),
            wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some((stride * size_of::<T>()) as u32),
                ..Default::default()
            },
            wgpu::Extent3d { depth_or_array_layers: 1, ..texture.size() },
        );
    }
}
