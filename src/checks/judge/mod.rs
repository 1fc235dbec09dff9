//! The skill-applied judge: whether a session applied the skills that it selected, and finished their work.
//!
//! Its judgments are advice. Only the report reads them, through [`tally`].

mod by_model;
mod by_structure;
mod evidence;
mod hearing;
mod hook;
mod judgment;
mod session;
pub mod sidecar;
mod transcript;

pub use hearing::{Court, Hearing, Status};
pub use hook::HookInput;
pub use judgment::{Answer, Reasoned, SkillId};
pub use sidecar::{Tally, tally};
pub use transcript::{Skipped, find as find_sessions};
