//! The one plant that is selected.

use eframe::egui::{Grid, Ui};
use sward_files::ScenePart;

use super::{fields, heading};
use crate::viewer::action::Action;
use crate::viewer::document::Document;
use crate::viewer::figure::rounded;
use crate::viewer::plant::PlantId;
use crate::viewer::selection::Selection;

pub fn show(
    ui: &mut Ui,
    id: &PlantId,
    document: &mut Document,
    actions: &mut Vec<Action>,
) -> anyhow::Result<()> {
    heading(ui, &format!("A plant of {:?}", id.variety));
    let placed = id.placed(document.world());
    ui.horizontal(|ui| {
        if ui.button(if placed.is_some() { "Delete" } else { "Fell it" }).clicked() {
            actions.push(Action::Delete(Selection::Plant(id.clone())));
        }
        if ui.button("Its variety's keys").clicked() {
            actions.push(Action::Select(ScenePart::Variety(id.variety.clone())));
        }
    });
    let Some((_, plant)) = placed else {
        ui.label(
            "It grows from its variety's rules, so it cannot be moved. Once it is felled, it stays away.",
        );
        return Ok(());
    };
    ui.label("Drag it to move it, the round handle to turn it, and the square one to scale it.");

    let [x, z] = plant.position();
    let scale = plant.scale();
    let mut new = None;
    Grid::new(("plant", id.id)).show(ui, |ui| {
        let mut field = |name: &str, value: f64| {
            ui.label(name);
            let typed = fields::number(ui, &format!("plant {name}"), rounded(value), None, false);
            ui.end_row();
            typed
        };
        let fields = [
            field("x", x).map(|x| ("moving", plant.with_position([x, z]))),
            field("z", z).map(|z| ("moving", plant.with_position([x, z]))),
            field("height", plant.height()).map(|height| ("moving", plant.with_height(height))),
            field("yaw", plant.yaw().into()).map(|yaw| ("turning", plant.turned(yaw as f32 - plant.yaw()))),
            field("scale", scale[1].into())
                .map(|y| ("scaling", plant.with_scale(scale.map(|own| own / scale[1] * y as f32)))),
        ];
        new = fields.into_iter().flatten().next();
    });
    new.map_or(Ok(()), |(verb, plant)| id.replace(document, verb, plant))
}
