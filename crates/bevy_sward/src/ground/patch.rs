//! The mesh of one square of ground.

use bevy::asset::RenderAssetUsages;
use bevy::math::{DVec2, DVec3, I64Vec2, IVec2};
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use sward_runtime::{Rect, Surface, Terrain};
use sward_scene::Palette;

use super::square::{CELLS, Square};

/// Vertices along a side. The outermost ring repeats the one inside it, and hangs down over the cracks between levels.
const SIDE: i64 = CELLS + 3;

pub struct Patch {
    /// The point in the world that its vertices are measured from.
    pub corner: Vec3,
    pub mesh: Mesh,
}

/// Reads the terrain at a square's vertices, which are kept within its extent.
struct Grid<'a> {
    terrain: &'a Terrain,
    extent: Rect,
    square: Square,
}

impl Patch {
    /// `None` if the square is all holes.
    pub fn new(terrain: &Terrain, palette: &Palette, square: Square) -> Option<Self> {
        let grid = Grid { terrain, extent: terrain.extent()?, square };
        let indices = grid.indices();
        if indices.is_empty() {
            return None;
        }
        // Each with a margin of one cell, for the normals.
        let points = Vec::from_iter(pairs(SIDE).map(|vertex| grid.point(vertex - 1)));
        let point = |vertex: I64Vec2| points[index_of(vertex) as usize];
        let corner = point(I64Vec2::ONE).as_vec3();
        let skirt = square.step as f64 * terrain.layout().settings().spacing.into_iter().fold(0.0, f64::max);

        let mut positions = Vec::new();
        let mut normals = Vec::new();
        let mut tangents = Vec::new();
        let mut uvs = Vec::new();
        let mut colors = Vec::new();
        for vertex in pairs(SIDE) {
            let inner = vertex.clamp(I64Vec2::ONE, I64Vec2::splat(SIDE - 2));
            let [along_x, along_z] = I64Vec2::AXES.map(|axis| point(inner + axis) - point(inner - axis));
            let normal = along_z.cross(along_x).normalize_or(DVec3::Y).as_vec3();
            let at = point(inner) - DVec3::Y * if inner == vertex { 0.0 } else { skirt };
            positions.push((at - corner.as_dvec3()).as_vec3());
            normals.push(normal);
            tangents.push(along_x.normalize_or(DVec3::X).as_vec3().extend(1.0));
            uvs.push(at.xz().as_vec2());
            colors.push(Vec3::from(palette.color(terrain, at.xz().into(), normal.y)).extend(1.0));
        }
        let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
            .with_inserted_attribute(Mesh::ATTRIBUTE_TANGENT, tangents)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
            .with_inserted_indices(Indices::U16(indices));
        Some(Self { corner, mesh })
    }
}

impl Grid<'_> {
    /// The sample so many cells from the square's corner.
    fn sample(&self, cells: I64Vec2) -> [i32; 2] {
        let [min, max] = [self.extent.min, self.extent.max].map(|corner| IVec2::from(corner).as_i64vec2());
        (self.square.corner + cells * self.square.step).clamp(min, max).as_ivec2().into()
    }

    fn place(&self, cells: I64Vec2) -> DVec2 {
        self.terrain.layout().sample_position(self.sample(cells)).into()
    }

    fn point(&self, cells: I64Vec2) -> DVec3 {
        let DVec2 { x, y: z } = self.place(cells);
        // A sample at the rim of a hole has a height too.
        let height = self.terrain.height_at(x, z).unwrap_or_else(|| {
            let sample = self.sample(cells);
            let stored = self.terrain.read_heights(Rect::new(sample, sample)).unwrap_or_default();
            self.terrain.layout().height_to_metres(stored.first().copied().unwrap_or(0))
        });
        DVec3::new(x, height, z)
    }

    /// Whether a cell has an area, and ground in its middle.
    fn is_solid(&self, cell: I64Vec2) -> bool {
        let [first, last] = [cell, cell + 1].map(|cells| self.place(cells));
        let middle = first.midpoint(last);
        first.cmplt(last).all() && self.terrain.height_at(middle.x, middle.y).is_some()
    }

    /// Cut along the same diagonal as the terrain's quads.
    fn indices(&self) -> Vec<u16> {
        let corners = match self.terrain.layout().settings().surface {
            Surface::TrianglesFlipped => [[0, 0], [0, 1], [1, 0], [1, 0], [0, 1], [1, 1]],
            _ => [[0, 0], [0, 1], [1, 1], [0, 0], [1, 1], [1, 0]],
        };
        pairs(SIDE - 1)
            .filter(|&cell| self.is_solid((cell - 1).clamp(I64Vec2::ZERO, I64Vec2::splat(CELLS - 1))))
            .flat_map(|cell| corners.map(|corner| index_of(cell + I64Vec2::from(corner))))
            .collect()
    }
}

/// Row by row.
fn pairs(side: i64) -> impl Iterator<Item = I64Vec2> {
    (0..side).flat_map(move |z| (0..side).map(move |x| I64Vec2::new(x, z)))
}

fn index_of(vertex: I64Vec2) -> u16 {
    (vertex.y * SIDE + vertex.x) as u16
}
