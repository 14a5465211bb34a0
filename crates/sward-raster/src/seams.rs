//! Judges from the seams of a tile set how many samples its tiles share, and whether they are in the right order.

use crate::piece::Piece;
use crate::tile_set::in_tile;
use crate::{Hints, Result};

/// About this many samples of each row and column tell it from another.
const PROBES: usize = 32;

/// What a tile is compared by.
struct Edges {
    /// The two outermost lines in every channel: `[axis][low or high side][outer or inner]`.
    borders: [[[Vec<f32>; 2]; 2]; 2],
    /// A hash of each column, and of each row.
    lines: [Vec<u64>; 2],
}

impl Edges {
    fn of(piece: &Piece, hints: &Hints) -> Result<Self> {
        let (size, channels) = (piece.header.size, piece.header.channels.len());
        let mut borders =
            [1, 0].map(|along| [(); 2].map(|()| [(); 2].map(|()| vec![0.0; size[along] * channels])));
        let mut lines = size.map(|side| vec![0_u64; side]);
        let stride = size.map(|side| (side / PROBES).max(1));
        piece.decode(hints, false, &mut |run| {
            let columns = run.at[0]..run.at[0] + run.samples.len() / run.channels;
            let y = run.at[1];
            let pixel = |x: usize| {
                let first = (x - columns.start) * run.channels;
                (0..run.channels)
                    .map(move |index| (run.first_channel + index, run.samples.get(first + index)))
            };
            let copy = |line: &mut [f32], place: usize, x: usize| {
                pixel(x).for_each(|(channel, sample)| line[place * channels + channel] = sample);
            };
            for (side, inset) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let line = size.map(|len| if side == 0 { inset } else { len.saturating_sub(1 + inset) });
                if columns.contains(&line[0]) {
                    copy(&mut borders[0][side][inset], y, line[0]);
                }
                if y == line[1] {
                    columns.clone().for_each(|x| copy(&mut borders[1][side][inset], x, x));
                }
            }
            // A sum, since runs come in any order.
            let add = |hash: &mut u64, place: usize, x: usize| {
                for (channel, sample) in pixel(x) {
                    let factor = ((place * channels + channel) as u64 * 2 + 1).wrapping_pow(7);
                    *hash = hash.wrapping_add(u64::from(sample.to_bits()).wrapping_mul(factor));
                }
            };
            if y.is_multiple_of(stride[1]) {
                columns.clone().for_each(|x| add(&mut lines[0][x], y, x));
            }
            let probes = (columns.start.next_multiple_of(stride[0])..columns.end).step_by(stride[0]);
            probes.for_each(|x| add(&mut lines[1][y], x, x));
        })?;
        Ok(Self { borders, lines })
    }
}

/// The axis along which two tiles of a set `across` wide follow each other, and their indices.
pub(crate) fn seams(count: usize, across: usize) -> impl Iterator<Item = (usize, usize, usize)> + Clone {
    (0..count).flat_map(move |after| {
        let left = (after % across > 0).then(|| (0, after - 1, after));
        left.into_iter().chain(after.checked_sub(across).map(|before| (1, before, after)))
    })
}

/// Whether neighbours repeat their edge samples: they then differ far less across a seam than beside it.
pub(crate) fn share_edges(
    pieces: &[Piece],
    across: usize,
    hints: &Hints,
    notes: &mut Vec<String>,
) -> Result<bool> {
    let edges = (pieces.iter())
        .map(|piece| Edges::of(piece, hints).map_err(|error| in_tile(&piece.input.path, error)))
        .collect::<Result<Vec<_>>>()?;
    let difference = |a: &[f32], b: &[f32]| -> f64 {
        a.iter().zip(b).map(|(a, b)| f64::from((a - b).abs())).filter(|step| step.is_finite()).sum()
    };
    let (mut over, mut beside, mut over_if_reversed, mut over_if_swapped) = ([0.0; 2], [0.0; 2], 0.0, 0.0);
    for (axis, before, after) in seams(edges.len(), across) {
        let (before, after) = (&edges[before].borders, &edges[after].borders);
        let (low, high) = (&before[axis][1], &after[axis][0]);
        over[axis] += difference(&low[0], &high[0]);
        beside[axis] += (difference(&low[0], &low[1]) + difference(&high[0], &high[1])) / 2.0;
        let (end, start) = (&before[1 - axis][1][0], &after[1 - axis][0][0]);
        over_if_swapped += difference(end, start) * low[0].len() as f64 / end.len().min(start.len()) as f64;
        if axis == 1 {
            over_if_reversed += difference(&before[1][0][0], &after[1][1][0]);
        }
    }
    let repeated = if over == [0.0; 2] { None } else { repeated_lines(&edges, across) };
    if let Some(overlap) = repeated {
        notes.push(format!(
            "its tiles repeat {overlap} samples of their neighbours; add `overlap = {overlap}`"
        ));
    } else if over_if_swapped * 4.0 < over[0] + over[1] && over_if_swapped < over[0] + over_if_reversed {
        notes.push(
            "its tiles join better with rows and columns exchanged; try swapping {x} and {y} in its name"
                .into(),
        );
    } else if over_if_reversed * 4.0 < over[1] {
        let other = if hints.bottom_up == Some(true) { "top_down" } else { "bottom_up" };
        notes.push(format!(
            "its rows of tiles join better in the other order; try `tile_order = \"{other}\"`"
        ));
    }
    let (over, beside) = (over[0] + over[1], beside[0] + beside[1]);
    if over == 0.0 && beside == 0.0 {
        let shared = pieces[0].header.size[0] % 2 == 1;
        notes.push(format!(
            "its tiles are level along every seam, so their size decided that `shared_edges = {shared}`"
        ));
        return Ok(shared);
    }
    Ok(over * 10.0 < beside)
}

/// The least number of lines, from 2 on, that every tile begins with and the one before it ends with. Lines that
/// are all alike prove nothing.
fn repeated_lines(edges: &[Edges], across: usize) -> Option<usize> {
    let pairs = seams(edges.len(), across)
        .map(|(axis, before, after)| (&edges[before].lines[axis][..], &edges[after].lines[axis][..]));
    let most = pairs.clone().map(|(before, after)| (before.len() * 3 / 4).min(after.len())).min()?;
    (2..=most).find(|&count| {
        pairs.clone().all(|(before, after)| before.ends_with(&after[..count]))
            && pairs.clone().any(|(_, after)| after[..count].iter().any(|&line| line != after[0]))
    })
}
