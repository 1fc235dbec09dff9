//! Taking secrets out of text before it is shown, sent or saved.
//!
//! Every quotation passes through here, so it is one pass over the words, with no pattern to compile.

#[cfg(test)]
mod context_tests;
mod links;
mod names;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

pub const MARK: &str = "[redacted]";

/// How far a rule looks from the word that it starts at, which keeps a pass linear.
const REACH: usize = 512;
const LONGEST_KEY_BLOCK: usize = 16 * 1024;

/// What issuers put before a key's random part.
const PREFIXES: [&str; 48] = [
    "sk-",
    "sk_",
    "rk_",
    "csk-",
    "gsk_",
    "pcsk_",
    "xai-",
    "pplx-",
    "nvapi-",
    "tvly-",
    "fc-",
    "r8_",
    "hf_",
    "bk_",
    "CG-",
    "ghp_",
    "gho_",
    "ghu_",
    "ghs_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "glrt-",
    "gldt-",
    "glcbt-",
    "glptt-",
    "gloas-",
    "npm_",
    "pypi-",
    "dckr_",
    "dop_",
    "whsec_",
    "shpat_",
    "sbp_",
    "sb_secret_",
    "ntn_",
    "lin_api_",
    "re_",
    "SG.",
    "xoxb-",
    "xoxp-",
    "xoxa-",
    "xoxr-",
    "xoxs-",
    "xoxe",
    "xapp-",
    "ya29.",
    "GOCSPX-",
];
/// Addresses whose path is the secret.
const SECRET_PATHS: [&str; 5] = [
    "hooks.slack.com/",
    "discord.com/api/webhooks/",
    "discordapp.com/api/webhooks/",
    "alchemy.com/v2/",
    "infura.io/v3/",
];
/// A wallet's key has the form of a public hash. One of these words just before it tells that it is public.
const PUBLIC_HASHES: [&str; 9] = ["tx", "hash", "transaction", "block", "pool", "market", "condition", "proposal", "/"];
/// What stands where a password would.
const STATES: [&str; 16] = [
    "not",
    "none",
    "null",
    "unset",
    "missing",
    "absent",
    "empty",
    "required",
    "invalid",
    "expired",
    "wrong",
    "incorrect",
    "present",
    "true",
    "false",
    "string",
];
const PASSWORDS: [&str; 6] = ["password", "passwd", "passphrase", "mnemonic", "_pass", "_pwd"];
/// Also everyday words: a coin is a token, and a cache has a key.
const KEYS: [&str; 6] = ["key", "token", "secret", "credential", "credentials", "sig"];
const QUALIFIERS: [&str; 9] = ["api", "access", "account", "private", "secret", "auth", "client", "bot", "refresh"];

static OWN: OnceLock<Vec<String>> = OnceLock::new();

/// From now on, the values of the secret ones among this process's variables go too, whatever their form.
pub fn learn(variables: impl Iterator<Item = (String, String)>) {
    const TELLING: [&str; 6] = ["KEY", "TOKEN", "SECRET", "PASSWORD", "PASS", "CREDENTIALS"];
    let is_secret = |(name, value): &(String, String)| {
        let is_named = TELLING.iter().any(|word| name.rsplit('_').next() == Some(word)) || name.contains("WEBHOOK");
        // A word such as `postgres` or a file's path would vanish from every sentence that has it.
        let is_plain = value.starts_with('/') || value.bytes().all(|byte| byte.is_ascii_alphabetic());
        let is_hinted = || names::hint(name).is_some() && !is_plain && is_generated(value) && !is_on_chain(value);
        is_named && value.len() >= 8 && (!is_plain || is_random(value)) || is_hinted()
    };
    OWN.get_or_init(|| variables.filter(is_secret).map(|(_, value)| value).collect());
}

pub fn redact(text: &str) -> Cow<'_, str> {
    redact_part(text, 0..text.len())
}

