//! What goes in: images, scene files and meshes, and saving them again.

mod damage;
mod doubtful;
mod errors;
mod formats;
mod headerless;
mod keys;
mod meshes;
mod real_data;
mod saving;
mod starter;
mod support;
mod tile_sets;
