use std::io::{self, ErrorKind, Write};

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
    varieties: usize,
}

impl BakedWriter {
    /// Writes the start of the file, with its header. A header that could not be read back is refused.
    pub fn start(out: &mut dyn Write, header: &BakedHeader) -> io::Result<Self> {
        let json = header_json(header)?;
        let mut start = FileStart { magic: layout::MAGIC, version: layout::VERSION, checksum: 0 };
        start.checksum = layout::record_checksum(&start);
        out.write_all(bytes_of(&start))?;

        let mut end = End::zeroed();
        end.count(&write_chunk(out, layout::HEADER_TAG, &[&json])?, None);
        Ok(Self { end, varieties: header.varieties.len() })
    }

    /// Adds a batch. The arguments are what the methods of [`BakedBatch`](crate::BakedBatch) give back, and
    /// `tree` must cover exactly `instances`. A batch that could not be read back is refused.
    pub fn batch(
        &mut self,
        out: &mut dyn Write,
        variety: usize,
        origin: [f64; 3],
        id_base: Option<[i32; 2]>,
        instances: &[Instance],
        tree: &Tree,
    ) -> io::Result<()> {
        require(variety < self.varieties, "a batch's variety is not in the header")?;
        require(origin.iter().all(|metres| metres.is_finite()), "a batch's origin is not finite")?;
        require(tree.len() == instances.len(), "a batch's tree does not cover its instances")?;
        tree.validate().map_err(|error| io::Error::new(ErrorKind::InvalidInput, error))?;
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

/// The payload of the first chunk.
fn header_json(header: &BakedHeader) -> io::Result<Vec<u8>> {
    // JSON would hold any other number as `null`.
    for variety in &header.varieties {
        let boxes = variety.bounds.as_flattened().iter().chain([&variety.bounds_padding]);
        let mut numbers = variety.lod.iter().chain(variety.cull.iter().flatten()).chain(boxes);
        let fault = format!("variety {:?} has a distance or a bound that is not finite", variety.name);
        require(numbers.all(|number| number.is_finite()), &fault)?;
    }
    if let Some([x0, z0, x1, z1]) = header.region {
        let sound = [x0, z0, -x1, -z1].iter().all(|&side| side < f64::INFINITY);
        require(sound, "the region has a side that is neither finite nor open")?;
    }

    let mut json = serde_json::to_vec(header)?;
    json.resize(json.len().next_multiple_of(layout::ALIGNMENT), b' ');
    if json.len() > layout::MAX_HEADER_BYTES as usize {
        return Err(io::Error::other("the varieties' names and `user` values take more than 16 MiB"));
    }
    Ok(json)
}

fn require(holds: bool, fault: &str) -> io::Result<()> {
    if holds { Ok(()) } else { Err(io::Error::new(ErrorKind::InvalidInput, fault)) }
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