/// `text[part]` without what is a secret in the whole, for a cut that may go through a key or lose its name.
pub fn redact_part(text: &str, part: Range<usize>) -> Cow<'_, str> {
    let from = text.floor_char_boundary(part.start.saturating_sub(REACH));
    let around = &text[from..text.ceil_char_boundary(part.end + REACH)];
    let (mut cleared, mut at) = (String::new(), part.start);
    for secret in secrets(around) {
        let (start, end) = (from + secret.start, (from + secret.end).min(part.end));
        if end <= at || start >= part.end {
            continue;
        }
        if start >= at || cleared.is_empty() {
            cleared += &text[at..start.max(at)];
            cleared += MARK;
        }
        at = end;
    }
    if cleared.is_empty() { text[part].into() } else { (cleared + &text[at..part.end]).into() }
}

/// JSON text with each of its strings cleared.
pub fn redact_json(json: &str) -> Cow<'_, str> {
    let (bytes, mut cleared, mut copied, mut at) = (json.as_bytes(), String::new(), 0, 0);
    while let Some(start) = memchr::memchr(b'"', &bytes[at..]).map(|offset| at + offset) {
        at = start + 1;
        while let Some(offset) = bytes.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
            at += offset + 1;
            if bytes[at - 1] == b'"' {
                break;
            }
            at += 1;
        }
        let Some(literal) = json.get(start..at) else { break };
        let decoded = literal.contains('\\').then(|| serde_json::from_str::<String>(literal).ok()).flatten();
        if let Cow::Owned(text) = redact(decoded.as_deref().unwrap_or_else(|| literal.trim_matches('"'))) {
            cleared += &json[copied..start];
            cleared += &serde_json::Value::from(text).to_string();
            copied = at;
        }
    }
    if cleared.is_empty() { json.into() } else { (cleared + &json[copied..]).into() }
}

/// In the order of their starts. They may overlap.
fn secrets(text: &str) -> Vec<Range<usize>> {
    let own = OWN.get().into_iter().flatten().filter(|value| text.contains(value.as_str()));
    let own = own.flat_map(|value| text.match_indices(value.as_str()).map(|(at, value)| at..at + value.len()));
    let (bytes, mut found, mut at) = (text.as_bytes(), own.collect::<Vec<_>>(), 0);
    let mut address_end = 0;
    while at < bytes.len() {
        if !bytes[at].is_ascii_alphanumeric() {
            at += escape_length(&bytes[at..]);
            continue;
        }
        let word = at..at + span(&text[at..], |byte| byte.is_ascii_alphanumeric());
        if at >= address_end {
            address_end = links::search(text, &word, &mut found).unwrap_or(address_end);
        }
        let (before, rest) = (&text[..at], within_reach(text, at));
        let secret = (key_block(text, at))
            .or_else(|| by_form(before, rest).map(|length| at..at + length))
            .or_else(|| by_context(&text[..word.end], &text[word.clone()], within_reach(text, word.end)));
        at = word.end;
        if let Some(mut secret) = secret {
            if secret.end >= word.start + REACH {
                secret.end += span(&text[secret.end..], is_in_value);
            }
            at = at.max(secret.end);
            found.push(secret);
        }
    }
    found.sort_by_key(|secret| secret.start);
    found
}

/// `\n` in printed JSON, `%20` in an address and a terminal's colour end in a letter or digit, and still end a word.
fn escape_length(bytes: &[u8]) -> usize {
    match bytes {
        [b'\\', b'n' | b'r' | b't', ..] => 2,
        [b'%', b'2' | b'3', low, ..] if low.is_ascii_hexdigit() => 3,
        [0x1b, b'[', rest @ ..] => rest.iter().take(16).position(|byte| *byte == b'm').map_or(1, |at| at + 3),
        _ => 1,
    }
}

fn within_reach(text: &str, from: usize) -> &str {
    &text[from..text.ceil_char_boundary(from + REACH)]
}

