//! Keeping a message plain text in each chat service: no markup, no mention, and within its length.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::formats::text::pattern;

/// For Telegram's HTML mode. Telegram finds `@name` in any text by itself, but not inside `<code>`.
pub fn telegram(text: &str) -> String {
    static MENTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"https?://\S+|(@\w+)"));
    let quiet = |found: &Captures<'_>| match found.get(1) {
        Some(mention) => format!("<code>{}</code>", mention.as_str()),
        None => found[0].to_owned(),
    };
    MENTION.replace_all(&entities(text), quiet).into_owned()
}

/// At most twice as long as `text`. An address goes in angle brackets, since escapes would become part of it.
pub fn discord(text: &str) -> String {
    static SPECIAL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(https?://[^\s<>`|]*[\w/])|[\\*_~`|<>\[\]#@]"));
    let escape = |found: &Captures<'_>| match found.get(1) {
        Some(address) => format!("<{}>", address.as_str()),
        None => format!("\\{}", &found[0]),
    };
    SPECIAL.replace_all(text, escape).into_owned()
}

/// The three characters that steer Slack and Telegram. In Slack, every mention and link starts with `<`.
pub fn entities(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Parts of at most `limit` UTF-16 units, which is how the services count. A part ends with a line where
/// it can, and else with a word.
pub fn split(text: &str, limit: usize) -> Vec<&str> {
    let (mut parts, mut rest) = (Vec::new(), text.trim());
    while !rest.is_empty() {
        let mut units = 0;
        let overflow = rest.char_indices().find(|&(at, character)| {
            units += character.len_utf16();
            units > limit && at > 0
        });
        let end = overflow.map_or(rest.len(), |(at, _)| {
            let room = &rest[..at];
            room.rfind('\n').or_else(|| room.rfind(' ')).unwrap_or(at)
        });
        parts.push(rest[..end].trim_end());
        rest = rest[end..].trim_start();
    }
    parts
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn splits_at_lines_then_words_then_characters() {
        assert_eq!(split("one two\nthree four five", 12), ["one two", "three four", "five"]);
        assert_eq!(split("🙂🙂🙂", 4), ["🙂🙂", "🙂"]);
    }

    #[test]
    fn addresses_stay_links() {
        let text = "see https://example.org/a_b/@c, then [d](https://example.org/e)";
        assert_eq!(discord(text), r"see <https://example.org/a_b/@c>, then \[d\](<https://example.org/e>)");
        assert_eq!(telegram(text), text);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 64,
            rng_seed: proptest::test_runner::RngSeed::Fixed(2026),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn parts_fit_and_lose_no_character(text in "([a *_<@\n🙂é]|https://a){0,80}", limit in 2..40usize) {
            let parts = split(&text, limit);
            let visible = |text: &str| text.split_whitespace().collect::<String>();
            prop_assert_eq!(visible(&parts.concat()), visible(&text));
            for part in parts {
                prop_assert!((1..=limit).contains(&part.encode_utf16().count()));
                prop_assert!(discord(part).encode_utf16().count() <= 2 * limit);
            }
        }
    }
}
