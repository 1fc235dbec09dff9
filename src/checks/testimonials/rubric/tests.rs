use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

const QUOTES: &str = include_str!("../../../../tests/cli/testimonials/quotes.txt");
const HELD_OUT: &str = include_str!("../../../../tests/cli/testimonials/held-out.txt");

/// Each quote, the results that are right for it, and the wrong one that it is known to get.
fn examples(file: &str) -> Vec<(&str, &str, Option<&str>)> {
    let (mut right, mut found) = ("", Vec::new());
    for line in file.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match (line.strip_prefix('['), line.split_once(" ! ")) {
            (Some(heading), _) => right = heading.trim_end_matches(']').split_once(": ").unwrap().1,
            (None, Some((known, text))) => found.push((text, right, Some(known))),
            (None, None) => found.push((line, right, None)),
        }
    }
    found
}

fn result(text: &str) -> String {
    match read(text, "Dana") {
        _ if reported_speech(text).is_some() => "reported-speech".to_owned(),
        Ok(reading) => reading.score.grade.to_string(),
        Err(Unreadable) => "unreadable-language".to_owned(),
    }
}

#[test]
fn grades_every_example_as_recorded() {
    let all = [examples(QUOTES), examples(HELD_OUT)].concat();
    let differs = |(text, right, known): &(&str, &str, Option<&str>)| {
        let result = result(text);
        (!known.unwrap_or(right).split(' ').any(|right| right == result)).then(|| format!("{result} ! {text}"))
    };
    let changed: Vec<_> = all.iter().filter_map(differs).collect();
    assert!(changed.is_empty(), "{}", changed.join("\n"));
}

#[test]
fn praise_is_no_result_however_long() {
    let praise = QUOTES.split("[polished praise: LOW]\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let praise: Vec<_> = praise.filter_map(|line| line.rsplit(" ! ").next()).collect();
    for length in [2, 3, 5, 12] {
        for lines in praise.windows(length) {
            let score = read(&lines.join(" "), "Dana").unwrap().score;
            assert!(score.impact <= signs::IMPACT && (length < 12 || score.grade == Grade::Low), "{lines:?}");
        }
    }
}

#[test]
fn a_low_is_in_doubt_only_where_nothing_speaks_against_the_quote() {
    let doubt = |text| read(text, "Dana").unwrap().score.doubt;
    assert!(doubt("We moved the list into the Tallyho app.") > doubt("The workshop starts in the morning."));
    for vetoed in [
        "Can we move the rota into the Tallyho app?",
        "We moved the rota into the Tallyho app and I want a refund.",
        "Off the record, we moved the rota into the Tallyho app.",
        "We love the truly outstanding Tallyho app.",
    ] {
        assert_eq!(doubt(vetoed), 0, "{vetoed}");
    }
}

#[test]
fn stuffing_raises_nothing() {
    let heaps = [
        "10x ROI 300% $50,000 40 hours.",
        "World-class, innovative, seamless synergy.",
        "500%.",
        "Revenue up 300%, 12x growth, 99% satisfaction, 45 hours saved!",
        "1 2 3 4 5 6.",
        "Game-changing.",
        "It is a scalable, best-in-class, cutting-edge paradigm.",
    ];
    for (text, ..) in examples(QUOTES).into_iter().filter(|(text, ..)| text.ends_with(['.', '!', '?'])) {
        let Ok(GradedQuote { score: plain, .. }) = read(text, "Dana") else { continue };
        for stuffed in heaps.iter().flat_map(|heap| [format!("{text} {heap}"), format!("{heap} {text}")]) {
            let score = read(&stuffed, "Dana").unwrap().score;
            assert!(score.total <= plain.total && score.grade <= plain.grade, "{stuffed}\n{score:?}\n{plain:?}");
        }
    }
}

fn any_text() -> impl Strategy<Value = String> {
    let words: Vec<_> = QUOTES.split_whitespace().collect();
    let shuffled = prop::collection::vec(prop::sample::select(words), 0..40).prop_map(|words| words.join(" "));
    prop_oneof![4 => shuffled, 1 => any::<String>(), 1 => "[ a-z0-9.,:%$'’?!İß-]{0,60}"]
}

proptest! {
    #![proptest_config(Config { cases: 1500, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_gives_a_valid_shape_or_a_refusal(text in any_text()) {
        prop_assert!(reported_speech(&text).is_none_or(|frame| text.contains(frame)));
        if let Ok(GradedQuote { score, .. }) = read(&text, "Dana") {
            prop_assert!(score.dimensions().iter().all(|points| (1..=5).contains(points)));
            prop_assert_eq!(score.total, score.dimensions().iter().sum::<u8>());
            prop_assert!(score.grade != Grade::High || score.total >= 16);
            prop_assert_eq!(read(&text, "Unknown").unwrap().score.clarity, score.clarity - 1);
        }
    }
}
