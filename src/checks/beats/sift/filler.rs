//! Titles that report no development, known by the formulas in `filler.txt`.

use std::sync::LazyLock;

use regex::Regex;

use super::rejected::Reason;
use crate::formats::lists::Lists;
use crate::formats::text::pattern;

static COMMENTARY: LazyLock<Regex> = LazyLock::new(|| section("commentary"));
static LIST: LazyLock<Regex> = LazyLock::new(|| section("list"));
static ADVERT: LazyLock<Regex> = LazyLock::new(|| section("advert"));
static PREDICTION: LazyLock<Regex> = LazyLock::new(|| section("prediction"));
static GUESS: LazyLock<Regex> = LazyLock::new(|| section("guess"));
static SPEAKER: LazyLock<Regex> = LazyLock::new(|| section("speaker"));
static MUSING: LazyLock<Regex> = LazyLock::new(|| section("musing"));

/// What kind of filler it is, if it is any.
pub fn kind_of(title: &str) -> Option<Reason> {
    let text = plain(title);
    if COMMENTARY.is_match(&text) {
        Some(Reason::Commentary)
    } else if LIST.is_match(&text) || is_digest(title) {
        Some(Reason::List)
    } else if ADVERT.is_match(&text) {
        Some(Reason::Advert)
    } else {
        let names_speaker = SPEAKER.is_match(&text) && !text.contains("source");
        (PREDICTION.is_match(&text) || GUESS.is_match(&text) && !names_speaker).then_some(Reason::Speculation)
    }
}

pub fn is_in_opinion_pages(link: &str) -> bool {
    ["/opinion/", "/opinions/", "/editorials/"].iter().any(|part| link.contains(part))
}

/// How many of its words guess or muse.
pub fn musings(title: &str) -> usize {
    MUSING.find_iter(&plain(title)).count()
}

/// Three or more stories, each under a capital: `Port strike spreads, Acme buys Apex, Storm nears coast`.
fn is_digest(title: &str) -> bool {
    let stories: Vec<&str> = title.split("; ").flat_map(|part| part.split(", ")).collect();
    let is_story = |story: &&str| story.starts_with(char::is_uppercase) && story.split(' ').count() >= 3;
    stories.len() >= 3 && stories.iter().all(is_story)
}

/// In ASCII, so that the patterns need no tables of Unicode.
fn plain(title: &str) -> String {
    let ascii = |character: char| match character {
        '’' | '‘' => '\'',
        '—' | '–' => '-',
        _ if character.is_ascii() => character.to_ascii_lowercase(),
        _ if character.is_alphanumeric() => '_',
        _ => ' ',
    };
    title.chars().map(ascii).collect()
}

fn section(name: &str) -> Regex {
    let formulas: Vec<&str> = Lists::new(include_str!("filler.txt")).get(name).lines().collect();
    // A formula may start or end with a mark, but not inside a word.
    let edge = r"(?:\b{start-half}|\b{end-half})";
    pattern(&format!(
        "(?-u){edge}(?u:{}){edge}",
        formulas.join("|").replace(r"\w", "[a-z0-9_]").replace(r"\d", "[0-9]")
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_filler_by_its_formulas() {
        for (title, expected) in [
            ("Opinion: Pay the crews", Some(Reason::Commentary)),
            ("Pay the crews | Editorial", Some(Reason::Commentary)),
            ("Ferry strike: what islanders need to know", Some(Reason::Commentary)),
            ("Is it over?", Some(Reason::Commentary)),
            ("Ferry strike underscores the islands’ isolation", Some(Reason::Commentary)),
            ("Ferry strike: five cheap ways to reach Oban", Some(Reason::List)),
            ("Ferry strike spreads, Acme buys Apex, Storm nears coast", Some(Reason::List)),
            ("Beat the ferry strike with 20% off flights", Some(Reason::Advert)),
            ("Skerry Ferries price prediction for June", Some(Reason::Speculation)),
            ("Ferry strike could last all winter", Some(Reason::Speculation)),
            ("Ferry strike could last all winter, union warns", None),
            ("Court opinion ends ferry strike", None),
            ("Sponsored: the ferry that never stops", Some(Reason::Advert)),
            ("State-sponsored hackers stop Skerry Ferries", None),
            ("Last chance talks fail as 900 sign up for pickets", None),
            ("Regulator opens in-depth probe of Skerry Ferries", None),
            ("Skerry Ferries cuts its forecast for the year", None),
            ("WHO warns of ferry fumes", None),
            ("Howard quits Skerry Ferries", None),
            ("Letter from minister ends strike", None),
            ("Strike shuts Oban, Port Ellen, Tarbert and Lochmaddy", None),
        ] {
            assert_eq!(kind_of(title), expected, "{title}");
        }
    }
}
