//! The table of trackers under review.

pub(super) mod additions;
mod row;

use std::collections::BTreeMap;

use self::row::TrackerRow;
use super::cells;
use super::source::{PATH, Part, Source};
use crate::formats::markdown::{Block, BlockKind, Splices};
use crate::formats::name::JobName;
use crate::formats::text::{nearest, slug, split_lines};
use crate::ledger::{Standing, Status};
use crate::problem::{Problem, Problems};

#[derive(Default)]
pub struct Table {
    pub rows: Vec<TrackerRow>,
    by_name: BTreeMap<JobName, usize>,
    /// The lines of rows that a merge doubled.
    doubles: Vec<usize>,
}

#[derive(Debug, Clone, Copy)]
struct Columns {
    name: usize,
    first_run: Option<usize>,
    bar: Option<usize>,
    /// It is not read.
    keywords: Option<usize>,
    status: usize,
    citation_weeks: usize,
    total_weeks: usize,
    /// The Status column's width, if the header pads it to line up.
    status_width: Option<usize>,
}

struct Line<'a> {
    number: usize,
    start: usize,
    text: &'a str,
}

enum Header {
    Ours(Columns),
    Lacking(&'static str),
    Foreign,
}

impl Table {
    pub(super) fn read(source: &Source, problems: &mut Problems) -> Self {
        let mut table = Self::default();
        let mut found = false;
        for section in source.sections(Part::Trackers) {
            found |= table.scan(source, section.lead().blocks, problems);
        }
        if !found && !table.scan(source, &source.outline.blocks, problems) {
            let line = source.sections(Part::Trackers).next().map_or(1, |section| section.heading.line);
            let remedy = "add one with the header `| Tracker | First Run | Verdict Bar | Status | Citation Weeks | Total Weeks |`";
            problems.push(Problem::error("there is no table of trackers", remedy).at(PATH, line));
        }
        table
    }

    pub fn has(&self, name: &JobName) -> bool {
        self.by_name.contains_key(name)
    }

    pub fn row(&self, name: &JobName) -> Option<&TrackerRow> {
        self.rows.get(*self.by_name.get(name)?)
    }

    /// The lines that were read as rows.
    pub fn lines(&self) -> impl Iterator<Item = usize> {
        self.rows.iter().map(|row| row.line).chain(self.doubles.iter().copied())
    }

    /// Reads the rows under each tracker header in `blocks`, and says whether there was such a header.
    fn scan(&mut self, source: &Source, blocks: &[Block], problems: &mut Problems) -> bool {
        let lines = lines_of(source, blocks);
        let (mut columns, mut found, mut lacking, mut after_prose) = (None, false, None, false);
        for (index, line) in lines.iter().enumerate() {
            if line.text.starts_with('#') && !line.text.contains('|') {
                columns = None;
            }
            // After a gap, a line without outer pipes may be prose that happens to hold one.
            let adjacent = index.checked_sub(1).is_some_and(|above| lines[above].number + 1 == line.number);
            let enough_pipes = line.text.matches('|').count() >= if adjacent { 1 } else { 3 };
            let is_row = line.text.trim_start().starts_with('|') || enough_pipes && !after_prose;
            let underlined = lines
                .get(index + 1)
                .is_some_and(|next| next.number == line.number + 1 && cells::is_delimiter(next.text));
            match header(line.text) {
                Header::Ours(header) => (columns, found, after_prose) = (Some(header), true, false),
                Header::Lacking(title) if underlined => {
                    (columns, lacking) = (None, lacking.or(Some((title, line.number))))
                }
                _ if underlined && line.text.contains('|') && !line.text.contains(|c: char| c.is_ascii_digit()) => {
                    columns = None
                }
                _ if !is_row => after_prose = true,
                _ if !line.text.contains(char::is_alphanumeric) => {}
                _ => columns
                    .and_then(|columns| TrackerRow::read(line, columns, problems))
                    .into_iter()
                    .for_each(|row| self.add(row, problems)),
            }
        }
        if let Some((title, line)) = lacking.filter(|_| !found) {
            problems
                .push(Problem::error(format!("the table has no `{title}` column"), "add that column").at(PATH, line));
        }
        found || lacking.is_some()
    }

