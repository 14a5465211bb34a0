//! Textures on the GPU. Each is uploaded once, however many parts and varieties show it.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::sync::{Arc, Weak};

use sward_mesh::{Material, Texture};
use wgpu::util::DeviceExt;

/// By the hash of a texture, and the bits of the cutoff that its mipmaps were made for.
#[derive(Default)]
pub struct Textures(HashMap<(u64, Option<u32>), Vec<Uploaded>>);

/// It keeps neither the pixels nor the GPU's copy alive: the host and the parts do.
struct Uploaded {
    texture: Option<Weak<Texture>>,
    view: Weak<wgpu::TextureView>,
}

impl Uploaded {
    fn is_in_use(&self) -> bool {
        self.view.strong_count() > 0
    }
}

impl Textures {
    /// The material's texture, or a white one.
    pub fn view(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        material: &Material,
    ) -> Arc<wgpu::TextureView> {
        // Sweeping only before the map would grow takes a constant time for each texture.
        if self.0.len() == self.0.capacity() {
            self.0.retain(|_, alike| alike.iter().any(Uploaded::is_in_use));
        }
        let key = (self.0.hasher().hash_one(&material.texture), material.alpha_cutoff.map(f32::to_bits));
        let alike = self.0.entry(key).or_default();
        alike.retain(Uploaded::is_in_use);
        let is_wanted = |known: &&Uploaded| {
            known.texture.as_ref().map(Weak::upgrade) == material.texture.clone().map(Some)
        };
        if let Some(view) = alike.iter().filter(is_wanted).find_map(|known| known.view.upgrade()) {
            return view;
        }
        let view = Arc::new(upload(device, queue, material));
        alike.push(Uploaded {
            texture: material.texture.as_ref().map(Arc::downgrade),
            view: Arc::downgrade(&view),
        });
        view
    }
}

fn upload(device: &wgpu::Device, queue: &wgpu::Queue, material: &Material) -> wgpu::TextureView {
    let white = Texture::new(1, 1, vec![255; 4]).expect("four bytes are a pixel");
    let texture = material.texture.as_deref().unwrap_or(&white);
    let levels = texture.mipmaps_to_draw(material.alpha_cutoff, device.limits().max_texture_dimension_2d);
    let descriptor = wgpu::TextureDescriptor {
        label: Some(&material.name),
        size: wgpu::Extent3d {
            width: levels[0].width(),
            height: levels[0].height(),
            depth_or_array_layers: 1,
        },
        mip_level_count: levels.len() as u32,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let pixels = levels.iter().map(Texture::pixels).collect::<Vec<_>>().concat();
    device
        .create_texture_with_data(queue, &descriptor, Default::default(), &pixels)
        .create_view(&Default::default())
}

#[cfg(test)]
mod tests {
    use sward_runtime::grassmap::{Adapters, Gpu};

    use super::*;

    #[test]
    fn equal_textures_are_uploaded_once_for_each_cutoff() {
        let Ok(gpu) = Gpu::request(Adapters::Any) else {
            return assert!(std::env::var_os("CI").is_none(), "CI needs an adapter");
        };
        let material = |grey: u8, alpha_cutoff: Option<f32>| {
            let mut material = Material::default();
            material.texture = Some(Arc::new(Texture::new(2, 2, vec![grey; 16]).unwrap()));
            material.alpha_cutoff = alpha_cutoff;
            material
        };
        let materials = [material(9, None), material(9, None), material(9, Some(0.5)), material(8, None)];
        let mut textures = Textures::default();
        let views = materials.each_ref().map(|material| textures.view(gpu.device(), gpu.queue(), material));
        assert_eq!(views.each_ref().map(Arc::strong_count), [2, 2, 1, 1]);
    }
}
