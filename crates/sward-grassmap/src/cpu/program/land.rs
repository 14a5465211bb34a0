//! The ground's heights and gradients, and which samples have ground at all.

use sward_terrain::Rect;

use super::Runner;
use super::arithmetic::{between, from_weight};
use super::plane::{Plane, Window};
use crate::holes;

const CHECKED: &str = "a window lies within the limits of a terrain";

/// The stored steps that the ground rises in a quad, from the heights before a sample, at it and after it. A neighbour that
/// is missing is left out. It is exact, and stays so when it is interpolated, so rises that cancel leave level ground.
#[inline(always)]
pub(super) fn rise(before: Option<u16>, own: u16, after: Option<u16>) -> f32 {
    let rise = f32::from(after.unwrap_or(own)) - f32::from(before.unwrap_or(own));
    rise * if before.is_some() && after.is_some() { 0.5 } else { 1.0 }
}

impl Runner<'_> {
    pub(super) fn layer(&self, layer: usize, window: Window) -> Plane {
        let quads = window.quads(self.detail);
        let values = self.terrain.read_layer(layer, quads).expect(CHECKED);
        let weights = Plane { window: Window::of_quads(quads, self.detail), values };
        Plane::by_rows(window, |z, row| {
            row.iter_mut()
                .zip(weights.row(z, window))
                .for_each(|(value, &weight)| *value = from_weight(weight));
        })
    }

    pub(super) fn height(&self, window: Window) -> Plane {
        let stored = self.stored_heights(window.quads(self.detail));
        self.refined(
            Plane { window: stored.window, values: stored.values.into_iter().map(f32::from).collect() },
            window,
        )
    }

    /// Turns a [`rise`] into that in a metre.
    pub(super) fn gradient_scale(&self, axis: usize) -> f32 {
        let layout = self.terrain.layout();
        (layout.height_step() / layout.settings().spacing[axis]) as f32
    }

    pub(super) fn gradient(&self, axis: usize, window: Window) -> Plane {
        let coarse = Window::of_quads(window.quads(self.detail), 1);
        let heights = self.heights_on_ground(coarse.grown([1; 2]));
        let stride = [1, heights.window.width()][axis];
        let rises = Plane::by_rows(coarse, |z, row| {
            let before = &heights.values[heights.window.index([coarse.first[0], z]) - stride..];
            let heights = before.iter().zip(&before[stride..]).zip(&before[2 * stride..]);
            for (value, ((&before, &own), &after)) in row.iter_mut().zip(heights) {
                *value = rise(before, own.unwrap_or(0), after);
            }
        });
        let mut gradients = self.refined(rises, window);
        let scale = self.gradient_scale(axis);
        gradients.values.iter_mut().for_each(|rise| *rise *= scale);
        gradients
    }

    /// `None` where a height sample has no ground, or lies beyond the terrain.
    fn heights_on_ground(&self, window: Window) -> Plane<Option<u16>> {
        let inside = window.cut_to(Window::of_quads(self.extent, 1));
        let stored = self.stored_heights(inside.quads(1));
        let ground = self.ground(inside, 1);
        let mut heights = Plane { window, values: vec![None; window.len()] };
        for z in inside.rows() {
            let row = &mut heights.values[window.index([inside.first[0], z])..];
            row.iter_mut().zip(stored.row(z, inside)).for_each(|(height, &stored)| *height = Some(stored));
            if let Some(ground) = &ground {
                row.iter_mut()
                    .zip(ground.row(z, inside))
                    .for_each(|(height, &is_ground)| *height = height.filter(|_| is_ground));
            }
        }
        heights
    }

    /// Whether each sample is a corner of some square of ground, on a grid with `detail` steps to a quad. `None` if all are.
    pub(super) fn ground(&self, window: Window, detail: i32) -> Option<Plane<bool>> {
        let quads = window.quads(detail).grown(1).intersection(self.extent)?;
        let mut bits = Vec::new();
        holes::gather(self.terrain, quads, &mut bits);
        if bits.is_empty() {
            return None;
        }
        let cells = Window { first: quads.min, last: quads.max.map(|end| end - 1) };
        let cell = |axis: usize, square: i32| {
            (cells.nearest(axis, square >> detail.ilog2()) - cells.first[axis]) as usize
        };
        let columns: Vec<usize> = (window.first[0] - 1..=window.last[0]).map(|x| cell(0, x)).collect();
        let is_ground = |bit: usize| bits[bit / 8] >> (bit % 8) & 1 == 0;
        Some(Plane::by_rows(window, |z, row| {
            let [above, below] = [cell(1, z - 1) * cells.width(), cell(1, z) * cells.width()];
            let beside = |column: usize| is_ground(above + column) || is_ground(below + column);
            let mut left = beside(columns[0]);
            for (has_ground, &column) in row.iter_mut().zip(&columns[1..]) {
                let right = beside(column);
                *has_ground = left || right;
                left = right;
            }
        }))
    }

    fn stored_heights(&self, quads: Rect) -> Plane<u16> {
        Plane { window: Window::of_quads(quads, 1), values: self.terrain.read_heights(quads).expect(CHECKED) }
    }

    /// Interpolates from the height samples to the layer samples.
    fn refined(&self, coarse: Plane, window: Window) -> Plane {
        if self.detail == 1 {
            return coarse;
        }
        let locate = |axis: usize, sample: i32| {
            let before = sample.div_euclid(self.detail);
            let share = sample.rem_euclid(self.detail) as f32 / self.detail as f32;
            (before, coarse.window.nearest(axis, before + 1), share)
        };
        let columns: Vec<_> = window.columns().map(|x| locate(0, x)).collect();
        let rows = Window {
            first: [window.first[0], coarse.window.first[1]],
            last: [window.last[0], coarse.window.last[1]],
        };
        let along_x = Plane::by_rows(rows, |z, row| {
            for (value, &(before, after, share)) in row.iter_mut().zip(&columns) {
                *value = between(coarse.at([before, z]), coarse.at([after, z]), share);
            }
        });
        Plane::by_rows(window, |z, row| {
            let (before, after, share) = locate(1, z);
            for ((value, &a), &b) in
                row.iter_mut().zip(along_x.row(before, window)).zip(along_x.row(after, window))
            {
                *value = between(a, b, share);
            }
        })
    }
}
