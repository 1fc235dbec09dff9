//! How we know our pull requests: by their branch's name and a comment in their body.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::change::{ProposalKey, ReviewState};
use crate::formats::date::Date;
use crate::formats::secret::redact;
use crate::formats::text::{pattern, shorten, split_lines};
use crate::services::github::Pull;

const BEGINNING: &str = "<!-- signal-verdict: rewritten from here -->";
const OPENING: &str = "<!-- signal-verdict ";
const CLOSING: &str = " -->";
/// GitHub's limit is 65,536. The rest is for the marker and what a person wrote around it.
const LONGEST_TEXT: usize = 50_000;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Marker {
    #[serde(rename = "job")]
    pub check: String,
    pub key: ProposalKey,
    pub since: Date,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub withdrawn: bool,
    /// Set until the reviewers have been asked, so that they are asked once even if a run is killed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reviewers_due: bool,
}

impl Marker {
    pub fn new(check: &str, key: ProposalKey, since: Date) -> Self {
        Self { check: check.to_owned(), key, since, withdrawn: false, reviewers_due: false }
    }

    pub fn of(pull: &Pull) -> Option<Self> {
        Body::parse(pull.body()).marker
    }

    pub fn comment(&self) -> String {
        format!("{OPENING}{}{CLOSING}", serde_json::json!(self).to_string().replace('>', "\\u003e"))
    }
}

pub fn state_of(pull: &Pull) -> ReviewState {
    match Marker::of(pull) {
        _ if pull.is_open() => ReviewState::Open,
        _ if pull.is_merged() => ReviewState::Merged,
        Some(marker) if marker.withdrawn => ReviewState::Withdrawn,
        _ => ReviewState::Declined,
    }
}

/// A pull request's body. What stands between our two comments is ours, and the rest is a person's.
#[derive(Debug, Default)]
pub struct Body {
    /// `None` where the first comment is missing, as in the bodies that version 0.2 wrote.
    pub above: Option<String>,
    pub ours: String,
    pub marker: Option<Marker>,
    pub theirs: String,
}

impl Body {
    pub fn parse(text: &str) -> Self {
        let lines: Vec<_> = text.lines().collect();
        let marker =
            |line: &str| serde_json::from_str(line.trim_end().strip_prefix(OPENING)?.strip_suffix(CLOSING)?).ok();
        let join = |lines: &[&str]| lines.join("\n").trim().to_owned();
        let Some((end, marker)) = lines.iter().enumerate().find_map(|(at, line)| Some((at, marker(line)?))) else {
            return Self { theirs: join(&lines), ..Self::default() };
        };
        let before = join(&lines[..end]);
        let (above, ours) = match before.split_once(BEGINNING) {
            Some((above, ours)) => (Some(above.trim().to_owned()), ours.trim().to_owned()),
            None => (None, before),
        };
        Self { above, ours, marker: Some(marker), theirs: join(&lines[end + 1..]) }
    }

    /// Too long a text is cut between lines, since half a code span would let its mentions out.
    pub fn with_ours(self, text: &str, marker: Marker) -> Self {
        let (text, mut length) = (redact(text), 0);
        let fits = |line: &&str| {
            length += line.chars().count() + 1;
            length <= LONGEST_TEXT
        };
        let kept = text.lines().take_while(fits).collect::<Vec<_>>().join("\n");
        let cut = if length > LONGEST_TEXT { "\n\n(Cut to fit GitHub's limit.)" } else { "" };
        let above = self.above.clone().unwrap_or_else(|| self.note_above(&kept, &marker.key));
        Self { above: Some(above), ours: format!("{}{cut}", kept.trim()), marker: Some(marker), ..self }
    }

    /// Without the first comment, our text starts at a line that opens as ours do.
    fn note_above(&self, new: &str, key: &ProposalKey) -> String {
        let job = format!("`{}`", key.0.rsplit('/').next().unwrap_or_default());
        let first = new.trim().lines().next().unwrap_or(&job);
        let openings = [first, &job, "No outward article has cited `", "This is what the runs of `"];
        let start = split_lines(&self.ours).find(|(_, line)| openings.iter().any(|opening| line.starts_with(opening)));
        self.ours[..start.map_or(0, |(at, _)| at)].trim().to_owned()
    }

