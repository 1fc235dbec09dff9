//! An article as a reader sees it: plain passages, each with the part that it plays.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::formats::language::{is_unspaced, normalize};
use crate::formats::markdown::FrontMatter;
use crate::formats::text::{shorten, slug};

/// A column's title is repeated in every row, so a long one is cut.
const LONGEST_COLUMN_TITLE: usize = 40;
const HIDDEN_ELEMENTS: [&str; 4] = ["script", "style", "pre", "code"];

/// Front matter, code blocks, comments and images are left out.
#[derive(Debug, Default)]
pub struct Prose {
    pub text: String,
    pub passages: Vec<Passage>,
    /// The spans of inline code, in order.
    pub code: Vec<Range<usize>>,
    /// The spans of linked text and where each leads, in order.
    pub links: Vec<(Range<usize>, String)>,
    /// Offsets in `text`, each with its offset in the source.
    anchors: Vec<(usize, usize)>,
}

/// A paragraph, a list item, a heading, or a table row in which each cell follows its column's title.
#[derive(Debug)]
pub struct Passage {
    pub span: Range<usize>,
    pub role: Role,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Body,
    Heading,
    /// A sources footer or a footnote.
    Sources,
    /// Fields such as `Tags:` that describe the article.
    Metadata,
}

impl Prose {
    pub fn of(source: &str) -> Self {
        let start = FrontMatter::of(source).map_or(0, |front| front.end);
        let options = Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_STRIKETHROUGH;
        let mut reader = Reader::default();
        reader.prose.text.reserve(source.len());
        for (event, span) in Parser::new_ext(&source[start..], options).into_offset_iter() {
            // One tilde on each side is how two approximate figures are written.
            let is_strike = matches!(event, Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough));
            if !is_strike || source[start + span.start..].starts_with("~~") {
                reader.read(event, start + span.start);
            }
        }
        reader.end_passage();
        reader.prose
    }

    /// An offset in the source on the same line as `offset` in the text.
    pub fn source_offset(&self, offset: usize) -> usize {
        let after = self.anchors.partition_point(|(at, _)| *at <= offset);
        self.anchors.get(after.saturating_sub(1)).map_or(0, |(_, source)| *source)
    }
}

/// How far a run of sources or metadata goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Reach {
    /// To the next heading of this level or a higher one.
    Section(usize),
    /// Through the list that follows its label.
    List,
}

#[derive(Default)]
struct Reader {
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
    /// What ends the comment or element that HTML is inside.
    html_until: Option<String>,
    link: Option<(usize, String)>,
    columns: Vec<String>,
    column: usize,
    in_table_head: bool,
    /// Where the open cell's title and its own text start.
    cell: (usize, usize),
}

impl Reader {
    fn read(&mut self, event: Event, at: usize) {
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
            Event::Html(html) | Event::InlineHtml(html) => self.html(&html, at),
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
                self.cell = (start, self.prose.text.len());
            }
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Paragraph | TagEnd::Item | TagEnd::Heading(_) | TagEnd::HtmlBlock => self.end_passage(),
            TagEnd::List(_) => self.lists -= 1,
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
        self.column += 1;
    }

    fn write(&mut self, text: &str, at: usize) {
        if self.hidden > 0 || self.html_until.is_some() {
            return;
        }
        self.prose.anchors.push((self.prose.text.len(), at));
        let (text, written) = (normalize(text), &mut self.prose.text);
        let text = if written.ends_with([' ', '\n']) { text.trim_start() } else { &text };
        if !text.contains("  ") && !text.contains(['\t', '\n', '\r']) {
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

    /// Keeps the text between tags.
    fn html(&mut self, mut html: &str, at: usize) {
        while !html.is_empty() {
            if let Some(until) = &self.html_until {
                let Some((_, rest)) = html.split_once(until.as_str()) else { return };
                (html, self.html_until) = (rest, None);
            }
            let Some((text, tag)) = html.split_once('<') else { return self.write(html, at) };
            self.write(text, at);
            let name = &tag[..tag.bytes().take_while(u8::is_ascii_alphanumeric).count()];
            if ["br", "td", "th"].contains(&name) {
                self.write(" ", at);
            }
            self.html_until = Some(match name {
                _ if tag.starts_with("!--") => "-->".to_owned(),
                _ if HIDDEN_ELEMENTS.contains(&name) => format!("</{name}>"),
                _ => ">".to_owned(),
            });
            html = tag;
        }
    }

    fn end_passage(&mut self) {
        self.split_at_label();
        if self.passage_start < self.prose.text.len() {
            self.push_passage(self.prose.text.len());
            self.prose.text.push('\n');
        }
        (self.passage_start, self.heading, self.link) = (self.prose.text.len(), None, None);
        self.line_start = self.passage_start;
        // An element that is never closed must not hide the rest of the article.
        self.html_until.take_if(|until| until != "-->");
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
    let head = &passage[..passage.floor_char_boundary(40)];
    let label = slug(head.split_once([':', '—']).map(|(label, _)| label).or((head == passage).then_some(head))?);
    let words: Vec<&str> = label.split('-').collect();
    match words[..] {
        ["source" | "sources" | "references" | "citations" | "footnotes" | "bibliography" | "links"]
        | ["source", "events" | "links" | "material" | "data"]
        | ["sources", "and" | "used" | "consulted" | "cited" | "further" | "references" | "links", ..]
        | ["data" | "key" | "primary", "source" | "sources"]
        | ["further" | "related", "reading" | "links"]
        | ["see", "also"]
        | ["read", "more"] => Some(Role::Sources),
        ["character" | "word", "count" | "counts"] | ["reading", "time"] => Some(Role::Metadata),
        ["tags" | "keywords" | "topic" | "topics" | "category" | "categories" | "author" | "date" | "published"] => {
            Some(Role::Metadata)
        }
        _ => None,
    }
}
