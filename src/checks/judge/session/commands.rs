//! Telling Claude Code's own slash commands from skills, which a transcript writes alike.

use crate::checks::judge::judgment::SkillId;
use crate::formats::language::lists::{Lists, WordSet};

/// A newer command that is missing here still prints its output without the model, which gives it away.
static BUILT_IN: WordSet = Lists::new(include_str!("commands.txt")).set("built-in");

pub fn is_built_in(command: &SkillId) -> bool {
    BUILT_IN.contains(command.as_str())
}
