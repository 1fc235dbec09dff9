use super::Status::{Demote, Pass, Pending};
use super::*;

const SOUND: Runs = Runs { produced: 8, quiet: 0, broken: 0, days: 28, days_failing: 0 };
const FAIR: Trial = Trial {
    has_stopped: false,
    was_cited: false,
    had_chance: true,
    had_chance_since_output: true,
    days_since_late_start: None,
    unread: None,
    runs: SOUND,
    successful_runs: Some(3),
};
const CITED: Trial = Trial { was_cited: true, ..FAIR };

fn standing(status: Status, citation_weeks: u32, total_weeks: u32) -> Standing {
    Standing { status, citation_weeks, total_weeks }
}

fn due(status: Status, citation_weeks: u32, trial: Option<Trial>) -> Facts {
    Facts { before: standing(status, citation_weeks, 4), is_due: true, trial, ..Facts::default() }
}

#[test]
fn a_week_counts_once() {
    // Logged already, cited now, the counts before, and the counts after.
    let table = [
        (Logged::Nothing, false, (1, 4), (1, 5)),
        (Logged::Nothing, true, (1, 4), (2, 5)),
        (Logged::Uncited, false, (1, 4), (1, 4)),
        (Logged::Uncited, true, (1, 4), (2, 4)),
        (Logged::Cited, true, (1, 4), (1, 4)),
        (Logged::Cited, false, (1, 4), (1, 4)),
        (Logged::Cited, false, (0, 0), (1, 1)),
        (Logged::Nothing, true, (u32::MAX, u32::MAX), (u32::MAX, u32::MAX)),
    ];
    for (logged, cited_this_week, before, after) in table {
        let before = standing(Pending, before.0, before.1);
        let facts = Facts { before, logged, cited_this_week, ..Facts::default() };
        assert_eq!(facts.ruling().standing, standing(Pending, after.0, after.1), "{facts:?}");
    }
}

#[test]
fn the_status_follows_from_the_bar_and_the_citations() {
    let pinned = |facts| Facts { exempt: Some(Spared::Pinned), ..facts };
    let cited = |facts| Facts { cited_this_week: true, ..facts };
    // The facts, the status, and whether the week counts as cited.
    let table = [
        (Facts { is_due: false, ..cited(due(Pending, 3, None)) }, Pending, true),
        (due(Pending, 1, None), Pass, false),
        (due(Pending, 0, Some(FAIR)), Demote, false),
        (due(Pending, 0, Some(CITED)), Pass, true),
        (cited(due(Pending, 0, Some(FAIR))), Pass, true),
        (due(Pending, 2, Some(FAIR)), Demote, false),
        (due(Pending, 2, Some(CITED)), Pass, false),
        (due(Pass, 2, None), Pass, false),
        (due(Pass, 2, Some(FAIR)), Demote, false),
        (due(Pass, 2, Some(CITED)), Pass, false),
        (due(Demote, 0, Some(FAIR)), Demote, false),
        (due(Demote, 0, Some(CITED)), Pass, true),
        (cited(due(Demote, 2, None)), Pass, true),
        (pinned(due(Demote, 0, Some(FAIR))), Pending, false),
        (pinned(due(Demote, 2, None)), Pass, false),
    ];
    for (facts, status, cited) in table {
        let ruling = facts.ruling();
        assert_eq!((ruling.standing.status, ruling.cited), (status, cited), "{facts:?}");
    }
}

#[test]
fn only_a_fair_trial_demotes() {
    let runs = |produced, quiet, broken| Trial { runs: Runs { produced, quiet, broken, ..SOUND }, ..FAIR };
    let failing = |days_failing| Trial { runs: Runs { days_failing, ..SOUND }, ..FAIR };
    let table = [
        (FAIR, false, None),
        (runs(0, 20, 0), false, None),
        (runs(0, 0, 1), false, None),
        (runs(8, 0, 20), false, None),
        (runs(2, 0, 20), false, Some(Spared::NeedsRepair)),
        (runs(0, 8, 12), false, Some(Spared::NeedsRepair)),
        (failing(5), false, None),
        (failing(21), false, Some(Spared::NeedsRepair)),
        (Trial { had_chance_since_output: false, ..FAIR }, false, Some(Spared::NoArticleSinceOutput)),
        (Trial { successful_runs: None, ..FAIR }, false, None),
        (FAIR, true, Some(Spared::Pinned)),
        (Trial { had_chance: false, ..FAIR }, false, Some(Spared::NoArticles)),
        (Trial { unread: Some(Unread::Line), ..FAIR }, false, Some(Spared::NotUnderstood)),
        (Trial { unread: Some(Unread::Article), ..FAIR }, false, Some(Spared::UnreadableArticle)),
        (Trial { days_since_late_start: Some(13), ..FAIR }, false, Some(Spared::StartedLate)),
        (Trial { days_since_late_start: Some(14), ..FAIR }, false, None),
        (Trial { successful_runs: Some(2), ..FAIR }, false, Some(Spared::TooFewRuns)),
    ];
    for (trial, is_pinned, spared) in table {
        for (status, citation_weeks) in [(Pending, 0), (Pass, 2)] {
            let ruling =
                Facts { exempt: is_pinned.then_some(Spared::Pinned), ..due(status, citation_weeks, Some(trial)) }
                    .ruling();
            assert_eq!(ruling.spared, spared, "{trial:?}");
            assert_eq!(ruling.standing.status, if spared.is_some() { status } else { Demote }, "{trial:?}");
        }
    }
}

#[test]
fn a_trial_starts_at_the_first_run_or_with_the_rolling_window() {
    let may = |day| Date::from_ymd_opt(2026, 5, day);
    let record = |status, citation_weeks| Record {
        standing: standing(status, citation_weeks, 4),
        first_run: may(10).unwrap(),
        is_due: true,
        ..Record::default()
    };
    let table = [
        (record(Pending, 0), may(10)),
        (Record { is_due: false, ..record(Pending, 0) }, None),
        (record(Pending, 1), None),
        (record(Pass, 1), None),
        (Record { window_start: may(20), ..record(Pending, 0) }, may(20)),
        (Record { window_start: may(20), ..record(Pending, 1) }, may(20)),
        (Record { window_start: may(20), ..record(Pass, 1) }, may(20)),
        (Record { window_start: may(5), ..record(Pass, 1) }, None),
        (Record { window_start: may(20), is_cited_in_window: true, ..record(Pass, 1) }, None),
        (Record { window_start: may(20), has_just_passed: true, ..record(Pass, 1) }, None),
        (record(Demote, 0), may(10)),
        (Record { window_start: may(20), ..record(Demote, 1) }, None),
        (Record { window_start: may(20), is_demotion_open: true, ..record(Demote, 1) }, may(20)),
        (Record { window_start: may(5), is_demotion_open: true, ..record(Demote, 1) }, may(10)),
    ];
    for (record, since) in table {
        assert_eq!(record.on_trial_since(), since, "{record:?}");
    }
}

#[test]
fn a_correction_moves_the_count_and_the_status_that_rested_on_it() {
    assert_eq!(with_week_rejected(standing(Pass, 1, 4)), standing(Pending, 0, 4));
    assert_eq!(with_week_rejected(standing(Pass, 2, 4)), standing(Pass, 1, 4));
    assert_eq!(with_week_credited(standing(Demote, 0, 4)), standing(Pass, 1, 4));
    assert_eq!(with_week_credited(standing(Pending, 0, 4)), standing(Pending, 1, 4));
}
