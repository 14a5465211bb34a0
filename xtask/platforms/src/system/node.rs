//! Files and printing through node, since WebAssembly for the web has neither.

use anyhow::Result;
use std::io::{self, ErrorKind};
use sward_scene::{Assets, Scene};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "node:fs")]
extern "C" {
    #[wasm_bindgen(catch, js_name = readFileSync)]
    fn read_file(path: &str) -> Result<Vec<u8>, JsValue>;
    #[wasm_bindgen(catch, js_name = readdirSync)]
    fn read_folder(path: &str) -> Result<Vec<String>, JsValue>;
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = log)]
    pub fn print(line: &str);
}

struct Files;

impl Assets for Files {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        read_file(path).map_err(|_| ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        read_folder(&format!("./{folder}")).map_err(|_| ErrorKind::NotFound.into())
    }
}

/// Gives a panic its message. It would otherwise be a bare trap.
pub fn start() {
    std::panic::set_hook(Box::new(|panic| fail(&panic.to_string())));
}

pub fn fail(message: &str) {
    wasm_bindgen::throw_str(message);
}

pub fn read(path: &str) -> Result<Vec<u8>> {
    Ok(Files.read(path)?)
}

pub fn list(folder: &str) -> Result<Vec<String>> {
    Ok(Files.list(folder)?)
}

pub fn scene(path: &str) -> Result<Scene> {
    Ok(Scene::load_from(&Files, path)?)
}
