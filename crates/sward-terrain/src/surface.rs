//! The ground between samples.

use serde::{Deserialize, Serialize};

use crate::{Terrain, Tile};

/// Rounding can put a point on the terrain's edge this far outside, in quads.
pub(crate) const EDGE: f64 = 1e-6;

/// How a quad is filled between its four corners. Match the host's mesh, or large plants will float.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Surface {
    /// A smooth patch.
    #[default]
    Bilinear,
    /// Two triangles, with the diagonal from (0, 0) to (1, 1).
    Triangles,
    /// Two triangles, with the diagonal from (1, 0) to (0, 1).
    TrianglesFlipped,
}

/// The height `base + along[0] u + along[1] v + twist u v` at (u, v) in a quad, in metres.
pub(crate) struct Patch {
    pub base: f64,
    pub along: [f64; 2],
    pub twist: f64,
}

impl Patch {
    /// The patch that holds the point (u, v) of a quad in `tile`.
    pub fn at(tile: &Tile, [x, z]: [i32; 2], [u, v]: [f64; 2]) -> Self {
        let [h00, h10, h01, h11] = [[x, z], [x + 1, z], [x, z + 1], [x + 1, z + 1]]
            .map(|corner| tile.layout().height_to_metres(tile.heights()[tile.rect().sample_index(corner)]));
        let plane = |base, along| Self { base, along, twist: 0.0 };
        match tile.layout().settings().surface {
            Surface::Bilinear => {
                Self { base: h00, along: [h10 - h00, h01 - h00], twist: (h11 - h01) - (h10 - h00) }
            }
            Surface::Triangles if u >= v => plane(h00, [h10 - h00, h11 - h10]),
            Surface::Triangles => plane(h00, [h11 - h01, h01 - h00]),
            Surface::TrianglesFlipped if u + v <= 1.0 => plane(h00, [h10 - h00, h01 - h00]),
            Surface::TrianglesFlipped => plane(h10 + h01 - h11, [h11 - h01, h11 - h10]),
        }
    }

    pub fn height(&self, [u, v]: [f64; 2]) -> f64 {
        self.base + self.along[0] * u + self.along[1] * v + self.twist * u * v
    }

    /// Metres of rise for each quad along x and z.
    pub fn rise(&self, [u, v]: [f64; 2]) -> [f64; 2] {
        [self.along[0] + self.twist * v, self.along[1] + self.twist * u]
    }

    pub fn normal(&self, at: [f64; 2], spacing: [f64; 2]) -> [f64; 3] {
        let rise = self.rise(at);
        let [x, z] = [0, 1].map(|axis| rise[axis] / spacing[axis]);
        let length = (x * x + 1.0 + z * z).sqrt();
        // Adding zero turns -0 into 0.
        [-x / length + 0.0, 1.0 / length, -z / length + 0.0]
    }
}

impl Terrain {
    /// The world's y of the ground at (x, z), or `None` off the terrain or in a hole.
    pub fn height_at(&self, x: f64, z: f64) -> Option<f64> {
        let (patch, at) = self.patch_at(x, z)?;
        Some(patch.height(at))
    }

    /// The ground's unit normal at (x, z), or `None` off the terrain or in a hole.
    pub fn normal_at(&self, x: f64, z: f64) -> Option<[f64; 3]> {
        let (patch, at) = self.patch_at(x, z)?;
        Some(patch.normal(at, self.layout().settings().spacing))
    }

    /// A layer's bilinear weight at (x, z), from 0 to 1, or `None` off the terrain or if there is no such
    /// layer. Holes keep their weights.
    pub fn weight_at(&self, layer: usize, x: f64, z: f64) -> Option<f32> {
        let settings = self.layout().settings();
        settings.layers.get(layer)?;
        let (tile, quad, at) = self.locate(x, z)?;
        let Some(weights) = tile.layer(layer) else { return Some(0.0) };

        let detail = settings.detail as i32;
        let fine = at.map(|share| share * f64::from(detail));
        let step = fine.map(|fine| (fine as i32).min(detail - 1));
        let [x, z] = [0, 1].map(|axis| quad[axis] * detail + step[axis]);
        let [u, v] = [0, 1].map(|axis| fine[axis] - f64::from(step[axis]));
        let held = tile.rect().refined(settings.detail);
        let [near, far] = [z, z + 1].map(|z| {
            let [left, right] = [x, x + 1].map(|x| f64::from(weights[held.sample_index([x, z])]));
            left + (right - left) * u
        });
        Some(((near + (far - near) * v) / 255.0) as f32)
    }

    fn patch_at(&self, x: f64, z: f64) -> Option<(Patch, [f64; 2])> {
        let (tile, quad, at) = self.locate(x, z)?;
        (!tile.is_hole(quad)).then(|| (Patch::at(tile, quad, at), at))
    }

    /// The tile and quad under a point, and its place in the quad. The terrain's edges belong to it.
    fn locate(&self, x: f64, z: f64) -> Option<(&Tile, [i32; 2], [f64; 2])> {
        if !(x.is_finite() && z.is_finite()) {
            return None;
        }
        let grid = self.layout().to_grid([x, z]);
        let nudges = [0.0, -EDGE, EDGE];
        nudges.into_iter().flat_map(|z| nudges.map(|x| [x, z])).find_map(|nudge| {
            let quad = [0, 1].map(|axis| (grid[axis] + nudge[axis]).floor() as i32);
            let tile =
                self.get_tile(self.layout().tile_of(quad)).filter(|tile| tile.rect().contains(quad))?;
            Some((tile, quad, [0, 1].map(|axis| (grid[axis] - f64::from(quad[axis])).clamp(0.0, 1.0))))
        })
    }
}
