//! The sRGB curve of IEC 61966-2-1. Colours in vertices and materials are linear, and textures are sRGB.

/// The sRGB value of a linear colour channel. Both run from 0 to 1.
#[doc(hidden)]
pub fn linear_to_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

/// The linear value of an sRGB colour channel. Both run from 0 to 1.
#[doc(hidden)]
pub fn srgb_to_linear(srgb: f32) -> f32 {
    if srgb <= 0.040_45 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_the_light_is_the_byte_188() {
        assert_eq!((linear_to_srgb(0.5) * 255.0).round(), 188.0);
    }

    #[test]
    fn every_byte_survives_the_way_there_and_back() {
        for byte in (0..=255_u8).map(f32::from) {
            assert_eq!((linear_to_srgb(srgb_to_linear(byte / 255.0)) * 255.0).round(), byte);
        }
    }
}
