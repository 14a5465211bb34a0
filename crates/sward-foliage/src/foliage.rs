use std::collections::BTreeMap;
use std::sync::Arc;

use crate::buckets::Buckets;
use crate::error::require;
use crate::history::{Edit, History};
use crate::id_map::IdMap;
use crate::{FoliageError, Plant, Snapshot};

/// The plants that were placed by hand, of every variety, with their undo history.
///
/// A plant keeps its id through moves, undo, saving and loading, and an id is never given out twice.
/// Two sets are equal if they hold the same plants under the same ids.
#[derive(Clone, Debug, Default)]
pub struct Foliage {
    /// In order of first use, and never removed, so that the history can refer to them by index.
    varieties: Vec<Buckets>,
    by_name: BTreeMap<Arc<str>, u32>,
    places: IdMap<Place>,
    pub(crate) next_id: u32,
    pub(crate) history: History,
    /// Ids from here on are new since the last `take_changes`, and so need no entry in `touched`.
    pub(crate) first_unreported: u32,
    /// Where each older plant that has been touched since was at that time, if anywhere.
    touched: BTreeMap<u32, Option<Place>>,
    recording: Recording,
}

/// Whether [`Foliage::record_changes`] is running on this very set, and nothing has taken its changes.
#[derive(Debug, Default)]
struct Recording(bool);

impl Clone for Recording {
    fn clone(&self) -> Self {
        Self(false)
    }
}

/// The variety and place of each plant that was touched.
type Changes = Vec<(Arc<str>, [f64; 2])>;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Place {
    variety: u32,
    position: [f64; 2],
}

impl Foliage {
    /// Adds a plant and returns its id.
    pub fn place(&mut self, variety: &str, plant: Plant) -> Result<u32, FoliageError> {
        plant.check()?;
        self.check_ids(1)?;
        let variety = self.register(variety)?;
        Ok(self.add(variety, plant))
    }

    /// Moves a plant to another x and z. All else about it stays.
    pub fn move_to(&mut self, id: u32, position: [f64; 2]) -> Result<(), FoliageError> {
        let (_, plant) = self.get(id).ok_or(FoliageError::NoSuchPlant(id))?;
        self.replace(id, plant.with_position(position))
    }

    /// Gives a plant new values, to turn, scale or pin it. Its id and variety stay.
    pub fn replace(&mut self, id: u32, plant: Plant) -> Result<(), FoliageError> {
        plant.check()?;
        let place = *self.places.get(id).ok_or(FoliageError::NoSuchPlant(id))?;
        if self.plant_at(id, place) != Some(&plant) {
            self.edit(Edit { id, variety: place.variety, plant: Some(plant) });
        }
        Ok(())
    }

    /// Takes a plant away and returns it, or `None` if there is none with this id.
    pub fn remove(&mut self, id: u32) -> Option<Plant> {
        let variety = self.places.get(id)?.variety;
        self.edit(Edit { id, variety, plant: None })
    }

    /// Takes all of a variety's plants away.
    pub fn remove_variety(&mut self, variety: &str) {
        let plants = self.plants_of(variety);
        self.in_stroke(|foliage| plants.into_iter().for_each(|(id, _)| _ = foliage.remove(id)));
    }

    /// Gives all of a variety's plants to another one. They keep their ids.
    pub fn rename_variety(&mut self, old: &str, new: &str) -> Result<(), FoliageError> {
        let variety = self.register(new)?;
        let plants = self.plants_of(old);
        self.in_stroke(|foliage| {
            for (id, plant) in plants {
                foliage.remove(id);
                foliage.edit(Edit { id, variety, plant: Some(plant) });
            }
        });
        Ok(())
    }

    fn plants_of(&self, variety: &str) -> Vec<(u32, Plant)> {
        self.iter().filter(|(_, own, _)| *own == variety).map(|(id, _, plant)| (id, *plant)).collect()
    }

    /// A plant and the name of its variety.
    pub fn get(&self, id: u32) -> Option<(&str, &Plant)> {
        let place = *self.places.get(id)?;
        Some((&self.varieties[place.variety as usize].name, self.plant_at(id, place)?))
    }

