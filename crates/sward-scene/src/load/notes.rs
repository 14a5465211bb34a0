//! Notes on settings that are valid but can have no effect, which is mostly a slip.

use sward_runtime::{Flora, Foliage, Variety};

use crate::tint_of;

pub fn idle_settings(flora: &Flora) -> Vec<String> {
    let mut notes = Vec::new();
    for grass in flora.grass.iter().filter(|grass| grass.varieties.is_empty()) {
        notes.push(format!("grass type {:?} has no [[grass.variety]], so it grows nothing", grass.name));
    }
    let grown = || flora.grass.iter().flat_map(|grass| &grass.varieties);
    for variety in grown().filter(|variety| variety.share != 1.0 && variety.share != 0.0) {
        let lattice = lattice_of(variety);
        if grown().filter(|other| lattice_of(other) == lattice).count() == 1 {
            notes.push(format!(
                "variety {:?} is alone on the lattice {lattice:?}, so its `share` does nothing; `amount` thins",
                variety.name
            ));
        }
    }
    for variety in flora.varieties() {
        let color = &variety.user["color"];
        if !color.is_null() && tint_of(variety).is_none() {
            notes.push(format!(
                "variety {:?} has the `user.color` {color}, which sward's pictures ignore; \
                 they take [r, g, b], each 0 or more",
                variety.name
            ));
        }
    }
    notes
}

fn lattice_of(variety: &Variety) -> &str {
    variety.lattice.as_ref().unwrap_or(&variety.name)
}

/// Notes on hand-placed plants whose variety the scene lacks.
pub fn idle_foliage(flora: &Flora, foliage: &Foliage) -> Vec<String> {
    let mut notes = Vec::new();
    for name in foliage.varieties() {
        if !flora.foliage.iter().any(|variety| variety.name == *name) {
            notes.push(format!(
                "the foliage file has {} plants of {name:?}, which is no [[foliage_variety]]; \
                 they are kept, but do not appear",
                foliage.len(name)
            ));
        }
    }
    notes
}
