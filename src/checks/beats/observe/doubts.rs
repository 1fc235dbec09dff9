//! The model's opinion of the headlines that the rules cannot decide.

use serde::Deserialize;
use serde_json::json;

use super::{Asking, MOST_BEATS};
use crate::checks::beats::count::Opinions;
use crate::checks::beats::findings::ThreadReport;
use crate::checks::beats::thread::Beat;
use crate::problem::{Problem, Problems};
use crate::services::model::{Prompt, first_json_block};

const MOST_HEADLINES: usize = 12;

const INSTRUCTIONS: &str = r#"You help a writer follow a news storyline. You are given the storyline with the developments that are already known, and a list of headlines, oldest first.

Give each headline one of these labels:
"new": it reports a development of this storyline that no known development and no earlier headline of the list reports. A development is something that has happened: somebody acted, decided or made a statement, or a market reacted.
"repeat": it reports what is already known, in whatever words.
"filler": it is an opinion, an explainer, a prediction, a list or an advert.
"other": it is about another story.

Reply with one fenced json block and nothing else: a list of labels, one for each headline, in order.

```json
["repeat", "new"]
```"#;

#[derive(Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
enum Label {
    New,
    Repeat,
    Filler,
    Other,
}

pub fn ask(model: &mut Asking, report: &ThreadReport, warnings: &mut Problems) -> Option<Opinions> {
    let (thread, doubtful) = (&report.thread, &report.doubtful[..report.doubtful.len().min(MOST_HEADLINES)]);
    let dated = |beat: &Beat| format!("{}: {}", beat.date, beat.summary);
    let mut known: Vec<String> =
        thread.beats.iter().rev().filter(|beat| !doubtful.contains(beat)).take(MOST_BEATS).map(dated).collect();
    known.reverse();
    let storyline = json!({ "name": thread.name, "topic": thread.topic, "known": known });
    let headlines = json!(doubtful.iter().map(dated).collect::<Vec<_>>());
    let prompt = Prompt::new(INSTRUCTIONS)
        .fenced("Storyline", &storyline.to_string())
        .fenced("Headlines", &headlines.to_string());
    let labels = first_json_block::<Vec<Label>>(&model.reply(&prompt, warnings)?);
    let Some(labels) = labels.filter(|labels| labels.len() == doubtful.len()) else {
        let cause = format!("the model did not label the doubtful headlines of `{}`", thread.name);
        warnings.push(Problem::warning(cause, "the rules decided; `beats.ask-model: false` stops asking"));
        return None;
    };
    Some(doubtful.iter().zip(labels).map(|(beat, label)| (beat.summary.clone(), label == Label::New)).collect())
}
