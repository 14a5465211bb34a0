//! The exports hold the plants of the `.csv`. `cargo xtask interop` has their real readers check them too.

mod meshes;

use glam::{DAffine3, DQuat, DVec3, Vec3};
use image::{ImageBuffer, Luma};

use crate::support::{Folder, Row, SCENE, assert_mentions};

const AWKWARD_NAME: &str = "=SUM(1,2) \"x\"\n[node name=\"../y\"]";

/// The test scene 5,000 km out, with an awkward name.
fn far_scene() -> Folder {
    let name = serde_json::to_string(AWKWARD_NAME).unwrap();
    Folder::with_scene(
        &SCENE.replace("[-40.0, 0.0, -30.0]", "[5e6, 100.0, -5000000.25]").replace("\"tuft\"", &name),
    )
}

/// Checks transforms against a `.csv`, whose rows an export groups by variety.
fn assert_transforms(folder: &Folder, found: &[DAffine3]) {
    let mut rows = folder.rows("x.csv");
    rows.sort_by_key(|row| row.variety == "oak");
    assert_eq!(found.len(), rows.len());
    assert!(rows.len() > 4000);
    for (found, Row { position, rotation, scale, .. }) in found.iter().zip(rows) {
        let expected = DAffine3::from_scale_rotation_translation(
            scale.into(),
            DQuat::from_array(rotation),
            position.into(),
        );
        assert!(found.abs_diff_eq(expected, 1e-4), "{found} is not {expected}");
    }
}

/// The numbers in the brackets of a line such as `key = Type(1, 2)`.
fn numbers(line: &str) -> Vec<f64> {
    let list = line.split(['(', ')']).nth(1).unwrap();
    list.split(", ").map(|number| number.parse().unwrap()).collect()
}

#[test]
fn csv_keeps_an_awkward_name_as_plain_text() {
    let folder = far_scene();
    folder.run("bake scene.toml --out x.csv --grassmap cpu");
    assert!(folder.text("x.csv").starts_with("variety,id,x,y,z,qx,qy,qz,qw,sx,sy,sz\n"));
    let mut names: Vec<_> = folder.rows("x.csv").into_iter().map(|row| row.variety).collect();
    names.sort();
    names.dedup();
    assert_eq!(names, [format!("'{AWKWARD_NAME}"), "oak".into()]);
}

#[test]
fn glb_holds_the_plants_far_from_the_origin() {
    let folder = far_scene();
    folder.run("bake scene.toml --out x.csv --out x.glb --grassmap cpu");
    let bytes = folder.read("x.glb");
    let file = gltf::Gltf::from_slice(&bytes).unwrap();
    assert_eq!(file.extensions_used().collect::<Vec<_>>(), ["EXT_mesh_gpu_instancing"]);
    assert_eq!(file.extensions_required().count(), 0);

    // The library keeps translations as f32, so they come from the JSON.
    let json: serde_json::Value =
        serde_json::from_slice(&gltf::Glb::from_slice(&bytes).unwrap().json).unwrap();
    let translation = |node: &gltf::Node| {
        DVec3::from_array(serde_json::from_value(json["nodes"][node.index()]["translation"].clone()).unwrap())
    };
    let root = file.default_scene().unwrap().nodes().next().unwrap();
    assert_eq!(root.children().map(|node| node.name().unwrap()).collect::<Vec<_>>(), [AWKWARD_NAME, "oak"]);

    let mut found = Vec::new();
    for node in root.children().flat_map(|variety| variety.children()) {
        assert!(translation(&node).length() < 200.0, "only the root is far out");
        let attribute = |name: &str| -> Vec<f64> {
            let index = node.extension_value("EXT_mesh_gpu_instancing").unwrap()["attributes"][name].as_u64();
            let view = file.accessors().nth(index.unwrap() as usize).unwrap().view().unwrap();
            let bytes = &file.blob.as_ref().unwrap()[view.offset()..][..view.length()];
            bytemuck::pod_collect_to_vec::<u8, f32>(bytes).into_iter().map(f64::from).collect()
        };
        let [positions, rotations, scales] = ["TRANSLATION", "ROTATION", "SCALE"].map(attribute);
        for index in 0..positions.len() / 3 {
            found.push(DAffine3::from_scale_rotation_translation(
                DVec3::from_slice(&scales[index * 3..]),
                DQuat::from_slice(&rotations[index * 4..]),
                DVec3::from_slice(&positions[index * 3..]) + translation(&node) + translation(&root),
            ));
        }
    }
    assert_transforms(&folder, &found);
}

#[test]
fn the_ground_faces_up_at_the_right_height_and_has_its_holes() {
    let folder =
        Folder::with_scene(&SCENE.replace("[terrain]", "[terrain]\nholes = { file = \"holes.png\" }"));
    let hole = |x, z| Luma([if (x, z) == (10, 20) { 255_u8 } else { 0 }]);
    ImageBuffer::from_fn(81, 61, hole).save(folder.path("holes.png")).unwrap();
    folder.run("bake scene.toml --out x.glb --with-terrain --grassmap cpu");

    let file = gltf::Gltf::open(folder.path("x.glb")).unwrap();
    let patch = file.nodes().find(|node| node.name() == Some("ground_0_0")).unwrap();
    assert_eq!(patch.transform().decomposed().0, [-40.0, 0.0, -30.0]);
    let primitive = patch.mesh().unwrap().primitives().next().unwrap();
    let reader = primitive.reader(|_| file.blob.as_deref());
    let points: Vec<Vec3> = reader.read_positions().unwrap().map(Vec3::from).collect();
    let heights = image::open(folder.path("height.png")).unwrap().into_luma16();
    for point in &points {
        let expected = f32::from(heights.get_pixel(point.x as u32, point.z as u32).0[0]) / 65535.0 * 20.0;
        assert!((point.y - expected).abs() < 1e-4, "{point}");
    }
    let corners: Vec<Vec3> =
        reader.read_indices().unwrap().into_u32().map(|index| points[index as usize]).collect();
    assert_eq!(corners.len(), (80 * 60 - 4) * 6);
    assert!(corners.chunks(3).all(|corner| (corner[1] - corner[0]).cross(corner[2] - corner[0]).y > 0.0));
    assert!(corners.iter().all(|corner| (corner.x, corner.z) != (10.0, 20.0)));
}

