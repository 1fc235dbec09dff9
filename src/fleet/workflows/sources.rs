//! The files of a program that no command names: those that a script imports, and those that are compiled.

use std::sync::LazyLock;

use regex::Regex;

use crate::formats::path::RepoPath;
use crate::formats::text::pattern;

static PYTHON_IMPORT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m-u)^ *(?:from +([\w.]+) +import +(\w*)|import +([\w.]+))"));
static JS_IMPORT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?-u)\b(?:from|require\(|import\(?) *["'](\.\.?/[\w./-]+?)(?:\.js)?["']"#));
static COMPILER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"(?-u)\b(?:(?<tool>dotnet|cargo) run\b(?:[ -~]*?--(?:project|manifest-path)[ =]["']?(?<project>[\w./-]+))?"#,
        r"|go run(?: +-[!-~]+(?: +\w+)??)* +(?<package>\.[\w./-]*|[\w/-]+\.go))",
    ))
});

/// For each module that a script imports, the files that it may be.
pub fn imports(script: &RepoPath, text: &str) -> Vec<Vec<String>> {
    let python = |found: regex::Captures<'_>| {
        let module = found.get(1).or(found.get(3)).map_or("", |module| module.as_str());
        let named = module.trim_start_matches('.');
        let path = "../".repeat((module.len() - named.len()).saturating_sub(1)) + &named.replace('.', "/");
        let path = if named.is_empty() { format!("{path}.") } else { path };
        let member = found.get(2).map(|member| format!("{path}/{}.py", member.as_str()));
        let own = [format!("{path}.py"), format!("src/{path}.py"), format!("{path}/__init__.py")];
        member.into_iter().chain(own).collect()
    };
    let js = |found: regex::Captures<'_>| {
        [".ts", ".js", "/index.ts", "/index.js", ""].map(|ending| format!("{}{ending}", &found[1])).to_vec()
    };
    match script.file_name().rsplit('.').next() {
        Some("py") => PYTHON_IMPORT.captures_iter(text).map(python).collect(),
        Some("js" | "mjs" | "cjs" | "ts" | "mts") => JS_IMPORT.captures_iter(text).map(js).collect(),
        _ => Vec::new(),
    }
}

/// For each program that `commands` compile and run in `folder`, where its sources are and how their names end.
pub fn compiled(commands: &str, folder: &RepoPath) -> impl Iterator<Item = (RepoPath, &'static str)> {
    COMPILER.captures_iter(commands).filter_map(move |found| {
        let named = found.name("project").or(found.name("package"));
        let named = named.map_or(Ok(folder.clone()), |project| folder.join(project.as_str())).ok()?;
        let is_file = ["proj", ".toml", ".go"].iter().any(|ending| named.file_name().ends_with(ending));
        let project = if is_file { named.folder() } else { named };
        Some(match found.name("tool").map(|tool| tool.as_str()) {
            Some("dotnet") => (project, ".cs"),
            Some(_) => (project.child("src"), ".rs"),
            None => (project, ".go"),
        })
    })
}
