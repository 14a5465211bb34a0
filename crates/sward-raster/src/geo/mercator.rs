//! The scale of a Mercator map, which grows with latitude. The formulas are those of Snyder's "Map Projections: A
//! Working Manual", chapter 7.

use super::spacing::{ECCENTRICITY_SQUARED, EQUATORIAL_RADIUS};

/// Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mercator {
    pub radius: f64,
    pub eccentricity_squared: f64,
    pub scale_at_equator: f64,
    pub false_northing: f64,
}

impl Mercator {
    /// On the WGS 84 ellipsoid.
    pub const WORLD: Self = Self {
        radius: EQUATORIAL_RADIUS,
        eccentricity_squared: ECCENTRICITY_SQUARED,
        scale_at_equator: 1.0,
        false_northing: 0.0,
    };

    /// A sphere has an `inverse_flattening` of 0.
    pub fn on_ellipsoid(self, radius: f64, inverse_flattening: f64) -> Self {
        let flattening = if inverse_flattening > 1.0 { 1.0 / inverse_flattening } else { 0.0 };
        Self { radius, eccentricity_squared: flattening * (2.0 - flattening), ..self }
    }

    /// With a true scale at this latitude, in degrees.
    pub fn true_at(self, latitude: f64) -> Self {
        Self { scale_at_equator: self.parallel_radius(latitude.to_radians()), ..self }
    }

    /// As a share of the equator's.
    fn parallel_radius(&self, latitude: f64) -> f64 {
        latitude.cos() / (1.0 - self.eccentricity_squared * latitude.sin().powi(2)).sqrt()
    }

    /// The latitude in degrees at a northing, and the metres of ground in a metre of the map there.
    pub fn at(&self, northing: f64) -> [f64; 2] {
        let isometric = (northing - self.false_northing) / (self.radius * self.scale_at_equator);
        let eccentricity = self.eccentricity_squared.sqrt();
        // Each round gains more than two digits.
        let latitude = (0..8).fold(0.0_f64, |latitude, _| {
            (isometric + eccentricity * (eccentricity * latitude.sin()).atanh()).sinh().atan()
        });
        [latitude.to_degrees(), self.parallel_radius(latitude) / self.scale_at_equator]
    }
}
