//! Telling a watchdog, which is quiet by nature, from a job that is there to produce something.

use crate::formats::text::slug;

/// What a watchdog watches. Each also stands for the words that it begins.
const SUBJECTS: [&str; 14] = [
    "heartbeat",
    "health",
    "watchdog",
    "uptime",
    "downtime",
    "outage",
    "liveness",
    "canary",
    "security",
    "vuln",
    "malware",
    "codeql",
    "freshness",
    "expiry",
];
const CHECKS: [&str; 9] = ["check", "monitor", "scan", "audit", "watch", "detect", "probe", "verif", "alert"];

/// Its name says so, or its description has it check health, security or uptime.
pub fn is_watchdog(name: &str, description: &str) -> bool {
    let has = |text: &str, starts: &[&str]| {
        text.split('-').any(|word| starts.iter().any(|start| word.starts_with(start)) && word != "healthcare")
    };
    let description = slug(description);
    has(&slug(name), &SUBJECTS) || has(&description, &SUBJECTS) && has(&description, &CHECKS)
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
