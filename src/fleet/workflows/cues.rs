//! What a workflow's name and commands say of its work, and of where that goes.

use std::sync::LazyLock;

use regex::Regex;

use super::messages::{templates, templates_of_input, values};
use super::profile::is_model_maker;
use super::program::Program;
use super::words::{LISTS, Words, any_of, has_part};
use crate::fleet::template::GAP;
use crate::fleet::watchdog::is_watchdog;
use crate::fleet::{Signature, Template, Work};
use crate::formats::text::pattern;
use crate::settings::Globs;

const DEFAULT_BRANCHES: [&str; 3] = ["main", "master", "HEAD"];

static COMMIT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?-u:\bgit\b)[^\n|&;]*?[ "']commit[ "'\n]|git\( *\[?["']commit["']|\.commit\( *f?["'`]"#)
});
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
static SENDING: LazyLock<Regex> = LazyLock::new(|| any_of("sending patterns"));
static SITE: LazyLock<Regex> = LazyLock::new(|| any_of("site patterns"));
static WRITING: LazyLock<Regex> = LazyLock::new(|| any_of("writing patterns"));
static REWRITING: LazyLock<Regex> = LazyLock::new(|| any_of("rewriting patterns"));
static OTHER_REPOSITORY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?m-u)\bgit["', ]+(?:clone|init|remote)\b|^repository="#));
static BRANCH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"(?m-u)\bgit["', ]+(?:(?:checkout|switch)(?:["', ]+-[bBcCfq])*["', ]+([\w$][!#-&*+\--:=?-{}]*)"#,
        r#"|push(?:["', ]+-[\w=-]+)*["', ]+(?:origin|upstream|[$h][!-~]*[/}])["', ]+\+?([A-Za-z$][!#-&*+\--:=?-{}]*))"#,
        r#"|^(?:ref|(?:\w+_)?branch)="([!#-~]+)"#,
    ))
});

/// What, beside its name, tells a job's work.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Doing {
    /// A model decides what is done, or writes what is delivered.
    Agent,
    Committing,
    /// It opens issues, or it calls a model.
    Telling,
    Other,
}

impl Doing {
    pub fn of(program: &Program, signature: &Signature, uses_model: bool) -> Self {
        match signature {
            _ if !program.agents.is_empty() || program.agent_actions().next().is_some() => Self::Agent,
            _ if uses_model && (signature.commits || signature.opens_issues) => Self::Agent,
            Signature { commits: true, .. } => Self::Committing,
            _ if uses_model || !signature.item_titles.is_empty() => Self::Telling,
            _ => Self::Other,
        }
    }
}

/// `name` is the job's name with its title.
pub fn work(name: &str, doing: Doing) -> Work {
    let words = Words::of(name);
    match doing {
        _ if words.has("smoke") => Work::Automation,
        _ if words.has("publication") => Work::Content,
        _ if words.has("watchdog") || is_watchdog(name, "") => Work::Watchdog,
        Doing::Agent => Work::Content,
        Doing::Committing if words.has("gathering") => Work::Content,
        _ if words.has("automation") => Work::Automation,
        Doing::Other if !words.has("content") => Work::Automation,
        _ => Work::Content,
    }
}

/// Whether its name says that it may have nothing to commit for months.
pub fn waits_for_change(name: &str) -> bool {
    Words::of(name).has("waiting")
}

