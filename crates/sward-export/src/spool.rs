use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use super::ExportSettings;

/// A file with no name, which the system removes however the process ends.
pub fn scratch_file(settings: &ExportSettings) -> io::Result<File> {
    settings.scratch_folder.as_ref().map_or_else(tempfile::tempfile, tempfile::tempfile_in)
}

/// A scratch file for bytes that are ready before their place in the output is.
pub struct Spool {
    file: BufWriter<File>,
    length: u64,
}

impl Spool {
    pub fn new(settings: &ExportSettings) -> io::Result<Self> {
        Ok(Self { file: BufWriter::new(scratch_file(settings)?), length: 0 })
    }

    /// Adds bytes at the end and says where they are. All appends must come before the first copy.
    pub fn append(&mut self, bytes: &[u8]) -> io::Result<Range<u64>> {
        self.file.write_all(bytes)?;
        let start = self.length;
        self.length += bytes.len() as u64;
        Ok(start..self.length)
    }

    pub fn copy(&mut self, range: Range<u64>, out: &mut dyn Write) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(range.start))?;
        let length = range.end - range.start;
        if io::copy(&mut self.file.get_ref().take(length), out)? != length {
            return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "the scratch file was cut short"));
        }
        Ok(())
    }
}
