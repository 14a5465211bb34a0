//! The sheet around a map: its coordinates, its scale, and which colour is which variety.

use glam::{Vec2, Vec3};
use noto_sans_mono_bitmap::RasterHeight;

use super::Frame;
use super::canvas::{Canvas, Font, rgb};
use super::discs::dome_light;
use super::relief::{Relief, round_length};
use super::style::{Mark, Style};
use crate::grouped;

/// Pixels from the picture's top left corner to the map's, and between the parts of the sheet.
pub const MARGIN: usize = 32;

const PAPER: Vec3 = rgb(0x1d2024);
const TITLE: Font = Font { height: RasterHeight::Size32, color: rgb(0xffffff) };
const NAME: Font = Font { height: RasterHeight::Size24, color: rgb(0xf0f0ea) };
const COUNT: Font = Font { height: RasterHeight::Size24, color: rgb(0xb4b9be) };
const NOTE: Font = Font { height: RasterHeight::Size20, color: rgb(0xb4b9be) };

const ROW: usize = 34;
const NOTE_ROW: usize = 26;
const SWATCH: usize = 22;
const LONGEST_NAME: usize = 28;
const MOST_ROWS: usize = 32;

pub struct Entry<'a> {
    /// Among the scene's varieties.
    pub index: usize,
    pub name: &'a str,
    pub style: &'a Style,
    pub count: u64,
}

/// Draws everything but the map, which belongs at `MARGIN`, `MARGIN`.
pub fn sheet(frame: Frame, entries: &[Entry], relief: &Relief) -> Canvas {
    let total: u64 = entries.iter().map(|entry| entry.count).sum();
    let title = format!("{} plant{}", grouped(total), if total == 1 { "" } else { "s" });
    let notes = notes(frame, relief);
    let labels: Vec<String> = entries.iter().map(|entry| label(entry.index, entry.name)).collect();

    let name_width = labels.iter().map(|label| NAME.width(label)).max().unwrap_or(0);
    let text_width = notes.iter().map(|note| NOTE.width(note)).fold(TITLE.width(&title), usize::max);
    let columns = entries.len().div_ceil(MOST_ROWS).max(1);
    let column_width =
        (SWATCH + 12 + name_width + 24 + COUNT.width(&grouped(total))).max(text_width / columns);
    let rows = entries.len().div_ceil(columns);

    let left = frame.width + 2 * MARGIN;
    let list_top = MARGIN + 56;
    let scale_top = list_top + rows * ROW + MARGIN;
    let notes_top = scale_top + 56;
    let height = (notes_top + notes.len() * NOTE_ROW).max(MARGIN + frame.height) + MARGIN;
    let mut canvas = Canvas::new(left + columns * (column_width + MARGIN), height, PAPER);

    canvas.text([left, MARGIN], TITLE, &title);
    for (index, (entry, label)) in entries.iter().zip(&labels).enumerate() {
        let [x, y] = [left + index / rows * (column_width + MARGIN), list_top + index % rows * ROW];
        let count = grouped(entry.count);
        swatch(&mut canvas, [x, y + 1], entry.style);
        canvas.text([x + SWATCH + 12, y], NAME, label);
        canvas.text([x + column_width - COUNT.width(&count), y], COUNT, &count);
    }
    scale_bar(&mut canvas, [left, scale_top], text_width, frame);
    for (index, note) in notes.iter().enumerate() {
        canvas.text([left, notes_top + index * NOTE_ROW], NOTE, note);
    }
    canvas
}

/// A name as the font can show it. One with other characters gets its number in the scene as well.
fn label(index: usize, name: &str) -> String {
    let mut label: String = name.chars().map(|c| if NAME.has(c) { c } else { '?' }).collect();
    if label != name {
        label = format!("#{} {label}", index + 1);
    }
    if label.chars().count() > LONGEST_NAME {
        // Long names tend to differ at their ends.
        let characters: Vec<char> = label.chars().collect();
        let kept = LONGEST_NAME / 2 - 1;
        label = characters[..kept]
            .iter()
            .chain(&['.', '.'])
            .chain(&characters[characters.len() - kept..])
            .collect();
    }
    label
}

fn notes(frame: Frame, relief: &Relief) -> Vec<String> {
    let span = |from: f64, to: f64| format!("{} to {} m", decimal(from, 2), decimal(to, 2));
    let mut notes = vec![
        format!("x (right)  {}", span(frame.min.x, frame.max.x)),
        format!("z (down)   {}", span(frame.min.y, frame.max.y)),
    ];
    notes.extend(
        relief.height_range().map(|[low, high]| format!("height     {}", span(low.round(), high.round()))),
    );
    notes.extend(
        relief.contour_interval().map(|metres| format!("contours   every {}", length(metres.into()))),
    );
    notes
}

fn swatch(canvas: &mut Canvas, [left, top]: [usize; 2], style: &Style) {
    if let Mark::Carpet { .. } = style.mark {
        return canvas.fill([left, top], [SWATCH; 2], style.color);
    }
    let radius = SWATCH as f32 / 2.0;
    for (x, y) in (0..SWATCH).flat_map(|y| (0..SWATCH).map(move |x| (x, y))) {
        let offset = Vec2::new(x as f32, y as f32) + 0.5 - radius;
        let cover = (radius - offset.length()).clamp(0.0, 1.0);
        canvas.blend(left + x, top + y, style.color * dome_light(offset / radius), cover);
    }
}

fn scale_bar(canvas: &mut Canvas, [left, top]: [usize; 2], most_pixels: usize, frame: Frame) {
    let metres = round_length(most_pixels as f64 * frame.metres_per_pixel);
    let pixels = ((metres / frame.metres_per_pixel).round() as usize).clamp(2, most_pixels);
    canvas.text([left, top], NOTE, &length(metres));
    canvas.fill([left, top + 30], [pixels, 2], NAME.color);
    for x in [left, left + pixels - 2] {
        canvas.fill([x, top + 24], [2, 8], NAME.color);
    }
}

fn length(metres: f64) -> String {
    if metres >= 1000.0 {
        format!("{} km", decimal(metres / 1000.0, 1))
    } else {
        format!("{} m", decimal(metres, 4))
    }
}

/// A number rounded to `decimals`, without trailing zeros or a negative zero.
fn decimal(value: f64, decimals: i32) -> f64 {
    (value * 10_f64.powi(decimals)).round() / 10_f64.powi(decimals) + 0.0
}
