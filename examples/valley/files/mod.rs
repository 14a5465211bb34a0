//! The valley's files: its scene, and a heightmap and some meshes that are made by code.

mod land;
mod meshes;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

const SCENE: &str = include_str!("../scene.toml");

/// Returns the scene's path.
pub fn write(folder: &Path) -> Result<PathBuf, Box<dyn Error>> {
    fs::create_dir_all(folder)?;
    let heights = land::heights(&outline("river")?, &outline("road")?);
    fs::write(
        folder.join("height.r16"),
        heights.iter().flat_map(|height| height.to_le_bytes()).collect::<Vec<u8>>(),
    )?;
    fs::write(folder.join("valley.mtl"), meshes::MATERIALS)?;
    for (name, text) in meshes::all() {
        fs::write(folder.join(name), text)?;
    }
    fs::write(folder.join("scene.toml"), SCENE)?;
    Ok(folder.join("scene.toml"))
}

/// One of the scene's curves, for the land to be shaped around.
fn outline(name: &str) -> Result<Vec<[f64; 2]>, Box<dyn Error>> {
    let scene: toml_edit::DocumentMut = SCENE.parse()?;
    let points: Vec<[f64; 2]> = serde_json::from_str(&scene["paths"][name]["points"].to_string())?;
    Ok(sward_runtime::Path::new(points).curved().outline()?)
}
