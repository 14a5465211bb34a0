//! A host can keep its batches in an array.

use std::collections::BTreeMap;
use sward_runtime::*;

#[test]
fn an_array_by_live_index_stays_exact_and_small_however_little_is_read() {
    let terrain =
        Terrain::flat(Layout::new(Default::default()).unwrap(), Rect::new([0, 0], [2000, 100]), 0.0);
    let grass =
        GrassType::new("all").with_variety(Variety::new("bush").with_density(0.01).with_cull(150.0, 200.0));
    let world = World::new(terrain.unwrap(), Flora::new(3).with_grass(grass)).unwrap();
    let mut runtime = Runtime::new(world, RuntimeSettings::with_threads(Threads::None)).unwrap();

    let mut held: BTreeMap<u32, BatchId> = BTreeMap::new();
    for step in 0..200_usize {
        let viewer = [(step * 7 % 5) as f64 * 450.0, 0.0, 50.0];
        // Events that are left unread merge with later ones, such as a removal with the batch's return.
        let read = if step % 8 == 7 { usize::MAX } else { 1 };
        for event in runtime.flush(&[viewer]).unwrap().take(read) {
            match event {
                Event::Added(batch) => assert_eq!(held.insert(batch.live_index(), batch.id()), None),
                Event::Replaced(batch) => assert_eq!(held.get(&batch.live_index()), Some(&batch.id())),
                Event::Removed(id) => held.retain(|_, held| *held != id),
                other => panic!("{other:?}"),
            }
        }
        if read == usize::MAX {
            assert_eq!(held, runtime.batches().map(|batch| (batch.live_index(), batch.id())).collect());
            // The terrain has 16 components.
            assert!(held.keys().all(|index| *index < 16), "{held:?}");
        }
    }
}
