//! The WebAssembly module of sward's npm package, which `cargo xtask web` builds. On other targets it is empty.
//!
//! It only converts values. The comments of its exports become those of the package's types, and the plain objects that
//! they take and give are declared in `package/types.d.ts`.
#![cfg(target_family = "wasm")]

mod argument;
mod batch;
mod felling;
mod flora;
mod frame;
mod ground;
mod mistake;
mod object;
mod queries;
mod shapes;
mod terrain;
mod world;

use mistake::Mistake;
use wasm_bindgen::prelude::*;

type Result<T> = std::result::Result<T, Mistake>;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"import type * as T from "../types.js";"#;

/// Gives a panic its message. It would otherwise be a bare trap.
#[wasm_bindgen(start, private)]
fn start() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&format!("sward {panic}"))));
}
