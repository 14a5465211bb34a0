//! Turns the pointer's path into dabs, and one press of the button into one step of undo.

use eframe::egui::{Event, PointerButton, Pos2, Response};
use glam::{DVec3, Vec3Swizzles};
use sward_runtime::Terrain;

use super::compare::terrains_differ;
use super::document::Document;
use super::history::Other;
use super::lens::Lens;
use super::tools::{Subject, Tool, Tools};

/// The share of the radius between dabs.
const SPACING: f64 = 0.25;
/// Seconds between the dabs of a brush that is held still.
const REPEAT: f64 = 0.05;
/// The pointer's path is followed in steps of this many points.
const PATH_STEP: f32 = 4.0;

pub struct Stroke {
    /// As they were at the press.
    pub tools: Tools,
    /// The pointer aims at this, or ground that rises would draw the brush towards the camera.
    pub before: Terrain,
    pointer: Pos2,
    /// The height of the first dab.
    level: Option<f64>,
    /// The place and time of the last one.
    last_dab: Option<(DVec3, f64)>,
}

/// Follows this frame's events in their order, so that a slow frame loses neither a click nor a curve.
pub fn follow_pointer(
    stroke: &mut Option<Stroke>,
    document: &mut Document,
    tools: &Tools,
    picture: &Response,
    lens: &Lens,
) -> anyhow::Result<()> {
    let ctx = &picture.ctx;
    let events = ctx.input(|input| input.events.clone());
    let now = ctx.input(|input| input.time);
    let held = ctx.input(|input| input.pointer.primary_down());
    let on_picture = |at: Pos2| {
        lens.rect.contains(at) && ctx.layer_id_at(at).is_none_or(|layer| layer == picture.layer_id)
    };
    let mut outcome = Ok(());
    for event in events {
        let pointer = match event {
            Event::PointerButton { button: PointerButton::Primary, pressed, pos, modifiers } => {
                finish(stroke, document);
                if pressed && !modifiers.alt && on_picture(pos) {
                    let tool = if modifiers.shift { tools.tool.opposite() } else { tools.tool };
                    *stroke = Some(Stroke::begin(document, Tools { tool, ..tools.clone() }, pos));
                }
                pos
            }
            Event::PointerMoved(pos) => pos,
            _ => continue,
        };
        if let Some(stroke) = stroke {
            outcome = outcome.and(stroke.move_to(document, lens, pointer, now));
        }
    }
    match stroke {
        Some(stroke) if held => outcome = outcome.and(stroke.move_to(document, lens, stroke.pointer, now)),
        _ => finish(stroke, document),
    }
    outcome
}

/// Ends the stroke, if there is one, and records it if it changed anything.
pub fn finish(stroke: &mut Option<Stroke>, document: &mut Document) {
    let Some(Stroke { tools, before, .. }) = stroke.take() else { return };
    let world = document.runtime.world_mut();
    if tools.tool.subject() == Subject::Foliage {
        if world.edit_foliage(|foliage, _| foliage.end_stroke()) {
            document.history.push(tools.label(), Other::Foliage);
        }
    } else if terrains_differ(&before, world.terrain()) {
        document.history.push(tools.label(), Other::Terrain(before));
    }
}

impl Stroke {
    fn begin(document: &mut Document, tools: Tools, pointer: Pos2) -> Self {
        if tools.tool.subject() == Subject::Foliage {
            document.runtime.world_mut().edit_foliage(|foliage, _| foliage.begin_stroke());
        }
        Self { tools, before: document.world().terrain().clone(), pointer, level: None, last_dab: None }
    }

    /// The path is walked on the screen, so a brush that crosses a crest leaves the hidden ground alone.
    fn move_to(&mut self, document: &mut Document, lens: &Lens, to: Pos2, now: f64) -> anyhow::Result<()> {
        let from = std::mem::replace(&mut self.pointer, to);
        let steps = (from.distance(to) / PATH_STEP).ceil().clamp(1.0, 1000.0) as u16;
        let mut outcome = Ok(());
        for step in 1..=steps {
            let pointer = from.lerp(to, f32::from(step) / f32::from(steps));
            let Some(at) = lens.pick(&self.before, pointer).filter(|_| lens.rect.contains(pointer)) else {
                continue;
            };
            let due = self.last_dab.is_none_or(|(place, time)| {
                let moved = place.xz().distance(at.xz()) >= SPACING * self.tools.radius;
                self.tools.tool != Tool::Place && (moved || now - time >= REPEAT)
            });
            if due {
                self.last_dab = Some((at, now));
                let level = *self.level.get_or_insert(at.y);
                outcome = outcome.and(self.tools.dab(document.runtime.world_mut(), at, level));
            }
        }
        outcome
    }
}
