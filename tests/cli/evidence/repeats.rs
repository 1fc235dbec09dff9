//! What a tracker found, as against what it only passes on.

use super::{ESSAY, TODAY, TRACKER, assert_cited, repo_with, with_busy_fleet};
use crate::support::Repo;

fn busy() -> Repo {
    with_busy_fleet(repo_with(&[]))
}

fn add_to_log(repo: &Repo, day: u32, text: &str) {
    let path = format!("memory/logs/2026-05-{day:02}.md");
    repo.write(&path, format!("{}\n{text}\n", repo.read(&path)));
}

#[test]
fn a_figure_is_that_of_the_job_which_measures_it_first() {
    for (first, second, cited) in [("Dock Watch", "Fuel Desk", true), ("Fuel Desk", "Dock Watch", false)] {
        let repo = busy();
        for day in 1..=7 {
            let line = format!("- containers_total={}", 5210 + day);
            add_to_log(&repo, day, &format!("## {first}\n{line}\n## {second}\n{line}"));
        }
        assert_cited(&repo, "Some 5,220 containers were stacked there, with vessels waiting.", cited);
    }
}

#[test]
fn what_came_with_another_jobs_link_is_not_the_trackers() {
    let post = "- @quay_notes: Halden Freight strands 27,412 tonnes https://example.org/posts/88213";
    let essay = "[A post](https://example.org/posts/88213) by @quay_notes says Halden Freight stranded 27,412 tonnes.";
    for (first, second, cited) in [("Dock Watch", "Fuel Desk", true), ("Fuel Desk", "Dock Watch", false)] {
        let repo = busy();
        add_to_log(&repo, 7, &format!("## {first}\n{post}\n## {second}\n{post}"));
        assert_cited(&repo, essay, cited);
    }
}

#[test]
fn a_quotation_is_traced_by_its_words() {
    let repo = busy();
    add_to_log(&repo, 7, "## Dock Watch\n- A pilot: \"Worst queue since the winter storms, tugs idle all week\"");
    assert_cited(&repo, "One pilot called it the \"worst queue since the winter storms\" with tugs idle.", true);
    assert_cited(&repo, "One pilot called it the \"finest morning since the spring opened\" with tugs idle.", false);
}

#[test]
fn a_target_stays_the_trackers_for_months_though_articles_repeat_it() {
    let repo = busy();
    repo.write("memory/logs/2026-04-02.md", "## Dock Watch\n- Will the port clear 1,200 vessels by April 30?\n");
    repo.write("articles/essay-2026-04-20.md", "The port wants 1,200 vessels by April 30.");
    let evidence = assert_cited(&repo, "The port missed its 1.2K-by-April-30 goal.", true);
    assert_eq!(evidence["origin"]["path"], "memory/logs/2026-04-02.md");
    assert_cited(&repo, "The port missed its 1.2K-by-March-30 goal.", false);
}

#[test]
fn a_keyword_does_not_count_before_the_first_run() {
    let repo = repo_with(&["demurrage"]);
    let essay = "Demurrage rose to $4,200 a day on March 3.";
    repo.write("articles/essay-2026-03-08.md", essay);
    repo.write(ESSAY, essay);
    let reply = repo.json(&["--today", TODAY, "explain", TRACKER, "--from", "2026-03-01"]);
    let [before, after] = [0, 1].map(|index| &reply["articles"][index]);
    assert_eq!((&before["cited"], &after["cited"]), (&false.into(), &true.into()), "{reply:#}");
    assert!(before["evidence"][0]["why"].as_str().unwrap().contains("before the tracker's First Run"));
}

#[test]
fn a_short_figure_of_a_tracker_that_gives_many_needs_a_word_in_common() {
    let repo = busy();
    let rates: String = (0..200)
        .map(|n| format!("- Quay crane {n} moved {}.{}% more boxes, tugs idle\n", 11 + n / 9, 1 + n % 9))
        .collect();
    add_to_log(
        &repo,
        6,
        &format!("## Recap\n{}", "- Tidied the settings, answered readers about pricing\n".repeat(3000)),
    );
    add_to_log(&repo, 7, &format!("## Dock Watch\n{rates}- Demurrage climbed 64.7% at the terminal"));
    assert_cited(&repo, "Demurrage at the terminal is 64.7% higher, with vessels waiting.", true);
    let evidence = assert_cited(&repo, "With vessels waiting and berths full, the vote ended at 64.7%.", false);
    assert!(evidence.is_null(), "{evidence:#}");
}

