//! The two steps of scattering one section, and the scratch memory between them.

use crate::axes::both;
use crate::kernel::{self, Job, Scratch, Survivors};
use crate::lattice::Piece;
use crate::{Bounds, CellSet, Exclusion, Frame, Ground, Instance, Obstacles, Placement, Section, Simd};
use crate::{Clearance, Neighbours};
use fearless_simd::dispatch;

/// Scatters one section at a time. It holds up to 1 MB of scratch memory, so keep one for each thread.
#[derive(Default)]
pub struct Scatterer {
    simd: Simd,
    scratch: Scratch,
    survivors: Survivors,
}

impl Scatterer {
    /// A scatterer at a chosen SIMD level. The default takes the best.
    pub fn new(simd: Simd) -> Self {
        Self { simd, ..Self::default() }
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
        let axes = placement.lattice.axes(&ground.frame);
        assert!(section.axes == axes, "the section was cut for another lattice or frame");
        let job =
            Job { placement, ground, blocks: section.blocks(), quads: both(|k| section.parts[k].quads) };
        kernel::select(self.simd, job, obstacles, &mut self.scratch, &mut self.survivors);
        Selection { scatterer: self, job, section }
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
        let mut pieces = Vec::new();
        placement.pieces_under(frame, exclusion.area(), |piece| pieces.push(piece));
        self.add_cells(placement, frame, exclusion, pieces, cells)
    }

    /// Those of some cells that [`Scatterer::cells_under`] would give. The time goes with the blocks that hold them.
    #[doc(hidden)]
    pub fn cells_among(
        &mut self,
        placement: &Placement,
        frame: &Frame,
        exclusion: &Exclusion,
        among: &CellSet,
    ) -> CellSet {
        let near = among.within(placement, frame, exclusion.area());
        let pieces =
            near.blocks().map(|(at, _)| both(|k| [i64::from(at[k]), i64::from(at[k]) + 1])).collect();
        let mut cells = CellSet::default();
        self.add_cells(placement, frame, exclusion, pieces, &mut cells);
        cells.intersection(&near)
    }

    fn add_cells(
        &mut self,
        placement: &Placement,
        frame: &Frame,
        exclusion: &Exclusion,
        pieces: Vec<Piece>,
        cells: &mut CellSet,
    ) -> bool {
        let scratch = &mut self.scratch;
        dispatch!(self.simd.level(), simd => kernel::cells_under(simd, placement, frame, exclusion, pieces, cells, scratch))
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
    section: &'a Section,
}

impl<'a> Selection<'a> {
    /// How many plants there are.
    pub fn len(&self) -> usize {
        self.scatterer.survivors.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Drops the plants that stand too near to those of other varieties, or too far from them.
    ///
    /// # Panics
    /// If a clearance names a variety that the neighbours lack.
    #[doc(hidden)]
    pub fn keep_clear_of(&mut self, neighbours: &mut Neighbours<'_>, clearances: &[Clearance]) {
        let Scatterer { simd, scratch, survivors } = self.scatterer;
        neighbours.clear(*simd, scratch, survivors, clearances);
    }

    /// Each plant's world x and z. Unlike an instance's rounded position, these are the same bits for any
    /// component size, so other varieties can keep clear of them and stay the same too.
    pub fn points(&self) -> impl Iterator<Item = [f64; 2]> + '_ {
        self.scatterer.survivors.points()
    }

    /// Stands the plants on the ground. They replace what `instances` held, which allocates only if it is too small.
    /// `mesh` is the box around the variety's mesh.
    pub fn place(self, mesh: Bounds, instances: &mut Vec<Instance>) -> Leaves<'a> {
        let Scatterer { simd, scratch, survivors } = self.scatterer;
        instances.clear();
        instances.reserve_exact(survivors.len());
        let centre = both(|k| self.section.parts[k].centre);
        let reach = dispatch!(simd.level(), simd => kernel::place(simd, self.job, centre, mesh, scratch, survivors, instances));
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
