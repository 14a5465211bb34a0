//! The instances of one variety in one section, with their tree.

use crate::build::Buffers;
use crate::recipe::Recipe;
use crate::{Bounds, Instance, Region, Tree, Variety, View};
use std::ops::Range;
use std::sync::Arc;

/// Names a batch among those of one runtime or one bake. A batch and its replacements share it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BatchId {
    pub(crate) variety: u32,
    /// z before x, so that ids sort by rows.
    component: [i32; 2],
    section: [u32; 2],
}

impl BatchId {
    pub(crate) fn new(variety: u32, [x, z]: [i32; 2], section: [u32; 2]) -> Self {
        Self { variety, component: [z, x], section }
    }

    /// The component that the batch lies in. Of a [wide batch](Batch::span), it is the one with the least x and z.
    pub fn component(&self) -> [i32; 2] {
        [self.component[1], self.component[0]]
    }

    /// Its column and row among that component's sections.
    pub fn section(&self) -> [u32; 2] {
        self.section
    }
}

/// The instances of one variety on one piece of ground, with their tree. It is never empty and never changes.
///
/// Clones share their memory, which goes back to a pool when the last is dropped, on any thread.
#[derive(Clone)]
pub struct Batch {
    plants: Arc<Plants>,
    recipe: Arc<Recipe>,
    version: u64,
    live_index: u32,
}

/// What a task makes. It outlasts a change of its variety's look.
pub(crate) struct Plants {
    pub(crate) id: BatchId,
    pub(crate) origin: [f64; 3],
    pub(crate) region: Region,
    pub(crate) id_base: Option<[i32; 2]>,
    /// A box around a plant's position that holds any of the plants.
    pub(crate) reach: Bounds,
    pub(crate) buffers: Buffers,
}

impl Batch {
    pub(crate) fn new(plants: Plants, recipe: Arc<Recipe>) -> Self {
        Self { plants: Arc::new(plants), recipe, version: 0, live_index: 0 }
    }

    /// The same plants, with another look.
    pub(crate) fn with_recipe(self, recipe: Arc<Recipe>) -> Self {
        Self { recipe, ..self }
    }

    pub(crate) fn made_live(self, version: u64, live_index: u32) -> Self {
        Self { version, live_index, ..self }
    }

    pub(crate) fn recipe(&self) -> &Arc<Recipe> {
        &self.recipe
    }

    /// The id that events name it by.
    pub fn id(&self) -> BatchId {
        self.plants.id
    }

    /// Greater in a replacement than in every batch that had its id before.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// A small number that no other live batch of its runtime has, so a host can keep its buffers in an array.
    ///
    /// A replacement keeps it. Another batch gets it only after the event that removes this one has been read.
    /// In a bake it is 0.
    pub fn live_index(&self) -> u32 {
        self.live_index
    }

    /// The settings that it was built from.
    pub fn variety(&self) -> &Variety {
        &self.recipe.variety
    }

    /// The point in the world that its instances and its tree are measured from.
    pub fn origin(&self) -> [f64; 3] {
        self.plants.origin
    }

    /// The part of the map that it covers.
    pub fn region(&self) -> Region {
        self.plants.region
    }

    /// How many components it covers along x and along z. That is 1, unless the runtime builds
    /// [wide batches](crate::RuntimeSettings::wide_batches).
    pub fn span(&self) -> u32 {
        self.recipe.planting.span
    }

    /// Whether both hold the very same instances and tree. A replacement does when only its variety's look has
    /// changed, such as `user`, `lod` or `cull`, and then the host need not upload it again.
    pub fn shares_instances_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.plants, &other.plants)
    }

    /// The plants, in the tree's order and ready to upload.
    pub fn instances(&self) -> &[Instance] {
        &self.plants.buffers.instances
    }

    /// The cluster tree over the instances.
    pub fn tree(&self) -> &Tree {
        &self.plants.buffers.tree
    }

    /// What [`Instance::wide_id`] needs. `None` for hand-placed plants, whose ids are whole as they are.
    pub fn id_base(&self) -> Option<[i32; 2]> {
        self.plants.id_base
    }

    /// The id that, with the variety, names one of the batch's plants for as long as its lattice lasts.
    pub fn plant_id(&self, instance: &Instance) -> u64 {
        self.id_base().map_or(instance.id.into(), |base| instance.wide_id(base))
    }

    /// The index among [`Batch::instances`] of the plant with this id, if the batch holds it.
    pub fn index_of(&self, id: u64) -> Option<usize> {
        self.instances().iter().position(|instance| self.plant_id(instance) == id)
    }

    /// Where one of the batch's plants stands in the world.
    pub fn position(&self, instance: &Instance) -> [f64; 3] {
        let origin = self.origin();
        [0, 1, 2].map(|k| origin[k] + f64::from(instance.position[k]))
    }

    /// The variety's cull distances under the quality setting that the batch was built at.
    pub fn cull_distances(&self) -> Option<[f32; 2]> {
        self.recipe.cull
    }

    /// Gives the ranges of instances to draw for a view, each with its LOD. It allocates nothing.
    pub fn cull(&self, view: &View<'_>, emit: impl FnMut(Range<u32>, usize)) {
        let distances = self.recipe.distances().with_reach(self.plants.reach);
        let instances = self.instances();
        let instance = |index: u32| (instances[index as usize].position, instances[index as usize].rank);
        self.tree().cull(view, self.origin(), &distances, instance, emit);
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        self.plants.buffers.bytes()
    }
}

impl std::fmt::Debug for Batch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (f.debug_struct("Batch").field("id", &self.id()).field("variety", &self.variety().name))
            .field("instances", &self.instances().len())
            .finish_non_exhaustive()
    }
}
