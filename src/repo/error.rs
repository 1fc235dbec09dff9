//! The git library's errors, in a user's words. As they are, they end in class numbers and give no remedy.

use git2::{ErrorClass, ErrorCode};

use crate::problem::Problem;

impl From<&git2::Error> for Problem {
    fn from(error: &git2::Error) -> Self {
        let (what, remedy) = match (error.code(), error.class()) {
            (ErrorCode::Locked, _) => ("is locked", "wait for the other git program, or delete the old `.lock` file"),
            (_, ErrorClass::Config) => ("has settings that cannot be read", "check that `git config --list` works"),
            (_, ErrorClass::Index) => ("has an index that cannot be read", "check that `git status` works"),
            (_, ErrorClass::Os | ErrorClass::Filesystem) => {
                ("cannot be read or written", "free some space or grant access to `.git`, and run again")
            }
            (_, ErrorClass::Merge) => ("has branches with no common history", "delete the branch under `bot/`"),
            (_, ErrorClass::Tree | ErrorClass::Checkout) => {
                ("cannot take a file at that path", "move away what is in its place")
            }
            _ => ("is damaged or incomplete", "check it with `git fsck`, or clone it again without `--filter`"),
        };
        Self::error(format!("the git repository {what} ({})", error.message().trim_end_matches([':', ' '])), remedy)
    }
}

impl Problem {
    /// Any error as one that can be shown.
    pub fn of(error: anyhow::Error) -> Self {
        match (error.downcast_ref::<Self>(), error.chain().find_map(|cause| cause.downcast_ref::<git2::Error>())) {
            (Some(problem), _) => problem.clone(),
            (None, Some(error)) => error.into(),
            (None, None) => Self::error(format!("{error:#}"), ""),
        }
    }
}
