//! The day on which an article was published: by its name, its front matter, its folder or its first commit.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::files::{File, Kind};
use super::front::publication_date;
use crate::fleet::family::last_date_in;
use crate::formats::date::{Date, Period, days_after, days_before, find_numeric};
use crate::formats::path::RepoPath;
use crate::problem::{Problem, Problems};
use crate::repo::{Added, Snapshot};
use crate::settings::Settings;

/// Fewer names that start alike are titles, and a date in a title may be that of an event.
const SHORTEST_SERIES: usize = 3;
/// So may a date with no other article within this many days.
const LONE_DAYS: u64 = 14;
/// A folder may be named for the week or month of its articles.
const FOLDER_DAYS: u64 = 31;

#[derive(Default)]
pub struct Dated<'a> {
    /// Those of the period, oldest first.
    pub files: Vec<(Date, &'a File)>,
    pub undated: Vec<&'a File>,
}

/// Of the files outside `period`, only those are opened whose names leave a doubt.
pub fn dated<'a>(
    snapshot: &Snapshot,
    files: &'a [File],
    settings: &Settings,
    period: Period,
    problems: &mut Problems,
) -> Dated<'a> {
    let dater = Dater { snapshot, settings, period, names: Names::of(files) };
    let findings: Vec<_> = files.par_iter().filter_map(|file| dater.find(file)).collect();
    let (mut found, mut asked) = (Dated::default(), Vec::new());
    for (file, date, problem) in findings {
        problems.extend(problem);
        match date {
            Some(date) => found.files.push((date, file)),
            None => asked.push(file),
        }
    }
    let paths: Vec<RepoPath> = asked.iter().map(|file| file.path.clone()).collect();
    let added = snapshot.added_on(&paths, period.from, problems);
    for file in asked {
        match added.get(&file.path) {
            Some(Added::On(date)) if period.contains(*date) && file.date_in_name.is_none() => {
                found.files.push((*date, file))
            }
            Some(Added::On(date)) if !period.contains(*date) => {}
            Some(Added::Earlier) => {}
            // Where the history and the name disagree, neither is believed.
            _ => found.undated.push(file),
        }
    }
    found.files.sort_by_key(|(date, _)| *date);
    found
}

struct Dater<'a> {
    snapshot: &'a Snapshot,
    settings: &'a Settings,
    period: Period,
    names: Names<'a>,
}

impl Dater<'_> {
    /// `None` for a file of another time or no article. One with no date is left to the history.
    fn find<'f>(&self, file: &'f File) -> Option<(&'f File, Option<Date>, Option<Problem>)> {
        let in_folder = || date_in_folders(&file.path);
        let in_period = |date| self.period.contains(date).then_some((file, Some(date), None));
        let near = Period::new(days_before(self.period.from, FOLDER_DAYS), days_after(self.period.to, FOLDER_DAYS));
        match file.date_in_name {
            Some(date) if !self.names.may_name_an_event(file, date) => return in_period(date),
            None if file.matches(&self.settings.articles.exclude) => return None,
            None if in_folder().is_some_and(|date| !near.contains(date) && !self.names.is_lone(date)) => return None,
            _ => {}
        }
        let front = self.front_matter_date(file);
        let typed = front.clone().ok().flatten();
        let problem = front.err().map(Problem::into_warning);
        match (file.date_in_name, typed) {
            // Time zones put the two a day apart.
            (Some(named), Some(typed)) if (named - typed).num_days().abs() <= 1 => in_period(named),
            // Either may be the wrong one, so an article does not leave the period on its front matter's word alone.
            (Some(named), Some(typed)) => {
                in_period(typed).or(self.period.contains(named).then_some((file, None, None)))
            }
            (None, Some(typed)) => in_period(typed),
            (Some(named), None) if self.names.is_lone(named) && has_date_mid_title(file) => {
                in_period(named).or(Some((file, None, None)))
            }
            (Some(named), None) => in_period(named),
            (None, None) => match in_folder() {
                Some(date) => self.period.contains(date).then_some((file, Some(date), problem)),
                None => (file.kind != Kind::Readme).then_some((file, None, problem)),
            },
        }
    }

    fn front_matter_date(&self, file: &File) -> Result<Option<Date>, Problem> {
        if !file.kind.is_article() {
            return Ok(None);
        }
        publication_date(&self.snapshot.content(&file.path)?).map_err(|error| Problem::from(error).in_file(&file.path))
    }
}

/// What the names of all files tell of each.
struct Names<'a> {
    /// How many dated names start alike.
    series: FxHashMap<&'a str, usize>,
    /// The days that only one path has, with no other near.
    lone: FxHashSet<Date>,
}

impl<'a> Names<'a> {
    fn of(files: &'a [File]) -> Self {
        let date_of = |file: &'a File| Some((file.date_in_name.or_else(|| date_in_folders(&file.path))?, file));
        let (mut series, mut days) = (FxHashMap::default(), Vec::with_capacity(files.len()));
        for (date, file) in files.iter().filter_map(date_of) {
            days.push(date);
            *series.entry(file.before_date()).or_default() += 1;
        }
        days.sort();
        let spells = days.chunk_by(|day, next| day == next || *next <= days_after(*day, LONE_DAYS));
        Self { series, lone: spells.filter(|spell| spell.len() == 1).map(|spell| spell[0]).collect() }
    }

    fn may_name_an_event(&self, file: &File, date: Date) -> bool {
        self.series.get(file.before_date()).is_none_or(|count| *count < SHORTEST_SERIES) || self.is_lone(date)
    }

    fn is_lone(&self, date: Date) -> bool {
        self.lone.contains(&date)
    }
}

/// As in `the-2021-03-23-grounding`, but not in `essay-2021-03-23-v2`.
fn has_date_mid_title(file: &File) -> bool {
    let has_word = |text: &str| text.chars().filter(|c| c.is_alphabetic()).count() > 2;
    find_numeric(file.stem()).is_some_and(|(_, span)| span.start > 0 && has_word(&file.stem()[span.end..]))
}

/// That of the nearest folder that has one, else one that is spread over the path, as in `2026/05/07/hulls.md`.
fn date_in_folders(path: &RepoPath) -> Option<Date> {
    path.parts().rev().skip(1).find_map(last_date_in).or_else(|| {
        let joined = path.as_str().replace('/', "-");
        let (date, span) = find_numeric(&joined)?;
        // In `2026/05/10-reasons.md`, the number may belong to the title.
        path.as_str()[span.end..].starts_with(['/', '.']).then_some(date)
    })
}
