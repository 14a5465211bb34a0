//! Checking a flora.

use crate::worlds::*;
use sward_runtime::*;

#[test]
fn a_bad_flora_is_refused_with_its_place_and_leaves_the_world_as_it_was() {
    let cases: [fn(&mut Flora); 13] = [
        |f| f.grass[1].varieties[1].name = "tuft".into(),
        |f| f.grass[2].name = "wood".into(),
        |f| f.grass[1].mask.times.push("snow".into()),
        |f| f.grass[0].varieties[0].placement.density = -1.0,
        |f| f.grass[0].varieties[0].cull = Some([80.0, 60.0]),
        |f| f.grass[0].varieties[0].lod = vec![20.0, 10.0],
        |f| f.grass[0].varieties[0].bounds[1][1] = f32::NAN,
        |f| f.grass[0].varieties[0].avoid[0].variety = "bush".into(),
        |f| f.grass[1].varieties[1].placement.min_distance = 5.0,
        |f| f.grass[1].varieties[1].avoid.push(Avoid::new("tuft", 1.0)),
        |f| f.grass[2].varieties[0].avoid.push(Avoid::new("shrub", 1.0)),
        |f| {
            (f.grass[2].varieties[0].placement.density, f.grass[0].varieties[0].avoid[0].radius) =
                (100.0, 900.0)
        },
        |f| f.foliage[0].avoid.push(Avoid::new("oak", 1.0)),
    ];
    let mut world = wood(31);
    let messages = cases.map(|spoil| {
        let mut flora = world.flora().clone();
        spoil(&mut flora);
        let error = world.set_flora(flora).unwrap_err();
        format!("{:?} {:?} {}: {error}", error.grass_type(), error.variety(), error.field())
    });
    assert_eq!(*world.flora(), wood_flora(3.0));
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn an_endless_terrain_needs_cull_distances_and_a_region_to_bake() {
    let mut variety = Variety::new("oak");
    assert_eq!(
        endless(variety.clone()).unwrap().bake(&BakeSettings::default()).err(),
        Some(Error::TooLarge("a bake"))
    );
    variety.cull = None;
    assert_eq!(endless(variety).unwrap_err().field(), "cull");
}

#[test]
fn adding_reordering_or_renaming_varieties_moves_nothing() {
    let mut world = wood(31);
    let before = grown(&world);
    let mut flora = world.flora().clone();
    flora.grass.reverse();
    flora.grass[1].varieties.reverse();
    flora.grass[0].varieties.insert(0, Variety::new("fern"));
    world.set_flora(flora).unwrap();
    let mut after = grown(&world);
    after.retain(|(name, _), _| name != "fern");
    assert!(after == before);

    let mut flora = world.flora().clone();
    let tuft = flora.variety_mut("tuft").unwrap();
    (tuft.name, tuft.lattice) = ("grass".into(), Some("tuft".into()));
    world.set_flora(flora).unwrap();
    assert!(of(&grown(&world), "grass").eq(of(&before, "tuft")));
}

#[test]
fn a_flora_survives_json() {
    let flora = wood_flora(3.0);
    assert_eq!(serde_json::from_str::<Flora>(&serde_json::to_string(&flora).unwrap()).unwrap(), flora);
}

#[test]
fn a_renamed_tree_keeps_its_part_of_a_mixed_wood_and_its_exclusions() {
    let mut world = wood(31);
    world.add_exclusion(circle([0.0, -15.0], 20.0), &["birch"]).unwrap();
    let (before, mut flora) = (grown(&world), world.flora().clone());
    flora.variety_mut("birch").unwrap().name = "silver birch".into();
    flora.variety_mut("shrub").unwrap().avoid[1].variety = "silver birch".into();
    world.set_flora(flora).unwrap();
    let after = grown(&world);
    assert!(of(&after, "silver birch").eq(of(&before, "birch")) && of(&after, "oak").eq(of(&before, "oak")));
}

#[test]
fn an_exclusion_follows_a_rename_that_changes_the_order_of_equal_shares() {
    let flora = |names: [&str; 3]| {
        let mut grass = GrassType::new("wood");
        grass.varieties = names.map(Variety::new).into();
        grass.varieties.iter_mut().for_each(|variety| variety.lattice = Some("trees".into()));
        Flora::new(1).with_grass(grass)
    };
    let mut world = World::new(wood(31).terrain().clone(), flora(["ash", "birch", "oak"])).unwrap();
    world.add_exclusion(circle([0.0, -15.0], 20.0), &["ash"]).unwrap();
    world.set_flora(flora(["yew", "birch", "oak"])).unwrap();
    assert_eq!(world.exclusions().next().unwrap().2, ["yew"]);
}
