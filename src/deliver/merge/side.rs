//! What one side of a merge did to each line of the base.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

const DIFF_TIME: Duration = Duration::from_secs(5);
/// How many lines ahead the edited form of a line is looked for.
const REACH: usize = 50;

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a str,
    /// The heading above it, or the line itself if it is one.
    pub section: &'a str,
}

/// What makes a line the same line after an edit: its section, and its text or a table row's first cell.
/// Sections often repeat each other's lines, and a plain diff would pair those.
pub type Identity<'a> = (&'a str, &'a str);

pub fn lines_of(text: &str) -> Vec<Line<'_>> {
    let mut section = "";
    let line = |text| {
        let mut line = Line { text, section };
        if line.is_heading() {
            section = text.trim_end();
            line.section = section;
        }
        line
    };
    text.lines().map(line).collect()
}

impl<'a> Line<'a> {
    pub fn identity(&self) -> Identity<'a> {
        let first_cell = self.text.trim().strip_prefix('|').and_then(|row| row.split_once('|'));
        (self.section, first_cell.map_or(self.text.trim_end(), |(cell, _)| cell.trim()))
    }

    pub fn is_heading(&self) -> bool {
        self.text.starts_with('#') && self.text.trim_start_matches('#').starts_with(' ')
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// Whether the two share a label, or over half of their words. Rows and records must share more.
    fn is_edit_of(&self, old: &Self) -> bool {
        if [self, old].iter().any(|line| line.is_blank() || line.text.trim_start().starts_with(['|', '{'])) {
            return self.identity().1 == old.identity().1;
        }
        let label = |line: &Self| line.text.split_once(':').map(|(label, _)| label);
        let [new_words, old_words] = [self, old].map(|line| line.text.split(' ').collect::<HashSet<_>>());
        let shared = old_words.intersection(&new_words).count();
        (label(old).is_some() && label(old) == label(self)) || 2 * shared > old_words.len().max(new_words.len())
    }
}

pub struct Side<'a> {
    /// What each line became. `None` is deleted.
    pub fates: Vec<Option<&'a str>>,
    /// The lines inserted before each line, and after the last.
    pub before: Vec<Vec<Line<'a>>>,
    /// How often each identity occurs among the inserted lines.
    added: HashMap<Identity<'a>, usize>,
}

impl<'a> Side<'a> {
    pub fn new(base: &[Line<'a>], text: &'a str) -> Self {
        let lines = lines_of(text);
        let (mut fates, mut before) = (vec![None; base.len()], vec![Vec::<Line<'a>>::new(); base.len() + 1]);
        let [old_keys, new_keys] = [base, &lines].map(|lines| lines.iter().map(Line::identity).collect::<Vec<_>>());
        let (deadline, mut old_at, mut new_at) = (Some(Instant::now() + DIFF_TIME), 0, 0);
        for operation in capture_diff_slices_deadline(Algorithm::Myers, &old_keys, &new_keys, deadline) {
            let (tag, old, new) = operation.as_tag_tuple();
            let mut rest = &lines[new_at..new_at + new.len()];
            for index in old_at..old_at + old.len() {
                let is_pair = |line: &Line<'a>| tag == DiffTag::Equal || line.is_edit_of(&base[index]);
                if let Some(found) = rest.iter().take(REACH).position(is_pair) {
                    before[index].extend(&rest[..found]);
                    (fates[index], rest) = (Some(rest[found].text), &rest[found + 1..]);
                }
            }
            (old_at, new_at) = (old_at + old.len(), new_at + new.len());
            before[old_at].extend(rest);
        }
        let mut added = HashMap::new();
        before.iter().flatten().for_each(|line| *added.entry(line.identity()).or_default() += 1);
        Self { fates, before, added }
    }

    /// Takes out the lines that continue a section of the base after a line that `other` moved elsewhere.
    pub fn take_followers(&mut self, base: &[Line<'a>], other: &Self) -> HashMap<Identity<'a>, Vec<Line<'a>>> {
        let surviving = other.surviving_sections(base);
        let (mut followers, mut leader) = (HashMap::<_, Vec<_>>::new(), None);
        for (index, line) in base.iter().enumerate().filter(|(_, line)| !surviving.contains(line.section)) {
            let is_leader = other.adds_once(line.identity()) && !line.is_blank();
            leader = if is_leader { Some(line.identity()) } else { leader };
            let after = &mut self.before[index + 1];
            let count = after.iter().take_while(|next| next.section == line.section).count();
            if let Some(leader) = leader.filter(|(section, _)| *section == line.section) {
                followers.entry(leader).or_default().extend(after.drain(..count));
            }
        }
        followers
    }

    pub fn adds_once(&self, identity: Identity<'a>) -> bool {
        self.added.get(&identity) == Some(&1)
    }

    /// The sections of the base that still have a line in place, if only under a new heading.
    pub fn surviving_sections(&self, base: &[Line<'a>]) -> HashSet<&'a str> {
        let kept = base.iter().zip(&self.fates).filter(|(line, fate)| fate.is_some() && !line.is_blank());
        kept.map(|(line, _)| line.section).collect()
    }
}
