//! One spelling for text that reads the same.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// Compatibility form (NFKC), with plain hyphens and apostrophes and without invisible characters.
pub fn normalize(text: &str) -> Cow<'_, str> {
    // Most text that is not ASCII has only dashes, quotes and arrows, which stay as they are.
    if text.is_ascii() || text.chars().all(|c| c.is_ascii() || "—–“”→·×€£≥≤…".contains(c)) {
        return Cow::Borrowed(text);
    }
    let plain = |character| match character {
        '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => None,
        '\u{2010}' | '\u{2212}' => Some('-'),
        '‘' | '’' => Some('\''),
        // The lower case of these has another length, which `fold` cannot give.
        'İ' => Some('I'),
        'ẞ' => Some('ß'),
        other => Some(other),
    };
    Cow::Owned(text.nfkc().filter_map(plain).collect())
}

/// Lower case with spaces for hyphens, in which every character keeps its offset.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '-' => folded.push(' '),
            _ if character.is_ascii() => folded.push(character.to_ascii_lowercase()),
            'ß' => folded.push_str("ss"),
            'ς' => folded.push('σ'),
            _ => {
                let lower = character.to_lowercase().next().filter(|lower| lower.len_utf8() == character.len_utf8());
                folded.push(lower.unwrap_or(character));
            }
        }
    }
    folded
}

/// Whether a character is of a script in which words do not end at spaces: Thai, Lao, Burmese, Khmer, Japanese,
/// Chinese, and Korean with its attached particles.
pub fn is_unspaced(character: char) -> bool {
    matches!(character,
        '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{30ff}'
        | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{20000}'..='\u{323af}')
}
