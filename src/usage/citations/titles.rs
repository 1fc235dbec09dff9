//! The titles that trackers coined, found in an article whether or not it sets them off.

use rustc_hash::{FxHashMap, FxHashSet};

use super::extract::Extract;
use crate::formats::language::{Id, Token, fold, normalize, tokenize};
use crate::usage::marks::MarkKind;

/// By the ids of their first two tokens.
pub struct Titles(FxHashMap<(Id, Id), Vec<Title>>);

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
                    titles.entry((first, second)).or_default().push(Title { mark: mark.id, words });
                }
            }
        }
        Self(titles)
    }

    /// The mark of each title that stands in `tokens`, with its own tokens.
    pub fn find<'a>(&'a self, tokens: &'a [Token]) -> impl Iterator<Item = (Id, &'a [Token])> {
        let begun =
            tokens.windows(2).enumerate().filter_map(|(at, two)| Some((at, self.0.get(&(two[0].id, two[1].id))?)));
        begun.flat_map(move |(at, titles)| {
            titles.iter().filter_map(move |title| {
                let own = tokens.get(at..at + title.words.len())?;
                own.iter().map(|token| &token.id).eq(&title.words).then_some((title.mark, own))
            })
        })
    }
}
