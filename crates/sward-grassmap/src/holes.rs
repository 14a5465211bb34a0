//! Hole bits. They need no drawing, so both back ends copy them from the tiles.

use sward_terrain::{Rect, Terrain};

/// Replaces `bits` with one for each quad of `rect`, or with nothing if all of it is ground.
pub(crate) fn gather(terrain: &Terrain, rect: Rect, bits: &mut Vec<u8>) {
    bits.clear();
    let parts = || terrain.tiles_over(rect).filter_map(|tile| Some((tile, tile.rect().intersection(rect)?)));
    let plain: usize = parts().filter(|(tile, _)| tile.holes().is_none()).map(|(_, part)| area(part)).sum();
    if plain == area(rect) {
        return;
    }

    bits.resize(area(rect).div_ceil(8), u8::MAX);
    for (tile, part) in parts() {
        for first in (part.min[1]..part.max[1]).map(|z| [part.min[0], z]) {
            let source = tile.holes().unwrap_or_default();
            copy_bits(source, index(tile.rect(), first), bits, index(rect, first), part.size()[0] as usize);
        }
    }
    let spare = bits.len() * 8 - area(rect);
    if let Some(last) = bits.last_mut() {
        *last &= u8::MAX >> spare;
    }
    if bits.iter().all(|&byte| byte == 0) {
        bits.clear();
    }
}

fn area(rect: Rect) -> usize {
    rect.size().map(|quads| quads as usize).iter().product()
}

fn index(rect: Rect, [x, z]: [i32; 2]) -> usize {
    (z - rect.min[1]) as usize * rect.size()[0] as usize + (x - rect.min[0]) as usize
}

/// Bits past the end of `source` are zero.
fn copy_bits(source: &[u8], mut from: usize, target: &mut [u8], mut to: usize, count: usize) {
    let end = to + count;
    while to < end {
        let run = (8 - to % 8).min(end - to);
        let pair = [from / 8, from / 8 + 1].map(|byte| source.get(byte).copied().unwrap_or(0));
        let value = (u16::from_le_bytes(pair) >> (from % 8)) as u8;
        let written = (u8::MAX >> (8 - run)) << (to % 8);
        target[to / 8] = target[to / 8] & !written | value << (to % 8) & written;
        from += run;
        to += run;
    }
}
