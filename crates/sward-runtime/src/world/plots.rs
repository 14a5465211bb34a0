//! Gets a world's plots: from the cache, or else by growing them.

use super::asking::despite_loading;
use super::plot::Part;
use super::{Home, Plot};
use crate::build::{Job, Order};
use crate::geometry::Cell;
use crate::recipe::SLACK;
use crate::{Error, Instance, Rect, Region, TerrainSource, World};
use std::sync::Arc;

/// A region of more plots than this is grown in large pieces and not kept, since it would push out all else.
pub(super) const MOST_PLOTS: f64 = 256.0;
/// So many of a query's varieties on each side of one may be grown with it.
const FELLOWS: usize = 32;

impl<S: TerrainSource> World<S> {
    /// Gives each plant of a variety in a region, and some others. `among` are all the varieties of the query.
    pub(super) fn in_region(
        &self,
        variety: usize,
        among: &[usize],
        region: Region,
        mut each: impl FnMut(&Home, &Instance),
    ) -> Result<(), Error> {
        let Some(cells) = self.ground_of(variety).shared(region).map(|on| self.plotting(variety).under(on))
        else {
            return Ok(());
        };
        if cells.count() > MOST_PLOTS || !self.cache.keeps_plants(variety) {
            return self
                .visit(&self.recipes[variety], region, |batch, instance| each(&Home::of(batch), instance));
        }
        despite_loading(cells.iter(), |cell| {
            let plot = match self.cache.plot(variety, cell) {
                Some(plot) => plot,
                None => self.grow_at_least(variety, among, cell, region)?,
            };
            for part in &plot.parts {
                part.in_region(region, |instance| each(&part.home, instance));
            }
            Ok(())
        })
    }

    /// The part of the map that holds all of a variety's plants.
    pub(super) fn ground_of(&self, variety: usize) -> Region {
        Region::of_quads(&self.layout, self.domain(self.recipes[variety].growth())).grown(SLACK)
    }

    /// A whole plot, from the cache if it is there.
    pub(crate) fn plot(&self, variety: usize, among: &[usize], cell: Cell) -> Result<Arc<Plot>, Error> {
        match self.cache.plot(variety, cell) {
            Some(plot) => Ok(plot),
            None => {
                self.asking(self.plotting(variety).region(cell), || self.grow_whole(variety, among, cell))
            }
        }
    }

    /// Grows a plot, or else only the part of it that is wanted. The rest may read a tile that is still loading.
    pub(super) fn grow_at_least(
        &self,
        variety: usize,
        among: &[usize],
        cell: Cell,
        wanted: Region,
    ) -> Result<Arc<Plot>, Error> {
        if self.cache.keeps_plants(variety)
            && let Ok(plot) = self.grow_whole(variety, among, cell)
        {
            return Ok(plot);
        }
        self.grow_part(variety, cell, wanted)
    }

    /// Grows the part of a plot that is wanted, and does not keep it.
    pub(super) fn grow_part(&self, variety: usize, cell: Cell, wanted: Region) -> Result<Arc<Plot>, Error> {
        let clip = self.plotting(variety).region(cell).shared(wanted.grown(SLACK));
        let Some(clip) = clip.filter(|_| self.is_on_ground(variety, cell)) else { return Ok(Arc::default()) };
        Ok(Arc::new(self.grow(&[variety], cell, clip)?.swap_remove(0)))
    }

    /// Grows and keeps a plot, and with it those of the query's other varieties that share its grass map.
    fn grow_whole(&self, variety: usize, among: &[usize], cell: Cell) -> Result<Arc<Plot>, Error> {
        // The edge of a host's terrain may move without a word, so what lies beyond it is not kept.
        if !self.is_on_ground(variety, cell) {
            return Ok(Arc::default());
        }
        let is_fellow = |other: &usize| {
            *other != variety && self.grow_alike(variety, *other) && !self.cache.has_plot(*other, cell)
        };
        let near = among.iter().skip(among.partition_point(|other| *other < variety).saturating_sub(FELLOWS));
        let fellows =
            near.take(2 * FELLOWS).copied().filter(|other| self.cache.keeps_plants(*other)).filter(is_fellow);
        let varieties: Vec<usize> = [variety].into_iter().chain(fellows).collect();
        let plots = self.grow(&varieties, cell, self.plotting(variety).region(cell))?;
        let mut plots: Vec<Arc<Plot>> = plots.into_iter().map(Arc::new).collect();
        for (variety, plot) in varieties.into_iter().zip(&plots) {
            self.cache.keep_plot(variety, cell, plot.clone());
        }
        Ok(plots.swap_remove(0))
    }

    /// Whether two varieties have the same plots and the same mask.
    fn grow_alike(&self, variety: usize, other: usize) -> bool {
        let mask = |variety: usize| self.recipes[variety].growth().lattice().map(|lattice| &lattice.mask);
        self.plotting(variety).squares == self.plotting(other).squares
            && mask(variety).is_some()
            && mask(variety) == mask(other)
    }

    pub(super) fn is_on_ground(&self, variety: usize, cell: Cell) -> bool {
        let component = self.layout.component_rect(self.plotting(variety).component(cell));
        self.domain(self.recipes[variety].growth()).intersection(component).is_some()
    }

    /// Grows the part of a cell that lies in `clip` for each of some varieties, in one job.
    fn grow(&self, varieties: &[usize], cell: Cell, clip: Region) -> Result<Vec<Plot>, Error> {
        let component = self.plotting(varieties[0]).component(cell);
        let mut orders = Vec::new();
        // An order's id says which plot it is for.
        for (plot, &variety) in (0..).zip(varieties) {
            let recipe = &self.recipes[variety];
            let sections = recipe.planting.sections_in(plot, &self.layout, component, clip.grown(SLACK));
            orders.extend(sections.map(|section| Order::new(self, recipe, section, Some(clip))));
        }
        let terrain =
            self.tiles(orders.iter().map(|order| order.quads_read).fold(Rect::EMPTY, Rect::union))?;
        let orders: Vec<Order> = orders.into_iter().filter_map(|order| order.on(&terrain)).collect();
        let mut plots: Vec<Plot> = varieties.iter().map(|_| Plot::default()).collect();
        for (id, outcome) in self.cache.builder.build(&Job::new(self, terrain, orders)).outcomes {
            plots[id.variety as usize].parts.extend(outcome?.map(|batch| Part::new(&batch, clip)));
        }
        Ok(plots)
    }
}
