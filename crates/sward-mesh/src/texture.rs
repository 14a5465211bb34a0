use std::collections::HashSet;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use crate::{Mesh, MeshError};

/// The most bytes of pixels that [`decode_textures`] gives memory to: 2 GiB.
pub const MAX_TEXTURE_BYTES: u64 = 2 << 30;

/// An image of four bytes to a pixel: sRGB colour and straight alpha, top row first.
///
/// One that came from a file is decoded when its pixels are first asked for, and then keeps them.
#[derive(Clone, PartialEq, Eq)]
pub struct Texture {
    width: u32,
    height: u32,
    pixels: Pixels,
}

#[derive(Clone)]
enum Pixels {
    Plain(Vec<u8>),
    Deferred(Arc<Deferred>),
}

struct Deferred {
    name: String,
    encoded: Arc<[u8]>,
    decode: fn(&[u8]) -> Result<Vec<u8>, String>,
    length: usize,
    decoded: OnceLock<Result<Vec<u8>, String>>,
    /// What stands in for pixels that cannot be decoded.
    white: OnceLock<Vec<u8>>,
}

impl Texture {
    /// Checks that `pixels` fills `width` × `height`, and that neither is zero.
    pub fn new(width: u32, height: u32, pixels: Vec<u8>) -> Result<Self, MeshError> {
        if length_of(width, height) != Some(pixels.len()) {
            return Err(MeshError::TextureSize { width, height, bytes: pixels.len() });
        }
        Ok(Self { width, height, pixels: Pixels::Plain(pixels) })
    }

    /// A texture whose pixels `decode` makes of `encoded`, once and only if they are needed.
    ///
    /// `name` says in an error where the image came from.
    pub fn deferred(
        name: impl Into<String>,
        [width, height]: [u32; 2],
        encoded: Arc<[u8]>,
        decode: fn(&[u8]) -> Result<Vec<u8>, String>,
    ) -> Result<Self, MeshError> {
        let length = length_of(width, height);
        let length = length.ok_or(MeshError::TextureSize { width, height, bytes: encoded.len() })?;
        let deferred = Deferred {
            name: name.into(),
            encoded,
            decode,
            length,
            decoded: OnceLock::new(),
            white: OnceLock::new(),
        };
        Ok(Self { width, height, pixels: Pixels::Deferred(Arc::new(deferred)) })
    }

    /// Pixels in a row.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Rows of pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The RGBA bytes, with no padding between rows. They are white if [decoding](Self::decode) fails.
    pub fn pixels(&self) -> &[u8] {
        self.pixels.get()
    }

    /// The same as [`pixels`](Self::pixels), but it fails if the image turns out to be damaged.
    pub fn decode(&self) -> Result<&[u8], MeshError> {
        match &self.pixels {
            Pixels::Plain(pixels) => Ok(pixels),
            Pixels::Deferred(deferred) => deferred.get().map_err(|cause| MeshError::DamagedTexture {
                name: deferred.name.clone(),
                cause: cause.into(),
            }),
        }
    }
}

/// Takes the size and a few hundred pixels, so that a large texture is as quick to look up as a small one.
impl Hash for Texture {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let pixels = self.pixels().as_chunks::<4>().0;
        [self.width, self.height].hash(state);
        // An odd step does not fall into the columns of a texture whose width is a power of two.
        pixels.iter().step_by((pixels.len() / 256) | 1).for_each(|pixel| state.write(pixel));
    }
}

fn length_of(width: u32, height: u32) -> Option<usize> {
    (width as usize).checked_mul(height as usize)?.checked_mul(4).filter(|&length| length > 0)
}

impl Pixels {
    fn get(&self) -> &[u8] {
        match self {
            Self::Plain(pixels) => pixels,
            Self::Deferred(deferred) => {
                deferred.get().unwrap_or_else(|_| deferred.white.get_or_init(|| vec![255; deferred.length]))
            }
        }
    }
}

impl PartialEq for Pixels {
    fn eq(&self, other: &Self) -> bool {
        let same_file =
            matches!((self, other), (Self::Deferred(a), Self::Deferred(b)) if a.encoded == b.encoded);
        same_file || self.get() == other.get()
    }
}

impl Eq for Pixels {}

impl Deferred {
    fn get(&self) -> Result<&[u8], &str> {
        let decoded = self.decoded.get_or_init(|| {
            let pixels = Some((self.decode)(&self.encoded)?).filter(|pixels| pixels.len() == self.length);
            pixels.ok_or_else(|| "its size is not the one in its header".into())
        });
        decoded.as_deref().map_err(String::as_str)
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Texture({} × {})", self.width, self.height)
    }
}

/// Fails if the meshes' [deferred](Texture::deferred) textures would take more than [`MAX_TEXTURE_BYTES`]
/// together. It decodes none of them, and counts a shared one once.
#[doc(hidden)]
pub fn check_textures<'a>(meshes: impl IntoIterator<Item = &'a Mesh>) -> Result<(), MeshError> {
    let mut seen = HashSet::new();
    let mut bytes = 0_u64;
    for texture in textures_of(meshes) {
        if let Pixels::Deferred(deferred) = &texture.pixels
            && seen.insert(Arc::as_ptr(deferred))
        {
            bytes = bytes.saturating_add(deferred.length as u64);
        }
    }
    if bytes > MAX_TEXTURE_BYTES { Err(MeshError::TexturesTooLarge { bytes }) } else { Ok(()) }
}

/// Decodes the meshes' textures. It fails if one is damaged, or if together they would pass [`MAX_TEXTURE_BYTES`].
pub fn decode_textures<'a>(meshes: impl IntoIterator<Item = &'a Mesh>) -> Result<(), MeshError> {
    let meshes: Vec<&Mesh> = meshes.into_iter().collect();
    check_textures(meshes.iter().copied())?;
    textures_of(meshes).try_for_each(|texture| texture.decode().map(drop))
}

/// Looks through a mesh once, however many varieties share it.
fn textures_of<'a>(meshes: impl IntoIterator<Item = &'a Mesh>) -> impl Iterator<Item = &'a Texture> {
    let mut seen = HashSet::new();
    let distinct = meshes.into_iter().filter(move |&mesh| seen.insert(std::ptr::from_ref(mesh)));
    distinct.flat_map(Mesh::parts).filter_map(|part| part.material().texture.as_deref())
}
