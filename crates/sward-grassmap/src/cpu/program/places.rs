//! Runs a program at the four corners of single squares.

use std::sync::Arc;

use super::arithmetic::{self, between, from_noise, from_weight, to_weight};
use super::land::rise;
use super::pass::Pass;
use super::plane::{Plane, Window};
use super::{Runner, outline};
use crate::cpu::dispatch::dispatch;
use crate::cpu::squares::{Finder, Square};
use crate::expression::Op;
use crate::mask::FULL;
use crate::noise::PLACES;

/// One step's values for up to [`PLACES`] squares, corner by corner.
type Lanes = [f32; 4 * PLACES];

/// A square with ground.
#[derive(Clone, Copy)]
struct Spot<'a> {
    /// Among the places that were asked for.
    index: usize,
    square: Square<'a>,
    place: [i32; 2],
}

impl Runner<'_> {
    /// Writes the mask around each place, or 0 where there is no ground.
    pub fn probe(&self, places: &[[i32; 2]], corners: &mut [[u8; 4]]) {
        corners.fill([0; 4]);
        let mut finder = Finder::new(self.terrain, self.detail as u32);
        let spot = |(index, &place): (usize, &[i32; 2])| {
            let square = finder.find_ground(place).filter(|_| self.extent.contains(self.quad_of(place)))?;
            Some(Spot { index, square, place })
        };
        let spots: Vec<Spot<'_>> = places.iter().enumerate().filter_map(spot).collect();
        if self.program.is_wide {
            return self.read_patches(&spots, corners);
        }
        let mut results = vec![[0.0; 4 * PLACES]; self.program.steps.len()];
        for spots in spots.chunks(PLACES) {
            for (index, step) in self.program.steps.iter().enumerate() {
                let (earlier, rest) = results.split_at_mut(index);
                match step.inputs[..] {
                    [] => self.read(&step.op, spots, &mut rest[0]),
                    [a @ b] | [a, .., b] => {
                        arithmetic::apply(&step.op, &earlier[a], &earlier[b], &mut rest[0])
                    }
                }
            }
            let result = &results[results.len() - 1];
            for (lane, spot) in spots.iter().enumerate() {
                corners[spot.index] = [0, 1, 2, 3].map(|corner| to_weight(result[corner * PLACES + lane]));
            }
        }
    }

    fn quad_of(&self, place: [i32; 2]) -> [i32; 2] {
        [place[0] >> self.detail.ilog2(), place[1] >> self.detail.ilog2()]
    }

    /// A wide term needs the samples all around, so the whole patch is worked out.
    fn read_patches(&self, spots: &[Spot<'_>], corners: &mut [[u8; 4]]) {
        let Some(around) = window_around(spots) else { return };
        let mut planes: Vec<(Window, Arc<Plane>)> = Vec::new();
        for &Spot { index, place, .. } in spots {
            let found = planes.iter().rposition(|(patch, _)| patch.encloses(Window::of_square(place)));
            let found = found.unwrap_or_else(|| {
                let patch = self.patch(self.quad_of(place));
                planes.push((patch, Pass::run(*self, around.cut_to(patch), Some(patch))));
                planes.len() - 1
            });
            corners[index] = planes[found].1.square(place).map(to_weight);
        }
    }

    /// Runs an operation that has no inputs.
    fn read(&self, op: &Op, spots: &[Spot<'_>], out: &mut Lanes) {
        match *op {
            Op::Constant(value) => out.fill(value as f32),
            Op::Layer(layer) => each(spots, out, |Spot { square, .. }| {
                square.tile.layer(layer).map_or([0.0; 4], |weights| square.of(weights).map(from_weight))
            }),
            Op::Height => each(spots, out, |spot| {
                let heights =
                    Square::new(spot.square.tile, self.quad_of(spot.place), 0).of(spot.square.tile.heights());
                self.refined_square(heights.map(f32::from), spot.place)
            }),
            Op::Gradient(axis) => {
                let scale = self.gradient_scale(axis);
                each(spots, out, |spot| self.gradient_around(spot, axis, scale));
            }
            Op::Noise(ref field) => {
                let (mut values, mut places) = ([FULL; 4 * PLACES], [[0; 2]; PLACES]);
                places.iter_mut().zip(spots).for_each(|(place, spot)| *place = spot.place);
                dispatch!(self.level, simd => field.apply_to_corners(simd, &mut values, &places[..spots.len()]));
                *out = values.map(from_noise);
            }
            Op::Path { ref name, most } => {
                let edges =
                    window_around(spots).map_or(Vec::new(), |around| self.edges_near(name, around, most));
                let grid = self.grid();
                each(spots, out, |spot| {
                    outline::distances_in(&edges, grid, Window::of_square(spot.place), most)
                });
            }
            _ => unreachable!("{op:?} has inputs"),
        }
    }

    fn gradient_around(
        &self,
        Spot { square: Square { tile, .. }, place, .. }: Spot<'_>,
        axis: usize,
        scale: f32,
    ) -> [f32; 4] {
        let quad = self.quad_of(place);
        let mut neighbours = [quad; 2];
        neighbours[0][axis] -= 1;
        neighbours[1][axis] += 1;
        let is_at_hand = |quad: [i32; 2]| {
            tile.rect().contains(quad)
                && self.extent.contains(quad)
                && (tile.holes().is_none() || !tile.is_hole(quad))
        };
        if !neighbours.into_iter().all(is_at_hand) {
            return self.gradient(axis, Window::of_square(place)).square(place);
        }
        let [before, after] = neighbours.map(|quad| Square::new(tile, quad, 0).of(tile.heights()));
        let rises = [0, 1, 2, 3].map(|corner| rise(Some(before[corner]), 0, Some(after[corner])));
        self.refined_square(rises, place).map(|rise| rise * scale)
    }

    /// Interpolates from the corners of a quad to those of one of its squares.
    fn refined_square(&self, [a, b, c, d]: [f32; 4], place: [i32; 2]) -> [f32; 4] {
        if self.detail == 1 {
            return [a, b, c, d];
        }
        [[0, 0], [1, 0], [0, 1], [1, 1]].map(|corner| {
            let [x, z] =
                [0, 1].map(|k| ((place[k] & (self.detail - 1)) + corner[k]) as f32 / self.detail as f32);
            between(between(a, b, x), between(c, d, x), z)
        })
    }
}

fn window_around(spots: &[Spot<'_>]) -> Option<Window> {
    spots.iter().map(|spot| Window::of_square(spot.place)).reduce(Window::union)
}

#[inline(always)]
fn each<'a>(spots: &[Spot<'a>], out: &mut Lanes, corners: impl Fn(Spot<'a>) -> [f32; 4]) {
    for (lane, &spot) in spots.iter().enumerate() {
        for (corner, value) in corners(spot).into_iter().enumerate() {
            out[corner * PLACES + lane] = value;
        }
    }
}
