//! Which results become beats.

use super::*;

fn summaries(thread: &Value) -> Vec<&str> {
    each(&thread["beats"], "summary")
}

/// The reason for which `title` was rejected.
fn reason<'a>(thread: &'a Value, title: &str) -> &'a str {
    let found = thread["rejected"].as_array().unwrap().iter().find(|result| result["title"] == title);
    found.map_or("none", |result| result["reason"].as_str().unwrap())
}

#[test]
fn each_rejected_result_has_its_reason() {
    let cases = [
        ((3, "Old Post", "Postman delivers Skerry Ferries strike papers"), "not-after-latest-beat"),
        ((4, "Island Courier", "Skerry Ferries deckhands vote to strike over winter rosters"), "already-listed"),
        ((5, "Early Post", "Bishop blesses Skerry Ferries strike pickets"), "before-window"),
        ((7, "Table Talk", "Six things to bake"), "off-topic"),
        ((7, "Coast Wire", "Winter rosters: deckhands at Skerry Ferries vote for walkout"), "repost"),
        ((8, "Coast Wire", "Skerry Ferries strike: what to know"), "commentary"),
        ((8, "Coast Wire", "Skerry Ferries strike: 5 ways to reach the isles"), "list"),
        ((8, "Coast Wire", "Skerry Ferries strike could last all summer"), "speculation"),
        ((8, "Air Deals", "Beat the Skerry Ferries strike with 20% off flights"), "advert"),
        ((8, "Coast Wire", "Just one more quiet day of the Skerry Ferries strike"), "no-development"),
        (MEDIATOR, "none"),
        ((9, "Coast Wire", "Schools send pupils home in Skerry Ferries strike"), "same-day"),
        ((14, "Late Post", "Skerry Ferries strike ends"), "none"),
    ];
    let repo = repo(ONE_THREAD, &cases.map(|(item, _)| item));
    let shown = repo.run(&["--today", "2026-05-13", "beats", "--rejected", "--deliver", "dry-run"]).ok().stdout;
    insta::assert_snapshot!("rejected", shown.split("\n--- ").next().unwrap());
    let thread = thread(&repo, 13);
    assert_eq!(summaries(&thread)[1..], [MEDIATOR.2]);
    assert_eq!(cases.map(|((.., title), _)| reason(&thread, title)), cases.map(|(_, reason)| reason));
}

/// What becomes of `title` five days after a thread's first beat, alone and beside other coverage.
fn fate(query: &str, first: &str, title: &str) -> [String; 2] {
    let state = format!(
        "## Active Threads\n### {query}\n- **Added:** 2026-05-04\n- **Beats:**\n  - 2026-05-04: Wire — {first}\n"
    );
    let items = [(9, "Post", title), (5, "Echo", first), (6, "Relay", first)];
    [1, 3].map(|count| reason(&thread(&repo(&state, &items[..count]), 10), title).to_owned())
}

#[test]
fn a_headline_is_judged_by_what_it_adds_to_the_first_beat() {
    let (launch, merger, strike) = ("Norvane Kestrel launch", "Halden Norvane merger", "Skerry Ferries strike");
    let vote = "Skerry Ferries deckhands vote to strike over rosters";
    for (query, first, title, expected) in [
        (launch, "Norvane set to launch Kestrel next week", "Norvane launches Kestrel", "none"),
        (launch, "Norvane to launch Kestrel satellite", "Norvane launches Kestrel satellite", "none"),
        (launch, "Norvane launches Kestrel satellite", "Norvane launched its Kestrel satellite", "repost"),
        (merger, "Regulator asks court to block Halden Norvane merger", "Court blocks Halden Norvane merger", "none"),
        (merger, "Regulator sues to block Halden Norvane merger", "Judge blocks Halden Norvane merger", "none"),
        (merger, "Judge blocks Halden Norvane merger", "Court halts Halden Norvane merger", "repost"),
        (merger, "Judge blocks Halden Norvane merger", "Halden offers free delivery", "off-topic"),
        (strike, vote, "Police arrest state-sponsored saboteurs in Skerry Ferries strike", "none"),
        (strike, vote, "Skerry Ferries opens a cafe in Oban", "doubtful"),
    ] {
        assert_eq!(fate(query, first, title), [expected; 2], "{first} / {title}");
    }
}

#[test]
fn a_name_that_is_in_other_news_needs_more_than_a_related_word() {
    let state = "## Active Threads\n### Norvane outage\n- **Beats:**\n  - 2026-05-04: Wire — Norvane outage cuts off two towns\n";
    let refund = "Norvane pays refunds on faulty kettles";
    let others = ["Norvane hires a designer", "Norvane opens in Oban", "Norvane sponsors a regatta"];
    let items: Vec<Item> = others.iter().map(|title| (7, "Post", *title)).chain([(9, "Post", refund)]).collect();
    assert_eq!(reason(&thread(&repo(state, &items), 10), refund), "off-topic");
}

