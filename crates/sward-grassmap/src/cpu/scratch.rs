//! The CPU twin's working memory, which a grass map keeps from one drawing to the next.

use crate::noise::NoiseScratch;

#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub sums: Vec<i32>,
    pub values: Vec<u16>,
    pub noise: NoiseScratch,
}

/// A copy of a grass map has no use for it.
impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}
