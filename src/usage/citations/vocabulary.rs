//! How much a passage's words are a tracker's own, against everything else that was written lately.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::RECENT_DAYS;
use super::extract::{Extract, first_from};
use super::terms::size_term;
use crate::formats::date::{Date, days_after, days_before};
use crate::formats::language::{Figure, Id, Token};

/// Added to both sides of a ratio, so that a word which was hardly seen says little either way.
const SMOOTHING: f32 = 0.5;
/// A word with this share of all text is half way to being common.
const COMMON_FREQUENCY: f32 = 0.002;
/// How many of a passage's most telling words are also averaged apart.
const TELLING: usize = 3;

/// About how many different terms two weeks of writings have.
const USUAL_TERMS: usize = 14_000;

/// Counts of terms in a sliding window of writings.
pub struct Vocabulary {
    everyone: FxHashMap<Id, Count>,
    by_subject: Vec<FxHashMap<Id, u32>>,
    total: Count,
    subject_totals: Vec<u32>,
    window: Option<Window>,
}

/// The writings that the articles of `date` are compared with.
#[derive(Clone)]
struct Window {
    extracts: Range<usize>,
    date: Date,
}

impl Window {
    fn holds(&self, index: usize, extracts: &[Extract]) -> bool {
        self.extracts.contains(&index) && !(extracts[index].moment.date == self.date && extracts[index].is_outward())
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct Count {
    all: u32,
    /// Outside outward articles.
    inward: u32,
}

impl Vocabulary {
    pub fn new(subjects: usize) -> Self {
        let (everyone, by_subject) =
            (FxHashMap::with_capacity_and_hasher(USUAL_TERMS, <_>::default()), vec![FxHashMap::default(); subjects]);
        Self { everyone, by_subject, total: Count::default(), subject_totals: vec![0; subjects], window: None }
    }

    /// Makes it that of the recent writings as the articles of `date` see them: an article is not compared with itself,
    /// or with another of its day.
    pub fn move_to(&mut self, date: Date, extracts: &[Extract]) {
        let first = first_from(extracts, days_before(date, RECENT_DAYS));
        let new = Window { extracts: first..first_from(extracts, days_after(date, 1)), date };
        let old = self.window.replace(new.clone());
        let held = old.iter().flat_map(|old| old.extracts.clone().filter(|index| old.holds(*index, extracts)));
        held.filter(|index| !new.holds(*index, extracts))
            .for_each(|index| self.shift(&extracts[index], u32::wrapping_sub));
        let is_held = |index: usize| old.as_ref().is_some_and(|old| old.holds(index, extracts));
        let added = new.extracts.clone().filter(|index| new.holds(*index, extracts) && !is_held(*index));
        added.for_each(|index| self.shift(&extracts[index], u32::wrapping_add));
    }

    fn shift(&mut self, extract: &Extract, by: impl Fn(u32, u32) -> u32) {
        let inward = u32::from(!extract.is_outward());
        let shifted =
            |count: Count, times| Count { all: by(count.all, times), inward: by(count.inward, times * inward) };
        let terms = &extract.words.terms;
        let size = terms.iter().map(|(_, times)| times).sum();
        shift_each(&mut self.everyone, terms, shifted);
        self.total = shifted(self.total, size);
        if let Some(subject) = extract.subject {
            shift_each(&mut self.by_subject[subject], terms, &by);
            self.subject_totals[subject] = by(self.subject_totals[subject], size);
        }
    }

    /// The number of terms in logs and reports.
    pub fn fleet_size(&self) -> u32 {
        self.total.inward
    }

    pub fn size_of(&self, subject: usize) -> u32 {
        self.subject_totals[subject]
    }

    /// How often the logs and reports of other jobs use `term`.
    pub fn uses_by_others(&self, subject: usize, term: Id) -> u32 {
        self.everyone.get(&term).map_or(0, |count| count.inward) - self.uses(subject, term)
    }

    /// Whether no other job and no earlier article uses `term`.
    pub fn is_only_from(&self, subject: usize, term: Id) -> bool {
        self.uses_by_all(term) == self.uses(subject, term)
    }

    /// From 0 to 1: how far `term` is a word that everyone uses, and the tracker hardly more than the rest.
    pub fn commonness(&self, subject: usize, term: Id) -> f32 {
        let (all, total) = (self.uses_by_all(term), self.total.all.max(1) as f32);
        let frequency = (all as f32 / total / COMMON_FREQUENCY).powi(2);
        // No word can lean far to a tracker that writes most of the text.
        let enough = (0.6 * (total / self.size_of(subject).max(1) as f32).ln()).min(1.0);
        let lean = self.lean(subject, self.uses(subject, term), all);
        frequency / (1.0 + frequency) / (1.0 + (4.0 * (lean - enough)).exp())
    }

    /// Whether figures of this size are more the tracker's than anyone's.
    pub fn size_lean(&self, subject: usize, figure: Figure) -> f32 {
        let sizes = [-1, 0, 1].map(|offset| size_term(figure, offset));
        let own = sizes.iter().map(|term| self.uses(subject, *term)).sum();
        self.lean(subject, own, sizes.iter().map(|term| self.uses_by_all(*term)).sum())
    }

    /// Whether the tracker gave a figure of this size.
    pub fn has_size(&self, subject: usize, figure: Figure) -> bool {
        (-1..=1).any(|offset| self.uses(subject, size_term(figure, offset)) > 0)
    }

    /// The log of how much more often than expected the tracker had `own` of `all` uses.
    fn lean(&self, subject: usize, own: u32, all: u32) -> f32 {
        let share = self.size_of(subject) as f32 / self.total.all.max(1) as f32;
        ((own as f32 + SMOOTHING) / (all as f32 * share + SMOOTHING)).ln()
    }

    fn uses_by_all(&self, term: Id) -> u32 {
        self.everyone.get(&term).map_or(0, |count| count.all)
    }

    pub fn uses(&self, subject: usize, term: Id) -> u32 {
        self.by_subject[subject].get(&term).copied().unwrap_or(0)
    }

    /// Above zero where `terms` are more the tracker's than anyone's. Those of the `keyword` cannot be the telling
    /// ones, since they are why the passage was picked.
    pub fn resemblance(&self, subject: usize, terms: &[Id], keyword: &[Token]) -> f32 {
        let (mut sum, mut telling) = (0.0, [0.0_f32; TELLING]);
        for &term in terms {
            let lean = self.lean(subject, self.uses(subject, term), self.uses_by_all(term));
            sum += lean;
            if lean > telling[0] && keyword.iter().all(|token| token.id != term) {
                telling[0] = lean;
                telling.sort_by(f32::total_cmp);
            }
        }
        let mean = sum / (terms.len() + 2) as f32;
        3.0 * mean + telling.iter().sum::<f32>() / TELLING as f32
    }
}

/// Nearly every term is there already, and `entry` takes longer to find one.
fn shift_each<T: Copy + Default>(counts: &mut FxHashMap<Id, T>, terms: &[(Id, u32)], by: impl Fn(T, u32) -> T) {
    for &(term, times) in terms {
        match counts.get_mut(&term) {
            Some(count) => *count = by(*count, times),
            None => _ = counts.insert(term, by(T::default(), times)),
        }
    }
}
