//! The metres in the units of common EPSG codes. GeoTIFF 1.1 gives a system's code alone, with no unit.

pub(super) const FOOT: f64 = 0.3048;
pub(super) const US_FOOT: f64 = 1200.0 / 3937.0;

/// Of a unit's own code.
pub(super) fn unit(code: u16) -> Option<f64> {
    match code {
        9001 => Some(1.0),
        9002 => Some(FOOT),
        9003 => Some(US_FOOT),
        _ => None,
    }
}

/// Of a vertical system.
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

/// Of a projection.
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
        _ => None,
    }
}
