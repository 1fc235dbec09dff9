//! The titles that trackers coined, found in an article whether or not it sets them off.

use rustc_hash::{FxHashMap, FxHashSet};

use super::extract::Extract;
use super::filter::Filter;
use crate::formats::language::{Id, Token, fold, id_of, normalize, tokenize};
use crate::usage::marks::MarkKind;

pub struct Titles {
    /// By the ids of their first two tokens.
    all: FxHashMap<Id, Vec<Title>>,
    /// Every two tokens of an article are asked for, and this is small enough for the processor's cache.
    openings: Filter,
}

struct Title {
    mark: Id,
    words: Vec<Id>,
}

impl Titles {
    pub fn of(extracts: &[Extract]) -> Self {
        let (mut titles, mut seen, mut tokens) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default(), Vec::new());
        for extract in extracts.iter().filter(|extract| extract.subject.is_some()) {
            for mark in extract.marks.iter().filter(|mark| mark.kind == MarkKind::Title && seen.insert(mark.id)) {
                let text = normalize(&extract.text[mark.span.clone()]);
                tokens.clear();
                tokenize(&text, &fold(&text), 0..text.len(), &mut tokens);
                let words: Vec<Id> = tokens.iter().map(|token| token.id).collect();
                if let [first, second, _, ..] = words[..] {
                    titles.entry(id_of((first, second))).or_default().push(Title { mark: mark.id, words });
                }
            }
        }
        Self { openings: Filter::of(titles.keys().copied(), 4 * titles.len()), all: titles }
    }

    /// The mark of each title that stands in `tokens`, with its own tokens.
    pub fn find<'a>(&'a self, tokens: &'a [Token]) -> impl Iterator<Item = (Id, &'a [Token])> {
        let pairs = tokens.windows(2).map(|two| id_of((two[0].id, two[1].id))).enumerate();
        let begun =
            pairs.filter(|(_, id)| self.openings.holds(*id)).filter_map(|(at, id)| Some((at, self.all.get(&id)?)));
        begun.flat_map(move |(at, titles)| {
            titles.iter().filter_map(move |title| {
                let own = tokens.get(at..at + title.words.len())?;
                own.iter().map(|token| &token.id).eq(&title.words).then_some((title.mark, own))
            })
        })
    }
}
