//! The runtime as a host sees it.

mod avoiding;
mod baking;
mod budgets;
mod faults;
mod floras;
mod gameplay;
mod host;
mod model;
mod queries;
mod streaming;
mod worlds;
