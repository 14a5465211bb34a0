//! Follows a flora's paths as they move, and rebuilds only the ground along what has moved.

use super::{Patch, Varieties};
use crate::{Exclusion, FloraError, Path, Shape, TerrainSource, World};
use foldhash::HashSet;
use std::collections::BTreeMap;

type Corners = Vec<[f64; 2]>;

impl<S: TerrainSource> World<S> {
    /// Adds a path to the flora, or moves the one of this name. The masks and exclusions that use it are rebuilt only along
    /// the stretches that have moved. The plants on it are all rebuilt, since those after a moved point may slide.
    pub fn set_path(&mut self, name: &str, path: Path) -> Result<(), FloraError> {
        self.set_flora(self.flora.clone().with_path(name, path))
    }

    /// The flora must have been checked.
    pub(super) fn follow_paths(&mut self, before: &BTreeMap<String, Path>) {
        if *before == self.flora.paths {
            return;
        }
        let old = self.surroundings.clone();
        let outline = |path: &Path| path.outline().expect("the flora's paths were checked");
        let outlines = self.flora.paths.iter().map(|(name, path)| (name.as_str(), outline(path)));
        self.surroundings = old.clone().with_paths(outlines);
        for name in before.keys() {
            let moved = moved_stretches(old.path(name), self.surroundings.path(name));
            if !moved.is_empty() {
                self.mark_masks_along(name, &moved);
                self.move_exclusions_along(name, &moved);
            }
        }
    }

    fn mark_masks_along(&mut self, path: &str, stretches: &[Corners]) {
        let readers = self.growths().filter_map(|growth| {
            Some((Varieties::only(&growth.name), growth.lattice()?.mask.reach_from_path(path)?))
        });
        for (variety, reach) in readers.collect::<Vec<_>>() {
            self.mark_along(&variety, stretches, reach);
        }
    }

    /// Marks the plants within so many metres of some stretches.
    pub(super) fn mark_along(&mut self, varieties: &Varieties, stretches: &[Corners], reach: f64) {
        for points in stretches {
            let strip = Exclusion::new(Shape::Path { points: points.clone(), width: 2.0 * reach }, 0.0);
            // A strip may be too wide for a shape.
            let patch = strip.map_or(Patch::whole(crate::Region::ALL), |strip| Patch::under(&strip));
            self.mark_plants(varieties.clone(), patch);
        }
    }

    /// An exclusion on the flora's path of its name. If there is none, it stays where it is and follows nothing.
    pub(super) fn on_own_path(&self, exclusion: Exclusion) -> Exclusion {
        let (Some(name), Shape::Path { width, .. }) = (exclusion.path_name(), exclusion.shape()) else {
            return exclusion;
        };
        let moved = match self.flora.paths.get(name) {
            Some(path) => Exclusion::along(name, path, *width, exclusion.fade()),
            None => Exclusion::new(exclusion.shape().clone(), exclusion.fade()),
        };
        moved.expect("the path, the width and the fade were all checked")
    }
}

/// The runs of edges that one outline has and the other lacks.
fn moved_stretches(old: Option<&[[f64; 2]]>, new: Option<&[[f64; 2]]>) -> Vec<Corners> {
    let bits = |edge: &[[f64; 2]]| [edge[0], edge[1]].map(|corner| corner.map(f64::to_bits));
    let mut stretches: Vec<Corners> = Vec::new();
    for [own, other] in [[old, new], [new, old]].map(|pair| pair.map(Option::unwrap_or_default)) {
        let kept: HashSet<_> = other.windows(2).map(bits).collect();
        for edge in own.windows(2).filter(|edge| !kept.contains(&bits(edge))) {
            match stretches.last_mut() {
                Some(stretch) if stretch.last() == Some(&edge[0]) => stretch.push(edge[1]),
                _ => stretches.push(edge.to_vec()),
            }
        }
    }
    stretches
}
