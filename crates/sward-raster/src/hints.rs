/// What the caller says about an image that its file cannot say itself. A hint that a header contradicts is an
/// error.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Hints {
    /// The width and height of a headerless file. Default: the square that its length fits.
    pub size: Option<[usize; 2]>,
    /// The bits in a sample of a headerless file: 8, 16, or 32 for floats. Default: from its extension or length.
    pub bits: Option<u8>,
    /// Whether a headerless file is big-endian. Default: only a `.hgt` is.
    pub big_endian: Option<bool>,
    /// Whether neighbours in a tile set repeat their edge samples. Default: judged from the seams.
    pub shared_edges: Option<bool>,
    /// Whether the tiles with the lowest `{y}` are the last rows. Default false.
    pub bottom_up: Option<bool>,
}
