//! Turns the pointer's path into dabs.

use eframe::egui::Pos2;
use glam::{DVec3, Vec3Swizzles};
use sward_runtime::Terrain;

use super::dab::dab;
use super::document::Document;
use super::lens::Lens;
use super::tools::{Tool, Tools};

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

impl Stroke {
    pub fn new(document: &Document, tools: Tools, pointer: Pos2) -> Self {
        Self { tools, before: document.world().terrain().clone(), pointer, level: None, last_dab: None }
    }

    /// The path is walked on the screen, so a brush that crosses a crest leaves the hidden ground alone.
    /// An error is worth telling, but leaves the stroke whole.
    pub fn move_to(
        &mut self,
        document: &mut Document,
        lens: &Lens,
        to: Pos2,
        now: f64,
    ) -> anyhow::Result<()> {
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
                outcome = outcome.and(self.dab(document, at));
            }
        }
        outcome
    }

    fn dab(&mut self, document: &mut Document, at: DVec3) -> anyhow::Result<()> {
        let level = *self.level.get_or_insert(at.y);
        let change = document.edit(&self.tools.label(), |_, world| dab(&self.tools, world, at, level))?;
        let [lowest, highest] = [0, u16::MAX].map(|height| self.before.layout().height_to_metres(height));
        anyhow::ensure!(
            !change.clamped(),
            "The ground has reached the scene's limits, {lowest:.1} m to {highest:.1} m. \
             The terrain's `height_limits` widens them."
        );
        Ok(())
    }
}
