//! `beats strike` and `beats promote`.

use super::*;

const SCHOOLS: Item = (9, "Coast Wire", "Schools send pupils home in Skerry Ferries strike");

fn correct(repo: &Repo, command: &str, headline: &str) -> crate::support::Run {
    repo.run(&["--today", "2026-05-13", "beats", command, "skerry ferries strike", headline])
}

#[test]
fn a_struck_beat_and_its_rewordings_never_come_back() {
    let reworded = (13, "Late Post", "Skerry Ferries sued by salmon farms over strike losses");
    let repo = repo(ONE_THREAD, &[MEDIATOR, LAWSUIT, reworded]);
    assert_eq!(thread(&repo, 13)["status"], "article-ready");
    let ready = repo.read(FILE);
    assert!(correct(&repo, "strike", "2026-05-12").ok().stdout.contains("is active, with 2 beats"));
    let line = format!("  - ~~2026-05-12: Fish Weekly — {} ([link](https://news.example/12/1))~~\n", LAWSUIT.2);
    assert!(repo.read(FILE).contains(&line), "{}", repo.read(FILE));
    let struck = repo.files();
    correct(&repo, "strike", "salmon farms").ok();
    assert_eq!(repo.files(), struck);

    let rerun = thread(&repo, 13);
    assert_eq!((&rerun["beat_count"], each(&rerun["struck"], "summary")), (&2.into(), vec![LAWSUIT.2]));
    assert_eq!(each(&rerun["rejected"], "reason")[1..], ["struck", "struck"]);
    correct(&repo, "promote", "salmon farms").ok();
    assert_eq!(repo.read(FILE), ready);
}

#[test]
fn a_beat_can_be_struck_by_hand() {
    for line in ["~~2026-05-09: The Tribune — {}~~ (a hoax)", "2026-05-09: ~~The Tribune — {}~~"] {
        let line = format!("  - {}\n- **Beat count", line.replace("{}", MEDIATOR.2));
        let thread = thread(&repo(&ONE_THREAD.replace("- **Beat count", &line), &[MEDIATOR]), 13);
        assert_eq!((&thread["beat_count"], each(&thread["rejected"], "reason")), (&1.into(), vec!["struck"]), "{line}");
    }
}

#[test]
fn a_promoted_result_takes_its_place_among_the_beats() {
    let repo = repo(ONE_THREAD, &[MEDIATOR, SCHOOLS, LAWSUIT]);
    run(&repo, 13);
    assert!(correct(&repo, "promote", "pupils home").ok().stdout.contains("with 4 beats"));
    let (file, promoted) = (repo.read(FILE), repo.files());
    let places = [MEDIATOR, SCHOOLS, LAWSUIT].map(|(.., title)| file.find(title).unwrap());
    assert!(places.is_sorted() && file.contains("**Beat count:** 4"), "{file}");
    correct(&repo, "promote", "https://news.example/9/1").ok();
    run(&repo, 13);
    assert_eq!(repo.files(), promoted);
}

#[test]
fn a_headline_must_be_one() {
    let repo = repo(ONE_THREAD, &[MEDIATOR, SCHOOLS]);
    correct(&repo, "promote", "2026-05-09").exits(1).says("matches more than one result");
    correct(&repo, "strike", "mediator").exits(1).says("has no beat that matches `mediator`");
    correct(repo.write("news.xml", "Try later."), "promote", "mediator").exits(1).says("not an RSS");
    assert_eq!(repo.read(FILE), ONE_THREAD);
}
