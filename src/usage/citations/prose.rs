//! An article as a reader sees it: plain passages, each with the part that it plays.

mod reader;

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use self::reader::Reader;
use crate::formats::markdown::{FrontMatter, Published};

/// Front matter, code blocks, comments, template tags and images are left out.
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
        let page = Published::of(&source[start..]);
        let mut reader = Reader::new(&page.text);
        for (event, span) in Parser::new_ext(&page.text, options).into_offset_iter() {
            // One tilde on each side is how two approximate figures are written.
            let is_strike = matches!(event, Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough));
            if !is_strike || page.text[span.start..].starts_with("~~") {
                reader.read(event, span);
            }
        }
        let mut prose = reader.finish();
        prose.anchors.iter_mut().for_each(|(_, at)| *at = start + page.source_offset(*at));
        prose
    }

    /// An offset in the source on the same line as `offset` in the text.
    pub fn source_offset(&self, offset: usize) -> usize {
        let after = self.anchors.partition_point(|(at, _)| *at <= offset);
        self.anchors.get(after.saturating_sub(1)).map_or(0, |(_, source)| *source)
    }
}

#[cfg(test)]
mod tests;
