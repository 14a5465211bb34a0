//! The fly camera, and the view from above.

use eframe::egui::{Event, InputState, Key, MouseWheelUnit, PointerButton, Response};
use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use sward_runtime::Terrain;

use crate::stage::{Shot, footprint};

const RADIANS_PER_POINT: f64 = 0.004;
const POINTS_PER_NOTCH: f64 = 40.0;
/// Radians a second, by the arrow keys.
const TURN_RATE: f64 = 1.4;
const MAX_PITCH: f64 = 1.55;
/// The least height above the ground, in metres.
const CLEARANCE: f64 = 0.4;
/// The wheel multiplies the height, so without a limit it would soon reach infinity.
const MAX_RANGE: f64 = 1e7;
/// The view from above starts at least so many metres up.
const LEAST_OVERVIEW: f64 = 50.0;
/// The metres from the top of the picture to its bottom, for each metre from the eye.
pub const SPREAD: f64 = 0.83;

/// All that a later visit needs to see the same.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    eye: [f64; 3],
    yaw: f64,
    pitch: f64,
    from_above: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub eye: DVec3,
    /// Radians clockwise from -Z, seen from above.
    yaw: f64,
    /// Radians above the horizon.
    pitch: f64,
    /// Whether it looks straight down with north at the top. The angles then wait for its return.
    from_above: bool,
    /// Where it started.
    home: Shot,
    /// The points that the pointer has been dragged since its press.
    dragged: DVec2,
    /// The points that the wheel has been turned, and that it has yet to follow.
    wheel: f64,
}

impl Camera {
    pub fn new(home: Shot) -> Self {
        let forward = home.forward();
        let from_above = forward.xz() == DVec2::ZERO && forward.y < 0.0;
        let pitch = forward.y.asin().clamp(-MAX_PITCH, MAX_PITCH);
        let yaw = if from_above { 0.0 } else { forward.x.atan2(-forward.z) };
        Self { eye: home.eye, yaw, pitch, from_above, home, dragged: DVec2::ZERO, wheel: 0.0 }
    }

    /// Above a shot that was chosen for a picture: from eye height, too little ground shows to paint on.
    pub fn above(shot: Shot) -> Self {
        let lift = DVec3::Y * 5.0;
        let mut forward = shot.forward();
        forward.y = forward.y.min(-0.22);
        Self::new(Shot { eye: shot.eye + lift, look_at: shot.eye + lift + forward })
    }

    pub fn go_home(&mut self) {
        *self = Self::new(self.home);
    }

    pub fn pose(&self) -> Pose {
        Pose { eye: self.eye.into(), yaw: self.yaw, pitch: self.pitch, from_above: self.from_above }
    }

    pub fn set_pose(&mut self, Pose { eye, yaw, pitch, from_above }: Pose) {
        *self = Self { eye: eye.into(), yaw, pitch, from_above, ..*self };
    }

    pub fn shot(&self) -> Shot {
        Shot { eye: self.eye, look_at: self.eye + self.forward() }
    }

    pub fn is_from_above(&self) -> bool {
        self.from_above
    }

    /// On the map: the way that it faces, or from above the way to the top of the picture.
    pub fn heading(&self) -> DVec2 {
        if self.from_above { DVec2::NEG_Y } else { DVec2::new(self.yaw.sin(), -self.yaw.cos()) }
    }

    fn forward(&self) -> DVec3 {
        if self.from_above {
            return DVec3::NEG_Y;
        }
        (self.heading() * self.pitch.cos()).extend(self.pitch.sin()).xzy()
    }

    /// The ground at a place, or at the terrain's edge. Over a hole, the height that the camera started at serves.
    fn ground_near(&self, terrain: &Terrain, place: DVec2) -> DVec3 {
        let at = footprint(terrain).map_or(place, |[min, max]| place.clamp(min, max));
        at.extend(terrain.height_at(at.x, at.y).unwrap_or(self.home.eye.y)).xzy()
    }

    /// Metres to the ground below, or to the terrain's edge.
    pub fn clearance(&self, terrain: &Terrain) -> f64 {
        self.eye.distance(self.ground_near(terrain, self.eye.xz()))
    }

    /// The ground in the middle of the picture if that is near, and else the ground below.
    fn focus(&self, terrain: &Terrain) -> DVec3 {
        let hit = terrain.raycast(self.eye.into(), self.forward().into(), 8.0 * self.clearance(terrain));
        hit.map_or_else(|| self.ground_near(terrain, self.eye.xz()), |hit| hit.position.into())
    }

    /// Goes up over what it looks at, or comes back down to look at what is below it.
    pub fn toggle_from_above(&mut self, terrain: &Terrain) {
        let focus = self.focus(terrain);
        let distance = self.eye.distance(focus);
        self.from_above = !self.from_above;
        self.look_at(focus, if self.from_above { distance.max(LEAST_OVERVIEW) } else { distance });
    }

