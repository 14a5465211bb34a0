//! The distance to a path.
//!
//! A window is halved again and again, and each half keeps only the edges that can be the nearest to one of its samples. So
//! a sample meets a few edges, however far it may look.

use fearless_simd::Level;

use super::plane::{Plane, Window};
use crate::cpu::dispatch::dispatch;

type Point = [f64; 2];

/// So many edges share a box, which a search passes over as one.
const RUN: usize = 64;
/// A window with no more samples than this is not halved.
const FEW_SAMPLES: usize = 64;
/// Covers the rounding of distances, in metres.
const SLACK: f64 = 1e-5;

#[derive(Debug)]
pub(crate) struct Outline {
    corners: Vec<Point>,
    /// The least and greatest corner of each [`RUN`] of edges.
    boxes: Vec<[Point; 2]>,
}

/// Where the layer samples lie.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub origin: Point,
    pub spacing: [f64; 2],
}

impl Grid {
    #[inline]
    fn point(self, [x, z]: [i32; 2]) -> Point {
        [self.origin[0] + f64::from(x) * self.spacing[0], self.origin[1] + f64::from(z) * self.spacing[1]]
    }
}

impl Outline {
    pub fn new(corners: Vec<Point>) -> Self {
        let boxes =
            (0..corners.len().saturating_sub(1)).step_by(RUN).map(|first| box_around(run(&corners, first)));
        Self { boxes: boxes.collect(), corners }
    }

    pub fn corners(&self) -> &[Point] {
        &self.corners
    }

    /// The edges within `most` metres of a window, and some others.
    pub(super) fn edges_near(&self, grid: Grid, window: Window, most: f64) -> Vec<Edge> {
        let [first, last] = [grid.point(window.first), grid.point(window.last)];
        let is_near =
            |[min, max]: [Point; 2]| (0..2).all(|k| min[k] <= last[k] + most && max[k] >= first[k] - most);
        let runs = (0..).step_by(RUN).zip(&self.boxes).filter(|(_, around)| is_near(**around));
        let edges = runs.flat_map(|(first, _)| run(&self.corners, first).windows(2));
        edges.filter(|ends| is_near(box_around(ends))).map(|ends| Edge::new(ends[0], ends[1])).collect()
    }
}

fn run(corners: &[Point], first: usize) -> &[Point] {
    &corners[first..corners.len().min(first + RUN + 1)]
}

fn box_around(points: &[Point]) -> [Point; 2] {
    let grow = |[min, max]: [Point; 2], [x, z]: &Point| {
        [[min[0].min(*x), min[1].min(*z)], [max[0].max(*x), max[1].max(*z)]]
    };
    points.iter().fold([[f64::MAX; 2], [f64::MIN; 2]], grow)
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    from: Point,
    along: Point,
    /// One over the square of its length.
    scale: f64,
}

impl Edge {
    fn new(from: Point, to: Point) -> Self {
        let along = [to[0] - from[0], to[1] - from[1]];
        Self { from, along, scale: 1.0 / square(along).max(f64::MIN_POSITIVE) }
    }

    /// From its nearest point to another point.
    #[inline(always)]
    fn away(&self, point: Point) -> Point {
        let Self { from, along, scale } = *self;
        let out = [point[0] - from[0], point[1] - from[1]];
        let share = ((out[0] * along[0] + out[1] * along[1]) * scale).clamp(0.0, 1.0);
        [out[0] - along[0] * share, out[1] - along[1] * share]
    }
}

#[inline]
fn square([x, z]: Point) -> f64 {
    x * x + z * z
}

/// At each sample of a window that has at most `N`, row by row. The inner loop is vectorised.
#[inline(always)]
pub(super) fn distances_in<const N: usize>(
    edges: &[Edge],
    grid: Grid,
    window: Window,
    most: f64,
) -> [f32; N] {
    let [mut xs, mut zs] = [[0.0; N]; 2];
    let samples = window.rows().flat_map(|z| window.columns().map(move |x| [x, z]));
    for (index, sample) in samples.enumerate() {
        [xs[index], zs[index]] = grid.point(sample);
    }
    let mut squares = [f64::MAX; N];
    for edge in edges {
        for ((least, x), z) in squares.iter_mut().zip(&xs).zip(&zs) {
            let own = square(edge.away([*x, *z]));
            *least = if own < *least { own } else { *least };
        }
    }
    let mut distances = [0.0; N];
    for (distance, square) in distances.iter_mut().zip(squares) {
        *distance = square.sqrt().min(most) as f32;
    }
    distances
}

pub(super) fn distances(level: Level, edges: &[Edge], grid: Grid, window: Window, most: f64) -> Plane {
    let mut plane = Plane { window, values: vec![most as f32; window.len()] };
    fill(level, &mut plane, edges, grid, window, most);
    plane
}

fn fill(level: Level, plane: &mut Plane, edges: &[Edge], grid: Grid, part: Window, most: f64) {
    let edges = contenders(edges, grid, part, most);
    if edges.is_empty() {
        return;
    }
    if part.len() <= FEW_SAMPLES {
        let distances = dispatch!(level, _simd => distances_in::<FEW_SAMPLES>(&edges, grid, part, most));
        for (z, row) in part.rows().zip(distances.chunks_exact(part.width())) {
            plane.values[plane.window.index([part.first[0], z])..][..row.len()].copy_from_slice(row);
        }
        return;
    }
    let longer = usize::from(part.rows().len() > part.columns().len());
    let [mut near, mut far] = [part; 2];
    near.last[longer] = part.first[longer] + (part.last[longer] - part.first[longer]) / 2;
    far.first[longer] = near.last[longer] + 1;
    fill(level, plane, &edges, grid, near, most);
    fill(level, plane, &edges, grid, far, most);
}

/// The edges that can be the nearest to some sample of a window, within `most` metres.
fn contenders(edges: &[Edge], grid: Grid, window: Window, most: f64) -> Vec<Edge> {
    let [first, last] = [grid.point(window.first), grid.point(window.last)];
    let middle = [first[0].midpoint(last[0]), first[1].midpoint(last[1])];
    let radius = square([last[0] - middle[0], last[1] - middle[1]]).sqrt();
    let view = |edge: &Edge| {
        let away = edge.away(middle);
        let distance = square(away).sqrt().max(f64::MIN_POSITIVE);
        (distance, [away[0] / distance, away[1] / distance])
    };
    let views: Vec<(f64, Point)> = edges.iter().map(view).collect();
    let Some(&(best, heading)) = views.iter().min_by(|a, b| a.0.total_cmp(&b.0)) else { return Vec::new() };
    // The distance to an edge is convex, so it stays above its tangent plane at the middle. That to the best edge stays
    // below its own plane plus this much.
    let bulge = radius * radius / (2.0 * best);
    let can_win = |&(distance, direction): &(f64, Point)| {
        let turn = square([direction[0] - heading[0], direction[1] - heading[1]]).sqrt();
        distance - best <= (turn * radius + bulge).min(2.0 * radius) + SLACK
            && distance <= most + radius + SLACK
    };
    edges.iter().zip(&views).filter(|(_, view)| can_win(view)).map(|(edge, _)| *edge).collect()
}
