//! Random histories of edits, beside a model that keeps each sample once, in a map.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use sward_terrain::{Brush, Change, Rect, Terrain};

use crate::{hash, quads, samples, seeded, small_tiles};

const ORIGIN: [f64; 3] = [100.0, 7.0, -40.0];
const SPACING: [f64; 2] = [0.5, 2.0];

#[derive(Clone, Debug)]
enum Edit {
    Heights(Rect, u64),
    Layer(usize, Rect, u64),
    HoleSamples(Rect, u64),
    HoleQuads(Rect, u64),
    Paint(usize, Brush, u8),
    Sculpt(Brush, f64),
    Flatten(Brush, f64),
    Punch(Brush, bool),
    /// Back to the state before an earlier edit.
    Restore(usize),
}

fn rect(least: i32) -> impl Strategy<Value = Rect> {
    (-20..5, -20..5, least..32, least..32)
        .prop_map(|(x, z, width, depth)| Rect::new([x, z], [x + width, z + depth]))
}

fn edit() -> impl Strategy<Value = Edit> {
    let brush = || {
        (90.0..110.0, -80.0..0.0, 0.1..15.0, prop_oneof![Just(0.0), 0.0..1.0], 0.0..1.0).prop_map(
            |(x, z, radius, falloff, strength)| {
                Brush::new([x, z], radius).with_falloff(falloff).with_strength(strength)
            },
        )
    };
    // Few seeds, so that writes often repeat what is already there.
    prop_oneof![
        (rect(0), 0..2u64).prop_map(|(rect, seed)| Edit::Heights(rect, seed)),
        (0..2usize, rect(0), 0..2u64).prop_map(|(layer, rect, seed)| Edit::Layer(layer, rect, seed)),
        (rect(0), 0..2u64).prop_map(|(rect, seed)| Edit::HoleSamples(rect, seed)),
        (rect(0), 0..2u64).prop_map(|(rect, seed)| Edit::HoleQuads(rect, seed)),
        (0..2usize, brush(), any::<u8>())
            .prop_map(|(layer, brush, target)| Edit::Paint(layer, brush, target)),
        (brush(), -9000.0..9000.0).prop_map(|(brush, metres)| Edit::Sculpt(brush, metres)),
        (brush(), -9000.0..70000.0).prop_map(|(brush, metres)| Edit::Flatten(brush, metres)),
        (brush(), any::<bool>()).prop_map(|(brush, hole)| Edit::Punch(brush, hole)),
        any::<usize>().prop_map(Edit::Restore),
    ]
}

fn rare(seed: u64, at: [i32; 2]) -> bool {
    hash(seed, at).is_multiple_of(23)
}

fn influence(brush: &Brush, at: [f64; 2]) -> f64 {
    let distance = (ORIGIN[0] + at[0] * SPACING[0] - brush.center[0])
        .hypot(ORIGIN[2] + at[1] * SPACING[1] - brush.center[1]);
    let t = ((brush.radius - distance) / (brush.radius * brush.falloff)).clamp(0.0, 1.0);
    brush.strength * (3.0 * t.powi(2) - 2.0 * t.powi(3))
}

/// Keys are (z, x), so values come row by row.
type Grid<T> = BTreeMap<(i32, i32), T>;

fn update<T: Copy>(grid: &mut Grid<T>, mut new: impl FnMut([i32; 2], T) -> T) {
    grid.iter_mut().for_each(|(&(z, x), value)| *value = new([x, z], *value));
}

fn values<T: Copy>(grid: &Grid<T>) -> Vec<T> {
    grid.values().copied().collect()
}

/// One stored height is one metre.
#[derive(Clone)]
struct Model {
    extent: Rect,
    detail: u32,
    heights: Grid<u16>,
    layers: [Grid<u8>; 2],
    holes: Grid<bool>,
}

impl Model {
    fn new(extent: Rect, detail: u32) -> Self {
        let layer: Grid<u8> = samples(extent, detail).map(|[x, z]| ((z, x), 0)).collect();
        let heights = samples(extent, 1).map(|[x, z]| ((z, x), hash(0, [x, z]))).collect();
        let holes = quads(extent).map(|[x, z]| ((z, x), false)).collect();
        Self { extent, detail, heights, layers: [layer.clone(), layer], holes }
    }

