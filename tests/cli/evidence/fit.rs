//! The maintainer's tool, on two small labelled repositories.

use super::{ESSAY, repo_with, with_busy_fleet};
use crate::support::{Repo, STATE};

const OTHER_SENSE: &str = "articles/essay-2026-05-09.md";

/// A folder with the repositories `north` and `south` and their labels.
fn labelled() -> Repo {
    let (data, repo) = (Repo::new(), with_busy_fleet(repo_with(&["berth"])));
    repo.write(ESSAY, "With berths full, vessels are waiting in a queue off the terminal.");
    repo.write(OTHER_SENSE, "In the novel her family shares sleeper berths on a train, waiting with idle hands.");
    for name in ["north", "south"] {
        for (path, bytes) in repo.files() {
            data.write(&format!("{name}/{}", path.display()), bytes);
        }
        let rows = format!("tracker\tarticle\tlabel\ndock-watch\t{ESSAY}\tcited\ndock-watch\t{OTHER_SENSE}\tpassing\n");
        data.write(&format!("{name}.tsv"), rows).write(&format!("{name}.tracked-skills.md"), repo.read(STATE));
    }
    data
}

#[test]
fn each_repository_is_scored_with_weights_from_the_other() {
    let run = labelled().run(&["fit", "citations", ".", "north.tsv", "south.tsv"]).ok();
    let line = "north, fitted to the others: 0 wrong verdicts, F1 1.000, precision 1.00, recall 1.00 (1 found, 0 false";
    assert!(run.stdout.contains(line) && run.stdout.contains("Resemblance"), "{}", run.stdout);
}

#[test]
fn a_wrong_label_is_named_with_its_line() {
    let data = labelled();
    data.replace("north.tsv", "passing", "maybe");
    data.run(&["fit", "citations", ".", "north.tsv"]).exits(1).says("north.tsv:3: unknown variant `maybe`");
}
