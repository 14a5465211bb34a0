//! The buffers and images of a glTF file: embedded, in data URIs, or in files beside it.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::Document;
use gltf::buffer::{Source, View};
use sward_mesh::Texture;

use super::Result;

const MAX_TEXTURE_SIDE: u32 = 16_384;

/// Gives the bytes of a file beside the glTF file.
pub(super) type Fetch<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>>;

pub(super) struct Resources<'a> {
    document: &'a Document,
    fetch_file: Fetch<'a>,
    buffers: Vec<Vec<u8>>,
    /// By image.
    textures: BTreeMap<usize, Arc<Texture>>,
    pub notes: Vec<String>,
}

impl<'a> Resources<'a> {
    pub fn load(document: &'a Document, mut blob: Option<Vec<u8>>, fetch_file: Fetch<'a>) -> Result<Self> {
        let mut resources =
            Self { document, fetch_file, buffers: Vec::new(), textures: BTreeMap::new(), notes: Vec::new() };
        for buffer in document.buffers() {
            let bytes = match buffer.source() {
                Source::Bin => blob.take().unwrap_or_default(),
                Source::Uri(uri) => resources.fetch(uri).map_err(|cause| format!("buffer {cause}"))?,
            };
            resources.buffers.push(bytes);
        }
        Ok(resources)
    }

    pub fn note(&mut self, note: &str) {
        if !self.notes.iter().any(|own| own == note) {
            self.notes.push(note.into());
        }
    }

    pub fn view(&self, view: &View<'_>) -> Option<&[u8]> {
        self.buffers.get(view.buffer().index())?.get(view.offset()..)?.get(..view.length())
    }

    pub fn texture(&mut self, texture: usize) -> Result<Arc<Texture>> {
        let root = self.document.as_json();
        let index = root.textures.get(texture).map(|texture| texture.source.value());
        let found = index.and_then(|index| Some((index, root.images.get(index)?)));
        let (index, image) = found.ok_or_else(|| format!("texture {texture} has no image"))?;
        if let Some(texture) = self.textures.get(&index) {
            return Ok(texture.clone());
        }
        let bytes = match (&image.buffer_view, &image.uri) {
            (None, Some(uri)) => self.fetch(uri).map_err(|cause| format!("texture {cause}"))?,
            (view, _) => (view.and_then(|view| self.view(&self.document.views().nth(view.value())?)))
                .ok_or_else(|| format!("image {index} reaches past its buffer"))?
                .to_vec(),
        };
        let texture =
            Arc::new(decode(&bytes).map_err(|cause| format!("image {index} cannot be decoded: {cause}"))?);
        self.textures.insert(index, texture.clone());
        Ok(texture)
    }

    /// Errors start with the name of what was asked for.
    fn fetch(&mut self, uri: &str) -> Result<Vec<u8>> {
        if let Some(data) = uri.strip_prefix("data:") {
            let encoded = data.split_once(";base64,").ok_or("data URI: it is not base64")?.1;
            return STANDARD_NO_PAD
                .decode(encoded.trim_end_matches('='))
                .map_err(|error| format!("data URI: {error}"));
        }
        let local = uri.strip_prefix("file://").unwrap_or(uri);
        if local.contains("://") {
            return Err(format!("{uri}: sward reads only local files"));
        }
        let unescaped = percent_encoding::percent_decode_str(local).decode_utf8_lossy();
        match (self.fetch_file)(&unescaped) {
            // Some exporters do not escape names, so a `%` can also mean itself.
            Err(cause) if unescaped != local => (self.fetch_file)(local).map_err(|_| cause),
            fetched => fetched,
        }
    }
}

fn decode(bytes: &[u8]) -> std::result::Result<Texture, Box<dyn std::error::Error>> {
    let mut limits = image::Limits::no_limits();
    limits.max_image_width = Some(MAX_TEXTURE_SIDE);
    limits.max_image_height = Some(MAX_TEXTURE_SIDE);
    let mut reader = image::ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    reader.limits(limits);
    let image = reader.decode()?.into_rgba8();
    Ok(Texture::new(image.width(), image.height(), image.into_raw())?)
}
