//! Topping up and thinning out under a brush.

use std::collections::{HashMap, HashSet};

use sward_terrain::Terrain;

use crate::brush::{Filters, closer_than};
use crate::sequence::{Cell, Sequence, index_at, scramble};
use crate::{Foliage, FoliageBrush, FoliageError};

/// More in one dab is surely a mistake in a unit, and would stall the editor.
const MAX_PLANTS_PER_DAB: f64 = 2e6;
/// The widest brush that paints, in metres. A wider one is slow even at a density of zero.
const MAX_PAINT_RADIUS: f64 = 1e5;
/// Other places in its cell that a plant tries, where the minimum spacing forbids its own.
const RETRIES: usize = 12;

impl Foliage {
    /// Tops a variety up to the brush's density, and returns how many plants that took.
    ///
    /// Painting the same ground again adds nothing, however the dabs overlap. Plants that were placed or
    /// moved one by one count towards the density. Nothing is painted in a hole or off the terrain.
    pub fn paint(
        &mut self,
        variety: &str,
        brush: &FoliageBrush,
        ground: &Terrain,
    ) -> Result<usize, FoliageError> {
        brush.check()?;
        if brush.radius > MAX_PAINT_RADIUS || brush.density * brush.area() > MAX_PLANTS_PER_DAB {
            let rule = format!(
                "one dab paints at most {MAX_PAINT_RADIUS} m around and {MAX_PLANTS_PER_DAB} plants, and `density` is {} per m²",
                brush.density
            );
            return Err(FoliageError::invalid("radius", brush.radius, rule));
        }
        let filters = Filters::new(brush, ground)?;
        let index = self.register(variety)?;
        let sequence = Sequence::new(variety);
        let positions = self.vacancies(variety, brush, &filters, sequence);
        self.check_ids(positions.len())?;
        self.in_stroke(|foliage| {
            for &position in &positions {
                foliage.add(index, brush.plant(position, &mut sequence.draws_at(position)));
            }
        });
        Ok(positions.len())
    }

    /// Thins a variety down to the brush's `erase_density`, and returns how many plants went. The filters
    /// play no part, and pinned plants go like any other.
    pub fn erase(&mut self, variety: &str, brush: &FoliageBrush) -> Result<usize, FoliageError> {
        brush.check()?;
        let sequence = Sequence::new(variety);
        let [min, max] = brush.square(0.0);
        let mut room = (brush.erase_density * brush.area()).round() as usize;
        let (mut doomed, mut strays) = (Vec::new(), Vec::new());
        for (id, plant) in
            self.snapshot(variety, min, max).iter().filter(|(_, plant)| brush.covers(plant.position))
        {
            match (brush.erase_density > 0.0).then(|| sequence.threshold_at(plant.position)) {
                Some(Some(threshold)) if threshold < brush.erase_density => room = room.saturating_sub(1),
                Some(None) => strays.push(id),
                _ => doomed.push(id),
            }
        }
        // Plants off the sequence share what room is left. Every dab prefers the same ones, so overlapping
        // dabs do not thin them twice.
        strays.sort_unstable_by_key(|&id| scramble(id.into()));
        doomed.extend(strays.into_iter().skip(room));
        self.in_stroke(|foliage| {
            for &id in &doomed {
                foliage.remove(id);
            }
        });
        Ok(doomed.len())
    }

    /// Where a dab puts its new plants.
    fn vacancies(
        &self,
        variety: &str,
        brush: &FoliageBrush,
        filters: &Filters,
        sequence: Sequence,
    ) -> Vec<[f64; 2]> {
        let side = Sequence::side_for(brush.density);
        let wanted = |cell: &Cell, point| {
            cell.threshold < brush.density
                && brush.covers(point)
                && cell.threshold < brush.density * filters.share(point)
        };
        let mut cells = Vec::new();
        sequence
            .visit(brush.square(0.0), side, |cell| cells.extend(wanted(&cell, cell.point).then_some(cell)));
        if cells.is_empty() {
            return Vec::new();
        }

        let mut room = cells.len();
        let (mut taken, mut spacing) = (HashSet::new(), Spacing::new(brush.min_spacing));
        let [min, max] = brush.square(side.max(brush.min_spacing));
        for position in self.snapshot(variety, min, max).iter().map(|(_, plant)| plant.position) {
            taken.insert(index_at(position, side));
            spacing.insert(position);
            // What a denser dab left, or the filters now forbid, takes no room from the rest of the brush.
            if brush.covers(position) {
                let quota = brush.density * filters.share(position);
                let counts = sequence.threshold_at(position).unwrap_or(0.0) < quota;
                room = room.saturating_sub(counts.into());
            }
        }

        cells.retain(|cell| !taken.contains(&cell.index));
        cells.sort_by(|a, b| a.threshold.total_cmp(&b.threshold));
        let place = |cell: &Cell| {
            let mut draws = sequence.draws_at(cell.point);
            let others = std::iter::repeat_with(|| cell.any_point(&mut draws)).take(RETRIES);
            let mut tries = std::iter::once(cell.point).chain(others.filter(|&point| wanted(cell, point)));
            tries.find(|&point| spacing.allows(point)).inspect(|&point| spacing.insert(point))
        };
        cells.iter().filter_map(place).take(room).collect()
    }
}

/// Points that others must keep their distance from.
struct Spacing {
    distance: f64,
    squares: HashMap<[i64; 2], Vec<[f64; 2]>>,
}

impl Spacing {
    fn new(distance: f64) -> Self {
        Self { distance, squares: HashMap::new() }
    }

    /// Squares are never so small that their indices saturate.
    fn square(&self, point: [f64; 2]) -> [i64; 2] {
        index_at(point, self.distance.max(1e-3))
    }

    fn insert(&mut self, point: [f64; 2]) {
        if self.distance > 0.0 {
            self.squares.entry(self.square(point)).or_default().push(point);
        }
    }

    fn allows(&self, point: [f64; 2]) -> bool {
        let [x, z] = self.square(point);
        let around = (z - 1..=z + 1).flat_map(|z| (x - 1..=x + 1).map(move |x| [x, z]));
        !around
            .filter_map(|square| self.squares.get(&square))
            .flatten()
            .any(|&other| closer_than(self.distance, point, other))
    }
}