    /// Links name the base commit, which moves every few minutes. The old ones still work.
    pub fn reads_like(&self, other: &Self) -> bool {
        static COMMIT: LazyLock<Regex> = LazyLock::new(|| pattern("/blob/[0-9a-f]{40}/"));
        self.marker == other.marker && COMMIT.split(&self.ours).eq(COMMIT.split(&other.ours))
    }

    pub fn render(&self) -> String {
        let marker = self.marker.as_ref().map(Marker::comment).unwrap_or_default();
        let above = self.above.as_ref().map(|above| format!("{above}\n\n{BEGINNING}\n\n")).unwrap_or_default();
        format!("{above}{}\n\n{marker}\n\n{}", self.ours, self.theirs).trim().to_owned()
    }
}

/// One line for a title or a commit, where code spans do not stop GitHub from mentioning people and closing issues.
pub fn inert_line(text: &str) -> String {
    static TRIGGER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)(\B@)(\w)|(#|\bGH-|/issues/|/pull/)(\d)"));
    TRIGGER.replace_all(&shorten(text, 200), "${1}${3}\u{200b}${2}${4}").into_owned()
}

/// `base` is given where it is not the default branch, so that a trial there leaves the real pull requests alone.
pub fn branch_folder(check: &str, base: Option<&str>) -> String {
    format!("bot/{check}{}/", base.map_or_else(String::new, |base| format!("-on-{}", branch_part(base))))
}

pub fn branch_name(check: &str, base: Option<&str>, key: &ProposalKey) -> String {
    branch_folder(check, base) + &key.0.split('/').map(branch_part).collect::<Vec<_>>().join("/")
}

/// The key that gave a branch this name within its folder.
pub fn key_of(name: &str) -> Option<ProposalKey> {
    let text = |part: &str| {
        url::form_urlencoded::parse(part.replace('+', "%").trim_end_matches('%').as_bytes())
            .map(|(text, _)| text)
            .collect::<String>()
    };
    let parts: Vec<_> = name.split('/').map(text).collect();
    parts.iter().map(|part| branch_part(part)).eq(name.split('/')).then(|| ProposalKey(parts.join("/")))
}

/// Valid in a branch's name, and different for different texts.
fn branch_part(text: &str) -> String {
    let spell = |byte: u8| match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'_' => char::from(byte).to_string(),
        _ => format!("+{byte:02x}"),
    };
    if text.is_empty() { "+".to_owned() } else { text.bytes().map(spell).collect() }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn titles_mention_no_one_and_close_nothing() {
        let line = inert_line("@ada fixes #12\nand GH-3 for a@b.c in C#");
        assert_eq!(line.replace('\u{200b}', "·"), "@·ada fixes #·12 and GH-·3 for a@b.c in C#");
    }

    #[test]
    fn a_long_body_is_cut_between_lines() {
        let marker = Marker::new("check", ProposalKey("key".to_owned()), Date::default());
        let body = Body::default().with_ours(&"`@ada`\n".repeat(10_000), marker).render();
        assert!(body.len() < 65_536 && body.contains("`@ada`\n\n(Cut to fit"));
    }

    #[test]
    fn a_note_above_our_text_stays_with_or_without_the_first_comment() {
        let marker = Marker::new("check", ProposalKey("slow/tides".to_owned()), Date::default());
        let current = Body::default().with_ours("Old words.", marker.clone()).render();
        for old in [current, format!("`tides`: old words.\n\n{}", marker.comment())] {
            let new = Body::parse(&format!("Ask first.\r\n\r\n{old}\n\nSeen.")).with_ours("New.", marker.clone());
            assert_eq!(new.render(), format!("Ask first.\n\n{BEGINNING}\n\nNew.\n\n{}\n\nSeen.", marker.comment()));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(2026), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_key_makes_a_branch_and_survives_any_text(
            key in "[a/.> é~-]{0,9}",
            text in r#"(<!-- signal-verdict |-->|[{}" \r\né]){0,12}"#,
        ) {
            let marker = Marker::new("check", ProposalKey(key), Date::default());
            let branch = format!("refs/heads/{}", branch_name("check", Some("v1.0/x"), &marker.key));
            prop_assert_eq!(key_of(branch.splitn(5, '/').last().unwrap()), Some(marker.key.clone()));
            prop_assert!(git2::Reference::is_valid_name(&branch));
            let body = Body::parse(&text).with_ours(&text, marker.clone()).render();
            prop_assert_eq!(Body::parse(&body.replace('\n', "\r\n")).marker, Some(marker));
        }
    }
}
