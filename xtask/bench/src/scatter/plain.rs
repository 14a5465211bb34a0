//! The plain port, which sward is measured against: one sequential generator for each component, a matrix for
//! each plant, and then a tree by median splits. It reuses its buffers, as sward does.

use super::suite::{Suite, share};
use super::workload::{Component, METRES_PER_STEP, QUADS, SAMPLES, SCALE, Workload};
use anyhow::Result;
use glam::{Mat4, Quat, Vec3};
use rand_pcg::{Pcg32, rand_core::Rng};
use std::hint::black_box;

const LEAF_PLANTS: usize = 256;

pub fn add_rows<'a>(suite: &mut Suite<'a>, workload: &'a Workload, threads: usize) -> Result<()> {
    let mut add = |name: &str, about, threads, with_tree| {
        suite.add(name, about, || {
            let mut workers: Vec<(Vec<Mat4>, MedianTree)> =
                (0..threads).map(|_| Default::default()).collect();
            Ok(move |_: &mut _| {
                Ok(share(&mut workers, workload.components.iter(), |(plants, tree), component| {
                    // Workers' vectors lie side by side, so pushing in place would share a cache line.
                    let (mut own_plants, mut own_tree) = (std::mem::take(plants), std::mem::take(tree));
                    scatter(component, workload.density, &mut own_plants);
                    if with_tree {
                        own_tree.build(&own_plants);
                    }
                    (*plants, *tree) = black_box((own_plants, own_tree));
                    plants.len()
                }))
            })
        })
    };
    add("plain_scatter", "the plain port without its tree", 1, false)?;
    add("plain_scatter_and_tree", "the plain port: a matrix for each plant, median splits", 1, true)?;
    if threads > 1 {
        add(&format!("plain_{threads}_threads"), "a copy of the plain port on each thread", threads, true)?;
    }
    Ok(())
}

/// A uniform draw from 0 to 1.
#[inline]
pub fn unit(random: &mut Pcg32) -> f32 {
    (random.next_u32() >> 8) as f32 * (1.0 / 16_777_216.0)
}

/// Replaces `plants` with the component's, placed from its corner.
pub fn scatter(component: &Component, density: f64, plants: &mut Vec<Mat4>) {
    plants.clear();
    let [x, z] = component.corner.map(|sample| sample as u64);
    let random = &mut Pcg32::new(x << 32 | z, 0);
    let cells = (QUADS as f64 * density.sqrt()).round().max(1.0) as u32;
    let cell_size = QUADS as f32 / cells as f32;
    for row in 0..cells {
        for column in 0..cells {
            let x = (column as f32 + unit(random)) * cell_size;
            let z = (row as f32 + unit(random)) * cell_size;
            let (quad_x, quad_z) = ((x as u32).min(QUADS as u32 - 1), (z as u32).min(QUADS as u32 - 1));
            let (u, v) = (x - quad_x as f32, z - quad_z as f32);
            let near = quad_z as usize * SAMPLES + quad_x as usize;
            let corners = [near, near + 1, near + SAMPLES, near + SAMPLES + 1];
            let bilinear = |[a, b, c, d]: [f32; 4]| mix(mix(a, b, u), mix(c, d, u), v);

            let chance = bilinear(corners.map(|at| f32::from(component.mask[at]))) * (1.0 / 255.0);
            if chance > 0.0 && unit(random) <= chance {
                let heights @ [a, b, c, d] =
                    corners.map(|at| f32::from(component.heights[at]) * METRES_PER_STEP);
                let normal = Vec3::new(mix(a - b, c - d, v), 1.0, mix(a - c, b - d, u)).normalize();
                let yaw = Quat::from_rotation_y(unit(random) * std::f32::consts::TAU);
                plants.push(Mat4::from_scale_rotation_translation(
                    Vec3::splat(mix(SCALE[0], SCALE[1], unit(random))),
                    tilt_to(normal) * yaw,
                    Vec3::new(x, bilinear(heights), z),
                ));
            }
        }
    }
}

/// The shortest turn from up to a normal. `Quat::from_rotation_arc` is inlined only with link-time optimisation, and the
/// call would slow the baseline and so flatter sward.
fn tilt_to(normal: Vec3) -> Quat {
    Quat::from_vec4(Vec3::Y.cross(normal).extend(1.0 + normal.y)).normalize()
}

fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

#[derive(Default)]
pub struct MedianTree {
    /// Each plant's position, and its index before sorting.
    points: Vec<(Vec3, u32)>,
    boxes: Vec<[Vec3; 2]>,
    sorted: Vec<Mat4>,
}

impl MedianTree {
    pub fn build(&mut self, plants: &[Mat4]) {
        self.points.clear();
        self.points.extend(plants.iter().map(|plant| plant.w_axis.truncate()).zip(0..));
        self.boxes.clear();
        halve(&mut self.points, &mut self.boxes);
        self.sorted.clear();
        self.sorted.extend(self.points.iter().map(|&(_, index)| plants[index as usize]));
    }
}

fn halve(points: &mut [(Vec3, u32)], boxes: &mut Vec<[Vec3; 2]>) {
    let (mut min, mut max) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    for &(point, _) in points.iter() {
        (min, max) = (min.min(point), max.max(point));
    }
    boxes.push([min, max]);
    if points.len() <= LEAF_PLANTS {
        return;
    }
    let (longest, median) = ((max - min).max_position(), points.len() / 2);
    points.select_nth_unstable_by(median, |(a, _), (b, _)| a[longest].total_cmp(&b[longest]));
    halve(&mut points[..median], boxes);
    halve(&mut points[median..], boxes);
}
