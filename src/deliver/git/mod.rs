//! The git side of delivery. Commits are built from trees, so the index and working tree play no part in them.

mod checkout;
mod commits;
mod credentials;
mod http;
mod journal;
mod origin;
mod transport;

pub use checkout::Checkout;
pub use commits::{Entry, TreeEdits};
pub use origin::Origin;
pub use transport::{Depth, Heads, PushError};

pub fn branch_ref(branch: &str) -> String {
    format!("refs/heads/{branch}")
}
