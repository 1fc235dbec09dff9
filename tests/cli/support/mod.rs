//! What the tests share.

pub mod github;
pub mod harmless;
pub mod harmless_json;
pub mod model;
mod repo;
mod run;
pub mod server;

pub use repo::Repo;
pub use run::{Run, binary};

pub const SETTINGS: &str = ".github/signal-verdict.yml";
pub const STATE: &str = "memory/topics/tracked-skills.md";

/// Property tests draw the same few cases on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(2026);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 64,
        ..Default::default()
    }
}
