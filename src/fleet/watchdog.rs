//! Telling a watchdog, which is quiet by nature, from a job that is there to produce something.

use crate::formats::lists::{Lists, WordSet};
use crate::formats::text::slug;

const LISTS: Lists = Lists::new(include_str!("watchdog.txt"));
static SUBJECTS: WordSet = LISTS.set("subjects");

/// Its name says so, or its description has it check health, security or uptime.
pub fn is_watchdog(name: &str, description: &str) -> bool {
    let has_subject = |text: &str| slug(text).split('-').any(|word| SUBJECTS.contains(word));
    let is_check = |word: &str| LISTS.get("checks").words().any(|start| word.starts_with(start));
    has_subject(name) || has_subject(description) && slug(description).split('-').any(is_check)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_watchdog_checks_health_security_or_uptime() {
        let cases = [
            ("site-uptime", "", true),
            ("Nightly Healthcheck", "", true),
            ("deps", "Scans the lock file for vulnerabilities", true),
            ("grant-watch", "Monitor funders' sites and report new calls", false),
            ("healthcare-news", "Monitor the trade press", false),
            ("essay", "Write about security", false),
        ];
        for (name, description, expected) in cases {
            assert_eq!(is_watchdog(name, description), expected, "{name}");
        }
    }
}
