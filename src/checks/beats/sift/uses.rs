//! Which reports use each word, so that a headline need not be held against every other.

use rustc_hash::FxHashMap;

use crate::checks::beats::words::{Term, Terms};

/// The numbers of the reports that have each term, by the term's head.
#[derive(Default)]
pub struct Uses<'a>(FxHashMap<u32, Vec<(&'a Term, Vec<usize>)>>);

impl<'a> Uses<'a> {
    pub fn add(&mut self, report: usize, terms: &'a Terms) {
        for term in terms.iter() {
            let alike = self.0.entry(term.head()).or_default();
            match alike.iter_mut().find(|(known, _)| known.key() == term.key()) {
                Some((_, reports)) => reports.push(report),
                None => alike.push((term, vec![report])),
            }
        }
    }

    /// One list for each spelling, oldest first.
    pub fn of(&self, term: &Term) -> impl Iterator<Item = &[usize]> {
        let alike = self.0.get(&term.head()).map_or(&[][..], Vec::as_slice);
        alike.iter().filter(|(known, _)| known.matches(term)).map(|(_, reports)| reports.as_slice())
    }
}
