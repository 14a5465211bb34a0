//! The stage that keeps plants out of exclusions and circles.
//!
//! Obstacles are narrowed twice, to the section and then to the block, so a candidate meets only the edges near it.

use super::Block;
use super::list::{Lanes, List, ROOM};
use super::math::{F, M, draw, lanes, splat};
use crate::exclusion::{Edge, SLACK, encloses, overlap};
use crate::lattice::{Axis, Purpose};
use crate::{Circle, Frame, Obstacles, Placement};
use fearless_simd::prelude::*;
use glam::{DVec2, Vec2};
use std::ops::Range;

/// The obstacles near one section.
#[derive(Default)]
pub(super) struct Clearance {
    /// `None` when there are no obstacles.
    axes: Option<[Axis; 2]>,
    /// Added to every radius, so that a plant is still outside after its position is rounded.
    margin: f64,
    outlines: Vec<Outline>,
    edges: Vec<Edge>,
    /// In order of z.
    circles: Vec<Circle>,
    widest_circle: f64,
    /// The edges near the block at hand, and those that decide what is inside there, in the block's own metres.
    near: Vec<LocalEdge>,
    crossing: Vec<LocalEdge>,
}

struct Outline {
    edges: Range<usize>,
    area: [[f64; 2]; 2],
    radius: f64,
    fade: f64,
    reach: f64,
    filled: bool,
}

impl Clearance {
    /// Keeps the obstacles that matter to a range of blocks in x and in z.
    pub(super) fn gather(
        &mut self,
        placement: &Placement,
        frame: &Frame,
        blocks: [[i64; 2]; 2],
        obstacles: &Obstacles<'_>,
    ) {
        let axes = [0, 1].map(|k| placement.lattice.axis(frame, k));
        let area = area_of(axes, blocks);
        let [min, max] = area.map(DVec2::from);
        self.outlines.clear();
        self.edges.clear();
        for exclusion in obstacles.exclusions.iter().filter(|exclusion| overlap(exclusion.area(), area)) {
            let (first, reach, filled) = (self.edges.len(), exclusion.reach(), exclusion.filled);
            let matters = |edge: &Edge| edge.is_near(min, max, reach) || filled && edge.spans(min.y, max.y);
            self.edges.extend(exclusion.edges().filter(matters));
            let (edges, radius, fade) = (first..self.edges.len(), exclusion.radius, exclusion.fade);
            self.outlines.push(Outline { edges, area: exclusion.area(), radius, fade, reach, filled });
        }
        self.circles.clear();
        self.circles.extend(obstacles.circles.iter().filter(|circle| reaches(circle, min, max)));
        self.circles.sort_unstable_by(|a, b| a.center[1].total_cmp(&b.center[1]));
        self.widest_circle = self.circles.iter().fold(0.0, |widest, circle| circle.radius.max(widest));
        self.margin = 4.0 * placement.lattice.margin();
        self.axes = (!self.edges.is_empty() || !self.circles.is_empty()).then_some(axes);
    }

    #[inline(always)]
    pub(super) fn apply<S: Simd>(&mut self, simd: S, block: &Block, list: &mut List) {
        let Some(axes) = self.axes else { return };
        let place = Place {
            area: area_of(axes, block.at().map(|at| [i64::from(at), i64::from(at) + 1])),
            origin: DVec2::from(
                [0, 1].map(|k| axes[k].origin + block.spans[k].quad as f64 * axes[k].spacing),
            ),
            spacing: axes.map(|axis| axis.spacing as f32),
        };
        self.keep_out_of_outlines(simd, block, &place, list);
        self.keep_out_of_circles(simd, &place, list);
    }

    #[inline(always)]
    fn keep_out_of_outlines<S: Simd>(&mut self, simd: S, block: &Block, place: &Place, list: &mut List) {
        let [min, max] = place.area.map(DVec2::from);
        let seed = block.hash.seed(Purpose::Exclusion);
        for outline in self.outlines.iter().filter(|outline| overlap(outline.area, place.area)) {
            let edges = self.edges[outline.edges.clone()].iter().copied();
            let local = |edge: Edge| LocalEdge::new(edge, place.origin);
            self.near.clear();
            self.near.extend(edges.clone().filter(|edge| edge.is_near(min, max, outline.reach)).map(local));
            if self.near.is_empty() {
                if outline.filled && encloses(edges, min) {
                    list.clear();
                }
                continue;
            }
            self.crossing.clear();
            self.crossing.extend(edges.filter(|edge| outline.filled && edge.spans(min.y, max.y)).map(local));
            let (radius, per_metre) =
                ((outline.radius + self.margin) as f32, (1.0 / outline.fade.abs()).min(1e12) as f32);
            // All outlines share one draw, so the lowest chance decides, in any order.
            list.retain(
                simd,
                #[inline(always)]
                |candidates, _| {
                    let point = place.metres(candidates);
                    let (mut nearest, mut inside) = (splat(simd, f32::MAX), M::<S>::splat(simd, false));
                    for edge in &self.near {
                        nearest = nearest.min(edge.squared_distance::<S>(point));
                    }
                    for edge in &self.crossing {
                        inside ^= edge.is_crossed_from(simd, point);
                    }
                    !inside & draw::<S>(candidates.tag, seed, (nearest.sqrt() - radius) * per_metre, 1.0)
                },
            );
        }
    }

