//! Lines over the picture: the brush, the components, the runtime's work and the trees' boxes.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use eframe::egui::{Align2, Color32, FontId, Painter, Stroke};
use glam::{BVec3, DVec2, DVec3, Vec3, Vec3Swizzles};
use sward_runtime::{Rect, Runtime, Terrain};

use super::figure::arc;
use super::lens::Lens;
use super::tools::{Tool, Tools};

pub const DIRTY: Color32 = Color32::from_rgb(255, 80, 70);
pub const BUILDING: Color32 = Color32::from_rgb(255, 210, 60);
pub const LEAF: Color32 = Color32::from_rgb(90, 225, 255);
pub const BRANCH: Color32 = Color32::from_rgb(255, 120, 240);

/// Components are outlined up to this many from the camera's.
const COMPONENT_REACH: i32 = 6;
/// Most builds take less than a frame, so their outline fades over this many seconds.
const AFTERGLOW: f64 = 0.6;
/// Only the nearest boxes in view are drawn, as more would hide each other.
const MAX_LEAVES: usize = 48;
const MAX_BRANCHES: usize = 4;

#[derive(Default)]
pub struct Overlays {
    /// Paths and exclusions.
    pub figures: bool,
    pub components: bool,
    pub work: bool,
    pub tree_boxes: bool,
    /// The variety whose trees are shown.
    pub variety: String,
    /// By the bits of a region's corners: when it last had work, and whether that was being built.
    pub recent_work: BTreeMap<[[u64; 2]; 2], (f64, bool)>,
}

impl Overlays {
    pub fn show(&mut self, painter: &Painter, lens: &Lens, runtime: &Runtime) {
        if self.components {
            components(painter, lens, runtime.world().terrain());
        }
        if self.work {
            self.show_work(painter, lens, runtime);
        }
        if self.tree_boxes {
            tree_boxes(painter, lens, runtime, &self.variety);
        }
    }

    fn show_work(&mut self, painter: &Painter, lens: &Lens, runtime: &Runtime) {
        let now = painter.ctx().input(|input| input.time);
        self.recent_work.retain(|_, (time, _)| now - *time < AFTERGLOW);
        for work in runtime.work() {
            let corners = [work.region.min, work.region.max].map(|corner| corner.map(f64::to_bits));
            self.recent_work.insert(corners, (now, work.building));
        }
        for (corners, &(time, building)) in &self.recent_work {
            let [min, max] = corners.map(|corner| DVec2::from(corner.map(f64::from_bits)));
            let color = if building { BUILDING } else { DIRTY }
                .gamma_multiply((1.0 - (now - time) / AFTERGLOW) as f32);
            // Drawn a little inside, so that neighbours do not cover each other.
            let inset = (max - min) * 0.01;
            let points = outline(lens, [min + inset, max - inset]);
            lens.drape(painter, runtime.world().terrain(), points, Stroke::new(2.5, color));
            painter.ctx().request_repaint();
        }
    }
}

/// The brush's rim on the ground, and a fainter ring where it starts to ease off.
pub fn brush(painter: &Painter, lens: &Lens, terrain: &Terrain, tools: &Tools, center: DVec3) {
    let takes_away = matches!(tools.tool, Tool::Erase | Tool::Lower | Tool::Remove | Tool::Fell);
    let color = if takes_away { Color32::from_rgb(255, 150, 120) } else { Color32::WHITE };
    let ring = |radius: f64, stroke: Stroke| {
        lens.drape(painter, terrain, arc(center.xz(), DVec2::X * radius, TAU), stroke);
    };
    if tools.tool.has_radius() {
        ring(tools.radius, Stroke::new(4.0, Color32::from_black_alpha(90)));
        ring(tools.radius, Stroke::new(2.0, color));
    }
    if tools.tool.has_strength() {
        ring(tools.radius * (1.0 - tools.falloff), Stroke::new(1.0, color.gamma_multiply(0.6)));
    }
    if let Some(middle) = lens.project(center) {
        painter.circle(middle, 3.0, color, Stroke::new(1.0, Color32::BLACK));
    }
}

