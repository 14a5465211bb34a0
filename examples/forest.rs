//! A mixed wood with undergrowth, a road, a building, an oak placed by hand, and a felled tree that survives a save and
//! a load. It needs no viewer, so this is also how a server uses sward.

use std::error::Error;
use sward_runtime::foliage::Plant;
use sward_runtime::{
    Brush, Exclusion, Flora, Foliage, GrassType, Layout, Limits, PlacementSettings, Rect, Removals, Shape,
    Terrain, Variety, World,
};

const TREES: &[&str] = &["oak", "birch"];

/// The level, as it ships.
fn level() -> Result<World, Box<dyn Error>> {
    let mut terrain = Terrain::flat(Layout::new(Default::default())?, Rect::new([0, 0], [160, 120]), 10.0)?;
    terrain.sculpt(&Brush::new([130.0, 25.0], 25.0), 25.0)?;

    // On one lattice, the two species keep their distance from each other too.
    let tree = |name: &str, share: f32| {
        let mut tree = Variety::new(name)
            .with_placement(PlacementSettings::with_min_distance(5.0))
            .avoiding("old oak", 9.0);
        (tree.lattice, tree.share, tree.essential) = (Some("wood".into()), share, true);
        (tree.placement.align, tree.placement.slope) = (0.0, Limits::new(0.0, 30.0, 5.0));
        tree.with_bounds([[-2.0, 0.0, -2.0], [2.0, 12.0, 2.0]]).with_cull(500.0, 600.0)
    };
    let fern = Variety::new("fern").with_density(2.0).avoiding("oak", 2.0).avoiding("birch", 1.0);
    let wood = GrassType::new("wood")
        .with_variety(tree("oak", 2.0))
        .with_variety(tree("birch", 1.0))
        .with_variety(fern);
    let mut world =
        World::new(terrain, Flora::new(7).with_grass(wood).with_foliage(Variety::new("old oak")))?;

    let road = |width: f64| Shape::Path { points: vec![[0.0, 90.0], [70.0, 70.0], [160.0, 85.0]], width };
    world.add_exclusion(Exclusion::new(road(5.0), 1.5)?, &[])?;
    world.add_exclusion(Exclusion::new(road(11.0), 0.0)?, TREES)?;
    world.add_exclusion(
        Exclusion::new(Shape::Box { center: [70.0, 45.0], size: [24.0, 14.0], yaw: 15.0 }, 2.0)?,
        &[],
    )?;
    world
        .edit_foliage(|foliage, _| foliage.place("old oak", Plant::new([30.0, 40.0]).with_scale([2.0; 3])))?;
    Ok(world)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut world = level()?;
    // The player stands on the road and swings at the first tree to the north.
    let tree = world.raycast([40.0, 11.5, 78.0], [0.0, 0.0, -1.0], 60.0, TREES)?.ok_or("no tree in reach")?;
    let ferns = |world: &World| world.in_sphere(tree.position, 0.99, &["fern"]).map(|found| found.len());
    assert_eq!(ferns(&world)?, 0);
    world.remove_plant(&tree.variety, tree.id)?;
    println!("felled {} {:#x}; {} ferns grow where it stood", tree.variety, tree.id, ferns(&world)?);

    // Hand-placed plants are saved with the level, and removals with the game.
    let (level_bytes, game_bytes) = (world.foliage().to_bytes(), world.removals().to_bytes());
    let mut loaded = level()?;
    assert_eq!(loaded.nearest(tree.position, 0.1, TREES)?.map(|found| found.id), Some(tree.id));
    loaded.set_foliage(Foliage::from_bytes(&level_bytes)?);
    for stale in loaded.set_removals(Removals::from_bytes(&game_bytes)?) {
        eprintln!("warning: {stale}");
    }
    assert!(loaded.nearest(tree.position, 0.1, TREES)?.is_none() && ferns(&loaded)? > 0);

    let mut map = [[' '; 80]; 30];
    for (variety, mark) in [("fern", '.'), ("birch", 'b'), ("oak", 'o'), ("old oak", '@')] {
        for plant in loaded.in_box([0.0, -100.0, 0.0], [159.9, 100.0, 119.9], &[variety])? {
            map[(plant.position[2] / 4.0) as usize][(plant.position[0] / 2.0) as usize] = mark;
        }
    }
    map[(tree.position[2] / 4.0) as usize][(tree.position[0] / 2.0) as usize] = 'X';
    map.iter().for_each(|row| println!("{}", String::from_iter(row)));
    println!("o oak   b birch   . fern   @ placed by hand   X felled");
    Ok(())
}
