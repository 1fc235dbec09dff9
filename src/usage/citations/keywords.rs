//! Finding every tracker's keywords in one pass.

use std::ops::Range;

use aho_corasick::AhoCorasick;
use rustc_hash::FxHashMap;

use super::Subject;
use super::filter::Filter;
use crate::formats::ascii::{AsciiRun, for_each_run, hash_of_start};
use crate::formats::language::{Id, fold, is_unspaced, normalize, plurals};
use crate::formats::text::single_spaced;
use crate::problem::Problem;

pub struct Keywords {
    /// Each spelling, with the keywords that it stands for.
    spellings: Vec<(String, Vec<Owner>)>,
    /// By the hash of a spelling's first run of ASCII letters and digits: its index, and where that run starts in it.
    by_first_run: FxHashMap<Id, Vec<(usize, usize)>>,
    /// Every word of an article is asked for, and this is small enough for the processor's cache.
    first_runs: Filter,
    /// For the spellings that have no such run, which come first.
    in_other_scripts: Option<AhoCorasick>,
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
    pub fn new(subjects: &[Subject]) -> Result<Self, Problem> {
        let mut owners: FxHashMap<String, Vec<Owner>> = FxHashMap::default();
        for (subject, Subject { name, keywords, .. }) in subjects.iter().enumerate() {
            // A name of one word, such as `digest`, is mostly just that word.
            let name = Some(name.as_str()).filter(|name| name.contains('-'));
            for (keyword, typed) in keywords.iter().map(String::as_str).chain(name).enumerate() {
                let folded = single_spaced(&fold(&normalize(typed)));
                let usual = spellings(&folded).into_iter().map(|spelling| (spelling, false));
                for (spelling, needs_figure) in usual.chain(singular(&folded).map(|spelling| (spelling, true))) {
                    owners.entry(spelling).or_default().push(Owner { subject, keyword, needs_figure });
                }
            }
        }
        let first_run = |spelling: &str| spelling.bytes().position(|byte| byte.is_ascii_alphanumeric());
        let (mut spellings, latin): (Vec<_>, Vec<_>) = owners.into_iter().partition(|(it, _)| first_run(it).is_none());
        let others = (!spellings.is_empty()).then(|| AhoCorasick::new(spellings.iter().map(|(spelling, _)| spelling)));
        spellings.extend(latin);
        let mut by_first_run = FxHashMap::<_, Vec<_>>::default();
        for (index, (spelling, _)) in spellings.iter().enumerate() {
            if let Some(at) = first_run(spelling) {
                let run = hash_of_start(spelling.as_bytes(), at..AsciiRun::at(spelling.as_bytes(), at).end);
                by_first_run.entry(run).or_default().push((index, at));
            }
        }
        let first_runs = Filter::of(by_first_run.keys().copied(), 32 * by_first_run.len());
        let too_many = |error| Problem::error(format!("the keywords cannot be searched: {error}"), "use fewer");
        let is_plain = |typed: &String| typed.chars().all(char::is_lowercase);
        let plain = subjects.iter().map(|subject| subject.keywords.iter().map(is_plain).collect()).collect();
        Ok(Self { spellings, by_first_run, first_runs, in_other_scripts: others.transpose().map_err(too_many)?, plain })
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
        let mut mentions = Vec::new();
        let mut found = |index: usize, span: Range<usize>| {
            let owners = is_whole(folded, span.clone()).then(|| &self.spellings[index].1).into_iter().flatten();
            let owners = owners.filter(|owner| !owner.needs_figure || ends_in_figure(&folded[..span.start]));
            mentions.extend(owners.map(|&Owner { subject, keyword, .. }| Mention {
                subject,
                keyword,
                span: span.clone(),
            }));
        };
        let mut hits = Vec::new();
        for_each_run(folded.as_bytes(), |run| {
            let (at, run) = (run.start, hash_of_start(folded.as_bytes(), run));
            if self.first_runs.holds(run) {
                hits.push((at, run));
            }
        });
        for (at, run) in hits {
            for &(index, lead) in self.by_first_run.get(&run).into_iter().flatten() {
                let (spelling, start) = (&self.spellings[index].0, at.saturating_sub(lead));
                if folded.as_bytes()[start..].starts_with(spelling.as_bytes()) {
                    found(index, start..start + spelling.len());
                }
            }
        }
        let others = self.in_other_scripts.iter().flat_map(|automaton| automaton.find_overlapping_iter(folded));
        others.for_each(|other| found(other.pattern().as_usize(), other.range()));
        mentions.sort_by_key(|mention| (mention.span.start, mention.subject, mention.keyword, mention.span.end));
        mentions
    }
}

/// A keyword and its plural, with `&` and `and` for each other.
fn spellings(keyword: &str) -> Vec<String> {
    if keyword.is_empty() {
        return Vec::new();
    }
    let mut found = plurals(keyword);
    found.push(keyword.to_owned());
    let swapped = |(from, to): (&str, &str)| {
        found.iter().filter(|spelling| spelling.contains(from)).map(|spelling| spelling.replace(from, to)).collect()
    };
    let others: [Vec<String>; 2] = [(" & ", " and "), (" and ", " & ")].map(swapped);
    found.extend(others.into_iter().flatten());
    found
}

fn singular(keyword: &str) -> Option<String> {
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
