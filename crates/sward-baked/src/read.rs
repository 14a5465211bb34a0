use std::fs::File;
use std::io::{BufReader, ErrorKind, Read};
use std::path::Path;

use bytemuck::{Pod, Zeroable, bytes_of, bytes_of_mut, cast_slice, cast_slice_mut};
use sward_hism::{Node, Tree};
use sward_scatter::Instance;

use crate::layout::{self, BatchStart, ChunkStart, End, FileStart};
use crate::{BakedError, BakedHeader};

/// Reads a `.sward` file one batch at a time.
///
/// A batch is handed over only after its checksum has matched. The file is known to be whole once the
/// iterator ends without an error; after an error it gives nothing more.
///
/// ```no_run
/// let mut reader = sward_baked::BakedReader::open("meadow.sward")?;
/// let varieties = reader.header().varieties.clone();
/// for batch in &mut reader {
///     let batch = batch?;
///     let upload: &[u8] = bytemuck::cast_slice(batch.instances());
///     println!("{} bytes of {} at {:?}", upload.len(), varieties[batch.variety()].name, batch.origin());
/// }
/// # Ok::<(), sward_baked::BakedError>(())
/// ```
#[derive(Debug)]
pub struct BakedReader<R> {
    input: Input<R>,
    version: u32,
    header: BakedHeader,
    seen: End,
    finished: bool,
}

/// The instances of one variety in one part of the terrain, with their tree.
#[derive(Clone, Debug, PartialEq)]
pub struct BakedBatch {
    variety: usize,
    origin: [f64; 3],
    id_base: Option<[i32; 2]>,
    instances: Vec<Instance>,
    tree: Tree,
}

impl BakedBatch {
    /// Its variety's place in [`BakedHeader::varieties`].
    pub fn variety(&self) -> usize {
        self.variety
    }

    /// The world position that the instances and the tree are measured from, in metres.
    pub fn origin(&self) -> [f64; 3] {
        self.origin
    }

    /// The instances, in the tree's order.
    pub fn instances(&self) -> &[Instance] {
        &self.instances
    }

    /// The cluster tree over the instances.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// What widens an instance's id to a plant's. `None` for plants placed by hand.
    pub fn id_base(&self) -> Option<[i32; 2]> {
        self.id_base
    }

    /// The id that names one of these plants within its variety, as in a `.csv`.
    pub fn plant_id(&self, instance: &Instance) -> u64 {
        self.id_base.map_or(instance.id.into(), |base| instance.wide_id(base))
    }

    /// Where one of these plants stands, in world metres.
    pub fn position(&self, instance: &Instance) -> [f64; 3] {
        std::array::from_fn(|axis| self.origin[axis] + f64::from(instance.position[axis]))
    }
}

impl BakedReader<BufReader<File>> {
    /// Opens a file and reads its header.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, BakedError> {
        Self::new(BufReader::new(File::open(path)?))
    }
}

impl<R: Read> BakedReader<R> {
    /// Reads the header from the start of a file's bytes.
    pub fn new(bytes: R) -> Result<Self, BakedError> {
        let mut input = Input { bytes, offset: 0, part_offset: 0 };
        let version = input.version()?;

        let chunk = input.chunk_start()?;
        if chunk.tag != layout::HEADER_TAG || chunk.length > layout::MAX_HEADER_BYTES {
            return Err(input.damaged("the header is missing"));
        }
        let json = input.array::<u8>(chunk.length)?;
        input.verify(&chunk, &[&json])?;
        let header = BakedHeader::from_json(&json).map_err(|error| input.damaged(error))?;
        let mut seen = End::zeroed();
        seen.count(&chunk, None);
        Ok(Self { input, version, header, seen, finished: false })
    }

    /// The version of the format that the file is in.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// The seed, the region and the varieties.
    pub fn header(&self) -> &BakedHeader {
        &self.header
    }

    fn next_batch(&mut self) -> Result<Option<BakedBatch>, BakedError> {
        let chunk = self.input.chunk_start()?;
        match chunk.tag {
            layout::BATCH_TAG => self.batch(&chunk).map(Some),
            layout::END_TAG => self.end(&chunk).map(|()| None),
            tag => {
                Err(self.input.damaged(format_args!("a chunk \"{}\" has no place here", tag.escape_ascii())))
            }
        }
    }

