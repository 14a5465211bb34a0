//! OpenEXR, a block at a time. The image is the display window; what the data leaves of it is no data.

use exr::block::reader::ChunksReader;
use exr::math::Vec2;
use exr::meta::attribute::SampleType;
use exr::prelude::f16;

use crate::{Decoder, Depth, Header, Input, RasterError, Result, Run, Samples, Sink};

/// One part of a file, which has its own channels and data window.
struct Part {
    first_channel: usize,
    channels: usize,
    /// Of the data window, from the corner of the display window.
    offset: [i64; 2],
    covers_image: bool,
}

pub(crate) fn open(input: &Input) -> Result<Decoder> {
    let reader = exr::block::read(input.reader()?, false)?;
    let first = reader.headers().first().ok_or_else(|| RasterError::damaged("EXR", "it has no image"))?;
    let window = first.shared_attributes.display_window;
    let size = [window.size.0, window.size.1];
    let mut header = Header::new("EXR", size, Depth::Float(16), 0)?;
    let mut parts = Vec::new();
    for part in reader.headers() {
        if part.deep || part.channels.list.iter().any(|channel| channel.sampling != Vec2(1, 1)) {
            return Err(RasterError("sward cannot read an EXR with deep or subsampled channels".into()));
        }
        let data = part.data_window();
        Header::new("EXR", [data.size.0, data.size.1], header.depth, 0)?.check_against(input.len, 1 << 16)?;
        let offset = [
            i64::from(data.position.0) - i64::from(window.position.0),
            i64::from(data.position.1) - i64::from(window.position.1),
        ];
        let covers_image = window.size.0 as i64 <= offset[0] + data.size.0 as i64
            && window.size.1 as i64 <= offset[1] + data.size.1 as i64
            && offset.iter().all(|&offset| offset <= 0);
        if data != window && header.notes.is_empty() {
            header.notes.push(format!(
                "its data window of {} × {} is not its display window of {} × {}, which is the one used",
                data.size.0, data.size.1, size[0], size[1]
            ));
        }
        let channels = part.channels.list.len();
        parts.push(Part { first_channel: header.channels.len(), channels, offset, covers_image });
        let prefix = part.own_attributes.layer_name.as_ref().filter(|_| reader.headers().len() > 1);
        for channel in &part.channels.list {
            let name = &channel.name;
            header
                .channels
                .push(prefix.map_or_else(|| name.to_string(), |prefix| format!("{prefix}.{name}")));
            if channel.sample_type != SampleType::F16 {
                header.depth = Depth::Float(32);
            }
        }
    }

    let decode = move |sink: Sink<'_>| {
        let mut floats = Vec::new();
        for part in parts.iter().filter(|part| !part.covers_image) {
            floats.resize(size[0] * part.channels, f32::NAN);
            for y in 0..size[1] {
                let run = Run::row(y, part.channels, Samples::F32(&floats));
                sink(Run { first_channel: part.first_channel, ..run });
            }
        }
        let finest = reader.filter_chunks(false, |_, _, block| block.level == Vec2(0, 0))?;
        Ok(finest.decompress_sequential(false, |meta, block| {
            let (part, channels) = (&parts[block.index.layer], &meta.headers[block.index.layer].channels);
            for line in block.lines(channels) {
                let x = part.offset[0] + line.location.position.0 as i64;
                let y = part.offset[1] + line.location.position.1 as i64;
                let (from, to) = (x.max(0), (x + line.location.sample_count as i64).min(size[0] as i64));
                if from >= to || !(0..size[1] as i64).contains(&y) || block.index.level != Vec2(0, 0) {
                    continue;
                }
                to_floats(line.value, channels.list[line.location.channel].sample_type, &mut floats);
                sink(Run {
                    at: [from as usize, y as usize],
                    first_channel: part.first_channel + line.location.channel,
                    channels: 1,
                    samples: Samples::F32(&floats[(from - x) as usize..(to - x) as usize]),
                });
            }
            Ok(())
        })?)
    };
    Ok(Decoder { header, decode: Box::new(decode) })
}

fn to_floats(bytes: &[u8], kind: SampleType, out: &mut Vec<f32>) {
    out.clear();
    match kind {
        SampleType::F16 => out.extend(bytes.as_chunks().0.iter().map(|&b| f16::from_ne_bytes(b).to_f32())),
        SampleType::F32 => out.extend(bytes.as_chunks().0.iter().map(|&b| f32::from_ne_bytes(b))),
        SampleType::U32 => out.extend(bytes.as_chunks().0.iter().map(|&b| u32::from_ne_bytes(b) as f32)),
    }
}

impl From<exr::error::Error> for RasterError {
    fn from(error: exr::error::Error) -> Self {
        match error {
            exr::error::Error::Io(error) => error.into(),
            exr::error::Error::NotSupported(what) => {
                Self(format!("sward cannot read this kind of EXR: {what}"))
            }
            other => Self::damaged("EXR", other),
        }
    }
}
