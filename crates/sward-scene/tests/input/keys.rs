//! What each key means, and the many ways to write one scene.

use serde_json::json;
use sward_mesh::Builtin;
use sward_runtime::grassmap::Noise;
use sward_runtime::scatter::{Limits, Sampler, Scale, Shape};
use sward_runtime::terrain::{Rect, Surface};
use sward_runtime::{Avoid, Variety};
use sward_scene::{Scene, tint_of};

use crate::support::*;

fn version_1() -> Scene {
    Scene::load(fixture("version-1/scene.toml")).unwrap()
}

#[test]
fn the_version_1_scene_keeps_its_terrain() {
    let scene = version_1();
    let terrain = scene.world.terrain();
    let settings = terrain.layout().settings();
    assert_eq!(
        (settings.spacing, settings.origin, settings.height_range),
        ([1.0, 2.0], [-10.0, 5.0, 3.0], [-20.0, 100.0])
    );
    assert_eq!((settings.component_quads, settings.tile_components, settings.detail), (15, 1, 2));
    assert_eq!(
        (settings.surface, settings.layers.join(" ")),
        (Surface::TrianglesFlipped, "lush dirt flow".into())
    );
    assert_eq!(terrain.extent(), Some(Rect::new([-4, 0], [32, 20])));
    // Column 6 and row 2 of the terrain, which is row 18 of the file.
    let expected = 5.0 + 8.0 * f64::from(word(6, 18, 0)) / 65535.0;
    assert!((terrain.height_at(-8.0, 7.0).unwrap() - expected).abs() < 1e-3);
    assert_eq!(holes(&scene), grid([36, 20], |x, y| byte(x + 1, y + 1, 0) >= 125));
    assert_eq!(scene.notes, [""; 0]);
}

#[test]
fn the_version_1_scene_keeps_its_flora() {
    let scene = version_1();
    let flora = scene.world.flora();
    let mask = &flora.grass[0].mask;
    assert_eq!((flora.seed, mask.remap, mask.noise), (7, [0.2, 0.9], Some(Noise::new(12.0, 0.6))));
    assert_eq!(mask.layers, [("lush".into(), 1.0), ("dirt".into(), 0.3)]);
    assert_eq!((&mask.minus[..], &mask.times[..]), (&[("dirt".into(), 1.0)][..], &["flow".to_owned()][..]));

    let [tuft, flower, oak, shrub, statue] = flora.varieties().collect::<Vec<_>>()[..] else { panic!() };
    let mut expected = Variety::new("tuft");
    (expected.lod, expected.bounds, expected.bounds_padding) = (vec![20.0, 45.0], tuft.bounds, 0.2);
    (expected.lattice, expected.share, expected.cull) = (Some("floor".into()), 3.0, Some([50.0, 70.0]));
    expected.avoid = vec![Avoid::new("oak", 1.5), Avoid::new("statue", 2.0)];
    expected.user = json!({ "cast_shadow": false, "tags": ["soft", 2, 0.5] });
    let placement = &mut expected.placement;
    (placement.density, placement.amount, placement.jitter, placement.random_yaw) = (10.0, 0.9, 0.75, false);
    (placement.scale, placement.scale_by_mask) = (Scale::Upright { xz: [0.8, 1.2], y: [0.5, 1.5] }, 0.5);
    (placement.mask_range, placement.y_offset) = ([0.1, 1.0], [-0.05, 0.0]);
    (placement.align, placement.random_tilt, placement.footprint) = (0.25, 5.0, 0.4);
    (placement.slope, placement.altitude) =
        (Limits::new(0.0, 35.0, 5.0), Limits::new(f64::NEG_INFINITY, 900.0, 50.0));
    assert_eq!(*tuft, expected);
    assert_eq!((flower.placement.scale, flower.cull), (Scale::Uniform([0.8, 1.2]), Some([60.0, 80.0])));
    assert_eq!((oak.placement.sampler, oak.placement.min_distance), (Sampler::Poisson, 6.0));
    assert_eq!(oak.placement.scale, Scale::Free { x: [1.0, 2.0], y: [2.0, 3.0], z: [3.0, 4.0] });
    assert_eq!((oak.cull, oak.essential, oak.bounds[1]), (None, true, [4.0, 12.0, 4.0]));
    assert_eq!((shrub.placement.sampler, statue.name.as_str()), (Sampler::Halton, "statue"));

    assert!(
        scene.meshes["tuft"]
            .iter()
            .map(|mesh| (**mesh).clone())
            .eq((0..3).map(|lod| Builtin::Tuft.mesh(lod)))
    );
    assert!(
        *scene.meshes["oak"][1] == Builtin::Shrub.mesh(1)
            && *scene.meshes["shrub"][0] == Builtin::Tuft.mesh(0)
    );

    let exclusions: Vec<_> =
        scene.world.exclusions().map(|(_, it, names)| (it.shape().clone(), it.fade(), names.len())).collect();
    let expected = [
        (Shape::Circle { center: [0.0, 20.0], radius: 3.0 }, 2.0, 1),
        (Shape::Box { center: [10.0, 30.0], size: [4.0, 2.0], yaw: 30.0 }, 0.0, 0),
        (Shape::Polygon(vec![[-14.0, 3.0], [-8.0, 3.0], [-14.0, 9.0]]), 0.0, 0),
        (Shape::Path { points: vec![[15.0, 3.0], [15.0, 20.0], [22.0, 25.0]], width: 1.5 }, 0.0, 0),
    ];
    assert_eq!(exclusions, expected);
    let placed: Vec<_> =
        scene.world.foliage().iter().map(|(_, name, plant)| (name, plant.position())).collect();
    assert_eq!(placed, [("statue", [5.0, 10.0])]);
    assert!(!scene.world.removals().is_empty());
}

