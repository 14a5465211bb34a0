//! A tick's events as a flat array, and the batches that C holds pointers into.

use super::Varieties;
use crate::boundary::{Failure, c_string};
use crate::{SwardBatch, SwardEvent, SwardEventKind};
use foldhash::HashMap;
use std::ffi::CString;
use sward_runtime::{Batch, BatchId, Event};

#[derive(Default)]
pub struct Events {
    told: Told,
    /// By their live indices.
    live: Vec<Option<Batch>>,
    indices: HashMap<BatchId, u32>,
    /// Those that the last tick replaced or removed, which the host may read until the next.
    gone: Vec<Batch>,
    messages: Vec<CString>,
}

#[derive(Default)]
struct Told(Vec<SwardEvent>);

// SAFETY: the events point only into the batches and the messages beside them, which never change and may be shared.
unsafe impl Send for Told {}
// SAFETY: as above.
unsafe impl Sync for Told {}

impl Events {
    /// Forgets the last tick's, and takes this one's.
    pub fn tell(&mut self, events: impl Iterator<Item = Event>, varieties: &Varieties) -> &[SwardEvent] {
        self.told.0.clear();
        self.gone.clear();
        self.messages.clear();
        for event in events {
            let told = self.follow(event, varieties);
            self.told.0.extend(told);
        }
        &self.told.0
    }

    fn follow(&mut self, event: Event, varieties: &Varieties) -> Option<SwardEvent> {
        let about = |kind: SwardEventKind, batch: &Batch| SwardEvent {
            kind,
            same_instances: false,
            message: c"".as_ptr(),
            batch: SwardBatch::new(batch, varieties),
        };
        match event {
            Event::Added(batch) => {
                let told = about(SwardEventKind::Added, &batch);
                self.indices.insert(batch.id(), batch.live_index());
                let index = batch.live_index() as usize;
                self.live.resize(self.live.len().max(index + 1), None);
                self.live[index] = Some(batch);
                Some(told)
            }
            Event::Replaced(batch) => {
                let held = self.live[batch.live_index() as usize].as_mut()?;
                let same_instances = batch.shares_instances_with(held);
                let told = SwardEvent { same_instances, ..about(SwardEventKind::Replaced, &batch) };
                self.gone.push(std::mem::replace(held, batch));
                Some(told)
            }
            Event::Removed(id) => {
                let batch = self.live[self.indices.remove(&id)? as usize].take()?;
                let told = about(SwardEventKind::Removed, &batch);
                self.gone.push(batch);
                Some(told)
            }
            Event::Failed { id, variety, error, .. } => {
                let cause = Failure::from(error).message;
                self.messages
                    .push(c_string(&format!("{variety:?} in component {:?}: {cause}", id.component())));
                Some(SwardEvent {
                    kind: SwardEventKind::Failed,
                    same_instances: false,
                    message: self.messages.last()?.as_ptr(),
                    batch: SwardBatch::none(varieties.number(&variety)),
                })
            }
            // The rest are about the GPU, which C does not lend.
            _ => None,
        }
    }

    pub fn batch(&self, index: u32) -> Option<&Batch> {
        self.live.get(index as usize)?.as_ref()
    }

    pub fn batches(&self) -> impl Iterator<Item = &Batch> {
        self.live.iter().flatten()
    }
}
