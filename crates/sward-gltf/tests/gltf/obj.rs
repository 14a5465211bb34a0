//! Reading a plant from OBJ.

use glam::Vec3;
use image::{DynamicImage, GrayImage, ImageFormat};
use sward_gltf::{GltfMesh, read_mesh};

use crate::read_bytes;
use crate::textures::{encoded, picture, texture_of};

const TRIANGLE: &str = "v -0.5 0 0\nv 0.5 0 0\nv 0 2 0\nf 1 2 3\n";
const CARD: &str = "mtllib my plant.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n\
                    vn 0 2 0\nusemtl Material #25\nf 1/1/1 2/2/1 3/3/1 4/4/1\n";

fn card(statements: &str) -> GltfMesh {
    let fetch = |name: &str| match name {
        "my plant.mtl" => Ok(format!("newmtl Material #25\nNs nonsense\n{statements}").into_bytes()),
        "leaf 1.tga" => Ok(encoded(picture(), ImageFormat::Tga)),
        "solid.png" => Ok(encoded(DynamicImage::from(picture()).into_rgb8(), ImageFormat::Png)),
        "mask.png" => Ok(encoded(GrayImage::from_fn(8, 4, |x, _| [10 * x as u8].into()), ImageFormat::Png)),
        _ => Err(format!("{name}: there is no such file")),
    };
    read_mesh(CARD.as_bytes(), fetch).unwrap()
}

#[test]
fn a_bare_triangle_faces_the_way_it_winds() {
    let mesh = read_bytes(TRIANGLE.as_bytes()).unwrap().mesh;
    let [part] = mesh.parts() else { panic!("{mesh:?}") };
    assert_eq!((part.indices(), mesh.bounds()), (&[0, 1, 2][..], [[-0.5, 0.0, 0.0], [0.5, 2.0, 0.0]]));
    assert!(part.vertices().iter().all(|vertex| vertex.normal == [0.0, 0.0, 1.0]));
    assert!(part.material().double_sided);
}

#[test]
fn a_file_as_people_save_it_reads_as_the_clean_one() {
    let utf16 = format!("\u{feff}{TRIANGLE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [Vec<u8>; 10] = [
        TRIANGLE.replace('.', ",").into(),
        TRIANGLE.replace(" 0\n", " 0 0.5\n").into(),
        format!("\u{feff}{}", TRIANGLE.replace('\n', "\r\n")).into(),
        TRIANGLE.replace('\n', "\r").into(),
        TRIANGLE.replace(' ', "\t").replace('\n', " # a comment\n  ").into(),
        TRIANGLE.replace("f 1 2", "f 1 \\\n 2").into(),
        TRIANGLE.replace("1 2 3\n", "-3 -2 -1").into(),
        format!("{TRIANGLE}l 1 2 3\n").into(),
        [b"# Caf\xe9\n", TRIANGLE.as_bytes()].concat(),
        utf16,
    ];
    for (index, file) in variants.iter().enumerate() {
        assert_eq!(
            read_bytes(file).unwrap().mesh,
            read_bytes(TRIANGLE.as_bytes()).unwrap().mesh,
            "variant {index}"
        );
    }
}

#[test]
fn a_concave_face_keeps_its_notch_and_its_front() {
    // A square of 4 m² less a notch of 1 m², from every starting corner and wound both ways.
    let corners = "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 1 1 0\nv 0 2 0\n";
    for (start, step, side) in (0..5).flat_map(|start| [(start, 1, 1.0), (start, 4, -1.0)]) {
        let face: String = (0..5).map(|corner| format!(" {}", (start + corner * step) % 5 + 1)).collect();
        let mesh = read_bytes(format!("{corners}f{face}").as_bytes()).unwrap().mesh;
        let areas = mesh.parts()[0].vertices().as_chunks::<3>().0.iter().map(|corners| {
            let [a, b, c] = corners.map(|corner| Vec3::from(corner.position));
            side * (b - a).cross(c - a).z / 2.0
        });
        assert!(areas.clone().all(|area| area >= 0.0), "f{face}");
        assert_eq!(areas.sum::<f32>(), 3.0, "f{face}");
    }
}

