//! Small repositories with very many of one thing.

use std::fmt::Write as _;
use std::io::Write as _;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use chrono::{Days, NaiveDate, NaiveTime};

use crate::generate::{TODAY, TRACKER_FILE, tracker, tracker_file, write};
use crate::timing::{VERDICT, ours, peak_megabytes, time};

/// A weekly run in which each of the articles has a commit of its own, and no other date.
pub fn dating_seconds(root: &Path, articles: i64) -> Result<f64> {
    fleet(root, 1, TODAY + Days::new(28))?;
    let (mut commits, now) = (String::new(), TODAY.and_time(NaiveTime::MIN).and_utc().timestamp());
    for number in 0..articles {
        let time = now - (articles - number) * 3 * 3600;
        writeln!(commits, "commit refs/heads/main\ncommitter Bench <bench@example.org> {time} +0000\ndata 0")?;
        writeln!(commits, "M 644 inline articles/note-n{number}.md\ndata <<END\nNote {number}.\nEND")?;
    }
    git(root, &["init", "-qb", "main"], "")?;
    git(root, &["fast-import", "--quiet"], &commits)?;
    git(root, &["checkout", "-q", "main", "--", "articles"], "")?;
    time(root, VERDICT)
}

/// A weekly run that demotes every tracker.
pub fn demoting_megabytes(root: &Path, trackers: usize) -> Result<f64> {
    fleet(root, trackers, TODAY)?;
    write(root, &format!("articles/essay-{}.md", TODAY - Days::new(2)), "The tomatoes came early this year.\n")?;
    let result: serde_json::Value = serde_json::from_slice(&ours(root, VERDICT).arg("--format=json").output()?.stdout)?;
    ensure!(result["demoted"].as_array().is_some_and(|all| all.len() == trackers), "not every tracker was demoted");
    peak_megabytes(&ours(root, VERDICT))
}

/// `beats` for 100 threads on a feed of 500 items. Where names share words, each item bears on every thread.
pub fn beats_seconds(root: &Path, names_share_words: bool) -> Result<f64> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut word = || {
        (0..3)
            .flat_map(|_| ["bdfgklmnprstvz", "aeiou"])
            .filter_map(|letters| random.choice(letters.chars().collect::<Vec<_>>()))
            .collect::<String>()
    };
    let name = |_| {
        if names_share_words {
            format!("Harbor Rail K{} strike", word())
        } else {
            format!("K{} Z{} strike", word(), word())
        }
    };
    let (names, mut threads, mut items): (Vec<_>, _, _) = ((0..100).map(name).collect(), String::new(), String::new());
    for name in &names {
        writeln!(threads, "### {name}\n- **Beats:**\n  - {}: Wire — {name} begins over pay", TODAY - Days::new(8))?;
    }
    for (number, name) in names.iter().cycle().take(500).enumerate() {
        let (actor, verb) =
            (["Court", "Union", "Mayor"][number % 3], ["sues", "rejects", "delays", "backs"][number % 4]);
        let (title, day) =
            (format!("{actor} {verb} {} {} in {name}", word(), word()), TODAY - Days::new(number as u64 % 7));
        writeln!(
            items,
            "<item><title>{title}</title><link>https://o{number}.example</link><pubDate>{day}</pubDate></item>"
        )?;
    }
    write(root, ".github/signal-verdict.yml", "beats:\n  providers:\n    - feed: news.xml\n")?;
    write(root, "memory/topics/beat-tracker.md", &format!("## Active Threads\n{threads}"))?;
    write(root, "news.xml", &format!("<rss version=\"2.0\"><channel><title>News</title>\n{items}</channel></rss>"))?;
    time(root, &["beats", "--deliver=dry-run"])
}

fn fleet(root: &Path, trackers: usize, deadline: NaiveDate) -> Result<()> {
    if root.exists() {
        std::fs::remove_dir_all(root)?;
    }
    let entry = |number| format!("  {}: {{ enabled: true, schedule: \"0 9 * * *\" }}\n", tracker(number));
    write(root, "aeon.yml", &format!("skills:\n{}", (0..trackers).map(entry).collect::<String>()))?;
    let keywords = (0..trackers).map(|number| (tracker(number), vec![format!("topic{number}")]));
    Ok(write(root, TRACKER_FILE, &tracker_file(keywords, TODAY - Days::new(70), deadline))?)
}

fn git(root: &Path, arguments: &[&str], input: &str) -> Result<()> {
    let mut child = Command::new("git").current_dir(root).args(arguments).stdin(Stdio::piped()).spawn()?;
    child.stdin.take().context("git has no input")?.write_all(input.as_bytes())?;
    ensure!(child.wait()?.success(), "git {arguments:?} failed");
    Ok(())
}
