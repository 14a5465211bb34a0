//! The choice of tool, and its settings.

use eframe::egui::{Button, Grid, TextEdit, Ui};
use sward_mesh::Builtin;
use sward_runtime::World;

use super::{Addition, heading, named, slider};
use crate::console::grouped;
use crate::viewer::action::Action;
use crate::viewer::sketch::Sketch;
use crate::viewer::tools::{Outline, Subject, TOOLS, Tool, Tools};
use crate::viewer::visibility::toggle;

const ROWS: [(Subject, &str); 5] = [
    (Subject::Layer, "Layers"),
    (Subject::Ground, "Ground"),
    (Subject::Foliage, "By hand"),
    (Subject::Plant, "Single"),
    (Subject::Figure, "Draw"),
];
const OUTLINES: [(Outline, &str); 4] = [
    (Outline::Circle, "Circle"),
    (Outline::Box, "Box"),
    (Outline::Polygon, "Polygon"),
    (Outline::Strip, "Strip"),
];

pub fn show(ui: &mut Ui, tools: &mut Tools, sketch: &mut Sketch, world: &World) -> Option<Action> {
    ui.add_space(4.0);
    Grid::new("tools").min_col_width(0.0).spacing([3.0, 3.0]).show(ui, |ui| {
        for (subject, name) in ROWS {
            ui.label(name);
            for (place, about) in TOOLS.iter().filter(|about| about.subject == subject).enumerate() {
                if place == 3 {
                    ui.end_row();
                    ui.label("");
                }
                let button =
                    Button::new(about.name).selected(tools.tool == about.tool).min_size([56.0, 20.0].into());
                if ui.add(button).on_hover_text(format!("Key {}", about.key.symbol_or_name())).clicked() {
                    tools.tool = about.tool;
                }
            }
            ui.end_row();
        }
    });
    ui.label(tools.tool.about().hint);

    if tools.tool.has_radius() {
        ui.add(slider(&mut tools.radius, Tools::RADII, "Radius, m").logarithmic(true));
    }
    if tools.tool.has_strength() {
        ui.add(slider(&mut tools.strength, 0.02..=1.0, "Strength"));
        ui.add(slider(&mut tools.falloff, 0.0..=1.0, "Soft edge"));
    }
    match tools.tool.about().subject {
        Subject::Layer => layers(ui, tools, world),
        Subject::Foliage => return foliage(ui, tools, world),
        Subject::Figure => return figure(ui, tools, sketch),
        Subject::Ground | Subject::Plant => {}
    }
    None
}

fn layers(ui: &mut Ui, tools: &mut Tools, world: &World) {
    heading(ui, "Layer");
    let names = &world.terrain().layout().settings().layers;
    ui.horizontal_wrapped(|ui| {
        for name in names {
            if ui.add(Button::new(name).selected(tools.layer.as_ref() == Some(name))).clicked() {
                tools.layer = Some(name.clone());
            }
        }
    });
    ui.label(match &tools.layer {
        Some(layer) => effect_of(layer, world),
        None => "This scene has no layers. Add one in the list on the right.".into(),
    });
    ui.checkbox(&mut tools.blends, "Other layers give way")
        .on_hover_text("Keeps the weights adding up to 1.");
    if tools.blends {
        ui.horizontal_wrapped(|ui| {
            ui.label("Except:").on_hover_text("Layers that are no kind of ground, such as wetness.");
            for name in names {
                let button = ui.add(Button::new(name).small().selected(tools.unblended.contains(name)));
                if named(button, &format!("Except {name}")).clicked() {
                    toggle(&mut tools.unblended, name);
                }
            }
        });
    }
}

/// What painting a layer does to the plants.
fn effect_of(layer: &str, world: &World) -> String {
    let mut grows = Vec::new();
    let mut clears = Vec::new();
    let mut shapes = Vec::new();
    let index = world.terrain().layout().layer(layer);
    let holds = |list: &[(String, f32)]| list.iter().any(|(name, _)| name == layer);
    for grass in &world.flora().grass {
        let names = grass.varieties.iter().map(|variety| variety.name.as_str());
        if grass.mask.expression.is_some() {
            let is_read =
                world.grass_mask(&grass.name).zip(index).is_some_and(|(mask, index)| mask.reads_layer(index));
            shapes.extend(names.filter(|_| is_read));
        } else if holds(&grass.mask.minus) {
            clears.extend(names);
        } else if holds(&grass.mask.layers) || grass.mask.times.iter().any(|name| name == layer) {
            grows.extend(names);
        }
    }
    let effects = [("Grows", grows), ("Clears", clears), ("Changes", shapes)];
    let effects = effects.iter().filter(|(_, names)| !names.is_empty());
    let sentences: Vec<String> =
        effects.map(|(verb, names)| format!("{verb} {}.", names.join(", "))).collect();
    if sentences.is_empty() { "No plant depends on it.".into() } else { sentences.join(" ") }
}

fn foliage(ui: &mut Ui, tools: &mut Tools, world: &World) -> Option<Action> {
    heading(ui, "Variety");
    for variety in &world.flora().foliage {
        let text = format!("{} ({})", variety.name, grouped(world.foliage().len(&variety.name) as u64));
        if ui.add(Button::new(text).selected(tools.variety.as_ref() == Some(&variety.name))).clicked() {
            tools.variety = Some(variety.name.clone());
        }
    }
    ui.label(if world.flora().foliage.is_empty() {
        "This scene has no variety to place by hand. Add one:"
    } else {
        "Add another:"
    });
    let mut action = None;
    ui.horizontal_wrapped(|ui| {
        for &plant in Builtin::ALL.iter().rev() {
            if ui.button(format!("+ {}", plant.name())).clicked() {
                action = Some(Action::Add(Addition::placed(world, plant)));
            }
        }
        if ui.button("+ your own…").clicked() {
            action = Some(Action::AskToAdd(Addition::variety(None)));
        }
    });
    action
}

fn figure(ui: &mut Ui, tools: &mut Tools, sketch: &mut Sketch) -> Option<Action> {
    ui.horizontal(|ui| {
        if tools.tool == Tool::Exclude {
            OUTLINES
                .into_iter()
                .for_each(|(outline, name)| _ = ui.selectable_value(&mut tools.outline, outline, name));
        } else if sketch.part.is_none() {
            let label = ui.label("Its name");
            ui.add(TextEdit::singleline(&mut sketch.name).hint_text("path")).labelled_by(label.id);
        }
    });
    (sketch.is_begun() && ui.button("End it").clicked()).then_some(Action::EndSketch)
}
