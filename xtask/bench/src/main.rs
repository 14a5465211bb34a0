//! The benchmarks behind `cargo xtask bench-*`.

mod machine;
mod programs;
mod scatter;

use clap::Parser;
use std::process::ExitCode;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Benchmark {
    /// Time scatter and trees beside a plain port, in interleaved rounds.
    BenchScatter(scatter::Options),
}

fn main() -> ExitCode {
    let result = match Benchmark::parse() {
        Benchmark::BenchScatter(options) => scatter::run(&options),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}
