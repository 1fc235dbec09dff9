//! Changing, pausing and resuming a workflow's schedule, with every other byte kept.

use std::sync::LazyLock;

use regex::Regex;

use super::triggers::{
    PAUSED, STAND_IN, Triggers, below_first_line, block, comment_out, content_lines, cron_spans, indent, resumed,
    schedule_block, uncomment,
};
use super::{CRON_SEPARATOR, parse_cron};
use crate::fleet::ScheduleEdit;
use crate::formats::text::{Document, one_line, pattern, split_lines};
use crate::problem::Problem;

/// Before each line of a cron that a slower schedule has no use for.
const SLOWED: &str = "# slowed: ";
/// What tells a run which cron started it.
const STARTING_CRON: &str = "event.schedule";

static READS_THE_CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"\bdate\b[^\n|;)]*\+["']?%-?[Hkuwa]["']?[\s)`]|\.hour\b|\.weekday\(|get(?:UTC)?(?:Hours|Day)\("#)
});
static READS_PART_OF_THE_CRON: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)(?:contains|startsWith|endsWith)\(\s*github\.event\.schedule|case\b.*event\.schedule")
});

/// Why no edit is safe.
type Refusal = &'static str;

/// `instructions` are the workflow's steps with the scripts that they call.
pub fn reschedule(file: &Document, edit: &ScheduleEdit, instructions: &str) -> Result<Document, Problem> {
    let wanted: Option<Vec<String>> =
        edit.schedule.as_ref().map(|text| text.split(CRON_SEPARATOR.trim()).map(one_line).collect());
    wanted.iter().flatten().try_for_each(|cron| parse_cron(cron).map(drop))?;
    let edited = || {
        let resumed = resumed(file.text());
        let is_paused = edit.enabled.map_or(resumed.is_some(), |enabled| !enabled);
        let mut text = resumed.unwrap_or_else(|| file.text().to_owned());
        if let Some(wanted) = &wanted {
            text = with_crons(&text, wanted, instructions)?;
        }
        if is_paused {
            text = paused(&text, file.newline())?;
        }
        let is_as_asked = Triggers::read(&text).is_some_and(|found| {
            found.is_paused == is_paused && wanted.as_ref().is_none_or(|wanted| found.crons == *wanted)
        });
        let on = block(&text, 0..text.len(), "on").map_or("", |on| &text[on]);
        let is_yaml = serde_yaml::from_str::<serde::de::IgnoredAny>(on).is_ok();
        if is_as_asked && is_yaml { Ok(text) } else { Err("its `on:` is in a form that cannot be edited safely") }
    };
    edited().map(|text| file.with_text(text)).map_err(|cause: Refusal| {
        let line = Triggers::read(file.text()).map_or(1, |triggers| triggers.line);
        Problem::error(cause, "change the schedule by hand").at(file.path(), line)
    })
}

fn with_crons(text: &str, wanted: &[String], instructions: &str) -> Result<String, Refusal> {
    let mut text = text.to_owned();
    let slowed = split_lines(&text).find(|(_, line)| line.trim_start().starts_with(SLOWED)).map(|(at, _)| at);
    if let Some(start) = slowed.filter(|_| wanted.len() > cron_spans(&text).len()) {
        text = uncomment(&text, start, SLOWED);
    }
    let spans = cron_spans(&text);
    let present: Vec<String> = spans.iter().map(|span| text[span.clone()].to_owned()).collect();
    if present == wanted {
        return Ok(text);
    }
    if present.len() < wanted.len() {
        return Err("it has fewer crons than the schedule asked for");
    }
    let knows_its_cron = text.contains(STARTING_CRON);
    if present.len() > 1 && (knows_its_cron || READS_THE_CLOCK.is_match(instructions)) {
        return Err("it has several crons and may do other work at each, so one cron could drop some of that work");
    }
    if present.len() > wanted.len() {
        text = without_crons_from(&text, wanted.len())?;
    }
    for (span, cron) in spans.into_iter().zip(wanted).rev() {
        let needs_quotes = !text[..span.start].ends_with(['"', '\'']) && (cron.starts_with('*') || cron.contains(','));
        text.replace_range(span, &if needs_quotes { format!("\"{cron}\"") } else { cron.clone() });
    }
    if knows_its_cron { with_comparisons(text, &present[0], &wanted[0], instructions) } else { Ok(text) }
}

/// They become comments, so that their own comments and time zones can come back.
fn without_crons_from(text: &str, first: usize) -> Result<String, Refusal> {
    let in_brackets = "it has several crons in brackets";
    let schedule = schedule_block(text).ok_or(in_brackets)?;
    let mut entries = content_lines(text, schedule.clone()).filter(|(_, line)| line.trim_start().starts_with('-'));
    let (start, _) = entries.nth(first).ok_or(in_brackets)?;
    Ok(comment_out(text, start..schedule.end, SLOWED))
}

/// A step that asks whether the old cron started the run must now ask about the new one.
fn with_comparisons(text: String, old: &str, new: &str, instructions: &str) -> Result<String, Refusal> {
    let quoted = |cron: &str| ['\'', '"'].map(|quote| format!("{quote}{cron}{quote}"));
    let mut mentions = instructions.lines().filter(|line| quoted(old).iter().any(|form| line.contains(form)));
    let is_in_a_script = mentions.any(|line| !line.contains(STARTING_CRON) && !text.contains(line.trim()));
    if is_in_a_script || READS_PART_OF_THE_CRON.is_match(&text) {
        return Err("its steps look at `github.event.schedule` in a way that another cron could break");
    }
    Ok(quoted(old).iter().zip(quoted(new)).fold(text, |text, (old, new)| text.replace(old, &new)))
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
        reschedule(&file, edit, text.split("jobs:").nth(1).unwrap_or(""))
            .map(|file| file.text().to_owned())
            .map_err(|problem| problem.cause)
    }

    const SHAPES: [&str; 9] = [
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
            for text in (0..shape.len()).map(|end| format!("{}é", &shape[..end])) {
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
    fn an_edit_that_could_change_what_a_run_does_is_refused() {
        let two = "on:\n  schedule:\n    - cron: '0 6 * * *'\n    - cron: '0 18 * * *'\njobs:\n";
        let cases = [
            (format!("{two}  if: github.event.schedule == '0 18 * * *'"), "several crons"),
            (format!("{two}  run: HOUR=$(date -u +%H)"), "several crons"),
            (format!("{}  if: startsWith(github.event.schedule, '5 6')", SHAPES[0]), "github.event.schedule"),
            ("on:\n  schedule: [{cron: '0 6 * * *'}, {cron: '0 7 * * *'}]\n".to_owned(), "in brackets"),
        ];
        for (text, cause) in cases {
            assert!(edited(&text, &ScheduleEdit::to("0 6 * * 1")).unwrap_err().contains(cause), "{text}");
        }
        assert!(edited(SHAPES[0], &ScheduleEdit::to("0 6 * * 1'\nx: y")).unwrap_err().contains("not a cron"));
        let passed_on = format!("{}  run: ./pick.sh '${{{{ github.event.schedule }}}}'", SHAPES[0]);
        let file = Document::new(RepoPath::fixed("digest.yml"), passed_on);
        assert!(reschedule(&file, &ScheduleEdit::to("0 6 * * 1"), "echo $1").is_ok());
        assert!(reschedule(&file, &ScheduleEdit::to("0 6 * * 1"), "[ \"$1\" = '5 6 * * *' ]").is_err());
        let in_braces = edited("on: {schedule: [{cron: '0 6 * * *'}]}", &ScheduleEdit::switch(false));
        assert!(in_braces.unwrap_err().contains("in braces"));
    }
}
