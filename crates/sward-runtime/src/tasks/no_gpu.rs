//! The GPU's queue in a build without the `gpu` feature: it takes no job.

use super::Ticket;
use crate::build::Job;

#[derive(Default)]
pub(crate) struct GpuQueue {
    pub(crate) loss: Option<String>,
    pub(crate) drawn: u64,
}

impl GpuQueue {
    pub(crate) fn is_on(&self) -> bool {
        false
    }

    pub(super) fn offer(&mut self, _: Ticket, job: Job) -> Option<Job> {
        Some(job)
    }

    pub(super) fn submit(&mut self) {}

    pub(super) fn take(&mut self, _wait: bool) -> Option<Vec<(Ticket, Job)>> {
        None
    }
}
