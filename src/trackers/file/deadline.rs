//! The Deadline, which holds for each row without a Verdict Bar of its own.

use super::cells;
use super::source::{PATH, Part, Source};
use crate::formats::date::{Date, parse_leading};
use crate::formats::markdown::{BlockKind, plain_text};
use crate::formats::text::split_lines;
use crate::problem::{Problem, Problems};

pub fn read(source: &Source, problems: &mut Problems) -> Option<Date> {
    let mut blocks: Vec<_> = source.sections(Part::Bar).flat_map(|section| section.lead().blocks).collect();
    if blocks.is_empty() {
        blocks.extend(&source.outline.blocks);
    }
    blocks.retain(|block| matches!(block.kind, BlockKind::Paragraph | BlockKind::List(_) | BlockKind::Heading { .. }));
    let lines =
        blocks.into_iter().flat_map(|block| (block.line..).zip(split_lines(&source.text()[block.span.clone()])));
    let mut found: Option<Date> = None;
    for (line, (_, text)) in lines.filter(|(_, (_, text))| text.to_lowercase().contains("deadline")) {
        let Some(date) = problems.keep(deadline_in(text).map_err(|problem| problem.at(PATH, line))).flatten() else {
            continue;
        };
        match found.replace(date) {
            Some(other) if other != date => problems.push(
                Problem::error(format!("there are two deadlines, {other} and {date}"), "delete one of them")
                    .at(PATH, line),
            ),
            _ => {}
        }
    }
    found
}

fn deadline_in(source: &str) -> Result<Option<Date>, Problem> {
    let source = cells::unstruck(source).replace(" -> ", " → ");
    // The template's angle brackets often stay around the date, and would be read as a tag.
    let source =
        if source.contains("<!--") { plain_text(&source) } else { plain_text(&source.replace(['<', '>'], "")) };
    let text = source.trim_start_matches(|c: char| !c.is_alphabetic());
    let Some(rest) = text.get(..8).filter(|word| word.eq_ignore_ascii_case("deadline")).map(|_| text[8..].trim_start())
    else {
        return Ok(None);
    };
    match rest.strip_prefix([':', '=', '—', '–', '-', '：']) {
        Some(value) => cells::date(value.split('#').next().unwrap_or_default()),
        None => Ok(parse_leading(rest).ok().map(|(date, _)| date)),
    }
}
