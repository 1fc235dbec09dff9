//! One job in full.

use super::figures::{costs, use_in_full};
use super::job::JudgedRun;
use super::{JobReport, answer, table};
use crate::change::Web;
use crate::document::{Block, Document, Phrase, Tone, code, phrase, text};
use crate::fleet::Start;
use crate::formats::text::shorten;
use crate::usage::{Place, Use};

/// The JSON has them all.
const MOST_RUNS: usize = 20;
const MOST_OTHERS: usize = 10;

pub fn document(job: &JobReport, web: Option<&Web>) -> Document {
    let (summary, mut document) = (&job.summary, Document::default());
    let file = summary.schedule.as_ref().map(|it| phrase![", in ", answer::place(web, &it.file, Some(it.line))]);
    let facts = [
        ("Schedule", phrase![table::schedule(summary), file]),
        ("State", text(format!("{}. It {}.", summary.output, summary.output_why))),
        ("Use", use_in_full(summary)),
    ];
    let facts = Block::Facts(facts.into_iter().chain(costs(summary)).collect());
    document.section(&summary.name, [facts, Block::list(summary.unseen.iter().map(text))]);
    document.push(Block::Steps(summary.advice.iter().map(|advice| answer::step(summary, advice, web)).collect()));
    let options = summary.options.iter().map(|option| answer::option(summary, option).into());
    document.section(
        "Options",
        [Block::List(options.chain(summary.withheld.iter().map(|it| vec![answer::withheld(it)])).collect())],
    );

    let run = |judged: &JudgedRun| {
        let run = &judged.run;
        let place = run.path.as_ref().map(|path| format!("{path}:{}", run.line.unwrap_or(1))).or(run.url.clone());
        let place = place.or(run.commit.as_ref().map(|commit| format!("{commit:.7}")));
        let place = place.map(|place| code(place).linked(run.address(web)).toned(Tone::Soft));
        let head = Phrase::joined([text(run.date), outcome(judged), place.into()], " ");
        [head, text(shorten(&run.reason, 94))].into_iter().filter(|line| !line.is_empty()).collect()
    };
    let items = job.items.iter().map(|item| {
        let use_seen = if item.used { " (used)" } else { " (no use seen)" };
        vec![
            phrase![format!("{} ", item.date), code(&item.url).toned(Tone::Soft)],
            phrase![text(&item.title), use_seen],
        ]
    });
    let uses = job
        .uses
        .iter()
        .map(|it| vec![phrase![format!("{} ", it.date), place_of_use(it, web)], text(shorten(&it.why, 280))]);
    latest(&mut document, "Runs", job.runs.iter().map(run).collect(), MOST_RUNS);
    latest(&mut document, "Outputs", job.outputs.keys().map(|path| vec![code(path)]).collect(), MOST_OTHERS);
    latest(&mut document, "Items", items.collect(), MOST_OTHERS);
    latest(&mut document, "Uses", uses.collect(), MOST_OTHERS);
    document
}

/// With what sets the run apart from those that a state counts.
pub fn outcome(JudgedRun { run, judge, .. }: &JudgedRun) -> Phrase {
    let start = match run.start {
        Start::Schedule => None,
        Start::Rerun => Some(" (rerun)"),
        Start::Hand => Some(" (by hand)"),
    };
    phrase![
        text(run.outcome).toned(table::outcome_tone(run.outcome)),
        start,
        judge.as_ref().map(|it| format!(" (judge: {it})"))
    ]
}

/// Linked to the version that was quoted.
pub fn place_of_use(found: &Use, web: Option<&Web>) -> Phrase {
    match &found.place {
        Place::File { path, line, commit } => {
            answer::place(web.map(|web| web.at(commit.as_deref())).as_ref(), path, *line)
        }
        Place::Url(address) => code(address).linked(Some(address.clone())),
    }
}

fn latest(document: &mut Document, title: &str, mut items: Vec<Vec<Phrase>>, most: usize) {
    let all = items.len();
    let note = if all > most { format!(" (the last {most} of {all}; `--format json` has all)") } else { String::new() };
    document.section(format!("{title}{note}"), [Block::List(items.split_off(all.saturating_sub(most)))]);
}
