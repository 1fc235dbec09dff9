use super::{ESSAY, assert_cited, judged, repo_with, with_busy_fleet};

#[test]
fn a_keyword_matches_however_it_is_written() {
    let cases = [
        ("port strike", "The **Port\nStrike** closed two terminals."),
        ("port strike", "Port-strikes closed the northern terminals."),
        ("port strike", "The port\u{a0}[strike](https://example.org/a) closed the terminals."),
        ("port strike", "The port  <em>strike</em> closed the terminals."),
        ("ferry", "Both ferries stayed in harbour on Friday."),
        ("tax", "Harbour taxes doubled on Friday."),
        ("Zürich", "ZU\u{308}RICH raised its canal tolls again."),
        ("straße", "The STRASSE was closed on Friday."),
        ("TEU", "Volumes in ＴＥＵ fell for a third month."),
        ("$DOCK", "Holders of `$dock` sold into the rally."),
        ("C++", "The port's C++ rewrite halved crane delays."),
        ("@pilots", "A post by @pilots announced the walkout."),
        ("Wind & Tide", "The Wind and Tide index fell sharply."),
        ("港口罢工", "本周港口罢工导致两个码头关闭。"),
        ("港口罢工", "本周港口\n罢工导致两个码头关闭。"),
        ("TEU", "本周TEU数量下降了很多。"),
        ("2114", "Regulation 2114 took effect this week."),
        ("berth", "- Berths free: 12"),
        ("berth", "| Port | Berths |\n|---|---|\n| Riga | 12 |"),
        ("berth", "> Every berth was taken by Friday."),
        ("berth", "<p>Every berth was taken by Friday.</p>"),
        ("berth", "Berths, cranes and tugs in Riga were all booked out for the whole of the week."),
        ("berth", "## Sources of delay\n\nEvery berth was taken by Friday."),
        ("berth", "## Sources\n- A register\n\n## Afterword\nEvery berth was taken by Friday."),
        ("berth", "Our dock-watch tracker ran all week and found 12 berths closed."),
        ("berths", "Riga is now a 1,400-berth marina."),
        ("MARPOL", "The post-MARPOL fleet is MARPOL-ready."),
    ];
    for (keyword, text) in cases {
        assert_cited(&repo_with(&[keyword]), text, true);
    }
}

#[test]
fn parts_of_words_do_not_match() {
    let cases = [
        ("port", "The report on imports was short."),
        ("$DOCK", "The dock was closed for repairs."),
        ("C", "The port's C++ rewrite halved delays."),
        ("berths", "One berth was closed for repairs."),
        ("14", "Tolls rose by 3.14 percent this year."),
        ("Series A", "They treat the series as a whole."),
    ];
    for (keyword, text) in cases {
        assert!(assert_cited(&repo_with(&[keyword]), text, false).is_null(), "{text}");
    }
}

#[test]
fn what_a_reader_does_not_see_is_no_evidence() {
    let repo = repo_with(&["berth"]);
    for text in [
        "---\ntitle: Every berth was taken by noon\n---\nNothing happened.",
        "```\nEvery berth was taken by noon.\n```",
        "<!--\nEvery berth was taken\n\nby noon.\n-->",
        "<script>\nlet berth = taken by noon today;\n</script>",
        "![Every berth was taken by noon](a.png)",
        "Read [the notice](https://example.org/berth/12) before you sail.",
    ] {
        assert!(assert_cited(&repo, text, false).is_null(), "{text}");
    }
}

#[test]
fn a_mention_that_says_nothing_is_a_near_miss_with_its_reason() {
    let repo = repo_with(&["berth"]);
    let cases = [
        ("# Every berth was taken by noon", "heading"),
        ("| Port | Berths |\n|---|---|\n| Riga | — |", "heading"),
        ("Fog.\n\n*Sources: berth register of 14 ports*", "sources"),
        ("The fog stayed.\nSources: berth register of 14 ports", "sources"),
        ("**Sources:**\n- The berth register of 14 ports", "sources"),
        ("## References\n\nThe berth register covers 14 ports.", "sources"),
        ("Fog.[^1]\n\n[^1]: The berth register covers 14 ports.", "sources"),
        ("Tags: berth planning for 14 ports", "metadata"),
        ("Run `grep berth notes` to see all 14 of them.", "code"),
        ("The figures are in data/berth-counts.csv for 14 ports.", "file's name"),
        ("The list at https://example.org/berth/12 names 14 ports.", "link"),
        ("The status was BERTH-FREE.txt for 14 ports.", "file's name"),
        ("- Berths", "stands alone"),
        ("We cover weather, berths, recipes and more.", "list"),
        ("We cover berths, weather and recipes.", "list"),
        ("We cover weather, recipes and berths.", "list"),
        ("dock-watch ran 7 times and checked each berth.", "software"),
        ("The berth tracker completed 14 runs.", "software"),
        ("PR #9 fixed the berth parser.", "software"),
    ];
    for (text, reason) in cases {
        let evidence = assert_cited(&repo, text, false);
        assert!(evidence["why"].as_str().is_some_and(|why| why.contains(reason)), "{text}\n{evidence}");
    }
}

