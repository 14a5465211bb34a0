//! The streaming test: a viewer crosses the open world while its tiles load, under the default threads.

use crate::Digest;
use crate::highlands::{self, Highlands};
use crate::mirror::Mirror;
use anyhow::{Result, ensure};
use glam::DVec3;
use std::collections::BTreeSet;
use sward_runtime::{Batch, Quality, Runtime, RuntimeSettings, View};

/// The last is a jump to where `f32` would no longer do.
const STOPS: [[f64; 2]; 3] = [[100.0, 100.0], [400.0, 250.0], [-3_000_100.0, 2_000_050.0]];
const TICKS_BETWEEN_STOPS: u32 = 20;

pub fn fly() -> Result<Digest> {
    let mut settings = RuntimeSettings::open_world();
    // An emulated processor is slow.
    settings.quality = Quality::new(0.5, 0.1);
    let mut runtime = Runtime::new(Highlands::streamed()?, settings)?;
    let mut mirror = Mirror::default();
    let mut digest = Digest::default();

    let stops = STOPS.map(|[x, z]| DVec3::new(x, highlands::height_at([x, z]).ceil(), z));
    let mut last = stops[0];
    for stop in stops {
        for tick in 0..TICKS_BETWEEN_STOPS {
            let viewer = last.lerp(stop, f64::from(tick) / f64::from(TICKS_BETWEEN_STOPS));
            runtime.world().terrain().load_some();
            mirror.tick(&mut runtime, viewer.into())?;
        }
        last = stop;
        mirror.settle(&mut runtime, stop.into(), Highlands::load_some)?;

        // How much of the guard band is built depends on the clock, so only what is in sight counts.
        let in_sight: Vec<_> = mirror.batches().filter(|batch| has_plant_in_sight(batch, stop)).collect();
        let varieties: BTreeSet<_> = in_sight.iter().map(|batch| &batch.variety().name).collect();
        ensure!(varieties.len() >= 10, "only {varieties:?} are in sight of {stop}");
        digest.add_batches(in_sight);

        let mut drawn = 0;
        runtime.cull(&View::new(&[], stop.into()), |_, range, _| drawn += range.len());
        ensure!(drawn > 100, "culling leaves {drawn} plants around {stop}");
    }
    Ok(digest)
}

fn has_plant_in_sight(batch: &Batch, viewer: DVec3) -> bool {
    let range = batch.cull_distances().map_or(f64::INFINITY, |[_, end]| end.into());
    batch.instances().iter().any(|plant| viewer.distance(batch.position(plant).into()) < range)
}
