//! Numbers in any spelling: `1,200`, `1.2K`, `€318.4M`, `318 million`, `3.25e-6`, `48.6%`.

use super::Id;
use super::words::number_named;
use crate::formats::ascii::AsciiRun;

pub const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', '₹'];

/// More digits than this are an identifier and not a quantity.
const MOST_DIGITS: usize = 15;
const DIGIT_BITS: u32 = 50;
const MOST_EXPONENT: i16 = 1000;
/// To multiply by one undoes the other.
const MIX: u64 = 0x9e37_79b9_7f4a_7c15;
const UNMIX: u64 = 0xf1de_83e1_9937_733d;

/// `digits` times ten to the `exponent`, where `digits` does not end in zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Figure {
    digits: u64,
    exponent: i16,
    percent: bool,
}

impl Figure {
    pub(super) fn new(digits: u64, exponent: i16, percent: bool) -> Self {
        Self { digits, exponent, percent }.trimmed()
    }

    /// The figure that `text`, in lower case, starts with, and its length in bytes.
    pub fn leading(text: &str) -> Option<(Self, usize)> {
        let (figure, end) = Self::leading_digits(text)?;
        let (power, percent, length) = suffix(&text[end..])?;
        Some((Self { percent, ..figure.times_ten_to(power) }.trimmed(), end + length))
    }

    /// As [`Self::leading`], without what follows the digits.
    fn leading_digits(text: &str) -> Option<(Self, usize)> {
        let bytes = text.as_bytes();
        let run = |from: usize| bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let mut end = run(0);
        while bytes.get(end) == Some(&b',') && run(end + 1) == 3 && end <= MOST_DIGITS {
            end += 4;
        }
        let decimals = if matches!(bytes.get(end), Some(b'.' | b',')) { run(end + 1) } else { 0 };
        end += decimals + usize::from(decimals > 0);
        let typed = bytes[..end].iter().filter(|byte| byte.is_ascii_digit());
        let digits = typed.fold(0_u64, |number, byte| number.saturating_mul(10).saturating_add((byte - b'0').into()));
        if end > 2 * MOST_DIGITS || digits >= 10_u64.pow(MOST_DIGITS as u32) {
            return None;
        }
        Some((Self { digits, exponent: -i16::try_from(decimals).ok()?, percent: false }, end))
    }

    fn times_ten_to(self, power: i16) -> Self {
        Self { exponent: self.exponent + power, ..self }
    }

    fn value(self) -> f64 {
        // Powers of ten are exact and their inverses are not.
        let scale = 10_f64.powi(self.exponent.abs().into());
        if self.exponent < 0 { self.digits as f64 / scale } else { self.digits as f64 * scale }
    }

    /// It holds the whole figure, mixed as a hash is, so that a token need not keep both.
    pub fn id(self) -> Id {
        let exponent = u64::from((self.exponent + MOST_EXPONENT) as u16);
        ((exponent << 1 | u64::from(self.percent)) << DIGIT_BITS | self.digits).wrapping_mul(MIX).rotate_left(26)
    }

    pub(super) fn with_id(id: Id) -> Self {
        let whole = id.rotate_right(26).wrapping_mul(UNMIX);
        let (digits, rest) = (whole & ((1 << DIGIT_BITS) - 1), whole >> DIGIT_BITS);
        Self { digits, exponent: (rest >> 1) as i16 - MOST_EXPONENT, percent: rest & 1 == 1 }
    }

    /// How many significant digits it has.
    pub fn precision(self) -> u32 {
        self.digits.checked_ilog10().map_or(1, |power| power + 1)
    }

    /// Whether it is a whole number of up to four digits, such as a count.
    pub fn is_count(self) -> bool {
        !self.percent && matches!((self.digits, self.exponent), (..10_000, 0) | (..1000, 1) | (..100, 2))
    }

    /// Whether it is a count of one digit, which is in any text.
    pub fn is_small(self) -> bool {
        !self.percent && self.digits < 10 && self.exponent == 0
    }

    pub fn is_percent(self) -> bool {
        self.percent
    }

    /// How many digits stand before the decimal point.
    pub fn whole_digits(self) -> i32 {
        self.precision() as i32 + i32::from(self.exponent)
    }

    /// The same for figures of about one size, give or take one: four steps make a doubling.
    pub fn size(self) -> i32 {
        (4.0 * ((self.digits.max(1) as f64).log2() + f64::from(self.exponent) * std::f64::consts::LOG2_10)) as i32
    }

    /// What a writer may shorten it to, down to `least` significant digits.
    pub fn roundings(self, least: u32) -> impl Iterator<Item = Self> {
        (1..=self.precision().saturating_sub(least)).map(move |dropped| {
            let unit = 10_u64.pow(dropped);
            Self { digits: (self.digits + unit / 2) / unit, exponent: self.exponent + dropped as i16, ..self }.trimmed()
        })
    }

