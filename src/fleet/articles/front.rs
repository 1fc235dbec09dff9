//! What an article's front matter says about its publication.

use std::sync::LazyLock;

use super::WORDS;
use crate::formats::date::{Date, DateError, parse_leading};
use crate::formats::markdown::FrontMatter;

static DATE_KEYS: LazyLock<Vec<&str>> = LazyLock::new(|| WORDS.get("date keys").words().collect());

pub fn publication_date(text: &str) -> Result<Option<Date>, DateError> {
    let Some(front) = FrontMatter::of(text) else { return Ok(None) };
    let value_of = |key: &str| {
        let is_key = |name: &str| name.replace(['_', '-'], "").eq_ignore_ascii_case(key);
        front.top_level().find(|(name, _)| is_key(name)).map(|(_, value)| value)
    };
    let nested =
        ["date", "published", "pubDate", "published_at", "created"].into_iter().filter_map(|key| front.value(key));
    let typed = DATE_KEYS
        .iter()
        .copied()
        .filter_map(value_of)
        .chain(nested)
        .find(|value| value.contains(|c: char| c.is_ascii_digit()));
    typed.map(|typed| parse_leading(typed).map(|(date, _)| date)).transpose()
}

pub fn is_draft(text: &str) -> bool {
    let says_draft = |(name, value): (&str, &str)| {
        matches!(
            (name.to_ascii_lowercase().as_str(), value.to_ascii_lowercase().as_str()),
            ("draft" | "isdraft", "true" | "yes") | ("published" | "publish", "false" | "no") | ("status", "draft")
        )
    };
    FrontMatter::of(text).is_some_and(|front| front.top_level().any(says_draft))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_date_under_each_generators_key() {
        let fields = [
            "date: 2026-02-01\npublishDate: 2026-03-05",
            "published: true\npublishedAt: '2026-03-05'",
            "pub_date: March 5, 2026 # moved",
            "date:\n  updated: 2026-04-01\n  created: 2026-03-05",
            "event:\n  date: 2021-01-01\npubDatetime: 2026-03-05T09:00:00Z",
        ];
        for fields in fields {
            let date = publication_date(&format!("---\n{fields}\n---\n"));
            assert_eq!(date, Ok(Date::from_ymd_opt(2026, 3, 5)), "{fields}");
        }
    }

    #[test]
    fn only_the_articles_own_keys_make_it_a_draft() {
        let cases = [
            ("---\nDraft: true # not yet\n---\n", true),
            ("+++\ndraft = true\n+++\n", true),
            ("---\npublished: false\n---\n", true),
            ("---\nstatus: \"draft\"\n---\n", true),
            ("---\ndraft: false\n---\ndraft: true", false),
            ("---\ntitle: a\nthread:\n  published: false\n---\n", false),
            ("+++\ntitle = 'a'\n[thread]\npublished = false\n+++\n", false),
        ];
        for (text, expected) in cases {
            assert_eq!(is_draft(text), expected, "{text}");
        }
    }
}