#[test]
fn tscn_holds_three_rows_for_each_plant() {
    let folder = far_scene();
    folder.run("bake scene.toml --out x.csv --out x.tscn --stats stats.json --grassmap cpu");
    let text = folder.text("x.tscn");
    let sections: Vec<&str> = text.split("\n[").collect();
    let property = |section: &str, key: &str| {
        section
            .lines()
            .find_map(|line| Some(line.strip_prefix(key)?.strip_prefix(" = ")?.to_owned()))
            .unwrap()
    };
    let translation = |section: &str| DVec3::from_slice(&numbers(&property(section, "transform"))[9..]);
    let nodes: Vec<&str> =
        sections.iter().copied().skip_while(|section| !section.starts_with("node")).collect();
    assert_eq!(nodes.len() as u64, 3 + folder.json("stats.json")["batches"].as_u64().unwrap());
    assert_eq!(
        serde_json::from_str::<String>(&property(nodes[1], "metadata/variety")).unwrap(),
        AWKWARD_NAME
    );

    let mut found = Vec::new();
    for node in nodes.iter().filter(|node| node.contains("type=\"MultiMeshInstance3D\"")) {
        let id = format!("id=\"{}\"]", property(node, "multimesh").split('"').nth(1).unwrap());
        let multimesh = sections.iter().find(|section| section.contains(&id)).unwrap();
        let buffer = numbers(&property(multimesh, "buffer"));
        assert_eq!(buffer.len(), 12 * property(multimesh, "instance_count").parse::<usize>().unwrap());
        for rows in buffer.chunks(12) {
            let local = DAffine3::from_cols_array(&std::array::from_fn(|at| rows[at % 3 * 4 + at / 3]));
            found.push(DAffine3::from_translation(translation(nodes[0]) + translation(node)) * local);
        }
    }
    assert_transforms(&folder, &found);
}

#[test]
fn usda_has_an_instancer_with_ids_for_each_variety() {
    let folder = far_scene();
    folder.run("bake scene.toml --out x.csv --out x.usda --grassmap cpu");
    let text = folder.text("x.usda");
    assert_mentions(&text[..200], &["#usda 1.0", "upAxis = \"Y\"", "metersPerUnit = 1"]);
    assert_eq!(text.matches("def PointInstancer").count(), 2);
    assert!(text.contains(&format!("string variety = {}", serde_json::to_string(AWKWARD_NAME).unwrap())));

    let lists = text.split("int64[] ids = [").skip(1).map(|rest| rest.split(']').next().unwrap());
    let ids =
        lists.flat_map(|list| list.split(',')).map(|id| id.trim().parse::<i64>().unwrap().cast_unsigned());
    let mut rows = folder.rows("x.csv");
    rows.sort_by_key(|row| row.variety == "oak");
    assert!(ids.eq(rows.iter().map(|row| row.id)));
}

#[test]
fn the_map_shows_plants_where_they_grow_and_nowhere_else() {
    let tufts = SCENE.split("[[grass]]\nname = \"wood\"").next().unwrap();
    // Single tufts, and a carpet of them.
    for scene in
        [tufts.to_owned(), tufts.replace("[terrain]", "[terrain]\nspacing = 10").replace("= 2.0", "= 1.5")]
    {
        let folder = Folder::with_scene(&scene);
        folder.run("bake scene.toml --out map.png --grassmap cpu");
        let map = image::open(folder.path("map.png")).unwrap().into_rgb8();
        assert!(map.width() > 1600, "there is no legend");
        // The map is 1400 × 1050 pixels, at 32, 32.
        let green_share = |left: u32| {
            let pixels = (left..left + 640).flat_map(|x| (40..1070).map(move |y| (x, y)));
            let green = pixels.filter(|&(x, y)| map[(x, y)].0[1] > map[(x, y)].0[0].saturating_add(15));
            green.count() as f64 / (640.0 * 1030.0)
        };
        assert!(green_share(40) > 0.05, "{}", green_share(40));
        assert_eq!(green_share(780), 0.0);
    }
}

#[test]
fn a_region_off_the_terrain_gives_valid_empty_files() {
    let folder = Folder::new();
    let outputs = "-o x.sward -o x.csv -o x.glb -o x.usda -o x.tscn -o x.png --with-terrain";
    let printed =
        folder.run(&format!("bake scene.toml {outputs} --grassmap cpu --region -900,-900,-800,-800"));
    assert_mentions(&printed.stderr, &["0 plants", "outside the terrain", "-40,-30,40,30"]);
    assert_eq!(
        folder.run("info x.sward --json").json()["varieties"],
        serde_json::json!({ "oak": 0, "tuft": 0 })
    );
    assert_eq!(folder.rows("x.csv"), []);
    assert_eq!(gltf::Gltf::open(folder.path("x.glb")).unwrap().nodes().count(), 1);
    assert_eq!(folder.text("x.usda").matches("positions = []").count(), 2);
    assert!(!folder.text("x.tscn").contains("MultiMesh"));
    image::open(folder.path("x.png")).unwrap();
}
