use eframe::egui::{Event, Key, Modifiers, PointerButton, vec2};

use super::window::{Folder, GROUND, SCENE, Window, tapped};
use crate::viewer::tools::Tool;

#[test]
fn paint_grows_plants_that_undo_redo_save_and_reopen() {
    let Some(folder) = Folder::new() else { return };
    let (sources, mut window) = (folder.contents(), folder.open());
    let (bare, bare_picture) = (window.plants("tuft"), window.picture());
    assert!(!bare.is_empty() && bare.iter().all(|plant| plant[0] < 8.0));
    assert!(
        window.app().document.runtime.counters().gpu_grass_maps > 0,
        "the window's device draws the grass maps"
    );

    window.paint();
    let (painted, picture) = (window.plants("tuft"), window.picture());
    let (old, new) = painted.split_at(bare.len());
    assert_eq!(old, bare);
    // At 2 per m², the brush's full middle sweeps 12 m × 3 m. Weights reach a sample past its 3 m radius.
    assert!(new.len() > 72, "{} new plants", new.len());
    assert!(new.iter().all(|&[x, _, z]| (x - x.clamp(18.0, 30.0)).hypot(z - 20.0) < 4.5));
    assert!(window.shows(&format!("Plants: {} live", painted.len())) && window.has_unsaved_work());
    let changed_at = |place| picture[window.pixel(place)] != bare_picture[window.pixel(place)];
    assert!(changed_at([24.0, 20.0]) && !changed_at([24.0, 30.0]));

    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.plants("tuft"), bare);
    assert!(window.picture() == bare_picture && !window.has_unsaved_work());
    window.click("Redo");
    assert_eq!(window.plants("tuft"), painted);

    window.press(Modifiers::COMMAND, Key::S);
    assert!(window.shows("Saved scene.toml") && !window.has_unsaved_work());
    let text = folder.scene_text();
    assert!(text.contains("# The artist's comment.") && !text.contains("\"lush.png\""), "{text}");
    for image in ["height.png", "lush.png"].map(|name| folder.path(name)) {
        assert_eq!(folder.contents()[&image], sources[&image]);
    }
    assert_eq!(folder.open().plants("tuft"), painted);

    // The save caused no reload, so the stroke is still the last step.
    window.click("Undo");
    assert_eq!(window.plants("tuft"), bare);
    assert!(window.has_unsaved_work());
}

#[test]
fn one_history_runs_through_layers_ground_and_foliage() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    let state = |window: &Window| (window.plants("tuft"), window.plants("placed_shrub"));
    let mut states = vec![state(&window)];
    let mut record = |window: &Window| {
        assert_ne!(states.last(), Some(&state(window)));
        states.push(state(window));
        state(window)
    };

    window.drag(&[[4.0, 18.0], [4.0, 24.0]], Modifiers::SHIFT);
    let (tufts, _) = record(&window);
    assert!(!tufts.iter().any(|&[x, _, z]| (x - 4.0).hypot(z - 21.0) < 0.7), "Shift erases");

    window.click("Scatter");
    assert!(window.shows("no variety to place by hand"));
    window.click("+ shrub");
    window.paint();
    let (_, shrubs) = record(&window);
    assert!(
        shrubs.len() > 10
            && shrubs.iter().all(|&[_, y, z]| (y - GROUND).abs() < 1e-3 && (z - 20.0).abs() < 3.1)
    );

    window.click("Place");
    window.drag(&[[30.0, 32.0], [26.0, 32.0]], Modifiers::NONE);
    let placed: Vec<_> = record(&window).1.into_iter().filter(|plant| !shrubs.contains(plant)).collect();
    assert!(matches!(placed[..], [[x, _, z]] if (x - 30.0).hypot(z - 32.0) < 0.01), "{placed:?}");

    window.press(Modifiers::NONE, Key::Num3);
    window.paint();
    let (_, raised) = record(&window);
    let terrain = window.app().document.world().terrain();
    assert!(terrain.height_at(24.0, 20.0).unwrap() > GROUND + 0.1);
    assert!(raised.iter().all(|&[x, y, z]| (y - terrain.height_at(x, z).unwrap()).abs() < 1e-3));

    window.click("Remove");
    window.drag(&[[19.0, 20.0]], Modifiers::NONE);
    let (_, left) = record(&window);
    assert!(!left.is_empty() && left.iter().all(|&[x, _, z]| (x - 19.0).hypot(z - 20.0) > 2.5));

    // Adding the variety is a step too, and changes no plant.
    states.insert(1, states[1].clone());
    for expected in states.iter().rev().skip(1) {
        window.press(Modifiers::COMMAND, Key::Z);
        assert_eq!(state(&window), *expected);
    }
    assert!(window.shows("no variety to place by hand") && !window.has_unsaved_work());
    for expected in &states[1..] {
        window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
        assert_eq!(state(&window), *expected);
    }
    assert_eq!(window.app().viewport.stage.counters().without_mesh, 0);
    window.click("Save");
    assert_eq!(Some(&state(&folder.open())), states.last());
}

