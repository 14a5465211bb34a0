//! The one kernel, generic over the SIMD level.
//!
//! [`select`] runs each block through the stages that can drop a candidate, and [`place`] turns the survivors into
//! instances. A stage that is switched off is never entered.
//!
//! Every level must give the same bits, so the stages use only IEEE basic operations: no fused multiply-add, no
//! approximate reciprocal and no platform trigonometry. A lane's result never depends on its neighbours.
//! Everything is inlined into the dispatched function, closures too, because that is where the instructions of the
//! chosen level are enabled.

mod arch;
mod blocks;
mod candidates;
mod cells;
mod circles;
mod column;
mod company;
mod corners;
mod cover;
mod heading;
mod limits;
mod lined;
mod list;
mod math;
mod outlines;
mod plants;
mod pose;
mod relief;
mod stand;
mod surface;
mod survival;
mod survivors;
mod window;

pub(crate) use cells::{candidate_quads, cells_under, position};
pub(crate) use circles::CIRCLES_AT_ONCE;
pub(crate) use limits::gentle;
pub(crate) use survivors::Survivors;

use crate::axes::both;
use crate::cell_set::is_set;
use crate::ground::Source;
use crate::lattice::{Axis, BlockHash, Piece, Span, area_of};
use crate::reach::Reach;
use crate::sampler::cell_of;
use crate::{Bounds, Circle, Ground, Instance, Obstacles, Placement};
use candidates::Candidates;
use corners::Corners;
use fearless_simd::{Simd, dispatch};
use limits::Limits;
use outlines::Outlines;
use plants::Plants;
use stand::Stand;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Job<'a> {
    pub(crate) placement: &'a Placement,
    pub(crate) ground: &'a Ground<'a>,
    /// At most a section's. `None` for rows and paths, whose sections hold all that stands on their quads.
    pub(crate) blocks: Option<Piece>,
    /// The range of quads to grow on in x, and the one in z.
    pub(crate) quads: [[i32; 2]; 2],
}

/// One block, in x and z.
#[derive(Clone, Copy, Default)]
pub(crate) struct Block {
    spans: [Span; 2],
    hash: BlockHash,
}

impl Block {
    #[inline(always)]
    fn new(placement: &Placement, spans: [Span; 2]) -> Self {
        Self { spans, hash: placement.lattice.block_hash([spans[0].block, spans[1].block]) }
    }

    #[inline(always)]
    fn at(&self) -> [i32; 2] {
        [self.spans[0].block, self.spans[1].block]
    }

    #[inline(always)]
    pub(crate) fn in_world(&self, axes: &[Axis; 2], local: [f32; 2]) -> [f64; 2] {
        both(|k| axes[k].origin + (self.spans[k].quad as f64 + f64::from(local[k])) * axes[k].spacing)
    }

    #[inline(always)]
    fn place(&self, axes: &[Axis; 2]) -> Place {
        let at = self.at();
        let area = match self.spans[0].is_fitted {
            true => [self.in_world(axes, [0.0; 2]), self.in_world(axes, both(|k| self.spans[k].far_edge))],
            false => area_of(axes, both(|k| [i64::from(at[k]), i64::from(at[k]) + 1])),
        };
        Place {
            area,
            origin: both(|k| axes[k].origin + self.spans[k].quad as f64 * axes[k].spacing),
            spacing: both(|k| axes[k].spacing as f32),
        }
    }
}

/// Where one block lies. Distances are taken from its first quad, so they keep their precision far from the origin.
struct Place {
    area: [[f64; 2]; 2],
    origin: [f64; 2],
    spacing: [f32; 2],
}

impl Place {
    #[inline(always)]
    fn metres<S: Simd>(&self, candidates: list::Lanes<S>) -> [math::F<S>; 2] {
        [candidates.x * self.spacing[0], candidates.z * self.spacing[1]]
    }

    #[inline(always)]
    fn local(&self, point: [f64; 2]) -> [f32; 2] {
        both(|k| (point[k] - self.origin[k]) as f32)
    }
}

/// The memory that the stages work in.
#[derive(Default)]
pub(crate) struct Scratch {
    blocks: Vec<Block>,
    outlines: Outlines,
    circles: Vec<Circle>,
    /// The last stage needs the heights and the mask at once. The others use only the first.
    corners: Box<[Corners; 2]>,
    pub(crate) leaves: Vec<(Bounds, u32)>,
}

