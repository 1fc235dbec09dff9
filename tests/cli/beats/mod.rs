//! The beat tracker. Every repository here names its providers, so that no test reaches a real one.

mod commands;
mod corrections;
mod delivery;
mod file;
#[cfg(debug_assertions)]
mod fit;
mod judging;
mod model;
mod providers;
mod reruns;
mod weeks;

use serde_json::Value;

use crate::support::{Repo, SETTINGS};

const FILE: &str = "memory/topics/beat-tracker.md";

const ONE_THREAD: &str = "# Beat Tracker

Last updated: 2026-05-06

## Active Threads

### Skerry Ferries strike
- **Query:** Skerry Ferries strike
- **Topic:** the deckhands' dispute
- **Status:** active
- **Article ready:** NO (1 beats, need 3+)
- **Last checked:** 2026-05-06
- **Beats:**
  - 2026-05-04: Island Courier — Skerry Ferries deckhands vote to strike over winter rosters
- **Beat count:** 1

## Closed Threads

(none yet)
";

/// A day of May 2026, an outlet and a headline.
type Item<'a> = (u32, &'a str, &'a str);

const MEDIATOR: Item = (9, "The Tribune", "Minister sends a mediator into the Skerry Ferries strike");
const LAWSUIT: Item = (12, "Fish Weekly", "Salmon farms sue Skerry Ferries over strike losses");

/// In the shape of Google News, which signs each title with its outlet.
fn rss(items: &[Item]) -> String {
    let item = |(index, (day, outlet, title)): (usize, &Item)| {
        let time = chrono::NaiveDate::from_ymd_opt(2026, 5, *day).unwrap().format("%a, %d %b %Y 07:00:00 GMT");
        format!(
            "<item><title><![CDATA[{title} - {outlet}]]></title><link>https://news.example/{day}/{index}</link>\
             <pubDate>{time}</pubDate><source url=\"https://outlet.example\">{outlet}</source></item>\n"
        )
    };
    let items: String = items.iter().enumerate().map(item).collect();
    format!("<rss version=\"2.0\"><channel><title>News</title>\n{items}</channel></rss>")
}

fn repo(state: &str, items: &[Item]) -> Repo {
    Repo::with(&[(SETTINGS, "beats:\n  providers:\n    - feed: news.xml\n"), (FILE, state), ("news.xml", &rss(items))])
}

#[track_caller]
fn run(repo: &Repo, day: u32) -> Value {
    repo.json(&["--today", &format!("2026-05-{day:02}"), "beats"])
}

/// The first thread after a run on `day`.
#[track_caller]
fn thread(repo: &Repo, day: u32) -> Value {
    run(repo, day)["threads"][0].take()
}

fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}
