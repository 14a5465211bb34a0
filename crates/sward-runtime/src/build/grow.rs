//! The work of one task: grass map, scatter and tree.

use super::job::Inputs;
use super::pool::Pool;
use super::{Buffers, Job};
use crate::batch::Contents;
use crate::recipe::frame;
use crate::{Batch, Bounds, Instance, Rect, Region, Simd, Terrain};
use glam::Vec3;
use std::sync::Arc;
use std::time::{Duration, Instant};
use sward_grassmap::{GrassMap, cpu};
use sward_scatter::{Circle, Ground, Obstacles, Scatterer};

/// A finished task.
#[derive(Default)]
pub(crate) struct Built {
    /// `None` if nothing grows there.
    pub(crate) batch: Option<Batch>,
    /// The time in the grass map, the scatter and the tree.
    pub(crate) times: [Duration; 3],
}

/// One running task's scratch memory.
#[derive(Default)]
pub(super) struct Bench {
    scatterer: Scatterer,
    map: GrassMap,
    circles: Vec<Circle>,
    unsorted: Vec<Instance>,
    boxes: Vec<Bounds>,
    tree: sward_hism::Scratch,
}

/// Splits the time since it started among the stages.
struct Stopwatch(Instant);

impl Stopwatch {
    fn lap(&mut self) -> Duration {
        let last = std::mem::replace(&mut self.0, Instant::now());
        self.0 - last
    }
}

impl Bench {
    pub(super) fn new(simd: Simd) -> Self {
        Self { scatterer: Scatterer::new(simd), ..Self::default() }
    }

    pub(super) fn build(&mut self, job: &Job, pool: &Arc<Pool>) -> Built {
        let mut times = [Duration::ZERO; 3];
        let grown = match job.inputs.split_last() {
            _ if job.is_barren() => None,
            Some((own, _)) if own.rule.is_placed() => self.stand_placed(job, own, pool, &mut times),
            Some((own, needs)) => self.grow(job, own, needs, pool, &mut times),
            None => unreachable!("a job has its own variety's inputs"),
        };
        let batch = grown.filter(|(buffers, _)| !buffers.instances.is_empty()).map(|(buffers, reach)| {
            let (id, version, recipe, section) = (job.id, job.version, job.recipe.clone(), job.section);
            Batch(Arc::new(Contents { id, version, recipe, section, reach, buffers }))
        });
        Built { batch, times }
    }

    fn grow(
        &mut self,
        job: &Job,
        own: &Inputs,
        needs: &[Inputs],
        pool: &Arc<Pool>,
        times: &mut [Duration; 3],
    ) -> Option<(Buffers, Bounds)> {
        let mut watch = Stopwatch(Instant::now());
        let mut avoided: Vec<(&str, Vec<[f64; 2]>)> = Vec::new();
        for need in needs {
            profiling::scope!("sward avoid");
            avoided.push((&need.rule.name, self.regrow(&job.terrain, need, &avoided)));
        }
        self.gather_circles(own, &avoided);
        times[1] = watch.lap();

        let ground = match &job.map {
            Some((map, mask)) => ground(&job.terrain, map, *mask),
            None => draw(&job.terrain, own, job.quads, &mut self.map),
        };
        times[0] = watch.lap();

        profiling::scope!("sward scatter");
        let placement =
            own.rule.placement.clone().thinned(job.recipe.density_scale).expect("the quality was checked");
        let selection =
            self.scatterer.select(&placement, &ground, &job.section, &obstacles(own, &self.circles));
        let mut buffers = (!selection.is_empty()).then(|| pool.take(selection.len()));
        let Some(Buffers { instances, tree, .. }) = &mut buffers else {
            times[1] += watch.lap();
            return None;
        };
        let leaves = selection.place(job.recipe.mesh, instances);
        times[1] += watch.lap();

        match job
            .clip
            .filter(|clip| !clip.encloses(Region::of(job.section.area()).grown(crate::recipe::SLACK)))
        {
            None => tree.build_from_leaves(leaves.iter()),
            Some(clip) => {
                let mut rest = instances.iter();
                let inside = |instance: &Instance| job.holds(clip, instance);
                let clipped = leaves.iter().map(|(bounds, count)| {
                    (
                        bounds,
                        rest.by_ref().take(count as usize).filter(|instance| inside(instance)).count() as u32,
                    )
                });
                tree.build_from_leaves(clipped.filter(|(_, count)| *count > 0));
                instances.retain(inside);
            }
        }
        times[2] = watch.lap();
        Some((buffers?, leaves.reach()))
    }

