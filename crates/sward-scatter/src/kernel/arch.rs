//! What the portable vectors lack, behind safe functions: gathers, quick compression, and writing instances into spare capacity.
//! All of the crate's `unsafe` is here.
#![allow(unsafe_code)]

use super::math::{MOST_LANES, U, lanes};
use crate::Instance;
use fearless_simd::prelude::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

// Instances are assembled as 32-bit words, and samples are read in pairs.
const _: () = assert!(cfg!(target_endian = "little"), "sward needs a little-endian processor");

/// The four bytes at each lane's offset. An offset past the end reads the last four.
#[inline(always)]
pub(super) fn gather<S: Simd>(simd: S, bytes: &[u8], offsets: U<S>) -> U<S> {
    let last = bytes.len().checked_sub(4).expect("a grid has at least four bytes").min(i32::MAX as usize);
    let offsets = offsets.min(last as u32);
    #[cfg(target_arch = "x86_64")]
    if lanes::<S>() == 16 && simd.level().as_avx512().is_some() {
        // SAFETY: the level proves AVX-512, and every offset is from 0 to `last`, which leaves four bytes to read.
        return from_raw(simd, unsafe {
            _mm512_i32gather_epi32::<1>(to_raw::<S, _>(offsets), bytes.as_ptr().cast())
        });
    } else if lanes::<S>() == 8 && simd.level().as_avx2().is_some() {
        // SAFETY: the level proves AVX2, and the offsets are as above.
        return from_raw(simd, unsafe {
            _mm256_i32gather_epi32::<1>(bytes.as_ptr().cast(), to_raw::<S, _>(offsets))
        });
    }
    U::<S>::from_fn(
        simd,
        #[inline(always)]
        |lane| {
            // SAFETY: the offset is at most `last`, which leaves four bytes to read.
            unsafe { bytes.as_ptr().add(offsets[lane] as usize).cast::<u32>().read_unaligned() }
        },
    )
}

/// For each choice among eight lanes, the chosen ones in order.
#[cfg(target_arch = "x86_64")]
static CHOSEN_LANES: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut bits = 0;
    while bits < 256 {
        let (mut left, mut place) = (bits, 0);
        while left != 0 {
            table[bits][place] = usize::trailing_zeros(left) as u8;
            left &= left - 1;
            place += 1;
        }
        bits += 1;
    }
    table
};

/// Moves the lanes whose bits are set to the front, in order. Each other lane then holds some lane's value, or 0.
#[inline(always)]
pub(super) fn compress<S: Simd>(simd: S, values: U<S>, bits: u16) -> U<S> {
    #[cfg(target_arch = "x86_64")]
    if lanes::<S>() == 8 && simd.level().as_avx2().is_some() {
        // The portable one turns the bits into a mask and back, and clears the other lanes, which doubles the work.
        let chosen = i64::from_le_bytes(CHOSEN_LANES[usize::from(bits as u8)]);
        // SAFETY: the level proves AVX2.
        return from_raw(simd, unsafe {
            _mm256_permutevar8x32_epi32(
                to_raw::<S, _>(values),
                _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(chosen)),
            )
        });
    }
    values.compress(S::mask32s::from_bitmask(simd, bits.into()))
}

/// Whether shuffling bytes by a vector of indices is one instruction.
#[inline(always)]
pub(super) fn has_byte_shuffle<S: Simd>(simd: S) -> bool {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    return simd.level().as_sse4_2().is_some();
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    return !simd.level().is_fallback();
}

/// A table's entry for each lane's column and row, which are below 16.
#[inline(always)]
pub(super) fn look_up<S: Simd, const STRIDE: usize>(simd: S, table: &[u32], column: U<S>, row: U<S>) -> U<S> {
    #[cfg(target_arch = "x86_64")]
    if lanes::<S>() == 16 && simd.level().as_avx512().is_some() {
        // Eight permutes of 32 entries each, and a tree of choices among them, beat a gather.
        let index = (row << 4) | column;
        let mut picks = [index; 8];
        for (pair, pick) in picks.iter_mut().enumerate() {
            let low = to_raw::<S, _>(U::<S>::from_slice(simd, &table[2 * pair * STRIDE..][..16]));
            let high = to_raw::<S, _>(U::<S>::from_slice(simd, &table[(2 * pair + 1) * STRIDE..][..16]));
            // SAFETY: the level proves AVX-512.
            *pick = from_raw(simd, unsafe { _mm512_permutex2var_epi32(low, to_raw::<S, _>(index), high) });
        }
        for (bit, count) in [(32, 4), (64, 2), (128, 1)] {
            let clear = (index & bit).simd_eq(0);
            for i in 0..count {
                picks[i] = clear.select(picks[2 * i], picks[2 * i + 1]);
            }
        }
        return picks[0];
    }
    gather(simd, bytemuck::cast_slice(table), (row * STRIDE as u32 + column) << 2)
}

