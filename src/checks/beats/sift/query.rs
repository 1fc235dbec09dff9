//! A thread's query: reading one, and making one from a name.

use std::sync::LazyLock;

use regex::Regex;

use crate::checks::beats::thread::Beat;
use crate::checks::beats::words::{Role, Terms, role_of};
use crate::formats::text::pattern;

const MOST_QUERY_WORDS: usize = 5;
/// Pads a query of one word. No headline need hold it.
const PADDING: &str = "news";
/// No provider takes a longer query.
const MOST_PARTS: usize = 50;

pub struct Query {
    pub clauses: Vec<Clause>,
    pub excluded: Vec<Terms>,
}

/// A word of the query, or several joined by `OR`.
pub struct Clause {
    /// The word or phrase that it comes from.
    pub typed: String,
    pub alternatives: Vec<Terms>,
}

impl Clause {
    pub fn is_in(&self, text: &Terms) -> bool {
        self.alternatives.iter().any(|words| text.has_all(words))
    }
}

impl Query {
    /// It may use quotes, `OR`, `-word` and operators such as `site:`.
    pub fn parse(query: &str) -> Self {
        static PART: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(-)?([a-z]+:)?(?:["“]([^"”]*)["”]|([^ "“”()]+))"#));
        let (mut clauses, mut excluded, mut joins) = (Vec::<Clause>::new(), Vec::new(), false);
        let parts: Vec<_> = PART.captures_iter(query).take(MOST_PARTS).collect();
        for (at, part) in parts.iter().enumerate() {
            let text = part.get(3).or(part.get(4)).map_or("", |text| text.as_str());
            let terms = Terms::of(text);
            let clause = |terms| Clause { typed: text.to_owned(), alternatives: vec![terms] };
            let is_filter = part.get(2).is_some_and(|operator| operator.as_str() != "intitle:");
            match clauses.last_mut() {
                _ if is_filter || terms.is_empty() || [PADDING, "OR", "AND"].contains(&text) => {}
                _ if part.get(1).is_some() => excluded.push(terms),
                Some(last) if joins => last.alternatives.push(terms),
                _ if parts.get(at + 1).is_some_and(|next| &next[0] == "OR") => clauses.push(clause(terms)),
                _ => clauses.extend(terms.iter().map(|term| clause([term.clone()].into_iter().collect()))),
            }
            joins = text == "OR";
        }
        Self { clauses, excluded }
    }
}

/// Two to five words of `name`, names first. A name of one word borrows from the thread's beats.
pub fn infer_query(name: &str, beats: &[Beat]) -> String {
    let mut words = keywords(name).filter(|word| role_of(word) != Role::Ignored).enumerate().collect::<Vec<_>>();
    words.sort_by_key(|(_, word)| (role_of(word) == Role::Light, !word.starts_with(char::is_uppercase)));
    words.truncate(MOST_QUERY_WORDS);
    words.sort();
    let mut words: Vec<&str> = words.into_iter().map(|(_, word)| word).collect();
    if let [only] = words[..] {
        let others = || beats.iter().take(10).flat_map(|beat| keywords(&beat.summary).take(20));
        let telling = others().filter(|word| role_of(word).is_telling() && !word.eq_ignore_ascii_case(only));
        let uses = |word: &&str| others().filter(|other| other.eq_ignore_ascii_case(word)).count();
        words.push(telling.max_by_key(|word| (uses(word), word.len())).unwrap_or(PADDING));
    }
    if words.is_empty() { name.to_owned() } else { words.join(" ") }
}

fn keywords(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || "/—–:".contains(c));
    words.map(|word| {
        let word = word.trim_matches(|c: char| !c.is_alphanumeric() && !"$+#".contains(c));
        word.trim_end_matches("'s").trim_end_matches("’s")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn infers_two_to_five_words() {
        assert_eq!(infer_query("The fight over Skerry's ferry contract", &[]), "fight Skerry ferry contract");
        assert_eq!(
            infer_query("new row about who pays for repairs at Port Ellen pier", &[]),
            "row pays repairs Port Ellen"
        );
        assert_eq!(infer_query("The AT&T outage", &[]), "AT&T outage");
        assert_eq!(infer_query("WHO and X row", &[]), "WHO X row");
        assert_eq!(infer_query("Skerry", &[]), "Skerry news");
    }
}
