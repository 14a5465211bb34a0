//! What a GeoTIFF's tags and keys say about its place and its bands.

use std::io::{Read, Seek};

use tiff::decoder::Decoder;
use tiff::tags::Tag;

use super::epsg;
use crate::geo::{Band, Grid, Map, Mercator, NOT_METRES, Place, System, wkt, xml};

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const CITATION: u16 = 1026;
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const SEMI_MAJOR_AXIS: u16 = 2057;
const SEMI_MINOR_AXIS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const PROJECTED_SYSTEM: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;
const CONVERSION: u16 = 3074;
const METHOD: u16 = 3075;
const LINEAR_UNITS: u16 = 3076;
const STANDARD_PARALLEL: u16 = 3078;
const ORIGIN_LATITUDE: u16 = 3081;
const FALSE_NORTHING: u16 = 3083;
const SCALE_AT_ORIGIN: u16 = 3092;
const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNITS: u16 = 4099;

const GEOGRAPHIC_MODEL: u16 = 2;
const PIXEL_IS_POINT: u16 = 2;
const USER_DEFINED: u16 = 32767;
const MERCATOR_METHOD: u16 = 7;
/// Equirectangular, Miller, Robinson, sinusoidal, Van der Grinten and cylindrical equal area.
const WORLD_METHODS: [u16; 6] = [17, 20, 23, 24, 25, 28];

/// The tags that hold text. They are read as bytes, since tools write them in any code page.
pub(super) struct Texts {
    pub keys: Vec<u8>,
    pub metadata: Vec<u8>,
    pub no_data: Vec<u8>,
}

pub(super) struct GeoTags {
    scale: Vec<f64>,
    tie: Vec<f64>,
    matrix: Vec<f64>,
    keys: Vec<u16>,
    doubles: Vec<f64>,
    texts: Texts,
}

