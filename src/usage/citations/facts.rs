//! The things in a line or sentence that another text could have taken from it.

use std::ops::Range;

use crate::formats::language::{Class, Figure, Id, Token, id_of, word_id};
use crate::usage::marks::MarkKind;

#[derive(Debug, Clone)]
pub struct Fact {
    pub id: Id,
    pub kind: FactKind,
    pub span: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FactKind {
    Mark(MarkKind),
    Handle,
    /// `318.4M`, `1,172`.
    ExactFigure,
    /// `48%`, `257`.
    RoundFigure,
    /// `1,000 … April 30`.
    DatedFigure,
    /// `26 active`.
    Quantity,
    /// A word with a figure of about one size: `berths: 174` and `170 berths`.
    Measure,
    /// `Norvale Pay`, `OriginTrail`.
    Name,
    /// Any other two words in a row, or one with a capital.
    Phrase,
}

impl FactKind {
    /// Whether it means the same thing wherever it stands.
    pub fn is_unique(self) -> bool {
        matches!(self, Self::Mark(_) | Self::Handle)
    }

    pub fn is_figure(self) -> bool {
        matches!(self, Self::ExactFigure | Self::RoundFigure | Self::DatedFigure | Self::Quantity | Self::Measure)
    }

    /// How unlikely two texts are to share such a fact by chance.
    pub fn weight(self) -> f32 {
        match self {
            Self::Mark(_) | Self::Handle | Self::ExactFigure | Self::DatedFigure => 1.5,
            Self::RoundFigure | Self::Quantity | Self::Name => 0.4,
            Self::Measure => 0.3,
            Self::Phrase => 0.1,
        }
    }
}

/// Calls `found` with each fact of `tokens`, which are of `text`. Marks are not among them.
pub fn facts(text: &str, tokens: &[Token], mut found: impl FnMut(Fact)) {
    let mut previous: Option<&Token> = None;
    // The last figure that is worth pairing, and how many tokens have followed it.
    let mut figure: Option<(&Token, usize)> = None;
    for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.class != Class::Filler) {
        if let Some((id, kind)) = alone(text, token, index) {
            found(Fact { id, kind, span: token.span.clone() });
        }
        figure = figure.map(|(figure, since)| (figure, since + 1));
        let pair = match (figure, previous) {
            (Some((figure, ..=3)), _) if token.class == Class::Day => Some((figure, FactKind::DatedFigure)),
            (Some((figure, ..=2)), _) if token.is_word() => Some((figure, FactKind::Quantity)),
            (_, Some(word)) if word.class == Class::Name && token.class == Class::Name => Some((word, FactKind::Name)),
            (_, Some(word)) if word.is_word() && token.is_word() => Some((word, FactKind::Phrase)),
            _ => None,
        };
        if let Some((first, kind)) = pair {
            found(Fact { id: id_of((first.id, token.id)), kind, span: first.span.start..token.span.end });
        }
        if let Some(number) = token.figure().filter(|number| !number.is_small()) {
            figure = Some((token, 0));
            for label in previous.into_iter().chain(tokens.get(index + 1)) {
                measures(text, label, (token, number), &mut found);
            }
        }
        previous = Some(token);
    }
}

/// The ids under which a text that repeats these tokens in rounded form would find them, each with its offset.
pub fn roundings(tokens: &[Token]) -> impl Iterator<Item = (Id, usize)> {
    let figures = tokens.iter().filter_map(|token| Some((token.figure()?, token.span.start)));
    let roundable = figures.filter(|(figure, _)| !figure.is_count() || figure.precision() > 3);
    roundable.flat_map(|(figure, offset)| figure.roundings(2).map(move |rounded| (rounded.id(), offset)))
}

fn alone(text: &str, token: &Token, index: usize) -> Option<(Id, FactKind)> {
    match token.class {
        Class::Handle if token.span.len() > 2 => Some((id_of((token.id, '@')), FactKind::Handle)),
        Class::Figure(figure) => match (figure.precision(), figure.is_count()) {
            (4.., _) | (3, false) => Some((token.id, FactKind::ExactFigure)),
            (2.., _) if !figure.is_count() || figure.whole_digits() > 2 => Some((token.id, FactKind::RoundFigure)),
            _ => None,
        },
        Class::Name => {
            let rest = || text[token.span.clone()].bytes().skip(1);
            let is_coined =
                rest().any(|byte| byte.is_ascii_uppercase()) && rest().any(|byte| byte.is_ascii_lowercase());
            (is_coined || index > 0).then_some((token.id, if is_coined { FactKind::Name } else { FactKind::Phrase }))
        }
        _ => None,
    }
}

/// Sizes fall into bands, and a figure is given in the two nearest, so that close figures always share one.
fn measures(text: &str, label: &Token, (token, figure): (&Token, Figure), found: &mut impl FnMut(Fact)) {
    let word = match (label.class, text[label.span.clone()].split_once('_')) {
        (Class::Word | Class::Name, _) => label.id,
        (Class::Path, Some((first, _))) => word_id(first),
        _ => return,
    };
    let span = label.span.start.min(token.span.start)..label.span.end.max(token.span.end);
    for band in [figure.size() >> 1, (figure.size() >> 1) + 1] {
        found(Fact { id: id_of((word, figure.is_percent(), band)), kind: FactKind::Measure, span: span.clone() });
    }
}
