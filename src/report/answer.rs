//! What to do now. The report, the weekly run, the dashboard and `explain` all lay advice out here.

use super::figures::{estimate, price_change};
use crate::assess::{Advice, Assessment, Budget, Change, Todo, Totals, Why, order, silent_since};
use crate::change::Web;
use crate::document::{Block, Document, Phrase, Step, Tone, code, codes, command, phrase, quote, some_of, text};
use crate::fleet::{State, Work};
use crate::formats::date::Date;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::counted;
use crate::proposals::Action;

/// The rest are named, and stand in the table of jobs.
const MOST_SHOWN: usize = 5;
const MOST_DEARER: usize = 2;

/// The headline, how the fleet stands, and the things to do.
pub fn opening(jobs: &[Assessment], todo: &[Todo], totals: &Totals, today: Date, web: Option<&Web>) -> Document {
    let mut document = Document(vec![Block::Headline(headline(jobs, todo, totals, today))]);
    document.say(lead(jobs, totals));
    document.then(things_to_do(jobs, todo, MOST_SHOWN, today, web))
}

/// The first `most` in full, and then the others, the jobs that have stopped, and what earlier changes saved.
pub fn things_to_do(jobs: &[Assessment], todo: &[Todo], most: usize, today: Date, web: Option<&Web>) -> Document {
    let mut document = Document::default();
    let (first, rest) = todo.split_at(todo.len().min(most));
    document.push(Block::Steps(first.iter().map(|it| step_of(it, jobs, web)).collect()));
    if !rest.is_empty() {
        let others = rest.iter().map(|it| phrase![format!("{} ", it.action), codes(&it.jobs)]);
        document.say(phrase![format!("Then {} more: ", rest.len()), some_of(others.collect()), "."]);
    }
    let mut document = document.then(stopped(jobs, today));
    document.push(Block::list(jobs.iter().filter_map(saved)));
    document
}

fn stopped(jobs: &[Assessment], today: Date) -> Document {
    let mut document = Document::default();
    let stopped: Vec<_> = jobs.iter().filter(|job| job.output == State::Stopped).collect();
    let why = |job: &&Assessment| phrase![code(&job.name), format!(" {}.", job.output_why)];
    match (silent_since(jobs, today), stopped.as_slice()) {
        (_, []) => {}
        (Some(day), _) => document.say(text(format!(
            "No job has left a trace since {day}. If this clone is up to date, check the scheduler and its keys."
        ))),
        (None, [job]) => document.say(phrase![why(job), " Slowing it would save nothing."]),
        (None, jobs) => {
            let (first, rest) = jobs.split_at(jobs.len().min(MOST_SHOWN));
            let others = (!rest.is_empty()).then(|| phrase!["Also ", codes(rest.iter().map(|job| &job.name)), "."]);
            document.say(text("These are scheduled, but no longer run or deliver:"));
            document.push(Block::list(first.iter().map(why).chain(others)));
        }
    }
    document
}

fn headline(jobs: &[Assessment], todo: &[Todo], totals: &Totals, today: Date) -> String {
    let count = |state: State| scheduled(jobs).filter(|job| job.output == state).count();
    let (all, unknown) = (scheduled(jobs).count(), count(State::Unknown));
    let things = counted(todo.len(), "thing");
    let content = || scheduled(jobs).filter(|job| job.work == Work::Content && !job.pinned);
    let unreplayed = jobs.iter().filter(|job| job.is_unreplayed()).count();
    let idle = content().filter(|job| job.output == State::Idle).count();
    match totals.saves_usd.filter(|usd| usd.0 > 0.0) {
        Some(saved) => format!("{things} to do. About {saved} a month can be saved."),
        None if !todo.is_empty() => format!("{things} to do."),
        None if all == 0 => "No scheduled job was found.".to_owned(),
        None if silent_since(jobs, today).is_some() || count(State::Stopped) == all => "No job is running.".to_owned(),
        None if unknown == all => "Too little is on record to give advice.".to_owned(),
        None if 2 * unknown >= all => format!("Too little is on record to judge {unknown} of {all} jobs."),
        None if count(State::Stopped) > 0 => "Nothing to slow, but not every job is running.".to_owned(),
        None if unknown > 0 && unreplayed > 0 => format!(
            "Too little is on record to judge {}, or to tell whether {unreplayed} more could run less often.",
            counted(unknown, "job")
        ),
        None if unknown > 0 => {
            format!("Nothing to do for {} of {all} jobs. Of the rest, too little is on record.", all - unknown)
        }
        None if unreplayed > 0 => nothing_to_repair(unreplayed),
        None if idle > 0 => format!("No change is advised, though {} found little lately.", counted(idle, "job")),
        None => "Nothing to do.".to_owned(),
    }
}

