//! Keeping other people's text as text when we write it into Markdown.

use std::fmt::Write;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::formats::secret::redact;
use crate::formats::text::{one_line, pattern};

/// One line that adds no markup, link or table cell. [`super::plain_text`] gives the words back.
pub fn text(untrusted: &str) -> String {
    let line = one_line(untrusted);
    let mut escaped = String::with_capacity(line.len());
    for (at, character) in line.char_indices() {
        let (before, after) = (&line[..at], &line[at + character.len_utf8()..]);
        let in_word = || before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        let special = match character {
            '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '|' | '~' => true,
            '_' => !in_word(),
            '&' => after.starts_with(|c: char| c.is_ascii_alphabetic() || c == '#'),
            '#' => at == 0 || after.is_empty(),
            '-' | '+' => at == 0,
            ':' => after.starts_with("//"),
            '.' if before.get(at.saturating_sub(3)..).is_some_and(|word| word.eq_ignore_ascii_case("www")) => true,
            '.' | ')' => at > 0 && after.starts_with(' ') && before.bytes().all(|byte| byte.is_ascii_digit()),
            _ => false,
        };
        if special {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// For pull requests and job summaries. Escapes do not stop GitHub from reading `@name` or `closes #1`; a code span does.
pub fn code(untrusted: &str) -> String {
    let line = one_line(untrusted).replace('|', "¦").replace("<!--", "<!‐‐");
    let longest_run = line.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 || line.is_empty() { " " } else { "" };
    format!("{fence}{padding}{line}{padding}{fence}")
}

/// For a sentence of ours that quotes other people's words: plain ones stay prose, and the rest become [`code`].
/// The sentence's own code spans stay whole.
pub fn inert(sentence: &str) -> String {
    let is_plain = |word: &str| {
        let bare = word.trim_matches(|c| ".,;:()“”\"".contains(c));
        let is_figure = bare.contains(|c: char| c.is_ascii_digit())
            && bare.chars().all(|c| c.is_ascii_digit() || "$.,:/%≈≥".contains(c));
        // No character beyond ASCII is markup.
        let is_word = bare.chars().all(|c| c.is_alphanumeric() || !c.is_ascii() || "'%$-".contains(c));
        is_figure || is_word && !bare.to_lowercase().starts_with("gh-")
    };
    static PART: LazyLock<Regex> = LazyLock::new(|| pattern(r"`([^`]+)`|([^ `]+)|`"));
    let inert_part = |part: &Captures<'_>| match (part.get(1), part.get(2)) {
        (_, Some(word)) if is_plain(word.as_str()) => word.as_str().to_owned(),
        (Some(text), _) | (_, Some(text)) => code(text.as_str()),
        (None, None) => String::new(),
    };
    PART.replace_all(&one_line(sentence), inert_part).into_owned()
}

/// A URL that cannot end its own link.
pub fn url(address: &str) -> String {
    percent_encode(&redact(address), ends_a_link)
}

fn ends_a_link(character: char) -> bool {
    character.is_whitespace() || character.is_control() || "()<>[]\\\"`|".contains(character)
}

/// A file's path as part of a URL.
pub fn path(path: &str) -> String {
    percent_encode(path, |c| ends_a_link(c) || "%#?&".contains(c))
}

fn percent_encode(text: &str, special: impl Fn(char) -> bool) -> String {
    let mut encoded = String::with_capacity(text.len());
    for character in text.chars() {
        if !special(character) {
            encoded.push(character);
            continue;
        }
        for byte in character.encode_utf8(&mut [0; 4]).bytes() {
            let _ = write!(encoded, "%{byte:02X}");
        }
    }
    encoded
}
