//! Counting the words and pairs of words that could be keywords.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::inventory::Inventory;
use super::style::body_lines;
use super::words::is_about_the_run;
use crate::formats::language::{Class, Id, Token, fold, id_of, is_no_noun, is_unspaced, normalize, tokenize, word_id};
use crate::formats::text::pattern;

const LONGEST_WORD: usize = 24;
const LONGEST_ACRONYM: usize = 5;

#[derive(Default)]
pub struct Terms {
    pub by_id: FxHashMap<Id, Term>,
    pub texts: usize,
    pub words: usize,
}

#[derive(Default)]
pub struct Term {
    /// The plainest spelling seen.
    pub spelling: String,
    /// The ids of its one or two words.
    pub words: [Id; 2],
    pub count: usize,
    /// How many texts hold it.
    pub texts: usize,
    /// How many terms had been seen before it.
    pub order: usize,
    /// How often it stands beside a figure, as in `412 berths` or `Berths: 412`.
    pub measured: usize,
    last_text: usize,
}

impl Term {
    pub fn is_pair(&self) -> bool {
        self.words[0] != self.words[1]
    }

    pub fn is_ticker(&self) -> bool {
        self.spelling.starts_with('$')
    }

    /// A ticker or an acronym.
    pub fn is_symbol(&self) -> bool {
        let is_acronym =
            self.spelling.len() <= LONGEST_ACRONYM && self.spelling.bytes().all(|b| b.is_ascii_uppercase());
        self.is_ticker() || is_acronym
    }

    /// Whether it is something that gets counted.
    pub fn is_quantity(&self) -> bool {
        self.measured * 2 >= self.texts && self.measured * 8 >= self.count
    }

    /// `reported` and `prices falling` name no thing, though `funding round` does.
    pub fn is_noun(&self) -> bool {
        let lower = self.spelling.to_lowercase();
        let (first, last) = lower.split_once([' ', '-']).unwrap_or(("", &lower));
        !is_no_noun(last) && (!is_no_noun(first) || first.ends_with("ing"))
    }
}

impl Terms {
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let (mut terms, mut tokens) = (Self::default(), Vec::new());
        for text in texts {
            terms.texts += 1;
            let lines = body_lines(text).filter(|line| !line.starts_with('#'));
            for outside_code in lines.flat_map(|line| line.split('`').step_by(2)) {
                let text = normalize(outside_code);
                let folded = fold(&text);
                if folded.len() == text.len() {
                    tokens.clear();
                    tokenize(&text, &folded, 0..text.len(), &mut tokens);
                    terms.add_line(&text, &folded, &tokens);
                }
            }
        }
        terms
    }

    pub fn count(&self, id: Id) -> usize {
        self.by_id.get(&id).map_or(0, |term| term.count)
    }

    pub fn rate(&self, id: Id) -> f64 {
        self.count(id) as f64 / self.words.max(1) as f64
    }

    /// The words that mostly open one pair, as `active` does in `active berths`.
    pub fn modifiers(&self) -> FxHashSet<Id> {
        let opened = self.by_id.values().filter(|term| term.is_pair() && term.count * 2 > self.count(term.words[0]));
        opened.map(|pair| pair.words[0]).collect()
    }

    fn add_line(&mut self, text: &str, folded: &str, tokens: &[Token]) {
        self.words += tokens.len();
        let mut before: Option<&Token> = None;
        for (index, token) in tokens.iter().enumerate() {
            if !is_topical(token, folded) {
                before = None;
                continue;
            }
            let (span, words) = (token.span(), [token.id; 2]);
            let measured = |length: usize| is_measured(text, tokens, index + 1 - length..index + 1);
            let unspaced = text[span.clone()].starts_with(is_unspaced);
            if text[..span.start].ends_with('$') {
                self.add(id_of(('$', token.id)), words, &text[span.start - 1..span.end], measured(1));
                before = None;
                continue;
            }
            if !unspaced {
                self.add(token.id, words, &text[span.clone()], measured(1));
            }
            let gap = if unspaced { "" } else { " " };
            if let Some(first) = before.filter(|first| folded.get(first.end()..span.start) == Some(gap)) {
                self.add(
                    id_of((first.id, token.id)),
                    [first.id, token.id],
                    &text[first.start()..span.end],
                    measured(2),
                );
            }
            before = Some(token);
        }
    }

    fn add(&mut self, id: Id, words: [Id; 2], spelling: &str, measured: bool) {
        let order = self.by_id.len();
        let term = self.by_id.entry(id).or_insert_with(|| Term {
            words,
            order,
            spelling: spelling.to_owned(),
            ..Term::default()
        });
        term.count += 1;
        term.measured += usize::from(measured);
        term.texts += usize::from(std::mem::replace(&mut term.last_text, self.texts) != self.texts);
        // A keyword matches its plural and any letter case, so the singular in lower case serves best.
        let plainness = |spelling: &str| (spelling.len(), spelling.bytes().filter(u8::is_ascii_uppercase).count());
        if plainness(spelling) < plainness(&term.spelling) {
            spelling.clone_into(&mut term.spelling);
        }
    }
}

