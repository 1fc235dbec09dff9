//! The articles and logs of a period.

use rayon::prelude::*;

use super::audience::{audience, family_of, name_of};
use super::dates::dated;
use super::files::{File, Kind, Listing};
use super::front::is_draft;
use super::ownership::{CLAIM_DAYS, Ownership};
use super::{Article, Audience, Unread};
use crate::fleet::{Jobs, Log};
use crate::formats::date::{Date, Period};
use crate::formats::text::doubtful_encoding;
use crate::problem::{Problem, Problems};
use crate::repo::{Gap, Snapshot, text_of};
use crate::settings::Settings;

const OR_EXCLUDE: &str = "or list it under `articles.exclude` in the settings";

/// The articles of a period and its logs, both oldest first. Older files are listed, and opened only for their date.
pub struct Archive {
    pub articles: Vec<Article>,
    /// These start two weeks before the period, to tell who wrote its first articles.
    pub logs: Vec<Log>,
    /// Files that nothing dates. They are in no week, and stand as of the period's last day.
    pub undated: Vec<Article>,
    /// What may be or hold an outward article of the period, and could not be read. Each has had its warning.
    pub unread: Vec<Unread>,
}

impl Archive {
    pub fn load(
        snapshot: &Snapshot,
        settings: &Settings,
        jobs: &Jobs,
        period: Period,
        problems: &mut Problems,
    ) -> Self {
        let logs = Log::load_all(snapshot, jobs, period.with_lead(CLAIM_DAYS), problems);
        let ownership = Ownership::new(jobs, &logs);
        let with_outputs: Vec<_> =
            settings.trackers.iter().filter(|(_, tracker)| !tracker.outputs.is_empty()).collect();
        let listing = Listing::of(snapshot, settings, problems);
        let dated = dated(snapshot, &listing.files, settings, period, problems);
        let open = |&(date, file): &(Option<Date>, &File)| {
            let (family, day) = (family_of(file, jobs), date.unwrap_or(period.to));
            let declared = with_outputs.iter().find(|(_, tracker)| file.matches(&tracker.outputs));
            let owner =
                declared.map(|(name, _)| (*name).clone()).or_else(|| ownership.owner(name_of(file), &family, day));
            let mut article =
                Article { path: file.path.clone(), date: day, family, owner, audience: Audience::TrackerReport };
            article.audience = audience(&article, file, declared.is_some(), settings, jobs);
            let mut doubt = None;
            if article.is_outward() {
                let is_wanted = file.matches(&settings.articles.include);
                match look_inside(snapshot, file) {
                    Inside::Draft if !is_wanted => article.audience = Audience::Draft,
                    Inside::NotUnderstood(problem) => doubt = Some(problem),
                    Inside::Draft | Inside::Text => {}
                }
            }
            (article, doubt)
        };
        let files = dated.files.into_iter().map(|(date, file)| (Some(date), file));
        let files: Vec<_> = files.chain(dated.undated.into_iter().map(|file| (None, file))).collect();
        let mut archive = Self { articles: Vec::new(), logs: Vec::new(), undated: Vec::new(), unread: Vec::new() };
        for (&(date, file), (article, doubt)) in files.iter().zip(files.par_iter().map(open).collect::<Vec<_>>()) {
            if doubt.is_some() || date.is_none() && article.is_outward() && !file.is_part_of_site() {
                archive.unread.push(Unread { path: article.path.clone(), date });
            }
            problems.extend(doubt.map(Problem::into_warning));
            match (file.kind, date) {
                (Kind::OtherFormat, _) => {}
                (_, Some(_)) => archive.articles.push(article),
                (_, None) if article.audience == Audience::Draft => {}
                (_, None) => {
                    problems.push(no_date().in_file(&article.path));
                    archive.undated.push(article);
                }
            }
        }
        for Gap { path, problem } in listing.gaps {
            archive.unread.push(Unread { path, date: None });
            let (cause, remedy) = (
                format!("{}, so its articles are not read", problem.cause),
                format!("{}; {OR_EXCLUDE}", problem.remedy),
            );
            problems.push(Problem { cause, remedy, ..problem.into_warning() });
        }
        Self { logs, ..archive }
    }

    pub fn outward(&self) -> impl Iterator<Item = &Article> {
        self.articles.iter().filter(|article| article.is_outward())
    }
}

/// The day of the oldest article of any kind, up to `today`.
pub fn first_article_date(snapshot: &Snapshot, settings: &Settings, today: Date) -> Option<Date> {
    // Loading the archive reports the same problems.
    let problems = &mut Problems::default();
    let listing = Listing::of(snapshot, settings, problems);
    let dated = dated(snapshot, &listing.files, settings, Period::until(today), problems);
    dated.files.iter().find(|(_, file)| file.kind != Kind::OtherFormat).map(|(date, _)| *date)
}

enum Inside {
    Text,
    Draft,
    NotUnderstood(Problem),
}

fn look_inside(snapshot: &Snapshot, file: &File) -> Inside {
    let not_understood = |cause: &str, remedy: &str| {
        Inside::NotUnderstood(Problem::warning(cause, format!("{remedy}, {OR_EXCLUDE}")).in_file(&file.path))
    };
    if file.is_in_draft_folder() {
        return Inside::Draft;
    }
    if file.kind == Kind::OtherFormat {
        return not_understood(
            "this looks like an article, but only Markdown is read",
            "keep a copy as `.md` beside it",
        );
    }
    let read = |bytes: Vec<u8>| Ok((doubtful_encoding(&bytes), text_of(&file.path, bytes)?));
    match snapshot.content_bytes(&file.path).and_then(read) {
        Ok((_, text)) if is_draft(&text) => Inside::Draft,
        Ok((None, _)) => Inside::Text,
        Ok((Some(guess), _)) => {
            not_understood(&format!("this is not UTF-8 (perhaps {guess}), so it may be misread"), "save it as UTF-8")
        }
        Err(problem) => Inside::NotUnderstood(problem),
    }
}

fn no_date() -> Problem {
    Problem::warning(
        "skipped: its path, its front matter and this clone's history give it no clear date",
        "put a `date` in its front matter, or commit it and fetch the whole history (`fetch-depth: 0`)",
    )
}
