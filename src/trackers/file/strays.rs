//! Rows and keywords that stand where they are not read.

use std::collections::BTreeSet;

use super::doubts::Doubts;
use super::keywords::KeywordMap;
use super::source::{PATH, Part, Source};
use super::table::Table;
use crate::formats::markdown::{BlockKind, plain_text};
use crate::formats::name::JobName;
use crate::formats::text::{did_you_mean, nearest};
use crate::ledger::Status;
use crate::problem::Problem;

/// Comparing every name with every other takes long, and so many strays are no slips of the finger.
const MOST_SPARE_NAMES: usize = 100;

pub fn find(source: &Source, table: &Table, keywords: &KeywordMap, doubts: &mut Doubts<'_>) {
    rows(source, table, keywords, doubts);
    keywords_outside_the_map(source, table, keywords, doubts);
    misspelled_stanzas(table, keywords, doubts);
}

/// A row in a quote, a code block or HTML, or one that prose has cut off from its table.
fn rows(source: &Source, table: &Table, keywords: &KeywordMap, doubts: &mut Doubts<'_>) {
    let read: BTreeSet<usize> = table.lines().collect();
    let under_heading: BTreeSet<usize> =
        source.sections(Part::Trackers).flat_map(|section| section.lead().blocks).map(|block| block.line).collect();
    for block in &source.outline.blocks {
        let unread = source.visible_lines(block).filter(|(line, text)| !read.contains(line) && !text.contains("~~"));
        for (line, name) in unread.filter_map(|(line, text)| Some((line, name_of_row(text)?))) {
            if under_heading.contains(&block.line) || keywords.has_any(&name) && !table.has(&name) {
                let cause = format!("this looks like a row for `{name}`, but it is not part of the table");
                let remedy = "move it under the table's header, with `|` between its cells and nothing before it";
                doubts.add(&name, Problem::warning(cause, remedy).at(PATH, line));
            }
        }
    }
}

/// The first name in a line of cells, one of which is a status.
fn name_of_row(line: &str) -> Option<JobName> {
    let line = line.trim_start().replace("</td>", "|").replace(['\t', '｜', '│'], "|");
    if line.matches('|').count() < 3 {
        return None;
    }
    let cells = line.split('|').map(|cell| plain_text(cell).trim_matches(|c: char| !c.is_alphanumeric()).to_owned());
    let (statuses, others): (Vec<_>, Vec<_>) = cells.partition(|cell| Status::from_word(cell).is_some());
    let has_count = others.iter().any(|cell| cell.parse::<u32>().is_ok());
    let name = others.iter().find(|cell| cell.starts_with(char::is_alphabetic));
    name.filter(|_| has_count && !statuses.is_empty())?.parse().ok()
}

fn keywords_outside_the_map(source: &Source, table: &Table, keywords: &KeywordMap, doubts: &mut Doubts<'_>) {
    let blocks = source.sections(Part::Keywords).flat_map(|section| section.blocks);
    for block in blocks.filter(|block| !keywords.was_read(block)) {
        for (line, text) in source.visible_lines(block) {
            let words = plain_text(text);
            let words = words.trim_start_matches(|c: char| !c.is_alphanumeric());
            let (lead, rest) = words.split_once([':', '|', '=']).unwrap_or((words, ""));
            let Some(name) = lead.parse().ok().filter(|name| table.has(name)) else { continue };
            // After a tracker that has its keywords, a sentence is somebody's note.
            let is_list = rest.trim().is_empty() || rest.trim_start().starts_with(['"', '\'', '[']);
            if !keywords.has_any(&name) || is_list && !matches!(block.kind, BlockKind::Heading { .. }) {
                let cause = format!("these keywords of `{name}` are not read, since they are not in a yaml block");
                doubts
                    .add(&name, Problem::warning(cause, "move them into the Keyword Map's yaml block").at(PATH, line));
            }
        }
    }
}

fn misspelled_stanzas(table: &Table, keywords: &KeywordMap, doubts: &mut Doubts<'_>) {
    let spare: Vec<_> = keywords.names().filter(|(name, _)| !table.has(name)).take(MOST_SPARE_NAMES).collect();
    for row in table.rows.iter().filter(|row| !keywords.has_any(&row.name)) {
        if let Some(meant) = nearest(row.name.as_str(), spare.iter().map(|(name, _)| name.as_str())) {
            let remedy = did_you_mean(Some(meant), "list some under its name in the Keyword Map's yaml block");
            let cause = format!("`{}` has no keywords", row.name);
            doubts.add(&row.name, Problem::warning(cause, remedy).at(PATH, row.line));
        }
    }
}
