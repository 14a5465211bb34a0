//! `cargo xtask bench-query`: a server with no viewer, and players in the woods of the open world.

mod asking;
mod replicating;
mod tracking;
mod woods;

use crate::figures;
use anyhow::Result;

type Figure = figures::Figure<String>;

#[derive(clap::Args)]
pub struct Options {
    /// Players, spread over 6 × 6 km.
    #[arg(long, default_value_t = 64, value_parser = clap::value_parser!(u32).range(1..=1024))]
    players: u32,
    /// Queries of each kind in a frame.
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    queries: u32,
    /// Seconds for which the players walk with a tracker.
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=3600))]
    seconds: u32,
    /// Print one JSON object in place of the tables.
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let players = woods::players(options.players as usize, 1)?;
    let tables = [
        (asking::ABOUT, asking::measure(&players, options.queries as usize)?),
        (tracking::ABOUT, tracking::measure(&players, options.seconds)?),
        (replicating::ABOUT, replicating::measure(players[0])?),
    ];
    figures::print(&tables, options.json);
    Ok(())
}

fn figure(name: impl Into<String>, value: f64, target: &'static str) -> Figure {
    (name.into(), value, target)
}
