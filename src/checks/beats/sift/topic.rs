//! Whether a text is about a thread's storyline. Providers match on an article's body, and feeds on nothing.
//!
//! A query says who the story is about, by its names, and what it is about, by its other words. A headline that
//! lacks either must make up for it with words that recur in the story, and with more of them if the names are
//! in other news too.

use std::borrow::Cow;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::query::{Clause, Query};
use super::spelling::Spelling;
use crate::checks::beats::thread::{Beat, Thread};
use crate::checks::beats::words::{Role, Term, Terms};
use crate::formats::lists::Lists;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relevance {
    Unrelated,
    /// It is plainly other news of the first name.
    Stray,
    /// It has the names, and nothing else that ties it to the story.
    Unsure,
    /// It has names and words of the story, but does not say what the story is about.
    NamesOnly,
    /// It says what, and names some of who.
    Partial,
    Clear,
}

pub struct Topic {
    names: Vec<Clause>,
    matter: Vec<Clause>,
    subjects: Vec<&'static Subject>,
    excluded: Vec<Terms>,
    spelling: Spelling,
    /// The query's terms, which every result shares.
    pub terms: Terms,
    /// The thread's other words.
    known: Terms,
}

/// The words that keep coming up in the headlines that are clearly on the topic.
#[derive(Default)]
pub struct Context {
    headlines: usize,
    /// The headlines that have the first name and are about something else.
    strays: usize,
    uses: FxHashMap<String, usize>,
}

impl Context {
    pub fn note_stray(&mut self) {
        self.strays += 1;
    }

    /// A large company, say, is in many stories at once.
    fn is_name_in_other_news(&self) -> bool {
        self.strays >= 3 && self.strays * 5 >= self.headlines
    }

    pub fn learn(&mut self, terms: &Terms) {
        self.headlines += 1;
        for term in terms.iter() {
            match self.uses.get_mut(term.key()) {
                Some(uses) => *uses += 1,
                None => drop(self.uses.insert(term.key().to_owned(), 1)),
            }
        }
    }

    fn has(&self, term: &Term) -> bool {
        self.uses.get(term.key()).is_some_and(|uses| *uses >= 2 && uses * 8 >= self.headlines)
    }
}

impl Topic {
    pub fn new(query: &str, thread: &Thread, beats: &[Beat]) -> Self {
        let (Query { clauses, excluded }, spelling) = (Query::parse(query), Spelling::of(query));
        let terms: Terms =
            clauses.iter().flat_map(|clause| &clause.alternatives).flat_map(Terms::iter).cloned().collect();
        let (names, matter) = names_and_matter(clauses);
        let subjects =
            SUBJECTS.iter().filter(|subject| matter.iter().any(|clause| subject.is_named_by(clause))).collect();
        let texts =
            [thread.name.as_str()].into_iter().chain(thread.topic.as_deref()).chain(beats.iter().map(Beat::headline));
        let mut known: Vec<Term> = Vec::new();
        for term in texts.flat_map(|text| Terms::of(&spelling.apply(text)).iter().cloned().collect::<Vec<_>>()) {
            if term.role.is_telling() && !terms.has(&term) && !known.iter().any(|other| other.matches(&term)) {
                known.push(term);
            }
        }
        Self { names, matter, subjects, excluded, spelling, terms, known: known.into_iter().collect() }
    }

    /// `text` with the names spelt as the query has them.
    pub fn respell<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.spelling.apply(text)
    }

    /// `terms` are those of `text`.
    pub fn relevance(&self, text: &str, terms: &Terms, context: &Context) -> Relevance {
        let named: Vec<&Clause> = self.names.iter().filter(|name| name.is_in(terms)).collect();
        if named.is_empty() && !self.names.is_empty() || self.is_excluded(terms) {
            return Relevance::Unrelated;
        }
        let has_matter = self.matter.iter().any(|word| word.is_in(terms));
        let has_all_names = named.len() == self.names.len();
        if has_all_names && (has_matter || self.matter.is_empty()) {
            return Relevance::Clear;
        }
        let is_familiar = |term: &&Term| self.known.has(term) || context.has(term) && !self.terms.has(term);
        let familiar = terms.iter().filter(|term| term.role.is_telling()).filter(is_familiar).count();
        let is_common = context.is_name_in_other_news();
        let is_related = self.subjects.iter().any(|subject| subject.is_in(text, terms));
        // `Jury` is only related to `trial`, and may be from another case.
        let says_what = match named.len() >= 2 {
            true => has_matter || is_related,
            false if is_common => has_matter && familiar >= 1 || is_related && familiar >= 2,
            false => has_matter || is_related && (has_all_names || familiar >= 1),
        };
        // `Skerry` can stand for `Skerry Ferries`, and `ferries` cannot.
        let leads = self.has_first_name(terms);
        let is_anchored =
            leads || named.len() >= 2 || familiar >= 1 && named.iter().any(|name| text.contains(&name.typed));
        let has_two_names = named.len() >= 2 && (leads || self.matter.is_empty());
        if has_all_names && says_what {
            Relevance::Clear
        } else if says_what && is_anchored {
            Relevance::Partial
        } else if leads && familiar >= 2 + usize::from(is_common)
            || has_two_names && (self.matter.is_empty() || named.len() + familiar >= 3)
        {
            Relevance::NamesOnly
        } else if has_two_names {
            Relevance::Unsure
        } else if leads && familiar == 0 && !is_related {
            Relevance::Stray
        } else {
            Relevance::Unrelated
        }
    }

    fn has_first_name(&self, terms: &Terms) -> bool {
        self.names.first().is_some_and(|name| name.is_in(terms))
    }

    /// Whether an article with this title covers the story. That closes the thread, so it takes more than a beat does.
    pub fn is_subject_of(&self, title: &Terms) -> bool {
        let shared = |terms: &Terms| terms.iter().filter(|term| term.role != Role::Light && title.has(term)).count();
        let held = |clauses: &[Clause]| clauses.iter().filter(|clause| clause.is_in(title)).count();
        let (names, matter, words) = (held(&self.names), held(&self.matter), shared(&self.terms) + shared(&self.known));
        // A title is freer than a headline: `Tearing down the Tarrow dam` covers `Tarrow dam demolition`.
        let is_paraphrase = names == self.names.len() && (matter > 0 || self.matter.is_empty());
        let is_anchored = self.has_first_name(title) || names >= 2;
        !self.is_excluded(title) && (is_paraphrase && words >= 2 || is_anchored && words >= 3)
    }

    fn is_excluded(&self, text: &Terms) -> bool {
        self.excluded.iter().any(|words| text.has_all(words))
    }
}

