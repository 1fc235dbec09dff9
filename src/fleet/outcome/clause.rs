//! A line cut into clauses, so that a "no" reaches only as far as a reader would take it.

use super::words::*;
use crate::formats::ascii::AsciiRun;

/// The meanings of a clause's words, in order.
#[derive(Clone, Copy)]
pub struct Clause<'a> {
    words: &'a [Meaning],
    all: Meaning,
    /// The place of the word after a label's colon or equals sign.
    value: Option<usize>,
}

/// Calls `each` with every clause. Quoted words and addresses are someone else's, and are left out.
pub fn for_each_clause(line: &str, mut each: impl FnMut(Clause<'_>)) {
    let (mut words, mut value) = (Vec::with_capacity(32), None);
    let mut end_clause = |words: &mut Vec<Meaning>, value: &mut Option<usize>| {
        if !words.is_empty() {
            each(Clause::new(words, value.take()));
            words.clear();
        }
    };
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        if first.is_ascii_alphanumeric() {
            let (word, after) = split_word(rest);
            let meaning = meaning_of(word);
            if first.is_ascii_digit() && matches!(after.as_bytes(), [b':', b'0'..=b'9', b'0'..=b'9', ..]) {
                // A time of day, whose colons end no label.
                words.push(if meaning.is(DATE) { DATE } else { FILLER });
                rest = after.trim_start_matches(|c: char| c.is_ascii_digit() || c == ':').trim_start_matches('Z');
                continue;
            } else if after.starts_with("://") {
                rest = after.trim_start_matches(|c: char| !c.is_whitespace());
                continue;
            } else if meaning.is(JOINT) {
                end_clause(&mut words, &mut value);
            } else if let Some(after) = after.strip_prefix("’t") {
                words.push(meaning_of(&format!("{word}'t")));
                rest = after;
                continue;
            } else if words.last().is_some_and(|last| last.is(SUBJECT)) && admits_defeat(word, after) {
                words.extend(["cannot", "proceed"].map(meaning_of));
                end_clause(&mut words, &mut value);
            } else if meaning.is(REFUSED)
                && first.is_ascii_digit()
                && words.last().is_some_and(|last| last.is(LOOKED | WROTE | SHIPPED))
            {
                // `Scanned 403 tenders` gives no HTTP status.
                words.push(COUNT);
            } else if let Some((figure, after)) = figure_in_brackets(after) {
                words.push(meaning);
                value = value.or(Some(words.len()));
                words.push(meaning_of(figure));
                rest = after;
                continue;
            } else if first.is_ascii_digit()
                && !meaning.is(NO | DATE)
                && words.last().is_some_and(|last| last.is(COUNTER))
            {
                words.push(FILLER);
            } else if word == "500" && words.last().is_some_and(|last| last.is(SOURCE)) {
                words.push(REFUSED);
            } else {
                words.push(meaning);
            }
            rest = after.strip_prefix(' ').unwrap_or(after);
            continue;
        }
        rest = after;
        match first {
            '[' | '{' if after.starts_with([']', '}']) => words.push(EMPTY),
            ':' | '=' => value = value.or(Some(words.len())),
            '"' | '“' | '\'' | '‘' => rest = after_quotation(first, after).unwrap_or(after),
            ',' | ';' | '(' | ')' | '|' | '!' | '?' | '—' | '–' | '→' | '·' => {
                end_clause(&mut words, &mut value)
            }
            '.' | '-' if after.starts_with([' ', '*']) => end_clause(&mut words, &mut value),
            _ => {}
        }
    }
    end_clause(&mut words, &mut value);
}

/// As in `calls(0)`, with what follows it.
fn figure_in_brackets(text: &str) -> Option<(&str, &str)> {
    let (figure, rest) = split_word(text.strip_prefix('(')?);
    Some((figure, rest.strip_prefix(')')?)).filter(|_| figure.parse::<u64>().is_ok())
}

