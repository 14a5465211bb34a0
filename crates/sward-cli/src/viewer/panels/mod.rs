//! The controls around the picture.

mod addition;
pub mod bars;
pub mod brush;
mod dialog;
pub mod display;
mod fields;
mod files;
mod inspector;
pub mod keys;
mod list;
mod map;
mod messages;
pub mod plant;
mod values;

use std::ops::RangeInclusive;

use eframe::egui::{
    self, Color32, Context, Response, RichText, Slider, SurrenderFocusOn, Theme, Ui, emath::Numeric,
};

pub use addition::Addition;
pub use dialog::Dialog;
pub use inspector::Inspector;
pub use list::List;
pub use map::Map;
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
    ctx.options_mut(|options| {
        // A slow frame can lie between a press and its release.
        options.input_options.max_click_duration = f64::INFINITY;
        // What was typed is then applied before a press can select something else.
        options.input_options.surrender_focus_on = SurrenderFocusOn::Presses;
    });
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(text).strong().size(15.0));
}

/// A value that is typed into it applies once, when the typing ends.
fn slider<'a, T: Numeric>(value: &'a mut T, range: RangeInclusive<T>, label: &str) -> Slider<'a> {
    Slider::new(value, range).update_while_editing(false).text(label)
}

/// Gives a control the name by which a screen reader tells it from its like.
fn named(control: Response, name: &str) -> Response {
    control.ctx.accesskit_node_builder(control.id, |node| node.set_label(name));
    control
}
