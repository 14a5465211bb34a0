//! How far apart a GIS file says that its samples are.

use super::{Map, Place};

/// WGS 84.
pub(super) const EQUATORIAL_RADIUS: f64 = 6_378_137.0;
pub(super) const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_99;

/// The distance between samples on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spacing {
    /// Along a row, and along a column.
    pub metres: [f64; 2],
    /// Where `metres` holds, if the file's grid is in degrees or otherwise varies with latitude.
    pub latitude: Option<f64>,
    /// Whether `metres` is in the map's own unit, which the file does not name.
    pub unit_unknown: bool,
    /// Whether `metres` is measured on a world map whose scale is far from true, and could not be worked out.
    pub distorted: bool,
}

impl Spacing {
    /// In the middle of an image of this size.
    pub(crate) fn of(place: &Place, size: [usize; 2]) -> Option<Self> {
        let grid = place.grid?;
        let system = place.system.clone().unwrap_or_default();
        let unit = system.unit.unwrap_or(1.0);
        let step = [grid.column, grid.row].map(|[east, north]| east.hypot(north));
        let northing = grid.point(size.map(|side| side as f64 / 2.0)).map(|[_, north]| north);
        let on_map = Self {
            metres: step.map(|step| step * unit),
            latitude: None,
            unit_unknown: system.unit.is_none(),
            distorted: false,
        };
        let spacing = match (system.map, northing) {
            (Some(Map::Degrees), _) => Self::from_degrees(step, northing?),
            (Some(Map::Mercator(mercator)), Some(northing)) => {
                let [latitude, scale] = mercator.at(northing * unit);
                let metres = on_map.metres.map(|metres| metres * scale);
                Self { metres, latitude: Some(latitude), ..on_map }
            }
            (Some(Map::Mercator(_) | Map::Distorted), _) => Self { distorted: true, ..on_map },
            // With no map named, a step this small is more likely degrees than millimetres.
            (None, _) if step[0] < 0.01 => return None,
            (Some(Map::Regional) | None, _) => on_map,
        };
        Some(spacing).filter(Self::is_usable)
    }

    pub(crate) fn from_degrees([x, z]: [f64; 2], latitude: f64) -> Self {
        let (sin, cos) = latitude.to_radians().sin_cos();
        let flattening = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
        let east = EQUATORIAL_RADIUS / flattening.sqrt() * cos;
        let north = EQUATORIAL_RADIUS * (1.0 - ECCENTRICITY_SQUARED) / flattening.powf(1.5);
        Self {
            metres: [x.to_radians() * east, z.to_radians() * north],
            latitude: Some(latitude),
            unit_unknown: false,
            distorted: false,
        }
    }

    pub(crate) fn is_usable(&self) -> bool {
        self.metres.iter().all(|metres| metres.is_finite() && *metres > 0.0)
    }
}
