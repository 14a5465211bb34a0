use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::sync::Arc;

use sward_mesh::Mesh;
use sward_runtime::{Batch, BatchId, Event};

use crate::bindings::Shared;
use crate::meshes::GpuMeshes;
use crate::pool::{Pool, Span};
use crate::textures::Textures;
use crate::{RenderError, pipelines};

pub(crate) struct Stored {
    pub batch: Batch,
    /// Where its instances lie, in their order.
    pub spans: Vec<Span>,
}

/// The meshes and batches on the GPU, which any number of [`DrawList`](crate::DrawList)s draw from.
pub struct Renderer {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) shared: Shared,
    pub(crate) shader: wgpu::ShaderModule,
    pub(crate) pool: Pool,
    pub(crate) batches: BTreeMap<BatchId, Stored>,
    pub(crate) meshes: BTreeMap<String, Arc<GpuMeshes>>,
    pub(crate) textures: Textures,
}

impl Renderer {
    /// Starts with nothing. It draws indirectly if the device has [`OPTIONAL_FEATURES`](crate::OPTIONAL_FEATURES).
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            shared: Shared::new(device),
            shader: pipelines::shader(device),
            pool: Pool::new(device),
            batches: BTreeMap::new(),
            meshes: BTreeMap::new(),
            textures: Textures::default(),
        }
    }

    /// Gives a variety its mesh for each LOD, finest first; the last serves for any further LOD.
    /// A variety with none is not drawn. A texture over the device's limit is scaled down, and one that
    /// several varieties share is uploaded once.
    pub fn set_meshes(&mut self, variety: &str, lods: &[impl Borrow<Mesh>]) -> Result<(), RenderError> {
        let meshes = GpuMeshes::new(self, variety, lods)?;
        self.meshes.insert(variety.into(), Arc::new(meshes));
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
        profiling::scope!("upload batch");
        self.remove(batch.id());
        let spans = self.pool.store(&self.device, &self.queue, batch.instances());
        self.batches.insert(batch.id(), Stored { batch: batch.clone(), spans });
    }

    /// Frees a batch, if it is here.
    pub fn remove(&mut self, id: BatchId) {
        if let Some(stored) = self.batches.remove(&id) {
            stored.spans.into_iter().for_each(|span| self.pool.release(span));
        }
    }

    /// Frees every batch and keeps the meshes, as when the host starts a new runtime.
    pub fn clear(&mut self) {
        self.batches.clear();
        self.pool = Pool::new(&self.device);
    }

    /// How many instances are on the GPU.
    pub fn instances(&self) -> usize {
        self.batches.values().map(|stored| stored.batch.instances().len()).sum()
    }

    /// The size of the pooled instance buffers, free space included.
    pub fn instance_bytes(&self) -> u64 {
        self.pool.bytes()
    }

    /// The layout of bind group 0, for a host's pipelines that use [`FRAME_WGSL`](crate::FRAME_WGSL).
    pub fn frame_layout(&self) -> &wgpu::BindGroupLayout {
        &self.shared.frame
    }
}
