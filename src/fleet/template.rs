//! A commit's subject or an item's title, with gaps for what differs from run to run.

use std::sync::LazyLock;

use regex::Regex;

use crate::formats::text::{pattern, single_spaced};

/// Stands for a gap while a template is put together.
pub const GAP: char = '\u{fffc}';

/// What any commit may say.
static COMMONPLACE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:chore|docs?|fix|feat|ci|build|test|refactor|style|perf)(?:\(\x{fffc}\))?!?:|\[(?:skip ci|ci skip)\]")
});

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Template {
    /// In lower case, with a gap between each and the next.
    parts: Vec<String>,
    weight: usize,
}

impl Template {
    /// From text that has [`GAP`] for each gap. `None` if it says too little to tell one job from another.
    pub fn new(text: &str) -> Option<Self> {
        Some(Self::of(text)).filter(|template| template.weight >= 4)
    }

    /// From the settings, where `*` is a gap and the text may stand anywhere.
    pub fn typed(text: &str) -> Self {
        Self::of(&format!("*{text}*").replace('*', &GAP.to_string()))
    }

    fn of(text: &str) -> Self {
        let text = Self::fold(text);
        let telling = |c: &char| c.is_alphanumeric() || !c.is_ascii() && *c != GAP;
        let weight = COMMONPLACE.replace_all(&text, "").chars().filter(telling).map(char::len_utf8).sum();
        // A gap may be empty, and the spaces around it are then lost.
        Self { parts: text.split(GAP).map(|part| part.trim().to_owned()).collect(), weight }
    }

    /// The form in which subjects are compared.
    pub fn fold(subject: &str) -> String {
        single_spaced(subject).to_lowercase()
    }

    /// How much it says. Of two that match, the heavier is meant.
    pub fn weight(&self) -> usize {
        self.weight
    }

    /// Whether a folded subject starts as the template says. Scripts and merges add to the end.
    pub fn begins(&self, subject: &str) -> bool {
        subject.starts_with(&self.parts[0]) && self.is_in(subject)
    }

    pub fn is_in(&self, subject: &str) -> bool {
        // Nearly all do not match, and `contains` tells that many times sooner than `find`.
        let after = |rest: &str, part: &str| Some(rest.contains(part).then(|| rest.find(part))?? + part.len());
        self.parts.iter().try_fold(0, |at, part| Some(at + after(&subject[at..], part)?)).is_some()
    }

    pub fn is_all_of(&self, subject: &str) -> bool {
        let ends = self.parts.last().is_some_and(|last| subject.ends_with(last));
        ends && self.begins(subject) && (self.parts.len() > 1 || subject.len() == self.parts[0].len())
    }
}
