//! A picture to draw boxes and text on. Colours are sRGB, from 0 to 1.

use glam::Vec3;
use image::{Rgb, RgbImage};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

/// A colour from its `0xRRGGBB` number.
pub const fn rgb(hex: u32) -> Vec3 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Vec3::new(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0)
}

/// A size and colour of text. Every character has the same width.
#[derive(Clone, Copy)]
pub struct Font {
    pub height: RasterHeight,
    pub color: Vec3,
}

impl Font {
    pub fn width(self, text: &str) -> usize {
        get_raster_width(FontWeight::Regular, self.height) * text.chars().count()
    }

    pub fn has(self, character: char) -> bool {
        !character.is_control() && get_raster(character, FontWeight::Regular, self.height).is_some()
    }
}

pub struct Canvas(RgbImage);

impl Canvas {
    pub fn new(width: usize, height: usize, color: Vec3) -> Self {
        Self(RgbImage::from_pixel(width as u32, height as u32, bytes(color)))
    }

    /// Paints a pixel, unless it lies outside the picture.
    pub fn blend(&mut self, x: usize, y: usize, color: Vec3, alpha: f32) {
        if let Some(pixel) = self.0.get_pixel_mut_checked(x as u32, y as u32) {
            *pixel = bytes((Vec3::from(pixel.0.map(f32::from)) / 255.0).lerp(color, alpha));
        }
    }

    pub fn fill(&mut self, [left, top]: [usize; 2], [width, height]: [usize; 2], color: Vec3) {
        for y in top..top + height {
            (left..left + width).for_each(|x| self.blend(x, y, color, 1.0));
        }
    }

    /// Writes a line of text from its top left corner.
    pub fn text(&mut self, [mut left, top]: [usize; 2], font: Font, text: &str) {
        for glyph in
            text.chars().filter_map(|character| get_raster(character, FontWeight::Regular, font.height))
        {
            for (y, row) in glyph.rows().enumerate() {
                for (x, &ink) in row.iter().enumerate() {
                    self.blend(left + x, top + y, font.color, f32::from(ink) / 255.0);
                }
            }
            left += glyph.width();
        }
    }

    pub fn into_image(self) -> RgbImage {
        self.0
    }
}

fn bytes(color: Vec3) -> Rgb<u8> {
    Rgb(color.to_array().map(|channel| (channel * 255.0 + 0.5) as u8))
}
