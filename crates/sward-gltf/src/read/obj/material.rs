//! The colour, texture and cut-out of an MTL material.

use glam::{Affine2, Vec2};
use sward_mesh::Material;

use super::libraries::Described;
use crate::read::{Reading, Result, images, short_name};

/// The material, and what takes the file's texture coordinates to its texture.
pub fn read(
    Described { material: source, folder }: &Described,
    reading: &mut Reading,
) -> Result<(Material, Affine2)> {
    let mut material = Material::new(short_name(&source.name));
    // OBJ has no way to say so, and leaves are single sheets.
    material.double_sided = true;
    let color = source.diffuse_texture.as_deref().map(Map::parse);
    let mask = source.dissolve_texture.as_deref().map(Map::parse);
    let Some(map) = color.as_ref().or(mask.as_ref()) else {
        material.base_color = base_color(source)?;
        return Ok((material, Affine2::IDENTITY));
    };
    // Modelling programs show a texture in place of the colour, and some write black beside it.
    if color.is_none() {
        material.base_color = base_color(source)?;
    }
    let name = format!("the image {}", map.file);
    let full_name = reading.image_name(&name);
    let color_bytes = color.as_ref().map(|map| map.fetch(folder, reading)).transpose()?;
    let mask_bytes = mask.as_ref().map(|map| map.fetch(folder, reading)).transpose()?;
    let undecodable = |cause| format!("{name} cannot be decoded: {cause}");
    let has_alpha = color_bytes.as_deref().map_or(Ok(false), images::has_alpha).map_err(undecodable)?;
    let texture = match &mask_bytes {
        Some(mask) if mask_bytes != color_bytes => {
            reading.images.masked(full_name, color_bytes.as_deref(), mask)
        }
        _ => reading.images.texture(full_name, color_bytes.as_deref().unwrap_or_default()),
    };
    material.texture = Some(texture.map_err(undecodable)?);
    material.alpha_cutoff = (has_alpha || mask.is_some()).then_some(0.5);
    Ok((material, map.transform))
}

fn base_color(source: &tobj::Material) -> Result<[f32; 4]> {
    let [red, green, blue] = source.diffuse.unwrap_or([1.0; 3]);
    let color = Some([red, green, blue, 1.0]).filter(|color| color.iter().all(|channel| channel.is_finite()));
    color.ok_or_else(|| "its colour is not finite".into())
}

/// What follows `map_Kd` or `map_d`: options, and then a name that may have spaces in it.
struct Map<'a> {
    file: &'a str,
    transform: Affine2,
}

impl<'a> Map<'a> {
    fn parse(mut text: &'a str) -> Self {
        let (mut scale, mut offset) = (Vec2::ONE, Vec2::ZERO);
        while let Some((option, rest)) = first_word(text).filter(|(word, _)| word.starts_with('-')) {
            text = rest;
            // An option takes one word, or up to three numbers.
            for place in 0..3 {
                let Some((word, rest)) = first_word(text) else { break };
                match (word.parse::<f32>(), option) {
                    (Ok(number), "-s") if place < 2 => scale[place] = number,
                    (Ok(number), "-o") if place < 2 => offset[place] = number,
                    (Err(_), _) if place > 0 => break,
                    _ => {}
                }
                text = rest;
            }
        }
        Self {
            file: text.trim_matches('"'),
            transform: Affine2::from_scale_angle_translation(scale, 0.0, offset),
        }
    }

    /// The path should start at the MTL file's `folder`. Exporters also start it at the OBJ file's, or write the
    /// one on the artist's own disk, so that only its last name helps.
    fn fetch(&self, folder: &str, reading: &mut Reading) -> Result<Vec<u8>> {
        let bare = self.file.rsplit(['/', '\\']).next().unwrap_or_default();
        reading.fetch(&format!("{folder}{}", self.file)).or_else(|cause| {
            let others = [self.file.to_owned(), format!("{folder}{bare}")];
            others.iter().find_map(|path| reading.fetch(path).ok()).ok_or(format!("texture {cause}"))
        })
    }
}

/// A word and what follows it, unless it is the last.
fn first_word(text: &str) -> Option<(&str, &str)> {
    text.split_once(char::is_whitespace).map(|(word, rest)| (word, rest.trim_start()))
}
