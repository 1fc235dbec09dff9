//! The entry point for `scripts/fuzz`: each input becomes one file of a repository, and a command then reads it.

use clap::Parser;

use super::{Cli, Context};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let variable = |name| crate::process::environment::variable(name).expect("scripts/fuzz sets this");
    std::fs::write(variable("FUZZ_FILE"), bytes).expect("the scratch repository is writable");
    for command in variable("FUZZ_COMMANDS").split(',') {
        let cli = Cli::parse_from(["signal-verdict"].into_iter().chain(command.split_whitespace()));
        // A refusal is a fine answer to bad input. A panic, an overflow, a hang or a flood of memory is not.
        let _ = Context::new(&cli.global).and_then(|context| cli.command.run(&context));
    }
});
