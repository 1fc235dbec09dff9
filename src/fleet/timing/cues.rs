//! The patterns of `cues.txt`.

use regex::Regex;

use crate::formats::lists::Lists;
use crate::formats::text::pattern;

const LISTS: Lists = Lists::new(include_str!("cues.txt"));
/// Classes are held to ASCII, which is many times quicker to compile and to run.
const SHORTHANDS: [(&str, &str); 9] = [
    ("PRODUCT", r"\$?\w+(?:\.\w+)*(?: *\* *\w+(?:\.\w+)*)*"),
    ("AMOUNT", r"\w+?(?: ?\}+)?"),
    ("UNIT", "minutes?|mins?|hours?|hrs?|days?|weeks?|months?|[hdw]"),
    (r"\b", r"(?-u:\b)"),
    (r"\B", r"(?-u:\B)"),
    (r"\w", "[0-9a-z_]"),
    (r"\W", "[^0-9a-z_]"),
    (r"\d", "[0-9]"),
    (r"\s", r"[ \t]"),
];

fn compiled(source: &str) -> Regex {
    pattern(&SHORTHANDS.iter().fold(format!("(?im){source}"), |source, (short, long)| source.replace(short, long)))
}

/// One pattern for a whole list.
pub fn any_of(list: &str) -> Regex {
    compiled(&LISTS.get(list).lines().collect::<Vec<_>>().join("|"))
}

/// For a list whose patterns name their groups.
pub fn each_of(list: &str) -> Vec<Regex> {
    LISTS.get(list).lines().map(compiled).collect()
}
