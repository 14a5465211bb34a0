//! The candidates that have passed every rule so far, block by block.

use super::circles::{LocalCircle, keep_outside, reaches};
use super::list::List;
use super::math::splat;
use super::{Block, Place};
use crate::axes::both;
use crate::exclusion::{SLACK, overlap};
use crate::lattice::Axis;
use crate::{Circle, Frame, Placement};
use fearless_simd::dispatch;
use fearless_simd::prelude::*;

type Area = [[f64; 2]; 2];

#[derive(Default)]
pub(crate) struct Survivors {
    pub(super) axes: [Axis; 2],
    /// Added to the radius of every circle.
    pub(super) margin: f64,
    /// Their lists come first in `lists`, and may have been emptied since.
    pub(super) blocks: Vec<Block>,
    pub(super) lists: Vec<List>,
    /// Where the blocks lie, once they have been [located](Survivors::locate).
    pub(super) places: Vec<Place>,
    pub(super) len: usize,
    pub(super) near: Vec<LocalCircle>,
}

impl Survivors {
    pub(crate) fn start(&mut self, placement: &Placement, frame: &Frame) {
        self.axes = placement.lattice.axes(frame);
        self.margin = placement.lattice.clearance_margin();
        self.blocks.clear();
        self.places.clear();
        self.len = 0;
    }

    /// The list for the next block to fill.
    #[inline(always)]
    pub(super) fn next_list(&mut self) -> &mut List {
        if self.lists.len() == self.blocks.len() {
            self.add_list();
        }
        &mut self.lists[self.blocks.len()]
    }

    #[cold]
    fn add_list(&mut self) {
        self.lists.push(List::default());
    }

    /// Keeps what is left in [`Survivors::next_list`].
    #[inline(always)]
    pub(super) fn keep(&mut self, block: Block) {
        let len = self.lists[self.blocks.len()].len();
        if len > 0 {
            self.len += len;
            self.blocks.push(block);
        }
    }

    /// Adds a block with some of its candidates, each with a tag.
    pub(crate) fn add_block(&mut self, block: Block, candidates: impl Iterator<Item = ([f32; 2], u32)>) {
        let list = self.next_list();
        list.clear();
        candidates.for_each(|([x, z], tag)| list.push(x, z, tag));
        self.keep(block);
    }

    /// Any block, if there are no survivors.
    pub(crate) fn first_block(&self) -> Block {
        self.blocks.first().copied().unwrap_or_default()
    }

    /// Each one's place in its block, and its tag.
    pub(crate) fn candidates(&self) -> impl Iterator<Item = ([f32; 2], u32)> + '_ {
        self.blocks().flat_map(|(_, list)| list.iter().map(|(x, z, tag)| ([x, z], tag)))
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(super) fn blocks(&self) -> impl Iterator<Item = (&Block, &List)> {
        self.blocks.iter().zip(&self.lists).filter(|(_, list)| list.len() > 0)
    }

    #[inline(always)]
    pub(super) fn blocks_mut(&mut self) -> impl Iterator<Item = (&Block, &mut List)> {
        self.blocks.iter().zip(&mut self.lists).filter(|(_, list)| list.len() > 0)
    }

