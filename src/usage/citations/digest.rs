//! A writing, read once and reduced to what the judgement needs.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::facts::{facts, roundings};
use super::reading::Reading;
use super::terms::terms;
use super::writings::{Moment, Writing};
use crate::formats::language::{Id, Token, fold, normalize, tokenize};
use crate::formats::name::JobName;
use crate::formats::text::split_lines;
use crate::problem::Problem;
use crate::repo::Snapshot;

pub struct Digest<'a> {
    pub writing: &'a Writing<'a>,
    pub moment: Moment,
    /// The index of its author among the trackers looked for. An outward article is no tracker's output.
    pub subject: Option<usize>,
    pub facts: Vec<Id>,
    /// How often each term stands in it.
    pub terms: Vec<(Id, u32)>,
    /// Kept for a tracker's output and for outward articles, to quote them.
    pub text: Cow<'a, str>,
    /// For each line of `text` that has facts, the index of its first fact and its span.
    lines: Vec<(usize, Range<usize>)>,
    /// Of an outward article, until it has been judged.
    pub reading: Option<Reading>,
}

impl<'a> Digest<'a> {
    pub fn of(
        writing: &'a Writing<'a>,
        snapshot: &Snapshot,
        subjects: &FxHashMap<&JobName, usize>,
    ) -> Result<Self, Problem> {
        let (text, span) = writing.read(snapshot)?;
        let reading = writing.outward().map(|_| Reading::of(&text));
        let subject = writing.author.filter(|_| reading.is_none()).and_then(|name| subjects.get(name)).copied();
        let (mut tally, mut lines) = (Tally::for_text_of(span.len()), Vec::new());
        if let Some(reading) = &reading {
            for sentence in &reading.sentences {
                tally.add(&reading.prose.text, &reading.tokens[sentence.tokens.clone()]);
            }
            tally.facts.extend(reading.links.iter().map(|link| link.id));
        } else {
            // By line, since logs are rarely well-formed Markdown and a parser would add nothing.
            let mut tokens = Vec::new();
            for (at, typed) in split_lines(&text[span.clone()]).filter(|(_, line)| !line.is_empty()) {
                lines.extend(subject.map(|_| (tally.facts.len(), span.start + at..span.start + at + typed.len())));
                let line = normalize(typed);
                tokens.clear();
                tokenize(&line, &fold(&line), 0..line.len(), &mut tokens);
                tally.add(&line, &tokens);
            }
        }
        let text = if subject.is_some() || reading.is_some() { text } else { Cow::Borrowed("") };
        let (facts, terms) = (tally.facts, tally.terms.into_iter().collect());
        Ok(Self { writing, moment: writing.moment, subject, facts, terms, text, lines, reading })
    }

    pub fn is_outward(&self) -> bool {
        self.writing.outward().is_some()
    }

    /// The span in `text` of the line of a tracker's output that holds the fact at `index`.
    pub fn line_of(&self, index: usize) -> Range<usize> {
        let after = self.lines.partition_point(|(first, _)| *first <= index);
        self.lines.get(after.saturating_sub(1)).map_or(0..0, |(_, span)| span.clone())
    }
}

struct Tally {
    facts: Vec<Id>,
    terms: FxHashMap<Id, u32>,
}

impl Tally {
    fn for_text_of(bytes: usize) -> Self {
        let terms = FxHashMap::with_capacity_and_hasher((bytes / 16).min(4096), Default::default());
        Self { facts: Vec::with_capacity(bytes / 8), terms }
    }

    fn add(&mut self, text: &str, tokens: &[Token]) {
        facts(text, tokens, |fact| self.facts.push(fact.id));
        self.facts.extend(roundings(tokens));
        tokens.iter().flat_map(terms).for_each(|term| *self.terms.entry(term).or_default() += 1);
    }
}
