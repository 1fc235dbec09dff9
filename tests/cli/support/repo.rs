//! A real git repository in a temporary folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use super::{Run, binary};

pub struct Repo {
    folder: TempDir,
}

impl Repo {
    pub fn new() -> Self {
        let repo = Self { folder: TempDir::new().unwrap() };
        repo.git(&["init", "-qb", "main"]);
        repo
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let repo = Self::new();
        for (path, text) in files {
            repo.write(path, text);
        }
        repo
    }

    /// Folders of `fixtures/`, each laid over the one before.
    pub fn from_fixtures(names: &[&str]) -> Self {
        let repo = Self::new();
        for name in names {
            for (path, bytes) in files_below(&Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)) {
                repo.write(path.to_str().unwrap(), bytes);
            }
        }
        repo
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) -> &Self {
        let text = self.read(path);
        assert!(text.contains(old), "{path} lacks {old:?}:\n{text}");
        self.write(path, text.replace(old, new))
    }

    pub fn remove(&self, path: &str) -> &Self {
        fs::remove_file(self.path().join(path)).unwrap();
        self
    }

    /// Empty if there is no such file.
    pub fn read(&self, path: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path().join(path)).unwrap_or_default()).into_owned()
    }

    /// Every file outside `.git`.
    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        files_below(self.path())
    }

    pub fn git_command(&self) -> Command {
        let mut command = Command::new("git");
        command.current_dir(self.path()).env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
        command.args(["-c", "user.name=Test", "-c", "user.email=test@example.org"]);
        command
    }

    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        Run::of(self.git_command().args(args)).ok().stdout
    }

    pub fn commit_on(&self, day: &str) -> &Self {
        self.git(&["add", "-A"]);
        let time = format!("{day}T12:00:00Z");
        let mut commit = self.git_command();
        commit.env("GIT_AUTHOR_DATE", &time).env("GIT_COMMITTER_DATE", &time);
        Run::of(commit.args(["commit", "-qm", "Work", "--allow-empty"])).ok();
        self
    }

    /// The binary, started in this repository.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = binary();
        command.current_dir(self.path()).args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }

    /// The JSON result of a run that must succeed.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        Run::of(self.command(args).args(["--format", "json"])).ok().json()
    }
}

fn files_below(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let (mut files, mut folders) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_file() {
                files.insert(path.strip_prefix(root).unwrap().to_owned(), fs::read(&path).unwrap());
            } else if path.is_dir() && !path.is_symlink() && !path.ends_with(".git") {
                folders.push(path);
            }
        }
    }
    files
}
