//! A value one step up the slope.

use super::arithmetic::length;
use super::plane::{Plane, Window};

/// `source` must hold all that is within a step and one sample of `window`, or end where the terrain does. `step` is in
/// samples along x and z.
pub(super) fn uphill(
    source: &Plane,
    ground: Option<&Plane<bool>>,
    gradients: [&Plane; 2],
    window: Window,
    (reach, step): ([i32; 2], [f64; 2]),
) -> Plane {
    let read = window.grown(reach).cut_to(source.window);
    let at = |sample: [i32; 2], gradient: [f32; 2]| {
        let steepness = length(gradient[0], gradient[1]).max(f32::MIN_POSITIVE);
        let [columns, rows] = [0, 1].map(|k| {
            let offset = gradient[k] / steepness * step[k] as f32;
            let whole = offset as i32 - i32::from(offset < 0.0);
            let share = offset - whole as f32;
            [(0, 1.0 - share), (1, share)]
                .map(|(next, weight)| (read.nearest(k, sample[k] + whole + next), weight))
        });
        let (mut sum, mut total) = (0.0, 0.0);
        for (z, row_weight) in rows {
            for (x, column_weight) in columns {
                if ground.is_none_or(|ground| ground.at([x, z])) {
                    sum += source.at([x, z]) * (column_weight * row_weight);
                    total += column_weight * row_weight;
                }
            }
        }
        if total > 0.0 { sum / total } else { source.at(sample) }
    };
    Plane::by_rows(window, |z, row| {
        let gradients = gradients[0].row(z, window).iter().zip(gradients[1].row(z, window));
        for ((x, value), (&along_x, &along_z)) in window.columns().zip(row).zip(gradients) {
            *value = at([x, z], [along_x, along_z]);
        }
    })
}