    /// Returns whether a height was clamped.
    fn apply(&mut self, edit: &Edit) -> bool {
        let within = |rect: Rect, detail: u32, at: [i32; 2]| {
            (0..2).all(|axis| {
                (rect.min[axis] * detail as i32..=rect.max[axis] * detail as i32).contains(&at[axis])
            })
        };
        let mut clamped = false;
        let mut clamp = |height: f64| {
            clamped |= height.round() < 0.0 || height.round() > 65535.0;
            height.round().clamp(0.0, 65535.0) as u16
        };
        let detail = self.detail;
        match *edit {
            Edit::Heights(rect, seed) => {
                update(&mut self.heights, |at, old| if within(rect, 1, at) { hash(seed, at) } else { old })
            }
            Edit::Layer(layer, rect, seed) => update(&mut self.layers[layer], |at, old| {
                if within(rect, detail, at) { u8::from(rare(seed, at)) } else { old }
            }),
            Edit::HoleSamples(rect, seed) => update(&mut self.holes, |at @ [x, z], old| {
                let mut corners = samples(Rect::new(at, [x + 1, z + 1]), 1);
                corners.any(|corner| within(rect, 1, corner) && rare(seed, corner))
                    || (old && !rect.contains(at))
            }),
            Edit::HoleQuads(rect, seed) => {
                update(&mut self.holes, |at, old| if rect.contains(at) { rare(seed, at) } else { old })
            }
            Edit::Paint(layer, brush, target) => update(&mut self.layers[layer], |at, old| {
                let share = influence(&brush, at.map(|at| f64::from(at) / f64::from(detail)));
                (f64::from(old) * (1.0 - share) + f64::from(target) * share).round() as u8
            }),
            Edit::Sculpt(brush, metres) => {
                update(&mut self.heights, |at, old| {
                    clamp(f64::from(old) + metres * influence(&brush, at.map(f64::from)))
                });
            }
            Edit::Flatten(brush, metres) => update(&mut self.heights, |at, old| {
                let share = influence(&brush, at.map(f64::from));
                clamp(f64::from(old) * (1.0 - share) + (metres - ORIGIN[1]) * share)
            }),
            Edit::Punch(brush, hole) => update(&mut self.holes, |at, old| {
                if influence(&brush, at.map(|at| f64::from(at) + 0.5)) > 0.0 { hole } else { old }
            }),
            Edit::Restore(_) => {}
        }
        clamped
    }

    /// Looks at every sample of every quad.
    fn change_from(&self, old: &Self) -> Change {
        let mut change = Change::default();
        for [x, z] in quads(self.extent) {
            let quad = Rect::new([x, z], [x + 1, z + 1]);
            if samples(quad, 1).any(|[x, z]| self.heights[&(z, x)] != old.heights[&(z, x)]) {
                change.merge(Change::of_heights(quad));
            }
            for (layer, (new, old)) in self.layers.iter().zip(&old.layers).enumerate() {
                if samples(quad, self.detail).any(|[x, z]| new[&(z, x)] != old[&(z, x)]) {
                    change.merge(Change::of_layer(layer, quad));
                }
            }
            if self.holes[&(z, x)] != old.holes[&(z, x)] {
                change.merge(Change::of_holes(quad));
            }
        }
        change
    }

    fn assert_matches(&self, terrain: &Terrain) {
        assert_eq!(terrain.validate(), Ok(()));
        assert_eq!(terrain.read_heights(self.extent).unwrap(), values(&self.heights));
        assert_eq!(terrain.read_holes(self.extent).unwrap(), values(&self.holes));
        for (layer, weights) in self.layers.iter().enumerate() {
            assert_eq!(terrain.read_layer(layer, self.extent).unwrap(), values(weights));
        }
    }
}

fn apply(terrain: &mut Terrain, edit: &Edit) -> Change {
    let detail = terrain.layout().settings().detail;
    match *edit {
        Edit::Heights(rect, seed) => {
            terrain.write_heights(rect, &Vec::from_iter(samples(rect, 1).map(|at| hash(seed, at))))
        }
        Edit::Layer(layer, rect, seed) => terrain.write_layer(
            layer,
            rect,
            &Vec::from_iter(samples(rect, detail).map(|at| u8::from(rare(seed, at)))),
        ),
        Edit::HoleSamples(rect, seed) => {
            terrain.write_holes(rect, &Vec::from_iter(samples(rect, 1).map(|at| rare(seed, at))))
        }
        Edit::HoleQuads(rect, seed) => {
            terrain.write_quad_holes(rect, &Vec::from_iter(quads(rect).map(|at| rare(seed, at))))
        }
        Edit::Paint(layer, brush, target) => terrain.paint(layer, &brush, f32::from(target) / 255.0),
        Edit::Sculpt(brush, metres) => terrain.sculpt(&brush, metres),
        Edit::Flatten(brush, metres) => terrain.flatten(&brush, metres),
        Edit::Punch(brush, true) => terrain.punch_holes(&brush),
        Edit::Punch(brush, false) => terrain.fill_holes(&brush),
        Edit::Restore(_) => unreachable!("the test restores from its own snapshots"),
    }
    .unwrap()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn edits_match_the_model_report_exactly_what_differs_and_leave_snapshots_alone(
        extent in rect(1),
        detail in prop_oneof![Just(1), Just(2), Just(4)],
        edits in vec(edit(), 1..12),
    ) {
        let layout = small_tiles(|settings| {
            (settings.origin, settings.spacing, settings.detail) = (ORIGIN, SPACING, detail);
            settings.height_range = [0.0, 65535.0];
        });
        let mut model = Model::new(extent, detail);
        let mut terrain = Terrain::from_heights(layout, extent, &values(&model.heights)).unwrap();
        let mut history = Vec::new();
        for edit in &edits {
            history.push((model.clone(), terrain.clone()));
            let clamped = model.apply(edit);
            let change = if let Edit::Restore(step) = edit {
                let (earlier, snapshot) = &history[step % history.len()];
                model = earlier.clone();
                terrain.restore(snapshot).unwrap()
            } else {
                apply(&mut terrain, edit)
            };
            model.assert_matches(&terrain);
            let parts = |change: Change| (change.quads(), change.heights(), change.holes(), [0, 1, 2].map(|layer| change.has_layer(layer)));
            prop_assert_eq!(parts(change), parts(model.change_from(&history[history.len() - 1].0)));
            prop_assert_eq!(change.clamped(), clamped);
        }
        for (model, snapshot) in &history {
            model.assert_matches(snapshot);
        }
    }
}
