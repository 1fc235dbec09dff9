//! A writing, read once and reduced to what the judgement needs.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use super::facts::{FactKind, facts, for_each_rounding};
use super::measures::scattered;
use super::parsed::Parsed;
use super::targets;
use super::terms::count_terms;
use super::writings::{Moment, Writing};
use crate::formats::date::Date;
use crate::formats::language::{Id, Token, fold, normalize, tokenize};
use crate::formats::text::split_lines;
use crate::problem::Problem;
use crate::repo::Snapshot;
use crate::usage::cues::{is_no_finding, line_around, note_around};
use crate::usage::marks::{self, Mark};

/// How many bytes on each side of a fact belong to what the tracker said about it.
const REACH: usize = 100;
/// An item in a list has at most this many words before its title.
const LONGEST_LEAD_IN: usize = 6;

pub struct Extract<'a> {
    pub writing: &'a Writing<'a>,
    pub moment: Moment,
    /// The index of its author among the trackers looked for. An outward article is no tracker's output.
    pub subject: Option<usize>,
    /// Kept for a tracker's output and for outward articles, to quote them.
    pub text: Cow<'a, str>,
    pub marks: Vec<Mark>,
    pub words: Words,
    /// Of an outward article, until it has been judged.
    pub parsed: Option<Parsed>,
    /// Slow to tell, and seldom asked.
    is_blocked: OnceLock<bool>,
}

/// What only recent writings are read for.
#[derive(Default)]
pub struct Words {
    pub facts: Vec<Id>,
    /// About where each fact stands in the text. Only for a tracker's output.
    pub offsets: Vec<u32>,
    /// How often each term stands in it. One may be listed twice.
    pub terms: Vec<(Id, u32)>,
}

/// A place in a tracker's output.
#[derive(Debug, Clone, Copy)]
pub struct Place {
    /// An index into the extracts.
    pub extract: u32,
    pub offset: u32,
}

/// How closely a writing is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Marks,
    Words,
}

impl<'a> Extract<'a> {
    pub fn of(
        writing: &'a Writing<'a>,
        subject: Option<usize>,
        depth: Depth,
        snapshot: &Snapshot,
    ) -> Result<Self, Problem> {
        let (text, span) = writing.read(snapshot)?;
        let own = &text[span.clone()];
        let in_file = |mark: Mark| Mark { span: span.start + mark.span.start..span.start + mark.span.end, ..mark };
        let mut marks: Vec<Mark> = marks::given(own).chain(targets::find(own)).map(in_file).collect();
        if writing.is_of_tracker {
            marks.retain(|mark| !is_no_finding(note_around(&text, mark.span.start)));
        }
        let parsed = writing.outward().filter(|_| depth == Depth::Words).map(|_| Parsed::of(&text));
        let words = match (&parsed, depth) {
            (Some(parsed), _) => Words::of_article(parsed),
            (None, Depth::Words) => Words::of_lines(&text, span, writing.is_of_tracker),
            (None, Depth::Marks) => Words::default(),
        };
        let text = if subject.is_some() || parsed.is_some() { text } else { Cow::Borrowed("") };
        Ok(Self { writing, moment: writing.moment, subject, text, marks, words, parsed, is_blocked: OnceLock::new() })
    }

    pub fn without_parsed(mut self) -> Self {
        self.parsed = None;
        self
    }

    pub fn is_outward(&self) -> bool {
        self.writing.outward().is_some()
    }

    pub fn is_of_blocked_run(&self) -> bool {
        *self.is_blocked.get_or_init(|| self.writing.is_of_blocked_run())
    }

    /// The span of the line that holds `offset`.
    pub fn line_at(&self, offset: u32) -> Range<usize> {
        line_around(&self.text, offset as usize, self.text.len())
    }

    /// Whether a quotation starts at `offset`, well into a line of prose. Its author is then someone else.
    pub fn quotes_in_passing(&self, offset: u32) -> bool {
        let lead = &self.text[line_around(&self.text, offset as usize, REACH).start..offset as usize];
        lead.ends_with(['"', '“']) && lead.split(' ').count() > LONGEST_LEAD_IN
    }

    /// The tokens around `offset`, on its line.
    pub fn tokens_at(&self, offset: u32) -> Vec<Token> {
        let text = normalize(&self.text[line_around(&self.text, offset as usize, REACH)]);
        let mut tokens = Vec::with_capacity(REACH / 2);
        tokenize(&text, &fold(&text), 0..text.len(), &mut tokens);
        tokens
    }
}

impl Words {
    fn of_article(parsed: &Parsed) -> Self {
        let mut facts = Vec::with_capacity(parsed.facts.len() * 5 / 4);
        facts.extend(parsed.facts.iter().map(|fact| fact.id));
        for_each_rounding(&parsed.tokens, |id, _| facts.push(id));
        Self { facts, offsets: Vec::new(), terms: count_terms(&parsed.tokens) }
    }

    /// By line, since logs are rarely well-formed Markdown and a parser would add nothing.
    fn of_lines(text: &str, span: Range<usize>, is_of_tracker: bool) -> Self {
        let (mut tokens, mut found) = (Vec::with_capacity(span.len() / 5), Vec::with_capacity(span.len() / 8));
        let (mut measures, own) = (Vec::with_capacity(span.len() / 16), &text[span.clone()]);
        let folded = fold(own);
        for (at, typed) in split_lines(own).flat_map(records) {
            let (line, first) = (normalize(typed), tokens.len());
            // A line that stays as it is typed is read in its place.
            let (read, folded, within) = match &line {
                Cow::Borrowed(_) => (own, Cow::Borrowed(&folded), at..at + typed.len()),
                Cow::Owned(line) => (line.as_str(), Cow::Owned(fold(line)), 0..line.len()),
            };
            tokenize(read, &folded, within.clone(), &mut tokens);
            if is_of_tracker && is_no_finding(typed) {
                continue;
            }
            let placed =
                |id, offset: usize| (id, (span.start + at + (offset - within.start).min(typed.len() - 1)) as u32);
            facts(read, &tokens[first..], |fact| {
                let list = if fact.kind == FactKind::Measure { &mut measures } else { &mut found };
                list.push(placed(fact.id, fact.span.start));
            });
            for_each_rounding(&tokens[first..], |id, offset| found.push(placed(id, offset)));
        }
        let scattered = scattered(measures.iter().map(|(id, _)| *id).collect());
        found.extend(measures.into_iter().filter(|(id, _)| !scattered.contains(id)));
        let offsets = if is_of_tracker { found.iter().map(|(_, offset)| *offset).collect() } else { Vec::new() };
        Self { facts: found.iter().map(|(id, _)| *id).collect(), offsets, terms: count_terms(&tokens) }
    }
}

/// The index of the first extract of `date` or later.
pub fn first_from(extracts: &[Extract], date: Date) -> usize {
    extracts.partition_point(|extract| extract.moment.date < date)
}

/// A line with its offset, or each of its records if it is a whole file of JSON.
fn records((start, line): (usize, &str)) -> impl Iterator<Item = (usize, &str)> {
    let is_json = line.starts_with(['{', '[']) && line.ends_with(['}', ']']);
    let mut next = start;
    std::iter::from_fn(move || {
        let rest = Some(&line[next - start..]).filter(|rest| !rest.is_empty())?;
        let length = is_json.then(|| rest.find('}')).flatten().map_or(rest.len(), |at| at + 1);
        Some((std::mem::replace(&mut next, start + line.len() - rest.len() + length), &rest[..length]))
    })
}
