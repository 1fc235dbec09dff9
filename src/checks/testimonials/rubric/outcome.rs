//! What a quote says happened to the speaker: things that got better, troubles that are past, and things that got worse.

use std::ops::Range;

/// Positions of words.
pub type Span = Range<usize>;

#[derive(Default)]
pub struct Outcome {
    /// Two amounts, the later one better.
    pub improved: Vec<Span>,
    /// Two amounts, and no telling which is better.
    pub changed: Vec<Span>,
    /// A gain with a figure beside it.
    pub measured: Vec<Span>,
    /// A trouble that has ended.
    pub relieved: Vec<Span>,
    pub gained: Vec<Span>,
    pub past_trouble: Vec<Span>,
    pub present_trouble: Vec<Span>,
    /// A figure that moved the wrong way, or an outright complaint.
    pub grievances: Vec<Span>,
    /// The quote sets a time before against a time since.
    pub contrasts: bool,
    /// It says in so many words that it looks back, or that something is so now.
    pub looks_back: bool,
    pub tells_of_now: bool,
}

impl Outcome {
    pub fn benefits(&self) -> impl Iterator<Item = &Span> {
        [&self.improved, &self.measured, &self.relieved, &self.gained].into_iter().flatten()
    }

    pub fn is_complaint(&self) -> bool {
        let weight = 2 * (self.improved.len() + self.measured.len()) + self.relieved.len() + self.gained.len();
        !self.grievances.is_empty() || !self.present_trouble.is_empty() && self.present_trouble.len() >= weight
    }
}
