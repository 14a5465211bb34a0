//! Where culling looks from.

/// A convex volume to keep, and a point to measure distances from, both in world space.
///
/// The two are separate so that a shadow cascade can pass its own planes with the camera's eye, and get the
/// same plants at the same LOD as the camera does.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    planes: &'a [[f64; 4]],
    eye: [f64; 3],
    distance_scale: f64,
}

impl<'a> View<'a> {
    /// A point is inside the plane `[a, b, c, d]` where `a·x + b·y + c·z + d >= 0`. There may be any number of
    /// planes, or none, and they need not be normalised.
    pub fn new(planes: &'a [[f64; 4]], eye: [f64; 3]) -> Self {
        Self { planes, eye, distance_scale: 1.0 }
    }

    /// Multiplies every distance that is measured from the eye. A lens that magnifies twice passes 0.5, and
    /// keeps detail twice as far. A negative or NaN scale counts as 0, which keeps everything at the finest LOD.
    #[must_use]
    pub fn with_distance_scale(self, scale: f64) -> Self {
        Self { distance_scale: if scale > 0.0 { scale.min(f64::MAX) } else { 0.0 }, ..self }
    }

    /// The planes that bound what is seen.
    pub fn planes(&self) -> &'a [[f64; 4]] {
        self.planes
    }

    /// The point that distances are measured from.
    pub fn eye(&self) -> [f64; 3] {
        self.eye
    }

    /// The factor on measured distances; 1 unless set.
    pub fn distance_scale(&self) -> f64 {
        self.distance_scale
    }
}

/// The six planes of a view-projection matrix that is given by columns, with unit normals that point inwards.
///
/// Depth runs from 0 to 1, as in wgpu, Vulkan, Direct3D and Metal, and may be reversed. A far plane at infinity
/// comes out as a plane that keeps everything.
pub fn frustum_planes(view_projection: [[f64; 4]; 4]) -> [[f64; 4]; 6] {
    let plane = |of_column: fn([f64; 4]) -> f64| {
        let plane = view_projection.map(of_column);
        let length = plane[..3].iter().map(|term| term * term).sum::<f64>().sqrt();
        if length > 0.0 { plane.map(|term| term / length) } else { [0.0, 0.0, 0.0, 1.0] }
    };
    [
        plane(|[x, _, _, w]| w + x),
        plane(|[x, _, _, w]| w - x),
        plane(|[_, y, _, w]| w + y),
        plane(|[_, y, _, w]| w - y),
        plane(|[_, _, z, _]| z),
        plane(|[_, _, z, w]| w - z),
    ]
}
