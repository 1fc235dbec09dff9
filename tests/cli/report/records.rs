use proptest::prelude::*;

use super::{COUNTS, DAY, ROWS, TOTALS, USAGE, assert_dollars, costed, report, skill};
use crate::support::seeded;

#[test]
fn records_saved_by_other_programs_give_the_same_figures() {
    let expected = report(&costed())["jobs"].clone();
    let saved = [
        (USAGE, format!("\u{feff}Token usage\r\n\r\n{}", ROWS.replace(',', ";").replace('\n', "\r\n"))),
        (USAGE, ROWS.replace(",1000000,", ",\"1,000,000\",").replace("input_tokens", "Input Tokens")),
        (USAGE, ROWS.replace(",60000,", ",6.0E+04,")),
        (COUNTS, TOTALS.replace("30", "\"30\"").replace(": 8", ": 8.0")),
    ];
    for (file, text) in saved {
        let repo = costed();
        assert_eq!(report(repo.write(file, &text))["jobs"], expected, "{text}");
    }
}

#[test]
fn a_damaged_row_or_count_is_named_and_left_out() {
    let repo = costed();
    repo.write(
        USAGE,
        format!("{ROWS}2026-03-21,river-gauge,claude-opus-4-7,12\n2026-03-22,river-gauge,x,1,000,2,3,4\n"),
    );
    repo.replace(COUNTS, "\"total_failures\": 2", "\"total_failures\": -2");
    let run = repo.run(&["report", "--today", DAY, "--format", "json"]).ok();
    let run =
        run.says("token-usage.csv:5: row skipped").says("token-usage.csv:6").says("`total_failures` of `crop-watch`");
    assert_dollars(&skill(&run.json(), "river-gauge")["usd"], 1.5);
    repo.write(USAGE, "date,skill,model\n").run(&["report"]).ok().says("no `input_tokens` column");
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn mangled_records_never_stop_the_report(
        edits in prop::collection::vec((any::<prop::sample::Index>(), "[,\"\n{}0é-]|18446744073709551615"), 1..5),
    ) {
        let repo = costed();
        for (file, text) in [(USAGE, ROWS), (COUNTS, TOTALS)] {
            let mut parts: Vec<String> = text.chars().map(String::from).collect();
            edits.iter().for_each(|(at, new)| at.get_mut(&mut parts).clone_from(new));
            repo.write(file, parts.concat());
        }
        let page = repo.run(&["report", "--today", DAY, "--as", "html"]).ok().stdout;
        prop_assert!(!page.contains("NaN") && !page.contains("$inf"));
    }
}
