//! The tree alone, on the caller's arrays

use crate::boundary::handles::{self, Object};
use crate::boundary::{Buffer, In, Out, Result, guard, invalid, sized};
use crate::{SwardBox, SwardLeaf, SwardRange, SwardStatus, SwardVec3, SwardView};
use bytemuck::{Pod, Zeroable, cast, cast_slice};
use std::ffi::c_void;
use std::ops::Range;
use sward_runtime::Tree;
use sward_runtime::hism::{Distances, Scratch};

/// A hierarchy of boxes, each around a range of instances. It never changes, so any threads may use it at once.
pub type SwardTree = u64;

impl Object for Tree {
    const KIND: &str = "tree";
}

/// A box over a range of instances.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct SwardNode {
    /// The box around all of its instances.
    pub bounds: SwardBox,
    /// Its first instance, and one past its last.
    pub instances: [u32; 2],
    /// Its first child among the nodes, and one past its last. They are equal in a leaf.
    pub children: [u32; 2],
}

/// What culling needs to know of a tree's instances.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardTreeCull {
    /// The size of this struct.
    pub size: u32,
    /// Asks for fewer and longer ranges, which are not thinned. Default false.
    pub long_ranges: bool,
    /// Where the tree's own space lies in the world.
    pub origin: SwardVec3,
    /// The rising distances at which LOD 1, 2 and so on start.
    pub lod: In<f32>,
    /// The length of `lod`. Default 0.
    pub lod_count: usize,
    /// The distances at which instances start to thin, and are gone. The default, infinity, is never.
    pub cull: [f32; 2],
    /// A box that holds any instance when it is moved to that one's position. It lets the planes cull single instances.
    /// Default null.
    pub reach: In<SwardBox>,
    /// The first instance's three floats, in the tree's order and space.
    pub positions: In<c_void>,
    /// The bytes from one position to the next. Default 12.
    pub position_stride: usize,
    /// The first instance's rank, a byte. Ranks must rise within a leaf. The default, null, gives every instance rank 0.
    pub ranks: In<c_void>,
    /// The bytes from one rank to the next. Default 1.
    pub rank_stride: usize,
    /// How many instances there are, which must be as many as the tree has.
    pub count: usize,
}
sized!(SwardTreeCull);

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn sward_tree_cull_init(instances: Out<SwardTreeCull>, size: usize) -> SwardStatus {
    let defaults = SwardTreeCull {
        size: SwardTreeCull::SIZE,
        long_ranges: false,
        origin: SwardVec3::default(),
        lod: In::NULL,
        lod_count: 0,
        cull: [f32::INFINITY; 2],
        reach: In::NULL,
        positions: In::NULL,
        position_stride: size_of::<[f32; 3]>(),
        ranks: In::NULL,
        rank_stride: 1,
        count: 0,
    };
    guard(|| instances.fill(size, "instances", || Ok(defaults)))
}

/// Builds a tree over a box for each of `count` instances, and writes as many numbers to `order`. The instances must then
/// be put in that order: place `i` belongs to the one that was at `order[i]`.
#[unsafe(no_mangle)]
pub extern "C" fn sward_tree_build(
    boxes: In<SwardBox>,
    count: usize,
    order: Out<u32>,
    tree: Out<SwardTree>,
) -> SwardStatus {
    guard(|| {
        let tree = tree.preset(0, "tree")?;
        check_count(count as u64)?;
        let order = order.slots(count, "order")?;
        let mut built = Tree::default();
        order.write_copy_of_slice(
            built.build(cast_slice(boxes.slice(count, "boxes")?), &mut Scratch::default()),
        );
        *tree = handles::insert(built);
        Ok(())
    })
}

/// Builds a tree over the leaves of a `SwardSection`. Nothing is sorted, so the instances stay where they are.
#[unsafe(no_mangle)]
pub extern "C" fn sward_tree_from_leaves(
    leaves: In<SwardLeaf>,
    count: usize,
    tree: Out<SwardTree>,
) -> SwardStatus {
    guard(|| {
        let tree = tree.preset(0, "tree")?;
        let leaves = leaves.slice(count, "leaves")?;
        check_count(leaves.iter().fold(0, |sum: u64, leaf| sum.saturating_add(leaf.count.into())))?;
        let mut built = Tree::default();
        built.build_from_leaves(leaves.iter().map(|leaf| (cast(leaf.bounds), leaf.count)));
        *tree = handles::insert(built);
        Ok(())
    })
}

/// Frees its memory.
#[unsafe(no_mangle)]
pub extern "C" fn sward_tree_destroy(tree: SwardTree) -> SwardStatus {
    guard(|| handles::destroy::<Tree>(tree))
}

