//! `cargo xtask interop`: programs that we did not write read the exports, and must agree with the `.csv`.

mod blender;

use crate::cargo::{self, Workspace};
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

const NPM_PACKAGES: [&str; 2] = ["three@0.188.0", "gltf-validator@2.0.0-dev.3.10"];
const PYTHON_PACKAGE: &str = "usd-core==26.11";

/// Far from the world's origin, with names that would break a careless writer.
const AWKWARD_SCENE: &str = r#"
[terrain]
heightmap = { file = "hills.r16", size = [300, 40], bits = 16 }
spacing = [1.0, 1.5]
height_range = [0.0, 30.0]
origin = [5000000.25, 300.0, -4000000.5]

[[grass]]
name = "all"

[[grass.variety]]
name = "=1+1, \"quoted\"\n../second \\ line\t"
density = 0.3
scale = { x = [0.5, 1.0], y = [1.0, 2.0], z = [0.7, 0.9] }
random_tilt = 20.0
user = { note = "a \"quote\"" }

[[grass.variety]]
name = "ель 松"
mesh = "builtin:tree"
density = 0.01

[[grass.variety]]
name = "Terrain"
mesh = "builtin:flower"
density = 0.1

[[grass.variety]]
name = "absent"
density = 1.0
amount = 0.0
"#;

#[derive(clap::Args)]
pub struct Options {
    /// A `sward` program to check in place of a fresh build.
    #[arg(long)]
    program: Option<PathBuf>,
}

/// A plant as a reader found it, in world space.
#[derive(Deserialize)]
struct Plant {
    /// glTF has no place for one.
    id: Option<u64>,
    position: [f64; 3],
    rotation: [f64; 4],
    scale: [f64; 3],
}

/// Each variety's plants, in the order of the file.
type Plants = BTreeMap<String, Vec<Plant>>;

/// What each reader's script prints.
#[derive(Deserialize)]
struct Reading {
    plants: Plants,
    /// The least and greatest world coordinates of the ground's vertices.
    ground: [[f64; 3]; 2],
}

pub fn run(shell: &Shell, options: &Options) -> Result<()> {
    let sward = match &options.program {
        Some(program) => std::path::absolute(program)?,
        None => {
            let build = cmd!(shell, "cargo build --package sward-cli --no-default-features");
            let program = cargo::executables(build)?.into_iter().find(|program| program.name == "sward");
            program.context("cargo built no sward program")?.path
        }
    };
    let folder = shell.create_dir(Workspace::read(shell)?.target.join("interop"))?;
    shell.change_dir(&folder);
    let python = install(shell)?;

    for (name, arguments) in cases(shell)? {
        let outputs = "--out out.csv --out out.glb --out out.usda --with-terrain --grassmap cpu".split(' ');
        cmd!(shell, "{sward} bake {arguments...} {outputs...}").run()?;
        let expected = read_csv(&folder.join("out.csv"))?;
        ensure!(expected.is_empty() == (name == "no plants"), "{name}: {} varieties grew", expected.len());

        let mut grounds = Vec::new();
        let readers = [
            ("three.js", cmd!(shell, "node read_glb.mjs out.glb")),
            ("usd-core", cmd!(shell, "{python} read_usda.py out.usda")),
        ];
        for (reader, command) in readers {
            let reading: Reading = serde_json::from_str(&command.read()?)?;
            let worst =
                compare(&expected, &reading.plants).with_context(|| format!("{name}, read by {reader}"))?;
            let count: usize = expected.values().map(Vec::len).sum();
            println!("{name}: {reader} agrees on {count} plants, to {:.2} mm", worst * 1000.0);
            grounds.push(reading.ground);
        }
        let apart = difference(grounds[0].as_flattened(), grounds[1].as_flattened());
        ensure!(apart < 0.001, "{name}: the readers' grounds differ: {grounds:?}");
    }
    blender::check(shell, &sward)?;
    println!("All readers agree, and the Khronos validator found no errors.");
    Ok(())
}

