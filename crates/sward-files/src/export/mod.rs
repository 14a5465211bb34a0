//! Writing a bake's batches in each output format.

mod color;
mod csv;
mod error;
mod format;
mod glb;
mod ground;
mod map;
mod source;
mod spool;
mod text;
mod tscn;
mod usda;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use sward_runtime::{Batch, Region};

pub use error::ExportError;
pub use format::Format;
pub(crate) use glb::write_mesh;
use source::Source;
use text::grouped;

use crate::Scene;
use crate::baked::{BakedHeader, BakedWriter};

/// What an export holds besides the batches.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExportSettings {
    /// The region that the batches were baked from. It bounds the map and the ground.
    pub region: Option<Region>,
    /// Adds the ground as meshes, in the formats that [carry meshes](Format::carries_meshes).
    pub with_terrain: bool,
    /// Where `.glb` and `.usda` keep a nameless scratch file, about as large as the output. Default: the
    /// system's temporary folder.
    pub scratch_folder: Option<PathBuf>,
}

/// Writes batches to one output, as they come. Its memory does not grow with their plants.
///
/// ```no_run
/// use sward_files::{AtomicFile, ExportSettings, Exporter, Format, Scene};
///
/// let scene = Scene::load("scene.toml")?;
/// let file = AtomicFile::create("plants.glb")?;
/// let mut exporter = Exporter::new(Format::Glb, &scene, &ExportSettings::default(), file)?;
/// for batch in scene.world.bake(&Default::default())? {
///     exporter.write(&batch?)?;
/// }
/// exporter.finish()?.commit()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Exporter<'a, W: Write> {
    source: Source<'a>,
    encoder: Box<dyn Encoder + Send>,
    out: BufWriter<W>,
}

/// One format's way of writing batches.
trait Encoder {
    /// Takes a batch that is not empty. `variety` indexes the source's varieties.
    fn batch(
        &mut self,
        source: &Source,
        out: &mut dyn Write,
        variety: usize,
        batch: &Batch,
    ) -> io::Result<()>;

    fn finish(&mut self, source: &Source, out: &mut dyn Write) -> io::Result<()>;
}

impl<'a, W: Write> Exporter<'a, W> {
    /// Starts an export of `scene`. `out` needs no buffer of its own.
    ///
    /// Call [`Format::check_size`] first to learn of a format's ceiling before any work is done.
    pub fn new(
        format: Format,
        scene: &'a Scene,
        settings: &ExportSettings,
        out: W,
    ) -> Result<Self, ExportError> {
        let source = Source::new(scene, settings);
        // Large enough to gather small batches, and small enough that large ones bypass it uncopied.
        let mut out = BufWriter::with_capacity(32 << 10, out);
        let encoder: Box<dyn Encoder + Send> = match format {
            Format::Sward => {
                let region = settings.region.as_ref().map(|r| [r.min[0], r.min[1], r.max[0], r.max[1]]);
                Box::new(BakedWriter::start(&mut out, &BakedHeader::new(scene.world.flora(), region))?)
            }
            Format::Csv => Box::new(csv::Csv::start(&mut out)?),
            Format::Glb => Box::new(glb::Glb::start(&source)?),
            Format::Usda => Box::new(usda::Usda::start(&source)?),
            Format::Tscn => Box::new(tscn::Tscn::start(&source, &mut out)?),
            Format::Png => Box::new(map::Map::start(&source)?),
        };
        Ok(Self { source, encoder, out })
    }

    /// Adds a batch that was built from the scene.
    pub fn write(&mut self, batch: &Batch) -> Result<(), ExportError> {
        let variety = self.source.variety_index(&batch.variety().name)?;
        if !batch.instances().is_empty() {
            self.encoder.batch(&self.source, &mut self.out, variety, batch)?;
        }
        Ok(())
    }

    /// Completes the output and hands it back. Until this succeeds, the output is not a valid file.
    pub fn finish(mut self) -> Result<W, ExportError> {
        self.encoder.finish(&self.source, &mut self.out)?;
        self.out.flush()?;
        Ok(self.out.into_inner().map_err(io::IntoInnerError::into_error)?)
    }
}

impl Encoder for BakedWriter {
    fn batch(&mut self, _: &Source, out: &mut dyn Write, variety: usize, batch: &Batch) -> io::Result<()> {
        BakedWriter::batch(self, out, variety, batch)
    }

    fn finish(&mut self, _: &Source, out: &mut dyn Write) -> io::Result<()> {
        BakedWriter::finish(self, out)
    }
}
