//! Which files look like articles. Nothing here opens one.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::WORDS;
use crate::fleet::family::last_date_in;
use crate::formats::date::{Date, find_numeric};
use crate::formats::lists::WordSet;
use crate::formats::markdown::markdown_stem;
use crate::formats::path::RepoPath;
use crate::problem::Problems;
use crate::repo::{Gap, Snapshot};
use crate::settings::{Globs, Settings};

static PLAIN_TEXT: WordSet = WORDS.set("plain text");
static DATA: WordSet = WORDS.set("data");
static OTHER_FORMATS: WordSet = WORDS.set("other formats");
static SITE_FILES: WordSet = WORDS.set("site files");
static SITE_FOLDERS: WordSet = WORDS.set("site folders");
static DRAFT_FOLDERS: WordSet = WORDS.set("draft folders");

#[derive(Debug)]
pub struct File {
    pub path: RepoPath,
    /// Its path through a linked folder, which is how the settings may name it.
    linked_path: Option<RepoPath>,
    /// The length of the part of `path` that the settings named.
    top: usize,
    pub kind: Kind,
    pub date_in_name: Option<Date>,
    /// Where the first date starts in its name, or else the name's length.
    date_start: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Markdown,
    /// A README that describes its folder, unless it has a date.
    Readme,
    PlainText,
    /// It counts only as a tracker's output.
    Data,
    OtherFormat,
}

impl Kind {
    /// Whether it may be a copy of a Markdown article, or a part of a site.
    fn is_other_prose(self) -> bool {
        matches!(self, Self::PlainText | Self::OtherFormat)
    }

    pub fn is_article(self) -> bool {
        !matches!(self, Self::Data | Self::OtherFormat)
    }
}

#[derive(Default)]
pub struct Listing {
    pub files: Vec<File>,
    /// The folders that may hold outward articles and could not be entered.
    pub gaps: Vec<Gap>,
}

impl File {
    fn read_date(&mut self) {
        let name = self.path.file_name();
        self.date_start = find_numeric(name).map_or(name.len(), |(_, span)| span.start);
        self.date_in_name = last_date_in(&name[self.date_start..]);
    }

    pub fn before_date(&self) -> &str {
        &self.path.file_name()[..self.date_start]
    }

    pub fn stem(&self) -> &str {
        stem_of(self.path.file_name())
    }

    /// Whether it stands for its folder, as `hulls/index.md` does.
    pub fn is_index(&self) -> bool {
        ["index", "readme"].iter().any(|name| self.stem().eq_ignore_ascii_case(name)) && self.below_top().contains('/')
    }

    /// Whether its name or a folder gives a day.
    pub fn has_day(&self) -> bool {
        find_numeric(&self.path.as_str().replace('/', "-")).is_some()
    }

    pub fn is_in_draft_folder(&self) -> bool {
        self.is_in_any(&DRAFT_FOLDERS)
    }

    /// One in another format is matched as if it were Markdown too, since the patterns were written for that.
    pub fn matches(&self, globs: &Globs) -> bool {
        let as_markdown = |path: &RepoPath| path.folder().child(&format!("{}.md", self.stem()));
        let matches = |path| globs.matches(path) || self.kind.is_other_prose() && globs.matches(&as_markdown(path));
        !globs.is_empty() && std::iter::once(&self.path).chain(&self.linked_path).any(matches)
    }

    fn below_top(&self) -> &str {
        let path = self.linked_path.as_ref().unwrap_or(&self.path).as_str();
        path.get(self.top..).unwrap_or(path).trim_start_matches('/')
    }

    fn is_in_any(&self, folders: &WordSet) -> bool {
        self.below_top().rsplit('/').skip(1).any(|part| folders.contains(&part.to_lowercase()))
    }

    /// Whether its name or folder says that it is no article, though it lies among them.
    pub fn is_part_of_site(&self) -> bool {
        self.is_in_any(&SITE_FOLDERS) || !self.is_index() && SITE_FILES.contains(&self.stem().to_lowercase())
    }
}