/// How many bytes at the start are ASCII and wanted.
fn span(text: &str, wanted: impl Fn(u8) -> bool) -> usize {
    text.bytes().position(|byte| !(byte.is_ascii() && wanted(byte))).unwrap_or(text.len())
}

fn is_in_key(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

fn is_in_value(byte: u8) -> bool {
    byte.is_ascii_graphic() && !b"\"'`,;&<>|\\".contains(&byte)
}

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}

fn ends_in(text: &str, ending: &str) -> bool {
    text.len().checked_sub(ending.len()).is_some_and(|at| text.as_bytes()[at..].eq_ignore_ascii_case(ending.as_bytes()))
}

/// Whether a part of it is longer than a word, or turns between digits and cases more often than a name does.
fn is_random(text: &str) -> bool {
    let turns = |pair: &&[u8]| {
        pair[0].is_ascii_digit() != pair[1].is_ascii_digit()
            || pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()
    };
    let is_random = |part: &str| part.len() >= 16 || part.as_bytes().windows(2).filter(turns).count() >= 4;
    text.split(|c: char| !c.is_ascii_alphanumeric()).any(is_random)
}

/// Stricter: no title, date, number or name in camel case passes.
fn is_generated(text: &str) -> bool {
    let is_turn = |pair: &&[u8]| {
        pair[0].is_ascii_digit() != pair[1].is_ascii_digit()
            || pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()
    };
    let parts = || text.split(|c: char| !c.is_ascii_alphanumeric());
    let turns = || parts().map(|part| part.as_bytes().windows(2).filter(is_turn).count()).sum::<usize>();
    let spacing = if text.bytes().any(|byte| byte.is_ascii_digit()) { 5 } else { 4 };
    let is_long_hex = text.len() >= 24 && is_hex(text) && !text.bytes().all(|byte| byte.is_ascii_digit());
    is_long_hex || is_uuid(text) || parts().any(|part| part.len() >= 12) && turns() * spacing >= text.len()
}

fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && text.split('-').all(is_hex)
}

/// An address or a transaction, on Ethereum or Solana.
fn is_on_chain(text: &str) -> bool {
    text.strip_prefix("0x").is_some_and(is_hex) || matches!(text.len(), 43 | 44 | 87 | 88) && is_base58(text)
}

fn is_base58(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() && !b"0OIl".contains(&byte))
}

/// A private key in PEM form, whose `BEGIN` is at `at`. It may have lost its end to a cut.
fn key_block(text: &str, at: usize) -> Option<Range<usize>> {
    text[at..].starts_with("BEGIN ").then_some(())?;
    let (start, (title, _)) = (text[..at].strip_suffix("-----")?.len(), within_reach(text, at).split_once("-----")?);
    title.contains("PRIVATE KEY").then_some(())?;
    let body = at + title.len() + "-----".len();
    let rest = &text[body..text.ceil_char_boundary(body + LONGEST_KEY_BLOCK)];
    let whole =
        rest.split_once("-----END ").and_then(|(key, end)| Some(rest.len().min(key.len() + 14 + end.find("-----")?)));
    let torn = || {
        let body = span(rest, |byte| is_base64(byte) || byte.is_ascii_whitespace() || byte == b'\\');
        // It takes its last word whole, which may be another secret.
        let is_inside_a_word = rest[..body].ends_with(|c: char| c.is_ascii_alphanumeric());
        let tail = if is_inside_a_word {
            span(&rest[body..], |byte| byte.is_ascii_graphic() && !b"\"`<|".contains(&byte))
        } else {
            0
        };
        rest[..body + tail].trim_end().len()
    };
    Some(start..body + whole.unwrap_or_else(torn))
}

