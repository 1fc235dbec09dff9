//! The overview in words.

use rustc_hash::FxHashMap;

use super::{Overview, Repository, Skip, Task};
use crate::assess::{Spending, order};
use crate::document::{Block, Document, Phrase, Step, code, codes, command, html, phrase, text};
use crate::fleet::Dollars;
use crate::formats::date::days_before;
use crate::formats::text::{counted, list_with_more, shorten};
use crate::proposals::Action;
use crate::report::answer::{nothing_to_repair, tone};

/// The other things to do follow under a heading of their own.
const MOST_STEPS: usize = 10;
/// A report that is older than this is shown with its date.
const FRESH_DAYS: u64 = 7;

impl Overview {
    fn title(&self) -> String {
        format!("Overview of scheduled jobs, {}", self.date)
    }

    /// The headline, what it leaves out, and the first things to do.
    pub fn answer(&self) -> Document {
        let mut document = Document(vec![Block::Headline(self.headline())]);
        document.say(self.lead());
        document.push(Block::Steps(self.todo.iter().take(MOST_STEPS).map(|task| self.step(task)).collect()));
        document
    }

    pub fn document(&self) -> Document {
        let rest = self
            .todo
            .iter()
            .skip(MOST_STEPS)
            .map(|task| vec![text(&task.repository), text(task.title()), figure(task.effect())]);
        self.with_more_to_do(Block::table(&["Repository", "Do", "Effect"], &[], rest))
    }

    /// A page has room for every reason and command.
    pub fn page(&self) -> String {
        let rest = Block::Steps(self.todo.iter().skip(MOST_STEPS).map(|task| self.step(task)).collect());
        html::page(&self.title(), &self.with_more_to_do(rest).html(), "")
    }

    fn with_more_to_do(&self, rest: Block) -> Document {
        let mut document = Document(vec![Block::Title(self.title())]).then(self.answer());
        document.section("More to do", [rest]);

        let mut tasks = FxHashMap::<&str, usize>::default();
        self.todo.iter().for_each(|task| *tasks.entry(&task.repository).or_default() += 1);
        let row = |it: &Repository| {
            vec![
                self.name(it),
                figure(it.job_count),
                figure(it.unknown_count),
                figure(it.stopped_count),
                figure(it.usd("usd_a_month")),
                figure(it.usd("saves_usd")),
                text(tasks.get(it.name.as_str()).unwrap_or(&0)),
                text(it.problems.len()),
            ]
        };
        let titles = ["Repository", "Jobs", "Unknown", "Stopped", "A month", "Can save", "To do", "Warnings"];
        document.section("Repositories", [Block::table(&titles, &[1, 2, 3, 4, 5, 6, 7], self.read().map(row))]);

        let failed = self.repositories.iter().filter_map(|it| {
            Some(phrase![code(&it.name), format!(" failed: {}.", shorten(&it.failure()?.to_string(), 400))])
        });
        let skipped = [Skip::Archived, Skip::NoScheduledRun, Skip::GivenTwice].into_iter().filter_map(|why| {
            let names = codes(self.skipped.iter().filter(|it| it.why == why).map(|it| &it.name));
            self.skipped
                .iter()
                .any(|it| it.why == why)
                .then(|| phrase![format!("Skipped, {}: ", why.in_words()), names, "."])
        });
        document.section("Left out", [Block::list(failed.chain(skipped))]);
        document
    }

    fn name(&self, repository: &Repository) -> Phrase {
        let old = repository.date.filter(|date| *date < days_before(self.date, FRESH_DAYS));
        phrase![text(&repository.name).linked(repository.url.clone()), old.map(|date| format!(" as of {date}"))]
    }

    fn read(&self) -> impl Iterator<Item = &Repository> {
        self.repositories.iter().filter(|repository| repository.totals.is_some())
    }

    fn job_counts(&self) -> (usize, usize) {
        (self.job_count, self.read().filter_map(|it| it.unknown_count).sum())
    }

    fn stopped_count(&self) -> usize {
        self.read().filter_map(|it| it.stopped_count).sum()
    }

