//! Who used what the jobs made, and how many chances of use there were.

pub mod citations;
mod dependents;
pub mod marks;
pub mod survey;

pub use dependents::Dependents;
