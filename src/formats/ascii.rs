//! Runs of ASCII letters and digits, read eight bytes at a time. A loop over the bytes would be mispredicted at the
//! end of every word.

const EACH_BYTE: u64 = u64::MAX / 255;

/// The run that starts at `at`, which may be empty.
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
        let block = block_at(bytes, at);
        let others = u128::from(others_in((block >> 64) as u64)) << 64 | u128::from(others_in(block as u64));
        let length = (others | 1 << 127).trailing_zeros() as usize / 8;
        let spelling = (block | (u128::MAX / 255 * 0x20)) & ((1 << (8 * length)) - 1);
        let rest = || bytes[at + length..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        Self { end: at + length + if length == Self::SPELT { rest() } else { 0 }, spelling }
    }

    /// A hash of its spelling.
    pub fn hash(self) -> u64 {
        let mixed =
            (self.spelling as u64 ^ ((self.spelling >> 64) as u64).rotate_left(3)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mixed.rotate_left(24)
    }
}

/// Calls `each` with where every run starts.
pub fn for_each_run(bytes: &[u8], mut each: impl FnMut(usize)) {
    let mut is_open = 0;
    for first in (0..bytes.len()).step_by(64) {
        let bits =
            |at| ((others_in(block_at(bytes, first + at) as u64) >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56) << at;
        let inside = !(0..64).step_by(8).map(bits).fold(0, |all, bits| all | bits);
        let mut starts = inside & !(inside << 1 | std::mem::replace(&mut is_open, inside >> 63));
        while starts != 0 {
            each(first + starts.trailing_zeros() as usize);
            starts &= starts - 1;
        }
    }
}

/// Sixteen bytes, the first lowest, with zeros past the end.
#[inline(always)]
fn block_at(bytes: &[u8], at: usize) -> u128 {
    let rest = bytes.get(at..).unwrap_or_default();
    match (rest.first_chunk(), bytes.last_chunk()) {
        (Some(block), _) => u128::from_le_bytes(*block),
        (None, Some(last)) => u128::from_le_bytes(*last).unbounded_shr(8 * (16 - rest.len() as u32)),
        (None, None) => rest.iter().rev().fold(0, |block, byte| block << 8 | u128::from(*byte)),
    }
}

/// The top bit of each byte that is no letter or digit.
fn others_in(bytes: u64) -> u64 {
    let (top, low) = (EACH_BYTE * 0x80, bytes & (EACH_BYTE * 0x7f));
    let from = |bytes: u64, least: u8| bytes + EACH_BYTE * u64::from(0x80 - least);
    let within = |bytes, least, most: u8| from(bytes, least) & !from(bytes, most + 1);
    (bytes | !(within(low, b'0', b'9') | within(low | (EACH_BYTE * 0x20), b'a', b'z'))) & top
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
            let mut starts = Vec::new();
            for_each_run(&bytes, |at| starts.push(at));
            assert_eq!(
                starts,
                Vec::from_iter((0..length).filter(|at| is_inside(*at) && (*at == 0 || !is_inside(at - 1))))
            );
        }
    }
}
