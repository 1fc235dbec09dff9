//! The workflow commands that we mean to give. Nothing else in the log may be one.

use std::path::Path;

use crate::formats::text::shorten;
use crate::problem::Problem;
use crate::process::{console, environment};

/// Room for a headline and a remedy within GitHub's 4,096 characters.
const HALF_AN_ANNOTATION: usize = 2000;
const SECRET_ENDINGS: [&str; 3] = ["_TOKEN", "_API_KEY", "_WEBHOOK_URL"];
/// Masking a placeholder such as `none` would blank that word in the rest of the job.
const SHORTEST_SECRET: usize = 8;

/// The runner hides values from `secrets`, but not one that an earlier step computed. With no runner to
/// take the command out of the log, it would show the secret.
pub fn mask_secrets() {
    if !console::in_workflow() {
        return;
    }
    for (name, value) in environment::variables() {
        let ours = !name.starts_with("ACTIONS_") && SECRET_ENDINGS.iter().any(|ending| name.ends_with(ending));
        if ours && value.len() >= SHORTEST_SECRET {
            give(&format!("::add-mask::{}", data(&value)));
        }
    }
}

/// The console defuses what it prints; this covers what bypasses it, such as a library's output.
pub fn without_commands<T>(work: impl FnOnce() -> T) -> T {
    let password = unguessable();
    give(&format!("::stop-commands::{password}"));
    let result = work();
    give(&format!("::{password}::"));
    result
}

/// The log shows an annotation without its file, so the text names the place too.
pub fn annotate(problem: &Problem, folder: &Path) {
    let mut properties = "title=signal-verdict".to_owned();
    if let Some(file) = &problem.file {
        let file = folder.join(file.trim_start_matches("./"));
        properties += &format!(",file={}", property(&file.to_string_lossy()));
        properties += &problem.line.map(|line| format!(",line={line}")).unwrap_or_default();
    }
    let mut text = shorten(&problem.headline(), HALF_AN_ANNOTATION);
    if !problem.remedy.is_empty() {
        text += &format!("\nhelp: {}", shorten(&problem.remedy, HALF_AN_ANNOTATION));
    }
    give(&format!("::{} {properties}::{}", problem.severity, data(&console::defuse(&text))));
}

/// A word that no text written beforehand can hold.
pub fn unguessable() -> String {
    let half = || getrandom::u64().unwrap_or_else(|_| fastrand::u64(..));
    format!("signal-verdict-{:016x}{:016x}", half(), half())
}

fn give(command: &str) {
    let _ = console::print_verbatim(command);
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&console::defuse(text)).replace(':', "%3A").replace(',', "%2C")
}
