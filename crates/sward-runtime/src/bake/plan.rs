//! The sections of a bake, in order. It passes over those that can have no plants, without visiting each.

use super::walk::Walk;
use crate::build::{Order, Tiles};
use crate::recipe::{Recipe, SLACK, frame};
use crate::{Error, Rect, Region, TerrainSource, World};
use std::collections::VecDeque;

/// A variety with fewer candidates than this to a component is looked for along each row of components.
const RARE: f64 = 0.25;

/// One section to build.
pub(super) struct Step {
    /// Counts the components of the bake.
    pub(super) component: u64,
    pub(super) order: Order,
}

pub(super) struct Plan {
    region: Option<Region>,
    /// Along the rows.
    components: Vec<[i32; 2]>,
    /// How many of them have been begun.
    begun: usize,
    /// The varieties that are tried in every component, by their places in the flora.
    common: Vec<u32>,
    rare: Vec<u32>,
    /// The column of each component left in the row that has a candidate of a rare variety, and that variety.
    rare_in_row: VecDeque<(i32, u32)>,
    /// The varieties left in the component.
    due: VecDeque<u32>,
    walk: Option<Walk>,
}

impl Plan {
    /// `varieties` are places in the flora.
    pub(super) fn new(
        world: &World<impl TerrainSource>,
        region: Option<Region>,
        varieties: Vec<u32>,
    ) -> Result<Self, Error> {
        let wanted = Region::checked(region)?.grown(SLACK);
        let components = world.components_in(wanted, "a bake")?;
        let recipe = |variety: &u32| &world.recipes()[*variety as usize];
        varieties.iter().try_for_each(|variety| check_lattice(world, recipe(variety), wanted))?;

        let layout = world.layout();
        let component_area = Region::of_quads(layout, layout.component_rect([0, 0])).area();
        let is_rare = |variety: &u32| {
            recipe(variety).growth().lattice().is_some_and(|lattice| lattice.density * component_area < RARE)
        };
        let (rare, common) = varieties.into_iter().partition(is_rare);
        let (rare_in_row, due) = Default::default();
        Ok(Self { region, components, begun: 0, common, rare, rare_in_row, due, walk: None })
    }

    pub(super) fn components(&self) -> u64 {
        self.components.len() as u64
    }

    /// After [`Error::TilePending`], the next call goes on from the same place.
    pub(super) fn next(
        &mut self,
        world: &World<impl TerrainSource>,
        tiles: &mut Tiles,
    ) -> Result<Option<Step>, Error> {
        loop {
            if let Some(order) = self.walk.as_mut().and_then(|walk| walk.next(world)) {
                return Ok(Some(Step { component: self.begun as u64 - 1, order }));
            }
            if let Some(&variety) = self.due.front() {
                let component = self.components[self.begun - 1];
                let recipe = &world.recipes()[variety as usize];
                let snapshot = |quads| {
                    tiles.snapshot(world.terrain(), quads).inspect(|_| tiles.stay_near(world.layout(), quads))
                };
                self.walk = Some(Walk::new(world, snapshot, (variety, recipe), component, self.region)?);
                self.due.pop_front();
            } else if self.begun < self.components.len() {
                self.begin_component(world);
            } else {
                return Ok(None);
            }
        }
    }

    fn begin_component(&mut self, world: &World<impl TerrainSource>) {
        let [column, row] = self.components[self.begun];
        if self.begun == 0 || self.components[self.begun - 1][1] != row {
            self.begin_row(world, row);
        }
        self.begun += 1;
        self.due.extend(&self.common);
        while let Some((at, variety)) = self.rare_in_row.pop_front_if(|(at, _)| *at <= column) {
            self.due.extend((at == column).then_some(variety));
        }
        self.due.make_contiguous().sort();
    }

    fn begin_row(&mut self, world: &World<impl TerrainSource>, row: i32) {
        let layout = world.layout();
        let Rect { min, max } = layout.component_rect([0, row]);
        let strip = Rect::new([-Rect::LIMIT, min[1]], [Rect::LIMIT, max[1]]);
        let wanted = self.region.unwrap_or(Region::ALL).grown(SLACK).quads(layout).intersection(strip);
        let mut found = Vec::new();
        for &variety in &self.rare {
            let growth = world.recipes()[variety as usize].growth();
            let quads = wanted.and_then(|wanted| wanted.intersection(world.domain(growth)));
            let Some((lattice, quads)) = growth.lattice().zip(quads) else { continue };
            let candidates = lattice.placement.candidate_quads(&frame(layout), quads.min, quads.max);
            found.extend(candidates.into_iter().map(|quad| (layout.component_of(quad)[0], variety)));
        }
        found.sort_unstable();
        found.dedup();
        self.rare_in_row = found.into();
    }
}

/// Refuses ground that a variety's lattice does not reach, where it would silently grow nothing.
fn check_lattice(world: &World<impl TerrainSource>, recipe: &Recipe, wanted: Region) -> Result<(), Error> {
    let (growth, layout) = (recipe.growth(), world.layout());
    let ground = Region::of_quads(layout, world.domain(growth)).shared(wanted);
    let Some((lattice, ground)) = growth.lattice().zip(ground) else { return Ok(()) };
    let is_reached = lattice.area(layout).encloses(ground);
    if is_reached { Ok(()) } else { Err(Error::BeyondLattice(growth.name.to_string())) }
}
