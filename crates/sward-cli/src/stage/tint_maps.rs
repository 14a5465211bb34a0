//! The ground's colour in nested squares around the eye, for the plants that have a `ground_tint`.

use glam::{DVec2, DVec3, Vec3Swizzles};
use sward_files::Palette;
use sward_mesh::linear_to_srgb;
use sward_render::GroundMaps;
use sward_runtime::grassmap::Gpu;
use sward_runtime::{Region, Terrain};

use super::framing::footprint;
use super::patch::bytes;
use super::resources;

const TEXELS: u32 = 256;
/// In metres.
const WIDTHS: [f64; 4] = [160.0, 640.0, 2560.0, 10240.0];
/// A square moves in steps of this share of its width, which is a whole number of texels.
const STEP: f64 = 1.0 / 8.0;

pub struct TintMaps {
    maps: wgpu::TextureView,
    /// The least corner of what each layer holds.
    corners: [Option<DVec2>; 4],
    /// Where the ground has changed since they were drawn.
    stale: Option<[DVec2; 2]>,
}

impl TintMaps {
    pub fn new(gpu: &Gpu) -> Self {
        let size = [TEXELS, TEXELS, WIDTHS.len() as u32];
        let blank = vec![0; 4 * size.iter().product::<u32>() as usize];
        let maps = resources::texture(gpu, wgpu::TextureFormat::Rgba8UnormSrgb, size, &blank);
        Self { maps, corners: [None; 4], stale: None }
    }

    pub fn mark_stale(&mut self, region: Region) {
        let [min, max] = self.stale.unwrap_or([DVec2::MAX, DVec2::MIN]);
        self.stale = Some([min.min(region.min.into()), max.max(region.max.into())]);
    }

    pub fn follow(
        &mut self,
        gpu: &Gpu,
        terrain: &Terrain,
        palette: &Palette,
        eye: DVec3,
    ) -> Option<GroundMaps> {
        let [first, last] = footprint(terrain)?;
        let stale = self.stale.take();
        let mut areas = Vec::new();
        for (layer, width) in WIDTHS.into_iter().enumerate() {
            let corner = (eye.xz() / (STEP * width)).round() * (STEP * width) - width / 2.0;
            areas.push(Region::new(corner.into(), (corner + width).into()));
            let has_moved = self.corners[layer].replace(corner) != Some(corner);
            let Some([min, max]) = (if has_moved { Some([corner, corner + width]) } else { stale }) else {
                continue;
            };

            let texel = width / f64::from(TEXELS);
            let [from, to] = [(min - corner) / texel - 1.0, (max - corner) / texel + 2.0]
                .map(|at| at.to_array().map(|index| (index as u32).min(TEXELS)));
            let texels =
                (from[1]..to[1]).flat_map(|z| (from[0]..to[0]).map(move |x| DVec2::new(x.into(), z.into())));
            let colors = texels.map(|index| {
                let at = (corner + (index + 0.5) * texel).clamp(first, last);
                let level = terrain.normal_at(at.x, at.y).map_or(1.0, |normal| normal[1] as f32);
                bytes(palette.color(terrain, at.into(), level).map(linear_to_srgb).into(), true)
            });
            let colors: Vec<[u8; 4]> = colors.collect();
            let mut place = self.maps.texture().as_image_copy();
            place.origin = wgpu::Origin3d { x: from[0], y: from[1], z: layer as u32 };
            let size =
                wgpu::Extent3d { width: to[0] - from[0], height: to[1] - from[1], depth_or_array_layers: 1 };
            let rows =
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * size.width), ..Default::default() };
            if !colors.is_empty() {
                gpu.queue().write_texture(place, colors.as_flattened(), rows, size);
            }
        }
        GroundMaps::new(&self.maps, &areas).ok()
    }
}
