//! The panel of keys, and adding and removing parts of the scene.

use eframe::egui::{Event, Key, Modifiers, PointerButton};
use egui_kittest::kittest::Queryable;
use sward_files::ScenePart;
use sward_runtime::{Collider, Sampler};

use super::window::{Folder, GROUND, SCENE, tapped, typed};

const TUFT: &str = "variety \"tuft\"";

#[test]
fn a_typed_value_applies_once_as_one_step() {
    let Some(folder) = Folder::new() else { return };
    folder.write_scene(&format!("{SCENE}cull = [200, 260]"));
    let mut window = folder.open();
    window.click(TUFT);
    window.type_into("cull 2", "500");
    assert!(window.variety("tuft").cull == Some([200.0, 260.0]) && !window.has_unsaved_work());
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(window.variety("tuft").cull, Some([200.0, 500.0]));
    window.undo();
    assert!(window.variety("tuft").cull == Some([200.0, 260.0]) && !window.has_unsaved_work());

    window.type_into("cull 2", "900");
    window.press(Modifiers::NONE, Key::Escape);
    window.type_into("cull 1", "30");
    window.click("Terrain");
    assert_eq!(
        window.variety("tuft").cull,
        Some([30.0, 260.0]),
        "Escape drops a value, and a click elsewhere applies it"
    );
}

#[test]
fn every_key_of_every_part_has_a_row_and_looking_changes_nothing() {
    let Some(folder) = Folder::new() else { return };
    let more = "[paths]\nroad = { points = [[2, 30], [10, 38]] }\n[masks]\nbare = \"1 - lush\"\n\
        [[exclude]]\nbox = { center = [4, 4], size = 3 }\n[[foliage_variety]]\nname = \"oak\"\ndensity = 0.0123456";
    folder.write_scene(&format!("{SCENE}{more}"));
    let mut window = folder.open();
    let named = [
        ScenePart::Layer("lush".into()),
        ScenePart::Path("road".into()),
        ScenePart::Mask("bare".into()),
        ScenePart::Grass("meadow".into()),
        ScenePart::Variety("tuft".into()),
        ScenePart::Variety("oak".into()),
    ];
    let exclusion = ScenePart::Exclusion(window.world().exclusions().next().unwrap().0);
    let others = [(ScenePart::Top, "Scene"), (ScenePart::Terrain, "Terrain"), (exclusion, "1: box")];
    for (part, label) in others
        .map(|(part, label)| (part, label.into()))
        .into_iter()
        .chain(named.map(|part| (part.clone(), part.to_string())))
    {
        window.click(&label);
        let keys = window.app().document.editor.keys(window.world(), &part);
        assert!(!keys.is_empty());
        for key in keys {
            assert!(window.harness.query_all_by_label(key.name).next().is_some(), "{part} {}", key.name);
        }
    }
    window.click("density");
    window.press(Modifiers::NONE, Key::Enter);
    assert!(!window.has_unsaved_work());
}

#[test]
fn each_kind_of_control_changes_its_key_and_all_is_undone() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    let before = window.world().flora().clone();
    window.click(TUFT);
    window.click("Give color");
    window.enter("color 3", "0.25");
    window.click("Give lod");
    window.click("Add to lod");
    window.choose("sampler", "halton");
    window.click("amount slider");
    window.choose("Form of scale", "xz, x, y, z");
    window.enter("scale y 2", "3");
    window.enter("slope max", "40");
    window.choose("Form of cull", "never");
    window.click("essential");
    window.click("Give collider");
    window.click("Give collider sphere");
    window.enter("user", "{\"sound\": \"rustle\"}");
    let tuft = window.variety("tuft");
    assert_eq!((tuft.color, &tuft.lod[..], tuft.cull), (Some([1.0, 1.0, 0.25]), &[30.0, 60.0][..], None));
    assert_eq!((tuft.placement.sampler, tuft.placement.slope.max), (Sampler::Halton, 40.0));
    assert!((tuft.placement.amount - 0.5).abs() < 0.02 && tuft.placement.scale.ranges()[1] == [1.0, 3.0]);
    assert!(
        tuft.essential
            && matches!(tuft.collider, Some(Collider::Sphere { .. }))
            && tuft.user["sound"] == "rustle"
    );

    window.click("Reset slope");
    window.enter("name", "blade");
    assert!(window.shows("Variety \"blade\"") && window.variety("blade").placement.slope.max.is_infinite());
    assert!(window.save().contains("density = 2.0 # a thin sward"));
    (0..16).for_each(|_| window.tap(Modifiers::COMMAND, Key::Z));
    assert_eq!(*window.world().flora(), before);
}

