//! Running the real program in a folder of its own.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use image::{ImageBuffer, Luma};
use serde_json::Value;
use tempfile::TempDir;

/// 80 × 60 m of hills around the origin. Tufts grow where x < 0, and trees everywhere.
pub const SCENE: &str = r#"seed = 3

[terrain]
heightmap = "height.png"
height_range = [0.0, 20.0]
origin = [-40.0, 0.0, -30.0]
component_quads = 31

[layers]
lush = { file = "lush.png" }

[[grass]]
name = "meadow"
layers = ["lush"]

[[grass.variety]]
name = "tuft"
density = 2.0
scale = { xz = [0.8, 1.2], y = [0.5, 1.5] }
lod = [20.0]
cull = [30.0, 40.0]
user = { cast_shadow = false }

[[grass]]
name = "wood"

[[grass.variety]]
name = "oak"
mesh = "builtin:tree"
density = 0.01
sampler = "halton"
cull = "never"
"#;

/// A temporary folder that holds `scene.toml` and its images.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self::with_scene(SCENE)
    }

    pub fn with_scene(scene: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        let height = |x: u32, z: u32| Luma([(20_000 + 300 * x.abs_diff(30) + 9 * z * z) as u16]);
        ImageBuffer::from_fn(81, 61, height).save(folder.path("height.png")).unwrap();
        let lush = |x: u32, _| Luma([if x < 40 { 255_u8 } else { 0 }]);
        ImageBuffer::from_fn(81, 61, lush).save(folder.path("lush.png")).unwrap();
        folder.write("scene.toml", scene);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    /// Every file in the folder, hidden ones too, with its bytes. A link, a pipe or a folder has none here.
    pub fn contents(&self) -> BTreeMap<String, Vec<u8>> {
        let names = fs::read_dir(self.0.path()).unwrap().map(|entry| entry.unwrap().file_name());
        let is_file = |name: &str| self.path(name).symlink_metadata().unwrap().is_file();
        let bytes = |name: &str| if is_file(name) { self.read(name) } else { Vec::new() };
        names.map(|name| name.into_string().unwrap()).map(|name| (name.clone(), bytes(&name))).collect()
    }

    /// The program, with `line` split at spaces for its arguments.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sward"));
        command.current_dir(self.0.path()).args(line.split_whitespace());
        command
    }

    /// Runs the program, which must succeed.
    #[track_caller]
    pub fn run(&self, line: &str) -> Printed {
        Printed::expect(self.command(line).output().unwrap(), 0)
    }

    /// Runs the program, which must fail with `status` and change no file. Gives its message.
    #[track_caller]
    pub fn fail(&self, line: &str, status: i32) -> String {
        let before = self.contents();
        let printed = Printed::expect(self.command(line).output().unwrap(), status);
        assert!(self.contents() == before, "`{line}` changed the folder: {:?}", self.contents().keys());
        printed.stderr
    }

    /// The rows of a `.csv`, as another library reads them.
    pub fn rows(&self, name: &str) -> Vec<Row> {
        let rows = csv::Reader::from_path(self.path(name)).unwrap().into_deserialize();
        let row = |(variety, id, position, rotation, scale)| Row { variety, id, position, rotation, scale };
        rows.map(|fields| row(fields.unwrap())).collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub variety: String,
    pub id: u64,
    pub position: [f64; 3],
    pub rotation: [f64; 4],
    pub scale: [f64; 3],
}

pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl Printed {
    #[track_caller]
    pub fn expect(output: Output, status: i32) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{stderr}");
        Self { stdout, stderr }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// Says that a test is skipped, or fails it where `CI` is set.
pub fn skip(reason: &str) {
    assert!(std::env::var_os("CI").is_none(), "CI is set, and {reason}");
    eprintln!("skipped: {reason}");
}

/// A file of the real data that lies beside the checkout, or `None` to skip the test.
pub fn real_data(name: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data").join(name);
    if !path.exists() {
        skip(&format!("{} is missing", path.display()));
        return None;
    }
    Some(path)
}

#[track_caller]
pub fn assert_mentions(message: &str, parts: &[&str]) {
    for part in parts {
        assert!(message.contains(part), "{part:?} is not in: {message}");
    }
}