impl GeoTags {
    pub fn read<R: Read + Seek>(decoder: &mut Decoder<R>, texts: Texts) -> Self {
        let keys = decoder.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
        let mut doubles = |tag| decoder.get_tag_f64_vec(tag).unwrap_or_default();
        Self {
            scale: doubles(Tag::ModelPixelScaleTag),
            tie: doubles(Tag::ModelTiepointTag),
            matrix: doubles(Tag::ModelTransformationTag),
            doubles: doubles(Tag::GeoDoubleParamsTag),
            keys,
            texts,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.scale.is_empty() && self.tie.is_empty() && self.matrix.is_empty() && self.keys.is_empty()
    }

    pub fn place(&self) -> Place {
        Place { grid: self.grid(), system: Some(self.system()).filter(|system| *system != System::default()) }
    }

    /// By the specification such a file starts in the south. GDAL takes the sign for a slip.
    pub fn has_negative_scale(&self) -> bool {
        self.scale.get(1).is_some_and(|&scale| scale < 0.0)
    }

    pub fn bands(&self, count: usize) -> Vec<Band> {
        let mut bands = xml::tiff_bands(&String::from_utf8_lossy(&self.texts.metadata), count);
        let no_data = String::from_utf8_lossy(&self.texts.no_data).trim().replace(',', ".").parse().ok();
        let unit = self.code(VERTICAL_UNITS).and_then(epsg::unit);
        for band in &mut bands {
            band.no_data = no_data;
            band.unit = unit.or(band.unit);
        }
        if let ([band], Some([scale, offset])) = (&mut bands[..], self.vertical_scale()) {
            band.scale = Some(scale);
            band.offset = Some(offset);
        }
        bands
    }

    /// With a vertical system, the scale and the offset are the third axis of the pixel scale and the tie point.
    fn vertical_scale(&self) -> Option<[f64; 2]> {
        // Writers of GeoTIFF 1.0 often name a unit of height, and repeat the step of the map in the third axis.
        let is_revised = self.keys.get(2).is_some_and(|&minor| minor > 0);
        self.entry(VERTICAL_SYSTEM).or(self.entry(VERTICAL_UNITS).filter(|_| is_revised))?;
        let (&[_, _, scale, ..], &[_, _, value, _, _, height, ..]) = (&self.scale[..], &self.tie[..]) else {
            return None;
        };
        let offset = height - value * scale;
        (scale.is_normal() && offset.is_finite() && [scale, offset] != [1.0, 0.0]).then_some([scale, offset])
    }

    fn grid(&self) -> Option<Grid> {
        let shift = if self.code(RASTER_TYPE) == Some(PIXEL_IS_POINT) { 0.5 } else { 0.0 };
        match (&self.scale[..], &self.tie[..], &self.matrix[..]) {
            (&[x, y, ..], &[column, row, _, east, north, ..], _) => {
                Grid::through([column + shift, row + shift], [east, north], [x, 0.0], [0.0, -y.abs()])
            }
            (&[x, y, ..], _, _) => Grid::new(None, [x, 0.0], [0.0, -y.abs()]),
            (_, _, &[a, b, _, east, c, d, _, north, ..]) => {
                Grid::through([shift; 2], [east, north], [a, c], [b, d])
            }
            _ => None,
        }
    }

    fn system(&self) -> System {
        let is_degrees = self.code(MODEL_TYPE) == Some(GEOGRAPHIC_MODEL);
        let code = self.code(if is_degrees { GEOGRAPHIC_SYSTEM } else { PROJECTED_SYSTEM });
        let code = code.filter(|&code| code != USER_DEFINED);
        // ESRI's tools put the whole system in a citation.
        let citations = [PROJECTED_CITATION, CITATION].map(|id| self.text(id).unwrap_or_default());
        let esri = citations.iter().find_map(|text| wkt::system(text.split_once("ESRI PE String =")?.1));
        let esri = esri.unwrap_or_default();
        let unit = self.code(LINEAR_UNITS).map_or(code.and_then(epsg::map_unit), epsg::unit).or(esri.unit);

        let map = match (code, self.code(METHOD)) {
            _ if is_degrees => Some(Map::Degrees),
            (Some(code), _) if epsg::map(code).is_some() => epsg::map(code),
            _ if esri.map.is_some() => esri.map,
            (_, Some(MERCATOR_METHOD)) => Some(Map::Mercator(self.mercator(unit.unwrap_or(1.0), &citations))),
            (_, Some(method)) if WORLD_METHODS.contains(&method) => Some(Map::Distorted),
            (_, Some(method)) if method != USER_DEFINED => Some(Map::Regional),
            _ => self.code(CONVERSION).and_then(epsg::conversion).or_else(|| {
                let is_named = self.code(MODEL_TYPE).or(self.code(LINEAR_UNITS)).is_some();
                is_named.then(|| wkt::map_named(&citations.concat()))
            }),
        };
        let vertical = self.code(VERTICAL_SYSTEM);
        let height_doubt = match self.code(VERTICAL_UNITS).or(vertical) {
            Some(code) => Some(format!("sward does not know the unit of its heights, EPSG:{code}")),
            None => (self.code(LINEAR_UNITS).is_some() && unit != Some(1.0)).then(|| NOT_METRES.into()),
        };
        let height_unit = vertical.and_then(epsg::height_unit).or(esri.height_unit);
        System { code: code.map(u32::from), map, unit, height_unit, height_doubt }
    }

    fn mercator(&self, unit: f64, citations: &[String]) -> Mercator {
        let mut mercator = Mercator::WORLD;
        if let Some(radius) = self.double(SEMI_MAJOR_AXIS) {
            let from_axes = self.double(SEMI_MINOR_AXIS).filter(|&minor| minor < radius);
            let from_axes = from_axes.map(|minor| radius / (radius - minor));
            mercator =
                mercator.on_ellipsoid(radius, self.double(INVERSE_FLATTENING).or(from_axes).unwrap_or(0.0));
        }
        if citations.iter().any(|text| text.contains("Pseudo") || text.contains("Web")) {
            mercator.eccentricity_squared = 0.0;
        }
        mercator.scale_at_equator = self.double(SCALE_AT_ORIGIN).unwrap_or(1.0);
        // Older GDAL gives the standard parallel as the latitude of the origin.
        let parallel = self.double(STANDARD_PARALLEL).or(self.double(ORIGIN_LATITUDE));
        if let Some(latitude) = parallel.filter(|&latitude| latitude != 0.0) {
            mercator = mercator.true_at(latitude);
        }
        mercator.false_northing = self.double(FALSE_NORTHING).unwrap_or(0.0) * unit;
        mercator
    }

    /// The tag that holds a key's value, how long that is, and where it starts. With no tag, the last is the value.
    fn entry(&self, id: u16) -> Option<[u16; 3]> {
        let &[_, tag, len, at] =
            self.keys.as_chunks().0.iter().skip(1).find(|key: &&[u16; 4]| key[0] == id)?;
        (tag != 0 || at != 0).then_some([tag, len, at])
    }

    fn code(&self, id: u16) -> Option<u16> {
        self.entry(id).filter(|&[tag, ..]| tag == 0).map(|[.., code]| code)
    }

    fn double(&self, id: u16) -> Option<f64> {
        let [.., at] = self.entry(id).filter(|&[tag, ..]| tag == Tag::GeoDoubleParamsTag.to_u16())?;
        self.doubles.get(usize::from(at)).copied().filter(|value| value.is_finite())
    }

    fn text(&self, id: u16) -> Option<String> {
        let [_, len, at] = self.entry(id).filter(|&[tag, ..]| tag == Tag::GeoAsciiParamsTag.to_u16())?;
        let rest = self.texts.keys.get(usize::from(at)..)?;
        Some(String::from_utf8_lossy(&rest[..rest.len().min(len.into())]).into())
    }
}
