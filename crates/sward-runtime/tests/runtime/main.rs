//! The runtime as a host sees it.

mod avoiding;
mod baking;
mod brute_force;
mod budgets;
mod caching;
mod casting;
mod covering;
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
mod picking;
mod queries;
mod replicating;
mod sparing;
mod streaming;
mod tiles;
mod tracking;
mod viewers;
mod worlds;
