//! What GIS tools say about an image: where it lies, and what its values stand for.

mod fit;
mod mercator;
pub(crate) mod sidecars;
mod spacing;
pub(crate) mod wkt;
pub(crate) mod xml;

use std::collections::BTreeMap;

pub use fit::Fit;
pub(crate) use mercator::Mercator;
pub(crate) use sidecars::Sidecars;
pub use spacing::Spacing;

use crate::Header;

pub(crate) const FOOT: f64 = 0.3048;
pub(crate) const US_FOOT: f64 = 1200.0 / 3937.0;

/// Where an image's pixels lie, in its map's units of east and north.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Grid {
    /// The outer corner of the first pixel.
    pub corner: Option<[f64; 2]>,
    /// From one column to the next.
    pub column: [f64; 2],
    /// From one row to the next.
    pub row: [f64; 2],
}

impl Grid {
    /// `None` unless its pixels have an area.
    pub fn new(corner: Option<[f64; 2]>, column: [f64; 2], row: [f64; 2]) -> Option<Self> {
        let corner = corner.filter(|corner| corner.iter().all(|value| value.is_finite()));
        Some(Self { corner, column, row }).filter(|grid| grid.signed_area().is_normal())
    }

    /// The grid in which the pixel coordinates `pixel` lie at `point`.
    pub fn through(pixel: [f64; 2], point: [f64; 2], column: [f64; 2], row: [f64; 2]) -> Option<Self> {
        let corner = [0, 1].map(|axis| point[axis] - pixel[0] * column[axis] - pixel[1] * row[axis]);
        Self::new(Some(corner), column, row)
    }

    fn signed_area(&self) -> f64 {
        self.column[0] * self.row[1] - self.column[1] * self.row[0]
    }

    /// The point at these pixel coordinates, in which the first pixel's centre is (0.5, 0.5).
    pub fn point(&self, [x, y]: [f64; 2]) -> Option<[f64; 2]> {
        self.corner.map(|corner| [0, 1].map(|axis| corner[axis] + x * self.column[axis] + y * self.row[axis]))
    }

    /// The inverse of [`Grid::point`].
    pub fn pixel(&self, point: [f64; 2]) -> Option<[f64; 2]> {
        let [east, north] = self.corner.map(|corner| [0, 1].map(|axis| point[axis] - corner[axis]))?;
        let scaled =
            [east * self.row[1] - north * self.row[0], north * self.column[0] - east * self.column[1]];
        Some(scaled.map(|value| value / self.signed_area()))
    }
}

/// How a map's coordinates relate to distances on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Map {
    Degrees,
    Mercator(Mercator),
    /// A world map whose scale is far from true, and which sward cannot work out.
    Distorted,
    /// A projection for one region, within which its scale is close to true.
    Regional,
}

/// A coordinate system, as far as it is known.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct System {
    /// The EPSG code of the map.
    pub code: Option<u32>,
    pub map: Option<Map>,
    /// The metres in a unit of the map.
    pub unit: Option<f64>,
    /// The metres in a unit of height.
    pub height_unit: Option<f64>,
    /// Why heights of no known unit may not be metres.
    pub height_doubt: Option<String>,
}

pub(crate) const NOT_METRES: &str =
    "its map units are not metres and it does not name the unit of its values";

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Place {
    pub grid: Option<Grid>,
    pub system: Option<System>,
}

/// What is said about the values of one band.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Band {
    pub scale: Option<f64>,
    pub offset: Option<f64>,
    /// In metres.
    pub unit: Option<f64>,
    pub has_unknown_unit: bool,
    pub no_data: Option<f64>,
    pub is_alpha: bool,
}

impl Band {
    /// Takes from `other` what this one leaves unsaid. A scale and its offset go together.
    pub fn or(self, other: Self) -> Self {
        let scaled = if self.is_scaled() { self } else { other };
        Self {
            scale: scaled.scale,
            offset: scaled.offset,
            unit: self.unit.or(other.unit),
            has_unknown_unit: self.has_unknown_unit || other.has_unknown_unit,
            no_data: self.no_data.or(other.no_data),
            is_alpha: self.is_alpha || other.is_alpha,
        }
    }

    pub fn is_scaled(&self) -> bool {
        self.scale.is_some() || self.offset.is_some()
    }
}

/// All that a file, or a file beside it, says.
#[derive(Clone, Debug, Default)]
pub(crate) struct Description {
    pub place: Place,
    /// Counted from 0.
    pub bands: BTreeMap<usize, Band>,
}

impl Description {
    pub fn band(&self, index: usize) -> Band {
        self.bands.get(&index).copied().unwrap_or_default()
    }
}

/// Marks the header's channels as heights, each with the scale, offset and unit of the band in its place.
pub(crate) fn give_units(header: &mut Header, bands: &[Band]) {
    let system = header.place.system.clone().unwrap_or_default();
    let scale_of = |band: &Band| [band.scale.unwrap_or(1.0), band.offset.unwrap_or(0.0)];
    let unit_of = |band: &Band| band.unit.or(system.height_unit);
    let metres_of = |band: &Band| scale_of(band).map(|term| term * unit_of(band).unwrap_or(1.0));
    header.scales = bands.iter().map(scale_of).collect();
    header.metres = Some(bands.iter().map(metres_of).collect());
    header.unknown_units =
        bands.iter().map(|band| band.has_unknown_unit && unit_of(band).is_none()).collect();
    if let Some(doubt) = &system.height_doubt
        && bands.iter().all(|band| unit_of(band).is_none())
    {
        header.notes.push(format!("{doubt}; heights are taken as metres unless `height_range` is given"));
    }
}

/// A finite number, with white space around it or not.
pub(crate) fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}