/// The headline where that many jobs could not be replayed.
pub fn nothing_to_repair(unreplayed: usize) -> String {
    format!(
        "Nothing to repair. Too little is on record to tell whether {} could run less often.",
        counted(unreplayed, "job")
    )
}

/// How the jobs stand, what they cost, and where the money goes.
fn lead(jobs: &[Assessment], totals: &Totals) -> Phrase {
    if jobs.is_empty() {
        let remedy = format!("A job that runs elsewhere can be named under `jobs` in `{}`.", crate::settings::PATH);
        return text(format!("GitHub starts no workflow here on a schedule. {remedy}"));
    }
    let states = [State::Working, State::Idle, State::Blocked, State::Failing, State::Stopped, State::Unknown];
    let count = |state: State| {
        let count = scheduled(jobs).filter(|job| job.output == state).count();
        (count > 0).then(|| format!("{count} {state}"))
    };
    let (all, counts) = (scheduled(jobs).count(), states.into_iter().filter_map(count).collect::<Vec<_>>());
    let priced: Vec<_> = scheduled(jobs).filter_map(|job| Some((job.spending.usd_a_month?, job))).collect();
    let subject = match priced.len() {
        _ if all == 1 => "It costs".to_owned(),
        count if count == all => "Together they cost".to_owned(),
        1 => "The one with a known cost comes to".to_owned(),
        count => format!("The {count} with a known cost come to"),
    };
    let parts = totals.model_usd_a_month.zip(totals.minutes_usd_a_month).filter(|(_, minutes)| minutes.0 > 0.0);
    let parts = parts.map(|(models, minutes)| format!(": {models} for models and {minutes} for minutes"));
    let dearest =
        priced.iter().max_by(|a, b| a.0.0.total_cmp(&b.0.0)).filter(|(usd, _)| priced.len() > 1 && usd.0 > 0.0);
    let sentences = [
        (all > 0).then(|| text(format!("{}: {}.", counted(all, "scheduled job"), counts.join(", ")))),
        totals
            .usd_a_month
            .filter(|usd| usd.0 > 0.0)
            .map(|usd| phrase![subject, " about ", text(usd).strong(), " a month", parts, "."]),
        totals.lost_usd.map(|usd| phrase!["About ", text(usd).strong(), " of that goes on what needs repair."]),
        dearest.map(|(usd, job)| {
            let basis = job.spending.rests_on().map(|basis| format!(", {basis}"));
            phrase!["The dearest is ", code(&job.name), format!(", at {usd}"), basis, "."]
        }),
        Some(dearer(jobs)),
    ];
    Phrase::joined(sentences, " ")
}

/// The jobs whose runs are getting dearer, the steepest rise first.
fn dearer(jobs: &[Assessment]) -> Phrase {
    let mut rises: Vec<_> = scheduled(jobs)
        .filter_map(|job| Some((&job.name, job.spending.price_change.filter(|it| it.is_rise())?)))
        .collect();
    rises.sort_by(|(_, a), (_, b)| (b.now.0 - b.before.0).total_cmp(&(a.now.0 - a.before.0)));
    let (first, rest) = rises.split_at(rises.len().min(MOST_DEARER));
    let told =
        first.iter().map(|(name, change)| phrase!["A run of ", code(name), format!(" {}.", price_change(*change))]);
    let rest = (!rest.is_empty()).then(|| phrase!["Runs of ", codes(rest.iter().map(|it| it.0)), " got dearer too."]);
    Phrase::joined(told.chain(rest), " ")
}

fn step_of(todo: &Todo, jobs: &[Assessment], web: Option<&Web>) -> Step {
    let first = jobs.iter().find(|job| job.name == todo.jobs[0]);
    if let Some((job, advice)) = first.filter(|_| todo.is_advice).and_then(|job| Some((job, job.advice.as_ref()?))) {
        return step(job, advice, web);
    }
    Step {
        title: text(&todo.title),
        effect: todo.effect.clone(),
        tone: tone(todo.action),
        lines: vec![
            why(&todo.why),
            todo.command.as_ref().map_or_else(|| see_runs(&todo.jobs[0]), |line| phrase!["Run: ", command(line)]),
        ],
        diff: None,
    }
}

