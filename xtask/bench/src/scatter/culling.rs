//! Culling the million plants nearest to a camera, by their trees and by a loop over every one.

use super::grow::{Batch, Grower};
use super::suite::Suite;
use super::trees::MILLION;
use super::workload::{self, METRES_PER_STEP, Workload};
use anyhow::Result;
use glam::dcamera::rh::{proj::directx, view::look_to_mat4};
use glam::{DVec3, DVec4, Vec3, Vec4};
use std::f64::consts::{FRAC_PI_2, TAU};
use std::hint::black_box;
use std::ops::Range;
use sward_hism::{Distances, View, frustum_planes};

const LOD: [f32; 2] = [20.0, 45.0];
/// The usual distances, which most of the million lie beyond, and distances that reach about as far as they do.
const NEAR: [f32; 2] = [60.0, 80.0];
const FAR: [f32; 2] = [225.0, 300.0];
/// Metres. No part of a plant is farther from its position.
const RADIUS: f32 = 0.7;
/// The camera turns once around in this many frames.
const FRAMES: usize = 32;

/// An instanced draw: a range of one batch, and its LOD.
type Draw = (Range<u32>, usize);

type Cull = fn(&Batch, &View, [f32; 2], &mut Vec<Draw>);

pub fn add_rows<'a>(suite: &mut Suite<'a>, workload: &'a Workload) -> Result<()> {
    let mut add = |name, about, ends: [f32; 2], cull: Cull| {
        suite.add(name, about, || {
            let [x, z] = workload.quads().map(|metres| metres as f32 / 2.0);
            let eye = Vec3::new(x, f32::from(workload::height(x, z)) * METRES_PER_STEP + 1.7, z).as_dvec3();
            let (batches, mut draws) = (nearest_batches(workload, eye)?, Vec::new());
            let frames: Vec<_> =
                (0..FRAMES).map(|frame| camera(eye, TAU * frame as f64 / FRAMES as f64)).collect();
            let plants: usize = batches.iter().map(|batch| batch.instances.len()).sum();
            Ok(move |_: &mut _| {
                for planes in &frames {
                    for batch in &batches {
                        draws.clear();
                        cull(batch, &View::new(planes, eye.into()), ends, &mut draws);
                        black_box(&draws);
                    }
                }
                Ok(plants * FRAMES)
            })
        })
    };
    add(
        "cull_brute_force",
        "a loop over a million plants, for 32 frames at 90°, seen to 80 m",
        NEAR,
        brute_force,
    )?;
    add("cull_trees", "the same frames, by the trees", NEAR, by_tree)?;
    add("cull_brute_force_far", "the loop, with the plants seen to 300 m", FAR, brute_force)?;
    add("cull_trees_far", "the same frames, by the trees", FAR, by_tree)
}

fn nearest_batches(workload: &Workload, eye: DVec3) -> Result<Vec<Batch>> {
    let mut batches = Vec::new();
    Grower::standard(workload)?.grow(&workload.components, &mut batches)?;
    batches.retain(|batch| !batch.instances.is_empty());
    batches.sort_by_key(|batch| eye.distance(batch.origin.into()) as u32);
    let mut plants = 0;
    batches.retain(|batch| {
        plants += batch.instances.len();
        plants - batch.instances.len() < MILLION
    });
    Ok(batches)
}

fn camera(eye: DVec3, yaw: f64) -> [[f64; 4]; 6] {
    let view = look_to_mat4(eye, DVec3::new(yaw.cos(), 0.0, yaw.sin()), DVec3::Y);
    frustum_planes((directx::perspective(FRAC_PI_2, 1.0, 0.1, 1_000.0) * view).to_cols_array_2d())
}

fn by_tree(batch: &Batch, view: &View, ends: [f32; 2], draws: &mut Vec<Draw>) {
    let distances = Distances::new(&LOD, Some(ends)).with_reach(batch.reach);
    let instance =
        |index: u32| (batch.instances[index as usize].position, batch.instances[index as usize].rank);
    batch.tree.cull(view, batch.origin, &distances, instance, |range, lod| draws.push((range, lod)));
}

/// A fair loop: in f32 and the batch's own space, with no square root, and the cheapest test first.
fn brute_force(batch: &Batch, view: &View, ends: [f32; 2], draws: &mut Vec<Draw>) {
    let origin = DVec3::from(batch.origin);
    let eye = (DVec3::from(view.eye()) - origin).as_vec3();
    let planes: [Vec4; 6] = std::array::from_fn(|index| {
        let plane = DVec4::from(view.planes()[index]);
        plane.with_w(plane.dot(origin.extend(1.0))).as_vec4()
    });
    let distances = Distances::new(&LOD, Some(ends));
    for (instance, index) in batch.instances.iter().zip(0..) {
        let position = Vec3::from(instance.position);
        let squared = position.distance_squared(eye);
        if squared < distances.vanishes_at(instance.rank).powi(2)
            && planes.iter().all(|plane| plane.dot(position.extend(1.0)) >= -RADIUS)
        {
            let lod = LOD.iter().filter(|&start| squared >= start * start).count();
            match draws.last_mut() {
                Some((range, last_lod)) if range.end == index && *last_lod == lod => range.end += 1,
                _ => draws.push((index..index + 1, lod)),
            }
        }
    }
}
