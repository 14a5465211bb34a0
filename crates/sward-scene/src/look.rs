//! What a variety's settings say about how it is drawn.

use sward_runtime::Variety;

/// The colour that sward's pictures, maps and exports [tint](sward_mesh::Mesh::tinted) a variety's mesh with.
///
/// It is the variety's `color`. Without one it is its `user.color`, if that is `[r, g, b]` in linear light with
/// each 0 or more.
pub fn tint_of(variety: &Variety) -> Option<[f32; 3]> {
    let color = variety.color.or_else(|| serde_json::from_value(variety.user["color"].clone()).ok())?;
    color.iter().all(|factor| (0.0..f32::INFINITY).contains(factor)).then_some(color)
}

/// Whether a variety whose mesh is `height` metres tall casts shadows in sward's pictures.
///
/// A scene may say with `user = { cast_shadow = … }`. Otherwise grass and flowers, which are many and small, cast none.
pub fn casts_shadow(variety: &Variety, height: f32) -> bool {
    variety.user["cast_shadow"].as_bool().unwrap_or(height > 0.8)
}
