//! Plain text: encodings, lines, and fitting words into a limit.

mod document;
mod encoding;
mod lines;

pub use document::Document;
pub use encoding::{decode_exact, decode_lossy};
pub use lines::{Lines, split_lines};

/// Compiles a pattern that is part of the program.
pub fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(source).unwrap_or_else(|error| unreachable!("a built-in pattern is invalid: {error}"))
}

/// The door for other people's text: [`single_spaced`], and without secrets. Whatever cuts or escapes starts here.
pub fn one_line(text: &str) -> String {
    single_spaced(&super::secret::redact(text))
}

/// One line without characters that steer a terminal or reorder text. It is for comparing, and never for showing.
pub fn single_spaced(text: &str) -> String {
    let is_plain = text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~'));
    if is_plain && !text.contains("  ") {
        return text.trim_ascii().to_owned();
    }
    let mut line = String::with_capacity(text.len());
    for word in text.split(|c: char| c.is_whitespace() || steers_display(c)).filter(|word| !word.is_empty()) {
        line.extend((!line.is_empty()).then_some(' '));
        line.push_str(word);
    }
    line
}

pub fn steers_display(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// [`one_line`] in at most `limit` characters, cut between words where there are any.
pub fn shorten(text: &str, limit: usize) -> String {
    cut_to(&one_line(text), limit)
}

/// As [`shorten`], for what has been through [`one_line`].
pub fn cut_to(line: &str, limit: usize) -> String {
    let Some((past, _)) = line.char_indices().nth(limit) else { return line.to_owned() };
    let room = &line[..past];
    let end = room.rfind(' ').or_else(|| room.char_indices().last().map(|(at, _)| at)).unwrap_or(0);
    format!("{}…", room[..end].trim_end_matches([',', ';', ':', ' ', '—']))
}

/// `a, b, +3 more`: the first `shown` items, and a count of the rest.
pub fn list_with_more<T: ToString>(items: &[T], shown: usize) -> String {
    let more = (items.len() > shown).then(|| format!("+{} more", items.len() - shown));
    items.iter().take(shown).map(T::to_string).chain(more).collect::<Vec<_>>().join(", ")
}

pub fn list<T: ToString>(items: &[T]) -> String {
    list_with_more(items, items.len())
}

pub fn list_or_none<T: ToString>(items: &[T]) -> String {
    if items.is_empty() { "none".to_owned() } else { list(items) }
}

/// `1 article`, `2 articles`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", plural_ending(count))
}

/// `1 run`, `2,160 runs`.
pub fn counted_in_groups(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), plural_ending(count))
}

fn plural_ending(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}

/// `2,160`.
pub fn grouped(count: usize) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}

/// `30` or `4.3`: a decimal only where it matters.
pub fn rounded(number: f64) -> String {
    format!("{number:.*}", usize::from(number < 10.0)).replace(".0", "")
}

/// Lower-case words joined by hyphens, so that `First Run`, `first_run` and `**FIRST RUN:**` are equal.
pub fn slug(text: &str) -> String {
    let lower = text.to_lowercase();
    lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

/// The candidate that `typed` is most likely a slip for.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored = candidates.into_iter().map(|name| (strsim::normalized_damerau_levenshtein(typed, name), name));
    scored.filter(|(likeness, _)| *likeness >= 0.7).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

/// `remedy`, led by a suggestion where there is one.
pub fn did_you_mean(suggestion: Option<&str>, remedy: &str) -> String {
    suggestion.map_or_else(|| remedy.to_owned(), |name| format!("did you mean `{name}`? If not, {remedy}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortens_between_words() {
        assert_eq!(shorten("alpha beta,\n gamma", 14), "alpha beta…");
        assert_eq!(shorten("alpha beta", 10), "alpha beta");
        assert_eq!(shorten("代币解锁代币解锁", 5), "代币解锁…");
    }
}
