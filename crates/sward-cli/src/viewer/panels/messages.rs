//! What the viewer has to say, over the foot of the picture.

use eframe::egui::{Align2, Area, Context, Frame, Id, Rect, RichText, Ui, vec2};

use crate::viewer::action::Action;
use crate::viewer::disk::Disk;

/// A message stays for this many seconds, and longer by the time that it takes to read.
const LEAST_SECONDS: f64 = 3.0;
const CHARACTERS_PER_SECOND: f64 = 15.0;

struct Message {
    text: String,
    is_warning: bool,
    /// When it was first shown.
    since: Option<f64>,
}

#[derive(Default)]
pub struct Messages {
    latest: Option<Message>,
}

impl Messages {
    pub fn tell(&mut self, text: String) {
        self.latest = Some(Message { text, is_warning: false, since: None });
    }

    pub fn warn(&mut self, text: String) {
        self.latest = Some(Message { text, is_warning: true, since: None });
    }

    /// Warns of an error, if there is one.
    pub fn check(&mut self, outcome: anyhow::Result<()>) {
        if let Err(error) = outcome {
            self.warn(format!("{error:#}"));
        }
    }

    /// Shows the latest message for a while, and any trouble with the files for as long as it lasts.
    pub fn show(&mut self, ctx: &Context, picture: Rect, disk: &mut Disk) -> Option<Action> {
        let now = ctx.input(|input| input.time);
        self.latest.take_if(|message| {
            now - *message.since.get_or_insert(now)
                > LEAST_SECONDS + message.text.len() as f64 / CHARACTERS_PER_SECOND
        });
        if self.latest.is_none() && disk.error.is_none() && disk.conflict.is_none() {
            return None;
        }
        let foot = picture.center_bottom() - vec2(0.0, 10.0);
        let area =
            Area::new(Id::unique("messages")).pivot(Align2::CENTER_BOTTOM).fixed_pos(foot).fade_in(false);
        let shown = area.show(ctx, |ui| {
            ui.set_width((picture.width() - 20.0).clamp(200.0, 560.0));
            Frame::popup(ui.style()).show(ui, |ui| {
                ui.take_available_width();
                if let Some(Message { text, is_warning, .. }) = &self.latest {
                    let color =
                        if *is_warning { ui.visuals().warn_fg_color } else { ui.visuals().text_color() };
                    ui.colored_label(color, text);
                }
                trouble(ui, disk)
            })
        });
        shown.inner.inner
    }
}

fn trouble(ui: &mut Ui, disk: &mut Disk) -> Option<Action> {
    if let Some(error) = &disk.error {
        ui.colored_label(
            ui.visuals().warn_fg_color,
            "The scene does not load. This is the last one that did.",
        );
        ui.label(RichText::new(error).monospace());
    }
    let part = disk.conflict.as_ref()?.part;
    ui.colored_label(
        ui.visuals().warn_fg_color,
        format!("Both the files and your unsaved work change {part}."),
    );
    let buttons = ui.horizontal(|ui| {
        if ui.button("Keep mine").on_hover_text("Saving then lays your changes over the files'.").clicked() {
            disk.conflict = None;
        }
        ui.button("Load the files").on_hover_text("Undo brings your work back.").clicked()
    });
    buttons.inner.then_some(Action::TakeTheirs)
}
