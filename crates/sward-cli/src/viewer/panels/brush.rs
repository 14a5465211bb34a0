//! The choice of tool, and its settings.

use eframe::egui::{Button, Grid, Slider, Ui};
use sward_mesh::Builtin;
use sward_runtime::World;

use super::heading;
use crate::console::grouped;
use crate::viewer::document::Document;
use crate::viewer::tools::{Subject, Tool, Tools};

pub fn show(ui: &mut Ui, tools: &mut Tools, document: &mut Document) -> anyhow::Result<()> {
    heading(ui, "Tools");
    Grid::new("tools").min_col_width(0.0).spacing([3.0, 4.0]).show(ui, |ui| {
        for (subject, name) in
            [(Subject::Layer, "Layers"), (Subject::Ground, "Ground"), (Subject::Foliage, "Foliage")]
        {
            ui.label(name);
            for (tool, key) in Tool::ALL.into_iter().zip(1..).filter(|(tool, _)| tool.subject() == subject) {
                let button =
                    Button::new(tool.name()).selected(tools.tool == tool).min_size([52.0, 22.0].into());
                if ui.add(button).on_hover_text(format!("Key {key}")).clicked() {
                    tools.tool = tool;
                }
            }
            ui.end_row();
        }
    });
    ui.label(tools.tool.hint());

    if tools.tool != Tool::Place {
        ui.add(Slider::new(&mut tools.radius, Tools::RADII).logarithmic(true).text("Radius, m"));
    }
    if tools.tool.subject() != Subject::Foliage {
        ui.add(Slider::new(&mut tools.strength, 0.02..=1.0).text("Strength"));
        ui.add(Slider::new(&mut tools.falloff, 0.0..=1.0).text("Soft edge"));
    }
    match tools.tool.subject() {
        Subject::Layer => layers(ui, tools, document.world()),
        Subject::Ground => {}
        Subject::Foliage => foliage(ui, tools, document)?,
    }
    Ok(())
}

fn layers(ui: &mut Ui, tools: &mut Tools, world: &World) {
    heading(ui, "Layer");
    ui.horizontal_wrapped(|ui| {
        for name in &world.terrain().layout().settings().layers {
            if ui.add(Button::new(name).selected(tools.layer.as_ref() == Some(name))).clicked() {
                tools.layer = Some(name.clone());
            }
        }
    });
    ui.label(match &tools.layer {
        Some(layer) => effect_of(layer, world),
        None => "This scene has no layers. Name one under [layers] in its file, and it appears here.".into(),
    });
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

fn foliage(ui: &mut Ui, tools: &mut Tools, document: &mut Document) -> anyhow::Result<()> {
    heading(ui, "Variety");
    let world = document.world();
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
    let mut added = None;
    ui.horizontal_wrapped(|ui| {
        for &plant in Builtin::ALL.iter().rev() {
            if ui.button(format!("+ {}", plant.name())).clicked() {
                added = Some(plant);
            }
        }
    });
    if let Some(plant) = added {
        tools.variety = Some(document.add_foliage_variety(plant)?);
    }
    Ok(())
}
