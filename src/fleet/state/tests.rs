use super::*;
use crate::fleet::{FleetKind, Schedule};

const DAILY: &str = "0 6 * * *";
const WEEKLY: &str = "0 6 * * 1";
const MONTHLY: &str = "0 6 1 * *";

/// A Monday, and the first of its month.
fn today() -> Date {
    Date::from_ymd_opt(2026, 6, 1).unwrap_or_default()
}

fn job(cron: &str) -> Job {
    let name = "sweep".parse().unwrap_or_else(|_| unreachable!("it is a name"));
    Job { schedule: Some(Schedule::example(cron)), ..Job::new(name, FleetKind::Workflow) }
}

/// One word for each day with runs, `apart` days apart and the last one `ago` days back. Each letter is an outcome,
/// but `r` is a quiet rerun and `h` a run by hand that succeeded.
fn activity(days: &str, apart: u64, ago: u64) -> Activity {
    let mut runs = Vec::new();
    for (back, day) in (0..).zip(days.split(' ').rev()) {
        let run = |letter| {
            let (outcome, start) = match letter {
                'p' => (Outcome::Produced, Start::Schedule),
                'q' => (Outcome::Quiet, Start::Schedule),
                'b' => (Outcome::Blocked, Start::Schedule),
                'u' => (Outcome::Unknown, Start::Schedule),
                'r' => (Outcome::Quiet, Start::Rerun),
                'h' => (Outcome::Unknown, Start::Hand),
                _ => (Outcome::Failed, Start::Schedule),
            };
            Run { start, ..Run::new(days_before(today(), ago + back * apart), outcome, format!("{back} back")) }
        };
        runs.splice(0..0, day.chars().map(run));
    }
    Activity { watched_since: runs.first().map(|run| run.date), runs, coverage: Coverage::Runs, ..Activity::default() }
}

fn state(job: &Job, activity: &Activity) -> State {
    Condition::of(job, activity, today()).state
}

#[test]
fn each_state_takes_its_number_of_runs() {
    let cases = [
        (DAILY, 1, "p p", State::Unknown),
        (DAILY, 1, "p p p", State::Working),
        (DAILY, 1, "q q q q q q q", State::Unknown),
        (DAILY, 1, "q q q q q q q q", State::Idle),
        (DAILY, 1, "p q q q q q q q q", State::Working),
        (DAILY, 1, "p q q q q q q q q q", State::Idle),
        (DAILY, 1, "p p p b b b b", State::Working),
        (DAILY, 1, "p p p b b b b b", State::Blocked),
        (DAILY, 1, "b b b b b p", State::Unknown),
        (DAILY, 1, "b b q b b b q b", State::Blocked),
        (DAILY, 1, "b b p b b q b q b q b", State::Blocked),
        (DAILY, 1, "b b b p b q b q b q b", State::Unknown),
        (DAILY, 1, "p p b b q b q b q b", State::Working),
        (DAILY, 1, "p p p f f", State::Working),
        (DAILY, 1, "p p p f f f", State::Failing),
        (DAILY, 1, "p p p f f fh", State::Working),
        (DAILY, 1, "f f f f f p p p", State::Working),
        // Reruns that find the day's work done change nothing.
        (DAILY, 1, "prrrrrrrrrr prrrrrrrrrr prrrrrrrrrr", State::Working),
        (DAILY, 1, "br br br br br", State::Blocked),
        (DAILY, 1, "qrrr qrrr", State::Unknown),
        (WEEKLY, 7, "q q q", State::Unknown),
        (WEEKLY, 7, "q q q q", State::Idle),
        (WEEKLY, 7, "p b b b", State::Blocked),
        (MONTHLY, 30, "p p", State::Working),
        (MONTHLY, 30, "q q q q", State::Idle),
    ];
    for (cron, apart, days, expected) in cases {
        assert_eq!(state(&job(cron), &activity(days, apart, 0)), expected, "{cron}: {days}");
    }
}

#[test]
fn a_job_has_stopped_only_if_it_was_due_and_watched() {
    for (cron, ago, expected) in [
        (DAILY, 8, State::Working),
        (DAILY, 9, State::Stopped),
        (WEEKLY, 28, State::Working),
        (WEEKLY, 29, State::Stopped),
    ] {
        assert_eq!(state(&job(cron), &activity("p p p", 7, ago)), expected, "{cron}, {ago} days ago");
    }
    let silent = activity("p p p", 1, 70);
    assert_eq!(state(&job(DAILY), &Activity { watched_since: None, ..silent.clone() }), State::Unknown);
    let mut switched_off = job(DAILY);
    switched_off.schedule.iter_mut().for_each(|schedule| schedule.enabled = false);
    assert_eq!(state(&switched_off, &silent), State::Unknown);
    assert_eq!(state(&switched_off, &activity("f f f f f", 1, 20)), State::Unknown);
    assert_eq!(state(&job(DAILY), &activity("f f f f f", 1, 20)), State::Stopped);
}