/// Whether a figure stands before the tokens of `term`, or after them as the value of a field or cell.
fn is_measured(text: &str, tokens: &[Token], term: Range<usize>) -> bool {
    let gap = |at: usize| text.get(tokens[at].end()..tokens[at + 1].start()).unwrap_or(".");
    let counted =
        term.start.checked_sub(1).is_some_and(|at| tokens[at].is_figure() && gap(at).trim_matches('*') == " ");
    let is_joined = |at: usize| !gap(at).contains([',', '.', ';', '—']);
    counted
        || tokens
            .get(term.end)
            .is_some_and(|next| text[next.span()].starts_with(char::is_numeric) && is_joined(term.end - 1))
}

fn is_topical(token: &Token, folded: &str) -> bool {
    let (before, word, after) = (&folded[..token.start()], &folded[token.span()], &folded[token.end()..]);
    let is_identifier = before.ends_with(['_', '=', '/'])
        || after.starts_with(['_', '=', '/', '\''])
        || word.contains(char::is_numeric);
    matches!(token.class, Class::Word | Class::Name)
        && (3..=LONGEST_WORD).contains(&word.len())
        && !is_identifier
        && !is_about_the_run(token.id)
}

/// A repository that this many jobs link to is the fleet's own.
const FEWEST_LINKING_JOBS: usize = 3;

static SERVICE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)(?:https?://|\bapi\.)(?:[\w-]+\.)*?([\w-]+)\.[a-z]{2,}(?:[/\s`)]|$)"));
static API: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)\b([A-Z]\w+) API\b"));
static REPOSITORY: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)github\.com/([\w-]+/[\w-]+)"));

/// The names of the services that jobs ask, and of the repositories that they work on. They recur in a tracker's
/// output, and say nothing about what it found.
pub fn source_names(inventory: &Inventory<'_>) -> FxHashSet<Id> {
    let (mut names, mut linking_jobs) = (FxHashSet::default(), FxHashMap::<String, usize>::default());
    for job in inventory.jobs.iter() {
        let services = found(&SERVICE, &job.instructions).chain(found(&API, &job.instructions));
        names.extend(services.map(|name| word_id(&name)));
        let texts = inventory.outputs.get(&job.name).into_iter().flat_map(|output| output.texts());
        let linked: FxHashSet<String> = texts.flat_map(|text| found(&REPOSITORY, text)).collect();
        linked.into_iter().for_each(|repository| *linking_jobs.entry(repository).or_default() += 1);
    }
    let own = linking_jobs.iter().filter(|(_, jobs)| **jobs >= FEWEST_LINKING_JOBS);
    names.extend(own.flat_map(|(repository, _)| repository.split(['/', '-', '_'])).map(word_id));
    names
}

fn found<'a>(pattern: &'a Regex, text: &'a str) -> impl Iterator<Item = String> + 'a {
    pattern.captures_iter(text).map(|found| found[1].to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_topics_and_not_the_talk_of_a_run() {
        let terms =
            Terms::of(["## Tides\n- Spring Tides, `gauge` at $KELP; TIDE_OK\n- Notification sent", "spring tide 港口"]);
        let mut found: Vec<_> = terms.by_id.values().map(|term| (term.spelling.as_str(), term.texts)).collect();
        found.sort_unstable();
        assert_eq!(found, [("$KELP", 1), ("spring", 2), ("spring tide", 2), ("tide", 2), ("港口", 1)]);
    }
}
