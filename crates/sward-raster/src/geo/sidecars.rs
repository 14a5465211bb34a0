//! The files that GIS tools put beside an image.

use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::{Description, Grid, Place, System, number, wkt, xml};
use crate::{Header, Input, Source, printable};

/// Histograms make an `.aux.xml` file long, but never this long.
const MAX_TEXT_BYTES: u64 = 64 << 20;

#[derive(Debug, Default)]
pub(crate) struct Sidecars {
    /// Every one that was found.
    pub files: Vec<PathBuf>,
    /// About those that could not be used.
    pub notes: Vec<String>,
    /// From `NAME.EXT.aux.xml`, where GDAL puts what it cannot write into the image. It wins over the image.
    pub aux: Description,
    /// From a world file such as `NAME.tfw`.
    world: Option<Grid>,
    /// From `NAME.prj`.
    projection: Option<System>,
    /// `NAME.EXT.msk`, a TIFF that is zero where the image has no data.
    pub mask: Option<Input>,
}

impl Sidecars {
    /// Looks for what goes with the format of the image at `path`, and what its own `header` leaves unsaid.
    pub fn find(source: &dyn Source, path: &Path, header: &Header) -> Self {
        let mut found = Self::default();
        if !matches!(header.format, "TIFF" | "GeoTIFF" | "ASCII grid") && !is_picture(header) {
            return found;
        }
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        // Old tools write all names in capitals.
        let spellings = |suffix: &str| {
            let capitals = extension.chars().any(char::is_uppercase).then(|| suffix.to_uppercase());
            std::iter::once(suffix.to_lowercase()).chain(capitals)
        };
        let added = |suffix| spellings(suffix).map(|suffix| path.with_added_extension(suffix));
        let instead = |suffix: &str| spellings(suffix).map(|suffix| path.with_extension(suffix));

        found.aux = found.read(source, added("aux.xml"), xml::aux_file).unwrap_or_default();
        found.notes.extend(unused_values(&found.aux, header));
        found.mask = found.open(source, added("msk"));
        let has_grid = header.place.grid.or(found.aux.place.grid).is_some();
        if !has_grid {
            let ends: String = extension.chars().take(1).chain(extension.chars().next_back()).collect();
            let suffixes = [format!("{ends}w"), format!("{extension}w"), "wld".into()];
            found.world = found.read(source, suffixes.iter().flat_map(|suffix| instead(suffix)), world_file);
        }
        let has_system = header.place.system.is_some() || found.aux.place.system.is_some();
        if !has_system && (has_grid || found.world.is_some()) {
            found.projection = found.read(source, instead("prj"), wkt::system);
        }
        found
    }

    /// Where an image lies, given what it says itself.
    pub fn place(&self, own: Place) -> Place {
        Place {
            grid: self.aux.place.grid.or(own.grid).or(self.world),
            system: self.aux.place.system.clone().or(own.system).or(self.projection.clone()),
        }
    }

    /// The first of `paths` that exists.
    fn open(&mut self, source: &dyn Source, paths: impl Iterator<Item = PathBuf>) -> Option<Input> {
        for path in paths {
            match source.open(&path) {
                Ok(input) => {
                    self.files.push(path);
                    return Some(input);
                }
                Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::InvalidFilename) => {}
                Err(error) => self.notes.push(unused(&path, error)),
            }
        }
        None
    }

    fn read<T>(
        &mut self,
        source: &dyn Source,
        paths: impl Iterator<Item = PathBuf>,
        parse: fn(&str) -> Option<T>,
    ) -> Option<T> {
        let input = self.open(source, paths)?;
        let mut bytes = Vec::new();
        let parsed = match input.text().and_then(|text| text.take(MAX_TEXT_BYTES).read_to_end(&mut bytes)) {
            Ok(_) => parse(&String::from_utf8_lossy(&bytes))
                .ok_or("it is damaged, or not in the usual form".into()),
            Err(error) => Err(error.to_string()),
        };
        parsed.map_err(|cause| self.notes.push(unused(&input.path, cause))).ok()
    }
}

/// Whether the image is of a format that knows nothing of maps, but that GIS tools write.
pub(crate) fn is_picture(header: &Header) -> bool {
    matches!(header.format, "PNG" | "JPEG" | "BMP" | "WebP")
}

/// A note if a picture's `.aux.xml` says what its values stand for. Its decoder expands palettes and small depths, so
/// those values are not the ones that we get.
fn unused_values(aux: &Description, header: &Header) -> Option<String> {
    let mut bands = aux.bands.values().filter(|_| is_picture(header));
    let what =
        if bands.clone().any(|band| band.scale.unwrap_or(1.0) != 1.0 || band.offset.unwrap_or(0.0) != 0.0) {
            "scale and offset"
        } else if bands.any(|band| band.no_data.is_some()) {
            "no-data value"
        } else {
            return None;
        };
    Some(format!(
        "sward does not use the {what} in the .aux.xml file of a {}; `gdal_translate` makes a TIFF that keeps such facts",
        header.format
    ))
}

/// The note about a file beside an image that could not be read.
pub(crate) fn unused(path: &Path, cause: impl std::fmt::Display) -> String {
    printable(&format!("{} beside it was not used: {cause}", path.file_name().unwrap_or_default().display()))
}

/// Six numbers, of which the last two are the centre of the first pixel.
fn world_file(text: &str) -> Option<Grid> {
    let words = text.split_whitespace().take(6);
    let numbers: Vec<f64> = words.map(|word| number(&word.replace(',', "."))).collect::<Option<_>>()?;
    let [column_east, column_north, row_east, row_north, east, north] = numbers[..] else { return None };
    Grid::through([0.5; 2], [east, north], [column_east, column_north], [row_east, row_north])
}
