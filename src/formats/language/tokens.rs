//! Cutting text into tokens in one pass.

use std::cell::RefCell;
use std::hint::select_unpredictable;
use std::ops::Range;

use chrono::Datelike;

use super::address::{self, Address};
use super::fold::is_usual_mark;
use super::starts::{Start, Starts};
use super::words::{RecentWords, Word, is_unit_of_time, month_named, number_named};
use super::{Figure, Id, id_of, is_unspaced, spelt, word_id};
use crate::formats::ascii::AsciiRun;
use crate::formats::date::find_numeric;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token {
    pub id: Id,
    /// In 32 bits, since a backtest holds a million tokens at a time.
    start: u32,
    end: u32,
    pub class: Class,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// `the`, `of`, `is`.
    Filler,
    Word,
    /// A word with a capital letter. It has the id of the same word without.
    Name,
    /// `@someone`, or the account in a link. It too has the id of the bare word.
    Handle,
    Figure,
    /// A day of the year.
    Day,
    /// A number that measures nothing: a year, a time, `#41`, the count in `7 days`.
    Label,
    Link,
    /// A file's name, or an identifier such as `RUN_OK`.
    Path,
}

impl Token {
    pub fn span(&self) -> Range<usize> {
        self.start()..self.end()
    }

    pub fn start(&self) -> usize {
        self.start as usize
    }

    pub fn end(&self) -> usize {
        self.end as usize
    }

    pub fn is_word(&self) -> bool {
        matches!(self.class, Class::Word | Class::Name | Class::Handle)
    }

    pub fn figure(&self) -> Option<Figure> {
        self.is_figure().then(|| Figure::with_id(self.id))
    }

    pub fn is_figure(&self) -> bool {
        self.class == Class::Figure
    }
}

/// Appends the tokens of `text[span]`. `folded` is [`super::fold`] of `text`.
pub fn tokenize(text: &str, folded: &str, span: Range<usize>, tokens: &mut Vec<Token>) {
    thread_local!(static RECENT: RefCell<RecentWords> = RefCell::new(RecentWords::new()));
    RECENT.with_borrow_mut(|recent| {
        let end = text.floor_char_boundary(span.end.min(u32::MAX as usize));
        let (whole, text, folded) = (text.as_bytes(), &text[..end], &folded[..end]);
        let (mut cutter, mut at) = (
            Cutter { whole, text, folded, first_token: tokens.len(), tokens, recent, no_address_before: 0 },
            span.start,
        );
        while at < text.len() {
            at = cutter.block_at(at);
        }
    });
}

/// Each method that cuts a token returns where it ends.
struct Cutter<'a> {
    /// With what follows `text`, since bytes are read faster where many follow.
    whole: &'a [u8],
    text: &'a str,
    folded: &'a str,
    tokens: &'a mut Vec<Token>,
    /// Those before it are of another line or passage.
    first_token: usize,
    recent: &'a mut RecentWords,
    /// A run that is no address is not tried again at each of its words.
    no_address_before: usize,
}

