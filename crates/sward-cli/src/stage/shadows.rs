//! The sun's shadow maps: three nested squares ahead of the camera.

use glam::dcamera::rh::proj::directx;
use glam::{DVec3, Vec3};
use sward_render::{Camera, Environment, Renderer, Shadows, Target};
use sward_runtime::Terrain;

use super::list::List;
use super::shot::{Shot, looking};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// Half the width of each cascade, in metres, for a camera near the ground.
const RADII: [f64; 3] = [20.0, 90.0, 480.0];
/// Metres towards the sun, beyond a cascade, from which a plant can still cast into it.
const CASTER_REACH: f64 = 150.0;

pub struct ShadowMaps {
    maps: wgpu::TextureView,
    layers: Vec<(wgpu::TextureView, List)>,
}

impl ShadowMaps {
    pub fn new(device: &wgpu::Device, plants: &Renderer, size: u32) -> anyhow::Result<Self> {
        let size = size.clamp(1, device.limits().max_texture_dimension_2d);
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("shadow maps"),
            size: wgpu::Extent3d { width: size, height: size, depth_or_array_layers: RADII.len() as u32 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        let layer = |base_array_layer| {
            let view = texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer,
                array_layer_count: Some(1),
                ..Default::default()
            });
            Ok((view, List::new(device, plants, &Target::depth_only(FORMAT))?))
        };
        let layers = (0..RADII.len() as u32).map(layer).collect::<anyhow::Result<_>>()?;
        Ok(Self { maps: texture.create_view(&Default::default()), layers })
    }

    /// The sun's camera for each cascade. Each keeps the real eye, so it sees the same LODs.
    pub fn cascades(&self, terrain: &Terrain, shot: &Shot, to_sun: [f32; 3]) -> [Camera; 3] {
        let view = looking(-Vec3::from(to_sun).as_dvec3().normalize_or(DVec3::Y));
        let altitude = terrain.height_at(shot.eye.x, shot.eye.z).map_or(0.0, |ground| shot.eye.y - ground);
        // From high up nothing is near. Growing in steps keeps the texels still while the camera climbs.
        let growth = (altitude / 20.0).max(1.0).log2().floor().exp2();
        RADII.map(|radius| {
            let radius = radius * growth;
            // Moving by whole texels keeps the shadows' edges from crawling.
            let texel = 2.0 * radius / f64::from(self.maps.texture().width());
            let middle = view.transform_vector3(shot.eye + shot.forward() * (0.75 * radius));
            let middle = (middle / texel).round() * texel - view.transform_vector3(shot.eye);
            let [low, high] = [middle - radius, middle + radius];
            let projection =
                directx::orthographic(low.x, high.x, low.y, high.y, -high.z - CASTER_REACH, -low.z);
            Camera::new(shot.eye.into(), (projection * view).as_mat4().to_cols_array_2d())
        })
    }

    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        plants: &Renderer,
        cascades: [Camera; 3],
        environment: &Environment,
        casts: impl Fn(&str) -> bool,
    ) -> Option<Shadows> {
        for ((view, list), camera) in self.layers.iter_mut().zip(&cascades) {
            list.prepare(plants, camera, environment, encoder, &casts);
            list.draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("shadows"),
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view,
                    depth_ops: Some(wgpu::Operations {
                        load: wgpu::LoadOp::Clear(1.0),
                        store: wgpu::StoreOp::Store,
                    }),
                    stencil_ops: None,
                }),
                ..Default::default()
            }));
        }
        Shadows::new(&self.maps, &cascades.map(|camera| camera.view_projection)).ok()
    }
}
