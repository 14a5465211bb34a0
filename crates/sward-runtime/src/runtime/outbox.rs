//! The events that the host has not read yet.

use super::Event;
use crate::BatchId;
use hashlink::LinkedHashMap;

/// Holds at most one event about each subject, so it stays no larger than the set of batches, however little is read.
#[derive(Default)]
pub(super) struct Outbox(LinkedHashMap<Subject, Event>);

#[derive(PartialEq, Eq, Hash)]
enum Subject {
    Batch(BatchId),
    Failure(BatchId),
    Gpu,
}

impl Outbox {
    /// Adds an event. One about the same batch that is still unread merges with it, into what the host needs to hear.
    pub(super) fn push(&mut self, event: Event) {
        let subject = match &event {
            Event::Added(batch) | Event::Replaced(batch) => Subject::Batch(batch.id()),
            Event::Removed(id) => Subject::Batch(*id),
            Event::Failed { id, .. } => Subject::Failure(*id),
            Event::GpuLost { .. } => Subject::Gpu,
        };
        let merged = match (self.0.get(&subject), event) {
            (Some(Event::Added(_)), Event::Removed(_)) => return drop(self.0.remove(&subject)),
            (Some(Event::Added(_)), Event::Replaced(batch)) => Event::Added(batch),
            (Some(Event::Removed(_)), Event::Added(batch)) => Event::Replaced(batch),
            (_, event) => event,
        };
        if matches!(merged, Event::Removed(_)) {
            // It goes last, behind the batches that take its place.
            self.0.insert(subject, merged);
        } else {
            // It keeps its turn, or a batch that changes on every tick might never be heard of.
            self.0.replace(subject, merged);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn events(&mut self) -> Events<'_> {
        Events { outbox: self, was_advanced: false }
    }
}

pub(super) struct Events<'a> {
    outbox: &'a mut Outbox,
    was_advanced: bool,
}

impl Iterator for Events<'_> {
    type Item = Event;

    fn next(&mut self) -> Option<Event> {
        self.was_advanced = true;
        self.outbox.0.pop_front().map(|(_, event)| event)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.outbox.0.len(), Some(self.outbox.0.len()))
    }
}

impl ExactSizeIterator for Events<'_> {}

impl Drop for Events<'_> {
    /// A host that never looks at the events has no use for them.
    fn drop(&mut self) {
        if !self.was_advanced {
            self.for_each(drop);
        }
    }
}
