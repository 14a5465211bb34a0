//! The keys that name an image: a heightmap, a layer or a hole mask.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::error::{Fault, Result};
use super::node::{Fields, Node};
use super::{ImageInfo, keys, paths};
use sward_raster::{Channel, Flip, Hints, Raster, WeightRequest};

/// An image that a scene names, by a path alone or by a table with `file`.
pub(crate) struct ImageKeys<'a> {
    /// What it is to the scene, as messages say it.
    role: String,
    at: usize,
    pub path: PathBuf,
    pub hints: Hints,
    pub channel: Option<Channel>,
    pub flip: Flip,
    pub fields: Option<Fields<'a>>,
}

impl<'a> ImageKeys<'a> {
    pub fn parse(node: Node<'a>, role: String, folder: &Path, extra_keys: &[&str]) -> Result<Self> {
        let fields = node.is_table().then(|| node.fields(&[keys::IMAGE, extra_keys].concat())).transpose()?;
        let file = fields.map_or(Ok(node), |fields| fields.require("file"))?;
        if file.as_str().is_none() {
            return Err(file.expected("a path in quotes"));
        }
        let path = paths::resolve(folder, &file.string()?);
        let mut image = Self {
            role,
            at: file.at,
            path,
            hints: Hints::default(),
            channel: None,
            flip: Flip::None,
            fields,
        };
        let Some(fields) = fields else { return Ok(image) };

        let flips =
            [("none", Flip::None), ("rows", Flip::Rows), ("columns", Flip::Columns), ("both", Flip::Both)];
        fields.set(&mut image.flip, "flip", |node| node.word(&flips))?;
        image.channel = fields.read("channel", |node| match node.as_str() {
            Some(_) => node.string().map(Channel::Named),
            None => node.whole(1, 256).map(Channel::Band),
        })?;
        let hints = &mut image.hints;
        hints.size = fields.read("size", |node| node.pair_or_one("[width, height]", |side| side.whole(1, 65_537)))?;
        hints.bits = fields.read("bits", |node| match node.whole(8, 32) {
            Ok(bits @ (8 | 16 | 32)) => Ok(bits),
            _ => Err(node.expected("8, 16, or 32 for floats")),
        })?;
        hints.big_endian = fields.read("byte_order", |node| node.word(&[("little", false), ("big", true)]))?;
        hints.shared_edges = fields.read("shared_edges", Node::boolean)?;
        hints.bottom_up = fields.read("tile_order", |node| node.word(&[("top_down", false), ("bottom_up", true)]))?;
        Ok(image)
    }

    pub fn read<T>(&self, key: &str, read: impl FnOnce(Node<'a>) -> Result<T>) -> Result<Option<T>> {
        self.fields.map_or(Ok(None), |fields| fields.read(key, read))
    }

    /// How to take weights from it.
    pub fn request(&self) -> Result<WeightRequest> {
        let mut request = WeightRequest::default();
        request.channel = self.channel.clone();
        request.flip = self.flip;
        request.range = self.read("range", rising)?;
        request.invert = self.read("invert", Node::boolean)?.unwrap_or(false);
        Ok(request)
    }

    pub fn open(&self) -> Result<Raster> {
        Raster::open(&self.path, &self.hints)
            .map_err(|error| self.fault(format_args!("{error}{}", paths::suggestion(&self.path))))
    }

    pub fn say(&self, what: impl Display) -> String {
        format!("{} {}: {what}", self.role, self.path.display())
    }

    pub fn fault(&self, cause: impl Display) -> Fault {
        Fault::new(self.at, self.say(cause))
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

/// `[low, high]`, the first below the second.
pub(crate) fn rising(node: Node<'_>) -> Result<[f64; 2]> {
    let [low, high] = node.array("[low, high]", Node::number)?;
    if low < high && (high - low).is_finite() {
        Ok([low, high])
    } else {
        Err(node.expected("[low, high], rising"))
    }
}
