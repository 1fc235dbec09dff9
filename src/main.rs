//! Tells which scheduled jobs are worth their schedule. `docs/architecture.md` maps the modules.
#![cfg_attr(fuzzing, no_main, allow(dead_code, unsafe_code))]

mod assess;
mod change;
mod checks;
mod cli;
mod deliver;
mod document;
mod evidence;
// Only a development build has the command, so a release links none of this.
#[cfg_attr(not(debug_assertions), allow(dead_code))]
mod fit;
mod fleet;
mod formats;
mod init;
mod ledger;
mod overview;
mod problem;
mod process;
mod proposals;
mod repo;
mod report;
mod reschedule;
mod services;
mod settings;
mod trackers;
mod usage;
mod verdict;
mod weekly;

/// A run is short and allocates much on several threads, which the system's allocator is slow at.
#[cfg(not(fuzzing))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
