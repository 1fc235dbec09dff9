//! What output looks like: an essay is prose, while a machine report is figures in a frame that every run repeats.

use std::collections::BTreeSet;
use std::fmt;

use serde::Serialize;

use crate::formats::markdown::FrontMatter;
use crate::formats::text::{slug, split_lines};

const HARDLY_PROSE: u8 = 25;
const LITTLE_PROSE: u8 = 40;
const MOSTLY_PROSE: u8 = 75;
const MANY_FIGURES: u8 = 11;
const MUCH_REPETITION: u8 = 55;
/// A title and one heading are no template.
const SMALLEST_FRAME: usize = 3;
const LONGEST_LABEL: usize = 32;

/// Percentages.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Style {
    /// Of the words, those in paragraphs and not in lists, tables or labelled fields.
    pub prose: u8,
    /// Of the words, those that are numbers.
    pub figures: u8,
    /// Of the headings and labels, those that the text before had too.
    pub repetition: u8,
}

impl Style {
    /// `None` where there is no word to look at.
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        let (mut words, mut prose, mut figures, mut framing, mut repeated) = (0, 0, 0, 0, 0);
        let mut last_frame: Option<BTreeSet<String>> = None;
        for text in texts {
            let mut frame = BTreeSet::new();
            for line in body_lines(text) {
                frame.extend(frame_of(line).map(|part| slug(&part.replace(char::is_numeric, ""))));
                if !line.starts_with('#') {
                    let all = line.split_whitespace().filter(|word| word.contains(char::is_alphanumeric));
                    let count = all.clone().count();
                    words += count;
                    prose += if is_prose(line) { count } else { 0 };
                    figures += all.filter(|word| is_figure(word)).count();
                }
            }
            if let Some(last) = last_frame.filter(|_| frame.len() >= SMALLEST_FRAME) {
                framing += frame.len();
                repeated += frame.intersection(&last).count();
            }
            last_frame = Some(frame);
        }
        let percent = |part: usize, whole: usize| (part * 100 / whole.max(1)) as u8;
        (words > 0).then(|| Self {
            prose: percent(prose, words),
            figures: percent(figures, words),
            repetition: percent(repeated, framing),
        })
    }

    pub fn is_full_of_figures(self) -> bool {
        self.figures >= MANY_FIGURES
    }

    fn signs_of_a_machine(self) -> usize {
        let signs = [self.prose < LITTLE_PROSE, self.is_full_of_figures(), self.repetition > MUCH_REPETITION];
        signs.into_iter().filter(|sign| *sign).count()
    }

    pub fn is_report(self) -> bool {
        self.prose < HARDLY_PROSE || self.signs_of_a_machine() >= 2
    }

    pub fn is_plainly_essay(self) -> bool {
        self.prose >= MOSTLY_PROSE && self.signs_of_a_machine() == 0
    }
}

impl fmt::Display for Style {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}% prose, {}% figures, {}% repeated headings", self.prose, self.figures, self.repetition)
    }
}

/// The trimmed lines after the front matter.
pub fn body_lines(text: &str) -> impl Iterator<Item = &str> {
    split_lines(&text[FrontMatter::of(text).map_or(0, |front| front.end)..]).map(|(_, line)| line.trim())
}

/// A heading, or the label of a field such as `- **Volume:** 12`.
fn frame_of(line: &str) -> Option<&str> {
    let label = || {
        let (label, value) = line.split_once(':')?;
        let is_bold = label.contains("**") && (label.ends_with("**") || value.starts_with("**"));
        (is_bold && label.len() <= LONGEST_LABEL).then_some(label)
    };
    line.strip_prefix('#').or_else(label)
}

fn is_prose(line: &str) -> bool {
    let numbered = line.starts_with(char::is_numeric) && line.trim_start_matches(char::is_numeric).starts_with(". ");
    !(numbered || frame_of(line).is_some() || ["- ", "* ", "+ ", "• ", "|"].iter().any(|mark| line.starts_with(mark)))
}

fn is_figure(word: &str) -> bool {
    word.chars().find(|c| c.is_alphanumeric()).is_some_and(char::is_numeric)
}
