//! Adding one plant by hand, among few and among a hundred times as many, at equal density.

use super::plain::unit;
use super::suite::Suite;
use super::trees::MILLION;
use super::workload::{QUADS, Workload};
use anyhow::{Result, ensure};
use rand_pcg::Pcg32;
use sward_runtime::foliage::{Foliage, Plant};
use sward_runtime::{Flora, Layout, Rect, Runtime, RuntimeSettings, Terrain, Threads, Variety, World};

/// Plants on each square metre. At this, ten thousand cover the component in which plants are added.
const DENSITY: f64 = 0.5;
const VARIETY: &str = "shrub";

pub fn add_rows(suite: &mut Suite, workload: &Workload) -> Result<()> {
    let many = (MILLION * workload.components.len() / 64).min(MILLION);
    let crowds = [
        (
            "few",
            many / 100,
            "among 10,000 placed by hand (fewer with a small --size): add one, and remove it",
        ),
        ("many", many, "the same among 100 times as many"),
    ];
    // Plants are added where both crowds stand: the first component, or all of the smaller crowd.
    let patch = side(many / 100).min(QUADS as f64);
    for (name, count, about) in crowds {
        suite.add(&format!("foliage_add_among_{name}"), about, || {
            let (mut foliage, mut random) = (crowd(count)?, Pcg32::new(4, 0));
            Ok(move |_: &mut _| {
                const EDITS: usize = 10_000;
                for _ in 0..EDITS {
                    let id = foliage.place(VARIETY, plant(&mut random, patch))?;
                    foliage.remove(id);
                }
                foliage.clear_history();
                Ok(EDITS)
            })
        })?;
    }
    for (name, count, _) in crowds {
        suite.add(
            &format!("foliage_rebuild_among_{name}"),
            "add one, until the host has its new batch",
            || {
                let (mut runtime, mut random) = (runtime(count)?, Pcg32::new(4, 0));
                Ok(move |_: &mut _| {
                    const EDITS: usize = 20;
                    for _ in 0..EDITS {
                        let plant = plant(&mut random, patch);
                        runtime.world_mut().edit_foliage(|foliage, _| foliage.place(VARIETY, plant))?;
                        let events = runtime.flush(&[[0.0; 3]])?.len();
                        ensure!(events == 1, "one plant caused {events} events");
                    }
                    Ok(EDITS)
                })
            },
        )?;
    }
    Ok(())
}

/// The metres along each side of a square crowd.
fn side(count: usize) -> f64 {
    (count as f64 / DENSITY).sqrt()
}

fn plant(random: &mut Pcg32, side: f64) -> Plant {
    Plant::new([(); 2].map(|()| f64::from(unit(random)) * side))
}

fn crowd(count: usize) -> Result<Foliage> {
    let (mut foliage, mut random) = (Foliage::default(), Pcg32::new(3, 0));
    for _ in 0..count {
        foliage.place(VARIETY, plant(&mut random, side(count)))?;
    }
    foliage.clear_history();
    Ok(foliage)
}

/// A runtime with the whole crowd live, which builds on the caller's thread.
fn runtime(count: usize) -> Result<Runtime> {
    let rect = Rect::new([0; 2], [side(count).ceil() as i32; 2]);
    let mut variety = Variety::new(VARIETY);
    variety.cull = None;
    let terrain = Terrain::flat(Layout::new(Default::default())?, rect, 0.0)?;
    let mut world = World::new(terrain, Flora::new(0).with_foliage(variety))?;
    world.set_foliage(crowd(count)?);
    let mut runtime = Runtime::new(world, RuntimeSettings::with_threads(Threads::None))?;
    runtime.flush(&[[0.0; 3]])?.for_each(drop);
    Ok(runtime)
}
