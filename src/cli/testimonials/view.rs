//! Each action's findings for the terminal, and as Markdown for a job summary.

use crate::checks::testimonials::actions::{Audited, Decided, Listed, Scanned, Scored};
use crate::checks::testimonials::{Counts, Grade, Quote, Status};
use crate::formats::markdown::escape::code;
use crate::formats::markdown::table;
use crate::formats::text::{counted, list, one_line, shorten};
use crate::process::console::{self, BAD, BOLD, DIM, GOOD, WARY, paint};

/// A job summary holds at most 1 MiB.
const MOST_ROWS: usize = 100;

pub trait View {
    fn text(&self) -> String;
    fn summary(&self) -> String;
}

/// An unknown action has no findings.
impl View for () {
    fn text(&self) -> String {
        String::new()
    }

    fn summary(&self) -> String {
        String::new()
    }
}

fn painted(grade: Grade) -> String {
    let style = match grade {
        Grade::High => GOOD,
        Grade::Medium => WARY,
        Grade::Low => BAD,
    };
    paint(style.bold(), grade)
}

fn tally(counts: Counts) -> String {
    format!("{} HIGH, {} MEDIUM, {} LOW", counts.high_count, counts.medium_count, counts.low_count)
}

fn left_out(counts: &[(usize, &str)]) -> String {
    let extras: Vec<_> =
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, label)| format!("{count} {label}")).collect();
    if extras.is_empty() { String::new() } else { format!(" Left out: {}.", list(&extras)) }
}

fn markdown_table(header: &[&str], rows: impl ExactSizeIterator<Item = Vec<String>>) -> String {
    let more =
        rows.len().checked_sub(MOST_ROWS + 1).map_or_else(String::new, |more| format!("\nAnd {} more.\n", more + 1));
    if rows.len() == 0 { String::new() } else { format!("\n{}{more}", table(header, &[], rows.take(MOST_ROWS))) }
}

fn cell(untrusted: &str) -> String {
    code(&shorten(untrusted, 600))
}

fn paragraph(quote: &Quote) -> String {
    let about = paint(DIM, one_line(&format!("{} {}", quote.place, quote.id)));
    format!(
        "{} {}/20  {}  {about}\n  “{}”\n",
        painted(quote.score.grade),
        quote.score.total,
        one_line(&quote.speaker),
        one_line(&quote.text)
    )
}

impl Scored {
    fn provenance(&self, show: fn(&str) -> String) -> String {
        let unverified = || "Unverified: give `--source` to check that it is verbatim.".to_owned();
        self.source.as_ref().map_or_else(unverified, |place| format!("Verbatim at {}.", show(&place.to_string())))
    }
}

impl View for Scored {
    fn text(&self) -> String {
        let mut reason = self.score.reason.clone();
        for dimension in ["Specificity", "Authenticity", "Impact", "Clarity"] {
            reason = reason.replacen(&format!(". {dimension} "), &format!(".\n  {dimension:<12} "), 1);
        }
        format!("{} {}/20  {reason}\n{}", painted(self.score.grade), self.score.total, self.provenance(one_line))
    }

    fn summary(&self) -> String {
        format!(
            "**{}**, {} of 20. {}\n\n{}\n",
            self.score.grade,
            self.score.total,
            self.provenance(code),
            code(&self.score.reason)
        )
    }
}

impl Listed {
    fn headline(&self, show: fn(&str) -> String) -> String {
        let Some(source) = &self.source else {
            return "There is no list yet. Keep one in memory/testimonials.jsonl or .csv, or set `testimonials.sql.url`.".to_owned();
        };
        let left_out = left_out(&[(self.bad_rows, "malformed"), (self.declined, "declined")]);
        format!(
            "{} in {}: {}.{left_out}",
            counted(self.testimonials.len(), "testimonial"),
            show(source),
            tally(self.counts)
        )
    }

    fn rows(&self, grade: fn(Grade) -> String, show: fn(&str) -> String) -> impl ExactSizeIterator<Item = Vec<String>> {
        self.testimonials.iter().map(move |row| {
            let status = row.status.as_deref().map_or_else(String::new, show);
            vec![
                row.id.to_string(),
                row.score.map_or_else(|| "unscored".to_owned(), grade),
                status,
                show(&row.speaker),
                show(&row.text),
            ]
        })
    }
}

const LIST_HEADER: [&str; 5] = ["Id", "Score", "Status", "Speaker", "Quote"];

