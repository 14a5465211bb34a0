//! Users' own text: in paths, in names, and where messages repeat it.

use sward_scene::{Scene, Starter};

use crate::support::*;

fn with_heightmap_at(path: &str) -> Folder {
    let folder = Folder::new();
    folder.write(path, folder.read("height.png"));
    folder
}

#[track_caller]
fn assert_shows_escape(message: &str) {
    assert_mentions(message, r"\u{1b}");
    let is_obeyed = |c: char| c.is_control() || c == '\u{202e}';
    assert!(!message.replacen("\n  line", "", 1).contains(is_obeyed), "{message:?}");
}

#[test]
fn control_characters_in_errors_are_shown_as_escapes() {
    let folder = Folder::new();
    let scenes = [
        format!("{TERRAIN}\"a\\u001b[2J\\n\u{202e}\" = 1"),
        format!("{TERRAIN}[layers]\n\"a\\u001b\\u009b\\r\" = 'gone.png'"),
        format!("{TERRAIN}[layers]\n\"a\\u001b\" = 3"),
        format!("{TERRAIN}# \u{1b}[2J"),
        format!("{TERRAIN}{GRASS}mesh = \"a\\u001b.glb\""),
        over("\"a\\u001b.png\""),
        over("{ file = 'splat.png', channel = \"\\u001b\" }"),
    ];
    for scene in scenes {
        assert_shows_escape(&folder.error(scene));
    }
    let path = folder.path("a\u{1b}\n.toml");
    assert_shows_escape(&Scene::load(&path).unwrap_err().to_string());
    assert_shows_escape(&Starter::new(path).text(".").unwrap_err().to_string());
}

#[test]
fn control_characters_in_notes_are_shown_as_escapes() {
    let folder = Folder::new();
    folder.png8("faint.png", [2, 2], |x, _| x as u8);
    assert_shows_escape(&folder.load(format!("{TERRAIN}[layers]\n\"a\\u001b\\n\" = 'faint.png'")).notes[0]);
}

#[test]
fn a_windows_path_that_looks_like_an_escape_is_found() {
    for (written, file) in [
        (r"maps\ue5demo\h.png", "maps/ue5demo/h.png"),
        (r"Höhen\u1001.png", "Höhen/u1001.png"),
        (r"maps\udead\h.png", "maps/udead/h.png"),
        (r"maps\uface_{x}.png", "maps/uface_0.png"),
    ] {
        let folder = with_heightmap_at(file);
        assert_eq!(folder.load(over(&format!("\"{written}\""))).files()[1], folder.path(file));
    }
}

#[test]
fn an_escape_that_names_a_file_stays_an_escape() {
    let folder = with_heightmap_at("maps/höhe.png");
    folder.write("maps/h/u00f6he.png", "not this one");
    assert_eq!(folder.load(over(r#""maps\h\u00f6he.png""#)).files()[1], folder.path("maps/höhe.png"));
}

#[test]
fn a_missing_path_with_an_escape_is_shown_in_both_readings() {
    let error = Folder::new().error(over(r#""maps\ue5demo\h.png""#));
    assert_mentions(
        &error,
        r"in double quotes `\ue5de` is one character, and there is no maps/ue5demo/h.png either",
    );
}

#[test]
fn a_save_keeps_a_path_that_looks_like_an_escape() {
    let folder = with_heightmap_at("maps/ue5demo/h.png");
    let mut scene = folder.load(over(r#""maps\ue5demo\h.png""#) + GRASS);
    let mut world = scene.world.clone();
    let mut flora = world.flora().clone();
    flora.seed = 9;
    world.set_flora(flora).unwrap();
    scene.save(&world).unwrap();
    assert!(plants(&Scene::load(folder.path("scene.toml")).unwrap().world) == plants(&world));
}

#[test]
fn a_file_is_found_in_another_unicode_form() {
    for (written, file) in [
        ("H\u{f6}hen/s\u{fc}d.png", "Ho\u{308}hen/su\u{308}d.png"),
        ("su\u{308}d.png", "S\u{dc}D.png"),
        ("my\u{a0}map.png", "my map.png"),
        ("s\u{fc}d_{x}.png", "su\u{308}d_0.png"),
    ] {
        let scene = with_heightmap_at(file).load(over(&format!("'{written}'")));
        assert_eq!(heights(&scene), grid([WIDTH, HEIGHT], |x, y| word(x, y, 0)));
    }
}

fn notes_with(grass: &str, variety: &str) -> String {
    Folder::new().load(format!("{TERRAIN}[[grass]]\n{grass}\n[[grass.variety]]\n{variety}")).notes.concat()
}

#[test]
fn a_name_that_only_looks_like_the_typed_one_gets_a_note() {
    for (name, cause) in [
        ("Ba\u{308}ume", "another Unicode form"),
        ("tall\u{a0}oak", "a no-break space"),
        ("oak\u{200b}", "an invisible"),
    ] {
        let named = format!("name = '{name}'");
        assert_mentions(&notes_with("name = 'wood'", &named), cause);
        assert_mentions(&notes_with("name = 'wood'", &format!("name = 'oak'\nlattice = '{name}'")), cause);
        assert_mentions(&notes_with(&format!("{named}\nnoise = {{ size = 9 }}"), "name = 'oak'"), cause);
    }
}

#[test]
fn a_name_that_is_as_typed_or_moves_no_plant_gets_none() {
    assert_eq!(notes_with("name = 'wood'", "name = 'B\u{e4}ume 木 ½'"), "");
    assert_eq!(notes_with("name = 'a\u{a0}wood'", "name = 'Ba\u{308}ume'\nlattice = 'trees'"), "");
}
