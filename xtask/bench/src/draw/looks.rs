//! How the open world is drawn. The Bevy plugin's benchmark includes this file too.

use crate::highlands::TREES;
use sward_mesh::Builtin;
use sward_runtime::Variety;

/// The x and z of the middle of a wood.
pub const WOOD: [f64; 2] = [1650.0, 1650.0];

/// The mesh to draw a variety with. There is no built-in stone, so the shrub stands in.
pub fn builtin(variety: &str) -> Builtin {
    match variety.split(' ').next() {
        Some("grass" | "bracken") => Builtin::Tuft,
        Some("flower") => Builtin::Flower,
        _ if TREES.contains(&variety) => Builtin::Tree,
        _ => Builtin::Shrub,
    }
}

/// For every variety that is seen farther, impostors start where the trees' last level does.
pub fn impostor(variety: &Variety) -> Option<f32> {
    const METRES: f32 = 500.0;
    variety.cull.filter(|[_, end]| *end > METRES).map(|_| METRES)
}
