//! The sections of one variety in one component, row by row.
//!
//! Dense plants on a coarse terrain have millions of sections to a component. There, the walk halves the ground again and
//! again, and leaves out each piece whose samples show that nothing grows.

use crate::build::{Order, Probe};
use crate::recipe::{Recipe, SLACK, quads_of};
use crate::{BatchId, Error, Exclusion, Rect, Region, Terrain, TerrainSource, World};
use std::ops::Range;
use std::sync::Arc;
use sward_grassmap::cpu::Surroundings;
use sward_scatter::{Obstacles, Section, Sections};

/// With fewer mask samples than this to a section, looking at them costs less than an empty section does.
const FEW_SAMPLES: u64 = 200;
/// So few sections are built without a look.
const FEW_SECTIONS: u64 = 16;

/// Some columns and rows of sections.
type Piece = [Range<u32>; 2];

pub(crate) struct Walk {
    variety: u32,
    recipe: Arc<Recipe>,
    component: [i32; 2],
    clip: Option<Region>,
    sections: Sections,
    /// What is left, the next piece last.
    pieces: Vec<Piece>,
    survey: Option<Survey>,
}

/// What tells barren pieces.
struct Survey {
    terrain: Terrain,
    surroundings: Surroundings,
    exclusions: Vec<Exclusion>,
}

impl Walk {
    /// `tiles` gives the tiles under some quads. `variety` goes into the batches' ids.
    pub(crate) fn new(
        world: &World<impl TerrainSource>,
        tiles: impl FnOnce(Rect) -> Result<Terrain, Error>,
        (variety, recipe): (u32, &Arc<Recipe>),
        component: [i32; 2],
        clip: Option<Region>,
    ) -> Result<Self, Error> {
        let layout = world.layout();
        let recipe = recipe.clone();
        let sections = recipe.planting.sections(layout, component);
        let count = sections.count();
        let piece: Piece = [0, 1].map(|k| match clip.map(|clip| clip.grown(SLACK)) {
            Some(wanted) if count[k] > 0 => {
                sections.index_at(k, wanted.min[k])..sections.index_at(k, wanted.max[k]) + 1
            }
            _ => 0..count[k],
        });

        let quads = layout.component_rect(component);
        let [columns, rows] = quads.samples(layout.settings().detail);
        let has_few_samples =
            ((columns * rows) as u64) < FEW_SAMPLES * u64::from(count[0]) * u64::from(count[1]);
        let mut survey = None;
        if let Some(lattice) =
            recipe.growth().lattice().filter(|_| has_few_samples && size(&piece) > FEW_SECTIONS)
        {
            let terrain = tiles(quads.grown(lattice.margin))?;
            let exclusions = world.exclusions_over(recipe.growth(), Region::of_quads(layout, quads));
            survey = Some(Survey { terrain, surroundings: world.surroundings(), exclusions });
        }
        Ok(Self { variety, recipe, component, clip, sections, pieces: vec![piece], survey })
    }

    pub(crate) fn next(&mut self, world: &World<impl TerrainSource>) -> Option<Order> {
        loop {
            let piece = self.pieces.pop()?;
            if size(&piece) == 0 || self.is_barren(&piece) {
                continue;
            }
            // Rows are halved before columns, which keeps the sections in order.
            let Some(axis) = [1, 0].into_iter().find(|&k| piece[k].len() > 1) else {
                let index = [piece[0].start, piece[1].start];
                let section = self.section(index);
                if self.is_wanted(&section) {
                    let id = BatchId::new(self.variety, self.component, index);
                    return Some(Order::new(world, &self.recipe, (id, section), self.clip));
                }
                continue;
            };
            let middle = piece[axis].start.midpoint(piece[axis].end);
            let [mut first, mut second] = [piece.clone(), piece];
            first[axis].end = middle;
            second[axis].start = middle;
            self.pieces.extend([second, first]);
        }
    }

    fn section(&self, index: [u32; 2]) -> Section {
        self.sections.get(index).expect("a piece holds only sections that exist")
    }

    fn is_wanted(&self, section: &Section) -> bool {
        let touches = |clip: Region| clip.grown(SLACK).shared(Region::of(section.area())).is_some();
        !quads_of(section).is_empty() && self.clip.is_none_or(touches)
    }

    fn is_barren(&self, [columns, rows]: &Piece) -> bool {
        let Some((survey, lattice)) = self.survey.as_ref().zip(self.recipe.growth().lattice()) else {
            return false;
        };
        let component = survey.terrain.layout().component_rect(self.component);
        let Some(quads) = survey.terrain.extent().and_then(|all| all.intersection(component)) else {
            return true;
        };
        let [min, _] = self.section([columns.start, rows.start]).area();
        let [_, max] = self.section([columns.end - 1, rows.end - 1]).area();
        let probe = Probe::new(&survey.surroundings, &survey.terrain, &lattice.mask);
        let obstacles = Obstacles::default().with_exclusions(&survey.exclusions);
        !lattice.placement.may_grow(&probe.ground(quads), [min, max], &obstacles)
    }
}

fn size([columns, rows]: &Piece) -> u64 {
    columns.len() as u64 * rows.len() as u64
}
