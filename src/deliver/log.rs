//! Our section in a log that agents append to all day.

use crate::change::{FileEdit, LogSection};
use crate::formats::date::Date;
use crate::formats::limits::Limit;
use crate::formats::markdown::{LoggedBullet, LoggedSection, Splices, plain_text};
use crate::formats::path::RepoPath;
use crate::formats::secret::redact;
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
    let bullets = section.bullets.iter().map(|bullet| redact(bullet).into_owned()).collect();
    let section = &LogSection { bullets, ..*section };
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
    let mut splices = Splices::new(log);
    match LoggedSection::find(log.text(), section.title) {
        Some(earlier) => update(log.text(), &earlier, &section.bullets, &mut splices),
        None => {
            let bullets: String = section.bullets.iter().map(|bullet| format!("- {bullet}\n")).collect();
            splices.insert_block(log.text().len(), &format!("## {}\n{bullets}", section.title));
        }
    }
    splices.apply()
}

/// Changes only the bullets that now say something else. Their formatting, and other people's lines, stay.
fn update(log: &str, earlier: &LoggedSection, bullets: &[String], splices: &mut Splices<'_>) {
    let mut unmatched: Vec<&LoggedBullet> = earlier.bullets.iter().collect();
    let Some(first_marker) = earlier.bullets.iter().find(|typed| typed.is_marker) else { return };
    let list_marker = &log[first_marker.lines.start..first_marker.words.start];
    let mut insert_at = first_marker.lines.start;
    for bullet in bullets {
        let text = plain_text(bullet);
        let Some(index) = unmatched.iter().position(|typed| label(&typed.text) == label(&text)) else {
            splices.insert_lines(insert_at, &format!("{list_marker}{bullet}\n"));
            continue;
        };
        let typed = unmatched.remove(index);
        if !says_the_same(&typed.text, &text) {
            let ours = length_before_remark(&log[typed.words.clone()], bullet);
            splices.replace(typed.words.start..typed.words.start + ours, bullet);
        }
        insert_at = insert_at.max(typed.end);
    }
    // Other skills look for markers, so one that no longer holds must go.
    for stale in unmatched.into_iter().filter(|typed| typed.is_marker) {
        let ours = length_before_remark(&log[stale.words.clone()], "");
        if ours == stale.words.len() && stale.end == stale.lines.end {
            splices.remove(stale.lines.clone());
        } else {
            splices.replace(stale.words.start..stale.words.start + ours, "(no longer holds)");
        }
    }
}

/// `Articles scanned` of `Articles scanned: 2`, and a marker's own word.
fn label(text: &str) -> &str {
    let before_colon = text.split(':').next().unwrap_or_default();
    before_colon.split([' ', '.', ',']).next().filter(|word| word.contains('_')).unwrap_or(before_colon)
}

/// A remark may follow, and a list may be in another order.
fn says_the_same(typed: &str, ours: &str) -> bool {
    fn parts(text: &str) -> Vec<&str> {
        let mut parts: Vec<&str> = text.split([':', ',', '—']).map(str::trim).collect();
        parts.sort_unstable();
        parts
    }
    let is_remark = |rest: &str| rest.is_empty() || rest.starts_with([' ', '.', ';']);
    typed.strip_prefix(ours).is_some_and(is_remark) || parts(typed) == parts(ours)
}

/// Where a person's words start: at a line that is not indented, or at a separator that `ours` does not have.
fn length_before_remark(typed: &str, ours: &str) -> usize {
    let separators = [" —", " –", " - ", " -- ", " (", " #", " <", " ←"];
    let surplus = separators.into_iter().filter_map(|mark| typed.match_indices(mark).nth(ours.matches(mark).count()));
    let unindented = split_lines(typed).skip(1).find(|(_, line)| !line.starts_with([' ', '\t']));
    let end = surplus.map(|(at, _)| at).chain(unindented.map(|(at, _)| at)).min().unwrap_or(typed.len());
    typed[..end].trim_end().len()
}
