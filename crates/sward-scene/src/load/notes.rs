//! Notes on settings that are valid but most likely a slip.

use std::collections::{HashMap, HashSet};

use sward_raster::as_typed;
use sward_runtime::{Flora, Foliage, YawFrom};

use crate::tint_of;

pub fn idle_settings(flora: &Flora) -> Vec<String> {
    let mut notes = Vec::new();
    for grass in flora.grass.iter().filter(|grass| grass.varieties.is_empty()) {
        notes.push(format!("grass type {:?} has no [[grass.variety]], so it grows nothing", grass.name));
    }
    let grown = || flora.grass.iter().flat_map(|grass| &grass.varieties);
    let mut sharers: HashMap<&str, usize> = HashMap::new();
    for variety in grown() {
        *sharers.entry(variety.lattice_name()).or_default() += 1;
    }
    for variety in grown().filter(|variety| variety.share != 1.0 && variety.share != 0.0) {
        let lattice = variety.lattice_name();
        if sharers[lattice] == 1 {
            notes.push(format!(
                "variety {:?} is alone on the lattice {lattice:?}, so its `share` does nothing; `amount` thins",
                variety.name
            ));
        }
    }
    for variety in grown() {
        let placement = &variety.placement;
        if placement.yaw_from != YawFrom::East && placement.random_yaw && placement.yaw.is_none() {
            notes.push(format!(
                "variety {:?} has a random yaw, so its `yaw_from` does nothing; give it `yaw = 0`",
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

/// Notes on names that decide where plants grow, and that would be other bytes if someone typed them again.
pub fn lookalike_names(flora: &Flora) -> Vec<String> {
    let mut notes = Vec::new();
    let mut check = |what: &str, name: &str| {
        let typed = as_typed(name);
        if typed != name {
            notes.push(format!(
                "{what} {name:?} looks like {typed:?}, but has {}; \
                 the two names grow different plants, so retype it only if they may move",
                oddity(name)
            ));
        }
    };
    for grass in &flora.grass {
        if grass.mask.noise.is_some()
            || grass.mask.expression.as_ref().is_some_and(|text| text.contains("noise"))
        {
            check("grass type", &grass.name);
        }
        for variety in &grass.varieties {
            check(if variety.lattice.is_some() { "lattice" } else { "variety" }, variety.lattice_name());
        }
    }
    notes
}

/// What sets a name apart from the one that it looks like.
fn oddity(name: &str) -> &'static str {
    let typed_alone = || name.chars().map(|c| (c, as_typed(&c.to_string())));
    if typed_alone().any(|(c, typed)| c != ' ' && typed == " ") {
        "a no-break space"
    } else if typed_alone().any(|(_, typed)| typed.is_empty()) {
        "an invisible character"
    } else {
        "another Unicode form"
    }
}

/// Notes on hand-placed plants whose variety the scene lacks.
pub fn idle_foliage(flora: &Flora, foliage: &Foliage) -> Vec<String> {
    let mut notes = Vec::new();
    let known: HashSet<&str> = flora.foliage.iter().map(|variety| variety.name.as_str()).collect();
    for name in foliage.varieties() {
        if !known.contains(name) {
            notes.push(format!(
                "the foliage file has {} plants of {name:?}, which is no [[foliage_variety]]; \
                 they are kept, but do not appear",
                foliage.len(name)
            ));
        }
    }
    notes
}
