//! What a workflow's own files say of a run: its model, and whether it depends on the code alone.

use super::*;

const MATRIX: &str = "    strategy: { matrix: { os: [ubuntu-latest, macos-latest] } }\n    runs-on: ${{ matrix.os }}\n";

fn calling(workflow: &str) -> String {
    format!("on:\n  schedule:\n    - cron: '0 6 * * *'\njobs:\n  run:\n    uses: {workflow}\n")
}

fn names_where(repo: &Repo, holds: impl Fn(&Value) -> bool) -> Vec<String> {
    let mut names: Vec<String> =
        jobs(repo).iter().filter(|job| holds(job)).map(|job| job["name"].as_str().unwrap().into()).collect();
    names.sort();
    names
}

#[test]
fn a_model_is_found_through_imports_calls_and_actions() {
    let repo = with_daily(&[
        ("imported", "cd tools\npython main.py"),
        ("bundled", "node tools/main.mjs"),
        ("prompted", "claude -p 'Sum up the day'"),
        ("topic", "curl https://status.openai.com/history.rss"),
    ]);
    repo.write("tools/main.py", "from writer.draft import draft\n")
        .write("tools/writer/draft.py", "import anthropic\n")
        .write("tools/main.mjs", "import { ask } from './ask.mjs'\n")
        .write("tools/ask.mjs", "fetch(`${base}/chat/completions`)\n")
        .write(
            &path_of("shared"),
            "on: workflow_call\njobs:\n  a:\n    steps:\n      - uses: actions/ai-inference@v2\n",
        )
        .write(&path_of("local"), calling("./.github/workflows/shared.yml"))
        .write(&path_of("remote"), calling("harbour/agents/.github/workflows/scout.lock.yml@v1"))
        .write(&path_of("remote-tests"), calling("harbour/ci/.github/workflows/tests.yml@v1"));
    assert_eq!(
        names_where(&repo, |job| job["uses_model"] == true),
        ["bundled", "imported", "local", "prompted", "remote"]
    );
    assert_eq!(names_where(&repo, |job| job["work"] == "automation"), ["remote-tests", "topic"]);
}

#[test]
fn only_a_job_that_depends_on_the_code_alone_is_advised_a_gate() {
    let repo = Repo::new();
    let builds = [
        ("locked", "npm ci && npm test", ""),
        ("pinned", "pip install -r pinned.txt && pytest", ""),
        ("unpinned", "pip install -r loose.txt && pytest", ""),
        ("unlocked", "cargo test", ""),
        ("updated", "npm ci && npm update && npm test", ""),
        ("downloaded", "curl -O https://feeds.example/list && make", ""),
        ("fuzz", "npm ci && npm test", ""),
        ("keyed", "KEY=${{ secrets.STAGING_KEY }} npm test", ""),
        ("moving", "npm ci && npm test", "      - { uses: actions/setup-node@v5, with: { node-version: nightly } }\n"),
        ("branch", "npm ci && npm test", "      - { uses: actions/checkout@v5, with: { ref: develop } }\n"),
    ];
    for (name, commands, more) in builds {
        repo.write(
            &path_of(name),
            workflow("0 6 * * *", commands).replace("    runs-on: ubuntu-latest\n", MATRIX) + more,
        );
    }
    let agents = [
        ("reviewer", "Finds duplicated code and files an issue", "create-issue"),
        ("fixer", "Reads new issues and fixes bugs", "create-pull-request"),
        ("labeller", "Says which bugs matter", "add-labels"),
        ("follower", "Ports upstream changes to our code", "create-pull-request"),
    ];
    for (name, purpose, output) in agents {
        let source = format!(
            "---\ndescription: {purpose}\non: workflow_call\nsafe-outputs:\n  {output}:\n---\nRead the last 24 hours.\n"
        );
        repo.write(&format!(".github/workflows/{name}-agent.md"), source)
            .write(
                &path_of(&format!("{name}-agent.lock")),
                "on: workflow_call\njobs:\n  agent:\n    runs-on: ubuntu-latest\n",
            )
            .write(&path_of(name), calling(&format!("./.github/workflows/{name}-agent.lock.yml")));
    }
    commit(&repo, "05-20", PERSON, "Add jobs", &[("pinned.txt", "pytest==8.1\n"), ("loose.txt", "pytest\n")]);
    assert_eq!(names_where(&repo, |job| job["advice"]["action"] == "gate"), ["locked", "pinned", "reviewer"]);
}

#[test]
fn an_agent_past_its_stop_time_has_stopped() {
    let lock =
        |time: &str| workflow("0 6 * * *", "copilot") + &format!("        env:\n          GH_AW_STOP_TIME: {time}\n");
    let repo = Repo::with(&[
        (&path_of("over.lock"), &lock("2026-06-01 14:53:45")),
        (&path_of("still-on.lock"), &lock("\"2026-07-01 14:53:45\"")),
    ]);
    assert_eq!(column(&repo, "output"), ["over stopped", "still-on unknown"]);
    assert!(jobs(&repo).iter().all(|job| job["advice"].is_null()));
}

#[test]
fn the_report_says_why_each_of_several_jobs_has_stopped() {
    let lock = |day: u32| {
        workflow("0 6 * * *", "copilot")
            + &format!("        env:\n          GH_AW_STOP_TIME: 2026-05-0{day} 14:53:45\n")
    };
    let repo = Repo::new();
    for day in 1..=7 {
        repo.write(&path_of(&format!("agent-{day}.lock")), lock(day));
    }
    let report = repo.run(&["report", "--today", TODAY]).ok().stdout;
    for day in 1..=5 {
        assert!(report.contains(&format!("- `agent-{day}` passed its stop time on 2026-05-0{day}")), "{report}");
    }
    assert!(report.contains("- Also `agent-6`, `agent-7`."), "{report}");
}
