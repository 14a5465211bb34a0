use eframe::egui::{Event, Key, Modifiers, PointerButton, Shape, vec2};

use super::window::{Folder, GROUND, Window, tapped};
use crate::viewer::overlays::{BRANCH, LEAF};

fn hold(window: &mut Window, key: Key, frames: usize) {
    let event =
        |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
    window.send([event(true)]);
    (1..frames).for_each(|_| window.frame());
    window.send([event(false)]);
}

#[test]
fn the_camera_looks_flies_stays_above_ground_and_goes_home() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    let home = window.app().camera.shot();

    hold(&mut window, Key::W, 8);
    let flown = window.app().camera.eye - home.eye;
    assert!(flown.length() > 10.0 && flown.normalize().dot(home.forward()) > 0.9999, "{flown}");

    // The pointer's way to where it is pressed turns nothing, even inside the same frame.
    let (middle, ahead) = (window.app().picture.center(), window.app().camera.shot());
    let button = |pressed| Event::PointerButton {
        pos: middle,
        button: PointerButton::Secondary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    window.send([Event::PointerMoved(middle - vec2(150.0, 0.0))]);
    window.send([Event::PointerMoved(middle), button(true)]);
    window.send([button(false)]);
    assert_eq!(window.app().camera.shot(), ahead);
    let to_the_right = [0.0, 30.0, 60.0].map(|x| middle + vec2(x, 0.0));
    window.drag_points(&to_the_right, PointerButton::Secondary, Modifiers::NONE);
    assert!(window.app().camera.shot().forward().x > 0.1 && !window.has_unsaved_work());

    hold(&mut window, Key::W, 40);
    let eye = window.app().camera.eye;
    assert!(eye.y > GROUND && eye.y < GROUND + 1.0, "{eye}");
    window.press(Modifiers::NONE, Key::F);
    assert_eq!(window.app().camera.shot(), home);
}

#[test]
fn overlays_show_components_work_tree_boxes_and_the_atlas() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    assert_eq!(window.lines(LEAF), 0);
    window.click("Tree boxes");
    assert!(window.lines(LEAF) > 0 && window.lines(BRANCH) > 0);

    window.click("Components");
    let is_name = |shape: &Shape| matches!(shape, Shape::Text(text) if text.galley.text() == "1, 0");
    assert!(window.harness.output().shapes.iter().any(|at| is_name(&at.shape)));

    window.click("Work");
    let pos = window.point([30.0, 30.0]);
    let button = |pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    window.send([Event::PointerMoved(pos), button(true), button(false)]);
    let dirtied = window.app().overlays.recent_work.keys().map(|corners| corners[0].map(f64::from_bits));
    assert_eq!(dirtied.collect::<Vec<_>>(), [[20.0, 20.0]]);

    window.click("Atlas");
    window.send([Event::PointerMoved(window.point([30.0, 35.0]))]);
    // The height and one mask fit one pass over 21 × 21 samples.
    window.run_until(|window| window.shows("Component 1, 1: 21 × 21 pixels. Passes: 1"));

    let plain = window.picture();
    window.click("Smooth edges");
    assert!(
        window.picture() != plain
            && window.app().viewport.stage.plants.instances() == window.plants("tuft").len()
    );
}

#[test]
fn a_draft_is_drawn_in_full_once_the_camera_rests() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    let full = window.picture().width();
    window.click("Draft while moving");
    hold(&mut window, Key::D, 2);
    assert_eq!(window.picture().width(), full.div_ceil(2));
    window.settle();
    assert_eq!(window.picture().width(), full);
}

#[test]
fn shadows_and_wind_can_be_switched_on() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    let brightness = |window: &Window| window.picture().iter().map(|&byte| u64::from(byte)).sum::<u64>();
    window.click("Scatter");
    window.click("+ tree");
    window.paint();
    let unshaded = brightness(&window);
    window.click("Shadows");
    assert!(brightness(&window) < unshaded);

    let still = window.picture();
    window.harness.state_mut().viewport.effects.wind = true;
    (0..3).for_each(|_| window.frame());
    assert!(window.picture() != still && !window.shows("adapter failed"));
}

#[test]
fn no_draft_is_drawn_while_input_waits() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    window.click("Draft while moving");
    let before = window.picture();
    let keys = [Key::T, Key::Enter, Key::Enter, Key::Enter].map(|key| tapped(Modifiers::NONE, key));
    window.harness.input_mut().events.extend(keys.concat());
    (0..2).for_each(|_| window.frame());
    assert!(window.app().camera.is_from_above() && window.picture() == before);
    window.send([]);
    assert!(window.picture() != before);
}
