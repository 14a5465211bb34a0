use glam::dcamera::rh::{proj::directx, view};
use glam::{DMat4, DVec3};

/// Degrees from the top of the picture to its bottom.
pub const FIELD_OF_VIEW: f64 = 45.0;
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
    #[cfg(feature = "viewer")]
    pub fn view_projection(&self, aspect: f64) -> DMat4 {
        self.through_lens(FIELD_OF_VIEW, aspect)
    }

    /// The same, with another vertical field of view in degrees.
    pub fn through_lens(&self, field_of_view: f64, aspect: f64) -> DMat4 {
        directx::perspective_infinite_reverse(field_of_view.to_radians(), aspect, NEAR)
            * looking(self.forward())
    }
}

/// The view matrix of a camera at the origin. One that looks straight down has -Z at the top, like a map.
pub fn looking(forward: DVec3) -> DMat4 {
    let up = if forward.y.abs() > 1.0 - 1e-9 { DVec3::NEG_Z } else { DVec3::Y };
    view::look_to_mat4(DVec3::ZERO, forward, up)
}
