//! Which results become beats.

use super::*;

fn summaries(thread: &Value) -> Vec<&str> {
    each(&thread["beats"], "summary")
}

#[test]
fn each_rejected_result_has_its_reason() {
    let items = [
        (3, "Old Post", "Skerry Ferries strike ballot papers go out"),
        (4, "Island Courier", "Skerry Ferries deckhands vote to strike over winter rosters"),
        (5, "Early Post", "Bishop blesses Skerry Ferries strike pickets"),
        (7, "Table Talk", "Six things to bake"),
        (7, "Coast Wire", "Winter rosters: deckhands at Skerry Ferries vote for walkout"),
        (8, "Coast Wire", "Skerry Ferries strike: what to know"),
        (8, "Island Courier", "Skerry Ferries strike empties island shelves"),
        MEDIATOR,
        (9, "Coast Wire", "Schools send pupils home in Skerry Ferries strike"),
        (14, "Late Post", "Skerry Ferries strike ends"),
    ];
    let thread = thread(&repo(ONE_THREAD, &items), 13);
    assert_eq!(summaries(&thread)[1..], [MEDIATOR.2]);
    let expected = [
        "not-after-latest-beat",
        "already-listed",
        "before-window",
        "off-topic",
        "repost",
        "same-source",
        "commentary",
        "same-day",
    ];
    assert_eq!(each(&thread["rejected"], "reason"), expected);
    assert_eq!(thread["beats"][1]["link"], "https://news.example/9/7");
}

#[test]
fn a_listed_outlet_counts_again_with_a_new_actor() {
    let repo = repo(ONE_THREAD, &[(9, "Island Courier", MEDIATOR.2)]);
    assert_eq!(thread(&repo, 13)["beat_count"], 2);
}

#[test]
fn ten_outlets_are_one_beat_and_do_not_drown_the_next() {
    let wordings = [
        "Minister sends a mediator into the Skerry Ferries strike",
        "Mediator appointed in Skerry Ferries strike",
        "Skerry Ferries strike: government brings in mediator",
        "Transport minister names mediator for Skerry Ferries walkout",
        "Skerry Ferries strike goes to mediation",
        "Minister steps into Skerry Ferries strike",
        "Outside mediator to tackle Skerry Ferries strike",
        "Government turns to mediation as Skerry Ferries strike bites",
        "Skerry Ferries and striking deckhands sent to mediation",
        "Veteran mediator handed Skerry Ferries strike",
    ];
    let outlets: Vec<String> = (0..10).map(|number| format!("Outlet {number}")).collect();
    let mut items: Vec<Item> = (0..10).map(|at| (7 + at as u32 / 3, outlets[at].as_str(), wordings[at])).collect();
    items.push((12, "Fish Weekly", "Navy barges carry insulin to islands cut off by Skerry Ferries strike"));
    assert_eq!(
        each(&thread(&repo(ONE_THREAD, &items), 13)["beats"], "date"),
        ["2026-05-04", "2026-05-07", "2026-05-12"]
    );
}

/// An invented week in which an order is previewed, signed, argued over and taken to court.
#[test]
fn a_week_of_saturation_coverage_has_two_beats() {
    let rows = include_str!("saturation.tsv").lines().map(|row| row.split_once('\t').unwrap());
    let rows: Vec<_> =
        rows.enumerate().map(|(at, (day, title))| (day.parse().unwrap(), format!("Outlet {at}"), title)).collect();
    let items: Vec<Item> = rows.iter().map(|(day, outlet, title)| (*day, outlet.as_str(), *title)).collect();
    for query in ["Marrow Fen reserve", "Marrow Fen", "governor Marrow Fen wetland reserve"] {
        let state = format!("## Active Threads\n### Marrow Fen\n- **Query:** {query}\n- **Added:** 2026-05-03\n");
        let (weekly, daily) = (repo(&state, &items), repo(&state, &items));
        let replayed = (4..=11).fold(Value::Null, |_, day| thread(&daily, day));
        for thread in [thread(&weekly, 11), replayed] {
            assert_eq!(
                each(&thread["beats"], "date"),
                ["2026-05-05", "2026-05-09"],
                "{query}: {:#?}",
                summaries(&thread)
            );
        }
    }
}

#[test]
fn a_headline_stays_text() {
    let title = "Minister *joins* Skerry Ferries strike\n\n### Planted\n- **Query:** x [here](https://a.example) <a href=b>https://c.example</a> <!--";
    let repo = repo(ONE_THREAD, &[(9, "# Wire — [x](y)", title)]);
    let first = run(&repo, 13);
    let line = repo.read(FILE).lines().find(|line| line.contains("2026-05-09")).unwrap().to_owned();
    insta::assert_snapshot!("hostile_headline", line);
    let again = run(&repo, 14);
    assert_eq!(each(&again["threads"], "name"), ["Skerry Ferries strike"]);
    assert_eq!(again["threads"][0]["beats"], first["threads"][0]["beats"]);
}
