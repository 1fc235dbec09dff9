//! A line of the report's own words, which each form shows in its way.

use std::fmt::Display;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::change::Web;
use crate::formats::markdown::escape;
use crate::formats::path::RepoPath;
use crate::formats::text::{list_with_more, shorten};

const LONGEST_NAME: usize = 120;
pub const MOST_NAMES: usize = 8;

/// Markdown with only `**`, code spans and links around those. Other people's words get in through [`code`] alone.
pub struct Phrase(pub String);

pub enum Piece {
    Plain(String),
    Strong(String),
    Code { text: String, address: Option<String> },
}

impl Phrase {
    pub fn pieces(&self) -> impl Iterator<Item = Piece> {
        let (mut strong, mut address) = (false, None);
        Parser::new(&self.0).filter_map(move |event| match event {
            Event::Text(text) if strong => Some(Piece::Strong(text.into_string())),
            Event::Text(text) => Some(Piece::Plain(text.into_string())),
            Event::Code(text) => Some(Piece::Code { text: text.into_string(), address: address.take() }),
            Event::Start(Tag::Link { dest_url, .. }) => {
                address = Some(dest_url.into_string());
                None
            }
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => {
                strong = !strong;
                None
            }
            _ => None,
        })
    }

    /// A sentence of ours that may hold other people's words.
    pub fn of_text(sentence: &str) -> Self {
        Self(escape::inert(sentence))
    }

    pub fn of_sentences(sentences: impl IntoIterator<Item = Option<String>>) -> Self {
        Self(sentences.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}

pub fn code(text: impl Display) -> String {
    escape::code(&shorten(&text.to_string(), LONGEST_NAME))
}

/// A line of a file, linked to GitHub where the remote is known.
pub fn place(web: Option<&Web>, path: &RepoPath, line: usize) -> String {
    linked(code(format!("{path}:{line}")), web.map(|web| web.file(path, Some(line))))
}

pub fn linked(label: String, address: Option<String>) -> String {
    match address {
        Some(address) => format!("[{label}]({})", escape::url(&address)),
        None => label,
    }
}

pub fn codes<T: Display>(texts: impl IntoIterator<Item = T>) -> String {
    list_with_more(&texts.into_iter().map(code).collect::<Vec<_>>(), MOST_NAMES)
}
