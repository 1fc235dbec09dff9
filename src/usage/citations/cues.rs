//! The English words that tell a finding from talk about the job that made it. All are in lower case.

pub fn is_program(word: &str) -> bool {
    let word = word.strip_suffix('s').unwrap_or(word);
    matches!(word, "skill" | "tracker" | "monitor" | "parser" | "script" | "scraper" | "workflow" | "crawler")
}

/// A program, or one of its attempts to find something.
pub fn is_gatherer(word: &str) -> bool {
    is_program(word)
        || matches!(word, "search" | "searches" | "scan" | "scans" | "query" | "queries" | "feed" | "watcher")
}

pub fn is_script(file: &str) -> bool {
    file.rsplit_once('.').is_some_and(|(_, ending)| matches!(ending, "sh" | "py" | "js" | "mjs" | "ts" | "rb" | "yml"))
}

#[rustfmt::skip]
pub fn is_upkeep(word: &str) -> bool {
    matches!(word,
        "ran" | "run" | "runs" | "running" | "fix" | "fixes" | "fixed" | "bug" | "crash" | "crashed" | "failed"
        | "pr" | "merged" | "shipped" | "built" | "rewrite" | "rewritten" | "refactored" | "schedule" | "scheduled"
        | "rescheduled" | "cron" | "enabled" | "disabled" | "parser" | "prompt" | "cache" | "timeout" | "completed")
}

/// What a program does on any day.
#[rustfmt::skip]
pub fn describes_a_program(word: &str) -> bool {
    matches!(word,
        "fetches" | "pulls" | "polls" | "scrapes" | "parses" | "reads" | "writes" | "checks" | "scans" | "tracks"
        | "watches" | "monitors" | "queries" | "computes" | "calculates" | "collects" | "gathers" | "downloads"
        | "filters" | "sends" | "prints" | "stores" | "searches" | "looks" | "takes" | "calls" | "ranks"
        | "monitoring" | "tracking" | "watching" | "scanning" | "fetching" | "scraping" | "polling")
}

#[rustfmt::skip]
pub fn reports(word: &str) -> bool {
    matches!(word,
        "found" | "finds" | "flagged" | "reported" | "showed" | "shows" | "spotted" | "surfaced" | "caught"
        | "according" | "says" | "said" | "counted" | "saw" | "proposed" | "suggested" | "generated" | "raised"
        | "recommended" | "noted" | "warned" | "picked" | "identified")
}

pub fn is_none(word: &str) -> bool {
    matches!(word, "no" | "zero" | "0" | "nothing" | "none" | "empty")
}

#[rustfmt::skip]
pub fn is_empty_or_broken(word: &str) -> bool {
    matches!(word,
        "empty" | "silent" | "quiet" | "dry" | "blank" | "idle" | "fruitless" | "anything" | "broken" | "broke"
        | "failing" | "failed" | "fails" | "failure" | "failures" | "error" | "errors" | "errored" | "erroring"
        | "crashed" | "crashing" | "blocked" | "stalled" | "stuck" | "dead" | "offline" | "timed" | "timing" | "outage")
}

#[rustfmt::skip]
pub fn gives_credit(word: &str) -> bool {
    matches!(word,
        "thanks" | "thank" | "credits" | "kudos" | "shoutout" | "shout" | "props" | "contributor" | "contributors"
        | "contributed" | "authored" | "authors" | "maintainers" | "acknowledgements" | "acknowledgments" | "cc")
}

/// A part of the name of a job that sums up what the others did.
pub fn names_a_recap(part: &str) -> bool {
    matches!(part, "heartbeat" | "recap" | "brief" | "review" | "summary" | "reflect")
}

/// Joined to a word by a hyphen, these make no new name.
pub fn is_prefix(word: &str) -> bool {
    ["pre", "post", "non", "anti", "pro", "sub", "ex", "mid", "per"].iter().any(|it| it.eq_ignore_ascii_case(word))
}

pub fn is_suffix(word: &str) -> bool {
    word.ends_with("ed") || word.ends_with("ing") || matches!(word, "driven" | "led" | "wide" | "free" | "heavy")
}

pub fn is_weekday(word: &str) -> bool {
    matches!(word, "monday" | "tuesday" | "wednesday" | "thursday" | "friday" | "saturday" | "sunday" | "yesterday")
}

/// Whether a line of a job's output, as typed, is about the run: that it failed or was empty, or how it fetched.
pub fn is_run_note(line: &str) -> bool {
    const MARKERS: [&str; 7] = ["ERROR", "FAIL", "EMPTY", "SKIP", "BLOCKED", "DEGRADED", "NO_"];
    let bytes = line.as_bytes();
    let is_marker = |at: usize| MARKERS.iter().any(|marker| bytes[at + 1..].starts_with(marker.as_bytes()));
    let lacks_key = |at: usize| {
        let rest =
            line[at..].strip_prefix("_KEY").map(|rest| rest.trim_start_matches(['`', ' ']).trim_start_matches("is "));
        rest.is_some_and(|rest| ["not ", "missing", "unset"].iter().any(|words| rest.starts_with(words)))
    };
    let is_status = |at: usize| {
        matches!(bytes[at + 1..], [b' ' | b'=', b'2'..=b'5', b'0'..=b'9', b'0'..=b'9', ..])
            && bytes[at.saturating_sub(3)..=at].eq_ignore_ascii_case(b"http")
    };
    memchr::memchr3_iter(b'_', b'p', b'P', bytes)
        .any(|at| if bytes[at] == b'_' { is_marker(at) || lacks_key(at) } else { is_status(at) })
}
