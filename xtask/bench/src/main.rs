//! The benchmarks behind `cargo xtask bench-*`.

#[cfg(feature = "draw")]
mod draw;
mod figures;
mod heap;
mod highlands;
mod machine;
mod programs;
mod query;
mod scale;
mod scatter;
mod stream;

use clap::Parser;
use std::process::ExitCode;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Benchmark {
    /// Time scatter and trees beside a plain port, in interleaved rounds.
    #[command(name = "bench-scatter")]
    Scatter(scatter::Options),
    /// Fly over an open world and over a meadow in real time, and time the ticks.
    #[command(name = "bench-stream")]
    Stream(stream::Options),
    /// Time a server's queries, tracker and deltas in the open world.
    #[command(name = "bench-query")]
    Query(query::Options),
    /// Bake worlds that could make a cost run away, at one size and at ten times that.
    #[command(name = "bench-scale")]
    Scale(scale::Options),
    /// Draw the open world with and without GPU culling and impostors.
    #[cfg(feature = "draw")]
    #[command(name = "bench-draw")]
    Draw(draw::Options),
}

fn main() -> ExitCode {
    let result = match Benchmark::parse() {
        Benchmark::Scatter(options) => scatter::run(&options),
        Benchmark::Stream(options) => stream::run(&options),
        Benchmark::Query(options) => query::run(&options),
        Benchmark::Scale(options) => scale::run(&options),
        #[cfg(feature = "draw")]
        Benchmark::Draw(options) => draw::run(&options),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}