    /// Where an avoided variety's plants stand. They are grown afresh, so nothing depends on what else has been built.
    fn regrow(
        &mut self,
        terrain: &Terrain,
        need: &Inputs,
        avoided: &[(&str, Vec<[f64; 2]>)],
    ) -> Vec<[f64; 2]> {
        if need.rule.is_placed() {
            return need.standing(terrain, [0.0; 3]).map(|(position, _)| position).collect();
        }
        self.gather_circles(need, avoided);
        let (placement, quads) = (&need.rule.placement, need.region.quads(terrain.layout()));
        let Some(quads) = terrain.extent().and_then(|extent| extent.intersection(quads)) else {
            return Vec::new();
        };
        let (ground, obstacles) = (draw(terrain, need, quads, &mut self.map), obstacles(need, &self.circles));
        let mut points = Vec::new();
        for (_, section) in
            placement.sections(&frame(terrain.layout()), quads.min, quads.max).touching(need.region.corners())
        {
            points.extend(self.scatterer.select(placement, &ground, &section, &obstacles).points());
        }
        points
    }

    fn gather_circles(&mut self, inputs: &Inputs, avoided: &[(&str, Vec<[f64; 2]>)]) {
        self.circles.clear();
        for avoid in &inputs.rule.avoid {
            let points =
                avoided.iter().filter(|(name, _)| *name == avoid.variety).flat_map(|(_, points)| points);
            self.circles.extend(points.map(|&center| Circle { center, radius: avoid.radius }));
        }
    }

    fn stand_placed(
        &mut self,
        job: &Job,
        own: &Inputs,
        pool: &Arc<Pool>,
        times: &mut [Duration; 3],
    ) -> Option<(Buffers, Bounds)> {
        let mut watch = Stopwatch(Instant::now());
        let wanted = |instance: &Instance| {
            f32::from(instance.rank) < job.recipe.density_scale * 256.0
                && job.clip.is_none_or(|clip| job.holds(clip, instance))
        };
        self.unsorted.clear();
        self.unsorted.extend(
            own.standing(&job.terrain, job.section.origin()).map(|(_, instance)| instance).filter(wanted),
        );
        self.boxes.clear();
        self.boxes.extend(self.unsorted.iter().map(|instance| instance.bounds(job.recipe.mesh)));
        let mut reach = [Vec3::ZERO; 2];
        for (instance, bounds) in self.unsorted.iter().zip(&mut self.boxes) {
            // Rounding must not leave the position outside its own box.
            let position = Vec3::from(instance.position);
            let (min, max) = (position.min(bounds[0].into()) - 0.001, position.max(bounds[1].into()) + 0.001);
            *bounds = [min.into(), max.into()];
            reach = [reach[0].min(min - position), reach[1].max(max - position)];
        }
        times[1] = watch.lap();

        let mut buffers = (!self.unsorted.is_empty()).then(|| pool.take(self.unsorted.len()))?;
        let Buffers { instances, tree, .. } = &mut buffers;
        instances.extend(
            tree.build(&self.boxes, &mut self.tree).iter().map(|&index| self.unsorted[index as usize]),
        );
        for leaf in tree.leaves() {
            instances[leaf.start as usize..leaf.end as usize]
                .sort_unstable_by_key(|instance| (instance.rank, instance.id));
        }
        times[2] = watch.lap();
        Some((buffers, reach.map(Vec3::into)))
    }
}

impl Job {
    /// Decided by the position as it is stored, so regions that tile share out exactly the plants of the whole.
    fn holds(&self, clip: Region, instance: &Instance) -> bool {
        let origin = self.section.origin();
        clip.contains([0, 2].map(|k| origin[k] + f64::from(instance.position[k])))
    }
}

impl Inputs {
    /// The hand-placed plants that have ground or are pinned, and are not removed, with their world x and z.
    fn standing(&self, terrain: &Terrain, origin: [f64; 3]) -> impl Iterator<Item = ([f64; 2], Instance)> {
        let plants = self.placed.iter().flat_map(|placed| placed.iter());
        let kept = plants
            .filter(|(id, _)| self.removed.as_ref().is_none_or(|removed| !removed.contains(u64::from(*id))));
        kept.filter_map(move |(id, plant)| Some((plant.position(), plant.instance(id, terrain, origin)?)))
    }
}

fn draw<'a>(terrain: &Terrain, inputs: &Inputs, quads: Rect, map: &'a mut GrassMap) -> Ground<'a> {
    profiling::scope!("sward grass map");
    cpu::draw(terrain, inputs.rule.mask.as_slice(), quads, map).expect("a recipe's rectangles were checked");
    ground(terrain, map, 0)
}

fn ground<'a>(terrain: &Terrain, map: &'a GrassMap, mask: usize) -> Ground<'a> {
    Ground::new(frame(terrain.layout()), map.rect().min, map.rect().max, map.heights())
        .and_then(|ground| ground.with_mask(map.mask(mask), map.detail())?.with_holes(map.holes()))
        .expect("a grass map's slices fit its rectangle")
}

fn obstacles<'a>(inputs: &'a Inputs, circles: &'a [Circle]) -> Obstacles<'a> {
    let obstacles = Obstacles::default().with_exclusions(&inputs.exclusions).with_circles(circles);
    inputs.removed.as_deref().map_or(obstacles, |removed| obstacles.with_removed(removed))
}
