use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use sward_baked::{BakedBatch, BakedHeader};
use sward_mesh::{Impostor, Mesh};
use sward_runtime::hism::Distances;
use sward_runtime::{Batch, BatchId, Event, Instance, Tree, View};

use crate::bindings::Shared;
use crate::index::{Bounds, Index};
use crate::look::Look;
use crate::meshes::GpuMeshes;
use crate::pipelines::Shaders;
use crate::pool::{Pool, Span};
use crate::textures::Textures;
use crate::{RenderError, impostors};

/// Names a batch from a `.sward` file in its renderer. It is never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BakedId(u64);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Key {
    Grown(BatchId),
    Baked(BakedId),
}

pub(crate) enum Plants {
    Grown(Batch),
    Baked(BakedBatch),
}

pub(crate) struct Stored {
    pub plants: Plants,
    pub look: Arc<Look>,
    /// Where its instances lie, in their order.
    pub spans: Vec<Span>,
}

/// The meshes and batches on the GPU, which any number of [`GpuDrawList`](crate::GpuDrawList)s and
/// [`DrawList`](crate::DrawList)s draw from.
pub struct Renderer {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) shared: Shared,
    pub(crate) shaders: Shaders,
    pub(crate) pool: Pool,
    pub(crate) batches: BTreeMap<Key, Stored>,
    pub(crate) index: Index,
    pub(crate) meshes: BTreeMap<String, GpuMeshes>,
    pub(crate) textures: Textures,
    baked_issued: u64,
}

