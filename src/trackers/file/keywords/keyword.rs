//! One keyword: what is taken off it, and the signs that it was meant as something other than a phrase.

use std::sync::LazyLock;

use regex::Regex;

use crate::formats::text::{pattern, single_spaced};

/// No article repeats a longer phrase word for word.
const MOST_WORDS: usize = 6;

/// Without the quotes or emphasis around it. `None` for a blank, and for the template's `<keyword 1>`.
pub fn clean(typed: &str) -> Option<String> {
    let line = single_spaced(typed);
    let pairs = [("**", "**"), ("`", "`"), ("\"", "\""), ("'", "'"), ("“", "”"), ("‘", "’"), ("«", "»"), ("「", "」")];
    let bare = pairs.into_iter().fold(line.as_str(), |text, (open, close)| {
        text.strip_prefix(open).and_then(|rest| rest.strip_suffix(close)).unwrap_or(text).trim()
    });
    (!bare.is_empty() && !bare.starts_with("<keyword")).then(|| bare.to_owned())
}

/// The comma of `1,000` splits nothing.
pub fn split_at_commas(text: &str) -> impl Iterator<Item = &str> {
    let is_digit = |c: char| c.is_ascii_digit();
    let commas = text.match_indices(',').map(|(at, _)| at);
    let cuts = commas.filter(move |at| !(text[..*at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit)));
    let mut start = 0;
    cuts.chain([text.len()]).map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

/// How the keyword is searched for and what to do instead, if that cannot be what was meant.
pub fn doubt(keyword: &str) -> Option<(&'static str, &'static str)> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"\pL{3}[*%]|\*\pL|\.[*+]|\\[bswd]|^/.+/i?$|^\^|\pL\$$|\pL\(\pL{1,3}\)|\pL\[.+\]|\{.*,.*\}|^\S+s\?$|\(\?",
        )
    });
    static LIST: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"[|;；，、•]| / | OR | AND | [-–] |["”'] +["“']|^[-–] |^\[.*\]$"#));
    // The first pattern is slow to compile, and most keywords have none of its signs.
    let has_sign = keyword.contains(['*', '%', '+', '\\', '/', '^', '(', '[', '{', '?']) || keyword.ends_with('$');
    if has_sign && PATTERN.is_match(keyword) {
        Some(("letter for letter, not as a pattern", "write out each form as a keyword of its own; plurals need none"))
    } else if LIST.is_match(keyword) || keyword.split(' ').count() > MOST_WORDS {
        Some(("as one phrase", "give each keyword its own line, and keep it short"))
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::doubt;

    #[test]
    fn lists_and_patterns_are_doubted_and_odd_names_are_not() {
        let meant_otherwise = [
            "tide|surge",
            "tide; surge",
            "tide / surge",
            "tide OR surge",
            "潮汐、海浪",
            "tid*",
            "*tide",
            "tide.*",
            r"\btide\b",
            "/tide/i",
            "tide(s)",
            "tides?",
            "t[iy]de",
            "^tide",
            "tide - surge",
            "tide surge flood gauge weir lock dam",
        ];
        for keyword in meant_otherwise {
            assert!(doubt(keyword).is_some(), "{keyword}");
        }
        for keyword in ["A* search", "C++", "AT&T", "$TIDE", "I/O", "401(k)", "tide or surge", ".NET", "50%", "Web3.0"]
        {
            assert_eq!(doubt(keyword), None, "{keyword}");
        }
    }
}
