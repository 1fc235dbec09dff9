//! The git side of delivery. Commits are built from trees, so the index and working tree play no part in them.

mod checkout;
mod commits;
mod credentials;
mod exchange;
mod http;
mod journal;
mod origin;
mod smart;
mod staging;
mod transport;

pub use checkout::Checkout;
pub use commits::{Entry, TreeEdits};
pub use exchange::{Depth, Heads, PushError, branch_ref};
pub use origin::Origin;
