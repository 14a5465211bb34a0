//! `cargo xtask bench-stream`: flights over a meadow and over an open world, in real time, as a game would run them.

mod highlands;
mod meadow;
mod open_world;

use anyhow::Result;
use std::collections::BTreeMap;
use std::time::Duration;
use sward_runtime::{Batch, BatchId, Event};

const FRAME: Duration = Duration::from_nanos(16_666_667);

#[derive(clap::Args)]
pub struct Options {
    /// Laps of the circle that is flown over the meadow.
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u32).range(3..=1000))]
    laps: u32,
    /// Metres in a lap.
    #[arg(long, default_value_t = 600, value_parser = clap::value_parser!(u32).range(50..=12_000))]
    lap_metres: u32,
    /// Seconds of flight over the open world.
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=3600))]
    seconds: u32,
    /// Fly over only one of the two.
    #[arg(long)]
    only: Option<Place>,
    /// Print one JSON object in place of the tables.
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Place {
    OpenWorld,
    Meadow,
}

/// A name, what was measured, and the target if there is one.
type Figure = (&'static str, f64, &'static str);

pub fn run(options: &Options) -> Result<()> {
    let mut tables = Vec::new();
    if options.only != Some(Place::Meadow) {
        tables.push((open_world::ABOUT, open_world::measure(options.seconds)?));
    }
    if options.only != Some(Place::OpenWorld) {
        tables.push((meadow::ABOUT, meadow::measure(options)?));
    }
    if options.json {
        let number = |value: f64| if value.fract() == 0.0 { (value as u64).into() } else { value.into() };
        let figures = tables.iter().flat_map(|(_, figures)| figures);
        let object = figures.map(|&(key, value, _)| (key.to_owned(), number(value))).collect();
        println!("{}", serde_json::Value::Object(object));
        return Ok(());
    }
    println!("{}", crate::machine::describe());
    for (about, figures) in tables {
        println!("\n{about}\n\n{:28} {:>12}  target", "", "measured");
        for (key, value, target) in figures {
            println!("{key:28} {value:12.*}  {target}", if value.fract() == 0.0 { 0 } else { 3 });
        }
    }
    Ok(())
}

/// The value that this share of them do not exceed.
fn percentile(values: &mut [f64], share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * share).ceil() as usize]
}

fn follow(live: &mut BTreeMap<BatchId, Batch>, event: Event) -> Result<()> {
    match event {
        Event::Added(batch) | Event::Replaced(batch) => live.insert(batch.id(), batch),
        Event::Removed(id) => live.remove(&id),
        other => anyhow::bail!("{other:?}"),
    };
    Ok(())
}
