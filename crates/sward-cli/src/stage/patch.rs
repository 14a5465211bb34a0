//! One square of the ground's quadtree, sampled into a small mesh and two textures.

use glam::{DVec2, DVec3, Vec3};
use sward_files::Palette;
use sward_mesh::linear_to_srgb;
use sward_runtime::terrain::{Rect, Surface, Terrain};

/// Cells along a side of the mesh.
pub const CELLS: usize = 32;
/// Cells along a side of the textures. The samples between vertices measure the mesh's error.
pub const TEXELS: usize = 2 * CELLS;

/// A square of `2^level` quads a side, counted from the terrain's first corner. Below level 5 a cell is
/// smaller than a quad, which a bilinear surface needs where its quads are large.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Square {
    pub level: i32,
    pub index: [i64; 2],
}

impl Square {
    pub fn root(extent: Rect) -> Self {
        let [x, z] = extent.size();
        Self { level: u64::from(x.max(z)).next_power_of_two().ilog2() as i32, index: [0; 2] }
    }

    pub fn quads(self) -> f64 {
        2f64.powi(self.level)
    }

    /// Its first corner, in quads.
    pub fn corner(self, extent: Rect) -> DVec2 {
        DVec2::from(extent.min.map(f64::from))
            + DVec2::from(self.index.map(|index| index as f64)) * self.quads()
    }

    pub fn children(self, extent: Rect) -> impl Iterator<Item = Self> {
        let [x, z] = self.index.map(|index| index * 2);
        [[x, z], [x + 1, z], [x, z + 1], [x + 1, z + 1]]
            .into_iter()
            .map(move |index| Self { level: self.level - 1, index })
            .filter(move |child| child.corner(extent).cmplt(extent.max.map(f64::from).into()).all())
    }

    /// The quads that its samples and their normals depend on.
    pub fn reads(self, extent: Rect) -> Rect {
        let margin = self.quads() / TEXELS as f64 + 2.0;
        let corner = self.corner(extent);
        Rect::new(
            (corner - margin).floor().as_ivec2().into(),
            (corner + self.quads() + margin).ceil().as_ivec2().into(),
        )
    }
}

pub struct Patch {
    /// The world's lowest and highest corners. Vertices are relative to the lowest.
    pub bounds: [DVec3; 2],
    /// The most that the mesh was found to stray from the ground, in metres.
    pub error: f64,
    /// Position, then texel. The outermost ring hangs down as a skirt over cracks between levels.
    pub vertices: Vec<[f32; 5]>,
    pub colors: Vec<[u8; 4]>,
    pub normals: Vec<[u8; 4]>,
}

/// Reads the terrain by grid coordinates, clamped to its extent.
struct Grid<'a> {
    terrain: &'a Terrain,
    extent: Rect,
}

impl Grid<'_> {
    fn clamp(&self, at: DVec2) -> DVec2 {
        at.clamp(self.extent.min.map(f64::from).into(), self.extent.max.map(f64::from).into())
    }

    fn world(&self, at: DVec2) -> DVec2 {
        let settings = self.terrain.layout().settings();
        DVec2::new(settings.origin[0], settings.origin[2]) + self.clamp(at) * DVec2::from(settings.spacing)
    }

    fn ground(&self, at: DVec2) -> Option<f64> {
        let world = self.world(at);
        self.terrain.height_at(world.x, world.y)
    }

    /// Holes have heights too, which the cells around them need.
    fn height(&self, at: DVec2) -> f64 {
        self.ground(at).unwrap_or_else(|| {
            let quad = self.clamp(at).floor().as_ivec2();
            let t = self.clamp(at) - quad.as_dvec2();
            let corners =
                self.terrain.read_heights(Rect::new(quad.into(), (quad + 1).into())).unwrap_or_default();
            let weights = [(1.0 - t.x) * (1.0 - t.y), t.x * (1.0 - t.y), (1.0 - t.x) * t.y, t.x * t.y];
            let metres = corners.into_iter().map(|height| self.terrain.layout().height_to_metres(height));
            metres.zip(weights).map(|(metres, weight)| metres * weight).sum()
        })
    }
}

