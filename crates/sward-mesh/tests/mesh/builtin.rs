//! What hosts rely on in the built-in plants.

use glam::Vec3;
use sward_mesh::{Builtin, Mesh, Part};

fn every_mesh() -> impl Iterator<Item = (Builtin, Mesh)> {
    Builtin::ALL.iter().flat_map(|&plant| (0..Builtin::LODS).map(move |lod| (plant, plant.mesh(lod))))
}

fn triangles(mesh: &Mesh) -> usize {
    mesh.parts().iter().map(|part| part.indices().len() / 3).sum()
}

#[test]
fn names_lead_back_to_their_plants() {
    for &plant in Builtin::ALL {
        assert_eq!(Builtin::from_name(plant.name()), Some(plant));
    }
    assert_eq!(Builtin::from_name("cactus"), None);
}

#[test]
fn each_lod_has_far_fewer_triangles_and_about_the_same_height() {
    for &plant in Builtin::ALL {
        for lod in 1..Builtin::LODS {
            let (finer, coarser) = (plant.mesh(lod - 1), plant.mesh(lod));
            assert!(triangles(&coarser) * 3 <= triangles(&finer) * 2, "{plant:?} {lod}");
            let ratio = coarser.bounds()[1][1] / finer.bounds()[1][1];
            assert!((0.8..1.2).contains(&ratio), "{plant:?} {lod}: {ratio}");
        }
        assert_eq!(plant.mesh(usize::MAX), plant.mesh(Builtin::LODS - 1));
    }
}

#[test]
fn plants_are_rooted_below_the_ground_and_have_unit_normals() {
    for (plant, mesh) in every_mesh() {
        assert!(mesh.bounds()[0][1] < -0.02, "{plant:?}");
        for vertex in mesh.parts().iter().flat_map(Part::vertices) {
            assert!(Vec3::from(vertex.normal).is_normalized(), "{plant:?}: {vertex:?}");
        }
    }
}

#[test]
fn one_sided_parts_face_the_way_their_normals_point() {
    for (plant, mesh) in every_mesh() {
        for part in mesh.parts().iter().filter(|part| !part.material().double_sided) {
            for triangle in part.indices().chunks(3) {
                let corners = [0, 1, 2].map(|corner| part.vertices()[triangle[corner] as usize]);
                let [a, b, c] = corners.map(|corner| Vec3::from(corner.position));
                let normal: Vec3 = corners.iter().map(|corner| Vec3::from(corner.normal)).sum();
                assert!((b - a).cross(c - a).dot(normal) > 0.0, "{plant:?}");
            }
        }
    }
}

/// Bounds go into baked files, so a platform that makes other vertices would bake other bytes.
#[test]
fn vertices_are_the_same_on_every_platform() {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for (_, mesh) in every_mesh() {
        for &word in mesh.parts().iter().flat_map(|part| bytemuck::cast_slice::<_, u32>(part.vertices())) {
            hash = (hash ^ u64::from(word)).wrapping_mul(0x100_0000_01b3);
        }
    }
    assert_eq!(hash, 11_236_685_172_379_093_549);
}
