//! Runs the plugin in apps with no window. Those that draw need a graphics adapter, and a software one will do.

mod assets;
mod effects;
mod entities;
mod gameplay;
mod ground;
mod lifetime;
mod pictures;
mod stage;
mod worlds;
