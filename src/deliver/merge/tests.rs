use proptest::prelude::*;

use super::{Merged, merge};

#[track_caller]
fn check(base: &str, ours: &str, theirs: &str, text: &str, overruled: Option<usize>) {
    assert_eq!(merge(base, ours, theirs), Merged { text: text.to_owned(), overruled });
}

const TABLE: &str = "| a | May | 0 |\n| b | May | 0 |\n";
const COUNTED: &str = "| a | May | 1 |\n| b | May | 2 |\n";

#[test]
fn counts_survive_any_edit_of_the_table() {
    let merged = |theirs, text| check(TABLE, COUNTED, theirs, text, None);
    merged("| a | June | 0 |\n| b | May | 0 |\n", "| a | June | 1 |\n| b | May | 2 |\n");
    merged(
        "| a | May | 0 |\n| c | May | 0 |\n| b | May | 0 |\n",
        "| a | May | 1 |\n| c | May | 0 |\n| b | May | 2 |\n",
    );
    merged("| b | May | 0 |\n| a | May | 0 |\n", "| b | May | 2 |\n| a | May | 1 |\n");
    merged("|a|May|0|\n|b|May|0|\n", "|a|May| 1 |\n|b|May| 2 |\n");
    merged("| a | May | 0 | x |\n| b | May | 0 | y |\n", "| a | May | 1 | x |\n| b | May | 2 | y |\n");
    merged("| a | May | 0 |\r\n| b | May | 0 |\r\n", "| a | May | 1 |\r\n| b | May | 2 |\r\n");
}

#[test]
fn the_persons_change_stands_where_both_changed_one_thing() {
    check(TABLE, COUNTED, "| a | May | 0 |\n| b | May | 7 |\n", "| a | May | 1 |\n| b | May | 7 |\n", Some(2));
    check(TABLE, COUNTED, "| c | May | 0 |\n| b | May | 0 |\n", "| c | May | 0 |\n| b | May | 2 |\n", Some(1));
    check("- Status: new\n", "- Status: hot\n", "- Status: over\n", "- Status: over\n", Some(1));
}

#[test]
fn both_appends_are_kept_and_a_shared_one_once() {
    check("{1}\n", "{1}\n{2}\n", "{1}\n{3}\n", "{1}\n{3}\n{2}\n", None);
    check("w0\n", "w0\nw1\nw2\n", "w0\nw1\n", "w0\nw1\nw2\n", None);
    check("w0\n", "w0\nw1\n", "w0\nw1\nw2\n", "w0\nw1\nw2\n", None);
    check("a\n", "a\n\n## B\n", "a\n\n## C\n", "a\n\n## C\n\n## B\n", None);
    check("## Log\nw0\n", "## Log\nw0\nw1\n", "## Log\n", "## Log\nw1\n", None);
}

#[test]
fn lines_added_to_a_deleted_section_go_with_it() {
    let base = "## A\n- one\n## B\n- two\n";
    check(base, &format!("{base}- three\n## C\n"), "## A\n- one\n", "## A\n- one\n## C\n", Some(3));
}

#[test]
fn an_edit_follows_a_section_that_we_moved() {
    let (base, ours) = ("## A\n- Query: x\n# Closed\n1\n2\n3\n", "# Closed\n1\n2\n3\n## A\n- Query: x\n");
    check(base, ours, &base.replace(": x", ": y"), &ours.replace(": x", ": y"), None);
}

#[test]
fn sections_that_repeat_each_others_lines_are_kept_apart() {
    let thread =
        |name: &str, beats: &str| format!("## {name}\n- Beats:\n{beats}- Count: {}\n\n", beats.lines().count());
    let (old, new, added) = (thread("A", ""), thread("A", "  - ours\n"), thread("B", ""));
    let [base, ours] = [&old, &new].map(|thread| format!("Intro\n{thread}# End\n"));
    check(&base, &ours, &format!("Hello\n{old}{added}# End\n"), &format!("Hello\n{new}{added}# End\n"), None);
    check(&base, &ours, &format!("Hello\n{added}{old}# End\n"), &format!("Hello\n{added}{new}# End\n"), None);
    check(&base, &ours, &base.replace("## A", "## Renamed"), &ours.replace("## A", "## Renamed"), None);
}

#[test]
fn our_lines_stay_above_a_section_that_they_appended() {
    check("## Log\nw0\n", "## Log\nw0\nw1\n", "## Log\nw0\n\n## Notes\nx\n", "## Log\nw0\nw1\n\n## Notes\nx\n", None);
}

#[test]
fn our_lines_follow_a_section_that_they_moved() {
    let (log, rest) = ("## Log\nw0\n", "## Rest\n1\n2\n3\n");
    check(
        &[log, rest].concat(),
        &[log, "w1\n", rest].concat(),
        &[rest, log].concat(),
        &[rest, log, "w1\n"].concat(),
        None,
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(2026), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_side_that_changed_nothing_yields_to_the_other(base in "([ab|#: é]{0,6}\n){0,8}", other in "([ab|#: é]{0,6}\n){0,8}") {
        prop_assert_eq!(&merge(&base, &other, &base).text, &other);
        prop_assert_eq!(&merge(&base, &base, &other).text, &other);
        prop_assert_eq!(&merge(&base, &other, &other).text, &other);
    }

    #[test]
    fn mangled_text_never_panics(texts in prop::array::uniform3("[ab|#: é{\r\n]{0,40}")) {
        let merged = merge(&texts[0], &texts[1], &texts[2]);
        prop_assert!(merged.text.len() <= 3 * (texts[1].len() + texts[2].len()) + 2);
    }
}
