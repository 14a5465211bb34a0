/// The sRGB byte for a linear channel.
pub fn to_srgb(linear: f32) -> u8 {
    let encoded = if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
    (encoded * 255.0).round() as u8
}

/// The linear channel for an sRGB byte.
pub fn to_linear(srgb: u8) -> f32 {
    let encoded = f32::from(srgb) / 255.0;
    if encoded <= 0.040_45 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}
