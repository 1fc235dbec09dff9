//! What opening an article shows: that it is a draft, or that we cannot be sure of its text.

use super::files::{File, Kind};
use super::front::is_draft;
use crate::formats::text::decode_exact;
use crate::problem::Problem;
use crate::repo::{Snapshot, text_of};

pub const OR_EXCLUDE: &str = "or list it under `articles.exclude` in the settings";

pub enum Inside {
    Text,
    Draft,
    NotUnderstood(Problem),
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
            "this looks like an article, but only Markdown is read",
            "keep a copy as `.md` beside it",
        );
    }
    let read = |bytes: Vec<u8>| match decode_exact(&file.path, &bytes) {
        Ok(text) => Ok((None, text)),
        Err(flaw) => Ok((Some(flaw), text_of(&file.path, bytes)?)),
    };
    match snapshot.content_bytes(&file.path).and_then(read) {
        Ok((_, text)) if is_draft(&text) => Inside::Draft,
        Ok((None, _)) => Inside::Text,
        Ok((Some(flaw), _)) => {
            let remedy = format!("save it as UTF-8, {OR_EXCLUDE}");
            let warning = Problem::warning(format!("{}, so it may be misread", flaw.cause), remedy);
            Inside::NotUnderstood(Problem { line: flaw.line, ..warning.in_file(&file.path) })
        }
        Err(problem) => Inside::NotUnderstood(problem),
    }
}
