//! The mean over a box, by running sums along z and then along x. They are whole numbers, so where they start leaves no trace.

use super::plane::{Plane, Window};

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
    let (_, exponent) = libm::frexp((range[1] - range[0]).max(1e-18));
    let scale = libm::ldexp(1.0, 30 - exponent);
    let mut whole = Plane::by_rows(read, |z, row: &mut [i32]| {
        for (whole, &value) in row.iter_mut().zip(source.row(z, read)) {
            *whole = ((f64::from(value) - range[0]) * scale) as i32;
        }
    });
    let counts = ground.map(|ground| {
        let present = Plane::by_rows(read, |z, row: &mut [i32]| {
            row.iter_mut().zip(ground.row(z, read)).for_each(|(count, &is_ground)| *count = is_ground.into());
        });
        whole.values.iter_mut().zip(&present.values).for_each(|(whole, count)| *whole *= count);
        box_sums(&present, window, reach)
    });

    let full = i64::from(2 * reach[0] + 1) * i64::from(2 * reach[1] + 1);
    let mean = |sum: i64, count: i64| (sum as f64 / (count as f64 * scale) + range[0]) as f32;
    let sums = box_sums(&whole, window, reach).values.into_iter();
    let values = match counts {
        Some(counts) => sums.zip(counts.values).map(|(sum, count)| mean(sum, count.max(1))).collect(),
        None => sums.map(|sum| mean(sum, full)).collect(),
    };
    Plane { window, values }
}

/// A sample beyond the source reads the nearest one.
fn box_sums(source: &Plane<i32>, window: Window, [across, down]: [i32; 2]) -> Plane<i64> {
    let read = source.window;
    let row = |z: i32| source.row(read.nearest(1, z), read);
    let mut columns = vec![0i64; read.width()];
    for z in window.first[1] - down - 1..window.first[1] + down {
        columns.iter_mut().zip(row(z)).for_each(|(sum, &value)| *sum += i64::from(value));
    }
    Plane::by_rows(window, |z, out| {
        for ((sum, &gained), &lost) in columns.iter_mut().zip(row(z + down)).zip(row(z - down - 1)) {
            *sum += i64::from(gained) - i64::from(lost);
        }
        let column = |x: i32| columns[(read.nearest(0, x) - read.first[0]) as usize];
        let mut sum: i64 = (window.first[0] - across - 1..window.first[0] + across).map(column).sum();
        for (x, out) in window.columns().zip(out) {
            sum += column(x + across) - column(x - across - 1);
            *out = sum;
        }
    })
}
