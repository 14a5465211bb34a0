//! What goes in: images, scene files and meshes, and saving them again.

mod artists;
mod assets;
mod colors;
mod cropping;
mod damage;
mod doubtful;
mod editing;
mod errors;
mod formats;
mod headerless;
mod keys;
mod manual;
mod meshes;
mod real_data;
mod rules;
mod saving;
mod schema;
#[path = "../../../sward-gltf/tests/gltf/square.rs"]
mod square;
mod starter;
mod support;
mod text;
mod vegetation;