    /// Looks at another place on the map in the same way. It backs off if it must, to see so many metres around.
    pub fn go_to(&mut self, terrain: &Terrain, place: DVec2, radius: f64) {
        let distance = self.eye.distance(self.focus(terrain)).max(3.0 * radius / SPREAD);
        self.look_at(self.ground_near(terrain, place), distance);
    }

    fn look_at(&mut self, point: DVec3, distance: f64) {
        // Only a camera that looks down sees the ground in the middle of its picture.
        self.pitch = self.pitch.min(-0.2);
        self.eye = point - self.forward() * distance;
    }

    /// Follows the pointer over the picture, and the keys unless they belong to a text field.
    /// Says whether it is still in motion.
    pub fn steer(&mut self, picture: &Response, terrain: &Terrain, has_keys: bool) -> bool {
        let ctx = &picture.ctx;
        // Metres a second. The farther the ground is the faster it goes, so the ground passes at one pace.
        let speed = 6.0 + 1.2 * self.clearance(terrain);
        let forward = self.forward();
        let right = self.heading().perp().extend(0.0).xzy();
        let up = right.cross(forward);
        // A frame's own delta would count the pointer's way to where it was pressed, which is long in a slow frame.
        let total = picture.total_drag_delta().map(|total| DVec2::new(total.x.into(), total.y.into()));
        let before = std::mem::replace(&mut self.dragged, total.unwrap_or_default());
        let drag =
            total.map_or(DVec2::ZERO, |total| if picture.drag_started() { total } else { total - before });

        let mut step = DVec3::ZERO;
        let mut turn = DVec2::ZERO;
        let alt_drag = picture.dragged_by(PointerButton::Primary) && ctx.input(|input| input.modifiers.alt);
        let looks = picture.dragged_by(PointerButton::Secondary) || alt_drag;
        if looks && !self.from_above {
            turn += drag * RADIANS_PER_POINT;
        } else if looks || picture.dragged_by(PointerButton::Middle) {
            // From above, the ground stays under the pointer.
            let to_scale = SPREAD * self.clearance(terrain) / f64::from(picture.rect.height());
            step += (up * drag.y - right * drag.x) * if self.from_above { to_scale } else { speed * 0.003 };
        }
        // Each notch covers a share of the way to the ground, however many of them a slow frame has.
        let turned = ctx.input(|input| self.follow_wheel(input, picture.hovered()));
        step += forward * speed * (1.0 - (-0.004 * turned).min(20.0).exp()) / 1.2;
        let held = has_keys
            && ctx.input(|input| {
                let seconds = f64::from(input.stable_dt.min(0.25));
                let mut fly = if self.from_above { up } else { forward } * axis(input, Key::W, Key::S)
                    + right * axis(input, Key::D, Key::A)
                    + DVec3::Y * axis(input, Key::E, Key::Q);
                let look = DVec2::new(
                    axis(input, Key::ArrowRight, Key::ArrowLeft),
                    axis(input, Key::ArrowDown, Key::ArrowUp),
                );
                if self.from_above {
                    fly += right * look.x - up * look.y;
                } else {
                    turn += look * TURN_RATE * seconds;
                }
                step +=
                    fly.normalize_or_zero() * speed * seconds * if input.modifiers.shift { 4.0 } else { 1.0 };
                fly != DVec3::ZERO || look != DVec2::ZERO
            });

        self.yaw += turn.x;
        self.pitch = (self.pitch - turn.y).clamp(-MAX_PITCH, MAX_PITCH);
        self.eye = (self.eye + step).clamp(self.home.eye - MAX_RANGE, self.home.eye + MAX_RANGE);
        if let Some(ground) = terrain.height_at(self.eye.x, self.eye.z) {
            self.eye.y = self.eye.y.max(ground + CLEARANCE);
        }
        held || self.wheel != 0.0
    }

    /// The points of the wheel that are due in this frame. egui's own easing would spill onto whatever the pointer moves on to.
    fn follow_wheel(&mut self, input: &InputState, is_hovered: bool) -> f64 {
        for event in input.events.iter().filter(|_| is_hovered) {
            if let Event::MouseWheel { unit, delta, .. } = event {
                self.wheel +=
                    f64::from(delta.y) * if *unit == MouseWheelUnit::Point { 1.0 } else { POINTS_PER_NOTCH };
            }
        }
        let share =
            if self.wheel.abs() < 2.0 { 1.0 } else { 1.0 - (-25.0 * f64::from(input.unstable_dt)).exp() };
        let due = self.wheel * share;
        self.wheel -= due;
        due
    }
}

/// 1, 0 or -1. The S of Ctrl+S moves nothing.
fn axis(input: &InputState, more: Key, less: Key) -> f64 {
    let held = |key| f64::from(input.key_down(key) && !input.modifiers.command);
    held(more) - held(less)
}
