//! Deciding a whole box at once, so that a caller with many trees need not look into most of them.

use crate::bounds::{least, most};
use crate::{Distances, View};

/// Metres. A box counts as this much larger, which is more than rounding can move it against [`crate::Tree::cull`].
const MARGIN: f64 = 0.01;

/// What a view makes of all the instances in a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Sight {
    /// None is drawn.
    Hidden,
    /// Every one is drawn, and all at the same LOD.
    Whole {
        /// That LOD; 0 is the finest.
        lod: usize,
    },
    /// They may differ, so look closer.
    Mixed,
}

impl View<'_> {
    /// Decides a box in world space, given as its least and its greatest corner. Unless the answer is
    /// [`Sight::Mixed`], [`Tree::cull`](crate::Tree::cull) gives the same for every tree inside the box.
    #[inline]
    #[doc(hidden)]
    pub fn sight(&self, [min, max]: &[[f64; 3]; 2], distances: &Distances) -> Sight {
        let (min, max) = (min.map(|at| at - MARGIN), max.map(|at| at + MARGIN));
        let (mut near, mut far) = (0.0, 0.0);
        for (axis, eye) in self.eye().into_iter().enumerate() {
            let (below, above) = (min[axis] - eye, eye - max[axis]);
            near += most(most(below, above), 0.0).powi(2);
            far += least(below, above).powi(2);
        }
        let [near, far] = [near, far].map(|squared: f64| squared.sqrt() * self.distance_scale());
        if distances.hides(0, near) {
            return Sight::Hidden;
        }

        let mut is_inside = true;
        for plane in self.planes() {
            let (mut outermost, mut innermost) = (plane[3], plane[3]);
            for axis in 0..3 {
                let (low, high) = (plane[axis] * min[axis], plane[axis] * max[axis]);
                outermost += least(low, high);
                innermost += most(low, high);
            }
            if innermost < 0.0 {
                return Sight::Hidden;
            }
            is_inside &= outermost >= 0.0;
        }

        let lod = distances.lod_at(near);
        let is_alike = distances.lod.get(lod).is_none_or(|&next| far < f64::from(next));
        if is_inside && is_alike && far < distances.thinned_from() {
            Sight::Whole { lod }
        } else {
            Sight::Mixed
        }
    }
}
