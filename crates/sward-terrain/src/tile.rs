use std::fmt;
use std::sync::{Arc, Weak};

use crate::error::check_length;
use crate::{Change, Layout, Rect, TerrainError};

/// The textures that the components of one square share: heights, a texture for each painted layer, and
/// holes. Cheap to clone, and each texture is copied only when it is written.
///
/// A tile covers any rectangle inside its square, edge samples included. Slices are row-major, unpadded.
///
/// ```
/// use sward_terrain::{Layout, Rect, TerrainSettings, Tile};
///
/// let mut settings = TerrainSettings::default();
/// settings.layers = vec!["lush".into()];
/// let layout = Layout::new(settings)?;
/// let tile = Tile::new(&layout, Rect::new([-2, 0], [0, 1]), &[0, 1, 2, 3, 4, 5])?
///     .with_layer(0, &[255; 6])?
///     .with_quad_holes(&[true, false])?;
/// assert_eq!(tile.index(), [-1, 0]);
/// assert!(tile.is_hole([-2, 0]));
/// # Ok::<(), sward_terrain::TerrainError>(())
/// ```
#[derive(Clone)]
pub struct Tile(Arc<Textures>);

/// Recognises a tile and its clones until they are edited. It holds none of their textures.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct TileVersion(Weak<Textures>);

impl TileVersion {
    /// Whether the tile is the one that this was taken from, or a clone of that, with no edit since.
    #[inline]
    pub fn is_of(&self, tile: &Tile) -> bool {
        // An edit moves the textures' list to a new address, and the weak pointer keeps the old one from being used again.
        std::ptr::eq(self.0.as_ptr(), Arc::as_ptr(&tile.0))
    }
}

#[derive(Clone)]
struct Textures {
    layout: Layout,
    rect: Rect,
    heights: Arc<[u16]>,
    /// `None` is all zero.
    layers: Box<[Option<Arc<[u8]>>]>,
    /// One bit for each quad. `None` is all ground.
    holes: Option<Arc<[u8]>>,
}

impl Tile {
    /// A tile with one height for each sample of `rect`, no paint and no holes.
    pub fn new(layout: &Layout, rect: Rect, heights: &[u16]) -> Result<Self, TerrainError> {
        rect.check()?;
        if rect.is_empty() {
            return Err(TerrainError::invalid("rect", rect, "a tile needs at least one quad"));
        }
        let square = layout.tile_rect(layout.tile_of(rect.min));
        if square.intersection(rect) != Some(rect) {
            return Err(TerrainError::invalid(
                "rect",
                rect,
                format!("a tile must stay in its square, {square}"),
            ));
        }
        check_length("heights", rect, rect.sample_count(1), heights.len())?;
        Ok(Self::from_texture(layout, rect, heights.into()))
    }

    pub(crate) fn from_texture(layout: &Layout, rect: Rect, heights: Arc<[u16]>) -> Self {
        let layers = vec![None; layout.settings().layers.len()].into();
        Self(Arc::new(Textures { layout: layout.clone(), rect, heights, layers, holes: None }))
    }

    /// Sets a layer from one weight for each sample at the layout's detail: see [`Rect::samples`].
    pub fn with_layer(mut self, layer: usize, weights: &[u8]) -> Result<Self, TerrainError> {
        self.layout().check_layer(layer)?;
        let samples = self.rect().sample_count(self.layout().settings().detail);
        check_length("weights", self.rect(), samples, weights.len())?;
        let painted = weights.iter().any(|&weight| weight != 0);
        Arc::make_mut(&mut self.0).layers[layer] = painted.then(|| weights.into());
        Ok(self)
    }

    /// The same textures under a layout that differs only in its layers, which are matched by name.
    pub(crate) fn with_layout(&self, layout: &Layout) -> Self {
        let own = |name: &String| self.0.layers[self.layout().layer(name)?].clone();
        let layers = layout.settings().layers.iter().map(own).collect();
        Self(Arc::new(Textures { layout: layout.clone(), layers, ..(*self.0).clone() }))
    }

    /// Sets the holes from one flag for each sample. A quad that touches a hole sample is a hole.
    pub fn with_holes(self, samples: &[bool]) -> Result<Self, TerrainError> {
        let rect = self.rect();
        check_length("holes", rect, rect.sample_count(1), samples.len())?;
        let quads: Vec<bool> = rect.each().map(|quad| touches_hole(rect, samples, quad)).collect();
        self.with_quad_holes(&quads)
    }

    /// Sets the holes from one flag for each quad.
    pub fn with_quad_holes(mut self, quads: &[bool]) -> Result<Self, TerrainError> {
        check_length("holes", self.rect(), self.rect().quad_count(), quads.len())?;
        let pack = |flags: &[bool]| flags.iter().rev().fold(0, |byte, &hole| byte << 1 | u8::from(hole));
        Arc::make_mut(&mut self.0).holes = quads.contains(&true).then(|| quads.chunks(8).map(pack).collect());
        Ok(self)
    }

    /// The layout that it was made for.
    #[inline]
    pub fn layout(&self) -> &Layout {
        &self.0.layout
    }

