//! Jobs other than the verdict, whose observations cannot be made again.

use super::*;
use crate::support::SETTINGS;

const JUDGMENTS: &str = ".orchestrator/metrics/skill-judgments.jsonl";
const THREADS: &str = "memory/topics/beat-tracker.md";

#[test]
fn records_that_both_sides_appended_are_all_kept_and_sync_rebuilds_them() {
    let world = World::new();
    let judge = |session: &str, mode: &str| {
        let checkout = world.checkout();
        let transcript = include_str!("../../../fixtures/examples/session.jsonl").replace("5d1c0a52", session);
        checkout.write("session.jsonl", transcript);
        Run::of(&mut world.command(&checkout, &["judge", "--transcript", "session.jsonl", "--deliver", mode])).ok();
        checkout.read(JUDGMENTS)
    };
    let theirs = judge("aaaaaaaa", "write");
    judge("bbbbbbbb", "pr");
    judge("cccccccc", "pr");
    let ours = world.read(&world.pull(1).branch, JUDGMENTS);
    assert_eq!(ours.lines().count(), 2 * theirs.lines().count());
    world.commit("main", |repo| _ = repo.write(JUDGMENTS, &theirs));
    world.state().pulls[0].labels.clear();

    assert_eq!(outcomes(&world.sync(WEEKS[0])), ["state updated"]);
    assert_eq!(world.pull(1).labels, ["needs-review"]);
    world.merge(1);
    assert_eq!(world.read("main", JUDGMENTS), theirs + &ours);
}

fn thread(name: &str) -> String {
    format!(
        "### {name} strike\n- **Query:** {name} strike\n- **Topic:** a dispute\n- **Status:** active\n\
         - **Article ready:** NO (1 beats, need 3+)\n- **Last checked:** 2026-05-03\n- **Beats:**\n  \
         - 2026-05-01: Island Courier — {name} deckhands vote to strike over winter rosters\n- **Beat count:** 1\n\n"
    )
}

fn feed(date: &str, title: &str) -> String {
    format!(
        "<rss version=\"2.0\"><channel><title>News</title><item><title>{title}</title>\
         <link>https://news.example/{}</link><pubDate>{date} 2026 07:00:00 GMT</pubDate></item></channel></rss>",
        title.len()
    )
}

#[test]
fn a_waiting_beat_outlives_its_news_and_the_operators_new_thread() {
    let world = World::new();
    world.commit("main", |repo| {
        let file = format!(
            "# Beat Tracker\n\nLast updated: 2026-05-03\n\n## Active Threads\n\n{}## Closed Threads\n",
            thread("Skerry Ferries")
        );
        repo.write(SETTINGS, "beats:\n  providers:\n    - feed: news.xml\n").write(THREADS, file);
        repo.write("news.xml", feed("Mon, 04 May", "Minister sends a mediator into the Skerry Ferries strike"));
    });
    let beats = |day| world.run(&["beats", "--deliver", "pr", "--today", day, "--format", "json"]).ok().json();
    beats(WEEKS[0]);
    world.commit("main", |repo| {
        repo.replace(THREADS, "## Closed", &format!("{}## Closed", thread("Firth Tugs")));
        repo.write("news.xml", feed("Sun, 10 May", "Salmon farms sue Skerry Ferries over strike losses"));
    });
    let threads = beats(WEEKS[1])["threads"].take();
    assert_eq!([&threads[0]["beat_count"], &threads[1]["beat_count"]], [3, 1], "{threads:#}");
    world.merge(1);
    assert_eq!(["mediator", "Salmon"].map(|word| world.read("main", THREADS).matches(word).count()), [1, 1]);
}
