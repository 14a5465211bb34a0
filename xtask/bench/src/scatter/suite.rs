//! Runs rows in interleaved rounds, so that a slow spell of the machine falls on all of them alike.

use super::grow::Batch;
use anyhow::{Context, Result, ensure};
use std::hint::black_box;
use std::io::IsTerminal;
use std::time::Instant;
use sward_runtime::{BakeSettings, World};

/// Does a row's work once, and returns how many plants to share its time among. The batches are output
/// buffers that the rows have in common, so that the suite needs the memory of its largest row only.
type Work<'a> = Box<dyn FnMut(&mut Vec<Batch>) -> Result<usize> + 'a>;

/// A row's best round.
pub struct Figure {
    pub name: String,
    pub about: &'static str,
    /// For each plant.
    pub nanoseconds: f64,
    pub plants: usize,
}

pub struct Suite<'a> {
    only: &'a [String],
    rows: Vec<(Figure, Work<'a>)>,
}

impl<'a> Suite<'a> {
    pub fn new(only: &'a [String]) -> Self {
        Self { only, rows: Vec::new() }
    }

    /// Adds a row, if it is wanted. `prepare` is not timed, and gives the work that is.
    pub fn add<W>(
        &mut self,
        name: &str,
        about: &'static str,
        prepare: impl FnOnce() -> Result<W>,
    ) -> Result<()>
    where
        W: FnMut(&mut Vec<Batch>) -> Result<usize> + 'a,
    {
        if self.only.is_empty() || self.only.iter().any(|part| name.contains(part)) {
            let work = Box::new(prepare().with_context(|| format!("cannot prepare {name}"))?);
            self.rows
                .push((Figure { name: name.into(), about, nanoseconds: f64::INFINITY, plants: 0 }, work));
        }
        Ok(())
    }

    /// The first round also grows the buffers, so it is seldom the best.
    pub fn run(mut self, rounds: u16) -> Result<Vec<Figure>> {
        ensure!(!self.rows.is_empty(), "no row's name contains any of {:?}", self.only);
        let mut batches = Vec::new();
        for round in 1..=rounds {
            if std::io::stderr().is_terminal() {
                eprint!("round {round} of {rounds}\r");
            }
            for (figure, work) in &mut self.rows {
                let start = Instant::now();
                figure.plants = work(&mut batches).with_context(|| format!("{} failed", figure.name))?;
                let nanoseconds = start.elapsed().as_secs_f64() * 1e9;
                ensure!(figure.plants > 0, "{} grew no plants, so there is nothing to time", figure.name);
                figure.nanoseconds = figure.nanoseconds.min(nanoseconds / figure.plants as f64);
            }
        }
        Ok(self.rows.into_iter().map(|(figure, _)| figure).collect())
    }
}

/// Bakes a world in memory, and counts its plants.
pub fn bake(world: &World, settings: &BakeSettings) -> Result<usize> {
    world.bake(settings)?.map(|batch| Ok(black_box(batch?).instances().len())).sum()
}

/// Has one thread for each worker take jobs until none is left, and adds up what they return.
pub fn share<W: Send, J>(
    workers: &mut [W],
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(&mut W, J) -> usize + Sync,
) -> usize {
    let jobs = std::sync::Mutex::new(jobs);
    let drain = |worker: &mut W| -> usize {
        std::iter::from_fn(|| jobs.lock().ok()?.next()).map(|job| work(worker, job)).sum()
    };
    let Some((own, others)) = workers.split_first_mut() else { return 0 };
    std::thread::scope(|scope| {
        let threads: Vec<_> = others.iter_mut().map(|worker| scope.spawn(|| drain(worker))).collect();
        drain(own)
            + threads.into_iter().map(|thread| thread.join().expect("a worker panicked")).sum::<usize>()
    })
}
