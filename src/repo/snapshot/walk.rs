//! Listing everything below a folder, and saying what could not be entered.

use std::collections::BTreeSet;

use super::Snapshot;
use crate::formats::path::RepoPath;
use crate::problem::Problem;
use crate::repo::Kind;

/// A place that may hold files which a walk did not see.
#[derive(Debug)]
pub struct Gap {
    pub path: RepoPath,
    pub problem: Problem,
}

impl Snapshot {
    /// Calls `each` for every file below `top`, with its real folder, that folder as it was reached, and its name.
    /// Unlike [`Self::files`], it enters linked folders, each once. Hidden names are passed over.
    pub fn walk(&self, top: &RepoPath, each: &mut dyn FnMut(&RepoPath, &RepoPath, &str)) -> Result<Vec<Gap>, Problem> {
        let (real, kind) = self.locate(top)?;
        if kind.is_none() {
            return Ok(self.why_missing(top, &real).into_iter().collect());
        }
        let (mut gaps, mut seen) = (Vec::new(), BTreeSet::new());
        let mut ahead = vec![(real, top.clone())];
        while let Some((folder, reached)) = ahead.pop() {
            if !seen.insert(folder.clone()) {
                continue;
            }
            let (mut links, mut is_empty) = (Vec::new(), true);
            self.visit(&folder, &mut |name, kind| {
                is_empty = false;
                match kind {
                    _ if name.starts_with('.') => {}
                    Kind::Folder => ahead.push((folder.child(name), reached.child(name))),
                    Kind::Link => links.push(name.to_owned()),
                    Kind::File => each(&folder, &reached, name),
                }
            })?;
            gaps.extend(is_empty.then(|| self.absent_submodule(&folder)).flatten());
            for name in links {
                match self.locate(&folder.child(&name)) {
                    // A link to a folder above would take in the whole repository.
                    Ok((target, Some(Kind::Folder))) if folder.is_inside(&target) => {}
                    // Links go last, so that a folder is met under its own name first.
                    Ok((target, Some(Kind::Folder))) => ahead.insert(0, (target, reached.child(&name))),
                    Ok((_, Some(_))) => each(&folder, &reached, &name),
                    // A link that is named like a file fails when it is read.
                    _ if name.contains('.') => each(&folder, &reached, &name),
                    Ok((target, None)) => gaps.extend(self.why_missing(&folder.child(&name), &target)),
                    Err(problem) => gaps.push(Gap { path: folder.child(&name), problem }),
                }
            }
        }
        Ok(gaps)
    }

    /// `None` for a folder that simply does not exist.
    fn why_missing(&self, path: &RepoPath, real: &RepoPath) -> Option<Gap> {
        let above = std::iter::successors(Some(real.folder()), |folder| Some(folder.folder()));
        let submodule =
            above.take_while(|folder| !folder.as_str().is_empty()).find_map(|at| self.absent_submodule(&at));
        let broken = || {
            let problem = Problem::error("this symbolic link leads nowhere", "restore its target or delete it");
            matches!(self.source.kind(path), Ok(Some(Kind::Link))).then(|| problem.in_file(path))
        };
        Some(Gap { path: path.clone(), problem: submodule.map(|gap| gap.problem).or_else(broken)? })
    }

    fn absent_submodule(&self, folder: &RepoPath) -> Option<Gap> {
        self.source.is_absent_submodule(folder).then(|| {
            let remedy = "run `git submodule update --init`, or give the checkout step `submodules: true`";
            let problem = Problem::error("this submodule is not checked out", remedy).in_file(folder);
            Gap { path: folder.clone(), problem }
        })
    }
}
