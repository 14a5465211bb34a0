use eframe::egui::{Event, Key, Modifiers};
use sward_files::Scene;

use super::window::{Folder, SCENE, Window};

fn density(window: &Window) -> f64 {
    window.app().document.world().flora().grass[0].varieties[0].placement.density
}

fn weight(window: &Window, [x, z]: [f64; 2]) -> f32 {
    window.app().document.world().terrain().weight_at(0, x, z).unwrap()
}

/// On the stroke of [`Window::paint`].
const PAINTED: [f64; 2] = [24.0, 20.0];

#[test]
fn a_bad_edit_shows_its_error_and_keeps_the_last_good_scene() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    let good = window.plants("tuft");

    folder.write_scene(&SCENE.replace("density", "densty"));
    window.settle();
    assert!(window.shows("scene.toml:16") && window.shows("densty"));
    assert_eq!(window.plants("tuft"), good);

    folder.write_scene(&SCENE.replace("lush.png", "wider.png"));
    window.settle();
    assert!(window.shows("wider.png") && !window.shows("densty"));
    folder.write_layer("wider.png", 30);
    window.settle();
    assert!(!window.shows("does not load") && !window.has_unsaved_work());
    assert!(window.plants("tuft").len() > 3 * good.len());

    folder.write_layer("wider.png", 8);
    window.settle();
    assert_eq!(window.plants("tuft"), good);
}

#[test]
fn a_reload_keeps_unsaved_work_on_another_part() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    window.paint();
    folder.write_scene(&SCENE.replace("density = 2.0", "density = 0.25"));
    window.settle();
    assert!(window.shows("kept your unsaved work") && window.has_unsaved_work());
    assert!(density(&window) == 0.25 && weight(&window, PAINTED) > 0.9);

    window.click("Save");
    assert_eq!(folder.saved_tufts(), window.plants("tuft"));
}

#[test]
fn a_reload_that_would_lose_work_asks_and_can_be_undone() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    window.paint();
    let mine = window.plants("tuft");
    folder.write_layer("lush.png", 14);
    window.settle();
    assert!(window.shows("Both the files and your unsaved work change the terrain"));
    assert_eq!(window.plants("tuft"), mine);

    window.click("Load the files");
    assert!(
        weight(&window, PAINTED) == 0.0 && weight(&window, [12.0, 5.0]) == 1.0 && !window.has_unsaved_work()
    );
    window.click("Undo");
    assert_eq!(window.plants("tuft"), mine);
    window.click("Save");
    assert_eq!(folder.saved_tufts(), mine);
}

#[test]
fn a_save_loses_neither_an_edit_on_disk_nor_the_next_stroke() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    window.paint();
    folder.write_scene(&SCENE.replace("density = 2.0", "density = 0.25"));
    // The save starts in the very next frame, before the change can have been noticed.
    window.tap(Modifiers::COMMAND, Key::S);
    window.drag(&[[20.0, 30.0], [28.0, 30.0]], Modifiers::NONE);
    window.run_until(|window| density(window) == 0.25);
    window.settle();
    assert!(
        weight(&window, PAINTED) > 0.9 && weight(&window, [24.0, 30.0]) > 0.9 && window.has_unsaved_work()
    );

    let saved = folder.open();
    assert!(density(&saved) == 0.25 && weight(&saved, PAINTED) > 0.9 && weight(&saved, [24.0, 30.0]) == 0.0);
}

#[test]
fn closing_with_unsaved_work_asks_first() {
    let Some(folder) = Folder::new() else { return };
    let before = folder.contents();
    assert!(folder.open().request_close());

    let mut window = folder.open();
    window.paint();
    assert!(!window.request_close() && window.shows("Save before closing?"));
    window.click("Cancel");
    assert!(!window.closed && !window.shows("Save before closing?"));
    assert!(!window.request_close());
    window.click("Close without saving");
    assert!(window.closed && window.request_close() && folder.contents() == before);

    let mut window = folder.open();
    window.paint();
    assert!(!window.request_close());
    window.click("Save and close");
    assert!(window.closed);
    assert_eq!(folder.saved_tufts(), window.plants("tuft"));
}

