//! Merges that take in the branch itself, as `git pull` makes them. Their second parent may be its past.

use git2::Repository;

pub struct Branch {
    name: String,
    /// The origin's `owner/name`.
    origin: Option<String>,
}

impl Branch {
    pub fn of(repository: &Repository) -> Self {
        let name = || Some(repository.head().ok().filter(git2::Reference::is_branch)?.shorthand().ok()?.to_owned());
        let origin = || project_in(repository.find_remote("origin").ok()?.url().ok()?);
        Self { name: name().unwrap_or_else(|| "main".to_owned()), origin: origin() }
    }

    pub fn is_merged_by(&self, subject: &str) -> bool {
        let Some((kind, (merged, rest))) =
            subject.split_once(" '").and_then(|(kind, rest)| Some((kind, rest.split_once('\'')?)))
        else {
            return false;
        };
        match (kind, rest.split(' ').collect::<Vec<_>>().as_slice()) {
            ("Merge remote-tracking branch", _) => merged.strip_prefix("origin/") == Some(&self.name),
            // A fork that pulls from its upstream keeps its own past in the first parent.
            ("Merge branch", ["", "of", address, ..]) => {
                merged == self.name && self.origin.is_some() && project_in(address) == self.origin
            }
            ("Merge branch", ["", "into", _]) => merged == self.name,
            _ => false,
        }
    }
}

fn project_in(address: &str) -> Option<String> {
    let mut parts = address.trim_end_matches('/').trim_end_matches(".git").rsplit(['/', ':']);
    let (name, owner) = (parts.next()?, parts.next()?);
    Some(format!("{owner}/{name}").to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_merge_of_the_branch_itself_counts() {
        let branch = Branch { name: "main".to_owned(), origin: project_in("https://example.org/Acme/ports.git") };
        let subjects = [
            ("Merge branch 'main' of example.org:acme/ports", true),
            ("Merge branch 'main' of https://example.org/acme/ports into tides", true),
            ("Merge remote-tracking branch 'origin/main'", true),
            ("Merge branch 'main' into tides", true),
            ("Merge branch 'main' of https://example.org/upstream/ports", false),
            ("Merge remote-tracking branch 'upstream/main'", false),
            ("Merge branch 'upstream:main' into main", false),
            ("Merge branch 'tides' of example.org:acme/ports", false),
            ("Merge branch 'tides' into main", false),
            ("Merge pull request #4 from acme/tides", false),
        ];
        for (subject, expected) in subjects {
            assert_eq!(branch.is_merged_by(subject), expected, "{subject}");
        }
    }
}
