//! The fly camera.

use eframe::egui::{InputState, Key, PointerButton, Response};
use glam::{DVec2, DVec3, Vec3Swizzles};
use sward_runtime::Terrain;

use crate::stage::{Shot, footprint};

const RADIANS_PER_POINT: f64 = 0.004;
/// Radians a second, by the arrow keys.
const TURN_RATE: f64 = 1.4;
const MAX_PITCH: f64 = 1.55;
/// The least height above the ground, in metres.
const CLEARANCE: f64 = 0.4;
/// The wheel multiplies the height, so without a limit it would soon reach infinity.
const MAX_RANGE: f64 = 1e7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub eye: DVec3,
    /// Radians clockwise from -Z, seen from above.
    yaw: f64,
    /// Radians above the horizon.
    pitch: f64,
    /// Where it started.
    home: Shot,
    /// The points that the pointer has been dragged since its press.
    dragged: DVec2,
}

impl Camera {
    pub fn new(home: Shot) -> Self {
        let forward = home.forward();
        let pitch = forward.y.asin().clamp(-MAX_PITCH, MAX_PITCH);
        Self { eye: home.eye, yaw: forward.x.atan2(-forward.z), pitch, home, dragged: DVec2::ZERO }
    }

    /// Above a shot that was chosen for a picture: from eye height, too little ground shows to paint on.
    pub fn above(shot: Shot) -> Self {
        let lift = DVec3::Y * 5.0;
        let mut forward = shot.forward();
        forward.y = forward.y.min(-0.22);
        Self::new(Shot { eye: shot.eye + lift, look_at: shot.eye + lift + forward })
    }

    pub fn shot(&self) -> Shot {
        Shot { eye: self.eye, look_at: self.eye + self.forward() }
    }

    fn forward(&self) -> DVec3 {
        let heading = DVec2::new(self.yaw.sin(), -self.yaw.cos());
        (heading * self.pitch.cos()).extend(self.pitch.sin()).xzy()
    }

    /// The ground below, or at the terrain's edge. Over a hole, the height that the camera started at serves.
    fn nearest_ground(&self, terrain: &Terrain) -> DVec3 {
        let at = footprint(terrain).map_or(self.eye.xz(), |[min, max]| self.eye.xz().clamp(min, max));
        at.extend(terrain.height_at(at.x, at.y).unwrap_or(self.home.eye.y)).xzy()
    }

    /// Follows the pointer over the picture, and the keys unless they belong to a text field.
    /// Says whether a key holds it in motion.
    pub fn steer(&mut self, picture: &Response, terrain: &Terrain, has_keys: bool) -> bool {
        let ctx = &picture.ctx;
        // Metres a second. The farther the ground is the faster it goes, so the ground passes at one pace.
        let speed = 6.0 + 1.2 * self.eye.distance(self.nearest_ground(terrain));
        let forward = self.forward();
        let right = DVec3::new(self.yaw.cos(), 0.0, self.yaw.sin());
        // A frame's own delta would count the pointer's way to where it was pressed, which is long in a slow frame.
        let total = picture.total_drag_delta().map(|total| DVec2::new(total.x.into(), total.y.into()));
        let before = std::mem::replace(&mut self.dragged, total.unwrap_or_default());
        let drag =
            total.map_or(DVec2::ZERO, |total| if picture.drag_started() { total } else { total - before });

        let mut step = DVec3::ZERO;
        let mut turn = DVec2::ZERO;
        let alt_drag = picture.dragged_by(PointerButton::Primary) && ctx.input(|input| input.modifiers.alt);
        if picture.dragged_by(PointerButton::Secondary) || alt_drag {
            turn += drag * RADIANS_PER_POINT;
        } else if picture.dragged_by(PointerButton::Middle) {
            step += (right.cross(forward) * drag.y - right * drag.x) * speed * 0.003;
        }
        if picture.hovered() {
            step += forward * f64::from(ctx.input(|input| input.smooth_scroll_delta.y)) * speed * 0.004;
        }
        let held = has_keys
            && ctx.input(|input| {
                if input.key_pressed(Key::F) {
                    *self = Self::new(self.home);
                }
                let seconds = f64::from(input.stable_dt.min(0.25));
                let fly = forward * axis(input, Key::W, Key::S)
                    + right * axis(input, Key::D, Key::A)
                    + DVec3::Y * axis(input, Key::E, Key::Q);
                let look = DVec2::new(
                    axis(input, Key::ArrowRight, Key::ArrowLeft),
                    axis(input, Key::ArrowDown, Key::ArrowUp),
                );
                step +=
                    fly.normalize_or_zero() * speed * seconds * if input.modifiers.shift { 4.0 } else { 1.0 };
                turn += look * TURN_RATE * seconds;
                fly != DVec3::ZERO || look != DVec2::ZERO
            });

        self.yaw += turn.x;
        self.pitch = (self.pitch - turn.y).clamp(-MAX_PITCH, MAX_PITCH);
        self.eye = (self.eye + step).clamp(self.home.eye - MAX_RANGE, self.home.eye + MAX_RANGE);
        if let Some(ground) = terrain.height_at(self.eye.x, self.eye.z) {
            self.eye.y = self.eye.y.max(ground + CLEARANCE);
        }
        held
    }
}

/// 1, 0 or -1. The S of Ctrl+S moves nothing.
fn axis(input: &InputState, more: Key, less: Key) -> f64 {
    let held = |key| f64::from(input.key_down(key) && !input.modifiers.command);
    held(more) - held(less)
}
