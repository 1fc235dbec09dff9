//! Changing, pausing and resuming a workflow's schedule, with every other byte kept.

use regex::{Captures, Regex};
use serde::de::IgnoredAny;

use super::triggers::{
    PAUSED, STAND_IN, Triggers, below_first_line, block, comment_out, content_lines, cron_spans, indent, resumed,
    schedule_block, uncomment,
};
use super::{CRON_SEPARATOR, parse_cron};
use crate::fleet::ScheduleEdit;
use crate::formats::limits::Limits;
use crate::formats::text::{Document, one_line, pattern, split_lines};
use crate::formats::yaml;
use crate::problem::Problem;

/// Before each line of a cron that a slower schedule has no use for.
const SLOWED: &str = "# slowed: ";

/// Why no edit is safe.
type Refusal = &'static str;

/// Makes what `edit` asks of the schedule. Whether the job would still work is not asked here.
pub fn reschedule(file: &Document, edit: &ScheduleEdit) -> Result<Document, Problem> {
    if edit.schedule.is_none() && edit.enabled.is_none() {
        return Ok(file.clone());
    }
    let wanted: Option<Vec<String>> =
        edit.schedule.as_ref().map(|text| text.split(CRON_SEPARATOR.trim()).map(one_line).collect());
    wanted.iter().flatten().try_for_each(|cron| parse_cron(cron).map(drop))?;
    let edited = || {
        let resumed = resumed(file.text());
        let is_paused = edit.enabled.map_or(resumed.is_some(), |enabled| !enabled);
        let mut text = resumed.unwrap_or_else(|| file.text().to_owned());
        if let Some(wanted) = &wanted {
            text = with_crons(&text, wanted)?;
        }
        if is_paused {
            text = paused(&text, file.newline())?;
        }
        let is_as_asked = Triggers::read(&text).is_some_and(|found| {
            found.is_paused == is_paused && wanted.as_ref().is_none_or(|wanted| found.crons == *wanted)
        });
        // A line that became a comment may have held an anchor.
        // Without one, jobs that the edit left alone need no second look, and they are most of a lock file.
        let jobs = text.find("\njobs:").filter(|at| !text[..*at].contains('&') && file.text().ends_with(&text[*at..]));
        let is_sound = is_yaml(&text[..jobs.map_or(text.len(), |at| at + 1)], file) || !is_yaml(file.text(), file);
        if is_as_asked && is_sound { Ok(text) } else { Err("its `on:` is in a form that cannot be edited safely") }
    };
    edited().map(|text| file.with_text(text)).map_err(|cause: Refusal| {
        let line = Triggers::read(file.text()).map_or(1, |triggers| triggers.line);
        Problem::error(cause, "change the schedule by hand").at(file.path(), line)
    })
}

/// Of a Markdown file, only the front matter counts.
fn is_yaml(text: &str, file: &Document) -> bool {
    let is_markdown = file.path().as_str().ends_with(".md");
    let end = split_lines(text).skip(1).find(|(_, line)| is_markdown && line.trim() == "---");
    yaml::parse::<IgnoredAny>(&text[..end.map_or(text.len(), |(at, _)| at)], file.path(), 1, &Limits::default()).is_ok()
}