    pub(crate) fn points(&self) -> impl Iterator<Item = [f64; 2]> + '_ {
        self.blocks()
            .flat_map(|(block, list)| list.iter().map(|(x, z, _)| block.in_world(&self.axes, [x, z])))
    }

    /// Must be called before any question about distances.
    pub(crate) fn locate(&mut self) {
        let new = &self.blocks[self.places.len()..];
        self.places.extend(new.iter().map(|block| block.place(&self.axes)));
    }

    /// The area around the blocks that have any.
    pub(crate) fn area(&self) -> Option<Area> {
        let lists = self.places.iter().zip(&self.lists);
        lists.filter(|(_, list)| list.len() > 0).map(|(place, _)| place.area).reduce(union)
    }

    /// How far the nearest is from an area, if that is at most `limit`.
    pub(crate) fn distance_to(&mut self, level: crate::Simd, area: Area, limit: f64) -> Option<f64> {
        dispatch!(level.level(), simd => self.distance_in(simd, area, limit))
    }

    #[inline(always)]
    fn distance_in<S: Simd>(&mut self, simd: S, area: Area, limit: f64) -> Option<f64> {
        let mut nearest = None;
        for (place, list) in self.places.iter().zip(&mut self.lists) {
            let limit = nearest.unwrap_or(limit);
            if !overlap(place.area, grown(area, limit + SLACK)) || list.len() == 0 {
                continue;
            }
            let [min, max] = both(|end| place.local(area[end]));
            let mut least = splat(simd, f32::MAX);
            list.pad(simd);
            for at in list.vectors::<S>() {
                let [x, z] = place.metres(list.load(simd, at));
                let (x, z) = (x - x.max(min[0]).min(max[0]), z - z.max(min[1]).min(max[1]));
                least = least.min(x * x + z * z);
            }
            let distance = f64::from(least.reduce_min().sqrt());
            if distance <= limit {
                nearest = Some(distance);
            }
            if distance == 0.0 {
                break;
            }
        }
        nearest
    }

    /// For each of some circles, which should lie close together, whether any stands in it.
    pub(crate) fn stand_in(&mut self, level: crate::Simd, circles: &[Circle]) -> Vec<bool> {
        let mut are_hit = vec![false; circles.len()];
        if let Some(span) = span_of(circles) {
            dispatch!(level.level(), simd => self.mark_hits(simd, circles, span, &mut are_hit));
        }
        are_hit
    }

    #[inline(always)]
    fn mark_hits<S: Simd>(&mut self, simd: S, circles: &[Circle], span: Area, are_hit: &mut [bool]) {
        for (place, list) in self.places.iter().zip(&mut self.lists) {
            if !overlap(place.area, span) || list.len() == 0 {
                continue;
            }
            list.pad(simd);
            for (circle, is_hit) in circles.iter().zip(&mut *are_hit) {
                if !*is_hit & reaches(circle, place.area) {
                    *is_hit = LocalCircle::new(circle, place, self.margin).holds_any(simd, place, list);
                }
            }
        }
    }

    /// Drops those that stand in any of some circles, which should lie close together.
    pub(crate) fn keep_out_of(&mut self, level: crate::Simd, circles: &[Circle]) {
        if let Some(span) = span_of(circles) {
            dispatch!(level.level(), simd => self.keep_out_in(simd, circles, span));
        }
    }

    #[inline(always)]
    fn keep_out_in<S: Simd>(&mut self, simd: S, circles: &[Circle], span: Area) {
        for (place, list) in self.places.iter().zip(&mut self.lists) {
            if !overlap(place.area, span) || list.len() == 0 {
                continue;
            }
            self.near.clear();
            for circle in circles.iter().filter(|circle| reaches(circle, place.area)) {
                self.near.push(LocalCircle::new(circle, place, self.margin));
            }
            if !self.near.is_empty() {
                self.len -= list.len();
                keep_outside(simd, place, &self.near, both(|end| place.local(span[end])), list);
                self.len += list.len();
            }
        }
    }
}

/// An area that holds every plant that some circles can drop.
fn span_of(circles: &[Circle]) -> Option<Area> {
    circles.iter().map(|circle| grown([circle.center; 2], circle.radius + 2.0 * SLACK)).reduce(union)
}

#[inline(always)]
fn grown([min, max]: Area, metres: f64) -> Area {
    [both(|k| min[k] - metres), both(|k| max[k] + metres)]
}

#[inline(always)]
fn union(a: Area, b: Area) -> Area {
    [both(|k| a[0][k].min(b[0][k])), both(|k| a[1][k].max(b[1][k]))]
}
