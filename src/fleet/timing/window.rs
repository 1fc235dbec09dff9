//! How far back a job reads, as in `date -d '24 hours ago'` or "the last 7 days".

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cues::{any_of, each_of};
use crate::formats::text::pattern;

pub const HOUR: u64 = 60;
pub const DAY: u64 = 24 * HOUR;
/// How many names a value is followed through.
const DEEPEST_NAME: usize = 3;
const NUMBERS: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

static HINT: LazyLock<Regex> = LazyLock::new(|| any_of("window hint"));
static WINDOWS: LazyLock<Vec<Regex>> = LazyLock::new(|| each_of("window"));
static EXPLICIT: LazyLock<Regex> = LazyLock::new(|| any_of("explicit window"));
static SUBTRACTED: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)(?:-|[<>]=?) *(?:\w+\.)*(\w+)"));
static BROKEN_SPAN: LazyLock<Regex> = LazyLock::new(|| pattern(r"delta\([\r\n][ \t\r\n]*"));
static NO_WINDOW: LazyLock<Regex> = LazyLock::new(|| any_of("no window"));
static NO_WINDOW_AFTER: LazyLock<Regex> = LazyLock::new(|| any_of("no window after"));
/// A number that a name is given, or has by default.
static CONSTANT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"(?m-u)(\w+)["']?(?: *[:=] *|: *int *= *|:-|, *(?:default=)?| *\|\| *| *[:=][ -~]*?(?:\|\||\?\?|:-|["'],) *)"#,
        r#"["']?((?:\w+ *\* *)*\d[\d_]*(?:\.\d+)?(?:e\d+)?(?: *\* *\w+)*)["']? *(?:$|[,;#)}/])"#,
    ))
});

/// Each with the first words that give it.
#[derive(Debug, Default)]
pub struct Windows {
    /// By their length in minutes.
    pub known: BTreeMap<u64, String>,
    /// Those whose length is in doubt, by the least that it can be.
    pub open: BTreeMap<u64, String>,
}

/// A formatter may put the length on the line below `timedelta(`.
pub fn with_spans_on_one_line(text: &str) -> Cow<'_, str> {
    BROKEN_SPAN.replace_all(text, "delta(")
}

pub fn windows(lines: &[&str], quote: impl Fn(&str) -> String) -> Windows {
    let constants = LazyCell::new(|| constants(lines));
    let subtracted = LazyCell::new(|| {
        let found = lines.iter().flat_map(|line| SUBTRACTED.captures_iter(line)).map(|found| found.extract().1);
        found.map(|[name]| name).collect::<FxHashSet<_>>()
    });
    let likely = |term: &str| value(term, &|name| Some(constants.get(name)?.value), DEEPEST_NAME);
    let sure = |term: &str| value(term, &|name| Some(constants.get(name).filter(|it| it.is_sure)?.value), DEEPEST_NAME);
    let mut windows = Windows::default();
    for &line in lines.iter().filter(|line| HINT.is_match(line)) {
        for found in WINDOWS.iter().filter(|window| window.is_match(line)).flat_map(|window| window.captures_iter(line))
        {
            let is_open = is_code(&found) && length(&found, line, sure).is_none();
            let least = is_open.then(|| length(&found, line, |term| sure(term).or(Some(1)))).flatten();
            for (list, minutes) in [(&mut windows.known, length(&found, line, likely)), (&mut windows.open, least)] {
                let is_used = || found.name("name").is_none_or(|name| subtracted.contains(name.as_str()));
                if let Some(minutes @ 1..) = minutes
                    && is_used()
                    && !has_another_purpose(&found, line)
                {
                    list.entry(minutes).or_insert_with(|| quote(found.get_match().as_str()));
                }
            }
        }
    }
    windows
}

struct Constant<'a> {
    /// The first that it is given.
    value: &'a str,
    /// It is given no other, and is no parameter, which a caller could set.
    is_sure: bool,
}

fn constants<'a>(lines: &[&'a str]) -> FxHashMap<&'a str, Constant<'a>> {
    let mut all = FxHashMap::<_, Constant>::default();
    for line in lines {
        for found in CONSTANT.captures_iter(line) {
            let ([name, value], before) = (found.extract().1, &line[..found.get_match().start()]);
            let constant = all.entry(name).or_insert(Constant { value, is_sure: true });
            constant.is_sure &= constant.value == value && before.rfind('(') <= before.rfind(')');
        }
    }
    all
}

