use proptest::prelude::*;
use sward_terrain::{Rect, Surface, Terrain};

use crate::{hash, quads, samples, seeded, small_tiles};

const EXTENT: Rect = Rect::new([-20, -9], [17, 16]);
const ORIGIN: [f64; 3] = [5e6, 100.0, -5e6];
const SPACING: [f64; 2] = [0.7, 1.3];

fn rough(surface: Surface, seed: u64) -> Terrain {
    let layout = small_tiles(|settings| {
        (settings.origin, settings.spacing, settings.surface) = (ORIGIN, SPACING, surface);
        (settings.height_range, settings.detail) = ([-1.0, 3.0], 4);
    });
    Terrain::from_heights(layout, EXTENT, &Vec::from_iter(samples(EXTENT, 1).map(|at| hash(seed, at))))
        .unwrap()
}

fn world([column, row]: [f64; 2]) -> [f64; 2] {
    [ORIGIN[0] + column * SPACING[0], ORIGIN[2] + row * SPACING[1]]
}

/// The sum of each nearby sample's value times its hat function.
fn interpolate(surface: Surface, at: [f64; 2], value: impl Fn([i32; 2]) -> f64) -> f64 {
    let quad = at.map(|at| at.floor() as i32);
    let term = |sample: [i32; 2]| {
        let [x, z] = [0, 1].map(|axis| at[axis] - f64::from(sample[axis]));
        let hat = match surface {
            Surface::Bilinear => (1.0 - x.abs()) * (1.0 - z.abs()),
            Surface::Triangles => 1.0 - x.abs().max(z.abs()).max((x - z).abs()),
            Surface::TrianglesFlipped => 1.0 - x.abs().max(z.abs()).max((x + z).abs()),
            _ => unreachable!(),
        };
        hat.max(0.0) * value(sample)
    };
    samples(Rect::new(quad, quad.map(|edge| edge + 1)), 1).map(term).sum()
}

fn height(surface: Surface, seed: u64, at: [f64; 2]) -> f64 {
    interpolate(surface, at, |sample| 99.0 + 4.0 * f64::from(hash(seed, sample)) / 65535.0)
}

fn surface() -> impl Strategy<Value = Surface> {
    prop_oneof![Just(Surface::Bilinear), Just(Surface::Triangles), Just(Surface::TrianglesFlipped)]
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn heights_normals_and_weights_follow_the_surface(surface in surface(), seed: u64, at in [-20.0..17.0, -9.0..16.0]) {
        let mut terrain = rough(surface, seed);
        let [x, z] = world(at);
        prop_assert!((terrain.height_at(x, z).unwrap() - height(surface, seed, at)).abs() < 1e-7);

        let normal = terrain.normal_at(x, z).unwrap();
        prop_assert!((normal.iter().map(|part| part * part).sum::<f64>() - 1.0).abs() < 1e-12);
        for (axis, step) in [[1e-7, 0.0], [0.0, 1e-7]].into_iter().enumerate() {
            let rise = height(surface, seed, [at[0] + step[0], at[1] + step[1]]) - height(surface, seed, at);
            prop_assert!((rise / (1e-7 * SPACING[axis]) + normal[2 * axis] / normal[1]).abs() < 1e-4);
        }

        terrain.write_layer(1, EXTENT, &Vec::from_iter(samples(EXTENT, 4).map(|at| hash(seed, at) as u8))).unwrap();
        let weight = interpolate(Surface::Bilinear, at.map(|at| at * 4.0), |at| f64::from(hash(seed, at) as u8) / 255.0);
        prop_assert!((f64::from(terrain.weight_at(1, x, z).unwrap()) - weight).abs() < 1e-6);
        prop_assert_eq!((terrain.weight_at(0, x, z), terrain.weight_at(2, x, z)), (Some(0.0), None));
    }

    #[test]
    fn a_ray_stops_where_a_march_first_crosses_the_ground(
        surface in surface(),
        seed: u64,
        from in [-25.0..22.0, -14.0..21.0],
        y in 97.0..106.0,
        across in proptest::array::uniform2(prop_oneof![1 => Just(0.0), 4 => -1.0..1.0]),
        climb in -0.6..0.3,
    ) {
        let direction = [across[0], climb, across[1]];
        let mut terrain = rough(surface, seed);
        terrain.write_quad_holes(EXTENT, &Vec::from_iter(quads(EXTENT).map(|at| hash(!seed, at) < 9000))).unwrap();
        terrain.remove_tile([0, 0]);
        let [x, z] = world(from);
        let hit = terrain.raycast([x, y, z], direction, 30.0);

        let length = direction.iter().map(|part: &f64| part * part).sum::<f64>().sqrt();
        let point = |t: f64| [0, 1, 2].map(|axis| [x, y, z][axis] + direction[axis] / length * t);
        let above = |t: f64| terrain.height_at(point(t)[0], point(t)[2]).map(|ground| point(t)[1] - ground);
        let clear = hit.map_or(30.0, |hit| hit.distance - 1e-5);
        let march: Vec<_> = (0..=3000).map(|step| above(clear * f64::from(step) / 3000.0)).collect();
        prop_assert!(march.windows(2).all(|pair| pair[0].zip(pair[1]).is_none_or(|(a, b)| a * b > 0.0)));
        if let Some(hit) = hit {
            prop_assert!(hit.distance <= 30.0 && above(hit.distance).unwrap().abs() < 1e-6);
            let normal = terrain.normal_at(hit.position[0], hit.position[2]).unwrap();
            prop_assert!((0..3).all(|axis| (hit.position[axis] - point(hit.distance)[axis]).abs() < 1e-6));
            prop_assert!((0..3).all(|axis| (hit.normal[axis] - normal[axis]).abs() < 1e-6));
        }
    }
}

