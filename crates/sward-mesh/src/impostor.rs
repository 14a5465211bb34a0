//! Pictures of a mesh from every side, which stand in for it far away.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Affine3A, Mat3, Vec3, Vec4};

use crate::rasterizer::{LUMINANCE, Rasterizer, Surface, seen_from};
use crate::{Mesh, Vertex, linear_to_srgb};

/// Smaller pictures are drawn at twice their size and averaged, so that thin stems are not missed.
const SUPERSAMPLED_BELOW: u32 = 128;

/// The step between rings at the horizon, as a share of the mean step. Plants are mostly seen from about there, and
/// squeezing a tall one into a ball spreads those views apart. `impostor.wgsl` has the same number.
const LEVEL_STEP: f32 = 0.6;

/// Pictures of a mesh from every side, with its cut-out, normals and depths, and no light. The CPU bakes them.
///
/// They are taken of the mesh squeezed into a ball: a point `p` lies at `(p - center) / radii`, and each picture shows
/// −1 to 1 of that space. Picture `row * AZIMUTHS + column` is seen from the direction
/// `(cos e · sin a, sin e, cos e · cos a)`. The azimuth `a` is `column / AZIMUTHS` of a turn, and the elevation `e` rises
/// from straight below to straight above: `tan e` is `0.6 · tan s`, where `s` rises in even steps.
///
/// ```
/// use sward_mesh::{Builtin, Impostor};
///
/// let impostor = Impostor::bake(&Builtin::Shrub.mesh(0), 16);
/// let pixels = 16 * 16 + 8 * 8 + 4 * 4 + 2 * 2 + 1;
/// assert_eq!(impostor.colors().len(), (Impostor::AZIMUTHS * Impostor::ELEVATIONS) as usize * pixels);
/// ```
#[derive(Clone, PartialEq)]
pub struct Impostor {
    center: Vec3,
    radii: Vec3,
    size: u32,
    colors: Vec<[u8; 4]>,
    surfaces: Vec<[i8; 4]>,
    sheets: Vec<[i8; 4]>,
    brightness: f32,
    double_sided: f32,
}

/// The means over a pixel. What shows nothing counts as zero in each.
#[derive(Clone, Copy, Default)]
struct Pixel {
    color: Vec3,
    alpha: f32,
    /// Times luminance, since a bright leaf's normal says more about the light than a dark one's.
    normal: Vec3,
    depth: f32,
    /// In the picture's space.
    sheet: Vec3,
    double_sided: f32,
}

impl Impostor {
    /// The pictures in each ring around the mesh.
    pub const AZIMUTHS: u32 = 16;
    /// The rings, of which the middle one is level.
    pub const ELEVATIONS: u32 = 15;
    /// The pixels along a side of the pictures that sward's renderers bake themselves.
    #[doc(hidden)]
    pub const USUAL_SIZE: u32 = 64;

    /// The vertices and the indices that an impostor is drawn with. Its shader places the corners.
    #[doc(hidden)]
    pub fn quad() -> ([Vertex; 4], [u32; 6]) {
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        (corners.map(|[x, y]| Vertex::new([x, y, 0.0], [0.0; 3])), [0, 1, 2, 0, 2, 3])
    }

    /// Bakes pictures of `size` pixels a side, which is rounded up to a power of two from 8 to 256.
    pub fn bake(mesh: &Mesh, size: u32) -> Self {
        let size = size.clamp(8, 256).next_power_of_two();
        let (center, radii) = ellipsoid(mesh);
        // A clear rim lets filtering spread the outline without meeting the edge.
        let radii = radii * (1.0 + 2.0 / size as f32);
        let drawn = if size < SUPERSAMPLED_BELOW { 2 * size } else { size };
        let mut rasterizer = Rasterizer::new(drawn as usize);
        let (mut pixels, mut wholes) = (Vec::new(), Vec::new());
        let (mut colors, mut surfaces, mut sheets) = (Vec::new(), Vec::new(), Vec::new());
        for picture in 0..Self::AZIMUTHS * Self::ELEVATIONS {
            let azimuth = TAU * (picture % Self::AZIMUTHS) as f32 / Self::AZIMUTHS as f32;
            let even = PI * (picture / Self::AZIMUTHS) as f32 / (Self::ELEVATIONS - 1) as f32 - FRAC_PI_2;
            let elevation = (LEVEL_STEP * even.sin()).atan2(even.cos());
            let rotation = seen_from(azimuth, elevation);
            let to_picture = Affine3A::from_mat3(rotation * Mat3::from_diagonal(radii.recip()))
                * Affine3A::from_translation(-center);
            pixels.clear();
            pixels.extend(
                rasterizer.draw(mesh, to_picture).iter().map(|at| at.map(Pixel::of).unwrap_or_default()),
            );
            for side in (0..=drawn.ilog2()).map(|halvings| drawn >> halvings) {
                if side <= size {
                    colors.extend(pixels.iter().map(Pixel::color));
                    surfaces.extend(pixels.iter().map(Pixel::surface));
                    sheets.extend(pixels.iter().map(|pixel| pixel.sheet(rotation)));
                }
                if side > 1 {
                    halve(&mut pixels, side as usize);
                }
            }
            wholes.push(pixels[0]);
        }
        let whole = Pixel::mean(&wholes);
        let alpha = whole.alpha.max(f32::MIN_POSITIVE);
        let (brightness, double_sided) = (whole.color.dot(LUMINANCE) / alpha, whole.double_sided / alpha);
        Self { center, radii, size, colors, surfaces, sheets, brightness, double_sided }
    }