#[test]
fn a_refused_value_stays_in_its_field_with_the_reason() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    window.click(TUFT);
    window.enter("density", "-3");
    assert!(window.shows("`density`") && window.shows("-3") && !window.has_unsaved_work());
    window.enter("density", "3");
    assert!(!window.shows("`density`") && window.variety("tuft").placement.density == 3.0);
}

#[test]
fn a_key_of_the_terrain_changes_the_ground_and_keeps_the_paint() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    window.paint();
    let painted = window.plants("tuft");
    window.click("Terrain");
    window.enter("height_range 2", "51");
    let raised = window.plants("tuft");
    assert!(
        raised.len() == painted.len() && raised.iter().all(|plant| (plant[1] - 2.0 * GROUND).abs() < 1e-3)
    );
    assert!(window.save().contains("heightmap = \"height.png\""));
    window.undo();
    assert_eq!(window.plants("tuft"), painted);
    window.save();
}

#[test]
fn a_layer_a_grass_type_and_a_variety_with_its_own_mesh_are_added_and_removed() {
    let Some(folder) = Folder::new() else { return };
    std::fs::write(folder.path("reed.obj"), "v 0 0 0\nv 0.3 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    let mut window = folder.open();
    window.click("Add a layer");
    window.type_text("lush");
    window.press(Modifiers::NONE, Key::Enter);
    assert!(window.shows("there is a layer \"lush\" already"));
    window.enter("Name", "marsh");
    window.paint();
    let plain = window.color_at([24.0, 20.0]);
    window.click("Give color");
    assert_ne!(window.color_at([24.0, 20.0]), plain);

    window.click("Add a grass type");
    window.type_text("reeds");
    window.click("Add");
    window.click("Give layers");
    window.click("layers marsh");
    window.click("layers lush");
    window.click("Add a variety to reeds");
    window.type_text("reed");
    window.click("Choose a mesh");
    window.click("reed.obj");
    window.click("Add");
    let reeds = window.plants("reed");
    assert!(reeds.len() > 20 && reeds.iter().all(|&[x, _, z]| x > 13.0 && (z - 20.0).abs() < 4.5));
    assert_eq!(window.app().viewport.stage.counters().without_mesh, 0);
    let text = window.save();
    assert!(text.contains("mesh = \"reed.obj\""), "{text}");

    window.click("layer \"marsh\"");
    window.click("Delete");
    assert!(window.shows("is in use"));
    for part in ["variety \"reed\"", "grass type \"reeds\"", "layer \"marsh\""] {
        window.click(part);
        window.press(Modifiers::NONE, Key::Delete);
    }
    assert!(window.plants("reed").is_empty() && !window.save().contains("marsh"));
    (0..3).for_each(|_| window.undo());
    assert_eq!(window.plants("reed"), reeds);
    window.save();
}

#[test]
fn typing_that_outruns_the_frames_is_not_lost() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    let pos = window.find("Add a mask").center();
    let modifiers = Modifiers::NONE;
    let button = |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers };
    let click = [Event::PointerMoved(pos), button(true), button(false)];
    window.send(click.into_iter().chain(typed("steep")).chain(tapped(modifiers, Key::Enter)));
    window.catch_up();
    window.type_into("mask", "ramp(slop, 1, 2)");
    let [select_all, save] = [Key::A, Key::S].map(|letter| tapped(Modifiers::COMMAND, letter));
    window.send(select_all.into_iter().chain(typed("ramp(slope, 25, 40)")).chain(save));
    window.catch_up();
    assert!(folder.scene_text().contains("steep = \"ramp(slope, 25, 40)\""));
}

#[test]
fn letters_that_go_to_a_field_steer_nothing() {
    let Some(folder) = Folder::new() else { return };
    let mut window = folder.open();
    window.press(Modifiers::NONE, Key::T);
    let before = (window.app().camera.shot(), window.app().tools.tool);
    window.click(TUFT);
    window.enter("name", "foxtail");
    assert!(window.shows("Variety \"foxtail\""));
    assert_eq!((window.app().camera.shot(), window.app().tools.tool), before);
}
