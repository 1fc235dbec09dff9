//! No command reads a file twice. `.ci/reads` runs this, since it needs `strace`.

use std::collections::BTreeMap;

use super::*;

const WORKFLOW: &str = "on:\n  schedule:\n    - cron: '0 6 * * *'\njobs:\n  run:\n    runs-on: ubuntu-latest\n    steps:\n      \
                        - run: python fetch.py && git commit -am 'Update the prices' && git push\n";

#[test]
#[ignore = "needs strace"]
fn each_file_is_opened_once() {
    let repo = Repo::from_fixtures(&["demo"]);
    repo.write(".github/workflows/prices.yml", WORKFLOW).write("fetch.py", "print(1)\n");
    repo.write(crate::support::SETTINGS, "verdict: { propose: true }\n").commit_on("2026-01-01");
    let (files, root) = (repo.files(), repo.path().canonicalize().unwrap());
    let last_log = files.keys().rfind(|path| path.starts_with("memory/logs")).unwrap();
    let today = last_log.file_stem().unwrap().to_str().unwrap();
    for command in [
        "report",
        "report --as html",
        "explain strike-alert",
        "check",
        "backtest",
        "verdict --deliver dry-run",
        "sync --deliver dry-run",
        "init --deliver dry-run",
        "slow prices --deliver dry-run",
        "beats --deliver dry-run",
        "verdict",
    ] {
        let (trace, mut traced) = (NamedTempFile::new().unwrap(), Command::new("strace"));
        traced.current_dir(&root).env_clear().args(["-f", "-e", "trace=/^open", "-o"]).arg(trace.path());
        let before = repo.files();
        Run::of(traced.arg(env!("CARGO_BIN_EXE_signal-verdict")).args(command.split(' ')).args(["--today", today]))
            .ok();
        let (trace, mut opened) = (std::fs::read_to_string(trace).unwrap(), BTreeMap::<_, usize>::new());
        for path in trace.lines().filter(|call| call.contains("O_RDONLY")).filter_map(|call| call.split('"').nth(1)) {
            let inside = std::path::Path::new(path).strip_prefix(&root).ok();
            if let Some(file) = inside.filter(|file| before.contains_key(*file)) {
                *opened.entry(file).or_default() += 1;
            }
        }
        assert!(!opened.is_empty(), "{command} read nothing");
        // A file is compared once more just before it is replaced, so that nobody's edit is lost.
        let after = repo.files();
        opened.retain(|file, times| *times > 1 + usize::from(before[*file] != after[*file]));
        assert!(opened.is_empty(), "{command} read these again: {opened:?}");
    }
}
