//! What the place of a match in its article says against it, before anything is known of the tracker's output.

use std::ops::Range;

use super::context::{Context, REACH};
use super::prose::Role;
use crate::formats::language::{Class, Token};
use crate::formats::lists::WordSet;
use crate::usage::cues;

/// How many tokens from a job's name a word such as `empty` can be and still be about it.
const STATE_REACH: usize = 5;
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
    OtherName,
    Credits,
    NothingFound,
    Waste,
    Bare,
    Chance,
    TooEarly,
    Blocked,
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
            Self::OtherName => "is part of another name",
            Self::Credits => "is only in a line of credits",
            Self::NothingFound => "is in a remark that the tracker found nothing or is broken",
            Self::Waste => "is in a remark about wasted runs",
            Self::Bare => "stands alone, with nothing said about it",
            Self::Chance => "is all that the two have in common",
            Self::TooEarly => "is in an article from before the tracker's First Run",
            Self::Blocked => "is from a run that could not do its work",
            Self::List => "is one name in a list",
            Self::Software => "is in talk about a job or script as software, not about what it found",
        }
    }
}

impl Context<'_> {
    /// Where a keyword stands. It is quick to tell, and fatal.
    pub fn flaw_of_place(&self) -> Option<Flaw> {
        match self.sentence.role {
            Role::Heading => Some(Flaw::Heading),
            Role::Sources => Some(Flaw::Sources),
            Role::Metadata => Some(Flaw::Metadata),
            Role::Body if self.is_in_address() => Some(Flaw::Address),
            Role::Body => self.is_in_code().then_some(Flaw::Code),
        }
    }

    /// What is said around a keyword. `is_plain` says that it was typed as one word in lower case.
    pub fn flaw_of_wording(&self, is_plain: bool) -> Option<Flaw> {
        match () {
            () if self.is_bare() => Some(Flaw::Bare),
            () if self.is_denied() || self.tells_of_no_result() => Some(Flaw::NothingFound),
            () if self.tells_of_waste() => Some(Flaw::Waste),
            () if self.names_a_program() => Some(Flaw::Software),
            () if self.is_in_other_name(is_plain) => Some(Flaw::OtherName),
            () if self.is_thanked() => Some(Flaw::Credits),
            () if self.describes_software() => Some(Flaw::Software),
            () => (self.is_listed() && self.measures().next().is_none()).then_some(Flaw::List),
        }
    }

    /// A mark needs nothing said about it, since a digest may be a list of links.
    pub fn flaw_of_fact(&self, is_mark: bool) -> Option<Flaw> {
        if !is_mark && self.near(REACH).all(|token| matches!(token.class, Class::Link | Class::Filler)) {
            Some(Flaw::Bare)
        } else if self.tells_of_no_result() {
            Some(Flaw::NothingFound)
        } else if self.tells_of_waste() {
            Some(Flaw::Waste)
        } else {
            (self.describes_software() && (!is_mark || self.names_tracker())).then_some(Flaw::Software)
        }
    }

    fn is_near(&self, is_cue: fn(&str) -> bool) -> bool {
        self.near(REACH).any(|token| is_cue(self.word(token)))
    }

    fn has_near(&self, cues: &WordSet) -> bool {
        self.near(REACH).any(|token| cues.contains(self.word(token)))
    }

    fn tells_of_waste(&self) -> bool {
        cues::tell_of_waste(self.window(REACH).iter().map(|token| self.word(token)))
    }

    fn is_thanked(&self) -> bool {
        let sentence = || self.parsed.sentence_at(self.span.start);
        self.own().iter().any(|token| token.class == Class::Handle)
            && sentence().is_some_and(|sentence| self.parsed.is_in_credits(sentence))
    }

    /// `no new MiCA notices`, `nothing on MiCA`.
    fn is_denied(&self) -> bool {
        let before = &self.parsed.tokens[self.sentence.around(&self.tokens, 3).start..self.tokens.start];
        let mut words = before.iter().rev().map(|token| self.word(token));
        words
            .find(|word| !matches!(*word, "new" | "fresh" | "relevant" | "on" | "about"))
            .is_some_and(|word| cues::NONE.contains(word))
    }

    /// Whether the tracker, or something such as a search, is said to be empty or broken.
    fn tells_of_no_result(&self) -> bool {
        let (tokens, clause) = (&self.parsed.tokens, self.clause());
        let is_state = |index: usize| cues::EMPTY_OR_BROKEN.contains(self.word(&tokens[index]));
        if !clause.clone().any(|index| is_state(index) || cues::NONE.contains(self.word(&tokens[index]))) {
            return false;
        }
        let tools = clause.clone().filter(|index| cues::is_gatherer(self.word(&tokens[*index]))).map(|it| it..it + 1);
        tools.chain(self.tracker_names().filter(|name| clause.contains(&name.start))).any(|job| {
            // A name, a figure or `that` begins what the job found.
            let is_about_job = |index: &usize| {
                let token = &tokens[*index];
                let is_other = token.class == Class::Name || token.figure().is_some_and(|it| !it.is_count());
                self.tokens.contains(index) || !is_other && self.word(token) != "that"
            };
            let mut after = (job.end..clause.end).take(STATE_REACH).take_while(is_about_job);
            let mut before = (clause.start..job.start).rev().filter(|index| !self.tokens.contains(index)).take(2);
            after.any(|index| is_state(index) || cues::NONE.contains(self.word(&tokens[index]))) || before.any(is_state)
        })
    }

    /// The tokens around it, as far as a `but` or a semicolon.
    fn clause(&self) -> Range<usize> {
        let window = self.sentence.around(&self.tokens, REACH);
        let starts_one =
            |index: &usize| self.word(&self.parsed.tokens[*index]) == "but" || self.gap_before(*index).contains(';');
        let start = (window.start..self.tokens.start).rfind(starts_one).unwrap_or(window.start);
        start..(self.tokens.end..window.end).find(starts_one).unwrap_or(window.end)
    }

    /// `acme-harbor`, `acme/harbor`, `@harbor` or `Pearl Harbor`, but not `post-MiCA`, `MiCA-ready` or `40-berth`.
    fn is_in_other_name(&self, is_plain: bool) -> bool {
        let (text, tokens, typed) = (&self.parsed.prose.text, &self.parsed.tokens, self.parsed.text(self.span.clone()));
        let (compound, lead) = (self.compound(), &text[..self.span.start]);
        let (prefix, suffix) = (&text[compound.start..self.span.start], &text[self.span.end..compound.end]);
        let is_word = |part: &str| part.trim_matches('-').starts_with(char::is_alphabetic) && part.contains('-');
        let has_figure = || self.tokens.start > 0 && tokens[self.tokens.start - 1].is_figure();
        let is_name_at = |index: usize| {
            index > self.sentence.tokens.start && index < self.sentence.tokens.end && tokens[index].class == Class::Name
        };
        let joins_name = |index: usize| is_name_at(index) && self.gap_before(index.max(self.tokens.start)) == " ";
        let is_in_proper_name = || {
            // In a label that is all in capitals, a capital makes no name.
            typed.starts_with(char::is_uppercase)
                && typed.contains(char::is_lowercase)
                && (joins_name(self.tokens.start.saturating_sub(1)) || joins_name(self.tokens.end))
        };
        is_word(prefix) && !cues::PREFIX.contains(&prefix.trim_end_matches('-').to_lowercase()) && !has_figure()
            || is_word(suffix)
                && typed.starts_with(char::is_lowercase)
                && !has_figure()
                && !cues::is_suffix(&suffix[1..])
            || is_plain && self.measures().next().is_none() && (lead.ends_with(['/', '@', '#']) || is_in_proper_name())
    }

    fn is_in_address(&self) -> bool {
        let is_longer = |token: &Token| token.start() < self.span.start || token.end() > self.span.end;
        self.own().iter().any(|token| matches!(token.class, Class::Link | Class::Path) && is_longer(token))
    }

    /// Tickers, handles and jobs' names are set as code by habit, so those are still words.
    fn is_in_code(&self) -> bool {
        self.parsed.code_at(self.span.start).is_some_and(|code| {
            let text = self.parsed.text(code.clone());
            let is_name = text.starts_with(['$', '@']) && code.len() <= self.span.len() + 1;
            !is_name && self.names.jobs.named(text).is_none()
        })
    }

    fn is_bare(&self) -> bool {
        let text = self.parsed.text(self.sentence.span.clone());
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
            let is_conjunction = matches!(self.word(&self.parsed.tokens[index]), "and" | "or");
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

    /// Whether the keyword is a job's name or part of one, or is followed by a word such as `parser`.
    fn names_a_program(&self) -> bool {
        let next = self.parsed.tokens[..self.sentence.tokens.end].get(self.tokens.end);
        let precedes_one =
            self.gap_before(self.tokens.end) == " " && next.is_some_and(|it| cues::is_program(self.word(it)));
        let compound = self.parsed.text(self.compound());
        let is_job = compound.contains('-') && self.names.jobs.named(&compound.to_lowercase()).is_some();
        let is_result = || {
            self.tracker_names().any(|name| name == self.tokens)
                && !self.has_near(&cues::UPKEEP)
                && self.near(REACH).any(Token::is_figure)
        };
        (precedes_one || is_job && !is_result()) && !self.has_near(&cues::REPORTS) && !self.is_attribution()
    }

    /// Whether the sentence tells how the tracker was built or that it ran, or what a script does.
    fn describes_software(&self) -> bool {
        let is_script = |token: &Token| token.class == Class::Path && cues::is_script(self.word(token));
        let is_upkeep = || {
            self.has_near(&cues::UPKEEP)
                && (self.names_tracker() || self.is_near(|word| word == "tracker") || self.near(REACH).any(is_script))
        };
        let is_description = || {
            self.has_near(&cues::DESCRIPTION)
                && (self.names_tracker() || self.is_near(cues::is_program) || self.near(REACH).any(is_script))
        };
        let is_marker = |it: &Token| it.class == Class::Path && cues::is_run_note(self.parsed.text(it.span()));
        (is_upkeep() || is_description() || self.near(REACH).any(is_marker)) && !self.has_near(&cues::REPORTS)
    }

    /// The span of the keyword with the words that hyphens join to it.
    fn compound(&self) -> Range<usize> {
        let (text, joins) = (&self.parsed.prose.text, |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'-');
        let before = text[..self.span.start].bytes().rev().take(60).take_while(joins).count();
        let after = text[self.span.end..].bytes().take(60).take_while(joins).count();
        self.span.start - before..self.span.end + after
    }
}
