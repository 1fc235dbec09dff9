//! The verb of a headline, found by its form and a list of the verbs that report news.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::{Role, Term, Terms, split, stem};
use crate::formats::lists::{Lists, WordSet};

const LISTS: Lists = Lists::new(include_str!("verbs.txt"));
static STEMS: LazyLock<FxHashSet<String>> = LazyLock::new(|| LISTS.get("stems").words().map(stem).collect());
static PAST: WordSet = LISTS.set("past");
static UNDERGOES: WordSet = LISTS.set("undergoes");
static PLURALS: WordSet = LISTS.set("plurals");
static COURTS: WordSet = LISTS.set("courts");
static PROSPECTS: WordSet = LISTS.set("prospects");
static ENGLISH: WordSet = LISTS.set("english");
static FOREIGN: WordSet = LISTS.set("foreign");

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

/// The words of a headline that may be its verb. Which of them is depends on the query.
#[derive(Debug, Default)]
pub struct Verbs {
    found: Vec<Found>,
    /// What the subject was hit by, or suffered.
    undergone: Option<Term>,
    is_foreign: bool,
    /// It says that something may happen or is planned.
    pub foresees: bool,
}

#[derive(Debug)]
struct Found {
    term: Term,
    at: usize,
    form: Form,
}

#[derive(Debug, PartialEq, Eq)]
enum Form {
    Infinitive,
    Participle,
    Other,
}

impl Verbs {
    pub fn of(title: &str) -> Self {
        let words: Vec<String> = split(title).iter().map(|word| word.to_lowercase()).collect();
        if is_foreign(&words) {
            return Self { is_foreign: true, ..Self::default() };
        }
        let mut verbs = Self::default();
        for (at, word) in words.iter().enumerate().skip(1) {
            let before = words[at - 1].as_str();
            // Once something has been done, a prospect is only what it leads to.
            let is_phrase = || words.get(at + 1).is_some_and(|next| PROSPECTS.contains(&format!("{word}_{next}")));
            verbs.foresees |= verbs.found.is_empty() && (PROSPECTS.contains(word) || is_phrase());
            if UNDERGOES.contains(word) {
                verbs.undergone = words[at + 1..].iter().find_map(|word| Terms::of(word).first().cloned());
                break;
            }
            let Some(term) = has_form_of_verb(word, before).then(|| news_verb(word)).flatten() else { continue };
            let is_ruling =
                COURTS.contains(before) && word.ends_with(['s', 'd']) && !verbs.foresees && term.role != Role::Act;
            let form = match word.ends_with("ed") {
                _ if before == "to" => Form::Infinitive,
                true => Form::Participle,
                false => Form::Other,
            };
            verbs.found.push(Found { term: if is_ruling { Term::new("verdict", Role::Act) } else { term }, at, form });
        }
        verbs
    }

    pub fn main(&self, query: &Terms) -> Verb {
        let found = self.found.iter().find(|found| !query.has(&found.term) || found.form == Form::Participle);
        match found {
            _ if self.is_foreign => Verb::Foreign,
            Some(Found { term, .. }) if query.has(term) => Verb::OfQuery,
            Some(Found { term, at, .. }) => {
                Verb::Action { term: term.clone(), follows_subject: *at <= LONGEST_SUBJECT }
            }
            None if self.undergone.as_ref().is_some_and(|term| query.has(term)) => Verb::OfQuery,
            None => Verb::Absent,
        }
    }

    /// What it says has been done, be that a word of the query.
    pub fn deed(&self) -> Option<&Term> {
        let first = self.found.first().filter(|found| !self.foresees && found.form != Form::Infinitive);
        first.map(|found| &found.term).filter(|term| matches!(term.role, Role::Act | Role::Event))
    }

    /// `Norvane to open a yard`, which may be how a deed is first announced.
    pub fn is_announcement(&self) -> bool {
        self.found.first().is_some_and(|found| found.form == Form::Infinitive)
    }
}

/// `sues`, `sued`, `to sue` and `farmers sue`.
fn has_form_of_verb(word: &str, before: &str) -> bool {
    let ends_in_s = |word: &str| word.len() > 3 && word.ends_with('s') && !word.ends_with("ss");
    ends_in_s(word)
        || word.ends_with("ed")
        || PAST.contains(word)
        || before == "to"
        || ends_in_s(before)
        || PLURALS.contains(before)
}

fn news_verb(word: &str) -> Option<Term> {
    let term = Terms::of(word).first()?.clone();
    (term.role.is_action() || PAST.contains(word) || STEMS.contains(&stem(word))).then_some(term)
}

/// By its script, or by the small words of other European languages.
fn is_foreign(words: &[String]) -> bool {
    let has_any = |list: &WordSet| words.iter().any(|word| list.contains(word));
    let other_script = words.iter().filter(|word| word.starts_with(|c: char| c >= '\u{370}')).count();
    other_script * 2 > words.len() || has_any(&FOREIGN) && !has_any(&ENGLISH)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_what_was_done() {
        for (title, expected) in [
            ("Salmon farms sue Skerry Ferries", "sue"),
            ("Appeals court halts Skerry Ferries strike", "verdict"),
            ("Minister to send a mediator", "send"),
            ("Skerry Ferries strike ends", "end"),
            ("Skerry Ferries hit by a strike", "of query"),
            ("Skerry Ferries hit by a fine", "absent"),
            ("The long winter of the Skerry Ferries strike", "absent"),
            ("Gericht stoppt Streik bei Skerry Ferries", "foreign"),
        ] {
            let found = match Verbs::of(title).main(&Terms::of("Skerry Ferries strike")) {
                Verb::Action { term, .. } => term.key().to_owned(),
                Verb::OfQuery => "of query".to_owned(),
                Verb::Foreign => "foreign".to_owned(),
                Verb::Absent => "absent".to_owned(),
            };
            assert_eq!(found, expected, "{title}");
        }
    }
}
