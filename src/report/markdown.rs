//! The report as Markdown, for a file or a job summary.

use super::job_table::JobTable;
use super::phrase::{Phrase, code, linked};
use super::row::Row;
use super::todo::{self, Todo};
use super::{Report, columns, notes, prices, testimonials, trackers};
use crate::assess::JobSummary;
use crate::checks::testimonials::Overview;
use crate::formats::markdown::{self, escape};
use crate::formats::text::shorten;
use crate::weekly::render::article_link;

pub fn render(report: &Report) -> String {
    let mut parts = vec![
        format!("## Fleet report, {}", report.date),
        format!("**{}**", todo::headline(report)),
        todo::lead(report).0,
        (1..).zip(todo::first(report)).map(|(number, todo)| format!("{number}. {}\n", to_do(report, &todo))).collect(),
    ];
    parts.extend(todo::rest(report).into_iter().map(|phrase| phrase.0));
    let (jobs, unseen) = (jobs(report), list(notes::UNSEEN_TITLE, &notes::unseen(report)));
    parts.extend(if report.has_advice() { [jobs, unseen] } else { [unseen, jobs] });
    parts.push(tracker_table(report));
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
    let web = report.web.as_ref();
    let how = match todo.advice.pull_request {
        Some(number) => {
            format!("Merge {}.", linked(format!("pull request {number}"), web.map(|web| web.pull_request(number))))
        }
        None => format!("{lead_in} {}.", escape::code(&command)),
    };
    let effect = todo.effect().map(|effect| format!(": {effect}")).unwrap_or_default();
    let title = format!("**{}**{effect}.", escape::text(&todo.title()));
    Phrase::of_sentences([
        Some(title),
        Some(todo.advice.why.in_markdown()),
        todo.change(web).map(|change| change.0),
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
    let words = |job: &JobSummary| {
        let file = report.web.as_ref().zip(job.schedule.as_ref()).map(|(web, it)| web.file(&it.file, Some(it.line)));
        [code(&job.name), linked(escape::text(&columns::schedule(job)), file), job.output.to_string()]
    };
    let Some(jobs) = JobTable::of(report, words, |_, mark| mark.to_string()) else { return String::new() };
    let footnotes = Phrase::of_sentences(jobs.footnotes.into_iter().map(|note| Some(note.0)));
    section("Jobs", format!("{}\n{}", table(&jobs.titles, jobs.rows, &jobs.figures), footnotes.0))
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
    if rows.is_empty() { String::new() } else { markdown::table(header, figures, rows) }
}
