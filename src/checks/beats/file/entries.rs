//! The lines under a heading as a flat list. People leave out bullets and indent as they like,
//! so this goes by line rather than by Markdown's rules for lists.

use std::ops::Range;

use super::field::Field;
use crate::formats::date::{find_numeric, parse_leading};
use crate::formats::markdown::{Block, BlockKind, plain_text};
use crate::formats::text::{slug, split_lines};

/// What the template has in place of threads.
pub const NO_THREADS_YET: &str = "(none — will populate from memory on first inject pass)";
const EMPTY: [&str; 7] = ["", "none", "none-yet", "never", "n-a", "tbd", "not-yet"];

/// A bullet or labelled line, with the lines that it wraps onto.
#[derive(Debug)]
pub struct ListItem {
    pub line: usize,
    /// Whole lines, without what is nested below.
    pub span: Range<usize>,
    /// The indentation and bullet, as typed.
    pub prefix: String,
    pub indent: usize,
    pub field: Option<Field>,
    /// What follows a field's label on the first line, or else the bullet.
    pub value: Range<usize>,
    /// The source of that, wrapped lines included.
    pub source: String,
}

impl ListItem {
    /// A heading that stands for a label.
    pub fn heading(block: &Block, field: Field) -> Self {
        let (line, span, end) = (block.line, block.span.clone(), block.span.end);
        Self {
            line,
            span,
            prefix: String::new(),
            indent: 0,
            field: Some(field),
            value: end..end,
            source: String::new(),
        }
    }

    pub fn text(&self) -> String {
        text_of(&self.source)
    }

    pub fn has_bullet(&self) -> bool {
        !self.prefix.trim().is_empty()
    }

    /// Stands where there is nothing yet: `(none yet)`, `—`.
    pub fn is_placeholder(&self) -> bool {
        let words = slug(&self.text());
        let is_remark = self.text().starts_with("(none");
        is_remark || EMPTY.contains(&words.as_str())
    }

    /// A placeholder that holds nothing of a person's, so that it can go.
    pub fn is_bare_placeholder(&self) -> bool {
        let words = slug(&self.source);
        EMPTY.contains(&words.as_str()) || words == slug(NO_THREADS_YET)
    }
}

pub fn text_of(source: &str) -> String {
    plain_text(source).trim_matches(['*', ' ']).to_owned()
}

pub fn entries(text: &str, blocks: &[Block]) -> Vec<ListItem> {
    let mut found = Vec::new();
    for block in blocks {
        let source = &text[block.span.clone()];
        let is_indented = matches!(block.kind, BlockKind::Code { .. }) && !is_fence(source);
        if is_indented || matches!(block.kind, BlockKind::Paragraph | BlockKind::List(_)) {
            read_block(source, block, &mut found);
        }
    }
    found
}

fn is_fence(line: &str) -> bool {
    ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence))
}

fn read_block(source: &str, block: &Block, found: &mut Vec<ListItem>) {
    let (mut lines, last_close) = (split_lines(source).enumerate().peekable(), source.rfind("-->"));
    let (mut in_comment, mut in_fence, mut wraps) = (false, false, false);
    while let Some((index, (at, line))) = lines.next() {
        let start = block.span.start + at;
        let end = block.span.start + lines.peek().map_or(source.len(), |(_, (next, _))| *next);
        let is_hidden = in_comment || in_fence || is_fence(line) || line.trim_start().starts_with("<!--");
        in_fence ^= !in_comment && is_fence(line);
        in_comment = match (line.rfind("<!--").filter(|at| !line[..*at].ends_with('\\')), line.rfind("-->")) {
            (None, None) => in_comment,
            (opens, closes) => opens > closes && (is_hidden || last_close > Some(at)),
        };
        if is_hidden || line.trim().is_empty() {
            wraps = false;
            continue;
        }
        let entry = entry(line, start..end, block.line + index);
        let starts_anew = entry.has_bullet() || entry.field.is_some() || starts_like_beat(&entry.source);
        match found.last_mut().filter(|last| wraps && !starts_anew && (last.has_bullet() || entry.indent > last.indent))
        {
            Some(last) => {
                last.span.end = end;
                last.source.push(' ');
                last.source.push_str(line.trim());
            }
            None => found.push(entry),
        }
        wraps = true;
    }
}

fn starts_like_beat(text: &str) -> bool {
    let is_iso = find_numeric(&text[..text.floor_char_boundary(13)]).is_some_and(|(_, span)| span.start <= 2);
    is_iso || parse_leading(text).is_ok_and(|(_, rest)| rest.trim_start().starts_with([':', '—', '–']))
}

fn entry(line: &str, span: Range<usize>, number: usize) -> ListItem {
    let body = line.trim_start();
    let indent = line[..line.len() - body.len()].chars().map(|c| if c == '\t' { 4 } else { 1 }).sum();
    let numbered = body.trim_start_matches(|c: char| c.is_ascii_digit());
    let marked = body.strip_prefix(['-', '*', '+', '•', '–']).or_else(|| numbered.strip_prefix(['.', ')']));
    let content =
        marked.filter(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace)).unwrap_or(body).trim_start();
    let (field, value) = labelled(content).map_or((None, content), |(field, value)| (Some(field), value));
    ListItem {
        line: number,
        prefix: line[..line.len() - content.len()].to_owned(),
        indent,
        field,
        value: span.start + line.len() - value.len()..span.start + line.len(),
        source: value.to_owned(),
        span,
    }
}

/// Reads `**Status:** x`, `**Status**: x`, `status: x`, `**Status** — x` and `Beats (2):`.
fn labelled(content: &str) -> Option<(Field, &str)> {
    const EMPHASIS: [char; 3] = ['*', '_', '`'];
    let (label, rest) = content.split_once([':', '：', '—']).unwrap_or((content, ""));
    let label = Some(label).filter(|label| label.len() <= 40)?;
    let field = Field::named(label.split('(').next().unwrap_or(label))?;
    let is_open = label.starts_with(EMPHASIS) && !label.trim_end().ends_with(EMPHASIS);
    Some((field, if is_open { rest.trim_start_matches(EMPHASIS) } else { rest }.trim_start()))
}