    /// The middle of the ellipsoid around the mesh.
    pub fn center(&self) -> [f32; 3] {
        self.center.into()
    }

    /// The radii of that ellipsoid along x, y and z.
    pub fn radii(&self) -> [f32; 3] {
        self.radii.into()
    }

    /// The pixels along a picture's side.
    pub fn size(&self) -> u32 {
        self.size
    }

    /// Each picture in turn, followed by its halvings down to one pixel, with the top row first. A pixel is the sRGB of
    /// the linear colour times alpha, and then alpha.
    pub fn colors(&self) -> &[[u8; 4]] {
        &self.colors
    }

    /// In the same order, the mean normal in the mesh's own space, and then how far the surface lies in front of the ball's
    /// middle. All four are multiplied by alpha, and 127 stands for 1.
    pub fn surfaces(&self) -> &[[i8; 4]] {
        &self.surfaces
    }

    /// In the same order, the true normal of what is a thin sheet with nothing else behind it, such as a lone petal, times
    /// the share of the pixel that shows one. It is in the ball's space, 127 stands for 1, and the fourth value is 0.
    /// From this a shader can tell that a sheet is edge on between two pictures, although both show it.
    pub fn sheets(&self) -> &[[i8; 4]] {
        &self.sheets
    }

    /// The mean luminance of what shows.
    pub fn brightness(&self) -> f32 {
        self.brightness
    }

    /// The share of what shows that has a double-sided material.
    pub fn double_sided(&self) -> f32 {
        self.double_sided
    }
}

impl std::fmt::Debug for Impostor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Impostor({0} × {0})", self.size)
    }
}

/// The middle and the radii of an ellipsoid around every vertex, in about the proportions of the mesh's box.
fn ellipsoid(mesh: &Mesh) -> (Vec3, Vec3) {
    let [min, max] = mesh.bounds().map(Vec3::from);
    let (center, half) = (min.midpoint(max), (max - min) / 2.0);
    // Squeezing a flat mesh into a ball would spend nearly all the pictures on its edge.
    let half = half.max(Vec3::splat((half.max_element() / 4.0).max(1e-6)));
    let vertices = mesh.parts().iter().flat_map(|part| part.vertices());
    let farthest =
        vertices.map(|at| ((Vec3::from(at.position) - center) / half).length()).fold(1.0, f32::max);
    (center, half * farthest)
}

fn signed_bytes(values: Vec4) -> [i8; 4] {
    (values * 127.0).round().to_array().map(|value| value as i8)
}

fn halve(pixels: &mut Vec<Pixel>, side: usize) {
    let half = side / 2;
    for index in 0..half * half {
        let first = 2 * (index / half * side + index % half);
        pixels[index] =
            Pixel::mean(&[pixels[first], pixels[first + 1], pixels[first + side], pixels[first + side + 1]]);
    }
    pixels.truncate(half * half);
}

impl Pixel {
    fn of(Surface { color, normal, depth, is_double_sided, sheet }: Surface) -> Self {
        let color = color.clamp(Vec3::splat(1e-6), Vec3::ONE);
        Self {
            color,
            alpha: 1.0,
            normal: normal * color.dot(LUMINANCE),
            depth,
            sheet,
            double_sided: is_double_sided.into(),
        }
    }

    fn mean(pixels: &[Self]) -> Self {
        let share = 1.0 / pixels.len() as f32;
        let mut mean = Self::default();
        for pixel in pixels.iter().filter(|pixel| pixel.alpha > 0.0) {
            mean.color += pixel.color * share;
            mean.alpha += pixel.alpha * share;
            mean.normal += pixel.normal * share;
            mean.depth += pixel.depth * share;
            mean.sheet += pixel.sheet * share;
            mean.double_sided += pixel.double_sided * share;
        }
        mean
    }

    fn color(&self) -> [u8; 4] {
        if self.alpha == 0.0 {
            return [0; 4];
        }
        self.color
            .map(linear_to_srgb)
            .extend(self.alpha)
            .to_array()
            .map(|channel| (channel * 255.0 + 0.5) as u8)
    }

    fn surface(&self) -> [i8; 4] {
        if self.alpha == 0.0 {
            return [0; 4];
        }
        let normal = self.normal * (self.alpha / self.color.dot(LUMINANCE));
        signed_bytes(normal.extend(self.depth))
    }

    fn sheet(&self, to_picture: Mat3) -> [i8; 4] {
        if self.alpha == 0.0 {
            return [0; 4];
        }
        signed_bytes((to_picture.transpose() * self.sheet).extend(0.0))
    }
}
