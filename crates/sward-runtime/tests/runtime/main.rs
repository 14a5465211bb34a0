//! The runtime as a host sees it.

mod avoiding;
mod baking;
mod budgets;
mod culling;
mod editing;
mod events;
mod faults;
mod floras;
mod gameplay;
mod host;
mod loaders;
mod model;
mod open_world;
mod queries;
mod streaming;
mod tiles;
mod viewers;
mod worlds;
