//! What a token counts as in a vocabulary.

use std::cell::RefCell;
use std::hint::select_unpredictable;

use crate::formats::language::{Class, Figure, Id, Token, id_of};

/// A word stands for itself, and a figure for its size. Handles, days and figures also stand for their kind, since a
/// tracker that lists posts and one that lists prices differ most in those.
pub fn terms(token: &Token) -> impl Iterator<Item = Id> {
    let (own, kind) = match (token.figure(), token.class) {
        (Some(figure), _) => {
            let kind = if figure.is_percent() { 3 } else { 5 - u8::from(figure.is_count()) };
            ((!figure.is_small()).then(|| size_term(figure, 0)), Some(kind))
        }
        (_, Class::Handle) => (Some(token.id), Some(1)),
        (_, Class::Day) => (None, Some(2)),
        _ => (token.is_word().then_some(token.id), None),
    };
    own.into_iter().chain(kind.map(id_of))
}

/// How often each term stands among `tokens`. Two that share a place in the table may each be listed again, which
/// spares the search for a free one.
pub fn count_terms(tokens: &[Token]) -> Vec<(Id, u32)> {
    thread_local!(static TALLY: RefCell<Tally> = RefCell::new(Tally::new()));
    let mut all = Vec::new();
    TALLY.with_borrow_mut(|tally| {
        tokens.chunks(Tally::ROOM / 2 - 1).for_each(|some| all.extend_from_slice(tally.of(some)))
    });
    all
}

/// What an earlier text left in it does no harm, so it is never cleared.
struct Tally {
    /// By a term's lowest bits, an index into the counts.
    places: Box<[u16; Self::ROOM]>,
    counts: Box<[(Id, u32); Self::ROOM]>,
}

impl Tally {
    const ROOM: usize = 1 << 13;

    fn new() -> Self {
        Self { places: Box::new([0; Self::ROOM]), counts: Box::new([(0, 0); Self::ROOM]) }
    }

    /// A token has up to two terms, and all must have room.
    fn of(&mut self, tokens: &[Token]) -> &[(Id, u32)] {
        let (places, counts, mut length) = (&mut *self.places, &mut *self.counts, 0);
        let mut count = |term: Id, is_term: bool| {
            let place = &mut places[term as usize % Self::ROOM];
            // The place past the end holds the term too, so it is found there if it is not listed.
            counts[length % Self::ROOM] = (term, 0);
            let known = usize::from(*place).min(length) % Self::ROOM;
            let index = select_unpredictable(counts[known].0 == term, known, length % Self::ROOM);
            counts[index].1 += u32::from(is_term);
            *place = index as u16;
            length += usize::from(is_term & (index == length));
        };
        for token in tokens {
            match token.class {
                Class::Filler | Class::Word | Class::Name => count(token.id, token.class != Class::Filler),
                _ => terms(token).for_each(|term| count(term, true)),
            }
        }
        &self.counts[..length]
    }
}

pub fn size_term(figure: Figure, offset: i32) -> Id {
    id_of((figure.is_percent(), figure.size() + offset, '~'))
}
