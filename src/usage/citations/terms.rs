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
    const PLACES: usize = 1 << 13;
    type Room = (Vec<u32>, Vec<(Id, u32)>);
    // What an earlier text left in them does no harm, so they are never cleared.
    thread_local!(static ROOM: RefCell<Room> = RefCell::new((vec![0; PLACES], Vec::new())));
    ROOM.with_borrow_mut(|(places, counts)| {
        counts.resize(counts.len().max(2 * tokens.len() + 1), (0, 0));
        let (places, counts, mut length) = (&mut places[..PLACES], &mut counts[..], 0);
        let mut count = |term: Id, is_term: bool| {
            let place = &mut places[term as usize % PLACES];
            let (listed, times) = counts[*place as usize];
            let is_listed = (listed == term) & (*place < length);
            *place = select_unpredictable(is_listed, *place, length);
            counts[*place as usize] = (term, select_unpredictable(is_listed, times, 0) + u32::from(is_term));
            length += u32::from(is_term & !is_listed);
        };
        for token in tokens {
            match token.class {
                Class::Filler | Class::Word | Class::Name => count(token.id, token.class != Class::Filler),
                _ => terms(token).for_each(|term| count(term, true)),
            }
        }
        counts[..length as usize].to_vec()
    })
}

pub fn size_term(figure: Figure, offset: i32) -> Id {
    id_of((figure.is_percent(), figure.size() + offset, '~'))
}
