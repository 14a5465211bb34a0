//! Draws the paths, the exclusions and the selected plant over the picture, with their handles.

use std::f64::consts::TAU;

use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, StrokeKind, vec2};
use glam::{DVec2, DVec3, Quat, Vec3, Vec3Swizzles};
use sward_runtime::World;

use super::figure::{Figure, arc};
use super::lens::{Lens, on_ground};
use super::overlays::{corner, edges};
use super::plant::{Handle, PlantId};
use super::selection::Selection;
use super::sketch::Sketch;

pub const PATH: Color32 = Color32::from_rgb(255, 214, 90);
pub const EXCLUSION: Color32 = Color32::from_rgb(255, 110, 110);
const SELECTED: Color32 = Color32::WHITE;
const SHADOW: Color32 = Color32::from_black_alpha(110);

pub fn color_of(figure: &Figure) -> Color32 {
    if matches!(figure, Figure::Path(..)) { PATH } else { EXCLUSION }
}

pub struct Marks<'a> {
    pub painter: &'a Painter,
    pub lens: &'a Lens,
    pub world: &'a World,
}

impl Marks<'_> {
    /// All but the selected one. Paths go on top, or an exclusion along one would hide its handles.
    pub fn figures(&self, selection: &Selection, with_handles: bool) {
        for figure in Figure::near(self.world, self.lens.eye.xz()).into_iter().rev() {
            if selection.part() != Some(&figure.part()) {
                self.figure(&figure, 1.5);
                if with_handles {
                    figure.handles().into_iter().for_each(|at| self.dot(at, 3.0, color_of(&figure)));
                }
            }
        }
    }

    pub fn selection(&self, selection: &Selection) {
        if let Selection::Plant(plant) = selection {
            self.plant(plant);
        }
        let Some(figure) = selection.figure(self.world) else { return };
        self.figure(&figure, 3.0);
        for (index, place) in figure.handles().into_iter().enumerate() {
            let is_selected = matches!(selection, Selection::Point(_, point) if *point == index);
            self.dot(place, 5.5, if is_selected { SELECTED } else { color_of(&figure) });
        }
    }

    /// Its first points, and a line on to the pointer.
    pub fn sketch(&self, sketch: &Sketch, pointed: Option<DVec3>) {
        let mut points: Vec<DVec2> = sketch.points.iter().copied().map(DVec2::from).collect();
        points.iter().for_each(|&place| self.dot(place, 5.5, SELECTED));
        points.extend(sketch.last(self.world).into_iter().chain(pointed.map(Vec3Swizzles::xz)));
        self.lens.drape(self.painter, self.world.terrain(), points.into_iter(), Stroke::new(1.0, SELECTED));
    }

    fn figure(&self, figure: &Figure, width: f32) {
        let segments = self.lens.segments_of(figure, self.world.terrain());
        for stroke in [Stroke::new(width + 2.0, SHADOW), Stroke::new(width, color_of(figure))] {
            segments.iter().for_each(|&ends| _ = self.painter.line_segment(ends, stroke));
        }
        let Figure::Path(name, _) = figure else { return };
        let middle = self.lens.rect.center();
        let nearest = segments
            .iter()
            .map(|ends| ends[0])
            .min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
        if let Some(at) = nearest {
            self.name(at, name);
        }
    }

    fn name(&self, at: Pos2, name: &str) {
        for (offset, color) in [(vec2(1.0, -9.0), Color32::BLACK), (vec2(0.0, -10.0), PATH)] {
            self.painter.text(at + offset, Align2::CENTER_BOTTOM, name, FontId::proportional(14.0), color);
        }
    }

    fn dot(&self, place: DVec2, radius: f32, color: Color32) {
        if let Some(at) = self.lens.project(on_ground(self.world.terrain(), place)) {
            self.painter.circle(at, radius, color, Stroke::new(1.0, Color32::BLACK));
        }
    }

    fn plant(&self, id: &PlantId) {
        let variety = self.world.flora().varieties().find(|variety| variety.name == id.variety);
        let Some((variety, found)) = variety.zip(self.world.plant(&id.variety, id.id).ok().flatten()) else {
            return;
        };
        let bounds = variety.bounds.map(|corner| (Vec3::from(corner) * Vec3::from(found.scale)).as_dvec3());
        let rotation = Quat::from_array(found.rotation).normalize().as_dquat();
        for ends in edges() {
            let ends = ends.map(|index| DVec3::from(found.position) + rotation * corner(bounds, index));
            self.lens.line(self.painter, ends, Stroke::new(1.0, SELECTED));
        }

        let Some(ring) = id.ring(self.world, self.lens) else { return };
        let rim: Vec<DVec3> = arc(ring.center.xz(), DVec2::X * ring.radius, TAU)
            .map(|at| at.extend(ring.center.y).xzy())
            .collect();
        rim.windows(2)
            .for_each(|ends| self.lens.line(self.painter, [ends[0], ends[1]], Stroke::new(2.0, SELECTED)));
        let outline = Stroke::new(1.0, Color32::BLACK);
        for (handle, at) in
            ring.handles().into_iter().filter_map(|(handle, at)| Some((handle, self.lens.project(at)?)))
        {
            match handle {
                Handle::Turn => self.painter.circle(at, 6.0, PATH, outline),
                Handle::Scale => self.painter.rect(
                    Rect::from_center_size(at, vec2(11.0, 11.0)),
                    0.0,
                    PATH,
                    outline,
                    StrokeKind::Middle,
                ),
            };
        }
    }
}
