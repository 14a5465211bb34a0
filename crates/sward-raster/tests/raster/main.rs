//! Images in every format, against the formulas that made them.

mod ascii_grids;
mod formats;
mod gis;
mod headerless;
mod packed;
mod support;
mod tile_sets;
mod unread;
