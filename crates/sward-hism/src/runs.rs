//! Merges ranges that follow each other.

use std::ops::Range;

/// Holds each range back until it knows that the next does not continue it.
pub(crate) struct Runs<E> {
    held: Range<u32>,
    lod: usize,
    emit: E,
}

impl<E: FnMut(Range<u32>, usize)> Runs<E> {
    pub fn new(emit: E) -> Self {
        Self { held: 0..0, lod: 0, emit }
    }

    #[inline]
    pub fn push(&mut self, range: Range<u32>, lod: usize) {
        if range.start != self.held.end || lod != self.lod {
            self.flush();
            (self.held.start, self.lod) = (range.start, lod);
        }
        self.held.end = range.end;
    }

    #[inline]
    pub fn flush(&mut self) {
        if !self.held.is_empty() {
            (self.emit)(self.held.clone(), self.lod);
            self.held.start = self.held.end;
        }
    }
}
