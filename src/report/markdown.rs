//! The report as Markdown, for a file or a job summary.

use super::phrase::{Phrase, code};
use super::row::Row;
use super::todo::{self, Todo};
use super::{JobReport, Report, columns, notes, prices, testimonials, trackers};
use crate::checks::testimonials::Overview;
use crate::checks::verdict::render::article_link;
use crate::formats::markdown::escape;
use crate::formats::text::{counted, shorten};

pub fn render(report: &Report) -> String {
    let mut parts = vec![
        format!("## Fleet report, {}", report.date),
        format!("**{}**", todo::headline(report)),
        todo::lead(report).0,
        (1..).zip(todo::first(report)).map(|(number, todo)| format!("{number}. {}\n", to_do(report, &todo))).collect(),
    ];
    parts.extend(todo::rest(report).into_iter().map(|phrase| phrase.0));
    parts.extend([jobs(report), list(notes::UNSEEN_TITLE, &notes::unseen(report)), tracker_table(report)]);
    parts.push(section(
        "Latest citations",
        report.skills.iter().filter_map(|row| latest_citation(report, row)).collect(),
    ));
    parts.extend(report.testimonials.iter().flat_map(quotes));
    parts.extend([list(notes::METHOD_TITLE, &notes::method(report)), price_table(report)]);
    parts.iter().map(|part| part.trim_end()).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
}

fn to_do(report: &Report, todo: &Todo<'_>) -> String {
    let (lead_in, command) = todo.command();
    let how = match todo.advice.pull_request.zip(report.web.as_ref()) {
        Some((number, web)) => format!("Merge [pull request {number}]({}).", web.pull_request(number)),
        None => format!("{lead_in} {}.", escape::code(&command)),
    };
    let effect = todo.effect().map(|effect| format!(": {effect}")).unwrap_or_default();
    let title = format!("**{}**{effect}.", escape::text(&todo.title()));
    Phrase::of_sentences([
        Some(title),
        Some(todo.advice.why.in_markdown()),
        todo.change().map(|change| change.0),
        Some(how),
    ])
    .0
}

/// Nothing, if there is no body.
fn section(title: &str, body: String) -> String {
    if body.is_empty() { body } else { format!("### {title}\n\n{body}") }
}

fn list(title: &str, notes: &[Phrase]) -> String {
    section(title, notes.iter().map(|note| format!("- {}\n", note.0)).collect())
}

fn jobs(report: &Report) -> String {
    let ((jobs, left_out), columns) = (report.current_jobs(), columns::shown(&report.totals));
    if jobs.is_empty() {
        return String::new();
    }
    let line = |JobReport { summary, .. }: &&JobReport| {
        let words = [
            code(&summary.name),
            columns::schedule(summary),
            summary.output.to_string(),
            summary.use_state.to_string(),
        ];
        words
            .into_iter()
            .chain(columns.iter().map(|column| column.cell(summary)))
            .chain([columns::advice(summary)])
            .collect()
    };
    let total = ["**All jobs**", "", "", ""]
        .map(str::to_owned)
        .into_iter()
        .chain(columns.iter().map(|column| column.total(&report.totals)));
    let titles = ["Job", "Schedule", "Output", "Use"].into_iter().chain(columns.iter().map(|column| column.title()));
    let rows = jobs.iter().map(line).chain([total.chain([String::new()]).collect()]).collect();
    let table = table(&titles.chain(["Advice"]).collect::<Vec<_>>(), rows, &Vec::from_iter(4..4 + columns.len()));
    let left_out = (left_out > 0)
        .then(|| format!("\nNot shown: {} with no schedule and no recent run.", counted(left_out, "job")));
    section("Jobs", table + &left_out.unwrap_or_default())
}

fn tracker_table(report: &Report) -> String {
    let rows = trackers::all(report).into_iter().map(|(row, tracker)| {
        [code(&row.name)]
            .into_iter()
            .chain(trackers::figures(tracker))
            .chain([trackers::standing(report, tracker)])
            .collect()
    });
    let table = table(&trackers::COLUMNS, rows.collect(), &trackers::FIGURES);
    if table.is_empty() { table } else { section(trackers::TITLE, format!("{}\n\n{table}", trackers::lead(report).0)) }
}

fn latest_citation(report: &Report, row: &Row) -> Option<String> {
    let last = row.tracker.as_ref()?.citations.last()?;
    Some(format!(
        "- {} in {}: {}\n",
        code(&row.name),
        article_link(report.web.as_ref(), last),
        escape::code(&shorten(&last.excerpt, 200))
    ))
}

fn quotes(overview: &Overview) -> [String; 3] {
    let quotes = testimonials::quote_rows(overview, escape::code);
    let evals = testimonials::eval_rows(overview, escape::code);
    let history = table(&testimonials::EVAL_COLUMNS, evals, &testimonials::EVAL_FIGURES);
    [
        section(testimonials::TITLE, testimonials::summary(overview)),
        table(&testimonials::QUOTE_COLUMNS, quotes, &testimonials::QUOTE_FIGURES),
        section(&testimonials::eval_title(overview), history),
    ]
}

fn price_table(report: &Report) -> String {
    let rows = report.prices.iter().map(|(model, price)| [vec![code(model)], prices::cells(price.as_ref())].concat());
    section(prices::TITLE, table(&prices::COLUMNS, rows.collect(), &prices::FIGURES))
}

/// Nothing, if there are no rows.
fn table(header: &[&str], rows: Vec<Vec<String>>, figures: &[usize]) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let rule: String =
        (0..header.len()).map(|column| if figures.contains(&column) { "--:|" } else { "---|" }).collect();
    let body: String = rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
    format!("| {} |\n|{rule}\n{body}", header.join(" | "))
}
