//! The HTML within an article.

use pulldown_cmark::{Tag, TagEnd};

use super::{HiddenElement, Reader};
use crate::formats::language::is_unspaced;
use crate::formats::markdown::html::{self, Piece, Side};
use crate::formats::text::split_lines;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Element {
    /// Not shown, struck out, or code.
    Hidden,
    Heading(usize),
    List,
    Link,
    /// Starts and ends a passage.
    Block,
    /// May stand in the middle of a word.
    Inline,
    /// Parts two words, as a cell or a line break does.
    Other,
}

impl Element {
    fn named(name: &str) -> Self {
        match name.to_ascii_lowercase().as_str() {
            "script" | "style" | "template" | "svg" | "head" | "pre" | "code" | "del" | "s" | "strike" => Self::Hidden,
            "h1" => Self::Heading(1),
            "h2" => Self::Heading(2),
            "h3" => Self::Heading(3),
            "h4" => Self::Heading(4),
            "h5" => Self::Heading(5),
            "h6" => Self::Heading(6),
            "ul" | "ol" => Self::List,
            "a" => Self::Link,
            "p" | "div" | "li" | "tr" | "dt" | "dd" | "hr" | "blockquote" | "section" | "article" | "aside"
            | "header" | "footer" | "main" | "nav" | "figure" | "figcaption" | "caption" | "details" | "summary"
            | "table" | "center" => Self::Block,
            "b" | "i" | "u" | "em" | "strong" | "span" | "mark" | "small" | "abbr" | "cite" | "q" | "ins" | "sub"
            | "time" | "font" | "kbd" | "wbr" => Self::Inline,
            _ => Self::Other,
        }
    }
}

impl Reader<'_> {
    /// `lines` says where each line of `html` starts in it and in the source.
    pub(super) fn html(&mut self, html: &str, lines: &[(usize, usize)], is_block: bool) {
        let place =
            |offset| lines[..lines.partition_point(|(start, _)| *start <= offset)].last().map_or(0, |line| line.1);
        for (offset, piece) in html::pieces(html) {
            match piece {
                Piece::Tag(tag) => self.html_tag(tag, place(offset), is_block),
                Piece::Text(text) => {
                    for (start, line) in split_lines(text) {
                        let at = place(offset + start);
                        self.write_html(&html::decode_entities(line), at);
                        if start + line.len() < text.len() && !self.prose.text.ends_with(is_unspaced) {
                            self.write_html(" ", at);
                        }
                    }
                }
            }
        }
    }

    /// The space between two tags starts no passage.
    fn write_html(&mut self, text: &str, at: usize) {
        let text = if self.passage_start == self.prose.text.len() { text.trim_start() } else { text };
        if !text.is_empty() {
            self.write(text, at);
        }
    }

    fn html_tag(&mut self, tag: html::Tag<'_>, at: usize, is_block: bool) {
        if self.hidden_element.is_some() {
            self.hidden_element.take_if(|open| tag.side == Side::End && open.name.eq_ignore_ascii_case(tag.name));
            return;
        }
        match (Element::named(tag.name), tag.side) {
            (Element::Hidden, Side::Start) => {
                let ends_with_passage = !(is_block && self.is_closed_after(tag.name, at));
                self.hidden_element = Some(HiddenElement { name: tag.name.to_owned(), ends_with_passage });
            }
            (Element::Link, Side::Start) => self.link = tag.address().map(|to| (self.prose.text.len(), to.into())),
            (Element::Link, Side::End) => self.close(TagEnd::Link),
            (Element::Inline, _) => {}
            // A row of a Markdown table stays one passage, whatever its cells hold.
            _ if self.in_cell => self.write_html(" ", at),
            (Element::Heading(level), Side::Start) => {
                self.end_passage();
                self.heading = Some(level);
            }
            (Element::List, Side::Start) => self.open(Tag::List(None), at),
            (Element::List, Side::End) => {
                self.end_passage();
                self.close(TagEnd::List(false));
            }
            (Element::Heading(_) | Element::Block, _) => self.end_passage(),
            _ => self.write_html(" ", at),
        }
    }

    fn is_closed_after(&mut self, name: &str, at: usize) -> bool {
        let last = self.last_end_tags.entry(name.to_owned());
        last.or_insert_with(|| self.source.rfind(&format!("</{name}>"))).is_some_and(|last| last > at)
    }
}
