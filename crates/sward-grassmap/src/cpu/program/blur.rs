//! The mean over a box, by running sums along z and then along x. They are whole numbers, so where they start leaves no trace.

use super::plane::{Plane, Window};

/// The bits of a value as a whole number. The widest box has just over 2²² samples, so its sum fits an `i64`. The values may
/// be far smaller than their range, as the square of a relief is, so they need many more bits than an `f32` has.
const BITS: i32 = 40;

/// `source` must hold all that is within `reach` of `window`, or end where the terrain does. Its values lie in `range`.
pub(super) fn blur(
    source: &Plane,
    ground: Option<&Plane<bool>>,
    window: Window,
    reach: [i32; 2],
    range: [f64; 2],
) -> Plane {
    let read = window.grown(reach).cut_to(source.window);
    // A power of two, so that whole numbers and halves stay exact.
    let (_, exponent) = libm::frexp(range[1].max(-range[0]).max(1e-18));
    let scale = libm::ldexp(1.0, BITS - exponent);
    let sums = box_sums(read, window, reach, |z, row| {
        for (whole, &value) in row.iter_mut().zip(source.row(z, read)) {
            *whole = nearest_whole(f64::from(value) * scale);
        }
        if let Some(ground) = ground {
            for (whole, &is_ground) in row.iter_mut().zip(ground.row(z, read)) {
                *whole = if is_ground { *whole } else { 0 };
            }
        }
    });
    let counts = ground.map(|ground| {
        box_sums(read, window, reach, |z, row| {
            row.iter_mut().zip(ground.row(z, read)).for_each(|(count, &is_ground)| *count = is_ground.into());
        })
    });

    let full = i64::from(2 * reach[0] + 1) * i64::from(2 * reach[1] + 1);
    let mean = |sum: i64, count: i64| (sum as f64 / (count as f64 * scale)) as f32;
    let sums = sums.values.into_iter();
    let values = match counts {
        Some(counts) => sums.zip(counts.values).map(|(sum, count)| mean(sum, count.max(1))).collect(),
        None => sums.map(|sum| mean(sum, full)).collect(),
    };
    Plane { window, values }
}

/// Within [`BITS`], since rounding may have carried a value out of its range. Unlike a cast, this is vectorised.
#[inline(always)]
fn nearest_whole(value: f64) -> i64 {
    const MOST: f64 = (1u64 << BITS) as f64;
    /// Adding this leaves the nearest whole number in the low bits.
    const SHIFT: f64 = (3u64 << 51) as f64;
    (value.clamp(-MOST, MOST) + SHIFT).to_bits().cast_signed() - SHIFT.to_bits().cast_signed()
}

/// `fill` writes a row of `read`. A sample beyond that reads the nearest one.
fn box_sums(
    read: Window,
    window: Window,
    [across, down]: [i32; 2],
    fill: impl Fn(i32, &mut [i64]),
) -> Plane<i64> {
    let mut columns = vec![0; read.width()];
    let mut gained = vec![0; read.width()];
    let mut lost = vec![0; read.width()];
    for z in window.first[1] - down - 1..window.first[1] + down {
        fill(read.nearest(1, z), &mut gained);
        columns.iter_mut().zip(&gained).for_each(|(sum, gained)| *sum += gained);
    }
    Plane::by_rows(window, |z, out| {
        fill(read.nearest(1, z + down), &mut gained);
        fill(read.nearest(1, z - down - 1), &mut lost);
        for ((sum, gained), lost) in columns.iter_mut().zip(&gained).zip(&lost) {
            *sum += gained - lost;
        }
        let column = |x: i32| columns[(read.nearest(0, x) - read.first[0]) as usize];
        let mut sum: i64 = (window.first[0] - across - 1..window.first[0] + across).map(column).sum();
        for (x, out) in window.columns().zip(out) {
            sum += column(x + across) - column(x - across - 1);
            *out = sum;
        }
    })
}
