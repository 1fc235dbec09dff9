//! Fitting the signs of a benefit.

use super::*;

#[test]
fn each_source_is_graded_by_the_others() {
    let rows = |source: &str| {
        format!(
            "MEDIUM\t{source}\tIt allows us to ship with confidence.\nLOW\t{source}\tWe have our office in the north of Leeds.\nHIGH\t{source}\t{HIGH}\n"
        )
    };
    let data = format!("label\tsource\ttext\n{}", ["a", "b", "c"].map(rows).concat());
    let repo = Repo::with(&[
        ("data.tsv", &data),
        ("own.txt", "\n[talk: LOW]\nWe have an office in Leeds and another one in York.\n"),
    ]);
    let figures = repo.json(&["fit", "quotes", "data.tsv", "own.txt"])["figures"].take();
    let all = figures[3].as_str().unwrap();
    assert!(all.starts_with("each of 3 sources left out: agreement 1.000 on 9; 0 of 6 usable called LOW"), "{all}");
}
