use super::{RUN, run_under};
use crate::support::{Repo, Run, SETTINGS, STATE};
use crate::verdict::{ON_RIVERS, fleet};

const MIB: usize = 1 << 20;

fn capped(repo: &Repo) -> Run {
    run_under("ulimit -d 400000", repo, &[&RUN[..], &["--deliver=dry-run", "--format=json"]].concat())
}

/// `text`, filled to exactly `size` bytes with a comment between `open` and `close`.
fn padded(text: &str, (open, close): (&str, &str), size: usize) -> String {
    format!("{text}{open}{}{close}", "x".repeat(size - text.len() - open.len() - close.len()))
}

const HTML: (&str, &str) = ("\n<!-- ", " -->\n");

#[test]
#[ignore = "slow: see .ci/slow"]
fn an_article_or_log_is_read_up_to_8_mib_and_skipped_with_a_warning_past_it() {
    let with = |path, size| {
        let repo = fleet();
        repo.write(path, padded(ON_RIVERS, HTML, size));
        repo
    };
    let (article, log) = ("articles/essay-2026-03-27.md", "memory/logs/2026-03-27.md");
    let status = |run: Run| run.json()["trackers"][1]["status"].clone();
    assert_eq!(status(capped(&with(article, 8 * MIB)).ok()), "pass");
    let over = with(article, 8 * MIB + 1);
    assert_eq!(
        status(capped(&over).ok().says("essay-2026-03-27.md: it is larger than 8 MiB").says("limits.content-mib")),
        "pending"
    );
    assert_eq!(status(capped(over.write(SETTINGS, "limits: { content-mib: 9 }")).ok()), "pass");
    assert_eq!(capped(&with(log, 8 * MIB)).ok().stderr, "");
    capped(&with(log, 8 * MIB + 1)).ok().says("2026-03-27.md: it is larger than 8 MiB");
}

#[test]
#[ignore = "slow: see .ci/slow"]
fn a_state_or_settings_file_is_read_up_to_16_mib_and_refused_past_it() {
    for (path, comment) in [(STATE, HTML), (SETTINGS, ("#", "\n")), ("aeon.yml", ("#", "\n"))] {
        let repo = fleet();
        let text = repo.read(path);
        capped(repo.write(path, padded(&text, comment, 16 * MIB))).ok();
        capped(repo.write(path, padded(&text, comment, 16 * MIB + 1)))
            .exits(1)
            .says(&format!("{path}: it is larger than 16 MiB"));
    }
}

#[test]
fn nesting_is_read_up_to_128_levels_and_refused_past_them() {
    let quoted = |depth: usize| {
        let repo = fleet();
        repo.replace(STATE, "Mind ", &"> ".repeat(depth));
        repo
    };
    capped(&quoted(128)).ok();
    for depth in [129, 200_000] {
        capped(&quoted(depth)).exits(1).says("tracked-skills.md:3: it nests deeper than 128 levels");
    }
    capped(quoted(129).write(SETTINGS, "limits: { nesting: 129 }")).ok();

    let brackets = |depth: usize| format!("articles: {}{}", "[".repeat(depth), "]".repeat(depth));
    assert!(!capped(fleet().write(SETTINGS, brackets(128))).exits(1).stderr.contains("nests deeper"));
    for deep in [brackets(129), brackets(2_000_000), format!("articles:\n{}", "- ".repeat(200_000))] {
        capped(fleet().write(SETTINGS, deep)).exits(1).says("nests deeper than 128 levels");
    }
}

#[test]
fn aliases_work_until_they_could_outgrow_the_limit() {
    let repo = fleet();
    repo.replace(STATE, "crop-watch:\n", "crop-watch: &farm\n").replace(STATE, "\n  - \"water level\"", " *farm");
    assert_eq!(capped(&repo).ok().json()["trackers"][1]["status"], "pass");
    let wide = format!("big: &big [{}]\n", "word, ".repeat(3000))
        + &(0..3000).map(|n| format!("copy{n}: *big\n")).collect::<String>();
    capped(fleet().replace(STATE, "```yaml\n", &format!("```yaml\n{wide}")))
        .exits(1)
        .says("aliases could expand past the size limit");
    let nested: String = (1..40).map(|n| format!("l{n}: &l{n} [*l{0}, *l{0}]\n", n - 1)).collect();
    capped(fleet().replace(STATE, "```yaml\n", &format!("```yaml\nl0: &l0 [word]\n{nested}")))
        .exits(1)
        .says("invalid YAML");
}

#[test]
fn no_setting_leads_outside_the_repository() {
    for settings in [
        "articles: { folders: [../elsewhere] }",
        "articles: { outward: [\"/etc/*.md\"] }",
        "articles: { include: .git/** }",
    ] {
        fleet()
            .write(SETTINGS, settings)
            .run(&RUN)
            .exits(1)
            .says("signal-verdict.yml:1")
            .says("leads outside the repository");
    }
}
