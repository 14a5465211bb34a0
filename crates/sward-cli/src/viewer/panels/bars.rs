//! The buttons above the picture and the counters below it.

use eframe::egui::{Button, Ui};
use indicatif::HumanBytes;

use crate::console::grouped;
use crate::viewer::action::Action;
use crate::viewer::disk::Disk;
use crate::viewer::document::Document;
use crate::viewer::history::Direction;
use crate::viewer::viewport::Viewport;

pub fn menu(ui: &mut Ui, document: &Document, disk: &Disk) -> Option<Action> {
    let mut chosen = None;
    ui.horizontal(|ui| {
        let mut button = |ui: &mut Ui, text: &str, enabled: bool, hint: &str, action: Action| {
            if ui.add_enabled(enabled, Button::new(text)).on_hover_text(hint).clicked() {
                chosen = Some(action);
            }
        };
        let idle = !disk.is_saving();
        let has_file = document.stored.path().is_some();
        button(ui, "Save", idle, "Writes new files beside the scene. No image is overwritten.", Action::Save);
        button(
            ui,
            "Save as…",
            idle,
            "Writes a new scene with these comments and its own images.",
            Action::AskForPath,
        );
        button(
            ui,
            "Reload",
            idle && has_file,
            "Reads the files again, as any change to them does.",
            Action::Reload,
        );
        ui.separator();
        for (text, direction) in [("Undo", Direction::Undo), ("Redo", Direction::Redo)] {
            let step = document.next_step(direction);
            let hint = step.map_or(String::new(), |step| format!("{text} {step}"));
            button(ui, text, step.is_some(), &hint, Action::Step(direction));
        }
        ui.separator();
        ui.menu_button("Keys", super::keys::show);
        ui.separator();
        ui.strong(document.name());
        if disk.is_saving() {
            ui.label("saving…");
        } else if disk.is_loading() {
            ui.label("loading…");
        } else if document.has_unsaved_work() {
            ui.colored_label(ui.visuals().warn_fg_color, "unsaved changes");
        }
    });
    chosen
}

pub fn counters(ui: &mut Ui, document: &Document, viewport: &Viewport) {
    let live = document.runtime.counters();
    let status = document.runtime.status();
    let drawn = viewport.stage.counters();
    let [plants, terrain] = [live.live_bytes + live.pooled_bytes, document.world().terrain().bytes()];
    let count = |number: usize| grouped(number as u64);
    ui.horizontal(|ui| {
        ui.label(format!("Plants: {} live, {} drawn", count(live.instances), count(drawn.instances)))
            .on_hover_text(format!(
                "{} batches, {} triangles, {} draws",
                count(live.batches),
                grouped(drawn.triangles),
                drawn.draws
            ));
        ui.separator();
        ui.label(format!(
            "Memory: {} plants, {} terrain, {} GPU instances",
            HumanBytes(plants as u64),
            HumanBytes(terrain as u64),
            HumanBytes(viewport.stage.plants.instance_bytes())
        ));
        ui.separator();
        ui.label(format!("Tick: {:.2} ms", live.last_tick.as_secs_f64() * 1e3)).on_hover_text(format!(
            "{} builds so far, and {} grass maps drawn by the GPU",
            grouped(live.builds),
            grouped(live.gpu_grass_maps)
        ));
        if !status.is_complete() {
            ui.separator();
            ui.label(format!("Growing: {} to go", count(status.missing + status.outdated)));
        }
        if status.over_budget > 0 {
            ui.separator();
            ui.colored_label(ui.visuals().warn_fg_color, "Far plants are left out for memory");
        }
    });
}
