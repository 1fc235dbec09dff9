//! What a site generator leaves of a page's source: no comments or template tags, and no indentation that
//! Markdown alone would take for code.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::html::{self, Piece, Side};
use crate::formats::text::{pattern, split_lines};

/// Every line of the source is still a line here.
#[derive(Debug)]
pub struct Published<'a> {
    pub text: Cow<'a, str>,
    /// Where each part that is kept starts, in `text` and in the source.
    starts: Vec<(usize, usize)>,
}

impl<'a> Published<'a> {
    pub fn of(source: &'a str) -> Self {
        let mut cuts = unshown(source);
        cuts.extend(layout(source));
        if cuts.is_empty() {
            return Self { text: Cow::Borrowed(source), starts: Vec::new() };
        }
        cuts.sort_by_key(|cut| cut.start);
        let (mut text, mut starts, mut done) = (String::with_capacity(source.len()), Vec::new(), 0);
        for cut in cuts.into_iter().chain(std::iter::once(source.len()..source.len())) {
            let (start, end) = (cut.start.max(done), cut.end.max(done));
            starts.push((text.len(), done));
            text.push_str(&source[done..start]);
            text.extend(source[start..end].matches(['\r', '\n']));
            done = end;
        }
        Self { text: Cow::Owned(text), starts }
    }

    pub fn source_offset(&self, offset: usize) -> usize {
        let part = self.starts[..self.starts.partition_point(|(at, _)| *at <= offset)].last();
        part.map_or(offset, |(at, source)| source + offset - at)
    }
}

/// Code comes first, since a page may quote any of the others.
static UNSHOWN: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"(?:```.*?```|~~~.*?~~~|``[^\n]*?``|`[^`\n]*`)",
        r"<!--.*?-->",
        r"\{ */\*.*?\*/ *\}",
        r"\{%-? *comment *-?%\}.*?\{%-? *endcomment *-?%\}",
        r"\{%-? *highlight .*?endhighlight *-?%\}",
        r"\{#[- \r\n].*?#\}",
        r"\{\{-? */\*.*?\*/ *-?\}\}",
        r"\{\{!--.*?--\}\}",
        r"\{\{[<%] *comment *[>%]\}\}.*?/comment *[>%]\}\}",
        r"\{::comment\}.*?\{:/(?:comment)?\}",
        r"(?m:^| )%%.*?%%",
        r"\{\{[<%][^{}]*[>%]\}\}",
        r"\{%[^{}]*%\}",
        // Markdown would take the lines of this component's tag for text, and its last for a quote.
        r#"(?m:^)[ \t]*<[A-Z][a-z][A-Za-z0-9.]*[ \t]*\r?\n(?:="[^"]*"|=\{(?:[^{}]|\{[^{}]*\})*\}|[^<>])*>"#,
    ];
    pattern(&format!("(?s)(?:{})[ \t]*", forms.join("|")))
});

/// The comments of HTML, MDX, Liquid, Jinja, Hugo, Handlebars, kramdown and Obsidian, and template tags.
fn unshown(source: &str) -> Vec<Range<usize>> {
    let may_open = |at: usize| match (source.as_bytes()[at], &source[at + 1..]) {
        (b'<', rest) if rest.starts_with(char::is_uppercase) => {
            matches!(source[..at].trim_end_matches([' ', '\t']).as_bytes(), [] | [.., b'\n'])
        }
        (b'<', rest) => rest.starts_with("!--"),
        (b'{', rest) => rest.starts_with(['%', '#', '{', ':']) || rest.trim_start_matches(' ').starts_with("/*"),
        (_, rest) => rest.starts_with('%'),
    };
    if !memchr::memchr3_iter(b'<', b'{', b'%', source.as_bytes()).any(may_open) {
        return Vec::new();
    }
    let cut = |found: regex::Match<'_>| {
        let is_in_line = !source[..found.start()].is_empty() && !source[..found.start()].ends_with(['\r', '\n']);
        // Within a line, the space after it parts two words. At the start of one, it would be indentation.
        found.start()..if is_in_line { found.start() + found.as_str().trim_end().len() } else { found.end() }
    };
    UNSHOWN.find_iter(source).filter(|found| !found.as_str().starts_with(['`', '~'])).map(cut).collect()
}

/// MDX's imports and lines of component tags, and the indentation within an element or a MkDocs block.
fn layout(source: &str) -> Vec<Range<usize>> {
    let (mut cuts, mut open) = (Vec::new(), Vec::new());
    let (mut fence, mut in_block, mut is_mdx) = (None, false, false);
    for (at, line) in split_lines(source) {
        let content = line.trim_start_matches([' ', '\t']);
        let indent = line.len() - content.len();
        in_block &= indent > 0 || content.is_empty();
        if indent > 0 && (in_block || is_mdx || !open.is_empty()) {
            cuts.push(at..at + indent);
        }
        if let Some(mark) = ["```", "~~~"].into_iter().find(|mark| content.starts_with(mark)) {
            fence = fence.map_or(Some(mark), |open| (open != mark).then_some(open));
        } else if fence.is_some() {
            continue;
        } else if is_import(line) {
            is_mdx = true;
            cuts.push(at..at + line.len());
        } else if content.starts_with('<') || !open.is_empty() {
            follow_elements(content, &mut open);
            cuts.extend(is_only_components(content).then_some(at..at + line.len()));
        }
        in_block |=
            fence.is_none() && ["!!! ", "??? ", "???+ ", "=== \"", ":::"].iter().any(|mark| content.starts_with(mark));
    }
    cuts
}

fn is_import(line: &str) -> bool {
    line.starts_with("import ") && line.contains(" from ") && line.trim_end().ends_with(['\'', '"', ';'])
}

/// Keeps `open` as the elements that began a line and have not ended.
fn follow_elements<'a>(line: &'a str, open: &mut Vec<&'a str>) {
    // A start tag may go on over several lines.
    if let Some(name) =
        line.strip_prefix('<').filter(|rest| !rest.contains('>')).and_then(|rest| rest.split(' ').next())
    {
        open.extend(name.starts_with(char::is_alphabetic).then_some(name));
    } else if line.trim_end() == "/>" {
        open.pop();
    }
    for (_, piece) in html::pieces(line) {
        match piece {
            Piece::Tag(tag) if tag.side == Side::Start && line.starts_with('<') => open.push(tag.name),
            Piece::Tag(tag) if tag.side == Side::End => {
                // Looking only so far keeps a page of unclosed tags from taking quadratic time.
                let depth = open.iter().rev().take(16).position(|name| *name == tag.name);
                open.truncate(open.len() - depth.map_or(0, |depth| depth + 1));
            }
            _ => {}
        }
    }
}

fn is_only_components(line: &str) -> bool {
    html::pieces(line).all(|(_, piece)| match piece {
        Piece::Text(text) => text.trim().is_empty(),
        Piece::Tag(tag) => tag.is_component(),
    })
}
