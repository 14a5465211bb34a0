//! How far apart a GIS file says that its samples are.

/// WGS 84.
pub(crate) const EQUATORIAL_RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_99;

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
}

impl Spacing {
    pub(crate) fn from_degrees([x, z]: [f64; 2], latitude: f64) -> Self {
        let (sin, cos) = latitude.to_radians().sin_cos();
        let flattening = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
        let east = EQUATORIAL_RADIUS / flattening.sqrt() * cos;
        let north = EQUATORIAL_RADIUS * (1.0 - ECCENTRICITY_SQUARED) / flattening.powf(1.5);
        Self {
            metres: [x.to_radians() * east, z.to_radians() * north],
            latitude: Some(latitude),
            unit_unknown: false,
        }
    }

    pub(crate) fn is_usable(&self) -> bool {
        self.metres.iter().all(|metres| metres.is_finite() && *metres > 0.0)
    }
}
