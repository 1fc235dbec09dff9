//! Edits by byte range. Whatever no edit covers is copied as it is.

use std::ops::Range;

use crate::formats::text::Document;

/// New text is written with `\n`, and takes the document's line ending.
pub struct Splices<'a> {
    document: &'a Document,
    newline: &'static str,
    edits: Vec<Splice>,
}

struct Splice {
    span: Range<usize>,
    text: String,
    start: Start,
}

#[derive(PartialEq)]
enum Start {
    Anywhere,
    OnNewLine,
    AfterBlankLine,
}

impl<'a> Splices<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { document, newline: document.newline(), edits: Vec::new() }
    }

    pub fn replace(&mut self, span: Range<usize>, text: &str) {
        self.push(span, text, Start::Anywhere);
    }

    pub fn remove(&mut self, span: Range<usize>) {
        self.replace(span, "");
    }

    /// Inserts whole lines at the start of a line, or at the end of a file that lacks its last line ending.
    pub fn insert_lines(&mut self, at: usize, lines: &str) {
        self.push(at..at, lines, Start::OnNewLine);
    }

    /// As [`Self::insert_lines`], with a blank line before.
    pub fn insert_block(&mut self, at: usize, lines: &str) {
        self.push(at..at, lines, Start::AfterBlankLine);
    }

    fn push(&mut self, span: Range<usize>, text: &str, start: Start) {
        self.edits.push(Splice { span, text: text.replace('\n', self.newline), start });
    }

    /// Insertions at one place keep the order in which they were made, except that new blocks go last.
    pub fn apply(mut self) -> Document {
        let source = self.document.text();
        self.edits.sort_by_key(|edit| (edit.span.start, edit.span.end, edit.start == Start::AfterBlankLine));
        let (mut text, mut copied) = (String::with_capacity(source.len()), 0);
        for edit in &self.edits {
            text.push_str(source.get(copied..edit.span.start).unwrap_or_default());
            copied = copied.max(edit.span.end);
            if edit.start != Start::Anywhere && !text.is_empty() && !edit.text.is_empty() {
                let endings = &text[text.trim_end_matches(['\r', '\n']).len()..];
                let wanted: usize = if edit.start == Start::AfterBlankLine { 2 } else { 1 };
                let missing = wanted.saturating_sub(endings.replace("\r\n", "\n").len());
                text.push_str(&self.newline.repeat(missing));
            }
            text.push_str(&edit.text);
        }
        text.push_str(&source[copied..]);
        self.document.with_text(text)
    }
}
