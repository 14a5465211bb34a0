//! Axis-aligned boxes.

/// An axis-aligned box: its least corner, then its greatest.
pub type Bounds = [[f32; 3]; 2];

/// The box around nothing, which any union replaces.
pub(crate) const EMPTY: Bounds = [[f32::INFINITY; 3], [f32::NEG_INFINITY; 3]];

/// A NaN in `other` is left out. Unlike `f32::min`, a comparison picks the same zero on every platform.
#[inline]
pub(crate) fn union(mut bounds: Bounds, other: &Bounds) -> Bounds {
    for axis in 0..3 {
        bounds[0][axis] = if other[0][axis] < bounds[0][axis] { other[0][axis] } else { bounds[0][axis] };
        bounds[1][axis] = if other[1][axis] > bounds[1][axis] { other[1][axis] } else { bounds[1][axis] };
    }
    bounds
}

/// Halves first, so that no finite box overflows.
#[inline]
pub(crate) fn center([min, max]: &Bounds) -> [f32; 3] {
    [min[0] * 0.5 + max[0] * 0.5, min[1] * 0.5 + max[1] * 0.5, min[2] * 0.5 + max[2] * 0.5]
}

pub(crate) fn encloses(outer: &Bounds, inner: &Bounds) -> bool {
    (0..3).all(|axis| outer[0][axis] <= inner[0][axis] && inner[1][axis] <= outer[1][axis])
}

pub(crate) fn is_valid([min, max]: &Bounds) -> bool {
    (0..3).all(|axis| min[axis].is_finite() && max[axis].is_finite() && min[axis] <= max[axis])
}

/// The squared distances from `point` to the nearest and the farthest point of the box.
#[inline]
pub(crate) fn squared_distances([min, max]: &Bounds, point: [f64; 3]) -> [f64; 2] {
    let greater = |a: f64, b: f64| if a > b { a } else { b };
    let (mut near, mut far) = (0.0, 0.0);
    for axis in 0..3 {
        let (below, above) = (f64::from(min[axis]) - point[axis], point[axis] - f64::from(max[axis]));
        let (gap, span) = (greater(greater(below, above), 0.0), greater(-below, -above));
        near += gap * gap;
        far += span * span;
    }
    [near, far]
}
