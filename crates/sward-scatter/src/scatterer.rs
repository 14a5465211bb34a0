//! The two steps of scattering one section, and the scratch memory between them.

use crate::kernel::{self, Job, Scratch};
use crate::{Bounds, CellSet, Exclusion, Frame, Ground, Instance, Obstacles, Placement, Section, Simd};
use fearless_simd::dispatch;

/// Scatters one section at a time. It holds up to 1 MB of scratch memory, so keep one for each thread.
#[derive(Default)]
pub struct Scatterer {
    simd: Simd,
    scratch: Scratch,
}

impl Scatterer {
    /// A scatterer at a chosen SIMD level. The default takes the best.
    pub fn new(simd: Simd) -> Self {
        Self { simd, scratch: Scratch::default() }
    }

    /// Decides which of a section's candidates survive. Nothing grows outside the ground.
    ///
    /// # Panics
    /// If the section was cut for another lattice than the placement's, or another frame than the ground's.
    pub fn select<'a>(
        &'a mut self,
        placement: &'a Placement,
        ground: &'a Ground<'a>,
        section: &'a Section,
        obstacles: &Obstacles<'_>,
    ) -> Selection<'a> {
        let axes = [0, 1].map(|k| placement.lattice.axis(&ground.frame, k));
        assert!(section.axes == axes, "the section was cut for another lattice or frame");
        let job = Job { placement, ground, section };
        let len = dispatch!(self.simd.level, simd => kernel::select(simd, job, obstacles, &mut self.scratch));
        Selection { scatterer: self, job, len }
    }

    /// Adds to `cells` every candidate that an exclusion would keep out, whether or not it grows now, and says
    /// whether any is new. The time goes with the number of blocks under the exclusion's area.
    pub fn cells_under(
        &mut self,
        placement: &Placement,
        frame: &Frame,
        exclusion: &Exclusion,
        cells: &mut CellSet,
    ) -> bool {
        let scratch = &mut self.scratch;
        dispatch!(self.simd.level, simd => kernel::cells_under(simd, placement, frame, exclusion, cells, scratch))
    }
}

impl std::fmt::Debug for Scatterer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scatterer").field("simd", &self.simd).finish_non_exhaustive()
    }
}

/// The survivors of one section. Their number is known before they are placed, so a buffer can be chosen to fit.
#[derive(Debug)]
pub struct Selection<'a> {
    scatterer: &'a mut Scatterer,
    job: Job<'a>,
    len: usize,
}

impl<'a> Selection<'a> {
    /// How many plants there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Each plant's world x and z. Unlike an instance's rounded position, these are the same bits for any
    /// component size, so other varieties can keep clear of them and stay the same too.
    pub fn points(&self) -> impl Iterator<Item = [f64; 2]> + '_ {
        self.scatterer.scratch.points(self.job.ground.frame)
    }

    /// Stands the plants on the ground. They replace what `instances` held, which allocates only if it is too small.
    /// `mesh` is the box around the variety's mesh.
    pub fn place(self, mesh: Bounds, instances: &mut Vec<Instance>) -> Leaves<'a> {
        let Scatterer { simd, scratch } = self.scatterer;
        instances.clear();
        instances.reserve_exact(self.len);
        let reach = dispatch!(simd.level, simd => kernel::place(simd, self.job, mesh, scratch, instances));
        Leaves { leaves: &scratch.leaves, reach }
    }
}

/// The clusters that a section's instances came out in, from which a tree is built with no sorting.
#[derive(Clone, Copy, Debug)]
pub struct Leaves<'a> {
    leaves: &'a [(Bounds, u32)],
    reach: Bounds,
}

impl<'a> Leaves<'a> {
    /// For each block, in the order of the instances: a box that holds the mesh as every one of its plants, and
    /// their number. Ranks ascend within a leaf.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Bounds, u32)> + use<'a> {
        self.leaves.iter().copied()
    }

    /// A box around a plant's position that holds the mesh as any of the plants.
    pub fn reach(&self) -> Bounds {
        self.reach
    }
}
