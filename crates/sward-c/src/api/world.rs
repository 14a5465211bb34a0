//! Worlds

use crate::boundary::{In, Out, Result, UserData, guard, handles, null, on_passing_threads};
use crate::state::{self, HostAssets, HostTiles, Source};
use crate::{SwardAssets, SwardFlora, SwardGround, SwardLayout, SwardRect, SwardStatus, SwardTileSource};
use std::ffi::c_char;
use sward_runtime::{Layout, Rect, TerrainSource};
use sward_scene::{Planted, Scene, Vegetation};

/// A terrain, the flora that grows on it, and what has been placed, excluded and felled.
///
/// It can be edited, queried, tracked and baked as it is. After `sward_start`, it also keeps plants built around viewers.
pub type SwardWorld = u64;

/// Loads a scene and every file that it names, from the assets, or from the disk if `assets` is null.
/// Images are decoded on threads that have ended when it returns.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_load(
    path: In<c_char>,
    assets: In<SwardAssets>,
    world: Out<SwardWorld>,
) -> SwardStatus {
    guard(|| {
        let world = world.preset(0, "world")?;
        let path = path.text("path")?;
        let assets = HostAssets::new(assets)?;
        let scene = on_passing_threads(|| match &assets {
            Some(assets) => Scene::load_from(assets, path),
            None => Scene::load(path),
        })??;
        let loaded = scene.world.clone().map_terrain(Source::Own);
        *world = state::create(loaded, &scene.meshes.clone(), &scene.notes.clone(), Some(scene));
        Ok(())
    })
}

/// Makes a world on a copy of the host's arrays, which may cover any number of tiles.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_from_arrays(
    layout: SwardLayout,
    ground: In<SwardGround>,
    flora: SwardFlora,
    world: Out<SwardWorld>,
) -> SwardStatus {
    guard(|| {
        let world = world.preset(0, "world")?;
        *world = plant(flora, Source::Own(ground.sized("ground")?.terrain(&*handles::get(layout)?)?))?;
        Ok(())
    })
}

/// Makes a world on ground that the host keeps, and hands over as it is needed.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_from_tiles(
    layout: SwardLayout,
    source: In<SwardTileSource>,
    flora: SwardFlora,
    world: Out<SwardWorld>,
) -> SwardStatus {
    guard(|| {
        let world = world.preset(0, "world")?;
        let source = source.sized("source")?;
        let tiles = HostTiles {
            layout: Layout::clone(&*handles::get(layout)?),
            extent: source
                .has_extent
                .then(|| Rect::from(source.extent).intersection(Rect::ALL).unwrap_or(Rect::EMPTY)),
            tile: source.tile.ok_or_else(|| null("tile"))?,
            cancel: source.cancel,
            user: UserData::new(source.user),
        };
        *world = plant(flora, Source::Host(tiles))?;
        Ok(())
    })
}

fn plant(flora: SwardFlora, source: Source) -> Result<SwardWorld> {
    let Planted { world, meshes, notes, .. } = Vegetation::clone(&*handles::get(flora)?).plant_on(source)?;
    Ok(state::create(world, &meshes, &notes, None))
}

/// Waits for other threads' calls on it, and for its own threads to end. None of its callbacks is called afterwards, and
/// every pointer that it gave out is void. The tasks that the host still holds do nothing, but must be run or destroyed.
/// Pending tiles are not cancelled; `sward_stop` does that.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_destroy(world: SwardWorld) -> SwardStatus {
    guard(|| if world == 0 { Ok(()) } else { state::destroy(world) })
}

/// What loading found doubtful but could go on with. Show them to the user. The strings last as long as the world.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_notes(
    world: SwardWorld,
    notes: Out<*const c_char>,
    capacity: usize,
    count: Out<usize>,
) -> SwardStatus {
    guard(|| {
        let notes = notes.buffer(capacity, count, "notes")?;
        state::read(world, |state| notes.finish_with(state.notes.iter().map(|note| note.as_ptr())))
    })
}

/// A new handle to the world's layout, to be destroyed like any other.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_layout(world: SwardWorld, layout: Out<SwardLayout>) -> SwardStatus {
    guard(|| {
        let layout = layout.preset(0, "layout")?;
        *layout =
            handles::insert(state::read(world, |state| Ok(state.stage.world().terrain().layout().clone()))?);
        Ok(())
    })
}

/// A rectangle around all of the ground. That of an endless terrain reaches 2^28 quads each way.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_extent(world: SwardWorld, extent: Out<SwardRect>) -> SwardStatus {
    guard(|| {
        let found = state::read(world, |state| Ok(state.stage.world().terrain().extent()))?;
        extent.slot("extent")?.write(found.unwrap_or(Rect::ALL).into());
        Ok(())
    })
}

/// Changes the seed, the masks, the paths and the varieties. Only the varieties whose plants differ are rebuilt.
/// The world keeps its own exclusions, foliage and removals.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_set_flora(world: SwardWorld, flora: SwardFlora) -> SwardStatus {
    guard(|| {
        let flora = handles::get::<Vegetation>(flora)?;
        state::change(world, |state| {
            flora.set_flora_of(state.stage.world_mut())?;
            state.varieties.follow(flora.flora(), flora.meshes());
            Ok(())
        })
    })
}
