//! What holds for any fleet, any history and any way of typing the file.

use chrono::{Days, NaiveDate};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{TRACKERS, fleet, verdict};
use crate::support::{Repo, SETTINGS, STATE, seeded};

#[derive(Debug, Clone)]
struct World {
    names: Vec<String>,
    /// Each article's day, and the tracker that it cites.
    articles: Vec<(u64, usize)>,
    /// The days between runs.
    gaps: Vec<u64>,
    notes: Vec<String>,
    windows: bool,
    rolling: bool,
}

fn worlds(trackers: std::ops::Range<usize>) -> impl Strategy<Value = World> {
    let names = prop::collection::btree_set("[a-z]{3,30}-[a-zé]{2,20}", trackers).prop_map(Vec::from_iter);
    let notes = prop::collection::vec("[A-Z][a-zé*_`&#\\\\ 字—]{0,30}[a-z] {0,3}", 4);
    let (articles, gaps) =
        (prop::collection::vec((0..50_u64, 0..200_usize), 1..12), prop::collection::vec(0..12_u64, 2..7));
    (names, articles, gaps, notes, any::<bool>(), any::<bool>()).prop_map(
        |(names, articles, gaps, notes, windows, rolling)| World { names, articles, gaps, notes, windows, rolling },
    )
}

fn day(offset: u64) -> String {
    (NaiveDate::from_ymd_opt(2026, 3, 1).unwrap() + Days::new(offset)).to_string()
}

impl World {
    fn repo(&self) -> Repo {
        let each = |line: &dyn Fn(usize, &str) -> String| {
            self.names.iter().enumerate().map(|(n, name)| line(n, name)).collect::<String>()
        };
        let [a, b, c, d] = &self.notes[..] else { unreachable!() };
        let state = format!(
            "{a}\n\n## Verdict Bar\n- **Deadline:** {}\n\n## Trackers Under Review\n\n\
             | Tracker | Note | First Run | Status | Citation Weeks | Total Weeks |\n|---|---|---|---|---|---|\n{}\n{c}\n\n\
             ## Keyword Map\n```yaml\n{}```\n\n## Weekly Log\n\n<!-- {d} -->\n\n## Afterword\n{d}",
            day(15),
            each(&|_, name| format!("| {name} |  {b}  | {} | pending | 0 | 0 |\n", day(0))),
            each(&|n, name| format!("{name}: [\"commodity{n} price\"]\n")),
        );
        let repo = Repo::with(&[(STATE, &state.replace('\n', if self.windows { "\r\n" } else { "\n" }))]);
        repo.write(
            "aeon.yml",
            "skills:\n".to_owned()
                + &each(&|_, name| format!("  {name}: {{ enabled: true, schedule: \"0 9 * * *\" }}\n")),
        );
        repo.write(SETTINGS, if self.rolling { "verdict: { rolling-window-days: 10 }" } else { "" });
        for (number, (offset, tracker)) in self.articles.iter().enumerate() {
            let subject = tracker % self.names.len();
            let text = format!(
                "# News\n\nThe commodity{subject} price rose 14% to $82 as <b>buyers</b> \\[sic\\] & `traders` | {a} returned.\n"
            );
            repo.write(&format!("articles/essay-{}-{number}.md", day(*offset)), text);
        }
        repo
    }

    fn run_days(&self) -> impl Iterator<Item = String> {
        self.gaps.iter().scan(5, |offset, gap| {
            *offset += gap;
            Some(day(*offset))
        })
    }
}