    fn add(&mut self, mut row: TrackerRow, problems: &mut Problems) {
        let Some(kept) = self.by_name.get(&row.name).map(|index| &mut self.rows[*index]) else {
            self.by_name.insert(row.name.clone(), self.rows.len());
            self.rows.push(row);
            return;
        };
        let cause = format!("`{}` has two rows, here and on line {}", row.name, kept.line);
        problems.push(Problem::warning(cause, "a run keeps the one with the higher counts").at(PATH, row.line));
        let weight = |row: &TrackerRow| {
            (u64::from(row.standing.citation_weeks) + u64::from(row.standing.total_weeks), row.standing.status)
        };
        if weight(&row) > weight(kept) {
            std::mem::swap(kept, &mut row);
        }
        // Whichever row goes, its citation and its pass stay.
        kept.standing.citation_weeks = kept.standing.citation_weeks.max(row.standing.citation_weeks);
        if row.standing.status == Status::Pass && row.standing.total_weeks >= kept.standing.total_weeks {
            kept.standing.status = Status::Pass;
        }
        self.doubles.push(row.line);
    }

    pub(super) fn write(&self, source: &Source, standings: &BTreeMap<JobName, Standing>, splices: &mut Splices<'_>) {
        for line in &self.doubles {
            splices.remove(source.outline.lines.span(*line, *line));
        }
        for row in &self.rows {
            let standing = standings.get(&row.name).copied().unwrap_or(row.standing);
            splices.replace(row.span.clone(), &row.retyped(&source.text()[row.span.clone()], standing));
        }
    }
}

fn lines_of<'a>(source: &'a Source, blocks: &[Block]) -> Vec<Line<'a>> {
    let holds_text =
        |block: &&Block| matches!(block.kind, BlockKind::Paragraph | BlockKind::List(_) | BlockKind::Heading { .. });
    let lines = |block: &Block| {
        let (start, lines) = (block.span.start, split_lines(&source.text()[block.span.clone()]));
        (block.line..).zip(lines).map(move |(number, (at, text))| Line { number, start: start + at, text })
    };
    blocks.iter().filter(holds_text).flat_map(lines).filter(|line| !line.text.trim().is_empty()).collect()
}

fn header(line: &str) -> Header {
    let spans = cells::split(line);
    let titles: Vec<String> =
        spans.iter().map(|span| slug(line[span.clone()].split('(').next().unwrap_or_default())).collect();
    let place = |names: &[&str]| names.iter().find_map(|name| titles.iter().position(|title| title == name));
    let Some(name) = place(&["tracker", "trackers", "tracker-name", "skill", "name"]).filter(|_| titles.len() > 1)
    else {
        return Header::Foreign;
    };
    // Passing over a mistyped date column would judge its trackers from the wrong day.
    let like = |name: &str| place(&[nearest(name, titles.iter().map(String::as_str))?]);
    let counts =
        (place(&["citation-weeks", "cited-weeks", "weeks-cited", "citations"]), place(&["total-weeks", "weeks"]));
    match (place(&["status"]), counts) {
        (Some(status), (Some(citation_weeks), Some(total_weeks))) => Header::Ours(Columns {
            name,
            first_run: place(&["first-run", "first-run-date", "first-seen", "start", "start-date", "started", "since"])
                .or_else(|| like("first-run")),
            bar: place(&[
                "verdict-bar",
                "deadline",
                "bar",
                "verdict-date",
                "verdict-day",
                "verdict-by",
                "due",
                "due-date",
            ])
            .or_else(|| like("verdict-bar")),
            keywords: place(&["keywords", "keyword"]),
            status,
            citation_weeks,
            total_weeks,
            status_width: Some(&line[spans[status].clone()]).filter(|title| title.ends_with("  ")).map(str::len),
        }),
        (None, _) => Header::Lacking("Status"),
        (_, (None, _)) => Header::Lacking("Citation Weeks"),
        (_, (_, None)) => Header::Lacking("Total Weeks"),
    }
}