/// Capitals mark the names. In a query without any, every word that says nothing of what happened is one.
fn names_and_matter(clauses: Vec<Clause>) -> (Vec<Clause>, Vec<Clause>) {
    let is_capital = |clause: &Clause| clause.typed.contains(char::is_uppercase);
    let is_subject = |clause: &Clause| SUBJECTS.iter().any(|subject| subject.is_named_by(clause));
    let is_action =
        |clause: &Clause| clause.alternatives.iter().flat_map(Terms::iter).any(|term| term.role.is_action());
    let has_capitals = clauses.iter().any(|clause| is_capital(clause) && !is_subject(clause));
    let is_name =
        |clause: &Clause| !is_subject(clause) && if has_capitals { is_capital(clause) } else { !is_action(clause) };
    match clauses.into_iter().partition::<Vec<_>, _>(is_name) {
        (names, matter) if names.is_empty() => (matter, names),
        both => both,
    }
}

/// A line of `subjects.txt`.
struct Subject {
    names: Terms,
    words: Terms,
    has_sums: bool,
}

impl Subject {
    fn is_named_by(&self, clause: &Clause) -> bool {
        clause.alternatives.iter().flat_map(Terms::iter).any(|term| self.names.has_exactly(term))
    }

    fn is_in(&self, text: &str, terms: &Terms) -> bool {
        terms.iter().any(|term| self.words.has_exactly(term))
            || self.has_sums && text.contains(['$', '€', '£', '¥', '₹'])
    }
}

static SUBJECTS: LazyLock<Vec<Subject>> = LazyLock::new(|| {
    // One by one, so that neighbours are not read as a phrase.
    let terms = |words: &str| words.split(' ').filter_map(|word| Terms::of(word).first().cloned()).collect();
    let subject = |line: &str| {
        Some(Subject { names: terms(line.split_once(':')?.0), words: terms(line), has_sums: line.contains('$') })
    };
    Lists::new(include_str!("subjects.txt")).get("subjects").lines().filter_map(subject).collect()
});

#[cfg(test)]
mod tests {
    use super::Relevance::*;
    use super::*;

    #[test]
    fn relevance_rests_on_who_the_story_is_about() {
        let thread = Thread { topic: Some("the deckhands' rosters".into()), ..Thread::default() };
        let operators = r#"ferry ("Port Ellen" OR Oban) -recipe when:7d"#;
        for (query, text, expected) in [
            ("Skerry Ferries strike", "Walkout at Skerry Ferries spreads", Clear),
            ("Skerry Ferries Strike", "Skerry Ferries offers 4% more pay", Clear),
            ("Skerry Ferries strike", "Skerry union sets a date on rosters", Partial),
            ("Skerry Ferries strike", "Skerry Ferries paints its fleet", Unsure),
            ("Skerry Ferries strike", "Skerry Ferries redraws its rosters", NamesOnly),
            ("Skerry Ferries strike", "Deckhands strike on Baltic ferries", Unrelated),
            ("Halden Norvane trial", "Jury throws out Halden's claims on rosters", Partial),
            ("Halden Norvane merger", "Halden offers free delivery", Unrelated),
            ("Norvane funding round", "Norvane raises $900M", Clear),
            ("Norvane funding round", "Norvane raises safety fears", Stray),
            ("Wrack DAO hack", "Police trace WrackDAO exploit", Clear),
            ("WrackDAO hack", "Police trace Wrack DAO exploit", Clear),
            ("AT&T outage", "Regulator probes AT&T outage", Clear),
            ("AT&T outage", "Regulator probes outage at airport", Unrelated),
            ("agent payments", "Estate agent jailed", Stray),
            (operators, "Oban ferry is back", Clear),
            (operators, "Ellen takes a ferry", Unrelated),
            (operators, "An Oban ferry recipe", Unrelated),
        ] {
            let topic = Topic::new(query, &thread, &[]);
            let text = topic.respell(text);
            assert_eq!(topic.relevance(&text, &Terms::of(&text), &Context::default()), expected, "{query}: {text}");
        }
    }

    #[test]
    fn a_title_needs_the_names_and_one_more_word() {
        let covers = |query, title| Topic::new(query, &Thread::default(), &[]).is_subject_of(&Terms::of(title));
        assert!(covers("Tarrow dam demolition", "Tearing down the Tarrow dam"));
        assert!(!covers("Tarrow dam demolition", "A weekend in Tarrow"));
        assert!(!covers("Skerry Ferries strike", "Skerry Ferries paints its fleet"));
    }
}
