//! Goes through the plants along a line, nearest plots first, and stops when nothing later can count.

use super::height_bounds::{HeightBounds, plant_heights};
use super::plots::MOST_PLOTS;
use super::query::typical_gap;
use super::{Best, Chosen, Plot, Specimen};
use crate::geometry::{Line, Reach, Span, Step};
use crate::recipe::SLACK;
use crate::{Bounds, Error, Region, TerrainSource, World};
use smallvec::SmallVec;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

/// A line is refused if it passes more groups of 16 plants than this, one behind the other.
const MOST_STRETCHES: f64 = 1e6;

/// A variety, and the shape of its plants that is looked for.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub(crate) variety: usize,
    /// In the mesh's space.
    shape: Reach,
    /// Of that shape on any of the plants, and widened by the sweep's radius.
    pub(crate) reach: Reach,
}

/// A line with a thickness, and what it looks for.
pub(crate) struct Sweep {
    pub(crate) line: Line,
    pub(crate) radius: f64,
    /// By rising variety.
    pub(crate) targets: SmallVec<[Target; 8]>,
}

impl Sweep {
    /// The farthest that a plant can stand from the line and still be met.
    pub(crate) fn farthest(&self) -> f64 {
        self.targets.iter().map(|target| target.reach.farthest).fold(self.radius, f64::max)
    }

    pub(super) fn start(&self) -> Region {
        self.line.region([0.0; 2])
    }
}

impl<S: TerrainSource> World<S> {
    /// `shapes` gives each variety to look for, in rising order, with a box in the mesh's space around what counts.
    pub(super) fn sweep_of(
        &self,
        line: Line,
        radius: f64,
        shapes: impl Iterator<Item = (usize, Bounds)>,
    ) -> Sweep {
        let target = |(variety, bounds): (usize, Bounds)| {
            let recipe = &self.recipes[variety];
            let placement = &recipe.variety.placement;
            let (scale, is_upright) = if recipe.growth().source.is_grown() {
                (placement.greatest_scale(), placement.align == 0.0 && placement.random_tilt == 0.0)
            } else {
                (self.foliage.max_scale(&recipe.growth().name), false)
            };
            let shape = Reach::of(bounds);
            let reach = shape.posed(scale.into(), if is_upright { 0.0 } else { 2.0 }).grown(radius);
            Target { variety, shape, reach }
        };
        Sweep { line, radius, targets: shapes.map(target).collect() }
    }

    /// Gives `each` every plant that the sweep may meet within a span and before the best so far, once, and some others.
    /// It must be called within [`World::asking`].
    pub(super) fn sweep(
        &self,
        sweep: &Sweep,
        span: Span,
        best: &mut Best,
        each: &mut impl FnMut(&mut Best, &Specimen),
    ) -> Result<(), Error> {
        match self.sweep_together(sweep, &sweep.targets, span, best, each) {
            // A hit on one variety may cut the line short enough for the next.
            Err(Error::TooLarge(_)) => {
                sweep.targets.chunks(1).try_for_each(|one| self.sweep_together(sweep, one, span, best, each))
            }
            outcome => outcome,
        }
    }

    /// If the line is too long for any of the targets, it fails before it has given a plant.
    fn sweep_together(
        &self,
        sweep: &Sweep,
        targets: &[Target],
        [from, to]: Span,
        best: &mut Best,
        each: &mut impl FnMut(&mut Best, &Specimen),
    ) -> Result<(), Error> {
        let line = &sweep.line;
        let mut walks = SmallVec::<[_; 8]>::new();
        for target in targets {
            let Some(span) = self.among_plants(line, target, [from, to.min(best.limit)])? else { continue };
            let mut walk = self.plotting(target.variety).squares.along(line, span, target.reach.side + SLACK);
            walks.push((walk.next(), walk, target));
        }
        // Distances are not negative, so their bits are in the same order. Of equals, the earliest variety is first.
        let turn = |index: usize, step: &Option<Step>| {
            Some(Reverse((step.as_ref()?.not_before.abs().to_bits(), index)))
        };
        let mut turns: BinaryHeap<_> =
            walks.iter().enumerate().filter_map(|(index, (step, ..))| turn(index, step)).collect();
        let among: Chosen = targets.iter().map(|target| target.variety).collect();
        let mut last_bounds = None;
        while let Some(Reverse((_, index))) = turns.pop() {
            let (next, walk, target) = &mut walks[index];
            let Some(step) = next.filter(|step| best.admits(target.variety, step.not_before)) else { break };
            *next = walk.next();
            turns.extend(turn(index, next));
            if !best.admits(target.variety, step.span[0]) {
                continue;
            }
            let step = Step { span: [step.span[0], step.span[1].min(best.limit)], ..step };
            let Some(plot) = self.plot_on_the_way(sweep, target, &among, step, &mut last_bounds)? else {
                continue;
            };
            for part in &plot.parts {
                part.along(line, step.span, target.shape, sweep.radius, |instance| {
                    each(best, &Specimen::new(target.variety, &part.home, instance));
                });
            }
        }
        Ok(())
    }

