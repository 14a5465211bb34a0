//! What common EPSG codes stand for. GeoTIFF 1.1 gives a system's code alone, with no unit and no parameters.

use crate::geo::{FOOT, Map, Mercator, US_FOOT};

/// The metres in a unit.
pub(super) fn unit(code: u16) -> Option<f64> {
    match code {
        9001 => Some(1.0),
        9002 => Some(FOOT),
        9003 => Some(US_FOOT),
        9036 => Some(1000.0),
        _ => None,
    }
}

/// The metres in the unit of a vertical system.
pub(super) fn height_unit(code: u16) -> Option<f64> {
    match code {
        // NGVD29, NAVD88 and mean sea level.
        5702 | 6360 | 8052 => Some(US_FOOT),
        8228 | 8050 => Some(FOOT),
        // The WGS 84 ellipsoid, the EGM geoids and mean sea level.
        4979 | 5798 | 5773 | 3855 | 5714 => Some(1.0),
        // North America, Japan, Australia and New Zealand.
        5703 | 7968 | 5713 | 6647 | 6695 | 5711 | 7839 => Some(1.0),
        // Europe.
        3900
        | 5613
        | 5621
        | 5701
        | 5709
        | 5710
        | 5720
        | 5728..=5730
        | 5778
        | 5782
        | 5783
        | 5799
        | 5941
        | 7837 => Some(1.0),
        _ => None,
    }
}

/// The metres in the unit of a projected system.
pub(super) fn map_unit(code: u16) -> Option<f64> {
    match code {
        // UTM on WGS 84, NAD83, NAD83(2011) and ETRS89, and Australia's MGA.
        32601..=32660
        | 32701..=32760
        | 26901..=26923
        | 6328..=6348
        | 25828..=25837
        | 28348..=28358
        | 7846..=7859 => Some(1.0),
        // National, continental and polar grids.
        2056 | 2154 | 2193 | 3006 | 3031 | 3035 | 3067 | 3413 | 5070 | 27700 | 28992 => Some(1.0),
        _ => map(code).map(|_| 1.0),
    }
}

/// A projected system whose scale is far from true. They are all in metres.
pub(super) fn map(code: u16) -> Option<Map> {
    conversion(match code {
        3857 | 3785 => 3856,
        3395 | 3349 | 3832 | 54004 => 19883,
        2934 | 3000..=3002 | 5329..=5331 | 21100 | 25700 => 19905,
        3388 => 19884,
        3752 | 3994 => 19843,
        5641 => 5640,
        // Equidistant and equal-area cylinders, and Equal Earth.
        3410 | 3786 | 3975 | 4087 | 4088 | 6933 | 8857..=8859 | 32662 | 32663 => return Some(Map::Distorted),
        _ => return None,
    })
}

/// A Mercator projection by its own code, apart from any datum.
pub(super) fn conversion(code: u16) -> Option<Map> {
    let world = Mercator::WORLD;
    Some(Map::Mercator(match code {
        3856 | 19847 => Mercator { eccentricity_squared: 0.0, ..world },
        3831 | 19883 | 19898 => world,
        // The Netherlands East Indies, on Bessel's ellipsoid.
        5328 | 19905 => Mercator { scale_at_equator: 0.997, false_northing: 900_000.0, ..world }
            .on_ellipsoid(6_377_397.155, 299.152_812_8),
        // The Caspian Sea, New Zealand's waters and Brazil.
        19884 => world.on_ellipsoid(6_378_245.0, 298.3).true_at(42.0),
        19843 | 19855 => world.true_at(-41.0),
        5640 => Mercator { false_northing: 10_000_000.0, ..world }.true_at(-2.0),
        _ => return None,
    }))
}
