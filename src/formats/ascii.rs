//! ASCII letters, digits and marks, read many bytes at a time.

use std::ops::{Range, RangeInclusive};

use wide::u8x16;

/// The next 16 bytes of a text for each part, with zeros past its end. An answer has one bit for each byte, the first
/// lowest.
pub struct Parts<const PARTS: usize>([u8x16; PARTS]);

/// As many as an answer has bits for.
pub type Block = Parts<4>;

impl<const PARTS: usize> Parts<PARTS> {
    pub const LENGTH: usize = 16 * PARTS;

    #[inline(always)]
    pub fn at(bytes: &[u8], at: usize) -> Self {
        let rest = bytes.get(at..).unwrap_or_default();
        let parts = rest.as_chunks().0.first_chunk().copied().unwrap_or_else(|| {
            let mut parts = [[0; 16]; PARTS];
            parts.as_flattened_mut()[..rest.len()].copy_from_slice(rest);
            parts
        });
        Self(parts.map(u8x16::from_array))
    }

    #[inline(always)]
    pub fn any_of<const N: usize>(&self, bytes: &[u8; N]) -> u64 {
        self.bits(|part| bytes.iter().fold(u8x16::ZERO, |found, byte| found | part.simd_eq(u8x16::splat(*byte))))
    }

    #[inline(always)]
    pub fn within(&self, range: RangeInclusive<u8>) -> u64 {
        self.bits(|part| within(part, &range))
    }

    #[inline(always)]
    pub fn alphanumerics(&self) -> u64 {
        self.bits(alphanumerics)
    }

    #[inline(always)]
    pub fn beyond_ascii(&self) -> u64 {
        self.bits(|part| part)
    }

    #[inline(always)]
    fn bits(&self, test: impl Fn(u8x16) -> u8x16) -> u64 {
        (0..PARTS).fold(0, |bits, part| bits | u64::from(test(self.0[part]).to_bitmask()) << (16 * part))
    }
}

/// The offset of each bit that `wanted` sets. It may look up to two bytes ahead of a bit, by shifting to the right.
#[inline]
pub fn places(bytes: &[u8], wanted: impl Fn(&Block) -> u64) -> impl Iterator<Item = usize> {
    const STEP: usize = Block::LENGTH - 2;
    let (mut next, mut bits) = (0, 0_u64);
    std::iter::from_fn(move || {
        while bits == 0 {
            bytes.get(next)?;
            (bits, next) = (wanted(&Block::at(bytes, next)) & ((1 << STEP) - 1), next + STEP);
        }
        let at = next - STEP + bits.trailing_zeros() as usize;
        bits &= bits - 1;
        Some(at)
    })
}

/// The run of letters and digits that starts at `at`, which may be empty.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct AsciiRun {
    pub end: usize,
    /// Its first [`Self::SPELT`] bytes in lower case, as one number.
    pub spelling: u128,
}

impl AsciiRun {
    pub const SPELT: usize = 15;

