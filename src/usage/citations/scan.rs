//! One pass over the writings, in batches of days, so that memory does not grow with the period.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::context::Names;
use super::extract::{Depth, Extract, Words, first_from};
use super::keywords::Keywords;
use super::provenance::Provenance;
use super::traces::Traces;
use super::vocabulary::Vocabulary;
use super::weigh::{Candidate, Weigher};
use super::wording::Wording;
use super::writings::Writing;
use super::{Findings, Keep, LEAD_DAYS, RECENT_DAYS, Search, Sighting};
use crate::formats::date::{Date, days_after, days_before, monday_of};
use crate::problem::{Problem, Problems};

/// A batch has this many writings, or more where it would otherwise span under [`FEWEST_DAYS`].
const BATCH: usize = 1500;
const FEWEST_DAYS: u64 = 4;
/// A trace this unlikely is not even a near miss.
const FAINTEST_TRACE: f32 = -2.5;

pub struct Scan<'a> {
    pub search: Search<'a>,
    pub keywords: Keywords,
    pub names: Names<'a>,
}

/// What one article holds for one tracker.
struct Judged {
    subject: usize,
    evidence: Option<Sighting>,
    keywords: Vec<(usize, Date)>,
}

impl Scan<'_> {
    pub fn run<'w>(&self, writings: &'w [Writing<'w>], problems: &mut Problems) -> Findings {
        let (mut findings, mut extracts) = (Findings::default(), Vec::<Extract>::new());
        // Parts of judging take only one core, so the next batch is read meanwhile. The last round only judges.
        for batch in batches(writings).chain([&[][..]]) {
            let (judged, read) = rayon::join(|| self.judge_batch(&extracts), || self.read(batch));
            judged.into_iter().for_each(|judged| self.record(judged, &mut findings));
            let Some(first) = batch.first().map(|writing| writing.moment.date) else { break };
            let forgotten = first_from(&extracts, days_before(first, LEAD_DAYS));
            extracts.par_drain(..forgotten).for_each(drop);
            let old = first_from(&extracts, days_before(first, RECENT_DAYS));
            extracts[..old].par_iter_mut().for_each(|extract| extract.words = Words::default());
            extracts.par_iter_mut().for_each(|extract| extract.parsed = None);
            extracts.reserve(batch.len());
            for (writing, extract) in batch.iter().zip(read) {
                // An old file had its warning in its own weeks.
                match if self.is_recent(writing) { problems.tolerate(extract) } else { extract.ok() } {
                    Some(extract) => extracts.push(extract),
                    None if self.is_asked_for(writing) => {
                        findings.unreadable.push((writing.moment.date, writing.path().clone()))
                    }
                    None if writing.is_of_tracker && self.is_recent(writing) => {
                        findings.in_undated.extend(writing.author.cloned());
                    }
                    None => {}
                }
            }
        }
        extracts.into_par_iter().for_each(drop);
        // Days were judged from the last, and articles are listed by name within a day.
        for evidence in findings.by_tracker.values_mut() {
            evidence.sort_by(|a, b| (a.date, &a.article).cmp(&(b.date, &b.article)));
        }
        findings
    }

    fn is_recent(&self, writing: &Writing) -> bool {
        writing.moment.date >= days_before(self.search.period.from, RECENT_DAYS)
    }

    fn is_asked_for(&self, writing: &Writing) -> bool {
        writing.outward().is_some() && self.search.period.contains(writing.moment.date)
    }

    fn read<'w>(&self, batch: &'w [Writing<'w>]) -> Vec<Result<Extract<'w>, Problem>> {
        let indexes: FxHashMap<_, _> = self.search.subjects.iter().map(|subject| &subject.name).zip(0..).collect();
        let read = |writing: &'w Writing<'w>| {
            let subject = writing.author.filter(|_| writing.outward().is_none()).and_then(|it| indexes.get(it));
            let depth = if self.is_recent(writing) { Depth::Words } else { Depth::Marks };
            let extract = Extract::of(writing, subject.copied(), depth, self.search.snapshot)?;
            Ok(if self.is_asked_for(writing) { extract } else { extract.without_parsed() })
        };
        batch.par_iter().with_max_len(16).map(read).collect()
    }

    fn record(&self, Judged { subject, evidence, keywords }: Judged, findings: &mut Findings) {
        let subject = &self.search.subjects[subject];
        if evidence.is_some() {
            findings.by_tracker.entry(subject.name.clone()).or_default().extend(evidence);
        }
        if !keywords.is_empty() {
            findings.matched.entry(subject.name.clone()).or_default().extend(keywords);
        }
    }

    /// Each core takes a run of days and slides a vocabulary of its own over them. A short run would not repay that.
    fn judge_batch(&self, extracts: &[Extract]) -> Vec<Judged> {
        let days = extracts.chunk_by(|a, b| a.moment.date == b.moment.date);
        let days: Vec<&[Extract]> = days.filter(|day| day.iter().any(|extract| extract.parsed.is_some())).collect();
        if days.is_empty() {
            return Vec::new();
        }
        let provenance = Provenance::new(extracts);
        let runs = days.par_chunks(days.len().div_ceil(rayon::current_num_threads()).max(RECENT_DAYS as usize));
        runs.flat_map_iter(|days| self.judge_days(days, extracts, &provenance)).collect()
    }

    /// From the last day to the first, so that the citation which settles a week is its latest.
    fn judge_days(&self, days: &[&[Extract]], extracts: &[Extract], provenance: &Provenance) -> Vec<Judged> {
        let (mut vocabulary, mut judged) = (Vocabulary::new(self.search.subjects.len()), Vec::<Judged>::new());
        let last_monday = |day: &[Extract]| monday_of(days_before(day[0].moment.date, 1));
        for week in days.chunk_by(|a, b| last_monday(a) == last_monday(b)).rev() {
            let mut open = vec![true; self.search.subjects.len()];
            for day in week.iter().rev() {
                let (first, before) = (first_from(extracts, day[0].moment.date), judged.len());
                vocabulary.move_to(day[0].moment.date, extracts);
                let judge = |index| self.judge(index, &open, &vocabulary, provenance);
                judged.par_extend((first..first + day.len()).into_par_iter().flat_map_iter(judge));
                let cited =
                    judged[before..].iter().filter(|it| it.evidence.is_some() && self.search.keep == Keep::Weeks);
                cited.for_each(|judged| open[judged.subject] = false);
            }
        }
        judged
    }

    /// `open` tells of each tracker whether it is still looked for.
    fn judge(&self, index: usize, open: &[bool], vocabulary: &Vocabulary, provenance: &Provenance) -> Vec<Judged> {
        let extract = &provenance.extracts[index];
        let (Some(parsed), Some(article)) = (&extract.parsed, extract.writing.outward()) else { return Vec::new() };
        let traces = Traces::find(parsed, provenance.before(index, open), &self.names.instructions);
        let weigher = Weigher {
            subjects: self.search.subjects,
            date: extract.moment.date,
            keywords: &self.keywords,
            names: &self.names,
            vocabulary,
            parsed,
            traces: &traces,
            provenance,
        };
        let wording = Wording::new(extract, parsed, provenance, self.search.keep);
        let candidates = weigher.candidates(self.search.keep, open);
        let by_tracker = candidates.chunk_by(|a, b| a.subject == b.subject);
        let citable = by_tracker.filter(|group| article.can_cite(&self.search.subjects[group[0].subject].name));
        let judged = |group: &[Candidate]| Judged {
            subject: group[0].subject,
            evidence: self.worth_keeping(group).split_first().map(|(best, others)| wording.evidence(best, others)),
            keywords: (group.iter().filter(|_| self.search.keep != Keep::Weeks))
                .filter_map(|candidate| Some((candidate.keyword?, extract.moment.date)))
                .collect(),
        };
        citable.map(judged).collect()
    }

    /// The strongest candidates, one to a sentence.
    fn worth_keeping<'c>(&self, candidates: &'c [Candidate<'c>]) -> Vec<&'c Candidate<'c>> {
        let mut kept: Vec<&Candidate> = Vec::new();
        let is_wanted = |candidate: &&Candidate| match self.search.keep {
            Keep::Weeks | Keep::Citations => candidate.counts(),
            Keep::NearMissesToo => candidate.keyword.is_some() || candidate.log_odds > FAINTEST_TRACE,
            Keep::EveryPassage => true,
        };
        let most = match self.search.keep {
            Keep::Weeks | Keep::Citations => 1,
            Keep::NearMissesToo => 3,
            Keep::EveryPassage => usize::MAX,
        };
        for candidate in candidates.iter().filter(is_wanted) {
            let is_new = || kept.iter().all(|other| other.sentence != candidate.sentence);
            if kept.len() < most && (self.search.keep == Keep::EveryPassage || is_new()) {
                kept.push(candidate);
            }
        }
        kept
    }
}

/// `writings` in runs of whole days.
fn batches<'w>(mut writings: &'w [Writing<'w>]) -> impl Iterator<Item = &'w [Writing<'w>]> {
    std::iter::from_fn(move || {
        let first = writings.first()?.moment.date;
        let last = writings[BATCH.min(writings.len()) - 1].moment.date.max(days_after(first, FEWEST_DAYS - 1));
        writings.split_off(..writings.partition_point(|writing| writing.moment.date <= last))
    })
}
