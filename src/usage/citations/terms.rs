//! What a token counts as in a vocabulary.

use std::hint::select_unpredictable;

use crate::formats::language::{Class, Figure, Id, Token, id_of};

/// A word stands for itself, and a figure for its size. Handles, days and figures also stand for their kind, since a
/// tracker that lists posts and one that lists prices differ most in those.
pub fn terms(token: &Token) -> impl Iterator<Item = Id> {
    let kind = match token.class {
        Class::Handle => Some(1),
        Class::Day => Some(2),
        Class::Figure(figure) if figure.is_percent() => Some(3),
        Class::Figure(figure) => Some(if figure.is_count() { 4 } else { 5 }),
        _ => None,
    };
    let own = match token.class {
        Class::Figure(figure) if !figure.is_small() => Some(size_term(figure, 0)),
        _ => token.is_word().then_some(token.id),
    };
    own.into_iter().chain(kind.map(|kind: u8| id_of(kind)))
}

/// How often each term stands among `tokens`. Two that share a place in the table may each be listed again, which
/// spares the search for a free one.
pub fn count_terms(tokens: &[Token]) -> Vec<(Id, u32)> {
    let mut places = vec![0_u32; (2 * tokens.len()).next_power_of_two().min(1 << 14)];
    // The first is for fillers, which are no terms.
    let (mut counts, mut length) = (vec![(0, 0); 2 * tokens.len() + 2], 1);
    let mut count = |term: Id| {
        let mask = places.len() - 1;
        let place = &mut places[term as usize & mask];
        let is_new = counts[*place as usize].0 != term;
        *place = select_unpredictable(is_new, length, *place);
        length += u32::from(is_new);
        let (listed, times) = &mut counts[*place as usize];
        (*listed, *times) = (term, *times + u32::from(term != 0));
    };
    for token in tokens {
        match token.class {
            Class::Filler | Class::Word | Class::Name => {
                count(select_unpredictable(matches!(token.class, Class::Filler), 0, token.id))
            }
            _ => terms(token).for_each(&mut count),
        }
    }
    counts[1..length as usize].to_vec()
}

pub fn size_term(figure: Figure, offset: i32) -> Id {
    id_of((figure.is_percent(), figure.size() + offset, '~'))
}
