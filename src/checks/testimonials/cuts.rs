//! Telling whether two quotes are cuts of one passage: one holds the other, or one ends as the other begins.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::spelling::comparable_words;
use crate::formats::language::{Id, id_of};

/// Two cuts that only overlap must share this many words. Fewer may be chance.
const OVERLAP: usize = 6;
/// A text with fewer words than this is a cut only of itself.
pub const LEAST: usize = 3;

/// Passages, indexed so that a look-up takes no longer when thousands of them open alike.
#[derive(Default)]
pub struct Cuts {
    passages: Vec<Words>,
    wholes: FxHashSet<Id>,
    /// By a passage's first `LEAST` words, the lengths of those that open so.
    lengths: FxHashMap<Id, BTreeSet<usize>>,
    /// Where each run of `LEAST` or `OVERLAP` words stands: the passage, and the position in it.
    runs: FxHashMap<Id, Vec<(usize, usize)>>,
    /// Every beginning and every end of at least `OVERLAP` words.
    beginnings: FxHashSet<Id>,
    ends: FxHashSet<Id>,
}

/// A text's words as a rolling hash, which gives the id of any run of them at once.
struct Words {
    /// For each length, the hash of that many words from the start, and the weight of a run of that length.
    sums: Vec<(u64, u64)>,
}

impl Words {
    fn of(text: &str) -> Self {
        const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
        let mut sums = vec![(0_u64, 1_u64)];
        for word in comparable_words(text) {
            let (sum, weight) = sums[sums.len() - 1];
            sums.push((sum.wrapping_mul(BASE).wrapping_add(id_of(word)), weight.wrapping_mul(BASE)));
        }
        Self { sums }
    }

    fn count(&self) -> usize {
        self.sums.len() - 1
    }

    /// `None` if the text ends before `run` does.
    fn id(&self, run: Range<usize>) -> Option<Id> {
        Some(self.sums.get(run.end)?.0.wrapping_sub(self.sums[run.start].0.wrapping_mul(self.sums[run.len()].1)))
    }

    fn whole(&self) -> Id {
        self.sums[self.count()].0
    }

    fn runs(&self, length: usize) -> impl Iterator<Item = (usize, Id)> {
        (0..).map_while(move |at| Some((at, self.id(at..at + length)?)))
    }

    fn beginnings(&self) -> impl Iterator<Item = Id> {
        (OVERLAP..=self.count()).filter_map(|length| self.id(0..length))
    }

    fn ends(&self) -> impl Iterator<Item = Id> {
        (OVERLAP..=self.count()).filter_map(|length| self.id(self.count() - length..self.count()))
    }
}

impl Cuts {
    pub fn add(&mut self, text: &str) {
        let words = Words::of(text);
        if !self.wholes.insert(words.whole()) {
            return;
        }
        if let Some(opening) = words.id(0..LEAST) {
            self.lengths.entry(opening).or_default().insert(words.count());
        }
        for (at, run) in words.runs(LEAST).chain(words.runs(OVERLAP)) {
            self.runs.entry(run).or_default().push((self.passages.len(), at));
        }
        self.beginnings.extend(words.beginnings());
        self.ends.extend(words.ends());
        self.passages.push(words);
    }

    pub fn holds(&self, text: &str) -> bool {
        if self.passages.is_empty() {
            return false;
        }
        let words = Words::of(text);
        self.wholes.contains(&words.whole())
            || self.has_one_around(&words)
            || self.has_one_inside(&words)
            || words.beginnings().any(|run| self.ends.contains(&run))
            || words.ends().any(|run| self.beginnings.contains(&run))
    }

    /// Only the passages with the text's rarest run are tried.
    fn has_one_around(&self, words: &Words) -> bool {
        let places = |(at, run)| (at, self.runs.get(&run).map_or(&[][..], Vec::as_slice));
        let rarest = words.runs(LEAST).chain(words.runs(OVERLAP)).map(places).min_by_key(|(_, places)| places.len());
        rarest.is_some_and(|(offset, places)| {
            let starts =
                places.iter().filter_map(|(passage, at)| Some((&self.passages[*passage], at.checked_sub(offset)?)));
            starts.into_iter().any(|(passage, start)| passage.id(start..start + words.count()) == Some(words.whole()))
        })
    }

    fn has_one_inside(&self, words: &Words) -> bool {
        words.runs(LEAST).any(|(at, opening)| {
            let lengths = self.lengths.get(&opening).into_iter().flatten();
            lengths.map_while(|length| words.id(at..at + length)).any(|run| self.wholes.contains(&run))
        })
    }
}

impl<'a> FromIterator<&'a str> for Cuts {
    fn from_iter<I: IntoIterator<Item = &'a str>>(texts: I) -> Self {
        let mut cuts = Self::default();
        texts.into_iter().for_each(|text| cuts.add(text));
        cuts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_every_cut_and_no_lookalike() {
        let cuts =
            Cuts::from_iter(["We used to spend two days on payroll. Now it's done by ten on Monday.", "Thanks!"]);
        for cut in [
            "we used to spend two days on payroll now its done by ten on monday",
            "Now it’s done",
            "spend two days on payroll. Now it's",
            "Look. We used to spend two days on payroll. Now it's done by ten on Monday. Really.",
            "Now it's done by ten on Monday. And I go home.",
            "It was grim. We used to spend two days on payroll.",
            "thanks",
            "We used to spend 2 days on payroll. Now it's done by 10 on Monday.",
        ] {
            assert!(cuts.holds(cut), "{cut}");
        }
        for other in ["We used to spend two days on invoices. Now it's an hour.", "two days", "Thanks for all the help"]
        {
            assert!(!cuts.holds(other), "{other}");
        }
    }
}
