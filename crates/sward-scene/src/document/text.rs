//! A scene file's text, however an editor saved it.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::SceneError;

const MAX_BYTES: u64 = 64 << 20;

pub struct Text {
    /// As written, with `\n` between lines.
    pub text: String,
    pub crlf: bool,
    pub note: Option<String>,
}

impl Text {
    pub fn read(path: &Path) -> Result<Self, SceneError> {
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| SceneError::new(path, format_args!("cannot read the scene: {error}")))?;
        Self::decode(&bytes).map_err(|cause| SceneError::new(path, cause))
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, &'static str> {
        const NOT_TEXT: &str =
            "this is not a scene, which is a text file; `sward init` starts one from a heightmap";
        if bytes.len() as u64 > MAX_BYTES {
            return Err("this is not a scene, or it is past the limit of 64 MiB");
        }
        let utf16 = |encoding: &'static Encoding| {
            encoding.decode_without_bom_handling_and_without_replacement(bytes).ok_or(NOT_TEXT)
        };
        let mut note = None;
        // Without a byte-order mark, UTF-16 shows by the zero byte in a scene's first character.
        let text = match bytes {
            [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => utf16(UTF_16LE)?,
            [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => utf16(UTF_16BE)?,
            _ => str::from_utf8(bytes).map(Cow::from).unwrap_or_else(|_| {
                note = Some("the scene is not UTF-8, so it was read as Windows-1252".into());
                WINDOWS_1252.decode_without_bom_handling(bytes).0
            }),
        };
        if text.contains('\0') {
            return Err(NOT_TEXT);
        }
        Ok(Self { note, ..Self::of(&text) })
    }

    pub fn of(text: &str) -> Self {
        let crlf = text.contains("\r\n");
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Self { text, crlf, note: None }
    }
}
