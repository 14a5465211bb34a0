//! Single plants.

use eframe::egui::{Key, Modifiers, PointerButton};
use glam::{DVec2, DVec3, Vec3Swizzles};
use sward_runtime::foliage::Plant;

use super::window::{Folder, GROUND, SCENE, Window};
use crate::viewer::selection::Selection;

fn shrub(window: &Window) -> Plant {
    *window.world().foliage().iter().next().unwrap().2
}

#[test]
fn a_hand_placed_plant_is_selected_moved_turned_scaled_and_deleted() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    window.click("Place");
    window.click("+ shrub");
    window.click_at([20.0, 20.0]);
    let mut states = vec![shrub(&window)];
    window.click("Select");
    window.click_at([20.0, 20.0]);
    assert!(window.shows("A plant of \"placed_shrub\"") && shrub(&window) == states[0]);

    window.drag(&[[20.0, 20.0], [22.0, 22.0], [24.0, 25.0]], Modifiers::NONE);
    assert!(DVec3::from(window.plants("placed_shrub")[0]).distance(DVec3::new(24.0, GROUND, 25.0)) < 0.01);
    states.push(shrub(&window));

    let Selection::Plant(id) = window.app().hand.selection.clone() else { panic!("it is selected") };
    let drag_handle = |window: &mut Window, handle: usize, by: DVec2| {
        let ring = id.ring(window.world(), &window.lens()).unwrap();
        let from = ring.handles()[handle].1.xz();
        let to = ring.center.xz() + by.rotate(from - ring.center.xz());
        window.drag_points(
            &[from, to].map(|place| window.point(place.into())),
            PointerButton::Primary,
            Modifiers::NONE,
        );
    };
    drag_handle(&mut window, 0, DVec2::NEG_Y);
    assert!(((shrub(&window).yaw() - states[1].yaw()).rem_euclid(360.0) - 90.0).abs() < 0.1);
    states.push(shrub(&window));
    drag_handle(&mut window, 1, DVec2::X * 2.0);
    assert!((shrub(&window).scale()[1] / states[2].scale()[1] - 2.0).abs() < 0.01);
    states.push(shrub(&window));
    window.enter("plant yaw", "45");
    assert!((shrub(&window).yaw() - 45.0).abs() < 1e-3);
    states.push(shrub(&window));
    window.save();

    window.press(Modifiers::NONE, Key::Delete);
    assert!(window.plants("placed_shrub").is_empty() && !window.shows("A plant of"));
    for expected in states.iter().rev() {
        window.undo();
        assert_eq!(shrub(&window), *expected);
    }
}

#[test]
fn a_grown_plant_is_felled_stays_away_and_can_be_regrown() {
    let Some(folder) = Folder::new() else { return };
    folder.write_layer("lush.png", 41);
    folder
        .write_scene(&SCENE.replace("density = 2.0", "mesh = \"builtin:shrub\"\ndensity = 0.04\njitter = 0"));
    let mut window = folder.open();
    let all = window.plants("tuft");
    let middle: Vec<[f64; 3]> =
        all.iter().copied().filter(|&[x, _, z]| (x - 20.0).hypot(z - 20.0) < 8.0).collect();
    let [first, second] = [middle[0], middle[middle.len() - 1]];
    let without =
        |gone: &[[f64; 3]]| Vec::from_iter(all.iter().copied().filter(|plant| !gone.contains(plant)));

    window.click("Select");
    window.drag(&[[first[0], first[2]], [first[0] + 2.0, first[2]]], Modifiers::NONE);
    assert!(window.shows("cannot be moved") && !window.has_unsaved_work());
    window.click("Fell it");
    window.press(Modifiers::NONE, Key::X);
    window.click_at([second[0], second[2]]);
    assert_eq!(window.plants("tuft"), without(&[first, second]));
    assert!(window.save().contains("removals = "));

    window.drag(&[[first[0], first[2]]], Modifiers::SHIFT);
    assert_eq!(window.plants("tuft"), without(&[second]));
    (0..3).for_each(|_| window.undo());
    assert_eq!(window.plants("tuft"), all);
}