    /// Which tile of the layout it is.
    pub fn index(&self) -> [i32; 2] {
        self.layout().tile_of(self.rect().min)
    }

    /// The quads that it covers.
    #[inline]
    pub fn rect(&self) -> Rect {
        self.0.rect
    }

    /// One height for each sample.
    #[inline]
    pub fn heights(&self) -> &[u16] {
        &self.0.heights
    }

    /// A layer's weights at the layout's detail, or `None` if it was never painted here and so is zero.
    #[inline]
    pub fn layer(&self, layer: usize) -> Option<&[u8]> {
        self.0.layers.get(layer)?.as_deref()
    }

    /// One bit for each quad, row-major, lowest bit first, with no padding between rows. `None` if the
    /// tile never had a hole.
    #[inline]
    pub fn holes(&self) -> Option<&[u8]> {
        self.0.holes.as_deref()
    }

    /// Whether the tile has no ground at this quad, because it is a hole or lies outside.
    #[inline]
    pub fn is_hole(&self, quad: [i32; 2]) -> bool {
        !self.rect().contains(quad)
            || self.holes().is_some_and(|bits| {
                let bit = self.rect().quad_index(quad);
                bits[bit / 8] >> (bit % 8) & 1 == 1
            })
    }

    /// The size of its textures, whether or not a clone shares them.
    pub fn bytes(&self) -> usize {
        let others = self.0.layers.iter().chain([&self.0.holes]).flatten();
        size_of_val(self.heights()) + others.map(|texture| texture.len()).sum::<usize>()
    }

    /// Whether one is a clone of the other with no edit since, which makes them equal without a look.
    pub fn ptr_eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// A token under which to keep what has been worked out from it.
    #[doc(hidden)]
    pub fn version(&self) -> TileVersion {
        TileVersion(Arc::downgrade(&self.0))
    }

    pub(crate) fn heights_mut(&mut self) -> &mut [u16] {
        Arc::make_mut(&mut Arc::make_mut(&mut self.0).heights)
    }

    pub(crate) fn layer_mut(&mut self, layer: usize) -> &mut [u8] {
        let samples = self.rect().sample_count(self.layout().settings().detail) as usize;
        Arc::make_mut(Arc::make_mut(&mut self.0).layers[layer].get_or_insert_with(|| zeros(samples)))
    }

    pub(crate) fn toggle_hole(&mut self, quad: [i32; 2]) {
        let (bit, bytes) = (self.rect().quad_index(quad), self.rect().quad_count().div_ceil(8) as usize);
        let bits = Arc::make_mut(&mut self.0).holes.get_or_insert_with(|| zeros(bytes));
        Arc::make_mut(bits)[bit / 8] ^= 1 << (bit % 8);
    }
}

impl fmt::Debug for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tile").field("rect", &self.rect()).field("bytes", &self.bytes()).finish()
    }
}

fn zeros(count: usize) -> Arc<[u8]> {
    std::iter::repeat_n(0, count).collect()
}

/// Whether a corner of `quad` is flagged in `samples`, which cover `rect`.
pub(crate) fn touches_hole(rect: Rect, samples: &[bool], [x, z]: [i32; 2]) -> bool {
    let given = Rect::new(rect.min, rect.max.map(|last| last + 1));
    [[x, z], [x + 1, z], [x, z + 1], [x + 1, z + 1]]
        .into_iter()
        .any(|corner| given.contains(corner) && samples[rect.sample_index(corner)])
}

/// One kind of a tile's sample textures, so that heights and weights share their reading and editing.
pub(crate) trait Texture: Copy {
    type Sample: Copy + Default + PartialEq;

    fn detail(self, layout: &Layout) -> u32;
    /// `None` is all zero.
    fn of(self, tile: &Tile) -> Option<&[Self::Sample]>;
    fn of_mut(self, tile: &mut Tile) -> &mut [Self::Sample];
    /// The change in which this texture differs over `quads`.
    fn change(self, quads: Rect) -> Change;
}

#[derive(Clone, Copy)]
pub(crate) struct Heights;

#[derive(Clone, Copy)]
pub(crate) struct Weights(pub usize);

impl Texture for Heights {
    type Sample = u16;

    fn detail(self, _: &Layout) -> u32 {
        1
    }

    fn of(self, tile: &Tile) -> Option<&[u16]> {
        Some(tile.heights())
    }

    fn of_mut(self, tile: &mut Tile) -> &mut [u16] {
        tile.heights_mut()
    }

    fn change(self, quads: Rect) -> Change {
        Change::of_heights(quads)
    }
}

impl Texture for Weights {
    type Sample = u8;

    fn detail(self, layout: &Layout) -> u32 {
        layout.settings().detail
    }

    fn of(self, tile: &Tile) -> Option<&[u8]> {
        tile.layer(self.0)
    }

    fn of_mut(self, tile: &mut Tile) -> &mut [u8] {
        tile.layer_mut(self.0)
    }

    fn change(self, quads: Rect) -> Change {
        Change::of_layer(self.0, quads)
    }
}
