//! Each test releases a small workspace, changes it, and runs the task on it.

use super::{Options, RELEASES, run};
use tempfile::TempDir;
use xshell::Shell;

/// The released library `garden` is this, and [`PLANTS`] in a private module.
const GARDEN: &str = r#"
    mod plants;
    pub use plants::*;
    pub fn sow(_: &soil::Bed) -> Plant { todo!() }
    #[cfg(feature = "tools")]
    pub fn dig() {}
"#;

const PLANTS: &str = r#"
    pub type Size = [f32; 2];
    #[derive(Clone, Debug)]
    pub struct Plant { pub size: Size, pub kind: Kind }
    #[derive(Clone, Debug)]
    pub enum Kind { Grass, Tree }
    pub struct Seed(u8);
    pub struct Pot(pub u8);
    pub trait Grow { fn grow(&self) -> Plant; }
    impl Plant { pub fn height(&self) -> f32 { 1.0 } }
"#;

const SOIL: &str = "mod bed { pub struct Bed; } pub use bed::Bed;";

const MANIFEST: &str = r#"
    [features]
    default = ["tools"]
    tools = []
    [dependencies]
    soil = { path = "../soil" }
"#;

struct Project {
    shell: Shell,
    _folder: TempDir,
}

impl Project {
    fn released() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let shell = Shell::new().unwrap();
        shell.change_dir(&folder);
        shell.set_var("CARGO_TARGET_DIR", folder.path().join("target"));
        shell.set_var("CARGO_TERM_QUIET", "true");
        let project = Self { shell, _folder: folder };
        project.write("Cargo.toml", "[workspace]\nresolver = '3'\nmembers = ['crates/*']");
        project.package("soil", "", "lib.rs", SOIL);
        project.package("garden", MANIFEST, "lib.rs", GARDEN);
        project.write("crates/garden/src/plants.rs", PLANTS);
        project.package("shed", "[features]\nwindow = []", "main.rs", "fn main() {}");

        let release = format!("{RELEASES}/1.txt");
        project.write(&release, "pub mod garden");
        project.bless().unwrap();
        let listings = ["garden", "shed", "soil"].map(|name| project.read(&format!("tests/api/{name}.txt")));
        project.write(&release, &listings.concat());
        project
    }

    fn package(&self, name: &str, manifest: &str, file: &str, code: &str) {
        let header = format!("[package]\nname = '{name}'\nversion = '1.0.0'\nedition = '2024'\n");
        self.write(&format!("crates/{name}/Cargo.toml"), &(header + manifest));
        self.write(&format!("crates/{name}/src/{file}"), code);
    }

    fn read(&self, path: &str) -> String {
        self.shell.read_file(path).unwrap()
    }

    fn write(&self, path: &str, text: &str) {
        self.shell.write_file(path, text).unwrap();
    }

    fn edit(&self, path: &str, old: &str, new: &str) {
        let path = format!("crates/{path}");
        let text = self.read(&path);
        assert!(text.contains(old), "{path} lacks {old}");
        self.write(&path, &text.replace(old, new));
    }

    fn move_plants_to_their_own_crate(&self) {
        self.package("plants", "", "lib.rs", "mod inner; pub use inner::*;");
        self.write("crates/plants/src/inner.rs", PLANTS);
        self.edit("garden/Cargo.toml", "[dependencies]", "[dependencies]\nplants = { path = '../plants' }");
        self.edit("garden/src/lib.rs", "mod plants;", "");
    }

    fn check(&self) -> anyhow::Result<()> {
        run(&self.shell, &Options { bless: false, packages: Vec::new() })
    }

    fn bless(&self) -> anyhow::Result<()> {
        run(&self.shell, &Options { bless: true, packages: Vec::new() })
    }

    #[track_caller]
    fn assert_refuses_to_lose(&self, line: &str) {
        let error = self.bless().expect_err(line).to_string();
        assert!(error.contains(&format!("\n- {line}\n")), "{line} is not in: {error}");
    }
}

