//! The benchmarks behind `cargo xtask bench-*`.

mod heap;
mod machine;
mod programs;
mod scatter;
mod stream;

use clap::Parser;
use std::process::ExitCode;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Benchmark {
    /// Time scatter and trees beside a plain port, in interleaved rounds.
    BenchScatter(scatter::Options),
    /// Fly over an open world and over a meadow in real time, and time the ticks.
    BenchStream(stream::Options),
}

fn main() -> ExitCode {
    let result = match Benchmark::parse() {
        Benchmark::BenchScatter(options) => scatter::run(&options),
        Benchmark::BenchStream(options) => stream::run(&options),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}
