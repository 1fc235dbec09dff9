//! Finding the files of each session.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::problem::Problem;

const STDIN: &str = "-";

pub struct SessionFiles {
    pub main: PathBuf,
    pub subagents: Vec<PathBuf>,
}

impl SessionFiles {
    fn of(main: PathBuf) -> Result<Self, Problem> {
        let folder = main.with_extension("").join("subagents");
        let subagents = if folder.is_dir() { walk(&folder, &["jsonl"])? } else { Vec::new() };
        Ok(Self { main, subagents })
    }

    /// Gives `read` each file in turn.
    pub fn read_each(&self, mut read: impl FnMut(&Path, &mut dyn Read) -> io::Result<()>) -> Result<(), Problem> {
        std::iter::once(&self.main).chain(&self.subagents).try_for_each(|path| {
            let result = match path.as_os_str() == STDIN {
                true => read(path, &mut io::stdin().lock()),
                false => File::open(path).and_then(|mut file| read(path, &mut file)),
            };
            result.map_err(unreadable(path))
        })
    }
}

/// The session in the file at `path`, or those below the folder there.
pub fn find(path: &Path) -> Result<Vec<SessionFiles>, Problem> {
    if !path.is_dir() {
        return Ok(vec![SessionFiles::of(path.to_owned())?]);
    }
    let mut files = walk(path, &["jsonl", "json"])?;
    // Older versions keep a subagent's file beside its session's. The session's own word comes first.
    files.sort_by_key(|file| file.file_name().is_some_and(|name| name.to_string_lossy().starts_with("agent-")));
    if files.is_empty() {
        let remedy = "name a folder that holds `.jsonl` or `.json` files, such as one in ~/.claude/projects";
        return Err(Problem::error("this folder holds no transcript", remedy).in_file(path.display()));
    }
    files.into_iter().map(SessionFiles::of).collect()
}

/// Sorted. Linked folders are not entered, nor the folder that a session keeps beside its file.
fn walk(top: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, Problem> {
    let (mut files, mut folders) = (Vec::new(), vec![top.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(&folder).map_err(unreadable(&folder))? {
            let path = entry.map_err(unreadable(&folder))?.path();
            let ends_in = |wanted: &&str| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(wanted));
            if path.is_file() && extensions.iter().any(ends_in) {
                files.push(path);
            } else if path.is_dir() && !path.is_symlink() && !path.with_added_extension("jsonl").is_file() {
                folders.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
}

fn unreadable(path: &Path) -> impl Fn(io::Error) -> Problem {
    move |error| {
        Problem::error(format!("cannot be read: {error}"), "name a transcript that exists and is readable")
            .in_file(path.display())
    }
}