#[test]
fn a_word_that_counts_many_different_things_is_no_measure() {
    for (others, cited) in [("", true), (", 21 cranes, 90 cranes, 1,400 cranes, 6,000 cranes", false)] {
        let repo = busy();
        for day in 1..=7 {
            add_to_log(&repo, day, &format!("## Dock Watch\n- Ordered: {} cranes{others}", 300 + day));
        }
        assert_cited(&repo, "The maker has sold 310 cranes, with vessels waiting.", cited);
    }
}

#[test]
fn what_only_looks_like_the_trackers_fact_is_not_traced() {
    let cases = [
        ("Will the port clear 1,000 vessels by June 30?", "My sister hopes to knit 1,000 scarves by June 30."),
        ("stars: 1407", "Berlin is home to 1,400 startups."),
        ("港口讨论了“人工智能”的应用", "我的祖母不喜欢“人工智能”这个词。"),
        ("Headline: **New York Times** covers the queue", "My aunt reads the New York Times over breakfast."),
        ("NEWS_API_KEY not set; 27,412 rows from the cache", "They read 27,412 rows from the cache."),
    ];
    for (line, essay) in cases {
        let repo = busy();
        (1..=7).for_each(|day| add_to_log(&repo, day, &format!("## Dock Watch\n- {line}")));
        assert_cited(&repo, essay, false);
    }
}

#[test]
fn a_finding_about_a_key_is_a_finding() {
    let repo = busy();
    add_to_log(&repo, 7, "## Dock Watch\n- CVE-2026-41872: the port's portal leaks AWS_SECRET_KEY to visitors");
    assert_cited(&repo, "The portal was patched for CVE-2026-41872.", true);
}

#[test]
fn a_search_for_one_tracker_agrees_with_the_weekly_run() {
    let (repo, post) = (busy(), "- Halden Freight strands 27,412 tonnes https://example.org/posts/88213");
    add_to_log(&repo, 7, &format!("## Fuel Desk\n{post} (FEED_ERROR on page 2)\n## Dock Watch\n{post}"));
    assert_cited(&repo, "[Halden Freight](https://example.org/posts/88213) stranded 27,412 tonnes.", true);
    let week = repo.json(&["--today", TODAY, "verdict", "--deliver", "dry-run"]);
    assert_eq!(week["cited"], serde_json::json!([TRACKER]), "{week:#}");
}

#[test]
fn a_blocked_run_gives_no_facts() {
    for (ending, cited) in [("Notification sent", true), ("DOCK_WATCH_BLOCKED: every source answered 403", false)] {
        let repo = repo_with(&[]);
        repo.write(
            "memory/logs/2026-05-07.md",
            format!("## Dock Watch\n- Halden Freight, 27,412 tonnes\n- {ending}\n"),
        );
        let evidence = assert_cited(&repo, "Halden Freight carried 27,412 tonnes.", cited);
        assert!(
            cited || evidence["why"].as_str().is_none_or(|why| why.contains("could not do its work")),
            "{evidence}"
        );
    }
}

#[test]
fn an_everyday_keyword_needs_more_than_a_percentage() {
    let repo = with_busy_fleet(repo_with(&["yield"]));
    let rates: String = (0..200).map(|n| format!("- Quay {n}: crane hours up {}.5%\n", 11 + n % 80)).collect();
    add_to_log(&repo, 7, &format!("## Dock Watch\n{rates}- Halden Freight folded with 27,412 tonnes"));
    assert_cited(&repo, "Joint training yields 57% on the hardest set.", false);
    assert_cited(&repo, "After Halden Freight folded with 27,412 tonnes, the yield was 57%.", true);
}
