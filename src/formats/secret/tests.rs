use proptest::prelude::*;

use super::*;

const BODY: &str = "A1b2A1b2A1b2A1b2A1b2A1b2A1b2A1b2A1b2";

#[test]
fn prose_between_two_mentions_of_a_key_block_stays() {
    let prose = "The spot rate fell to $1,975. ".repeat(40);
    let text =
        format!("It starts with `-----BEGIN PRIVATE KEY-----`. {prose}It ends with `-----END PRIVATE KEY-----`.");
    assert!(redact(&text).contains(&prose));
    let key = format!("> {BODY}\n").repeat(40);
    assert_eq!(redact(&format!("-----BEGIN PRIVATE KEY-----\n{key}> -----END PRIVATE KEY----- ok")), "[redacted] ok");
}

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
    let cleared = |part: Range<usize>| Secrets::around(&text, part.clone()).cleared(part);
    assert_eq!(cleared(20..text.len()), "[redacted] failed");
    assert_eq!(cleared(4..12), "KEY: [redacted]");
    assert_eq!(cleared(0..3), "API");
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

/// In braces, these stand for values of their forms.
const VALUES: [(&str, &str); 4] = [
    ("{KEY}", "Tn4Wq81XbKe5Ru7Zc2Mh9Ls3Dv6Fy0Pa"),
    ("{HEX}", "4be07c19d2a85f36e1904c7ab3d8f025"),
    ("{SHA}", "4be07c19d2a85f36e1904c7ab3d8f0256a1c93e7"),
    ("{UUID}", "4be07c19-d2a8-4f36-a190-4c7ab3d8f025"),
];

fn filled(text: &str, hidden: bool) -> String {
    VALUES.iter().fold(text.to_owned(), |text, (gap, value)| text.replace(gap, if hidden { MARK } else { value }))
}

#[test]
fn a_name_or_an_address_gives_a_secret_away() {
    for text in [
        "GEMINI_API_KEY_2={KEY} failed",
        "GH_PAT={SHA} SECRET_KEY_BASE={HEX} pwd={KEY} TOKEN2={KEY}",
        r#"{"openAiKeyBackup": "{KEY}", "x-auth": "{UUID}"}"#,
        "Authorization: {KEY} got 401",
        "Authorization: Bot {KEY}, {'Authorization': 'Key {HEX}'}",
        "https://{SHA}@github.com/a/b.git and https://{KEY}@example.org",
        "https://example.org/data?appid={HEX}&q=1&auth={KEY}&X-Amz-Signature={SHA}&code={KEY}.",
        "https://a.webhook.office.com/webhookb2/{UUID}@{UUID}/IncomingWebhook/{HEX}/{UUID}",
        "https://open.feishu.cn/open-apis/bot/v2/hook/{UUID} failed",
        "Max retries exceeded with url: /open-apis/bot/v2/hook/{UUID} (Caused by",
        "https://sctapi.ftqq.com/{KEY}.send",
        "wss://calm-sea.quiknode.pro/{SHA}/ and rpc.example.org/eth/{HEX}",
    ] {
        assert_eq!(redact(&filled(text, false)), filled(text, true));
        assert_eq!(redact(&filled(text, true)), filled(text, true), "a second pass changes nothing");
    }
    for (text, expected) in [
        ("API_KEYS={KEY},{HEX}, DB_PASSWORD_PROD=hunter22", "API_KEYS=[redacted], DB_PASSWORD_PROD=[redacted]"),
        ("https://{SHA}:x-oauth-basic@github.com/a", "https://[redacted]@github.com/a"),
        ("password=${KEY} or pwd=$DB_PASSWORD_2", "password=[redacted] or pwd=$DB_PASSWORD_2"),
        ("Authorization: Basic dXNlcjpwYXNz", "Authorization: Basic [redacted]"),
    ] {
        assert_eq!(redact(&filled(text, false)), expected);
    }
}

#[test]
fn public_ids_and_links_stay() {
    for text in [
        "https://github.com/a/webhook/commit/{SHA} https://raw.githubusercontent.com/a/api/{SHA}/b.md",
        "https://api.github.com/repos/a/b/commits/{SHA}?since={SHA} https://api.github.com/gists/{HEX}",
        "https://gist.github.com/a/{HEX} https://www.notion.so/{HEX} https://www.ft.com/content/{UUID}",
        "https://docs.google.com/document/d/{KEY}/edit https://www.youtube.com/playlist?list={KEY}&si={KEY}",
        "https://news.google.com/rss/articles/{KEY}{KEY}?oc=5 https://example.org/about-webhooks/{HEX}",
        "https://x.com/a/status/2012345678901234567 https://api.x.com/2/tweets?max=20123456789012345678",
        "https://api.example.org/base/0x{SHA}?of=0x{SHA} https://basescan.org/tx/0x{HEX}{HEX}",
        "ssh://git@github.com/a/b https://deploy2026@example.org",
        "TOKEN_ADDRESS=0x{SHA} token_id={HEX} cache-key-linux={SHA} KEY_FILE=keys/2026a.pem PWD=/home/a1/work2",
        "token-report: 2026-05-01T10:00:00Z, max_tokens_out=12345678, token_pair: WETH-USDC-v3-500",
        "Authorization: required for this call. Authorization failed twice",
    ] {
        assert_eq!(redact(&filled(text, false)), filled(text, false));
    }
}
