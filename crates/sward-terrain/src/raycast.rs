//! Rays against the ground: tiles in order of entry, then quad by quad, then an exact root.

use crate::surface::{EDGE, Patch};
use crate::{Rect, Surface, Terrain, Tile};

/// Metres by which a root may lie outside its quad, so that rounding opens no cracks between quads.
const SLACK: f64 = 1e-7;

/// Where a ray meets the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The point, in the world.
    pub position: [f64; 3],
    /// The ground's unit normal there.
    pub normal: [f64; 3],
    /// Metres from the ray's origin.
    pub distance: f64,
}

/// x and z in quads, y in metres; `t` is metres along the ray.
struct Ray {
    start: [f64; 2],
    step: [f64; 2],
    y: f64,
    climb: f64,
}

impl Terrain {
    /// The first point within `max_distance` metres at which a ray crosses the ground, from either side.
    /// It passes through holes. `direction` may have any length; a zero or non-finite ray hits nothing.
    pub fn raycast(&self, origin: [f64; 3], direction: [f64; 3], max_distance: f64) -> Option<Hit> {
        let longest = direction.iter().fold(0.0, |longest, part| part.abs().max(longest));
        let direction = direction.map(|part| part / longest);
        let length = direction.iter().map(|part| part * part).sum::<f64>().sqrt();
        let direction = direction.map(|part| part / length);
        if !origin.iter().chain(&direction).all(|value| value.is_finite()) || max_distance.is_nan() {
            return None;
        }
        let layout = self.layout();
        let spacing = layout.settings().spacing;
        let ray = Ray {
            start: layout.to_grid([origin[0], origin[2]]),
            step: [direction[0] / spacing[0], direction[2] / spacing[1]],
            y: origin[1],
            climb: direction[1],
        };
        let point = |t: f64| [0, 1, 2].map(|axis| origin[axis] + direction[axis] * t);

        let heights = [layout.height_to_metres(0) - 1.0, layout.height_to_metres(u16::MAX) + 1.0];
        let reach = clip([0.0, max_distance], ray.y, ray.climb, heights)?;
        let reach = ray.over(self.extent()?, reach)?;
        let [near, far] = reach.map(point);
        let under =
            layout.quads_under([0, 2].map(|i| near[i].min(far[i])), [0, 2].map(|i| near[i].max(far[i])));

        let mut crossed: Vec<_> = self
            .tiles_over(under.grown(1))
            .filter_map(|tile| Some((ray.over(tile.rect(), reach)?, tile)))
            .collect();
        crossed.sort_by(|(a, _), (b, _)| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
        let (distance, normal) = crossed.into_iter().find_map(|(span, tile)| ray.walk(tile, span))?;
        Some(Hit { position: point(distance), normal, distance })
    }
}

impl Ray {
    /// The part of `span` that lies over `rect`.
    fn over(&self, rect: Rect, span: [f64; 2]) -> Option<[f64; 2]> {
        (0..2).try_fold(span, |span, axis| {
            // A ray along the terrain's very edge meets it, as `height_at` does.
            let spare = if self.step[axis] == 0.0 { EDGE } else { 0.0 };
            let limits = [f64::from(rect.min[axis]) - spare, f64::from(rect.max[axis]) + spare];
            clip(span, self.start[axis], self.step[axis], limits)
        })
    }

    fn in_quad(&self, quad: [i32; 2], t: f64) -> [f64; 2] {
        [0, 1].map(|axis| self.start[axis] - f64::from(quad[axis]) + self.step[axis] * t)
    }

    fn walk(&self, tile: &Tile, [mut enter, end]: [f64; 2]) -> Option<(f64, [f64; 3])> {
        let rect = tile.rect();
        let first = self.in_quad([0, 0], enter);
        let mut quad =
            [0, 1].map(|axis| (first[axis].floor() as i32).clamp(rect.min[axis], rect.max[axis] - 1));
        while rect.contains(quad) {
            let exits = [0, 1].map(|axis| {
                let edge = f64::from(quad[axis] + i32::from(self.step[axis] > 0.0));
                if self.step[axis] == 0.0 {
                    f64::INFINITY
                } else {
                    (edge - self.start[axis]) / self.step[axis]
                }
            });
            let axis = usize::from(exits[1] < exits[0]);
            let leave = exits[axis].max(enter).min(end);
            if !tile.is_hole(quad)
                && let Some(hit) = self.cross_quad(tile, quad, [enter, leave])
            {
                return Some(hit);
            }
            if exits[axis] >= end {
                break;
            }
            quad[axis] += if self.step[axis] > 0.0 { 1 } else { -1 };
            enter = leave;
        }
        None
    }

    fn cross_quad(&self, tile: &Tile, quad: [i32; 2], [enter, leave]: [f64; 2]) -> Option<(f64, [f64; 3])> {
        let settings = tile.layout().settings();
        let ([u, v], [du, dv]) = (self.in_quad(quad, enter), self.step);
        let to_diagonal = match settings.surface {
            Surface::Bilinear => f64::INFINITY,
            Surface::Triangles => (v - u) / (du - dv),
            Surface::TrianglesFlipped => (1.0 - u - v) / (du + dv),
        };
        let split = if to_diagonal > 0.0 { (enter + to_diagonal).min(leave) } else { leave };
        let spans = [Some([enter, split]), (split < leave).then_some([split, leave])];
        spans.into_iter().flatten().find_map(|[from, to]| {
            let patch = Patch::at(tile, quad, self.in_quad(quad, (from + to) / 2.0));
            let at = self.in_quad(quad, from);
            let rise = patch.rise(at);
            let gap = patch.height(at) - (self.y + self.climb * from);
            let t = from
                + first_root(
                    patch.twist * du * dv,
                    rise[0] * du + rise[1] * dv - self.climb,
                    gap,
                    to - from,
                )?;
            Some((t, patch.normal(self.in_quad(quad, t), settings.spacing)))
        })
    }
}

/// The part of `span` in which `start + step t` is within `limits`.
fn clip(span: [f64; 2], start: f64, step: f64, limits: [f64; 2]) -> Option<[f64; 2]> {
    let [enter, leave] = if step == 0.0 {
        (limits[0]..=limits[1]).contains(&start).then_some(span)?
    } else {
        let [a, b] = limits.map(|limit| (limit - start) / step);
        [a.min(b).max(span[0]), a.max(b).min(span[1])]
    };
    (enter <= leave).then_some([enter, leave])
}

/// The least t in `0..=end` with `a t² + b t + c = 0`, in the form that stays exact as `a` nears zero.
fn first_root(a: f64, b: f64, c: f64, end: f64) -> Option<f64> {
    if c == 0.0 {
        return Some(0.0);
    }
    let q = -0.5 * (b + (b * b - 4.0 * a * c).sqrt().copysign(b));
    let roots = [q / a, c / q].into_iter().filter(|t| (-SLACK..=end + SLACK).contains(t));
    roots.reduce(f64::min).map(|t| t.min(end).max(0.0))
}
