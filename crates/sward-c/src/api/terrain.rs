//! Layouts and tiles

use crate::boundary::handles::{self, Object};
use crate::boundary::{In, Out, Result, choose, guard, not_found, sized};
use crate::{SwardRect, SwardStatus, SwardVec2, SwardVec3};
use bytemuck::cast;
use std::ffi::{c_char, c_void};
use sward_runtime::{Layout, Rect, Surface, Terrain, TerrainSettings, Tile};

/// Checked `SwardTerrainSettings`: where a terrain's samples lie, and how they are grouped.
pub type SwardLayout = u64;

/// The heights, layers and holes of one square of a terrain.
pub type SwardTile = u64;

impl Object for Layout {
    const KIND: &str = "layout";
}

impl Object for Tile {
    const KIND: &str = "tile";
}

/// How a quad is filled between its corners. Match the host's mesh, or large plants will float.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub enum SwardSurface {
    /// A smooth patch.
    Bilinear = 0,
    /// Two triangles, with the diagonal from (0, 0) to (1, 1).
    Triangles = 1,
    /// Two triangles, with the diagonal from (1, 0) to (0, 1).
    TrianglesFlipped = 2,
}

/// What is fixed when a terrain is made.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardTerrainSettings {
    /// The size of this struct.
    pub size: u32,
    /// A `SwardSurface`. Default bilinear.
    pub surface: u32,
    /// Where sample (0, 0) lies. Its y is added to every height. Default 0.
    pub origin: SwardVec3,
    /// Metres between samples, from 0.001 to 100,000. Default 1.
    pub spacing: SwardVec2,
    /// Metres at the stored heights 0 and 65,535. Default -256 and 256.
    pub height_range: [f64; 2],
    /// Quads along a component's side, from 7 to 510. Default 126.
    pub component_quads: u32,
    /// Components along a tile's side, from 1 to 16. Default 2.
    pub tile_components: u32,
    /// How many times as fine the layers are as the heights: 1 (default), 2 or 4.
    pub detail: u32,
    /// The names of the painted layers. Everywhere else, a layer is known by its place here.
    pub layers: In<In<c_char>>,
    /// Up to 256. Default 0.
    pub layer_count: usize,
}
sized!(SwardTerrainSettings);

/// A rectangle of ground in the host's arrays, which run along the rows with no padding. sward copies them.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardGround {
    /// The size of this struct.
    pub size: u32,
    /// The quads that it covers.
    pub rect: SwardRect,
    /// A height for each sample.
    pub heights: In<u16>,
    /// The length of `heights`.
    pub height_count: usize,
    /// For each of the layout's first layers, a weight for each sample at the layout's detail, or null if all are 0.
    pub layers: In<In<u8>>,
    /// The length of `layers`.
    pub layer_count: usize,
    /// The length of each layer. A side of n quads has n * detail + 1 weights.
    pub weight_count: usize,
    /// A byte for each quad, which is not 0 where there is no ground.
    pub holes: In<u8>,
    /// The length of `holes`, or 0 if there are none.
    pub hole_count: usize,
}
sized!(SwardGround);

/// A host's answer about one tile.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub enum SwardTileState {
    /// There is no ground here.
    Empty = 0,
    /// It is still loading, and will be asked for again.
    Pending = 1,
    /// Here it is.
    Ready = 2,
}

/// Ground that the host hands over a tile at a time. Neighbours must have equal samples along their common edge.
///
/// The callbacks run inside the calls that need ground, on the threads that make them: ticks, queries, trackers and bakes.
/// If the host makes such calls on several threads, so are the callbacks.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardTileSource {
    /// The size of this struct.
    pub size: u32,
    /// Whether the ground ends. Default false. A variety that is never culled needs it to.
    pub has_extent: bool,
    /// A rectangle around all of the ground.
    pub extent: SwardRect,
    /// Returns a `SwardTileState`, and must not wait. With `SWARD_TILE_STATE_READY` it sets `*tile`, and sward takes that
    /// handle over and destroys it.
    pub tile: Option<unsafe extern "C" fn(user: *mut c_void, x: i32, z: i32, tile: *mut SwardTile) -> u32>,
    /// Says that a pending tile is no longer wanted. It may be null.
    pub cancel: Option<unsafe extern "C" fn(user: *mut c_void, x: i32, z: i32)>,
    /// Passed to both. It must outlast the world.
    pub user: *mut c_void,
}
sized!(SwardTileSource);

