use glam::dcamera::rh::{proj::directx, view};
use glam::{DMat4, DVec3};

const VERTICAL_FOV_DEGREES: f64 = 45.0;
const NEAR: f64 = 0.05;

/// Where the camera stands and looks, in world metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    pub eye: DVec3,
    pub look_at: DVec3,
}

impl Shot {
    pub fn forward(&self) -> DVec3 {
        (self.look_at - self.eye).normalize_or(DVec3::NEG_Z)
    }

    /// From metres relative to the eye to clip space, with reversed depth and no far plane.
    pub fn view_projection(&self, aspect: f64) -> DMat4 {
        directx::perspective_infinite_reverse(VERTICAL_FOV_DEGREES.to_radians(), aspect, NEAR)
            * looking(self.forward())
    }
}

/// The view matrix of a camera at the origin. One that looks straight down has -Z at the top, like a map.
pub fn looking(forward: DVec3) -> DMat4 {
    let up = if forward.y.abs() > 1.0 - 1e-9 { DVec3::NEG_Z } else { DVec3::Y };
    view::look_to_mat4(DVec3::ZERO, forward, up)
}