/// The length of a secret that `rest` starts with, and that its own form gives away.
fn by_form(before: &str, rest: &str) -> Option<usize> {
    const SHORTEST: usize = 16;
    rest.as_bytes().get(..SHORTEST)?.iter().all(u8::is_ascii_graphic).then_some(())?;
    let path = SECRET_PATHS.iter().find_map(|path| rest.strip_prefix(path));
    if let Some((path, length)) = path.map(|path| (path, span(path, |byte| is_in_key(byte) || byte == b'/'))) {
        return is_random(&path[..length])
            .then(|| rest.len() - path.len() + path[..length].trim_end_matches('.').len());
    }
    // Markdown may have escaped its underscores, and a dot at the end is the sentence's.
    let mut length = span(rest, is_in_key);
    while rest[length..].starts_with("\\_") {
        length += 1 + span(&rest[length + 1..], is_in_key);
    }
    let written = rest[..length].trim_end_matches('.');
    let key = if written.contains('\\') { Cow::Owned(written.replace('\\', "")) } else { Cow::Borrowed(written) };
    if key.len() >= SHORTEST && is_key(before, &key) {
        return Some(written.len());
    }
    telegram_token(rest).or_else(|| line_of_key_block(before, rest))
}

fn is_key(before: &str, key: &str) -> bool {
    let parts = || key.split('.').map(str::len);
    match key.as_bytes() {
        _ if PREFIXES.iter().filter_map(|prefix| key.strip_prefix(prefix)).any(is_random) => true,
        [b'A', b'K' | b'S', b'I', b'A', id @ ..] => {
            id.len() == 16 && id.iter().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
        }
        [b'A', b'I', b'z', b'a', id @ ..] => id.len() >= 30,
        // A signed token, and a Discord bot's.
        [b'e', b'y', b'J', ..] => parts().take(2).filter(|length| *length >= 10).count() == 2,
        [b'M' | b'N' | b'O', ..] => matches!(parts().collect::<Vec<_>>()[..], [24..=28, 6, 27..=64]),
        [b'0', b'x', digits @ ..] if digits.len() == 64 && digits.iter().all(u8::is_ascii_hexdigit) => {
            let words = before[before.floor_char_boundary(before.len().saturating_sub(20))..].to_lowercase();
            !PUBLIC_HASHES.iter().any(|word| words.contains(word))
        }
        _ => false,
    }
}

fn telegram_token(rest: &str) -> Option<usize> {
    let id = rest.strip_prefix("bot").unwrap_or(rest);
    let digits = Some(span(id, |byte| byte.is_ascii_digit())).filter(|digits| (8..=12).contains(digits))?;
    let key = id[digits..].strip_prefix(':')?;
    let length = span(key, |byte| is_in_key(byte) && byte != b'.');
    (length >= 30 && is_random(&key[..length])).then_some(rest.len() - key.len() + length)
}

/// A block may be quoted a line at a time, without its title. OpenSSL's lines have 64 characters, and OpenSSH's 70.
fn line_of_key_block(before: &str, rest: &str) -> Option<usize> {
    let line = &rest[..span(rest, is_base64)];
    let is_alone = before.chars().next_back().is_none_or(char::is_whitespace);
    let is_mixed =
        || [u8::is_ascii_uppercase, u8::is_ascii_lowercase].iter().all(|is| line.bytes().filter(is).count() > 12);
    (matches!(line.len(), 64 | 70) && is_alone && is_mixed()).then_some(line.len())
}

