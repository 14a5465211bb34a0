//! Reads any accessor, quantised or sparse, with every offset checked.
//!
//! The `gltf` crate's readers take the types that core glTF prescribes on trust, and panic on others.

use gltf::json::accessor::ComponentType;
use gltf::json::validation::Checked::Valid;

use super::document::{Document, get, size};
use crate::read::{Reading, Result};

/// An accessor with no buffer view is all zeros, so a few bytes of JSON could ask for gigabytes.
const MAX_IMPLIED: usize = 1 << 20;

/// How many elements an accessor has, where that decides how much memory the mesh takes.
pub fn count(document: &Document, index: usize) -> Result<usize> {
    let accessor = get(&document.accessors, "accessor", index)?;
    let count = size(accessor.count);
    let stored = size(accessor.sparse.as_ref().map(|sparse| sparse.count));
    if accessor.buffer_view.is_none() && count.saturating_sub(stored) > MAX_IMPLIED {
        return Err(format!(
            "accessor {index} is past the limit of {MAX_IMPLIED} elements that have no data"
        ));
    }
    Ok(count)
}

/// The first `N` components of each element. Only a colour may lack one, and its alpha is then 1.
///
/// `count` is the number of elements that it must have, which has been checked against the limits.
pub fn floats<const N: usize>(
    document: &Document,
    index: usize,
    count: usize,
    reading: &mut Reading,
) -> Result<Vec<[f32; N]>> {
    let own = get(&document.accessors, "accessor", index)?.count;
    if size(own) != count {
        return Err(format!("accessor {index} has {} elements, where {count} are needed", own.0));
    }
    read(document, index, count, reading, |numbers| numbers.map(|number| number as f32))
}

/// At most the first `count` elements, each made from its first `N` components.
pub fn read<const N: usize, T: Clone>(
    document: &Document,
    index: usize,
    count: usize,
    reading: &mut Reading,
    convert: impl Fn([f64; N]) -> T,
) -> Result<Vec<T>> {
    let accessor = get(&document.accessors, "accessor", index)?;
    let fault = |cause: &str| format!("accessor {index} {cause}");
    let (Valid(kind), Valid(shape)) = (accessor.component_type, accessor.type_) else {
        return Err(fault("has an unknown type"));
    };
    let count = count.min(size(accessor.count));
    if shape.multiplicity() < if N == 4 { 3 } else { N } {
        return Err(fault("has too few components"));
    }
    let (kind, width) = (kind.0, kind.0.size() * shape.multiplicity());
    let element = |bytes: &[u8]| {
        let mut parts = bytes.chunks_exact(kind.size()).map(|bytes| number(bytes, kind, accessor.normalized));
        convert(std::array::from_fn(|_| parts.next().unwrap_or(1.0)))
    };
    let past = || fault("reaches past its buffer");
    let mut values: Vec<T> = match accessor.buffer_view {
        Some(view) => {
            let view = document.view(view.value(), reading)?;
            let stored = elements(&view, size(accessor.byte_offset), view.stride, width, count);
            stored.ok_or_else(past)?.map(element).collect()
        }
        None => vec![element(&vec![0; width]); count],
    };
    let Some(sparse) = &accessor.sparse else { return Ok(values) };
    let Valid(index_kind) = sparse.indices.component_type else { return Err(fault("has an unknown type")) };
    let changed = size(sparse.count).min(count);
    let places = document.view(sparse.indices.buffer_view.value(), reading)?;
    let places = elements(&places, size(sparse.indices.byte_offset), None, index_kind.0.size(), changed);
    let changes = document.view(sparse.values.buffer_view.value(), reading)?;
    let changes = elements(&changes, size(sparse.values.byte_offset), None, width, changed);
    for (place, change) in places.ok_or_else(past)?.zip(changes.ok_or_else(past)?) {
        let place = number(place, index_kind.0, false) as usize;
        match values.get_mut(place) {
            Some(value) => *value = element(change),
            None if place >= size(accessor.count) => return Err(past()),
            None => {}
        }
    }
    Ok(values)
}

fn elements(
    view: &[u8],
    offset: usize,
    stride: Option<usize>,
    width: usize,
    count: usize,
) -> Option<impl Iterator<Item = &[u8]>> {
    let stride = stride.unwrap_or(width).max(width);
    let needed = count.checked_sub(1).map_or(Some(0), |last| last.checked_mul(stride)?.checked_add(width))?;
    Some(view.get(offset..)?.get(..needed)?.chunks(stride).map(move |element| &element[..width]))
}

fn number(bytes: &[u8], kind: ComponentType, normalized: bool) -> f64 {
    let mut word = [0; 4];
    word[..bytes.len()].copy_from_slice(bytes);
    let bits = u32::from_le_bytes(word);
    let (value, highest): (f64, f64) = match kind {
        ComponentType::I8 => ((bits as i8).into(), i8::MAX.into()),
        ComponentType::U8 => (bits.into(), u8::MAX.into()),
        ComponentType::I16 => ((bits as i16).into(), i16::MAX.into()),
        ComponentType::U16 => (bits.into(), u16::MAX.into()),
        ComponentType::U32 => (bits.into(), u32::MAX.into()),
        ComponentType::F32 => return f32::from_bits(bits).into(),
    };
    if normalized { (value / highest).max(-1.0) } else { value }
}
