//! Which skill wrote an article, from its name and from the logs that name it as their output.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::WORDS;
use crate::fleet::family::{ArticleName, is_publication};
use crate::fleet::{Jobs, Log};
use crate::formats::date::{Date, days_before};
use crate::formats::lists::WordSet;
use crate::formats::markdown::find_markdown_ending;
use crate::formats::name::JobName;
use crate::formats::text::{slug, split_lines};

/// A skill that named one of a family's files is taken to write that family for this long,
/// since a run does not always leave a log.
pub const CLAIM_DAYS: u64 = 14;
/// Of a label before a file's name.
const MOST_WORDS: usize = 8;

static OUTPUT_WORDS: WordSet = WORDS.set("output");
static INPUT_WORDS: WordSet = WORDS.set("input");

struct Claim {
    skill: JobName,
    date: Date,
    stem: String,
}

pub struct Ownership<'a> {
    jobs: &'a Jobs,
    /// By family, oldest first.
    claims: FxHashMap<String, Vec<Claim>>,
}

impl<'a> Ownership<'a> {
    pub fn new(jobs: &'a Jobs, logs: &[Log]) -> Self {
        let mut claims: FxHashMap<String, Vec<Claim>> = FxHashMap::default();
        for (family, claim) in logs.par_iter().flat_map_iter(claims_in).collect::<Vec<_>>() {
            claims.entry(family).or_default().push(claim);
        }
        Self { jobs, claims }
    }

    pub fn owner(&self, stem: &str, family: &str, date: Date) -> Option<JobName> {
        let named = self.jobs.named(family);
        if named.and_then(|name| self.jobs.get(name)).is_some_and(|skill| skill.is_enabled() || skill.under_review) {
            return named.cloned();
        }
        let claims = self.claims.get(family).map_or(&[][..], Vec::as_slice);
        let recent = &claims[claims.partition_point(|claim| claim.date < days_before(date, CLAIM_DAYS))..];
        let near = &recent[..recent.partition_point(|claim| days_before(claim.date, 1) <= date)];
        let is_named = |claim: &&Claim| Some(&claim.skill) == named;
        let generic = family.is_empty() || is_publication(family) && !family.contains('-');
        // A tracker that adds a paragraph to the day's article does not make it a report.
        let is_guest = |claim: &Claim| generic && self.jobs.get(&claim.skill).is_some_and(|skill| skill.under_review);
        let exact =
            near.iter().filter(|claim| claim.stem == stem).min_by_key(|claim| (!is_named(claim), is_guest(claim)));
        let of_family = || near.iter().rfind(|claim| claim.date <= date && !generic && named.is_none());
        let by_name = || if generic { named } else { self.jobs.meant_by(family) };
        exact.or_else(of_family).map(|claim| &claim.skill).or_else(by_name).cloned()
    }
}

/// Each with its family.
fn claims_in(log: &Log) -> impl Iterator<Item = (String, Claim)> {
    let sections = log.sections.iter().filter_map(|it| Some((it.skill.as_ref()?, &log.text[it.span.clone()])));
    sections.filter(|(_, text)| text.contains(".md")).flat_map(move |(skill, text)| {
        split_lines(text).filter_map(|(_, line)| output_named_in(line)).filter_map(move |stem| {
            let name = ArticleName::of(stem);
            // An older article is something that the run read.
            let is_new = name.date.is_none_or(|date| date >= days_before(log.date, 1));
            is_new.then(|| (name.family, Claim { skill: skill.clone(), date: log.date, stem: stem.to_owned() }))
        })
    })
}

/// The stem of the Markdown file that a line such as `- **Saved:** articles/x.md` gives as output.
fn output_named_in(line: &str) -> Option<&str> {
    let end = find_markdown_ending(line)?;
    let in_path = |c: char| c.is_alphanumeric() || "-_./".contains(c);
    let lead = line[..end].trim_end_matches(in_path);
    let stem = line[lead.len()..end].rsplit('/').next()?;
    let mut words = lead.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let lead = words.nth(MOST_WORDS).is_none().then(|| slug(lead))?;
    let says = |cues: &WordSet| lead.split('-').any(|word| cues.contains(word));
    (says(&OUTPUT_WORDS) && !says(&INPUT_WORDS)).then_some(stem)
}
