//! What an expression depends on besides the tiles at hand.

use std::collections::BTreeMap;
use std::sync::Arc;

use sward_terrain::{Rect, Terrain};

use super::program::{Memory, Outline};

pub(super) type Outlines = BTreeMap<Arc<str>, Outline>;

/// Where a terrain ends and where its paths run, for masks that are expressions.
///
/// It also keeps up to 32 MB of what has been worked out, so that a named mask serves every mask that uses it. That is
/// held under the tiles' versions, so it is never stale. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Surroundings {
    extent: Option<Rect>,
    pub(super) paths: Arc<Outlines>,
    pub(super) memory: Arc<Memory>,
}

impl Surroundings {
    /// Sets the quads of the whole terrain, for drawing from only some of its tiles. For an endless one, give
    /// [`Rect::ALL`]. The default is the extent of the tiles that are drawn from.
    #[must_use]
    pub fn with_extent(self, extent: Rect) -> Self {
        Self { extent: Some(extent), ..self }
    }

    /// Replaces the paths, each a name and the world x and z of its corners. A path that is missing is far from everything.
    #[must_use]
    pub fn with_paths<'a>(self, paths: impl IntoIterator<Item = (&'a str, Vec<[f64; 2]>)>) -> Self {
        let paths = paths.into_iter().map(|(name, corners)| (name.into(), Outline::new(corners)));
        Self { paths: Arc::new(paths.collect()), ..self }
    }

    /// The corners of a path.
    #[doc(hidden)]
    pub fn path(&self, name: &str) -> Option<&[[f64; 2]]> {
        self.paths.get(name).map(Outline::corners)
    }

    /// How many times a named mask has been worked out on a patch of ground, by this or by a clone.
    #[doc(hidden)]
    pub fn named_masks_worked_out(&self) -> u64 {
        self.memory.named_masks_worked_out()
    }

    pub(super) fn extent(&self, terrain: &Terrain) -> Rect {
        self.extent
            .or(terrain.extent())
            .and_then(|extent| extent.intersection(Rect::ALL))
            .unwrap_or(Rect::EMPTY)
    }
}
