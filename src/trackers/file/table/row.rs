//! One tracker's row.

use std::ops::Range;

use super::{Columns, Line};
use crate::formats::date::Date;
use crate::formats::markdown::plain_text;
use crate::formats::name::JobName;
use crate::formats::text::slug;
use crate::ledger::{Standing, Tracker};
use crate::problem::{Problem, Problems};
use crate::trackers::file::cells;
use crate::trackers::file::doubts::Doubts;
use crate::trackers::file::source::PATH;

pub struct TrackerRow {
    pub name: JobName,
    pub line: usize,
    pub first_run: Option<Date>,
    pub standing: Standing,
    bar: Option<Date>,
    /// The title of a date's column, if its cell says that the date is still to be decided.
    undecided: Option<&'static str>,
    /// Where no column is known as the Verdict Bar, the latest date in the others.
    unknown_date: Option<Date>,
    /// What stands in a column of keywords.
    keywords: String,
    /// Without the line ending.
    pub(super) span: Range<usize>,
    pub(super) columns: Columns,
}

impl TrackerRow {
    pub(super) fn read(line: &Line<'_>, columns: Columns, problems: &mut Problems) -> Option<Self> {
        let spans = cells::split(line.text);
        let cell = |column: Option<usize>| {
            column.and_then(|column| spans.get(column)).map_or("", |span| &line.text[span.clone()])
        };
        let here = |problem: Problem| problem.at(PATH, line.number);
        let typed_name = cell(Some(columns.name));
        if plain_text(typed_name).starts_with("~~") {
            problems.push(here(Problem::warning(
                "this row is struck through, so it is skipped",
                "delete it, or remove the `~~`",
            )));
            return None;
        }
        let Some(name) = problems.keep(cells::name(typed_name).map_err(here))? else {
            problems.push(here(Problem::warning(
                "the template's placeholder row is skipped",
                "replace it with a tracker, or run `signal-verdict init`",
            )));
            return None;
        };
        let dates = [(columns.bar, "Verdict Bar"), (columns.first_run, "First Run")];
        let undecided =
            dates.into_iter().find(|(column, _)| cells::is_undecided(cell(*column))).map(|(_, title)| title);
        let others = (0..spans.len()).map(Some).filter(|column| columns.bar.is_none() && *column != columns.first_run);
        let mut date = |column| {
            let decided = Some(cell(column)).filter(|cell| !cells::is_undecided(cell))?;
            problems.keep(cells::date(decided).map_err(here)).flatten()
        };
        let (first_run, bar) = (date(columns.first_run), date(columns.bar));
        let status = problems.keep(cells::status(cell(Some(columns.status))).map_err(here)).unwrap_or_default();
        let mut count = |column| problems.keep(cells::count(cell(Some(column))).map_err(here)).unwrap_or_default();
        let (cited, total) = (count(columns.citation_weeks), count(columns.total_weeks));
        let standing = Standing {
            status,
            citation_weeks: cited.first.or(total.out_of.and(total.first)).unwrap_or(0),
            total_weeks: total.out_of.or(total.first).or(cited.out_of).unwrap_or(0),
        };
        Some(Self {
            name,
            line: line.number,
            first_run,
            bar,
            undecided,
            unknown_date: others.filter_map(|column| cells::date(cell(column)).ok()?).max(),
            keywords: plain_text(cell(columns.keywords)),
            standing,
            span: line.start..line.start + line.text.len(),
            columns,
        })
    }

    /// Warns of whatever keeps the tracker from getting a verdict.
    pub fn tracker(&self, deadline: Option<Date>, keywords: Vec<String>, doubts: &mut Doubts<'_>) -> Tracker {
        let Self { name, first_run, standing, .. } = self;
        let bar = self.bar.or(deadline).filter(|_| self.undecided.is_none());
        let warning = |cause: String, remedy: &str| Problem::warning(cause, remedy).at(PATH, self.line);
        let no_verdict = match (self.undecided, bar) {
            (Some(title), _) => Some((format!("its {title} is not decided"), "put a date there")),
            (_, None) => Some(("it has no Verdict Bar, and there is no Deadline".to_owned(), "set one of them")),
            (_, Some(bar)) if Some(bar) < *first_run => {
                Some((format!("its verdict bar ({bar}) is before its First Run"), "give its row a later Verdict Bar"))
            }
            _ => None,
        };
        let stays = |(why, remedy)| warning(format!("`{name}` stays {}: {why}", standing.status), remedy);
        doubts.problems.extend(no_verdict.map(stays));
        if let Some(date) =
            self.unknown_date.filter(|date| bar.is_some_and(|bar| bar < *date) && standing.citation_weeks == 0)
        {
            let cause = format!("{date} in the row of `{name}` may be its verdict bar, but no column has that title");
            doubts.add(name, warning(cause, "call that column `Verdict Bar`, or add one"));
        }
        if keywords.is_empty() && !matches!(slug(&self.keywords).as_str(), "" | "none" | "n-a") {
            let cause = format!("the keywords in the row of `{name}` are not read");
            doubts.add(name, warning(cause, "list them under its name in the Keyword Map's yaml block"));
        }
        Tracker { name: name.clone(), first_run: *first_run, bar, keywords, standing: *standing }
    }

    /// The row's line with `standing` in its cells. A short row gains cells only up to the last that changes.
    pub(super) fn retyped(&self, line: &str, standing: Standing) -> String {
        let spans = cells::split(line);
        let mut texts: Vec<String> = spans.iter().map(|span| line[span.clone()].to_owned()).collect();
        let mut set = |column: usize, edit: &dyn Fn(&str) -> String| {
            let text = edit(texts.get(column).map_or("", String::as_str));
            if !text.is_empty() {
                texts.resize(texts.len().max(column + 1), " ".to_owned());
                texts[column] = text;
            }
        };
        set(self.columns.status, &|cell| {
            let width = self.columns.status_width.filter(|width| *width == cell.len()).unwrap_or(0);
            format!("{:<width$}", cells::with_status(cell, standing.status))
        });
        set(self.columns.citation_weeks, &|cell| cells::with_count(cell, standing.citation_weeks, standing));
        set(self.columns.total_weeks, &|cell| cells::with_count(cell, standing.total_weeks, standing));
        let (start, end) = (spans.first().map_or(0, |span| span.start), spans.last().map_or(0, |span| span.end));
        if texts.len() > spans.len() && end == line.len() {
            texts[spans.len().saturating_sub(1)].push(' ');
        }
        let cells = texts.join("|");
        let cells = if end == line.len() && !line.ends_with(' ') { cells.trim_end() } else { &cells };
        format!("{}{cells}{}", &line[..start], &line[end..])
    }
}
