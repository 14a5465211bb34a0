//! A grid of files named by a pattern such as `height_x{x}_y{y}.png`, read as one image.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use crate::piece::Piece;
use crate::seams::{seams, share_edges};
use crate::{Header, Hints, RasterError, Result, Source, Spacing, folded, header, printable};

/// Whether a path's file name has `{x}` or `{y}`, and so stands for a tile set.
#[doc(hidden)]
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
        } else if (own.depth, &own.channels, &own.metres) != (header.depth, &header.channels, &header.metres)
        {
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
    let given = given_overlap(hints)?;
    header::check_size(measure(&pieces, across, given.unwrap_or(1))?)?;
    let overlap = match given {
        Some(overlap) => overlap,
        None => usize::from(pieces.len() > 1 && share_edges(&pieces, across, hints, &mut header.notes)?),
    };
    for (axis, before, after) in seams(pieces.len(), across) {
        pieces[after].at = pieces[before].at;
        pieces[after].at[axis] += pieces[before].header.size[axis] - overlap;
    }
    header.size = measure(&pieces, across, overlap)?;
    header::check_size(header.size)?;
    // Many tiles may have the same thing to say.
    let mut said: HashSet<&String> = pieces[0].sidecars.notes.iter().collect();
    let notes = pieces.iter().flat_map(|piece| &piece.sidecars.notes);
    header.notes.extend(notes.filter(|note| said.insert(note)).cloned());
    if header.place.grid.is_some() {
        settle_place(&mut header, &pieces, overlap);
    }
    Ok((header, pieces))
}

fn given_overlap(hints: &Hints) -> Result<Option<usize>> {
    match (hints.overlap, hints.shared_edges.map(usize::from)) {
        (Some(overlap), Some(shared)) if overlap.min(1) != shared => {
            Err(RasterError(format!("`shared_edges` contradicts `overlap = {overlap}`; leave it out")))
        }
        (overlap, shared) => Ok(overlap.or(shared)),
    }
}

/// The size of the whole.
fn measure(pieces: &[Piece], across: usize, overlap: usize) -> Result<[usize; 2]> {
    let mut size = pieces[0].header.size;
    let first_row_and_column = seams(pieces.len(), across).filter(|&(axis, _, after)| match axis {
        0 => after < across,
        _ => after.is_multiple_of(across),
    });
    for (axis, before, after) in first_row_and_column {
        let [before, after] = [before, after].map(|index| pieces[index].header.size[axis]);
        let least = before.min(after);
        if overlap > least || overlap == before && overlap > 1 {
            return Err(RasterError(format!(
                "`overlap = {overlap}` is too much for a tile of {least} samples a side"
            )));
        }
        size[axis] += after - overlap;
    }
    Ok(size)
}

/// The whole lies where its first tile does, unless the others say that they lie elsewhere than they were put.
fn settle_place(header: &mut Header, pieces: &[Piece], overlap: usize) {
    let offset_of = |piece: &Piece| {
        let stated = header.place.grid?.pixel(piece.header.place.grid?.corner?)?;
        Some([0, 1].map(|axis| (piece.at[axis] as f64 - stated[axis]).round()))
    };
    let mut offsets = pieces.iter().filter_map(|piece| Some((piece, offset_of(piece)?)));
    let Some((stray, offset)) = offsets.find(|(_, offset)| *offset != [0.0; 2]) else {
        header.spacing = Spacing::of(&header.place, header.size);
        return;
    };
    let axis = usize::from(stray.at[0] == 0);
    let stated = overlap as f64 + offset[axis];
    let is_overlap = offset[1 - axis] == 0.0 && (0.0..stray.header.size[axis] as f64).contains(&stated);
    let name = stray.input.path.file_name().unwrap_or_default().display();
    if !header.notes.iter().any(|note| note.contains("`overlap =")) {
        header.notes.push(if is_overlap {
            format!("by their coordinates its tiles share {stated} samples, not {overlap}; try `overlap = {stated}`")
        } else {
            printable(&format!("by its coordinates, tile {name} lies elsewhere than its name puts it"))
        });
    }
    header.place.grid = None;
}

/// The files of a full grid in row order, and how many lie in a row.
fn find_tiles(source: &dyn Source, pattern: &Path, bottom_up: bool) -> Result<(Vec<PathBuf>, usize)> {
    let folder = pattern.parent().unwrap_or(Path::new(""));
    let shown = pattern.file_name().unwrap_or_default().to_string_lossy();
    let lower = folded(&shown);
    let mut found = BTreeMap::new();
    for name in source.list(folder)? {
        if let Some([x, y]) = numbers(&lower, &folded(&name.to_string_lossy()))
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
