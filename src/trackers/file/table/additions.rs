//! New rows for the table, in its own column order and style.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Columns, Header, Line, Table, header, lines_of};
use crate::formats::markdown::{Splices, plain_text};
use crate::formats::name::JobName;
use crate::formats::text::{Document, slug};
use crate::ledger::{Status, Tracker};
use crate::trackers::file::cells;
use crate::trackers::file::source::{Part, Source, TEMPLATE};

const BLANK_DATE: &str = "yyyy-mm-dd";

/// The table that new rows go into.
#[derive(Default)]
pub struct Form {
    /// Rows that the operator struck through, which must not come back.
    pub struck: BTreeSet<JobName>,
    columns: Option<Columns>,
    header: String,
    /// The last real row, if there is one.
    model: Option<String>,
    last_line: usize,
    placeholders: Vec<usize>,
}

/// The file with the template's empty table, if it has no table of trackers at all.
pub(in super::super) fn with_table(source: &Source) -> Document {
    let mut splices = Splices::new(&source.document);
    let lines = lines_of(source, &source.outline.blocks);
    let in_section =
        |line: &Line<'_>| source.sections(Part::Trackers).any(|section| section.span().contains(&line.start));
    let is_table =
        |line: &Line<'_>| !matches!(header(line.text), Header::Foreign) || line.text.contains('|') && in_section(line);
    if !lines.iter().any(is_table) {
        let empty: String = TEMPLATE.split_inclusive('\n').filter(|line| line.starts_with('|')).take(2).collect();
        match source.sections(Part::Trackers).next() {
            Some(section) => splices.insert_block(section.lead().span().end, &empty),
            None => source.add_section(Part::Trackers, &empty, &mut splices),
        }
    }
    splices.apply()
}

impl Form {
    pub(in super::super) fn of(source: &Source) -> Self {
        let sections = source.sections(Part::Trackers).map(|section| section.lead().blocks);
        let mut forms =
            sections.chain([source.outline.blocks.as_slice()]).map(|blocks| Self::among(&lines_of(source, blocks)));
        forms.find(|form| form.columns.is_some()).unwrap_or_default()
    }

