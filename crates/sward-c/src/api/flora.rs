//! Floras

use crate::SwardStatus;
use crate::boundary::handles::{self, Object};
use crate::boundary::{In, Out, guard, sized};
use crate::state::HostAssets;
use std::ffi::{c_char, c_void};
use sward_scene::Vegetation;

/// What a scene says about plants: its seed, masks, paths, varieties, meshes, exclusions, foliage and removals.
pub type SwardFlora = u64;

impl Object for Vegetation {
    const KIND: &str = "flora";
}

/// The host's own files, such as an archive, in place of the disk. A path runs from their root, as in "maps/height.png".
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardAssets {
    /// The size of this struct.
    pub size: u32,
    /// Gives the whole of a file, which must stay valid until the next call of `read` or the end of the load. It returns
    /// false if there is none, which is no fault in itself. It is called for one file at a time, but perhaps on another
    /// thread, while the one that loads is waiting.
    pub read: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            path: *const c_char,
            bytes: *mut In<u8>,
            count: *mut usize,
        ) -> bool,
    >,
    /// Passed to `read`.
    pub user: *mut c_void,
    /// The path of every file. Without them there are no tile sets, and a scene must spell its paths exactly.
    pub paths: In<In<c_char>>,
    /// The length of `paths`. Default 0.
    pub path_count: usize,
}
sized!(SwardAssets);

/// Fills in assets with no callback.
#[unsafe(no_mangle)]
pub extern "C" fn sward_assets_init(assets: Out<SwardAssets>, size: usize) -> SwardStatus {
    let defaults = SwardAssets {
        size: SwardAssets::SIZE,
        read: None,
        user: std::ptr::null_mut(),
        paths: In::NULL,
        path_count: 0,
    };
    guard(|| assets.fill(size, "assets", || Ok(defaults)))
}

/// Reads a scene's TOML, in which `[terrain]` and `[layers]` may be left out and are passed over. The disk is not touched.
/// `assets` may be null if the text names no file.
#[unsafe(no_mangle)]
pub extern "C" fn sward_flora_parse(
    text: In<c_char>,
    assets: In<SwardAssets>,
    flora: Out<SwardFlora>,
) -> SwardStatus {
    guard(|| {
        let flora = flora.preset(0, "flora")?;
        let text = text.text("text")?;
        *flora = handles::insert(match HostAssets::new(assets)? {
            Some(assets) => Vegetation::from_text_with(text, &assets)?,
            None => Vegetation::from_text(text)?,
        });
        Ok(())
    })
}

/// As `sward_flora_parse`, from a scene file among the assets, or on the disk if `assets` is null.
#[unsafe(no_mangle)]
pub extern "C" fn sward_flora_load(
    path: In<c_char>,
    assets: In<SwardAssets>,
    flora: Out<SwardFlora>,
) -> SwardStatus {
    guard(|| {
        let flora = flora.preset(0, "flora")?;
        let path = path.text("path")?;
        *flora = handles::insert(match HostAssets::new(assets)? {
            Some(assets) => Vegetation::load_from(&assets, path)?,
            None => Vegetation::load(path)?,
        });
        Ok(())
    })
}

/// The worlds that were given it are not affected.
#[unsafe(no_mangle)]
pub extern "C" fn sward_flora_destroy(flora: SwardFlora) -> SwardStatus {
    guard(|| handles::destroy::<Vegetation>(flora))
}
