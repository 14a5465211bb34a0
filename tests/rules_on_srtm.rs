//! Each placement rule on a real mountain, whose samples lie 66 × 93 m apart, against the terrain's own f64 surface.

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use std::collections::BTreeMap;
use sward_runtime::*;

/// The slopes around the tile's highest peak.
const QUADS: Rect = Rect::new([800, 840], [870, 910]);

struct Plant {
    at: DVec3,
    up: DVec3,
    /// Where the mesh's +x points.
    ahead: DVec3,
    scale: f64,
}

/// With a layer that rises from none in the west to full in the east. `None` if the data is absent.
fn mountain(surface: Surface) -> Option<Terrain> {
    mountain_cut_into(surface, 31, 2)
}

fn mountain_cut_into(surface: Surface, component_quads: u32, tile_components: u32) -> Option<Terrain> {
    let Ok(bytes) = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data/srtm/N44W072.hgt"))
    else {
        assert!(std::env::var_os("CI").is_none(), "CI needs ../shared/data");
        eprintln!("skipped: ../shared/data is absent");
        return None;
    };
    let mut settings = TerrainSettings::default();
    (settings.spacing, settings.height_range, settings.surface) = ([66.0, 93.0], [0.0, 2000.0], surface);
    (settings.component_quads, settings.layers) = (component_quads, vec!["east".into()]);
    settings.tile_components = tile_components;
    let layout = Layout::new(settings).unwrap();
    let samples =
        || (QUADS.min[1]..=QUADS.max[1]).flat_map(|z| (QUADS.min[0]..=QUADS.max[0]).map(move |x| (x, z)));
    let metres = |(x, z): (i32, i32)| i16::from_be_bytes(bytes.as_chunks().0[(z * 1201 + x) as usize]);
    let heights: Vec<u16> = samples().map(|sample| layout.metres_to_height(metres(sample).into())).collect();
    let weights: Vec<u8> = samples().map(|(x, _)| ((x - QUADS.min[0]) * 255 / 70) as u8).collect();
    let mut terrain = Terrain::from_heights(layout, QUADS, &heights).unwrap();
    terrain.write_layer(0, QUADS, &weights).unwrap();
    Some(terrain)
}

fn world(terrain: &Terrain, change: impl FnOnce(&mut Variety)) -> World {
    let mut shrub = Variety::new("shrub").with_density(0.002);
    change(&mut shrub);
    let spruce = Variety::new("spruce").with_placement(PlacementSettings::with_min_distance(150.0));
    let grass = [
        GrassType::new("heath").with_layer("east").with_variety(shrub),
        GrassType::new("wood").with_variety(spruce),
    ];
    World::new(terrain.clone(), grass.into_iter().fold(Flora::new(7), Flora::with_grass)).unwrap()
}

fn grow(world: &World, variety: &str) -> BTreeMap<u64, Plant> {
    let plant = |found: Found| {
        let turn = glam::Quat::from_array(found.rotation).as_dquat().normalize();
        let [up, ahead] = [turn * DVec3::Y, turn * DVec3::X];
        (found.id, Plant { at: found.position.into(), up, ahead, scale: found.scale[1].into() })
    };
    let plants = world.in_box([f64::NEG_INFINITY; 3], [f64::INFINITY; 3], &[variety]).unwrap();
    assert!(plants.len() > 500);
    plants.into_iter().map(plant).collect()
}

fn normal(terrain: &Terrain, plant: &Plant) -> DVec3 {
    terrain.normal_at(plant.at.x, plant.at.z).unwrap().into()
}

/// `inside` is how far a plant lies within the rule's limit, in units in which the fade is `fade` wide.
#[track_caller]
fn assert_limits(terrain: &Terrain, ruled: &World, fade: f64, inside: impl Fn(&Plant) -> f64) {
    let (all, kept) = (grow(&world(terrain, |_| ()), "shrub"), grow(ruled, "shrub"));
    assert!(kept.len() < all.len() && kept.iter().all(|(id, plant)| all[id].at == plant.at));
    let (mut surplus, mut variance) = (0.0, 0.0);
    for (id, plant) in &all {
        let (inside, survived) = (inside(plant), kept.contains_key(id));
        assert!(
            if survived { inside > -0.002 } else { inside < fade + 0.002 },
            "{} is {inside} inside",
            plant.at
        );
        if inside > 0.0 && inside < fade {
            surplus += f64::from(u8::from(survived)) - inside / fade;
            variance += inside / fade * (1.0 - inside / fade);
        }
    }
    assert!(surplus.abs() <= 5.0 * variance.sqrt());
}

