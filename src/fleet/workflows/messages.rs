//! The strings in commands and scripts, in shell, Python or JavaScript, as templates.

use std::sync::LazyLock;

use regex::Regex;

use crate::fleet::Template;
use crate::fleet::template::GAP;
use crate::formats::text::pattern;

/// A variable may be set in several branches.
const MOST_VALUES: usize = 8;

static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)\b([A-Za-z_]\w*) *:?= *"));
static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)^(?:\$\{\{ *[\w.-]*?(\w+) *\}\}|\$?\{(\w+)\}|\$(?:env:)?(\w+))"));

enum Piece<'a> {
    Text(char),
    Variable(&'a str),
    Unknown,
}

/// What the string at the start of `code` may come to. Its variables are looked up in `program`.
pub fn templates(code: &str, program: &str) -> Vec<Template> {
    values(code, program).iter().filter_map(|text| Template::new(text)).collect()
}

/// As [`templates`], for the input of an action, which has no quotes.
pub fn templates_of_input(value: &str, program: &str) -> Vec<Template> {
    spelled(&pieces(value, None), program, 2).iter().filter_map(|text| Template::new(text)).collect()
}

/// As [`templates`], as text with gaps.
pub fn values(code: &str, program: &str) -> Vec<String> {
    spelled(&string(code, true), program, 2)
}

/// Variables are gaps, unless that leaves nothing to go by: the value that one starts with is seldom the last.
fn spelled(pieces: &[Piece<'_>], program: &str, depth: usize) -> Vec<String> {
    let with_gaps = |pieces: &[Piece<'_>]| -> String {
        pieces.iter().map(|piece| if let Piece::Text(c) = piece { *c } else { GAP }).collect()
    };
    let text = with_gaps(pieces);
    let variable = pieces.iter().enumerate().find_map(|(at, piece)| match piece {
        Piece::Variable(name) => Some((at, *name)),
        _ => None,
    });
    let Some((at, name)) = variable.filter(|_| depth > 0 && Template::new(&text).is_none()) else { return vec![text] };
    let assignments = ASSIGNMENT.captures_iter(program).filter(|found| &found[1] == name);
    let values =
        assignments.flat_map(|found| spelled(&string(&program[found.get_match().end()..], false), program, depth - 1));
    let (before, after) = (with_gaps(&pieces[..at]), with_gaps(&pieces[at + 1..]));
    values.take(MOST_VALUES).map(|value| format!("{before}{value}{after}")).collect()
}

/// `is_argument` says that a bare word may be the name of a variable.
fn string(code: &str, is_argument: bool) -> Vec<Piece<'_>> {
    let code = code.trim_start().trim_start_matches('\\');
    let code = code.strip_prefix('f').filter(|rest| rest.starts_with(['"', '\''])).unwrap_or(code);
    let Some(quote) = code.chars().next().filter(|c| "\"'`".contains(*c)) else {
        let is_in_word = |c: char| c.is_alphanumeric() || "_-[]".contains(c);
        let word = &code[..code.find(|c| !is_in_word(c)).unwrap_or(code.len())];
        return match VARIABLE.find(code) {
            Some(variable) => pieces(variable.as_str(), None),
            None if is_argument && code[word.len()..].starts_with([',', ')'])
                || word.ends_with(']') && !word.contains('[') =>
            {
                vec![Piece::Variable(word.trim_end_matches(']'))]
            }
            None if is_argument => pieces(word, None),
            None => vec![Piece::Unknown],
        };
    };
    let inside = code.trim_start_matches(quote);
    match inside.split_once('\n').filter(|(first, _)| first.starts_with("$(cat <<")) {
        Some((_, here_document)) => pieces(here_document.trim_start(), None),
        None if code[1..].starts_with(quote) && !code[2..].starts_with(quote) => Vec::new(),
        None => pieces(inside, Some(quote)),
    }
}

/// The first line of `text`, up to the closing `quote`.
fn pieces(mut text: &str, quote: Option<char>) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    while let Some(next) = text.chars().next().filter(|c| *c != '\n' && !text.starts_with("\\n")) {
        let after = &text[next.len_utf8()..];
        if Some(next) == quote {
            // More may be joined on, as in `"Digest " + day`.
            pieces.extend(after.trim_start_matches(' ').starts_with(['+', '$', '"', '\'']).then_some(Piece::Unknown));
            break;
        }
        let (piece, length) = if let Some(found) = VARIABLE.captures(text) {
            let name = found.iter().skip(1).flatten().next().map_or("", |name| name.as_str());
            (Piece::Variable(name), found[0].len())
        } else if next == '{' || next == '$' && after.starts_with(['(', '{']) {
            (Piece::Unknown, bracketed(text))
        } else if next == '`' {
            (Piece::Unknown, after.find('`').map_or(1, |end| end + 2))
        } else if next == '%' && after.starts_with(['s', 'd']) {
            (Piece::Unknown, 2)
        } else if next == '\\' {
            text = after;
            continue;
        } else {
            (Piece::Text(next), next.len_utf8())
        };
        pieces.push(piece);
        text = &text[length..];
    }
    pieces
}

/// The length of `text` up to the bracket that closes its first, or to the end of its line.
fn bracketed(text: &str) -> usize {
    let mut depth = 0;
    for (at, c) in text.char_indices() {
        match c {
            '(' | '{' => depth += 1,
            ')' | '}' if depth <= 1 => return at + 1,
            ')' | '}' => depth -= 1,
            '\n' => return at,
            _ => {}
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_varies_becomes_a_gap() {
        let program = "MSG=\"Tide table $DAY\"\nif x; then note='Low water'; else note='High water'; fi\nDAY=\"\"\n";
        let cases: [(&str, &[&str]); 13] = [
            (r#""Digest $(date "+%F") [${{ steps.a.outputs.b || 'c' }}]" || true"#, &["Digest * [*]"]),
            ("'Plain words'\ngit push", &["Plain words"]),
            ("\"Report ${DAY} of `date`\n\nBody\"", &["Report * of *"]),
            (r#"f"Papers for {day:%F}"], check=True)"#, &["Papers for *"]),
            (r#""Papers for " + day])"#, &["Papers for *"]),
            (r#""Papers for %s" % day"#, &["Papers for *"]),
            ("`Notes ${day}`)", &["Notes *"]),
            (r#"\"Notes ${day}\" && git push")"#, &["Notes *"]),
            ("\"$MSG\"", &["Tide table *"]),
            ("\"${{ env.MSG }} [skip ci]\"", &["Tide table * [skip ci]"]),
            ("note])", &["Low water", "High water"]),
            ("\"$(cat <<EOF\n  Weekly notes $DAY\n\nBody\nEOF\n)\"", &["Weekly notes *"]),
            ("refresh && git push", &["refresh"]),
        ];
        for (code, expected) in cases {
            let found: Vec<String> = values(code, program).iter().map(|text| text.replace(GAP, "*")).collect();
            assert_eq!(found, expected, "{code}");
        }
        for says_nothing in ["\"$(date)\"", "\"chore: $UNSET [skip ci]\"", "\"", "\"\"", "\"${", ""] {
            assert_eq!(templates(says_nothing, program), [], "{says_nothing}");
        }
    }
}
