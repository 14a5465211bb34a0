//! A world's exclusions, by handle and by place.

use super::{Patch, Varieties};
use crate::recipe::{Growth, Recipe};
use crate::{Error, Exclusion, Region, Shape, TerrainSource, World};
use foldhash::{HashMap, HashSet};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Names an exclusion in its world. It is never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ExclusionId(u64);

impl ExclusionId {
    /// The id as a number, which is never 0, for a script or another language to keep.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The id that [`ExclusionId::to_bits`] gave this number for.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

type Entry = GeomWithData<Rectangle<[f64; 2]>, ExclusionId>;

#[derive(Clone, Default)]
pub(super) struct Exclusions {
    by_id: BTreeMap<ExclusionId, (Exclusion, Varieties)>,
    by_place: RTree<Entry>,
    issued: u64,
}

impl Exclusions {
    /// Moves exclusions from a variety that is gone to a new one with the same part of the same lattice.
    pub(super) fn follow_renames(&mut self, before: &[Arc<Recipe>], after: &[Arc<Recipe>]) {
        /// Those of one list that the other lacks.
        fn only_in<'a>(
            own: &'a [Arc<Recipe>],
            other: &'a [Arc<Recipe>],
        ) -> impl DoubleEndedIterator<Item = &'a Growth> {
            let names: HashSet<&str> = other.iter().map(|recipe| &*recipe.growth().name).collect();
            own.iter().map(|recipe| &**recipe.growth()).filter(move |growth| !names.contains(&*growth.name))
        }
        // A share is a difference of two fractions, whose last bits depend on its place among the others.
        let part = |growth: &Growth| {
            (growth.ids.name.clone(), growth.lattice().map(|lattice| (lattice.share as f32).to_bits()))
        };
        // Of several with one part, the first in the flora is the successor.
        let successors: HashMap<_, _> = only_in(after, before).rev().map(|new| (part(new), new)).collect();
        for old in only_in(before, after) {
            let Some(new) = successors.get(&part(old)) else { continue };
            for (_, varieties) in self.by_id.values_mut() {
                if let Varieties::Named(names) = varieties {
                    let named = Arc::make_mut(names).iter_mut().filter(|name| **name == old.name);
                    named.for_each(|name| name.clone_from(&new.name));
                }
            }
        }
    }
}

fn entry(id: ExclusionId, exclusion: &Exclusion) -> Entry {
    let [min, max] = exclusion.area();
    Entry::new(Rectangle::from_corners(min, max), id)
}

impl<S: TerrainSource> World<S> {
    /// Keeps the named varieties out of a shape, or all if none is named. It leaves hand-placed plants alone.
    ///
    /// One that runs [along](Exclusion::along) a path of the flora moves with that path.
    pub fn add_exclusion(&mut self, exclusion: Exclusion, varieties: &[&str]) -> Result<ExclusionId, Error> {
        let varieties = self.excludable(varieties)?;
        self.exclusions.issued += 1;
        let id = ExclusionId(self.exclusions.issued);
        self.insert_exclusion(id, self.on_own_path(exclusion), varieties);
        Ok(id)
    }

    fn excludable(&self, varieties: &[&str]) -> Result<Varieties, Error> {
        if varieties.is_empty() {
            return Ok(Varieties::Grown);
        }
        let chosen = self.chosen(varieties)?;
        for recipe in &chosen {
            let rule = "must name grown varieties, since exclusions leave hand-placed plants alone";
            let Growth { source, name, .. } = &**recipe.growth();
            crate::error::require(source.is_grown(), "varieties", name, rule)?;
        }
        Ok(Varieties::Named(chosen.iter().map(|recipe| recipe.growth().name.clone()).collect()))
    }