#[test]
fn a_scene_with_no_file_is_saved_under_a_new_name_and_stays_open_until_it_is() {
    let Some(folder) = Folder::new() else { return };
    let loaded = Scene::load(folder.path("scene.toml")).unwrap();
    let mut window = Window::on(Scene::new(loaded.world, loaded.meshes));
    let enter_name = |window: &mut Window, name: &str| {
        window.press(Modifiers::COMMAND, Key::A);
        window.send([Event::Text(folder.path(name).display().to_string())]);
        window.press(Modifiers::NONE, Key::Enter);
    };
    window.paint();
    assert!(!window.request_close());
    window.click("Save and close");

    let before = folder.contents();
    enter_name(&mut window, "scene.toml");
    assert!(window.shows("the file exists") && !window.closed && folder.contents() == before);
    enter_name(&mut window, "mine");
    assert!(window.closed);
    assert_eq!(Window::open(&folder.path("mine.toml")).plants("tuft"), window.plants("tuft"));
}

#[test]
fn after_a_save_the_window_shows_what_the_files_hold() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    let whole = window.plants("tuft");
    folder.write_scene(&format!("{SCENE}\n[[exclude]]\ncircle = {{ center = [4.0, 20.0], radius = 6.0 }}\n"));
    window.settle();
    assert!(window.plants("tuft").len() < whole.len());
    window.click("Undo");
    assert_eq!(window.plants("tuft"), whole);
    window.click("Save");
    assert_eq!(window.plants("tuft"), folder.saved_tufts());
}

#[test]
fn a_colour_that_changes_on_disk_shows_in_the_picture() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    let green = |window: &Window| window.picture().pixels().map(|pixel| u64::from(pixel[1])).sum::<u64>();
    let plain = green(&window);
    folder.write_scene(&format!("{SCENE}color = [1, 0, 1]\n"));
    window.settle();
    assert!(green(&window) < plain);
}

#[test]
fn a_reload_that_changes_nothing_leaves_the_history_alone() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    window.paint();
    window.press(Modifiers::NONE, Key::F5);
    assert!(window.shows("Reloaded") && window.has_unsaved_work());
    window.click("Undo");
    assert!(weight(&window, PAINTED) == 0.0 && !window.has_unsaved_work());

    folder.write_scene(&format!("{SCENE}# Only a comment.\n"));
    window.settle();
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(!window.has_unsaved_work());
    window.click("Redo");
    assert!(weight(&window, PAINTED) > 0.9 && window.has_unsaved_work());
}

#[test]
fn the_save_key_works_while_a_number_is_being_typed() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    window.click("variety \"tuft\"");
    window.click("density");
    let tool = window.app().tools.tool;
    window.press(Modifiers::COMMAND, Key::A);
    window.tap(Modifiers::NONE, Key::Num3);
    window.send([Event::Text("3".into())]);
    assert!(window.harness.ctx.text_edit_focused() && window.app().tools.tool == tool);
    window.press(Modifiers::COMMAND, Key::S);
    assert!(folder.scene_text().contains("density = 3.0 #") && !window.has_unsaved_work());
}

#[test]
fn save_as_keeps_the_comments_and_leaves_the_first_scene_alone() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    window.paint();
    window.click("Save as…");
    window.press(Modifiers::NONE, Key::Enter);
    assert!(window.shows("Saved scene-2.toml"));
    assert!(window.save().contains("density = 2.0 # a thin sward") && folder.scene_text() == SCENE);
}

#[test]
fn a_reload_keeps_a_new_layer_an_exclusion_and_a_felled_plant() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    window.click("Add a layer");
    window.type_text("snow");
    window.click("Add");
    window.paint();
    window.click("Exclude");
    window.drag(&[[4.0, 10.0], [6.0, 10.0]], Modifiers::NONE);
    let [x, _, z] =
        window.plants("tuft").into_iter().find(|plant| plant[0] > 6.0 && plant[2] > 20.0).unwrap();
    window.click("Fell");
    window.click_at([x, z]);
    let mine = window.plants("tuft");

    folder.write_scene(&format!("{SCENE}color = [1, 0, 1]\n"));
    window.settle();
    assert!(window.shows("kept your unsaved work") && window.variety("tuft").color.is_some());
    assert!(window.plants("tuft") == mine && window.world().removals().len() == 1);
    assert!(window.save().contains("heightmap = \"height.png\""));
}
