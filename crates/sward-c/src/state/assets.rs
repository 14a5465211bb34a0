//! A host's files, as the scene loader asks for them.

use crate::SwardAssets;
use crate::boundary::{In, Result, UserData, c_string, null};
use std::collections::BTreeMap;
use std::ffi::{c_char, c_void};
use std::io::{self, ErrorKind};
use sward_scene::Assets;

pub struct HostAssets {
    read: unsafe extern "C" fn(*mut c_void, *const c_char, *mut In<u8>, *mut usize) -> bool,
    user: UserData,
    /// Only to list them, so they hold no bytes.
    paths: BTreeMap<String, [u8; 0]>,
}

impl HostAssets {
    /// `None` for a null pointer.
    pub fn new(assets: In<SwardAssets>) -> Result<Option<Self>> {
        if assets.is_null() {
            return Ok(None);
        }
        let assets = assets.sized("assets")?;
        let paths = assets.paths.texts(assets.path_count, "paths")?;
        Ok(Some(Self {
            read: assets.read.ok_or_else(|| null("read"))?,
            user: UserData::new(assets.user),
            paths: paths.into_iter().map(|path| (path, [])).collect(),
        }))
    }
}

impl Assets for HostAssets {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let path = c_string(path);
        let mut bytes = In::NULL;
        let mut count = 0;
        // SAFETY: the host promises that its callback and its data last for the call.
        if !unsafe { (self.read)(self.user.get(), path.as_ptr(), &raw mut bytes, &raw mut count) } {
            return Err(ErrorKind::NotFound.into());
        }
        bytes.slice(count, "bytes").map(<[u8]>::to_vec).map_err(|failure| io::Error::other(failure.message))
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        if self.paths.is_empty() {
            return Err(io::Error::new(ErrorKind::Unsupported, "the host's assets have no `paths`"));
        }
        self.paths.list(folder)
    }
}
