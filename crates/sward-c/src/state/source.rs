//! One type for both kinds of ground, so that the runtime is compiled once.

use crate::boundary::{Failure, Result, UserData, handles};
use crate::{SwardStatus, SwardTile, SwardTileState};
use std::ffi::c_void;
use sward_runtime::{Change, Layout, Rect, Terrain, TerrainSource, Tile, TileState};

#[derive(Clone)]
pub enum Source {
    Own(Terrain),
    Host(HostTiles),
}

#[derive(Clone)]
pub struct HostTiles {
    pub layout: Layout,
    pub extent: Option<Rect>,
    pub tile: unsafe extern "C" fn(*mut c_void, i32, i32, *mut SwardTile) -> u32,
    pub cancel: Option<unsafe extern "C" fn(*mut c_void, i32, i32)>,
    pub user: UserData,
}

impl Source {
    pub fn own(&self) -> Result<&Terrain> {
        if let Self::Own(terrain) = self { Ok(terrain) } else { Err(is_the_hosts()) }
    }

    pub fn own_mut(&mut self) -> Result<&mut Terrain> {
        if let Self::Own(terrain) = self { Ok(terrain) } else { Err(is_the_hosts()) }
    }
}

fn is_the_hosts() -> Failure {
    let message =
        "this world's ground is the host's: edit or save it there, and call sward_invalidate after an edit";
    Failure::new(SwardStatus::SwardWrongState, message)
}

impl HostTiles {
    fn ask(&self, [x, z]: [i32; 2]) -> TileState {
        const READY: u32 = SwardTileState::Ready as u32;
        const EMPTY: u32 = SwardTileState::Empty as u32;
        const PENDING: u32 = SwardTileState::Pending as u32;
        let mut handle = 0;
        // SAFETY: the host promises that its callback and its data outlast the world.
        let tile = match unsafe { (self.tile)(self.user.get(), x, z, &raw mut handle) } {
            EMPTY => return TileState::Empty,
            PENDING => return TileState::Pending,
            READY => handles::remove::<Tile>(handle).ok(),
            _ => None,
        };
        TileState::Ready(tile.map_or_else(|| self.misplaced_tile([x, z]), |tile| Tile::clone(&tile)))
    }

    /// A source cannot fail, but whatever is given a tile of another place reports that.
    fn misplaced_tile(&self, wanted: [i32; 2]) -> Tile {
        let corner = if wanted == [0, 0] { -1 } else { 0 };
        Tile::new(&self.layout, Rect::new([corner; 2], [corner + 1; 2]), &[0; 4])
            .expect("a quad has four samples")
    }
}

impl TerrainSource for Source {
    fn layout(&self) -> &Layout {
        match self {
            Self::Own(terrain) => terrain.layout(),
            Self::Host(host) => &host.layout,
        }
    }

    fn tile(&self, tile: [i32; 2]) -> TileState {
        match self {
            Self::Own(terrain) => terrain.tile(tile),
            Self::Host(host) => host.ask(tile),
        }
    }

    fn extent(&self) -> Option<Rect> {
        match self {
            Self::Own(terrain) => TerrainSource::extent(terrain),
            Self::Host(host) => host.extent,
        }
    }

    fn cancel_tile(&self, [x, z]: [i32; 2]) {
        if let Self::Host(HostTiles { cancel: Some(cancel), user, .. }) = self {
            // SAFETY: the host promises that its callback and its data outlast the world.
            unsafe { cancel(user.get(), x, z) }
        }
    }

    /// Each function of the header makes one edit, which gives its whole change, and makes none if it fails.
    fn record_changes<T>(&mut self, edit: impl FnOnce(&mut Self) -> T) -> (T, Option<Vec<Change>>) {
        (edit(self), Some(Vec::new()))
    }
}
