//! The fixed records of a `.sward` file. Each is a multiple of 16 bytes, so every array in a file is aligned.

use bytemuck::{Pod, Zeroable};
use sward_hism::Node;
use sward_scatter::Instance;

// Instances and nodes are written and read as they lie in memory, and the format is little-endian.
const _: () = assert!(cfg!(target_endian = "little"), "the .sward format needs a little-endian processor");
const _: () = assert!(size_of::<Instance>() == 32 && size_of::<Node>() == 40, "these are part of the format");

/// The high bit and the line ending catch a transfer that treated the file as text.
pub const MAGIC: [u8; 8] = *b"\x89SWARD\r\n";
pub const VERSION: u32 = 1;
pub const ALIGNMENT: usize = 16;

pub const HEADER_TAG: [u8; 4] = *b"HEAD";
pub const BATCH_TAG: [u8; 4] = *b"BTCH";
pub const END_TAG: [u8; 4] = *b"DONE";

pub const MAX_HEADER_BYTES: u32 = 16 << 20;

/// Set in [`BatchStart::flags`] when the plants were placed by hand and their ids have no base.
pub const HAND_PLACED: u32 = 1;

/// The first bytes of a file. Its checksum tells a newer version from a damaged version number.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct FileStart {
    pub magic: [u8; 8],
    pub version: u32,
    pub checksum: u32,
}

/// What comes before each chunk's payload. Its own checksum vouches for the length before that is used.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct ChunkStart {
    pub tag: [u8; 4],
    pub length: u32,
    pub payload_checksum: u32,
    pub checksum: u32,
}

/// The start of a batch's payload; the instances, the nodes and the padding follow.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct BatchStart {
    pub origin: [f64; 3],
    pub id_base: [i32; 2],
    pub variety: u32,
    pub flags: u32,
    pub instances: u32,
    pub nodes: u32,
}

impl BatchStart {
    /// The payload's length without its padding.
    pub fn length(&self) -> u64 {
        size_of::<Self>() as u64
            + u64::from(self.instances) * size_of::<Instance>() as u64
            + u64::from(self.nodes) * size_of::<Node>() as u64
    }

    /// How many zero bytes follow the nodes.
    pub fn padding(&self) -> usize {
        (self.length().next_multiple_of(ALIGNMENT as u64) - self.length()) as usize
    }
}

/// The payload of the last chunk.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct End {
    pub instances: u64,
    pub batches: u32,
    /// Over the `checksum` of every earlier chunk, which catches chunks that are lost, repeated or swapped.
    pub sequence_checksum: u32,
}

impl End {
    /// Accounts for a chunk, with the number of its instances if it is a batch.
    pub fn count(&mut self, chunk: &ChunkStart, instances: Option<u32>) {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.sequence_checksum);
        hasher.update(&chunk.checksum.to_le_bytes());
        self.sequence_checksum = hasher.finalize();
        if let Some(instances) = instances {
            self.instances += u64::from(instances);
            self.batches = self.batches.wrapping_add(1);
        }
    }
}

/// The checksum that a record's last four bytes must hold.
pub fn record_checksum(record: &impl Pod) -> u32 {
    let bytes = bytemuck::bytes_of(record);
    crc32fast::hash(&bytes[..bytes.len() - 4])
}

/// The checksum of several slices, taken as one.
pub fn payload_checksum(parts: &[&[u8]]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    parts.iter().for_each(|part| hasher.update(part));
    hasher.finalize()
}
