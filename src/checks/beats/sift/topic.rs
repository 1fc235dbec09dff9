//! Whether a text is about a thread's storyline. Providers match on an article's body, and feeds on nothing.

use std::sync::LazyLock;

use regex::Regex;

use crate::checks::beats::thread::{Beat, Thread};
use crate::checks::beats::words::{Role, Term, Terms, role_of};
use crate::formats::text::pattern;

const MOST_QUERY_WORDS: usize = 5;
/// Pads a query of one word. No headline need hold it.
const FILLER: &str = "news";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relevance {
    Unrelated,
    /// Too little to make a beat, and enough to count as coverage.
    Near,
    About,
}

pub struct Topic {
    clauses: Vec<Clause>,
    excluded: Vec<Terms>,
    /// The query's terms, which every result shares.
    pub terms: Terms,
    /// The thread's other words.
    context: Terms,
}

/// A word of the query, or several joined by `OR`.
struct Clause {
    alternatives: Vec<Terms>,
    is_name: bool,
}

impl Clause {
    fn is_in(&self, text: &Terms) -> bool {
        self.alternatives.iter().any(|words| text.has_all(words))
    }
}

impl Topic {
    /// `query` may use quotes, `OR`, `-word` and operators such as `site:`.
    pub fn new(query: &str, thread: &Thread, beats: &[Beat]) -> Self {
        let (clauses, excluded) = parse(query);
        let terms: Terms =
            clauses.iter().flat_map(|clause| &clause.alternatives).flat_map(Terms::iter).cloned().collect();
        let texts = [&thread.name].into_iter().chain(&thread.topic).chain(beats.iter().map(|beat| &beat.summary));
        let mut context: Vec<Term> = Vec::new();
        for term in texts.flat_map(|text| Terms::of(text).iter().cloned().collect::<Vec<_>>()) {
            if term.role.is_telling() && !terms.has(&term) && !context.iter().any(|known| known.matches(&term)) {
                context.push(term);
            }
        }
        Self { clauses, excluded, terms, context: context.into_iter().collect() }
    }

    /// A text may lack part of the query if it has the query's names and other words of the thread.
    pub fn relevance(&self, text: &Terms) -> Relevance {
        let found: Vec<&Clause> = self.clauses.iter().filter(|clause| clause.is_in(text)).collect();
        let (hits, all) = (found.len(), self.clauses.len());
        let names = self.clauses.iter().filter(|clause| clause.is_name).count();
        let names_found = found.iter().filter(|clause| clause.is_name).count();
        let context = self.context.iter().filter(|term| text.has(term)).count();
        // `Skerry` can stand for `Skerry Ferries`, and `Ferries` cannot.
        let leads = self.clauses.iter().find(|clause| clause.is_name).is_some_and(|name| name.is_in(text));
        let is_anchored = leads || names_found >= names.min(2) && hits >= 2;
        if self.excluded.iter().any(|words| text.has_all(words)) {
            Relevance::Unrelated
        } else if hits == all || is_anchored && (hits + context >= 3) {
            Relevance::About
        } else if hits >= 1 && hits + context >= 2 {
            Relevance::Near
        } else {
            Relevance::Unrelated
        }
    }

    /// As [`Relevance::About`], but one shared word is never enough, even if it is the whole query.
    pub fn is_subject_of(&self, title: &Terms) -> bool {
        let shared = |terms: &Terms| terms.iter().filter(|term| term.role != Role::Light && title.has(term)).count();
        let of_query = shared(&self.terms);
        let holds = |clause: &&Clause| clause.is_in(title);
        let (names, others): (Vec<_>, Vec<_>) = self.clauses.iter().partition(|clause| clause.is_name);
        // A title is freer than a headline: `Tearing down the Tarrow dam` covers `Tarrow dam demolition`.
        let is_paraphrase = !names.is_empty() && names.iter().all(holds) && others.iter().any(holds);
        let relevance = self.relevance(title);
        of_query >= 1
            && of_query + shared(&self.context) >= 2
            && (relevance == Relevance::About || is_paraphrase && relevance == Relevance::Near)
    }
}

fn parse(query: &str) -> (Vec<Clause>, Vec<Terms>) {
    static PART: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(-)?([a-z]+:)?(?:["“]([^"”]*)["”]|([^ "“”()]+))"#));
    let (mut clauses, mut excluded, mut joins) = (Vec::<Clause>::new(), Vec::new(), false);
    let parts: Vec<_> = PART.captures_iter(query).collect();
    for (at, part) in parts.iter().enumerate() {
        let text = part.get(3).or(part.get(4)).map_or("", |text| text.as_str());
        let (terms, is_name) = (Terms::of(text), text.starts_with(char::is_uppercase));
        let is_filter = part.get(2).is_some_and(|operator| operator.as_str() != "intitle:");
        match clauses.last_mut() {
            _ if is_filter || terms.is_empty() || text == FILLER => {}
            _ if part.get(1).is_some() => excluded.push(terms),
            Some(clause) if joins => clause.alternatives.push(terms),
            _ if parts.get(at + 1).is_some_and(|next| &next[0] == "OR") => {
                clauses.push(Clause { alternatives: vec![terms], is_name });
            }
            _ => clauses.extend(
                terms.iter().map(|term| Clause { alternatives: vec![[term.clone()].into_iter().collect()], is_name }),
            ),
        }
        joins = text == "OR";
    }
    (clauses, excluded)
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
        words.push(telling.max_by_key(|word| (uses(word), word.len())).unwrap_or(FILLER));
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

    fn relevance(query: &str, text: &str) -> Relevance {
        let thread = Thread { topic: Some("the deckhands' pay dispute".into()), ..Thread::default() };
        Topic::new(query, &thread, &[]).relevance(&Terms::of(text))
    }

    #[test]
    fn part_of_the_query_needs_its_names_and_some_context() {
        let about = |text| relevance("Skerry Ferries strike", text) == Relevance::About;
        assert!(about("Walkout at Skerry Ferries spreads"));
        assert!(about("Skerry Ferries offers deckhands 4%"));
        assert!(!about("Skerry Ferries paints its fleet"));
        assert!(!about("Deckhands strike on Baltic ferries"));
    }

    #[test]
    fn a_title_needs_the_names_and_one_more_word() {
        let covers = |query, title| Topic::new(query, &Thread::default(), &[]).is_subject_of(&Terms::of(title));
        assert!(covers("Tarrow dam demolition", "Tearing down the Tarrow dam"));
        assert!(!covers("Tarrow dam demolition", "A weekend in Tarrow"));
        assert!(!covers("Skerry Ferries strike", "Skerry Ferries paints its fleet"));
    }

    #[test]
    fn reads_search_operators() {
        let query = r#"ferry ("Port Ellen" OR Oban) -recipe when:7d"#;
        assert_eq!(relevance(query, "Oban ferry is back"), Relevance::About);
        assert_eq!(relevance(query, "Ellen takes a ferry"), Relevance::Unrelated);
        assert_eq!(relevance(query, "An Oban ferry recipe"), Relevance::Unrelated);
    }

    #[test]
    fn infers_two_to_five_words() {
        assert_eq!(infer_query("The fight over Skerry's ferry contract", &[]), "fight Skerry ferry contract");
        assert_eq!(
            infer_query("new row about who pays for repairs at Port Ellen pier", &[]),
            "row pays repairs Port Ellen"
        );
        assert_eq!(infer_query("Skerry", &[]), "Skerry news");
    }
}