    #[inline(always)]
    pub fn at(bytes: &[u8], at: usize) -> Self {
        let others = !alphanumerics(u8x16::from_array(padded(bytes, at))).to_bitmask();
        let run = Self::of_length(bytes, at, others.trailing_zeros() as usize);
        let rest = || bytes[run.end..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        Self { end: run.end + if run.end - at > Self::SPELT { rest() } else { 0 }, ..run }
    }

    /// For a caller that knows how long it is.
    #[inline(always)]
    pub fn of_length(bytes: &[u8], at: usize, length: usize) -> Self {
        /// For each length, ones in that many bytes.
        static KEPT: [u128; 16] = {
            let (mut kept, mut length) = ([0; 16], 0);
            while length < 16 {
                kept[length] = (1 << (8 * length)) - 1;
                length += 1;
            }
            kept
        };
        let lower = u128::from_le_bytes(padded(bytes, at)) | (u128::MAX / 255 * 0x20);
        Self { end: at + length, spelling: lower & KEPT[length.min(Self::SPELT)] }
    }

    /// A hash of its spelling, good enough to stand for it.
    pub fn hash(self) -> u64 {
        let halves = self.spelling ^ 0x243f_6a88_85a3_08d3_9e37_79b9_7f4a_7c15;
        let product = (halves >> 64) * u128::from(halves as u64);
        (product >> 64) as u64 ^ product as u64
    }
}

/// Calls `each` with the span of every run.
#[inline]
pub fn for_each_run(bytes: &[u8], mut each: impl FnMut(Range<usize>)) {
    let mut first = 0;
    while first < bytes.len() {
        let inside = Block::at(bytes, first).alphanumerics();
        // A run that may go on past the block is left for the next.
        let length = Block::LENGTH - inside.leading_ones() as usize;
        if length == 0 {
            let end = AsciiRun::at(bytes, first).end;
            each(std::mem::replace(&mut first, end)..end);
            continue;
        }
        let (mut starts, mut ends) = (inside & !(inside << 1), !inside & inside << 1);
        while ends != 0 {
            each(first + starts.trailing_zeros() as usize..first + ends.trailing_zeros() as usize);
            (starts, ends) = (starts & (starts - 1), ends & (ends - 1));
        }
        first += length;
    }
}

/// A hash of the first eight bytes of `span`, which is not empty.
#[inline(always)]
pub fn hash_of_start(bytes: &[u8], span: Range<usize>) -> u64 {
    let own = u64::from_le_bytes(padded(bytes, span.start)) << (8 * 8_usize.saturating_sub(span.len()));
    (own ^ own >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(24)
}

/// The bytes from `at` on, with zeros past the end.
#[inline(always)]
fn padded<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    let rest = bytes.get(at..).unwrap_or_default();
    rest.first_chunk().copied().unwrap_or_else(|| {
        let mut block = [0; N];
        block[..rest.len()].copy_from_slice(rest);
        block
    })
}

#[inline(always)]
fn within(bytes: u8x16, range: &RangeInclusive<u8>) -> u8x16 {
    let above_start = bytes - u8x16::splat(*range.start());
    above_start.min(u8x16::splat(range.end() - range.start())).simd_eq(above_start)
}

#[inline(always)]
fn alphanumerics(bytes: u8x16) -> u8x16 {
    within(bytes, &(b'0'..=b'9')) | within(bytes | u8x16::splat(0x20), &(b'a'..=b'z'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_loop_over_the_bytes() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let (length, gaps) = (random.usize(..150), random.u8(2..30));
            let mut byte = || if random.u8(..gaps) == 0 { random.u8(..) } else { random.alphanumeric() as u8 };
            let bytes: Vec<u8> = (0..length).map(|_| byte()).collect();
            let is_inside = |at: usize| bytes[at].is_ascii_alphanumeric();
            for at in 0..=length {
                let end = (at..length).find(|at| !is_inside(*at)).unwrap_or(length);
                let mut spelt = bytes[at..end.min(at + AsciiRun::SPELT)].to_ascii_lowercase();
                spelt.resize(16, 0);
                let spelling = u128::from_le_bytes(spelt.try_into().unwrap());
                assert_eq!(AsciiRun::at(&bytes, at), AsciiRun { end, spelling });
            }
            let pairs = places(&bytes, |block| block.within(b'0'..=b'9') & block.any_of(b"ab") >> 2);
            let is_pair = |at: &usize| bytes[*at].is_ascii_digit() && matches!(bytes.get(at + 2), Some(b'a' | b'b'));
            assert_eq!(Vec::from_iter(pairs), Vec::from_iter((0..length).filter(is_pair)));
            let mut starts = Vec::new();
            for_each_run(&bytes, |run| {
                assert_eq!(run.end, AsciiRun::at(&bytes, run.start).end);
                starts.push(run.start);
            });
            assert_eq!(
                starts,
                Vec::from_iter((0..length).filter(|at| is_inside(*at) && (*at == 0 || !is_inside(at - 1))))
            );
        }
    }
}
