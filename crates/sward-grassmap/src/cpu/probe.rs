//! A grass map's values at single places, with no map drawn.

use fearless_simd::{Level, Simd};
use sward_terrain::{Rect, Terrain};

use super::Surroundings;
use super::formula::{Samples, work_out};
use super::program::Runner;
use super::squares::{Finder, Square};
use crate::cpu::dispatch::dispatch;
use crate::mask::check_layout;
use crate::noise::{NoiseField, PLACES};
use crate::{DrawError, Mask};

/// The most squares that are worked out once for all the places that share them.
const MOST_SHARED: usize = 128;

/// Works a mask out only where it is asked for. That is cheaper than [drawing](super::draw) it if there are some thirty
/// samples or more to a place. A mask with `blur`, `relief`, `uphill` or a `distance` to a value is still worked out for
/// all the ground around the places.
///
/// Each answer is the four samples of a square, in the order (0, 0), (1, 0), (0, 1) and (1, 1). They equal a drawn
/// map's, and all come from the tile that has the square.
#[derive(Clone, Debug)]
pub struct Probe<'a> {
    pub(super) terrain: &'a Terrain,
    pub(super) mask: &'a Mask,
    pub(super) level: Level,
    /// Only an expression needs them.
    pub(super) surroundings: Option<Surroundings>,
}

impl<'a> Probe<'a> {
    /// Checks that the mask was made for the terrain's layout.
    pub fn new(terrain: &'a Terrain, mask: &'a Mask) -> Result<Self, DrawError> {
        Self::with(terrain, mask, Surroundings::default)
    }

    /// As [`Probe::new`], with the paths and the extent that an expression may need.
    pub fn within(
        surroundings: &Surroundings,
        terrain: &'a Terrain,
        mask: &'a Mask,
    ) -> Result<Self, DrawError> {
        Self::with(terrain, mask, || surroundings.clone())
    }

    fn with(
        terrain: &'a Terrain,
        mask: &'a Mask,
        surroundings: impl FnOnce() -> Surroundings,
    ) -> Result<Self, DrawError> {
        check_layout(std::slice::from_ref(mask), terrain.layout())?;
        Ok(Self { terrain, mask, level: Level::new(), surroundings: mask.needs_cpu().then(surroundings) })
    }

    /// The heights around each quad, or 0 where there is no tile.
    ///
    /// # Panics
    /// If the slices differ in length.
    pub fn heights(&self, quads: &[[i32; 2]], corners: &mut [[u16; 4]]) {
        assert_eq!(quads.len(), corners.len(), "each quad needs one answer");
        let mut finder = Finder::new(self.terrain, 1);
        for (&quad, corners) in quads.iter().zip(corners) {
            *corners = finder.find(quad).map_or([0; 4], |square| square.of(square.tile.heights()));
        }
    }

    /// The mask around each place, which is the layer sample at a square's (0, 0). All four are 0 in a hole, and where
    /// there is no tile.
    ///
    /// # Panics
    /// If the slices differ in length.
    pub fn masks(&self, places: &[[i32; 2]], corners: &mut [[u8; 4]]) {
        assert_eq!(places.len(), corners.len(), "each place needs one answer");
        let Some(crowded) = crowded(places) else { return self.work_out_each(places, corners) };
        let [width, depth] = crowded.size().map(|side| side as usize);
        let mut shared = [[0; 2]; MOST_SHARED];
        let mut answers = [[0; 4]; MOST_SHARED];
        for (z, row) in (crowded.min[1]..crowded.max[1]).zip(shared.chunks_mut(width)) {
            (crowded.min[0]..crowded.max[0]).zip(row).for_each(|(x, place)| *place = [x, z]);
        }
        self.work_out_each(&shared[..width * depth], &mut answers[..width * depth]);
        for ([x, z], corners) in places.iter().zip(corners) {
            *corners = answers[(z - crowded.min[1]) as usize * width + (x - crowded.min[0]) as usize];
        }
    }

    fn work_out_each(&self, places: &[[i32; 2]], corners: &mut [[u8; 4]]) {
        if let Some((program, surroundings)) = self.mask.program.as_ref().zip(self.surroundings.as_ref()) {
            return Runner::new(self.level, program, self.terrain, surroundings).probe(places, corners);
        }
        let mut finder = Finder::new(self.terrain, self.terrain.layout().settings().detail);
        let mut sums = [0; 4 * PLACES];
        let mut values = [0; 4 * PLACES];
        for (places, corners) in places.chunks(PLACES).zip(corners.chunks_mut(PLACES)) {
            let mut run = Run { places, squares: [None; PLACES] };
            for (square, &place) in run.squares.iter_mut().zip(places) {
                *square = finder.find_ground(place);
            }
            let mut out = [[0; PLACES]; 4];
            let bytes = out.as_flattened_mut();
            dispatch!(self.level, simd => work_out(simd, self.mask, &mut run, bytes, &mut sums, &mut values));
            for (i, (corners, square)) in corners.iter_mut().zip(&run.squares).enumerate() {
                *corners =
                    if square.is_some() { [out[0][i], out[1][i], out[2][i], out[3][i]] } else { [0; 4] };
            }
        }
    }
}

/// The squares around some places, if there are at least two places to each, as there are for dense plants.
fn crowded(places: &[[i32; 2]]) -> Option<Rect> {
    let most = (places.len() / 2).min(MOST_SHARED) as u64;
    let mut around = Rect::new(*places.first()?, *places.first()?);
    for &[x, z] in places {
        around.min = [around.min[0].min(x), around.min[1].min(z)];
        around.max = [around.max[0].max(x.checked_add(1)?), around.max[1].max(z.checked_add(1)?)];
        let [width, depth] = around.size();
        if u64::from(width) * u64::from(depth) > most {
            return None;
        }
    }
    Some(around)
}

/// Up to [`PLACES`] squares. Their samples are listed corner by corner, with room for that many of each.
struct Run<'a> {
    places: &'a [[i32; 2]],
    squares: [Option<Square<'a>>; PLACES],
}

impl Samples for Run<'_> {
    fn read_layer(&self, layer: usize, weights: &mut [u8]) {
        let weights = weights.first_chunk_mut::<{ 4 * PLACES }>().expect("a run has four samples to a place");
        *weights = [0; 4 * PLACES];
        for (i, square) in self.squares.iter().enumerate().take(self.places.len()) {
            let Some(corners) = square.and_then(|square| Some(square.of(square.tile.layer(layer)?))) else {
                continue;
            };
            for (corner, weight) in corners.into_iter().enumerate() {
                weights[corner * PLACES + i] = weight;
            }
        }
    }

    #[inline(always)]
    fn apply_noise<S: Simd>(&mut self, simd: S, noise: &NoiseField, values: &mut [u16]) {
        noise.apply_to_corners(simd, values, self.places);
    }
}