const SURFACES: [Surface; 3] = [Surface::Bilinear, Surface::Triangles, Surface::TrianglesFlipped];

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn sward_terrain_settings_init(
    settings: Out<SwardTerrainSettings>,
    size: usize,
) -> SwardStatus {
    guard(|| settings.fill(size, "settings", || Ok((&TerrainSettings::default()).into())))
}

/// Fills in a ground with no arrays.
#[unsafe(no_mangle)]
pub extern "C" fn sward_ground_init(ground: Out<SwardGround>, size: usize) -> SwardStatus {
    let defaults = SwardGround {
        size: SwardGround::SIZE,
        rect: SwardRect::default(),
        heights: In::NULL,
        height_count: 0,
        layers: In::NULL,
        layer_count: 0,
        weight_count: 0,
        holes: In::NULL,
        hole_count: 0,
    };
    guard(|| ground.fill(size, "ground", || Ok(defaults)))
}

/// Fills in an endless source with no callbacks.
#[unsafe(no_mangle)]
pub extern "C" fn sward_tile_source_init(source: Out<SwardTileSource>, size: usize) -> SwardStatus {
    let defaults = SwardTileSource {
        size: SwardTileSource::SIZE,
        has_extent: false,
        extent: SwardRect::default(),
        tile: None,
        cancel: None,
        user: std::ptr::null_mut(),
    };
    guard(|| source.fill(size, "source", || Ok(defaults)))
}

/// Checks the settings. The message names the first field at fault.
#[unsafe(no_mangle)]
pub extern "C" fn sward_layout_create(
    settings: In<SwardTerrainSettings>,
    layout: Out<SwardLayout>,
) -> SwardStatus {
    guard(|| {
        let layout = layout.preset(0, "layout")?;
        let given = settings.sized("settings")?;
        let mut settings = TerrainSettings::default();
        settings.surface = choose(&SURFACES, given.surface, "surface")?;
        settings.origin = cast(given.origin);
        settings.spacing = cast(given.spacing);
        settings.height_range = given.height_range;
        settings.component_quads = given.component_quads;
        settings.tile_components = given.tile_components;
        settings.detail = given.detail;
        settings.layers = given.layers.texts(given.layer_count, "layers")?;
        *layout = handles::insert(Layout::new(settings)?);
        Ok(())
    })
}

/// The worlds and tiles that were made with it are not affected.
#[unsafe(no_mangle)]
pub extern "C" fn sward_layout_destroy(layout: SwardLayout) -> SwardStatus {
    guard(|| handles::destroy::<Layout>(layout))
}

/// The settings that a layout was made from, but `layers` is null.
#[unsafe(no_mangle)]
pub extern "C" fn sward_layout_settings(
    layout: SwardLayout,
    settings: Out<SwardTerrainSettings>,
    size: usize,
) -> SwardStatus {
    guard(|| settings.fill(size, "settings", || Ok(handles::get::<Layout>(layout)?.settings().into())))
}

/// The whole square of the tile in column `x` and row `z`.
#[unsafe(no_mangle)]
pub extern "C" fn sward_layout_tile_rect(
    layout: SwardLayout,
    x: i32,
    z: i32,
    rect: Out<SwardRect>,
) -> SwardStatus {
    guard(|| {
        rect.slot("rect")?.write(handles::get::<Layout>(layout)?.tile_rect([x, z]).into());
        Ok(())
    })
}

