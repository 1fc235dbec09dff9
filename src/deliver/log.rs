//! Our section in a log that agents append to all day.

use std::ops::Range;

use crate::change::{FileEdit, LogSection};
use crate::formats::date::Date;
use crate::formats::limits::Limit;
use crate::formats::markdown::Splices;
use crate::formats::path::RepoPath;
use crate::formats::text::{Document, split_lines};
use crate::problem::Problem;
use crate::repo::Snapshot;

pub fn daily_name(today: Date) -> String {
    format!("{today}.md")
}

/// A log that no agent appends to, so that it can wait in a pull request without a conflict.
pub fn own_name(today: Date, check: &str) -> String {
    format!("{today}-{check}.md")
}

pub fn edit(snapshot: &Snapshot, name: &str, section: &LogSection) -> Result<FileEdit, Problem> {
    let path = &RepoPath::fixed(section.folder).child(name);
    let bytes = snapshot.bytes(path, Limit::State)?.unwrap_or_default();
    if let Ok(log) = Document::decode(path.clone(), &bytes) {
        return Ok((&with_section(&log, section)).into());
    }
    // A torn character in an agent's line must not stop the run: edit only the valid text after it.
    let valid = bytes.utf8_chunks().last().filter(|chunk| chunk.invalid().is_empty()).map_or("", |chunk| chunk.valid());
    let tail = with_section(&Document::new(path.clone(), format!(".{valid}")), section);
    Ok(FileEdit {
        path: path.clone(),
        bytes: [&bytes[..bytes.len() - valid.len()], &tail.text().as_bytes()[1..]].concat(),
    })
}

fn with_section(log: &Document, section: &LogSection) -> Document {
    let heading = format!("## {}", section.title);
    let text = section.bullets.iter().fold(format!("{heading}\n"), |text, bullet| text + "- " + bullet + "\n");
    let mut splices = Splices::new(log);
    match earlier_section(log.text(), &heading, section.title) {
        Some(span) if split_lines(&log.text()[span.clone()]).map(|(_, line)| line).eq(text.lines()) => {}
        Some(span) => splices.replace(span, text.trim_end()),
        None => splices.insert_block(log.text().len(), &text),
    }
    splices.apply()
}

/// The last section under `heading` that we wrote: labelled bullets, then markers such as
/// `SIGNAL_VERDICT_OK`. A line that someone added after them is not part of it.
fn earlier_section(log: &str, heading: &str, title: &str) -> Option<Range<usize>> {
    let marker = format!("- {}_", title.to_uppercase().replace(' ', "_"));
    let (start, _) = split_lines(log).filter(|(_, line)| line.trim_end() == heading).last()?;
    let after_labels = split_lines(&log[start..]).skip(1).skip_while(|(_, line)| line.starts_with("- **"));
    let (at, line) = after_labels.take_while(|(_, line)| line.starts_with(&marker)).last()?;
    Some(start..start + at + line.len())
}
