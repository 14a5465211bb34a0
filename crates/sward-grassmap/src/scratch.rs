//! The CPU twin's working memory, which a grass map keeps from one drawing to the next.

use crate::noise::NoiseScratch;

#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    pub sums: Vec<i32>,
    pub values: Vec<u16>,
    pub noise: NoiseScratch,
}
