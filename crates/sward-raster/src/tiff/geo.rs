//! What a GeoTIFF's keys say about its units.

use std::io::{Read, Seek};

use tiff::decoder::Decoder;
use tiff::tags::Tag;

use super::epsg;
use crate::spacing::EQUATORIAL_RADIUS;
use crate::{Header, Spacing};

const MODEL_TYPE: u16 = 1024;
const PROJECTION: u16 = 3072;
const LINEAR_UNITS: u16 = 3076;
const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNITS: u16 = 4099;
const GEOGRAPHIC_MODEL: u16 = 2;
const WEB_MERCATOR: u16 = 3857;
const GDAL_METADATA: u16 = 42112;

/// Fills in the units of a GeoTIFF. Any other TIFF is left as it is.
pub(super) fn describe<R: Read + Seek>(decoder: &mut Decoder<R>, header: &mut Header) {
    let mut doubles = |tag| decoder.get_tag_f64_vec(tag).unwrap_or_default();
    let scale = doubles(Tag::ModelPixelScaleTag);
    let tie = doubles(Tag::ModelTiepointTag);
    let matrix = doubles(Tag::ModelTransformationTag);
    let keys = decoder.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
    if scale.is_empty() && tie.is_empty() && matrix.is_empty() && keys.is_empty() {
        return;
    }
    header.format = "GeoTIFF";
    let key =
        |id| keys.as_chunks::<4>().0.iter().skip(1).find(|key| key[0] == id && key[1] == 0).map(|key| key[3]);

    let metadata = decoder.get_tag_ascii_string(Tag::Unknown(GDAL_METADATA)).unwrap_or_default();
    let number =
        |role| gdal_item(&metadata, role).and_then(|text| text.parse().ok()).filter(|n: &f64| n.is_finite());
    let named_unit = gdal_item(&metadata, "unittype").map(str::to_ascii_lowercase);
    let system = key(VERTICAL_SYSTEM).filter(|&code| code != 0);
    let height_unit = (key(VERTICAL_UNITS).and_then(epsg::unit))
        .or(match named_unit.as_deref() {
            Some("m" | "metre" | "metres" | "meter" | "meters") => Some(1.0),
            Some("ft" | "foot" | "feet") => Some(epsg::FOOT),
            Some("us survey foot" | "ftus" | "us-ft") => Some(epsg::US_FOOT),
            _ => None,
        })
        .or(system.and_then(epsg::height_unit));
    let unit = height_unit.unwrap_or(1.0);
    header.metres = Some([number("scale").unwrap_or(1.0) * unit, number("offset").unwrap_or(0.0) * unit]);
    let linear_unit = key(LINEAR_UNITS).map_or(key(PROJECTION).and_then(epsg::map_unit), epsg::unit);
    let doubt = if height_unit.is_some() {
        None
    } else if let Some(code) = key(VERTICAL_UNITS).or(system) {
        Some(format!("sward does not know the unit of its heights, EPSG:{code}"))
    } else {
        (key(LINEAR_UNITS).is_some() && linear_unit != Some(1.0) && named_unit.is_none())
            .then(|| "its map units are not metres and it does not name the unit of its values".into())
    };
    header.notes.extend(
        doubt.map(|doubt| format!("{doubt}; heights are taken as metres unless `height_range` is given")),
    );

    // The step of a sample in map units, and the northing of the middle row.
    let half = header.size[1] as f64 / 2.0;
    let (step, southward, middle) = match (scale.as_slice(), tie.as_slice(), matrix.as_slice()) {
        (&[x, z, ..], &[_, row, _, _, north, ..], _) => {
            ([x.abs(), z.abs()], z > 0.0, north - (half - row) * z)
        }
        (&[x, z, ..], _, _) => ([x.abs(), z.abs()], z > 0.0, f64::NAN),
        (_, _, &[a, b, _, _, c, d, _, north, ..]) => ([a.hypot(c), b.hypot(d)], d < 0.0, north + half * d),
        _ => return,
    };
    if !southward {
        header.notes.push("its first row is the southernmost; `flip = \"rows\"` puts north at row 0".into());
    }
    header.spacing = match key(MODEL_TYPE) {
        Some(GEOGRAPHIC_MODEL) => Some(Spacing::from_degrees(step, middle)),
        Some(_) if key(PROJECTION) == Some(WEB_MERCATOR) => {
            let latitude = (middle / EQUATORIAL_RADIUS).sinh().atan();
            Some(Spacing {
                metres: step.map(|s| s * latitude.cos()),
                latitude: Some(latitude.to_degrees()),
                unit_unknown: false,
            })
        }
        // With no model named, a step this small is more likely degrees than millimetres.
        None if key(LINEAR_UNITS).is_none() && step[0] < 0.01 => None,
        _ => Some(Spacing {
            metres: step.map(|s| s * linear_unit.unwrap_or(1.0)),
            latitude: None,
            unit_unknown: linear_unit.is_none(),
        }),
    }
    .filter(Spacing::is_usable);
}

/// The text of the first `<Item … role="ROLE">` in GDAL's metadata.
fn gdal_item<'a>(metadata: &'a str, role: &str) -> Option<&'a str> {
    let (_, after) = metadata.split_once(&format!("role=\"{role}\""))?;
    Some(after.split_once('>')?.1.split_once('<')?.0.trim())
}
