use glam::{DVec3, Vec3};
use sward_mesh::{Material, Texture, Vertex, linear_to_srgb, srgb_to_linear};

/// About how many pixels a texture's mean is taken from.
const MEAN_PIXELS: usize = 1 << 16;

/// The sRGB byte for a linear channel.
pub fn srgb_byte(linear: f32) -> u8 {
    (linear_to_srgb(linear) * 255.0).round() as u8
}

/// Each vertex's whole colour. It is linear, with the material's texture sampled at the vertex.
pub fn vertex_colors(material: &Material) -> impl Fn(&Vertex) -> [f32; 3] {
    let linear =
        |pixel: &[u8]| Vec3::from([0, 1, 2].map(|channel| srgb_to_linear(f32::from(pixel[channel]) / 255.0)));
    // A cut-out card's corners lie in its clear part, so it takes the mean of what shows.
    let mean = material.texture.as_ref().zip(material.alpha_cutoff).map(|(texture, cutoff)| {
        // An odd step does not fall into the columns of a texture whose width is a power of two.
        let step = (texture.pixels().len() / 4 / MEAN_PIXELS) | 1;
        let shown = texture
            .pixels()
            .chunks_exact(4)
            .step_by(step)
            .filter(|pixel| f32::from(pixel[3]) >= cutoff * 255.0);
        let (sum, count) =
            shown.fold((DVec3::ZERO, 0.0), |(sum, n), pixel| (sum + linear(pixel).as_dvec3(), n + 1.0));
        (sum / f64::max(count, 1.0)).as_vec3()
    });
    move |vertex| {
        let sample = |texture: &Texture| {
            let place =
                |uv: f32, size: u32| ((uv.rem_euclid(1.0) * size as f32) as usize).min(size as usize - 1);
            let [x, y] = [place(vertex.uv[0], texture.width()), place(vertex.uv[1], texture.height())];
            linear(&texture.pixels()[(y * texture.width() as usize + x) * 4..])
        };
        let texel = mean.or_else(|| material.texture.as_deref().map(sample)).unwrap_or(Vec3::ONE);
        (Vec3::from_slice(&vertex.color) * Vec3::from_slice(&material.base_color) * texel).into()
    }
}
