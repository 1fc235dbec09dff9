//! The hash of a source's front matter, which its lock holds. Every run fails if the two differ.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::formats::limits::Limit;
use crate::formats::path::RepoPath;
use crate::formats::text::{pattern, split_lines};
use crate::repo::Snapshot;

static STORED: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?m)^#.*frontmatter[_-]hash"?: *"?([0-9a-f]{64})"#));
static EXPRESSION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)\$\{\{.*?\}\}"));
static RUNTIME_IMPORT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\{\{#(?:runtime-)?import\??[ \t:]+([^{}]+?)\s*\}\}"));

/// Where versions of gh-aw differ. The lock's own hash shows which one compiled it.
#[derive(Clone, Copy)]
pub struct Method {
    /// A nested import whose path has a folder is found from the workflow's folder, not from its importer's.
    imports_from_the_top: bool,
    covers_imported_expressions: bool,
}

impl Method {
    pub fn all() -> impl Iterator<Item = Self> {
        let both = [(false, false), (true, false), (true, true), (false, true)].into_iter();
        both.map(|(imports_from_the_top, covers_imported_expressions)| Self {
            imports_from_the_top,
            covers_imported_expressions,
        })
    }

    pub fn hash(self, snapshot: &Snapshot, path: &RepoPath, source: &str) -> String {
        let source = source.replace("\r\n", "\n");
        let (head, body) = split(&source);
        let mut imports =
            Imports { snapshot, method: self, top: path.folder(), seen: BTreeSet::new(), found: Vec::new() };
        imports.follow(head, &path.folder());
        let mut hashed: BTreeMap<&str, Value> = BTreeMap::from([("frontmatter-text", json!(head.trim()))]);
        if !imports.found.is_empty() {
            let (mut names, mut heads): (Vec<&str>, Vec<&str>) =
                imports.found.iter().map(|(name, text)| (name.as_str(), split(text).0.trim())).unzip();
            names.sort_unstable();
            heads.sort_unstable();
            hashed.extend([("imports", json!(names)), ("imported-frontmatters", json!(heads.join("\n---\n")))]);
        }
        let mut expressions: BTreeSet<String> =
            expressions_in(body).filter(|text| text.contains("env.") || text.contains("vars.")).collect();
        if self.covers_imported_expressions {
            expressions.extend(imports.expressions(body));
        }
        if head.lines().any(|line| line.strip_prefix("inlined-imports:").is_some_and(|value| value.trim() == "true")) {
            hashed.insert("body-text", json!(body.trim()));
        } else if !expressions.is_empty() {
            hashed.insert("template-expressions", json!(expressions));
        }
        format!("{:x}", Sha256::digest(json!(hashed).to_string()))
    }
}

/// The files that a source imports, one after another.
pub fn imported(snapshot: &Snapshot, path: &RepoPath, source: &str) -> String {
    let method = Method { imports_from_the_top: false, covers_imported_expressions: false };
    let mut imports = Imports { snapshot, method, top: path.folder(), seen: BTreeSet::new(), found: Vec::new() };
    imports.follow(split(source).0, &path.folder());
    imports.found.into_iter().map(|(_, text)| text + "\n").collect()
}

pub fn stored(lock: &str) -> Option<&str> {
    Some(STORED.captures(lock)?.get(1)?.as_str())
}

/// The front matter and the body, as gh-aw parts them.
pub fn split(source: &str) -> (&str, &str) {
    let mut lines = split_lines(source);
    let mut parted = || {
        lines.next().filter(|(_, line)| line.trim() == "---")?;
        let (start, _) = split_lines(source).nth(1)?;
        let (end, _) = lines.find(|(_, line)| line.trim() == "---")?;
        Some((&source[start..end], lines.next().map_or("", |(at, _)| &source[at..])))
    };
    parted().unwrap_or(("", source))
}

fn expressions_in(text: &str) -> impl Iterator<Item = String> {
    EXPRESSION.find_iter(text).map(|found| found.as_str().to_owned())
}

struct Imports<'a> {
    snapshot: &'a Snapshot,
    method: Method,
    top: RepoPath,
    seen: BTreeSet<RepoPath>,
    /// Each as it was named, with its text.
    found: Vec<(String, String)>,
}

impl Imports<'_> {
    fn follow(&mut self, head: &str, folder: &RepoPath) {
        for name in listed(head) {
            let is_from_top = self.method.imports_from_the_top && name.contains('/') && !name.starts_with("./");
            let Ok(path) = if is_from_top { &self.top } else { folder }.join(name) else { continue };
            let Some(text) = self.read_once(&path) else { continue };
            self.follow(split(&text).0, &path.folder());
            self.found.push((name.to_owned(), text));
        }
    }

    /// Those in the imports' bodies, and in the files that any body includes when it runs.
    fn expressions(&mut self, body: &str) -> BTreeSet<String> {
        let mut bodies: Vec<String> = self.found.iter().map(|(_, text)| split(text).1.to_owned()).collect();
        let mut found: BTreeSet<String> = bodies.iter().flat_map(|body| expressions_in(body)).collect();
        bodies.push(body.to_owned());
        while let Some(body) = bodies.pop() {
            for (_, [name]) in RUNTIME_IMPORT.captures_iter(&body).map(|found| found.extract()) {
                let places = [RepoPath::default(), self.top.folder(), self.top.clone()];
                let mut paths = places.iter().filter_map(|folder| folder.join(name).ok());
                let path = paths.find(|path| path.as_str().starts_with('.') && self.snapshot.exists(path));
                let Some(text) = path.and_then(|path| self.read_once(&path)) else { continue };
                found.extend(expressions_in(split(&text).1));
                bodies.push(split(&text).1.to_owned());
            }
        }
        found
    }

    /// gh-aw leaves out an import that is no file here.
    fn read_once(&mut self, path: &RepoPath) -> Option<String> {
        let text = self.seen.insert(path.clone()).then(|| self.snapshot.text(path, Limit::State))?;
        Some(text.ok()??.replace("\r\n", "\n"))
    }
}

/// The items under `imports:`, sorted.
fn listed(head: &str) -> BTreeSet<&str> {
    let margin = |line: &str| line.len() - line.trim_start().len();
    let mut lines = head.lines().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    let Some(key) = lines.find(|line| line.trim_start().starts_with("imports:")) else { return BTreeSet::new() };
    let items = lines.take_while(|line| margin(line) > margin(key)).filter_map(|line| line.trim().strip_prefix('-'));
    let paths = items.map(|item| item.trim().trim_start_matches("uses:").trim_start_matches("path:"));
    paths.map(|path| path.trim().trim_matches(['"', '\''])).filter(|path| !path.is_empty()).collect()
}
