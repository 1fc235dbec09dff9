//! What the place of a match in its article says, before anything is known of the tracker's output.

use std::ops::Range;

use super::Subject;
use super::prose::Role;
use super::reading::{Reading, Sentence};
use crate::fleet::Jobs;
use crate::formats::language::{Class, Figure, Id, Token, fold, word_id};

/// How many tokens on each side of a match belong to what is said about it.
const REACH: usize = 20;
/// How many tokens from a keyword a figure can be and still measure it.
const FIGURE_REACH: usize = 3;
/// How many tokens from a tracker's name a word such as `found` can be and still be about it.
const CREDIT_REACH: usize = 2;
const LONGEST_LIST_ITEM: usize = 3;
const SEPARATORS: [char; 5] = [',', ';', '·', '|', '、'];

/// Why a match says nothing by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    Heading,
    Sources,
    Metadata,
    Code,
    Address,
    Bare,
    Chance,
    List,
    Software,
}

impl Flaw {
    /// Facts from the tracker can outweigh a flaw that is not fatal.
    pub fn is_fatal(self) -> bool {
        !matches!(self, Self::List | Self::Software)
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Heading => "is only in a heading",
            Self::Sources => "is only among the sources",
            Self::Metadata => "is only in the article's metadata",
            Self::Code => "is in code",
            Self::Address => "is part of a link, a file's name or an identifier",
            Self::Bare => "stands alone, with nothing said about it",
            Self::Chance => "is all that the two have in common",
            Self::List => "is one name in a list",
            Self::Software => "is in talk about a skill as software, not about what it found",
        }
    }
}

/// The names of skills, as prose has them.
pub struct Names<'a> {
    jobs: &'a Jobs,
    /// For each tracker, its folded name and the ids of that name's words.
    trackers: Vec<(String, Vec<Id>)>,
}

impl<'a> Names<'a> {
    pub fn new(jobs: &'a Jobs, subjects: &[Subject]) -> Self {
        let spelt = |subject: &Subject| {
            let name = fold(subject.name.as_str());
            let words = name.split(' ').map(word_id).collect();
            (name, words)
        };
        Self { jobs, trackers: subjects.iter().map(spelt).collect() }
    }

    pub fn words_of(&self, subject: usize) -> &[Id] {
        &self.trackers[subject].1
    }
}

/// A keyword or a fact in its sentence.
pub struct Context<'a> {
    pub subject: usize,
    reading: &'a Reading,
    sentence: &'a Sentence,
    names: &'a Names<'a>,
    span: Range<usize>,
    tokens: Range<usize>,
}

impl<'a> Context<'a> {
    pub fn new(reading: &'a Reading, sentence: usize, span: Range<usize>, names: &'a Names, subject: usize) -> Self {
        let (sentence, tokens) = (&reading.sentences[sentence], reading.tokens_in(&span));
        let within = |index: usize| index.clamp(sentence.tokens.start, sentence.tokens.end);
        Self { subject, reading, sentence, names, span, tokens: within(tokens.start)..within(tokens.end) }
    }

    /// Of a keyword.
    pub fn flaw(&self) -> Option<Flaw> {
        match self.sentence.role {
            Role::Heading => Some(Flaw::Heading),
            Role::Sources => Some(Flaw::Sources),
            Role::Metadata => Some(Flaw::Metadata),
            Role::Body if self.is_in_address() => Some(Flaw::Address),
            Role::Body if self.is_in_code() => Some(Flaw::Code),
            Role::Body if self.is_bare() => Some(Flaw::Bare),
            Role::Body if self.names_a_program() || self.is_about_upkeep() => Some(Flaw::Software),
            Role::Body => (self.is_listed() && self.measures().next().is_none()).then_some(Flaw::List),
        }
    }

    pub fn flaw_of_fact(&self) -> Option<Flaw> {
        let is_alone = self.near(REACH).all(|token| matches!(token.class, Class::Link | Class::Filler));
        is_alone.then_some(Flaw::Bare).or_else(|| self.is_about_upkeep().then_some(Flaw::Software))
    }