impl Listing {
    pub fn of(snapshot: &Snapshot, settings: &Settings, problems: &mut Problems) -> Self {
        let (articles, mut listing) = (&settings.articles, Self::default());
        for folder in &articles.folders {
            listing.add(snapshot, folder, None, problems);
        }
        let is_listed =
            |root: &RepoPath| articles.folders.iter().any(|folder| root == folder || root.is_inside(folder));
        let outputs = settings.trackers().map(|(_, tracker)| &tracker.outputs);
        for globs in [&articles.outward, &articles.include].into_iter().chain(outputs) {
            for root in globs.roots().filter(|root| !is_listed(root)).collect::<BTreeSet<_>>() {
                listing.add(snapshot, &root, Some(globs), problems);
            }
        }
        listing.gaps.retain(|Gap { path, .. }| {
            let is_excluded = articles.exclude.matches(path) || articles.exclude.matches(&path.child("any.md"));
            let by_default = articles.outward.is_empty() && is_listed(path);
            !is_excluded
                && (by_default || articles.outward.may_match_below(path) || articles.include.may_match_below(path))
        });
        let is_declared = |file: &File| settings.trackers().any(|(_, tracker)| file.matches(&tracker.outputs));
        listing.files.retain(|file| {
            file.kind != Kind::Data || is_declared(file) || last_date_in(file.path.file_name()).is_some()
        });
        listing.drop_repeats();
        // A folder may hold years of articles, and is walked on one thread.
        listing.files.par_iter_mut().for_each(File::read_date);
        listing
    }

    fn add(&mut self, snapshot: &Snapshot, top: &RepoPath, only: Option<&Globs>, problems: &mut Problems) {
        let gaps = snapshot.walk(top, &mut |folder, reached, name| {
            let Some(kind) = kind_of(name) else { return };
            let linked_path = (folder != reached).then(|| reached.child(name));
            let file = File {
                path: folder.child(name),
                linked_path,
                top: top.as_str().len(),
                kind,
                date_in_name: None,
                date_start: 0,
            };
            if only.is_none_or(|globs| file.matches(globs)) && !(kind.is_other_prose() && file.is_part_of_site()) {
                self.files.push(file);
            }
        });
        self.gaps.extend(problems.keep(gaps).into_iter().flatten());
    }

    /// Drops a file that was reached twice, and what only accompanies a Markdown article: a rendered copy, or an
    /// attachment in its folder. A README that is alone in a subfolder is that folder's article.
    fn drop_repeats(&mut self) {
        self.files.par_sort_by(|a, b| a.path.cmp(&b.path));
        self.files.dedup_by(|later, first| {
            let is_same = later.path == first.path;
            if is_same && first.linked_path.is_none() && later.linked_path.is_some() {
                std::mem::swap(first, later);
            }
            is_same
        });
        if self.files.iter().all(|file| file.kind == Kind::Markdown) {
            return;
        }
        let markdown = || self.files.iter().filter(|file| matches!(file.kind, Kind::Markdown | Kind::Readme));
        let mut folders: BTreeMap<RepoPath, (usize, bool)> = BTreeMap::new();
        for file in markdown() {
            let (count, has_index) = folders.entry(file.path.folder()).or_default();
            (*count, *has_index) = (*count + 1, file.is_index());
        }
        let stems: FxHashSet<String> =
            markdown().filter(|file| !file.is_index()).map(|file| file.stem().to_owned()).collect();
        self.files.retain_mut(|file| {
            let is_one_articles = file.kind != Kind::Markdown && folders.get(&file.path.folder()) == Some(&(1, true));
            if file.kind == Kind::Readme && is_one_articles {
                file.kind = Kind::Markdown;
            }
            !file.kind.is_other_prose() || !(is_one_articles || stems.contains(file.stem()))
        });
    }
}

fn stem_of(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn kind_of(name: &str) -> Option<Kind> {
    match (markdown_stem(name), name.rsplit_once('.')) {
        (Some(stem), _) if stem.eq_ignore_ascii_case("readme") => Some(Kind::Readme),
        (Some(_), _) => Some(Kind::Markdown),
        (None, Some((_, extension))) => {
            let kinds = [(&PLAIN_TEXT, Kind::PlainText), (&DATA, Kind::Data), (&OTHER_FORMATS, Kind::OtherFormat)];
            kinds.into_iter().find(|(known, _)| known.contains(&extension.to_lowercase())).map(|(_, kind)| kind)
        }
        (None, None) => last_date_in(name).map(|_| Kind::OtherFormat),
    }
}
