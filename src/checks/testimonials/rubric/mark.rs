//! One dimension's points, with the words that earned or lost them.

use std::fmt;

use crate::formats::text::{list, shorten};

pub struct Mark {
    /// From 1 to 5.
    pub points: u8,
    pub notes: Vec<String>,
}

impl Mark {
    pub fn new(points: u8) -> Self {
        Self { points, notes: Vec::new() }
    }

    pub fn note<'a>(&mut self, label: &str, words: impl IntoIterator<Item = &'a str>) {
        let mut shown = Vec::new();
        for quoted in words.into_iter().map(|words| format!("“{}”", shorten(words, 70))) {
            if shown.len() < 4 && !shown.contains(&quoted) {
                shown.push(quoted);
            }
        }
        self.notes.push(if shown.is_empty() { label.to_owned() } else { format!("{label} ({})", list(&shown)) });
    }

    pub fn shift<'a>(&mut self, by: i8, label: &str, words: impl IntoIterator<Item = &'a str>) {
        self.points = self.points.saturating_add_signed(by).clamp(1, 5);
        self.note(label, words);
    }

    pub fn cap<'a>(&mut self, most: u8, label: &str, words: impl IntoIterator<Item = &'a str>) {
        self.points = self.points.min(most);
        self.note(label, words);
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.points, self.notes.join("; "))
    }
}