/// The place of the layer with this name.
#[unsafe(no_mangle)]
pub extern "C" fn sward_layout_find_layer(
    layout: SwardLayout,
    name: In<c_char>,
    layer: Out<u32>,
) -> SwardStatus {
    guard(|| {
        let name = name.text("name")?;
        let found = handles::get::<Layout>(layout)?.layer(name);
        layer
            .slot("layer")?
            .write(found.ok_or_else(|| not_found(format_args!("there is no layer named {name:?}")))? as u32);
        Ok(())
    })
}

/// Makes a tile of ground that lies within one tile's square. Call it on the loader's thread, to spare the tick the copy.
#[unsafe(no_mangle)]
pub extern "C" fn sward_tile_create(
    layout: SwardLayout,
    ground: In<SwardGround>,
    tile: Out<SwardTile>,
) -> SwardStatus {
    guard(|| {
        let tile = tile.preset(0, "tile")?;
        *tile = handles::insert(ground.sized("ground")?.tile(&*handles::get(layout)?)?);
        Ok(())
    })
}

/// A second handle to the same memory, with which a host can hand a tile over and also keep it.
#[unsafe(no_mangle)]
pub extern "C" fn sward_tile_share(tile: SwardTile, shared: Out<SwardTile>) -> SwardStatus {
    guard(|| {
        let shared = shared.preset(0, "shared")?;
        *shared = handles::insert(Tile::clone(&*handles::get(tile)?));
        Ok(())
    })
}

/// For a tile that was not handed over.
#[unsafe(no_mangle)]
pub extern "C" fn sward_tile_destroy(tile: SwardTile) -> SwardStatus {
    guard(|| handles::destroy::<Tile>(tile))
}

impl From<&TerrainSettings> for SwardTerrainSettings {
    fn from(settings: &TerrainSettings) -> Self {
        Self {
            size: Self::SIZE,
            surface: SURFACES.iter().position(|surface| *surface == settings.surface).unwrap_or(0) as u32,
            origin: cast(settings.origin),
            spacing: cast(settings.spacing),
            height_range: settings.height_range,
            component_quads: settings.component_quads,
            tile_components: settings.tile_components,
            detail: settings.detail,
            layers: In::NULL,
            layer_count: settings.layers.len(),
        }
    }
}

impl SwardGround {
    fn tile(&self, layout: &Layout) -> Result<Tile> {
        let mut tile =
            Tile::new(layout, self.rect.into(), self.heights.slice(self.height_count, "heights")?)?;
        for (layer, weights) in self.painted_layers()? {
            tile = tile.with_layer(layer, weights.slice(self.weight_count, "layers")?)?;
        }
        if self.hole_count > 0 {
            tile = tile.with_quad_holes(&flags(self.holes, self.hole_count)?)?;
        }
        Ok(tile)
    }

    pub(crate) fn terrain(&self, layout: &Layout) -> Result<Terrain> {
        let rect = Rect::from(self.rect);
        let mut terrain =
            Terrain::from_heights(layout.clone(), rect, self.heights.slice(self.height_count, "heights")?)?;
        for (layer, weights) in self.painted_layers()? {
            terrain.write_layer(layer, rect, weights.slice(self.weight_count, "layers")?)?;
        }
        if self.hole_count > 0 {
            terrain.write_quad_holes(rect, &flags(self.holes, self.hole_count)?)?;
        }
        Ok(terrain)
    }

    fn painted_layers(&self) -> Result<impl Iterator<Item = (usize, &In<u8>)>> {
        Ok(self
            .layers
            .slice(self.layer_count, "layers")?
            .iter()
            .enumerate()
            .filter(|(_, weights)| !weights.is_null()))
    }
}

pub(crate) fn flags(holes: In<u8>, count: usize) -> Result<Vec<bool>> {
    Ok(holes.slice(count, "holes")?.iter().map(|flag| *flag != 0).collect())
}