#[test]
fn a_material_gives_its_colour_or_its_texture() {
    let plain = card("Kd 0.1 0.5 0.2").mesh;
    assert_eq!(plain.parts()[0].material().base_color, [0.1, 0.5, 0.2, 1.0]);
    assert_eq!(card("Kd 0.5").mesh.parts()[0].material().base_color, [0.5, 0.5, 0.5, 1.0]);
    assert_eq!(plain.parts()[0].vertices()[0].normal, [0.0, 1.0, 0.0]);

    let mesh = card("Kd 0 0 0\nmap_Kd -s 2 1 1 -clamp off C:\\Users\\art\\leaf 1.tga").mesh;
    let (part, material) = (&mesh.parts()[0], mesh.parts()[0].material());
    assert_eq!((material.base_color, material.alpha_cutoff), ([1.0; 4], Some(0.5)));
    assert_eq!(texture_of(&mesh).decode().unwrap(), picture().as_raw());
    // The corner at (1, 0) shows the image's bottom.
    assert_eq!(part.vertices()[1].uv, [2.0, 1.0]);
    assert_eq!(card("map_Kd solid.png").mesh.parts()[0].material().alpha_cutoff, None);
}

#[test]
fn a_library_may_come_late_and_has_its_textures_beside_it() {
    let fetch = |name: &str| match name {
        "looks/a.mtl" => Ok(b"newmtl\nmap_Kd .\nnewmtl leaf\nmap_Kd maps/leaf.png".into()),
        "b.mtl" => Ok(b"newmtl bark\nKd 0 0 1".into()),
        "looks/maps/leaf.png" => Ok(encoded(picture(), ImageFormat::Png)),
        _ => Err(format!("{name}: there is no such file")),
    };
    let file =
        format!("usemtl leaf\n{TRIANGLE}usemtl bark\nf 1 2 3\nusemtl\nf 1 2 3\nmtllib looks/a.mtl b.mtl");
    let mesh = read_mesh(file.as_bytes(), fetch).unwrap().mesh;
    assert_eq!(texture_of(&mesh).decode().unwrap(), picture().as_raw());
    assert_eq!(mesh.parts()[1].material().base_color, [0.0, 0.0, 1.0, 1.0]);
    assert_eq!(mesh.parts()[2].material().texture, None);
}

#[test]
fn a_second_image_cuts_the_texture_out() {
    let mesh = card("map_Kd solid.png\nmap_d mask.png").mesh;
    assert_eq!(texture_of(&mesh).decode().unwrap()[8..12], [60, 0, 7, 20]);
    assert_eq!(mesh.parts()[0].material().alpha_cutoff, Some(0.5));
}

#[test]
fn only_some_objects_may_have_vertex_colours() {
    let file = format!("o plain\n{TRIANGLE}o red\nv 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 1 0 1 0 0\nf 4 5 6");
    let mesh = read_bytes(file.as_bytes()).unwrap().mesh;
    let colors: Vec<_> = mesh.parts().iter().map(|part| part.vertices()[0].color).collect();
    assert_eq!(colors, [[1.0; 4], [1.0, 0.0, 0.0, 1.0]]);
}

#[test]
fn an_object_names_the_level_of_its_groups() {
    let file = format!("o oak_LOD0\ng leaves\n{TRIANGLE}g trunk\nf 1 2 3\no oak_LOD1\nf 1 2 3");
    let read = read_bytes(file.as_bytes()).unwrap();
    assert_eq!((read.mesh.parts().len(), read.coarser[0].parts().len()), (2, 1));
}

#[test]
fn a_material_that_may_be_the_wrong_one_gets_a_note() {
    let notes = |name: &[u8]| {
        let file = [b"mtllib plant.mtl\nusemtl ", name, b"\n", TRIANGLE.as_bytes()].concat();
        read_mesh(&file, |_| Ok(b"newmtl leaf\nnewmtl \xe9corce".into())).unwrap().notes.concat()
    };
    assert_eq!([notes(b"leaf"), notes(b"(null)")], ["", ""]);
    assert_eq!(notes(b"bark"), "its material \"bark\" is in none of its MTL files, and was left white");
    assert!(notes(b"\xe9corce").ends_with("save it as UTF-8"));
}

