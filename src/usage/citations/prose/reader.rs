//! Turning the parser's events into passages.

mod tags;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Tag, TagEnd};
use rustc_hash::FxHashSet;

use super::{Passage, Prose, Role};
use crate::formats::ascii::{AsciiRun, Block, places};
use crate::formats::language::{is_unspaced, normalize};
use crate::formats::text::{shorten, slug};
use crate::usage::cues;

/// A column's title is repeated in every row, so a long one is cut.
const LONGEST_COLUMN_TITLE: usize = 40;

/// How far a run of sources or metadata goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Reach {
    /// To the next heading of this level or a higher one.
    Section(usize),
    /// Through the list that follows its label.
    List,
}

struct HiddenElement {
    name: String,
    /// An element that is never closed must not hide the rest of the article.
    ends_with_passage: bool,
}

#[derive(Default)]
pub struct Reader<'a> {
    source: &'a str,
    prose: Prose,
    passage_start: usize,
    line_start: usize,
    aside: Option<(Role, Reach)>,
    heading: Option<usize>,
    hidden: usize,
    lists: usize,
    in_footnote: bool,
    /// Whether the open passage is the first below a horizontal rule.
    after_rule: bool,
    /// The one that is open.
    hidden_element: Option<HiddenElement>,
    /// The open HTML block, without the marks of the quote or list around it, and where each line starts in it
    /// and in the source.
    html_block: (String, Vec<(usize, usize)>),
    /// Where the last end tag of each hidden element stands, once that has been looked up.
    last_end_tags: BTreeMap<String, Option<usize>>,
    link: Option<(usize, String)>,
    columns: Vec<String>,
    column: usize,
    in_table_head: bool,
    in_cell: bool,
    /// Where the open cell's title and its own text start.
    cell: (usize, usize),
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a str) -> Self {
        let (text, anchors) = (String::with_capacity(source.len()), Vec::with_capacity(source.len() / 32));
        let prose = Prose { text, anchors, passages: Vec::with_capacity(source.len() / 128), ..Prose::default() };
        Self { source, prose, ..Self::default() }
    }

    pub fn finish(mut self) -> Prose {
        self.end_passage();
        self.prose
    }

    pub fn read(&mut self, event: Event, span: Range<usize>) {
        let at = span.start;
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::Image { .. } | Tag::Strikethrough) => self.hidden += 1,
            Event::End(TagEnd::CodeBlock | TagEnd::Image | TagEnd::Strikethrough) => self.hidden -= 1,
            Event::Start(tag) => self.open(tag, at),
            Event::End(tag) => self.close(tag),
            Event::Text(text) => self.write(&text, at),
            Event::Code(code) => {
                let start = self.prose.text.len();
                self.write(&code, at);
                self.prose.code.push(start..self.prose.text.len());
            }
            Event::Html(line) => {
                self.html_block.1.push((self.html_block.0.len(), at));
                self.html_block.0.push_str(&line);
            }
            Event::InlineHtml(tag) => self.html(&tag, &[(0, at)], false),
            Event::SoftBreak | Event::HardBreak => self.line_break(at),
            Event::Rule => (self.aside, self.after_rule) = (None, true),
            _ => {}
        }
    }

    fn open(&mut self, tag: Tag, at: usize) {
        match tag {
            Tag::Heading { level, .. } => {
                self.end_passage();
                self.heading = Some(level as usize);
            }
            Tag::List(_) => {
                self.end_passage();
                self.lists += 1;
            }
            Tag::Paragraph | Tag::Item => self.end_passage(),
            Tag::FootnoteDefinition(_) => self.in_footnote = true,
            Tag::Link { dest_url, .. } => self.link = Some((self.prose.text.len(), dest_url.into_string())),
            Tag::TableHead => {
                self.end_passage();
                (self.in_table_head, self.columns) = (true, Vec::new());
            }
            Tag::TableCell => {
                let start = self.prose.text.len();
                let title = self.columns.get(self.column).filter(|title| !title.is_empty());
                let separator = if start > self.passage_start { "; " } else { "" };
                self.write(&title.map_or(separator.to_owned(), |title| format!("{separator}{title}: ")), at);
                (self.cell, self.in_cell) = ((start, self.prose.text.len()), true);
            }
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Paragraph | TagEnd::Item | TagEnd::Heading(_) => self.end_passage(),
            TagEnd::HtmlBlock => {
                let (block, lines) = std::mem::take(&mut self.html_block);
                self.html(&block, &lines, true);
                self.end_passage();
            }
            TagEnd::List(_) => self.lists = self.lists.saturating_sub(1),
            TagEnd::FootnoteDefinition => self.in_footnote = false,
            TagEnd::Link => {
                let end = self.prose.text.len();
                self.prose.links.extend(self.link.take().map(|(start, target)| (start..end, target)));
            }
            TagEnd::TableCell => self.end_cell(),
            TagEnd::TableHead | TagEnd::TableRow => {
                self.end_passage();
                (self.in_table_head, self.column) = (false, 0);
            }
            _ => {}
        }
    }

    fn end_cell(&mut self) {
        let (start, content) = (self.cell.0, &self.prose.text[self.cell.1..]);
        if self.in_table_head {
            self.columns.push(shorten(content, LONGEST_COLUMN_TITLE));
        } else if !content.contains(char::is_alphanumeric) {
            // A title says nothing about an empty cell.
            let prose = &mut self.prose;
            prose.text.truncate(start);
            prose.anchors.truncate(prose.anchors.partition_point(|(at, _)| *at < start));
            prose.code.truncate(prose.code.partition_point(|code| code.end <= start));
            prose.links.truncate(prose.links.partition_point(|(link, _)| link.end <= start));
        }
        (self.column, self.in_cell) = (self.column + 1, false);
    }

    fn write(&mut self, text: &str, at: usize) {
        if self.hidden > 0 || self.hidden_element.is_some() {
            return;
        }
        self.prose.anchors.push((self.prose.text.len(), at));
        let odd_spaces = |block: &Block| block.any_of(b"\t\n\r") | block.any_of(b" ") & block.any_of(b" ") >> 1;
        let is_plain = places(text.as_bytes(), |block| block.beyond_ascii() | odd_spaces(block)).next().is_none();
        let (text, written) = (if is_plain { text.into() } else { normalize(text) }, &mut self.prose.text);
        let text = if matches!(written.as_bytes(), [.., b' ' | b'\n']) { text.trim_start() } else { &text };
        if is_plain || places(text.as_bytes(), odd_spaces).next().is_none() {
            return written.push_str(text);
        }
        for character in text.chars() {
            if !character.is_whitespace() {
                written.push(character);
            } else if !written.ends_with(' ') {
                written.push(' ');
            }
        }
    }

    /// A wrapped line goes on. A labelled line, such as `Sources:` under the last sentence, starts a passage.
    fn line_break(&mut self, at: usize) {
        self.split_at_label();
        let line = &self.prose.text[self.line_start..];
        if self.link.is_none() && role_of_label(line) == Some(Role::Metadata) && line.contains(':') {
            self.end_passage();
        } else if !line.ends_with(is_unspaced) {
            self.write(" ", at);
        }
        self.line_start = self.prose.text.len();
    }

    fn split_at_label(&mut self) {
        let line = &self.prose.text[self.line_start..];
        let is_labelled =
            || line.starts_with(char::is_uppercase) && line.contains(':') && role_of_label(line).is_some();
        if self.line_start > self.passage_start && is_labelled() {
            self.push_passage(self.line_start);
        }
    }

    fn push_passage(&mut self, end: usize) {
        let span = self.passage_start..end;
        let role = self.role(span.clone());
        self.prose.passages.push(Passage { span, role });
        self.passage_start = end;
    }

    fn end_passage(&mut self) {
        self.split_at_label();
        if self.passage_start < self.prose.text.len() {
            self.push_passage(self.prose.text.len());
            self.prose.text.push('\n');
        }
        (self.passage_start, self.heading, self.link) = (self.prose.text.len(), None, None);
        self.line_start = self.passage_start;
        self.hidden_element.take_if(|element| element.ends_with_passage);
    }

    fn role(&mut self, span: Range<usize>) -> Role {
        let text = self.prose.text[span].trim();
        let is_credit = std::mem::take(&mut self.after_rule) && text.starts_with("Data:");
        let labelled = if is_credit { Some(Role::Sources) } else { role_of_label(text) };
        self.aside.take_if(|(_, reach)| match *reach {
            Reach::Section(level) => self.heading.is_some_and(|heading| heading <= level),
            Reach::List => self.lists == 0,
        });
        let stands_alone = text.split_once(':').is_none_or(|(_, rest)| rest.trim().is_empty());
        match (self.aside, self.heading, labelled) {
            (Some((role, _)), ..) => role,
            (_, Some(level), Some(Role::Sources)) if stands_alone => {
                self.aside = Some((Role::Sources, Reach::Section(level)));
                Role::Sources
            }
            (_, Some(_), _) => Role::Heading,
            _ if self.in_table_head => Role::Heading,
            (_, _, Some(role)) => {
                self.aside = (stands_alone && self.lists == 0).then_some((role, Reach::List));
                role
            }
            _ if self.in_footnote => Role::Sources,
            _ => Role::Body,
        }
    }
}

/// What a passage is that consists of a label such as `Sources`, or starts with one and a colon.
fn role_of_label(passage: &str) -> Option<Role> {
    static FIRST_WORDS: LazyLock<FxHashSet<u64>> = LazyLock::new(|| {
        cues::SOURCES
            .words()
            .chain(cues::METADATA.words())
            .map(|label| AsciiRun::at(label.as_bytes(), 0).hash())
            .collect()
    });
    let first_word = AsciiRun::at(passage.as_bytes(), 0);
    if first_word.end > 0 && !FIRST_WORDS.contains(&first_word.hash()) {
        return None;
    }
    let head = &passage[..passage.floor_char_boundary(40)];
    let label = slug(head.split_once([':', '—']).map(|(label, _)| label).or((head == passage).then_some(head))?);
    let label = label.replace('-', "_");
    let goes_on = |rest: &str| rest.split('_').next().is_some_and(|word| cues::AFTER_SOURCES.contains(word));
    if cues::SOURCES.contains(&label) || label.strip_prefix("sources_").is_some_and(goes_on) {
        return Some(Role::Sources);
    }
    cues::METADATA.contains(&label).then_some(Role::Metadata)
}
