//! What is drawn over the picture, and how well the picture is drawn. None of it is saved.

use eframe::egui::{ComboBox, Ui};
use sward_runtime::{Runtime, World};

use super::{heading, slider};
use crate::viewer::overlays::{BRANCH, BUILDING, DIRTY, LEAF, Overlays};
use crate::viewer::viewport::Effects;

pub fn overlays(ui: &mut Ui, overlays: &mut Overlays, atlas: &mut bool, world: &World) {
    heading(ui, "Overlays");
    ui.checkbox(&mut overlays.figures, "Paths and exclusions");
    ui.checkbox(&mut overlays.components, "Components").on_hover_text("The squares that are rebuilt as one.");
    ui.horizontal(|ui| {
        ui.checkbox(&mut overlays.work, "Work").on_hover_text("Ground whose plants are not up to date.");
        if overlays.work {
            ui.colored_label(DIRTY, "dirty");
            ui.colored_label(BUILDING, "building");
        }
    });
    ui.horizontal(|ui| {
        ui.checkbox(&mut overlays.tree_boxes, "Tree boxes")
            .on_hover_text("The nearest boxes that culling tests.");
        if overlays.tree_boxes {
            ui.colored_label(LEAF, "leaves");
            ui.colored_label(BRANCH, "their parents");
        }
    });
    let names = || world.flora().varieties().map(|variety| &variety.name);
    if names().all(|name| *name != overlays.variety) {
        overlays.variety = names().next().cloned().unwrap_or_default();
    }
    if overlays.tree_boxes {
        ComboBox::from_label("Variety shown").selected_text(&overlays.variety).show_ui(ui, |ui| {
            for name in names() {
                ui.selectable_value(&mut overlays.variety, name.clone(), name);
            }
        });
    }
    ui.checkbox(atlas, "Atlas").on_hover_text("The heights and masks of the component under the pointer.");
}

pub fn quality(ui: &mut Ui, effects: &mut Effects, runtime: &mut Runtime) -> anyhow::Result<()> {
    heading(ui, "Quality");
    ui.horizontal_wrapped(|ui| {
        ui.checkbox(&mut effects.wind, "Wind");
        ui.checkbox(&mut effects.shadows, "Shadows");
        ui.checkbox(&mut effects.smooth_edges, "Smooth edges");
        ui.checkbox(&mut effects.draft, "Draft while moving");
    });
    let mut quality = runtime.quality();
    ui.add(slider(&mut quality.density_scale, 0.0..=1.0, "Share of plants"));
    ui.add(slider(&mut quality.cull_scale, 0.1..=4.0, "View distance").logarithmic(true));
    if quality != runtime.quality() {
        runtime.set_quality(quality)?;
    }
    Ok(())
}
