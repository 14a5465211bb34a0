//! Editing the ground

use super::terrain::flags;
use crate::boundary::{In, Out, Result, guard, handles, sized};
use crate::{SwardRect, SwardStatus, SwardTile, SwardVec2, SwardWorld, state};
use bytemuck::{cast, cast_slice};
use std::ffi::c_char;
use sward_runtime::{Brush, Change, Path, Rect, Terrain, Tile};

/// One dab of a round brush.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardBrush {
    /// The size of this struct.
    pub size: u32,
    /// Its middle.
    pub center: SwardVec2,
    /// Nothing at this distance or beyond is touched. Default 1.
    pub radius: f64,
    /// The outer share of the radius over which it eases to nothing, from 0 to 1. Default 0.5.
    pub falloff: f64,
    /// How much of the edit is applied in the middle, from 0 to 1 (default).
    pub strength: f64,
}
sized!(SwardBrush);

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn sward_brush_init(brush: Out<SwardBrush>, size: usize) -> SwardStatus {
    let Brush { center, radius, falloff, strength, .. } = Brush::new([0.0; 2], 1.0);
    let defaults = SwardBrush { size: SwardBrush::SIZE, center: cast(center), radius, falloff, strength };
    guard(|| brush.fill(size, "brush", || Ok(defaults)))
}

/// Moves a layer's weights towards `target`, from 0 to 1.
///
/// This and the edits below need ground from a scene or from arrays. The next tick starts to rebuild what they touched.
#[unsafe(no_mangle)]
pub extern "C" fn sward_paint(
    world: SwardWorld,
    layer: u32,
    brush: In<SwardBrush>,
    target: f32,
) -> SwardStatus {
    edit(world, |terrain| Ok(terrain.paint(layer as usize, &dab(brush)?, target)?))
}

/// As `sward_paint`, and the layers in `others` give way, each in proportion to its weight. Where it erases, they grow
/// back in the same way. Weights that add up to 1 go on doing so, unless it erases where none of the others is painted.
#[unsafe(no_mangle)]
pub extern "C" fn sward_paint_blended(
    world: SwardWorld,
    layer: u32,
    others: In<u32>,
    other_count: usize,
    brush: In<SwardBrush>,
    target: f32,
) -> SwardStatus {
    edit(world, |terrain| {
        let others: Vec<usize> =
            others.slice(other_count, "others")?.iter().map(|&other| other as usize).collect();
        Ok(terrain.paint_blended(layer as usize, &others, &dab(brush)?, target)?)
    })
}

/// Raises the ground by `metres` in the brush's middle, or lowers it. It stops at the ends of the height range.
#[unsafe(no_mangle)]
pub extern "C" fn sward_sculpt(world: SwardWorld, brush: In<SwardBrush>, metres: f64) -> SwardStatus {
    edit(world, |terrain| Ok(terrain.sculpt(&dab(brush)?, metres)?))
}

/// Moves the ground towards the world's height `y`.
#[unsafe(no_mangle)]
pub extern "C" fn sward_flatten(world: SwardWorld, brush: In<SwardBrush>, y: f64) -> SwardStatus {
    edit(world, |terrain| Ok(terrain.flatten(&dab(brush)?, y)?))
}

/// Moves each height towards the mean of those within an eighth of the brush's radius. An even slope stays as it is.
#[unsafe(no_mangle)]
pub extern "C" fn sward_smooth(world: SwardWorld, brush: In<SwardBrush>) -> SwardStatus {
    edit(world, |terrain| Ok(terrain.smooth(&dab(brush)?)?))
}

/// Makes a hole of each quad whose middle is under the brush.
#[unsafe(no_mangle)]
pub extern "C" fn sward_punch_holes(world: SwardWorld, brush: In<SwardBrush>) -> SwardStatus {
    edit(world, |terrain| Ok(terrain.punch_holes(&dab(brush)?)?))
}

/// Makes ground again of each quad whose middle is under the brush.
#[unsafe(no_mangle)]
pub extern "C" fn sward_fill_holes(world: SwardWorld, brush: In<SwardBrush>) -> SwardStatus {
    edit(world, |terrain| Ok(terrain.fill_holes(&dab(brush)?)?))
}

/// Replaces the height of each sample of `rect`, row by row. Samples off the terrain are passed over.
#[unsafe(no_mangle)]
pub extern "C" fn sward_write_heights(
    world: SwardWorld,
    rect: SwardRect,
    heights: In<u16>,
    count: usize,
) -> SwardStatus {
    edit(world, |terrain| Ok(terrain.write_heights(rect.into(), heights.slice(count, "heights")?)?))
}

/// Replaces a layer's weights in `rect`, at the layout's detail.
#[unsafe(no_mangle)]
pub extern "C" fn sward_write_layer(
    world: SwardWorld,
    layer: u32,
    rect: SwardRect,
    weights: In<u8>,
    count: usize,
) -> SwardStatus {
    edit(world, |terrain| {
        Ok(terrain.write_layer(layer as usize, rect.into(), weights.slice(count, "weights")?)?)
    })
}

