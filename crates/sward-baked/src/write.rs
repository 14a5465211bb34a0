use std::io::{self, Write};

use bytemuck::{Zeroable, bytes_of, cast_slice};
use sward_hism::Tree;
use sward_scatter::Instance;

use crate::BakedHeader;
use crate::layout::{self, BatchStart, ChunkStart, End, FileStart};

/// Writes a `.sward` file front to back. Instances go from the batch to the output with no copy.
///
/// Every call must be given the same output.
#[derive(Debug)]
pub struct BakedWriter {
    end: End,
}

impl BakedWriter {
    /// Writes the start of the file, with its header.
    pub fn start(out: &mut dyn Write, header: &BakedHeader) -> io::Result<Self> {
        let mut start = FileStart { magic: layout::MAGIC, version: layout::VERSION, checksum: 0 };
        start.checksum = layout::record_checksum(&start);
        out.write_all(bytes_of(&start))?;

        let mut json = serde_json::to_vec(header)?;
        json.resize(json.len().next_multiple_of(layout::ALIGNMENT), b' ');
        if json.len() > layout::MAX_HEADER_BYTES as usize {
            return Err(io::Error::other("the varieties' names and `user` values take more than 16 MiB"));
        }
        let mut end = End::zeroed();
        end.count(&write_chunk(out, layout::HEADER_TAG, &[&json])?, None);
        Ok(Self { end })
    }

    /// Adds a batch. The arguments are what the methods of [`BakedBatch`](crate::BakedBatch) give back, and
    /// `tree` must cover exactly `instances`.
    pub fn batch(
        &mut self,
        out: &mut dyn Write,
        variety: usize,
        origin: [f64; 3],
        id_base: Option<[i32; 2]>,
        instances: &[Instance],
        tree: &Tree,
    ) -> io::Result<()> {
        debug_assert_eq!(
            tree.len(),
            instances.len(),
            "a reader refuses a tree that does not cover its instances"
        );
        let nodes = tree.nodes();
        // A count past u32 makes a chunk too long, which is refused below.
        let start = BatchStart {
            origin,
            id_base: id_base.unwrap_or_default(),
            variety: variety as u32,
            flags: if id_base.is_some() { 0 } else { layout::HAND_PLACED },
            instances: instances.len() as u32,
            nodes: nodes.len() as u32,
        };
        let padding = &[0; layout::ALIGNMENT][..start.padding()];
        let payload = [bytes_of(&start), cast_slice(instances), cast_slice(nodes), padding];
        self.end.count(&write_chunk(out, layout::BATCH_TAG, &payload)?, Some(start.instances));
        Ok(())
    }

    /// Writes the end of the file, without which a reader takes it for cut off.
    pub fn finish(&self, out: &mut dyn Write) -> io::Result<()> {
        write_chunk(out, layout::END_TAG, &[bytes_of(&self.end)]).map(drop)
    }
}

fn write_chunk(out: &mut dyn Write, tag: [u8; 4], payload: &[&[u8]]) -> io::Result<ChunkStart> {
    let length = u32::try_from(payload.iter().map(|part| part.len()).sum::<usize>())
        .map_err(|_| io::Error::other("a batch takes more than 4 GiB"))?;
    let mut start =
        ChunkStart { tag, length, payload_checksum: layout::payload_checksum(payload), checksum: 0 };
    start.checksum = layout::record_checksum(&start);
    out.write_all(bytes_of(&start))?;
    payload.iter().try_for_each(|part| out.write_all(part))?;
    Ok(start)
}
