//! A grid of files named by a pattern such as `height_x{x}_y{y}.png`, read as one image.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::piece::Piece;
use crate::{Header, Hints, RasterError, Result, Source, header};

/// Whether a path's file name has `{x}` or `{y}`, and so stands for a tile set.
pub fn is_tile_pattern(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.contains("{x}") || name.contains("{y}")
}

pub(crate) fn in_tile(path: &Path, error: RasterError) -> RasterError {
    RasterError(format!("tile {}: {error}", path.file_name().unwrap_or_default().display()))
}

/// The header of the whole, and the tiles in their places.
pub(crate) fn open(source: &dyn Source, pattern: &Path, hints: &Hints) -> Result<(Header, Vec<Piece>)> {
    let (paths, across) = find_tiles(source, pattern, hints.bottom_up == Some(true))?;
    let mut pieces = (paths.iter())
        .map(|path| Piece::open(source, path, hints).map_err(|error| in_tile(path, error)))
        .collect::<Result<Vec<_>>>()?;
    let mut header = pieces[0].header.clone();
    for (index, piece) in pieces.iter().enumerate() {
        let own = &piece.header;
        let fits = [pieces[index % across].header.size[0], pieces[index - index % across].header.size[1]];
        let cause = if own.size != fits {
            format!(
                "it is {} × {}, where its row and column need {} × {}",
                own.size[0], own.size[1], fits[0], fits[1]
            )
        } else if (own.depth, &own.channels, own.metres) != (header.depth, &header.channels, header.metres) {
            format!(
                "it is {} with channels {}, unlike the first tile ({} with {}), or has other units",
                own.depth,
                own.channels.join(", "),
                header.depth,
                header.channels.join(", ")
            )
        } else {
            continue;
        };
        return Err(in_tile(&piece.input.path, RasterError(cause)));
    }
    let measure = |pieces: &[Piece], overlap: usize| {
        let span = |sides: &mut dyn Iterator<Item = usize>| {
            sides.map(|side| side - overlap).sum::<usize>() + overlap
        };
        [
            span(&mut pieces[..across].iter().map(|piece| piece.header.size[0])),
            span(&mut pieces.iter().step_by(across).map(|piece| piece.header.size[1])),
        ]
    };
    header::check_size(measure(&pieces, 1))?;

    let shared = match hints.shared_edges {
        Some(shared) => shared,
        None => pieces.len() > 1 && share_edges(&pieces, across, hints, &mut header.notes)?,
    };
    let overlap = usize::from(shared);
    for index in 1..pieces.len() {
        let (axis, before) = if index % across == 0 { (1, index - across) } else { (0, index - 1) };
        let mut at = pieces[before].at;
        at[axis] += pieces[before].header.size[axis] - overlap;
        pieces[index].at = at;
    }
    header.size = measure(&pieces, overlap);
    header::check_size(header.size)?;
    Ok((header, pieces))
}

/// The files of a full grid in row order, and how many lie in a row.
fn find_tiles(source: &dyn Source, pattern: &Path, bottom_up: bool) -> Result<(Vec<PathBuf>, usize)> {
    let folder = pattern.parent().unwrap_or(Path::new(""));
    let shown = pattern.file_name().unwrap_or_default().to_string_lossy();
    let lower = shown.to_lowercase();
    let mut found = BTreeMap::new();
    for name in source.list(folder)? {
        if let Some([x, y]) = numbers(&lower, &name.to_string_lossy().to_lowercase())
            && let Some(other) = found.insert((y, x), name.clone())
        {
            let mut both = [other.to_string_lossy(), name.to_string_lossy()];
            both.sort();
            return Err(RasterError(format!("{} and {} are both tile ({x}, {y})", both[0], both[1])));
        }
    }
    if found.is_empty() {
        return Err(RasterError("no file matches this pattern".into()));
    }
    let (low, high) = found.keys().fold(([u32::MAX; 2], [0; 2]), |(low, high), &(y, x)| {
        ([low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)])
    });
    // Sets are numbered from 0 or from 1, alike in x and y: anything else has lost a row or a column.
    let both = lower.contains("{x}") && lower.contains("{y}");
    let first = if both { [low[0].min(low[1]).min(1); 2] } else { low.map(|low| low.min(1)) };
    let mut rows = Vec::new();
    for y in first[1]..=high[1] {
        let row = (first[0]..=high[0]).map(|x| match found.get(&(y, x)) {
            Some(name) => Ok(pattern.with_file_name(name)),
            None => Err(RasterError(format!(
                "tile {} is missing",
                shown.replace("{x}", &x.to_string()).replace("{y}", &y.to_string())
            ))),
        });
        rows.push(row.collect::<Result<Vec<_>>>()?);
    }
    if bottom_up {
        rows.reverse();
    }
    Ok((rows.concat(), rows[0].len()))
}

