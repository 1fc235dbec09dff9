//! Finding every tracker's keywords in one pass.

use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use rustc_hash::FxHashMap;

use super::Subject;
use crate::formats::date::{Period, days_before};
use crate::formats::language::{fold, is_unspaced, normalize, plurals};
use crate::formats::text::single_spaced;
use crate::problem::Problem;

/// Up to here the fastest kind of automaton is also small and quick to build.
const MOST_FOR_A_TABLE: usize = 2000;
/// In a shorter search, building it takes more time than it saves.
const FEWEST_DAYS_FOR_A_TABLE: u64 = 28;

pub struct Keywords {
    automaton: AhoCorasick,
    /// For each spelling, the keywords that it stands for.
    owners: Vec<Vec<Owner>>,
    /// For each keyword of each subject, whether it is one word in lower case.
    plain: Vec<Vec<bool>>,
}

struct Owner {
    subject: usize,
    keyword: usize,
    /// The singular of a keyword in the plural stands for it only as in `a 40-berth port`.
    needs_figure: bool,
}

#[derive(Debug, Clone)]
pub struct Mention {
    pub subject: usize,
    /// An index into the subject's keywords. The one past their end stands for its name.
    pub keyword: usize,
    pub span: Range<usize>,
}

impl Keywords {
    pub fn new(subjects: &[Subject], period: Period) -> Result<Self, Problem> {
        let mut owners: FxHashMap<String, Vec<Owner>> = FxHashMap::default();
        for (subject, Subject { name, keywords, .. }) in subjects.iter().enumerate() {
            // A name of one word, such as `digest`, is mostly just that word.
            let name = Some(name.as_str()).filter(|name| name.contains('-'));
            for (keyword, typed) in keywords.iter().map(String::as_str).chain(name).enumerate() {
                let usual = spellings(typed).into_iter().map(|spelling| (spelling, false));
                for (spelling, needs_figure) in usual.chain(singular(typed).map(|spelling| (spelling, true))) {
                    owners.entry(spelling).or_default().push(Owner { subject, keyword, needs_figure });
                }
            }
        }
        let (spellings, owners): (Vec<_>, _) = owners.into_iter().unzip();
        let too_many = |error| Problem::error(format!("the keywords cannot be searched: {error}"), "use fewer");
        let is_plain = |typed: &String| typed.chars().all(char::is_lowercase);
        let plain = subjects.iter().map(|subject| subject.keywords.iter().map(is_plain).collect()).collect();
        let is_long = period.from < days_before(period.to, FEWEST_DAYS_FOR_A_TABLE);
        let kind = (is_long && spellings.len() <= MOST_FOR_A_TABLE).then_some(AhoCorasickKind::DFA);
        Ok(Self { automaton: AhoCorasick::builder().kind(kind).build(spellings).map_err(too_many)?, owners, plain })
    }

    /// Such a word is likelier to have another sense than a name, a ticker or a phrase is.
    pub fn is_plain_word(&self, subject: usize, keyword: usize) -> bool {
        self.plain[subject].get(keyword).is_some_and(|plain| *plain)
    }

    /// Whether the operator listed it, as opposed to its being the tracker's name.
    pub fn is_listed(&self, subject: usize, keyword: usize) -> bool {
        keyword < self.plain[subject].len()
    }

    /// The whole-word matches in text that has been through [`fold`], in the order in which they start.
    pub fn find(&self, folded: &str) -> Vec<Mention> {
        let whole = self.automaton.find_overlapping_iter(folded).filter(|found| is_whole(folded, found.range()));
        let mut mentions = Vec::new();
        for found in whole {
            let owners = self.owners[found.pattern()].iter();
            let owners = owners.filter(|owner| !owner.needs_figure || ends_in_figure(&folded[..found.start()]));
            mentions.extend(owners.map(|&Owner { subject, keyword, .. }| Mention {
                subject,
                keyword,
                span: found.range(),
            }));
        }
        mentions.sort_by_key(|mention| (mention.span.start, mention.subject, mention.keyword));
        mentions
    }
}

/// A keyword and its plural, with `&` and `and` for each other.
fn spellings(typed: &str) -> Vec<String> {
    let keyword = single_spaced(&fold(&normalize(typed)));
    if keyword.is_empty() {
        return Vec::new();
    }
    let mut found = plurals(&keyword);
    found.push(keyword);
    let swapped = |(from, to): (&str, &str)| {
        found.iter().filter(|spelling| spelling.contains(from)).map(|spelling| spelling.replace(from, to)).collect()
    };
    let others: [Vec<String>; 2] = [(" & ", " and "), (" and ", " & ")].map(swapped);
    found.extend(others.into_iter().flatten());
    found
}

fn singular(typed: &str) -> Option<String> {
    let keyword = single_spaced(&fold(&normalize(typed)));
    let rest = keyword.strip_suffix('s').filter(|rest| rest.len() > 2 && !rest.ends_with('s'))?;
    Some(rest.strip_suffix("ie").map_or_else(|| rest.to_owned(), |stem| format!("{stem}y")))
}

/// Of two digits or more: `a 5-star hotel` counts nothing.
fn ends_in_figure(folded: &str) -> bool {
    matches!(folded.as_bytes(), [.., b'0'..=b'9', b'0'..=b'9' | b'k' | b'm' | b'+', b' '])
}

fn is_whole(text: &str, span: Range<usize>) -> bool {
    let (before, found, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
    let in_word = |c: Option<char>| c.is_some_and(|c| (c.is_alphanumeric() || c == '_') && !is_unspaced(c));
    let is_apart = |edge: Option<char>, outside| edge.is_some_and(is_unspaced) || !in_word(outside);
    // `C` is not in `C++`, nor `14` in `3.14`.
    let in_number = |edge: Option<char>, outside: &mut dyn Iterator<Item = char>| {
        edge.is_some_and(|c| c.is_ascii_digit())
            && matches!(outside.next(), Some('.' | ','))
            && outside.next().is_some_and(|c| c.is_ascii_digit())
    };
    let (first, last) = (found.chars().next(), found.chars().next_back());
    is_apart(first, before.chars().next_back())
        && is_apart(last, after.chars().next())
        && !(after.starts_with("++") || found.len() == 1 && after.starts_with('#'))
        && !(in_number(first, &mut before.chars().rev()) || in_number(last, &mut after.chars()))
}
