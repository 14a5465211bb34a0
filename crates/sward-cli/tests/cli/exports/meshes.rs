//! The meshes, materials and textures in the exports.

use std::collections::BTreeSet;

use glam::Vec3;
use image::RgbaImage;
use sward_files::{ExportSettings, Exporter, Format, Scene};
use sward_mesh::{Builtin, srgb_to_linear};

use super::numbers;
use crate::support::{Folder, SCENE, assert_mentions};

const TRIANGLE: &str = "v -0.5 0 0\nv 0.5 0 0\nv 0 2 0\nvt 0 0\n";

/// The test terrain, with a sparse variety for each set of keys.
fn folder_with(varieties: impl IntoIterator<Item: AsRef<str>>) -> Folder {
    let mut text = SCENE.split("[[grass]]").next().unwrap().to_owned() + "[[grass]]\nname = 'all'\n";
    for (index, keys) in varieties.into_iter().enumerate() {
        text += &format!("[[grass.variety]]\nname = 'v{index}'\ndensity = 0.004\n{}\n", keys.as_ref());
    }
    let folder = Folder::with_scene(&text);
    folder.write("card.obj", format!("mtllib card.mtl\nusemtl leaf\n{TRIANGLE}f 1/1 2/1 3/1"));
    folder.write("card.mtl", "newmtl leaf\nmap_Kd leaf.png");
    leaf().save(folder.path("leaf.png")).unwrap();
    folder
}

fn leaf() -> RgbaImage {
    RgbaImage::from_fn(12, 5, |x, _| [20, 200, 40, if x < 6 { 255 } else { 0 }].into())
}

fn bake_all(folder: &Folder) {
    folder.run("bake scene.toml -o x.glb -o x.usda -o x.tscn --grassmap cpu");
}

fn lines_with<'a>(text: &'a str, start: &'a str) -> Vec<&'a str> {
    text.lines().map(str::trim).filter(|line| line.starts_with(start)).collect()
}

fn bytes(line: &str) -> Vec<u8> {
    numbers(line).into_iter().map(|number| number as u8).collect()
}

#[test]
fn a_shared_mesh_is_written_once_whatever_the_tints() {
    let folder =
        folder_with((0..30).map(|index| format!("color = [1, {}, 1]", f64::from(index % 10) / 10.0)));
    bake_all(&folder);
    let glb = gltf::Gltf::open(folder.path("x.glb")).unwrap();
    let primitives = glb.meshes().flat_map(|mesh| mesh.primitives());
    let positions: BTreeSet<_> =
        primitives.map(|own| own.get(&gltf::Semantic::Positions).unwrap().index()).collect();
    assert_eq!((glb.meshes().len(), positions.len()), (10, 1));
    let usda = folder.text("x.usda");
    assert_eq!(["point3f[] points", "def Material"].map(|start| lines_with(&usda, start).len()), [1, 10]);
    let tscn = folder.text("x.tscn");
    assert_eq!(lines_with(&tscn, "\"vertex_data\"").len(), 1);
    assert_eq!(lines_with(&tscn, "material_override").into_iter().collect::<BTreeSet<_>>().len(), 9);
}

#[test]
fn equal_meshes_and_textures_from_different_files_are_written_once() {
    let folder = folder_with(["mesh = 'card.obj'", "mesh = 'copy.obj'", "mesh = 'wide.obj'"]);
    let card = folder.text("card.obj");
    folder.write("copy.obj", &card);
    folder.write("wide.obj", card.replace("0.5", "1.5").replace("card.mtl", "wide.mtl"));
    folder.write("wide.mtl", "newmtl leaf\nmap_Kd leaf.tga");
    leaf().save(folder.path("leaf.tga")).unwrap();
    bake_all(&folder);
    let glb = gltf::Gltf::open(folder.path("x.glb")).unwrap();
    assert_eq!((glb.meshes().len(), glb.materials().len(), glb.images().len()), (2, 1, 1));
    assert_eq!(lines_with(&folder.text("x.usda"), "point3f[] points").len(), 2);
    let tscn = folder.text("x.tscn");
    assert_eq!(["\"vertex_data\"", "\"data\""].map(|start| lines_with(&tscn, start).len()), [2, 1]);
}

#[test]
fn wind_weights_are_left_out_of_an_export() {
    let folder = folder_with(["mesh = 'plant.gltf'\nvertex_colors = false"]);
    folder.write("plant.gltf", include_str!("../../../../sward-gltf/tests/gltf/fixtures/wind-colours.gltf"));
    bake_all(&folder);
    let glb = gltf::Gltf::open(folder.path("x.glb")).unwrap();
    let primitive = glb.meshes().next().unwrap().primitives().next().unwrap();
    let colors = primitive.reader(|_| glb.blob.as_deref()).read_colors(0).unwrap();
    assert_eq!(colors.into_rgba_f32().collect::<Vec<_>>(), [[1.0; 4]; 3]);
    let usda = folder.text("x.usda");
    assert_mentions(&usda, &["inputs:diffuseColor = (0.2, 0.6, 0.1)"]);
    assert!(!usda.contains("opacity"));
}

