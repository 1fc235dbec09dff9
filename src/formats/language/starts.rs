//! Where tokens start in one block of text, told from bit masks. A loop over the bytes would be mispredicted at the
//! end of every word.

use std::num::NonZero;
use std::ops::Range;

use crate::formats::ascii::Block;

/// The starts up to the block's last space. Each mask has one bit for each byte.
pub struct Starts {
    first: usize,
    /// Where the next block begins, unless a token reaches further.
    pub end: usize,
    left: u64,
    alphanumerics: u64,
    plain: u64,
    words: u64,
}

pub struct Start {
    /// Its letters and digits.
    pub run: Range<usize>,
    /// No `@` or `/` stands before it, and no sign of an address after it.
    pub is_plain: bool,
    /// It is plain, starts with a letter, and does not go on beyond ASCII.
    pub is_word: bool,
}

impl Starts {
    /// `span` is what is left to cut of `text`.
    #[inline]
    pub fn of(text: &[u8], span: Range<usize>) -> Self {
        let (block, past_end) = (Block::at(text, span.start), from(span.len()));
        let (beyond, spaces) = (block.beyond_ascii(), block.within(0..=b' ') | past_end);
        let length = if spaces == 0 { Block::LENGTH } else { Block::LENGTH - spaces.leading_zeros() as usize };
        let own = !from(length) & !past_end;
        let alphanumerics = block.alphanumerics() & own;
        let letters = alphanumerics & !block.within(b'0'..=b'9');
        // A word that reaches another script or the block's end may go on there.
        let may_go_on = alphanumerics & (beyond >> 1) | 1 << (Block::LENGTH - 1);
        let joints = block.any_of(b"/\\_") | block.any_of(b".") & letters >> 1 | may_go_on;
        let after_sign = block.any_of(b"@/") << 1 | u64::from(matches!(text[..span.start], [.., b'@' | b'/']));
        let plain = !spread_down(joints, !(spaces | beyond)) & !after_sign;
        let left = alphanumerics & !(alphanumerics << 1) | beyond & own;
        Self { first: span.start, end: span.start + length, left, alphanumerics, plain, words: plain & letters }
    }

    /// Passes over a token that ends at `end`, which may be within a run.
    #[inline]
    pub fn skip_to(&mut self, end: usize) {
        let ahead = from(end - self.first);
        self.left = self.left & ahead | self.alphanumerics & ahead & !(ahead << 1);
        self.end = self.end.max(end);
    }
}

impl Iterator for Starts {
    type Item = Start;

    #[inline]
    fn next(&mut self) -> Option<Start> {
        let place = NonZero::new(self.left)?.trailing_zeros();
        let (start, length) = (self.first + place as usize, (self.alphanumerics >> place).trailing_ones() as usize);
        self.left &= self.left - 1;
        let has = |bits: u64| bits >> place & 1 == 1;
        Some(Start { run: start..start + length, is_plain: has(self.plain), is_word: has(self.words) })
    }
}

/// Those of `bits` that are `within`, and all below them as far as `within` has no gap.
fn spread_down(bits: u64, mut within: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].into_iter().fold(bits & within, |bits, step| {
        let spread = bits | within & bits >> step;
        within &= within >> step;
        spread
    })
}

/// The bits from `place` up.
fn from(place: usize) -> u64 {
    u64::MAX.unbounded_shl(place.min(Block::LENGTH) as u32)
}
