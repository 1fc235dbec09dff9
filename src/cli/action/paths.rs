//! Paths in `args`. An expression such as `${{ github.workspace }}` gives the runner's path, and the container sees
//! that folder under another.

use std::path::{Component, Path, PathBuf};

use crate::problem::Problem;
use crate::process::environment::{path, variable};

const CONTAINER_WORKSPACE: &str = "/github/workspace";
const RUNNERS_TEMP: &str = "_temp";

pub struct Folders {
    workspace: PathBuf,
    temp: Option<PathBuf>,
    home: Option<PathBuf>,
    /// The runner's own path of the folder above the workspace. No variable gives that of the workspace itself.
    above_workspace: Option<PathBuf>,
    /// The repository's, which both of those folders bear.
    name: Option<String>,
}

impl Folders {
    pub fn from_environment() -> Option<Self> {
        Some(Self {
            workspace: path("GITHUB_WORKSPACE")?,
            temp: path("RUNNER_TEMP"),
            home: path("HOME"),
            above_workspace: path("RUNNER_WORKSPACE"),
            name: variable("GITHUB_REPOSITORY").and_then(|name| Some(name.split_once('/')?.1.to_owned())),
        })
    }

    /// The arguments with each of the runner's paths translated. A file that would vanish with the container is refused.
    pub fn translate(&self, words: Vec<String>) -> Result<Vec<String>, Problem> {
        let mut translated: Vec<String> = Vec::new();
        for word in words {
            let flag_end = word.find('=').filter(|_| word.starts_with("--")).map_or(0, |at| at + 1);
            let (flag, value) = word.split_at(flag_end);
            let value = self.as_seen_here(Path::new(value)).map_or(value.to_owned(), |path| path.display().to_string());
            let is_written = flag == "--out=" || translated.last().is_some_and(|before| before == "--out");
            if is_written && self.is_in_container() && !self.outlasts_container(Path::new(&value)) {
                let cause = format!("{value} is outside the workspace, so it would vanish with the action's container");
                return Err(Problem::error(cause, "give `--out` a path in the workspace, such as `report.html`"));
            }
            translated.push(format!("{flag}{value}"));
        }
        Ok(translated)
    }

    fn as_seen_here(&self, typed: &Path) -> Option<PathBuf> {
        let is_shared = |folder: &PathBuf| typed.starts_with(folder);
        if !typed.is_absolute() || is_shared(&self.workspace) || self.temp.iter().any(is_shared) {
            return None;
        }
        let (above, name) = match &self.above_workspace {
            Some(above) => (above.clone(), above.file_name()?),
            None => (self.guess_above_workspace(typed)?, self.name.as_ref()?.as_ref()),
        };
        let moved = |from: PathBuf, to: &Path| Some(to.join(typed.strip_prefix(from).ok()?));
        moved(above.join(name), &self.workspace)
            .or_else(|| moved(above.parent()?.join(RUNNERS_TEMP), self.temp.as_ref()?))
    }

    /// Every runner keeps `NAME/NAME` and `_temp` side by side.
    fn guess_above_workspace(&self, typed: &Path) -> Option<PathBuf> {
        let name = self.name.as_ref()?;
        let below = [Path::new(name).join(name), RUNNERS_TEMP.into()];
        let is_work_folder = |folder: &&Path| below.iter().any(|below| typed.starts_with(folder.join(below)));
        Some(typed.ancestors().find(is_work_folder).filter(|_| !typed.exists())?.join(name))
    }

    fn is_in_container(&self) -> bool {
        let is_elsewhere = |above: &PathBuf| !self.workspace.starts_with(above);
        self.workspace == Path::new(CONTAINER_WORKSPACE) || self.above_workspace.as_ref().is_some_and(is_elsewhere)
    }

    /// An older runner sets `RUNNER_TEMP` without sharing that folder.
    fn outlasts_container(&self, typed: &Path) -> bool {
        let mut file = PathBuf::new();
        for part in self.workspace.join(typed).components() {
            match part {
                Component::ParentDir => _ = file.pop(),
                _ => file.push(part),
            }
        }
        let mut shared = [&self.workspace].into_iter().chain(&self.temp).chain(&self.home);
        shared.any(|folder| file.starts_with(folder) && folder.exists())
    }
}
