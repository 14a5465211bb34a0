//! Finds the full image of a TIFF, and its mask, among its thumbnails and overviews.

use std::io::{self, Read, Seek, SeekFrom};

const SUBFILE_TYPE: u64 = 254;
pub(super) const WIDTH: u64 = 256;
const HEIGHT: u64 = 257;
pub(super) const COMPRESSION: u64 = 259;
pub(super) const PHOTOMETRIC: u64 = 262;
pub(super) const TILE_WIDTH: u64 = 322;
const ASCII: u64 = 2;
const SHORT: u64 = 3;
pub(super) const LONG: u64 = 4;
const LONG8: u64 = 16;
/// Bits of the subfile type.
const REDUCED: u64 = 1;
const MASK: u64 = 4;
/// Enough for every overview and its mask, and it ends a chain that loops.
const MAX_DIRECTORIES: usize = 64;

/// How a file stores its numbers.
#[derive(Clone, Copy)]
pub(super) struct Form {
    pub big_endian: bool,
    /// 4, or 8 in a BigTIFF.
    pub offset_bytes: usize,
}

/// A directory entry that holds one whole number.
pub(super) struct Field {
    tag: u64,
    pub at: u64,
    pub bytes: usize,
    pub value: u64,
}

pub(super) struct Directory {
    pub at: u64,
    fields: Vec<Field>,
    /// The tag, place and length of each entry that holds text.
    texts: Vec<[u64; 3]>,
    next: u64,
}

pub(super) struct Contents {
    pub form: Form,
    /// The largest image, or the first of several that are as large.
    pub image: Directory,
    /// Zero where the image has no data.
    pub mask: Option<Directory>,
    pub notes: Vec<String>,
}

impl Contents {
    pub fn read(mut file: impl Read + Seek) -> io::Result<Self> {
        let mut start = [0; 4];
        file.read_exact(&mut start)?;
        let form =
            Form { big_endian: start[0] == b'M', offset_bytes: if start.contains(&43) { 8 } else { 4 } };
        file.seek(SeekFrom::Start(form.offset_bytes as u64))?;
        let first = form.number(&mut file, form.offset_bytes)?;
        let mut image = form.directory(&mut file, first)?;
        let (mut next, mut masks, mut notes) = (image.next, Vec::new(), Vec::new());
        for _ in 1..MAX_DIRECTORIES {
            if next == 0 {
                break;
            }
            let Ok(other) = form.directory(&mut file, next) else {
                notes.push("its list of images is cut off, so a no-data mask may be lost".into());
                break;
            };
            next = other.next;
            if other.value(SUBFILE_TYPE) & MASK != 0 {
                masks.push(other);
            } else if other.area() > image.area() {
                image = other;
            }
        }
        if image.value(SUBFILE_TYPE) & REDUCED != 0 {
            notes.push("its largest image is marked as a thumbnail or an overview".into());
        }
        let mask = masks.into_iter().find(|mask| mask.size() == image.size());
        Ok(Self { form, image, mask, notes })
    }
}

impl Directory {
    pub fn field(&self, tag: u64) -> Option<&Field> {
        self.fields.iter().find(|field| field.tag == tag)
    }

    /// Zero where the tag is missing.
    pub fn value(&self, tag: u64) -> u64 {
        self.field(tag).map_or(0, |field| field.value)
    }

    /// The text of a tag, up to its first zero byte. It is empty where the tag is missing.
    pub fn text(&self, file: &mut (impl Read + Seek), tag: u64) -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        if let Some(&[_, at, len]) = self.texts.iter().find(|text| text[0] == tag) {
            file.seek(SeekFrom::Start(at))?;
            file.take(len).read_to_end(&mut text)?;
        }
        text.truncate(text.iter().position(|&byte| byte == 0).unwrap_or(text.len()));
        Ok(text)
    }

    pub fn size(&self) -> [usize; 2] {
        [WIDTH, HEIGHT].map(|tag| usize::try_from(self.value(tag)).unwrap_or(usize::MAX))
    }

    fn area(&self) -> u64 {
        self.value(WIDTH).saturating_mul(self.value(HEIGHT))
    }
}

impl Form {
    /// The value follows the tag, the type and the count.
    pub fn value_at(self, field: &Field) -> u64 {
        field.at + 4 + self.offset_bytes as u64
    }

    pub fn bytes(self, number: u64, len: usize) -> Vec<u8> {
        if self.big_endian {
            number.to_be_bytes()[8 - len..].into()
        } else {
            number.to_le_bytes()[..len].into()
        }
    }

    fn number(self, file: &mut impl Read, len: usize) -> io::Result<u64> {
        let digits = &mut [0; 8][..len];
        file.read_exact(digits)?;
        if !self.big_endian {
            digits.reverse();
        }
        Ok(digits.iter().fold(0, |value, &digit| value << 8 | u64::from(digit)))
    }

    fn directory(self, file: &mut (impl Read + Seek), at: u64) -> io::Result<Directory> {
        file.seek(SeekFrom::Start(at))?;
        let count_bytes = if self.offset_bytes == 8 { 8 } else { 2 };
        let mut fields = Vec::new();
        let mut texts = Vec::new();
        for index in 0..self.number(file, count_bytes)?.min(u16::MAX.into()) {
            let (tag, kind) = (self.number(file, 2)?, self.number(file, 2)?);
            let count = self.number(file, self.offset_bytes)?;
            let bytes = match (kind, count) {
                (SHORT, 1) => 2,
                (LONG, 1) => 4,
                (LONG8, 1) if self.offset_bytes == 8 => 8,
                _ => 0,
            };
            let value = self.number(file, bytes)?;
            let rest = self.number(file, self.offset_bytes - bytes)?;
            let at = at + count_bytes as u64 + index * (4 + 2 * self.offset_bytes as u64);
            if bytes > 0 {
                fields.push(Field { tag, at, bytes, value });
            } else if kind == ASCII {
                let is_inline = count <= self.offset_bytes as u64;
                texts.push([tag, if is_inline { at + 4 + self.offset_bytes as u64 } else { rest }, count]);
            }
        }
        Ok(Directory { at, fields, texts, next: self.number(file, self.offset_bytes)? })
    }
}
