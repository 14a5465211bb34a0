//! Removals as bytes. `docs/gameplay.md` gives the format field by field.

use super::Removals;
use crate::recipe::{IdKind, IdSpace};

const MAGIC: &[u8; 8] = b"SWARDREM";
const VERSION: u32 = 2;

/// The first version of the format that has a kind of lattice.
fn first_version(kind: IdKind) -> u32 {
    if matches!(kind, IdKind::Rows | IdKind::Path) { 2 } else { 1 }
}

/// Why some bytes cannot be read as removals.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RemovalsError {
    /// They do not start as removals do.
    #[error("this is not a file of sward removals")]
    NotRemovals,
    /// A later release wrote them, in this version of the format.
    #[error(
        "these removals are in format version {0}, and this release reads up to {VERSION}: use a newer sward"
    )]
    Newer(u32),
    /// They are cut off or altered.
    #[error("these removals are damaged or cut off")]
    Damaged,
}

impl Removals {
    /// Versioned, checksummed bytes that every later release can read. They are in the oldest version that can hold them.
    pub fn to_bytes(&self) -> Vec<u8> {
        let version = self.sets.keys().map(|ids| first_version(ids.kind)).max().unwrap_or(1);
        let mut bytes = [&MAGIC[..], &version.to_le_bytes()].concat();
        bytes.extend((self.sets.len() as u64).to_le_bytes());
        for (ids, cells) in &self.sets {
            bytes.extend((ids.name.len() as u64).to_le_bytes());
            bytes.extend(ids.name.as_bytes());
            bytes.extend([ids.kind as u64, ids.seed, ids.spacing].map(u64::to_le_bytes).as_flattened());
            if ids.kind == IdKind::Rows {
                bytes.extend(ids.rows.map(u64::to_le_bytes).as_flattened());
            }
            bytes.extend((cells.blocks().len() as u64).to_le_bytes());
            for (block, bits) in cells.blocks() {
                bytes.extend(block.map(i32::to_le_bytes).as_flattened());
                bytes.extend(bits);
            }
        }
        bytes.extend(sward_foliage::checksum(&bytes).to_le_bytes());
        bytes
    }

    /// Reads what [`Removals::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, RemovalsError> {
        let mut rest = bytes.strip_prefix(MAGIC).ok_or(RemovalsError::NotRemovals)?;
        let version = match take(&mut rest).map(u32::from_le_bytes) {
            Some(version @ 1..=VERSION) => version,
            Some(newer @ 1..) => return Err(RemovalsError::Newer(newer)),
            _ => return Err(RemovalsError::Damaged),
        };
        let (body, checksum) = rest.split_last_chunk().ok_or(RemovalsError::Damaged)?;
        let whole = sward_foliage::checksum(&bytes[..bytes.len() - 4]) == u32::from_le_bytes(*checksum);
        whole.then(|| read_sets(body, version)).flatten().ok_or(RemovalsError::Damaged)
    }
}

fn read_sets(mut rest: &[u8], version: u32) -> Option<Removals> {
    let mut removals = Removals::default();
    for _ in 0..number(&mut rest)? {
        let length = usize::try_from(number(&mut rest)?).ok()?;
        let name = str::from_utf8(rest.split_off(..length)?).ok()?.to_owned();
        let stored = number(&mut rest)?;
        let kinds =
            [IdKind::Placed, IdKind::Grid, IdKind::Halton, IdKind::Poisson, IdKind::Rows, IdKind::Path];
        let kind = kinds.into_iter().find(|&kind| kind as u64 == stored && first_version(kind) <= version)?;
        let mut ids =
            IdSpace { name, kind, seed: number(&mut rest)?, spacing: number(&mut rest)?, rows: [0; 2] };
        if kind == IdKind::Rows {
            ids.rows = [number(&mut rest)?, number(&mut rest)?];
        }
        removals.edit(&ids, |cells| {
            (0..number(&mut rest)?).try_for_each(|_| {
                let block = [take(&mut rest)?, take(&mut rest)?].map(i32::from_le_bytes);
                cells.insert_block(block, take(&mut rest)?);
                Some(())
            })
        })?;
    }
    rest.is_empty().then_some(removals)
}

pub(super) fn take<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
    rest.split_off(..N)?.try_into().ok()
}

fn number(rest: &mut &[u8]) -> Option<u64> {
    take(rest).map(u64::from_le_bytes)
}
