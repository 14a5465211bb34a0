//! The controls around the picture.

pub mod bars;
pub mod brush;
mod dialog;
pub mod display;
pub mod keys;
mod messages;
pub mod varieties;

use std::ops::RangeInclusive;

use eframe::egui::{self, Color32, Context, RichText, Slider, SliderClamping, Theme, Ui, emath::Numeric};

pub use dialog::Dialog;
pub use messages::Messages;

pub fn set_style(ctx: &Context) {
    ctx.set_theme(Theme::Dark);
    ctx.global_style_mut(|style| {
        style.spacing.slider_width = 88.0;
        style.spacing.interact_size.x = 50.0;
        style.spacing.item_spacing = egui::vec2(6.0, 4.0);
        style.interaction.selectable_labels = false;
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(190);
        style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(210);
        style.visuals.selection.bg_fill = Color32::from_rgb(58, 104, 44);
        style.visuals.selection.stroke.color = Color32::WHITE;
    });
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(text).strong().size(15.0));
}

/// The range is the useful one. A scene's value outside it stays as it is, and any value can be typed.
fn slider<'a, T: Numeric>(value: &'a mut T, range: RangeInclusive<T>, label: &str) -> Slider<'a> {
    Slider::new(value, range).clamping(SliderClamping::Never).text(label)
}