    /// Every plant with its id and variety, in order of id.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &str, &Plant)> {
        self.places.iter_from(0).filter_map(|&(id, place)| {
            Some((id, &*self.varieties[place.variety as usize].name, self.plant_at(id, place)?))
        })
    }

    /// The varieties that have a plant, in order of name.
    pub fn varieties(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(|name| &**name).filter(|name| self.len(name) > 0)
    }

    /// How many plants a variety has.
    pub fn len(&self, variety: &str) -> usize {
        self.buckets(variety).map_or(0, |buckets| buckets.len)
    }

    /// Whether there is no plant of any variety.
    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// The least and greatest x and z of a variety's plants, both included, or `None` if it has none.
    /// After plants have moved or gone it may be wider than need be.
    pub fn bounds(&self, variety: &str) -> Option<[[f64; 2]; 2]> {
        self.buckets(variety)?.bounds
    }

    /// At least the greatest scale that any of a variety's plants has along any axis; 0 if it has none.
    pub fn max_scale(&self, variety: &str) -> f32 {
        self.buckets(variety).map_or(0.0, |buckets| buckets.max_scale)
    }

    /// A variety's plants with `min <= position < max`. Later edits do not show in it.
    ///
    /// This is cheap: all but the newest few plants of each 32 m square are shared, not copied.
    pub fn snapshot(&self, variety: &str, min: [f64; 2], max: [f64; 2]) -> Snapshot {
        self.buckets(variety).map(|buckets| buckets.snapshot(min, max)).unwrap_or_default()
    }

    /// The variety and place of each plant that was touched since the last call: where it was then, and
    /// where it is now. Places that it only passed through are left out, so nothing piles up if this is
    /// never called. Freshly loaded foliage has no changes.
    pub fn take_changes(&mut self) -> Vec<(Arc<str>, [f64; 2])> {
        self.recording = Recording(false);
        let touched = std::mem::take(&mut self.touched);
        let first_new = std::mem::replace(&mut self.first_unreported, self.next_id);
        let old = touched.into_iter().flat_map(|(id, then)| {
            [then, self.places.get(id).copied().filter(|&now| Some(now) != then)].into_iter().flatten()
        });
        let new = self.places.iter_from(first_new).map(|&(_, place)| place);
        old.chain(new)
            .map(|place| (self.varieties[place.variety as usize].name.clone(), place.position))
            .collect()
    }

    /// Runs an edit, and gives its result with what [`Foliage::take_changes`] then gives. There is no list if the edit put
    /// another set in this one's place, or took the changes itself, since any plant may then differ.
    #[doc(hidden)]
    pub fn record_changes<T>(&mut self, edit: impl FnOnce(&mut Self) -> T) -> (T, Option<Changes>) {
        self.recording = Recording(true);
        let outcome = edit(self);
        let is_whole = self.recording.0;
        let changes = self.take_changes();
        (outcome, is_whole.then_some(changes))
    }

    fn plant_at(&self, id: u32, place: Place) -> Option<&Plant> {
        self.varieties[place.variety as usize].get(id, place.position)
    }

    pub(crate) fn buckets(&self, variety: &str) -> Option<&Buckets> {
        self.by_name.get(variety).map(|&index| &self.varieties[index as usize])
    }

    /// The index of a variety, which is added if it is new.
    pub(crate) fn register(&mut self, variety: &str) -> Result<u32, FoliageError> {
        if let Some(&index) = self.by_name.get(variety) {
            return Ok(index);
        }
        require(!variety.is_empty(), "variety", variety, "a variety needs a name")?;
        let (name, index) = (Arc::<str>::from(variety), self.varieties.len() as u32);
        self.by_name.insert(name.clone(), index);
        self.varieties.push(Buckets::new(name));
        Ok(index)
    }

    pub(crate) fn check_ids(&self, wanted: usize) -> Result<(), FoliageError> {
        if wanted <= (u32::MAX - self.next_id) as usize { Ok(()) } else { Err(FoliageError::OutOfIds) }
    }

    /// The plant and the supply of ids must have been checked.
    pub(crate) fn add(&mut self, variety: u32, plant: Plant) -> u32 {
        let id = self.next_id;
        self.next_id += 1;
        self.edit(Edit { id, variety, plant: Some(plant) });
        id
    }

    /// Applies an edit so that it can be undone, and returns the plant that it displaced.
    fn edit(&mut self, edit: Edit) -> Option<Plant> {
        let inverse = self.apply(edit);
        self.history.record(inverse);
        inverse.plant
    }

    /// Applies an edit and returns the one that undoes it. Every change to the plants comes through here.
    pub(crate) fn apply(&mut self, Edit { id, variety, plant }: Edit) -> Edit {
        let buckets = &mut self.varieties[variety as usize];
        let was = self.places.remove(id);
        let old = was.and_then(|place| buckets.remove(id, place.position));
        if let Some(plant) = plant {
            self.places.insert(id, Place { variety, position: plant.position });
            buckets.insert(id, plant);
        }
        if id < self.first_unreported {
            self.touched.entry(id).or_insert(was);
        }
        Edit { id, variety, plant: old }
    }
}

impl PartialEq for Foliage {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}
