//! Runs a program over rectangles of samples.
//!
//! The ground is cut into patches. A named mask or a wide term is worked out for a whole patch and kept, since the other
//! masks, sections and queries on that ground will want it too. The rest is worked out only where it is asked for.

use std::sync::Arc;

use sward_terrain::Rect;

use super::arithmetic::{self, from_noise, to_weight};
use super::pass::Pass;
use super::plane::{Plane, Window};
use super::{Runner, blur, distance, outline, uphill};
use crate::cpu::dispatch::dispatch;
use crate::expression::{Op, Step};
use crate::mask::FULL;
use crate::noise::{NoiseField, NoiseScratch};

/// The layer samples along a patch's side are about so many, so that a few planes fit the processor's cache.
const PATCH_SAMPLES: i32 = 128;
/// A rectangle with no more quads than this to a side is a spot check, as an estimate makes all over a terrain.
const FEW_QUADS: u32 = 4;

impl Runner<'_> {
    /// Writes the mask at each layer sample of some quads. It is 0 beyond the terrain's extent.
    pub fn draw(&self, quads: Rect, out: &mut [u8]) {
        out.fill(0);
        let Some(on_ground) = quads.intersection(self.extent) else { return };
        let whole = Window::of_quads(quads, self.detail);
        let side = self.patch_side();
        let starts =
            |k: usize| (on_ground.min[k].div_euclid(side) * side..on_ground.max[k]).step_by(side as usize);
        for first in starts(1).flat_map(|z| starts(0).map(move |x| [x, z])) {
            let patch = self.patch(first);
            let part = Window::of_quads(on_ground, self.detail).cut_to(patch);
            let work = |window: Window| window.grown(self.program.root().reach).len();
            let is_spot = quads.size().iter().all(|&side| side <= FEW_QUADS) && 4 * work(part) < work(patch);
            let plane = Pass::run(*self, part, (!is_spot).then_some(patch));
            for z in part.rows() {
                let row = &mut out[whole.index([part.first[0], z])..];
                row.iter_mut()
                    .zip(plane.row(z, part))
                    .for_each(|(weight, &value)| *weight = to_weight(value));
            }
        }
    }

    /// The samples of the patch that a quad of the terrain lies in.
    pub(super) fn patch(&self, quad: [i32; 2]) -> Window {
        let side = self.patch_side();
        let first = quad.map(|quad| quad.div_euclid(side) * side);
        Window::of_quads(Rect::new(first, first.map(|quad| quad + side)), self.detail)
            .cut_to(self.everywhere())
    }

    /// In quads. Patches line up with the components where they can, so that a task needs few of them. Each reads
    /// its own margin, so a component is not cut into patches that are much narrower than that.
    fn patch_side(&self) -> i32 {
        let component = self.terrain.layout().settings().component_quads as i32;
        let samples = component * self.detail;
        let [x, z] = self.program.root().reach;
        let wanted = PATCH_SAMPLES.max(2 * x.max(z));
        match samples {
            ..=PATCH_SAMPLES => component * (PATCH_SAMPLES / samples),
            _ if samples <= 2 * wanted => component,
            _ => (component - 1) / (samples / wanted) + 1,
        }
    }

    /// Where a step reads its first input.
    pub(super) fn window_read(&self, step: &Step, window: Window) -> Window {
        window.grown(step.op.reach().unwrap_or_default()).cut_to(self.everywhere())
    }

    /// Never inlined, since a pass may be hundreds of steps deep on the stack.
    #[inline(never)]
    pub(super) fn run(&self, step: &Step, inputs: &[Arc<Plane>], window: Window) -> Plane {
        let ground = step.op.reach().and_then(|_| self.ground(self.window_read(step, window), self.detail));
        let ground = ground.as_ref();
        match step.op {
            Op::Constant(value) => Plane { window, values: vec![value as f32; window.len()] },
            Op::Layer(layer) => self.layer(layer, window),
            Op::Height => self.height(window),
            Op::Gradient(axis) => self.gradient(axis, window),
            Op::Noise(ref field) => self.noise(field, window),
            Op::Path { ref name, most } => outline::distances(
                self.level,
                &self.edges_near(name, window, most),
                self.grid(),
                window,
                most,
            ),
            Op::Blur { reach, range } => blur::blur(&inputs[0], ground, window, reach, range),
            Op::Distance { reach, most } => {
                distance::distance(&inputs[0], ground, window, (reach, most), self.spacing())
            }
            Op::Uphill { reach, step } => {
                uphill::uphill(&inputs[0], ground, [&inputs[1], &inputs[2]], window, (reach, step))
            }
            ref op => {
                let [a, b] = [&inputs[0], &inputs[inputs.len() - 1]];
                Plane::by_rows(window, |z, row| {
                    arithmetic::apply(op, a.row(z, window), b.row(z, window), row)
                })
            }
        }
    }

    pub(super) fn edges_near(&self, path: &str, window: Window, most: f64) -> Vec<outline::Edge> {
        let outline = self.surroundings.paths.get(path);
        outline.map_or(Vec::new(), |outline| outline.edges_near(self.grid(), window, most))
    }

    fn noise(&self, field: &NoiseField, window: Window) -> Plane {
        let (mut values, mut scratch) = (vec![FULL; window.len()], NoiseScratch::default());
        dispatch!(self.level, simd => field.apply_to_rows(simd, &mut values, window.first, window.width(), &mut scratch));
        Plane { window, values: values.into_iter().map(from_noise).collect() }
    }
}