/// A secret that `word` gives away. The text up to its end is `head`, and `rest` follows.
fn by_context(head: &str, word: &str, rest: &str) -> Option<Range<usize>> {
    let is = |name: &str| word.eq_ignore_ascii_case(name);
    let line = || rest.split(['\n', '|', ';']).next().unwrap_or(rest);
    let up_to_end = |value: &str| 0..span(value, is_in_value);
    let (value, found) = if let Some(address) = rest.strip_prefix("://") {
        let (login, _) =
            address[..span(address, |byte| byte.is_ascii_graphic() && !b"/\"<>".contains(&byte))].rsplit_once('@')?;
        // A token may stand in the user's place.
        let user = login.split(':').next().unwrap_or(login);
        (address, if is_generated(user) { 0 } else { login.find(':')? + 1 }..login.len())
    } else if is("authorization") {
        names::authorization(rest)?
    } else if is("bearer") {
        let value = rest.strip_prefix(' ')?;
        (value, Some(up_to_end(value)).filter(|found| is_opaque(&value[found.clone()]))?)
    } else if is("cookie") {
        let value = rest.strip_prefix(": ").filter(|value| value[up_to_end(value)].contains('='))?;
        (value, 0..value.find(['\n', '"', '\'', '\\', '`', '<']).unwrap_or(value.len()))
    } else if is("curl") {
        let flag = [" -u", " --user"].iter().find_map(|flag| Some(line().find(flag)? + flag.len()))?;
        let login = rest[flag..].trim_start_matches([' ', '\\', '"', '\'']);
        (login, login[up_to_end(login)].find(':')? + 1..up_to_end(login).end)
    } else if is("mysql") {
        let value = &rest[line().find(" -p")? + 3..];
        (value, up_to_end(value))
    } else {
        [named_value(head, word, rest), names::value(head, rest)]
            .into_iter()
            .flatten()
            .max_by_key(|(_, it)| it.len())?
    };
    let start = head.len() + rest.len() - value.len();
    (!is_placeholder(&value[found.clone()])).then(|| start + found.start..start + found.end)
}

/// The text after a name such as `API_KEY`, and where the secret is in it. The surer the name, the less the value needs to look like one.
fn named_value<'a>(head: &str, word: &str, rest: &'a str) -> Option<(&'a str, Range<usize>)> {
    let is_password = PASSWORDS.iter().any(|name| ends_in(head, name));
    let noun = if is_password { word } else { KEYS.iter().find(|name| ends_in(word, name))? };
    let stem = &head[..head.len() - noun.len()];
    let is_variable = stem.ends_with('_') && word.bytes().all(|byte| byte.is_ascii_uppercase());
    let is_qualified = QUALIFIERS.iter().any(|name| ends_in(stem.trim_end_matches([' ', '_', '-', '\\']), name));
    let is_sure = is_password || is_variable || is_qualified || stem.ends_with("--");
    // As in `monkey`.
    (is_sure
        || !stem.ends_with(|c: char| c.is_ascii_lowercase())
        || !word.bytes().all(|byte| byte.is_ascii_lowercase()))
    .then_some(())?;

    let after_name = rest.trim_start_matches(['\\', '"', '\'', '`', '*', ' ', '\t']);
    let assigned = after_name.strip_prefix("=>").or_else(|| after_name.strip_prefix([':', '=']));
    let value = assigned.map(|value| value.trim_start_matches(['*', '`', ' ', '\t']));
    let Some(value) = value.or_else(|| rest.strip_prefix(' ').filter(|_| stem.ends_with("--"))) else {
        // In a sentence: `Incorrect API key provided: …`.
        rest.starts_with(' ').then_some(())?;
        let mut starts =
            rest.match_indices(' ').take(3).map(|(at, _)| at + 1).take_while(|at| !rest[..*at].contains('\n'));
        return starts.find_map(|at| {
            let value = rest[at..].trim_start_matches(['"', '\'', '`', '(']);
            let key = bare(value);
            (!key.contains('/') && looks_issued(key)).then_some((value, 0..key.len()))
        });
    };
    let quote = ["\\\"", "\"", "'"].into_iter().find(|quote| value.starts_with(quote));
    let inside = &value[quote.map_or(0, str::len)..];
    let closed = quote.and_then(|quote| inside.split('\n').next()?.split_once(quote)).map(|(words, _)| words);
    let is_phrase = ends_in(head, "mnemonic") && closed.is_none();
    let phrase = || inside[..span(inside, |byte| byte.is_ascii_lowercase() || byte == b' ')].trim_end();
    let words = closed.unwrap_or_else(|| if is_phrase { phrase() } else { bare(inside) });
    let is_stated =
        STATES.iter().any(|state| words.split(' ').next().is_some_and(|first| first.eq_ignore_ascii_case(state)));
    let is_secret = match () {
        () if is_stated || is_placeholder(words) || is_address(words) => false,
        () if is_password => words.len() >= 4,
        () if is_sure && (rest.starts_with('=') || closed.is_some() && !words.contains(' ')) => words.len() >= 6,
        () if is_sure => is_opaque(words),
        () => looks_issued(words) || rest.starts_with('=') && is_opaque(words) && is_random(words),
    };
    let start = value.len() - inside.len();
    is_secret.then_some((value, start..start + words.len()))
}

