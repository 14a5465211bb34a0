use std::sync::{Arc, OnceLock};

use crate::Detail;

/// What a [`DrawList`](crate::DrawList) or a [`GpuDrawList`](crate::GpuDrawList) draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Batches with something to draw. On the GPU's path, they are those whose boxes are in view.
    pub batches: usize,
    /// Instances submitted, each counted once however many parts it has, and also while it is between two levels.
    pub instances: usize,
    /// Those that are meshes, by their finest LOD. The last holds any further LODs too.
    pub instances_by_lod: [usize; 4],
    /// Those that are only impostors.
    pub impostors: usize,
    /// Triangles submitted.
    pub triangles: u64,
    /// Draws: one for each range and part, or on the GPU's path, for each variety, level and part.
    pub draws: usize,
    /// The calls that issue them, which are fewer with indirect multi-draw.
    pub calls: usize,
    /// Instances in view that are left out because their variety has no mesh. On the GPU's path, all of a batch counts.
    pub without_mesh: usize,
}

impl Counters {
    pub(crate) fn add_instances(&mut self, detail: Detail, count: usize) {
        self.instances += count;
        match detail {
            Detail::Mesh(lod) => self.instances_by_lod[lod.min(3)] += count,
            Detail::Impostor => self.impostors += count,
        }
    }
}

/// Counters that are on their way back from the GPU.
#[derive(Clone, Debug)]
pub struct PendingCounters(pub(crate) Arc<OnceLock<Counters>>);

impl PendingCounters {
    /// `None` until the GPU has run the encoder that asked for them, and the device has been polled. It never waits.
    pub fn get(&self) -> Option<Counters> {
        self.0.get().copied()
    }
}
