//! `cargo xtask bench-scatter`. Each module adds its rows to one suite, which runs them in interleaved rounds.

mod bake;
mod builtin;
mod culling;
mod flora;
mod foliage;
mod grassmap;
mod grow;
mod masks;
#[cfg(feature = "peers")]
mod peers;
mod plain;
mod report;
mod rules;
#[cfg(feature = "scene")]
mod scene;
mod suite;
mod trees;
mod workload;
mod yardstick;

use anyhow::{Result, ensure};
use clap::value_parser;
use std::path::PathBuf;
use suite::Suite;
use workload::Workload;

#[derive(clap::Args)]
pub struct Options {
    /// The terrain's side, in components of 126 m.
    #[arg(long, default_value_t = Workload::STANDARD_SIZE, value_parser = value_parser!(u16).range(1..=256))]
    size: u16,
    /// Candidates on each square metre.
    #[arg(long, default_value_t = Workload::STANDARD_DENSITY)]
    density: f64,
    /// Threads for the rows that use more than one.
    #[arg(long, default_value_t = 2, value_parser = value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// Measure this scene, and not the built-in workload.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["size", "density", "peers", "yardstick", "bake"])]
    scene: Option<PathBuf>,
    /// Add published crates: map_scatter for placing, and obvhs for trees.
    #[arg(long)]
    peers: bool,
    /// Build and run the yardstick program too, and compare with its spike and its plain port.
    #[arg(long, value_name = "FOLDER", num_args = 0..=1, default_missing_value = yardstick::FOLDER)]
    #[arg(conflicts_with_all = ["size", "density"])]
    yardstick: Option<PathBuf>,
    /// Time the whole `sward bake` process too. The program is built unless it is named.
    #[arg(long, value_name = "PROGRAM")]
    bake: Option<Option<PathBuf>>,
    /// Run only the rows whose names contain one of these.
    #[arg(long, value_name = "TEXT", value_delimiter = ',')]
    only: Vec<String>,
    /// Each row's figure is the least of this many rounds.
    #[arg(long, default_value_t = 7, value_parser = value_parser!(u16).range(2..))]
    rounds: u16,
    /// Print one JSON object of nanoseconds per surviving plant, by row.
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<()> {
    ensure!(cfg!(feature = "peers") || !options.peers, "--peers needs the cargo feature `peers`");
    ensure!(cfg!(feature = "scene") || options.scene.is_none(), "--scene needs the cargo feature `scene`");
    let threads = usize::from(options.threads);

    #[cfg(feature = "scene")]
    if let Some(path) = &options.scene {
        let (scene, mut suite) = (sward_files::Scene::load(path)?, Suite::new(&options.only));
        scene::add_rows(&mut suite, &scene.world, threads)?;
        report::print(options, &path.display().to_string(), &suite.run(options.rounds)?);
        return Ok(());
    }

    let workload = Workload::new([options.size.into(); 2], options.density)?;
    let mut suite = Suite::new(&options.only);
    plain::add_rows(&mut suite, &workload, threads)?;
    grow::add_rows(&mut suite, &workload, threads)?;
    rules::add_rows(&mut suite, &workload)?;
    builtin::add_rows(&mut suite, threads)?;
    flora::add_rows(&mut suite)?;
    grassmap::add_rows(&mut suite, &workload)?;
    masks::add_rows(&mut suite, &workload)?;
    trees::add_rows(&mut suite, &workload)?;
    culling::add_rows(&mut suite, &workload)?;
    foliage::add_rows(&mut suite, &workload)?;
    #[cfg(feature = "peers")]
    if options.peers {
        peers::add_rows(&mut suite, &workload)?;
    }
    if let Some(program) = &options.bake {
        bake::add_row(&mut suite, &workload, program.as_deref(), threads)?;
    }
    let yardstick = options.yardstick.as_deref().map(yardstick::build).transpose()?;

    let mut figures = suite.run(options.rounds)?;
    if let Some(program) = yardstick {
        figures.extend(yardstick::run(&program)?);
    }
    report::print(options, &workload.to_string(), &figures);
    Ok(())
}
