//! Going back to how a world was, for an editor's undo.

use crate::{Exclusion, ExclusionId, Flora, FloraError, Removals, Terrain, World};
use std::collections::BTreeMap;

type Exclusions = BTreeMap<ExclusionId, (Exclusion, Vec<String>)>;

/// A world's terrain, flora, exclusions and removals at one moment. It shares the terrain's textures with the world.
///
/// The hand-placed plants are not in it, since they [keep their own history](crate::Foliage::undo).
#[derive(Clone, Debug)]
pub struct Checkpoint {
    terrain: Terrain,
    flora: Flora,
    exclusions: Exclusions,
    removals: Removals,
}

impl Checkpoint {
    /// The terrain as it was.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }
}

impl World {
    /// Keeps the world as it is now, for [`World::restore`].
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            terrain: self.terrain.clone(),
            flora: self.flora.clone(),
            exclusions: self.owned_exclusions(),
            removals: self.removals.clone(),
        }
    }

    /// Whether [`World::restore`] would change nothing. It reads every sample that the two do not share.
    pub fn is_at(&self, checkpoint: &Checkpoint) -> bool {
        self.flora == checkpoint.flora
            && self.removals == checkpoint.removals
            && self.owned_exclusions() == checkpoint.exclusions
            && self.terrain.clone().restore(&checkpoint.terrain).is_ok_and(|change| change.is_empty())
    }

    /// Goes back to a checkpoint, and has only what differs from it grown again. Exclusions get their ids back.
    pub fn restore(&mut self, checkpoint: &Checkpoint) {
        let Checkpoint { terrain, flora, exclusions, removals } = checkpoint;
        self.set_terrain(terrain.clone(), flora.clone()).expect("they were in a world together");
        self.restore_exclusions(exclusions);
        if self.removals != *removals {
            self.set_removals(removals.clone());
        }
    }

    /// Replaces the terrain and the flora together. The exclusions, hand-placed plants and removals stay.
    ///
    /// With another layout or extent, this is a new world to its runtime and trackers, and all is grown again.
    /// After an error nothing has changed.
    pub fn set_terrain(&mut self, terrain: Terrain, flora: Flora) -> Result<(), FloraError> {
        if *terrain.layout() == self.layout && terrain.extent() == self.terrain.extent() {
            if flora != self.flora {
                self.set_flora(flora)?;
            }
            self.edit_terrain(|own| own.restore(&terrain)).expect("the layouts are equal");
            return Ok(());
        }
        let mut new = Self::new(terrain, flora)?;
        new.set_query_budgets(self.query_budgets());
        new.exclusions = std::mem::take(&mut self.exclusions);
        new.exclusions.follow_renames(&self.recipes, &new.recipes);
        for (id, (exclusion, _)) in new.owned_exclusions() {
            new.set_exclusion(id, exclusion);
        }
        new.set_foliage(std::mem::take(&mut self.foliage));
        new.set_removals(std::mem::take(&mut self.removals));
        new.untaken = self.untaken.take();
        *self = new;
        Ok(())
    }

    fn owned_exclusions(&self) -> Exclusions {
        let owned = |names: Vec<&str>| names.into_iter().map(String::from).collect();
        self.exclusions().map(|(id, exclusion, names)| (id, (exclusion.clone(), owned(names)))).collect()
    }

    fn restore_exclusions(&mut self, wanted: &Exclusions) {
        let held = self.owned_exclusions();
        for (id, _) in held.iter().filter(|(id, own)| wanted.get(id) != Some(own)) {
            self.remove_exclusion(*id);
        }
        for (id, (exclusion, names)) in wanted.iter().filter(|(id, own)| held.get(id) != Some(own)) {
            self.restore_exclusion(*id, exclusion.clone(), names);
        }
    }
}
