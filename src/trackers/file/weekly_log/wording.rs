//! The words of an entry, written and read back.

use crate::formats::markdown::{Item, escape};
use crate::formats::name::JobName;
use crate::formats::text::list;
use crate::ledger::{ArticleRef, LoggedCitation, LoggedWeek, Status};

/// From the tracker file's folder to the repository's root.
const TO_ROOT: &str = "../../";
const LINE_ANCHOR: &str = "?plain=1#L";
const NOTE_OPEN: &str = "<!-- signal-verdict:";

pub fn summary(entry: &LoggedWeek) -> String {
    let LoggedWeek { date, cited, uncited, articles_scanned, .. } = entry;
    let (count, total) = (cited.len(), cited.len() + uncited.len());
    let [cited, uncited] = [cited, uncited].map(|names| list(&Vec::from_iter(names)));
    format!(
        "{date}: [{count}/{total} cited] — cited: [{cited}] | uncited: [{uncited}] | articles scanned: {articles_scanned}"
    )
}

/// The `m` of `[n/m cited]`.
pub fn total_in(summary: &str) -> Option<usize> {
    let (_, total) = summary.split_once("cited]")?.0.rsplit_once('/')?;
    total.trim().parse().ok()
}

pub fn names(typed: &str) -> Vec<JobName> {
    let listed = typed.split(['|', ']']).next().unwrap_or_default().split([',', ';', '[']);
    let listed = listed.flat_map(|names| names.split(" and ")).map(str::trim);
    listed.filter(|name| *name != "none").filter_map(|name| name.split(" (").next()?.parse().ok()).collect()
}

/// What one of our nested bullets says.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Bullet {
    Citation { name: JobName, article: ArticleRef, line: usize, excerpt: String },
    Change { name: JobName, from: Status, to: Status },
}

impl Bullet {
    pub fn all_of(entry: &LoggedWeek) -> impl Iterator<Item = Self> {
        let citations = entry.cited.iter().filter_map(|name| {
            let LoggedCitation { article, line, excerpt, .. } = entry.citations.get(name)?.clone();
            Some(Self::Citation { name: name.clone(), article, line, excerpt })
        });
        citations.chain(entry.changes.iter().map(|(name, &(from, to))| Self::Change { name: name.clone(), from, to }))
    }

    /// `None` for somebody else's. A remark after an excerpt is read as part of it.
    pub fn read(item: &Item) -> Option<Self> {
        let (name, rest) = item.text.split_once(": ")?;
        let name: JobName = name.parse().ok()?;
        if let Some((article, line)) =
            item.links.first().and_then(|link| link.strip_prefix(TO_ROOT)?.split_once(LINE_ANCHOR))
        {
            let (article, line) = (ArticleRef(article.to_owned()), line.parse().ok()?);
            let excerpt = rest.strip_prefix(&label(&article, line))?.trim_start_matches([' ', '—']).to_owned();
            return Some(Self::Citation { name, article, line, excerpt });
        }
        let (from, to) = rest.split_once(" → ")?;
        let to = to.split(|c: char| !c.is_alphabetic()).next()?;
        Some(Self::Change { name, from: Status::from_word(from)?, to: Status::from_word(to)? })
    }

    pub fn add_to(self, entry: &mut LoggedWeek) {
        match self {
            Self::Citation { name, article, line, excerpt } => {
                entry.citations.insert(name, LoggedCitation { article, line, excerpt, date: None });
            }
            Self::Change { name, from, to } => drop(entry.changes.insert(name, (from, to))),
        }
    }

    pub fn text(&self) -> String {
        match self {
            Self::Citation { name, article, line, excerpt } => {
                let (label, excerpt) = (escape::text(&label(article, *line)), escape::text(excerpt));
                format!("{name}: [{label}]({TO_ROOT}{}{LINE_ANCHOR}{line}) — {excerpt}", article.0)
            }
            Self::Change { name, from, to } => format!("{name}: {from} → {to}"),
        }
    }
}

fn label(article: &ArticleRef, line: usize) -> String {
    format!("{}:{line}", article.file_name())
}

/// The comment that holds what only the next run needs to know.
pub fn note(entry: &LoggedWeek) -> Option<String> {
    let from = entry.from.iter().map(|date| format!(" from={date}"));
    let dated = entry.citations.iter().filter_map(|(name, citation)| Some(format!(" dated={name}@{}", citation.date?)));
    let fields: String = from.chain(dated).chain(entry.seen.iter().map(|it| format!(" seen={}", it.0))).collect();
    (!fields.is_empty()).then(|| format!("{NOTE_OPEN}{fields} -->"))
}

/// Takes in `line` if it is our comment.
pub fn read_note(line: &str, entry: &mut LoggedWeek) -> Option<()> {
    let note = line.trim().strip_prefix(NOTE_OPEN)?.strip_suffix("-->")?;
    for (key, value) in note.split_whitespace().filter_map(|field| field.split_once('=')) {
        match (key, value.split_once('@')) {
            ("from", _) => entry.from = value.parse().ok(),
            ("seen", _) => drop(entry.seen.insert(ArticleRef(value.to_owned()))),
            ("dated", Some((name, date))) => {
                entry.citations.get_mut(name).into_iter().for_each(|citation| citation.date = date.parse().ok());
            }
            _ => {}
        }
    }
    Some(())
}
