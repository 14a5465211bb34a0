//! Blender imports a `.usda`, and its renders must show the plants' colours and cut-outs from both sides.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use xshell::{Shell, cmd};

use super::{difference, python_with, read_csv};

/// It brings a copy of USD, so it cannot share an environment with `usd-core`.
const PACKAGE: &str = "bpy==5.0.1";

const SCENE: &str = r#"
[terrain]
heightmap = { file = "flat.r16", size = [17, 17], bits = 16 }
height_range = [0.0, 1.0]

[[grass]]
name = "all"
variety = [
    { name = "tuft", density = 5 },
    { name = "dry_tuft", density = 2, color = [2.0, 1.0, 0.5] },
    { name = "poppy", density = 1, mesh = "builtin:flower", color = [0.85, 0.04, 0.02] },
    { name = "tree", density = 0.012, mesh = "builtin:tree", scale = 0.4 },
    { name = "card", density = 0.1, mesh = "card.obj", scale = 0.7 },
    { name = "dark_card", density = 0.1, mesh = "card.obj", scale = 0.7, color = [0.5, 0.25, 1.0] },
    { name = "white_card", density = 0.01, mesh = "white.obj", scale = 0.7 },
]
"#;

/// An upright square of one metre whose normals point up, as a grass card's do.
const CARD: &str = "v -0.5 0 0\nv 0.5 0 0\nv 0.5 1 0\nv -0.5 1 0\n\
                    vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvn 0 1 0\nf 1/1/1 2/2/1 3/3/1 4/4/1\n";

/// The card's texture is this colour, and its lowest quarter is cut out. Half the light is the byte 188.
const CARD_BYTES: [u8; 3] = [188, 255, 0];
const CARD_COLOR: [f64; 3] = [0.5, 1.0, 0.0];
const CARD_SIDE: u8 = 64;

#[derive(Deserialize)]
struct Reading {
    varieties: BTreeMap<String, Variety>,
    /// The size of each image that Blender loaded.
    textures: Vec<[u32; 2]>,
}

#[derive(Deserialize)]
struct Variety {
    positions: Vec<[f64; 3]>,
    /// The mean linear colour in the render, from the front and from behind.
    colors: [[f64; 3]; 2],
    /// The share of its square that it hides.
    cover: f64,
}

pub fn check(shell: &Shell, sward: &Path) -> Result<()> {
    let system_python: &[&str] = if cfg!(windows) { &["py", "-3.11"] } else { &["python3.11"] };
    let python =
        python_with(shell, system_python, "blender-venv", PACKAGE).context("Blender needs Python 3.11")?;
    shell.write_file("read_blender.py", include_str!("../../interop/read_blender.py"))?;
    shell.write_file("blender.toml", SCENE)?;
    shell.write_file("flat.r16", [0; 2 * 17 * 17])?;
    shell.write_file("white.obj", CARD)?;
    shell.write_file("card.obj", format!("mtllib card.mtl\nusemtl card\n{CARD}"))?;
    shell.write_file("card.mtl", "newmtl card\nmap_Kd card.tga\n")?;
    shell.write_file("card.tga", card_texture())?;
    cmd!(shell, "{sward} bake blender.toml --out out.csv --out out.usda --with-terrain --grassmap cpu")
        .run()?;
    cmd!(shell, "{python} read_blender.py out.usda").ignore_stdout().run()?;

    let Reading { varieties, textures } = serde_json::from_str(&shell.read_file("blender.json")?)?;
    let expected = read_csv(&shell.current_dir().join("out.csv"))?;
    ensure!(varieties.keys().eq(expected.keys()), "Blender has the varieties {:?}", varieties.keys());
    for (name, variety) in &varieties {
        let positions: Vec<_> = expected[name].iter().map(|plant| plant.position).collect();
        let apart = difference(positions.as_flattened(), variety.positions.as_flattened());
        ensure!(positions.len() == variety.positions.len() && apart < 2e-4, "Blender misplaces {name}");
        let [front, back] = variety.colors.map(|color| color.iter().sum::<f64>());
        ensure!((back / front - 1.0).abs() < 0.25, "{name} is lit {front} in front and {back} behind");
    }
    ensure!(textures == [[CARD_SIDE.into(); 2], [128; 2]], "Blender loaded textures of {textures:?}");
    // Cycles gives less than the sky's whole light to a face whose normal is bent.
    let light = varieties["white_card"].colors[0][0];
    ensure!(light > 0.5, "the white card has only {light} of the sky's light");
    for (name, tint) in [("card", [1.0; 3]), ("dark_card", [0.5, 0.25, 1.0])] {
        let Variety { colors, cover, .. } = &varieties[name];
        let wanted = [0, 1, 2].map(|channel| light * CARD_COLOR[channel] * tint[channel]);
        ensure!(
            colors.iter().all(|color| difference(color, &wanted) < 0.02),
            "{name} is {colors:?}, not {wanted:?}"
        );
        ensure!((cover - 0.75).abs() < 0.03, "{name} hides {cover} of its square, not three quarters");
    }
    let [green, dry] = ["tuft", "dry_tuft"].map(|name| varieties[name].colors[0]);
    let tint = [0, 1, 2].map(|channel| dry[channel] / green[channel]);
    ensure!(difference(&tint, &[2.0, 1.0, 0.5]) < 0.1, "the dry tuft has the tint {tint:?}");

    let picture = shell.current_dir().join("blender.png");
    println!(
        "Blender agrees on the plants, their colours and their cut-outs. Its render is {}.",
        picture.display()
    );
    Ok(())
}

/// A TGA file: a header, and then rows of blue, green, red and alpha from the bottom up.
fn card_texture() -> Vec<u8> {
    let [red, green, blue] = CARD_BYTES;
    let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, CARD_SIDE, 0, CARD_SIDE, 0, 32, 8];
    let row = |row| [blue, green, red, if row < CARD_SIDE / 4 { 0 } else { 255 }].repeat(CARD_SIDE.into());
    header.into_iter().chain((0..CARD_SIDE).flat_map(row)).collect()
}
