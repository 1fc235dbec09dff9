//! New stanzas for the Keyword Map, in the style of those that it has.

use std::collections::BTreeMap;
use std::ops::Range;

use super::source::{Part, Source};
use crate::formats::markdown::{Block, BlockKind, Splices};
use crate::formats::name::JobName;
use crate::formats::text::split_lines;
use crate::ledger::Tracker;

/// A key's line and the items under it.
struct Stanza<'a> {
    line: usize,
    indent: &'a str,
    key: &'a str,
    /// What follows the colon, up to a comment, and where that is in the file.
    inline: (&'a str, Range<usize>),
    items: Vec<(usize, &'a str)>,
}

struct Style<'a> {
    indent: &'a str,
    /// What stands before each item, or `None` for items in brackets.
    marker: Option<&'a str>,
    quote: char,
}

/// Writes the keywords of `trackers`, which have none yet, and removes the template's stanzas.
pub(super) fn add(source: &Source, trackers: &[&Tracker], splices: &mut Splices<'_>) {
    let span = |line: usize| source.outline.lines.span(line, line);
    let mut wanted: BTreeMap<&JobName, &Tracker> = trackers.iter().map(|tracker| (&tracker.name, *tracker)).collect();
    let block = yaml_block(source);
    let stanzas = block.map(|block| stanzas(source, block)).unwrap_or_default();
    let style = Style::of(&stanzas);
    for stanza in stanzas.iter().filter(|stanza| stanza.is_empty()) {
        let tracker = stanza.key.parse::<JobName>().ok().and_then(|name| wanted.remove(&name));
        match tracker {
            Some(tracker) => {
                let (inline, below) = style.value(&tracker.keywords);
                splices.replace(stanza.inline.1.clone(), &inline);
                splices.insert_lines(span(stanza.line).end, &below);
            }
            None if stanza.key.starts_with("<skill-name") => splices.remove(span(stanza.line)),
            None => continue,
        }
        stanza.items.iter().for_each(|(line, _)| splices.remove(span(*line)));
    }
    let new = trackers.iter().filter(|tracker| wanted.contains_key(&tracker.name));
    let lines: String = new.map(|tracker| style.stanza(tracker)).collect();
    let fenced = format!("```yaml\n{lines}```\n");
    match (block, source.sections(Part::Keywords).next()) {
        _ if lines.is_empty() => {}
        (Some(block), _) => {
            splices.insert_lines(span(source.outline.lines.number_at(block.span.end - 1)).start, &lines)
        }
        (None, Some(section)) => splices.insert_block(section.span().end, &fenced),
        (None, None) => source.add_section(Part::Keywords, &fenced, splices),
    }
}

/// The last fenced block that is read as keywords and can take one more line.
fn yaml_block(source: &Source) -> Option<&Block> {
    let in_section: Vec<&Block> = source.sections(Part::Keywords).flat_map(|section| section.blocks).collect();
    let (blocks, languages): (Vec<&Block>, &[&str]) = match in_section.is_empty() {
        true => (source.outline.blocks.iter().collect(), &["yaml", "yml"]),
        false => (in_section, &["yaml", "yml", "text", ""]),
    };
    blocks.into_iter().rfind(|block| {
        matches!(&block.kind, BlockKind::Code { language, text, first_line, closed: true }
            if languages.contains(&language.as_str()) && *first_line > block.line && !text.trim_start().starts_with('{'))
    })
}

fn stanzas<'a>(source: &'a Source, block: &Block) -> Vec<Stanza<'a>> {
    let mut found: Vec<Stanza<'a>> = Vec::new();
    let lines: Vec<_> = (block.line..).zip(split_lines(source.text()[block.span.clone()].trim_end())).collect();
    for &(line, (at, text)) in lines.get(1..lines.len().saturating_sub(1)).unwrap_or_default() {
        let content = text.trim_start();
        let indent = &text[..text.len() - content.len()];
        let is_inside =
            content.starts_with('-') || found.first().is_some_and(|first| indent.len() > first.indent.len());
        match content.split_once(':').filter(|_| !is_inside) {
            _ if content.is_empty() || content.starts_with('#') => {}
            Some((key, rest)) => {
                let value = rest.split(" #").next().unwrap_or_default().trim_end();
                let start = block.span.start + at + text.len() - rest.len();
                let (key, inline) = (key.trim().trim_matches(['"', '\'']), (value.trim(), start..start + value.len()));
                found.push(Stanza { line, indent, key, inline, items: Vec::new() });
            }
            None => found.last_mut().into_iter().for_each(|stanza| stanza.items.push((line, text))),
        }
    }
    found
}

impl Stanza<'_> {
    /// Whether it holds nothing but the template's blanks.
    fn is_empty(&self) -> bool {
        let is_blank = |text: &str| {
            let text = text.trim_matches(|c: char| c.is_whitespace() || "-[]\"'~".contains(c));
            text.is_empty() || text.starts_with("<keyword") && text.ends_with('>') && !text.contains(',')
        };
        is_blank(self.inline.0) && self.items.iter().all(|(_, item)| is_blank(item))
    }
}

impl<'a> Style<'a> {
    fn of(stanzas: &[Stanza<'a>]) -> Self {
        let indent = stanzas.first().map_or("", |stanza| stanza.indent);
        let of = |stanza: &Stanza<'a>| {
            let listed = stanza.items.first().map(|(_, item)| *item).filter(|item| item.trim_start().starts_with("- "));
            let (marker, first) = match listed {
                Some(item) => item.split_at_checked(item.find("- ")? + 2).map(|(marker, rest)| (Some(marker), rest))?,
                None => (None, stanza.inline.0.strip_prefix('[').filter(|_| !stanza.is_empty())?),
            };
            Some(Self { indent, marker, quote: if first.trim_start().starts_with('\'') { '\'' } else { '"' } })
        };
        let marker = indent.is_empty().then_some("  - ");
        stanzas.iter().rev().find_map(of).unwrap_or(Self { indent, marker, quote: '"' })
    }

    fn stanza(&self, tracker: &Tracker) -> String {
        let (inline, below) = self.value(&tracker.keywords);
        format!("{}{}:{inline}\n{below}", self.indent, tracker.name)
    }

    /// What follows the colon, and the lines below it.
    fn value(&self, keywords: &[String]) -> (String, String) {
        let quoted = keywords.iter().map(|keyword| match self.quote {
            '\'' => format!("'{}'", keyword.replace('\'', "''")),
            _ => serde_json::Value::from(keyword.as_str()).to_string(),
        });
        match self.marker {
            Some(marker) => (String::new(), quoted.map(|keyword| format!("{marker}{keyword}\n")).collect()),
            None => (format!(" [{}]", quoted.collect::<Vec<_>>().join(", ")), String::new()),
        }
    }
}
