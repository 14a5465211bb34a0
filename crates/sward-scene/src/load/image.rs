//! An image that a scene names, with the words that messages use for it.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use sward_raster::{Raster, WeightRequest};

use crate::error::{Fault, Result};
use crate::keys::ImageKeys;
use crate::{ImageInfo, Inputs, Store};

pub struct Image<'a> {
    /// What it is to the scene, such as `heightmap`.
    role: String,
    pub path: PathBuf,
    pub keys: &'a ImageKeys,
}

impl<'a> Image<'a> {
    pub fn new(role: impl Into<String>, keys: &'a ImageKeys, store: &Store<'_>, folder: &Path) -> Self {
        Self { role: role.into(), path: store.resolve(folder, &keys.file.text), keys }
    }

    /// Reads its header, and adds its files and the header's notes to `inputs`.
    pub fn open(&self, store: &Store<'_>, inputs: &mut Inputs) -> Result<Raster> {
        let raster = Raster::open_from(store, &self.path, &self.keys.hints)
            .map_err(|error| self.fault(format_args!("{error}{}", store.suggestion(&self.path))))?;
        raster.files().for_each(|file| inputs.add_file(file.into()));
        inputs.notes.extend(raster.header().notes.iter().map(|note| self.say(note)));
        Ok(raster)
    }

    pub fn weight_request(&self) -> WeightRequest {
        let mut request = WeightRequest::default();
        request.channel = self.keys.channel.clone();
        request.flip = self.keys.flip;
        request.range = self.keys.range;
        request.invert = self.keys.invert;
        request
    }

    pub fn say(&self, what: impl Display) -> String {
        format!("{} {}: {what}", self.role, self.path.display())
    }

    pub fn fault(&self, cause: impl Display) -> Fault {
        Fault::new(self.keys.file.at, self.say(cause))
    }

    pub fn info(&self, raster: &Raster) -> ImageInfo {
        let header = raster.header();
        ImageInfo {
            path: self.path.clone(),
            format: format!("{} {}", header.depth, header.format),
            size: header.size.map(|side| side as u32),
        }
    }
}
