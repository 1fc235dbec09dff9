//! What the place of a keyword in its article says, before anything is known of the tracker's output.

use std::ops::Range;

use super::language::{Class, Token, fold};
use super::prose::Role;
use super::reading::{Reading, Sentence};
use crate::fleet::{SkillName, Skills};

/// How many tokens on each side of a keyword belong to what is said about it.
pub const REACH: usize = 20;
const LONGEST_LIST_ITEM: usize = 3;

/// Why a mention says nothing by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    Heading,
    Sources,
    Metadata,
    Code,
    Address,
    Bare,
    List,
    Software,
}

impl Flaw {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Heading => "is only in a heading",
            Self::Sources => "is only among the sources",
            Self::Metadata => "is only in the article's metadata",
            Self::Code => "is in code",
            Self::Address => "is part of a link or a file's name",
            Self::Bare => "stands alone, with nothing said about it",
            Self::List => "is one name in a list",
            Self::Software => "is in talk about the tracker as software, not about what it found",
        }
    }
}

/// A keyword in its sentence.
pub struct Setting<'a> {
    pub reading: &'a Reading,
    pub sentence: &'a Sentence,
    pub span: Range<usize>,
    pub tokens: Range<usize>,
}

impl<'a> Setting<'a> {
    pub fn new(reading: &'a Reading, sentence: &'a Sentence, span: Range<usize>) -> Self {
        Self { reading, sentence, tokens: reading.tokens_in(&span), span }
    }

    pub fn flaw(&self, tracker: &SkillName, skills: &Skills) -> Option<Flaw> {
        match self.sentence.role {
            Role::Heading => Some(Flaw::Heading),
            Role::Sources => Some(Flaw::Sources),
            Role::Metadata => Some(Flaw::Metadata),
            Role::Body if self.is_in_address() => Some(Flaw::Address),
            Role::Body if self.is_about_software(tracker, skills) => Some(Flaw::Software),
            Role::Body if self.reading.code_at(self.span.start).is_some() => Some(Flaw::Code),
            Role::Body if self.near(REACH).any(Token::is_figure) => None,
            Role::Body if self.is_bare() => Some(Flaw::Bare),
            Role::Body => self.is_listed().then_some(Flaw::List),
        }
    }

    /// The tokens on both sides, without the keyword's own.
    pub fn near(&self, reach: usize) -> impl Iterator<Item = &'a Token> {
        let (tokens, own) = (&self.reading.tokens, self.tokens.clone());
        self.sentence.around(&own, reach).filter(move |index| !own.contains(index)).map(|index| &tokens[index])
    }

    fn word(&self, token: &Token) -> &'a str {
        &self.reading.folded[token.span.clone()]
    }

    fn is_in_address(&self) -> bool {
        let is_longer = |token: &Token| token.span.start < self.span.start || token.span.end > self.span.end;
        let mut own = self.reading.tokens[self.tokens.clone()].iter();
        own.any(|token| matches!(token.class, Class::Link | Class::Path) && is_longer(token))
    }

    fn is_bare(&self) -> bool {
        let text = self.reading.text(self.sentence.span.clone());
        let is_sentence = text.trim_end_matches([' ', '"', '”', ')']).ends_with(['.', '!', '。']);
        let said = self.near(REACH).filter(|token| !matches!(token.class, Class::Link | Class::Path)).count();
        said < if is_sentence { 2 } else { 4 }
    }

    /// Whether it is one of three or more short items that no statement follows.
    fn is_listed(&self) -> bool {
        let window = self.sentence.around(&self.tokens, REACH);
        let tokens = &self.reading.tokens;
        // Each item's count of words, and the item that the keyword is in.
        let (mut items, mut own, mut commas) = (vec![0], 0, 0);
        for index in window.clone() {
            let gap = (index > window.start).then(|| tokens[index - 1].span.end..tokens[index].span.start);
            let is_comma =
                gap.and_then(|gap| self.reading.prose.text.get(gap)).is_some_and(|gap| gap.contains(SEPARATORS));
            let is_inside = self.tokens.start < index && index < self.tokens.end;
            if !is_inside && (is_comma || matches!(self.word(&tokens[index]), "and" | "or")) {
                items.push(0);
                commas += usize::from(is_comma);
            }
            let last = items.len() - 1;
            items[last] += usize::from(!is_inside && !matches!(self.word(&tokens[index]), "and" | "or"));
            own = if index == self.tokens.start { last } else { own };
        }
        let is_short = |words: &usize| *words <= LONGEST_LIST_ITEM;
        // The first item carries the start of the sentence, so it is short when the keyword ends it.
        let ends_item = tokens.get(self.tokens.end).is_some_and(|next| {
            self.reading.prose.text.get(self.span.end..next.span.start).is_some_and(|gap| gap.contains(SEPARATORS))
        });
        let first = own + usize::from(ends_item && !is_short(&items[own]));
        commas > 0 && items.len() >= 3 && items[first.min(items.len() - 1)..].iter().all(is_short)
    }

    /// Whether the keyword names a program, or its sentence tells how the tracker was built or run.
    fn is_about_software(&self, tracker: &SkillName, skills: &Skills) -> bool {
        let next = self.reading.tokens[..self.sentence.tokens.end].get(self.tokens.end);
        let follows = next.filter(|next| self.reading.folded.get(self.span.end..next.span.start) == Some(" "));
        let names_a_program = follows.is_some_and(|next| is_program(self.word(next)));
        let compound = self.compound().to_lowercase();
        let is_other_skill = compound.len() > self.span.len() && skills.named(&compound).is_some();
        let names_tracker = self.nearby_text().contains(&fold(tracker.as_str()));
        let words = || self.near(REACH).map(|token| self.word(token));
        let is_named = names_tracker || words().any(|word| matches!(word, "tracker" | "skill"));
        let reports = words().any(is_reporting);
        is_other_skill || !reports && (names_a_program || is_named && words().any(is_upkeep))
    }

    fn nearby_text(&self) -> &'a str {
        let window = &self.reading.tokens[self.sentence.around(&self.tokens, REACH)];
        window
            .first()
            .zip(window.last())
            .map_or("", |(first, last)| &self.reading.folded[first.span.start..last.span.end])
    }

    /// The keyword with the words that hyphens join to it.
    fn compound(&self) -> &'a str {
        let (text, joins) = (&self.reading.prose.text, |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'-');
        let before = text[..self.span.start].bytes().rev().take(60).take_while(joins).count();
        let after = text[self.span.end..].bytes().take(60).take_while(joins).count();
        &text[self.span.start - before..self.span.end + after]
    }
}

const SEPARATORS: [char; 5] = [',', ';', '·', '|', '、'];

fn is_program(word: &str) -> bool {
    matches!(word, "skill" | "skills" | "tracker" | "trackers" | "monitor" | "parser" | "script" | "scraper")
}

#[rustfmt::skip]
pub fn is_upkeep(word: &str) -> bool {
    matches!(word,
        "ran" | "run" | "runs" | "running" | "fix" | "fixes" | "fixed" | "bug" | "crash" | "crashed" | "failed"
        | "pr" | "merged" | "shipped" | "built" | "rewrite" | "rewritten" | "refactored" | "schedule" | "scheduled"
        | "rescheduled" | "cron" | "enabled" | "disabled" | "parser" | "prompt" | "cache" | "timeout" | "completed")
}

#[rustfmt::skip]
pub fn is_reporting(word: &str) -> bool {
    matches!(word,
        "found" | "finds" | "flagged" | "reported" | "showed" | "shows" | "spotted" | "surfaced" | "caught"
        | "according" | "says" | "said" | "counted" | "saw")
}