    /// Gives an exclusion other varieties to keep out, or all if none is named. Says whether there was one with this id.
    pub fn set_excluded_varieties(&mut self, id: ExclusionId, varieties: &[&str]) -> Result<bool, Error> {
        let varieties = self.excludable(varieties)?;
        let Some((exclusion, _)) = self.exclusions.by_id.get(&id).cloned() else { return Ok(false) };
        self.remove_exclusion(id);
        self.insert_exclusion(id, exclusion, varieties);
        Ok(true)
    }

    /// Puts an exclusion back under the id that it once had, which is free.
    pub(super) fn restore_exclusion(&mut self, id: ExclusionId, exclusion: Exclusion, names: &[String]) {
        let named = || Varieties::Named(names.iter().map(|name| name.as_str().into()).collect());
        self.exclusions.issued = self.exclusions.issued.max(id.0);
        self.insert_exclusion(id, exclusion, if names.is_empty() { Varieties::Grown } else { named() });
    }

    /// Moves or reshapes an exclusion, and says whether there was one with this id.
    pub fn set_exclusion(&mut self, id: ExclusionId, exclusion: Exclusion) -> bool {
        let exclusion = self.on_own_path(exclusion);
        match self.exclusions.by_id.get(&id).cloned() {
            Some((old, _)) if old == exclusion => {}
            Some((_, varieties)) => {
                self.remove_exclusion(id);
                self.insert_exclusion(id, exclusion, varieties);
            }
            None => return false,
        }
        true
    }

    /// Lets the plants back, and says whether there was an exclusion with this id.
    pub fn remove_exclusion(&mut self, id: ExclusionId) -> bool {
        let Some((exclusion, varieties)) = self.exclusions.by_id.remove(&id) else { return false };
        self.exclusions.by_place.remove(&entry(id, &exclusion));
        self.mark_plants(varieties, Patch::under(&exclusion));
        true
    }

    /// Every exclusion, oldest first, with the varieties that it was given.
    pub fn exclusions(&self) -> impl Iterator<Item = (ExclusionId, &Exclusion, Vec<&str>)> {
        self.exclusions.by_id.iter().map(|(id, (exclusion, varieties))| match varieties {
            Varieties::Grown => (*id, exclusion, Vec::new()),
            Varieties::Named(names) => (*id, exclusion, names.iter().map(|name| &**name).collect()),
            Varieties::Many(names) => (*id, exclusion, names.iter().map(|name| &**name).collect()),
        })
    }

    /// Puts the exclusions along a path where that is now. They have changed only along some stretches.
    pub(super) fn move_exclusions_along(&mut self, path: &str, stretches: &[Vec<[f64; 2]>]) {
        let along =
            self.exclusions.by_id.iter().filter(|(_, (exclusion, _))| exclusion.path_name() == Some(path));
        for (id, (old, varieties)) in along.map(|(id, held)| (*id, held.clone())).collect::<Vec<_>>() {
            if let Shape::Path { width, .. } = old.shape() {
                self.mark_along(&varieties, stretches, width / 2.0 + old.fade());
            }
            self.exclusions.by_place.remove(&entry(id, &old));
            let new = self.on_own_path(old);
            self.exclusions.by_place.insert(entry(id, &new));
            self.exclusions.by_id.insert(id, (new, varieties));
        }
    }

    fn insert_exclusion(&mut self, id: ExclusionId, exclusion: Exclusion, varieties: Varieties) {
        self.exclusions.by_place.insert(entry(id, &exclusion));
        self.mark_plants(varieties.clone(), Patch::under(&exclusion));
        self.exclusions.by_id.insert(id, (exclusion, varieties));
    }

    /// Those that can affect a grown variety in a region.
    pub(crate) fn exclusions_over(&self, growth: &Growth, region: Region) -> Vec<Exclusion> {
        let near = self
            .exclusions
            .by_place
            .locate_in_envelope_intersecting(AABB::from_corners(region.min, region.max));
        near.map(|entry| &self.exclusions.by_id[&entry.data])
            .filter(|(_, varieties)| varieties.include(growth))
            .map(|(exclusion, _)| exclusion.clone())
            .collect()
    }
}
