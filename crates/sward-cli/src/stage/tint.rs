//! `user = { color = [r, g, b] }` on a variety, which lets one mesh serve as several plants.

use std::sync::Arc;

use sward_files::tint_of;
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