/// A value that no quotes enclose, without the punctuation of its sentence.
fn bare(text: &str) -> &str {
    text[..span(text, is_in_value)].trim_end_matches(['.', ')', ':', '*', '}'])
}

/// A variable, a gap to fill in, or what is hidden already.
fn is_placeholder(value: &str) -> bool {
    let is_variable = value.strip_prefix('$').is_some_and(|name| name.starts_with(['{', '(']) || !is_generated(name));
    value.is_empty()
        || is_variable
        || value.starts_with(['{', '[', '(', '<', '*', '%', '?', '\\'])
        || value.contains("secrets.")
}

/// No word and no number.
fn is_opaque(value: &str) -> bool {
    let has = |is: fn(&u8) -> bool| value.as_bytes().iter().any(is);
    value.len() >= 8 && (has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic) || is_random(value))
}

fn looks_issued(value: &str) -> bool {
    let is_one_word = !value.contains([' ', ':']) && value.bytes().any(|byte| byte.is_ascii_digit());
    let is_on_solana = matches!(value.len(), 43 | 44) && is_base58(value);
    value.len() >= 20 && is_one_word && is_random(value) && !is_address(value) && !is_on_solana
}

/// A coin's, which is public.
fn is_address(value: &str) -> bool {
    value.len() == 42 && value.starts_with("0x")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const BODY: &str = "A1b2A1b2A1b2A1b2A1b2A1b2A1b2A1b2A1b2";

    #[test]
    fn secrets_go_and_their_surroundings_stay() {
        let (hex, line) = ("9f8e7d6c".repeat(8), "MIIEvQIBADANBgkq".repeat(4));
        let cases = [
            (format!("use sk-ant-api03-{BODY} here"), "use [redacted] here"),
            (format!(r"one\nghp_{BODY} \u{{1b}}ghs\_{BODY}"), r"one\n[redacted] \u{1b}[redacted]"),
            (format!("\u{1b}[2mghp_{BODY} a%20ghp_{BODY}"), "\u{1b}[2m[redacted] a%20[redacted]"),
            (format!("Pushed with ghs_12_{BODY}.a-{BODY}.{BODY}-_b. Done"), "Pushed with [redacted]. Done"),
            (format!("glpat-{BODY}.01.{BODY} xoxe.xoxp-1-{BODY}"), "[redacted] [redacted]"),
            (format!("eyJ{BODY}.{}.{BODY} ok", BODY.repeat(30)), "[redacted] ok"),
            (format!("SG.{BODY}.{BODY} M{}.Gh1jK2.{BODY}", &BODY[..24]), "[redacted] [redacted]"),
            (format!("AKIA{} AIza{BODY} sk-{}…", "A1B2".repeat(4), &BODY[..14]), "[redacted] [redacted] [redacted]…"),
            (format!("-----BEGIN RSA PRIVATE KEY-----\n{BODY}\n-----END RSA PRIVATE KEY-----\nok"), "[redacted]\nok"),
            (format!("-----BEGIN PRIVATE KEY-----\n{BODY}\n- ok"), "[redacted]\n- ok"),
            (format!("  {line}\n"), "  [redacted]\n"),
            (format!("signed with 0x{hex}"), "signed with [redacted]"),
            (format!("https://t.example/bot123456789:{}/send", &BODY[1..]), "https://t.example/[redacted]/send"),
            ("postgres://app:p@ss-word@db/main".to_owned(), "postgres://app:[redacted]@db/main"),
            (format!("Authorization: Bearer {BODY}"), "Authorization: Bearer [redacted]"),
            ("Authorization: Basic YWRhOmh1bnRlcjI=".to_owned(), "Authorization: Basic [redacted]"),
            (r#"{"db_password": "two words", "a": 1}"#.to_owned(), r#"{"db_password": "[redacted]", "a": 1}"#),
            (format!("export AWS_SECRET_ACCESS_KEY={BODY} && go"), "export AWS_SECRET_ACCESS_KEY=[redacted] && go"),
            (format!("- **NEYNAR_KEY:** `{}`.", &hex[..12]), "- **NEYNAR_KEY:** `[redacted]`."),
            (format!("GET /v1?key={}&q=a gave 401", &hex[..32]), "GET /v1?key=[redacted]&q=a gave 401"),
            (format!("Incorrect API key provided: {}.", &hex[..32]), "Incorrect API key provided: [redacted]."),
            ("run --password hunter22 now".to_owned(), "run --password [redacted] now"),
            ("curl -s -u admin:hunter22 host".to_owned(), "curl -s -u admin:[redacted] host"),
            ("mysql -uroot -pHunter22 main".to_owned(), "mysql -uroot -p[redacted] main"),
            (format!("-H 'Cookie: id={BODY}; a=b' host"), "-H 'Cookie: [redacted]' host"),
            (format!("AccountKey={BODY}==;Suffix=a"), "AccountKey=[redacted];Suffix=a"),
            (format!("https://hooks.slack.com/services/T0/B0/{BODY}"), "https://[redacted]"),
        ];
        for (text, expected) in cases {
            assert_eq!(redact(&text), expected);
            assert_eq!(redact(expected), expected, "a second pass changes nothing");
        }
    }

    #[test]
    fn ordinary_text_is_left_alone() {
        let hash = "9f8e7d6c".repeat(8);
        for text in [
            "task-runner-with-a-very-long-name used input_tokens: 123456 at https://example.org:8080/a",
            "commit 0123456789abcdef0123456789abcdef01234567, key: demote/reg-monitor",
            "token: $AEON, Token: MIROSHARK, API_KEY: not set, XAI_API_KEY=missing, password: required",
            "token: ${{ secrets.FLEET_TOKEN }} and curl -u $USER:$PASS, Bearer token",
            "https://news.example/xai-announces-grok-4-and-more-in-2026 npm_package_version_check",
            "Key finding: token-report-2026-05-01.md has the secret sauce",
            &format!("token: 0x{}, tx 0x{hash}", &hash[..40]),
        ] {
            assert_eq!(redact(text), text);
        }
    }

    #[test]
    fn a_part_is_cleared_as_the_whole_would_be() {
        let text = format!("API_KEY: {BODY} failed");
        assert_eq!(redact_part(&text, 20..text.len()), "[redacted] failed");
        assert_eq!(redact_part(&text, 4..12), "KEY: [redacted]");
        assert_eq!(redact_part(&text, 0..3), "API");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(2026), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_key_goes_from_any_text_and_json_stays_json(
            around in r#"(API_KEY|password|token|curl -u|mysql -p|Cookie|://|-----|BEGIN PRIVATE KEY|END |[:=@"'\\ \né]){0,12}"#,
        ) {
            let text = format!("{around} ghp_{BODY} {around}");
            let json = serde_json::json!({ "a": [text, 1] }).to_string();
            let cleared: serde_json::Value = serde_json::from_str(&redact_json(&json)).unwrap();
            prop_assert_eq!(cleared["a"][0].as_str().unwrap(), redact(&text));
            prop_assert!(!redact(&text).contains(BODY));
        }
    }
}
