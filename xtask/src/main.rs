//! The chores behind `cargo xtask`.

mod adapter;
mod api;
mod bench;
mod bevy;
mod c;
mod cargo;
mod dist;
mod interop;
mod pictures;
mod platforms;
mod test;
mod web;

use clap::Parser;
use std::process::ExitCode;
use xshell::Shell;

/// Chores for working on sward.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run every test, doctest and example, and each benchmark once, untimed.
    Test,
    /// Time scatter and trees beside a plain port.
    BenchScatter(bench::Arguments),
    /// Fly over a large terrain in real time, and time the ticks.
    BenchStream(bench::Arguments),
    /// Time a server's queries, tracker and deltas in the open world.
    BenchQuery(bench::Arguments),
    /// Bake worlds that could make a cost run away, at one size and at ten times that.
    BenchScale(bench::Arguments),
    /// Draw the open world with and without GPU culling and impostors. This needs a graphics adapter.
    BenchDraw(bench::Arguments),
    /// Check that all that was released is still offered, and compare the public API with its listings.
    Api(api::Options),
    /// Check that x86-64 Linux, ARM, Windows and WebAssembly all grow the same plants.
    Platforms(platforms::Options),
    /// Check the C library's header, and run C and C++ programs against the library.
    C(c::Options),
    /// Build and pack the npm package, and test it in node and in a browser.
    Web(web::Options),
    /// Lint and test the Bevy plugin, which is a workspace of its own. This needs a graphics adapter.
    Bevy(bevy::Options),
    /// Package, install and depend on sward as others would. This builds from scratch, and takes minutes.
    Dist(dist::Options),
    /// Have three.js, the Khronos validator and usd-core read the exports. This needs npm and Python.
    Interop(interop::Options),
    /// Remake the pictures in docs/pictures. This needs a graphics adapter.
    Pictures(pictures::Options),
}

fn main() -> ExitCode {
    let Err(error) = run(Task::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run(task: Task) -> anyhow::Result<()> {
    let shell = Shell::new()?;
    shell.change_dir(cargo::root());
    match task {
        Task::Test => test::run(&shell),
        Task::BenchScatter(arguments) => bench::run("bench-scatter", &arguments),
        Task::BenchStream(arguments) => bench::run("bench-stream", &arguments),
        Task::BenchQuery(arguments) => bench::run("bench-query", &arguments),
        Task::BenchScale(arguments) => bench::run("bench-scale", &arguments),
        Task::BenchDraw(arguments) => bench::run("bench-draw", &arguments),
        Task::Platforms(options) => platforms::run(&shell, &options),
        Task::C(options) => c::run(&shell, &options),
        Task::Web(options) => web::run(&shell, &options),
        Task::Bevy(options) => bevy::run(&shell, &options),
        Task::Api(options) => api::run(&shell, &options),
        Task::Dist(options) => dist::run(&shell, &options),
        Task::Interop(options) => interop::run(&shell, &options),
        Task::Pictures(options) => pictures::run(&shell, &options),
    }
}
