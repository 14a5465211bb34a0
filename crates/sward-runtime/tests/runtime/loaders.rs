//! A runtime suits its requests to the kind of loader that a host has.

use crate::host::*;
use crate::worlds::*;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use sward_runtime::*;

/// Flat and without end. Each load takes `latency` frames, and only `per_frame` can end in one frame.
struct Timed {
    ground: Endless,
    latency: f64,
    per_frame: f64,
    frame: Cell<f64>,
    last_end: Cell<f64>,
    loads: RefCell<BTreeMap<[i32; 2], Load>>,
}

struct Load {
    ends: f64,
    last_asked: f64,
}

impl TerrainSource for Timed {
    fn layout(&self) -> &Layout {
        self.ground.layout()
    }

    fn tile(&self, tile: [i32; 2]) -> TileState {
        let (mut loads, now) = (self.loads.borrow_mut(), self.frame.get());
        let load = loads.entry(tile).or_insert_with(|| {
            self.last_end.set((now + self.latency).max(self.last_end.get() + 1.0 / self.per_frame));
            Load { ends: self.last_end.get(), last_asked: now }
        });
        load.last_asked = now;
        if now < load.ends {
            return TileState::Pending;
        }
        loads.remove(&tile);
        self.ground.tile(tile)
    }

    fn cancel_tile(&self, tile: [i32; 2]) {
        assert!(self.loads.borrow_mut().remove(&tile).is_some(), "{tile:?} was not loading");
    }
}

/// Trees to 300 m, on about 2,000 tiles.
fn forest(latency: f64, per_frame: f64) -> Runtime<Timed> {
    let mut terrain = TerrainSettings::default();
    terrain.component_quads = 7;
    let source = Timed {
        ground: Endless(Layout::new(terrain).unwrap()),
        latency,
        per_frame,
        frame: Cell::default(),
        last_end: Cell::default(),
        loads: RefCell::default(),
    };
    let oak = Variety::new("oak").with_density(0.02).with_cull(300.0, 300.0);
    let flora = Flora::new(1).with_grass(GrassType::new("wood").with_variety(oak));
    Runtime::new(World::new(source, flora).unwrap(), unhurried(Threads::None)).unwrap()
}

fn frame(runtime: &mut Runtime<Timed>, x: f64) {
    runtime.world().terrain().frame.update(|frame| frame + 1.0);
    runtime.tick(&[[x, 0.0, 0.0]]).unwrap().for_each(drop);
}

#[test]
fn a_slow_loader_that_works_side_by_side_is_soon_given_all_that_it_can_take() {
    let mut runtime = forest(30.0, f64::INFINITY);
    (0..4 * 31).for_each(|_| frame(&mut runtime, 0.0));
    assert!(runtime.status().is_complete(), "{:?}", runtime.status());
}

#[test]
fn a_loader_that_works_through_a_list_is_not_flooded_even_after_an_easy_time() {
    let mut runtime = forest(1.0, 12.0);
    for step in 0..700 {
        frame(&mut runtime, if step < 600 { f64::from(step) * 0.5 } else { 1e5 });
        assert!(runtime.counters().tiles_loading < 250, "{step}: {:?}", runtime.counters());
    }
}

#[test]
fn a_tick_with_time_asks_for_every_tile_that_is_loading() {
    let mut runtime = forest(10.0, f64::INFINITY);
    (0..100).for_each(|_| frame(&mut runtime, 0.0));
    let mut asked = 0;
    for step in 0..100 {
        frame(&mut runtime, f64::from(step));
        let source = runtime.world().terrain();
        assert!(source.loads.borrow().values().all(|load| load.last_asked == source.frame.get()));
        asked += source.loads.borrow().len();
    }
    assert!(asked > 1000);
}
