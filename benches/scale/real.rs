//! A real repository's articles and logs, repeated to make a longer history.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use chrono::{Days, NaiveDate, TimeDelta};
use regex::{Captures, Regex};

use crate::generate::{Generated, KEYWORDS, Shape, TODAY, TRACKER_FILE, tracker, tracker_file, write};

/// Keywords that are added start at this rank among the words of the text, as generated ones do.
const MIDDLING_RANK: usize = 2000;

/// `source` has `articles`, `memory/logs` and a tracker file. Its trackers and their keywords are filled up to `shape`.
pub fn repeated(source: &Path, root: &Path, shape: Shape) -> Result<Generated> {
    let date = Regex::new(r"20\d\d-\d\d-\d\d")?;
    let mut dated = Vec::new();
    for folder in ["articles", "memory/logs"] {
        for name in names_in(&source.join(folder))? {
            let Some(day) = date.find(&name).and_then(|day| day.as_str().parse::<NaiveDate>().ok()) else { continue };
            dated.push((day, format!("{folder}/{name}"), fs::read_to_string(source.join(folder).join(name))?));
        }
    }
    let days = || dated.iter().map(|(day, ..)| *day);
    let (first, last) = days().min().zip(days().max()).context("there is no dated article or log")?;
    let trackers = trackers(source, dated.iter().map(|(.., text)| text.as_str()), shape.trackers)?;
    let keywords = trackers.iter().map(|(_, keywords)| keywords.clone()).collect();
    let mut made = Generated { root: root.to_owned(), keywords, files: Vec::new(), bytes: 0 };
    for copy in 0..i32::try_from(shape.history)? {
        let shift = TODAY - last - (last - first + TimeDelta::days(1)) * copy;
        let moved = |day: &Captures| day[0].parse().map_or(day[0].to_owned(), |it: NaiveDate| (it + shift).to_string());
        for (day, path, text) in &dated {
            let path = date.replace_all(path, moved);
            write(root, &path, &date.replace_all(text, moved))?;
            made.files.push((*day + shift, path.into_owned()));
            made.bytes += text.len();
        }
    }
    let skills = names_in(&source.join("skills")).unwrap_or_default();
    for path in skills.iter().map(|name| format!("skills/{name}/SKILL.md")).chain(["aeon.yml".to_owned()]) {
        if let Ok(text) = fs::read_to_string(source.join(&path)) {
            write(root, &path, &text)?;
        }
    }
    let start = made.files.iter().map(|(day, _)| *day).fold(TODAY, NaiveDate::min);
    write(root, TRACKER_FILE, &tracker_file(trackers, start, TODAY + Days::new(28)))?;
    Ok(made)
}

fn names_in(folder: &Path) -> Result<Vec<String>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?;
    Ok(entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect())
}

fn trackers<'a>(
    source: &Path,
    texts: impl Iterator<Item = &'a str>,
    count: usize,
) -> Result<Vec<(String, Vec<String>)>> {
    let file = fs::read_to_string(source.join(TRACKER_FILE)).context("cannot read the tracker file")?;
    let map = file.split_once("```yaml").and_then(|(_, rest)| rest.split("```").next()).context("no Keyword Map")?;
    let own: BTreeMap<String, Vec<String>> = serde_yaml::from_str(map)?;
    let mut uses: BTreeMap<String, usize> = BTreeMap::new();
    for word in texts.flat_map(|text| text.split(|c: char| !c.is_ascii_alphabetic())).filter(|word| word.len() > 3) {
        *uses.entry(word.to_lowercase()).or_default() += 1;
    }
    let mut ranked = Vec::from_iter(uses);
    ranked.sort_by_key(|(_, uses)| std::cmp::Reverse(*uses));
    let mut words = ranked.into_iter().skip(MIDDLING_RANK).step_by(5).map(|(word, _)| word);
    let mut all: Vec<_> = own.into_iter().chain((0..).map(|number| (tracker(number), vec![]))).take(count).collect();
    for (_, keywords) in &mut all {
        keywords.extend(words.by_ref().take(KEYWORDS.saturating_sub(keywords.len())));
    }
    Ok(all)
}
