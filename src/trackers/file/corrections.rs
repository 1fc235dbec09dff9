//! Corrections: lines such as `- port-watch: reject articles/essay-2026-04-08.md`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::doubts::Doubts;
use super::source::{PATH, Part, Source};
use super::table::Table;
use crate::formats::markdown::{Block, BlockKind, Item, plain_text};
use crate::formats::name::JobName;
use crate::formats::text::{did_you_mean, nearest, pattern, shorten};
use crate::problem::Problem;
use crate::usage::corrections::{Act, Correction};

const FORM: &str = "write `- TRACKER: credit ARTICLE` or `- TRACKER: reject ARTICLE`, with one article's path";

static CORRECTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)^\W*(?<name>[\w.\- ]+?)\W+(?:(?<credit>credit)|reject)(?:s|ed)?\b[\s:|]*(?<rest>.*)$")
});
static ARTICLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"^["'“‘<(]?(?<path>.+?\.[A-Za-z]{2,8})(?:\?plain=1)?(?:(?::|#L)(?<line>\d+))?(?<after>$|[^\w/.-].*|\.$|\. .*)"#,
    )
});

/// A line's number, its words, and where its last link leads.
type Line<'a> = (usize, String, Option<&'a str>);

pub fn read(source: &Source, table: &Table, doubts: &mut Doubts<'_>) -> Vec<Correction> {
    let blocks = source.sections(Part::Corrections).flat_map(|section| section.blocks);
    let lines = blocks.flat_map(|block| lines_of(source, block));
    let typed: Vec<_> = lines.filter_map(|(line, text, link)| read_line(line, &text, link, table, doubts)).collect();
    // Of two lines on one article, the later holds.
    let latest: BTreeMap<_, _> = typed.iter().map(|it| ((&it.tracker, &it.article), it.line)).collect();
    typed.iter().filter(|it| latest[&(&it.tracker, &it.article)] == it.line).cloned().collect()
}

fn lines_of<'a>(source: &'a Source, block: &'a Block) -> Vec<Line<'a>> {
    let mut lines = Vec::new();
    match &block.kind {
        BlockKind::List(items) => add_items(items, &mut lines),
        BlockKind::Heading { .. } => {}
        _ => lines.extend(source.visible_lines(block).map(|(line, text)| (line, plain_text(text), None))),
    }
    lines
}

fn add_items<'a>(items: &'a [Item], lines: &mut Vec<Line<'a>>) {
    for item in items {
        lines.push((item.line, item.text.clone(), item.links.last().map(String::as_str)));
        add_items(&item.children, lines);
    }
}

/// `None` also for somebody's note, which names neither a tracker first nor an act and an article.
fn read_line(
    line: usize,
    text: &str,
    link: Option<&str>,
    table: &Table,
    doubts: &mut Doubts<'_>,
) -> Option<Correction> {
    if text.starts_with("~~") {
        return None;
    }
    let unread = |cause: String, remedy: String| Problem::warning(cause, remedy).at(PATH, line);
    let parts = CORRECTION.captures(text);
    let typed = parts.as_ref().and_then(|parts| {
        let (article, article_line) = article_in(&parts["rest"], link)?;
        let act = if parts.name("credit").is_some() { Act::Credit } else { Act::Reject };
        let tracker = parts["name"].parse::<JobName>().ok()?;
        Some(Correction { tracker, act, article, article_line, file: PATH, line })
    });
    let Some(correction) = typed else {
        let name = text.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).find_map(|word| {
            word.parse().ok().filter(|name| table.has(name) && (text.contains(".md") || text.starts_with(word)))
        })?;
        doubts
            .add(&name, unread(format!("`{}` is not understood as a correction", shorten(text, 60)), FORM.to_owned()));
        return None;
    };
    let Some(row) = table.row(&correction.tracker) else {
        let meant = nearest(correction.tracker.as_str(), table.rows.iter().map(|row| row.name.as_str()));
        let cause = format!("`{}` has a correction but no row in the table", correction.tracker);
        let problem = unread(cause, did_you_mean(meant, "delete this line"));
        doubts.add(&meant.and_then(|name| name.parse().ok()).unwrap_or(correction.tracker), problem);
        return None;
    };
    if correction.act == Act::Credit && correction.date().is_some_and(|date| Some(date) < row.first_run) {
        let cause = format!("this article is older than the First Run of `{}`, so it cannot count", row.name);
        doubts.add(&row.name, unread(cause, "correct the First Run, or delete this line".to_owned()));
    }
    Some(correction)
}

/// The one article that `rest` starts with, and the line in it. A link's target is surer than its label.
fn article_in(rest: &str, link: Option<&str>) -> Option<(String, Option<usize>)> {
    let parts =
        link.and_then(|link| ARTICLE.captures(from_root(link))).or_else(|| ARTICLE.captures(from_root(rest)))?;
    let lists_another = parts["after"].starts_with([',', ';']) || parts["after"].starts_with(" and ");
    let path = from_root(&parts["path"]).replace('\\', "/");
    (!(lists_another && parts["after"].contains(".md")))
        .then(|| (path, parts.name("line").and_then(|line| line.as_str().parse().ok())))
}

/// Without the way to the repository's root, from the tracker file or from GitHub's address for a file.
fn from_root(path: &str) -> &str {
    let in_blob = path.split_once("/blob/").and_then(|(_, rest)| rest.split_once('/'));
    in_blob.map_or(path, |(_, path)| path).trim_start_matches(['.', '/'])
}