#[test]
fn a_name_in_a_code_page_is_given_as_the_cause() {
    let fetch = |name: &str| match name {
        "my plant.mtl" => Ok(b"newmtl Material #25\nmap_Kd \xe9corce.png".into()),
        _ => Err(format!("{name}: there is no such file")),
    };
    let message = read_mesh(CARD.as_bytes(), fetch).unwrap_err().to_string();
    assert!(message.ends_with("save that again as UTF-8"), "{message}");
}

#[test]
fn a_missing_library_is_a_note_and_a_broken_line_is_named() {
    let notes = read_bytes(format!("mtllib \u{1b}gone.mtl\n{TRIANGLE}").as_bytes()).unwrap().notes;
    assert_eq!(notes, ["its materials were left out: \\u{1b}gone.mtl: there is no such file"]);
    for (old, new, cause) in [
        ("0.5 0 0\nv 0 2", "0;5 0 0\nv 0 2", "line 2"),
        ("f 1 2 3", "f 1 2", "line 4"),
        ("f 1 2 3", "f 1 2 9", "a face has the index"),
        ("f 1 2 3", "f 1 2 -9223372036854775808", "a face has the index"),
        ("f 1 2 3", "vt 0 0\nf 1/-5 2/1 3/1", "a face has the index"),
        ("f 1 2 3", "f 0 1 2", "a face has the index"),
        ("f 1 2 3", "", "no triangles"),
        ("0 2 0", "0 nan 0", "not finite"),
    ] {
        let message = read_bytes(TRIANGLE.replace(old, new).as_bytes()).unwrap_err().to_string();
        assert!(message.contains(cause), "{cause:?} is not in: {message}");
    }
}

#[test]
fn levels_are_told_apart_however_their_names_are_joined() {
    let levels = |name: &str| {
        let objects = ["0", "1"].map(|number| format!("o {}\n{TRIANGLE}", name.replace('N', number)));
        1 + read_bytes(objects.concat().as_bytes()).unwrap().coarser.len()
    };
    for name in ["TreeLODN", "Tree2LodN", "tree_LOD_N", "tree lod N", "LODN", "é_lodN.002"] {
        assert_eq!(levels(name), 2, "{name}");
    }
    for name in ["clodN", "CLODN", "clod_N", "tree_LOD.00N", "lodNx", "lodgeN"] {
        assert_eq!(levels(name), 1, "{name}");
    }
}

#[test]
fn a_materials_keywords_may_be_in_any_case() {
    assert_eq!(card("MAP_KD leaf 1.tga").mesh, card("map_Kd leaf 1.tga").mesh);
    assert_eq!(card("kd 0,5 0 1").mesh.parts()[0].material().base_color, [0.5, 0.0, 1.0, 1.0]);
}

#[test]
fn a_face_without_coordinates_or_normals_takes_none_from_its_neighbours() {
    let file =
        "o LOD0\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.25 0.25\nvn 1 0 0\nf 1 2 3\nf 1/1/1 2/1/1 3/1/1\nf 1 2 3\n";
    let mesh = read_bytes(file.as_bytes()).unwrap().mesh;
    let vertices = mesh.parts().iter().flat_map(|part| part.vertices());
    let whole = vertices.map(|vertex| (vertex.uv, vertex.normal) == ([0.25, 0.75], [1.0, 0.0, 0.0]));
    assert_eq!(whole.collect::<Vec<_>>(), [[false; 3], [true; 3], [false; 3]].concat());
    for slip in ["f 1 2 9", "v 1 x 2"] {
        let message = read_bytes(format!("{file}{slip}").as_bytes()).unwrap_err().to_string();
        assert!(message.starts_with("line 10: "), "{message}");
    }
}

#[test]
fn a_material_with_no_library_gets_a_note() {
    let notes = read_bytes(format!("usemtl bark\n{TRIANGLE}").as_bytes()).unwrap().notes;
    assert!(notes.concat().contains(r#"its material "bark" is in none of its MTL files"#), "{notes:?}");
}

#[test]
fn a_file_of_another_known_kind_is_named_with_a_way_out() {
    for (file, advice) in [
        ("Kaydara FBX Binary  \0\nv 1", "it is an FBX file, which sward does not read; export it as glTF"),
        ("#usda 1.0\n", "it is a USD file"),
        ("version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("", "the file is empty"),
    ] {
        let message = read_bytes(file.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(advice), "{message}");
    }
}