    fn batch(&mut self, chunk: &ChunkStart) -> Result<BakedBatch, BakedError> {
        let input = &mut self.input;
        let start: BatchStart = input.record()?;
        if start.length() + start.padding() as u64 != u64::from(chunk.length) {
            return Err(input.damaged("a batch's counts do not match its length"));
        }
        let instances = input.array::<Instance>(start.instances)?;
        let nodes = input.array::<Node>(start.nodes)?;
        let padding = input.array::<u8>(start.padding() as u32)?;
        input.verify(chunk, &[bytes_of(&start), cast_slice(&instances), cast_slice(&nodes), &padding])?;

        // A checksum does not vouch for the program that wrote it, and a host will index with these.
        let variety = start.variety as usize;
        if variety >= self.header.varieties.len() {
            return Err(input.damaged(format_args!("there is no variety {variety}")));
        }
        if start.flags & !layout::HAND_PLACED != 0 || !start.origin.iter().all(|n| n.is_finite()) {
            return Err(input.damaged("a batch has unknown flags, or an origin that is not finite"));
        }
        let tree = Tree::from_nodes(nodes).map_err(|error| input.damaged(error))?;
        if tree.len() != instances.len() {
            return Err(input.damaged("a batch's tree does not cover its instances"));
        }

        self.seen.count(chunk, Some(start.instances));
        let id_base = (start.flags & layout::HAND_PLACED == 0).then_some(start.id_base);
        Ok(BakedBatch { variety, origin: start.origin, id_base, instances, tree })
    }

    fn end(&mut self, chunk: &ChunkStart) -> Result<(), BakedError> {
        let input = &mut self.input;
        let end: End = input.record()?;
        input.verify(chunk, &[bytes_of(&end)])?;
        if end != self.seen || chunk.length as usize != size_of::<End>() {
            return Err(input.damaged("batches are missing, repeated or out of order"));
        }
        input.part_offset = input.offset;
        match input.record::<u8>() {
            Err(BakedError::CutOff { .. }) => Ok(()),
            Err(error) => Err(error),
            Ok(_) => Err(input.damaged("more bytes follow the end")),
        }
    }
}

impl<R: Read> Iterator for BakedReader<R> {
    type Item = Result<BakedBatch, BakedError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.finished {
            return None;
        }
        let batch = self.next_batch().transpose();
        self.finished = !matches!(batch, Some(Ok(_)));
        batch
    }
}

/// The bytes of a file, with the place that an error should name.
#[derive(Debug)]
struct Input<R> {
    bytes: R,
    offset: u64,
    part_offset: u64,
}

impl<R: Read> Input<R> {
    fn damaged(&self, cause: impl ToString) -> BakedError {
        BakedError::Damaged { offset: self.part_offset, cause: cause.to_string() }
    }

    fn fill(&mut self, buffer: &mut [u8]) -> Result<(), BakedError> {
        self.bytes.read_exact(buffer).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => BakedError::CutOff { offset: self.part_offset },
            _ => error.into(),
        })?;
        self.offset += buffer.len() as u64;
        Ok(())
    }

    fn record<T: Pod>(&mut self) -> Result<T, BakedError> {
        let mut record = T::zeroed();
        self.fill(bytes_of_mut(&mut record))?;
        Ok(record)
    }

    /// Grows with the bytes that really arrive, so a false count cannot cause a large allocation.
    fn array<T: Pod>(&mut self, count: u32) -> Result<Vec<T>, BakedError> {
        const STEP_BYTES: usize = 4 << 20;
        let mut items = Vec::new();
        while items.len() < count as usize {
            let filled = items.len();
            items.resize((filled + STEP_BYTES / size_of::<T>()).min(count as usize), T::zeroed());
            self.fill(cast_slice_mut(&mut items[filled..]))?;
        }
        Ok(items)
    }

    fn version(&mut self) -> Result<u32, BakedError> {
        for expected in layout::MAGIC {
            if self.record::<u8>()? != expected {
                return Err(BakedError::NotBaked);
            }
        }
        let [version, checksum] = self.record()?;
        if checksum != layout::record_checksum(&FileStart { magic: layout::MAGIC, version, checksum }) {
            return Err(self.damaged(format_args!("the checksum of its version, {version}, does not match")));
        }
        match version {
            0 => Err(self.damaged("there is no version 0")),
            1..=layout::VERSION => Ok(version),
            found => Err(BakedError::Newer { found, supported: layout::VERSION }),
        }
    }

    fn chunk_start(&mut self) -> Result<ChunkStart, BakedError> {
        self.part_offset = self.offset;
        let chunk: ChunkStart = self.record()?;
        if chunk.checksum != layout::record_checksum(&chunk) {
            return Err(self.damaged("the checksum of a chunk's start does not match"));
        }
        Ok(chunk)
    }

    fn verify(&self, chunk: &ChunkStart, payload: &[&[u8]]) -> Result<(), BakedError> {
        if layout::payload_checksum(payload) != chunk.payload_checksum {
            return Err(self.damaged("the checksum of a chunk's contents does not match"));
        }
        Ok(())
    }
}
