//! Writes a scene's baked plants as `.sward`, CSV, binary glTF, USD, a Godot scene or a map.
//!
//! An [`Exporter`] takes the batches of a bake as they come, and writes them in one [`Format`].
//! `docs/formats.md` in the repository says what each format holds.
//!
//! ```
//! use sward_export::{ExportSettings, Exporter, Format};
//! use sward_runtime::{Flora, GrassType, Layout, Rect, Terrain, Variety, World};
//! use sward_scene::Scene;
//!
//! let terrain = Terrain::flat(Layout::new(Default::default())?, Rect::new([0, 0], [10, 10]), 0.0)?;
//! let meadow = GrassType::new("meadow").with_variety(Variety::new("tuft"));
//! let scene = Scene::new(World::new(terrain, Flora::new(7).with_grass(meadow))?, Default::default());
//!
//! let mut exporter = Exporter::new(Format::Csv, &scene, &ExportSettings::default(), Vec::new())?;
//! let mut plants = 0;
//! for batch in scene.world.bake(&Default::default())? {
//!     let batch = batch?;
//!     plants += batch.instances().len();
//!     exporter.write(&batch)?;
//! }
//! let csv = String::from_utf8(exporter.finish()?)?;
//! // A header, and a row for each plant.
//! assert_eq!(csv.lines().count(), 1 + plants);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod baked;
mod color;
mod csv;
mod error;
mod format;
mod glb;
mod ground;
mod map;
mod shapes;
mod side_files;
mod source;
mod spool;
mod text;
mod tscn;
mod usda;

use std::collections::BTreeSet;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use sward_gltf::{GlbTooLarge, MAX_GLB_BYTES};
use sward_runtime::{Batch, Region};
use sward_scene::Scene;

pub use error::ExportError;
pub use format::Format;
pub use side_files::SideFile;
use source::Source;
use text::grouped;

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
    /// The output's file name without its folder and extension, as `plants` for `out/plants.usda`.
    ///
    /// With it, a `.usda` names its textures as [side files](Format::side_files), which the caller must write.
    /// Without it, the file stands alone and has no textures.
    pub file_stem: Option<String>,
    /// The names of the varieties that the bake grows, if not all. The others' meshes and textures are left out, and
    /// their batches are refused. A `.sward` file still lists them, so that each variety keeps its index.
    pub varieties: Option<BTreeSet<String>>,
}

/// Writes batches to one output, as they come. Its memory does not grow with their plants.
///
/// ```no_run
/// use sward_export::{ExportSettings, Exporter, Format};
/// use sward_scene::{AtomicFile, Scene};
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
    /// A format that shows the meshes' textures decodes them here, and fails if they are damaged or too large.
    ///
    /// Call [`Format::check_size`] first to learn of a format's ceiling before any work is done.
    pub fn new(
        format: Format,
        scene: &'a Scene,
        settings: &ExportSettings,
        out: W,
    ) -> Result<Self, ExportError> {
        let source = Source::new(scene, settings);
        if format.carries_meshes() {
            sward_mesh::decode_textures(source.chosen_meshes())?;
        } else if format == Format::Png {
            // A variety's colour on a map depends on those before it, chosen or not.
            sward_mesh::decode_textures(source.meshes_of(0..source.varieties.len()))?;
        }
        // Large enough to gather small batches, and small enough that large ones bypass it uncopied.
        let mut out = BufWriter::with_capacity(32 << 10, out);
        let encoder: Box<dyn Encoder + Send> = match format {
            Format::Sward => Box::new(baked::start(&source, &mut out)?),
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
            self.encoder.batch(&self.source, &mut self.out, variety, batch).map_err(explain)?;
        }
        Ok(())
    }

    /// Completes the output and hands it back. Until this succeeds, the output is not a valid file.
    pub fn finish(mut self) -> Result<W, ExportError> {
        self.encoder.finish(&self.source, &mut self.out).map_err(explain)?;
        self.out.flush()?;
        Ok(self.out.into_inner().map_err(io::IntoInnerError::into_error)?)
    }
}

/// Gives a `.glb` that outgrows its estimate the same advice as one that is refused beforehand.
fn explain(error: io::Error) -> io::Error {
    match error.downcast::<GlbTooLarge>() {
        Ok(GlbTooLarge { needed, .. }) => {
            let cause =
                ExportError::TooLarge { format: Format::Glb, unit: "bytes", most: MAX_GLB_BYTES, needed };
            io::Error::new(io::ErrorKind::FileTooLarge, cause)
        }
        Err(other) => other,
    }
}