/// Installs the readers and their scripts in the current folder, and gives the Python to run.
fn install(shell: &Shell) -> Result<PathBuf> {
    let (npm, system_python) = if cfg!(windows) { ("npm.cmd", "python") } else { ("npm", "python3") };
    shell.write_file("package.json", r#"{ "private": true }"#)?;
    cmd!(shell, "{npm} install --no-audit --no-fund --ignore-scripts {NPM_PACKAGES...}")
        .run()
        .context("cannot install three.js and the validator; is Node.js installed?")?;
    shell.write_file("read_glb.mjs", include_str!("../interop/read_glb.mjs"))?;
    shell.write_file("read_usda.py", include_str!("../interop/read_usda.py"))?;
    python_with(shell, &[system_python], "venv", PYTHON_PACKAGE)
}

/// Makes an environment in `folder` that has `package`, and gives its Python. `system_python` is a command line.
fn python_with(shell: &Shell, system_python: &[&str], folder: &str, package: &str) -> Result<PathBuf> {
    let inside = if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" };
    let python = shell.current_dir().join(folder).join(inside);
    if !python.exists() {
        let (program, arguments) = (system_python[0], &system_python[1..]);
        cmd!(shell, "{program} {arguments...} -m venv {folder}")
            .run()
            .context("is Python 3 installed, with venv?")?;
    }
    cmd!(shell, "{python} -m pip install --quiet --disable-pip-version-check {package}").run()?;
    Ok(python)
}

/// Writes the scenes, and gives each case's name and the arguments of its bake.
fn cases(shell: &Shell) -> Result<Vec<(&'static str, Vec<String>)>> {
    let height = |index: u32| {
        let [x, z] = [index % 300, index / 300].map(f64::from);
        (32768.0 + 12000.0 * (x / 17.0).sin() + 9000.0 * (z / 7.0).cos()) as u16
    };
    shell
        .write_file("hills.r16", (0..300 * 40).map(height).flat_map(u16::to_le_bytes).collect::<Vec<_>>())?;
    shell.write_file("awkward.toml", AWKWARD_SCENE)?;
    let terrain = AWKWARD_SCENE.split("[[grass]]").next().unwrap_or_default();
    shell.write_file("bare.toml", terrain)?;
    let mut cases = vec![
        ("the built-in scene", vec!["--region=100,100,160,160".into()]),
        ("far origin and awkward names", vec!["awkward.toml".into()]),
        ("no plants", vec!["bare.toml".into()]),
    ];

    let mesh = cargo::root().join("../shared/data/kenney/grass.glb");
    if mesh.exists() {
        let variety = format!("name = 'kenney'\ndensity = 0.2\nmesh = {}", serde_json::to_string(&mesh)?);
        shell.write_file(
            "textured.toml",
            format!("{terrain}[[grass]]\nname = 'all'\n[[grass.variety]]\n{variety}"),
        )?;
        cases.push(("a textured glTF mesh", vec!["textured.toml".into()]));
    } else {
        ensure!(shell.var_os("CI").is_none(), "{} is missing", mesh.display());
        println!("Skipped the textured mesh: {} is missing.", mesh.display());
    }
    Ok(cases)
}

fn read_csv(path: &Path) -> Result<Plants> {
    let mut plants = Plants::new();
    for row in csv::Reader::from_path(path)?.deserialize() {
        let (name, id, position, rotation, scale): (String, u64, _, _, _) = row?;
        let name = name.strip_prefix('\'').unwrap_or(&name).to_owned();
        plants.entry(name).or_default().push(Plant { id: Some(id), position, rotation, scale });
    }
    Ok(plants)
}

/// Checks every plant, and gives the largest difference in position, in metres.
fn compare(expected: &Plants, found: &Plants) -> Result<f64> {
    let counts =
        |plants: &Plants| plants.iter().map(|(name, list)| (name.clone(), list.len())).collect::<Vec<_>>();
    ensure!(counts(expected) == counts(found), "it found {:?}, not {:?}", counts(found), counts(expected));
    let mut worst = 0.0;
    for (name, expected) in expected {
        for (index, (a, b)) in expected.iter().zip(&found[name]).enumerate() {
            // A quaternion and its negative are one rotation.
            let turned =
                difference(&a.rotation, &b.rotation).min(difference(&a.rotation, &b.rotation.map(|n| -n)));
            let (moved, scaled) = (difference(&a.position, &b.position), difference(&a.scale, &b.scale));
            ensure!(
                b.id.is_none() || a.id == b.id,
                "plant {index} of {name:?} has id {:?}, not {:?}",
                b.id,
                a.id
            );
            ensure!(
                moved < 2e-4 && turned < 1e-5 && scaled < 1e-5,
                "plant {index} of {name:?} is off by {moved} m, {turned} in rotation and {scaled} in scale"
            );
            worst = moved.max(worst);
        }
    }
    Ok(worst)
}

fn difference(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}
