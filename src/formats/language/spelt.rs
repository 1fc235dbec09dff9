//! Figures in words: `ninety-four percent`, `two hundred and ten`, `a million`, `four point two billion`.

use super::Figure;
use super::figure::suffix;
use super::words::number_named;

/// The figure that folded `text` starts with, and its length in bytes.
pub fn leading(text: &str) -> Option<(Figure, usize)> {
    let mut words = Words { text, end: 0 };
    let mut number = words.hundreds()?;
    if words.take(|word| (word == "thousand").then_some(())).is_some() {
        number = number * 1000 + words.attempt(|words| words.after_and(Words::hundreds)).unwrap_or(0);
    }
    let mut decimals = 0;
    words.attempt(|words| {
        words.take(|word| (word == "point").then_some(()))?;
        while decimals < 4
            && let Some(digit) = words.number(0..10)
        {
            (number, decimals) = (number * 10 + digit, decimals + 1);
        }
        (decimals > 0).then_some(())
    });
    let (power, percent, length) = suffix(&text[words.end..])?;
    Some((Figure::new(number, power - decimals, percent), words.end + length))
}

/// Whether `a` or `one` before this folded text is a count, where it is far more often an article or a pronoun.
pub fn makes_one_a_count(after: &str) -> bool {
    [" hundred", " thousand", " million", " billion", " trillion"].iter().any(|word| after.starts_with(word))
}

#[derive(Clone, Copy)]
struct Words<'a> {
    text: &'a str,
    /// Of the words taken so far.
    end: usize,
}

impl Words<'_> {
    /// Takes nothing unless `read` succeeds.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    fn take<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let rest = if self.end == 0 { self.text } else { self.text[self.end..].strip_prefix(' ')? };
        let length = rest.bytes().take_while(u8::is_ascii_alphanumeric).count();
        read(&rest[..length]).inspect(|_| self.end = self.text.len() - rest.len() + length)
    }

    fn number(&mut self, range: std::ops::Range<u64>) -> Option<u64> {
        self.take(|word| number_named(word).filter(|number| range.contains(number)))
    }

    fn after_and(&mut self, read: fn(&mut Self) -> Option<u64>) -> Option<u64> {
        self.take(|word| (word == "and").then_some(()));
        read(self)
    }

    fn tens(&mut self) -> Option<u64> {
        let number = self.number(1..100)?;
        Some(number + if number >= 20 { self.number(1..10).unwrap_or(0) } else { 0 })
    }

    fn hundreds(&mut self) -> Option<u64> {
        let is_first = self.end == 0;
        let number = self.take(|word| (is_first && word == "a").then_some(1)).or_else(|| self.tens())?;
        if self.take(|word| (word == "hundred").then_some(())).is_none() {
            return Some(number);
        }
        Some(number * 100 + self.attempt(|words| words.after_and(Self::tens)).unwrap_or(0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_give_the_figure_that_digits_do() {
        let cases = [
            ("ninety four percent", " of them", "94%"),
            ("six per cent", "", "6%"),
            ("two hundred and ten", " and more", "210"),
            ("fourteen hundred", " berths", "1,400"),
            ("twelve thousand three hundred", ".", "12,300"),
            ("a million", " tonnes", "1m"),
            ("four point two billion", "", "4.2bn"),
            ("three", " point shots", "3"),
            ("two", " three", "2"),
        ];
        for (words, rest, digits) in cases {
            let expected = Figure::leading(digits).map(|(figure, _)| (figure, words.len()));
            assert_eq!(leading(&format!("{words}{rest}")), expected, "{words}");
        }
    }
}