/// Every node: the leaves in the order of their instances, then each level above them, the root last.
#[unsafe(no_mangle)]
pub extern "C" fn sward_tree_nodes(
    tree: SwardTree,
    nodes: Out<SwardNode>,
    capacity: usize,
    count: Out<usize>,
) -> SwardStatus {
    guard(|| {
        nodes
            .buffer(capacity, count, "nodes")?
            .finish_with(handles::get::<Tree>(tree)?.nodes().iter().copied().map(cast))
    })
}

/// The ranges to draw for a view, in order and with neighbours merged.
#[unsafe(no_mangle)]
pub extern "C" fn sward_tree_cull(
    tree: SwardTree,
    view: In<SwardView>,
    instances: In<SwardTreeCull>,
    ranges: Out<SwardRange>,
    capacity: usize,
    count: Out<usize>,
) -> SwardStatus {
    guard(|| {
        let mut ranges = ranges.buffer(capacity, count, "ranges")?;
        let tree = handles::get::<Tree>(tree)?;
        let view = view.sized("view")?;
        let given = instances.sized("instances")?;
        if given.count != tree.len() {
            return Err(invalid(format_args!(
                "`count` is {}, but the tree has {} instances",
                given.count,
                tree.len()
            )));
        }
        let position =
            given.positions.strided::<[f32; 3]>(given.count, given.position_stride, "positions")?;
        let rank = (!given.ranks.is_null())
            .then(|| given.ranks.strided::<u8>(given.count, given.rank_stride, "ranks"))
            .transpose()?;
        let instance =
            |index: u32| (position(index as usize), rank.as_ref().map_or(0, |rank| rank(index as usize)));
        let emit = |range: Range<u32>, lod: usize| ranges.push(SwardRange::new(0, range, lod));
        tree.cull(&view.convert()?, cast(given.origin), &given.distances()?, instance, emit);
        ranges.finish()
    })
}

/// Ranges that hold every instance whose box touches `bounds`, and the other instances of their leaves.
#[unsafe(no_mangle)]
pub extern "C" fn sward_tree_query_box(
    tree: SwardTree,
    bounds: SwardBox,
    ranges: Out<SwardRange>,
    capacity: usize,
    count: Out<usize>,
) -> SwardStatus {
    guard(|| {
        query(tree, ranges.buffer(capacity, count, "ranges")?, |tree, emit| {
            tree.query_box(cast(bounds), emit)
        })
    })
}

/// The same for a sphere, in the tree's own space.
#[unsafe(no_mangle)]
pub extern "C" fn sward_tree_query_sphere(
    tree: SwardTree,
    center: SwardVec3,
    radius: f64,
    ranges: Out<SwardRange>,
    capacity: usize,
    count: Out<usize>,
) -> SwardStatus {
    guard(|| {
        query(tree, ranges.buffer(capacity, count, "ranges")?, |tree, emit| {
            tree.query_sphere(narrow(center), radius as f32, emit)
        })
    })
}

/// The same for `origin + t * direction`, with t from 0 to `max_t`. They come in the tree's order, not nearest first.
#[unsafe(no_mangle)]
pub extern "C" fn sward_tree_query_ray(
    tree: SwardTree,
    origin: SwardVec3,
    direction: SwardVec3,
    max_t: f64,
    ranges: Out<SwardRange>,
    capacity: usize,
    count: Out<usize>,
) -> SwardStatus {
    guard(|| {
        let ranges = ranges.buffer(capacity, count, "ranges")?;
        query(tree, ranges, |tree, emit| {
            tree.query_ray(narrow(origin), narrow(direction), max_t as f32, emit)
        })
    })
}

fn query(
    tree: SwardTree,
    mut ranges: Buffer<'_, SwardRange>,
    query: impl FnOnce(&Tree, &mut dyn FnMut(Range<u32>)),
) -> Result {
    query(&*handles::get(tree)?, &mut |range| ranges.push(SwardRange::new(0, range, 0)));
    ranges.finish()
}

fn narrow(point: SwardVec3) -> [f32; 3] {
    [point.x, point.y, point.z].map(|part| part as f32)
}

fn check_count(count: u64) -> Result {
    u32::try_from(count)
        .map(drop)
        .map_err(|_| invalid(format_args!("a tree holds up to {} instances, not {count}", u32::MAX)))
}

impl SwardTreeCull {
    fn distances(&self) -> Result<Distances<'_>> {
        let cull = (self.cull[1] != f32::INFINITY).then_some(self.cull);
        let mut distances = Distances::new(self.lod.slice(self.lod_count, "lod")?, cull);
        if !self.reach.is_null() {
            distances = distances.with_reach(cast(*self.reach.get("reach")?));
        }
        Ok(if self.long_ranges { distances.with_long_ranges() } else { distances })
    }
}
