//! Images in every format, against the formulas that made them.

mod formats;
mod headerless;
mod support;
mod tile_sets;