    fn among(lines: &[Line<'_>]) -> Self {
        let ours = |(index, line): (usize, &Line<'_>)| match header(line.text) {
            Header::Ours(columns) => Some((index, columns)),
            _ => None,
        };
        let Some((index, columns)) = lines.iter().enumerate().find_map(ours) else { return Self::default() };
        let (header, last_line) = (lines[index].text.to_owned(), lines[index].number);
        let mut form = Self { columns: Some(columns), header, last_line, ..Self::default() };
        for (line, next) in lines.iter().zip(lines.iter().skip(1).map(Some).chain([None])).skip(index + 1) {
            let starts_table = next.is_some_and(|next| cells::is_delimiter(next.text) && next.text.contains('|'));
            let goes_on = line.number == form.last_line + 1 || line.text.trim_start().starts_with('|') && !starts_table;
            if !(goes_on && line.text.contains('|')) {
                break;
            }
            form.last_line = line.number;
            let typed = cell(line.text, Some(columns.name)).map_or("", |span| &line.text[span]);
            match cells::name(typed) {
                Ok(None) => form.placeholders.push(line.number),
                Ok(Some(name)) if plain_text(typed).starts_with("~~") => drop(form.struck.insert(name)),
                Ok(Some(_)) => form.model = Some(line.text.to_owned()),
                Err(_) => {}
            }
        }
        form
    }

    pub fn has_bar(&self) -> bool {
        self.columns.is_some_and(|columns| columns.bar.is_some())
    }

    pub(in super::super) fn add_rows(&self, source: &Source, trackers: &[&Tracker], splices: &mut Splices<'_>) {
        let span = |line: usize| source.outline.lines.span(line, line);
        self.placeholders.iter().for_each(|line| splices.remove(span(*line)));
        let rows = self.columns.iter().flat_map(|columns| trackers.iter().map(|tracker| self.row(tracker, *columns)));
        splices.insert_lines(span(self.last_line).end, &rows.collect::<String>());
    }

    fn row(&self, tracker: &Tracker, columns: Columns) -> String {
        let (titles, model) = (cells::split(&self.header), self.model.as_deref().unwrap_or(&self.header));
        let (start, end) = (titles.first().map_or(0, |span| span.start), titles.last().map_or(0, |span| span.end));
        let typed = |column| {
            self.model.as_deref().and_then(|row| Some(row[cell(row, Some(column))?].trim())).unwrap_or_default()
        };
        let date = |date: Option<crate::formats::date::Date>| date.map(|date| date.to_string()).unwrap_or_default();
        let value = |column: usize| match Some(column) {
            _ if column == columns.name => marked_like(typed(column), tracker.name.as_str()),
            _ if column == columns.status => status_like(typed(column)),
            _ if column == columns.citation_weeks || column == columns.total_weeks => "0".to_owned(),
            place if place == columns.first_run => date(tracker.first_run),
            place if place == columns.bar => date(tracker.bar),
            // Without outer pipes, an empty cell at either end would be lost.
            _ if start == 0 || end == self.header.len() => "—".to_owned(),
            _ => String::new(),
        };
        let widths =
            |line: &str| cells::split(line).into_iter().map(|span| line[span].chars().count()).collect::<Vec<_>>();
        let lined_up = widths(model) == widths(&self.header) && (self.model.is_some() || self.header.contains("  "));
        let gap = if model.contains("| ") || model.contains(" |") { " " } else { "" };
        let padded = |(column, span): (usize, &Range<usize>)| {
            let left = if span.start == 0 { "" } else { gap };
            let width = if lined_up { self.header[span.clone()].chars().count() } else { 0 };
            format!("{:<width$}", format!("{left}{}{gap}", value(column)))
        };
        let cells: Vec<String> = titles.iter().enumerate().map(padded).collect();
        format!("{}{}{}", &self.header[..start], cells.join("|"), &self.header[end..]).trim_end().to_owned() + "\n"
    }
}

impl Table {
    pub(in super::super) fn awaits_first_run(&self, source: &Source, name: &JobName) -> bool {
        self.blank_date(source, name, |columns| columns.first_run).is_some()
    }

    /// Puts the tracker's dates where its row still has the template's blanks.
    pub(in super::super) fn fill_dates(&self, source: &Source, tracker: &Tracker, splices: &mut Splices<'_>) {
        let first_run = self.blank_date(source, &tracker.name, |columns| columns.first_run).zip(tracker.first_run);
        let bar = self.blank_date(source, &tracker.name, |columns| columns.bar).zip(tracker.bar);
        first_run.into_iter().chain(bar).for_each(|(span, date)| splices.replace(span, &date.to_string()));
    }

    fn blank_date(
        &self,
        source: &Source,
        name: &JobName,
        column: fn(Columns) -> Option<usize>,
    ) -> Option<Range<usize>> {
        let row = self.rows.get(*self.by_name.get(name)?)?;
        let line = &source.text()[row.span.clone()];
        let span = cell(line, column(row.columns)).filter(|span| slug(&line[span.clone()]) == BLANK_DATE)?;
        let typed = &line[span.clone()];
        let start = row.span.start + span.end - typed.trim_start().len();
        Some(start..start + typed.trim().len())
    }
}

fn cell(line: &str, column: Option<usize>) -> Option<Range<usize>> {
    cells::split(line).get(column?).cloned()
}

/// `text` in the bold or backticks that `model` has.
fn marked_like(model: &str, text: &str) -> String {
    let opening = &model[..model.len() - model.trim_start_matches(['*', '`']).len()];
    format!("{opening}{text}{}", opening.chars().rev().collect::<String>())
}

fn status_like(model: &str) -> String {
    let word = model.split(|c: char| !c.is_alphabetic()).find(|word| Status::from_word(word).is_some());
    cells::with_status(word.unwrap_or("pending"), Status::Pending)
}
