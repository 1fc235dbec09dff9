//! What a workflow's name and commands say of its work, and of where that goes.

use std::sync::LazyLock;

use regex::Regex;

use super::messages::{templates, templates_of_input, values};
use super::program::Program;
use crate::fleet::template::GAP;
use crate::fleet::watchdog::is_watchdog;
use crate::fleet::{Signature, Template, Work};
use crate::formats::text::{pattern, slug};
use crate::settings::Globs;

/// Beside those that any fleet's watchdogs have.
const WATCHDOG_WORDS: &str = "cve link-check link-checker check-links link-rot broken-links dead-links drift red-team";
/// These outweigh the rest, as in `security-news` and `Build the digest`.
const PUBLICATION_WORDS: &str = "digest news newsletter briefing";
/// These are tests, even where an agent runs them.
const SMOKE_WORDS: &str = "smoke canary";
const AUTOMATION_WORDS: &str = "test tests testing ci e2e fuzz lint build nightly release prerelease deploy docker \
    cleanup clean prune purge stale lock benchmark benchmarks performance backup keepalive keep-alive token codeql \
    scorecard scorecards audit dependency dependencies deps renovate dependabot bump upgrade upstream mirror pre-commit";
const CONTENT_WORDS: &str = "digests report reports brief radar monitor tracker feed \
    feeds rss summary scrape scraper crawl crawler papers trending blog post posts research agent roundup recap";

const READING_WORDS: &str = "github gh pat llm ai model claude xai search brave serp serpapi tavily exa firecrawl \
    news newsapi";

/// Actions that commit: a part of the name, and the subject if none is given.
const COMMITTING_ACTIONS: [(&str, &str); 5] = [
    ("git-auto-commit", "Apply automatic changes"),
    ("add-and-commit", "Commit from GitHub Actions"),
    ("create-pull-request", "[create-pull-request] automated change"),
    ("commit", ""),
    ("github-push", ""),
];
/// Those that only prepare a run. Any other may deliver somewhere.
const PREPARING_ACTIONS: [&str; 8] =
    ["checkout", "setup", "cache", "install", "toolchain", "download-artifact", "harden-runner", "github-app-token"];