/// Replaces the holes in `rect`, from a byte for each quad.
#[unsafe(no_mangle)]
pub extern "C" fn sward_write_holes(
    world: SwardWorld,
    rect: SwardRect,
    holes: In<u8>,
    count: usize,
) -> SwardStatus {
    edit(world, |terrain| Ok(terrain.write_quad_holes(rect.into(), &flags(holes, count)?)?))
}

/// Adds a tile, or replaces the one in its square. The handle stays the host's.
#[unsafe(no_mangle)]
pub extern "C" fn sward_insert_tile(world: SwardWorld, tile: SwardTile) -> SwardStatus {
    edit(world, |terrain| Ok(terrain.insert_tile(Tile::clone(&*handles::get(tile)?))?))
}

/// Takes away the tile in column `x` and row `z`, if it is there.
#[unsafe(no_mangle)]
pub extern "C" fn sward_remove_tile(world: SwardWorld, x: i32, z: i32) -> SwardStatus {
    edit(world, |terrain| Ok(terrain.remove_tile([x, z])))
}

/// The height of each sample of `rect`, as `sward_write_heights` takes them. They are 0 off the terrain.
#[unsafe(no_mangle)]
pub extern "C" fn sward_read_heights(
    world: SwardWorld,
    rect: SwardRect,
    heights: Out<u16>,
    capacity: usize,
    count: Out<usize>,
) -> SwardStatus {
    guard(|| {
        heights
            .buffer(capacity, count, "heights")?
            .finish_with(look(world, |terrain| Ok(terrain.read_heights(rect.into())?))?)
    })
}

/// A layer's weights in `rect`, as `sward_write_layer` takes them.
#[unsafe(no_mangle)]
pub extern "C" fn sward_read_layer(
    world: SwardWorld,
    layer: u32,
    rect: SwardRect,
    weights: Out<u8>,
    capacity: usize,
    count: Out<usize>,
) -> SwardStatus {
    let read = |terrain: &Terrain| Ok(terrain.read_layer(layer as usize, rect.into())?);
    guard(|| weights.buffer(capacity, count, "weights")?.finish_with(look(world, read)?))
}

/// The holes in `rect`, as `sward_write_holes` takes them. Quads off the terrain are holes.
#[unsafe(no_mangle)]
pub extern "C" fn sward_read_holes(
    world: SwardWorld,
    rect: SwardRect,
    holes: Out<u8>,
    capacity: usize,
    count: Out<usize>,
) -> SwardStatus {
    let read = |terrain: &Terrain| Ok(terrain.read_holes(rect.into())?);
    guard(|| {
        holes.buffer(capacity, count, "holes")?.finish_with(look(world, read)?.into_iter().map(u8::from))
    })
}

/// Says that the host has edited, loaded or dropped some quads of its own ground, so their tiles are asked for again.
/// A changed sample changes all four quads around it. A tile that was pending needs no such call.
#[unsafe(no_mangle)]
pub extern "C" fn sward_invalidate(world: SwardWorld, quads: SwardRect) -> SwardStatus {
    let change = Change::everything(Rect::from(quads));
    guard(|| {
        state::change(world, |state| {
            state.stage.world_mut().invalidate(&change);
            Ok(())
        })
    })
}

/// Adds a path to the flora, or moves the one of this name, with the masks, exclusions and plants that follow it.
#[unsafe(no_mangle)]
pub extern "C" fn sward_set_path(
    world: SwardWorld,
    name: In<c_char>,
    points: In<SwardVec2>,
    count: usize,
    curved: bool,
    closed: bool,
) -> SwardStatus {
    guard(|| {
        let path = path(points, count, curved, closed)?;
        state::change(world, |state| Ok(state.stage.world_mut().set_path(name.text("name")?, path)?))
    })
}

pub(crate) fn path(points: In<SwardVec2>, count: usize, curved: bool, closed: bool) -> Result<Path> {
    let mut path = Path::new(cast_slice(points.slice(count, "points")?));
    path.curved = curved;
    path.closed = closed;
    Ok(path)
}

fn dab(brush: In<SwardBrush>) -> Result<Brush> {
    let brush = brush.sized("brush")?;
    Ok(Brush::new(cast(brush.center), brush.radius).with_falloff(brush.falloff).with_strength(brush.strength))
}

fn edit(world: SwardWorld, edit: impl FnOnce(&mut Terrain) -> Result<Change>) -> SwardStatus {
    guard(|| {
        state::change(world, |state| {
            state.stage.world_mut().edit_terrain(|source| edit(source.own_mut()?)).map(drop)
        })
    })
}

fn look<T>(world: SwardWorld, look: impl FnOnce(&Terrain) -> Result<T>) -> Result<T> {
    state::read(world, |state| look(state.stage.world().terrain().own()?))
}
