//! The verb of a headline, found by its form and a list of the verbs that report news.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::{Term, Terms, split, stem};

/// A subject is seldom longer than this many words.
const LONGEST_SUBJECT: usize = 4;

#[derive(Debug, Clone)]
pub enum Verb {
    /// Somebody did or said something.
    Action {
        term: Term,
        follows_subject: bool,
    },
    /// It says only what the query says, as `Acme hit by outage` and `Acme hacked` do.
    OfQuery,
    /// The headline is in another language, so its verb cannot be found.
    Foreign,
    Absent,
}

impl Verb {
    pub fn of(title: &str, query: &Terms) -> Self {
        let words: Vec<String> = split(title).iter().map(|word| word.to_lowercase()).collect();
        if is_foreign(&words) {
            return Self::Foreign;
        }
        for (at, word) in words.iter().enumerate().skip(1) {
            if ["hit", "hits", "suffers", "suffered", "faces"].contains(&word.as_str()) {
                let object = words[at + 1..].iter().find_map(|word| Terms::of(word).first().cloned());
                return if object.is_some_and(|term| query.has(&term)) { Self::OfQuery } else { Self::Absent };
            }
            let Some(term) = has_form_of_verb(word, &words[at - 1]).then(|| news_verb(word)).flatten() else {
                continue;
            };
            if !query.has(&term) {
                return Self::Action { term, follows_subject: at <= LONGEST_SUBJECT };
            }
            if word.ends_with("ed") {
                return Self::OfQuery;
            }
        }
        Self::Absent
    }
}

/// `sues`, `sued`, `to sue` and `farmers sue`.
fn has_form_of_verb(word: &str, before: &str) -> bool {
    let ends_in_s = |word: &str| word.len() > 3 && word.ends_with('s') && !word.ends_with("ss");
    ends_in_s(word) || word.ends_with("ed") || VERBS.past.contains(word) || before == "to" || ends_in_s(before)
}

fn news_verb(word: &str) -> Option<Term> {
    let term = Terms::of(word).first()?.clone();
    (term.role.is_action() || VERBS.past.contains(word) || VERBS.stems.contains(&stem(word))).then_some(term)
}

/// By its script, or by the small words of other European languages.
fn is_foreign(words: &[String]) -> bool {
    const ENGLISH: &str = "the of to and for with after over on at as by from";
    const OTHER: &str = "der das und mit von bei im nach zu le la les des du et pour sur el los las del por con para en \
        de il di della che het een van voor och att på na da em";
    let has_any = |list: &str| list.split(' ').any(|small| words.iter().any(|word| word == small));
    let other_script = words.iter().filter(|word| word.starts_with(|c: char| c >= '\u{370}')).count();
    other_script * 2 > words.len() || has_any(OTHER) && !has_any(ENGLISH)
}

struct Verbs {
    stems: FxHashSet<String>,
    past: FxHashSet<&'static str>,
}

static VERBS: LazyLock<Verbs> = LazyLock::new(|| {
    let lines = include_str!("verbs.txt").lines().filter(|line| !line.starts_with('#'));
    let mut words = lines.flat_map(str::split_whitespace);
    let stems = words.by_ref().take_while(|word| *word != "[past]").map(stem).collect();
    Verbs { stems, past: words.collect() }
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_what_was_done() {
        for (title, expected) in [
            ("Salmon farms sue Skerry Ferries", "sue"),
            ("Minister to send a mediator", "send"),
            ("Skerry Ferries strike ends", "end"),
            ("Skerry Ferries hit by a strike", "of query"),
            ("Skerry Ferries hit by a fine", "absent"),
            ("The long winter of the Skerry Ferries strike", "absent"),
            ("Gericht stoppt Streik bei Skerry Ferries", "foreign"),
        ] {
            let found = match Verb::of(title, &Terms::of("Skerry Ferries strike")) {
                Verb::Action { term, .. } => term.key().to_owned(),
                Verb::OfQuery => "of query".to_owned(),
                Verb::Foreign => "foreign".to_owned(),
                Verb::Absent => "absent".to_owned(),
            };
            assert_eq!(found, expected, "{title}");
        }
    }
}
