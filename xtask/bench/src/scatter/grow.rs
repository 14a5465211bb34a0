//! sward's scatter and tree, through the calls that the runtime makes for each batch.

use super::suite::{Suite, share};
use super::workload::{Component, HEIGHT_RANGE, MESH, QUADS, SAMPLES, Workload};
use anyhow::Result;
use std::hint::black_box;
use sward_hism::Tree;
use sward_scatter::{
    Bounds, Exclusion, Frame, Ground, Instance, Obstacles, Placement, PlacementSettings, Sampler, Scatterer,
    Simd,
};

/// One section's output. Each keeps its own memory, as in a running game, so that the plants of a whole
/// terrain do not fit in the processor's cache.
#[derive(Default)]
pub struct Batch {
    pub origin: [f64; 3],
    pub instances: Vec<Instance>,
    pub tree: Tree,
    pub reach: Bounds,
}

/// Grows one variety over a workload.
pub struct Grower {
    frame: Frame,
    placement: Placement,
    scatterers: Vec<Scatterer>,
    pub exclusions: Vec<Exclusion>,
    /// Stands in for every component's own mask.
    pub mask: Option<Vec<u8>>,
}

impl Grower {
    pub fn new(settings: &PlacementSettings, simd: Simd, threads: usize) -> Result<Self> {
        Ok(Self {
            frame: Frame::new([0.0; 3], [1.0; 2], HEIGHT_RANGE)?,
            placement: Placement::new(settings, 0, "tuft")?,
            scatterers: (0..threads).map(|_| Scatterer::new(simd)).collect(),
            exclusions: Vec::new(),
            mask: None,
        })
    }

    /// The grid sampler, at the best SIMD level, on one thread.
    pub fn standard(workload: &Workload) -> Result<Self> {
        Self::new(&workload.settings(Sampler::Grid), Simd::best(), 1)
    }

    /// Fills the first of `batches`, adding more as needed, and returns the number of plants.
    pub fn grow(&mut self, components: &[Component], batches: &mut Vec<Batch>) -> Result<usize> {
        let mut jobs = Vec::new();
        for component in components {
            let min = component.corner.map(|sample| sample as i32);
            let max = min.map(|sample| sample + QUADS as i32);
            let mask = self.mask.as_ref().unwrap_or(&component.mask);
            let ground = Ground::new(self.frame, min, max, &component.heights)?.with_mask(mask, 1)?;
            jobs.extend(
                self.placement.sections(&self.frame, min, max).iter().map(|section| (ground, section)),
            );
        }
        batches.resize_with(batches.len().max(jobs.len()), Batch::default);

        Ok(share(&mut self.scatterers, jobs.iter().zip(batches), |scatterer, ((ground, section), batch)| {
            let near = self.exclusions.iter().filter(|exclusion| exclusion.touches(section.area()));
            let near: Vec<_> = near.cloned().collect();
            let obstacles = Obstacles::default().with_exclusions(&near);
            let leaves = scatterer
                .select(&self.placement, ground, section, &obstacles)
                .place(MESH, &mut batch.instances);
            batch.tree.build_from_leaves(leaves.iter());
            batch.reach = leaves.reach();
            batch.origin = section.origin();
            black_box(batch).instances.len()
        }))
    }
}

/// How many plants the grid sampler grows. Rows that grow none, or fewer, share their time among these.
pub fn standard_plants(workload: &Workload) -> Result<usize> {
    let (mut grower, mut batches) = (Grower::standard(workload)?, Vec::new());
    workload.components.chunks(1).map(|component| grower.grow(component, &mut batches)).sum()
}

pub fn add_rows<'a>(suite: &mut Suite<'a>, workload: &'a Workload, threads: usize) -> Result<()> {
    let mut add = |name: &str, about, sampler, simd, threads| {
        suite.add(name, about, || {
            let mut grower = Grower::new(&workload.settings(sampler), simd, threads)?;
            Ok(move |batches: &mut _| grower.grow(&workload.components, batches))
        })
    };
    add("sward_grid", "scatter and tree, on one thread", Sampler::Grid, Simd::best(), 1)?;
    add("sward_halton", "the same with the Halton sampler", Sampler::Halton, Simd::best(), 1)?;
    add("sward_poisson", "the same with the Poisson sampler", Sampler::Poisson, Simd::best(), 1)?;
    for simd in Simd::available() {
        add(&format!("sward_grid_{}", simd.name()), "the grid at this SIMD level", Sampler::Grid, simd, 1)?;
    }
    if threads > 1 {
        add(
            &format!("sward_grid_{threads}_threads"),
            "the grid, by wall clock",
            Sampler::Grid,
            Simd::best(),
            threads,
        )?;
    }
    if workload.fits(10) {
        suite.add("sward_grid_ten_times_the_area", "the grid, on a terrain ten times as long", || {
            let large = Workload::new([workload.size[0], workload.size[1] * 10], workload.density)?;
            let mut grower = Grower::standard(&large)?;
            Ok(move |batches: &mut _| grower.grow(&large.components, batches))
        })?;
    }
    add_mask_rows(suite, workload)?;
    add_limit_rows(suite, workload)
}

fn add_mask_rows<'a>(suite: &mut Suite<'a>, workload: &'a Workload) -> Result<()> {
    let under = |value| -> Result<_> {
        Ok(Grower { mask: Some(vec![value; SAMPLES * SAMPLES]), ..Grower::standard(workload)? })
    };
    suite.add("sward_grid_full_mask", "the grid under a mask of 255", || {
        let mut grower = under(u8::MAX)?;
        Ok(move |batches: &mut _| grower.grow(&workload.components, batches))
    })?;
    suite.add("sward_grid_zero_mask", "under a mask of 0, for each plant of a full mask", || {
        let (mut full, mut zero, mut batches) = (under(u8::MAX)?, under(0)?, Vec::new());
        let plants =
            workload.components.chunks(1).map(|one| full.grow(one, &mut batches)).sum::<Result<usize>>()?;
        Ok(move |batches: &mut _| zero.grow(&workload.components, batches).map(|_| plants))
    })
}

fn add_limit_rows<'a>(suite: &mut Suite<'a>, workload: &'a Workload) -> Result<()> {
    let instance = Instance::new([1.0; 3], 1, [0.0, 0.0, 0.0, 1.0], [1.0; 3], 1, 1);
    suite.add("limit_write_32_bytes", "writing the output, and nothing else", || {
        let mut batches = Vec::new();
        let plants = Grower::standard(workload)?.grow(&workload.components, &mut batches)?;
        Ok(move |_: &mut _| {
            batches.iter_mut().for_each(|batch| black_box(batch).instances.fill(black_box(instance)));
            Ok(plants)
        })
    })?;
    suite.add("limit_write_32_bytes_new_pages", "the same into newly allocated memory", || {
        let plants = standard_plants(workload)?;
        Ok(move |_: &mut _| Ok(black_box(vec![black_box(instance); plants]).len()))
    })
}
