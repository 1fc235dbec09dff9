//! Tells which scheduled jobs are worth their schedule. `docs/architecture.md` maps the modules.
#![cfg_attr(fuzzing, no_main, allow(dead_code, unsafe_code))]

mod change;
mod checks;
mod cli;
mod deliver;
mod fit;
mod fleet;
mod formats;
mod problem;
mod process;
mod repo;
mod report;
mod services;
mod settings;
mod usage;

/// A run is short and allocates much on several threads, which the system's allocator is slow at.
#[cfg(not(fuzzing))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