#[test]
fn the_line_is_that_of_the_match_under_any_line_ending() {
    let repo = repo_with(&["berth"]);
    for ending in ["\n", "\r\n"] {
        let text = "---\ntype: Essay\n---\n# Fog\n\nBy noon on Friday\nevery berth was taken.\n".replace('\n', ending);
        let evidence = assert_cited(&repo, &text, true);
        assert_eq!((&evidence["line"], &evidence["kind"]), (&7.into(), &"keyword".into()));
        assert_eq!(evidence["excerpt"], "By noon on Friday every berth was taken.");
    }
}

#[test]
fn the_excerpt_of_a_long_sentence_shows_the_match() {
    let repo = repo_with(&["berth"]);
    repo.write(ESSAY, format!("{0}every berth was taken {0}.", "and the fog stayed ".repeat(30)));
    let excerpt = judged(&repo)["evidence"][0]["excerpt"].as_str().unwrap().to_owned();
    assert!(excerpt.contains("every berth was taken") && excerpt.chars().count() <= 200, "{excerpt}");
}

#[test]
fn the_trackers_output_tells_its_sense_of_a_word_from_another() {
    let repo = with_busy_fleet(repo_with(&["berth"]));
    assert_cited(&repo, "With berths full, vessels are waiting in a queue off the terminal.", true);
    let evidence = assert_cited(&repo, "In the novel her family shares sleeper berths on a train.", false);
    assert!(evidence["why"].as_str().unwrap().contains("another sense"), "{evidence}");
}

#[test]
fn a_keyword_that_the_whole_fleet_uses_keeps_no_tracker_alive() {
    let repo = with_busy_fleet(repo_with(&["reader"]));
    let evidence = assert_cited(&repo, "On May 4 some 45 readers wrote in.", false);
    assert!(evidence["why"].as_str().unwrap().contains("the whole fleet uses"), "{evidence}");
}

#[test]
fn a_name_that_no_other_skill_uses_counts_for_a_tracker_without_output() {
    let repo = with_busy_fleet(repo_with(&["berth"]));
    repo.replace(crate::support::STATE, "[bunker]", "[MARPOL]");
    repo.write(ESSAY, "MARPOL now covers the whole of the Baltic.");
    assert_eq!(repo.json(&["--today", super::TODAY, "explain", "fuel-desk"])["articles"][0]["cited"], true);
}

#[test]
fn a_finding_that_is_credited_to_the_tracker_needs_no_keyword() {
    let cases = [
        ("According to dock-watch, 53 vessels are waiting off the terminal.", true),
        ("The queue has grown to 53 vessels, per dock-watch.", true),
        ("The worst is over for the pilots, per dock-watch.", true),
        ("We pay far too much per dock-watch run these days.", false),
        ("We rewrote dock-watch on Tuesday, and it runs 2 times per day.", false),
    ];
    for (sentence, cited) in cases {
        let repo = with_busy_fleet(repo_with(&["demurrage"]));
        assert_eq!(judged(repo.write(ESSAY, sentence))["cited"], cited, "{sentence}");
    }
}

#[test]
fn single_tildes_hide_nothing_and_a_credit_line_says_nothing() {
    let cases = [
        ("Waits went from ~3 days as the port strike closed two terminals to 9~ now.", true),
        ("It is over. ~~The port strike closed two terminals.~~", false),
        ("It is over.\n\n---\n*Data: port strike figures from the harbour office, as of 8 May*", false),
    ];
    for (text, cited) in cases {
        assert_eq!(judged(repo_with(&["port strike"]).write(ESSAY, text))["cited"], cited, "{text}");
    }
}

#[test]
fn an_everyday_word_needs_something_of_the_trackers_or_else_an_event() {
    let (silent, logged) = (repo_with(&["berth"]), repo_with(&["berth"]));
    logged.write("memory/logs/2026-05-06.md", "## Dock Watch\n- Tugs idle, 40 berths full, vessels waiting\n");
    let cases = [
        ("She gave the dog a wide berth.", false, false),
        ("She gave the dog a wide berth in Riga.", true, false),
        ("The marina has 900 berths for hire.", true, false),
        ("Some 42 berths were let this spring.", true, true),
        ("No berth-side café opened, and vessels kept waiting.", false, false),
        ("Vessels kept waiting, since every berth was taken.", false, true),
    ];
    for (text, without_output, with_output) in cases {
        assert_cited(&silent, text, without_output);
        assert_cited(&logged, text, with_output);
    }
}

#[test]
fn a_keyword_beside_a_figure_counts_for_a_tracker_without_output_in_a_busy_fleet() {
    let repo = with_busy_fleet(repo_with(&["berth"]));
    for (text, cited) in [("A tonne of bunker now costs $612.", true), ("The golfer landed in a bunker.", false)] {
        let reply = repo.write(ESSAY, text).json(&["--today", super::TODAY, "explain", "fuel-desk"]);
        assert_eq!(reply["articles"][0]["cited"], cited, "{reply:#}");
    }
}