impl Renderer {
    /// Starts with nothing. It draws indirectly if the device has [`OPTIONAL_FEATURES`](crate::OPTIONAL_FEATURES).
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            shared: Shared::new(device),
            shaders: Shaders::default(),
            pool: Pool::new(device),
            batches: BTreeMap::new(),
            index: Index::default(),
            meshes: BTreeMap::new(),
            textures: Textures::default(),
            baked_issued: 0,
        }
    }

    /// Gives a variety its mesh for each LOD, finest first; the last serves for any further LOD.
    /// A variety with none is not drawn. A texture over the device's limit is scaled down, and one that
    /// several varieties share is uploaded once.
    ///
    /// It keeps a copy of the meshes. If the variety has an `impostor` distance, their impostor is baked as soon as
    /// one of its batches is here too.
    pub fn set_meshes(&mut self, variety: &str, lods: &[impl Borrow<Mesh>]) -> Result<(), RenderError> {
        let meshes = GpuMeshes::new(self, variety, lods)?;
        self.meshes.insert(variety.into(), meshes);
        if self.index.groups_of(variety).iter().any(|group| group.look.impostor.is_some()) {
            self.bake_impostor(variety);
        }
        Ok(())
    }

    /// Bakes a variety's impostor now, as on a loading screen, unless it has one already or has no meshes.
    /// Varieties with equal meshes share one.
    pub fn bake_impostor(&self, variety: &str) {
        if let Some(meshes) = self.meshes.get(variety) {
            meshes.impostor(self);
        }
    }

    /// Gives a variety an impostor that the host has baked: on a thread of its own, at another size, or from another mesh.
    /// It lasts until the variety's meshes are replaced, and the variety must have some.
    pub fn set_impostor(&mut self, variety: &str, impostor: &Impostor) -> Result<(), RenderError> {
        let uploaded = impostors::upload(self, impostor);
        let meshes = self.meshes.get_mut(variety);
        RenderError::unless(meshes.is_some(), "variety", variety, "one that has meshes")?;
        meshes.into_iter().for_each(|meshes| meshes.own_impostor = Some(uploaded.clone()));
        Ok(())
    }

    /// Frees a variety's meshes.
    pub fn remove_meshes(&mut self, variety: &str) {
        self.meshes.remove(variety);
    }

    /// Follows one of the runtime's events. Give it all of them, in order. Those that report a failure
    /// change nothing here, and are the host's to show.
    pub fn apply(&mut self, event: &Event) {
        match event {
            Event::Added(batch) | Event::Replaced(batch) => self.insert(batch),
            Event::Removed(id) => self.remove(*id),
            _ => {}
        }
    }

    /// Uploads a batch, in place of any with the same id. For hosts that bake, and have no events.
    pub fn insert(&mut self, batch: &Batch) {
        self.store(Key::Grown(batch.id()), Plants::Grown(batch.clone()), Look::of(batch));
    }

    /// Uploads a batch of a `.sward` file, with the look that the file's header gives its variety.
    /// It needs no runtime and no terrain.
    ///
    /// ```no_run
    /// # fn load(renderer: &mut sward_render::Renderer) -> Result<(), Box<dyn std::error::Error>> {
    /// let reader = sward_render::baked::BakedReader::open("meadow.sward")?;
    /// let header = reader.header().clone();
    /// for batch in reader {
    ///     renderer.insert_baked(&header, batch?)?;
    /// }
    /// # Ok(())
    /// # }
    /// ```
    pub fn insert_baked(&mut self, header: &BakedHeader, batch: BakedBatch) -> Result<BakedId, RenderError> {
        let is_known = batch.variety() < header.varieties.len();
        RenderError::unless(is_known, "the batch's variety", batch.variety(), "one of the header's")?;
        let look = Look::of_baked(&header.varieties[batch.variety()]);
        self.baked_issued += 1;
        let id = BakedId(self.baked_issued);
        self.store(Key::Baked(id), Plants::Baked(batch), look);
        Ok(id)
    }

    /// Frees a batch, if it is here.
    pub fn remove(&mut self, id: BatchId) {
        self.release(Key::Grown(id));
    }

    /// Frees a batch of a `.sward` file, if it is here.
    pub fn remove_baked(&mut self, id: BakedId) {
        self.release(Key::Baked(id));
    }

    /// Frees every batch and keeps the meshes, as when the host starts a new runtime.
    pub fn clear(&mut self) {
        self.batches.clear();
        self.index = Index::default();
        self.pool = Pool::new(&self.device);
    }

    /// How many instances are on the GPU.
    pub fn instances(&self) -> usize {
        self.batches.values().map(|stored| stored.plants.instances().len()).sum()
    }

    /// The size of the pooled instance buffers, free space included.
    pub fn instance_bytes(&self) -> u64 {
        self.pool.bytes()
    }

    /// The layout of bind group 0, for a host's pipelines that use [`FRAME_WGSL`](crate::FRAME_WGSL).
    pub fn frame_layout(&self) -> &wgpu::BindGroupLayout {
        &self.shared.frame
    }

    fn store(&mut self, key: Key, plants: Plants, look: Look) {
        profiling::scope!("upload batch");
        self.release(key);
        if plants.bounds().is_none() {
            return;
        }
        if look.impostor.is_some() {
            self.bake_impostor(&look.variety);
        }
        let spans = self.pool.store(&self.device, &self.queue, plants.instances());
        let look = self.index.insert(look, plants.origin(), plants.tree(), &spans);
        self.batches.insert(key, Stored { plants, look, spans });
    }

    fn release(&mut self, key: Key) {
        if let Some(Stored { plants, look, spans }) = self.batches.remove(&key) {
            self.index.remove(&look, plants.origin(), &spans);
            spans.into_iter().for_each(|span| self.pool.release(span));
        }
    }
}

impl Plants {
    pub fn instances(&self) -> &[Instance] {
        match self {
            Self::Grown(batch) => batch.instances(),
            Self::Baked(batch) => batch.instances(),
        }
    }

    pub fn origin(&self) -> DVec3 {
        match self {
            Self::Grown(batch) => batch.origin().into(),
            Self::Baked(batch) => batch.origin().into(),
        }
    }

    fn tree(&self) -> &Tree {
        match self {
            Self::Grown(batch) => batch.tree(),
            Self::Baked(batch) => batch.tree(),
        }
    }

    /// In the world. `None` with no instances, as only a file's batch can be.
    pub fn bounds(&self) -> Option<Bounds> {
        let bounds = self.tree().bounds().filter(|_| !self.instances().is_empty())?;
        Some(bounds.map(|corner| self.origin() + Vec3::from(corner).as_dvec3()))
    }
}

impl Stored {
    /// As [`Batch::cull`].
    pub fn cull(&self, view: &View<'_>, emit: impl FnMut(Range<u32>, usize)) {
        match &self.plants {
            Plants::Grown(batch) => batch.cull(view, emit),
            Plants::Baked(batch) => {
                let instances = batch.instances();
                let instance =
                    |index: u32| (instances[index as usize].position, instances[index as usize].rank);
                let distances = Distances::new(&self.look.lod, self.look.cull);
                batch.tree().cull(view, batch.origin(), &distances, instance, emit);
            }
        }
    }
}
