//! Reads any accessor, quantised or sparse, with every offset checked.
//!
//! The `gltf` crate's readers take the types that core glTF prescribes on trust, and panic on others.

use gltf::Accessor;
use gltf::accessor::DataType;
use gltf::accessor::sparse::IndexType;
use gltf::buffer::View;

use super::resources::Resources;
use super::{MAX_VERTICES, Result};

/// The first `N` components of each element. Those that an element lacks are 1, as a colour's alpha is.
pub(super) fn read<const N: usize>(
    accessor: &Accessor<'_>,
    resources: &Resources<'_>,
) -> Result<Vec<[f64; N]>> {
    let (kind, count) = (accessor.data_type(), accessor.count());
    if count > 6 * MAX_VERTICES / N {
        return Err(format!("accessor {} is past the limit of {MAX_VERTICES} vertices", accessor.index()));
    }
    let element = |bytes: &[u8]| {
        let mut parts =
            bytes.chunks_exact(kind.size()).map(|bytes| number(bytes, kind, accessor.normalized()));
        std::array::from_fn(|_| parts.next().unwrap_or(1.0))
    };
    let past = || format!("accessor {} reaches past its buffer", accessor.index());
    let mut values: Vec<[f64; N]> = match accessor.view() {
        Some(view) => elements(&view, accessor.offset(), accessor.size(), count, resources)
            .ok_or_else(past)?
            .map(element)
            .collect(),
        None => vec![[0.0; N]; count],
    };
    if let Some(sparse) = accessor.sparse() {
        let (places, changes) = (sparse.indices(), sparse.values());
        let index_kind = match places.index_type() {
            IndexType::U8 => DataType::U8,
            IndexType::U16 => DataType::U16,
            IndexType::U32 => DataType::U32,
        };
        let places = elements(&places.view(), places.offset(), index_kind.size(), sparse.count(), resources);
        let changes = elements(&changes.view(), changes.offset(), accessor.size(), sparse.count(), resources);
        for (place, change) in places.ok_or_else(past)?.zip(changes.ok_or_else(past)?) {
            *values.get_mut(number(place, index_kind, false) as usize).ok_or_else(past)? = element(change);
        }
    }
    Ok(values)
}

fn elements<'a>(
    view: &View<'_>,
    offset: usize,
    size: usize,
    count: usize,
    resources: &'a Resources<'_>,
) -> Option<impl Iterator<Item = &'a [u8]> + use<'a>> {
    let stride = view.stride().unwrap_or(size).max(size);
    let bytes = resources.view(view)?.get(offset..)?;
    let needed = count.checked_sub(1).map_or(Some(0), |last| last.checked_mul(stride)?.checked_add(size))?;
    Some(bytes.get(..needed)?.chunks(stride).map(move |element| &element[..size]))
}

fn number(bytes: &[u8], kind: DataType, normalized: bool) -> f64 {
    let mut word = [0; 4];
    word[..bytes.len()].copy_from_slice(bytes);
    let bits = u32::from_le_bytes(word);
    let (value, highest): (f64, f64) = match kind {
        DataType::I8 => ((bits as i8).into(), i8::MAX.into()),
        DataType::U8 => (bits.into(), u8::MAX.into()),
        DataType::I16 => ((bits as i16).into(), i16::MAX.into()),
        DataType::U16 => (bits.into(), u16::MAX.into()),
        DataType::U32 => (bits.into(), u32::MAX.into()),
        DataType::F32 => return f32::from_bits(bits).into(),
    };
    if normalized { (value / highest).max(-1.0) } else { value }
}
