//! Telling whether two quotes are cuts of one passage: one holds the other, or one ends as the other begins.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::quote::bare_words;

/// Two cuts that only overlap must share this many words. Fewer may be chance.
const OVERLAP: usize = 6;
/// A text with fewer words than this is a cut only of itself.
pub const LEAST: usize = 3;

#[derive(Default)]
pub struct Cuts {
    passages: Vec<Vec<u64>>,
    /// Where each run of `OVERLAP` words stands: the passage, and the position in it.
    runs: FxHashMap<u64, Vec<(usize, usize)>>,
    openings: FxHashMap<u64, Vec<usize>>,
    /// Every shorter run, and the passages that are themselves that short.
    short_runs: FxHashSet<u64>,
    short_passages: FxHashSet<u64>,
}

fn hash(words: &[u64]) -> u64 {
    FxBuildHasher.hash_one(words)
}

fn hashed(text: &str) -> Vec<u64> {
    bare_words(text).iter().map(|word| FxBuildHasher.hash_one(word)).collect()
}

fn short_runs(words: &[u64]) -> impl Iterator<Item = u64> {
    (LEAST..OVERLAP).flat_map(|length| words.windows(length)).map(hash)
}

impl Cuts {
    pub fn add(&mut self, text: &str) {
        let (words, index) = (hashed(text), self.passages.len());
        match words.get(..OVERLAP) {
            Some(opening) => self.openings.entry(hash(opening)).or_default().push(index),
            None => drop(self.short_passages.insert(hash(&words))),
        }
        for (at, run) in words.windows(OVERLAP).enumerate() {
            self.runs.entry(hash(run)).or_default().push((index, at));
        }
        self.short_runs.extend(short_runs(&words));
        self.passages.push(words);
    }

    pub fn holds(&self, text: &str) -> bool {
        if self.passages.is_empty() {
            return false;
        }
        let words = hashed(text);
        if short_runs(&words).chain([hash(&words)]).any(|run| self.short_passages.contains(&run)) {
            return true;
        }
        let Some(opening) = words.get(..OVERLAP) else { return self.short_runs.contains(&hash(&words)) };
        let agree = |a: &[u64], b: &[u64]| a.iter().zip(b).all(|(a, b)| a == b);
        let mut starts_inside = self.runs.get(&hash(opening)).into_iter().flatten();
        let holds_start = |(at, run): (usize, &[u64])| {
            self.openings.get(&hash(run)).into_iter().flatten().any(|index| agree(&self.passages[*index], &words[at..]))
        };
        starts_inside.any(|(index, at)| agree(&self.passages[*index][*at..], &words))
            || words.windows(OVERLAP).enumerate().any(holds_start)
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
        ] {
            assert!(cuts.holds(cut), "{cut}");
        }
        for other in ["We used to spend two days on invoices. Now it's an hour.", "two days", "Thanks for all the help"]
        {
            assert!(!cuts.holds(other), "{other}");
        }
    }
}