#[test]
fn rules_that_drop_plants_drop_just_those_beyond_their_limits() {
    let Some(terrain) = mountain(Surface::Bilinear) else { return };
    let ruled = world(&terrain, |shrub| shrub.placement.slope = Limits::new(8.0, 28.0, 4.0));
    assert_limits(&terrain, &ruled, 4.0, |plant| {
        10.0 - (normal(&terrain, plant).y.acos().to_degrees() - 18.0).abs()
    });
    let ruled = world(&terrain, |shrub| shrub.placement.altitude = Limits::new(900.0, 1500.0, 100.0));
    assert_limits(&terrain, &ruled, 100.0, |plant| 300.0 - (plant.at.y - 1200.0).abs());
    let ruled = world(&terrain, |shrub| shrub.placement.mask_range = [0.3, 0.8]);
    let weight = |plant: &Plant| f64::from(terrain.weight_at(0, plant.at.x, plant.at.z).unwrap());
    assert_limits(&terrain, &ruled, 0.0, |plant| 100.0 * (0.25 - (weight(plant) - 0.55).abs()));

    let (mut ruled, center) = (world(&terrain, |_| ()), DVec2::new(56_000.0, 81_000.0));
    ruled
        .add_exclusion(
            Exclusion::new(Shape::Circle { center: center.into(), radius: 900.0 }, 300.0).unwrap(),
            &[],
        )
        .unwrap();
    assert_limits(&terrain, &ruled, 300.0, |plant| plant.at.xz().distance(center) - 900.0);

    let ruled = world(&terrain, |shrub| shrub.avoid.push(Avoid::new("spruce", 50.0)));
    let spruces: Vec<DVec2> = grow(&ruled, "spruce").values().map(|spruce| spruce.at.xz()).collect();
    assert!(spruces.iter().enumerate().all(|(i, a)| spruces[..i].iter().all(|b| a.distance(*b) >= 150.0)));
    let to_spruce =
        |plant: &Plant| spruces.iter().map(|spruce| spruce.distance(plant.at.xz())).fold(f64::MAX, f64::min);
    assert_limits(&terrain, &ruled, 0.0, |plant| to_spruce(plant) - 50.0);
    let ruled = world(&terrain, |shrub| shrub.near.push(Near::new("spruce", 60.0, 25.0)));
    assert_limits(&terrain, &ruled, 25.0, |plant| 60.0 - to_spruce(plant));
}

#[test]
fn rules_that_pose_plants_follow_their_formulas_on_every_surface() {
    for terrain in
        [Surface::Bilinear, Surface::Triangles, Surface::TrianglesFlipped].into_iter().filter_map(mountain)
    {
        let posed = world(&terrain, |Variety { placement, .. }| {
            (placement.align, placement.footprint, placement.y_offset, placement.scale_by_mask) =
                (0.4, 2.0, [-0.5, -0.5], 0.5);
        });
        let tilted = grow(&world(&terrain, |shrub| shrub.placement.random_tilt = 10.0), "shrub");
        for (id, plant) in grow(&posed, "shrub") {
            let (DVec3 { x, y, z }, normal) = (plant.at, normal(&terrain, &plant));
            // Right on a diagonal, either triangle's normal will do.
            if terrain
                .normal_at(x + 0.001, z)
                .map(DVec3::from)
                .is_none_or(|next| next.distance(normal) > 1e-4)
                || terrain
                    .normal_at(x - 0.001, z)
                    .map(DVec3::from)
                    .is_none_or(|next| next.distance(normal) > 1e-4)
            {
                continue;
            }
            let sunk = terrain.height_at(x, z).unwrap() - 0.5 - 2.0 * normal.y.acos().tan();
            let lean =
                DQuat::from_scaled_axis(DQuat::from_rotation_arc(DVec3::Y, normal).to_scaled_axis() * 0.4);
            assert!((y - sunk).abs() < 1e-3 && plant.up.distance(lean * DVec3::Y) < 2e-4, "{}", plant.at);
            assert!(
                (plant.scale - (0.5 + 0.5 * f64::from(terrain.weight_at(0, x, z).unwrap()))).abs() < 1e-3
            );
            assert!(tilted[&id].up.angle_between(normal).to_degrees() < 10.02);
        }
    }
}

/// 5 km to the south-east, and then 2 km to the north.
const TRACK: [[f64; 2]; 3] = [[53_000.0, 79_000.0], [56_000.0, 83_000.0], [56_000.0, 81_000.0]];

