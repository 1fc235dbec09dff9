//! The git side of delivery. Commits are built from trees, so the index and working tree play no part in them.

mod checkout;
mod commits;
mod credentials;
mod exchange;
mod http;
mod journal;
mod origin;
mod rejection;
mod smart;
mod staging;
mod stamp;
mod transport;

pub use checkout::{Checkout, is_partial};
pub use commits::{TreeEdits, TreeFile};
pub use credentials::Credentials;
pub use exchange::{Depth, Heads, branch_ref};
pub use origin::{Origin, triggering_reference, workflows_own};
pub use rejection::{PushError, Rule};
pub use stamp::Stamp;