#[test]
fn trouble_is_dated_by_the_run_that_confirmed_it() {
    let blocked = Condition::of(&job(DAILY), &activity("p b b b b b b b", 1, 0), today());
    assert_eq!((blocked.since, blocked.confirmed), (Some(days_before(today(), 6)), Some(days_before(today(), 2))));
    assert_eq!(
        (blocked.summary.as_str(), blocked.quote.as_deref()),
        ("was blocked in its last 7 runs", Some("0 back"))
    );

    let failures =
        Failures { in_a_row: 90, since: Some(days_before(today(), 20)), last: Some(today()), error: None, cause: None };
    let failing = Condition::of(&job(DAILY), &Activity { failures: Some(failures), ..Activity::default() }, today());
    assert_eq!((failing.state, failing.confirmed), (State::Failing, Some(days_before(today(), 18))));

    let failures = Failures { in_a_row: 985, since: None, last: Some(today()), error: None, cause: None };
    let never_worked = Activity { failures: Some(failures), ..Activity::default() };
    assert_eq!(Condition::of(&job(DAILY), &never_worked, today()).confirmed, Some(days_before(today(), 20)));
}

#[test]
fn a_run_that_shows_nothing_is_the_work_of_automation_only() {
    let cases = [
        (Work::Automation, "u u u", State::Working),
        (Work::Automation, "q q q q q q q q", State::Working),
        (Work::Watchdog, "u u u", State::Working),
        (Work::Content, "u u u u u u u u u u", State::Unknown),
        (Work::Content, "q u u q u u q u u q u u q u u q u u q u u q", State::Unknown),
    ];
    for (work, days, expected) in cases {
        assert_eq!(state(&Job { work, ..job(DAILY) }, &activity(days, 1, 0)), expected, "{work:?}: {days}");
    }
}

#[test]
fn a_sentence_counts_the_runs_that_are_listed() {
    let summary = |days| Condition::of(&job(DAILY), &activity(days, 1, 0), today()).summary;
    assert_eq!(summary("p f p u p"), "produced something in 3 of its last 5 runs (1 failed)");
    assert_eq!(summary("p f b f p q p"), "produced something in 3 of its last 7 runs (2 failed, 1 blocked)");
    assert_eq!(summary("pr prr p"), "produced something in 3 of its last 3 runs, not counting 3 reruns");
    let tests = Job { work: Work::Automation, ..job(DAILY) };
    let summary_of_tests = Condition::of(&tests, &activity("u f f u u", 1, 0), today()).summary;
    assert_eq!(summary_of_tests, "succeeded in 3 of its last 5 runs (2 failed)");
    assert_eq!(summary("b b f b b b"), "was blocked in 5 of its last 6 runs (1 failed)");
}

#[test]
fn commits_are_set_against_the_runs_that_were_due() {
    let (hourly, whole) = (job("0 * * * *"), Coverage::AllDeliveriesSince(days_before(today(), 90)));
    let of = |days: &str, apart, coverage| {
        let commits = Activity { coverage, watched_since: None, ..activity(days, apart, 1) };
        let Condition { state, summary, .. } = Condition::of(&hourly, &commits, today());
        (state, summary)
    };
    assert_eq!(
        of("p q", 5, whole),
        (State::Idle, "committed something new in 1 of 672 due runs since 2026-05-04".into())
    );
    assert_eq!(of(&["p"; 20].join(" "), 1, whole).0, State::Working, "it finds something on most days");
    assert_eq!(of("u u u", 5, whole).0, State::Unknown);
    assert_eq!(of("p q", 5, Coverage::Deliveries).0, State::Unknown);
    assert_eq!(of("p p p", 5, Coverage::Deliveries).0, State::Working);
}

#[test]
fn a_blocked_job_is_quoted_by_its_latest_reason_that_is_no_aside() {
    for (latest, is_quoted) in [("Note: mail-sweep lacks its token too", false), ("All 9 portals refused, day 5", true)]
    {
        let mut activity = activity("b b b b b", 1, 0);
        for (run, reason) in activity.runs.iter_mut().zip(["All 9 portals refused"; 4].into_iter().chain([latest])) {
            run.reason = reason.to_owned();
        }
        let quote = Condition::of(&job(DAILY), &activity, today()).quote;
        assert_eq!(quote.as_deref(), Some(if is_quoted { latest } else { "All 9 portals refused" }));
    }
}
