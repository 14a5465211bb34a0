//! Every key of the part of the scene that is selected.

use std::collections::BTreeMap;

use eframe::egui::{Context, RichText, ScrollArea, Ui};
use serde_json::{Map, Value as Json};
use sward_files::{EditError, SceneKey, ScenePart};

use super::fields::expression_id;
use super::values::{Form, NewValue};
use crate::viewer::action::Action;
use crate::viewer::document::Document;
use crate::viewer::selection::Selection;

#[derive(Default)]
pub struct Inspector {
    /// The part and the revision that the keys and values are of.
    read: Option<(ScenePart, u64)>,
    keys: Vec<SceneKey>,
    values: Map<String, Json>,
    /// By key, the values that the controls show and the scene does not have.
    pending: BTreeMap<&'static str, Pending>,
}

struct Pending {
    value: NewValue,
    /// `None` while it waits for the button to be let go.
    error: Option<EditError>,
}

impl Inspector {
    pub fn is_typing(&self, ctx: &Context) -> bool {
        ctx.memory(|memory| memory.has_focus(expression_id()))
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        selection: &mut Selection,
        document: &mut Document,
    ) -> Option<Action> {
        let Some(part) = selection.part().cloned() else {
            ui.add_space(8.0);
            ui.label("Choose something in the list above to see its keys, or click it with the Select tool.");
            return None;
        };
        if self.read.as_ref() != Some(&(part.clone(), document.revision())) {
            self.pending.clear();
            self.read_keys(&part, document);
        }
        let action = title(ui, &part);
        let mut changes = Vec::new();
        ScrollArea::vertical().id_salt(&part).auto_shrink(false).show(ui, |ui| {
            for key in &self.keys {
                let pending = self.pending.get(key.name);
                let error = pending.and_then(|pending| pending.error.as_ref());
                let value = pending.map_or(self.values.get(key.name), |pending| pending.value.as_ref());
                let form =
                    Form { folder: document.editor.folder(), mistake: error.and_then(EditError::offset) };
                let new = ui.push_id((&part, key.name), |ui| form.key(ui, key, key.name, value)).inner;
                changes.extend(new.map(|value| (key.name, Pending { value, error: None })));
                error
                    .into_iter()
                    .for_each(|error| _ = ui.colored_label(ui.visuals().warn_fg_color, error.to_string()));
            }
        });
        self.pending.extend(changes);

        // Images are too slow to read again at each step of a drag.
        let reads_images =
            |key: &str| part == ScenePart::Terrain || matches!(part, ScenePart::Layer(_)) && key != "color";
        let is_held = ui.input(|input| input.pointer.any_down()) && ui.ctx().dragged_id().is_some();
        let is_due = |key: &&'static str, pending: &mut Pending| {
            pending.error.is_none() && !(is_held && reads_images(key))
        };
        for (key, Pending { value, .. }) in self.pending.extract_if(.., is_due).collect::<Vec<_>>() {
            let label = format!("the change of {key} in the {part}");
            match document.edit(&label, |editor, world| editor.set(world, &part, key, value.clone())) {
                Ok(renamed) if renamed != part => *selection = Selection::Part(renamed),
                Ok(_) => self.read_keys(&part, document),
                Err(error) => drop(self.pending.insert(key, Pending { value, error: Some(error) })),
            }
            ui.ctx().request_repaint();
        }
        action
    }

    fn read_keys(&mut self, part: &ScenePart, document: &Document) {
        self.read = Some((part.clone(), document.revision()));
        self.keys = document.editor.keys(document.world(), part);
        self.values = document.editor.values(document.world(), part).unwrap_or_default();
    }
}

fn title(ui: &mut Ui, part: &ScenePart) -> Option<Action> {
    let mut title = part.to_string();
    title[..1].make_ascii_uppercase();
    let mut actions = Vec::new();
    if let ScenePart::Path(_) | ScenePart::Exclusion(_) = part {
        actions.push(("Go there", Action::GoThere));
    }
    if let ScenePart::Path(name) = part {
        actions.push(("Exclude along it", Action::ClearAlong(name.clone())));
    }
    if !matches!(part, ScenePart::Top | ScenePart::Terrain) {
        actions.push(("Delete", Action::Delete(Selection::Part(part.clone()))));
    }
    ui.add_space(4.0);
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        ui.label(RichText::new(title).strong().size(15.0));
        for (text, action) in actions {
            if ui.button(text).clicked() {
                chosen = Some(action);
            }
        }
    });
    chosen
}
