//! The blocks of a state file, each with the whole lines that it covers.

use std::ops::Range;

use comrak::nodes::{Node, NodeValue};
use comrak::{Arena, Options, parse_document};

use super::FrontMatter;
use crate::formats::limits::Limits;
use crate::formats::text::{Document, Lines, one_line};
use crate::problem::Problem;

#[derive(Debug)]
pub struct Outline {
    pub blocks: Vec<Block>,
    pub lines: Lines,
}

#[derive(Debug)]
pub struct Block {
    pub kind: BlockKind,
    /// Whole lines, with the last one's ending and without blank lines after it.
    pub span: Range<usize>,
    pub line: usize,
}

#[derive(Debug)]
pub enum BlockKind {
    Heading {
        level: u8,
        title: String,
    },
    /// Tables are paragraphs here, since people's tables often break the rules that a parser holds them to.
    Paragraph,
    List(Vec<Item>),
    Code {
        language: String,
        text: String,
        first_line: usize,
        closed: bool,
    },
    Other,
}

#[derive(Debug)]
pub struct Item {
    /// Whole lines, nested items included.
    pub span: Range<usize>,
    /// The lines of the item's own first paragraph, with its marker.
    pub head: Range<usize>,
    pub line: usize,
    /// That paragraph as one line of plain text.
    pub text: String,
    /// Where that paragraph's links lead.
    pub links: Vec<String>,
    pub children: Vec<Item>,
}

/// A heading, and the blocks up to the next heading of its level or above.
#[derive(Debug, Clone, Copy)]
pub struct Section<'a> {
    pub heading: &'a Block,
    pub level: u8,
    pub title: &'a str,
    pub blocks: &'a [Block],
}

impl Outline {
    pub fn parse(document: &Document, limits: &Limits) -> Result<Self, Problem> {
        let (text, arena) = (document.text(), Arena::new());
        let mut options = Options::default();
        options.extension.front_matter_delimiter = FrontMatter::of(text).map(|_| "---".to_owned());
        let root = parse_document(&arena, text, &options);
        if let Some(line) = line_past_depth(root, limits.nesting) {
            return Err(limits.too_deep().at(document.path(), line));
        }
        let reader = Reader { text, lines: Lines::of(text) };
        let blocks = root.children().map(|node| reader.block(node)).collect();
        Ok(Self { blocks, lines: reader.lines })
    }

    pub fn sections(&self) -> impl Iterator<Item = Section<'_>> {
        self.blocks.iter().enumerate().filter_map(|(index, heading)| {
            let BlockKind::Heading { level, title } = &heading.kind else { return None };
            let rest = &self.blocks[index + 1..];
            let ends = |block: &Block| matches!(block.kind, BlockKind::Heading { level: next, .. } if next <= *level);
            let blocks = &rest[..rest.iter().position(ends).unwrap_or(rest.len())];
            Some(Section { heading, level: *level, title, blocks })
        })
    }
}

impl<'a> Section<'a> {
    /// The heading and everything under it.
    pub fn span(&self) -> Range<usize> {
        self.heading.span.start..self.blocks.last().unwrap_or(self.heading).span.end
    }

    /// The section without its subsections.
    pub fn lead(self) -> Self {
        let end = self.blocks.iter().position(|block| matches!(block.kind, BlockKind::Heading { .. }));
        Self { blocks: &self.blocks[..end.unwrap_or(self.blocks.len())], ..self }
    }

    pub fn items(&self) -> impl Iterator<Item = &'a Item> + use<'a> {
        self.blocks.iter().flat_map(|block| match &block.kind {
            BlockKind::List(items) => items.as_slice(),
            _ => &[],
        })
    }
}

/// What a reader sees of one line or cell: no emphasis, link targets, comments or escapes.
pub fn plain_text(source: &str) -> String {
    if !source.contains(['*', '_', '`', '[', '<', '\\', '&']) {
        return one_line(source);
    }
    // The leading word keeps the text from being read as a heading, list or code block.
    let text = words_of(parse_document(&Arena::new(), &format!("x {}", one_line(source)), &Options::default()));
    text.get(1..).unwrap_or_default().trim_start().to_owned()
}

fn words_of(node: Node<'_>) -> String {
    let mut text = String::new();
    for part in node.descendants() {
        match &part.data().value {
            NodeValue::Text(words) => text.push_str(words),
            NodeValue::Code(code) => text.push_str(&code.literal),
            NodeValue::SoftBreak | NodeValue::LineBreak => text.push(' '),
            _ => {}
        }
    }
    one_line(&text)
}

/// The first line on which quotes and lists nest deeper than `limit`.
fn line_past_depth(root: Node<'_>, limit: usize) -> Option<usize> {
    let mut open = vec![(root, 0)];
    while let Some((node, above)) = open.pop() {
        let data = node.data();
        let depth = above + usize::from(matches!(data.value, NodeValue::BlockQuote | NodeValue::Item(_)));
        if depth > limit {
            return Some(data.sourcepos.start.line);
        }
        open.extend(node.reverse_children().map(|child| (child, depth)));
    }
    None
}

struct Reader<'a> {
    text: &'a str,
    lines: Lines,
}

impl Reader<'_> {
    fn span(&self, first: usize, node: Node<'_>) -> Range<usize> {
        let last = node.data().sourcepos.end.line;
        let is_filled = |line: &usize| !self.text[self.lines.span(*line, *line)].trim().is_empty();
        self.lines.span(first, (first..=last).rev().find(is_filled).unwrap_or(first))
    }

    fn block(&self, node: Node<'_>) -> Block {
        let line = node.data().sourcepos.start.line;
        let kind = match &node.data().value {
            NodeValue::Heading(heading) => BlockKind::Heading { level: heading.level, title: words_of(node) },
            NodeValue::Paragraph => BlockKind::Paragraph,
            NodeValue::List(_) => BlockKind::List(node.children().map(|item| self.item(item)).collect()),
            NodeValue::CodeBlock(code) => BlockKind::Code {
                language: code.info.split_whitespace().next().unwrap_or_default().to_lowercase(),
                text: code.literal.to_string(),
                first_line: line + usize::from(code.fenced),
                closed: code.closed || !code.fenced,
            },
            _ => BlockKind::Other,
        };
        Block { kind, span: self.span(line, node), line }
    }

    fn item(&self, node: Node<'_>) -> Item {
        let line = node.data().sourcepos.start.line;
        let paragraph = node.first_child().filter(|child| matches!(child.data().value, NodeValue::Paragraph));
        let links = paragraph.iter().flat_map(|paragraph| paragraph.descendants()).filter_map(|part| {
            match &part.data().value {
                NodeValue::Link(link) => Some(link.url.clone()),
                _ => None,
            }
        });
        let lists = node.children().filter(|child| matches!(child.data().value, NodeValue::List(_)));
        Item {
            span: self.span(line, node),
            head: paragraph.map_or_else(|| self.lines.span(line, line), |paragraph| self.span(line, paragraph)),
            line,
            text: paragraph.map(words_of).unwrap_or_default(),
            links: links.collect(),
            children: lists.flat_map(|list| list.children()).map(|item| self.item(item)).collect(),
        }
    }
}

impl Item {
    /// The item's indentation and list marker, with the spaces after it.
    pub fn marker<'a>(&self, text: &'a str) -> &'a str {
        let head = &text[self.head.clone()];
        let after = head.trim_start().trim_start_matches(|c: char| !c.is_whitespace()).trim_start_matches([' ', '\t']);
        &head[..head.len() - after.len()]
    }
}
