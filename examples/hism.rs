//! `sward-hism` alone, over a host's own instances: build a tree, cull it for a camera, and pick with a ray.

use glam::dcamera::rh::{proj::directx, view::look_at_mat4};
use glam::{DVec3, Vec3};
use sward_hism::{Bounds, Distances, Scratch, Tree, TreeError, View, frustum_planes};

/// The box of a rock's mesh, around its position.
const MESH: Bounds = [[-0.5, 0.0, -0.5], [0.5, 0.8, 0.5]];
/// Where the rocks' own space lies in the world. Their f32 positions stay small, however far out that is.
const ORIGIN: DVec3 = DVec3::new(500_000.0, 0.0, -2_000_000.0);

#[derive(Clone, Copy)]
struct Rock {
    position: Vec3,
    /// Rocks of high rank vanish first with distance.
    rank: u8,
}

impl Rock {
    fn bounds(&self) -> Bounds {
        MESH.map(|corner| (self.position + Vec3::from(corner)).into())
    }
}

fn main() -> Result<(), TreeError> {
    // A sunflower spiral: even on the ground, but in no useful order.
    let spiral = |index: u32| {
        let (sin, cos) = (f64::from(index) * 2.399_963_229_728_653).sin_cos();
        Rock { position: (DVec3::new(cos, 0.0, sin) * f64::from(index).sqrt()).as_vec3(), rank: index as u8 }
    };
    let rocks: Vec<Rock> = (0..100_000).map(spiral).collect();

    // The tree chooses the order, and each leaf is then sorted by rank, so that thinning keeps a prefix.
    let (mut tree, mut scratch) = (Tree::default(), Scratch::default());
    let order = tree.build(&rocks.iter().map(Rock::bounds).collect::<Vec<_>>(), &mut scratch);
    let mut rocks: Vec<Rock> = order.iter().map(|&old| rocks[old as usize]).collect();
    for leaf in tree.leaves() {
        rocks[leaf.start as usize..leaf.end as usize].sort_by_key(|rock| rock.rank);
    }
    tree.validate_instances(rocks.iter().map(Rock::bounds))?;
    println!(
        "{} rocks in {} leaves, under a tree of {} bytes",
        tree.len(),
        tree.leaves().count(),
        tree.bytes()
    );

    let eye = ORIGIN + DVec3::new(0.0, 1.7, 0.0);
    let projection = directx::perspective_infinite_reverse(60_f64.to_radians(), 16.0 / 9.0, 0.1);
    let planes =
        frustum_planes((projection * look_at_mat4(eye, eye + DVec3::X, DVec3::Y)).to_cols_array_2d());
    let distances = Distances::new(&[40.0, 120.0], Some([200.0, 300.0])).with_reach(MESH);
    let (mut draws, mut drawn) = ([0; 3], [0; 3]);
    tree.cull(
        &View::new(&planes, eye.into()),
        ORIGIN.into(),
        &distances,
        |index| (rocks[index as usize].position.into(), rocks[index as usize].rank),
        |range, lod| {
            // A renderer would issue one instanced draw of this LOD's mesh over `range`.
            draws[lod] += 1;
            drawn[lod] += range.len();
        },
    );
    for (lod, (draws, drawn)) in draws.iter().zip(drawn).enumerate() {
        println!("LOD {lod}: {drawn} rocks in {draws} draws");
    }

    // A query gives whole leaves, and the host tests their instances exactly.
    let from = rocks[54_321].position + Vec3::Y * 10.0;
    let mut candidates = Vec::new();
    tree.query_ray(from.into(), [0.0, -1.0, 0.0], 20.0, |range| candidates.extend(range));
    let is_below =
        |&&index: &&u32| (rocks[index as usize].position - from).with_y(0.0).abs().max_element() <= 0.5;
    let hits: Vec<_> = candidates.iter().filter(is_below).collect();
    println!("A ray straight down has {} candidates, and hits {hits:?}", candidates.len());
    assert!(hits.contains(&&54_321));
    Ok(())
}
