//! What the repository holds about its skills: who wrote what, and since when.

use std::collections::BTreeMap;

use super::style::Style;
use crate::fleet::{Archive, Article, Fleet, Jobs, RunRecords, framework_of, frameworks};
use crate::formats::date::Date;
use crate::formats::markdown::FrontMatter;
use crate::formats::name::JobName;
use crate::problem::Problems;
use crate::repo::Snapshot;

/// A skill is judged by its latest days of output, and a family by its latest articles.
const SAMPLE: usize = 40;

pub struct Inventory<'a> {
    snapshot: &'a Snapshot,
    pub jobs: &'a Jobs,
    pub archive: &'a Archive,
    pub outputs: BTreeMap<JobName, JobOutput>,
}

/// One skill's output.
#[derive(Default)]
pub struct JobOutput {
    /// The latest days' log sections and articles.
    pub days: BTreeMap<Date, String>,
    /// What its last run handed to a chain.
    pub chained: String,
    /// Of its articles alone.
    pub style: Option<Style>,
    pub first: Option<(Date, Source)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Log,
    Article,
    Usage,
}

impl<'a> Inventory<'a> {
    pub fn of(fleet: &'a Fleet, problems: &mut Problems) -> Self {
        let Fleet { repo, jobs, archive, records, .. } = fleet;
        let mut inventory = Self { snapshot: &repo.snapshot, jobs, archive, outputs: BTreeMap::new() };
        inventory.outputs = inventory.outputs(records, problems);
        inventory
    }

    fn outputs(&self, runs: &RunRecords, problems: &mut Problems) -> BTreeMap<JobName, JobOutput> {
        let mut all: BTreeMap<_, _> = self.jobs.iter().map(|job| (job.name.clone(), JobOutput::default())).collect();
        for log in &self.archive.logs {
            for section in &log.sections {
                let Some(output) = section.skill.as_ref().and_then(|name| all.get_mut(name)) else { continue };
                output.ran_on(log.date, Source::Log);
                if !section.bookkeeping {
                    output.add(log.date, &log.text[section.span.clone()]);
                }
            }
        }
        let mut owned: BTreeMap<&JobName, Vec<&Article>> = BTreeMap::new();
        for (owner, article) in
            self.archive.articles.iter().filter_map(|article| Some((article.owner.as_ref()?, article)))
        {
            owned.entry(owner).or_default().push(article);
        }
        for (name, output) in &mut all {
            let articles = owned.remove(name).unwrap_or_default();
            articles.iter().for_each(|article| output.ran_on(article.date, Source::Article));
            // The usage file outlives a migration that wipes the logs and articles, and its weeks cannot be judged.
            output.first = output.first.or(runs.recorded(name).first().map(|run| (run.date, Source::Usage)));
            let texts = self.sample(&articles, problems);
            output.style = Style::of(texts.iter().map(|(_, text)| text.as_str()));
            texts.iter().for_each(|(date, text)| output.add(*date, text));
            output.chained = frameworks().map(|it| it.last_chain_output(self.snapshot, name, problems)).collect();
        }
        all
    }

    /// The dates and texts of the latest of `articles`.
    pub fn sample(&self, articles: &[&Article], problems: &mut Problems) -> Vec<(Date, String)> {
        let read = |article: &&Article| Some((article.date, problems.tolerate(self.snapshot.content(&article.path))?));
        articles[articles.len().saturating_sub(SAMPLE)..].iter().filter_map(read).collect()
    }

    /// Whether it is enabled and has a cron schedule or, with no schedule file, has been seen to run.
    pub fn is_scheduled(&self, name: &JobName) -> bool {
        match self.jobs.schedule(name) {
            Some(entry) => entry.enabled && !entry.crons.is_empty(),
            None => {
                framework_of(self.snapshot).is_none()
                    && self.outputs.get(name).is_some_and(|output| output.first.is_some())
            }
        }
    }
}

impl JobOutput {
    fn ran_on(&mut self, date: Date, source: Source) {
        self.first = Some(self.first.map_or((date, source), |first| first.min((date, source))));
    }

    fn add(&mut self, date: Date, text: &str) {
        let body = &text[FrontMatter::of(text).map_or(0, |front| front.end)..];
        self.days.entry(date).or_default().extend([body, "\n"]);
        if self.days.len() > SAMPLE {
            self.days.pop_first();
        }
    }

    /// One text for each day, and then the chain output.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let chained = Some(self.chained.as_str()).filter(|text| !text.is_empty());
        self.days.values().map(String::as_str).chain(chained)
    }
}
