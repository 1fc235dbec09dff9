//! Telling Claude Code's own slash commands from skills, which a transcript writes alike.

use crate::checks::judge::judgment::SkillId;

/// A newer command that is missing here still prints its output without the model, which gives it away.
const BUILT_IN: &str = "add-dir agents bashes btw bug chrome clear color compact config context copy cost desktop diff \
doctor effort exit export extra-usage fast feedback fork help hooks ide init insights install-github-app keybindings \
login logout mcp memory model output-style permissions plan plugin plugins pr-comments privacy-settings quit \
release-notes reload-plugins remote-control rename reset resume review rewind sandbox security-review settings skills \
stats status statusline tasks teleport terminal-setup theme todos upgrade usage vim voice";

pub fn is_built_in(command: &SkillId) -> bool {
    BUILT_IN.split(' ').any(|name| name == command.as_str())
}
