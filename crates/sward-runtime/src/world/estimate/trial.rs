//! Times the growing of some sections of one variety, and scales that up to any ground.

use super::sample::{spread, undisturbed};
use crate::build::{Builder, Job, Order, Tiles};
use crate::recipe::{Recipe, SLACK};
use crate::{Batch, BatchId, Error, Region, Simd, World};
use std::sync::Arc;
use std::time::Duration;
use sward_scatter::Section;
use web_time::Instant;

/// Each round grows one section that has plants, and one that lies anywhere.
const MOST_ROUNDS: u32 = 32;

/// What some ground takes and gives.
#[derive(Clone, Copy, Default)]
pub(super) struct Yield {
    area: f64,
    /// The plants that a census counts, which is before `avoid` takes some away.
    places: f64,
    pub(super) plants: f64,
    pub(super) batches: f64,
    pub(super) bytes: f64,
    pub(super) seconds: f64,
}

impl Yield {
    fn add(&mut self, other: Self, times: f64) {
        self.area += times * other.area;
        self.places += times * other.places;
        self.plants += times * other.plants;
        self.batches += times * other.batches;
        self.bytes += times * other.bytes;
        self.seconds += times * other.seconds;
    }
}

/// The sections that were grown. Bare ones are kept apart, since a small plot may hold all of a variety's work.
#[derive(Default)]
pub(super) struct Trial {
    bare: Yield,
    planted: Yield,
    sections: f64,
    /// Summed over the sections, along x and z.
    sides: [f64; 2],
}

impl Trial {
    /// Grows sections of `ground` for about so long. `places` are a sample of the variety's plants.
    pub(super) fn run(
        world: &World,
        recipe: &Arc<Recipe>,
        ground: Region,
        places: &[[f64; 2]],
        time: Duration,
    ) -> Result<Self, Error> {
        let mut trial = Self::default();
        let simd = Simd::best();
        let builders = Builders { timed: Builder::for_streaming(simd), weighed: Builder::for_keeping(simd) };
        let start = Instant::now();
        for round in 0..MOST_ROUNDS {
            // In the order of reversed bits, the first rounds are as evenly spread as all are.
            let at = spread(round.reverse_bits() >> (u32::BITS - MOST_ROUNDS.ilog2()), MOST_ROUNDS);
            let anywhere = [0, 1].map(|k| ground.min[k] + at[k] * ground.size()[k]);
            let place = places.get((at[1] * places.len() as f64) as usize).copied();
            for section in place.into_iter().chain([anywhere]).filter_map(|at| section_at(world, recipe, at))
            {
                let Some(area) = Region::of(section.1.area()).shared(ground) else { continue };
                trial.add(area, measure(world, recipe, section, &builders)?);
            }
            if start.elapsed() > time {
                break;
            }
        }
        Ok(trial)
    }

    fn add(&mut self, section: Region, measured: Yield) {
        let kind = if measured.places > 0.0 { &mut self.planted } else { &mut self.bare };
        kind.add(Yield { area: section.area(), ..measured }, 1.0);
        self.sections += 1.0;
        self.sides = [0, 1].map(|k| self.sides[k] + section.size()[k]);
    }

    /// The mean, in metres.
    pub(super) fn section_size(&self) -> [f64; 2] {
        self.sides.map(|sum| sum / self.sections.max(1.0))
    }

    /// The yield of so many m² with so many of a census's plants: enough planted sections to hold them, and the rest bare.
    pub(super) fn scaled_to(&self, area: f64, places: f64) -> Yield {
        let mut total = Yield::default();
        if self.planted.places > 0.0 {
            total.add(self.planted, places / self.planted.places);
        }
        if self.bare.area > 0.0 {
            total.add(self.bare, (area - total.area).max(0.0) / self.bare.area);
        }
        total
    }
}

fn section_at(world: &World, recipe: &Recipe, point: [f64; 2]) -> Option<(BatchId, Section)> {
    let layout = world.layout();
    let component = layout.component_of(layout.quads_under(point, point).min);
    let sections = recipe.planting.sections_in(0, layout, component, Region::around(point, SLACK));
    sections.max_by_key(|(_, section)| Region::of(section.area()).contains(point))
}

struct Builders {
    /// Keeps no grass map, so that every run pays for its own.
    timed: Builder,
    /// Sizes its batches as a runtime does.
    weighed: Builder,
}

fn measure(
    world: &World,
    recipe: &Arc<Recipe>,
    section: (BatchId, Section),
    builders: &Builders,
) -> Result<Yield, Error> {
    // The shorter of two runs counts, as the first may allocate and either may be interrupted.
    let mut seconds = f64::INFINITY;
    for _ in 0..2 {
        let start = Instant::now();
        grow(world, recipe, section, &builders.timed)?;
        seconds = seconds.min(start.elapsed().as_secs_f64());
    }

    let count = |batch: &Option<Batch>| batch.as_ref().map_or(0.0, |batch| batch.instances().len() as f64);
    let batch = grow(world, recipe, section, &builders.weighed)?;
    let plants = count(&batch);
    let places = match recipe.growth().lattice() {
        Some(lattice) => count(&grow(world, &undisturbed(recipe, lattice), section, &builders.weighed)?),
        None => plants,
    };
    let batches = f64::from(batch.is_some());
    let bytes = batch.map_or(0.0, |batch| batch.bytes() as f64);
    Ok(Yield { area: 0.0, places, plants, batches, bytes, seconds })
}

/// All that a task does for one section.
fn grow(
    world: &World,
    recipe: &Arc<Recipe>,
    section: (BatchId, Section),
    builder: &Builder,
) -> Result<Option<Batch>, Error> {
    let order = Order::new(world, recipe, section, None);
    let terrain = Tiles::default().snapshot(world.terrain(), order.quads_read)?;
    let Some(order) = order.on(&terrain) else { return Ok(None) };
    let mut built = builder.build(&Job::new(world, terrain, vec![order]));
    built.outcomes.pop().map_or(Ok(None), |(_, outcome)| outcome)
}
