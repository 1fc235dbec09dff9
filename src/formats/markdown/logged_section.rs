//! A check's section of a daily log, read back after formatters and people have been at it.

use std::ops::Range;

use super::{BlockKind, Item, Outline, plain_text};
use crate::formats::limits::Limits;
use crate::formats::path::RepoPath;
use crate::formats::text::{Document, split_lines};

/// Labelled bullets that end in markers such as `SIGNAL_VERDICT_OK`. What follows the last marker is not part of it.
pub struct LoggedSection {
    pub bullets: Vec<LoggedBullet>,
}

pub struct LoggedBullet {
    /// As a reader sees it: one line, without markup.
    pub text: String,
    pub is_marker: bool,
    /// Its own lines, without what is nested under it.
    pub lines: Range<usize>,
    /// Those lines without the list marker and the last line ending.
    pub words: Range<usize>,
    /// Where it ends, with what is nested under it.
    pub end: usize,
}

impl LoggedSection {
    /// The last one under this title. Headings are found by line, since an agent's unclosed fence must not hide them.
    pub fn find(log: &str, title: &str) -> Option<Self> {
        let lines: Vec<(usize, &str)> = split_lines(log).collect();
        let headings: Vec<(usize, &str)> = (0..lines.len())
            .filter_map(|index| Some((lines[index].0, heading(lines[index].1, lines.get(index + 1))?)))
            .collect();
        headings.iter().enumerate().rev().find_map(|(index, (start, typed))| {
            let end = headings.get(index + 1).map_or(log.len(), |(next, _)| *next);
            plain_text(typed).eq_ignore_ascii_case(title).then(|| Self::read(log, *start..end, title))?
        })
    }

    fn read(log: &str, span: Range<usize>, title: &str) -> Option<Self> {
        let (text, prefix) = (&log[span.clone()], format!("{}_", title.to_uppercase().replace(' ', "_")));
        let outline = Outline::parse(&Document::new(RepoPath::default(), text), &Limits::default()).ok()?;
        let bullet = |item: &Item| {
            let length = text[item.head.clone()].trim_end().len();
            let lines = span.start + item.head.start..span.start + item.head.end;
            LoggedBullet {
                text: item.text.clone(),
                is_marker: item.text.starts_with(&prefix),
                words: lines.start + item.marker(text).len().min(length)..lines.start + length,
                lines,
                end: span.start + item.span.end,
            }
        };
        let items = outline.blocks.iter().flat_map(|block| match &block.kind {
            BlockKind::List(items) => items.as_slice(),
            _ => &[],
        });
        let mut bullets: Vec<LoggedBullet> = items.map(bullet).collect();
        bullets.truncate(bullets.iter().rposition(|bullet| bullet.is_marker)? + 1);
        Some(Self { bullets })
    }
}

/// The title, if `line` starts with `#` marks or the next line underlines it.
fn heading<'a>(line: &'a str, next: Option<&(usize, &str)>) -> Option<&'a str> {
    let is_underline =
        |next: &str| next.len() >= 3 && ['-', '='].iter().any(|mark| next.trim_matches(*mark).is_empty());
    match line.trim_start_matches('#') {
        title if title.len() < line.len() && title.starts_with([' ', '\t']) => Some(title.trim().trim_end_matches('#')),
        _ if line.starts_with(char::is_alphanumeric) && is_underline(next?.1.trim_end()) => Some(line),
        _ => None,
    }
}