impl Cutter<'_> {
    fn push(&mut self, id: Id, span: Range<usize>, class: Class) -> usize {
        self.tokens.push(Token { id, start: span.start as u32, end: span.end as u32, class });
        span.end
    }

    fn byte_before(&self, at: usize) -> u8 {
        at.checked_sub(1).map_or(b' ', |before| self.text.as_bytes()[before])
    }

    fn beyond_ascii(&mut self, at: usize) -> usize {
        let character = self.text[at..].chars().next().unwrap_or_default();
        let end = at + character.len_utf8();
        match character {
            _ if is_usual_mark(character) => end,
            _ if is_unspaced(character) => self.push(id_of(character), at..end, Class::Word),
            _ if character.is_alphanumeric() => self.word(at, AsciiRun::at(self.text.as_bytes(), at)),
            _ => end,
        }
    }

    fn word_end(&self, AsciiRun { end: ascii, .. }: AsciiRun) -> usize {
        if self.text.as_bytes().get(ascii).is_none_or(u8::is_ascii) {
            return ascii;
        }
        let rest = &self.text[ascii..];
        ascii + rest.find(|c: char| !c.is_alphanumeric() || is_unspaced(c)).unwrap_or(rest.len())
    }

    /// Most tokens are plain words that were seen before, and take the short way.
    fn block_at(&mut self, first: usize) -> usize {
        let mut starts = Starts::of(self.whole, first..self.text.len());
        while let Some(Start { run: Range { start, end }, is_plain, is_word }) = starts.next() {
            let initial = self.whole[start];
            if is_word && end - start < AsciiRun::SPELT {
                let word =
                    self.recent.get(AsciiRun::of_length(self.whole, start, end - start), || &self.folded[start..end]);
                match word.may_join.then(|| self.joined(word, start..end, initial < b'a')).flatten() {
                    Some(end) => starts.skip_to(end),
                    None => _ = self.push_word(word, start..end, initial < b'a'),
                }
                continue;
            }
            starts.skip_to(if initial.is_ascii() {
                self.any_token_at(start, is_plain)
            } else {
                self.beyond_ascii(start)
            });
        }
        starts.end
    }

    #[inline]
    fn push_word(&mut self, word: Word, span: Range<usize>, has_capital: bool) -> usize {
        let class = select_unpredictable(has_capital, Class::Name, Class::Word);
        self.push(word.id, span, select_unpredictable(word.is_filler, Class::Filler, class))
    }

    #[inline(never)]
    fn any_token_at(&mut self, start: usize, is_plain: bool) -> usize {
        let run = AsciiRun::at(self.text.as_bytes(), start);
        let end = self.word_end(run);
        if self.byte_before(start) == b'@' {
            let end = end.max(self.name_end(start));
            return self.push(word_id(&self.folded[start..end]), start..end, Class::Handle);
        }
        if !is_plain
            && end == run.end
            && start >= self.no_address_before
            && let Some(end) = self.address(start, end)
        {
            return end;
        }
        let number = self.text.as_bytes()[start].is_ascii_digit().then(|| self.number(start..end)).flatten();
        number.unwrap_or_else(|| self.word(start, run))
    }

    fn address(&mut self, start: usize, word_end: usize) -> Option<usize> {
        let (length, has_joint) = address::extent(&self.text[start..]);
        let span = start..start + length;
        self.no_address_before = span.end;
        let typed = &self.text[span.clone()];
        let rooted = self.byte_before(start) == b'/' && b" .~(`\n\r".contains(&self.byte_before(start - 1));
        // One word after a slash may be a command or the second of two choices.
        let rooted = rooted && !matches!(self.text.as_bytes().get(word_end), None | Some(b' ' | b','));
        if !rooted && !has_joint {
            return None;
        }
        let Some(address) = address::read(typed, rooted) else { return self.identifier(start) };
        Some(match address {
            Address::Path => self.push(id_of(typed), span, Class::Path),
            Address::Link { id, account } => {
                self.push(id, span.clone(), Class::Link);
                account.map_or(span.end, |account| self.push(account, span, Class::Handle))
            }
        })
    }

    /// Only the name is taken from `volume_24h=310`, since the value is a figure.
    fn identifier(&mut self, start: usize) -> Option<usize> {
        let name = self.text[start..self.name_end(start)].trim_end_matches('_');
        name.contains(['_']).then(|| self.push(id_of(name), start..start + name.len(), Class::Path))
    }

    /// Where the letters, digits and underscores from `start` on end.
    fn name_end(&self, start: usize) -> usize {
        let mut end = AsciiRun::at(self.text.as_bytes(), start).end;
        while self.text.as_bytes().get(end) == Some(&b'_') {
            end = AsciiRun::at(self.text.as_bytes(), end + 1).end;
        }
        end
    }

    fn number(&mut self, word: Range<usize>) -> Option<usize> {
        let (start, rest) = (word.start, &self.text[word.start..]);
        if word.len() == 4
            && let Some((date, span)) = find_numeric(&rest[..rest.floor_char_boundary(11)])
        {
            return Some(self.push(id_of((date.month(), date.day())), start..start + span.end, Class::Day));
        }
        let (figure, length) = Figure::leading(&self.folded[start..])?;
        let (span, before) = (start..start + length, self.byte_before(start));
        let typed = &self.text[span.clone()];
        let is_year = length == 4 && ("1900".."2100").contains(&typed) && typed.bytes().all(|b| b.is_ascii_digit());
        let is_time = matches!(rest.as_bytes()[length..], [b':', b'0'..=b'9', b'0'..=b'9', ..])
            || before == b':' && self.byte_before(start - 1).is_ascii_digit();
        let is_label = before == b'#' || is_time || is_year && before != b'$';
        Some(self.push(figure.id(), span, if is_label { Class::Label } else { Class::Figure }))
    }

    fn word(&mut self, start: usize, run: AsciiRun) -> usize {
        let span = start..self.word_end(run);
        let word = &self.folded[span.clone()];
        let is_spelt = span.end == run.end && span.len() < AsciiRun::SPELT;
        let known = if is_spelt { self.recent.get(run, || word) } else { Word::of(word) };
        let has_capital = self.text[start..].starts_with(char::is_uppercase);
        let joined = known.may_join.then(|| self.joined(known, span.clone(), has_capital)).flatten();
        joined.unwrap_or_else(|| self.push_word(known, span, has_capital))
    }

    /// The figure or day that a word starts. A unit of time makes a label of the count before it.
    #[inline(never)]
    fn joined(&mut self, Word { is_filler, .. }: Word, span: Range<usize>, has_capital: bool) -> Option<usize> {
        let word = &self.folded[span.clone()];
        // `one` and `zero` are far more often a pronoun and an adjective than counts.
        let is_count = match word {
            "a" => spelt::makes_one_a_count(&self.folded[span.end..]),
            "one" => {
                [" point ", " percent"].iter().any(|word| self.folded[span.end..].starts_with(word))
                    || spelt::makes_one_a_count(&self.folded[span.end..])
            }
            _ => !is_filler && number_named(word).is_some_and(|number| number > 1),
        };
        if is_count && let Some((figure, length)) = spelt::leading(&self.folded[span.start..]) {
            return Some(self.push(figure.id(), span.start..span.start + length, Class::Figure));
        }
        if is_filler {
            return None;
        }
        if let Some(last) = self.tokens[self.first_token..].last_mut().filter(|last| last.end() + 1 == span.start)
            && last.figure().is_some_and(Figure::is_count)
            && is_unit_of_time(word)
        {
            last.class = Class::Label;
        }
        self.day_of(month_named(word).filter(|_| has_capital)?, span)
    }

    /// `April 30` or `Apr-30th`, given the month's word.
    fn day_of(&mut self, month: u32, word: Range<usize>) -> Option<usize> {
        self.folded[word.end..].strip_prefix(' ')?;
        let end = self.word_end(AsciiRun::at(self.text.as_bytes(), word.end + 1));
        let day: u32 = self.folded[word.end + 1..end].trim_end_matches(char::is_alphabetic).parse().ok()?;
        (day <= 31).then(|| self.push(id_of((month, day)), word.start..end, Class::Day))
    }
}