pub fn step(job: &Assessment, advice: &Advice, web: Option<&Web>) -> Step {
    let change = &advice.change;
    let quoted = job.activity.runs.iter().rfind(|run| advice.why.quotes(&run.reason)).and_then(|run| run.address(web));
    let quoted = quoted.map(|address| phrase![" ", text("See the quoted run").at_page(Some(address)), "."]);
    let file = job.schedule.as_ref().map(|schedule| phrase![", in ", place(web, &schedule.file, Some(schedule.line))]);
    let how = match (advice.pull_request, &change.command, &change.by_hand) {
        (Some(number), ..) => {
            phrase![
                "Merge ",
                text(format!("pull request {number}")).at_page(web.map(|web| web.pull_request(number))),
                "."
            ]
        }
        (None, Some(line), _) => phrase!["Run: ", command(line)],
        (None, None, Some(by_hand)) => text(by_hand),
        (None, None, None) => see_runs(&job.name),
    };
    let lines = [
        Some(phrase![why(&advice.why), quoted]),
        change.words.as_ref().map(|words| phrase![format!("From {words}"), file, "."]),
        Some(how),
    ];
    Step {
        title: text(order(&job.name, change.action)).linked(Some(format!("#job-{}", job.name))),
        effect: change.effect_on(job),
        tone: tone(change.action),
        lines: lines.into_iter().flatten().collect(),
        diff: None,
    }
}

pub fn tone(action: Action) -> Tone {
    match action {
        Action::Repair | Action::Pause => Tone::Bad,
        Action::Slow | Action::Gate | Action::Model => Tone::Wary,
        Action::Restore => Tone::Good,
    }
}

pub fn why(why: &Why) -> Phrase {
    let quoted = why.quote.as_ref().map(|line| phrase![": ", quote(line, usize::MAX)]);
    phrase![text(&why.finding), quoted, ".", why.more.iter().map(|more| text(format!(" {more}"))).collect::<Phrase>()]
}

/// What it is and saves, what it loses, and how to make it.
pub fn option(job: &Assessment, option: &Change) -> [Phrase; 3] {
    let title = phrase![text(option.action).strong(), option.words.as_ref().map(|words| format!(" from {words}"))];
    let effect = option.effect().map(|effect| format!(": {effect}"));
    let how = option.command.as_deref().map(command).or_else(|| option.by_hand.as_ref().map(text));
    [phrase![title, job.is_advised(option).then_some(" (advised)"), effect, "."], loses(option), how.into()]
}

fn loses(change: &Change) -> Phrase {
    text(change.loses.as_deref().unwrap_or("Too few of its runs show what it would lose."))
}

pub fn withheld(reason: &str) -> Phrase {
    text(format!("Some changes are left out, since they would lose work. {reason}"))
}

pub fn budget(budget: &Budget, jobs: &[Assessment]) -> Document {
    let mut document = Document::default();
    let changes = counted(budget.changes.len(), "change");
    let outcome = match budget.usd_a_month {
        None => "No job has a known cost, so nothing can be held to it.".to_owned(),
        Some(usd) if budget.reached && budget.changes.is_empty() => {
            format!("A month costs about {usd}, so it is met already.")
        }
        Some(usd) if budget.reached => format!("With {changes}, a month costs about {usd}."),
        Some(usd) => format!(
            "It cannot be met. With {changes}, a month still costs about {usd}: pinned jobs, reruns, or what no edit reaches."
        ),
    };
    let step = |chosen: &crate::assess::Chosen| {
        let change = &chosen.change;
        let how = change
            .command
            .as_ref()
            .map(|line| phrase!["Run: ", command(line)])
            .or_else(|| change.by_hand.as_ref().map(text));

        let lines = [Some(loses(change)), change.words.as_ref().map(|it| text(format!("From {it}."))), how];
        let lines = lines.into_iter().flatten().collect();
        Step {
            title: text(order(&chosen.job, change.action)),
            effect: jobs.iter().find(|job| job.name == chosen.job).and_then(|job| change.effect_on(job)),
            tone: Tone::Wary,
            lines,
            diff: None,
        }
    };
    let body = [Block::Paragraph(text(outcome)), Block::Steps(budget.changes.iter().map(step).collect())];
    document.section(format!("A budget of {} a month", budget.usd), body);
    document
}

fn saved(job: &Assessment) -> Option<Phrase> {
    let saved = job.saved?;
    let pace = saved.usd_a_month.map(|usd| format!(" That is {} a month", estimate(usd)));
    let expected = saved
        .expected_usd_a_month
        .filter(|_| pace.is_some())
        .map(|usd| format!(", where {} was expected", estimate(usd)));
    let end = pace.is_some().then_some(".");
    Some(phrase![
        "The change to ",
        code(&job.name),
        format!(" has saved {} since {}.", saved.usd, saved.since),
        pace,
        expected,
        end
    ])
}

fn see_runs(job: &JobName) -> Phrase {
    phrase!["See its runs with: ", command(&format!("signal-verdict explain {job}"))]
}

/// A file or one of its lines, linked to GitHub where the remote is known.
pub fn place(web: Option<&Web>, path: &RepoPath, line: Option<usize>) -> Phrase {
    code(line.map_or_else(|| path.to_string(), |line| format!("{path}:{line}")))
        .linked(web.map(|web| web.file(path, line)))
}

pub fn scheduled(jobs: &[Assessment]) -> impl Iterator<Item = &Assessment> {
    jobs.iter().filter(|job| job.is_scheduled())
}
