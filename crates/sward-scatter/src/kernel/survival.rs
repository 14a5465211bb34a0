//! The stages that test candidates against the mask and the holes.

use super::list::{Lanes, List};
use super::math::{F, draw, float, splat, truncate};
use super::window::Window;
use super::{Block, Job};
use crate::Ground;
use crate::ground::Samples;
use crate::lattice::Purpose;
use fearless_simd::prelude::*;

/// What the mask is like under a rectangle.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cover {
    Bare,
    Patchy,
    Full,
}

/// Whether the mask is zero all over the quads, given as a range in x and one in z.
#[inline(always)]
pub(super) fn is_bare(ground: &Ground<'_>, quads: [[i32; 2]; 2]) -> bool {
    let on_ground = [0, 1].map(|k| quads[k].map(|quad| quad.abs_diff(ground.min[k]) as usize));
    ground.mask.is_some_and(|mask| scan(mask, on_ground) == Cover::Bare)
}

#[inline(always)]
pub(super) fn cover(ground: &Ground<'_>, block: &Block) -> Cover {
    let on_ground = |k: usize, end: usize| {
        (block.spans[k].quad + i64::from(block.spans[k].quads[end]) - i64::from(ground.min[k])) as usize
    };
    let Some(mask) = ground.mask else { return Cover::Full };
    scan(mask, [[on_ground(0, 0), on_ground(0, 1)], [on_ground(1, 0), on_ground(1, 1)]])
}

#[inline(always)]
fn scan(mask: Samples<'_, u8>, [[x0, x1], [z0, z1]]: [[usize; 2]; 2]) -> Cover {
    debug_assert!(x0 < x1 && z0 < z1, "there are no quads to scan");
    let detail = mask.detail as usize;
    debug_assert!(x1 * detail < mask.stride, "the quads run past the end of a row");
    let width = (x1 - x0) * detail + 1;
    let (whole, rest) = (width & !7, (1u64 << (width % 8 * 8)) - 1);
    // The bits that are set anywhere, and those that are clear anywhere.
    let (mut set, mut clear) = (0, 0);
    for row in z0 * detail..z1 * detail + 1 {
        let row = &mask.values[row * mask.stride + x0 * detail..];
        for word in row[..whole].as_chunks().0 {
            set |= u64::from_le_bytes(*word);
            clear |= !u64::from_le_bytes(*word);
        }
        let last = match row[whole..].first_chunk() {
            Some(word) => u64::from_le_bytes(*word),
            None => row[whole..].iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        set |= last & rest;
        clear |= !last & rest;
        // Stopping early in a narrow window costs more in mispredictions than it saves.
        if whole > 16 && set != 0 && clear != 0 {
            break;
        }
    }
    match (set, clear) {
        (0, _) => Cover::Bare,
        (_, 0) => Cover::Full,
        _ => Cover::Patchy,
    }
}

/// The mask under one block, from 0 to 255.
pub(super) struct MaskWindow<'a, S: Simd> {
    window: Window<'a, S, u8>,
    detail: f32,
}

impl<'a, S: Simd> MaskWindow<'a, S> {
    #[inline(always)]
    pub(super) fn new(simd: S, ground: &Ground<'a>, mask: Samples<'a, u8>, block: &Block) -> Self {
        Self { window: Window::new(simd, mask, ground.min, block), detail: mask.detail as f32 }
    }

    #[inline(always)]
    pub(super) fn at(&self, candidates: Lanes<S>) -> F<S> {
        let (x, z) = (candidates.x * self.detail, candidates.z * self.detail);
        let (column, row) = (truncate::<S>(x), truncate::<S>(z));
        let (x, z) = (x - float::<S>(column), z - float::<S>(row));
        let [a, b, c, d] = self.window.corners(column, row);
        let (near, far) = (a + (b - a) * x, c + (d - c) * x);
        near + (far - near) * z
    }
}

/// Keeps each candidate with the probability that the mask gives, inside `mask_range`.
#[inline(always)]
pub(super) fn test<S: Simd>(simd: S, job: Job<'_>, block: &Block, cover: Cover, list: &mut List) {
    let [least, most] = job.placement.settings.mask_range.map(|end| end * 255.0);
    let Some(mask) = job.ground.mask.filter(|_| cover == Cover::Patchy) else {
        if most < 255.0 {
            list.clear();
        }
        return;
    };
    let (mask, seed) = (MaskWindow::new(simd, job.ground, mask, block), block.hash.seed(Purpose::Survival));
    let ranged = least > 0.0 || most < 255.0;
    list.retain(
        simd,
        #[inline(always)]
        |candidates, _| {
            let mut value = mask.at(candidates);
            if ranged {
                value = (value.simd_ge(least) & value.simd_le(most)).select(value, splat(simd, 0.0));
            }
            draw::<S>(candidates.tag, seed, value, 255.0)
        },
    );
}

#[inline(always)]
pub(super) fn keep_off_holes(ground: &Ground<'_>, block: &Block, list: &mut List) {
    let first = [0, 1].map(|k| block.spans[k].quad - i64::from(ground.min[k]));
    let is_hole = |x: i32, z: i32| {
        ground.is_hole([(first[0] + i64::from(x)) as usize, (first[1] + i64::from(z)) as usize])
    };
    let [[x0, x1], [z0, z1]] = block.spans.map(|span| span.quads);
    let few_quads = (x1 - x0) as usize * (z1 - z0) as usize <= list.len();
    if !few_quads || (z0..z1).any(|z| (x0..x1).any(|x| is_hole(x, z))) {
        list.retain_each(|x, z, _| !is_hole(x as i32, z as i32));
    }
}
