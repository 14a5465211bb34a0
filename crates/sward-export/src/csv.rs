use std::io::{self, Write};

use sward_runtime::Batch;

use super::text::{push_fixed, push_integer};
use super::{Encoder, Source};

/// Rows to a write: enough to make writes large, few enough to stay in the cache.
const ROWS_AT_ONCE: usize = 2048;

pub struct Csv {
    text: Vec<u8>,
}

impl Csv {
    pub fn start(out: &mut dyn Write) -> io::Result<Self> {
        out.write_all(b"variety,id,x,y,z,qx,qy,qz,qw,sx,sy,sz\n")?;
        Ok(Self { text: Vec::new() })
    }
}

impl Encoder for Csv {
    fn batch(&mut self, _: &Source, out: &mut dyn Write, _: usize, batch: &Batch) -> io::Result<()> {
        let name = field(&batch.variety().name) + ",";
        let text = &mut self.text;
        for instances in batch.instances().chunks(ROWS_AT_ONCE) {
            text.clear();
            for instance in instances {
                text.extend_from_slice(name.as_bytes());
                push_integer(text, batch.plant_id(instance));
                for metres in batch.position(instance) {
                    text.push(b',');
                    push_fixed::<4>(text, metres);
                }
                for value in instance.quaternion().into_iter().chain(instance.scales()) {
                    text.push(b',');
                    push_fixed::<6>(text, value.into());
                }
                text.push(b'\n');
            }
            out.write_all(text)?;
        }
        Ok(())
    }

    fn finish(&mut self, _: &Source, _: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}

/// A name as an RFC 4180 field that no spreadsheet takes for a formula.
///
/// A name that already starts with an apostrophe gets another, so that removing one always gives it back.
fn field(name: &str) -> String {
    let guarded = name.starts_with(['\t', '\r', '\'']) || name.trim_start().starts_with(['=', '+', '-', '@']);
    let text = if guarded { format!("'{name}") } else { name.to_owned() };
    // Spreadsheets in many languages split at semicolons and tabs too.
    if text.contains(['"', ',', ';', '\t', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}
