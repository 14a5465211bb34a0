/// Why a mesh, a target, a setting or the device cannot be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// A part's vertices or indices do not fit in one of the device's buffers.
    #[error("the mesh of variety {variety:?} needs a buffer of {bytes} bytes, and the device allows {limit}")]
    MeshTooLarge {
        /// The variety's name.
        variety: String,
        /// The size of the buffer.
        bytes: u64,
        /// The device's `max_buffer_size`.
        limit: u64,
    },
    /// A texture is damaged, or the textures are too large to decode.
    #[error(transparent)]
    Texture(#[from] sward_mesh::MeshError),
    /// The device cannot run a [`GpuDrawList`](crate::GpuDrawList).
    #[error("the device has no compute shaders with four storage buffers; a DrawList needs none")]
    NoCompute,
    /// A setting is out of range.
    #[error("{field} is {value}, but must be {expected}")]
    Setting {
        /// The field's name.
        field: &'static str,
        /// What it held.
        value: String,
        /// What it may hold.
        expected: &'static str,
    },
}

impl RenderError {
    pub(crate) fn unless(
        ok: bool,
        field: &'static str,
        value: impl std::fmt::Debug,
        expected: &'static str,
    ) -> Result<(), Self> {
        if ok { Ok(()) } else { Err(Self::Setting { field, value: format!("{value:?}"), expected }) }
    }
}