impl Patch {
    pub fn new(terrain: &Terrain, extent: Rect, palette: &Palette, square: Square) -> Self {
        let grid = Grid { terrain, extent };
        let (corner, step) = (square.corner(extent), square.quads() / TEXELS as f64);
        let at = |[x, z]: [usize; 2]| corner + DVec2::new(x as f64, z as f64) * step;
        let texels = || (0..=TEXELS).flat_map(|z| (0..=TEXELS).map(move |x| [x, z]));
        let heights: Vec<f64> = texels().map(|texel| grid.height(at(texel))).collect();
        let height = |[x, z]: [usize; 2]| heights[z * (TEXELS + 1) + x];

        let normal = |texel: [usize; 2]| {
            // Differences span at least two quads, so that shading is smooth across them.
            let [x, z] = [0, 1].map(|axis| {
                let ends = [-1, 1].map(|side: isize| {
                    let there = at(texel) + DVec2::AXES[axis] * (step.max(1.0) * side as f64);
                    let mut next = texel;
                    next[axis] = texel[axis].wrapping_add_signed(side);
                    let known = step >= 1.0 && next[axis] <= TEXELS;
                    (grid.world(there)[axis], if known { height(next) } else { grid.height(there) })
                });
                (ends[0].1 - ends[1].1) / (ends[1].0 - ends[0].0).max(1e-9)
            });
            DVec3::new(x, 1.0, z).normalize().as_vec3()
        };
        let (colors, normals) = texels()
            .map(|texel| {
                let normal = normal(texel);
                let color = Vec3::from(palette.color(terrain, grid.world(at(texel)).into(), normal.y));
                let solid = grid.ground(at(texel) + step / 2.0).is_some();
                (bytes(color.map(linear_to_srgb), solid), bytes(normal * 0.5 + 0.5, true))
            })
            .unzip();

        let flipped = is_flipped(terrain);
        let error = texels()
            .filter(|&texel| grid.clamp(at(texel) + step) == at(texel) + step)
            .map(|[x, z]| {
                // A texel between vertices lies halfway along an edge or a diagonal of the mesh.
                let ([x0, x1], [z0, z1]) = ([x - x % 2, x + x % 2], [z - z % 2, z + z % 2]);
                let ends = if flipped { [[x1, z0], [x0, z1]] } else { [[x0, z0], [x1, z1]] };
                (height([x, z]) - (height(ends[0]) + height(ends[1])) / 2.0).abs()
            })
            .fold(0.0, f64::max);
        let (low, high) =
            heights.iter().fold((f64::MAX, f64::MIN), |(low, high), &y| (low.min(y), high.max(y)));
        let [first, last] = [[0; 2], [TEXELS; 2]].map(|texel| grid.world(at(texel)));
        let bounds = [DVec3::new(first.x, low, first.y), DVec3::new(last.x, high, last.y)];

        let skirt = 4.0 * error + first.distance(last) / 100.0;
        let ring = |index: usize| 2 * index.saturating_sub(1).min(CELLS);
        let vertices = (0..CELLS + 3)
            .flat_map(|z| (0..CELLS + 3).map(move |x| [x, z]))
            .map(|vertex| {
                let texel = vertex.map(ring);
                let hangs = vertex.iter().any(|&index| index == 0 || index == CELLS + 2);
                let y = height(texel) - low - if hangs { skirt } else { 0.0 };
                let (place, texel) = (grid.world(at(texel)) - first, (grid.clamp(at(texel)) - corner) / step);
                [place.x, y, place.y, texel.x, texel.y].map(|value| value as f32)
            })
            .collect();
        Self { bounds, error, vertices, colors, normals }
    }
}

/// The world's x and z of each texel of a square.
pub fn places(terrain: &Terrain, extent: Rect, square: Square) -> Vec<[f64; 2]> {
    let grid = Grid { terrain, extent };
    let (corner, step) = (square.corner(extent), square.quads() / TEXELS as f64);
    let texels = (0..=TEXELS).flat_map(|z| (0..=TEXELS).map(move |x| DVec2::new(x as f64, z as f64)));
    texels.map(|texel| grid.world(corner + texel * step).into()).collect()
}

fn is_flipped(terrain: &Terrain) -> bool {
    terrain.layout().settings().surface == Surface::TrianglesFlipped
}

/// The triangles of every patch, cut along the same diagonal as the terrain's quads.
pub fn indices(terrain: &Terrain) -> Vec<u16> {
    let side = CELLS as u16 + 3;
    let cell = if is_flipped(terrain) {
        [0, side, 1, 1, side, side + 1]
    } else {
        [0, side, side + 1, 0, side + 1, 1]
    };
    (0..side - 1)
        .flat_map(|z| (0..side - 1).flat_map(move |x| cell.map(|corner| z * side + x + corner)))
        .collect()
}

pub fn bytes(value: Vec3, opaque: bool) -> [u8; 4] {
    value.extend(opaque.into()).to_array().map(|channel| (channel * 255.0 + 0.5) as u8)
}
