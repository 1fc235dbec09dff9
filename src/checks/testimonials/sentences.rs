//! Where sentences start and end.

use std::ops::Range;

const ABBREVIATIONS: [&str; 12] = ["mr", "mrs", "ms", "dr", "st", "vs", "e.g", "i.e", "approx", "a.m", "p.m", "prof"];

/// Each sentence, with its closing marks and without the space around it.
pub fn split(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut open) = (Vec::new(), None);
    for word in text.split_whitespace() {
        let at = word.as_ptr() as usize - text.as_ptr() as usize;
        let start = *open.get_or_insert(at);
        if ends_sentence(word) {
            found.push(start..at + word.len());
            open = None;
        }
    }
    found.extend(open.map(|start| start..text.trim_end().len()));
    found
}

fn ends_sentence(word: &str) -> bool {
    let word = word.trim_end_matches(['"', '\'', '”', '’', ')']);
    match word.strip_suffix('.') {
        Some(rest) => !ABBREVIATIONS.iter().any(|short| rest.eq_ignore_ascii_case(short)),
        None => word.ends_with(['!', '?', '…', '。', '！', '？']),
    }
}