/// Appends the first `count` lanes as instances. `words` holds each of an instance's eight words for every lane.
#[inline(always)]
pub(super) fn append<S: Simd>(simd: S, words: [U<S>; 8], count: usize, out: &mut Vec<Instance>) {
    debug_assert!(count <= lanes::<S>(), "one vector has no {count} lanes");
    let rows = transpose(simd, words);
    let len = out.len();
    if out.capacity() - len < lanes::<S>() {
        let mut last = [0u32; 8 * MOST_LANES];
        for (row, place) in rows.iter().zip(last.chunks_exact_mut(lanes::<S>())) {
            row.store_slice(place);
        }
        return append_last(&last[..8 * count], out);
    }
    // SAFETY: eight vectors are `lanes` instances, for which there is room. They initialise all that the new length
    // covers, and any bits are a valid instance.
    unsafe {
        let place = out.as_mut_ptr().add(len).cast::<u32>();
        for (i, row) in rows.iter().enumerate() {
            place.add(i * lanes::<S>()).copy_from_nonoverlapping(row.as_slice().as_ptr(), lanes::<S>());
        }
        out.set_len(len + count.min(lanes::<S>()));
    }
}

/// Asks for memory that is needed soon, and is seldom in the cache.
#[inline(always)]
pub(super) fn prefetch<T>(values: *const [T]) {
    #[cfg(target_arch = "x86_64")]
    for line in 0..(values.len() * size_of::<T>()).div_ceil(64) {
        // SAFETY: a prefetch may name any address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(values.cast::<i8>().wrapping_add(64 * line)) };
    }
    let _ = values;
}

/// Where a block's instances are going to be written. That memory is seldom in the cache, and comes more slowly than any
/// one pass runs, so four passes each ask for a quarter of it.
#[derive(Clone, Copy)]
pub(super) struct Ahead(*const [u8; size_of::<Instance>() / 4]);

impl Ahead {
    /// The memory is asked for so many instances before it is written.
    const LEAD: usize = 64;

    #[inline(always)]
    pub(super) fn new(out: &[Instance]) -> Self {
        Self(out.as_ptr_range().end.wrapping_add(Self::LEAD).cast())
    }

    /// Asks for a quarter, from 0 to 3, of the vector of instances that starts [`Self::LEAD`] after an index.
    #[inline(always)]
    pub(super) fn fetch<S: Simd>(self, at: usize, quarter: usize) {
        prefetch(std::ptr::slice_from_raw_parts(
            self.0.wrapping_add(4 * at + quarter * lanes::<S>()),
            lanes::<S>(),
        ));
    }
}

#[cold]
fn append_last(words: &[u32], out: &mut Vec<Instance>) {
    out.extend_from_slice(bytemuck::cast_slice(words));
}

/// From one vector for each word to the words of one lane after another.
#[inline(always)]
fn transpose<S: Simd>(simd: S, words: [U<S>; 8]) -> [U<S>; 8] {
    #[cfg(target_arch = "x86_64")]
    if lanes::<S>() == 8 && simd.level().as_avx2().is_some() {
        // A portable interleave crosses AVX2's halves every time, which doubles the work. This crosses them once.
        let mut rows = words;
        for i in 0..4 {
            let pick = |first: usize| [first, first + 2, first + 1, first + 3];
            let mut quarter = [to_raw::<S, __m256i>(words[0]); 2];
            for (half, [a, c, b, d]) in quarter.iter_mut().zip([pick(0), pick(4)]) {
                let (a, b) = (to_raw::<S, _>(words[a]), to_raw::<S, _>(words[b]));
                let (c, d) = (to_raw::<S, _>(words[c]), to_raw::<S, _>(words[d]));
                // SAFETY: the level proves AVX2.
                *half = unsafe {
                    let (ab, cd) = match i / 2 {
                        0 => (_mm256_unpacklo_epi32(a, b), _mm256_unpacklo_epi32(c, d)),
                        _ => (_mm256_unpackhi_epi32(a, b), _mm256_unpackhi_epi32(c, d)),
                    };
                    if i % 2 == 0 { _mm256_unpacklo_epi64(ab, cd) } else { _mm256_unpackhi_epi64(ab, cd) }
                };
            }
            // SAFETY: the level proves AVX2.
            unsafe {
                rows[i] = from_raw(simd, _mm256_permute2x128_si256::<0x20>(quarter[0], quarter[1]));
                rows[i + 4] = from_raw(simd, _mm256_permute2x128_si256::<0x31>(quarter[0], quarter[1]));
            }
        }
        return rows;
    }
    let _ = simd;
    shuffle::<S>(shuffle::<S>(shuffle::<S>(words)))
}

/// A perfect shuffle of all the lanes. Three of them transpose eight vectors.
#[inline(always)]
fn shuffle<S: Simd>(v: [U<S>; 8]) -> [U<S>; 8] {
    let (a, b, c, d) =
        (v[0].interleave(v[4]), v[1].interleave(v[5]), v[2].interleave(v[6]), v[3].interleave(v[7]));
    [a.0, a.1, b.0, b.1, c.0, c.1, d.0, d.1]
}

/// The vector as the processor's own type, which must be of the same size.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn to_raw<S: Simd, Raw: bytemuck::Pod>(vector: U<S>) -> Raw {
    let mut raw = Raw::zeroed();
    bytemuck::bytes_of_mut(&mut raw).copy_from_slice(bytemuck::cast_slice(vector.as_slice()));
    raw
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn from_raw<S: Simd, Raw: bytemuck::Pod>(simd: S, raw: Raw) -> U<S> {
    U::<S>::from_slice(simd, bytemuck::cast_slice(std::slice::from_ref(&raw)))
}
