//! Finds single squares of samples in a terrain's tiles.

use sward_terrain::{Rect, Terrain, Tile};

/// Where the four samples of a square lie in a tile's textures.
#[derive(Clone, Copy)]
pub(super) struct Square<'a> {
    pub tile: &'a Tile,
    first: u32,
    stride: u32,
}

impl<'a> Square<'a> {
    /// The square must lie in the tile, on a grid with `1 << shift` of them to a quad's side.
    #[inline(always)]
    pub fn new(tile: &'a Tile, [x, z]: [i32; 2], shift: u32) -> Self {
        let Rect { min, max } = tile.rect();
        let stride = ((max[0] - min[0]) << shift) + 1;
        let first = (z - (min[1] << shift)) * stride + (x - (min[0] << shift));
        Self { tile, first: first as u32, stride: stride as u32 }
    }

    #[inline(always)]
    pub fn of<T: Copy>(self, texture: &[T]) -> [T; 4] {
        let stride = self.stride as usize;
        let samples = &texture[self.first as usize..][..stride + 2];
        [samples[0], samples[1], samples[stride], samples[stride + 1]]
    }
}

/// Finds squares on a grid with `1 << shift` of them to a quad's side.
pub(super) struct Finder<'a> {
    terrain: &'a Terrain,
    shift: u32,
    /// The last tile of each colour of a checkerboard of four. Places that lie close together need no others.
    recent: [Option<&'a Tile>; 4],
    last: Option<&'a Tile>,
}

impl<'a> Finder<'a> {
    #[inline(always)]
    pub fn new(terrain: &'a Terrain, detail: u32) -> Self {
        Self { terrain, shift: detail.ilog2(), recent: [None; 4], last: None }
    }

    #[inline(always)]
    pub fn find(&mut self, [x, z]: [i32; 2]) -> Option<Square<'a>> {
        let quad = [x >> self.shift, z >> self.shift];
        let tile = match self.last {
            Some(tile) if tile.rect().contains(quad) => tile,
            _ => self.change_tile(quad)?,
        };
        Some(Square::new(tile, [x, z], self.shift))
    }

    /// As [`Finder::find`], but a hole has no square.
    #[inline(always)]
    pub fn find_ground(&mut self, [x, z]: [i32; 2]) -> Option<Square<'a>> {
        let square = self.find([x, z])?;
        let is_hole =
            square.tile.holes().is_some() && square.tile.is_hole([x >> self.shift, z >> self.shift]);
        (!is_hole).then_some(square)
    }

    fn change_tile(&mut self, quad: [i32; 2]) -> Option<&'a Tile> {
        let [x, z] = self.terrain.layout().tile_of(quad);
        let recent = &mut self.recent[(x & 1 | (z & 1) << 1) as usize];
        let has_quad = |tile: &&Tile| tile.rect().contains(quad);
        *recent = recent.filter(has_quad).or_else(|| self.terrain.get_tile([x, z]).filter(has_quad));
        self.last = *recent;
        self.last
    }
}
