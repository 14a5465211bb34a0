//! Between the world and the points of the window.

use eframe::egui::{Painter, Pos2, Rect, Stroke, vec2};
use glam::{DMat4, DVec2, DVec3, DVec4, Vec3Swizzles};
use sward_runtime::Terrain;

use super::figure::Figure;
use crate::stage::{Shot, footprint};

/// Lines are cut where they leave the view, this far outside it, and this many metres from the eye.
const MARGIN: f64 = 1.05;
const NEAR: f64 = 0.05;

#[derive(Clone, Copy)]
pub struct Lens {
    pub eye: DVec3,
    /// The picture's place in the window.
    pub rect: Rect,
    /// From metres relative to the eye to clip space.
    view_projection: DMat4,
}

impl Lens {
    pub fn new(shot: &Shot, rect: Rect) -> Self {
        let aspect = rect.width().max(1.0) / rect.height().max(1.0);
        Self { eye: shot.eye, rect, view_projection: shot.view_projection(aspect.into()) }
    }

    /// The way from the eye through a point of the window.
    pub fn ray(&self, at: Pos2) -> DVec3 {
        let offset = (at - self.rect.center()) / self.rect.size() * 2.0;
        let on_near_plane = DVec3::new(offset.x.into(), (-offset.y).into(), 1.0);
        self.view_projection.inverse().project_point3(on_near_plane).normalize()
    }

    /// The ground that shows at a point of the window.
    pub fn pick(&self, terrain: &Terrain, at: Pos2) -> Option<DVec3> {
        terrain.raycast(self.eye.into(), self.ray(at).into(), 1e8).map(|hit| hit.position.into())
    }

    /// The place that shows at a point of the window, if all were level at this height.
    pub fn on_level(&self, height: f64, at: Pos2) -> Option<DVec2> {
        let ray = self.ray(at);
        let distance = (height - self.eye.y) / ray.y;
        (0.0..1e6).contains(&distance).then(|| (self.eye + ray * distance).xz())
    }

    /// Where a point of the world shows, if it is in view.
    pub fn project(&self, point: DVec3) -> Option<Pos2> {
        let clip = self.clip(point);
        depths(clip).iter().all(|&depth| depth >= 0.0).then(|| self.on_screen(clip))
    }

    /// Draws the part of a line that is in view.
    pub fn line(&self, painter: &Painter, ends: [DVec3; 2], stroke: Stroke) {
        if let Some(ends) = self.segment(ends) {
            painter.line_segment(ends, stroke);
        }
    }

    /// The pieces of a figure's line that are in view, as they lie on the ground.
    pub fn segments_of(&self, figure: &Figure, terrain: &Terrain) -> Vec<[Pos2; 2]> {
        let line = figure.line(terrain.layout().settings().spacing[0]);
        let points: Vec<DVec3> = line.into_iter().map(|place| on_ground(terrain, place)).collect();
        points.windows(2).filter_map(|ends| self.segment([ends[0], ends[1]])).collect()
    }

    fn segment(&self, ends: [DVec3; 2]) -> Option<[Pos2; 2]> {
        let [from, to] = ends.map(|end| self.clip(end));
        let mut first = 0.0_f64;
        let mut last = 1.0_f64;
        for (a, b) in depths(from).into_iter().zip(depths(to)) {
            match (a < 0.0, b < 0.0) {
                (true, true) => return None,
                (true, false) => first = first.max(a / (a - b)),
                (false, true) => last = last.min(a / (a - b)),
                (false, false) => {}
            }
        }
        (first < last).then(|| [first, last].map(|share| self.on_screen(from.lerp(to, share))))
    }

    /// Draws a line through points of the map, laid on the ground. It breaks where there is none.
    pub fn drape(
        &self,
        painter: &Painter,
        terrain: &Terrain,
        points: impl Iterator<Item = DVec2>,
        stroke: Stroke,
    ) {
        let mut previous = None;
        for point in points {
            let next = terrain.height_at(point.x, point.y).map(|y| point.extend(y).xzy());
            if let Some(ends) = previous.zip(next) {
                self.line(painter, ends.into(), stroke);
            }
            previous = next;
        }
    }

    fn clip(&self, point: DVec3) -> DVec4 {
        self.view_projection * (point - self.eye).extend(1.0)
    }

    fn on_screen(&self, clip: DVec4) -> Pos2 {
        self.rect.center()
            + vec2((clip.x / clip.w) as f32, (-clip.y / clip.w) as f32) * self.rect.size() / 2.0
    }
}

/// A place at the height of its ground. Off the terrain, that of the nearest edge serves, and over a hole, the middle
/// of the terrain's range.
pub fn on_ground(terrain: &Terrain, place: DVec2) -> DVec3 {
    let inside = footprint(terrain).map_or(place, |[min, max]| place.clamp(min, max));
    let height = terrain.height_at(inside.x, inside.y);
    place.extend(height.unwrap_or_else(|| terrain.layout().height_to_metres(u16::MAX / 2))).xzy()
}

/// How far inside each side of the view a point lies.
fn depths(clip: DVec4) -> [f64; 5] {
    let edge = clip.w * MARGIN;
    [clip.w - NEAR, edge - clip.x, edge + clip.x, edge - clip.y, edge + clip.y]
}
