//! GDELT's rules for a query, and its way of refusing one.

use std::sync::LazyLock;

use regex::Regex;

use crate::formats::text::pattern;

/// It refuses a whole query for a shorter word, or for a shorter phrase in quotes.
const SHORTEST_WORD: usize = 3;
const SHORTEST_PHRASE: usize = 5;

/// Its rate limit is a sentence, with status 429 or 200.
pub fn is_rate_limit(body: &[u8]) -> bool {
    let start = String::from_utf8_lossy(&body[..body.len().min(500)]).to_lowercase();
    !start.trim_start().starts_with('{') && ["limit requests", "rate limit"].iter().any(|words| start.contains(words))
}

#[derive(Debug, PartialEq, Eq)]
pub enum Part {
    Words(String),
    Excluded(String),
    /// Such as `domain:example.org`.
    Operator(String),
    Or,
}

/// Punctuation needs quotes, and only `OR` may stand in parentheses, which it needs.
pub fn query(typed: &str) -> String {
    let mut groups: Vec<Vec<Part>> = Vec::new();
    let mut joins = false;
    for part in parts(typed) {
        match (groups.last_mut(), part) {
            (_, Part::Or) => joins = true,
            (Some(group), part) if std::mem::take(&mut joins) => group.push(part),
            (_, part) => groups.push(vec![part]),
        }
    }
    join_short_names(&mut groups);
    let spelt = groups.iter().filter_map(|group| match &group.iter().filter_map(spell).collect::<Vec<_>>()[..] {
        [] => None,
        [only] => Some(only.clone()),
        several => Some(format!("({})", several.join(" OR "))),
    });
    let mut spelt: Vec<String> = spelt.collect();
    // A refusal that says why is better than all the news.
    if spelt.iter().all(|part| part.starts_with('-')) {
        spelt = vec![format!("\"{}\"", typed.replace('"', ""))];
    }
    // It also matches translations, whose titles could not be judged.
    let is_english = typed.chars().all(|c| c.is_ascii() || !c.is_alphabetic());
    spelt.extend((is_english && !typed.contains("sourcelang:")).then(|| "sourcelang:english".to_owned()));
    spelt.join(" ")
}

pub fn parts(typed: &str) -> Vec<Part> {
    static PART: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(-?)(?:([a-z][a-z0-9]*[:<>](?:"[^"]*"|[^ "()]+))|["“]([^"”]*)["”]|([^ "“”()]+))"#));
    let part = |found: regex::Captures<'_>| {
        let words = found.get(3).or(found.get(4)).map_or("", |words| words.as_str());
        let words = words.trim_matches([' ', ',', ';', ':', '!', '?', '.']).to_owned();
        match &found[0] {
            "OR" => Some(Part::Or),
            whole if found.get(2).is_some() => Some(Part::Operator(whole.to_owned())),
            whole if whole == "AND" || !words.contains(char::is_alphanumeric) => None,
            _ if found[1].is_empty() => Some(Part::Words(words)),
            _ => Some(Part::Excluded(words)),
        }
    };
    PART.captures_iter(typed).filter_map(part).collect()
}

/// A name such as `EU` or `AT&T` is too short alone, so it makes a phrase with the words after it, or else before it.
fn join_short_names(groups: &mut Vec<Vec<Part>>) {
    fn words(group: Option<&Vec<Part>>) -> Option<&str> {
        if let [Part::Words(words)] = &group?[..] { Some(words) } else { None }
    }
    let is_short_name = |words: &str| !is_long_enough(words) && !words.chars().all(char::is_lowercase);
    let mut at = 0;
    while at < groups.len() {
        let pairs = [Some(at), at.checked_sub(1)].into_iter().flatten();
        let mut phrases = pairs.filter_map(|first| {
            Some((first, format!("{} {}", words(groups.get(first))?, words(groups.get(first + 1))?)))
        });
        match phrases.next().filter(|_| words(groups.get(at)).is_some_and(is_short_name)) {
            Some((first, phrase)) => {
                groups.splice(first..first + 2, [vec![Part::Words(phrase)]]);
                at = first;
            }
            None => at += 1,
        }
    }
}

fn is_one_word(words: &str) -> bool {
    words.chars().all(char::is_alphanumeric)
}

fn is_long_enough(words: &str) -> bool {
    words.len() >= if is_one_word(words) { SHORTEST_WORD } else { SHORTEST_PHRASE }
}

/// `None` for what it would refuse.
fn spell(part: &Part) -> Option<String> {
    // Its own advice on punctuation is to quote `f-16`, so a name of that length has its chance.
    let fits = |words: &str| is_long_enough(words) || words.len() == SHORTEST_PHRASE - 1 && !words.contains(' ');
    let quoted =
        |words: &String| fits(words).then(|| if is_one_word(words) { words.clone() } else { format!("\"{words}\"") });
    match part {
        Part::Words(words) => quoted(words),
        Part::Excluded(words) => quoted(words).map(|words| format!("-{words}")),
        Part::Operator(whole) => Some(whole.clone()),
        Part::Or => None,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn writes_a_query_that_gdelt_accepts() {
        for (typed, sent) in [
            (r#"e-ferry "Port Ellen" OR Oban -recipe"#, r#""e-ferry" ("Port Ellen" OR Oban) -recipe"#),
            (r#"(ferry strike) (Oban OR Mull) -"Port Ellen""#, r#"ferry strike (Oban OR Mull) -"Port Ellen""#),
            ("scooter -e-bike -EU", r#"scooter -"e-bike""#),
            (r#""Oban" “Mull” ferry"#, "Oban Mull ferry"),
            ("AT&T outage", r#""AT&T outage""#),
            ("outage at AT&T", r#"outage "at AT&T""#),
            ("AT&T OR Apex", r#"("AT&T" OR Apex)"#),
            ("EU AI", r#""EU AI""#),
            ("row in Oban, Scotland: pier", "row Oban Scotland pier"),
            ("AI OR robots", "robots"),
            ("ferry AND strike domain:example.org", "ferry strike domain:example.org"),
        ] {
            assert_eq!(super::query(typed), format!("{sent} sourcelang:english"));
        }
    }
}
