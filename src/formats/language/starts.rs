//! Where tokens start in one block of text, told from bit masks. A loop over the bytes would be mispredicted at the
//! end of every word.

use std::ops::Range;

use crate::formats::ascii::Block;

/// The starts up to the block's last space. Each mask has one bit for each byte.
pub struct Starts {
    first: usize,
    /// Where the next block begins, unless a token reaches further.
    pub end: usize,
    left: u64,
    alphanumerics: u64,
    spaces: u64,
    /// Spaces, and what may make an address or a longer word of the letters before it.
    stops: u64,
    after_sign: u64,
    letters: u64,
}

pub struct Start {
    /// Its letters and digits.
    pub run: Range<usize>,
    /// No `@` or `/` stands before it, and no sign of an address or of another script before the next space.
    pub is_plain: bool,
    pub is_letter: bool,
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
        Self {
            first: span.start,
            end: span.start + length,
            left: alphanumerics & !(alphanumerics << 1) | beyond & own,
            alphanumerics,
            spaces,
            stops: spaces | beyond | block.any_of(b"/\\") | block.any_of(b"._") & !(spaces >> 1),
            after_sign: block.any_of(b"@/") << 1 | u64::from(matches!(text[..span.start], [.., b'@' | b'/'])),
            letters: alphanumerics & !block.within(b'0'..=b'9'),
        }
    }

    /// Passes over a token that ends at `end`, which may be within a run.
    #[inline]
    pub fn skip_to(&mut self, end: usize) {
        let ahead = from(end - self.first);
        self.left = self.left & ahead | self.alphanumerics & lowest(ahead);
        self.end = self.end.max(end);
    }
}

impl Iterator for Starts {
    type Item = Start;

    #[inline]
    fn next(&mut self) -> Option<Start> {
        let start = Some(lowest(self.left)).filter(|start| *start != 0)?;
        let (ahead, place) = (start.wrapping_neg(), |bits: u64| self.first + bits.trailing_zeros() as usize);
        self.left ^= start;
        Some(Start {
            run: place(start)..place(!self.alphanumerics & ahead),
            is_plain: (lowest(self.stops & ahead) & self.spaces != 0) & (self.after_sign & start == 0),
            is_letter: self.letters & start != 0,
        })
    }
}

/// The bits from `place` up.
fn from(place: usize) -> u64 {
    u64::MAX.unbounded_shl(place.min(Block::LENGTH) as u32)
}

fn lowest(bits: u64) -> u64 {
    bits & bits.wrapping_neg()
}
