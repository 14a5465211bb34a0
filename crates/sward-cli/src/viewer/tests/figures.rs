//! Drawing and dragging paths and exclusions.

use eframe::egui::{Key, Modifiers};
use glam::DVec2;
use sward_runtime::Shape;

use super::window::{Folder, SCENE, Window, tapped};
use crate::viewer::marks::{EXCLUSION, PATH};

fn everywhere() -> Option<Folder> {
    let folder = Folder::new()?;
    folder.write_layer("lush.png", 41);
    folder.write_scene(&SCENE.replace("2.0", "0.5"));
    Some(folder)
}

fn road(window: &Window) -> &[[f64; 2]] {
    &window.world().flora().paths["road"].points
}

fn last_shape(window: &Window) -> Shape {
    window.world().exclusions().last().unwrap().1.shape().clone()
}

fn is_bare(window: &Window, place: [f64; 2]) -> bool {
    window.plants("tuft").iter().all(|&[x, _, z]| DVec2::new(x, z).distance(place.into()) > 2.0)
}

fn drag(window: &mut Window, from: [f64; 2], to: [f64; 2]) {
    window.drag(&[from, DVec2::from(from).midpoint(to.into()).into(), to], Modifiers::NONE);
}

#[test]
fn a_road_is_drawn_cleared_and_fenced_and_all_follows_its_points() {
    let Some(folder) = everywhere() else { return };
    std::fs::write(folder.path("fence.obj"), "v 0 0 0\nv 2.5 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    let mut window = folder.open();
    window.click("Path");
    window.enter("Its name", "road");
    for place in [[8.0, 20.0], [20.0, 20.0], [32.0, 20.0]] {
        window.click_at(place);
    }
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(road(&window), [[8.0, 20.0], [20.0, 20.0], [32.0, 20.0]]);
    window.click("Exclude along it");
    window.click("Give varieties");
    assert!(window.lines(PATH) > 0 && window.lines(EXCLUSION) > 0 && is_bare(&window, [20.0, 20.0]));

    window.click("Add a variety to meadow");
    window.type_text("fence");
    window.enter("Mesh: a glTF or OBJ file, or a built-in plant", "fence.obj");
    window.choose("sampler", "path");
    window.click("Give offset");
    window.enter("offset 1", "-4");
    window.click("Add to offset");
    window.enter("offset 2", "4");
    window.click("Give yaw");
    window.choose("yaw_from", "path");
    let fence = window.plants("fence");
    assert!(
        fence.len() == 20 && fence.iter().all(|post| ((post[2] - 20.0).abs() - 4.0).abs() < 1e-3),
        "{fence:?}"
    );

    window.press(Modifiers::NONE, Key::V);
    drag(&mut window, [20.0, 20.0], [20.0, 28.0]);
    assert_eq!(road(&window)[1], [20.0, 28.0]);
    assert!(is_bare(&window, [20.0, 28.0]) && !is_bare(&window, [20.0, 20.0]));
    assert!(window.plants("fence").iter().any(|post| post[2] > 31.0));
    window.drag(&[[33.0, 12.0]], Modifiers::SHIFT);
    window.click_at([8.0, 20.0]);
    window.press(Modifiers::NONE, Key::Delete);
    assert_eq!(road(&window), [[20.0, 28.0], [32.0, 20.0], [33.0, 12.0]]);
    window.save();
    (0..3).for_each(|_| window.undo());
    assert_eq!(window.plants("fence"), fence);
}

#[test]
fn each_shape_of_exclusion_is_drawn_and_dragged() {
    let Some(folder) = everywhere() else { return };
    let mut window = folder.open();
    let whole = window.plants("tuft");
    window.press(Modifiers::NONE, Key::O);
    drag(&mut window, [10.0, 10.0], [13.0, 10.0]);
    drag(&mut window, [13.0, 10.0], [14.0, 10.0]);
    assert_eq!(last_shape(&window), Shape::Circle { center: [10.0, 10.0], radius: 4.0 });

    window.click("Box");
    drag(&mut window, [22.0, 8.0], [30.0, 14.0]);
    drag(&mut window, [31.5, 11.0], [26.0, 5.0]);
    assert_eq!(last_shape(&window), Shape::Box { center: [26.0, 11.0], size: [8.0, 6.0], yaw: 90.0 });

    window.click("Polygon");
    for place in [[8.0, 20.0], [18.0, 20.0], [18.0, 30.0], [9.0, 30.0]] {
        window.click_at(place);
    }
    drag(&mut window, [9.0, 30.0], [8.0, 32.0]);
    window.click("End it");
    assert_eq!(
        last_shape(&window),
        Shape::Polygon(vec![[8.0, 20.0], [18.0, 20.0], [18.0, 30.0], [8.0, 32.0]])
    );

    window.click("Strip");
    window.click_at([27.0, 20.0]);
    window.click_at([27.0, 30.0]);
    window.enter("path width", "6");
    assert_eq!(last_shape(&window), Shape::Path { points: vec![[27.0, 20.0], [27.0, 30.0]], width: 6.0 });
    assert!(
        [[10.0, 10.0], [26.0, 11.0], [13.0, 25.0], [27.0, 25.0]].iter().all(|&place| is_bare(&window, place))
    );
    window.save();
    (0..9).for_each(|_| window.undo());
    assert_eq!(window.plants("tuft"), whole);
}

#[test]
fn an_exclusion_from_the_file_is_seen_moved_with_its_comments_and_deleted() {
    let Some(folder) = Folder::new() else { return };
    folder.write_scene(&format!(
        "{SCENE}\n# The barn.\n[[exclude]]\ncircle = {{ center = [20, 20], radius = 5 }} # Round.\n"
    ));
    let mut window = folder.open();
    assert!(window.lines(EXCLUSION) > 0);
    window.click("Paths and exclusions");
    assert_eq!(window.lines(EXCLUSION), 0);

    window.click("Select");
    window.click_at([15.0, 20.0]);
    assert!(!window.has_unsaved_work());
    drag(&mut window, [15.0, 20.0], [15.0, 26.0]);
    assert!(
        window
            .save()
            .contains("# The barn.\n[[exclude]]\ncircle = { center = [20.0, 26.0], radius = 5.0 } # Round.")
    );
    window.press(Modifiers::NONE, Key::Delete);
    assert_eq!((window.world().exclusions().count(), window.lines(EXCLUSION)), (0, 0));
}

#[test]
fn two_presses_of_delete_in_one_frame_take_the_last_two_points() {
    let Some(folder) = everywhere() else { return };
    let mut window = folder.open();
    window.click("Path");
    window.enter("Its name", "road");
    for place in [[8.0, 20.0], [16.0, 20.0], [24.0, 20.0], [32.0, 20.0]] {
        window.click_at(place);
    }
    window.press(Modifiers::NONE, Key::Enter);
    window.press(Modifiers::NONE, Key::V);
    window.click_at([32.0, 20.0]);
    window.send([Key::Delete; 2].into_iter().flat_map(|key| tapped(Modifiers::NONE, key)));
    assert_eq!(road(&window), [[8.0, 20.0], [16.0, 20.0]]);
}
