//! `sward bake`: grows a scene once and streams its batches to every output.

mod args;
mod choice;
mod limit;
mod report;
mod side_files;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sward_files::{AtomicFile, ExportSettings, Exporter, Scene};
use sward_runtime::grassmap::{Adapters, Gpu};
use sward_runtime::{Bake, BakeSettings};

pub use args::Args;
use args::{BackEnd, Output};
use choice::Choice;
use report::Report;

use crate::console::{self, UsageError};
use crate::outputs::{self, cannot_write};
use crate::{drivers, escape};

/// An output being written.
struct Export<'a> {
    path: &'a Path,
    exporter: Exporter<'a, AtomicFile>,
}

pub fn run(args: Args) -> Result<()> {
    let mut report = Report::start();
    let paths: Vec<&Path> =
        args.out.iter().map(|out| out.path.as_path()).chain(args.stats.as_deref()).collect();
    check_command_line(&args, &paths)?;

    let scene = match &args.scene {
        Some(path) => Scene::load(path)?,
        None => crate::builtin::scene(),
    };
    report.loaded(&scene);
    console::notes(&scene.notes);
    outputs::refuse_inputs(&paths, scene.files())?;

    // Everything that can be refused is refused before the first plant is grown.
    let choice = Choice::new(scene.world.flora(), &args.only, &args.skip)?;
    let names = || choice.pick(scene.world.flora().varieties()).map(|variety| variety.name.clone());
    let mut settings = ExportSettings::default();
    settings.region = args.region;
    settings.with_terrain = args.with_terrain;
    settings.varieties = Some(names().collect());
    check_size(&args, &scene, &settings, &choice)?;
    let mut files = outputs::create_all(&paths)?.into_iter();
    let exports =
        args.out.iter().zip(&mut files).map(|(out, file)| start_export(out, file, settings.clone(), &scene));
    let mut exports = exports.collect::<Result<Vec<_>>>()?;
    let stats = args.stats.as_deref().zip(files.next());
    let side_files = side_files::write(&args.out, &paths, &scene, &settings)?;
    let (side_paths, side_files): (Vec<_>, Vec<_>) = side_files.into_iter().unzip();
    let side_paths: Vec<&Path> = side_paths.iter().map(PathBuf::as_path).collect();

    let mut bake = scene.world.bake(&bake_settings(&args)?.with_varieties(names()))?;
    stream(&mut bake, &mut exports, &mut report, args.max_instances)?;

    if let Some(cause) = bake.stats().gpu_lost {
        console::say(format_args!("note: the CPU took over from the GPU, with the same plants: {cause}"));
    }

    let finishing = Instant::now();
    // A program that watches an export must find its textures in place when it changes.
    let mut files: Vec<_> = side_paths.iter().copied().zip(side_files).collect();
    for Export { path, exporter } in exports {
        files.push((path, exporter.finish().with_context(|| cannot_write(path))?));
    }
    report.write_time += finishing.elapsed();
    if let Some((path, mut file)) = stats {
        let json = format!("{:#}", report.to_json(&bake.stats(), args.simd));
        writeln!(file, "{}", escape::document(&json)).with_context(|| cannot_write(path))?;
        files.push((path, file));
    }
    outputs::commit(files)?;
    report.say(&scene, &args, &choice, &[paths, side_paths].concat());
    Ok(())
}

fn check_command_line(args: &Args, paths: &[&Path]) -> Result<(), UsageError> {
    if let Some(path) = outputs::named_twice(paths) {
        return Err(UsageError(format!("{} is named as an output twice", path.display())));
    }
    if args.with_terrain && !args.out.iter().any(|out| out.format.carries_meshes()) {
        console::say("note: --with-terrain changes only .glb, .usda and .tscn files");
    }
    Ok(())
}

fn check_size(args: &Args, scene: &Scene, settings: &ExportSettings, choice: &Choice) -> Result<()> {
    let check = |plants: &[f64]| {
        let plants = &choice.zero_the_rest(plants);
        limit::check_estimate(scene, plants, args.max_instances)?;
        args.out.iter().try_for_each(|out| {
            out.format.check_size(scene, settings, plants).with_context(|| cannot_write(&out.path))
        })
    };
    // An estimate grows samples of every variety, which can take longer than the bake. Most bakes would
    // fit even if every candidate survived.
    check(&limit::candidates(scene, args.region)).or_else(|_| check(&scene.world.estimate(args.region)?))
}

fn start_export<'a>(
    out: &'a Output,
    file: AtomicFile,
    mut settings: ExportSettings,
    scene: &'a Scene,
) -> Result<Export<'a>> {
    settings.file_stem = side_files::file_stem(out);
    // The system's temporary folder is often a small one in memory; the output's disk must have room anyway.
    settings.scratch_folder = file.temporary_path().and_then(Path::parent).map(Path::to_owned);
    let exporter =
        Exporter::new(out.format, scene, &settings, file).with_context(|| cannot_write(&out.path))?;
    Ok(Export { path: &out.path, exporter })
}

fn bake_settings(args: &Args) -> Result<BakeSettings> {
    let mut settings = BakeSettings::default();
    settings.region = args.region;
    settings.threads = args.threads.into();
    settings.simd = args.simd;
    settings.gpu = match args.grassmap {
        BackEnd::Auto if drivers::hardware_is_possible() => Gpu::request(Adapters::Hardware).ok(),
        BackEnd::Gpu => Some(
            Gpu::request(Adapters::Any)
                .context("cannot draw grass maps on a GPU (--grassmap cpu gives the same plants)")?,
        ),
        BackEnd::Auto | BackEnd::Cpu => None,
    };
    Ok(settings)
}

fn stream(bake: &mut Bake, exports: &mut [Export], report: &mut Report, max_instances: u64) -> Result<()> {
    // indicatif draws nothing unless standard error is a terminal.
    let style = ProgressStyle::with_template("Growing {wide_bar} {percent:>3}%, {eta} left")?;
    let bar = ProgressBar::new(bake.progress().1).with_style(style).with_finish(ProgressFinish::AndClear);
    while let Some(batch) = bake.next() {
        let batch = batch?;
        report.count(&batch);
        limit::check_count(report.instances(), &batch.variety().name, max_instances)?;

        let writing = Instant::now();
        for export in &mut *exports {
            export.exporter.write(&batch).with_context(|| cannot_write(export.path))?;
        }
        report.write_time += writing.elapsed();
        bar.set_position(bake.progress().0);
    }
    Ok(())
}
