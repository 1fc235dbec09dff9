//! Adding to the tracker file what it lacks: a deadline, rows and keywords. What is typed there stays.

use std::collections::{BTreeMap, BTreeSet};

use super::source::{PATH, Part, Source, TEMPLATE};
use super::table::additions::{self, Form};
use super::{TrackerFile, stanzas};
use crate::formats::date::Date;
use crate::formats::markdown::{Outline, Splices};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::{Document, slug, split_lines};
use crate::ledger::{Ledger, Tracker};
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;
use crate::settings::Settings;

pub struct Enrolment {
    file: TrackerFile,
    form: Form,
    rows: BTreeMap<JobName, usize>,
}

impl Enrolment {
    /// A missing or empty file starts as the template.
    pub fn open(snapshot: &Snapshot, settings: &Settings) -> anyhow::Result<Self> {
        let path = RepoPath::fixed(PATH);
        let typed = snapshot.document(&path)?.filter(|document| !document.text().trim().is_empty());
        let document = typed.unwrap_or_else(|| Document::new(path, TEMPLATE));
        let source =
            Source { outline: Outline::parse(&document, &settings.limits)?, document, limits: settings.limits };
        // The warnings are about gaps, and those that remain are reported once the file is complete.
        let file = read(additions::with_table(&source), &source, &mut Problems::default())?;
        let rows = file.ledger.names().into_iter().zip(0..).collect();
        Ok(Self { form: Form::of(&file.source), file, rows })
    }

    pub fn ledger(&self) -> &Ledger {
        &self.file.ledger
    }

    pub fn row(&self, name: &JobName) -> Option<&Tracker> {
        self.file.ledger.trackers.get(*self.rows.get(name)?)
    }

    pub fn keywords(&self, name: &JobName) -> Vec<String> {
        self.file.keywords.of(name)
    }

    pub fn is_struck(&self, name: &JobName) -> bool {
        self.form.struck.contains(name)
    }

    /// Whether its row still has the template's `YYYY-MM-DD` as First Run.
    pub fn awaits_first_run(&self, name: &JobName) -> bool {
        self.file.table.awaits_first_run(&self.file.source, name)
    }

    /// The file with whatever it lacks of `trackers`, and what it then says.
    pub fn complete(
        &self,
        deadline: Date,
        trackers: &[Tracker],
        problems: &mut Problems,
    ) -> anyhow::Result<(Document, Ledger)> {
        let TrackerFile { source, table, ledger, .. } = &self.file;
        let mut splices = Splices::new(&source.document);
        let (known, new): (Vec<&Tracker>, Vec<&Tracker>) =
            trackers.iter().partition(|tracker| table.has(&tracker.name));
        self.form.add_rows(source, &new, &mut splices);
        known.iter().for_each(|tracker| table.fill_dates(source, tracker, &mut splices));
        if ledger.deadline.is_none() {
            let is_needed = !self.form.has_bar() || ledger.trackers.iter().any(|tracker| tracker.bar.is_none());
            add_deadline(source, deadline, is_needed, &mut splices);
        }
        let gains_keywords =
            |tracker: &&Tracker| self.keywords(&tracker.name).is_empty() && !tracker.keywords.is_empty();
        let wordless: Vec<&Tracker> = trackers.iter().filter(gains_keywords).collect();
        stanzas::add(source, &wordless, &mut splices);
        let file = read(splices.apply(), source, problems).ok();
        let wanted: BTreeSet<_> = trackers.iter().map(|tracker| (&tracker.name, &tracker.keywords)).collect();
        let holds_all = |file: &TrackerFile| {
            file.ledger.trackers.iter().map(|tracker| (&tracker.name, &tracker.keywords)).collect::<BTreeSet<_>>()
                == wanted
        };
        let remedy = "close any HTML comment or tag that is left open, or move the file away and run `init` again";
        let unreadable = || Problem::error("rows and keywords added here could not be read back", remedy).in_file(PATH);
        let file = file.filter(holds_all).ok_or_else(unreadable)?;
        Ok((file.source.document, file.ledger))
    }
}

impl TrackerFile {
    /// The rows that are struck through, which is how an owner says that a job is no tracker.
    pub fn struck_names(&self) -> BTreeSet<JobName> {
        Form::of(&self.source).struck
    }
}

fn read(document: Document, like: &Source, problems: &mut Problems) -> Result<TrackerFile, Problems> {
    let file = TrackerFile::parse(document, like.limits, problems);
    problems.stop_on_error()?;
    file.ok_or_else(|| problems.clone())
}

/// Fills in the template's blank. Without one, a line is added only if a row would have no bar.
fn add_deadline(source: &Source, deadline: Date, is_needed: bool, splices: &mut Splices<'_>) {
    let section = source.sections(Part::Bar).next();
    let span = section.map_or(0..source.text().len(), |section| section.span());
    let lines = split_lines(&source.text()[span.clone()]).filter(|(_, line)| slug(line).starts_with("deadline"));
    let blank = lines.into_iter().find_map(|(at, line)| {
        let (column, blank) =
            ["<YYYY-MM-DD>", "YYYY-MM-DD", "TBD"].into_iter().find_map(|blank| Some((line.find(blank)?, blank)))?;
        Some(span.start + at + column..span.start + at + column + blank.len())
    });
    let line = format!("- **Deadline:** {deadline}\n");
    match (blank, section) {
        (Some(blank), _) => splices.replace(blank, &deadline.to_string()),
        (None, Some(section)) if is_needed => splices.insert_block(section.lead().span().end, &line),
        (None, None) if is_needed => source.add_section(Part::Bar, &line, splices),
        (None, _) => {}
    }
}
