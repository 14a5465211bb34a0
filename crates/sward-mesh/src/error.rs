use crate::MAX_TEXTURE_BYTES;

/// Why vertices, indices or pixels do not make a part or a texture.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// The indices are none, or not a multiple of three.
    #[error("{count} indices do not make a list of triangles")]
    NotTriangles {
        /// How many indices there were.
        count: usize,
    },
    /// An index names a vertex that does not exist.
    #[error("index {index} is past the last of {vertices} vertices")]
    IndexOutOfRange {
        /// The index.
        index: u32,
        /// How many vertices there were.
        vertices: usize,
    },
    /// A vertex holds a NaN or an infinity.
    #[error("vertex {vertex} holds a number that is not finite")]
    NotFinite {
        /// Which vertex.
        vertex: usize,
    },
    /// The pixels do not fill the texture, or it has no area.
    #[error("{bytes} bytes do not make an RGBA texture of {width} × {height}")]
    TextureSize {
        /// The width asked for.
        width: u32,
        /// The height asked for.
        height: u32,
        /// How many bytes there were.
        bytes: usize,
    },
    /// An image's header was sound, but its pixels are not.
    #[error("{name} cannot be decoded: {cause}")]
    #[non_exhaustive]
    DamagedTexture {
        /// Where the image came from.
        name: String,
        /// What its decoder said.
        cause: String,
    },
    /// Textures would pass [`MAX_TEXTURE_BYTES`] once they are decoded.
    #[error(
        "the textures would take {} MiB once decoded, which is past the limit of {} MiB; scale them down",
        bytes.div_ceil(1 << 20), MAX_TEXTURE_BYTES >> 20
    )]
    #[non_exhaustive]
    TexturesTooLarge {
        /// What they would take.
        bytes: u64,
    },
}