#[test]
fn a_stroke_inside_one_frame_counts_and_one_that_changes_nothing_does_not() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    window.drag(&[[20.0, 20.0], [30.0, 20.0]], Modifiers::SHIFT);
    let from_a_panel = [window.app().picture.left_bottom() + vec2(-10.0, -10.0), window.point([20.0, 20.0])];
    window.drag_points(&from_a_panel, PointerButton::Primary, Modifiers::NONE);
    assert!(!window.has_unsaved_work());

    let [from, to] = [[20.0, 20.0], [30.0, 20.0]].map(|place| window.point(place));
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    window.send([Event::PointerMoved(from), button(from, true), Event::PointerMoved(to), button(to, false)]);
    window.settle();
    assert!(window.app().document.world().terrain().weight_at(0, 25.0, 20.0).unwrap() > 0.9);
    assert!(window.has_unsaved_work());
}

#[test]
fn a_drag_of_a_number_is_one_step_and_moves_a_whole_lattice() {
    let Some(folder) = Folder::new() else { return };
    let daisy = "[[grass.variety]]\nname = \"daisy\"\nlattice = \"tuft\"\ndensity = 2.0\n";
    folder.write_scene(&format!("{SCENE}\n{daisy}"));
    let mut window = folder.open();
    let before = window.plants("tuft");
    window.click("variety \"tuft\"");
    assert!(!window.has_unsaved_work(), "showing the controls changes nothing");

    let field = window.find("density").center();
    let path = [0.0, -40.0, -80.0, -120.0, -160.0, -200.0].map(|x| field + vec2(x / 2.0, -x / 4.0));
    window.drag_points(&path, PointerButton::Primary, Modifiers::NONE);
    let flora = window.app().document.world().flora();
    let densities: Vec<f64> = flora.varieties().map(|variety| variety.placement.density).collect();
    assert!(densities[0] < 0.5 && densities[0] == densities[1], "{densities:?}");
    assert!(window.plants("tuft").len() < before.len() / 3);

    window.click("Save");
    let text = folder.scene_text();
    assert!(text.contains(&format!("density = {} # a thin sward", densities[0])), "{text}");
    window.click("Undo");
    assert_eq!(window.plants("tuft"), before);
}

#[test]
fn sculpting_past_the_height_range_says_so() {
    let Some(folder) = Folder::new() else { return };
    folder.write_scene(&SCENE.replace("component_quads", "height_limits = [4.95, 6.0]\ncomponent_quads"));
    let mut window = folder.open();
    window.click("Lower");
    window.paint();
    assert!(window.shows("reached the scene's limits"));
}

#[test]
fn smoothing_evens_out_a_bump_and_can_be_undone() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    let peak = |window: &Window| window.world().terrain().height_at(24.0, 20.0).unwrap();
    window.click("Raise");
    window.paint();
    let raised = peak(&window);
    window.press(Modifiers::NONE, Key::Num9);
    window.paint();
    assert!(peak(&window) < raised - 0.01 && peak(&window) > GROUND, "{} from {raised}", peak(&window));
    window.save();
    window.undo();
    assert_eq!(peak(&window), raised);
}

#[test]
fn other_layers_give_way_to_paint_unless_they_are_excepted() {
    let Some(folder) = Folder::new() else { return };
    folder.write_layer("dirt.png", 0);
    folder.write_scene(&SCENE.replace("[layers]", "[layers]\ndirt = \"dirt.png\"\nwet = \"lush.png\""));
    let mut window = folder.open();
    let weights = |window: &Window| {
        [0, 1, 2].map(|layer| window.world().terrain().weight_at(layer, 4.0, 20.0).unwrap())
    };
    window.click("layer \"dirt\"");
    window.click("Other layers give way");
    window.click("Except wet");
    window.drag(&[[4.0, 16.0], [4.0, 24.0]], Modifiers::NONE);
    let [dirt, wet, lush] = weights(&window);
    assert!(dirt > 0.9 && (dirt + lush - 1.0).abs() < 1e-6 && wet == 1.0, "{dirt} {wet} {lush}");
    window.save();
    window.undo();
    assert_eq!(weights(&window), [0.0, 1.0, 1.0]);
}

#[test]
fn a_click_on_a_panel_counts_though_the_pointer_moves_on_in_the_same_frame() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    let [raise, ground] = [window.find("Raise").center(), window.point([24.0, 20.0])];
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    let click = |at| [Event::PointerMoved(at), button(at, true), button(at, false)];
    window.send([click(raise), click(ground)].concat());
    window.settle();
    let terrain = window.world().terrain();
    assert!(terrain.height_at(24.0, 20.0).unwrap() > GROUND && terrain.weight_at(0, 24.0, 20.0) == Some(0.0));

    // Two seconds pass between this press and its release.
    let paint = window.find("Paint").center();
    window.send([Event::PointerMoved(paint), button(paint, true)]);
    window.wait(2.0);
    window.send([button(paint, false), Event::PointerMoved(ground)]);
    assert_eq!(window.app().tools.tool, Tool::Paint);
}

#[test]
fn the_last_of_the_tool_keys_in_a_frame_counts_and_a_menu_lists_the_keys() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    for (keys, tool) in [([Key::Num1, Key::Num3], Tool::Raise), ([Key::Num4, Key::Num2], Tool::Erase)] {
        window.send(keys.into_iter().flat_map(|key| tapped(Modifiers::NONE, key)));
        assert_eq!(window.app().tools.tool, tool);
    }
    window.click("Keys");
    assert!(window.shows("choose a tool"));
}
