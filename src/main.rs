//! Tells which scheduled agent skills are ever used. `docs/architecture.md` maps the modules.
#![cfg_attr(fuzzing, no_main, allow(dead_code, unsafe_code))]

mod beats;
mod change;
mod cli;
mod console;
mod date;
mod deliver;
mod environment;
mod fleet;
mod github;
mod http;
mod judge;
mod markdown;
mod model;
mod notify;
mod pause;
mod problem;
mod progress;
mod repo;
mod report;
mod settings;
mod testimonials;
mod text;
mod verdict;
mod yaml;

fn main() -> std::process::ExitCode {
    cli::main()
}
