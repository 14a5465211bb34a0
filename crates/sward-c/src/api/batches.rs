//! Batches and events

use crate::boundary::{In, Out, guard, invalid};
use crate::state::Varieties;
use crate::{SwardInstance, SwardRegion, SwardStatus, SwardVariety, SwardVec3};
use bytemuck::{cast, cast_slice};
use std::ffi::c_char;
use sward_runtime::{Batch, Instance};

/// The instances of one variety on one piece of ground. It is never empty and never changes.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardBatch {
    /// A small number that no other live batch has, so the host can keep its buffers in an array. A replacement keeps it,
    /// and another batch may get it after a removal. In a bake it is 0.
    pub index: u32,
    /// What grows in it.
    pub variety: SwardVariety,
    /// Greater than that of every batch before it in this runtime.
    pub version: u64,
    /// Valid until the tick after the one that replaces or removes the batch, or until `sward_stop`.
    pub instances: In<SwardInstance>,
    /// The length of `instances`.
    pub instance_count: usize,
    /// The point in the world that the instances are measured from.
    pub origin: SwardVec3,
    /// The part of the map that it covers.
    pub region: SwardRegion,
    /// The distances `start` and `end` under the quality setting, or infinity. A shader should shrink an instance to nothing
    /// by `end - (end - start) * rank / 256`.
    pub cull: [f32; 2],
    /// For `sward_batch_plant_id`.
    pub id_base: [i32; 2],
    /// False if its plants were placed by hand.
    pub is_grown: bool,
}

/// What has happened to a batch.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SwardEventKind {
    /// Upload it, and keep the buffer under its index.
    Added = 0,
    /// Show it in place of the one with its index.
    Replaced = 1,
    /// Free the buffer with its index.
    Removed = 2,
    /// A batch could not be built. Log the message. Only `batch.variety` is set, and an older batch stays live.
    Failed = 3,
}

/// A change to the set of live batches. Apply them in order, and pass over any kind that you do not know.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardEvent {
    /// What has happened.
    pub kind: SwardEventKind,
    /// Whether a replacement has the very instances of the old batch, so that the buffer can be kept.
    pub same_instances: bool,
    /// Why it failed, or "".
    pub message: *const c_char,
    /// The new batch, or the one that is removed.
    pub batch: SwardBatch,
}

/// The id of one of a batch's instances. With the variety, it names that plant in queries, fellings and saves.
#[unsafe(no_mangle)]
pub extern "C" fn sward_batch_plant_id(batch: In<SwardBatch>, instance: usize, id: Out<u64>) -> SwardStatus {
    guard(|| {
        let batch = batch.get("batch")?;
        let count = batch.instance_count;
        let found = batch.instances.slice(count, "instances")?.get(instance);
        let found: Instance =
            cast(*found.ok_or_else(|| {
                invalid(format_args!("`instance` is {instance}, but the batch has {count}"))
            })?);
        id.slot("id")?.write(if batch.is_grown { found.wide_id(batch.id_base) } else { found.id.into() });
        Ok(())
    })
}

impl SwardBatch {
    pub(crate) fn new(batch: &Batch, varieties: &Varieties) -> Self {
        Self {
            index: batch.live_index(),
            variety: varieties.number(&batch.variety().name),
            version: batch.version(),
            instances: In::lent(cast_slice(batch.instances())),
            instance_count: batch.instances().len(),
            origin: cast(batch.origin()),
            region: batch.region().into(),
            cull: batch.cull_distances().unwrap_or([f32::INFINITY; 2]),
            id_base: batch.id_base().unwrap_or_default(),
            is_grown: batch.id_base().is_some(),
        }
    }

    pub(crate) fn none(variety: SwardVariety) -> Self {
        Self {
            index: u32::MAX,
            variety,
            version: 0,
            instances: In::NULL,
            instance_count: 0,
            origin: SwardVec3::default(),
            region: SwardRegion::default(),
            cull: [0.0; 2],
            id_base: [0; 2],
            is_grown: false,
        }
    }
}
