//! The container of a GLB file. The `gltf` crate refuses chunks that it does not know, which must be skipped.

use crate::read::Result;

/// The file's JSON and its binary data.
pub fn split(bytes: &[u8]) -> Result<(&[u8], &[u8])> {
    const CUT_OFF: &str = "the file is cut off";
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let (version, length) = word(4).zip(word(8)).ok_or(CUT_OFF)?;
    if version != 2 {
        return Err(format!("it is GLB of version {version}; export it again as glTF 2.0"));
    }
    let bytes = bytes.get(..length).ok_or(CUT_OFF)?;
    let chunk = |at: usize| bytes.get(at + 8..)?.get(..word(at)?);
    let text = chunk(12).ok_or(CUT_OFF)?;
    let second = 20 + text.len();
    let is_binary = bytes.get(second + 4..second + 8) == Some(b"BIN\0");
    Ok((text, if is_binary { chunk(second).ok_or(CUT_OFF)? } else { &[] }))
}
