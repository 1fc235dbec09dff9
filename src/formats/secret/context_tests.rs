//! Names and addresses. `KEY`, `HEX`, `SHA` and `UUID` in braces stand for values of those forms.

use super::{MARK, redact};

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
