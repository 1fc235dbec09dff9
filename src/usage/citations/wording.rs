//! A weighed passage as evidence that a person can read.

use std::cell::OnceCell;
use std::ops::Range;

use super::extract::Extract;
use super::facts::FactKind;
use super::parsed::Parsed;
use super::provenance::Provenance;
use super::score::{LEAST_TRACE, Signals};
use super::traces::{Trace, strongest, weight_of};
use super::weigh::Candidate;
use super::{Finding, Keep, Kind, Origin, Sighting};
use crate::formats::secret::Secrets;
use crate::formats::text::{Lines, counted, one_line, shorten, single_spaced};
use crate::usage::marks::MarkKind;

const EXCERPT_CHARACTERS: usize = 200;
/// In bytes, before it is cleared and shortened.
const LONGEST_EXCERPT: usize = 8 * EXCERPT_CHARACTERS;
/// How much of a long sentence is shown before the match.
const LEAD_IN_CHARACTERS: usize = 70;
const FACTS_NAMED: usize = 3;

pub struct Wording<'a> {
    article: &'a Extract<'a>,
    parsed: &'a Parsed,
    provenance: &'a Provenance<'a>,
    keep: Keep,
    lines: OnceCell<Lines>,
    secrets: OnceCell<Secrets<'a>>,
}

impl<'a> Wording<'a> {
    pub fn new(article: &'a Extract<'a>, parsed: &'a Parsed, provenance: &'a Provenance<'a>, keep: Keep) -> Self {
        Self { article, parsed, provenance, keep, lines: OnceCell::new(), secrets: OnceCell::new() }
    }

    pub fn evidence(&self, candidate: &Candidate, others: &[&Candidate]) -> Sighting {
        let lines = self.lines.get_or_init(|| Lines::of(&self.article.text));
        let finding = Finding {
            article: self.article.writing.path().clone(),
            date: self.article.moment.date,
            by: self.article.writing.author.cloned(),
            line: lines.number_at(self.parsed.prose.source_offset(candidate.span.start)),
            kind: if candidate.keyword.is_some() { Kind::Keyword } else { Kind::Trace },
            excerpt: String::new(),
            highlight: 0..0,
            strength: strength(candidate.log_odds),
            counted: candidate.counts(),
            why: String::new(),
            origin: None,
            signals: candidate.signals,
            others: others.iter().map(|other| self.evidence(other, &[])).collect(),
        };
        if self.keep == Keep::Weeks { finding } else { self.in_words(finding, candidate) }.into()
    }

    fn in_words(&self, finding: Finding, candidate: &Candidate) -> Finding {
        let (text, sentence) = (&self.parsed.prose.text, self.parsed.sentences[candidate.sentence].span.clone());
        let (excerpt, highlight) = excerpt(text, sentence, candidate.span.clone(), self.secrets());
        let is_traced = candidate.keyword.is_none()
            || candidate.signals.has_rare_name
            || weight_of(candidate.traces) >= LEAST_TRACE;
        let traces = if is_traced { candidate.traces } else { &[] };
        let named = traces.iter().find(|trace| candidate.signals.has_rare_name && trace.fact.span == candidate.span);
        let origin = named.or(strongest(traces)).map(|trace| self.origin(trace));
        Finding { excerpt, highlight, why: self.why(candidate, traces), origin, ..finding }
    }

