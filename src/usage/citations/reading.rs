//! An article cut into sentences and tokens.

use std::ops::Range;

use super::prose::{Prose, Role};
use crate::formats::language::{Class, Id, Token, fold, sentences, tokenize};

pub struct Reading {
    pub prose: Prose,
    pub folded: String,
    pub tokens: Vec<Token>,
    pub sentences: Vec<Sentence>,
    pub links: Vec<Link>,
}

/// Linked text, whose address is not among the tokens.
pub struct Link {
    pub id: Id,
    pub span: Range<usize>,
}

#[derive(Debug)]
pub struct Sentence {
    /// With the punctuation around it.
    pub span: Range<usize>,
    pub tokens: Range<usize>,
    /// The tokens of its whole passage.
    pub passage: Range<usize>,
    pub role: Role,
}

impl Reading {
    pub fn of(source: &str) -> Self {
        let prose = Prose::of(source);
        let (text, folded) = (&prose.text, fold(&prose.text));
        let (mut tokens, mut found) = (Vec::with_capacity(text.len() / 5), Vec::new());
        for passage in &prose.passages {
            let first = tokens.len();
            tokenize(text, &folded, passage.span.clone(), &mut tokens);
            let mut start = passage.span.start;
            for range in sentences(text, &tokens[first..]) {
                let range = first + range.start..first + range.end;
                let after = tokens[range.end - 1].span.end;
                let end = tokens.get(range.end).map_or(passage.span.end, |next| {
                    text[after..next.span.start].rfind(' ').map_or(next.span.start, |space| after + space + 1)
                });
                let (role, passage) = (passage.role, first..tokens.len());
                found.push(Sentence { span: start..end, tokens: range, passage, role });
                start = end;
            }
        }
        let links = prose.links.iter().filter_map(|(span, address)| Link::to(address, span.clone())).collect();
        Self { prose, folded, tokens, sentences: found, links }
    }

    pub fn text(&self, span: Range<usize>) -> &str {
        &self.prose.text[span]
    }

    /// The index of the sentence that holds `offset`.
    pub fn sentence_at(&self, offset: usize) -> Option<usize> {
        let index = self.sentences.partition_point(|sentence| sentence.span.end <= offset);
        self.sentences.get(index).filter(|sentence| sentence.span.contains(&offset)).map(|_| index)
    }

    /// The indexes of the tokens that overlap `span`.
    pub fn tokens_in(&self, span: &Range<usize>) -> Range<usize> {
        let first = self.tokens.partition_point(|token| token.span.end <= span.start);
        first..first + self.tokens[first..].iter().take_while(|token| token.span.start < span.end).count()
    }

    /// The inline code that holds `offset`.
    pub fn code_at(&self, offset: usize) -> Option<&Range<usize>> {
        let code = &self.prose.code;
        code.get(code.partition_point(|span| span.end <= offset)).filter(|span| span.contains(&offset))
    }
}

impl Link {
    fn to(address: &str, span: Range<usize>) -> Option<Self> {
        let mut tokens = Vec::new();
        tokenize(address, &fold(address), 0..address.len(), &mut tokens);
        tokens.first().filter(|token| token.class == Class::Link).map(|token| Self { id: token.id, span })
    }
}

impl Sentence {
    /// `tokens` and up to `reach` more on each side, within this sentence.
    pub fn around(&self, tokens: &Range<usize>, reach: usize) -> Range<usize> {
        tokens.start.saturating_sub(reach).max(self.tokens.start)..(tokens.end + reach).min(self.tokens.end)
    }
}
