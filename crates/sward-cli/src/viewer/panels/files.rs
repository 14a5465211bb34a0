//! A menu of the files around a scene.

use std::path::Path;

use eframe::egui::{ScrollArea, Ui};

use super::named;

const MESHES: [&str; 3] = ["glb", "gltf", "obj"];
/// What lies beside a scene and is no image. Any other file may be a headerless one.
const NO_IMAGES: [&str; 8] = ["glb", "gltf", "obj", "mtl", "toml", "foliage", "removals", "sward"];

/// Gives a path from `folder`, or one of the built-in meshes. With any of those it offers meshes, and else images.
pub fn choose(ui: &mut Ui, name: &str, folder: &Path, builtins: &[String]) -> Option<String> {
    let menu = ui.menu_button("…", |ui| {
        let mut chosen = None;
        for builtin in builtins {
            if ui.button(builtin).clicked() {
                chosen = Some(builtin.clone());
            }
        }
        chosen.or(entries(ui, folder, "", !builtins.is_empty()))
    });
    named(menu.response, name);
    menu.inner.flatten()
}

/// Those of the folder that `way` leads to. It is empty, or ends in a slash.
fn entries(ui: &mut Ui, folder: &Path, way: &str, wants_meshes: bool) -> Option<String> {
    let entries = std::fs::read_dir(folder.join(way).join(".")).into_iter().flatten().flatten();
    let mut entries: Vec<(bool, String)> = entries
        .filter_map(|entry| Some((entry.path().is_file(), entry.file_name().into_string().ok()?)))
        .collect();
    let is_wanted = |name: &str| {
        let extension = name.rsplit('.').next().unwrap_or_default().to_lowercase();
        if wants_meshes { MESHES.contains(&&*extension) } else { !NO_IMAGES.contains(&&*extension) }
    };
    entries.retain(|(is_file, name)| !name.starts_with('.') && (!is_file || is_wanted(name)));
    entries.sort();
    if way.is_empty() || way.ends_with("../") {
        entries.insert(0, (false, "..".into()));
    }
    let mut chosen = None;
    ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
        for (is_file, name) in entries {
            if !is_file {
                let inner = ui.menu_button(&name, |ui| {
                    self::entries(ui, folder, &format!("{way}{name}/"), wants_meshes)
                });
                chosen = inner.inner.flatten().or(chosen.take());
            } else if ui.button(&name).clicked() {
                chosen = Some(format!("{way}{name}"));
            }
        }
    });
    chosen
}