    fn secrets(&self) -> &Secrets<'a> {
        self.secrets.get_or_init(|| Secrets::of(&self.parsed.prose.text))
    }

    fn origin(&self, trace: &Trace) -> Origin {
        let source = self.provenance.extract_at(trace.claim.latest);
        let span = source.line_at(trace.claim.latest.offset);
        let line = source.text[span.clone()].trim_start_matches(['-', '*', '>', '#', '|', ' ']).replace(['*', '`'], "");
        // The fact may be spelt otherwise there, and then the line is shown from its start.
        let typed = self.parsed.text(trace.fact.span.clone());
        let found = line.find(typed).map_or(0..0, |at| at..at + typed.len());
        let secrets = Secrets::around(&line, found.start.saturating_sub(LONGEST_EXCERPT)..found.end + LONGEST_EXCERPT);
        Origin {
            path: source.writing.path().clone(),
            line: Lines::number_in(&source.text, span.start),
            commit: source.writing.commit(),
            excerpt: excerpt(&line, 0..line.len(), found, &secrets).0,
        }
    }

    fn why(&self, candidate: &Candidate, traces: &[Trace]) -> String {
        let (signals, counts) = (&candidate.signals, candidate.counts());
        let matched = self.quote(candidate.span.clone());
        let shared = (!traces.is_empty())
            .then(|| format!("the tracker had {} before the article", self.facts(traces, &candidate.span)));
        match (candidate.keyword, signals.flaw, shared) {
            (Some(_), Some(flaw), _) if !counts => format!("{matched} {}", flaw.describe()),
            (Some(_), _, Some(shared)) if counts => format!("{matched} {}, and {shared}", support(signals)),
            (Some(_), ..) if counts => format!("{matched} {}", support(signals)),
            (Some(_), ..) => format!("{matched} {}", objection(signals)),
            (None, _, shared) if counts => shared.unwrap_or_default(),
            (None, _, shared) => format!("{}, but {}", shared.unwrap_or_default(), doubt(signals, traces)),
        }
    }

    /// The weightiest facts, as the article words them.
    fn facts(&self, traces: &[Trace], matched: &Range<usize>) -> String {
        let mut ranked: Vec<&Trace> = traces.iter().collect();
        // `28 likes` reads better than `28 likes) about tugs`.
        let is_broken = |trace: &Trace| {
            trace.fact.kind == FactKind::Quantity
                && [") ", ", ", "; ", ". "].iter().any(|it| self.parsed.text(trace.fact.span.clone()).contains(it))
        };
        ranked.sort_by(|a, b| {
            b.weight().total_cmp(&a.weight()).then(is_broken(a).cmp(&is_broken(b))).then(a.strongest_first(b))
        });
        // Of facts that are all slight, the one that was matched is a rare name.
        if ranked[0].fact.kind.is_slight() {
            ranked.sort_by_key(|trace| trace.fact.span != *matched);
        }
        let mut named: Vec<&Trace> = Vec::new();
        for trace in &ranked {
            let is_apart = |other: &&Trace| {
                let (a, b) = (&trace.fact, &other.fact);
                a.id != b.id && (a.span.end <= b.span.start || b.span.end <= a.span.start)
            };
            if named.len() < FACTS_NAMED && trace.weight() * 5.0 >= ranked[0].weight() && named.iter().all(is_apart) {
                named.push(trace);
            }
        }
        named.sort_by_key(|trace| trace.fact.span.start);
        let name = |trace: &&Trace| match trace.fact.kind {
            FactKind::Mark(MarkKind::Link) => format!("the link {}", self.address(&trace.fact.span)),
            FactKind::Mark(MarkKind::Path) => {
                format!("the file {}", one_line(self.provenance.extract_at(trace.claim.latest).writing.path().as_str()))
            }
            FactKind::Measure => format!("figures like {}", self.quote(trace.fact.span.clone())),
            _ => self.quote(trace.fact.span.clone()),
        };
        let mut names: Vec<String> = named.iter().map(name).collect();
        let last = names.pop().unwrap_or_default();
        if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
    }

    fn address(&self, span: &Range<usize>) -> String {
        let address = self.parsed.address_at(span);
        let bare = address.split_once("://").map_or(address, |(_, rest)| rest);
        shorten(bare.split(['?', '#']).next().unwrap_or(bare), 70)
    }

    /// With the sign that stands before a figure or a handle.
    fn quote(&self, span: Range<usize>) -> String {
        let text = &self.parsed.prose.text;
        let start = text[..span.start].strip_suffix(['$', '€', '£', '¥', '@']).map_or(span.start, str::len);
        format!("“{}”", shorten(&self.secrets().cleared(start..span.end), 60))
    }
}

