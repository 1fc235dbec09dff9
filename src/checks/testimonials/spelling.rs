//! A quote's words, in one spelling for all the ways in which two transcripts write a number.

use unicode_normalization::UnicodeNormalization;

use crate::formats::language::{CURRENCIES, number_value};

/// After a number, these are what a sign says in another transcript.
const SIGNS: [&str; 12] =
    ["percent", "per", "cent", "dollars", "dollar", "bucks", "euros", "euro", "pounds", "quid", "times", "x"];

pub fn comparable_words(text: &str) -> Vec<String> {
    let (mut found, mut number) = (Vec::new(), None::<Number>);
    let words = split(text);
    for (at, word) in words.iter().enumerate() {
        let next = words.get(at + 1).and_then(|next| number_value(next));
        let is_link = word == "a" && next >= Some(100.0)
            || word == "and" && next.is_some() && number.is_some_and(|number| number.step >= 100.0);
        let is_spelt = word.starts_with(char::is_alphabetic);
        match number_value(word) {
            Some(value) => match number.filter(|_| is_spelt).and_then(|number| number.followed_by(value)) {
                Some(longer) => number = Some(longer),
                None => found.extend(number.replace(Number::of(value)).map(Number::spelt)),
            },
            None if is_link || number.is_some() && SIGNS.contains(&word.as_str()) => {}
            None => found.extend(number.take().map(Number::spelt).into_iter().chain([word.clone()])),
        }
    }
    found.extend(number.map(Number::spelt));
    found
}

/// In lower case and without marks, but for those of `$1,200.50`.
fn split(text: &str) -> Vec<String> {
    let plain: Vec<char> = text.nfkc().filter(|c| !"'’‘ʼ".contains(*c)).flat_map(char::to_lowercase).collect();
    let is_digit = |at: usize| plain.get(at).is_some_and(char::is_ascii_digit);
    let belongs = |at: usize| match plain[at] {
        '.' | ',' => at > 0 && is_digit(at - 1) && is_digit(at + 1),
        other => other.is_alphanumeric() || CURRENCIES.contains(&other) && is_digit(at + 1),
    };
    let spaced: String = (0..plain.len()).map(|at| if belongs(at) { plain[at] } else { ' ' }).collect();
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// A number as far as it has been read: of "two thousand three hundred", `thousands` is 2,000 and `rest` 300.
#[derive(Clone, Copy)]
struct Number {
    thousands: f64,
    rest: f64,
    /// The value of the last word.
    step: f64,
}

impl Number {
    fn of(value: f64) -> Self {
        Self { thousands: 0.0, rest: value, step: value }
    }

    /// `None` if a word of this value starts another number.
    fn followed_by(self, step: f64) -> Option<Self> {
        let Self { thousands, rest, .. } = self;
        match step {
            1000.0.. => Some(Self { thousands: thousands + rest * step, rest: 0.0, step }),
            100.0.. => Some(Self { thousands, rest: rest * step, step }),
            _ if self.step >= 100.0 || self.step >= 20.0 && step < 10.0 => {
                Some(Self { thousands, rest: rest + step, step })
            }
            _ => None,
        }
    }

    fn spelt(self) -> String {
        format!("{:.3}", self.thousands + self.rest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_the_same_in_words_and_in_digits() {
        let pairs = [
            ("from forty-five percent to nine", "from 45% to 9"),
            ("twelve thousand five hundred dollars a month", "$12,500 a month"),
            ("a hundred and twenty leads, ten times more", "120 leads, 10x more"),
            ("ninety grand, then 1.5 million", "$90k, then $1.5M"),
        ];
        for (words, digits) in pairs {
            assert_eq!(comparable_words(words), comparable_words(digits));
        }
        assert_ne!(comparable_words("from nine to two"), comparable_words("from 9 to 3"));
    }
}
