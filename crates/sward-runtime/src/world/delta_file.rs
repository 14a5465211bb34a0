//! A delta as bytes. `docs/gameplay.md` gives the format field by field.

use super::Delta;
use super::delta::CellChanges;
use super::removals_file::take;
use sward_scatter::CellSet;

const MAGIC: &[u8; 4] = b"SWDL";
const VERSION: u8 = 1;
/// A block's form is one of these two, or else the length of a list of its cells.
const FULL: u8 = 0;
const BITS: u8 = 32;
/// A cell's coordinates are `i32`s, and a block has 16 cells a side.
const BLOCKS: std::ops::Range<i64> = -(1 << 27)..1 << 27;

/// Why some bytes cannot be read as a delta.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DeltaError {
    /// They do not start as a delta does.
    #[error("this is not a sward delta")]
    NotDelta,
    /// A later release wrote them, in this version of the format.
    #[error("this delta is in format version {0}, and this release reads up to {VERSION}: use a newer sward")]
    Newer(u32),
    /// They are cut off or altered.
    #[error("this delta is damaged or cut off")]
    Damaged,
}

impl Delta {
    /// Versioned, checksummed bytes that every later release can read. One plant takes at most 30.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [&MAGIC[..], &[VERSION]].concat();
        for (lattice, changes) in &self.lattices {
            bytes.extend(lattice.to_le_bytes());
            write_cells(&mut bytes, &changes.removed);
            write_cells(&mut bytes, &changes.restored);
        }
        bytes.extend(sward_foliage::checksum(&bytes).to_le_bytes());
        bytes
    }

    /// Reads what [`Delta::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DeltaError> {
        if !bytes.starts_with(MAGIC) {
            return Err(DeltaError::NotDelta);
        }
        let (checked, checksum) = bytes.split_last_chunk().ok_or(DeltaError::Damaged)?;
        let is_whole = sward_foliage::checksum(checked) == u32::from_le_bytes(*checksum);
        match checked.strip_prefix(MAGIC).filter(|_| is_whole) {
            Some([VERSION, body @ ..]) => read_lattices(body).ok_or(DeltaError::Damaged),
            Some([newer @ 1..=u8::MAX, ..]) => Err(DeltaError::Newer((*newer).into())),
            _ => Err(DeltaError::Damaged),
        }
    }
}

fn write_cells(bytes: &mut Vec<u8>, cells: &CellSet) {
    const WRITTEN: &str = "a vector takes any bytes";
    leb128::write::unsigned(bytes, cells.blocks().len() as u64).expect(WRITTEN);
    let mut last = [0; 2];
    for (block, bits) in cells.blocks() {
        for k in 0..2 {
            leb128::write::signed(bytes, i64::from(block[k]) - i64::from(last[k])).expect(WRITTEN);
        }
        last = block;
        match bits.iter().map(|byte| byte.count_ones()).sum() {
            256 => bytes.push(FULL),
            count @ ..32 => {
                bytes.push(count as u8);
                bytes.extend((0..=u8::MAX).filter(|cell| bits[usize::from(cell / 8)] >> (cell % 8) & 1 == 1));
            }
            _ => {
                bytes.push(BITS);
                bytes.extend(bits);
            }
        }
    }
}

fn read_lattices(mut rest: &[u8]) -> Option<Delta> {
    let mut delta = Delta::default();
    while !rest.is_empty() {
        let lattice = u64::from_le_bytes(take(&mut rest)?);
        let changes = CellChanges { removed: read_cells(&mut rest)?, restored: read_cells(&mut rest)? };
        if !changes.removed.intersection(&changes.restored).is_empty() {
            return None;
        }
        delta.add(lattice, &changes);
    }
    Some(delta)
}

fn read_cells(rest: &mut &[u8]) -> Option<CellSet> {
    let mut cells = CellSet::default();
    let mut block = [0; 2];
    for _ in 0..leb128::read::unsigned(rest).ok()? {
        for at in &mut block {
            let next = leb128::read::signed(rest).ok()?.checked_add(i64::from(*at))?;
            *at = BLOCKS.contains(&next).then_some(next as i32)?;
        }
        cells.insert_block(block, read_bits(rest)?);
    }
    Some(cells)
}

fn read_bits(rest: &mut &[u8]) -> Option<[u8; 32]> {
    match take(rest)? {
        [FULL] => Some([u8::MAX; 32]),
        [BITS] => take(rest),
        [count @ ..BITS] => {
            let mut bits = [0; 32];
            for cell in rest.split_off(..usize::from(count))? {
                bits[usize::from(cell / 8)] |= 1 << (cell % 8);
            }
            Some(bits)
        }
        _ => None,
    }
}
