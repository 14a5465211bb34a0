//! `cargo xtask bench-scale`: what ten times the size does to the time and the memory of a bake.

mod cases;

use crate::figures::{self, Figure};
use crate::heap;
use anyhow::{Result, ensure};
use cases::{CASES, Case};
use std::time::Instant;
use sward_runtime::{BakeSettings, World};

#[derive(clap::Args)]
pub struct Options {
    /// Run only the cases whose names contain one of these.
    #[arg(long, value_name = "TEXT", value_delimiter = ',')]
    only: Vec<String>,
    /// Each time is the least of this many rounds.
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Print one JSON object in place of the tables.
    #[arg(long)]
    json: bool,
}

/// Of checking the flora and baking it on one thread. The terrain is made beforehand.
#[derive(Clone, Copy)]
struct Cost {
    milliseconds: f64,
    megabytes: f64,
    plants: usize,
}

pub fn run(options: &Options) -> Result<()> {
    let is_chosen =
        |case: &&Case| options.only.is_empty() || options.only.iter().any(|part| case.name.contains(part));
    let tables = CASES.iter().filter(is_chosen).map(|case| Ok((case.about, compare(case, options.rounds)?)));
    let tables: Vec<_> = tables.collect::<Result<_>>()?;
    ensure!(!tables.is_empty(), "no case's name contains any of {:?}", options.only);
    figures::print(&tables, options.json);
    Ok(())
}

fn compare(case: &Case, rounds: u16) -> Result<Vec<Figure<String>>> {
    // The first bake of a process also builds the samplers' tables.
    measure(case, 1)?;
    let mut best = [measure(case, 1)?, measure(case, 10)?];
    for _ in 1..rounds {
        for (best, size) in best.iter_mut().zip([1, 10]) {
            best.milliseconds = best.milliseconds.min(measure(case, size)?.milliseconds);
        }
    }
    let [small, large] = best;
    let figure = |what: &str, value: f64, target| (format!("{}_{what}", case.name), value, target);
    Ok(vec![
        figure("plants", large.plants as f64, ""),
        figure("ms", large.milliseconds, ""),
        figure("mb", large.megabytes, ""),
        figure("time_ratio", large.milliseconds / small.milliseconds, "at most about 10"),
        figure("memory_ratio", large.megabytes / small.megabytes, "at most about 10"),
    ])
}

fn measure(case: &Case, size: u32) -> Result<Cost> {
    let (terrain, flora) = (case.make)(size)?;
    let mut settings = BakeSettings::default();
    if let Some(variety) = case.only {
        settings = settings.with_varieties([variety]);
    }
    settings.threads = 1;

    let (before, start) = (heap::forget_peak(), Instant::now());
    let world = World::new(terrain, flora)?;
    let plants = world.bake(&settings)?.map(|batch| Ok(batch?.instances().len())).sum::<Result<_>>()?;
    let milliseconds = start.elapsed().as_secs_f64() * 1e3;
    Ok(Cost { milliseconds, megabytes: (heap::peak() - before) as f64 / 1e6, plants })
}
