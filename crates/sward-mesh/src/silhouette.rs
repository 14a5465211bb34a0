//! What a mesh comes to when it is too far away to make out.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_6, TAU};

use glam::{Affine3A, Vec3};

use crate::Mesh;
use crate::rasterizer::{LUMINANCE, Rasterizer, Surface, seen_from};

const SIZE: usize = 64;
const AZIMUTHS: usize = 7;

/// How much of the view a plant blocks and in what colour, averaged over all the ways that it can be turned.
/// Only what is above the ground counts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Silhouette {
    /// Square metres: seen from the side, from 30° above, and from straight above.
    pub areas: [f32; 3],
    /// The mean linear colour in each of those views.
    pub colors: [[f32; 3]; 3],
    /// The luminance of the colour from 30° above.
    pub brightness: f32,
    /// Seen from the side, what the colour of the top has over the mean, and what the foot lacks.
    pub rise: [f32; 3],
    /// Metres: twice the mean height of what shows from the side.
    pub height: f32,
    /// Seen from the side, how far the mean normal points up, and how far towards the viewer.
    pub normal: [f32; 2],
    /// The share of what shows from 30° above that has a double-sided material.
    pub double_sided: f32,
}

/// One pixel of one view.
struct Sample {
    surface: Surface,
    height: f32,
    facing: f32,
}

impl Silhouette {
    /// Draws a few small pictures of the mesh, and measures them.
    pub fn of(mesh: &Mesh) -> Self {
        let [min, max] = mesh.bounds().map(Vec3::from);
        let center = min.midpoint(max);
        let vertices = mesh.parts().iter().flat_map(|part| part.vertices());
        let radius = vertices.map(|vertex| center.distance(vertex.position.into())).fold(1e-6, f32::max);
        let mut views = [0.0, FRAC_PI_6, FRAC_PI_2].map(|elevation| samples(mesh, center, radius, elevation));
        views[0].sort_by(|a, b| a.height.total_cmp(&b.height));
        let [side, slanted, _] = &views;

        let colors = views.each_ref().map(|view| mean(view, |_, sample| sample.surface.color));
        // The slope of the straight line that fits best, over the side's area from its foot at −1 to its top at 1.
        let rise = 3.0 * mean(side, |share, sample| (sample.surface.color - colors[0]) * (2.0 * share - 1.0));
        let lit = mean(side, |_, Sample { surface, facing, .. }| {
            Vec3::new(surface.normal.y, *facing, 1.0) * surface.color.dot(LUMINANCE).max(1e-6)
        });
        let pixel_area = (2.0 * radius / SIZE as f32).powi(2);
        Self {
            areas: views.each_ref().map(|view| view.len() as f32 * pixel_area / AZIMUTHS as f32),
            colors: colors.map(Into::into),
            brightness: colors[1].dot(LUMINANCE),
            rise: rise.into(),
            height: 2.0 * mean(side, |_, sample| Vec3::splat(sample.height)).x,
            normal: if side.is_empty() { [1.0, 0.0] } else { [lit.x / lit.z, lit.y / lit.z] },
            double_sided: mean(slanted, |_, sample| Vec3::splat(sample.surface.is_double_sided.into())).x,
        }
    }
}

/// `value` also gets how far through the samples each one lies, from 0 to 1.
fn mean(samples: &[Sample], value: impl Fn(f32, &Sample) -> Vec3) -> Vec3 {
    let count = samples.len().max(1) as f32;
    let values =
        samples.iter().enumerate().map(|(index, sample)| value((index as f32 + 0.5) / count, sample));
    values.sum::<Vec3>() / count
}

fn samples(mesh: &Mesh, center: Vec3, radius: f32, elevation: f32) -> Vec<Sample> {
    let mut rasterizer = Rasterizer::new(SIZE);
    let mut samples = Vec::new();
    for step in 0..AZIMUTHS {
        let rotation = seen_from(TAU * (step as f32 + 0.3) / AZIMUTHS as f32, elevation);
        let to_picture = Affine3A::from_mat3(rotation / radius) * Affine3A::from_translation(-center);
        let to_mesh = rotation.transpose();
        for (index, surface) in rasterizer.draw(mesh, to_picture).iter().enumerate() {
            let Some(surface) = *surface else { continue };
            let [x, y] = [index % SIZE, index / SIZE].map(|pixel| (2 * pixel + 1) as f32 / SIZE as f32 - 1.0);
            let height = center.y + radius * (to_mesh * Vec3::new(x, -y, surface.depth)).y;
            if height >= -1e-4 * radius {
                samples.push(Sample { surface, height, facing: surface.normal.dot(to_mesh.z_axis) });
            }
        }
    }
    samples
}
