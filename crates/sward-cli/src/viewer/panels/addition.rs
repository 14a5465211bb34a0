//! Asks for the name of a new part of the scene, and for a variety's mesh.

use std::path::Path;

use eframe::egui::{Key, TextEdit, Ui};
use sward_files::{EditError, ScenePart};
use sward_mesh::Builtin;
use sward_runtime::World;

use super::dialog::buttons;
use super::files;
use crate::viewer::action::Action;
use crate::viewer::document::Document;
use crate::viewer::sketch::free_name;

#[derive(Clone, Default, PartialEq)]
pub struct Addition {
    pub kind: Kind,
    pub name: String,
    pub mesh: String,
    /// Why the last try failed.
    pub error: Option<String>,
}

#[derive(Clone, Default, PartialEq)]
pub enum Kind {
    #[default]
    Layer,
    Mask,
    Grass,
    /// Of this grass type, or to place by hand.
    Variety(Option<String>),
}

impl Addition {
    pub fn of(kind: Kind) -> Self {
        Self { kind, ..Self::default() }
    }

    pub fn variety(grass: Option<&str>) -> Self {
        Self::of(Kind::Variety(grass.map(String::from)))
    }

    /// A built-in plant to place by hand, which needs no questions.
    pub fn placed(world: &World, plant: Builtin) -> Self {
        let name = free_name(world, &ScenePart::Variety(format!("placed_{}", plant.name())));
        Self { name, mesh: mesh_name(plant), ..Self::variety(None) }
    }

    pub fn add_to(&self, document: &mut Document) -> Result<ScenePart, EditError> {
        let name = self.name.trim();
        let mesh = Some(self.mesh.trim())
            .filter(|mesh| !mesh.is_empty())
            .map_or_else(|| mesh_name(Builtin::Tuft), String::from);
        document.edit(&format!("adding {name}"), |editor, world| match &self.kind {
            Kind::Layer => editor.add_layer(world, name),
            Kind::Mask => editor.add_mask(world, name, "1"),
            Kind::Grass => editor.add_grass(world, name),
            Kind::Variety(grass) => editor.add_variety(world, grass.as_deref(), name, &mesh),
        })
    }

    /// `folder` is the scene's.
    pub fn show(&mut self, ui: &mut Ui, folder: &Path) -> Option<Action> {
        ui.heading(match &self.kind {
            Kind::Layer => "A new layer".into(),
            Kind::Mask => "A new mask".into(),
            Kind::Grass => "A new grass type".into(),
            Kind::Variety(Some(grass)) => format!("A new variety in {grass}"),
            Kind::Variety(None) => "A new variety to place by hand".into(),
        });
        let label = ui.label("Name");
        let name =
            ui.add(TextEdit::singleline(&mut self.name).desired_width(f32::INFINITY)).labelled_by(label.id);
        if let Kind::Variety(_) = self.kind {
            let label = ui.label("Mesh: a glTF or OBJ file, or a built-in plant");
            ui.horizontal(|ui| {
                let field = TextEdit::singleline(&mut self.mesh)
                    .hint_text(mesh_name(Builtin::Tuft))
                    .desired_width(360.0);
                ui.add(field).labelled_by(label.id);
                let builtins: Vec<String> = Builtin::ALL.iter().copied().map(mesh_name).collect();
                if let Some(mesh) = files::choose(ui, "Choose a mesh", folder, &builtins) {
                    self.mesh = mesh;
                }
            });
        }
        if let Some(error) = &self.error {
            ui.colored_label(ui.visuals().warn_fg_color, error);
        }
        let entered = ui.input(|input| input.key_pressed(Key::Enter));
        if self.name.is_empty()
            && ui.memory(|memory| memory.focused().is_none())
            && !ui.input(|input| input.pointer.any_down())
        {
            name.request_focus();
        }
        let add = Action::Add(self.clone());
        buttons(ui, [("Add", add.clone())], true).or(entered.then_some(add))
    }
}

fn mesh_name(plant: Builtin) -> String {
    format!("builtin:{}", plant.name())
}