#[test]
fn every_sample_is_on_the_ground_edges_included_and_rays_find_no_cracks() {
    let terrain = rough(Surface::Triangles, 1);
    for sample in samples(EXTENT, 1) {
        let ([x, z], expected) =
            (world(sample.map(f64::from)), height(Surface::Triangles, 1, sample.map(f64::from)));
        assert!((terrain.height_at(x, z).unwrap() - expected).abs() < 1e-7);
        let hit = terrain.raycast([x, 1000.0, z], [0.0, -1e-200, 0.0], f64::INFINITY).unwrap();
        assert!((hit.position[1] - expected).abs() < 1e-7);
    }
    for [x, z] in [[-20.001, 0.0], [17.001, 0.0], [0.0, 16.001], [f64::NAN, 0.0], [0.0, 1e300]].map(world) {
        assert_eq!(
            (terrain.height_at(x, z), terrain.normal_at(x, z), terrain.weight_at(0, x, z)),
            (None, None, None)
        );
    }
}

#[test]
fn a_hole_has_no_ground_but_keeps_its_weights() {
    let mut terrain = rough(Surface::Bilinear, 2);
    terrain.write_quad_holes(Rect::new([3, 3], [4, 4]), &[true]).unwrap();
    let [x, z] = world([3.5, 3.5]);
    assert_eq!((terrain.height_at(x, z), terrain.weight_at(0, x, z)), (None, Some(0.0)));
    assert_eq!(terrain.raycast([x, 200.0, z], [0.0, -1.0, 0.0], 1e3), None);
}

#[test]
fn rays_that_mean_nothing_hit_nothing() {
    let terrain = rough(Surface::Bilinear, 3);
    let (above, down) = ([ORIGIN[0], 200.0, ORIGIN[2]], [0.0, -1.0, 0.0]);
    assert!(terrain.raycast(above, down, 1e3).is_some());
    for distance in [f64::NAN, -1.0, 50.0] {
        assert_eq!(terrain.raycast(above, down, distance), None);
    }
    for bad in [[0.0; 3], [f64::NAN, -1.0, 0.0], [0.0, f64::NEG_INFINITY, 0.0], [1e300, 0.0, 1e300]] {
        assert_eq!(
            (terrain.raycast(above, bad, f64::INFINITY), terrain.raycast(bad, down, f64::INFINITY)),
            (None, None)
        );
    }
}
