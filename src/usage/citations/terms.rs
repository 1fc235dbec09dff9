//! What a token counts as in a vocabulary.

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

pub fn size_term(figure: Figure, offset: i32) -> Id {
    id_of((figure.is_percent(), figure.size() + offset, '~'))
}
