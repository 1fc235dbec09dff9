//! The source, the lock and the hash change together: a run fails if only the source does, and the next compile
//! undoes a change to the lock alone.

use std::sync::LazyLock;

use regex::Regex;

use super::hash::{self, Method};
use crate::fleet::ScheduleEdit;
use crate::fleet::workflows::{PAUSED, Triggers, block, paused, reschedule, resumed, schedule_block};
use crate::formats::text::{Document, pattern};
use crate::problem::Problem;
use crate::repo::Snapshot;

const BY_HAND: &str = "on: workflow_dispatch # while paused";

/// The compiler's note of the words that a cron came from.
static FRIENDLY: LazyLock<Regex> = LazyLock::new(|| pattern(r"\s*# Friendly format: [^\r\n]*"));
/// A key whose value is words on its own line, such as `schedule: daily`.
static IN_WORDS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r##"^( *)([^:\r\n]+):[ \t]*([^\s#\[{][^#\r\n]*?)([ \t]+#[^\r\n]*)?$"##));

pub fn both(
    snapshot: &Snapshot,
    source: &Document,
    lock: &Document,
    edit: &ScheduleEdit,
) -> Result<Vec<Document>, Problem> {
    let by_hand = format!("change the schedule in {} and run `gh aw compile`", source.path());
    if edit.gate == Some(true) || edit.model.is_some() {
        let what =
            edit.model.as_ref().map_or("add the gate to".to_owned(), |model| format!("name `{model}` as the model in"));
        let remedy = format!("{what} the front matter of {}, and run `gh aw compile`", source.path());
        return Err(Problem::error("only its compiler can make this change to a lock", remedy).in_file(lock.path()));
    }
    let hash_of = |method: Method, text: &str| method.hash(snapshot, source.path(), text);
    let stored = hash::stored(lock.text());
    let method = Method::all().find(|method| Some(hash_of(*method, source.text()).as_str()) == stored);
    let Some((method, stored)) = method.zip(stored) else {
        let cause =
            "this lock does not hold the hash of its source, so it is stale or from an unknown version of gh-aw";
        return Err(Problem::error(cause, by_hand).in_file(lock.path()));
    };
    let with_remedy = |problem: Problem| match problem.file {
        Some(_) => Problem { remedy: by_hand.clone(), ..problem },
        None => problem,
    };
    let (_, body) = hash::split(source.text());
    let refusal = |cause: &str| Problem::error(cause, by_hand.clone()).in_file(source.path());
    let mut new_lock = reschedule(lock, edit).map_err(with_remedy)?.text().to_owned();
    let crons_of = |lock: &str| Triggers::read(lock).map(|triggers| triggers.crons).unwrap_or_default();
    let (newline, old_crons) = (source.newline(), crons_of(lock.text()));
    let running = resumed(source.text()).or_else(|| resumed_words(source.text()));
    let is_paused = edit.enabled.map_or(running.is_some(), |enabled| !enabled);
    let mut new_source = running.unwrap_or_else(|| source.text().to_owned());
    if crons_of(&new_lock) != old_crons {
        new_lock = FRIENDLY.replace_all(&new_lock, "").into_owned();
        let old_cron = old_crons.first().map_or("", String::as_str);
        let explicit = source.with_text(with_cron(&with_schedule_key(&new_source, newline), old_cron, newline));
        let slow = ScheduleEdit { enabled: None, ..edit.clone() };
        reschedule(&explicit, &slow).map_err(with_remedy)?.text().clone_into(&mut new_source);
    }
    if is_paused {
        new_source =
            paused_words(&new_source, newline).map_or_else(|| paused(&new_source, newline), Ok).map_err(refusal)?;
    }
    if hash::split(&new_source).1 != body {
        return Err(refusal("its schedule cannot be changed without touching its prompt"));
    }
    let new_lock = new_lock.replace(stored, &hash_of(method, &new_source));
    Ok(vec![source.with_text(new_source), lock.with_text(new_lock)])
}

/// `on: daily` has no schedule of its own to comment out.
fn paused_words(source: &str, newline: &str) -> Option<String> {
    let on = block(source, 0..source.len(), "on").filter(|on| IN_WORDS.is_match(&source[on.clone()]))?;
    Some(format!("{}{BY_HAND}{newline}{PAUSED}{}", &source[..on.start], &source[on.start..]))
}

fn resumed_words(source: &str) -> Option<String> {
    let (before, after) = source.split_once(BY_HAND)?;
    Some(format!("{before}{}", after.trim_start().strip_prefix(PAUSED)?))
}

/// Spells out `on: daily`, which means a schedule and a trigger by hand.
fn with_schedule_key(source: &str, newline: &str) -> String {
    let mut text = source.to_owned();
    if let Some(on) = block(source, 0..source.len(), "on") {
        let spelled = format!("$1$2:$4{newline}$1  schedule: $3{newline}$1  workflow_dispatch:");
        text.replace_range(on.clone(), &IN_WORDS.replace(&source[on], spelled));
    }
    text
}

/// Replaces the words of `schedule: daily` with the cron that the compiler chose for them.
fn with_cron(source: &str, cron: &str, newline: &str) -> String {
    let mut text = source.to_owned();
    if let Some(schedule) = schedule_block(source) {
        let listed = format!("$1$2:$4{newline}$1  - cron: \"{cron}\"");
        text.replace_range(schedule.clone(), &IN_WORDS.replace(&source[schedule], listed));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::path::RepoPath;

    #[test]
    fn resuming_undoes_a_pause() {
        let folder = tempfile::tempdir().unwrap();
        let snapshot = Snapshot::on_disk(folder.path());
        for on in ["on:\r\n  schedule: daily", "on: daily # early"] {
            let source = Document::new(RepoPath::fixed("a.md"), format!("---\r\n{on}\r\n---\r\nGo.\r\n"));
            let hash = Method::all().next().unwrap().hash(&snapshot, source.path(), source.text());
            let lock =
                format!("# frontmatter-hash: {hash}\non:\n  schedule:\n  - cron: 5 6 * * *\n  workflow_dispatch:\n");
            let lock = Document::new(RepoPath::fixed("a.lock.yml"), lock);
            let paused = both(&snapshot, &source, &lock, &ScheduleEdit::switch(false)).unwrap();
            assert!(!paused[1].text().contains(&hash));
            let resumed = both(&snapshot, &paused[0], &paused[1], &ScheduleEdit::switch(true)).unwrap();
            assert_eq!([resumed[0].text(), resumed[1].text()], [source.text(), lock.text()]);
        }
    }
}