#[test]
fn the_hook_names_the_main_event() {
    let last = (12, "Fish Weekly", "Bishop urges calm in Skerry Ferries strike");
    let echoes = ["A", "B", "C"].map(|outlet| (10, outlet, "Minister sends mediator to Skerry Ferries strike"));
    for (items, main) in [
        (vec![(9, "Post", "Court halts Skerry Ferries strike at Oban"), last], "Court halts"),
        ([&[MEDIATOR, last], &echoes[..]].concat(), "Minister sends"),
    ] {
        let message = run(&repo(ONE_THREAD, &items), 13)["notification"].take();
        assert!(message.as_str().unwrap().contains(&format!("above all: {main}")), "{message}");
    }
}

#[test]
fn numbered_beats_in_the_logs_start_a_thread_with_their_days() {
    let repo = repo("## Active Threads\n", &[]);
    repo.write("memory/logs/2026-05-09.md", "## roundup\n- Tarrow dam thread — beat 1: auditor finds cracks\n");
    assert_eq!(run(&repo, 10)["outcome"], "skip");
    repo.write("memory/logs/2026-05-12.md", "## roundup\n- Tarrow dam thread — beat 2: @minister orders an inquiry\n");
    let thread = thread(&repo, 13);
    assert_eq!(
        (&thread["name"], each(&thread["beats"], "date")),
        (&"Tarrow dam".into(), vec!["2026-05-09", "2026-05-12"])
    );
    assert_eq!(summaries(&thread), ["auditor finds cracks", "@minister orders an inquiry"]);
}

#[test]
fn the_same_actors_and_outlet_count_again_with_something_new() {
    let sued = (12, "Island Courier", "Skerry Ferries sues deckhands for strike damages");
    assert_eq!(thread(&repo(ONE_THREAD, &[(9, "Island Courier", MEDIATOR.2), sued]), 13)["beat_count"], 3);
}

#[test]
fn a_rewording_weeks_later_repeats_even_a_rejected_headline() {
    let (schools, again) =
        ("Schools send pupils home in Skerry Ferries strike", "Skerry Ferries strike: island schools send pupils home");
    let repo = repo(ONE_THREAD, &[MEDIATOR, (9, "Coast Wire", schools), LAWSUIT, (29, "Late Post", again)]);
    assert_eq!(reason(&thread(&repo, 13), schools), "same-day");
    let later = thread(&repo, 30);
    assert_eq!((reason(&later, again), &later["beat_count"]), ("repost", &3.into()));
}

#[test]
fn one_event_in_many_wordings_never_gets_ready() {
    let state = "## Active Threads\n### Norvane ransomware attack\n- **Added:** 2026-05-04\n- **Beats:**\n  \
        - 2026-05-04: Wire — Norvane confirms cyberattack after gang claims theft of blueprints\n";
    let items = [
        (5, "A", "Norvane confirms cyberattack on two Baltic shipyards"),
        (5, "I", "Norvane confirms ransomware attack"),
        (5, "B", "Norvane attack highlights the weak spots of shipbuilding"),
        (6, "C", "Navy supplier Norvane hit by ransomware"),
        (6, "D", "Gang claims theft of Norvane blueprints in hack"),
        (7, "E", "Shipbuilder Norvane hacked, say hackers"),
        (8, "F", "Inside the Norvane ransomware attack"),
        (9, "G", "Norvane wins order for three tugs"),
        (12, "H", "Blueprints stolen in Norvane cyberattack, gang claims"),
    ];
    let thread = thread(&repo(state, &items), 13);
    assert_eq!(thread["beat_count"], 1, "{:#?}", summaries(&thread));
}

#[test]
fn a_story_in_another_language_gets_its_beats() {
    let state = "## Active Threads\n### Skerry Streik\n- **Added:** 2026-05-04\n";
    let items = [
        (7, "A", "Matrosen beginnen Streik bei Skerry"),
        (9, "B", "Ministerin schickt Schlichter zu Skerry Streik"),
        (12, "C", "Lachszüchter verklagen Skerry nach Streik"),
    ];
    assert_eq!(thread(&repo(state, &items), 13)["status"], "article-ready");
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
fn a_week_of_saturation_coverage_gives_its_two_events_weekly_or_daily() {
    let rows = include_str!("saturation.tsv").lines().map(|row| row.split_once('\t').unwrap());
    let rows: Vec<_> =
        rows.enumerate().map(|(at, (day, title))| (day.parse().unwrap(), format!("Outlet {at}"), title)).collect();
    let items: Vec<Item> = rows.iter().map(|(day, outlet, title)| (*day, outlet.as_str(), *title)).collect();
    // A query that lacks a word of every headline lets more of them look alike.
    for (query, most) in [("Marrow Fen reserve", 2), ("Marrow Fen", 4)] {
        let state = format!("## Active Threads\n### Marrow Fen\n- **Query:** {query}\n- **Added:** 2026-05-03\n");
        let (weekly, daily) = (repo(&state, &items), repo(&state, &items));
        let replayed = (4..=11).fold(Value::Null, |_, day| thread(&daily, day));
        let thread = thread(&weekly, 11);
        assert_eq!(thread["beats"], replayed["beats"], "{query}");
        let days = each(&thread["beats"], "date");
        let has_both = days.contains(&"2026-05-05") && days.contains(&"2026-05-09");
        assert!(has_both && days.len() <= most, "{query}: {:#?}", summaries(&thread));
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
