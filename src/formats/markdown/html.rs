//! HTML inside Markdown, cut into text and tags as a browser would cut it.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::formats::text::pattern;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Piece<'a> {
    /// With its entities as they were typed.
    Text(&'a str),
    Tag(Tag<'a>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tag<'a> {
    pub name: &'a str,
    pub side: Side,
    attributes: &'a str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Start,
    End,
    /// `<br>` or `<Chart />`.
    Whole,
}

const VOID: [&str; 10] = ["area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source"];

/// A comment, a declaration or a tag. A value may hold `>` within quotes or, in MDX, within braces.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?xs) <!-- .*? (?:-->|\z) | <[!?] [^<>]* >
        | <(/?) ([A-Za-z][A-Za-z0-9.-]*)
          ( (?: [\ \t\r\n/] (?: ="[^"]*" | ='[^']*' | =\{ (?:[^{}]|\{[^{}]*\})* \} | [^<>] )* )? ) >"#,
    )
});

/// Each piece with its offset. Comments are left out, and a `<` that opens no tag is text.
pub fn pieces(html: &str) -> impl Iterator<Item = (usize, Piece<'_>)> {
    let mut done = 0;
    let markup = MARKUP.captures_iter(html).map(Some).chain([None]);
    markup.flat_map(move |found| {
        let span = found.as_ref().map_or(html.len()..html.len(), |found| found.get_match().range());
        let text = (done < span.start).then(|| (done, Piece::Text(&html[done..span.start])));
        done = span.end;
        text.into_iter().chain(found.as_ref().and_then(Tag::of).map(|tag| (span.start, Piece::Tag(tag))))
    })
}

impl<'a> Tag<'a> {
    fn of(found: &Captures<'a>) -> Option<Self> {
        let (name, attributes) = (found.get(2)?.as_str(), found.get(3)?.as_str());
        let side = match &found[1] {
            "/" => Side::End,
            _ if attributes.ends_with('/') && !name.eq_ignore_ascii_case("a") => Side::Whole,
            _ if VOID.contains(&name) => Side::Whole,
            _ => Side::Start,
        };
        Some(Self { name, side, attributes })
    }

    /// In MDX, a name such as `Tabs` is a component, and what it holds is Markdown.
    pub fn is_component(&self) -> bool {
        self.name.starts_with(char::is_uppercase) && self.name.contains(char::is_lowercase)
    }

    pub fn address(&self) -> Option<Cow<'a, str>> {
        static HREF: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?i-u:\shref\s*=\s*)["']?([^"' \t\r\n]+)"#));
        Some(decode_entities(HREF.captures(self.attributes)?.get(1)?.as_str()))
    }
}

/// By the rule for attributes, under which the `&not` of `?a&notes` stays as it is.
pub fn decode_entities(text: &str) -> Cow<'_, str> {
    htmlize::unescape_attribute(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(html: &str) -> String {
        let show = |(_, piece)| match piece {
            Piece::Text(text) => decode_entities(text).into_owned(),
            Piece::Tag(tag) => format!("[{:?} {}]", tag.side, tag.name),
        };
        pieces(html).map(show).collect()
    }

    #[test]
    fn cuts_as_a_browser_does() {
        let cases = [
            ("<p>R&amp;D&#32;&#x41; &nope; AT&T</p>", "[Start p]R&D A &nope; AT&T[End p]"),
            ("drag < 3% and x<4, <3 > 2", "drag < 3% and x<4, <3 > 2"),
            ("<img alt=\"a > b\" src=x>c<br/>", "[Whole img]c[Whole br]"),
            ("<Tab on={() => go({a: 1})}\n  x='>'>d", "[Start Tab]d"),
            ("<!DOCTYPE html>a<!-- <p> -->b<!-- c", "ab"),
            ("a <b and <i>c", "a <b and [Start i]c"),
        ];
        for (html, expected) in cases {
            assert_eq!(shown(html), expected);
        }
    }
}
