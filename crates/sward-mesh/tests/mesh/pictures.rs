//! Impostors and silhouettes of a shape whose pictures are known.

use sward_mesh::{Builtin, Impostor, Material, Mesh, Part, Silhouette, Vertex};

/// An upright wall that faces +z, 2 m wide and 1 m tall. It is black at its foot, and red at its top.
fn wall(double_sided: bool) -> Mesh {
    let corners = [[-1.0, 0.0], [1.0, 0.0], [1.0, 1.0], [-1.0, 1.0]]
        .map(|[x, y]| Vertex { color: [y, 0.0, 0.0, 1.0], ..Vertex::new([x, y, 0.0], [0.0, 0.0, 1.0]) });
    let mut material = Material::default();
    material.double_sided = double_sided;
    Mesh::new(vec![Part::new(corners.to_vec(), vec![0, 1, 2, 0, 2, 3], material).unwrap()])
}

#[track_caller]
fn assert_near(value: f32, expected: f32) {
    assert!((value - expected).abs() <= 0.03 * expected.max(1.0), "{value} is not {expected}");
}

#[test]
fn a_silhouette_has_the_mean_area_and_the_colours_of_a_turning_wall() {
    let silhouette = Silhouette::of(&wall(true));
    // The mean of |cos| is 2 / π.
    let side = 2.0 * std::f32::consts::FRAC_2_PI;
    assert_near(silhouette.areas[0], side);
    assert_near(silhouette.areas[1], side * 30_f32.to_radians().cos());
    assert_near(silhouette.areas[2], 0.0);
    assert_near(silhouette.colors[0][0], 0.5);
    assert_near(silhouette.rise[0], 0.5);
    assert_near(silhouette.height, 1.0);
}

#[test]
fn an_impostor_shows_a_one_sided_wall_only_from_the_front() {
    let impostor = Impostor::bake(&wall(false), 32);
    let pixels = impostor.colors().len() / (Impostor::AZIMUTHS * Impostor::ELEVATIONS) as usize;
    let whole =
        |column: u32| (Impostor::ELEVATIONS / 2 * Impostor::AZIMUTHS + column + 1) as usize * pixels - 1;
    let [width, height, _] = impostor.radii().map(|radius| 2.0 * radius);
    let alpha = f32::from(impostor.colors()[whole(0)][3]) / 255.0;
    assert_near(alpha, 2.0 / (width * height));
    assert_near(f32::from(impostor.surfaces()[whole(0)][2]) / 127.0, alpha);
    assert_eq!(impostor.colors()[whole(Impostor::AZIMUTHS / 2)], [0; 4]);
}

#[test]
fn a_mesh_with_no_parts_shows_nothing() {
    let empty = Mesh::new(Vec::new());
    assert_eq!(Silhouette::of(&empty).areas, [0.0; 3]);
    assert!(Impostor::bake(&empty, 0).colors().iter().all(|&pixel| pixel == [0; 4]));
}

#[test]
fn every_lod_of_the_tuft_is_as_bright_as_the_finest() {
    let [finest, coarser @ ..] = [0, 1, 2].map(|lod| Silhouette::of(&Builtin::Tuft.mesh(lod)).brightness);
    assert!(coarser.iter().all(|lod| (lod / finest - 1.0).abs() < 0.1), "{coarser:?} is not {finest}");
}