#[test]
fn a_scene_reads_alike_in_any_encoding() {
    let folder = Folder::new();
    folder.write("hö he/é.png", folder.read("height.png"));
    let text = format!("# café\n{}{GRASS}sampler = \"Halton\"\ncull = \"NEVER\"\n", over("\"hö he/é.png\""));
    let expected = plants(&folder.load(&text).world);
    let crlf = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{crlf}");
    let encodings: [Vec<u8>; 8] = [
        text.replace(" = ", "\u{a0}=\u{a0}").into(),
        marked.clone().into(),
        text.replace('\n', "\r").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        crlf.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.chars().map(|c| c as u8).collect(),
    ];
    for (index, bytes) in encodings.into_iter().enumerate() {
        assert!(plants(&folder.load(bytes).world) == expected, "encoding {index}");
    }
}

#[test]
fn paths_may_be_pasted_from_windows() {
    let folder = Folder::new();
    folder.write("textures/new/unity/高さ.png", folder.read("height.png"));
    for path in [
        r#""textures\new\unity\高さ.png""#,
        r#""textures\\new\\unity\\\u9ad8さ.png""#,
        r"'.\Textures\NEW\unity\高さ.PNG'",
        r#"{ file = "textures\new/unity\高さ.png" } # it's "quoted\n""#,
    ] {
        let scene = folder.load(over(path) + GRASS + r#"user = { text = "a\nb" }"#);
        assert_eq!(heights(&scene)[1], word(1, 0, 0), "{path}");
        assert_eq!(scene.world.flora().grass[0].varieties[0].user["text"], "a\nb");
    }
}

#[test]
fn any_toml_form_of_a_table_or_list_will_do() {
    let folder = Folder::new();
    let inline = "terrain.heightmap.file = 'height.png'\nterrain.height_range = [0.0, 8]\n\
                  grass = [{ name = 'meadow', variety = { name = 'tuft', density = 2.0 } }]";
    assert!(plants(&folder.load(inline).world) == plants(&folder.load(format!("{TERRAIN}{GRASS}")).world));
}

#[test]
fn settings_that_can_do_nothing_get_a_note() {
    let scene = Folder::new().load(format!("{TERRAIN}{GRASS}share = 0.5\n[[grass]]\nname = 'heath'"));
    assert_mentions(&scene.notes[0], "\"heath\" has no [[grass.variety]]");
    assert_mentions(&scene.notes[1], "its `share` does nothing");
}

#[test]
fn a_colour_either_tints_or_gets_a_note() {
    let folder = Folder::new();
    let bad = ["[1, 0]", "[1, 0, 0, 1]", "[1, 'x', 0]", "[-1, 0, 0]", "[1e300, 0, 0]", "'red'"];
    let good = ("[2, 0.5, 0]", Some([2.0, 0.5, 0.0]));
    for (color, tint) in bad.map(|color| (color, None)).into_iter().chain([good]) {
        let scene = folder.load(format!("{TERRAIN}[[foliage_variety]]\nname = 'a'\nuser.color = {color}"));
        assert_eq!(tint_of(&scene.world.flora().foliage[0]), tint, "{color}");
        assert_eq!(scene.notes.iter().any(|note| note.contains("user.color")), tint.is_none(), "{color}");
    }
}

#[test]
fn windows_1252_has_its_own_letters_and_gets_a_note() {
    let name = b"[[grass]]\nname = '\x80\x8a\x9c\x81\xe9'\n[[grass.variety]]\nname = 'tuft'";
    let scene = Folder::new().load([TERRAIN.as_bytes(), name].concat());
    assert_eq!(scene.world.flora().grass[0].name, "€Šœ\u{81}é");
    assert_mentions(&scene.notes[0], "Windows-1252");
}

#[test]
fn broken_utf_16_is_refused_and_not_patched_up() {
    let whole: Vec<u8> = format!("\u{feff}{TERRAIN}#").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let half_a_unit = [0x41].as_slice();
    let lone_surrogate = [0x00, 0xd8].as_slice();
    for end in [half_a_unit, lone_surrogate] {
        assert_mentions(&Folder::new().error([&whole, end].concat()), "this is not a scene");
    }
}