/// The numbers that `name` has in the places of `{x}` and `{y}`, with or without leading zeros.
fn numbers(mut pattern: &str, mut name: &str) -> Option<[u32; 2]> {
    let mut found = [0; 2];
    while let Some((at, axis)) = [("{x}", 0), ("{y}", 1)]
        .into_iter()
        .filter_map(|(mark, axis)| Some((pattern.find(mark)?, axis)))
        .min()
    {
        name = name.strip_prefix(&pattern[..at])?;
        pattern = &pattern[at + 3..];
        let digits = name.bytes().take_while(u8::is_ascii_digit).count();
        found[axis] = name[..digits].parse().ok()?;
        name = &name[digits..];
    }
    (name == pattern).then_some(found)
}

/// The two outermost lines of a tile in every channel: `[axis][low or high side][outer or inner]`.
type Borders = [[[Vec<f32>; 2]; 2]; 2];

fn borders(piece: &Piece, hints: &Hints) -> Result<Borders> {
    let (size, channels) = (piece.header.size, piece.header.channels.len());
    let mut borders: Borders =
        [1, 0].map(|along| [(); 2].map(|()| [(); 2].map(|()| vec![0.0; size[along] * channels])));
    piece.decode(hints, &mut |run| {
        let columns = run.at[0]..run.at[0] + run.samples.len() / run.channels;
        let y = run.at[1];
        let copy = |line: &mut [f32], place: usize, x: usize| {
            for channel in 0..run.channels {
                line[place * channels + run.first_channel + channel] =
                    run.samples.get((x - columns.start) * run.channels + channel);
            }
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
    })?;
    Ok(borders)
}

/// Whether neighbours repeat their edge samples: they then differ far less across a seam than beside it.
fn share_edges(pieces: &[Piece], across: usize, hints: &Hints, notes: &mut Vec<String>) -> Result<bool> {
    let borders = (pieces.iter())
        .map(|piece| borders(piece, hints).map_err(|error| in_tile(&piece.input.path, error)))
        .collect::<Result<Vec<_>>>()?;
    let difference = |a: &[f32], b: &[f32]| -> f64 {
        a.iter().zip(b).map(|(a, b)| f64::from((a - b).abs())).filter(|step| step.is_finite()).sum()
    };
    let (mut over, mut beside, mut over_if_reversed, mut over_if_swapped) = ([0.0; 2], [0.0; 2], 0.0, 0.0);
    for (index, after) in borders.iter().enumerate() {
        let neighbours = [(index % across > 0).then(|| index - 1), index.checked_sub(across)];
        for (axis, before) in neighbours.into_iter().enumerate() {
            let Some(before) = before.map(|before| &borders[before]) else { continue };
            let (low, high) = (&before[axis][1], &after[axis][0]);
            over[axis] += difference(&low[0], &high[0]);
            beside[axis] += (difference(&low[0], &low[1]) + difference(&high[0], &high[1])) / 2.0;
            let (end, start) = (&before[1 - axis][1][0], &after[1 - axis][0][0]);
            over_if_swapped +=
                difference(end, start) * low[0].len() as f64 / end.len().min(start.len()) as f64;
            if axis == 1 {
                over_if_reversed += difference(&before[1][0][0], &after[1][1][0]);
            }
        }
    }
    if over_if_swapped * 4.0 < over[0] + over[1] && over_if_swapped < over[0] + over_if_reversed {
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
