//! The colour, texture and cut-out of a glTF material.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, Vec2};
use serde_json::Value;
use sward_mesh::{Material, Texture};

use super::document::{Document, get};
use crate::read::{Reading, Result, short_name};

const DEFAULT_CUTOFF: f32 = 0.5;

/// Extensions that give a texture an image which we cannot decode.
pub const UNREAD_IMAGES: [&str; 4] =
    ["KHR_texture_basisu", "EXT_texture_avif", "EXT_texture_astc", "MSFT_texture_dds"];

/// How a primitive's texture coordinates reach the texture.
#[derive(Clone, Copy, Default)]
pub struct Mapping {
    pub set: u32,
    pub transform: Affine2,
}

/// The materials and images that were read so far, by index.
#[derive(Default)]
pub struct Materials {
    materials: HashMap<usize, (Material, Mapping)>,
    images: HashMap<usize, Arc<Texture>>,
}

impl Materials {
    pub fn get(
        &mut self,
        document: &Document,
        index: usize,
        reading: &mut Reading,
    ) -> Result<(Material, Mapping)> {
        if !self.materials.contains_key(&index) {
            let read = self.read(document, get(&document.materials, "material", index)?, reading)?;
            self.materials.insert(index, read);
        }
        Ok(self.materials[&index].clone())
    }

    fn read(
        &mut self,
        document: &Document,
        source: &Value,
        reading: &mut Reading,
    ) -> Result<(Material, Mapping)> {
        let mut material = Material::new(short_name(source["name"].as_str().unwrap_or_default()));
        material.double_sided = source["doubleSided"] == true;
        // Plants are drawn unsorted, so blending becomes a cut-out.
        if source["alphaMode"] == "MASK" || source["alphaMode"] == "BLEND" {
            material.alpha_cutoff = Some(source["alphaCutoff"].as_f64().map_or(DEFAULT_CUTOFF, |n| n as f32));
        }
        let core = &source["pbrMetallicRoughness"];
        let (mut color, mut info) = (&core["baseColorFactor"], &core["baseColorTexture"]);
        // Older plant libraries keep their colour here, and leave the core material white.
        if let Some(glossy) = source["extensions"].get("KHR_materials_pbrSpecularGlossiness") {
            color = &glossy["diffuseFactor"];
            info = glossy.get("diffuseTexture").unwrap_or(info);
        }
        if !color.is_null() {
            material.base_color = numbers(color).ok_or("its material's colour is not four numbers")?;
        }
        if !material.base_color.iter().chain(&material.alpha_cutoff).all(|number| number.is_finite()) {
            return Err("its material holds a number that is not finite".into());
        }
        let Some(texture) = info["index"].as_u64() else { return Ok((material, Mapping::default())) };
        material.texture = self.texture(document, texture as usize, reading)?;
        let transform = &info["extensions"]["KHR_texture_transform"];
        let mapping = Mapping {
            set: transform["texCoord"].as_u64().or(info["texCoord"].as_u64()).unwrap_or(0) as u32,
            // The extension turns counter-clockwise on an image whose v runs down.
            transform: Affine2::from_scale_angle_translation(
                numbers(&transform["scale"]).map_or(Vec2::ONE, Vec2::from),
                -transform["rotation"].as_f64().unwrap_or(0.0) as f32,
                numbers(&transform["offset"]).map_or(Vec2::ZERO, Vec2::from),
            ),
        };
        Ok((material, mapping))
    }

    fn texture(
        &mut self,
        document: &Document,
        index: usize,
        reading: &mut Reading,
    ) -> Result<Option<Arc<Texture>>> {
        let texture = get(&document.textures, "texture", index)?;
        let extensions = &texture["extensions"];
        let Some(source) = texture["source"].as_u64().or(extensions["EXT_texture_webp"]["source"].as_u64())
        else {
            if let Some(name) = UNREAD_IMAGES.iter().find(|name| extensions.get(name).is_some()) {
                return Err(format!(
                    "it needs the extension {name}; export it again with PNG or JPEG textures"
                ));
            }
            reading.note(&format!("texture {index} has no image, and was left out"));
            return Ok(None);
        };
        let index = source as usize;
        if let Some(texture) = self.images.get(&index) {
            return Ok(Some(texture.clone()));
        }
        let image = get(&document.images, "image", index)?;
        let name = match &image.uri {
            Some(uri) if !uri.starts_with("data:") => format!("the image {uri}"),
            _ => format!("image {index}"),
        };
        let full_name = reading.image_name(&name);
        let texture = match (image.buffer_view, &image.uri) {
            (Some(view), _) => {
                let bytes = document.view(view.value(), reading)?;
                reading.images.texture(full_name, &bytes)
            }
            (None, Some(uri)) => {
                let bytes = document.fetch(uri, reading).map_err(|cause| format!("texture {cause}"))?;
                reading.images.texture(full_name, &bytes)
            }
            (None, None) => Err("it has no data".into()),
        };
        let texture = texture.map_err(|cause| format!("{name} cannot be decoded: {cause}"))?;
        self.images.insert(index, texture.clone());
        Ok(Some(texture))
    }
}

fn numbers<const N: usize>(list: &Value) -> Option<[f32; N]> {
    let numbers: Option<Vec<f32>> = list.as_array()?.iter().map(|n| Some(n.as_f64()? as f32)).collect();
    numbers?.try_into().ok()
}
