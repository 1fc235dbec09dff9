//! The skill-applied judge: whether a session applied the skills that it selected, and finished their work.
//!
//! Its judgments are advice. Only the report reads them, through [`tally`].

mod by_structure;
mod check;
mod evidence;
mod hook;
mod judged;
mod judgment;
mod observe;
mod session;
pub mod sidecar;
mod transcript;

pub use check::{Findings, JudgeCheck, Observed};
pub use hook::HookInput;
pub use judged::{JudgedSession, Status};
pub use judgment::{Answer, Reasoned, SkillId};
pub use observe::Judge;
pub use sidecar::{Recorded, Tally, recorded};
pub use transcript::Skipped;
