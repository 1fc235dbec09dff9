//! Sentences that have a keyword or a fact of the tracker's, and use no finding.

use super::{assert_cited, repo_with};

#[test]
fn a_remark_about_the_tracker_is_no_citation() {
    let repo = repo_with(&["MARPOL", "harbor", "@quaymaster"]);
    let cases = [
        ("According to dock-watch, nothing happened at all on Friday.", "found nothing"),
        ("On Friday dock-watch reported zero MARPOL notices again.", "found nothing"),
        ("That makes 14 empty MARPOL searches in a row.", "found nothing"),
        ("There were no new MARPOL notices this week.", "found nothing"),
        ("The MARPOL feed has been broken since May 2.", "is broken"),
        ("MARPOL coverage is thin, since dock-watch keeps failing.", "is broken"),
        ("Friday brought 114 commits to acme-harbor and its site.", "another name"),
        ("Friday brought 114 commits to the harbor-ui package.", "another name"),
        ("On Friday the film about Pearl Harbor was shown.", "another name"),
        ("Thanks to @quaymaster for 12 patches this week.", "credits"),
        ("A small script fetches MARPOL notices from 14 ports.", "software"),
        ("We fixed notices.py, which lost 14 MARPOL rows.", "software"),
    ];
    for (text, reason) in cases {
        let evidence = assert_cited(&repo, text, false);
        assert!(evidence["why"].as_str().is_some_and(|why| why.contains(reason)), "{text}\n{evidence}");
    }
}

#[test]
fn a_finding_about_a_failure_is_a_citation() {
    let repo = repo_with(&["MARPOL"]);
    for text in [
        "Halden Freight failed its MARPOL audit on Friday.",
        "On Friday dock-watch found that two tankers failed their MARPOL audit.",
        "The tracker was silent on Monday, but on Friday MARPOL fines doubled.",
        "No port in the Baltic has enforced MARPOL since May.",
    ] {
        assert_cited(&repo, text, true);
    }
}

#[test]
fn a_handle_in_a_line_of_credits_is_no_trace() {
    let repo = repo_with(&["demurrage"]);
    repo.write("memory/logs/2026-05-06.md", "## Dock Watch\n- @quaymaster says that nobody is sailing\n");
    assert_cited(&repo, "As @quaymaster put it, the port is shut.", true);
    assert_cited(&repo, "Contributors this week: @quaymaster and two bots.", false);
}
