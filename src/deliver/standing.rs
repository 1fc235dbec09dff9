//! The one pull request in which a check's state, or a person's request, waits for review.

use crate::change::{Check, ProposalKey};
use crate::formats::markdown::escape;
use crate::formats::text::list;

const FILES_SHOWN: usize = 40;

pub const ABSORBED: &str = "The base branch holds all of this already, so there is nothing left to merge.";
pub const SUPERSEDED: &str = "A later run committed its state directly, so these changes will not be proposed again.";

pub fn key() -> ProposalKey {
    ProposalKey("state".to_owned())
}

/// Each request has its own, so that it is merged or closed alone.
pub fn key_of(check: &impl Check) -> ProposalKey {
    check.request().map_or_else(key, |subject| ProposalKey(format!("change/{subject}")))
}

pub fn request_body(paths: &[String]) -> String {
    let files: Vec<_> = paths.iter().map(|path| escape::code(path)).collect();
    format!("This edits {}, as was asked. **Merge** it to make the change, or **close** it to drop it.\n", list(&files))
}

pub fn title(check: &str) -> String {
    format!("Update the state of {check}")
}

pub fn body(check: &str, base: &str, paths: &[String]) -> String {
    let more = (paths.len() > FILES_SHOWN).then(|| format!("- and {} more\n", paths.len() - FILES_SHOWN));
    let listed = paths.iter().take(FILES_SHOWN).map(|path| format!("- {}\n", escape::code(path)));
    let (files, base): (String, _) = (listed.chain(more).collect(), escape::code(base));
    format!(
        "This is what the runs of `{check}` have recorded since it was last merged:\n\n{files}\nWhat you can do:\n\n\
         - **Merge or squash it** whenever you like. Until then each run adds to it and rebuilds it on {base}.\n\
         - **Closing it loses nothing:** the next run proposes the same changes again, with its own.\n\
         - **To correct it,** edit the files on {base}, or commit to this branch. Your commits are never overwritten.\n"
    )
}