    pub fn own(&self) -> &'a [Token] {
        &self.reading.tokens[self.tokens.clone()]
    }

    /// Its own tokens and up to `reach` more on each side.
    pub fn window(&self, reach: usize) -> &'a [Token] {
        &self.reading.tokens[self.sentence.around(&self.tokens, reach)]
    }

    /// The window without its own tokens.
    pub fn near(&self, reach: usize) -> impl Iterator<Item = &'a Token> {
        let (tokens, window) = (&self.reading.tokens, self.sentence.around(&self.tokens, reach));
        tokens[window.start..self.tokens.start].iter().chain(&tokens[self.tokens.end..window.end])
    }

    /// The figures of some size that stand beside it in the same clause.
    pub fn measures(&self) -> impl Iterator<Item = Figure> {
        let window = self.sentence.around(&self.tokens, FIGURE_REACH);
        let joins = move |index: usize| !self.gap_before(index).contains([',', ';', '.']);
        let before = (window.start..self.tokens.start).rev();
        let before = before.take_while(move |index| joins(index + 1) && !self.gap_before(index + 1).contains(':'));
        let beside = before.chain((self.tokens.end..window.end).take_while(move |index| joins(*index)));
        beside.filter_map(|index| self.reading.tokens[index].figure()).filter(|figure| !figure.is_small())
    }

    pub fn names_tracker(&self) -> bool {
        let name = self.names.words_of(self.subject);
        self.window(REACH).windows(name.len()).any(|run| spells(run, name))
    }

    /// Whether the sentence says that the tracker found something, be it that nothing happened.
    pub fn credits_tracker(&self) -> bool {
        let name = self.names.words_of(self.subject);
        self.window(REACH).windows(name.len() + CREDIT_REACH).any(|run| {
            let reports = self.word(&run[0]) == "per" || run.iter().any(|token| is_reporting(self.word(token)));
            reports && run.windows(name.len()).any(|it| spells(it, name))
        })
    }

    fn speaks_of_upkeep(&self) -> bool {
        self.near(REACH).any(|token| is_upkeep(self.word(token)))
    }

    fn reports(&self) -> bool {
        self.near(REACH).any(|token| is_reporting(self.word(token)))
    }

    fn word(&self, token: &Token) -> &'a str {
        &self.reading.folded[token.span.clone()]
    }

    /// The text between the token at `index` and the one before it.
    fn gap_before(&self, index: usize) -> &'a str {
        let tokens = &self.reading.tokens[..self.sentence.tokens.end];
        let gap = index.checked_sub(1).and_then(|last| Some(tokens.get(last)?.span.end..tokens.get(index)?.span.start));
        gap.and_then(|gap| self.reading.prose.text.get(gap)).unwrap_or_default()
    }

    fn is_in_address(&self) -> bool {
        let is_longer = |token: &Token| token.span.start < self.span.start || token.span.end > self.span.end;
        self.own().iter().any(|token| matches!(token.class, Class::Link | Class::Path) && is_longer(token))
    }

    /// Tickers, handles and skills' names are set as code by habit, so those are still words.
    fn is_in_code(&self) -> bool {
        self.reading.code_at(self.span.start).is_some_and(|code| {
            let text = self.reading.text(code.clone());
            let is_name = text.starts_with(['$', '@']) && code.len() <= self.span.len() + 1;
            !is_name && self.names.jobs.named(text).is_none()
        })
    }

    fn is_bare(&self) -> bool {
        let text = self.reading.text(self.sentence.span.clone());
        let is_sentence = text.trim_end_matches([' ', '"', '”', ')']).ends_with(['.', '!', '。']);
        let said = self.near(REACH).filter(|token| !matches!(token.class, Class::Link | Class::Path)).count();
        said < if is_sentence { 2 } else { 4 } && !self.near(REACH).any(Token::is_figure)
    }

    /// Whether it is one of three or more short items that no statement follows.
    fn is_listed(&self) -> bool {
        let window = self.sentence.around(&self.tokens, REACH);
        // Each item's count of words, and the item that the keyword is in.
        let (mut items, mut own, mut commas) = (vec![0], 0, 0);
        for index in window.clone().filter(|index| *index <= self.tokens.start || *index >= self.tokens.end) {
            let is_comma = index > window.start && self.gap_before(index).contains(SEPARATORS);
            let is_conjunction = matches!(self.word(&self.reading.tokens[index]), "and" | "or");
            items.extend((is_comma || is_conjunction).then_some(0));
            let last = items.len() - 1;
            items[last] += usize::from(!is_conjunction);
            commas += usize::from(is_comma);
            own = if index == self.tokens.start { last } else { own };
        }
        // The first item carries the start of the sentence, so it is short when the keyword ends it.
        let ends_item = self.gap_before(self.tokens.end).contains(SEPARATORS);
        let rest = &items[own + usize::from(ends_item)..];
        let follows_items = rest.len() > 1 || own > 1 && items[own - 1] <= LONGEST_LIST_ITEM;
        commas > 0 && items.len() >= 3 && follows_items && rest.iter().all(|words| *words <= LONGEST_LIST_ITEM)
    }

    /// Whether the keyword is a skill's name or part of one, or is followed by a word such as `parser`.
    fn names_a_program(&self) -> bool {
        let next = self.reading.tokens[..self.sentence.tokens.end].get(self.tokens.end);
        let precedes_one = self.gap_before(self.tokens.end) == " " && next.is_some_and(|it| is_program(self.word(it)));
        let compound = self.compound();
        let is_skill = compound.contains('-') && self.names.jobs.named(&compound.to_lowercase()).is_some();
        let is_tracker = self.names.trackers[self.subject].0 == self.reading.folded[self.span.clone()];
        (precedes_one
            || is_skill && (!is_tracker || self.speaks_of_upkeep() || !self.near(REACH).any(Token::is_figure)))
            && !self.reports()
    }

    /// Whether the sentence tells how the tracker was built or that it ran.
    fn is_about_upkeep(&self) -> bool {
        let is_named = self.names_tracker() || self.near(REACH).any(|token| self.word(token) == "tracker");
        is_named && self.speaks_of_upkeep() && !self.reports()
    }

    /// The keyword with the words that hyphens join to it.
    fn compound(&self) -> &'a str {
        let (text, joins) = (&self.reading.prose.text, |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'-');
        let before = text[..self.span.start].bytes().rev().take(60).take_while(joins).count();
        let after = text[self.span.end..].bytes().take(60).take_while(joins).count();
        &text[self.span.start - before..self.span.end + after]
    }
}

fn spells(tokens: &[Token], name: &[Id]) -> bool {
    tokens.iter().map(|token| &token.id).eq(name)
}

fn is_program(word: &str) -> bool {
    let word = word.strip_suffix('s').unwrap_or(word);
    matches!(word, "skill" | "tracker" | "monitor" | "parser" | "script" | "scraper")
}

#[rustfmt::skip]
fn is_upkeep(word: &str) -> bool {
    matches!(word,
        "ran" | "run" | "runs" | "running" | "fix" | "fixes" | "fixed" | "bug" | "crash" | "crashed" | "failed"
        | "pr" | "merged" | "shipped" | "built" | "rewrite" | "rewritten" | "refactored" | "schedule" | "scheduled"
        | "rescheduled" | "cron" | "enabled" | "disabled" | "parser" | "prompt" | "cache" | "timeout" | "completed")
}

#[rustfmt::skip]
fn is_reporting(word: &str) -> bool {
    matches!(word,
        "found" | "finds" | "flagged" | "reported" | "showed" | "shows" | "spotted" | "surfaced" | "caught"
        | "according" | "says" | "said" | "counted" | "saw")
}
