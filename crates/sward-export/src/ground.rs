//! The terrain as meshes.

use std::io;

use glam::{DVec3, Vec3, Vec4};
use sward_mesh::{Material, Part, Vertex};
use sward_runtime::terrain::{Rect, Surface};

use super::Source;

/// Quads along a patch's side: few enough for 16-bit indices, and for f32 positions to stay exact.
const PATCH_QUADS: i32 = 254;
/// The linear colour of ground that the scene gives none.
const BARE: Vec3 = Vec3::new(0.2, 0.17, 0.1);

/// A square of the ground.
pub struct Patch {
    pub name: String,
    /// The world position that the vertices are measured from.
    pub origin: DVec3,
    pub part: Part,
}

/// The quads that an export's ground covers; `None` if it has no ground.
pub fn quads(source: &Source) -> Option<Rect> {
    source.quads().filter(|_| source.settings.with_terrain)
}

/// Builds the ground one patch at a time, leaving out the holes.
pub fn for_each_patch(source: &Source, mut visit: impl FnMut(Patch) -> io::Result<()>) -> io::Result<()> {
    let Some(quads) = quads(source) else { return Ok(()) };
    let starts = |axis: usize| (quads.min[axis]..quads.max[axis]).step_by(PATCH_QUADS as usize).enumerate();
    for (row, z) in starts(1) {
        for (column, x) in starts(0) {
            let max = [x + PATCH_QUADS.min(quads.max[0] - x), z + PATCH_QUADS.min(quads.max[1] - z)];
            let rect = Rect { min: [x, z], max };
            let indices = triangles(source, rect);
            if indices.is_empty() {
                continue;
            }
            let corner = source.sample_position(rect.min);
            let origin = DVec3::new(corner.x, source.anchor().y, corner.y);
            let part = Part::new(vertices(source, rect, origin)?, indices, material(source))
                .map_err(io::Error::other)?;
            visit(Patch { name: format!("ground_{column}_{row}"), origin, part })?;
        }
    }
    Ok(())
}

/// Where the scene gives colours, the vertices carry them.
fn material(source: &Source) -> Material {
    let mut material = Material::new("ground");
    if source.scene.colors.is_empty() {
        material.base_color = BARE.extend(1.0).into();
    }
    material
}

fn triangles(source: &Source, rect: Rect) -> Vec<u32> {
    let flipped = source.terrain().layout().settings().surface == Surface::TrianglesFlipped;
    let [columns, rows] = rect.size();
    let mut indices = Vec::new();
    for row in 0..rows {
        for column in 0..columns {
            let quad = [rect.min[0] + column as i32, rect.min[1] + row as i32];
            let centre = source.sample_position(quad).midpoint(source.sample_position(quad.map(|n| n + 1)));
            if source.terrain().height_at(centre.x, centre.y).is_none() {
                continue;
            }
            let a = row * (columns + 1) + column;
            let [b, c, d] = [a + 1, a + columns + 1, a + columns + 2];
            indices.extend(if flipped { [a, c, b, b, c, d] } else { [a, c, d, a, d, b] });
        }
    }
    indices
}

fn vertices(source: &Source, rect: Rect, origin: DVec3) -> io::Result<Vec<Vertex>> {
    let terrain = source.terrain();
    let extent = terrain.extent().unwrap_or(rect);
    // A margin of one sample gives neighbouring patches the same normals along their seam.
    let read = rect.grown(1).intersection(extent).unwrap_or(rect);
    let heights = terrain.read_heights(read).map_err(io::Error::other)?;
    let point = |x: i32, z: i32| {
        let [x, z] = [x.clamp(read.min[0], read.max[0]), z.clamp(read.min[1], read.max[1])];
        let index = (z - read.min[1]) as usize * (read.size()[0] as usize + 1) + (x - read.min[0]) as usize;
        let place = source.sample_position([x, z]);
        DVec3::new(place.x, terrain.layout().height_to_metres(heights[index]), place.y) - origin
    };
    let share = |sample: i32, axis: usize| (sample - extent.min[axis]) as f32 / extent.size()[axis] as f32;
    let color = |sample: [i32; 2]| {
        if source.scene.colors.is_empty() {
            return Vec4::ONE;
        }
        let painted = Vec4::from(source.scene.colors.at(terrain, source.sample_position(sample).into()));
        painted + BARE.extend(1.0) * (1.0 - painted.w)
    };

    let samples = (rect.min[1]..=rect.max[1]).flat_map(|z| (rect.min[0]..=rect.max[0]).map(move |x| (x, z)));
    let vertex = |(x, z)| {
        let normal = (point(x, z + 1) - point(x, z - 1)).cross(point(x + 1, z) - point(x - 1, z));
        let normal = normal.as_vec3().normalize_or(Vec3::Y);
        Vertex {
            uv: [share(x, 0), share(z, 1)],
            color: color([x, z]).into(),
            ..Vertex::new(point(x, z).as_vec3().into(), normal.into())
        }
    };
    Ok(samples.map(vertex).collect())
}
