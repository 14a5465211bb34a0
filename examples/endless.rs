//! An endless terrain that the host owns, made on a loader thread as the runtime asks for it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use sward_runtime::{
    Flora, GrassType, Layout, Runtime, RuntimeSettings, TerrainSettings, TerrainSource, Tile, TileState,
    Variety, World,
};

struct Dunes {
    layout: Layout,
    loading: RefCell<HashMap<[i32; 2], Receiver<Tile>>>,
}

impl TerrainSource for Dunes {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Never waits. The runtime asks again on each tick that has the time, and keeps the tile while its budget has room.
    fn tile(&self, index: [i32; 2]) -> TileState {
        let mut loading = self.loading.borrow_mut();
        let receiver = loading.entry(index).or_insert_with(|| {
            let ((sender, receiver), layout) = (channel(), self.layout.clone());
            std::thread::spawn(move || sender.send(make_tile(&layout, index)).is_ok());
            receiver
        });
        match receiver.try_recv() {
            Err(TryRecvError::Empty) => TileState::Pending,
            loaded => {
                loading.remove(&index);
                loaded.map_or(TileState::Empty, TileState::Ready)
            }
        }
    }
}

/// Heights depend on the sample's coordinates alone, so neighbours agree on their shared edge.
fn make_tile(layout: &Layout, index: [i32; 2]) -> Tile {
    let rect = layout.tile_rect(index);
    let samples = (rect.min[1]..=rect.max[1]).flat_map(|z| (rect.min[0]..=rect.max[0]).map(move |x| [x, z]));
    let metres = |[x, z]: [f64; 2]| 20.0 + 8.0 * (x * 0.02).sin() * (z * 0.03).cos();
    let heights: Vec<u16> =
        samples.map(|sample| layout.metres_to_height(metres(layout.sample_position(sample)))).collect();
    Tile::new(layout, rect, &heights).expect("there is a height for each sample")
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut settings = TerrainSettings::default();
    settings.height_range = [0.0, 64.0];
    let dunes = Dunes { layout: Layout::new(settings)?, loading: RefCell::default() };
    let flora = Flora::new(7)
        .with_grass(GrassType::new("dune").with_variety(Variety::new("marram").with_density(2.0)));
    let mut runtime = Runtime::new(World::new(dunes, flora)?, RuntimeSettings::default())?;

    for kilometres in [0.0, 1.0, -300.0, 5000.0] {
        let viewer = [kilometres * 1000.0, 30.0, 0.0];
        // A loading screen: `flush` builds all that it can, and the status says whether tiles are still to come.
        while {
            runtime.flush(&[viewer])?.for_each(drop);
            !runtime.status().is_complete()
        } {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        let counters = runtime.counters();
        println!("{kilometres} km out: {} plants on {} tiles", counters.instances, counters.tiles);
        assert!(counters.instances > 40_000 && counters.tiles <= 4);
    }
    Ok(())
}
