//! The valley of `docs/valley.md` grows what that page says, where it says.

#[path = "../examples/valley/files/mod.rs"]
mod files;

use glam::{DVec2, DVec3, Vec3Swizzles};
use std::collections::BTreeMap;
use std::sync::LazyLock;
use sward_files::Scene;
use sward_runtime::{BakeSettings, World};

struct Valley {
    world: World,
    /// Each plant's position and the scale of its height, by variety.
    plants: BTreeMap<String, Vec<(DVec3, f32)>>,
}

static VALLEY: LazyLock<Valley> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let scene = Scene::load(files::write(folder.path()).unwrap()).unwrap();
    assert_eq!(scene.notes, [""; 0]);
    let mut plants = BTreeMap::<String, Vec<_>>::new();
    for batch in scene.world.bake(&BakeSettings::default()).unwrap().map(Result::unwrap) {
        // The tufts are millions, and a few say as much.
        let instances =
            batch.instances().iter().step_by(if batch.variety().name == "tuft" { 500 } else { 1 });
        let list = plants.entry(batch.variety().name.clone()).or_default();
        list.extend(instances.map(|instance| (batch.position(instance).into(), instance.scales()[1])));
    }
    Valley { world: scene.world, plants }
});

/// About 300 of a variety's plants.
fn some(variety: &str) -> impl Iterator<Item = DVec3> {
    let plants = &VALLEY.plants[variety];
    plants.iter().step_by(plants.len().div_ceil(300)).map(|(at, _)| *at)
}

fn share(variety: &str, holds: impl Fn(DVec3) -> bool) -> f64 {
    some(variety).filter(|&at| holds(at)).count() as f64 / some(variety).count() as f64
}

fn gap_to(variety: &str, at: DVec3) -> f64 {
    VALLEY.plants[variety]
        .iter()
        .map(|(other, _)| other.xz().distance_squared(at.xz()))
        .fold(f64::MAX, f64::min)
        .sqrt()
}

fn normal(at: DVec2) -> DVec3 {
    VALLEY.world.terrain().normal_at(at.x, at.y).map_or(DVec3::Y, DVec3::from)
}

#[test]
fn every_variety_grows_and_no_image_says_where() {
    assert!(VALLEY.world.terrain().layout().settings().layers.is_empty());
    for variety in VALLEY.world.flora().varieties() {
        assert!(VALLEY.plants[&variety.name].len() > 100, "{}", variety.name);
    }
}

#[test]
fn conifers_keep_to_the_north_faces_and_shrink_towards_the_tree_line() {
    assert!(share("spruce", |at| normal(at.xz()).z < 0.0) > 0.97);
    let mean_scale = |heights: std::ops::Range<f64>| {
        let scales =
            VALLEY.plants["spruce"].iter().filter(|(at, _)| heights.contains(&at.y)).map(|(_, scale)| *scale);
        scales.clone().sum::<f32>() / scales.count() as f32
    };
    assert!(mean_scale(860.0..930.0) < 0.7 * mean_scale(650.0..720.0));
    assert_eq!(share("spruce", |at| at.y < 932.0), 1.0);
}

#[test]
fn saplings_stand_by_the_wood_and_mushrooms_by_the_oaks() {
    assert!(share("sapling", |at| (2.5..25.0).contains(&gap_to("spruce", at))) > 0.95);
    assert_eq!(share("mushroom", |at| gap_to("oak", at) < 3.001), 1.0);
}

#[test]
fn the_river_and_the_road_have_their_own_plants() {
    let cases = [
        ("reed", "river", 2.0..12.0),
        ("oak", "river", 7.0..64.0),
        ("oak", "road", 12.0..200.0),
        ("tuft", "road", 2.8..800.0),
        ("daisy", "road", 2.8..9.0),
        ("fence", "road", 3.99..4.01),
        ("lime", "road", 7.49..7.51),
    ];
    for (variety, path, metres) in cases {
        let outline = VALLEY.world.flora().paths[path].outline().unwrap();
        let gap = |at: DVec2| {
            let to_edge = |ends: &[[f64; 2]]| {
                let [from, to] = [DVec2::from(ends[0]), DVec2::from(ends[1])];
                at.distance(
                    from.lerp(to, ((at - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)),
                )
            };
            outline.windows(2).map(to_edge).fold(f64::MAX, f64::min)
        };
        assert_eq!(share(variety, |at| metres.contains(&gap(at.xz()))), 1.0, "{variety}");
    }
}

#[test]
fn scree_lies_under_the_cliffs() {
    let has_cliff_above = |at: DVec3| {
        let uphill = -normal(at.xz()).xz().normalize_or_zero();
        (0..35).any(|step| normal(at.xz() + uphill * 2.0 * f64::from(step)).y < 45f64.to_radians().cos())
    };
    assert!(share("stone", has_cliff_above) > 0.85);
}

#[test]
fn the_orchard_stands_in_turned_rows_inside_its_hedge() {
    let across = DVec2::from_angle(-20f64.to_radians()).perp();
    assert_eq!(share("apple", |at| (at.xz().dot(across).rem_euclid(8.0) - 4.0).abs() < 0.001), 1.0);
    assert_eq!(share("apple", |at| (690.0..840.0).contains(&at.x) && (470.0..534.0).contains(&at.z)), 1.0);
}

#[test]
fn the_page_quotes_the_scene() {
    let scene = include_str!("../examples/valley/scene.toml");
    let quoted = include_str!("../docs/valley.md")
        .split("```toml\n")
        .skip(1)
        .filter_map(|rest| rest.split("```").next());
    let lines: Vec<&str> = quoted.flat_map(str::lines).collect();
    assert!(lines.len() > 30);
    lines.iter().for_each(|line| assert!(scene.lines().any(|own| own == *line), "the scene lacks {line:?}"));
}