/// Posts along [`TRACK`], and vines in rows that turn from downhill. All stand upright.
fn farmed(terrain: &Terrain, mask: &str) -> World {
    let mut posts = PlacementSettings::on_path("track", 7.0);
    posts.offset = vec![-30.0, 12.0];
    posts.yaw = Some([0.0; 2]);
    posts.yaw_from = YawFrom::Path;
    let mut vines = PlacementSettings::in_rows([40.0, 70.0], 25.0);
    vines.yaw = Some([30.0; 2]);
    vines.yaw_from = YawFrom::Downhill;
    let upright = |name: &str, mut placement: PlacementSettings| {
        placement.align = 0.0;
        Variety::new(name).with_placement(placement)
    };
    let farm = GrassType::new("farm")
        .with_mask(mask)
        .with_variety(upright("post", posts))
        .with_variety(upright("vine", vines))
        .with_variety(
            Variety::new("weed").with_density(0.002).near("vine", 20.0, 10.0).avoiding("post", 9.0),
        );
    World::new(terrain.clone(), Flora::new(7).with_path("track", Path::new(TRACK)).with_grass(farm)).unwrap()
}

#[track_caller]
fn assert_stands(terrain: &Terrain, plant: &Plant, place: DVec2, ahead: DVec2) {
    let ground = terrain.height_at(plant.at.x, plant.at.z).unwrap();
    assert!(plant.at.distance(DVec3::new(place.x, ground, place.y)) < 2e-3, "{} for {place}", plant.at);
    assert!(plant.ahead.xz().distance(ahead) < 2e-3, "{} points to {}", plant.at, plant.ahead);
}

#[test]
fn posts_are_spaced_on_the_map_however_their_path_climbs() {
    let Some(terrain) = mountain(Surface::Bilinear) else { return };
    let posts = grow(&farmed(&terrain, "1"), "post");
    assert_eq!(posts.len(), 2 * 1001);
    for (id, post) in posts {
        let metres = f64::from(id as u32) * 7.0;
        let (on_path, ahead) = match metres < 5000.0 {
            true => (DVec2::from(TRACK[0]) + DVec2::new(0.6, 0.8) * metres, DVec2::new(0.6, 0.8)),
            false => (DVec2::from(TRACK[1]) - DVec2::Y * (metres - 5000.0), DVec2::NEG_Y),
        };
        let right = DVec2::new(-ahead.y, ahead.x);
        assert_stands(&terrain, &post, on_path + right * [-30.0, 12.0][(id >> 32) as usize], ahead);
    }
}

#[test]
fn rows_fill_the_mountain_and_turn_from_its_fall_line() {
    let Some(terrain) = mountain(Surface::Bilinear) else { return };
    let mut vines = grow(&farmed(&terrain, "1"), "vine");
    for (number, row) in (0..900).flat_map(|number| (1200..1600).map(move |row| (number, row))) {
        let unturned = DVec2::new((f64::from(number) + 0.5) * 40.0, (f64::from(row) + 0.5) * 70.0);
        let place = DVec2::from_angle(-25f64.to_radians()).rotate(unturned);
        let Some(normal) = terrain.normal_at(place.x, place.y) else { continue };
        let vine = vines.remove(&((row as u64) << 32 | number as u64)).unwrap();
        let downhill = DVec3::from(normal).xz();
        if downhill.length() > 0.01 {
            assert_stands(
                &terrain,
                &vine,
                place,
                DVec2::from_angle(-30f64.to_radians()).rotate(downhill.normalize()),
            );
        }
    }
    assert!(vines.is_empty());
}

#[test]
fn the_sizes_of_components_and_tiles_move_no_plant_under_a_wide_mask() {
    let mask = "max(ramp(relief(400), -30, 10), uphill(smooth(slope, 20, 30), 300)) * mix(0.5, 1, noise(500)) \
                + blur(east * facing(90), 200) / 4 + distance(ramp(height, 1500, 1700), 900) / 4000";
    let [Some(first), Some(second), Some(third)] = [(126, 2), (7, 1), (14, 4)]
        .map(|(quads, components)| mountain_cut_into(Surface::Bilinear, quads, components))
    else {
        return;
    };
    let [expected, others @ ..] = [first, second, third].map(|terrain| {
        let world = farmed(&terrain, mask);
        ["post", "vine", "weed"].map(|variety| grow(&world, variety))
    });
    for (expected, plants) in others.iter().flat_map(|other| expected.iter().zip(other)) {
        assert!(plants.keys().eq(expected.keys()));
        assert!(plants.iter().all(|(id, plant)| plant.at.distance(expected[id].at) < 1e-3));
    }
}
