//! The general tree builder beside the plain port's. Each starts from the same plants in its own
//! format, matrices or instances, and ends with a tree and the plants reordered.

use super::plain::{self, MedianTree};
use super::suite::Suite;
use super::workload::{MESH, Workload};
use anyhow::Result;
use glam::{Mat4, Vec4};
use rand_pcg::{Pcg32, rand_core::Rng};
use std::hint::black_box;
use sward_hism::{Bounds, Scratch, Tree};
use sward_scatter::Instance;

/// The size of the rows on trees and culling, unless the workload has fewer plants.
pub const MILLION: usize = 1_000_000;

pub fn add_rows<'a>(suite: &mut Suite<'a>, workload: &'a Workload) -> Result<()> {
    for (suffix, is_shuffled) in [("", false), ("_shuffled", true)] {
        let about = |in_order| if is_shuffled { "the same, from plants in random order" } else { in_order };
        suite.add(&format!("tree_plain{suffix}"), about("one tree by median splits"), || {
            let (plants, mut tree) = (plants(workload, is_shuffled), MedianTree::default());
            Ok(move |_: &mut _| {
                black_box(&mut tree).build(&plants);
                Ok(plants.len())
            })
        })?;
        suite.add(&format!("tree_general{suffix}"), about("one tree by sward's general builder"), || {
            let plants: Vec<_> = plants(workload, is_shuffled).iter().map(instance).collect();
            let (mut tree, mut scratch) = (Tree::default(), Scratch::default());
            let (mut boxes, mut sorted) = (Vec::new(), Vec::new());
            Ok(move |_: &mut _| {
                boxes.clear();
                boxes.extend(plants.iter().map(|plant| bounds(plant.position)));
                sorted.clear();
                sorted.extend(tree.build(&boxes, &mut scratch).iter().map(|&index| plants[index as usize]));
                Ok(black_box((&tree, &sorted)).1.len())
            })
        })?;
    }
    Ok(())
}

/// The median-split tree bounds positions only, so turning the mesh's box would be work that it does not do.
pub fn bounds([x, y, z]: [f32; 3]) -> Bounds {
    let corner = |corner: [f32; 3]| [x + corner[0], y + corner[1], z + corner[2]];
    [corner(MESH[0]), corner(MESH[1])]
}

fn instance(plant: &Mat4) -> Instance {
    let (scale, rotation, position) = plant.to_scale_rotation_translation();
    Instance::new(position.into(), 0, rotation.into(), scale.into(), 0, 0)
}

/// The plain port's first million plants, in world space.
fn plants(workload: &Workload, is_shuffled: bool) -> Vec<Mat4> {
    let of_component = |component| {
        let mut plants = Vec::new();
        plain::scatter(component, workload.density, &mut plants);
        let [x, z] = component.corner.map(|sample| sample as f32);
        plants.iter_mut().for_each(|plant| plant.w_axis += Vec4::new(x, 0.0, z, 0.0));
        plants
    };
    let mut plants: Vec<_> = workload.components.iter().flat_map(of_component).take(MILLION).collect();
    if is_shuffled {
        let mut random = Pcg32::new(2, 0);
        (1..plants.len()).rev().for_each(|last| plants.swap(last, random.next_u32() as usize % (last + 1)));
    }
    plants
}
