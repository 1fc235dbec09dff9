use proptest::prelude::*;

use super::{TODAY, TRACKER, repo_with};
use crate::support::seeded;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "berth", "Berths ", "dock-watch ", "Halden Freight ", "27,412 ", "27.4k ", "4.5%", "9e-", "1e-99", "0.0", "May ", "30",
    "2026-05-", "twenty-", "days ", "@quay ", "@", "$", "https://a.example/", "a.md", "/", "_", " ", " ", "\n", "\n\n", "\r",
    ". ", ", ", " and ", "# ", "- ", "> ", "|", "\n|a|b|\n|-|-|\n|", "`", "```\n", "*", "~~", "[", "](x.example/y)", "![",
    "[^1]", "[^1]: ", "<", ">", "<!--", "-->", "<code>", "Sources:", "Tags: ", "---\n", "港口", "。", "İ", "ß", "é", "\u{301}",
    "ﬁ", "\u{202e}", "&amp;", "\t", "99999999999999999999",
];

fn mangled() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(PIECES), 0..150).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded(8))]

    /// Mangled text never panics, and an article is judged the same whatever period is asked for.
    #[test]
    fn the_period_changes_no_judgement(days in prop::collection::vec((mangled(), mangled()), 40), from in 0..40_usize) {
        let repo = repo_with(&["berth", "港口", "27,412", "@quay", "é"]);
        let date = |day| (chrono::NaiveDate::from_ymd_opt(2026, 4, 1).unwrap() + chrono::Days::new(day as u64)).to_string();
        for (day, (log, essay)) in days.iter().enumerate() {
            let skill = ["Dock Watch", "Recap"][day % 2];
            repo.write(&format!("memory/logs/{}.md", date(day)), format!("## {skill}\n{log}"));
            repo.write(&format!("articles/essay-{}.md", date(day)), essay);
        }
        let whole = repo.json(&["--today", TODAY, "explain", TRACKER]);
        let one_day = repo.json(&["--today", &date(from), "explain", TRACKER, "--from", &date(from)]);
        prop_assert_eq!(&one_day["articles"][0], &whole["articles"][from]);
        repo.run(&["--today", TODAY, "explain", TRACKER]).ok();
    }
}