fn support(signals: &Signals) -> &'static str {
    let keyword = signals.keyword.unwrap_or_default();
    match signals.flaw {
        Some(_) => "comes up",
        None if keyword.credited => "is in a finding that is credited to the tracker",
        None if keyword.measure.is_some() => "comes with a figure",
        None if signals.resemblance > 0.5 => "is in a passage that reads like the tracker's own output",
        None if keyword.dated => "is in a statement about a named day",
        None => "is in a statement",
    }
}

fn objection(signals: &Signals) -> &'static str {
    match signals.output_size {
        0 => "may be meant in another sense: no figure or event is beside it, and the tracker has no recent output",
        _ if signals.is_lone_word() => "may be meant in another sense: nothing of the tracker's is near it",
        _ if signals.keyword.is_some_and(|keyword| keyword.commonness > 0.5) => {
            "is a word that the whole fleet uses, and may be meant in another sense: nothing else points to the tracker"
        }
        _ if signals.keyword.is_some_and(|keyword| keyword.measure.is_some()) => {
            "comes with a figure, but not one like those that the tracker reports"
        }
        _ if signals.resemblance < 0.0 => {
            "seems to be meant in another sense: the words around it are not the tracker's"
        }
        _ => "comes up without a figure of its own or a fact from the tracker",
    }
}

fn doubt(signals: &Signals, traces: &[Trace]) -> String {
    match (signals.flaw, strongest(traces).map_or((0, 0), |trace| (trace.claim.earlier, trace.claim.others))) {
        (Some(flaw), _) => format!("it {}", flaw.describe()),
        _ if strongest(traces).is_some_and(|trace| trace.claim.is_given) => "its instructions have that".to_owned(),
        (_, (earlier @ 1.., _)) => format!("{} had that first", counted(earlier as usize, "other job")),
        (_, (_, others @ 1..)) => format!("{} did too", counted(others as usize, "other job")),
        _ if signals.resemblance < 0.0 => "the words around it are not the tracker's".to_owned(),
        _ => "that is too little to rule out chance".to_owned(),
    }
}

/// In two decimals, and on the same side of one half as the decision.
fn strength(log_odds: f32) -> f32 {
    let rounded = (100.0 / (1.0 + (-log_odds).exp())).round() / 100.0;
    if log_odds > 0.0 { rounded } else { rounded.min(0.49) }
}

/// `text[within]` as one short line that shows `text[found]`, and where that is in the line.
fn excerpt(text: &str, within: Range<usize>, found: Range<usize>, secrets: &Secrets) -> (String, Range<usize>) {
    let end = text.floor_char_boundary(within.end.max(found.end).min(found.start + LONGEST_EXCERPT));
    let fits = text[within.start..end].chars().nth(EXCERPT_CHARACTERS).is_none();
    let cut = text[within.start..found.start].char_indices().rev().nth(LEAD_IN_CHARACTERS).filter(|_| !fits);
    let start = cut.map_or(within.start, |(at, _)| {
        let at = within.start + at;
        text[at..found.start].find(' ').map_or(at, |space| at + space + 1)
    });
    let dots = if cut.is_some() { "…" } else { "" };
    let cleared = secrets.cleared(start..end);
    let line = shorten(&format!("{dots}{cleared}"), EXCERPT_CHARACTERS);
    let has_secret = cleared != text[start..end];
    let shown =
        |part: Range<usize>| if has_secret { one_line(&secrets.cleared(part)) } else { single_spaced(&text[part]) };
    let (before, matched) = (dots.len() + shown(start..found.start).len(), shown(found));
    let at = line.get(before..).and_then(|rest| rest.find(&matched)).map(|at| before + at);
    let highlight = at.map_or(0..0, |at| at..at + matched.len());
    (line, highlight)
}
