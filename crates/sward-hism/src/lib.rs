//! Cluster trees over instances: build, cull and query.
//!
//! A [`Tree`] is a flat array of boxes, each over one contiguous range of the caller's instances. It never
//! sees the instances themselves, so they can have any layout. Culling gives ranges with a level of detail
//! (LOD), ready for instanced draws.
//!
//! | job | call |
//! |---|---|
//! | build over instances in any order | [`Tree::build`] |
//! | build over leaves that are already clustered | [`Tree::build_from_leaves`] |
//! | cull by planes and distance | [`Tree::cull`] |
//! | find candidates | [`Tree::query_box`], [`Tree::query_sphere`], [`Tree::query_ray`] |
//! | store, load and check | [`Tree::nodes`], [`Tree::from_nodes`], [`Tree::validate`] |
//!
//! ```
//! use sward_hism::{Distances, Scratch, Tree, View};
//!
//! // A post on every square metre of a 100 m field.
//! let posts: Vec<[f32; 3]> = (0..10_000).map(|i| [(i % 100) as f32, 0.0, (i / 100) as f32]).collect();
//! let boxes: Vec<_> = posts.iter().map(|&[x, y, z]| [[x - 0.1, y, z - 0.1], [x + 0.1, y + 2.0, z + 0.1]]).collect();
//!
//! let (mut tree, mut scratch) = (Tree::default(), Scratch::default());
//! let order = tree.build(&boxes, &mut scratch);
//! let posts: Vec<_> = order.iter().map(|&old| posts[old as usize]).collect();
//!
//! // See what lies beyond x = 50, finely up to 20 m, and nothing past 40 m.
//! let view = View::new(&[[1.0, 0.0, 0.0, -50.0]], [50.0, 2.0, 50.0]);
//! let distances = Distances::new(&[20.0], Some([40.0, 40.0]));
//! let mut drawn = [0; 2];
//! tree.cull(&view, [0.0; 3], &distances, |i| (posts[i as usize], 0), |range, lod| drawn[lod] += range.len());
//! assert!(drawn[0] > 600 && drawn[1] > 1_800 && drawn[0] + drawn[1] < 4_000);
//! ```

mod bounds;
mod build;
mod cull;
mod distances;
mod grid;
mod linear;
mod planes;
mod query;
mod runs;
mod sieve;
mod sight;
mod tree;
mod validate;
mod view;

pub use bounds::{Bounds, merge_bounds};
pub use build::Scratch;
pub use distances::Distances;
pub use sight::Sight;
pub use tree::{Node, Tree};
pub use validate::TreeError;
pub use view::{View, frustum_planes};
