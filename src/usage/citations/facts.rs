//! The things in a line or sentence that another text could have taken from it.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::measures;
use crate::formats::ascii::Parts;
use crate::formats::language::{Class, Figure, Id, Token, id_of, is_frequent, is_unspaced};
use crate::usage::marks::MarkKind;

#[derive(Debug, Clone)]
pub struct Fact {
    pub id: Id,
    pub kind: FactKind,
    pub span: Range<usize>,
    /// Where its figure starts, or else where it does.
    pub anchor: usize,
}

impl Fact {
    pub fn new(id: Id, kind: FactKind, span: Range<usize>) -> Self {
        Self { id, kind, anchor: span.start, span }
    }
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
    /// `26 active`, `active: 26`.
    Quantity,
    /// A word with a figure of about one size: `berths: 174` and `170 berths`.
    Measure,
    /// `Norvale Pay`, `OriginTrail`.
    Name,
    /// Three words in a row that both texts put in quotation marks, or a short title that the article does not set off.
    Quotation,
    /// Any other word with a capital.
    Capitalised,
    /// Two characters in a row, in a script without spaces.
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

    /// Whether any two texts share some.
    pub fn is_slight(self) -> bool {
        matches!(self, Self::Capitalised | Self::Phrase)
    }

    /// How unlikely two texts are to share such a fact by chance.
    pub fn weight(self) -> f32 {
        match self {
            Self::Mark(_) | Self::Handle | Self::ExactFigure | Self::DatedFigure => 1.5,
            Self::RoundFigure | Self::Quantity | Self::Name => 0.4,
            Self::Measure => 0.3,
            Self::Quotation => 1.0,
            Self::Capitalised | Self::Phrase => 0.07,
        }
    }
}

/// Calls `found` with each fact of `tokens`, which are of `text`. Marks are not among them.
pub fn facts(text: &str, tokens: &[Token], mut found: impl FnMut(Fact)) {
    let is_ascii = |token: &Token| text.as_bytes()[token.start()].is_ascii();
    let is_character = |token: &Token| !is_ascii(token) && text[token.span()].starts_with(is_unspaced);
    let mut previous: Option<&Token> = None;
    // The last figure that is worth pairing, and how many tokens have followed it.
    let mut figure: Option<(&Token, usize)> = None;
    // Most tokens are plain words with nothing before them to pair with.
    let mut may_pair = false;
    for (index, token) in tokens.iter().enumerate() {
        let is_filler = matches!(token.class, Class::Filler);
        if is_filler | matches!(token.class, Class::Word) & is_ascii(token) & !may_pair {
            previous = select_unpredictable(is_filler, previous, Some(token));
            continue;
        }
        if let Some((id, kind)) = alone(text, token, index) {
            found(Fact::new(id, kind, token.span()));
        }
        figure = figure.map(|(figure, since)| (figure, since + 1));
        let pair = match (figure, previous) {
            (Some((figure, ..=3)), _) if token.class == Class::Day => Some((figure, FactKind::DatedFigure)),
            (Some((figure, ..=2)), _) if token.is_word() => Some((figure, FactKind::Quantity)),
            (_, Some(word)) if is_one_name(text, word, token) => Some((word, FactKind::Name)),
            (_, Some(word)) if word.is_word() && token.is_word() && [word, token].into_iter().any(is_character) => {
                Some((word, FactKind::Phrase))
            }
            _ => None,
        };
        if let Some((first, kind)) = pair {
            found(Fact::new(id_of((first.id, token.id)), kind, first.start()..token.end()));
        }
        if let Some(number) = token.figure().filter(|number| !number.is_small()) {
            figure = Some((token, 0));
            labelled(text, (token, number), [previous, tokens.get(index + 1)], &mut found);
        }
        previous = Some(token);
        may_pair = figure.is_some_and(|(_, since)| since < 3) || is_character(token);
    }
    quotations(text, tokens, &mut found);
}

/// Gives the ids under which a text that repeats these tokens in rounded form would find them, each with its offset.
pub fn for_each_rounding(tokens: &[Token], mut found: impl FnMut(Id, usize)) {
    for token in tokens {
        if let Some(figure) = token.figure().filter(|figure| figure.precision() > 2 + u32::from(figure.is_count())) {
            figure.roundings(2).for_each(|rounded| found(rounded.id(), token.start()));
        }
    }
}

