//! A container runs as root in another user's workspace. What it leaves there must be that user's.

use std::fs;
use std::path::{Path, PathBuf};

#[cfg(unix)]
type Owner = (u32, u32);

#[cfg(unix)]
fn owner_of(path: &Path) -> Option<Owner> {
    use std::os::unix::fs::MetadataExt;
    fs::symlink_metadata(path).ok().map(|metadata| (metadata.uid(), metadata.gid()))
}

/// Gives `path` the owner of `model`. Only root can, and no one else needs to.
pub fn match_with(path: &Path, model: &Path) {
    #[cfg(unix)]
    if let Some((user, group)) = owner_of(model).filter(|owner| Some(*owner) != owner_of(path)) {
        let _ = std::os::unix::fs::lchown(path, Some(user), Some(group));
    }
}

fn is_roots(path: &Path) -> bool {
    #[cfg(unix)]
    return owner_of(path).is_some_and(|(user, _)| user == 0);
    #[cfg(not(unix))]
    false
}

/// Gives the owner of `root` the file at `path`, and the folders above it, where they are root's.
pub fn hand_back_file(root: &Path, path: &Path) {
    if !is_roots(root) {
        let inside = path.ancestors().take_while(|above| *above != root);
        inside.filter(|above| is_roots(above)).for_each(|above| match_with(above, root));
    }
}

/// Gives the owner of `folder` all that root has in it, if `our_file` shows that we are root.
pub fn hand_back(folder: &Path, our_file: &Path) {
    if is_roots(our_file) && !is_roots(folder) {
        everything_in(folder).filter(|path| is_roots(path)).for_each(|path| match_with(&path, folder));
    }
}

/// Every file and folder below `folder`. Links are not followed.
pub fn everything_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
    let mut ahead: Vec<_> = entries(folder).collect();
    std::iter::from_fn(move || {
        let entry = ahead.pop()?;
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            ahead.extend(entries(&entry.path()));
        }
        Some(entry.path())
    })
}
