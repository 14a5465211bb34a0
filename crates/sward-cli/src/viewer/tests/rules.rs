//! Seeing why plants grow where they do.

use eframe::egui::{Event, Key, Modifiers, Shape};

use super::window::{Folder, SCENE, Window};

fn is_tinted(window: &Window, place: [f64; 2]) -> bool {
    let [red, green, blue, _] = window.color_at(place);
    red > green.saturating_add(40) && blue > green
}

/// The text that has a colour behind it.
fn marked(window: &Window) -> String {
    let jobs = window.harness.output().shapes.iter().filter_map(|at| match &at.shape {
        Shape::Text(text) => Some(&text.galley.job),
        _ => None,
    });
    let mut marked = String::new();
    for job in jobs {
        for section in job.sections.iter().filter(|section| section.format.background.a() > 0) {
            marked += &job.text[section.byte_range.start.into()..section.byte_range.end.into()];
        }
    }
    marked
}

#[test]
fn a_layer_and_a_mask_show_on_the_ground_and_follow_the_brush() {
    let Some(folder) = Folder::new() else { return };
    folder.write_scene(&format!("{}[masks]\nbare = \"1 - lush\"", SCENE.replace("2.0", "0.001")));
    let mut window = folder.open();
    let tinted =
        |window: &Window| [[6.0, 10.0], [24.0, 20.0], [24.0, 30.0]].map(|place| is_tinted(window, place));
    assert_eq!(tinted(&window), [false; 3]);
    window.click("Show the layer \"lush\" on the ground");
    assert_eq!(tinted(&window), [true, false, false]);
    window.paint();
    assert_eq!(tinted(&window), [true, true, false]);
    window.click("Show the mask \"bare\" on the ground");
    assert_eq!(tinted(&window), [false, false, true]);
    window.undo();
    assert_eq!(tinted(&window), [false, true, true]);
    window.send([Event::PointerMoved(window.point([24.0, 30.0]))]);
    window.settle();
    assert!(window.shows("bare 1.00"));
    window.click("Show the mask \"bare\" on the ground");
    assert_eq!(tinted(&window), [false; 3]);
}

#[test]
fn a_variety_can_be_hidden_or_drawn_alone() {
    let Some(folder) = Folder::new() else { return };
    folder.write_scene(&format!(
        "{SCENE}[[grass.variety]]\nname = \"bush\"\nmesh = \"builtin:shrub\"\ndensity = 0.1"
    ));
    let mut window = folder.open();
    let drawn = |window: &Window| (window.picture(), window.app().viewport.stage.counters().instances).1;
    let all = drawn(&window);
    window.click("Hide tuft");
    let bushes = drawn(&window);
    assert!(bushes > 0 && bushes <= window.plants("bush").len() && bushes < all);
    window.click("Solo tuft");
    assert_eq!(drawn(&window), all - bushes);
    window.click("Solo tuft");
    window.click("Hide tuft");
    assert!(drawn(&window) == all && !window.has_unsaved_work());
}

#[test]
fn plants_follow_an_expression_as_it_is_typed_and_its_mistake_shows_in_place() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    let before = window.plants("tuft");
    window.click("grass type \"meadow\"");
    window.click("Show the grass type \"meadow\" on the ground");
    window.type_into("mask", "1");
    let everywhere = window.plants("tuft");
    assert!(everywhere.len() > 4 * before.len());

    window.type_text(" - lsuh");
    assert!(window.shows("the nearest is `lush`") || window.shows("\"lush\""));
    assert_eq!((marked(&window), window.plants("tuft")), ("lsuh".into(), everywhere));
    (0..3).for_each(|_| window.tap(Modifiers::NONE, Key::Backspace));
    window.type_text("ush");
    assert!(marked(&window).is_empty() && window.plants("tuft").iter().all(|plant| plant[0] > 7.0));
    assert!(
        !is_tinted(&window, [4.0, 10.0])
            && window.app().mask.picture.as_ref().unwrap().at([30.0, 9.0].into()) == 1.0
    );

    window.press(Modifiers::NONE, Key::Enter);
    assert!(window.save().contains("mask = \"1 - lush\""));
    window.undo();
    assert_eq!(window.plants("tuft"), before);
}

#[test]
fn what_is_shown_or_hidden_stays_so_under_a_new_name() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    window.click("Hide tuft");
    window.click("Show the grass type \"meadow\" on the ground");
    for (part, name) in [("variety \"tuft\"", "blade"), ("grass type \"meadow\"", "lawn")] {
        window.click(part);
        window.enter("name", name);
    }
    assert!(window.shows("Grass type \"lawn\"") && window.app().viewport.stage.hidden.contains("blade"));
    assert!(is_tinted(&window, [4.0, 10.0]));
}