    /// The part of a span on which a line can meet a variety's plants at all.
    fn among_plants(&self, line: &Line, target: &Target, span: Span) -> Result<Option<Span>, Error> {
        let recipe = &self.recipes[target.variety];
        let heights = if recipe.growth().source.is_predictable() {
            target.reach.heights(plant_heights(&recipe.variety, &self.layout, [0, u16::MAX]))
        } else {
            [-1e15, 1e15]
        };
        let over_ground = line.over(self.ground_of(target.variety).grown(target.reach.side), span);
        let Some(span) = over_ground.and_then(|span| line.between(1, heights, span)) else { return Ok(None) };
        self.require_walkable(target.variety, line.at(span[0]), target.reach.side, "the ray")?;
        let stretch = (4.0 * target.reach.farthest).max(16.0 * typical_gap(recipe));
        if line.run(span) > MOST_STRETCHES * stretch {
            Err(Error::TooLarge("the ray"))
        } else {
            Ok(Some(span))
        }
    }

    /// A step's plot, unless it is not in the cache and the line passes above or below all that could grow there.
    fn plot_on_the_way(
        &self,
        sweep: &Sweep,
        target: &Target,
        among: &[usize],
        step: Step,
        last_bounds: &mut Option<([i32; 2], Arc<HeightBounds>)>,
    ) -> Result<Option<Arc<Plot>>, Error> {
        if let Some(plot) = self.cache.plot(target.variety, step.cell) {
            return Ok(Some(plot));
        }
        let (recipe, plotting) = (&self.recipes[target.variety], self.plotting(target.variety));
        let near = sweep.line.region(step.span).grown(target.reach.side + SLACK);
        let Some(wanted) = near.shared(plotting.region(step.cell).grown(SLACK)) else { return Ok(None) };
        let may_meet = if recipe.growth().source.is_predictable() {
            let component = plotting.component(step.cell);
            let bounds = match last_bounds {
                Some((last, bounds)) if *last == component => bounds,
                _ => &last_bounds.insert((component, self.height_bounds(component)?)).1,
            };
            let meets = |ground: [u16; 2]| {
                let heights = target.reach.heights(plant_heights(&recipe.variety, &self.layout, ground));
                sweep.line.between(1, heights, step.span).is_some()
            };
            bounds.whole.is_some_and(meets) && bounds.over(wanted.quads(&self.layout)).is_some_and(meets)
        } else {
            let name = &recipe.growth().name;
            recipe.growth().source.is_grown()
                || !self.foliage.snapshot(name, wanted.min, wanted.max).is_empty()
        };
        if !may_meet {
            return Ok(None);
        }
        let is_wide = plotting.under(near).count() > MOST_PLOTS && sweep.radius > 0.0;
        match is_wide {
            true => self.grow_part(target.variety, step.cell, wanted).map(Some),
            false => self.grow_at_least(target.variety, among, step.cell, wanted).map(Some),
        }
    }

    fn height_bounds(&self, component: [i32; 2]) -> Result<Arc<HeightBounds>, Error> {
        if let Some(bounds) = self.cache.height_bounds(component) {
            return Ok(bounds);
        }
        let quads = self.layout.component_rect(component);
        if self.terrain.extent().is_some_and(|extent| extent.intersection(quads).is_none()) {
            return Ok(Arc::default());
        }
        let terrain = self.tiles(quads)?;
        let bounds =
            Arc::new(terrain.tiles().next().map(|tile| HeightBounds::new(tile, quads)).unwrap_or_default());
        self.cache.keep_height_bounds(component, bounds.clone());
        Ok(bounds)
    }
}