fn components(painter: &Painter, lens: &Lens, terrain: &Terrain) {
    let Some(extent) = terrain.extent() else { return };
    let layout = terrain.layout();
    let [min, max] = [extent.min, extent.max].map(|sample| DVec2::from(layout.sample_position(sample)));
    let below = lens.eye.xz().clamp(min, max).into();
    let near =
        layout.quads_under(below, below).grown(COMPONENT_REACH * layout.settings().component_quads as i32);
    for component in layout.components_in(near.intersection(extent).unwrap_or(Rect::EMPTY)) {
        let Some(quads) = layout.component_rect(component).intersection(extent) else { continue };
        let [min, max] = [quads.min, quads.max].map(|sample| DVec2::from(layout.sample_position(sample)));
        lens.drape(
            painter,
            terrain,
            outline(lens, [min, max]),
            Stroke::new(1.0, Color32::from_white_alpha(150)),
        );
        let middle = min.midpoint(max);
        if let Some(at) =
            terrain.height_at(middle.x, middle.y).and_then(|y| lens.project(middle.extend(y).xzy()))
        {
            let [x, z] = component;
            let name = format!("{x}, {z}");
            painter.text(at, Align2::CENTER_CENTER, name, FontId::proportional(12.0), Color32::WHITE);
        }
    }
}

/// Points around a box on the map, the more of them the nearer it is.
fn outline(lens: &Lens, [min, max]: [DVec2; 2]) -> impl Iterator<Item = DVec2> + use<> {
    let distance = lens.eye.xz().distance(lens.eye.xz().clamp(min, max));
    let steps = (24.0 * min.distance(max) / distance.max(1e-9)).clamp(4.0, 96.0) as usize;
    let corners = [min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)];
    (0..=4 * steps).map(move |index| {
        let side = index / steps;
        corners[side % 4].lerp(corners[(side + 1) % 4], (index % steps) as f64 / steps as f64)
    })
}

fn tree_boxes(painter: &Painter, lens: &Lens, runtime: &Runtime, variety: &str) {
    let mut leaves = Vec::new();
    let mut branches = Vec::new();
    for batch in runtime.batches().filter(|batch| batch.variety().name == variety) {
        for node in batch.tree().nodes() {
            let bounds =
                node.bounds().map(|corner| DVec3::from(batch.origin()) + Vec3::from(corner).as_dvec3());
            if (0..8).any(|index| lens.project(corner(bounds, index)).is_some()) {
                let [min, max] = bounds;
                let distance = lens.eye.distance(lens.eye.clamp(min, max));
                if node.is_leaf() { &mut leaves } else { &mut branches }.push((distance, bounds));
            }
        }
    }
    for (mut boxes, most, stroke) in
        [(leaves, MAX_LEAVES, Stroke::new(1.0, LEAF)), (branches, MAX_BRANCHES, Stroke::new(1.5, BRANCH))]
    {
        boxes.sort_by(|(distance, _), (other, _)| distance.total_cmp(other));
        for (place, &(_, bounds)) in boxes.iter().take(most).enumerate() {
            let stroke =
                Stroke::new(stroke.width, stroke.color.gamma_multiply(1.0 - place as f32 / most as f32));
            edges().for_each(|ends| lens.line(painter, ends.map(|index| corner(bounds, index)), stroke));
        }
    }
}

/// Each edge of a box joins two corners that differ along one axis.
pub fn edges() -> impl Iterator<Item = [u8; 2]> {
    (0..8).flat_map(|index| [1, 2, 4].map(|axis| [index, index | axis])).filter(|[from, to]| from != to)
}

pub fn corner([min, max]: [DVec3; 2], index: u8) -> DVec3 {
    DVec3::select(BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0), max, min)
}
