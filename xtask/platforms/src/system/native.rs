//! Files and printing, where the standard library has them.

use anyhow::Result;
use sward_scene::Scene;

pub fn start() {}

pub fn print(line: &str) {
    println!("{line}");
}

pub fn fail(message: &str) {
    eprintln!("{message}");
    std::process::exit(1);
}

pub fn read(path: &str) -> Result<Vec<u8>> {
    Ok(std::fs::read(path)?)
}

pub fn list(folder: &str) -> Result<Vec<String>> {
    std::fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into())).collect()
}

pub fn scene(path: &str) -> Result<Scene> {
    Ok(Scene::load(path)?)
}
