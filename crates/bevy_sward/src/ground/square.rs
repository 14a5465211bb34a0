//! Divides a terrain into squares that grow with the distance from the viewers.

use bevy::math::{DVec2, DVec3, I64Vec2, IVec2, Vec3Swizzles};
use sward_runtime::{Rect, Terrain};

/// Cells along a square's side.
pub const CELLS: i64 = 64;
/// A square is divided while a viewer is nearer than so many times its side.
const NEAR: f64 = 1.5;

/// A node of a quadtree that is anchored to sample (0, 0).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Square {
    /// Its first sample.
    pub corner: I64Vec2,
    /// The quads along a side of each cell: a power of two.
    pub step: i64,
}

impl Square {
    /// Squares that cover all of the terrain's tiles, with no overlap.
    pub fn around(terrain: &Terrain, viewers: &[[f64; 3]]) -> Vec<Self> {
        let Some(extent) = terrain.extent() else { return Vec::new() };
        let [width, depth] = extent.size();
        let side = (u64::from(width.max(depth)).next_power_of_two() as i64).max(CELLS);
        let corner = IVec2::from(extent.min).as_i64vec2().div_euclid(I64Vec2::splat(side)) * side;
        let mut open = Vec::from(Self { corner, step: 2 * side / CELLS }.quarters());
        let mut chosen = Vec::new();
        while let Some(square) = open.pop() {
            if terrain.tiles_over(square.quads()).next().is_none() {
                continue;
            }
            if square.step > 1 && viewers.iter().any(|&viewer| square.is_near(terrain, viewer)) {
                open.extend(square.quarters());
            } else {
                chosen.push(square);
            }
        }
        chosen
    }

    pub fn quads(self) -> Rect {
        self.with_margin(0)
    }

    /// The quads that its heights and its normals depend on.
    pub fn reads(self) -> Rect {
        self.with_margin(self.step + 1)
    }

    fn with_margin(self, margin: i64) -> Rect {
        let limit = I64Vec2::splat(Rect::LIMIT.into());
        let corners = [self.corner - margin, self.corner + CELLS * self.step + margin];
        let [min, max] = corners.map(|corner| corner.clamp(-limit, limit).as_ivec2().into());
        Rect::new(min, max)
    }

    fn quarters(self) -> [Self; 4] {
        let step = self.step / 2;
        let quarter = |offset: I64Vec2| Self { corner: self.corner + offset * CELLS * step, step };
        [I64Vec2::ZERO, I64Vec2::X, I64Vec2::Y, I64Vec2::ONE].map(quarter)
    }

    /// By the distance on the map.
    fn is_near(self, terrain: &Terrain, viewer: [f64; 3]) -> bool {
        let Rect { min, max } = self.quads();
        let [min, max] = [min, max].map(|sample| DVec2::from(terrain.layout().sample_position(sample)));
        let viewer = DVec3::from(viewer).xz();
        viewer.distance(viewer.max(min).min(max)) < NEAR * (max - min).max_element()
    }
}
