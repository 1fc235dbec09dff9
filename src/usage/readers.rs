//! Jobs that read another's output: their instructions or scripts name it, or a chain hands it to them.

use std::collections::{BTreeMap, BTreeSet};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use serde::Serialize;

use super::{Place, Use, UseKind};
use crate::fleet::{Activity, Archive, Fleet, FleetKind, Job, Jobs, Outcome, Work};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::{shorten, slug, split_lines};

/// What scripts and prompts write where a name has its date.
const DATE_STAND_INS: [char; 9] = ['*', '$', '{', '<', '2', 'Y', 'D', '[', '%'];
/// Every job may mention these.
const COMMON_FILES: [&str; 7] = ["readme", "index", "changelog", "package", "manifest", "agents", "claude"];
const DATA_ENDINGS: [&str; 10] = ["md", "txt", "json", "jsonl", "csv", "tsv", "xml", "html", "db", "parquet"];

/// Who else may be using a tracker that no article cites.
#[derive(Serialize)]
pub struct Dependents {
    pub chains: Vec<JobName>,
    /// Enabled skills whose instructions name one of its output files.
    pub readers: Vec<JobName>,
    pub delivers_by_chat: bool,
}

impl Dependents {
    pub fn of(name: &JobName, fleet: &Fleet) -> Self {
        Self::among(name, &fleet.jobs, &fleet.archive)
    }

    /// How a job's output may be used where no article shows it.
    pub fn unseen_use(job: &Job, jobs: &Jobs, archive: &Archive) -> Option<String> {
        let Self { readers, delivers_by_chat, .. } = Self::among(&job.name, jobs, archive);
        let chain = job.chains.iter().find(|chain| chain.consumed.contains(&job.name));
        match (readers.first(), chain) {
            _ if delivers_by_chat => Some("it delivers by chat".to_owned()),
            _ if job.signature.delivers_elsewhere => Some("it delivers outside the repository".to_owned()),
            (Some(reader), _) => Some(format!("{reader} reads its output")),
            (_, chain) => chain.map(|chain| format!("the chain {} hands its output on", chain.name)),
        }
    }

    fn among(name: &JobName, jobs: &Jobs, archive: &Archive) -> Self {
        let names = article_names(name, archive);
        let readers = jobs.iter().filter(|other| other.name != *name && other.is_enabled());
        let readers =
            readers.filter(|other| names.iter().any(|name| name.places(&other.instructions).next().is_some()));
        Self {
            chains: jobs.get(name).iter().flat_map(|job| &job.chains).map(|chain| chain.name.clone()).collect(),
            readers: readers.map(|other| other.name.clone()).collect(),
            delivers_by_chat: jobs.get(name).is_some_and(|job| delivers_by_chat(job, archive)),
        }
    }
}

/// Each use is dated by the last output that there was to read.
pub fn find(fleet: &Fleet, activities: &BTreeMap<JobName, Activity>) -> Vec<(JobName, Use)> {
    let producers = fleet.jobs.iter().filter_map(|job| {
        let activity = activities.get(&job.name)?;
        let produced = activity.runs.iter().filter(|run| run.outcome == Outcome::Produced).map(|run| run.date);
        let date = produced.chain(activity.outputs.iter().map(|output| output.date)).max()?;
        let names = match job.is_skill() {
            true => article_names(&job.name, &fleet.archive),
            false => activity.outputs.iter().flat_map(|output| OutputName::all_for(&output.path)).collect(),
        };
        Some((&job.name, (job, date, names)))
    });
    let producers: BTreeMap<_, _> = producers.collect();
    let runs = |job: &&Job| job.is_enabled() || job.chained_runs() > 0.0;
    // A health check that looks at a file has no use for what it says.
    let readers: Vec<&Job> = fleet.jobs.iter().filter(runs).filter(|job| job.work == Work::Content).collect();
    let named = named_by(&readers, producers.values().map(|(_, _, names)| names));
    let mut uses = Vec::new();
    for ((job, date, names), named_by) in producers.values().zip(named) {
        let mut add = |by: &JobName, place, why| {
            uses.push((
                job.name.clone(),
                Use { date: *date, kind: UseKind::Reader, place, why, by: Some(by.clone()), person: None },
            ));
        };
        for reader in named_by.into_iter().map(|index| readers[index]).filter(|reader| reader.name != job.name) {
            let is_its_own = |name: &&OutputName| producers.get(&reader.name).is_some_and(|own| own.2.contains(name));
            let mut mentions =
                names.iter().filter(|name| !is_its_own(name)).flat_map(|name| name.places(&reader.instructions));
            if let Some((place, line)) = mentions.find_map(|at| reading_line(reader, at)) {
                add(&reader.name, place, format!("{} reads its output: “{}”", reader.name, shorten(line, 140)));
            }
        }
        for chain in job.chains.iter().filter(|chain| chain.consumed.contains(&job.name)) {
            let place =
                Place::File { path: chain.schedule.file.clone(), line: Some(chain.schedule.line), commit: None };
            for member in chain.members.iter().filter(|member| !chain.consumed.contains(member)) {
                add(member, place.clone(), format!("The chain {} hands its output on to {member}.", chain.name));
            }
        }
    }
    uses
}

