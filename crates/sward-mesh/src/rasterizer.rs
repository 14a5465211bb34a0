//! Draws a mesh on the CPU, with parallel rays and no light.

use glam::{Affine3A, Mat3, Vec2, Vec3, Vec3Swizzles, Vec4};

use crate::{Mesh, Part, srgb_to_linear};

/// The weights of red, green and blue in luminance, from ITU-R BT.709.
pub(crate) const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);

/// The cosine of the angle up to which two sheets vanish together as they turn edge on.
const PARALLEL: f32 = 0.95;

/// The nearest surface at a pixel.
#[derive(Clone, Copy)]
pub(crate) struct Surface {
    pub color: Vec3,
    /// In the mesh's space.
    pub normal: Vec3,
    /// In the picture's space, and greater when nearer.
    pub depth: f32,
    pub is_double_sided: bool,
    /// If all the faces at the pixel are double-sided and parallel, their true normal, in the picture's space and
    /// towards the viewer. Otherwise zero.
    pub sheet: Vec3,
}

impl Surface {
    /// What a pixel shows that has both.
    fn with(self, other: Self) -> Self {
        let nearest = if other.depth > self.depth { other } else { self };
        if self.sheet.dot(other.sheet) > PARALLEL { nearest } else { Self { sheet: Vec3::ZERO, ..nearest } }
    }
}

/// The rotation from a mesh's space to that of a viewer, who looks along −z with y up. The angles are radians. At an
/// azimuth of 0 the viewer stands towards +z, and at a quarter turn towards +x.
pub(crate) fn seen_from(azimuth: f32, elevation: f32) -> Mat3 {
    Mat3::from_rotation_x(elevation) * Mat3::from_rotation_y(-azimuth)
}

pub(crate) struct Rasterizer {
    size: usize,
    pixels: Vec<Option<Surface>>,
    /// Scratch: a part's vertices, in pixels with y downwards, and their depths.
    corners: Vec<Vec3>,
    linear: [f32; 256],
}

impl Rasterizer {
    pub fn new(size: usize) -> Self {
        let linear = std::array::from_fn(|byte| srgb_to_linear(byte as f32 / 255.0));
        Self { size, pixels: vec![None; size * size], corners: Vec::new(), linear }
    }

    /// The pixels, top row first. `to_picture` must not mirror, and the picture shows −1 to 1 of its x and y.
    pub fn draw(&mut self, mesh: &Mesh, to_picture: Affine3A) -> &[Option<Surface>] {
        let half = self.size as f32 / 2.0;
        let to_pixels = Affine3A::from_translation(Vec3::new(half, half, 0.0))
            * Affine3A::from_scale(Vec3::new(half, -half, 1.0))
            * to_picture;
        self.pixels.fill(None);
        for part in mesh.parts() {
            self.corners.clear();
            self.corners
                .extend(part.vertices().iter().map(|at| to_pixels.transform_point3(at.position.into())));
            for &triangle in part.indices().as_chunks().0 {
                self.fill(part, triangle.map(|index| index as usize));
            }
        }
        &self.pixels
    }

    fn fill(&mut self, part: &Part, triangle: [usize; 3]) {
        let [a, b, c] = triangle.map(|index| self.corners[index]);
        // With y downwards, a front face has a negative area.
        let area = (b - a).xy().perp_dot((c - a).xy());
        if area == 0.0 || (area > 0.0 && !part.material().double_sided) {
            return;
        }
        // The barycentric weights change by these from pixel to pixel.
        let across = Vec3::new(b.y - c.y, c.y - a.y, a.y - b.y) / area;
        let down = Vec3::new(c.x - b.x, a.x - c.x, b.x - a.x) / area;
        let depths = Vec3::new(a.z, b.z, c.z);
        let slopes = Vec2::new(across.dot(depths), -down.dot(depths)) * (self.size as f32 / 2.0);
        let sheet =
            if part.material().double_sided { (-slopes).extend(1.0).normalize_or_zero() } else { Vec3::ZERO };
        let (min, max) = (a.min(b).min(c), a.max(b).max(c));
        let centres = |from: f32, to: f32| ((from + 0.5) as usize)..((to + 0.5) as usize).min(self.size);
        let (columns, rows) = (centres(min.x, max.x), centres(min.y, max.y));
        for row in rows {
            let start = Vec3::X + down * (row as f32 + 0.5 - a.y);
            for column in columns.clone() {
                let weights = start + across * (column as f32 + 0.5 - a.x);
                let (pixel, depth) = (row * self.size + column, weights.dot(depths));
                // The slack keeps a centre on an edge from falling between two triangles.
                if weights.min_element() >= -1e-5
                    && self.pixels[pixel].is_none_or(|known| depth > known.depth || known.sheet != Vec3::ZERO)
                    && let Some(surface) = self.surface(part, triangle, weights, depth, sheet)
                {
                    self.pixels[pixel] =
                        Some(self.pixels[pixel].map_or(surface, |known| known.with(surface)));
                }
            }
        }
    }

    /// `None` where it is cut out.
    fn surface(
        &self,
        part: &Part,
        triangle: [usize; 3],
        weights: Vec3,
        depth: f32,
        sheet: Vec3,
    ) -> Option<Surface> {
        let material = part.material();
        let (mut color, mut normal, mut uv) = (Vec4::ZERO, Vec3::ZERO, Vec2::ZERO);
        for (index, weight) in triangle.into_iter().zip(weights.to_array()) {
            let vertex = &part.vertices()[index];
            color += Vec4::from(vertex.color) * weight;
            normal += Vec3::from(vertex.normal) * weight;
            uv += Vec2::from(vertex.uv) * weight;
        }
        color *= Vec4::from(material.base_color);
        if let Some(texture) = &material.texture {
            let place =
                |uv: f32, side: u32| (((uv - uv.floor()) * side as f32) as usize).min(side as usize - 1);
            let index =
                place(uv.y, texture.height()) * texture.width() as usize + place(uv.x, texture.width());
            let [red, green, blue, alpha] = texture.pixels().as_chunks().0[index].map(usize::from);
            color *= Vec4::new(self.linear[red], self.linear[green], self.linear[blue], alpha as f32 / 255.0);
        }
        material.alpha_cutoff.is_none_or(|cutoff| color.w >= cutoff).then(|| Surface {
            color: color.truncate(),
            normal: normal.normalize_or_zero(),
            depth,
            is_double_sided: material.double_sided,
            sheet,
        })
    }
}
