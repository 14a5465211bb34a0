//! The conventions of SRTM's `.hgt` tiles.

use std::path::Path;

use crate::Spacing;

/// The sample that marks missing ground.
pub(crate) const VOID: i16 = -32768;

/// A tile such as `N44W072.hgt` spans one degree north and east of the corner in its name.
pub(crate) fn spacing(path: &Path, size: [usize; 2]) -> Option<Spacing> {
    let name = path.file_name()?.to_str()?.to_ascii_uppercase();
    let degrees: u8 = name.get(1..3)?.parse().ok()?;
    let south_edge = match (name.get(..1)?, name.get(3..4)?) {
        ("N", "E" | "W") => f64::from(degrees),
        ("S", "E" | "W") => -f64::from(degrees),
        _ => return None,
    };
    Some(Spacing::from_degrees(size.map(|side| 1.0 / (side as f64 - 1.0)), south_edge + 0.5))
        .filter(Spacing::is_usable)
}
