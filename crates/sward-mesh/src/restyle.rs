//! Copies of a mesh that differ in their colours, or in how their triangles are grouped.

use std::collections::HashMap;
use std::sync::Arc;

use crate::{Mesh, Part};

impl Mesh {
    /// The mesh with its linear colour multiplied by `color`. If it has a material named `petal`, only that changes.
    pub fn tinted(&self, color: [f32; 3]) -> Self {
        let is_petal = |part: &Part| part.material.name == "petal";
        let has_petals = self.parts.iter().any(is_petal);
        let mut mesh = self.clone();
        for part in mesh.parts.iter_mut().filter(|part| !has_petals || is_petal(part)) {
            part.material.base_color.iter_mut().zip(color).for_each(|(channel, factor)| *channel *= factor);
        }
        mesh
    }

    /// The mesh with every vertex white and opaque.
    #[doc(hidden)]
    pub fn without_vertex_colors(&self) -> Self {
        let mut mesh = self.clone();
        mesh.parts.iter_mut().flat_map(|part| &mut part.vertices).for_each(|vertex| vertex.color = [1.0; 4]);
        mesh
    }

    /// The same triangles with one part for each material, which takes fewer draws.
    pub fn merged(&self) -> Self {
        let mut parts: Vec<Part> = Vec::new();
        let mut places = HashMap::new();
        for part in &self.parts {
            let material = &part.material;
            let key = (
                &material.name,
                material.base_color.map(f32::to_bits),
                material.texture.as_ref().map(Arc::as_ptr),
                material.alpha_cutoff.map(f32::to_bits),
                material.double_sided,
            );
            let place = *places.entry(key).or_insert(parts.len());
            match parts.get_mut(place) {
                Some(whole) => {
                    let first = whole.vertices.len() as u32;
                    whole.vertices.extend(&part.vertices);
                    whole.indices.extend(part.indices.iter().map(|index| first + index));
                }
                None => parts.push(part.clone()),
            }
        }
        Self::new(parts)
    }
}