#[test]
fn every_export_has_the_tint() {
    for key in ["color", "user.color"] {
        let folder = folder_with([format!("mesh = 'card.obj'\n{key} = [0.5, 0.25, 1]")]);
        folder.write("card.mtl", "newmtl leaf\nKd 0.5 1 0.75");
        bake_all(&folder);
        let glb = gltf::Gltf::open(folder.path("x.glb")).unwrap();
        let material = glb.materials().next().unwrap();
        assert_eq!(material.pbr_metallic_roughness().base_color_factor(), [0.25, 0.25, 0.75, 1.0]);
        assert_mentions(&folder.text("x.usda"), &["inputs:diffuseColor = (0.25, 0.25, 0.75)"]);
        let albedo = numbers(lines_with(&folder.text("x.tscn"), "albedo_color")[0]);
        let albedo = Vec3::from_array([0, 1, 2].map(|channel| srgb_to_linear(albedo[channel] as f32)));
        assert!(albedo.abs_diff_eq(Vec3::new(0.25, 0.25, 0.75), 1e-4), "{albedo}");
    }
}

#[test]
fn a_flower_is_tinted_on_its_petals_alone() {
    let folder = folder_with(["mesh = 'builtin:flower'\ncolor = [1, 0, 0]"]);
    bake_all(&folder);
    let glb = gltf::Gltf::open(folder.path("x.glb")).unwrap();
    let colors =
        glb.materials().map(|own| (own.name().unwrap(), own.pbr_metallic_roughness().base_color_factor()));
    assert_eq!(colors.collect::<Vec<_>>(), [("stem", [1.0; 4]), ("petal", [1.0, 0.0, 0.0, 1.0])]);
}

#[test]
fn grass_shows_a_front_face_with_upward_normals_from_either_side() {
    let folder = folder_with(["", "mesh = 'card.obj'"]);
    bake_all(&folder);
    let glb = gltf::Gltf::open(folder.path("x.glb")).unwrap();
    let primitive =
        |name| glb.meshes().find(|mesh| mesh.name() == Some(name)).unwrap().primitives().next().unwrap();
    let (tuft, card) = (primitive("v0"), primitive("v1"));
    assert!(!tuft.material().double_sided());
    let reader = tuft.reader(|_| glb.blob.as_deref());
    assert!(reader.read_normals().unwrap().all(|normal| normal[1] > 0.8));
    let points: Vec<Vec3> = reader.read_positions().unwrap().map(Vec3::from).collect();
    let corners: Vec<Vec3> =
        reader.read_indices().unwrap().into_u32().map(|at| points[at as usize]).collect();
    assert_eq!(corners.len(), 2 * Builtin::Tuft.mesh(0).parts()[0].indices().len());
    let faces = corners
        .chunks(3)
        .map(|at| ((at[0] + at[1] + at[2]) / 3.0, (at[1] - at[0]).cross(at[2] - at[0]).normalize()));
    for (centre, facing) in faces.clone() {
        let is_twin = |(other, way): (Vec3, Vec3)| {
            way.dot(facing) < -0.99 && other.distance(centre) < 1e-3 && (other - centre).dot(facing) < 0.0
        };
        assert!(faces.clone().any(is_twin), "nothing lies behind the face at {centre}");
    }
    // A true normal may be flipped.
    assert_eq!((card.material().double_sided(), card.indices().unwrap().count()), (true, 3));
}

#[test]
fn usda_names_its_textures_beside_it() {
    let folder = folder_with(["mesh = 'card.obj'", "mesh = 'card.obj'\ncolor = [0.5, 1, 1]"]);
    let scene = Scene::load(folder.path("scene.toml")).unwrap();
    let text = |settings: &ExportSettings| {
        String::from_utf8(
            Exporter::new(Format::Usda, &scene, settings, Vec::new()).unwrap().finish().unwrap(),
        )
        .unwrap()
    };
    let mut settings = ExportSettings::default();
    assert!(Format::Usda.side_files(&scene, &settings).is_empty() && !text(&settings).contains('@'));

    settings.file_stem = Some("my @ plants".into());
    let [file] = &Format::Usda.side_files(&scene, &settings)[..] else { panic!("there is one texture") };
    assert_eq!(file.name(), "my %40 plants.texture-1.png");
    let mut png = Vec::new();
    file.write(&mut png).unwrap();
    assert!(image::load_from_memory(&png).unwrap().into_rgba8() == leaf());
    let text = text(&settings);
    assert_eq!(lines_with(&text, "asset "), ["asset inputs:file = @./my %40 plants.texture-1.png@"; 4]);
    assert_mentions(&text, &["inputs:scale = (0.5, 1, 1, 1)", "opacityThreshold = 0.5", "CutOut.outputs:a>"]);
}

