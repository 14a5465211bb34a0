//! `user = { color = [r, g, b] }` on a variety, which lets one mesh serve as several plants.

use std::sync::Arc;

use sward_mesh::{Mesh, MeshError, Part};
use sward_runtime::Variety;

/// Multiplies the mesh's colour by the variety's: only the petals, where it has a material named `petal`.
pub fn tinted(mesh: &Arc<Mesh>, variety: &Variety) -> Result<Arc<Mesh>, MeshError> {
    let Some(color) = tint_of(variety) else { return Ok(mesh.clone()) };
    let is_petal = |part: &Part| part.material().name == "petal";
    let has_petals = mesh.parts().iter().any(is_petal);
    let parts = mesh.parts().iter().map(|part| {
        let mut material = part.material().clone();
        if is_petal(part) || !has_petals {
            material.base_color.iter_mut().zip(color).for_each(|(channel, factor)| *channel *= factor);
        }
        Part::new(part.vertices().to_vec(), part.indices().to_vec(), material)
    });
    Ok(Arc::new(Mesh::new(parts.collect::<Result<_, _>>()?)))
}

/// Accepts what sward-files does, which tints its maps and has a note for any other value.
fn tint_of(variety: &Variety) -> Option<[f32; 3]> {
    let color: [f32; 3] = serde_json::from_value(variety.user["color"].clone()).ok()?;
    color.iter().all(|factor| (0.0..f32::INFINITY).contains(factor)).then_some(color)
}

#[cfg(test)]
mod tests {
    use sward_files::Scene;

    use super::*;

    #[test]
    fn a_colour_either_tints_or_gets_a_note() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.toml");
        std::fs::write(folder.path().join("flat.r16"), [0; 2 * 9 * 9]).unwrap();
        let start =
            "[terrain]\nheightmap = 'flat.r16'\nheight_range = [0, 1]\n[[foliage_variety]]\nname = 'a'";
        let bad = ["[1, 0]", "[1, 0, 0, 1]", "[1, 'x', 0]", "[-1, 0, 0]", "[1e300, 0, 0]", "'red'"];
        for (color, tint) in
            bad.map(|color| (color, None)).into_iter().chain([("[2, 0.5, 0]", Some([2.0, 0.5, 0.0]))])
        {
            std::fs::write(&path, format!("{start}\nuser.color = {color}")).unwrap();
            let scene = Scene::load(&path).unwrap();
            assert_eq!(tint_of(&scene.world.flora().foliage[0]), tint, "{color}");
            assert_eq!(scene.notes.iter().any(|note| note.contains("user.color")), tint.is_none(), "{color}");
        }
    }
}
