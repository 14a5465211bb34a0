//! Going back to a checkpoint, and replacing the terrain.

use sward_runtime::foliage::Plant;
use sward_runtime::*;

use crate::worlds::{DIRT, hills, meadow};

fn circle(x: f64) -> Exclusion {
    Exclusion::new(Shape::Circle { center: [x, 20.0], radius: 4.0 }, 0.0).unwrap()
}

fn world() -> World {
    let flora = meadow(Variety::new("tuft")).with_foliage(Variety::new("oak"));
    let flora = flora.with_path("road", Path::new([[0.0, 5.0], [40.0, 5.0]]));
    let mut world = World::new(hills(Rect::new([0, 0], [40, 40]), 10), flora).unwrap();
    let along = Exclusion::along("road", &world.flora().paths["road"], 3.0, 0.0).unwrap();
    world.add_exclusion(circle(10.0), &["tuft"]).unwrap();
    world.add_exclusion(along, &[]).unwrap();
    world.edit_foliage(|foliage, _| foliage.place("oak", Plant::new([3.0, 30.0]))).unwrap();
    let tuft = world.nearest([30.0, 20.0, 30.0], 50.0, &["tuft"]).unwrap().unwrap();
    world.remove_plant("tuft", tuft.id).unwrap();
    world
}

/// Those that a runtime holds once it has caught up.
fn plants(runtime: &mut Runtime) -> Vec<[u64; 3]> {
    runtime.flush(&[[20.0, 20.0, 20.0]]).unwrap().for_each(drop);
    let positions =
        runtime.batches().flat_map(|batch| batch.instances().iter().map(|plant| batch.position(plant)));
    let mut plants: Vec<_> = positions.map(|position| position.map(f64::to_bits)).collect();
    plants.sort_unstable();
    plants
}

#[test]
fn each_kind_of_edit_is_undone_and_redone() {
    let edits: [fn(&mut World); 7] = [
        |world| _ = world.edit_terrain(|terrain| terrain.paint(DIRT, &Brush::new([30.0, 30.0], 6.0), 1.0)),
        |world| world.set_path("road", Path::new([[0.0, 35.0], [40.0, 30.0]])).unwrap(),
        |world| world.mow(&circle(30.0), &[]).unwrap(),
        |world| _ = world.add_exclusion(circle(25.0), &[]),
        |world| {
            let (first, ..) = world.exclusions().next().unwrap();
            world.remove_exclusion(first);
        },
        |world| world.set_flora(Flora::new(1)).unwrap(),
        |world| {
            let terrain = world.terrain().with_layers(vec!["dirt".into()]).unwrap();
            let flora = Flora::new(7).with_grass(GrassType::new("all").with_variety(Variety::new("tuft")));
            world.set_terrain(terrain, flora).unwrap();
        },
    ];
    for edit in edits {
        let mut runtime = Runtime::new(world(), RuntimeSettings::default()).unwrap();
        let before = (runtime.world().checkpoint(), plants(&mut runtime));
        edit(runtime.world_mut());
        let after = (runtime.world().checkpoint(), plants(&mut runtime));
        assert!(before.1 != after.1 && !runtime.world().is_at(&before.0));
        for (checkpoint, expected) in [before, after] {
            runtime.world_mut().restore(&checkpoint);
            assert!(runtime.world().is_at(&checkpoint) && plants(&mut runtime) == expected);
        }
    }
}

#[test]
fn restoring_builds_only_what_differs() {
    let mut runtime = Runtime::new(world(), RuntimeSettings::default()).unwrap();
    let checkpoint = runtime.world().checkpoint();
    let small = Exclusion::new(Shape::Circle { center: [35.0, 35.0], radius: 1.0 }, 0.0).unwrap();
    runtime.world_mut().add_exclusion(small, &[]).unwrap();
    plants(&mut runtime);
    runtime.world_mut().restore(&checkpoint);
    assert_eq!(runtime.flush(&[[20.0, 20.0, 20.0]]).unwrap().count(), 1);
}

#[test]
fn another_layer_moves_no_plant_and_a_refused_terrain_changes_nothing() {
    let mut runtime = Runtime::new(world(), RuntimeSettings::default()).unwrap();
    let before = plants(&mut runtime);
    let world = runtime.world_mut();
    let with = |names: &[&str]| world.terrain().with_layers(names.iter().map(|&name| name.into()).collect());
    let [more, fewer] = [with(&["snow", "lush", "dirt"]), with(&["dirt"])].map(Result::unwrap);
    world.set_terrain(more, world.flora().clone()).unwrap();
    assert_eq!(world.set_terrain(fewer, world.flora().clone()).unwrap_err().field(), "layers");
    assert_eq!(plants(&mut runtime), before);
}

#[test]
fn an_exclusion_keeps_its_id_and_its_place_under_other_varieties() {
    let mut world = world();
    let (first, ..) = world.exclusions().next().unwrap();
    assert!(world.set_excluded_varieties(first, &["oak"]).is_err());
    assert_eq!(world.set_excluded_varieties(first, &[]), Ok(true));
    assert_eq!(world.exclusions().next(), Some((first, &circle(10.0), Vec::new())));
}