pub fn signature(program: &Program) -> Signature {
    let text = program.text.as_str();
    let has_unknown_secret = program.secrets().any(|secret| !is_for_reading(secret));
    let (unnamed, named): (Vec<&str>, Vec<&str>) = branches(text).partition(|branch| branch.contains(['$', '{']));
    let mut signature = Signature {
        subjects: SUBJECT.find_iter(text).flat_map(|found| templates(&text[found.end()..], text)).collect(),
        authors: authors(text),
        staged: staged(text),
        commits: COMMIT.is_match(text),
        opens_pull_requests: PULL_REQUEST.is_match(text),
        opens_issues: ISSUE.is_match(text),
        sends: SENDING.is_match(text) || has_unknown_secret && WRITING.is_match(text),
        leaves_branch: REWRITING.is_match(text) || named.iter().any(|branch| !DEFAULT_BRANCHES.contains(branch)),
        has_unknown_steps: has_unknown_secret || !unnamed.is_empty() || OTHER_REPOSITORY.is_match(text),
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
        let mut committing =
            LISTS.get("committing actions").lines().map(|line| line.split_once(' ').unwrap_or((line, "")));
        if let Some((_, default)) = committing.find(|(name, _)| action.contains(name)) {
            let subjects = given(&["commit_message", "commit-message", "message"]);
            signature.subjects.extend(subjects.unwrap_or_else(|| Template::new(default).into_iter().collect()));
            signature.subjects.extend(titles.clone());
            signature.item_titles.extend(titles);
            signature.commits = true;
            signature.opens_pull_requests |= action.contains("pull-request");
        } else if action.contains("issue") || action.contains("discussion") {
            signature.item_titles.extend(titles);
            signature.opens_issues = true;
        } else if !has_part(action, "preparing actions") {
            signature.has_unknown_steps = true;
            let secrets = inputs.values().filter_map(|value| value.split_once("secrets."));
            signature.sends |= secrets
                .map(|(_, name)| name)
                .any(|name| !is_for_reading(name) && !SITE.is_match(&format!("secrets.{name}")));
        }
    }
    signature.delivers_elsewhere = signature.sends || SITE.is_match(text);
    signature.has_unknown_steps |= signature.leaves_branch;
    program.agents.iter().for_each(|agent| agent.add_to(&mut signature));
    signature
}

/// Whether a secret is for a model, a search or the repository itself. Any other may open a way to deliver.
fn is_for_reading(secret: &str) -> bool {
    is_model_maker(secret) || Words::of(secret).has("reading secrets")
}

/// Those that it checks out or pushes to.
fn branches(text: &str) -> impl Iterator<Item = &str> {
    let given = BRANCH.captures_iter(text).filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str()));
    // `git checkout` also restores files.
    given.filter(|name| !name.contains('.') && !name.ends_with('/')).filter_map(|name| name.rsplit([':', '/']).next())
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
            ("morning-digest", Doing::Other, Work::Content),
            ("prices", Doing::Committing, Work::Content),
            ("Nightly scrape", Doing::Committing, Work::Content),
            ("tenders", Doing::Telling, Work::Content),
            ("test-improver", Doing::Agent, Work::Content),
            ("e2e", Doing::Telling, Work::Automation),
            ("Site Health", Doing::Agent, Work::Watchdog),
            ("security-news", Doing::Agent, Work::Content),
            ("Build the digest", Doing::Committing, Work::Content),
            ("link_check", Doing::Other, Work::Watchdog),
            ("smoke-agent", Doing::Agent, Work::Automation),
            ("nightly Test report", Doing::Committing, Work::Automation),
            ("latest", Doing::Other, Work::Automation),
        ];
        for (name, doing, expected) in cases {
            assert_eq!(work(name, doing), expected, "{name}");
        }
    }

    #[test]
    fn branches_are_read_from_pushes_checkouts_and_inputs() {
        let cases = [
            ("git push", ""),
            ("git push origin || true", ""),
            ("git push origin 2>&1", ""),
            ("git push -u origin main && echo done", "main"),
            ("git push --force origin HEAD:refs/heads/data", "data"),
            ("run(['git', 'push', 'origin', 'archive'])", "archive"),
            ("git push origin \"$BRANCH\"", "$BRANCH"),
            ("git checkout -B results; git checkout data.json; git checkout -- docs", "results"),
            ("ref=\"develop\"", "develop"),
        ];
        for (text, expected) in cases {
            assert_eq!(branches(text).collect::<String>(), expected, "{text}");
        }
    }
}
