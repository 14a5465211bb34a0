//! Work that a bake spares itself changes no plant. Without the sparing, some of these would run for hours.

use crate::host::bytes;
use crate::worlds::*;
use sward_runtime::*;

fn flat(spacing: f64, component_quads: u32, rect: Rect) -> Terrain {
    let mut settings = TerrainSettings::default();
    (settings.spacing, settings.component_quads) = ([spacing; 2], component_quads);
    settings.layers = vec!["lush".into(), "dirt".into()];
    Terrain::flat(Layout::new(settings).unwrap(), rect, 0.0).unwrap()
}

fn everywhere(varieties: impl IntoIterator<Item = Variety>) -> Flora {
    Flora::new(3).with_grass(varieties.into_iter().fold(GrassType::new("all"), GrassType::with_variety))
}

fn bytes_of(batches: &[Batch], variety: &str) -> Vec<u8> {
    batches.iter().filter(|batch| batch.variety().name == variety).flat_map(bytes).collect()
}

#[test]
fn a_sparse_variety_has_the_same_bytes_beside_a_dense_one_whose_mask_is_drawn() {
    let mut world = wood(31);
    let mut flora = world.flora().clone();
    flora.grass[1].varieties[0].placement.scale_by_mask = 0.5;
    flora.grass[1].varieties[1].placement.slope = Limits::new(0.0, 15.0, 4.0);
    world.set_flora(flora.clone()).unwrap();
    let probed = bake(&world);
    flora.grass[1].varieties.push(Variety::new("moss").with_density(2.0));
    world.set_flora(flora).unwrap();
    let drawn = bake(&world);
    for variety in ["oak", "birch"] {
        assert!(bytes_of(&probed, variety).len() > 1000);
        assert!(bytes_of(&probed, variety) == bytes_of(&drawn, variety), "{variety}");
    }
}

#[test]
fn a_bake_of_chosen_varieties_gives_their_batches_of_the_whole() {
    let world = wood(31);
    let settings = BakeSettings::default().with_varieties(["rock", "tuft"]);
    let chosen: Vec<_> = world.bake(&settings).unwrap().map(Result::unwrap).collect();
    let mut whole = bake(&world);
    whole.retain(|batch| ["rock", "tuft"].contains(&&*batch.variety().name));
    assert!(chosen.iter().map(Batch::id).eq(whole.iter().map(Batch::id)));
    assert!(chosen.iter().map(bytes).eq(whole.iter().map(bytes)));
    let unknown = world.bake(&settings.with_varieties(["oak", "elm"])).err();
    assert_eq!(unknown, Some(Error::UnknownVariety("elm".into())));
}

#[test]
fn a_million_square_kilometres_of_empty_ground_have_nothing_to_bake_or_to_find() {
    let terrain = flat(1000.0, 126, Rect::new([0, 0], [1008, 1008]));
    let tuft = Variety::new("tuft").with_density(25.0);
    let (mut none, mut too_high) = (tuft.clone(), tuft.clone());
    none.placement.amount = 0.0;
    too_high.placement.altitude = Limits::new(100.0, 200.0, 0.0);
    for flora in [meadow(tuft), everywhere([none]), everywhere([too_high])] {
        let world = World::new(terrain.clone(), flora).unwrap();
        assert!(bake(&world).is_empty());
        assert_eq!(world.nearest([5e5, 0.0, 5e5], f64::INFINITY, &[]), Ok(None));
    }
}

#[test]
fn a_few_painted_samples_of_a_coarse_terrain_grow_what_a_runtime_shows() {
    let mut terrain = flat(40.0, 30, Rect::new([0, 0], [45, 45]));
    for sample in [[3, 29], [30, 7], [31, 7], [45, 45]] {
        terrain.write_layer(LUSH, Rect::new(sample, sample), &[3]).unwrap();
    }
    let world = World::new(terrain, meadow(Variety::new("tuft").with_density(25.0))).unwrap();
    let batches = bake(&world);
    let place = |batch: &Batch| {
        let ([x, z], [column, row]) = (batch.id().component(), batch.id().section());
        [z, x, row as i32, column as i32]
    };
    assert!(batches.is_sorted_by_key(place));
    // A runtime tries every section.
    let mut flora = world.flora().clone();
    flora.variety_mut("tuft").unwrap().cull = None;
    let world = World::new(world.terrain().clone(), flora).unwrap();
    let mut runtime = Runtime::new(world, RuntimeSettings::with_threads(Threads::None)).unwrap();
    runtime.flush(&[[0.0; 3]]).unwrap().for_each(drop);
    assert!(plants(&batches).len() > 1000);
    assert!(plants(&batches) == plants(runtime.batches()));
}

#[test]
fn components_far_smaller_than_a_cell_give_the_plants_of_large_ones() {
    let rect = Rect::new([-300, -200], [700, 500]);
    let ids = |component_quads| {
        let varieties =
            [("fine", 300.0), ("moss", 9000.0)].map(|(name, by)| Variety::new(name).with_density(by));
        grown(&World::new(flat(0.001, component_quads, rect), everywhere(varieties)).unwrap()).into_keys()
    };
    assert!(ids(7).len() > 6000);
    assert!(ids(7).eq(ids(510)));
}

#[test]
fn a_terrain_beyond_the_end_of_a_lattice_is_refused_with_the_cause() {
    let flora = everywhere([Variety::new("tuft").with_density(10_000.0)]);
    let from = |x: i32| flat(2.0, 126, Rect::new([x, 0], [x + 32, 1]));
    let error = World::new(from(11_000_000), flora.clone()).unwrap_err();
    assert!(error.field() == "density" && error.to_string().contains("first_sample"), "{error}");

    // A cell is a 200th of a quad, so the lattice ends 2³¹ / 200 quads out.
    let astride = World::new(from(10_737_400), flora).unwrap();
    assert_eq!(astride.bake(&BakeSettings::default()).err(), Some(Error::BeyondLattice("tuft".into())));
    let inside = Region::new([0.0; 2], [21_474_801.0, 1.0]);
    assert!(!bake_with(&astride, |settings| settings.region = Some(inside)).is_empty());
}

#[cfg(feature = "gpu")]
#[test]
fn the_gpu_changes_no_byte_of_a_region() {
    let (world, Some(gpu)) = (wood(31), crate::host::gpu()) else { return };
    let region = Some(Region::new([20.0; 2], [30.0; 2]));
    let on_cpu = bake_with(&world, |settings| settings.region = region);
    let on_gpu = bake_with(&world, |settings| (settings.region, settings.gpu) = (region, Some(gpu)));
    assert!(on_cpu.iter().map(bytes).eq(on_gpu.iter().map(bytes)));
}
