use std::path::Path;

use super::side_files::TextureFiles;
use super::source::Source;
use super::{ExportError, ExportSettings, SideFile, glb, usda};
use sward_scene::Scene;

/// A kind of output file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Batches with their trees, for [`BakedReader`](sward_baked::BakedReader).
    Sward,
    /// A table with one row for each plant.
    Csv,
    /// Binary glTF with `EXT_mesh_gpu_instancing`.
    Glb,
    /// USD text with a `PointInstancer` for each variety.
    Usda,
    /// A Godot 4 scene with a `MultiMeshInstance3D` for each batch.
    Tscn,
    /// A map: the shaded terrain from above, the plants by variety, and a legend.
    Png,
}

impl Format {
    const ALL: [Self; 6] = [Self::Sward, Self::Csv, Self::Glb, Self::Usda, Self::Tscn, Self::Png];

    /// The format that a path's extension names, in any letter case.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self, ExportError> {
        let extension = path.as_ref().extension().unwrap_or_default();
        let named = |format: &Self| extension.eq_ignore_ascii_case(format.extension());
        Self::ALL.into_iter().find(named).ok_or(ExportError::UnknownFormat)
    }

    /// Its extension, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Sward => "sward",
            Self::Csv => "csv",
            Self::Glb => "glb",
            Self::Usda => "usda",
            Self::Tscn => "tscn",
            Self::Png => "png",
        }
    }

    /// Whether it holds the varieties' meshes, and can hold the ground's.
    pub fn carries_meshes(self) -> bool {
        matches!(self, Self::Glb | Self::Usda | Self::Tscn)
    }

    /// The files that an export with these settings names, and that must be written into its folder.
    ///
    /// Only a `.usda` has any, and only with [`ExportSettings::file_stem`].
    ///
    /// ```no_run
    /// use sward_export::{ExportSettings, Format};
    /// use sward_scene::{AtomicFile, Scene};
    ///
    /// let scene = Scene::load("scene.toml")?;
    /// let mut settings = ExportSettings::default();
    /// settings.file_stem = Some("plants".into());
    /// for side_file in Format::Usda.side_files(&scene, &settings) {
    ///     let mut file = AtomicFile::create(side_file.name())?;
    ///     side_file.write(&mut file)?;
    ///     file.commit()?;
    /// }
    /// // Then give the same settings to the `Exporter` of `plants.usda`.
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn side_files(self, scene: &Scene, settings: &ExportSettings) -> Vec<SideFile> {
        match self {
            Self::Usda => TextureFiles::new(&Source::new(scene, settings)).files,
            Self::Sward | Self::Csv | Self::Glb | Self::Tscn | Self::Png => Vec::new(),
        }
    }

    /// Fails if an export would pass this format's ceiling.
    ///
    /// `expected` is the number of plants of each variety, as `World::estimate` gives it.
    pub fn check_size(
        self,
        scene: &Scene,
        settings: &ExportSettings,
        expected: &[f64],
    ) -> Result<(), ExportError> {
        let (unit, most, needed) = match self {
            Self::Glb => (
                "bytes",
                sward_gltf::MAX_GLB_BYTES,
                glb::expected_bytes(&Source::new(scene, settings), expected),
            ),
            Self::Usda => (
                "plants of one variety",
                usda::MAX_PLANTS,
                expected.iter().copied().fold(0.0, f64::max) as u64,
            ),
            Self::Sward | Self::Csv | Self::Tscn | Self::Png => return Ok(()),
        };
        if needed > most {
            return Err(ExportError::TooLarge { format: self, unit, most, needed });
        }
        Ok(())
    }
}
