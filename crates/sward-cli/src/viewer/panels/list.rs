//! All that the scene holds, to select, show, hide and add to.

use eframe::egui::{Align, Button, Layout, RichText, ScrollArea, TextEdit, Ui};
use sward_files::ScenePart;
use sward_runtime::{Exclusion, Shape, Variety, World};

use super::addition::{Addition, Kind};
use super::named;
use crate::viewer::action::Action;
use crate::viewer::selection::Selection;
use crate::viewer::tools::Tool;
use crate::viewer::visibility::{Visibility, toggle};

/// Further exclusions are selected in the picture.
const MOST_EXCLUSIONS: usize = 100;

pub struct List<'a> {
    pub selection: &'a Selection,
    pub shown_mask: &'a mut Option<ScenePart>,
    pub visibility: &'a mut Visibility,
    pub tool: &'a mut Tool,
    /// Only the rows whose names hold this text are shown.
    pub sought: &'a mut String,
    pub actions: &'a mut Vec<Action>,
}

impl List<'_> {
    pub fn show(&mut self, ui: &mut Ui, world: &World) {
        ui.horizontal(|ui| {
            self.name(ui, ScenePart::Top, "Scene");
            self.name(ui, ScenePart::Terrain, "Terrain");
            let field = TextEdit::singleline(self.sought).hint_text("Find by name").desired_width(144.0);
            named(ui.add(field), "Find by name");
            if !self.sought.is_empty() && switch(ui, "×", "List all", false) {
                self.sought.clear();
            }
        });
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.rows(ui, world));
    }

    fn rows(&mut self, ui: &mut Ui, world: &World) {
        let flora = world.flora();
        ui.spacing_mut().item_spacing.y = 1.0;
        self.adding(ui, "Grass types", "Add a grass type", Addition::of(Kind::Grass));
        for grass in &flora.grass {
            self.row(ui, ScenePart::Grass(grass.name.clone()), &grass.name, 1, |list, ui| {
                if switch(ui, "+", &format!("Add a variety to {}", grass.name), false) {
                    list.actions.push(Action::AskToAdd(Addition::variety(Some(&grass.name))));
                }
            });
            grass.varieties.iter().for_each(|variety| self.variety(ui, variety, 2));
        }
        self.adding(ui, "Placed by hand", "Add a variety to place by hand", Addition::variety(None));
        flora.foliage.iter().for_each(|variety| self.variety(ui, variety, 1));

        self.adding(ui, "Layers", "Add a layer", Addition::of(Kind::Layer));
        for name in &world.terrain().layout().settings().layers {
            self.row(ui, ScenePart::Layer(name.clone()), name, 1, |_, _| {});
        }
        self.adding(ui, "Masks", "Add a mask", Addition::of(Kind::Mask));
        flora.masks.keys().for_each(|name| self.row(ui, ScenePart::Mask(name.clone()), name, 1, |_, _| {}));

        if section(ui, "Paths", "Draw a path") {
            *self.tool = Tool::Path;
        }
        flora.paths.keys().for_each(|name| self.row(ui, ScenePart::Path(name.clone()), name, 1, |_, _| {}));
        if section(ui, "Exclusions", "Draw an exclusion") {
            *self.tool = Tool::Exclude;
        }
        for ((id, exclusion, _), number) in world.exclusions().take(MOST_EXCLUSIONS).zip(1..) {
            self.row(
                ui,
                ScenePart::Exclusion(id),
                &format!("{number}: {}", shape_name(exclusion)),
                1,
                |_, _| {},
            );
        }
        if world.exclusions().nth(MOST_EXCLUSIONS).is_some() {
            ui.weak("Select the others in the picture.");
        }
    }

    fn adding(&mut self, ui: &mut Ui, title: &str, hint: &str, addition: Addition) {
        if section(ui, title, hint) {
            self.actions.push(Action::AskToAdd(addition));
        }
    }

    fn variety(&mut self, ui: &mut Ui, Variety { name, .. }: &Variety, depth: u8) {
        self.row(ui, ScenePart::Variety(name.clone()), name, depth, |list, ui| {
            let Visibility { hidden, solo } = list.visibility;
            for (text, set) in [("Solo", solo), ("Hide", hidden)] {
                if switch(ui, text, &format!("{text} {name}"), set.contains(name)) {
                    toggle(set, name);
                }
            }
        });
    }

    /// `buttons` go at its right end.
    fn row(
        &mut self,
        ui: &mut Ui,
        part: ScenePart,
        text: &str,
        depth: u8,
        buttons: impl FnOnce(&mut Self, &mut Ui),
    ) {
        if !text.to_lowercase().contains(&self.sought.trim().to_lowercase()) {
            return;
        }
        at_both_ends(ui, |ui| {
            buttons(self, ui);
            if let ScenePart::Layer(_) | ScenePart::Mask(_) | ScenePart::Grass(_) = part {
                let is_shown = self.shown_mask.as_ref() == Some(&part);
                if switch(ui, "Show", &format!("Show the {part} on the ground"), is_shown) {
                    *self.shown_mask = (!is_shown).then(|| part.clone());
                }
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add_space(10.0 * f32::from(depth));
                self.name(ui, part, text);
            });
        });
    }

    fn name(&mut self, ui: &mut Ui, part: ScenePart, text: &str) {
        let button = Button::selectable(self.selection.part() == Some(&part), text).truncate();
        let name = if part.name().is_some() { part.to_string() } else { text.into() };
        if named(ui.add(button), &name).clicked() {
            self.actions.push(Action::Select(part));
        }
    }
}

/// A row that is filled from the right.
fn at_both_ends<T>(ui: &mut Ui, fill: impl FnOnce(&mut Ui) -> T) -> T {
    let row = |ui: &mut Ui| {
        // The scroll bar lies over this.
        ui.add_space(10.0);
        fill(ui)
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row).inner).inner
}

/// Says whether its plus was clicked.
fn section(ui: &mut Ui, title: &str, hint: &str) -> bool {
    ui.add_space(3.0);
    at_both_ends(ui, |ui| {
        let is_clicked = switch(ui, "+", hint, false);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.label(RichText::new(title).strong()));
        is_clicked
    })
}

fn switch(ui: &mut Ui, text: &str, hint: &str, is_on: bool) -> bool {
    named(ui.add(Button::new(text).small().selected(is_on)), hint).on_hover_text(hint).clicked()
}

fn shape_name(exclusion: &Exclusion) -> String {
    match (exclusion.shape(), exclusion.path_name()) {
        (Shape::Path { width, .. }, Some(path)) => format!("{width} m along {path}"),
        (Shape::Circle { .. }, _) => "circle".into(),
        (Shape::Box { .. }, _) => "box".into(),
        (Shape::Polygon(_), _) => "polygon".into(),
        _ => "strip".into(),
    }
}
