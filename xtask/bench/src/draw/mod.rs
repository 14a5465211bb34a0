//! `cargo xtask bench-draw`: the open world with the built-in meshes, drawn by both of the renderer's paths.
//!
//! Only the compute passes are run. The render passes are recorded and dropped, so no GPU time is measured.

mod forest;
mod looks;
mod outside;
mod views;

use crate::figures::{self, Figure, percentile};
use anyhow::{Context, Result};
use forest::Forest;
use std::time::Instant;
use sward_render::{Counters, DrawList, Environment, GpuDrawList, wgpu};
use sward_runtime::{Adapters, Gpu, RuntimeSettings};
use views::{Attachments, VIEWS};

const RELEASED: &str =
    "The open world with the default settings: a camera 30 m over the forest, and four shadow cascades";
const PRESET: &str =
    "The same with the open-world preset, whose wide batches and long ranges spare the CPU's path most";

#[derive(clap::Args)]
pub struct Options {
    /// The directions that the camera looks in, spread over a full turn.
    #[arg(long, default_value_t = 6, value_parser = clap::value_parser!(u32).range(1..=360))]
    headings: u32,
    /// How often each path is timed in each direction.
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..=1000))]
    rounds: u32,
    /// Print one JSON object in place of the tables.
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let gpu = Gpu::request(Adapters::Any)?;
    let released = measure(&gpu, RuntimeSettings::default(), options)?;
    let preset = measure(&gpu, RuntimeSettings::open_world(), options)?;
    let released = released.into_iter().map(|(name, value, target)| (name.to_owned(), value, target));
    let preset = preset.into_iter().map(|(name, value, _)| (format!("preset_{name}"), value, ""));
    figures::print(&[(RELEASED, released.collect()), (PRESET, preset.collect())], options.json);
    if !options.json {
        println!("\nRecorded for {}. No GPU time is measured.", gpu.description());
    }
    Ok(())
}

/// Each path's lists, the camera's first.
struct Paths<'a> {
    gpu: &'a Gpu,
    forest: Forest,
    attachments: Attachments,
    environment: Environment,
    by_cpu: Vec<DrawList>,
    by_gpu: Vec<GpuDrawList>,
}

fn measure(gpu: &Gpu, settings: RuntimeSettings, options: &Options) -> Result<Vec<Figure>> {
    let mut paths = Paths::new(gpu, Forest::grow(gpu, settings)?)?;
    let (mut cpu_times, mut gpu_times) = (Vec::new(), Vec::new());
    let (mut by_cpu, mut by_gpu) = (Vec::new(), Vec::new());
    let mut outside_share = 0.0_f64;
    for heading in 0..options.headings {
        let cameras = views::cameras(paths.forest.eye, f64::from(heading) / f64::from(options.headings));
        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..options.rounds {
            times[0].push(paths.time(|paths, encoder| paths.record_by_cpu(&cameras, encoder))?);
            times[1].push(paths.time(|paths, encoder| paths.record_by_gpu(&cameras, encoder))?);
        }
        cpu_times.push(percentile(&mut times[0], 0.5));
        gpu_times.push(percentile(&mut times[1], 0.5));
        by_cpu.push(paths.by_cpu[0].counters());
        by_gpu.push(paths.cull(&cameras[0])?);
        outside_share = outside_share.max(outside::share(gpu, &paths.by_gpu[0], &paths.forest, &cameras[0])?);
    }
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let count = |views: &[Counters], of: fn(&Counters) -> f64| {
        mean(&views.iter().map(of).collect::<Vec<_>>()).round()
    };
    let triangles = [&by_cpu, &by_gpu].map(|views| count(views, |view| view.triangles as f64));
    Ok(vec![
        ("cpu_ratio", mean(&gpu_times) / mean(&cpu_times), "at most 0.1"),
        ("triangle_ratio", triangles[1] / triangles[0], "at most 0.1"),
        ("outside_share", outside_share, "under 0.02"),
        ("cpu_path_ms", mean(&cpu_times) * 1e3, ""),
        ("gpu_path_ms", mean(&gpu_times) * 1e3, ""),
        ("cpu_path_triangles", triangles[0], ""),
        ("gpu_path_triangles", triangles[1], ""),
        ("cpu_path_draws", count(&by_cpu, |view| view.draws as f64), ""),
        ("gpu_path_draws", count(&by_gpu, |view| view.draws as f64), ""),
        ("cpu_path_plants", count(&by_cpu, |view| view.instances as f64), ""),
        ("gpu_path_plants", count(&by_gpu, |view| view.instances as f64), ""),
        ("gpu_path_impostors", count(&by_gpu, |view| view.impostors as f64), ""),
        ("live_batches", paths.forest.batches as f64, ""),
    ])
}

impl<'a> Paths<'a> {
    fn new(gpu: &'a Gpu, forest: Forest) -> Result<Self> {
        let targets = || (0..VIEWS).map(views::target);
        Ok(Self {
            gpu,
            attachments: Attachments::new(gpu.device()),
            environment: Environment::default(),
            by_cpu: targets()
                .map(|target| DrawList::new(&forest.plain, &target))
                .collect::<Result<_, _>>()?,
            by_gpu: targets()
                .map(|target| GpuDrawList::new(&forest.with_impostors, &target))
                .collect::<Result<_, _>>()?,
            forest,
        })
    }

    /// The seconds until the command buffer is finished.
    fn time(&mut self, record: impl FnOnce(&mut Self, &mut wgpu::CommandEncoder)) -> Result<f64> {
        let start = Instant::now();
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        record(self, &mut encoder);
        let commands = encoder.finish();
        let seconds = start.elapsed().as_secs_f64();
        drop(commands);
        self.gpu.queue().submit([]);
        self.gpu.device().poll(wgpu::PollType::wait_indefinitely())?;
        Ok(seconds)
    }

    fn record_by_cpu(&mut self, cameras: &views::Cameras, encoder: &mut wgpu::CommandEncoder) {
        for (view, (list, camera)) in self.by_cpu.iter_mut().zip(cameras).enumerate() {
            let is_wanted =
                |batch: &sward_runtime::Batch| view == 0 || forest::casts_shadow(batch.variety().bounds);
            list.prepare_only(&self.forest.plain, camera, &self.environment, is_wanted);
            list.draw(&mut self.attachments.begin(encoder, view));
        }
    }

    fn record_by_gpu(&mut self, cameras: &views::Cameras, encoder: &mut wgpu::CommandEncoder) {
        for (view, (list, camera)) in self.by_gpu.iter_mut().zip(cameras).enumerate() {
            let is_wanted = |variety: &str| view == 0 || forest::casts_shadow(self.forest.bounds[variety]);
            list.prepare_varieties(
                &self.forest.with_impostors,
                camera,
                &self.environment,
                encoder,
                is_wanted,
            );
            list.draw(&mut self.attachments.begin(encoder, view));
        }
    }

    /// Runs the camera's compute pass.
    fn cull(&mut self, camera: &sward_render::Camera) -> Result<Counters> {
        let (list, renderer) = (&mut self.by_gpu[0], &self.forest.with_impostors);
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        list.prepare(renderer, camera, &self.environment, &mut encoder);
        let counters = list.read_counters(renderer, &mut encoder);
        self.gpu.queue().submit([encoder.finish()]);
        self.gpu.device().poll(wgpu::PollType::wait_indefinitely())?;
        counters.get().context("the counters did not come back")
    }
}
