//! The questions that must be answered before going on.

use std::path::{self, Path, PathBuf};

use eframe::egui::{Button, Context, Id, Key, Modal, TextEdit, Ui};

use super::Addition;
use crate::viewer::action::Action;
use crate::viewer::document::Document;

pub enum Dialog {
    Close,
    Add(Addition),
    /// Also follows a save that failed, with its error, so that the work can go somewhere else.
    SaveAs {
        path: String,
        error: Option<String>,
    },
}

impl Dialog {
    /// Offers a name that is free: beside the scene, or in the working folder.
    pub fn save_as(document: &Document, error: Option<String>) -> Self {
        let own = document.stored.path().unwrap_or(Path::new("valley.toml"));
        let own = path::absolute(own).unwrap_or_else(|_| own.into());
        let stem = own.file_stem().unwrap_or_default().display();
        let numbered = (2..).map(|number| own.with_file_name(format!("{stem}-{number}.toml")));
        let free = [own.clone()].into_iter().chain(numbered).find(|path| !path.exists());
        Self::SaveAs { path: free.unwrap_or_default().display().to_string(), error }
    }

    pub fn show(&mut self, ctx: &Context, document: &Document) -> Option<Action> {
        let id = Id::unique(("dialog", std::mem::discriminant(self)));
        let modal = Modal::new(id).show(ctx, |ui| {
            ui.set_width(420.0);
            ui.spacing_mut().item_spacing.y = 8.0;
            match self {
                Self::Close => close(ui, document),
                Self::Add(addition) => addition.show(ui, document.editor.folder()),
                Self::SaveAs { path, error } => save_as(ui, path, error.as_deref()),
            }
        });
        if modal.should_close() { Some(Action::Cancel) } else { modal.inner }
    }
}

fn close(ui: &mut Ui, document: &Document) -> Option<Action> {
    ui.heading("Save before closing?");
    ui.label(format!("Your changes to {} have not been saved.", document.name()));
    buttons(ui, [("Save and close", Action::Save), ("Close without saving", Action::CloseUnsaved)], true)
}

fn save_as(ui: &mut Ui, path: &mut String, error: Option<&str>) -> Option<Action> {
    if let Some(error) = error {
        ui.heading("The scene was not saved");
        ui.colored_label(ui.visuals().warn_fg_color, error);
    } else {
        ui.heading("Save as a new scene");
    }
    let label = ui.label("Scene file. Its images go beside it, and no file is overwritten.");
    let field = ui.add(TextEdit::singleline(path).desired_width(f32::INFINITY)).labelled_by(label.id);
    let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) && !entered {
        field.request_focus();
    }
    let mut file = PathBuf::from(path.trim());
    let is_named = file.file_name().is_some();
    if file.extension().is_none() {
        file.set_extension("toml");
    }
    let save = Action::SaveAs(file);
    buttons(ui, [("Save there", save.clone())], is_named).or((entered && is_named).then_some(save))
}

/// A row of answers, and Cancel.
pub fn buttons<const N: usize>(ui: &mut Ui, answers: [(&str, Action); N], enabled: bool) -> Option<Action> {
    let mut chosen = None;
    ui.horizontal(|ui| {
        for (text, action) in answers.into_iter().chain([("Cancel", Action::Cancel)]) {
            if ui.add_enabled(enabled || action == Action::Cancel, Button::new(text)).clicked() {
                chosen = Some(action);
            }
        }
    });
    chosen
}
