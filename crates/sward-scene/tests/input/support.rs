use std::fs;
use std::path::{Path, PathBuf};

use image::{ImageBuffer, Luma};
use sward_runtime::{BakeSettings, World};
use sward_scene::Scene;
use tempfile::TempDir;

pub const WIDTH: usize = 37;
pub const HEIGHT: usize = 21;

/// The start of a scene over the `height.png` of a [`Folder`], which more keys of `[terrain]` can follow.
pub const TERRAIN: &str = "[terrain]\nheightmap = \"height.png\"\nheight_range = [0, 8]\n";
pub const GRASS: &str = "[[grass]]\nname = \"meadow\"\n[[grass.variety]]\nname = \"tuft\"\ndensity = 2\n";

/// The 8-bit values of the fixtures.
pub fn byte(x: usize, y: usize, channel: usize) -> u8 {
    (2 * x + 3 * y + 40 * channel) as u8
}

/// The 16-bit values of the fixtures.
pub fn word(x: usize, y: usize, channel: usize) -> u16 {
    (1000 * x + 601 * y + 3001 * channel + 17) as u16
}

pub fn grid<T>([width, height]: [usize; 2], value: impl Fn(usize, usize) -> T) -> Vec<T> {
    (0..width * height).map(|index| value(index % width, index / width)).collect()
}

/// A test that was built on Linux for Windows knows its package's folder without the drive.
fn in_package(path: &str) -> PathBuf {
    std::path::absolute(env!("CARGO_MANIFEST_DIR")).unwrap().join(path)
}

pub fn fixture(name: &str) -> PathBuf {
    in_package("tests/input/fixtures").join(name)
}

/// An image that another encoder wrote. They are kept with the decoders' tests.
pub fn image_fixture(name: &str) -> PathBuf {
    in_package("../sward-raster/tests/raster/fixtures").join(name)
}

/// A path as a TOML string.
pub fn quoted(path: &Path) -> String {
    toml_edit::Value::from(path.to_str().unwrap()).to_string()
}

/// A file of the real data that lies beside the checkout, or `None` to skip the test.
pub fn real_data(name: &str) -> Option<PathBuf> {
    let path = in_package("../../../shared/data").join(name);
    if !path.exists() {
        assert!(std::env::var_os("CI").is_none(), "CI is set, and {} is missing", path.display());
        eprintln!("skipped: {} is missing", path.display());
        return None;
    }
    Some(path)
}

/// A temporary folder with a 16-bit `height.png` and an RGBA `splat.png`.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        fs::copy(image_fixture("images/16-1.png"), folder.path("height.png")).unwrap();
        fs::copy(image_fixture("images/8-4.png"), folder.path("splat.png")).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn png16(&self, name: &str, size: [usize; 2], value: impl Fn(usize, usize) -> u16) {
        let image = ImageBuffer::<Luma<u16>, _>::from_raw(size[0] as u32, size[1] as u32, grid(size, value));
        image.unwrap().save(self.path(name)).unwrap();
    }

    pub fn png8(&self, name: &str, size: [usize; 2], value: impl Fn(usize, usize) -> u8) {
        let image = ImageBuffer::<Luma<u8>, _>::from_raw(size[0] as u32, size[1] as u32, grid(size, value));
        image.unwrap().save(self.path(name)).unwrap();
    }

    /// Loads `text` as `scene.toml`. An error's message has the folder taken out.
    pub fn try_load(&self, text: impl AsRef<[u8]>) -> Result<Scene, String> {
        self.write("scene.toml", text);
        Scene::load(self.path("scene.toml")).map_err(|error| self.plain(&error.to_string()))
    }

    #[track_caller]
    pub fn load(&self, text: impl AsRef<[u8]>) -> Scene {
        self.try_load(text).unwrap_or_else(|error| panic!("{error}"))
    }

    #[track_caller]
    pub fn error(&self, text: impl AsRef<[u8]>) -> String {
        self.try_load(text).unwrap_err()
    }

    pub fn plain(&self, message: &str) -> String {
        message.replace(self.path("").to_str().unwrap(), "")
    }
}

/// A scene of nothing but this `heightmap` value, in which a 16-bit sample keeps its value.
pub fn over(heightmap: &str) -> String {
    format!("[terrain]\nheightmap = {heightmap}\nheight_range = [0, 8]\nheight_limits = [0, 8]\n")
}

pub fn heights(scene: &Scene) -> Vec<u16> {
    let terrain = scene.world.terrain();
    terrain.read_heights(terrain.extent().unwrap()).unwrap()
}

pub fn layer(scene: &Scene, name: &str) -> Vec<u8> {
    let terrain = scene.world.terrain();
    terrain.read_layer(terrain.layout().layer(name).unwrap(), terrain.extent().unwrap()).unwrap()
}

/// One flag for each quad.
pub fn holes(scene: &Scene) -> Vec<bool> {
    let terrain = scene.world.terrain();
    terrain.read_holes(terrain.extent().unwrap()).unwrap()
}

/// Each batch's variety, origin and instances as bytes.
pub fn plants(world: &World) -> Vec<(String, [f64; 3], Vec<u8>)> {
    let batches = world.bake(&BakeSettings::default()).unwrap().map(Result::unwrap);
    let plants: Vec<_> = batches
        .map(|batch| {
            (batch.variety().name.clone(), batch.origin(), bytemuck::cast_slice(batch.instances()).to_vec())
        })
        .collect();
    assert!(!plants.is_empty());
    plants
}

#[track_caller]
pub fn assert_mentions(message: &str, part: &str) {
    assert!(message.contains(part), "{part:?} is not in: {message}");
}
