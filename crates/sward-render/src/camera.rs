use glam::{DVec3, DVec4, Mat4};

/// Where plants are seen from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// World metres. LODs, thinning and fog are measured from here. For a shadow cascade, give the
    /// main camera's eye, so that the same plants cast shadows as are seen.
    pub eye: [f64; 3],
    /// The columns of the matrix from metres *relative to the eye* to wgpu's clip space. It is the
    /// usual view-projection matrix of a camera at the origin, and so stays exact in a large world.
    pub view_projection: [[f32; 4]; 4],
    /// Multiplies distances before they are compared with LOD and cull distances: below 1 for a
    /// zoomed lens. Default 1.
    pub distance_scale: f32,
    /// Whether plants outside the frustum are left out. The picture is the same either way. Default true.
    pub frustum_culling: bool,
}

impl Camera {
    /// A camera with any projection: perspective or orthographic, reversed or infinite.
    pub fn new(eye: [f64; 3], view_projection: [[f32; 4]; 4]) -> Self {
        Self { eye, view_projection, distance_scale: 1.0, frustum_culling: true }
    }

    /// The frustum's planes in the world, each moved out by `margin` metres.
    pub(crate) fn planes(&self, margin: f64) -> [[f64; 4]; 6] {
        let matrix = Mat4::from_cols_array_2d(&self.view_projection).as_dmat4();
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| matrix.row(row));
        [w + x, w - x, w + y, w - y, z, w - z].map(|plane: DVec4| {
            let normal = plane.truncate();
            normal.extend(plane.w - normal.dot(DVec3::from(self.eye)) + margin * normal.length()).into()
        })
    }
}
