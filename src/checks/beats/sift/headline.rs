//! What one headline is, and whether two report the same event.

use std::sync::LazyLock;

use regex::Regex;

use crate::checks::beats::words::{Role, Term, Terms};
use crate::formats::text::pattern;

// A logistic regression on headline pairs that people rated (see `docs/beats.md`), divided through by the
// weight of the overlap: the overlap at which two headlines are one event, and what each conflict adds to it.
const SAME_EVENT: f32 = 0.605;
const OTHER_FIGURES: f32 = 0.32;
const OTHER_ACTIONS: f32 = 0.075;
const OTHER_NAMES: f32 = 0.06;

const LIGHT_WEIGHT: f32 = 0.3;
/// Every result holds the query, so together its terms weigh no more than this many words.
const QUERY_WEIGHT: f32 = 2.0;

pub fn same_event(a: &Terms, b: &Terms, query: &Terms) -> bool {
    // That a deal is off is told in the words of the deal.
    static REVERSAL: LazyLock<Terms> = LazyLock::new(|| Terms::of("cancel not"));
    let reverses = |terms: &Terms| REVERSAL.iter().any(|word| terms.has(word) && !query.has(word));
    if reverses(a) != reverses(b) {
        return false;
    }
    let (a, b) = (Side::of(a, b, query), Side::of(b, a, query));
    let conflict =
        |kind: fn(Role) -> bool, weight: f32| if a.alone_has(kind) && b.alone_has(kind) { weight } else { 0.0 };
    let needed = SAME_EVENT
        + conflict(|role| role == Role::Figure, OTHER_FIGURES)
        + conflict(Role::is_action, OTHER_ACTIONS)
        + conflict(|role| role == Role::Name, OTHER_NAMES);
    (a.covered + b.covered) / 2.0 >= needed
}

/// One headline as seen from another.
struct Side {
    /// The share of its weight that the other has too.
    covered: f32,
    unmatched: Vec<Role>,
}

impl Side {
    fn of(own: &Terms, other: &Terms, query: &Terms) -> Self {
        let (mut shared, mut of_query, mut missing, mut unmatched) = (0.0, 0.0, 0.0, Vec::new());
        for term in own.iter() {
            match (other.has(term), query.has(term)) {
                (true, true) => of_query += weight(term),
                (true, false) => shared += weight(term),
                // A beat that a person typed leaves out what its thread's name already says.
                (false, true) => {}
                (false, false) => {
                    missing += weight(term);
                    unmatched.push(term.role);
                }
            }
        }
        shared += QUERY_WEIGHT.min(of_query);
        Self { covered: if shared > 0.0 { shared / (shared + missing) } else { 0.0 }, unmatched }
    }

    fn alone_has(&self, kind: fn(Role) -> bool) -> bool {
        self.unmatched.iter().copied().any(kind)
    }
}

fn weight(term: &Term) -> f32 {
    if term.role == Role::Light { LIGHT_WEIGHT } else { 1.0 }
}

/// An explainer, a recap or an opinion, by the formulas of their titles and by a site's section.
pub fn is_commentary(title: &str, link: Option<&str>) -> bool {
    static FORMULA: LazyLock<Regex> = LazyLock::new(|| {
        let label = "opinion|editorial|op-?ed|analysis|commentary|column|essay|explainer|explained|timeline|recap\
            |letters?|podcast|fact[ -]?check|q&a|faq|in (?:photos|pictures)|icymi|ask hn|perspective|viewpoint|our view";
        pattern(&format!(
            r"(?xi-u) ^(?:[a-z]+\ )?(?:{label})\ ?(?:[:|-]|(?u:[—–])) | [|:,(-]\ ?(?:{label})\)?$ | \?$
            | (?:^|[:.?]\ )(?:why|how|what)\b | \bhere(?u:['’])?s\ (?:what|why|how)\b
            | \b(?:what|everything|things|all)\ (?:to|we|you\ need\ to|you\ should)\ know\b
            | \b(?:takeaways|recap|round-?up|week\ in\ review|look(?:ing)?\ back|timeline\ of|story\ so\ far)\b",
            label = label.replace(' ', r"\ "),
        ))
    });
    let in_section = |link: &str| ["/opinion/", "/opinions/", "/editorials/"].iter().any(|part| link.contains(part));
    FORMULA.is_match(title) || link.is_some_and(in_section)
}

/// An outlet's own guess at what may happen. That someone says so is news, unless it is an unnamed source.
pub fn is_speculation(title: &str) -> bool {
    static HEDGE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i-u)\b(?:could|might|may (?:be|have|face|not|soon)|(?:expected|likely|poised) to|looms?|brac(?:es?|ing) for)\b",
        )
    });
    static SPEAKER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i-u)\b(?:says?|said|sees|warns?|finds?|tells?|admits?)\b"));
    HEDGE.is_match(title) && (!SPEAKER.is_match(title) || title.to_lowercase().contains("source"))
}

/// About what someone means to do. That is news, but not yet the deed.
pub fn is_forecast(title: &str) -> bool {
    static INTENT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?xi-u) \b(?: may\ [a-z]+|would|will|expect(?:s|ed)?|likely|looming
            | vow(?:s|ed|ing)?|promises?|pledges?|threat(?:en)?s?|prepar(?:es?|ing)|weighs?|mulls?|consider(?:s|ing)?
            | (?:set|ready|plans?|planning)\ to | to\ (?:sue|vote|resign|appeal) )\b",
        )
    });
    INTENT.is_match(title)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_a_rewording_from_a_development() {
        let same = |a, b| same_event(&Terms::of(a), &Terms::of(b), &Terms::of("Skerry Ferries strike"));
        assert!(same("Skerry Ferries boss quits over strike", "Chief of Skerry Ferries steps down amid walkout"));
        assert!(same(
            "Auditor finds missing pension money",
            "Skerry Ferries strike: auditor finds pension money missing"
        ));
        for reversal in ["Norvane calls off Kestrel Labs acquisition", "Norvane will not buy Kestrel Labs"] {
            assert!(!same("Norvane to buy Kestrel Labs", reversal), "{reversal}");
        }
        assert!(!same("Skerry Ferries strike begins", "Skerry Ferries strike ends"));
        assert!(!same("Skerry Ferries strike strands 40 trucks", "Skerry Ferries strike strands 900 pupils"));
    }

    #[test]
    fn a_guess_is_news_only_if_someone_makes_it() {
        assert!(is_speculation("Ferry strike could last all winter"));
        assert!(!is_speculation("Ferry strike could last all winter, union warns"));
    }

    #[test]
    fn knows_commentary_by_its_formulas() {
        let commentary =
            ["Opinion: Pay the crews", "Pay the crews | Editorial", "Ferry strike: what to know", "Is it over?"];
        assert!(commentary.iter().all(|title| is_commentary(title, None)));
        let news = ["Court opinion ends ferry strike", "WHO warns of ferry fumes", "Letter from minister ends strike"];
        assert!(!news.iter().any(|title| is_commentary(title, None)));
    }
}
