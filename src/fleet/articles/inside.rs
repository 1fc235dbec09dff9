//! What opening an article shows: its text, that it is a draft, or that we cannot be sure of it.

use std::sync::{Arc, LazyLock};

use regex::{Captures, Regex};

use super::files::{File, Kind};
use super::front::is_draft;
use crate::formats::path::RepoPath;
use crate::formats::text::decode_exact;
use crate::formats::text::pattern;
use crate::problem::Problem;
use crate::repo::{Snapshot, text_of};

pub const OR_EXCLUDE: &str = "or list it under `articles.exclude` in the settings";

pub enum Inside {
    Text,
    Draft,
    NotUnderstood(Problem),
}

/// The text of a file that is not Markdown, made to read as it was meant. Each line stays one line.
pub fn legible(path: &RepoPath, text: String) -> String {
    static ESCAPED: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?:\\u[0-9a-fA-F]{4})+|\\."#));
    static CELL_END: LazyLock<Regex> = LazyLock::new(|| pattern(r#"("[^"]*")|,"#));
    let unescaped = |found: &Captures| {
        let typed: String = serde_json::from_str(&format!("\"{}\"", &found[0])).unwrap_or_default();
        typed.replace(char::is_control, " ")
    };
    match path.file_name().rsplit_once('.').unwrap_or_default().1.to_ascii_lowercase().as_str() {
        // An indented paragraph would be taken for code.
        "txt" | "text" => text.split_inclusive('\n').map(|line| line.trim_start_matches([' ', '\t'])).collect(),
        "json" | "jsonl" | "ndjson" => ESCAPED.replace_all(&text, unescaped).into_owned(),
        // Two cells such as `12,340` would be one figure.
        "csv" => {
            CELL_END.replace_all(&text, |it: &Captures| it.get(1).map_or(" | ", |it| it.as_str()).to_owned()).into()
        }
        _ => text,
    }
}

pub fn look_inside(snapshot: &Snapshot, file: &File) -> Inside {
    let not_understood = |cause: &str, remedy: &str| {
        Inside::NotUnderstood(Problem::warning(cause, format!("{remedy}, {OR_EXCLUDE}")).in_file(&file.path))
    };
    if file.is_in_draft_folder() {
        return Inside::Draft;
    }
    if file.kind == Kind::OtherFormat {
        return not_understood(
            "this looks like an article, but only Markdown and plain text are read",
            "keep a copy as `.md` beside it",
        );
    }
    let read = |bytes: Arc<Vec<u8>>| match decode_exact(&file.path, &bytes) {
        Ok(text) => Ok((None, is_draft(&text))),
        Err(flaw) => Ok((Some(flaw), is_draft(&text_of(&file.path, &bytes)?))),
    };
    match snapshot.content_bytes(&file.path).and_then(read) {
        Ok((_, true)) => Inside::Draft,
        Ok((None, _)) => Inside::Text,
        Ok((Some(flaw), _)) => {
            let remedy = format!("save it as UTF-8, {OR_EXCLUDE}");
            let warning = Problem::warning(format!("{}, so it may be misread", flaw.cause), remedy);
            Inside::NotUnderstood(Problem { line: flaw.line, ..warning.in_file(&file.path) })
        }
        Err(problem) => Inside::NotUnderstood(problem),
    }
}