static MODEL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i-u)anthropic|openai|openrouter|gemini|deepseek|groq|mistral|ollama|dashscope|perplexity|bedrock",
        r"|claude[-_]code|codex|\bllm_|models\.github\.ai|ai-inference|@github/copilot",
    ))
});
static COMMIT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?-u:\bgit\b)[^\n|&;]*?[ "']commit[ "'\n]|\.commit\( *f?["'`]"#));
static SUBJECT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?-u)\bcommit\b[\w\s"',=-]{0,80}?[\s"'](?:-[aqs]*m|--message)(?:["']\s*,|=)?|\bindex\.commit\(|\bgit\.commit\("#,
    )
});
static TITLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"(?-u:\b)(pr|issue)["', ]+create(?:.|,\n)*?[ "'](?:--title|-t )(?:["'] *,|=)?"#,
        r"|(?-u)\b(pulls|issues)\.create\(\{[\w\s:.,]*?\btitle\s*:",
    ))
});
static AUTHOR: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?i-u)\buser\.name(?:["']\s*,|=| )|(?:author|committer|user)[_-]name="#));
static STAGED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"git add ([^\n|&;>]+)|(?:file_pattern|add-paths)="([^"]+)"#));
static PULL_REQUEST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?-u)\bpr["', ]+create\b|pulls\.create|create_pull\b"#));
static ISSUE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"(?i-u)\b(?:issue|pr)["', ]+(?:comment|edit)\b|\bissue["', ]+create\b|issues\.(?:create|update)"#,
        r"|create[_-]?(?:an-)?(?:issue|discussion)",
    ))
});
static ELSEWHERE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i-u)webhook|smtp|sendmail|send_?e?mail|(?:secrets|vars)\.\w*(?:mail|slack|discord|telegram|tg_|chat|teams",
        r"|feishu|lark|wechat|wecom|dingtalk|bark|ntfy|push|resend|sendgrid|twilio|twitter|mastodon|bsky|bluesky|notion",
        r"|supabase|database|db_|mongo|redis|firebase|bucket|s3_|ftp|ssh|deploy|vercel|netlify|cloudflare|wordpress|hook)",
        r"|gh-pages|\bgh (?:release|gist)\b|\baws s3\b|(?m)^uses: [!-~]*(?:pages|slack|discord|telegram|mail|deploy)",
    ))
});
static SECRET: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)\bsecrets\.(\w+)"));
static OTHER_BRANCH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?m-u)\bgit (?:(?:checkout|switch) +(?:-[bBcC]|--orphan)|clone)\b|^(?:ref|branch|repository)="#)
});

/// `name` is the job's name with its title.
pub fn work(name: &str, uses_a_model: bool, commits: bool) -> Work {
    let name = format!("-{}-", slug(name));
    let says = |words: &str| words.split_whitespace().any(|word| name.contains(&format!("-{word}-")));
    if says(SMOKE_WORDS) {
        Work::Automation
    } else if says(PUBLICATION_WORDS) {
        Work::Content
    } else if says(WATCHDOG_WORDS) || is_watchdog(&name, "") {
        Work::Watchdog
    } else if uses_a_model || !says(AUTOMATION_WORDS) && (says(CONTENT_WORDS) || commits) {
        Work::Content
    } else {
        Work::Automation
    }
}

pub fn uses_a_model(program: &Program) -> bool {
    // A script may name a model's maker as its topic, so only the workflow's own variables and actions count.
    let is_setup = |line: &&str| line.starts_with("uses: ") || line.contains("secrets.") || line.contains(" install ");
    program.text.lines().filter(is_setup).any(|line| MODEL.is_match(line))
}

pub fn signature(program: &Program) -> Signature {
    let text = program.text.as_str();
    let mut signature = Signature {
        subjects: SUBJECT.find_iter(text).flat_map(|found| templates(&text[found.end()..], text)).collect(),
        authors: authors(text),
        staged: staged(text),
        commits: COMMIT.is_match(text),
        opens_pull_requests: PULL_REQUEST.is_match(text),
        opens_issues: ISSUE.is_match(text),
        delivers_elsewhere: ELSEWHERE.is_match(text),
        has_unknown_steps: OTHER_BRANCH.is_match(text)
            || SECRET.captures_iter(text).any(|found| !is_for_reading(&found[1])),
        ..Signature::default()
    };
    for found in TITLE.captures_iter(text) {
        let titles = templates(&text[found.get_match().end()..], text);
        if found.iter().skip(1).flatten().any(|kind| kind.as_str().starts_with('p')) {
            signature.subjects.extend(titles.clone());
        }
        signature.item_titles.extend(titles);
    }
    for (action, inputs) in &program.actions {
        let given = |names: &[&str]| -> Option<Vec<Template>> {
            let value = names.iter().find_map(|name| inputs.get(*name))?;
            Some(templates_of_input(value, text))
        };
        let titles = given(&["title"]).unwrap_or_default();
        if let Some((_, default)) = COMMITTING_ACTIONS.iter().find(|(name, _)| action.contains(name)) {
            let subjects = given(&["commit_message", "commit-message", "message"]);
            signature.subjects.extend(subjects.unwrap_or_else(|| Template::new(default).into_iter().collect()));
            signature.subjects.extend(titles.clone());
            signature.item_titles.extend(titles);
            signature.commits = true;
            signature.opens_pull_requests |= action.contains("pull-request");
        } else if action.contains("issue") || action.contains("discussion") {
            signature.item_titles.extend(titles);
            signature.opens_issues = true;
        } else {
            signature.has_unknown_steps |= !PREPARING_ACTIONS.iter().any(|name| action.contains(name));
        }
    }
    signature
}

/// Whether a secret is for a model, a search or the repository itself. Any other may open a way to deliver.
fn is_for_reading(secret: &str) -> bool {
    MODEL.is_match(secret) || slug(secret).split('-').any(|word| READING_WORDS.split_whitespace().any(|it| it == word))
}

fn authors(text: &str) -> Vec<String> {
    let names = AUTHOR.find_iter(text).flat_map(|found| values(&text[found.end()..], text));
    names.filter(|name| !name.is_empty() && !name.contains(GAP)).map(|name| name.to_lowercase()).collect()
}

fn staged(text: &str) -> Globs {
    let lists = STAGED.captures_iter(text).filter_map(|found| found.get(1).or(found.get(2)));
    let words = lists.flat_map(|list| list.as_str().split_whitespace()).map(|word| word.trim_matches(['"', '\'']));
    // From its first variable on, a path may be anything.
    let globs = words.map(|word| word.split_once(['$', '{']).map_or(word.to_owned(), |(start, _)| format!("{start}*")));
    let is_telling = |glob: &String| !glob.starts_with(['-', '*']) && glob.contains(char::is_alphabetic);
    let valid: Vec<String> = globs.filter(|glob| is_telling(glob) && Globs::new(&[glob]).is_ok()).collect();
    Globs::new(&valid).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_is_told_by_the_name_and_by_what_it_runs() {
        let cases = [
            ("morning-digest", false, false, Work::Content),
            ("prices", false, true, Work::Content),
            ("test-improver", true, false, Work::Content),
            ("Site Health", true, true, Work::Watchdog),
            ("security-news", true, true, Work::Content),
            ("Build the digest", false, true, Work::Content),
            ("link_check", false, false, Work::Watchdog),
            ("smoke-agent", true, false, Work::Automation),
            ("nightly Test report", false, true, Work::Automation),
            ("latest", false, false, Work::Automation),
        ];
        for (name, uses_a_model, commits, expected) in cases {
            assert_eq!(work(name, uses_a_model, commits), expected, "{name}");
        }
    }
}