/// Not prose such as "the last few days".
fn is_code(found: &Captures<'_>) -> bool {
    let words = found.get_match().as_str();
    words.contains('(') || found.name("epoch").is_some() || words.starts_with("date ") && words.contains('$')
}

fn has_another_purpose(found: &Captures<'_>, line: &str) -> bool {
    let (whole, groups) = (found.get_match(), ["amount", "unit", "epoch", "start"]);
    let at = groups.iter().filter_map(|group| Some(found.name(group)?.start())).min().unwrap_or(whole.start());
    let (before, after) = clause_around(line, at);
    let word = line[..whole.start()].rfind(' ').map_or(0, |space| space + 1);
    // In code, what follows is another argument or statement.
    let is_prose = !whole.as_str().contains(['(', '=']);
    NO_WINDOW_AFTER.is_match(before)
        || !EXPLICIT.is_match(&line[word..whole.end()])
            && (NO_WINDOW.is_match(before) || is_prose && NO_WINDOW.is_match(after))
}

/// Of `86_400`, `864e5`, `two`, or a name that stands for a product of such.
fn value<'a>(term: &str, constant: &dyn Fn(&str) -> Option<&'a str>, depth: usize) -> Option<u64> {
    let name = term.trim_matches([' ', '$', '}']);
    if name.starts_with(|first: char| first.is_ascii_digit()) {
        return name.replace('_', "").parse::<f64>().ok().map(|number| number.ceil() as u64);
    }
    let spelled = (1..).zip(NUMBERS).find(|(_, word)| word.eq_ignore_ascii_case(name)).map(|(number, _)| number);
    spelled.or_else(|| {
        product(constant(name.rsplit('.').next()?)?, |factor| value(factor, constant, depth.checked_sub(1)?))
    })
}

/// The minutes in a name such as `ONE_DAY` or `MS_PER_HOUR`, whose value is in a file that we did not read.
fn named_span(name: &str) -> Option<u64> {
    let is_filler = |word: &&str| ["one", "ms", "millis", "seconds", "secs", "per", "in"].contains(word);
    match name.to_lowercase().split('_').filter(|word| !is_filler(word)).collect::<Vec<_>>()[..] {
        ["hour"] => Some(HOUR),
        ["day"] => Some(DAY),
        ["week"] => Some(7 * DAY),
        _ => None,
    }
}

fn product(text: &str, term: impl Fn(&str) -> Option<u64>) -> Option<u64> {
    text.split('*').try_fold(1_u64, |product, factor| product.checked_mul(term(factor)?))
}

fn length(found: &Captures<'_>, line: &str, term: impl Fn(&str) -> Option<u64>) -> Option<u64> {
    if let Some(epoch) = found.name("epoch") {
        let Some(span) = product(epoch.as_str(), &term) else {
            let spans = epoch.as_str().split('*').filter_map(|factor| named_span(factor.trim()));
            let times = product(epoch.as_str(), |factor| named_span(factor.trim()).map(|_| 1).or_else(|| term(factor)));
            return spans.min()?.checked_mul(times?);
        };
        // As seconds, an hour's milliseconds would be an odd number of days.
        let in_milliseconds = ["Date", "getTime", "1000"].iter().any(|sign| line.contains(sign))
            || span > 0 && span.is_multiple_of(3_600_000);
        return Some(span / if in_milliseconds { 60_000 } else { 60 });
    }
    let amount = found.name("amount").map_or(Some(1), |amount| product(amount.as_str(), term))?;
    let unit = found.name("unit").map(|unit| unit.as_str().to_lowercase()).unwrap_or_default();
    let minutes = match unit.chars().next() {
        Some('m') if unit.starts_with("mo") => 31 * DAY,
        Some('m') => 1,
        Some('s') => return Some(amount / 60),
        Some('h' | '小' | '時') => HOUR,
        Some('w') => 7 * DAY,
        _ => DAY,
    };
    amount.checked_mul(minutes)
}

fn clause_around(line: &str, at: usize) -> (&str, &str) {
    let ends = [", ", ". ", "; ", " — ", " and ", " && ", " || ", " | ", " into "];
    let start = ends.iter().filter_map(|end| Some(line[..at].rfind(end)? + end.len())).max().unwrap_or(0);
    let end = ends.iter().filter_map(|end| line[at..].find(end)).min().map_or(line.len(), |length| at + length);
    (&line[start..at], &line[at..end])
}
