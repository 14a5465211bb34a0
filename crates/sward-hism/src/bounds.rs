//! Axis-aligned boxes.

/// An axis-aligned box: its least corner, then its greatest.
pub type Bounds = [[f32; 3]; 2];

/// The least box around two boxes, of `f32` or of `f64`.
#[inline]
pub fn merge_bounds<T: Copy + PartialOrd>(a: [[T; 3]; 2], b: [[T; 3]; 2]) -> [[T; 3]; 2] {
    [[0, 1, 2].map(|axis| least(a[0][axis], b[0][axis])), [0, 1, 2].map(|axis| most(a[1][axis], b[1][axis]))]
}

/// Grows to enclose boxes. Each corner has a spare lane, so that the compiler keeps it in one vector register.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hull {
    /// The first four of a box's six numbers.
    min: [f32; 4],
    /// The last four.
    max: [f32; 4],
}

impl Hull {
    pub const EMPTY: Self = Self { min: [f32::INFINITY; 4], max: [f32::NEG_INFINITY; 4] };

    /// A NaN is left out. Unlike `f32::min`, a comparison picks the same zero on every platform.
    #[inline]
    pub fn with(mut self, bounds: &Bounds) -> Self {
        let numbers = bounds.as_flattened();
        for lane in 0..4 {
            self.min[lane] = least(numbers[lane], self.min[lane]);
            self.max[lane] = most(numbers[lane + 2], self.max[lane]);
        }
        self
    }

    #[inline]
    pub fn bounds(self) -> Bounds {
        [[self.min[0], self.min[1], self.min[2]], [self.max[1], self.max[2], self.max[3]]]
    }
}

/// One instruction, where `min` needs several. Gives `b` if either is NaN.
#[inline]
pub(crate) fn least<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

/// Gives `b` if either is NaN.
#[inline]
pub(crate) fn most<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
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
    let (mut near, mut far) = (0.0, 0.0);
    for axis in 0..3 {
        let (below, above) = (f64::from(min[axis]) - point[axis], point[axis] - f64::from(max[axis]));
        let (gap, span) = (most(most(below, above), 0.0), most(-below, -above));
        near += gap * gap;
        far += span * span;
    }
    [near, far]
}