#[test]
fn bless_refuses_whatever_would_break_a_released_program() {
    const LIB: &str = "garden/src/lib.rs";
    const PLANTS: &str = "garden/src/plants.rs";
    const HEIGHT: &str = "pub fn garden::Plant::height(&self) -> f32";
    const SOW: &str = "pub fn garden::sow(&soil::Bed) -> garden::Plant";
    let project = Project::released();
    for (file, old, new, lost) in [
        (PLANTS, "pub fn height", "fn height", HEIGHT),
        (PLANTS, "-> f32", "-> f64", HEIGHT),
        (PLANTS, "impl Plant", "#[cfg(feature = \"tools\")] impl Plant", HEIGHT),
        (PLANTS, "[f32; 2]", "[f32; 3]", "pub garden::Plant::size: [f32; 2]"),
        (PLANTS, "Clone, ", "", "impl core::clone::Clone for garden::Plant"),
        (PLANTS, "Kind }", "Kind, pub p: *const u8 }", "impl core::marker::Send for garden::Plant"),
        (PLANTS, "Kind }", "Kind, age: u8 }", "exactly garden::Plant {kind, size}"),
        (PLANTS, "Pot(pub u8);", "Pot { pub size: u8 }", "pub struct garden::Pot(pub u8)"),
        (PLANTS, "Tree", "Tree, Moss", "exactly garden::Kind {Grass, Tree}"),
        (PLANTS, "Plant; }", "Plant; fn wilt(&self); }", "exactly garden::Grow {grow}"),
        (LIB, "pub fn sow", "#[cfg(feature = \"tools\")] pub fn sow", SOW),
        (LIB, "pub fn sow(_: &soil::Bed)", "pub struct Bed; pub fn sow(_: &Bed)", SOW),
        (LIB, "pub use plants::*", "pub use plants::Plant", "pub enum garden::Kind"),
        ("garden/Cargo.toml", "[\"tools\"]", "[]", "default feature garden/tools"),
        ("shed/Cargo.toml", "window", "door", "feature shed/window"),
    ] {
        let path = format!("crates/{file}");
        let before = project.read(&path);
        project.edit(file, old, new);
        project.assert_refuses_to_lose(lost);
        project.write(&path, &before);
    }
}

#[test]
fn a_private_field_may_get_a_name() {
    let project = Project::released();
    project.edit("garden/src/plants.rs", "Seed(u8);", "Seed { age: u8 }");
    project.bless().unwrap();
}

#[test]
fn a_refused_bless_writes_nothing() {
    let project = Project::released();
    let before = project.read("tests/api/garden.txt");
    project.edit("garden/src/plants.rs", "height", "tallness");
    assert!(project.bless().is_err());
    assert_eq!(project.read("tests/api/garden.txt"), before);
}

#[test]
fn what_was_added_since_the_release_needs_a_bless_and_may_go_again() {
    let project = Project::released();
    project.edit("soil/src/lib.rs", "mod bed", "pub fn rake() {} mod bed");
    assert!(project.check().is_err());
    project.bless().unwrap();
    assert!(project.read("tests/api/soil.txt").contains("pub fn soil::rake()\n"));

    project.edit("soil/src/lib.rs", "pub fn rake() {}", "");
    project.bless().unwrap();
    assert!(!project.read("tests/api/soil.txt").contains("rake"));
}

#[test]
fn a_move_between_private_modules_changes_no_listing() {
    let project = Project::released();
    project.edit("soil/src/lib.rs", "bed", "border");
    project.check().unwrap();
}

#[test]
fn a_move_to_another_crate_leaves_the_listing_of_the_crate_that_re_exports_it() {
    let project = Project::released();
    let before = project.read("tests/api/garden.txt");
    project.move_plants_to_their_own_crate();
    project.bless().unwrap();
    assert_eq!(project.read("tests/api/garden.txt"), before);
    assert!(project.read("tests/api/plants.txt").contains("pub use plants::Plant = garden::Plant\n"));
}

#[test]
fn a_type_that_moved_to_another_crate_is_still_guarded() {
    let project = Project::released();
    project.move_plants_to_their_own_crate();
    project.edit("plants/src/inner.rs", "-> f32", "-> f64");
    project.assert_refuses_to_lose("pub fn garden::Plant::height(&self) -> f32");
}

#[test]
fn offering_more_of_the_same_breaks_nothing() {
    let project = Project::released();
    project.edit("garden/src/plants.rs", "pub fn height", "pub const fn height");
    project.edit("garden/src/plants.rs", "size: Size", "size: [f32; 2]");
    project.edit("garden/src/plants.rs", "Plant; }", "Plant; fn wilt(&self) {} }");
    project.edit("garden/src/lib.rs", "#[cfg(feature = \"tools\")]", "");
    project.edit("soil/src/lib.rs", "mod bed", "pub mod bed");
    project.bless().unwrap();
}

#[test]
fn the_task_fails_without_a_release() {
    let project = Project::released();
    project.write(&format!("{RELEASES}/1.txt"), "");
    assert!(project.bless().unwrap_err().to_string().contains("lists no release"));
}