/// `I failed to` and `I gave up` say as much as `I cannot proceed`.
fn admits_defeat(word: &str, after: &str) -> bool {
    word == "failed" && after.starts_with(" to ") || word == "gave" && after.starts_with(" up")
}

/// A word keeps the marks inside it, as in `didn't`, `no-op`, `0.5` and `notes.md`.
pub fn split_word(text: &str) -> (&str, &str) {
    let bytes = text.as_bytes();
    let mut end = AsciiRun::at(bytes, 0).end;
    while matches!(bytes[end..], [b'-' | b'\'' | b'.' | b'_', next, ..] if next.is_ascii_alphanumeric()) {
        end = AsciiRun::at(bytes, end + 1).end;
    }
    text.split_at(end)
}

fn after_quotation(opening: char, text: &str) -> Option<&str> {
    let closing = match opening {
        '“' => '”',
        '‘' => '’',
        same => same,
    };
    // The apostrophe of `owners' pages` opens nothing, and that of `didn't` closes nothing.
    let quoted = Some(text).filter(|text| !text.starts_with(' '))?;
    let ends = quoted.match_indices(closing).map(|(at, mark)| &quoted[at + mark.len()..]);
    ends.take(4).find(|rest| !rest.starts_with(char::is_alphanumeric))
}

impl<'a> Clause<'a> {
    pub fn new(words: &'a [Meaning], value: Option<usize>) -> Self {
        Self { words, all: words.iter().fold(Meaning::default(), |all, word| all | *word), value }
    }

    pub fn has(self, any: Meaning) -> bool {
        self.all.is(any)
    }

    pub fn has_label(self) -> bool {
        self.value.is_some()
    }

    pub fn label_has(self, any: Meaning) -> bool {
        self.words[..self.value.unwrap_or(0)].iter().any(|word| word.is(any))
    }

    pub fn value_has(self, any: Meaning) -> bool {
        self.words[self.value.unwrap_or(0)..].iter().any(|word| word.is(any))
    }

    pub fn ends_with(self, any: Meaning) -> bool {
        self.words.last().is_some_and(|word| word.is(any))
    }

    pub fn count(self, any: Meaning) -> usize {
        self.words.iter().filter(|word| word.is(any)).count()
    }

    /// The words before its value, or all of them.
    pub fn head(self) -> Self {
        Self::new(&self.words[..self.value.unwrap_or(self.length())], None)
    }

    /// Whether no word of it tells how a run went.
    pub fn is_plain(self) -> bool {
        self.all.is_only(FILLER | COUNT | FROM)
    }

    /// How many of its words no list holds. The more, the likelier that it tells of the world and not of the run.
    pub fn topic_words(self) -> usize {
        self.words.iter().filter(|word| **word == Meaning::default()).count()
    }

    pub fn length(self) -> usize {
        self.words.len()
    }

    /// Whether it opens with such a word, before or after its label.
    pub fn opens_with(self, any: Meaning) -> bool {
        let opening = |from: usize| self.words[from..].iter().find(|word| !word.is(SUBJECT)).copied();
        [Some(0), self.value].into_iter().flatten().filter_map(opening).any(|word| word.is(any))
    }

    /// Whether `second` comes at most `reach` words after `first`.
    pub fn pairs(self, first: Meaning, second: Meaning, reach: usize) -> bool {
        let is_followed = |at: usize| self.words[at + 1..].iter().take(reach).any(|word| word.is(second));
        self.has(first) && self.has(second) && (0..self.length()).any(|at| self.words[at].is(first) && is_followed(at))
    }

    /// Whether it has such a word, and does not deny it as `0 blocked` and `errors: none` do.
    pub fn affirms(self, any: Meaning) -> bool {
        self.has(any) && !self.pairs(NO, any, 3) && !self.ends_in_denial()
    }

    /// As `new stars: 0` does.
    pub fn ends_in_denial(self) -> bool {
        self.value.and_then(|at| self.words.get(at)).is_some_and(|word| word.is(NO) && !word.is(UNABLE))
            && self.value == Some(self.length() - 1)
    }
}
