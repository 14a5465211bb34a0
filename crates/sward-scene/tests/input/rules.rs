//! Masks, paths and the keys that use them: reading, mistakes and saving.

use sward_runtime::{Near, Path, PlacementSettings, Sampler, YawFrom};
use sward_scene::Scene;

use crate::support::*;

const RULES: &str = r#"
[layers]
"dry grass" = { file = "splat.png", channel = "g" }

[paths]
road = { points = [[0, 4], [18, 12], [36, 6]], curved = true }
# Around the yard.
pen = { points = [[2, 14], [12, 14], [7, 19]], closed = true }

[masks]
# Away from the road.
clear = "ramp(distance(road, 4), 2, 4)"
field = "clear * layer('dry grass')"

[[grass]]
name = "farm"
mask = "field + 0.3"

[[grass.variety]]
name = "vine"
sampler = "rows"
spacing = [1, 2.5]
angle = 15
yaw = [-5, 5]
yaw_from = "downhill"

[[grass.variety]]
name = "post"
sampler = "path"
along = "road"
spacing = 1.5
offset = [-2, 2]
yaw = 0
yaw_from = "path"

[[grass.variety]]
name = "weed"
near = { variety = "post", radius = 2, fade = 1 }

[[exclude]]
path = { along = "road", width = 2 }
"#;

fn scene() -> String {
    format!("{TERRAIN}{RULES}")
}

#[test]
fn each_key_reaches_its_field() {
    let scene = Folder::new().load(scene());
    let flora = scene.world.flora();
    assert_eq!(flora.paths["road"], Path::new([[0.0, 4.0], [18.0, 12.0], [36.0, 6.0]]).curved());
    assert!(flora.paths["pen"].closed && flora.masks["field"] == "clear * layer('dry grass')");
    let [vine, post, weed] = &flora.grass[0].varieties[..] else { panic!() };
    let mut rows = PlacementSettings::in_rows([1.0, 2.5], 15.0);
    (rows.yaw, rows.yaw_from) = (Some([-5.0, 5.0]), YawFrom::Downhill);
    let mut lines = PlacementSettings::on_path("road", 1.5);
    (lines.offset, lines.yaw, lines.yaw_from) = (vec![-2.0, 2.0], Some([0.0; 2]), YawFrom::Path);
    assert_eq!([&vine.placement, &post.placement], [&rows, &lines]);
    assert_eq!((&weed.near[..], weed.placement.jitter), (&[Near::new("post", 2.0, 1.0)][..], 1.0));
    assert_eq!(scene.world.exclusions().next().unwrap().1.path_name(), Some("road"));
}

#[test]
fn a_mistake_in_an_expression_gets_its_line_and_column_in_the_file() {
    let cases = [
        (
            r#""feild + 0.3""#,
            "scene.toml:20: column 9 (character 1 of `mask`): unknown name `feild`; the nearest is `field`",
        ),
        (
            r#""layer(\"dry grass\") * hieght""#,
            "scene.toml:20: column 32 (character 22 of `mask`): unknown name `hieght`",
        ),
        ("'''\nfield\n  * slop'''", "scene.toml:22: column 5 (character 11 of `mask`): unknown name `slop`"),
        ("\"\"\"field \\\n    * \\u0031 $\"\"\"", "scene.toml:21: column 14 (character 11 of `mask`)"),
    ];
    for (mask, expected) in cases {
        assert_mentions(&Folder::new().error(scene().replace("\"field + 0.3\"", mask)), expected);
    }
}

#[test]
fn other_mistakes_get_their_line_and_cause() {
    let cases = [
        (
            "2, 4)\"",
            "2, 4) * field\"",
            ":16: column 10 (character 1 of `field`): the masks go round in a cycle: clear uses field uses clear",
        ),
        ("clear = ", "pen = ", ":15: the name \"pen\" in `masks` is a path's too"),
        ("0.3\"", "0.3\"\nremap = [0, 1]", ":21: `remap` does not go with `mask`"),
        ("[12, 14], [7, 19]", "[12, 14]", ":11: `points` needs at least 3"),
        (
            "along = \"road\"\n",
            "along = \"raod\"\n",
            "unknown path \"raod\"; the nearest in [paths] is \"road\"",
        ),
        ("along = \"road\",", "along = \"lane\",", "unknown path \"lane\""),
        ("along = \"road\",", "", "`path` needs the key `points`, or `along`"),
        (
            "{ variety = \"post\", radius = 2, fade = 1 }",
            "[\n{ variety = \"vine\", radius = 1 },\n{ variety = \"psot\", radius = 2 }]",
            ":43: variety \"weed\": `near` names \"psot\", but there is no such variety; the nearest is \"post\"",
        ),
        ("spacing = 1.5", "spacing = [1.5, 3]", "one number on a path"),
        ("spacing = 1.5", "", "need `spacing`"),
        ("angle = 15", "density = 2", "which take `spacing`"),
        ("yaw = 0", "yaw = 0\nrandom_yaw = false", "`random_yaw` does not go with `yaw`"),
        ("\"downhill\"", "\"path\"", "only with the path sampler"),
    ];
    for (old, new, expected) in cases {
        assert_mentions(&Folder::new().error(scene().replacen(old, new, 1)), expected);
    }
}

#[test]
fn a_yaw_from_with_a_random_yaw_gets_a_note() {
    assert_mentions(
        &Folder::new().load(scene().replace("yaw = 0\n", "")).notes.concat(),
        "give it `yaw = 0`",
    );
}

#[test]
fn a_moved_path_is_saved_in_its_own_line_and_nothing_else_changes() {
    let folder = Folder::new();
    let mut loaded = folder.load(scene());
    let mut world = loaded.world.clone();
    world.set_path("road", Path::new([[0.0, 4.0], [36.0, 9.0]])).unwrap();
    loaded.save(&world).unwrap();
    let moved = scene().replace("[[0, 4], [18, 12], [36, 6]], curved = true", "[[0.0, 4.0], [36.0, 9.0]]");
    assert_eq!(folder.text("scene.toml"), moved);
    assert!(plants(&Scene::load(folder.path("scene.toml")).unwrap().world) == plants(&world));
}

#[test]
fn every_rule_survives_a_save_and_a_change_of_sampler_keeps_its_jitter() {
    let folder = Folder::new();
    let mut loaded = folder.load(scene());
    let mut world = loaded.world.clone();
    let mut flora = world.flora().clone().with_mask("field", "clear * noise(9)");
    flora.paths.remove("pen");
    flora.variety_mut("weed").unwrap().placement.sampler = Sampler::Rows;
    let vine = &mut flora.variety_mut("vine").unwrap().placement;
    (vine.sampler, vine.spacing, vine.angle) = (Sampler::Grid, [1.0; 2], 0.0);
    world.set_flora(flora).unwrap();
    loaded.save(&world).unwrap();
    loaded.save_as(folder.path("copy.toml"), &world).unwrap();
    for name in ["scene.toml", "copy.toml"] {
        let again = Scene::load(folder.path(name)).unwrap().world;
        assert_eq!(again.flora(), world.flora());
        assert!(
            again
                .exclusions()
                .map(|(_, exclusion, _)| exclusion)
                .eq(world.exclusions().map(|(_, exclusion, _)| exclusion))
        );
    }
}
