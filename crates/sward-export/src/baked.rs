//! The `.sward` format, whose bytes `sward-baked` lays out.

use std::io::{self, Write};

use sward_baked::{BakedHeader, BakedVariety, BakedWriter};
use sward_runtime::{Batch, Variety};

use super::{Encoder, Source};

/// A variety's entry in a `.sward` file's header. The formats with meshes carry the same entry.
pub fn settings_of(variety: &Variety) -> BakedVariety {
    let mut settings = BakedVariety::new(&variety.name);
    settings.lod = variety.lod.clone();
    settings.cull = variety.cull;
    settings.bounds = variety.bounds;
    settings.bounds_padding = variety.bounds_padding;
    settings.essential = variety.essential;
    settings.color = variety.color;
    settings.ground_tint = variety.ground_tint;
    settings.impostor = variety.impostor;
    settings.user = variety.user.clone();
    settings
}

pub fn start(source: &Source, out: &mut dyn Write) -> io::Result<BakedWriter> {
    let flora = source.scene.world.flora();
    let mut header = BakedHeader::new(flora.seed, flora.varieties().map(settings_of).collect());
    let region = source.settings.region.as_ref();
    header.region = region.map(|region| [region.min[0], region.min[1], region.max[0], region.max[1]]);
    BakedWriter::start(out, &header)
}

impl Encoder for BakedWriter {
    fn batch(&mut self, _: &Source, out: &mut dyn Write, variety: usize, batch: &Batch) -> io::Result<()> {
        BakedWriter::batch(
            self,
            out,
            variety,
            batch.origin(),
            batch.id_base(),
            batch.instances(),
            batch.tree(),
        )
    }

    fn finish(&mut self, _: &Source, out: &mut dyn Write) -> io::Result<()> {
        BakedWriter::finish(self, out)
    }
}
