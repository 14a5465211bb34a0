//! Foliage as bytes and back.

use crate::history::Edit;
use crate::{DecodeError, Foliage, Plant};

const MAGIC: &[u8; 8] = b"SWARDFOL";
const VERSION: u32 = 1;
const PINNED: u32 = 1;

impl Foliage {
    /// The plants and the next id, without the history. The order in which they came leaves no trace.
    ///
    /// All numbers are little-endian, and nothing is padded.
    ///
    /// | part | holds |
    /// |---|---|
    /// | header | `SWARDFOL`, then as u32 the version (1), the next id and the number of varieties |
    /// | each variety, by name | the name's length (u32), the name in UTF-8, the number of plants (u32), the plants |
    /// | each plant, by id | id and flags (u32; bit 0 is pinned), x, z and height (f64), then as f32 rotation (4), scale (3), align and footprint: 68 bytes |
    /// | end | the CRC-32 of all that comes before (u32) |
    pub fn to_bytes(&self) -> Vec<u8> {
        let varieties: Vec<_> = self.varieties().filter_map(|name| self.buckets(name)).collect();
        let mut bytes = MAGIC.to_vec();
        bytes.extend([VERSION, self.next_id, varieties.len() as u32].map(u32::to_le_bytes).as_flattened());
        for variety in varieties {
            bytes.extend((variety.name.len() as u32).to_le_bytes());
            bytes.extend(variety.name.as_bytes());
            bytes.extend((variety.len as u32).to_le_bytes());
            let mut plants: Vec<_> = variety.iter().map(|(id, plant)| (*id, plant)).collect();
            plants.sort_unstable_by_key(|&(id, _)| id);
            for (id, plant) in plants {
                let Plant { position: [x, z], height, rotation, scale, align, footprint, pinned } = *plant;
                bytes.extend([id, if pinned { PINNED } else { 0 }].map(u32::to_le_bytes).as_flattened());
                bytes.extend([x, z, height].map(f64::to_le_bytes).as_flattened());
                bytes.extend(
                    rotation.into_iter().chain(scale).chain([align, footprint]).flat_map(f32::to_le_bytes),
                );
            }
        }
        bytes.extend(crate::checksum(&bytes).to_le_bytes());
        bytes
    }

    /// Reads what [`Foliage::to_bytes`] wrote, in this release or an earlier one. Every value is checked,
    /// and memory follows the bytes given, not the counts that they claim.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        if !bytes.starts_with(MAGIC) {
            return Err(if !bytes.is_empty() && MAGIC.starts_with(bytes) {
                cut_off()
            } else {
                DecodeError::NotFoliage
            });
        }
        let mut reader = Reader(&bytes[MAGIC.len()..]);
        match reader.u32()? {
            VERSION => {}
            0 => return Err(damaged("its version is 0")),
            found => return Err(DecodeError::Newer { found, newest: VERSION }),
        }
        let (body, checksum) = reader.0.split_last_chunk().ok_or_else(cut_off)?;
        if crate::checksum(&bytes[..bytes.len() - checksum.len()]) != u32::from_le_bytes(*checksum) {
            return Err(damaged("its checksum does not match, so it was cut off or altered"));
        }

        let mut reader = Reader(body);
        let mut foliage = Self::default();
        foliage.next_id = reader.u32()?;
        let mut edits = Vec::new();
        for expected in 0..reader.u32()? {
            let name = reader.name()?;
            let variety = foliage.register(name).map_err(damaged)?;
            if variety != expected {
                return Err(damaged(format_args!("the variety {name:?} appears twice")));
            }
            for _ in 0..reader.u32()? {
                let (id, plant) = reader.plant()?;
                if id >= foliage.next_id {
                    return Err(damaged(format_args!(
                        "the id {id} is not below the next id, {}",
                        foliage.next_id
                    )));
                }
                edits.push(Edit { id, variety, plant: Some(plant) });
            }
        }
        if !reader.0.is_empty() {
            return Err(damaged(format_args!("{} bytes follow its last plant", reader.0.len())));
        }

        edits.sort_by_key(|edit| edit.id);
        if let Some(pair) = edits.windows(2).find(|pair| pair[0].id == pair[1].id) {
            return Err(damaged(format_args!("the id {} appears twice", pair[0].id)));
        }
        for edit in edits {
            foliage.apply(edit);
        }
        foliage.first_unreported = foliage.next_id;
        Ok(foliage)
    }
}

fn damaged(why: impl ToString) -> DecodeError {
    DecodeError::Damaged(why.to_string())
}

fn cut_off() -> DecodeError {
    damaged("it ends too early")
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], DecodeError> {
        self.0.split_off(..count).ok_or_else(cut_off)
    }

    fn numbers<T, const BYTES: usize, const COUNT: usize>(
        &mut self,
        decode: fn([u8; BYTES]) -> T,
    ) -> Result<[T; COUNT], DecodeError> {
        let (numbers, _) = self.take(BYTES * COUNT)?.as_chunks();
        Ok(std::array::from_fn(|index| decode(numbers[index])))
    }

    fn u32(&mut self) -> Result<u32, DecodeError> {
        self.numbers(u32::from_le_bytes).map(|[number]| number)
    }

    fn name(&mut self) -> Result<&'a str, DecodeError> {
        let length = self.u32()? as usize;
        str::from_utf8(self.take(length)?).map_err(|_| damaged("a variety's name is not UTF-8"))
    }

    fn plant(&mut self) -> Result<(u32, Plant), DecodeError> {
        let [id, flags] = self.numbers(u32::from_le_bytes)?;
        if flags & !PINNED != 0 {
            return Err(damaged(format_args!("plant {id} has the unknown flags {flags:#x}")));
        }
        let [x, z, height] = self.numbers(f64::from_le_bytes)?;
        let rotation = self.numbers(f32::from_le_bytes)?;
        let scale = self.numbers(f32::from_le_bytes)?;
        let [align, footprint] = self.numbers(f32::from_le_bytes)?;
        let plant =
            Plant { position: [x, z], height, rotation, scale, align, footprint, pinned: flags == PINNED };
        plant.check().map_err(|error| damaged(format_args!("in plant {id}, {error}")))?;
        Ok((id, plant))
    }
}
