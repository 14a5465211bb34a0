use crate::{Layout, Rect};

const WORDS: usize = Layout::MAX_LAYERS / 64;

/// What an edit changed, and so what must be grown again. The default is no change.
///
/// A host that edits its own terrain makes one with [`Change::everything`], or more finely with
/// [`Change::of_heights`], [`Change::of_layer`] and [`Change::of_holes`]. Each takes quads: a changed
/// sample changes all four around it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Change {
    quads: Rect,
    heights: bool,
    holes: bool,
    layers: [u64; WORDS],
    clamped: bool,
}

impl Change {
    /// Anything may have changed in these quads.
    pub fn everything(quads: Rect) -> Self {
        Self { heights: true, holes: true, layers: [u64::MAX; WORDS], ..Self::default() }.over(quads)
    }

    /// The heights of these quads changed.
    pub fn of_heights(quads: Rect) -> Self {
        Self { heights: true, ..Self::default() }.over(quads)
    }

    /// Some of these quads became holes, or ground again.
    pub fn of_holes(quads: Rect) -> Self {
        Self { holes: true, ..Self::default() }.over(quads)
    }

    /// One layer's weights changed in these quads.
    pub fn of_layer(layer: usize, quads: Rect) -> Self {
        let mut change = Self::default();
        if let Some(word) = change.layers.get_mut(layer / 64) {
            *word = 1 << (layer % 64);
        }
        change.over(quads)
    }

    fn over(self, quads: Rect) -> Self {
        if quads.is_empty() { Self::default() } else { Self { quads, ..self } }
    }

    pub(crate) fn with_clamped(self, clamped: bool) -> Self {
        Self { clamped, ..self }
    }

    /// The least rectangle around every quad whose ground or weights differ.
    pub fn quads(&self) -> Rect {
        self.quads
    }

    /// Whether nothing differs.
    pub fn is_empty(&self) -> bool {
        self.quads.is_empty()
    }

    /// Whether any height differs.
    pub fn heights(&self) -> bool {
        self.heights
    }

    /// Whether any hole was made or filled.
    pub fn holes(&self) -> bool {
        self.holes
    }

    /// Whether any weight of this layer differs.
    pub fn has_layer(&self, layer: usize) -> bool {
        self.layers.get(layer / 64).is_some_and(|word| word >> (layer % 64) & 1 == 1)
    }

    /// Whether the edit asked for a height outside the terrain's range, and got the range's end.
    pub fn clamped(&self) -> bool {
        self.clamped
    }

    /// Widens this change to cover `other` too.
    pub fn merge(&mut self, other: Self) {
        self.quads = self.quads.union(other.quads);
        self.heights |= other.heights;
        self.holes |= other.holes;
        self.clamped |= other.clamped;
        for (word, more) in self.layers.iter_mut().zip(other.layers) {
            *word |= more;
        }
    }
}
