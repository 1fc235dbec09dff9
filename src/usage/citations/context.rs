//! A match in its sentence, and what stands around it.

use std::ops::Range;

use super::Subject;
use super::parsed::{Parsed, Sentence};
use crate::fleet::Jobs;
use crate::formats::language::{Class, Figure, Id, Token, fold, word_id};
use crate::usage::cues;

/// How many tokens on each side of a match belong to what is said about it.
pub const REACH: usize = 20;
/// How many tokens from a keyword a figure can be and still measure it.
const FIGURE_REACH: usize = 3;
/// How many tokens from a tracker's name a word such as `found` can be and still be about it.
const CREDIT_REACH: usize = 3;

/// The names of jobs, as prose has them.
pub struct Names<'a> {
    pub jobs: &'a Jobs,
    /// For each tracker, the ids of its name's words.
    trackers: Vec<Vec<Id>>,
    /// For each tracker.
    pub instructions: Vec<&'a str>,
}

impl<'a> Names<'a> {
    pub fn new(jobs: &'a Jobs, subjects: &[Subject]) -> Self {
        let spelt = |subject: &Subject| fold(subject.name.as_str()).split(' ').map(word_id).collect();
        let told = |subject: &Subject| jobs.get(&subject.name).map_or("", |job| &job.instructions);
        Self { jobs, trackers: subjects.iter().map(spelt).collect(), instructions: subjects.iter().map(told).collect() }
    }

    pub fn words_of(&self, subject: usize) -> &[Id] {
        &self.trackers[subject]
    }
}

/// A keyword or a fact in its sentence.
pub struct Context<'a> {
    pub subject: usize,
    pub parsed: &'a Parsed,
    pub sentence: &'a Sentence,
    pub names: &'a Names<'a>,
    pub span: Range<usize>,
    pub tokens: Range<usize>,
}

impl<'a> Context<'a> {
    pub fn new(parsed: &'a Parsed, sentence: usize, span: Range<usize>, names: &'a Names, subject: usize) -> Self {
        let (sentence, tokens) = (&parsed.sentences[sentence], parsed.tokens_in(&span));
        let within = |index: usize| index.clamp(sentence.tokens.start, sentence.tokens.end);
        Self { subject, parsed, sentence, names, span, tokens: within(tokens.start)..within(tokens.end) }
    }

    pub fn own(&self) -> &'a [Token] {
        &self.parsed.tokens[self.tokens.clone()]
    }

    /// Its own tokens and up to `reach` more on each side.
    pub fn window(&self, reach: usize) -> &'a [Token] {
        &self.parsed.tokens[self.sentence.around(&self.tokens, reach)]
    }

    /// The window without its own tokens.
    pub fn near(&self, reach: usize) -> impl Iterator<Item = &'a Token> + Clone {
        let (tokens, window) = (&self.parsed.tokens, self.sentence.around(&self.tokens, reach));
        tokens[window.start..self.tokens.start].iter().chain(&tokens[self.tokens.end..window.end])
    }

    /// The figures of some size that stand beside it in the same clause.
    pub fn measures(&self) -> impl Iterator<Item = Figure> {
        let window = self.sentence.around(&self.tokens, FIGURE_REACH);
        let joins = move |index: usize| !self.gap_before(index).contains([',', ';', '.']);
        let before = (window.start..self.tokens.start).rev();
        let before = before.take_while(move |index| joins(index + 1) && !self.gap_before(index + 1).contains(':'));
        let beside = before.chain((self.tokens.end..window.end).take_while(move |index| joins(*index)));
        beside.filter_map(|index| self.parsed.tokens[index].figure()).filter(|figure| !figure.is_small())
    }

    /// The indexes of the tokens of each place nearby that names the tracker.
    pub fn tracker_names(&self) -> impl Iterator<Item = Range<usize>> {
        let (name, first) = (self.names.words_of(self.subject), self.sentence.around(&self.tokens, REACH).start);
        let runs = (first..).zip(self.window(REACH).windows(name.len()));
        runs.filter(|(_, run)| spells(run, name)).map(|(at, _)| at..at + name.len())
    }

    pub fn names_tracker(&self) -> bool {
        self.tracker_names().next().is_some()
    }

    /// Whether the sentence says that the tracker found something.
    pub fn credits_tracker(&self) -> bool {
        self.tracker_names().any(|name| {
            let around = self.sentence.around(&name, CREDIT_REACH);
            let word = |index: usize| self.word(&self.parsed.tokens[index]);
            (around.start..name.start).any(|index| word(index) == "per")
                || around.map(word).any(|word| cues::REPORTS.contains(word))
                || self.is_attribution()
        })
    }

    /// Whether the match is the tracker's name, given as a source: `per dock-watch` or `(from dock-watch)`.
    pub fn is_attribution(&self) -> bool {
        let (folded, next) = (&self.parsed.folded, self.window(1).last());
        let (before, after) = (&folded[..self.span.start], &folded[self.span.end..]);
        let is_in_brackets = after.starts_with(')') && ["(from ", "(via "].iter().any(|lead| before.ends_with(lead));
        (is_in_brackets || [" per ", "(per ", "according to "].iter().any(|lead| before.ends_with(lead)))
            && self.tracker_names().any(|name| name == self.tokens)
            && !next.is_some_and(|next| cues::UPKEEP.contains(self.word(next)))
    }

    /// `Antwerp, Ghent`, `Antwerp and Ghent` or `Antwerp/Ghent`.
    pub fn is_among_names(&self) -> bool {
        let tokens = &self.parsed.tokens;
        let is_name = |index: usize| self.sentence.tokens.contains(&index) && tokens[index].class == Class::Name;
        let joins =
            |index: usize| self.sentence.tokens.contains(&index) && matches!(self.word(&tokens[index]), "and" | "or");
        let is_pair = |first: usize| {
            is_name(first)
                && (is_name(first + 1) && self.gap_before(first + 1).contains([',', '/', '&'])
                    || joins(first + 1) && is_name(first + 2))
        };
        let ends_pair = |back: usize| {
            self.tokens.start.checked_sub(back).is_some_and(|first| is_pair(first) && (back == 1 || joins(first + 1)))
        };
        is_name(self.tokens.start) && (is_pair(self.tokens.end.saturating_sub(1)) || ends_pair(1) || ends_pair(2))
    }

    pub fn word(&self, token: &Token) -> &'a str {
        self.parsed.word(token)
    }

    /// The text between the token at `index` and the one before it.
    pub fn gap_before(&self, index: usize) -> &'a str {
        let tokens = &self.parsed.tokens[..self.sentence.tokens.end];
        let gap = index.checked_sub(1).and_then(|last| Some(tokens.get(last)?.end()..tokens.get(index)?.start()));
        gap.and_then(|gap| self.parsed.prose.text.get(gap)).unwrap_or_default()
    }
}

fn spells(tokens: &[Token], name: &[Id]) -> bool {
    tokens.iter().map(|token| &token.id).eq(name)
}