#[test]
fn only_the_formats_that_show_a_texture_decode_it() {
    let folder = folder_with(["mesh = 'card.obj'"]);
    let png = folder.read("leaf.png");
    folder.write("leaf.png", &png[..png.len() - 30]);
    folder.run("bake scene.toml -o x.sward -o x.csv --grassmap cpu");
    for out in ["x.glb", "x.usda", "x.tscn", "x.png"] {
        let message = folder.fail(&format!("bake scene.toml -o {out} --grassmap cpu"), 1);
        assert_mentions(&message, &["the image leaf.png of card.obj cannot be decoded"]);
    }
}

#[test]
fn a_variety_that_is_left_out_brings_no_mesh_and_no_texture() {
    let folder = folder_with(["mesh = 'card.obj'", ""]);
    // It would fail the bake if it were decoded.
    let png = folder.read("leaf.png");
    folder.write("leaf.png", &png[..png.len() - 30]);
    folder.run("bake scene.toml --only v1 -o x.glb -o x.usda -o x.tscn --grassmap cpu");
    assert!(!folder.path("x.texture-1.png").exists());
    let usda = folder.text("x.usda");
    assert_eq!(lines_with(&usda, "string variety"), [r#"string variety = "v1""#]);
    assert_eq!(lines_with(&usda, "point3f[] points").len(), 1);
    assert_eq!(lines_with(&folder.text("x.tscn"), "metadata/variety"), [r#"metadata/variety = "v1""#]);
}

#[test]
fn an_exporter_refuses_the_batches_of_a_variety_that_it_leaves_out() {
    let scene = Scene::load(folder_with(["", ""]).path("scene.toml")).unwrap();
    let mut settings = ExportSettings::default();
    settings.varieties = Some(["v1".to_owned()].into());
    let mut exporter = Exporter::new(Format::Tscn, &scene, &settings, Vec::new()).unwrap();
    let mut outcomes = BTreeSet::new();
    for batch in scene.world.bake(&Default::default()).unwrap() {
        let batch = batch.unwrap();
        outcomes.insert((batch.variety().name.clone(), exporter.write(&batch).is_ok()));
    }
    assert_eq!(outcomes, [("v0".to_owned(), false), ("v1".to_owned(), true)].into());
}

#[test]
fn tscn_merges_parts_by_material_and_keeps_to_godots_256_surfaces() {
    let folder = folder_with(["mesh = 'card.obj'"]);
    folder.write("card.mtl", (0..300).map(|index| format!("newmtl m{index}\n")).collect::<String>());
    for (materials, expected) in [(2, &[2][..]), (300, &[256, 44])] {
        let faces: String =
            (0..300).map(|index| format!("usemtl m{}\nf 1 2 3\n", index % materials)).collect();
        folder.write("card.obj", format!("mtllib card.mtl\n{TRIANGLE}{faces}"));
        folder.run("bake scene.toml -o x.tscn --stats stats.json --grassmap cpu");
        let text = folder.text("x.tscn");
        let meshes = text.split("\n[").filter(|section| section.contains("\"ArrayMesh\""));
        assert_eq!(meshes.map(|mesh| mesh.matches("\"primitive\"").count()).collect::<Vec<_>>(), expected);
        let corners: usize =
            lines_with(&text, "\"index_data\"").into_iter().map(|line| bytes(line).len() / 2).sum();
        assert_eq!(corners, 900);
        let batches = folder.json("stats.json")["batches"].as_u64().unwrap() as usize;
        assert_eq!(lines_with(&text, "multimesh = ").len(), batches * expected.len());
    }
}

#[test]
fn tscn_has_mipmaps_and_no_tangent_that_godot_takes_for_compression() {
    let folder = folder_with(["mesh = 'card.obj'"]);
    folder
        .write("card.obj", format!("mtllib card.mtl\nusemtl leaf\n{TRIANGLE}vn 0 1 0\nf 1/1/1 2/1/1 3/1/1"));
    bake_all(&folder);
    let text = folder.text("x.tscn");
    assert_mentions(&text, &["\"mipmaps\": true"]);
    assert_eq!(bytes(lines_with(&text, "\"data\"")[0]).len(), 4 * (12 * 5 + 6 * 2 + 3 + 1));

    // Each vertex has 12 bytes of position, and after all of those, 8 of normal and tangent.
    let data = bytes(lines_with(&text, "\"vertex_data\"")[0]);
    let frames: Vec<[u16; 4]> = bytemuck::pod_collect_to_vec(&data[data.len() / 20 * 12..]);
    assert_eq!(frames, [[32768, 65535, 65535, 65535]; 6]);
}
