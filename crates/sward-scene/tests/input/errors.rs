//! Each error names the file, the line and the cause.

use crate::support::*;

/// The messages for scenes whose line at fault is marked with `#!`.
fn messages(folder: &Folder, scenes: impl IntoIterator<Item = String>) -> String {
    let message = |scene: String| {
        let line = scene.lines().position(|line| line.ends_with("#!")).unwrap() + 1;
        let error = folder.error(scene.replace(" #!", ""));
        assert!(error.starts_with(&format!("scene.toml:{line}: ")), "line {line} is not named in: {error}");
        error
    };
    scenes.into_iter().map(message).collect::<Vec<_>>().join("\n\n")
}

#[test]
fn files_that_cannot_be_read() {
    let folder = Folder::new();
    let png = folder.read("height.png");
    folder.write("cut.png", &png[..png.len() / 2]);
    folder.write("empty.png", "");
    folder.write("text.png", "not a picture");
    folder.write("pointer.png", "version https://git-lfs.github.com/spec/v1\n");
    folder.write("odd.r16", [0; 1000]);
    folder.write("nan.r32", [0xff; 16]);
    folder.write("N44W072.hgt", [0; 8]);
    folder.png16("line.png", [9, 1], |_, _| 0);
    for (name, side) in [("huge.png", 2_000_000_000_u32), ("large.png", 30_000)] {
        let mut claim = png.clone();
        claim[16..24].copy_from_slice(&[side.to_be_bytes(); 2].concat());
        let checksum = crc32fast::hash(&claim[12..29]);
        claim[29..33].copy_from_slice(&checksum.to_be_bytes());
        folder.write(name, claim);
    }
    let heightmaps = [
        "'heigth.png'",
        "'cut.png'",
        "'empty.png'",
        "'text.png'",
        "'pointer.png'",
        "'huge.png'",
        "'large.png'",
        "'line.png'",
        "'nan.r32'",
        "'odd.r16'",
        "{ file = 'odd.r16', size = [20, 20] }",
        "{ file = 'height.png', bits = 8 }",
        "'tile_{x}_{y}.png'",
    ];
    let others = [
        "[terrain]\nheightmap = 'height.png' #!".into(),
        "[terrain]\nheightmap = 'N44W072.hgt'\nheight_range = [0, 9] #!".into(),
        format!("{TERRAIN}[layers]\nlush = 'splat.png' #!"),
        format!("{TERRAIN}[layers]\nlush = {{ file = 'height.png', channel = 'a' }} #!"),
        format!("{TERRAIN}holes = {{ file = 'height.png', per = 'quad' }} #!"),
        format!("{TERRAIN}{GRASS}mesh = 'tree' #!"),
        format!("{TERRAIN}{GRASS}mesh = 'height.png' #!"),
        format!("foliage = 'text.png' #!\n{TERRAIN}"),
        format!("removals = 'gone.removals' #!\n{TERRAIN}"),
    ];
    let scenes = heightmaps.map(|heightmap| over(&format!("{heightmap} #!")));
    insta::assert_snapshot!(messages(&folder, scenes.into_iter().chain(others)));
    assert_mentions(&folder.error(png), "scene.toml: this is not a scene");
}

#[test]
fn keys_that_are_unknown_missing_or_at_odds() {
    let variety = |keys: &str| format!("{TERRAIN}{GRASS}{keys}");
    let layers =
        |keys: &str| format!("{TERRAIN}[layers]\nlush = 'height.png'\n[[grass]]\nname = 'meadow'\n{keys}");
    let scenes = [
        "seed = 1 #!".into(),
        format!("sede = 1 #!\n{TERRAIN}"),
        format!("{TERRAIN}seed = 1 #!"),
        format!("{TERRAIN}spacing = 1,5 #!"),
        format!("{TERRAIN}surface = “triangles” #!"),
        format!("{TERRAIN}height_range = [0, 9] #!"),
        format!("{TERRAIN}[[grass]] #!\n[[grass.variety]]\nname = 'tuft'"),
        format!("{TERRAIN}no_data = 0 #!"),
        format!("{TERRAIN}invert = true #!"),
        format!("{TERRAIN}per = 'quad' #!"),
        variety("bounds = [[1, 1, 1], [0, 0, 0]] #!"),
        variety("[[foliage_variety]]\nname = 'rock'\nlattice = 'wood' #!"),
        variety("denisty = 3 #!"),
        variety("layers = ['lush'] #!"),
        variety("slope = { maximum = 3 } #!"),
        variety("sampler = 'sobol' #!"),
        variety("min_distance = 3 #!"),
        variety("sampler = 'halton'\njitter = 0.5 #!"),
        variety("[[grass.variety]]\nname = 'oak'\nsampler = 'poisson' #!"),
        variety("[[grass.variety]]\nname = 'oak'\nsampler = 'poisson'\nmin_distance = 2\ndensity = 1 #!"),
        variety("scale = { xz = [1, 2], x = [1, 2] } #!"),
        variety("mesh = 'builtin:oak' #!"),
        variety("mesh = ['builtin:tree', 'builtin:shrub'] #!"),
        variety("[[grass.variety]]\nname = 'tuft' #!"),
        variety("[[foliage_variety]]\nname = 'tuft' #!"),
        variety("[[grass]]\nname = 'meadow' #!"),
        variety("avoid = { variety = 'oak', radius = 1 } #!"),
        variety("avoid = { variety = 'tuft', radius = 1 } #!"),
        layers("layers = [\n'lush',\n'lsuh', #!\n]"),
        variety("[[exclude]] #!\nfade = 1"),
        variety(
            "[[exclude]]\npolygon = [[0, 0], [1, 0], [0, 1]]\ncircle = { center = [0, 0], radius = 1 } #!",
        ),
        variety("[[exclude]]\npolygon = [[0, 0], [1, 0], [0, 1]]\nvarieties = ['tufts'] #!"),
    ];
    insta::assert_snapshot!(messages(&Folder::new(), scenes));
}

#[test]
fn numbers_that_are_nan_negative_or_absurd() {
    let terrain = [
        "spacing = 0",
        "spacing = [1, 2, 3]",
        "origin = [0, inf, 0]",
        "component_quads = 1000",
        "detail = 3",
        "height_limits = [9, 0]",
    ];
    let variety = [
        "density = nan",
        "density = -1",
        "density = 1e12",
        "density = '10'",
        "scale = [2, 1]",
        "align = 1e300",
        "slope = { max = 120 }",
        "cull = [80, 60]",
        "cull = 80",
        "lod = [40, 20]",
        "share = -1",
        "bounds_padding = -1",
    ];
    let scenes = (terrain.iter().map(|key| format!("{TERRAIN}{key} #!")))
        .chain(variety.iter().map(|key| format!("{TERRAIN}{GRASS}[[grass.variety]]\nname = 'oak'\n{key} #!")))
        .chain([
            format!("seed = -1 #!\n{TERRAIN}"),
            format!("{TERRAIN}{GRASS}[[grass]]\nname = 'heath'\nnoise = {{ size = 0.5, strength = 1 }} #!"),
            format!("{TERRAIN}[[exclude]]\n[exclude.circle]\ncenter = [0, 0]\nradius = -1 #!"),
        ]);
    insta::assert_snapshot!(messages(&Folder::new(), scenes));
}
