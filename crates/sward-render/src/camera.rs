use glam::{DMat3, DVec3, DVec4, Mat4, Vec4};
use sward_runtime::frustum_planes;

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

    /// The distance scale as culling takes it.
    pub(crate) fn scale(&self) -> f32 {
        if self.distance_scale > 0.0 { self.distance_scale.min(1e12) } else { 0.0 }
    }

    /// The planes to cull by, in metres from the eye. Each has a unit normal, or none if it keeps everything.
    fn planes_from_eye(&self) -> [DVec4; 6] {
        if !self.frustum_culling {
            return [DVec4::W; 6];
        }
        frustum_planes(self.view_projection.map(|column| column.map(f64::from))).map(DVec4::from)
    }

    /// The same planes in the world, each moved out by `margin` metres.
    pub(crate) fn planes(&self, margin: f64) -> [[f64; 4]; 6] {
        let eye = DVec3::from(self.eye);
        self.planes_from_eye().map(|plane| plane.with_w(plane.w - plane.truncate().dot(eye) + margin).into())
    }

    /// `viewpoint` in `frame.wgsl`. For a shadow cascade it is the sun, and not the eye.
    pub(crate) fn viewpoint(&self, reversed_z: bool) -> Vec4 {
        let matrix = Mat4::from_cols_array_2d(&self.view_projection).as_dmat4();
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| matrix.row(row));
        if w.truncate() == DVec3::ZERO {
            let along = x.truncate().cross(y.truncate()).normalize_or(DVec3::Y);
            let comes_nearer = (along.dot(z.truncate()) > 0.0) == reversed_z;
            return (if comes_nearer { along } else { -along }).extend(0.0).as_vec4();
        }
        // The rays meet where x, y and w are all zero.
        let rows = DMat3::from_cols(x.truncate(), y.truncate(), w.truncate()).transpose();
        (rows.inverse() * -DVec3::new(x.w, y.w, w.w)).extend(1.0).as_vec4()
    }
}
