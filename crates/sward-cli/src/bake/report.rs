//! What a bake made, for the terminal and for `--stats`.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use indicatif::HumanBytes;
use serde_json::{Value, json};
use sward_files::Scene;
use sward_runtime::scatter::Simd;
use sward_runtime::{BakeStats, Batch};

use super::{Args, Choice};
use crate::console::{self, grouped, say};
use crate::escape;

pub struct Report {
    started: Instant,
    load_time: Duration,
    pub write_time: Duration,
    counts: BTreeMap<String, u64>,
    instances: u64,
    batches: u64,
}

impl Report {
    pub fn start() -> Self {
        let (load_time, write_time, counts) = Default::default();
        Self { started: Instant::now(), load_time, write_time, counts, instances: 0, batches: 0 }
    }

    pub fn loaded(&mut self, scene: &Scene) {
        self.load_time = self.started.elapsed();
        self.counts = scene.world.flora().varieties().map(|variety| (variety.name.clone(), 0)).collect();
    }

    pub fn count(&mut self, batch: &Batch) {
        let instances = batch.instances().len() as u64;
        if let Some(count) = self.counts.get_mut(&batch.variety().name) {
            *count += instances;
        }
        self.instances += instances;
        self.batches += 1;
    }

    pub fn instances(&self) -> u64 {
        self.instances
    }

    pub fn to_json(&self, stats: &BakeStats, simd: Simd) -> Value {
        json!({
            "instances": self.instances,
            "batches": self.batches,
            "varieties": self.counts,
            "simd": simd.name(),
            "grassmap": if stats.gpu { "gpu" } else { "cpu" },
            "threads": stats.threads,
            "seconds": {
                "load": self.load_time.as_secs_f64(),
                "grassmap": stats.grassmap_seconds,
                "scatter": stats.scatter_seconds,
                "tree": stats.tree_seconds,
                "write": self.write_time.as_secs_f64(),
                "total": self.started.elapsed().as_secs_f64(),
            },
        })
    }

    pub fn say(&self, scene: &Scene, args: &Args, choice: &Choice, paths: &[&Path]) {
        let seconds = self.started.elapsed().as_secs_f64();
        say(format_args!(
            "Grew {} in {seconds:.2} s",
            console::plants_in_batches(self.instances, self.batches)
        ));
        let width = grouped(self.instances).len();
        for variety in choice.pick(scene.world.flora().varieties()) {
            say(format_args!(
                "  {:>width$}  {}",
                grouped(self.counts[&variety.name]),
                escape::line(&variety.name)
            ));
        }
        if self.instances == 0 {
            say(format_args!("note: nothing grew: {}", why_empty(scene, args)));
        }
        for path in paths {
            let size = path.metadata().ok().filter(|file| file.is_file());
            let size = size.map_or(String::new(), |file| format!(" ({})", HumanBytes(file.len())));
            say(format_args!("Wrote {}{size}", path.display()));
        }
    }
}

fn why_empty(scene: &Scene, args: &Args) -> String {
    let terrain = scene.world.terrain();
    if let Some((region, extent)) = args.region.zip(terrain.extent()) {
        let [min, max] = [extent.min, extent.max].map(|corner| terrain.layout().sample_position(corner));
        if (0..2).any(|axis| region.max[axis] <= min[axis] || region.min[axis] >= max[axis]) {
            return format!(
                "the region lies outside the terrain, which is {},{},{},{}",
                min[0], min[1], max[0], max[1]
            );
        }
    }
    match scene.world.flora().varieties().next() {
        None => "the scene has no [[grass.variety]]".into(),
        Some(_) => "`sward info SCENE` shows each layer's coverage and the plants to expect".into(),
    }
}
