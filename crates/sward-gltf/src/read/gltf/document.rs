//! A glTF file's JSON and buffers. An item is parsed only when it is used, so the rest may hold anything.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::ops::{Deref, Range};
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::json;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::read::{Reading, Result};

/// Nothing that we read lies deeper than this inside an item.
const DEEPEST: usize = 8;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Document {
    pub extensions_required: Vec<String>,
    pub scene: Option<f64>,
    pub scenes: Vec<Item<Scene>>,
    pub nodes: Vec<Item<json::Node>>,
    pub meshes: Vec<Item<json::Mesh>>,
    pub skins: Vec<Item<json::Skin>>,
    pub materials: Vec<Item<Value>>,
    pub textures: Vec<Item<Value>>,
    pub images: Vec<Item<json::Image>>,
    pub accessors: Vec<Item<json::Accessor>>,
    buffer_views: Vec<Item<json::buffer::View>>,
    buffers: Vec<Item<json::Buffer>>,
    #[serde(skip)]
    binary_chunk: Rc<Vec<u8>>,
    /// By buffer, and by URI for buffers that share a file.
    #[serde(skip)]
    loaded: RefCell<HashMap<usize, Rc<Vec<u8>>>>,
    #[serde(skip)]
    fetched: RefCell<HashMap<String, Rc<Vec<u8>>>>,
}

/// What every version of glTF has.
#[derive(Deserialize)]
struct Header {
    asset: Option<Box<RawValue>>,
}

/// The `gltf` crate's type demands `nodes`, which the specification does not.
#[derive(Deserialize)]
pub struct Scene {
    #[serde(default)]
    pub nodes: Vec<usize>,
}

#[derive(Deserialize)]
#[serde(transparent, bound = "")]
pub struct Item<T> {
    text: Box<RawValue>,
    #[serde(skip)]
    parsed: OnceCell<Box<T>>,
}

/// An item of one of the document's lists. `kind` is for messages.
pub fn get<'a, T: DeserializeOwned>(list: &'a [Item<T>], kind: &str, index: usize) -> Result<&'a T> {
    let item = list.get(index).ok_or_else(|| format!("{kind} {index} does not exist"))?;
    if let Some(parsed) = item.parsed.get() {
        return Ok(parsed);
    }
    let parsed = tidy(&item.text, DEEPEST).and_then(serde_json::from_value);
    let parsed = parsed.map_err(|error| format!("{kind} {index} is damaged: {error}"))?;
    Ok(item.parsed.get_or_init(|| parsed))
}

/// The specification allows `extras` of any type, data of any depth, and integers written as `1.0`. The `gltf` crate
/// takes none of those, so this leaves out the first two and rewrites the last.
fn tidy(raw: &RawValue, depth: usize) -> serde_json::Result<Value> {
    let text = raw.get();
    match text.as_bytes().first() {
        _ if depth == 0 => Ok(Value::Null),
        Some(b'{') => {
            let mut fields: HashMap<String, &RawValue> = serde_json::from_str(text)?;
            fields.remove("extras");
            fields.into_iter().map(|(key, field)| Ok((key, tidy(field, depth - 1)?))).collect()
        }
        Some(b'[') => {
            let members: Vec<&RawValue> = serde_json::from_str(text)?;
            members.into_iter().map(|member| tidy(member, depth - 1)).collect()
        }
        _ => {
            let value: Value = serde_json::from_str(text)?;
            let whole = value.as_f64().filter(|n| n.is_sign_positive() && (*n as u64) as f64 == *n);
            Ok(whole.map_or(value, |whole| (whole as u64).into()))
        }
    }
}

/// The bytes of a buffer view.
pub struct View {
    buffer: Rc<Vec<u8>>,
    range: Range<usize>,
    pub stride: Option<usize>,
}

impl Deref for View {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.buffer[self.range.clone()]
    }
}

/// A length or an offset. One that does not fit is past any buffer.
pub fn size(number: impl Into<Option<json::validation::USize64>>) -> usize {
    number.into().map_or(0, |number| usize::try_from(number.0).unwrap_or(usize::MAX))
}

impl Document {
    pub fn parse(text: &str, binary_chunk: &[u8]) -> Result<Self> {
        let damaged = |error| format!("the glTF is damaged or cut off: {error}");
        let header: Header = serde_json::from_str(text).map_err(damaged)?;
        let asset = header.asset.ok_or("it is JSON, but not glTF")?;
        if tidy(&asset, DEEPEST).map_err(damaged)?["version"].as_str().is_some_and(|own| own.starts_with('1'))
        {
            return Err("it is glTF 1; export it again as glTF 2.0".into());
        }
        let document: Self = serde_json::from_str(text).map_err(damaged)?;
        Ok(Self { binary_chunk: Rc::new(binary_chunk.to_vec()), ..document })
    }

    pub fn view(&self, index: usize, reading: &mut Reading) -> Result<View> {
        let view = get(&self.buffer_views, "buffer view", index)?;
        let buffer = self.buffer(view.buffer.value(), reading)?;
        let start = size(view.byte_offset);
        let range = start..start.saturating_add(size(view.byte_length));
        if range.end > buffer.len() {
            return Err(format!("buffer view {index} reaches past its buffer"));
        }
        Ok(View { buffer, range, stride: view.byte_stride.map(|stride| stride.0) })
    }

    fn buffer(&self, index: usize, reading: &mut Reading) -> Result<Rc<Vec<u8>>> {
        if let Some(bytes) = self.loaded.borrow().get(&index) {
            return Ok(bytes.clone());
        }
        let bytes = match &get(&self.buffers, "buffer", index)?.uri {
            Some(uri) => self.fetch(uri, reading).map_err(|cause| format!("buffer {cause}"))?,
            None if index == 0 && !self.binary_chunk.is_empty() => self.binary_chunk.clone(),
            None => return Err(format!("buffer {index} has no data")),
        };
        self.loaded.borrow_mut().insert(index, bytes.clone());
        Ok(bytes)
    }

    /// Errors start with the name of what was asked for.
    pub fn fetch(&self, uri: &str, reading: &mut Reading) -> Result<Rc<Vec<u8>>> {
        if let Some(data) = uri.strip_prefix("data:") {
            let encoded = data.split_once(";base64,").ok_or("data URI: it is not base64")?.1;
            let encoded: Cow<[u8]> = percent_encoding::percent_decode_str(encoded).into();
            let padding = encoded.iter().rev().take_while(|&&byte| byte == b'=').count();
            let bytes = STANDARD_NO_PAD.decode(&encoded[..encoded.len() - padding]);
            return bytes.map(Rc::new).map_err(|error| format!("data URI: {error}"));
        }
        if let Some(bytes) = self.fetched.borrow().get(uri) {
            return Ok(bytes.clone());
        }
        let local = uri.strip_prefix("file://").unwrap_or(uri);
        if local.contains("://") {
            return Err(format!("{uri}: sward reads only local files"));
        }
        let unescaped = percent_encoding::percent_decode_str(local).decode_utf8_lossy();
        let bytes = Rc::new(match reading.fetch(&unescaped) {
            // Some exporters do not escape names, so a `%` can also mean itself.
            Err(cause) if unescaped != local => reading.fetch(local).map_err(|_| cause)?,
            fetched => fetched?,
        });
        self.fetched.borrow_mut().insert(uri.into(), bytes.clone());
        Ok(bytes)
    }
}