/// Each line with its ending, and rows only up to the three cells that a run may change.
fn fixed_parts(text: &str) -> Vec<&str> {
    let is_row = |line: &str| line.starts_with("| ") && !line.starts_with("| Tracker");
    text.split_inclusive('\n')
        .map(|line| if is_row(line) { line.rsplitn(5, '|').last().unwrap() } else { line })
        .collect()
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_re_run_changes_nothing_and_no_article_counts_twice(world in worlds(1..5)) {
        let repo = world.repo();
        let mut credited = std::collections::BTreeMap::new();
        for day in world.run_days() {
            let result = verdict(&repo, &day);
            let week = chrono::Datelike::iso_week(&day.parse::<NaiveDate>().unwrap());
            for tracker in result["trackers"].as_array().unwrap() {
                for citation in tracker["citations"].as_array().unwrap() {
                    prop_assert_eq!(*credited.entry(citation["article"].to_string()).or_insert(week), week);
                }
            }
            let (files, again) = (repo.files(), verdict(&repo, &day));
            prop_assert_eq!((&again["trackers"], &again["notification"]), (&result["trackers"], &json!(null)));
            prop_assert_eq!(repo.files(), files);
        }
    }

    /// The text stops at one citation a week, and the JSON finds them all.
    #[test]
    fn a_backtest_draws_the_weeks_and_verdicts_of_its_json(
        mut world in worlds(1..4),
        articles in prop::collection::vec((0..50_u64, 0..3_usize), 5..40),
        first_run in 0..12_u64,
        rejected in prop::option::of(any::<prop::sample::Index>()),
    ) {
        (world.articles, world.windows) = (articles, false);
        let repo = world.repo();
        repo.write(STATE, repo.read(STATE).replace(&day(0), &day(first_run)));
        if let Some(number) = rejected.map(|index| index.index(world.articles.len())) {
            let (offset, tracker) = world.articles[number];
            let line = format!("- {}: reject essay-{}-{number}.md", world.names[tracker % world.names.len()], day(offset));
            repo.replace(STATE, "## Weekly Log", &format!("## Corrections\n{line}\n\n## Weekly Log"));
        }
        let args = ["backtest", "--today", &day(60)];
        let (text, json) = (repo.run(&args).ok().stdout, repo.json(&args));
        for tracker in json["trackers"].as_array().unwrap() {
            let (name, weeks) = (&tracker["name"], json["weeks"].as_array().unwrap());
            let has = |week: &Value, list: &str| week[list].as_array().unwrap().contains(name);
            let marks = weeks.iter().filter(|week| has(week, "cited") || has(week, "uncited"));
            let marks = String::from_iter(marks.map(|week| if has(week, "cited") { '●' } else { '·' }));
            let row = text.lines().find(|line| line.starts_with(name.as_str().unwrap())).unwrap();
            prop_assert_eq!(String::from_iter(row.matches(['●', '·'])), marks);
            prop_assert!(row.contains(&format!(" {}", tracker["status"].as_str().unwrap())), "{row} {tracker}");
        }
    }

    #[test]
    fn untouched_bytes_survive(world in worlds(1..5)) {
        let repo = world.repo();
        let before = repo.read(STATE);
        world.run_days().for_each(|day| drop(verdict(&repo, &day)));
        let after = repo.read(STATE);
        let mut rest = fixed_parts(&after).into_iter();
        for part in fixed_parts(&before) {
            prop_assert!(rest.any(|kept| kept.starts_with(part)), "lost {part:?} from\n{after}");
        }
        prop_assert_eq!(after.matches("\r\n").count(), if world.windows { after.matches('\n').count() } else { 0 });
    }

    #[test]
    fn the_notification_fits_and_cuts_no_name(world in worlds(1..90)) {
        let repo = world.repo();
        for day in world.run_days() {
            let result = verdict(&repo, &day);
            let message = result["notification"].as_str().unwrap_or_default();
            prop_assert!(message.chars().count() < 700, "{message}");
            let words = message.split([' ', '\n', ',', ':']);
            for name in words.filter(|word| word.starts_with(char::is_lowercase) && word.contains('-') && !word.contains('/')) {
                prop_assert!(world.names.iter().any(|known| known == name), "{name} in {message}");
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_mangled_file_is_refused_or_settles_in_one_run(edits in prop::collection::vec((any::<prop::sample::Index>(), 0..12_usize, "[|\n\r`#*:<>é0-9 \t\\-\\[\\]]{0,4}"), 1..4)) {
        let repo = fleet();
        verdict(repo.write(STATE, TRACKERS.replace("03-30", "03-04")), "2026-03-04");
        let mut text: Vec<char> = repo.read(STATE).chars().collect();
        for (place, length, inserted) in edits {
            let start = place.index(text.len());
            text.splice(start..(start + length).min(text.len()), inserted.chars());
        }
        let before = repo.write(STATE, String::from_iter(text)).files();
        let run = repo.run(&["verdict", "--today", "2026-03-06"]);
        if run.code == Some(0) {
            prop_assert_eq!(&verdict(&repo, "2026-03-06")["changed"], &json!([]), "{}", repo.read(STATE));
        } else {
            run.exits(1).says(STATE);
            prop_assert_eq!(repo.files(), before);
        }
    }
}
