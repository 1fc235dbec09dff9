//! The names, numbers and dates of a text. When in doubt a word counts as one, which only costs a rewording.

use std::collections::BTreeSet;

/// Words that are a number or a date even in lower case.
const COUNTING: &str = "zero two three four five six seven eight nine ten eleven twelve twenty hundred thousand million \
billion half twice monthly weekly daily yesterday tomorrow monday tuesday wednesday thursday friday saturday sunday \
january february march april june july august september october november december";

/// Words whose capital letter makes no name of them.
const SMALL: &str = "a an and as at but by for i i'd i'll i'm i've in is it of on or that the this to we with";

/// The facts of `plain`, in order.
pub fn of(plain: &str) -> Vec<String> {
    in_order(plain, &named_in(plain))
}

/// The order must hold as well, or a name could move from the cited to the uncited.
pub fn are_kept(plain: &str, reworded: &str) -> bool {
    let mut facts = named_in(plain);
    facts.extend(words(reworded).filter(|word| word.is_fact(!word.opens_sentence)).map(|word| word.key()));
    let keys = |text| in_order(text, &facts).iter().map(|fact| fact.to_lowercase()).collect::<Vec<_>>();
    keys(plain) == keys(reworded)
}

fn in_order(text: &str, facts: &BTreeSet<String>) -> Vec<String> {
    words(text).filter(|word| facts.contains(&word.key())).map(|word| word.text.to_owned()).collect()
}

fn named_in(plain: &str) -> BTreeSet<String> {
    let by_form = words(plain).filter(|word| word.is_fact(true));
    by_form.chain(plain.lines().flat_map(names_by_place).flat_map(words)).map(|word| word.key()).collect()
}

/// A name such as `digest` looks like any word, so its place must tell: `- name: …`, `label: name, name`,
/// `… cited name this week` or `… for name to …`. A short label counts too, to hold the names under it in place.
fn names_by_place(line: &str) -> Vec<&str> {
    let Some((label, rest)) = line.split_once(':') else { return Vec::new() };
    let is_item = !label.starts_with(char::is_alphanumeric);
    let between = |before, after| Some(rest.split_once(before)?.1.split_once(after)?.0);
    let listed = rest.trim().split(", ").filter(|item| !is_item && !item.contains(' '));
    let label = (is_item || words(label).count() <= 2).then_some(label);
    label.into_iter().chain(listed).chain(between(" cited ", " this week")).chain(between(" for ", " to ")).collect()
}

struct Word<'a> {
    text: &'a str,
    opens_sentence: bool,
}

impl Word<'_> {
    fn key(&self) -> String {
        self.text.to_lowercase()
    }

    fn is_fact(&self, capital_tells: bool) -> bool {
        let key = self.key().replace('’', "'");
        let is_in = |list: &str| list.split(' ').any(|word| word == key);
        let mut letters = self.text.chars().skip(usize::from(!capital_tells));
        is_in(COUNTING)
            || (!is_in(SMALL) && letters.any(|c| !c.is_lowercase() && !"'’".contains(c)))
            || !self.text.starts_with(|c: char| c.is_lowercase() || c.is_uppercase())
    }
}

fn words(text: &str) -> impl Iterator<Item = Word<'_>> {
    text.split(['\n', '—']).flat_map(|line| {
        let mut opens_sentence = true;
        line.split_whitespace().filter_map(move |typed| {
            let text = typed.trim_matches(|c| ".,;:!?()\"'*“”‘’…".contains(c));
            let word = text.contains(char::is_alphanumeric).then_some(Word { text, opens_sentence })?;
            opens_sentence = typed.ends_with(['.', '!', '?', ':']);
            Some(word)
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: &str = "1/2 trackers cited (2026-05-04).\n- digest: on Acme fees\n- reg-monitor: nothing";

    #[test]
    fn other_words_and_other_case_may_change() {
        assert_eq!(of(PLAIN), ["1/2", "2026-05-04", "digest", "Acme", "reg-monitor"]);
        assert!(are_kept(PLAIN, "Only 1/2 by 2026-05-04. Digest got acme right, I'd say. Nothing from reg-monitor!"));
    }

    #[test]
    fn a_fact_may_not_change_move_vanish_or_appear() {
        let changes = [
            ("1/2", "2/2"),
            ("05-04", "05-05"),
            ("digest", "summary"),
            ("Acme", "Apex"),
            ("- reg-monitor: nothing", ""),
            ("nothing", "nothing for three weeks"),
            ("nothing", "nothing, says Morgan"),
            ("nothing", "see https://example.org"),
            ("nothing", "nothing. @everyone"),
            ("digest: on Acme fees\n- reg-monitor", "reg-monitor: on Acme fees\n- digest"),
        ];
        for (old, new) in changes {
            assert!(!are_kept(PLAIN, &PLAIN.replace(old, new)), "{new}");
        }
        assert!(!are_kept("pass: digest, pulse\ndemote: radar", "pass: digest\ndemote: pulse, radar"));
    }
}