#[cfg(test)]
mod tests {
    use super::super::fold;
    use super::*;

    fn cut(text: &str, span: Range<usize>) -> Vec<Token> {
        let mut tokens = Vec::new();
        tokenize(text, &fold(text), span, &mut tokens);
        tokens
    }

    fn ids(text: &str) -> Vec<Id> {
        cut(text, 0..text.len()).iter().map(|token| token.id).collect()
    }

    #[test]
    fn spellings_of_one_thing_share_an_id() {
        let pairs = [
            ("28 Ferries", "twenty-eight ferry"),
            ("1K-berths-by-Apr-30", "1,000 berths by 2026-04-30"),
            ("https://www.example.org/notice/7/?utm_source=feed#top", "example.org/notice/7"),
            ("@Harbour", "harbour"),
        ];
        for (one, other) in pairs {
            assert_eq!(ids(one), ids(other), "{one}");
        }
        assert_ne!(ids("example.org/item?id=1"), ids("example.org/item?id=2"));
    }

    #[test]
    fn an_address_is_one_token_and_a_word_before_a_stop_is_none() {
        let cases: [(&str, &[&str]); 6] = [
            ("See notes.md. **Done.** It's well-known", &["See", "notes.md", "Done", "It", "s", "well", "known"]),
            ("re-read-all.md or RUN_OK=3", &["re-read-all.md", "or", "RUN_OK", "3"]),
            ("at /api/tides, /help or and/or", &["at", "api/tides", "help", "or", "and", "or"]),
            ("one\n/api/tides", &["one", "api/tides"]),
            ("Köln—水位 @port_news", &["Köln", "水", "位", "port_news"]),
            ("3e-4x", &["3e-4", "x"]),
        ];
        for (text, expected) in cases {
            assert_eq!(Vec::from_iter(cut(text, 0..text.len()).iter().map(|it| &text[it.span()])), expected);
        }
    }

    #[test]
    fn a_unit_of_time_makes_a_label_only_on_its_own_line() {
        let text = "350\nDays";
        let mut tokens = cut(text, 0..3);
        tokenize(text, &fold(text), 4..8, &mut tokens);
        assert_eq!([tokens[0].class, cut("350 days", 0..8)[0].class], [Class::Figure, Class::Label]);
    }

    #[test]
    fn tokens_do_not_depend_on_where_a_block_ends_or_on_what_follows_the_span() {
        let pieces = "a tide Harbour 12 1.5 May é 水 — . , / _ - @ : https:// md unquestionablylong \\";
        let (pieces, mut random) = (Vec::from_iter(pieces.split(' ')), fastrand::Rng::with_seed(1));
        for _ in 0..300 {
            let gaps = random.u8(2..40);
            let piece = |_| if random.u8(..gaps) == 0 { " " } else { pieces[random.usize(..pieces.len())] };
            let text = format!(" {}", String::from_iter((0..60).map(piece)));
            let expected = cut(&text, 0..text.len());
            for shift in [1, 7, 30, 62] {
                let mut found = cut(&format!("{}{text}s.md", "(".repeat(shift)), 0..shift + text.len());
                found.iter_mut().for_each(|it| (it.start, it.end) = (it.start - shift as u32, it.end - shift as u32));
                assert_eq!(found, expected, "{text}");
            }
        }
    }
}
