//! Finding one's way.

use eframe::egui::{Event, Key, Modifiers, PointerButton, vec2};
use glam::{DVec2, DVec3, Vec3Swizzles};
use sward_files::Scene;

use super::window::{Folder, GROUND, SCENE, SHOT, Window, wheel};
use crate::viewer::app::Start;
use crate::viewer::memory::Memory;
use crate::viewer::tools::Tool;

/// The place in the middle of the picture.
fn middle(window: &Window) -> DVec2 {
    window.lens().pick(window.world().terrain(), window.app().picture.center()).unwrap().xz()
}

#[test]
fn the_coordinates_under_the_pointer_show() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    window.send([Event::PointerMoved(window.point([31.5, 12.0]))]);
    window.settle();
    assert!(window.shows("x 31.5   y 5.0   z 12.0   slope 0°"));
}

#[test]
fn a_click_on_the_map_goes_there_and_so_does_a_path_in_the_list() {
    let Some(folder) = Folder::new() else { return };
    folder.write_scene(&format!("{SCENE}[paths]\nroad = {{ points = [[2, 30], [10, 38]] }}"));
    let mut window = folder.open();
    let north_east = window.find("Map").lerp_inside(vec2(0.75, 0.25));
    window.drag_points(&[north_east], PointerButton::Primary, Modifiers::NONE);
    assert!(middle(&window).distance(DVec2::new(30.0, 10.0)) < 0.1, "{}", middle(&window));
    window.enter("Find by name", "RO");
    assert!(!window.shows("variety \"tuft\""));
    window.click("path \"road\"");
    window.click("List all");
    assert!(window.shows("variety \"tuft\""));
    window.click("Go there");
    assert!(middle(&window).distance(DVec2::new(6.0, 34.0)) < 0.1 && !window.has_unsaved_work());
}

#[test]
fn the_view_from_above_has_north_at_the_top_and_the_ground_follows_a_drag() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    let (before, place) = (window.app().camera.shot(), middle(&window));
    window.press(Modifiers::NONE, Key::T);
    assert!(window.app().camera.shot().forward() == DVec3::NEG_Y && middle(&window).distance(place) < 0.01);
    let [north, south] = [[20.0, 10.0], [20.0, 30.0]].map(|place| window.point(place));
    assert!(north.y < south.y && (north.x - south.x).abs() < 0.01);
    window.click("From above");
    assert!(window.app().camera.eye.distance(before.eye) < 0.01);

    window.click("From above");
    window.drag_points(
        &[north, north + vec2(20.0, 30.0), north + vec2(40.0, 60.0)],
        PointerButton::Secondary,
        Modifiers::NONE,
    );
    assert!(window.point([20.0, 10.0]).distance(north + vec2(40.0, 60.0)) < 1.0);
}

#[test]
fn the_wheel_acts_where_it_was_turned_and_never_passes_the_ground() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    window.press(Modifiers::NONE, Key::T);
    let (picture, panel) = (window.app().picture.center(), window.find("Path"));
    window.send([Event::PointerMoved(picture), wheel(200.0), Event::PointerMoved(panel.center())]);
    window.settle();
    let height = window.app().camera.eye.y - GROUND;
    assert!(height > 15.0 && height < 30.0, "{height}");
}

#[test]
fn the_camera_and_the_tool_come_back_unless_a_camera_is_asked_for() {
    let Some(folder) = Folder::new() else { return };
    let open = |is_asked_for| {
        let memory = Memory::in_file(folder.path("state/viewer.json"));
        Window::starting(
            Scene::load(folder.path("scene.toml")).unwrap(),
            Start { shot: SHOT, is_asked_for, memory },
        )
    };
    let mut window = open(false);
    for key in [Key::T, Key::Num9, Key::CloseBracket] {
        window.press(Modifiers::NONE, key);
    }
    window.wait(2.1);

    let again = open(false);
    assert_eq!(again.app().camera.shot(), window.app().camera.shot());
    assert_eq!((again.app().tools.tool, again.app().tools.radius), (Tool::Smooth, 3.75));
    let asked = open(true).app().camera.shot();
    assert!(asked.eye == SHOT.eye && asked.forward().abs_diff_eq(SHOT.forward(), 1e-9));
}
