//! An article cut into sentences, tokens and facts.

use std::ops::Range;

use super::facts::{Fact, facts};
use super::prose::{Prose, Role};
use crate::formats::language::{Token, fold, sentences, tokenize};
use crate::usage::cues;

/// Of a list of links, in sentences. It bounds the work for each link.
const LONGEST_LIST: usize = 500;

pub struct Parsed {
    pub prose: Prose,
    pub folded: String,
    pub tokens: Vec<Token>,
    pub sentences: Vec<Sentence>,
    pub facts: Vec<Fact>,
}

#[derive(Debug)]
pub struct Sentence {
    /// With the punctuation around it.
    pub span: Range<usize>,
    pub tokens: Range<usize>,
    pub facts: Range<usize>,
    /// The tokens of its whole passage.
    pub passage: Range<usize>,
    pub role: Role,
}

impl Parsed {
    pub fn of(source: &str) -> Self {
        let prose = Prose::of(source);
        let (text, folded) = (&prose.text, fold(&prose.text));
        let (mut tokens, mut found) = (Vec::with_capacity(text.len() / 5), Vec::with_capacity(text.len() / 64));
        let mut all_facts = Vec::with_capacity(text.len() / 16);
        for passage in &prose.passages {
            let first = tokens.len();
            tokenize(text, &folded, passage.span.clone(), &mut tokens);
            let mut start = passage.span.start;
            for range in sentences(text, &tokens[first..]) {
                let range = first + range.start..first + range.end;
                let after = tokens[range.end - 1].end();
                let end = tokens.get(range.end).map_or(passage.span.end, |next| {
                    text[after..next.start()].rfind(' ').map_or(next.start(), |space| after + space + 1)
                });
                let (role, passage) = (passage.role, first..tokens.len());
                let first_fact = all_facts.len();
                facts(text, &tokens[range.clone()], |fact| all_facts.push(fact));
                found.push(Sentence {
                    span: start..end,
                    tokens: range,
                    facts: first_fact..all_facts.len(),
                    passage,
                    role,
                });
                start = end;
            }
        }
        Self { prose, folded, tokens, sentences: found, facts: all_facts }
    }

    pub fn text(&self, span: Range<usize>) -> &str {
        &self.prose.text[span]
    }

    /// The index of the sentence that holds `offset`.
    pub fn sentence_at(&self, offset: usize) -> Option<usize> {
        let index = self.sentences.partition_point(|sentence| sentence.span.end <= offset);
        self.sentences.get(index).filter(|sentence| sentence.span.contains(&offset)).map(|_| index)
    }

    /// As [`Self::sentence_at`], where a mark counts: anywhere but in metadata or a footer of sources.
    pub fn sentence_for_marks(&self, offset: usize) -> Option<usize> {
        let index = self.sentence_at(offset)?;
        let is_digest = || {
            let footer = self.sentences[..=index].iter().rev().take_while(|it| it.role == Role::Sources);
            let is_label = |it: &Sentence| it.tokens.len() == 1 && self.word(&self.tokens[it.tokens.start]) == "links";
            footer.take(LONGEST_LIST).last().is_some_and(is_label)
        };
        (matches!(self.sentences[index].role, Role::Body | Role::Heading) || is_digest()).then_some(index)
    }

    /// Whether a sentence thanks people or names them as authors, or is in a passage that opens so.
    pub fn is_in_credits(&self, sentence: usize) -> bool {
        let Sentence { tokens, passage, .. } = &self.sentences[sentence];
        let opening = self.tokens[passage.clone()].iter().take(3);
        opening.chain(&self.tokens[tokens.clone()]).any(|token| cues::CREDIT.contains(self.word(token)))
    }

    /// Where linked text leads, or the text itself where an address is written out.
    pub fn address_at(&self, span: &Range<usize>) -> &str {
        let links = &self.prose.links;
        let link =
            links.get(links.partition_point(|(text, _)| text.start < span.start)).filter(|(text, _)| text == span);
        link.map_or(self.text(span.clone()), |(_, address)| address)
    }

    /// In lower case.
    pub fn word(&self, token: &Token) -> &str {
        &self.folded[token.span()]
    }

    /// The indexes of the tokens that overlap `span`.
    pub fn tokens_in(&self, span: &Range<usize>) -> Range<usize> {
        let first = self.tokens.partition_point(|token| token.end() <= span.start);
        first..first + self.tokens[first..].iter().take_while(|token| token.start() < span.end).count()
    }

    /// The inline code that holds `offset`.
    pub fn code_at(&self, offset: usize) -> Option<&Range<usize>> {
        let code = &self.prose.code;
        code.get(code.partition_point(|span| span.end <= offset)).filter(|span| span.contains(&offset))
    }
}

impl Sentence {
    /// `tokens` and up to `reach` more on each side, within this sentence.
    pub fn around(&self, tokens: &Range<usize>, reach: usize) -> Range<usize> {
        tokens.start.saturating_sub(reach).max(self.tokens.start)..(tokens.end + reach).min(self.tokens.end)
    }
}
