//! The choices and the backtest, for a terminal and as Markdown for a job summary or pull request.

use std::collections::BTreeMap;

use super::choices::{Choices, CitationState, FileState, Setup, TrackerChoice};
use super::settings_file::ROLLING_WINDOW_DAYS;
use crate::formats::markdown;
use crate::formats::markdown::escape::{code, inert};
use crate::formats::name::JobName;
use crate::formats::text::{counted, list, one_line};
use crate::process::console::{BAD, BOLD, DIM, GOOD, WARY, paint, table};
use crate::settings::PATH;
use crate::trackers::show;

const NO_KEYWORD: &str = "no keyword is needed, since its output is traced";

/// A table's title, header and rows. Its first column holds names or paths.
type Listing = (&'static str, &'static [&'static str], Vec<Vec<String>>);

pub fn text(setup: &Setup) -> String {
    let choices = &setup.choices;
    let tracker = |tracker: &TrackerChoice| {
        let keyword = |keyword: &super::keywords::Keyword| {
            format!("    {} {}\n", one_line(&keyword.keyword), paint(DIM, format!("({})", keyword.reason)))
        };
        let keywords: String = tracker.keywords.iter().map(keyword).collect();
        let keywords = if keywords.is_empty() { format!("    {}\n", paint(DIM, NO_KEYWORD)) } else { keywords };
        format!("{}  {}\n  {}\n{keywords}", paint(GOOD, &tracker.name), tracker.reason, dates(tracker))
    };
    let mut parts = Vec::new();
    if !choices.trackers.is_empty() {
        let trackers: String = choices.trackers.iter().map(tracker).collect();
        parts.push(format!("{}\n{trackers}", paint(BOLD, "Trackers and their keywords")));
    }
    for (_, header, rows) in listings(choices) {
        parts.push(table(
            header,
            &rows.iter().map(|row| row.iter().map(|cell| one_line(cell)).collect()).collect::<Vec<_>>(),
        ));
    }
    if let Some(backtest) = &setup.backtest {
        let line = |(state, names): (CitationState, Vec<String>)| {
            let style = match state {
                CitationState::Earning => GOOD,
                CitationState::Lapsed | CitationState::Uncited => BAD,
                CitationState::TooEarly | CitationState::NoChance => WARY,
            };
            format!("{}: {}\n", paint(style, heading(state)), list(&names))
        };
        let by_state: String = by_state(setup, str::to_owned).into_iter().map(line).collect();
        parts.extend([show::backtest(backtest).terminal() + "\n", by_state]);
    }
    parts.extend(closing(choices));
    parts.join("\n")
}

pub fn markdown(setup: &Setup) -> String {
    let choices = &setup.choices;
    let mut parts = vec!["## Setting up signal-verdict\n".to_owned()];
    if setup.backtest.is_none() {
        parts.extend(closing(choices).map(|text| text + "\n"));
    } else {
        let line =
            |(state, names): (CitationState, Vec<String>)| format!("- **{}:** {}\n", heading(state), list(&names));
        let row = |tracker: &TrackerChoice| {
            let keywords =
                tracker.keywords.iter().map(|chosen| format!("{} ({})", code(&chosen.keyword), chosen.reason));
            vec![
                code(tracker.name.as_str()),
                inert(&tracker.reason),
                dates(tracker),
                keywords.reduce(|all, next| format!("{all}<br>{next}")).unwrap_or_else(|| NO_KEYWORD.to_owned()),
            ]
        };
        parts.extend([
            by_state(setup, code).into_iter().map(line).collect(),
            closing(choices).unwrap_or_default() + "\n",
            markdown_table("Trackers", &["Tracker", "Why", "Dates", "Keywords"], choices.trackers.iter().map(row)),
        ]);
    }
    for (title, header, rows) in listings(choices) {
        let cell = |(column, cell): (usize, &String)| if column == 0 { code(cell) } else { inert(cell) };
        parts.push(markdown_table(title, header, rows.iter().map(|row| row.iter().enumerate().map(cell).collect())));
    }
    for file in choices.files.iter().filter(|file| file.state == FileState::Withheld) {
        let text = file.document.text();
        parts.push(format!(
            "<details><summary>The weekly workflow, to add by hand</summary>\n\n```yaml\n{text}```\n\n</details>\n"
        ));
    }
    parts.extend(setup.backtest.as_ref().map(|backtest| show::backtest(backtest).markdown()));
    parts.join("\n")
}

fn markdown_table(title: &str, header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    format!("### {title}\n\n{}", markdown::table(header, &[], rows))
}

fn listings(choices: &Choices) -> impl Iterator<Item = Listing> {
    let offers = choices.offered.iter().map(|offer| vec![offer.name.to_string(), offer.reason.clone()]);
    // Where there are no trackers, the other skills are simply jobs.
    let left_out = if choices.trackers.is_empty() { &[] } else { &choices.left_out[..] };
    let skills = left_out.iter().map(|skill| vec![skill.name.to_string(), skill.reason.clone()]);
    let is_listed = |name: &JobName| {
        choices.trackers.iter().any(|tracker| tracker.name == *name)
            || choices.offered.iter().any(|offer| offer.name == *name)
            || left_out.iter().any(|skill| skill.name == *name)
    };
    let jobs = choices.jobs.iter().filter(|job| !is_listed(&job.name));
    let jobs = jobs
        .map(|job| vec![job.name.to_string(), job.schedule.as_deref().unwrap_or("started from elsewhere").to_owned()]);
    // Articles matter only to trackers.
    let families = choices.families.iter().filter(|_| !choices.trackers.is_empty()).map(|family| {
        let outward = if family.outward { "yes" } else { "no" };
        vec![family.pattern.clone(), family.articles.to_string(), outward.to_owned(), family.reason.clone()]
    });
    let awaited =
        choices.outward.iter().filter(|pattern| choices.families.iter().all(|family| family.pattern != **pattern));
    let awaited = awaited.map(|pattern| [pattern, "0", "yes", "for when one appears"].map(str::to_owned).to_vec());
    let files = choices.files.iter().map(|file| {
        let state = match file.state {
            FileState::Created => "new",
            FileState::Extended => "extended",
            FileState::Kept => "kept",
            FileState::Withheld => "not written",
        };
        vec![file.path.to_string(), state.to_owned(), file.reason.clone()]
    });
    let mut articles: Vec<Vec<String>> = families.collect();
    let essays = choices.families.iter().filter(|family| family.outward).count();
    let essays = essays.min(articles.len());
    articles.splice(essays..essays, awaited);
    let all: [Listing; 5] = [
        ("Offered as trackers", &["Offered", "Why"], offers.collect()),
        ("Other skills", &["Not a tracker", "Why"], skills.collect()),
        ("Scheduled jobs", &["Job", "Schedule"], jobs.collect()),
        ("Articles", &["Articles", "Files", "Outward", "Why"], articles),
        ("Files", &["File", "", ""], files.collect()),
    ];
    all.into_iter().filter(|(_, _, rows)| !rows.is_empty())
}

fn dates(tracker: &TrackerChoice) -> String {
    let first = tracker.first_run.map(|date| format!("first run {date} ({})", tracker.first_run_reason));
    list(&first.into_iter().chain(tracker.verdict_bar.map(|bar| format!("verdict on {bar}"))).collect::<Vec<_>>())
}

fn by_state(setup: &Setup, spell: impl Fn(&str) -> String) -> BTreeMap<CitationState, Vec<String>> {
    let mut groups: BTreeMap<CitationState, Vec<String>> = BTreeMap::new();
    for outlook in &setup.outlook {
        let last = outlook.last_cited.map(|date| format!(" (last on {date})")).unwrap_or_default();
        groups.entry(outlook.state).or_default().push(spell(outlook.name.as_str()) + &last);
    }
    groups
}

fn heading(state: CitationState) -> String {
    match state {
        CitationState::Earning => "Earning their schedule".to_owned(),
        CitationState::Lapsed => format!("Uncited for {ROLLING_WINDOW_DAYS} days or more"),
        CitationState::Uncited => "Never cited".to_owned(),
        CitationState::TooEarly => format!("Not cited yet, in less than {ROLLING_WINDOW_DAYS} days of articles"),
        CitationState::NoChance => {
            "Not cited yet, but safe until an outward article follows their first run".to_owned()
        }
    }
}

/// What happens next, unless nothing does.
fn closing(Choices { deadline, deadline_reason, jobs, trackers, offered, .. }: &Choices) -> Option<String> {
    let for_trackers = format!(
        "The deadline is {deadline} ({deadline_reason}).\n\
         To pass, and to keep its schedule after that, a tracker needs a citation every {ROLLING_WINDOW_DAYS} days.\n\
         A new one gets at least that long from its first run, and every demotion is a pull request.\n\
         To see why an article counted or not, run `signal-verdict explain TRACKER`."
    );
    let for_jobs = format!(
        "The weekly run judges {} by runs, use and cost. No schedule changes unless you agree.\n\
         To see that verdict now, run `signal-verdict report`.",
        counted(jobs.len(), "scheduled job")
    );
    let for_offers = offered.first().map(|offer| {
        format!(
            "If articles are an offered job's only purpose, make it a tracker: add `trackers: {{ {}: {{}} }}` to\n\
             {PATH} and run `init` again.",
            offer.name
        )
    });
    let parts = [(!trackers.is_empty()).then_some(for_trackers), for_offers, (!jobs.is_empty()).then_some(for_jobs)];
    parts.into_iter().flatten().reduce(|first, second| format!("{first}\n\n{second}"))
}
