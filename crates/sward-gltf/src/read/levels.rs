//! Levels of detail in one file, told apart by their names.

use std::collections::BTreeMap;

use sward_mesh::{Mesh, Part};

use super::Result;
use super::shape::Size;

/// The number in a name such as `tree_LOD1`, `Tree.lod1.003`, `tree_LOD1_leaves`, `TreeLOD1` or `tree_LOD_1`.
pub fn named(name: &str) -> Option<u32> {
    name.to_ascii_lowercase().rmatch_indices("lod").find_map(|(at, _)| {
        let (before, word) = name.split_at(at);
        // A capital starts a word in `TreeLOD1`, but `clod1` and `CLOD1` are lumps of earth.
        let is_inside =
            |last: char| last.is_ascii_uppercase() || last.is_ascii_alphanumeric() && word.starts_with('l');
        let rest = word[3..].strip_prefix(['_', ' ']).unwrap_or(&word[3..]);
        let after = rest.trim_start_matches(|character: char| character.is_ascii_digit());
        if before.ends_with(is_inside) || after.starts_with(|next: char| next.is_ascii_alphabetic()) {
            return None;
        }
        rest[..rest.len() - after.len()].parse().ok()
    })
}

/// The finest level and the others, in the order of their numbers. A part with no number is in all of them.
pub fn gather(parts: Vec<(Option<u32>, Part)>) -> Result<(Mesh, Vec<Mesh>)> {
    let mut levels: BTreeMap<u32, Vec<Part>> =
        parts.iter().filter_map(|(level, _)| Some(((*level)?, Vec::new()))).collect();
    if levels.len() < 2 {
        if parts.is_empty() {
            return Err("it has no triangles".into());
        }
        return Ok((Mesh::new(parts.into_iter().map(|(_, part)| part).collect()), Vec::new()));
    }
    let mut size = Size::default();
    for (level, part) in &parts {
        let copies = if level.is_some() { 1 } else { levels.len() };
        size.add(part.vertices().len(), part.indices().len() / 3, copies)?;
    }
    for (level, part) in parts {
        match level {
            Some(level) => levels.entry(level).or_default().push(part),
            None => levels.values_mut().for_each(|parts| parts.push(part.clone())),
        }
    }
    let mut meshes: Vec<Mesh> = levels.into_values().map(Mesh::new).collect();
    Ok((meshes.remove(0), meshes))
}