fn with_crons(text: &str, wanted: &[String]) -> Result<String, Refusal> {
    let spans_in = |text: &str| cron_spans(text).ok_or("its cron is split over lines, or written with escapes");
    let mut text = text.to_owned();
    let slowed = split_lines(&text).find(|(_, line)| line.trim_start().starts_with(SLOWED)).map(|(at, _)| at);
    if let Some(start) = slowed
        && wanted.len() > spans_in(&text)?.len()
    {
        text = uncomment(&text, start, SLOWED);
    }
    let present: Vec<String> = spans_in(&text)?.into_iter().map(|span| text[span].to_owned()).collect();
    if present == wanted {
        return Ok(text);
    }
    if present.len() < wanted.len() {
        return Err("it has fewer crons than the schedule asked for");
    }
    if present.len() > wanted.len() {
        text = without_crons_from(&text, wanted.len())?;
    }
    let mut changes: Vec<_> = spans_in(&text)?.into_iter().zip(wanted).collect();
    changes.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
    changes.dedup_by_key(|(span, _)| span.start);
    for (span, cron) in changes {
        let before = text[..span.start].trim_end();
        let is_bare = !before.ends_with(['"', '\'', '>', '|']) && !before.ends_with(">-") && !before.ends_with("|-");
        let needs_quotes = is_bare && (cron.starts_with('*') || cron.contains(','));
        text.replace_range(span, &if needs_quotes { format!("\"{cron}\"") } else { cron.clone() });
    }
    // A step that asks whether the old cron started the run must now ask about the new one.
    let (old, new) = (&present[0], &wanted[0]);
    if !text.contains(old) {
        return Ok(text);
    }
    Ok(cron_test(old).replace_all(&text, |test: &Captures<'_>| test[0].replace(old, new)).into_owned())
}

/// A plain comparison of `cron` with the one that started the run. An edit carries these along in the workflow's file.
pub fn cron_test(cron: &str) -> Regex {
    let (started_by, is) = (r#"github\.event\.schedule[ }"']*"#, r"[ \t\r\n]*[!=]?=[ \t\r\n]*");
    let cron = format!(r#"["']{}["']"#, regex::escape(cron));
    pattern(&format!(r#"{started_by}{is}{cron}|{cron}{is}["'${{ ]*{started_by}"#))
}

/// They become comments, so that their own comments and time zones can come back.
fn without_crons_from(text: &str, first: usize) -> Result<String, Refusal> {
    let in_brackets = "it has several crons in brackets";
    let schedule = schedule_block(text).ok_or(in_brackets)?;
    let mut entries = content_lines(text, schedule.clone()).filter(|(_, line)| line.trim_start().starts_with('-'));
    let (start, _) = entries.nth(first).ok_or(in_brackets)?;
    Ok(comment_out(text, start..schedule.end, SLOWED))
}

pub fn paused(text: &str, newline: &str) -> Result<String, Refusal> {
    let in_braces = "its `on:` is written in braces, where a schedule cannot be commented out";
    let (on, schedule) = block(text, 0..text.len(), "on").zip(schedule_block(text)).ok_or(in_braces)?;
    let mut text = text.to_owned();
    if content_lines(&text, below_first_line(&text, on)).all(|(at, _)| schedule.contains(&at)) {
        let margin = " ".repeat(indent(&text[schedule.clone()]));
        let above = format!("{margin}{STAND_IN}{newline}");
        text = comment_out(&text, schedule.clone(), PAUSED);
        text.insert_str(schedule.start, &above);
        return Ok(text);
    }
    Ok(comment_out(&text, schedule, PAUSED))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::path::RepoPath;

    fn edited(text: &str, edit: &ScheduleEdit) -> Result<String, String> {
        let file = Document::new(RepoPath::fixed("digest.yml"), text);
        reschedule(&file, edit).map(|file| file.text().to_owned()).map_err(|problem| problem.cause)
    }

    const SHAPES: [&str; 13] = [
        "# Häfen 港\non:\n  schedule:\n    - { é: 港, cron: !!str '5 6 * * *' }\n",
        "env:\n  WHEN: &when '5 6 * * *'\non:\n  schedule:\n    - cron: *when\n",
        "on:\n  push:\n    branches: [\n    main\n  ]\n  schedule:\n    - cron: '5 6 * * *'\n",
        "on:\n  schedule:\n    - cron: '5 6 * * *'\njobs:\n  a:\n    run: test \"5 6 * * *\" = \"${{ github.event.schedule }}\"\n",
        "on:\n  schedule:\n    - cron: '5 6 * * *'  # early\n  push:\njobs: {}\n",
        "---\n\"on\":\n  push:\n  schedule:\n  # why\n  - cron: 5 6 * * *\n\njobs: {}\n",
        "name: x\non: # when\n    schedule:\n        # - cron: '1 1 * * *'\n        -   cron: \"5 6 * * *\"\n            timezone: Asia/Tokyo",
        "on:\n  schedule: [{cron: \"5 6 * * *\"}]\njobs: {}\n",
        "on:\n  schedule:\n    - timezone: UTC\n      cron:\n        '5 6 * * *'\n",
        "on:\n  schedule:\n    - cron: >-\n        5 6 * * *\n",
        "  on:\n    schedule:\n      - { cron: '5 6 * * *' }\n  jobs: {}\n",
        "on:\n  workflow_dispatch:\n    inputs:\n      cron:\n        default: x\n  schedule:\n    - cron: '5 6 * * *'\n",
        "on:\n  schedule:\n    - cron: '5 6 * * *'\njobs:\n  a:\n    if: github.event.schedule == '5 6 * * *'\n",
    ];

    #[test]
    fn every_shape_is_slowed_paused_and_restored_byte_for_byte() {
        for ending in ["\n", "\r\n"] {
            for text in SHAPES.map(|shape| shape.replace('\n', ending)) {
                let slower = text.replace("5 6 * * *", "5 6 * * 1");
                assert_eq!(edited(&text, &ScheduleEdit::to("5 6 * * 1")).as_ref(), Ok(&slower));
                let paused = edited(&text, &ScheduleEdit::switch(false)).unwrap();
                let on = &serde_yaml::from_str::<serde_yaml::Value>(&paused).unwrap()["on"];
                assert!(on.is_mapping() && on.get("schedule").is_none(), "{paused}");
                assert_eq!(edited(&paused, &ScheduleEdit::switch(true)).as_ref(), Ok(&text));
                let still_paused = edited(&paused, &ScheduleEdit::to("5 6 * * 1"));
                assert_eq!(still_paused, edited(&slower, &ScheduleEdit::switch(false)));
            }
        }
    }

    #[test]
    fn a_torn_file_is_refused_or_edited_and_never_panics() {
        for shape in SHAPES {
            for text in shape.char_indices().map(|(end, _)| format!("{}é", &shape[..end])) {
                if let Ok(slowed) = edited(&text, &ScheduleEdit::to("5 6 * * 1")) {
                    assert!(slowed.contains("5 6 * * 1"), "{text}");
                }
            }
        }
    }

    #[test]
    fn several_crons_become_one_and_come_back() {
        let text = "on:\n  schedule:\n    - cron: '0 6 * * *'\n    - cron: '0 7 * * *' # retry\n      timezone: UTC\n";
        let slowed = edited(text, &ScheduleEdit::to("0 6 * * 1")).unwrap();
        assert_eq!(
            slowed,
            "on:\n  schedule:\n    - cron: '0 6 * * 1'\n    # slowed: - cron: '0 7 * * *' # retry\n    # slowed:   timezone: UTC\n"
        );
        assert_eq!(edited(&slowed, &ScheduleEdit::to("0 6 * * *; 0 7 * * *")).unwrap(), text);
    }

    #[test]
    fn a_cron_that_yaml_would_misread_gets_quotes() {
        let slowed = edited("on: {schedule: [{cron: 5 6 * * *}]}", &ScheduleEdit::to("5 6 1,15 * *"));
        assert_eq!(slowed.unwrap(), "on: {schedule: [{cron: \"5 6 1,15 * *\"}]}");
    }

    #[test]
    fn an_edit_that_would_spoil_the_file_is_refused() {
        let anchored = "on:\n  schedule:\n    - cron: &when '5 6 * * *'\nenv:\n  WHEN: *when\n";
        let (slow, pause) = (ScheduleEdit::to("0 6 * * 1"), ScheduleEdit::switch(false));
        assert_eq!(edited(anchored, &slow), Ok(anchored.replace("5 6 * * *", "0 6 * * 1")));
        let cases = [
            (anchored, &pause, "cannot be edited safely"),
            ("on:\n  schedule: [{cron: '0 6 * * *'}, {cron: '0 7 * * *'}]\n", &slow, "in brackets"),
            ("on:\n  schedule:\n    - cron: 0 6\n        * * *\n", &slow, "split over lines"),
            ("on: {schedule: [{cron: '0 6 * * *'}]}", &pause, "in braces"),
            (SHAPES[0], &ScheduleEdit::to("0 6 * * 1'\nx: y"), "not a cron"),
        ];
        for (text, edit, cause) in cases {
            assert!(edited(text, edit).unwrap_err().contains(cause), "{text}");
        }
    }
}
