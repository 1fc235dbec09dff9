//! What the process is given and where it prints: the environment and the terminal.

pub mod console;
pub mod environment;
pub mod progress;
