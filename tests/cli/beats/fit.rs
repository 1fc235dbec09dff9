//! The maintainer's tool, on data small enough to score by hand.

use super::*;

fn figures(scorer: &str, data: &str) -> Value {
    let repo = Repo::with(&[("data.tsv", data)]);
    repo.json(&["fit", scorer, "data.tsv"])["figures"].take()
}

#[test]
fn storylines_are_scored_by_their_new_events() {
    let rows = [
        (4, "deckhands vote to strike over winter rosters", "vote"),
        (7, "strike ends as minister sends a mediator", "mediator"),
        (9, "strike: what to know", "filler"),
        (12, "strike: what we know of the lawsuit", "lawsuit"),
    ];
    let storyline = |name: &str| {
        let row =
            |(day, words, event)| format!("{name}\t{name} strike\t2026-05-{day:02}\tWire\t{name} {words}\t{event}\n");
        rows.map(row).concat()
    };
    // The lawsuit is told only in an explainer, which is never a beat.
    let data = format!("storyline\tquery\tdate\toutlet\theadline\tevent\n{}{}", storyline("Skerry"), storyline("Oban"));
    let found = figures("storylines", &data);
    assert!(found[0].as_str().unwrap().ends_with("(2 found, 0 false, 2 missed)"), "{found}");
}

#[test]
fn pairs_that_differ_plainly_are_all_told_apart() {
    let pairs = "5\tSkerry Ferries boss quits\tSkerry Ferries chief steps down\n\
        1\tSkerry Ferries boss quits\tSalmon farms sue Skerry Ferries for damages\n\
        3\tSkerry Ferries boss quits\tSkerry Ferries boss may go\n";
    assert_eq!(
        figures("headlines", &pairs.repeat(10))[0],
        "In 10-fold cross-validation: balanced accuracy 1.000 on 20 pairs"
    );
}