    fn headline(&self) -> String {
        let (things, (jobs, unknown)) = (counted(self.todo.len(), "thing"), self.job_counts());
        let failed = self.repositories.len() - self.read().count();
        let unreplayed = self.read().map(|it| it.unreplayed_count).sum();
        match self.totals.usd("saves_usd").filter(|usd| usd.0 > 0.0) {
            Some(usd) => format!("{things} to do. About {usd} a month can be saved."),
            None if !self.todo.is_empty() => format!("{things} to do."),
            None if failed > 0 => format!("{} could not be read.", repositories(failed)),
            None if jobs == 0 => "No scheduled job was found.".to_owned(),
            None if unknown > 0 => format!("No advice. Too little is on record to judge {unknown} of {jobs} jobs."),
            None if self.stopped_count() > 0 => "Nothing to slow, but not every job is running.".to_owned(),
            None if unreplayed > 0 => nothing_to_repair(unreplayed),
            None => "Nothing to do.".to_owned(),
        }
    }

    fn lead(&self) -> Phrase {
        let (read, (jobs, unknown)) = (self.read().count(), self.job_counts());
        let failed = self.repositories.len() - read;
        let unpriced = self.read().filter(|it| it.job_count > Some(0) && it.usd("usd_a_month").is_none()).count();
        let left_out =
            [(failed, "that failed"), (unpriced, "with no known cost")].into_iter().filter(|(count, _)| *count > 0);
        let left_out: Vec<String> = left_out.map(|(count, why)| format!("{} {why}", repositories(count))).collect();
        let sentences = [
            (read > 0).then(|| text(format!("{} in {}.", counted(jobs, "scheduled job"), repositories(read)))),
            self.totals.usd("usd_a_month").map(|usd| phrase!["They cost about ", text(usd).strong(), " a month."]),
            self.totals
                .usd("lost_usd")
                .map(|usd| phrase!["About ", text(usd).strong(), " of that goes on what needs repair."]),
            (read > 0 && !left_out.is_empty()).then(|| text(format!("The sums leave out {}.", left_out.join(" and ")))),
            self.dearest().filter(|_| jobs > 1),
            (self.stopped_count() > 0)
                .then(|| text(format!("No longer running: {}.", counted(self.stopped_count(), "job")))),
            (unknown > 0).then(|| {
                let jobs = counted(unknown, "job");
                text(format!(
                    "Too little is on record to judge {jobs}; each repository's `report` says what would show more."
                ))
            }),
        ];
        Phrase::joined(sentences.into_iter().flatten(), " ")
    }

    fn dearest(&self) -> Option<Phrase> {
        let all = self.read().filter_map(|repository| Some((repository, repository.dearest.as_ref()?)));
        let (repository, job) = all.max_by(|(_, a), (_, b)| a.usd_a_month.total_cmp(&b.usd_a_month))?;
        let basis = job.priced_runs.map(|runs| format!(", {}", Spending::basis(runs)));
        let (name, cost) = (code(shorten(&job.name, 200)), format!(", at {}", Dollars(job.usd_a_month)));
        Some(phrase!["The dearest job is ", name, " in ", self.name(repository), cost, basis, "."])
    }

    fn step(&self, task: &Task) -> Step {
        let repository = self.repositories.iter().find(|it| it.name == task.repository);
        let how = match (&task.command, task.jobs.first()) {
            (Some(line), _) => Some(phrase!["Run there: ", command(line)]),
            (None, job) => {
                job.map(|job| phrase!["See more there: ", command(&format!("signal-verdict explain {job}"))])
            }
        };
        Step {
            title: phrase![repository.map(|it| self.name(it)), ": ", task.title()],
            effect: task.effect(),
            tone: tone(task.action),
            lines: [text(shorten(&task.why, 600))].into_iter().chain(how).collect(),
            diff: None,
        }
    }
}

impl Task {
    fn title(&self) -> String {
        shorten(&self.title.clone().unwrap_or_else(|| order(&list_with_more(&self.jobs, 3), self.action)), 200)
    }

    fn effect(&self) -> Option<String> {
        let verb = if self.action == Action::Repair { "wastes" } else { "saves" };
        let in_dollars = || Some(format!("{verb} about {} a month", Dollars(self.saves_usd.filter(|usd| *usd > 0.0)?)));
        self.effect.as_ref().map(|effect| shorten(effect, 200)).or_else(in_dollars)
    }
}

fn figure(value: Option<impl std::fmt::Display>) -> Phrase {
    value.map_or_else(|| text("–"), text)
}

fn repositories(count: usize) -> String {
    format!("{count} {}", if count == 1 { "repository" } else { "repositories" })
}
