//! Masks and passes as the words that `atlas.wgsl` reads. The records are described there.

use sward_terrain::Rect;

use super::atlas::{CHANNELS, mask_at};
use crate::Mask;

pub(super) struct Program<'a> {
    masks: &'a [Mask],
    /// The layers that any mask reads, in the order of the texture array.
    layers: Vec<usize>,
    mask_records: Vec<u32>,
    words: Vec<u32>,
}

impl<'a> Program<'a> {
    pub fn new(masks: &'a [Mask]) -> Self {
        let mut layers: Vec<_> = masks.iter().flat_map(Mask::layers).collect();
        layers.sort_unstable();
        layers.dedup();
        let slot = |layer: usize| layers.partition_point(|&other| other < layer) as u32;

        // No record starts at word 0, so that 0 can mean none.
        let mut words = vec![0];
        let mut mask_records = Vec::new();
        for mask in masks {
            mask_records.push(words.len() as u32);
            words.extend([mask.start as u32, mask.terms.len() as u32]);
            words.extend(mask.terms.iter().flat_map(|term| [slot(term.layer), term.factor as u32]));
            words.push(mask.times.len() as u32);
            words.extend(mask.times.iter().map(|&layer| slot(layer)));
            words.extend(
                mask.remap.map_or([0; 4], |it| [it.gain.into(), it.low.into(), it.high.into(), it.shift]),
            );
        }
        Self { masks, layers, mask_records, words }
    }

    pub fn layers(&self) -> &[usize] {
        &self.layers
    }

    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// Adds a pass over `rect`, drawn at `origin` from textures that cover `uploaded`. Returns its record.
    pub fn push_pass(&mut self, pass: u32, origin: [u32; 2], rect: Rect, uploaded: Rect, detail: u32) -> u32 {
        let mut channels = [[0; 2]; CHANNELS];
        for (channel, records) in channels.iter_mut().enumerate() {
            if let Some(mask) = mask_at(pass, channel, self.masks.len()) {
                *records = [
                    self.mask_records[mask],
                    self.push_noise(mask, rect.min.map(|quad| quad * detail as i32)),
                ];
            }
        }
        let record = self.words.len() as u32;
        self.words.extend(origin);
        self.words.extend([0, 1].map(|axis| rect.min[axis].abs_diff(uploaded.min[axis]) * detail));
        self.words.push(if pass == 0 { detail } else { 0 });
        self.words.extend(channels.as_flattened());
        record
    }

    /// The shader has no 64-bit integers, so it counts from the lattice place of the pass's first sample.
    fn push_noise(&mut self, mask: usize, first: [i32; 2]) -> u32 {
        let Some(noise) = &self.masks[mask].noise else { return 0 };
        let record = self.words.len() as u32;
        self.words.extend([noise.strength.into(), noise.octaves.len() as u32]);
        for octave in &noise.octaves {
            let [x, z] = [0, 1].map(|axis| octave.locate(axis, first[axis]));
            self.words.extend([octave.key, octave.amplitude]);
            self.words.extend(octave.step);
            self.words.extend([x.cell, z.cell, x.fraction, z.fraction]);
        }
        record
    }
}
