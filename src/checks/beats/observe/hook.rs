//! The model's hook for a thread that has become ready: why it keeps making news, and what follows.

use serde_json::{Value, json};

use super::{Asking, MOST_BEATS};
use crate::checks::beats::findings::ThreadReport;
use crate::checks::beats::main_event;
use crate::checks::beats::words::{Role, Terms};
use crate::formats::text::{one_line, steers_display};
use crate::problem::{Problem, Problems};
use crate::services::model::{Prompt, first_json_block};

const LONGEST_HOOK: usize = 200;

const INSTRUCTIONS: &str = r#"You write the hook with which a writer is told that a news storyline is ready for an article. You are given its main event, and its developments, oldest first.

"diagnosis" is one sentence on what the pattern reveals: why the story keeps producing news. Start from the main event, and do not retell the others.
"implication" is one short sentence on what follows from that, without hedging.

Together they have at most 180 characters. Use no name or number that the developments lack, and no link, mention or markup.

Reply with one fenced json block and nothing else.

```json
{"diagnosis": "...", "implication": "..."}
```"#;

pub fn ask(model: &mut Asking, report: &ThreadReport, warnings: &mut Problems) -> Option<String> {
    let (thread, main) = (&report.thread, main_event::of(report).map(|beat| &beat.summary));
    let beats = &thread.beats[thread.beats.len().saturating_sub(MOST_BEATS)..];
    let lines: Vec<String> =
        beats.iter().map(|beat| format!("{}: {} ({})", beat.date, beat.summary, beat.source)).collect();
    let storyline = json!({ "name": thread.name, "topic": thread.topic, "main": main, "developments": lines });
    let reply = model.reply(&Prompt::new(INSTRUCTIONS).fenced("Storyline", &storyline.to_string()), warnings)?;
    let facts: Vec<Terms> =
        lines.iter().chain([&thread.name]).chain(&thread.topic).chain(main).map(|text| Terms::of(text)).collect();
    let refused = |fault| {
        let cause = format!("the model's hook for `{}` {fault}", thread.name);
        Problem::warning(cause, "the plain hook was used; `beats.ask-model: false` stops asking")
    };
    warnings.tolerate(read(&reply, &facts).map_err(refused))
}

fn read(reply: &str, facts: &[Terms]) -> Result<String, &'static str> {
    let is_sentence = |text: &String| text.contains(char::is_alphabetic) && !text.contains(steers_display);
    let parts = first_json_block::<Value>(reply)
        .map(|reply| ["diagnosis", "implication"].map(|key| reply[key].as_str().unwrap_or_default().to_owned()));
    let parts = parts.filter(|parts| parts.iter().all(is_sentence)).ok_or("is not in the form that was asked for")?;
    let hook = one_line(&parts.join(" "));
    let is_address = |word: &str| word.split('.').skip(1).any(|end| end.starts_with(char::is_lowercase));
    let terms = parts.map(|part| Terms::of(&part));
    let mut named = terms.iter().flat_map(Terms::iter).filter(|term| matches!(term.role, Role::Name | Role::Figure));
    if hook.chars().count() > LONGEST_HOOK {
        Err("is too long")
    } else if hook.contains(['@', '<', '[', '`', '#', '*']) || hook.contains("://") || hook.split(' ').any(is_address) {
        Err("holds a link, a mention or markup")
    } else if named.any(|term| !facts.iter().any(|fact| fact.has(term))) {
        Err("holds a name or number that its beats lack")
    } else {
        Ok(hook)
    }
}
