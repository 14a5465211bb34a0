//! The exact distance to the nearest marked sample, by the two passes of Meijster, Roerdink and Hesselink (2000).

use super::plane::{Plane, Window};

/// The square of the longer of the two spacings, in the whole numbers that distances are compared in.
const UNIT: f64 = (1u64 << 36) as f64;
/// More rows than any reach has.
const FAR: u16 = 1 << 14;

/// `source` must hold all that is within `reach` of `window`, or end where the terrain does.
pub(super) fn distance(
    source: &Plane,
    ground: Option<&Plane<bool>>,
    window: Window,
    (reach, most): ([i32; 2], f64),
    spacing: [f64; 2],
) -> Plane {
    let read = window.grown(reach).cut_to(source.window);
    let gaps = gaps_along_z(source, ground, read);
    let longer = spacing[0].max(spacing[1]);
    let weights = spacing.map(|metres| ((metres / longer * (metres / longer) * UNIT).round() as i64).max(1));
    let mut envelope = Envelope { weight: weights[0], parabolas: Vec::new() };
    Plane::by_rows(window, |z, row| {
        envelope.parabolas.clear();
        for (column, &gap) in (0..).zip(gaps.row(z, read)).filter(|(_, gap)| i32::from(**gap) <= reach[1]) {
            envelope.add(column, weights[1] * i64::from(gap) * i64::from(gap));
        }
        let mut rest = &envelope.parabolas[..];
        if rest.is_empty() {
            return row.fill(most as f32);
        }
        for (x, value) in (i64::from(window.first[0] - read.first[0])..).zip(row) {
            while rest.get(1).is_some_and(|next| next.start <= x) {
                rest = &rest[1..];
            }
            *value = ((envelope.height(&rest[0], x) as f64 / UNIT).sqrt() * longer).min(most) as f32;
        }
    })
}

/// The rows from each sample to the nearest marked one of its column.
fn gaps_along_z(source: &Plane, ground: Option<&Plane<bool>>, read: Window) -> Plane<u16> {
    let mut gaps = Plane::by_rows(read, |z, row: &mut [u16]| {
        row.iter_mut()
            .zip(source.row(z, read))
            .for_each(|(gap, &value)| *gap = if value >= 0.5 { 0 } else { FAR });
        if let Some(ground) = ground {
            row.iter_mut()
                .zip(ground.row(z, read))
                .for_each(|(gap, &is_ground)| *gap = if is_ground { *gap } else { FAR });
        }
    });
    fn spread<'a>(rows: impl Iterator<Item = &'a mut [u16]>) {
        rows.reduce(|last, row| {
            row.iter_mut().zip(&*last).for_each(|(gap, last)| *gap = (*gap).min(last + 1));
            row
        });
    }
    spread(gaps.values.chunks_exact_mut(read.width()));
    spread(gaps.values.chunks_exact_mut(read.width()).rev());
    gaps
}

/// The lowest of some parabolas, which are the squared distances to each column's nearest mark.
struct Envelope {
    weight: i64,
    parabolas: Vec<Parabola>,
}

struct Parabola {
    column: i64,
    least: i64,
    /// The first column at which it is the lowest.
    start: i64,
}

impl Envelope {
    fn height(&self, parabola: &Parabola, x: i64) -> i64 {
        self.weight * (x - parabola.column) * (x - parabola.column) + parabola.least
    }

    /// Columns must come in order.
    fn add(&mut self, column: i64, least: i64) {
        let mut new = Parabola { column, least, start: 0 };
        while let Some(last) = self.parabolas.last() {
            let crossing = self.height(&new, 0) - self.height(last, 0);
            new.start = crossing.div_euclid(2 * self.weight * (column - last.column)) + 1;
            if new.start > last.start {
                break;
            }
            self.parabolas.pop();
            new.start = 0;
        }
        self.parabolas.push(new);
    }
}