/// Replaces `survivors` with those of the job's blocks.
pub(crate) fn select(
    level: crate::Simd,
    job: Job<'_>,
    obstacles: &Obstacles<'_>,
    scratch: &mut Scratch,
    survivors: &mut Survivors,
) {
    survivors.start(job.placement, &job.ground.frame);
    dispatch!(level.level(), simd => select_blocks(simd, job, obstacles, scratch, survivors));
    if obstacles.circles.is_empty() {
        return;
    }
    survivors.locate();
    let Some(area) = survivors.area() else { return };
    scratch.circles.clear();
    scratch.circles.extend(obstacles.circles.iter().filter(|circle| circles::reaches(circle, area)));
    // In this order, the circles of one round lie in a strip that few blocks touch.
    scratch.circles.sort_unstable_by(|a, b| a.center[1].total_cmp(&b.center[1]));
    for circles in scratch.circles.chunks(CIRCLES_AT_ONCE) {
        survivors.keep_out_of(level, circles);
    }
}

#[inline(always)]
fn select_blocks<S: Simd>(
    simd: S,
    job: Job<'_>,
    obstacles: &Obstacles<'_>,
    scratch: &mut Scratch,
    survivors: &mut Survivors,
) {
    let Job { placement, ground, quads, .. } = job;
    let quads = both(|k| [quads[k][0].max(ground.min[k]), quads[k][1].min(ground.max[k])]);
    if quads.iter().any(|[from, to]| from >= to) || cover::is_bare(ground, quads) {
        return;
    }
    let candidates = Candidates::new(placement, &ground.frame);
    let limits = Limits::new(placement, &ground.frame);
    let Scratch { blocks, outlines, corners, .. } = scratch;
    let corners = &mut corners[0];
    let area = blocks::list(job, quads, blocks);
    outlines.gather(placement, &ground.frame, area, obstacles.exclusions);

    for &block in blocks.iter() {
        let cover = cover::under(simd, ground, &block);
        let Some(ceiling) = survival::ceiling(placement, cover) else { continue };
        let list = survivors.next_list();
        candidates.offer(simd, &block, placement.settings.amount, ceiling, list);
        candidates::keep_owned(simd, &block, list);
        survival::test(simd, job, &block, cover, list, corners);
        if list.len() == 0 {
            continue;
        }
        if let Source::Grids(grids) = &ground.source {
            survival::keep_off_holes(grids, &block, list);
        }
        if let Some(limits) = &limits {
            limits.apply(simd, ground, &block, list, corners);
        }
        outlines.apply(simd, &block, list);
        if let Some(bits) = obstacles.removed.and_then(|removed| removed.block(block.at())) {
            list.retain_each(|_, _, tag| !is_set(bits, cell_of(tag)));
        }
        survivors.keep(block);
    }
}

/// Appends the survivors to `instances`, which has room for them, and leaves one leaf for each block.
/// Positions are measured from the sample `centre`. Returns the box around a position that holds any of the plants.
#[inline(always)]
pub(crate) fn place<S: Simd>(
    simd: S,
    job: Job<'_>,
    centre: [i64; 2],
    mesh: Bounds,
    scratch: &mut Scratch,
    survivors: &mut Survivors,
    instances: &mut Vec<Instance>,
) -> Bounds {
    debug_assert!(
        survivors.len() <= instances.capacity() - instances.len(),
        "there is no room for the survivors"
    );
    let stand = Stand::new(job, centre);
    let reach = Reach::new(mesh, job.placement);
    let Scratch { corners, leaves, .. } = scratch;
    let mut room = [Plants::new(simd); stand::RUN];
    leaves.clear();
    let mut greatest_lean = 0.0f32;
    for (block, list) in survivors.blocks_mut() {
        list.pad(simd);
        let (positions, lean) = stand.block(simd, block, list, corners, &mut room, instances);
        leaves.push((reach.around(positions, lean), list.len() as u32));
        greatest_lean = greatest_lean.max(lean);
    }
    reach.around([[0.0; 3]; 2], greatest_lean)
}