impl View for Listed {
    fn text(&self) -> String {
        let rows: Vec<_> = self.rows(painted, |text| shorten(text, 70)).collect();
        let table = if rows.is_empty() { String::new() } else { console::table(&LIST_HEADER, &rows) + "\n" };
        table + &self.headline(one_line)
    }

    fn summary(&self) -> String {
        format!("{}\n{}", self.headline(code), markdown_table(&LIST_HEADER, self.rows(|grade| grade.to_string(), cell)))
    }
}

impl Scanned {
    fn headline(&self) -> String {
        let out = &self.left_out;
        let counts = [
            (out.operator, "by the operator"),
            (out.duplicates, "repeated"),
            (out.declined, "declined"),
            (out.settled, "queued or asked for before"),
            (out.unclear_status, "with an unclear status"),
            (out.unreadable, "not in English"),
        ];
        format!("Found {}.{}", tally(self.counts), left_out(&counts))
    }

    fn groups(&self) -> impl Iterator<Item = (&str, &[Quote])> {
        let groups = [
            ("Queued: ask each speaker for permission", &self.queued[..]),
            ("Your call: `accept` or `decline` each by its id", &self.review[..]),
        ];
        groups.into_iter().filter(|(_, quotes)| !quotes.is_empty())
    }
}

impl View for Scanned {
    fn text(&self) -> String {
        let group = |(title, quotes): (&str, &[Quote])| {
            format!("{}\n{}\n", paint(BOLD, title), quotes.iter().map(paragraph).collect::<String>())
        };
        self.groups().map(group).collect::<String>() + &self.headline()
    }

    fn summary(&self) -> String {
        let header = ["Quote", "Speaker", "Where", "Specificity", "Authenticity", "Impact", "Clarity", "Id"];
        let row = |quote: &Quote| {
            let about = [cell(&quote.text), cell(&quote.speaker), cell(&quote.place.to_string())];
            about
                .into_iter()
                .chain(quote.score.dimensions().map(|points| points.to_string()))
                .chain([code(&quote.id.to_string())])
                .collect()
        };
        let group = |(title, quotes): (&str, &[Quote])| {
            format!("\n### {title}\n{}", markdown_table(&header, quotes.iter().map(row)))
        };
        format!("{}\n{}", self.headline(), self.groups().map(group).collect::<String>())
    }
}

impl Decided {
    fn sentence(&self, show: fn(&str) -> String) -> String {
        let verb = match self.status {
            Status::Declined => "Declined",
            Status::Queued | Status::Review => "Queued",
            Status::Asked | Status::Granted => "Already asked for",
        };
        let withdrawn = if self.withdrawn.is_empty() {
            String::new()
        } else {
            format!("\nTaken out of the queue: {}.", list(&self.withdrawn))
        };
        format!("{verb} {}: “{}”{withdrawn}", self.id, show(&self.text))
    }
}

impl View for Decided {
    fn text(&self) -> String {
        self.sentence(one_line)
    }

    fn summary(&self) -> String {
        self.sentence(cell)
    }
}

impl Audited {
    fn headline(&self, show: fn(&str) -> String) -> String {
        let Some(agreement) = self.agreement else { return "There are no quotes to audit.".to_owned() };
        let kappa = self.kappa.map_or_else(String::new, |kappa| format!(", kappa {kappa:.2}"));
        let left_out = left_out(&[(self.ungraded, "that it did not grade"), (self.skipped, "beyond `--limit`")]);
        let (model, quotes) = (show(&self.model), counted(self.graded, "quote"));
        format!(
            "{model} agrees on {} of {quotes} ({:.0}%{kappa}).{left_out} No score was changed.",
            self.agreed,
            agreement * 100.0
        )
    }
}

impl View for Audited {
    fn text(&self) -> String {
        let each = self.disagreements.iter().map(|opinion| {
            format!(
                "{}  The auditor says {}: {}\n\n",
                paragraph(&opinion.quote),
                painted(opinion.auditor_score),
                opinion.auditor_reason
            )
        });
        each.collect::<String>() + &self.headline(one_line)
    }

    fn summary(&self) -> String {
        let rows = self.disagreements.iter().map(|opinion| {
            let (quote, theirs) = (&opinion.quote, opinion.auditor_score.to_string());
            vec![
                cell(&quote.text),
                cell(&quote.speaker),
                quote.score.grade.to_string(),
                theirs,
                cell(&opinion.auditor_reason),
            ]
        });
        format!(
            "{}\n{}",
            self.headline(code),
            markdown_table(&["Quote", "Speaker", "Rubric", "Auditor", "Its reason"], rows)
        )
    }
}
