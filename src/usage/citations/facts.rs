//! The things in a line or sentence that another text could have taken from it.

use std::ops::Range;

use crate::formats::language::{Class, Figure, Id, Token, id_of};

#[derive(Debug, Clone)]
pub struct Fact {
    pub id: Id,
    pub shape: Shape,
    pub span: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Link,
    Handle,
    /// `318.4M`, `1,172`.
    ExactFigure,
    /// `48%`, `257`.
    RoundFigure,
    /// `1,000 … April 30`.
    DatedFigure,
    /// `26 active`.
    Quantity,
    /// `Norvale Pay`, `OriginTrail`.
    Title,
    /// Any other two words in a row, or one with a capital.
    Phrase,
}

impl Shape {
    /// Whether it means the same thing wherever it stands.
    pub fn is_unique(self) -> bool {
        matches!(self, Self::Link | Self::Handle)
    }

    pub fn is_distinctive(self) -> bool {
        self.weight() > 1.0
    }

    /// How unlikely two texts are to share such a fact by chance.
    pub fn weight(self) -> f32 {
        match self {
            Self::Link | Self::Handle | Self::ExactFigure | Self::DatedFigure => 1.5,
            Self::RoundFigure | Self::Quantity | Self::Title => 0.4,
            Self::Phrase => 0.06,
        }
    }
}

/// Calls `found` with each fact of `tokens`, which are of `text`.
pub fn facts(text: &str, tokens: &[Token], mut found: impl FnMut(Fact)) {
    let mut previous: Option<&Token> = None;
    // The last figure that is worth pairing, and how many tokens have followed it.
    let mut figure: Option<(&Token, usize)> = None;
    for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.class != Class::Filler) {
        if let Some((id, shape)) = alone(text, token, index) {
            found(Fact { id, shape, span: token.span.clone() });
        }
        figure = figure.map(|(figure, since)| (figure, since + 1));
        let pair = match (figure, previous) {
            (Some((figure, ..=3)), _) if token.class == Class::Day => Some((figure, Shape::DatedFigure)),
            (Some((figure, ..=2)), _) if token.is_word() => Some((figure, Shape::Quantity)),
            (_, Some(word)) if word.class == Class::Name && token.class == Class::Name => Some((word, Shape::Title)),
            (_, Some(word)) if word.is_word() && token.is_word() => Some((word, Shape::Phrase)),
            _ => None,
        };
        if let Some((first, shape)) = pair {
            found(Fact { id: id_of((first.id, token.id)), shape, span: first.span.start..token.span.end });
        }
        if matches!(token.class, Class::Figure(number) if !number.is_small()) {
            figure = Some((token, 0));
        }
        previous = Some(token);
    }
}

/// The ids under which a text that repeats these tokens in rounded form would find them.
pub fn roundings(tokens: &[Token]) -> impl Iterator<Item = Id> {
    let figures = tokens.iter().filter_map(Token::figure).filter(|figure| !figure.is_count() || figure.precision() > 3);
    figures.flat_map(|figure| figure.roundings(2)).map(Figure::id)
}

fn alone(text: &str, token: &Token, index: usize) -> Option<(Id, Shape)> {
    match token.class {
        Class::Link => Some((token.id, Shape::Link)),
        Class::Handle if token.span.len() > 2 => Some((id_of((token.id, '@')), Shape::Handle)),
        Class::Figure(figure) => match (figure.precision(), figure.is_count()) {
            (4.., _) | (3, false) => Some((token.id, Shape::ExactFigure)),
            (2.., _) if !figure.is_count() || figure.whole_digits() > 2 => Some((token.id, Shape::RoundFigure)),
            _ => None,
        },
        Class::Name => {
            let rest = || text[token.span.clone()].bytes().skip(1);
            let is_coined =
                rest().any(|byte| byte.is_ascii_uppercase()) && rest().any(|byte| byte.is_ascii_lowercase());
            (is_coined || index > 0).then_some((token.id, if is_coined { Shape::Title } else { Shape::Phrase }))
        }
        _ => None,
    }
}
