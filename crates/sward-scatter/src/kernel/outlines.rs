//! The stage that keeps plants out of exclusions.
//!
//! Exclusions are narrowed twice, to the section and then to the block, so a candidate meets only the edges near it.

use super::Block;
use super::list::List;
use super::math::{F, M, draw, splat};
use crate::exclusion::{Edge, encloses, overlap};
use crate::lattice::{Axis, Purpose};
use crate::{Exclusion, Frame, Placement};
use fearless_simd::prelude::*;
use glam::{DVec2, Vec2};
use std::ops::Range;

/// The exclusions near one section.
#[derive(Default)]
pub(super) struct Outlines {
    /// `None` when there are none.
    axes: Option<[Axis; 2]>,
    margin: f64,
    outlines: Vec<Outline>,
    edges: Vec<Edge>,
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

impl Outlines {
    /// Keeps the exclusions that matter to the blocks in an area.
    pub(super) fn gather(
        &mut self,
        placement: &Placement,
        frame: &Frame,
        area: [[f64; 2]; 2],
        exclusions: &[Exclusion],
    ) {
        let axes = placement.lattice.axes(frame);
        let [min, max] = [DVec2::from(area[0]), DVec2::from(area[1])];
        self.outlines.clear();
        self.edges.clear();
        for exclusion in exclusions.iter().filter(|exclusion| overlap(exclusion.area(), area)) {
            let (first, reach, filled) = (self.edges.len(), exclusion.reach(), exclusion.filled);
            let matters = |edge: &Edge| edge.is_near(min, max, reach) || filled && edge.spans(min.y, max.y);
            self.edges.extend(exclusion.edges().filter(matters));
            let (edges, radius, fade) = (first..self.edges.len(), exclusion.radius, exclusion.fade);
            self.outlines.push(Outline { edges, area: exclusion.area(), radius, fade, reach, filled });
        }
        self.margin = placement.lattice.clearance_margin();
        self.axes = (!self.edges.is_empty()).then_some(axes);
    }

    #[inline(always)]
    pub(super) fn apply<S: Simd>(&mut self, simd: S, block: &Block, list: &mut List) {
        let Some(axes) = &self.axes else { return };
        let place = block.place(axes);
        let [min, max] = [DVec2::from(place.area[0]), DVec2::from(place.area[1])];
        let seed = block.hash.seed(Purpose::Exclusion);
        for outline in self.outlines.iter().filter(|outline| overlap(outline.area, place.area)) {
            let edges = self.edges[outline.edges.clone()].iter().copied();
            let local = |edge: Edge| LocalEdge::new(edge, place.origin.into());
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
