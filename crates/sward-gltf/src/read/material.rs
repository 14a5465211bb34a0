//! The colour, texture and cut-out of a glTF material.

use glam::{Affine2, Vec2};
use gltf::material::AlphaMode;
use serde_json::Value;
use sward_mesh::Material;

use super::Result;
use super::resources::Resources;

const DEFAULT_CUTOFF: f32 = 0.5;

/// How a primitive's texture coordinates reach the texture.
#[derive(Default)]
pub(super) struct Mapping {
    pub set: u32,
    pub transform: Affine2,
}

pub(super) fn read(
    source: &gltf::Material<'_>,
    resources: &mut Resources<'_>,
) -> Result<(Material, Mapping)> {
    let mut material = Material::new(source.name().unwrap_or_default());
    material.double_sided = source.double_sided();
    material.alpha_cutoff = match source.alpha_mode() {
        AlphaMode::Opaque => None,
        // Plants are drawn unsorted, so blending becomes a cut-out.
        AlphaMode::Mask | AlphaMode::Blend => Some(source.alpha_cutoff().unwrap_or(DEFAULT_CUTOFF)),
    };
    let pbr = source.pbr_metallic_roughness();
    material.base_color = pbr.base_color_factor();
    let mut texture = pbr.base_color_texture().map(|info| {
        (info.texture().index(), info.tex_coord(), info.extension_value("KHR_texture_transform").cloned())
    });
    // Older plant libraries keep their colour here, and leave the core material white.
    if let Some(glossy) = source.extension_value("KHR_materials_pbrSpecularGlossiness") {
        material.base_color = numbers(&glossy["diffuseFactor"]).unwrap_or([1.0; 4]);
        let info = &glossy["diffuseTexture"];
        let (set, transform) =
            (info["texCoord"].as_u64().unwrap_or(0), &info["extensions"]["KHR_texture_transform"]);
        texture = info["index"]
            .as_u64()
            .map(|index| (index as usize, set as u32, Some(transform.clone())))
            .or(texture);
    }
    if !material.base_color.iter().chain(&material.alpha_cutoff).all(|number| number.is_finite()) {
        return Err("its material holds a number that is not finite".into());
    }
    let Some((index, set, transform)) = texture else { return Ok((material, Mapping::default())) };
    material.texture = Some(resources.texture(index)?);
    let transform = transform.unwrap_or_default();
    let mapping = Mapping {
        set: transform["texCoord"].as_u64().map_or(set, |set| set as u32),
        // The extension turns counter-clockwise on an image whose v runs down.
        transform: Affine2::from_scale_angle_translation(
            numbers(&transform["scale"]).map_or(Vec2::ONE, Vec2::from),
            -transform["rotation"].as_f64().unwrap_or(0.0) as f32,
            numbers(&transform["offset"]).map_or(Vec2::ZERO, Vec2::from),
        ),
    };
    Ok((material, mapping))
}

fn numbers<const N: usize>(list: &Value) -> Option<[f32; N]> {
    let numbers: Option<Vec<f32>> = list.as_array()?.iter().map(|n| Some(n.as_f64()? as f32)).collect();
    numbers?.try_into().ok()
}
