//! One spelling for text that reads the same.

use std::borrow::Cow;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

/// Compatibility form (NFKC), with plain hyphens and apostrophes and without invisible characters.
pub fn normalize(text: &str) -> Cow<'_, str> {
    // Most text that is not ASCII has only dashes, quotes and emoji, which stay as they are.
    let stays =
        |c: char| is_usual_mark(c) || plain(c) == Some(c) && is_nfkc_quick([c].into_iter()) == IsNormalized::Yes;
    if beyond_ascii(text).all(|(_, character)| stays(character)) {
        return Cow::Borrowed(text);
    }
    // Only each run beyond ASCII can change, with the character before it.
    let (mut normal, mut done) = (String::with_capacity(text.len()), 0);
    for (at, _) in beyond_ascii(text) {
        if at >= done {
            let start = at.saturating_sub(1);
            normal.push_str(&text[done..start]);
            done = text[at..].find(|c: char| c.is_ascii()).map_or(text.len(), |length| at + length);
            normal.extend(text[start..done].nfkc().filter_map(plain));
        }
    }
    Cow::Owned(normal + &text[done..])
}

/// The commonest characters beyond ASCII. Unicode's tables are slow, and have nothing to say of these.
pub(super) fn is_usual_mark(character: char) -> bool {
    matches!(character, '–' | '—' | '“' | '”' | '…' | '·' | '•' | '→' | '×')
}

fn plain(character: char) -> Option<char> {
    match character {
        '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => None,
        '\u{2010}' | '\u{2212}' => Some('-'),
        '‘' | '’' => Some('\''),
        // The lower case of these has another length, which `fold` cannot give.
        'İ' => Some('I'),
        'ẞ' => Some('ß'),
        other => Some(other),
    }
}

/// Lower case with spaces for hyphens, in which every character keeps its offset.
pub fn fold(text: &str) -> String {
    let mut bytes: Vec<u8> = text.bytes().map(|b| if b == b'-' { b' ' } else { b.to_ascii_lowercase() }).collect();
    for (at, character) in beyond_ascii(text).filter(|(_, character)| !is_usual_mark(*character)) {
        let place = &mut bytes[at..at + character.len_utf8()];
        match if character == 'ς' { Some('σ') } else { character.to_lowercase().next() } {
            Some('ß') if place.len() == 2 => place.copy_from_slice(b"ss"),
            Some(lower) if lower.len_utf8() == place.len() => _ = lower.encode_utf8(place),
            _ => {}
        }
    }
    String::from_utf8(bytes).unwrap_or_else(|_| unreachable!("whole characters were replaced by whole characters"))
}

/// The characters that are not ASCII, with their offsets. Runs of ASCII are skipped a block at a time.
fn beyond_ascii(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let at = next + encoding_rs::Encoding::ascii_valid_up_to(&text.as_bytes()[next..]);
        let character = text[at..].chars().next()?;
        next = at + character.len_utf8();
        Some((at, character))
    })
}

/// Whether a character is of a script in which words do not end at spaces: Thai, Lao, Burmese, Khmer, Japanese,
/// Chinese, and Korean with its attached particles.
pub fn is_unspaced(character: char) -> bool {
    matches!(character,
        '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{30ff}'
        | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{20000}'..='\u{323af}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_normalized_as_if_in_one_piece() {
        for text in ["’", "Ko\u{308}ln’s ﬁrst", "’a’b\u{301}\u{ad}c", "ﾊﾞ x² e\u{301}\u{323}"] {
            assert_eq!(normalize(text), String::from_iter(text.nfkc().filter_map(plain)));
        }
    }
}