#[inline]
fn alone(text: &str, token: &Token, index: usize) -> Option<(Id, FactKind)> {
    match token.class {
        Class::Handle if token.span().len() > 2 => Some((id_of((token.id, '@')), FactKind::Handle)),
        Class::Figure if let Some(figure) = token.figure() => match (figure.precision(), figure.is_count()) {
            (4.., _) | (3, false) => Some((token.id, FactKind::ExactFigure)),
            (2.., _) if !figure.is_count() || figure.whole_digits() > 2 => Some((token.id, FactKind::RoundFigure)),
            _ => None,
        },
        Class::Name => {
            let is_coined = is_coined(text, token);
            let may_be_name = is_coined || index > 0 || !is_frequent(token.id);
            may_be_name.then_some((token.id, if is_coined { FactKind::Name } else { FactKind::Capitalised }))
        }
        _ => None,
    }
}

/// `OriginTrail`. The start of a long word tells.
fn is_coined(text: &str, token: &Token) -> bool {
    let has_both = || {
        let (next, length) = (Parts::<1>::at(text.as_bytes(), token.start() + 1), token.span().len() - 1);
        let is_within = |letters| (next.within(letters).trailing_zeros() as usize) < length.min(Parts::<1>::LENGTH);
        is_within(b'A'..=b'Z') & is_within(b'a'..=b'z')
    };
    token.class == Class::Name && has_both()
}

fn is_one_name(text: &str, first: &Token, second: &Token) -> bool {
    first.class == Class::Name
        && second.class == Class::Name
        && !text.as_bytes()[first.end()..second.start()].iter().any(|byte| matches!(byte, b',' | b'/'))
}

/// The facts that a figure makes with the words beside it.
fn labelled(text: &str, (token, figure): (&Token, Figure), beside: [Option<&Token>; 2], found: &mut impl FnMut(Fact)) {
    let measures_of = measures::ids(figure);
    for label in beside.into_iter().flatten().filter(|label| !is_coined(text, label)) {
        let span = label.start().min(token.start())..label.end().max(token.end());
        let is_field = text.get(label.end()..token.start()).is_some_and(|gap| gap.contains([':', '=', '|']));
        let mut note = |id, kind| found(Fact { id, kind, span: span.clone(), anchor: token.start() });
        for word in measures::words_of(text, label) {
            if is_field {
                note(id_of((token.id, word)), FactKind::Quantity);
            }
            measures_of(word).into_iter().for_each(|id| note(id, FactKind::Measure));
        }
    }
}

/// Each three words in a row between quotation marks, unless they are mostly fillers or start with one.
fn quotations(text: &str, tokens: &[Token], found: &mut impl FnMut(Fact)) {
    let Some((first, last)) = tokens.first().zip(tokens.last()) else { return };
    // By the last byte of each opening mark.
    let has_mark = memchr::memchr2(b'"', 0x9c, &text.as_bytes()[first.start().saturating_sub(1)..last.end()]);
    let ends_in_opening = |before: &[u8]| before.ends_with(b"\"") || before.ends_with("“".as_bytes());
    let mut rest = if has_mark.is_some() { tokens } else { &[] };
    while let Some(first) = rest.iter().position(|token| ends_in_opening(&text.as_bytes()[..token.start()])) {
        rest = &rest[first..];
        let closes = |two: &[Token]| text.get(two[0].end()..two[1].start()).is_some_and(|gap| gap.contains(['"', '”']));
        // Where each character is a token, three are one word. A longer quotation there is a title.
        let is_telling = |it: &Token| it.class != Class::Filler && !text[it.span()].starts_with(is_unspaced);
        let says_something = |three: &&[Token]| is_telling(&three[0]) && three[1..].iter().any(is_telling);
        let quoted;
        (quoted, rest) = rest.split_at(rest.windows(2).position(closes).map_or(rest.len(), |last| last + 1));
        for three in quoted.windows(3).filter(says_something) {
            let id = id_of((three[0].id, three[1].id, three[2].id));
            found(Fact::new(id, FactKind::Quotation, three[0].start()..three[2].end()));
        }
    }
}