    #[inline(always)]
    fn keep_out_of_circles<S: Simd>(&self, simd: S, place: &Place, list: &mut List) {
        let ([min, max], reach) = (place.area.map(DVec2::from), self.widest_circle + SLACK);
        let rows = &self.circles[self.circles.partition_point(|circle| circle.center[1] < min.y - reach)..];
        let rows = rows.iter().take_while(|circle| circle.center[1] <= max.y + reach);
        let mut near = rows.filter(|circle| reaches(circle, min, max)).peekable();
        if near.peek().is_none() {
            return;
        }
        // Each candidate's least squared distance less squared radius.
        let mut room = [f32::MAX; ROOM];
        for circle in near {
            let (center, radius) =
                ((DVec2::from(circle.center) - place.origin).as_vec2(), (circle.radius + self.margin) as f32);
            for at in list.vectors::<S>() {
                let ([x, z], room) = (place.metres(list.load(simd, at)), &mut room[at..at + lanes::<S>()]);
                let (x, z) = (x - center.x, z - center.y);
                F::<S>::from_slice(simd, room).min(x * x + z * z - radius * radius).store_slice(room);
            }
        }
        list.retain(
            simd,
            #[inline(always)]
            |_, at| F::<S>::from_slice(simd, &room[at..at + lanes::<S>()]).simd_gt(0.0),
        );
    }
}

fn area_of(axes: [Axis; 2], blocks: [[i64; 2]; 2]) -> [[f64; 2]; 2] {
    [0, 1].map(|end| [0, 1].map(|k| axes[k].metres(blocks[k][end])))
}

fn reaches(circle: &Circle, min: DVec2, max: DVec2) -> bool {
    let (center, reach) = (DVec2::from(circle.center), circle.radius + SLACK);
    (0.0..f64::from(f32::MAX).sqrt() / 2.0).contains(&circle.radius)
        && center.cmpge(min - reach).all()
        && center.cmple(max + reach).all()
}

/// Where one block lies. Distances are taken from its first quad, so they keep their precision far from the origin.
struct Place {
    area: [[f64; 2]; 2],
    origin: DVec2,
    spacing: [f32; 2],
}

impl Place {
    #[inline(always)]
    fn metres<S: Simd>(&self, candidates: Lanes<S>) -> [F<S>; 2] {
        [candidates.x * self.spacing[0], candidates.z * self.spacing[1]]
    }
}

/// An edge, measured from its point nearest to the block, so that a long one loses no precision.
struct LocalEdge {
    anchor: Vec2,
    direction: Vec2,
    /// How far its ends lie from the anchor, along the direction.
    extent: [f32; 2],
    /// The z of its ends. Edges that meet round their corner alike, so a ray crosses just one of them.
    ends: [f32; 2],
}

impl LocalEdge {
    fn new(edge: Edge, origin: DVec2) -> Self {
        let (from, to) = (edge.from - origin, edge.to - origin);
        let (direction, length) = ((to - from).normalize_or(DVec2::X), from.distance(to));
        let along = (-from.dot(direction)).clamp(0.0, length);
        Self {
            anchor: (from + direction * along).as_vec2(),
            direction: direction.as_vec2(),
            extent: [-along as f32, (length - along) as f32],
            ends: [from.y as f32, to.y as f32],
        }
    }

    #[inline(always)]
    fn squared_distance<S: Simd>(&self, [x, z]: [F<S>; 2]) -> F<S> {
        let (x, z) = (x - self.anchor.x, z - self.anchor.y);
        let along = (x * self.direction.x + z * self.direction.y).max(self.extent[0]).min(self.extent[1]);
        let (x, z) = (x - along * self.direction.x, z - along * self.direction.y);
        x * x + z * z
    }

    /// Whether a ray from each point along +x crosses the edge.
    #[inline(always)]
    fn is_crossed_from<S: Simd>(&self, simd: S, [x, z]: [F<S>; 2]) -> M<S> {
        let side = (z - self.anchor.y) * self.direction.x - (x - self.anchor.x) * self.direction.y;
        let before = (side * splat(simd, self.direction.y.signum())).simd_gt(0.0);
        (z.simd_lt(self.ends[0]) ^ z.simd_lt(self.ends[1])) & before
    }
}
