//! sward for C and C++. `cargo xtask c --bless` writes `include/sward.h` from the files of `src/api`, in the order of
//! their `pub use` lines here, and `docs/c.md` in the repository is the manual.
//!
//! A function of `api` only converts its arguments, calls the Rust API, and converts the answer. `boundary` has what they
//! share: checked pointers, handles, and the guard that turns errors and panics into a status.

#![expect(
    unsafe_code,
    reason = "`no_mangle` counts as unsafe; unsafe blocks are only in `boundary` and at callbacks"
)]

mod api;
mod boundary;
mod state;

pub use api::status::*;

pub use api::basics::*;

pub use api::terrain::*;

pub use api::flora::*;

pub use api::world::*;

pub use api::varieties::*;

pub use api::meshes::*;

pub use api::batches::*;

pub use api::runtime_settings::*;

pub use api::runtime::*;

pub use api::reports::*;

pub use api::culling::*;

pub use api::edits::*;

pub use api::exclusions::*;

pub use api::foliage::*;

pub use api::queries::*;

pub use api::casts::*;

pub use api::tracker::*;

pub use api::felling::*;

pub use api::saves::*;

pub use api::bake::*;

pub use api::placement::*;

pub use api::scatter::*;

pub use api::tree::*;

pub use boundary::{In, Out};
