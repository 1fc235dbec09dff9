//! Taking secrets out of text before it is shown or sent.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::formats::text::pattern;
use crate::process::environment::variables;

pub const MARK: &str = "[redacted]";

/// Secrets that their own form gives away. A key block may have lost its end to a cut.
static BY_FORM: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z ]*-----|\z)",
        // Several issuers now put a signed token with dots after the prefix. A dot at the end is the sentence's.
        r"(?:sk|xai|pplx|gl(?:pat|rt|dt|cbt|ptt|oas))-[\w-]{20,}(?:\.[\w-]+)*",
        r"(?:gh[pousr]|github_pat)_[\w.-]{15,}[\w-]",
        r"(?:npm|hf|gsk|whsec|[sr]k_(?:live|test)|dop_v1|shpat|sbp|sb_secret|ntn|lin_api)_\w{16,}[\w-]*(?:\.[\w-]+)*",
        r"(?:xoxe\.)?(?:xox[a-z]|xapp|pypi|tvly)-[\w-]{16,}",
        r"(?:AKIA|ASIA)[A-Z0-9]{16}",
        r"(?:AIza|ya29\.|SG\.)[\w.-]{30,}",
        r"re_[A-Za-z0-9]{8}_[A-Za-z0-9]{20,}",
        r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*(?:\.[\w-]+)*",
        r"[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}",
        r"(?:bot)?[0-9]{8,12}:[\w-]{35}",
        r"(?:0x)[0-9a-fA-F]{64}",
        r"https://(?:hooks\.slack\.com|(?:\w+\.)?discord(?:app)?\.com/api/webhooks)/[\w/-]+",
    ];
    // In JSON that a tool printed, `\n` leaves no word boundary before the secret.
    pattern(&format!(r"(?P<before>^|\\[nrt]|[^A-Za-z0-9])(?:{})", forms.join("|").replace(r"\w", "[0-9A-Za-z_]")))
});

/// Secrets that the words before them give away.
static BY_CONTEXT: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    let name = "(?:secret|token|passw(?:or)?d|passphrase|credentials?|mnemonic|(?:api|access|account|private|secret|auth)[_-]?key|_key|_pass|_pwd)";
    let value = r#"(?:\\?"[^"\n]{4,}"|'[^'\n]{4,}'|[^\s"',;&]{6,})"#;
    [
        pattern(r"(?P<before>://[^\s:/@]*:)[^\s/]+(?P<after>@)"),
        pattern(r"(?i)(?P<before>authorization\W{1,6}(?:basic|token) |bearer )[A-Za-z0-9._~+/=-]{8,}"),
        pattern(r#"(?P<before>curl[^\n|;]* (?:-u|--user) ?\\?["']?[^\s:]+:|mysql[^\n|;]* -p)[^\s"'\\]+"#),
        pattern(r#"(?i)(?P<before>cookie: )[^\s="']+=[^\n"'\\]+"#),
        pattern(&format!(
            r#"(?i)(?P<before>{name}\\?["']?[ \t]*[:=][ \t]*|--(?:password|token|api-key|secret) ){value}"#
        )),
    ]
});

/// The values of this process's own secret variables, longest first, whatever their form.
static FROM_ENVIRONMENT: LazyLock<Vec<String>> = LazyLock::new(|| {
    const TELLING: [&str; 7] = ["KEY", "TOKEN", "SECRET", "PASSWORD", "PASS", "WEBHOOK", "CREDENTIALS"];
    let secret = |name: &str| name.split('_').any(|word| TELLING.contains(&word));
    let mut values: Vec<String> = variables().filter(|(name, _)| secret(name)).map(|(_, value)| value).collect();
    values.retain(|value| value.len() >= 8);
    values.sort_by_key(|value| std::cmp::Reverse(value.len()));
    values
});

pub fn redact(text: &str) -> String {
    let text = FROM_ENVIRONMENT.iter().fold(text.to_owned(), |text, secret| text.replace(secret, MARK));
    let marked = |found: &Captures<'_>| {
        let part = |name| found.name(name).map_or("", |part| part.as_str());
        format!("{}{MARK}{}", part("before"), part("after"))
    };
    std::iter::once(&*BY_FORM).chain(&*BY_CONTEXT).fold(text, |text, rule| rule.replace_all(&text, marked).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_go_and_their_surroundings_stay() {
        let body = "A1b2".repeat(9);
        let cases = [
            (format!("use sk-ant-api03-{body} here"), "use [redacted] here"),
            (format!(r"one\nghp_{body} ghs_{body}"), r"one\n[redacted] [redacted]"),
            (format!("Pushed with ghs_12_{body}.a-{body}.{body}-_b. Done"), "Pushed with [redacted]. Done"),
            (format!("glpat-{body}.01.{body} xoxe.xoxp-1-{body}"), "[redacted] [redacted]"),
            (format!("eyJ{body}.{body}.{body}.{body}.{body}"), "[redacted]"),
            (format!("SG.{body}.{body} M{}.Gh1jK2.{body}", &body[..24]), "[redacted] [redacted]"),
            (format!("-----BEGIN RSA PRIVATE KEY-----\n{body}\n-----END RSA PRIVATE KEY-----\nok"), "[redacted]\nok"),
            (format!("-----BEGIN PRIVATE KEY-----\n{body}"), "[redacted]"),
            ("postgres://app:p@ss-word@db/main".to_owned(), "postgres://app:[redacted]@db/main"),
            (format!("Authorization: Bearer {body}"), "Authorization: Bearer [redacted]"),
            (r#"{"db_password": "two words", "a": 1}"#.to_owned(), r#"{"db_password": [redacted], "a": 1}"#),
            (format!("export AWS_SECRET_ACCESS_KEY={body} && go"), "export AWS_SECRET_ACCESS_KEY=[redacted] && go"),
            ("curl -s -u admin:hunter22 host".to_owned(), "curl -s -u admin:[redacted] host"),
            ("mysql -uroot -pHunter22 main".to_owned(), "mysql -uroot -p[redacted] main"),
            (format!("-H 'Cookie: id={body}; a=b' host"), "-H 'Cookie: [redacted]' host"),
            (format!("AccountKey={body}==;Suffix=a"), "AccountKey=[redacted];Suffix=a"),
            (format!("https://hooks.slack.com/services/T0/B0/{body}"), "[redacted]"),
        ];
        for (text, expected) in cases {
            assert_eq!(redact(&text), expected);
            assert_eq!(redact(expected), expected, "a second pass changes nothing");
        }
    }

    #[test]
    fn ordinary_text_is_left_alone() {
        let text = "task-runner-with-a-very-long-name used input_tokens: 123456 at https://example.org:8080/a, \
                    commit 0123456789abcdef0123456789abcdef01234567";
        assert_eq!(redact(text), text);
    }
}