    fn trimmed(mut self) -> Self {
        while self.digits != 0 && self.digits.is_multiple_of(10) {
            (self.digits, self.exponent) = (self.digits / 10, self.exponent + 1);
        }
        self
    }
}

/// The value of one word in lower case: `nine`, `half`, `$12,000`, `1.5k`, `40%` or `24h`.
pub fn number_value(word: &str) -> Option<f64> {
    let bare = word.trim_start_matches(CURRENCIES);
    if bare.starts_with(|c: char| c.is_ascii_digit()) {
        let (figure, end) = Figure::leading_digits(bare)?;
        return match &bare[end..] {
            // A version or an address.
            rest if rest.starts_with('.') => None,
            // Minutes or metres.
            "m" | "mm" if bare == word => Some(figure.value()),
            rest => Some(figure.times_ten_to(suffix(rest).map_or(0, |(power, ..)| power)).value()),
        };
    }
    number_named(word).map(|number| number as f64).or(match word {
        "half" => Some(0.5),
        "twice" => Some(2.0),
        "dozen" => Some(12.0),
        "hundred" => Some(1e2),
        "thousand" | "grand" => Some(1e3),
        "million" => Some(1e6),
        _ => None,
    })
}

/// The power of ten, whether it is a percentage, and the length of what follows the digits.
/// `None` where they begin a word, as in `24h`.
pub(super) fn suffix(rest: &str) -> Option<(i16, bool, usize)> {
    if let [b'e', b'-' | b' ', digit @ b'0'..=b'9', more @ ..] = rest.as_bytes() {
        let second = more.first().filter(|byte| byte.is_ascii_digit());
        let power = std::iter::once(digit).chain(second).fold(0, |power, byte| power * 10 + i16::from(byte - b'0'));
        return Some((-power, false, 3 + usize::from(second.is_some())));
    }
    let gap = usize::from(rest.starts_with(' '));
    if rest.as_bytes().get(gap).is_none_or(|next| next.is_ascii_punctuation() && *next != b'%') {
        return Some((0, false, 0));
    }
    let length = AsciiRun::at(rest.as_bytes(), gap).end;
    let (word, after) = (&rest.as_bytes()[gap..length], &rest[length..]);
    match (word, gap) {
        (b"", _) if after.starts_with('%') => Some((0, true, gap + 1)),
        (b"", _) if after.starts_with(['万', '萬']) => Some((4, false, gap + '万'.len_utf8())),
        (b"", _) if after.starts_with(['亿', '億']) => Some((8, false, gap + '亿'.len_utf8())),
        (b"percent" | b"pct", _) => Some((0, true, length)),
        (b"per", 1) if after.starts_with(" cent") && !after[5..].starts_with(char::is_alphabetic) => {
            Some((0, true, length + 5))
        }
        (b"x", 0) => Some((0, false, length)),
        (b"k", 0) | (b"thousand", _) => Some((3, false, length)),
        (b"m" | b"mm", 0) | (b"million" | b"mn", _) => Some((6, false, length)),
        (b"b", 0) | (b"billion" | b"bn", _) => Some((9, false, length)),
        (b"t", 0) | (b"trillion" | b"tn", _) => Some((12, false, length)),
        (b"", _) | (_, 1) => Some((0, false, 0)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn figure(text: &str) -> Figure {
        Figure::leading(text).unwrap().0
    }

    #[test]
    fn spellings_of_one_value_are_equal() {
        let pairs = [("1,200", "1.2k"), ("318m", "318 million"), ("3.25e-6", "0.00000325"), ("9%", "9.0 percent")];
        for (one, other) in pairs.into_iter().chain([("4,5 bn", "4.5b"), ("650 亿", "65b"), ("7 per cent", "7%")]) {
            assert_eq!(figure(one), figure(other), "{one}");
        }
        assert_ne!(figure("48"), figure("48%"));
        assert_eq!(Figure::leading("24h"), None);
    }

    #[test]
    fn a_word_has_a_value() {
        let words = [("nine", 9.0), ("$12,000", 12e3), ("1.5k", 1500.0), ("€2m", 2e6), ("2m", 2.0), ("0.3%", 0.3)];
        for (word, value) in words {
            assert_eq!(number_value(word), Some(value), "{word}");
        }
        assert_eq!([number_value("1.2.3"), number_value("ferry")], [None, None]);
    }

    #[test]
    fn an_id_gives_its_figure_back() {
        for typed in ["0", "48.6%", "999999999999999t", "0.0000000000000000000000000001e-99"] {
            assert_eq!(Figure::with_id(figure(typed).id()), figure(typed), "{typed}");
        }
        assert_eq!(Figure::leading("1000000000000000"), None);
    }

    #[test]
    fn rounds_to_each_shorter_form() {
        assert_eq!(figure("48.62%").roundings(2).collect::<Vec<_>>(), [figure("48.6%"), figure("49%")]);
    }
}
