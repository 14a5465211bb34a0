use crate::Encoding;

/// What the caller says about an image that its file cannot say itself. A hint that a header contradicts is an
/// error.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Hints {
    /// The width and height of a headerless file. Default: the square that its length fits.
    pub size: Option<[usize; 2]>,
    /// The bits in a sample of a headerless file: 8, 16, or 32 for floats. Default: from its extension or length.
    pub bits: Option<u8>,
    /// How many channels a headerless file interleaves. Default 1.
    pub channels: Option<usize>,
    /// Whether a headerless file is big-endian. Default: only a `.hgt` is.
    pub big_endian: Option<bool>,
    /// Whether neighbours in a tile set repeat their edge samples. Default: judged from the seams.
    pub shared_edges: Option<bool>,
    /// How many samples neighbours in a tile set share. Default: 1 or 0, as `shared_edges` is.
    pub overlap: Option<usize>,
    /// Whether the tiles with the lowest `{y}` are the last rows. Default false.
    pub bottom_up: Option<bool>,
    /// How metres are packed into red, green and blue. The image then has one channel, which holds metres.
    pub encoding: Option<Encoding>,
}