/// For each job's output names, the indexes of the readers whose instructions hold one anywhere. One search of each
/// reader for all names keeps a large fleet quick.
fn named_by<'a>(readers: &[&Job], names: impl Iterator<Item = &'a BTreeSet<OutputName>>) -> Vec<BTreeSet<usize>> {
    let names: Vec<_> = names.collect();
    let each = names.iter().enumerate().flat_map(|(job, names)| names.iter().map(move |name| (job, name.text())));
    let (jobs, texts): (Vec<usize>, Vec<&str>) = each.unzip();
    let Ok(search) = AhoCorasick::builder().kind(Some(AhoCorasickKind::ContiguousNFA)).build(texts) else {
        return vec![(0..readers.len()).collect(); names.len()];
    };
    let mut named = vec![BTreeSet::new(); names.len()];
    for (index, reader) in readers.iter().enumerate() {
        for found in search.find_overlapping_iter(&reader.instructions) {
            named[jobs[found.pattern()]].insert(index);
        }
    }
    named
}

/// The line at an offset of the reader's instructions, unless it stages the file or forbids touching it.
fn reading_line(reader: &Job, at: usize) -> Option<(Place, &str)> {
    let lines = split_lines(&reader.instructions).take_while(|(start, _)| *start <= at);
    let (index, (start, line)) = lines.enumerate().last()?;
    let lead = format!("-{}-", slug(&line[..at - start]));
    let is_no_reading = ["-git-add-", "-do-not-", "-don-t-", "-never-"].iter().any(|words| lead.contains(words));
    // A workflow's instructions are gathered from several files.
    let number = (reader.fleet != FleetKind::Workflow).then_some(index + 1);
    (!is_no_reading).then_some((Place::File { path: reader.source.clone()?, line: number, commit: None }, line))
}

/// How instructions may name an output.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum OutputName {
    Whole(String),
    /// What stands before the date.
    Dated(String),
    /// Its folder, if that is two or more deep.
    Folder(String),
}

impl OutputName {
    fn all_for(path: &RepoPath) -> Vec<Self> {
        let Some((stem, ending)) = path.file_name().rsplit_once('.') else { return Vec::new() };
        if !DATA_ENDINGS.contains(&ending) {
            return Vec::new();
        }
        let year = path
            .as_str()
            .as_bytes()
            .windows(4)
            .position(|four| four.starts_with(b"20") && four.iter().all(u8::is_ascii_digit));
        let (text, name): (&str, fn(String) -> Self) = match year {
            Some(at) => (&path.as_str()[..at], Self::Dated),
            None if COMMON_FILES.iter().any(|common| stem.to_lowercase().starts_with(common)) => return Vec::new(),
            None => (path.as_str(), Self::Whole),
        };
        // Scripts join a folder and a name, so a name that is no plain word counts alone.
        let is_distinctive = |name: &&str| name.len() > 6 && name.contains(['-', '_']);
        let alone = text.rsplit('/').next().filter(is_distinctive);
        let names = [text].into_iter().chain(alone).filter(|text| !text.is_empty()).map(|text| name(text.to_owned()));
        let folder = Some(path.folder().to_string()).filter(|folder| folder.contains('/'));
        let in_dated_folder = year.is_some() && is_distinctive(&path.file_name()) && !stem.contains("20");
        let own_name = in_dated_folder.then(|| Self::Whole(path.file_name().to_owned()));
        names.chain(folder.map(Self::Folder)).chain(own_name).collect()
    }

    fn text(&self) -> &str {
        let (Self::Whole(name) | Self::Dated(name) | Self::Folder(name)) = self;
        name
    }

    fn places<'a>(&'a self, text: &'a str) -> impl Iterator<Item = usize> {
        let name = self.text();
        memchr::memmem::find_iter(text.as_bytes(), name).filter(move |at| {
            let after = &text[at + name.len()..];
            let ends = match self {
                Self::Whole(_) => !after.starts_with(char::is_alphanumeric),
                Self::Dated(_) => after.starts_with(DATE_STAND_INS),
                Self::Folder(_) => after.trim_start_matches('/').starts_with(['*', '"', '\'', '`']),
            };
            ends && !text[..*at].ends_with(|c: char| c.is_alphanumeric() || c == '-')
        })
    }
}

fn article_names(job: &JobName, archive: &Archive) -> BTreeSet<OutputName> {
    let own = archive.articles.iter().filter(|article| article.owner.as_ref() == Some(job));
    let families: BTreeSet<&str> = own.map(|article| article.family.as_str()).chain([job.as_str()]).collect();
    let names = |family| [OutputName::Whole(format!("{family}.md")), OutputName::Dated(format!("{family}-"))];
    families.into_iter().filter(|family| !family.is_empty()).flat_map(names).collect()
}

fn delivers_by_chat(job: &Job, archive: &Archive) -> bool {
    let says_sent = |line: &str| {
        let line = line.to_lowercase();
        let has = |cues: &[&str]| line.split(|c: char| !c.is_alphabetic()).any(|word| cues.contains(&word));
        line.contains("notif") && has(&["sent", "yes"]) && !has(&["no", "not", "skipped", "none", "false"])
    };
    let sections = archive.logs.iter().rev().flat_map(|log| {
        let own = log.sections.iter().filter(|section| section.skill.as_ref() == Some(&job.name));
        own.map(|section| &log.text[section.span.clone()])
    });
    ["./notify", "sends_notifications"].iter().any(|mark| job.instructions.contains(mark))
        || sections.flat_map(split_lines).any(|(_, line)| says_sent(line))
}
