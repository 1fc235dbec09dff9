use super::*;

fn by_sweeper(text: &str) -> Account<'_> {
    Account { text, job: "tender-sweep", ..Account::default() }
}

#[track_caller]
fn assert_all(outcome: Outcome, account: impl Fn(&str) -> Account<'_>, texts: &[&str]) {
    let misread: Vec<_> =
        texts.iter().map(|text| (text, read(account(text)))).filter(|(_, found)| found.outcome != outcome).collect();
    assert!(misread.is_empty(), "not {outcome:?}: {misread:#?}");
}

#[test]
fn work_is_produced_whatever_else_the_run_mentions() {
    let texts = [
        "",
        "- Harbour dues rise by 4% in June\n- The ferry tender closes on Friday",
        "- Fixed the \"nothing found\" message; 0 checks failed. Opened https://example.org/a/b/pull/7",
        "- MAPS_API_KEY is not set, so the map was left out\n- Notification sent: yes",
        "- The first source refused (403), so the mirror was used instead\n- Wrote the summary of 6 tenders",
        "- Yesterday's link-check ended in LINK_CHECK_ERROR\n- Three tenders listed",
        "- Status: 0 blocked, 4 on track",
        "- Status: 1 blocked, 0 done\n- Note: the fifth goal was not written down",
        "- Verdict: QUIET\n- Sent the market report to the team",
        "- Digest of 5 tenders\n- Notification not sent: no channel is configured",
        "- Alerts queued: 3\n- Status: OK",
        "- Promoted two lessons to the notes\n- Notification sent: no\n- TENDER_SWEEP_OK",
        "- Top tender: dredging\n- Runner-up: lighting\n- Deadline: 4 May\n- Withdrawn: none\n- No new buyers",
        "- Drafted the reply. Nothing else needed attention.",
        "- The court blocked the dredging contract.",
        "- Added a retry for the missing token error in the uploader",
        "- Bids drafted: 2\n- Withdrawn bids: none new\n- Reminders written: 0",
        "- Portals: 9\n- Tenders: dredging, lighting\n- Buyers: 2\n- Value: $4M\n- Reminders written: 0",
        "- notes/tenders.md was missing, so I created it\n- Added 4 tenders",
        "- TENDER_SWEEP_DEDUP: dredging, lighting",
        "- Top tenders: dredging, lighting\n- Sources: all 5 feeds healthy",
        "- 5 new tenders for dredging\n- 12 already seen",
        "- Closed 3 stale bids, no new ones",
        "- Answered the harbour board\n- No urgent items",
        "- Bids: 12 | won: 3 | lost: 4 | open: 5 | value: $2M (May) | trend: up | notes.md missing; kept inline",
        "- No strike at the port; the ferry tender closes on Friday",
        "- Blocked: 2 bids (dredging, lighting)\n- On track: 4",
        "- Failed: nightly-build on main since Tuesday",
        "- Top tender: dredging\n- Withdrawn: 0\n- Late: 0",
        "- New:\n  - Dredging in Leeds\n- Late: 0",
        "- calls(2) | deadlines(0) | awards(0)",
        "- Errors: 0\n- Retries: 0",
        "- Digest sent with 5 tenders\n- One portal returned HTTP 503, skipped",
        "- Drei neue Ausschreibungen gefunden.",
    ];
    assert_all(Outcome::Produced, by_sweeper, &texts);
}

#[test]
fn a_finding_is_not_undone_by_what_the_run_did_not_find() {
    let texts = [
        "- Scanned 68 tenders, shortlisted 5 for dredging, no errors",
        "- Checked 12 repos, 3 need a release, no failures",
        "- Scanned 40 tenders, 3 match our profile, no duplicates",
        "- Checked 12 feeds, shortlisted Halden and Norvale, 0 spam",
        "- Scanned 40 tenders, 3 match our profile (dredging, lighting, piers), none urgent",
        "- Found 120 new tenders, no duplicates",
        "- Closed 120 stale bids, no new ones",
        "- No port has ever moved more boxes than Antwerp did in May",
        "- Checked 9 recipes, two use peanuts, nothing urgent",
        "- Halden cut its rates by 4%, no change at Norvale",
        "- Searched the archive; three papers replicate the result; no retractions",
        "- Polled 6 stations, ozone is high in Leeds, no warnings",
        "- Rent rose 3% in Graz\n- No new listings in Linz",
        "- Looked at 14 flats, booked a viewing for Friday. No action needed.",
        "- Queried the ledger, 7 invoices are overdue, 0 disputed",
        "- Copper up 6% this week, zinc unchanged",
        "- Ferry strike leaves three berths idle",
        "- Tomorrow brings frost after midnight; no rain",
        "- Reviewed 4 pull requests, no issues",
        "- Backed up 31 tables, no errors",
        "- Ranked 20 candidates for the translator post\n- No duplicates",
        "- Two talks accepted for the spring meetup, nothing to pay yet",
        "- Summary: Halden wins the dredging contract, no changes to the timetable",
        "- Recipe of the week: lentil soup, no oven needed",
        "- New release of the editor: no config required",
        "- Disk is 91% full on db-2; no other alerts",
        "- Inbox: 14 sorted, 3 need a reply, nothing urgent",
        "- Scanned 403 tenders, shortlisted 5",
        "- Today's word is petrichor\n- No errors",
    ];
    assert_all(Outcome::Produced, by_sweeper, &texts);
}

#[test]
fn an_alarm_is_no_calm() {
    let texts = [
        "- Status: TENDER_SWEEP_OUT_OF_SYNC",
        "- Status: TENDER_SWEEP_EXPLOIT_EXISTS",
        "- Status: TENDER_SWEEP_ALREADY_EXPLOITED",
        "- Status: TENDER_SWEEP_NOT_CLEAN",
        "- TENDER_SWEEP_NOT_OK",
        "- Status: TENDER_SWEEP_DUPLICATES_FOUND",
        "- All three gauges exceeded limits: 412, 398, 455",
        "- All 4 rates are out of range",
        "- The reserve fell below the threshold",
        "- All five freezers are outside their range",
        "- Battery health dropped under the threshold on 2 laptops",
    ];
    assert_all(Outcome::Produced, by_sweeper, &texts);
}

#[test]
fn the_troubles_of_others_are_findings() {
    let texts = [
        "- New EU rule requires token issuers to hold reserves",
        "- Halden's portal requires a password reset for all users, per their notice",
        "- Finding: SECURITY.md missing in 3 of 12 repos",
        "- Top story: the new SDK requires API keys for all calls",
        "- CHANGELOG.md missing 3 releases, drafted them",
        "- Regulator denied Halden access to the terminal",
        "- Thieves used an expired key to enter the Norvale depot",
        "- The senate blocked the token bill",
        "- Norvale could not finish the pier on time",
        "- Museum visitors cannot book tickets until March",
        "- Study links bad password habits to most breaches",
        "- The city refused a request for longer opening hours",
        "- Two vendors lack a valid licence\n- Their certificates expired in April",
        "- Chess club lost access to its hall; the landlord revoked the permission in writing",
        "- Lenders say no credentials were stolen in the raid",
        "- Headline: bank API unavailable for six hours",
        "- A popular build plugin ships an invalid config by default",
        "- Volunteers are unable to reach the flooded village",
        "- CVE-2026-1111: invalid token accepted by the gateway",
        "- 3 of 12 links returned 403",
        "- Renewed the certificate because the old key expired",
        "- `docs/api.md` missing from the index; listed it in today's audit",
        "- Divers found the missing key to the lighthouse",
        "- The harvest failed in two provinces, sources say",
    ];
    assert_all(Outcome::Produced, by_sweeper, &texts);
}

#[test]
fn a_run_with_nothing_to_report_is_quiet() {
    let texts = [
        "- TENDER_SWEEP_OK",
        "- Status: SWEEP_NO_CHANGE",
        "- TENDER_SWEEP_SKIP: four proposals still await review",
        "- Looked at nine portals. Nothing new.",
        "- No new tenders since Monday.",
        "- Portals read: 9\n- New tenders: 0",
        "- All 12 results were already reported.",
        "- Checked 40 prices; none crossed its threshold.",
        "- Fired an hour late\n- Reason: TENDER_SWEEP_INSUFFICIENT_DATA",
        "- Alerts queued: 0\n- Status: OK",
        "- Visitor counts unavailable (403)\n- Notification sent: no (TENDER_SWEEP_QUIET)",
        "- Status: TENDER_SWEEP_EMPTY\n- Candidates: 7, all off topic\n- Notification sent: yes",
        "- Didn’t find any new tenders.",
        "- Portals: 9\n- Lots: 40\n- Late: 31\n- Abroad: 9\n- Dear: 0\n- Read: 40\n- Eligible=0. Bids written: 0.",
        "- TENDER_SWEEP_SKIP: value threshold not met; last week's value unavailable",
        "- Status: TENDER_SWEEP_IN_SYNC",
        "- No open bids to review.",
        "- Checked 12 repos, no stale branches, no errors",
        "- Read 9 pages. No new tenders, so nothing was sent.",
        "- Status: TENDER_SWEEP_REPORT_EXISTS",
        "- Status: TENDER_SWEEP_ALREADY_RAN",
        "- Scanned 3 portals, no tenders since Monday",
        "- No alerts for the configured portals",
        "- pass 12 at 2026-04-11T06:02Z: calls(0) | deadlines(0) | awards(0)",
        "- 06:01 UTC — scanned 14 feeds: 0 grants, 0 tenders\n- Duration: 41s",
        "- opened=0 merged=0 closed=0\n- Notification sent: yes",
        "| Portal | New |\n|---|---|\n| Leeds | 0 |\n| York | 0 |",
        "- Read 9 pages\n- No self-notify",
        "- Same as yesterday.",
        "- Updated the state file\n- No alerts were sent",
    ];
    assert_all(Outcome::Quiet, by_sweeper, &texts);
}

#[test]
fn a_run_that_could_not_do_its_job_is_blocked() {
    let texts = [
        "I could not build anything.",
        "I failed to make the change.",
        "- The GitHub token lacks the repo scope",
        "I gave up after three attempts.",
        "- PORTAL_TOKEN is not set. Nothing was fetched.",
        "- TENDER_SWEEP_SKIP: no write access to the tenders repository",
        "- Status: TENDER_SWEEP_NO_CONFIG",
        "- Status: TENDER_SWEEP_EMPTY_CONFIG",
        "- TENDER_SWEEP_NO_TARGET",
        "- Skipped: requires PORTAL_TOKEN",
        "- All sources failed. No digest produced.\n- Notification sent: yes",
        "- The request timed out three times.",
        "- `memory/portals.yml` is empty. Exiting.",
        "- memory/portals.md not found",
        "- Status: TENDER_SWEEP_EMPTY\n- Note: the portal's API key has expired",
        "- Verdict: ERROR — every feed failed\n- Notification sent: yes",
        "- Built the exporter\n- Status: finished, push denied\n- Notification sent: yes",
        "- The watchlist is empty, so there is nothing to check.",
        "- No portals configured. Skipped.",
        "- Portals: 9\n- Reason: PORTAL_TOKEN has expired\n- Notification sent: no",
        "- Blocked: 401 Unauthorized, the key was rejected, so nothing could be filed.",
        "- ERROR: the feed returned HTTP 500\n- Notification sent: yes",
        "- Same error as yesterday: HTTP 503 from the portal",
        "- The portal returned 403 for every request.",
        "- Permission denied when writing to the wiki; the page was not published.",
    ];
    assert_all(Outcome::Blocked, by_sweeper, &texts);
}

#[test]
fn the_faults_that_a_watchdog_names_are_not_its_own() {
    fn by_watchdog(text: &str) -> Account<'_> {
        Account { text, job: "uptime", is_watchdog: true, ..Account::default() }
    }
    let quiet = [
        "- All clear.",
        "- The shop is still slow (notified 2026-03-01), so no new notification\n- Wrote docs/status.md",
        "- Push blocked for the builder, as on Monday\n- Wrote docs/status.md\n- Notification: skipped",
        "- DEPLOY_KEY is still missing\n- No new problems\n- UPTIME_OK",
    ];
    assert_all(Outcome::Quiet, by_watchdog, &quiet);
    assert_all(
        Outcome::Produced,
        by_watchdog,
        &["- Status: unreachable\n- Alert sent", "- The shop is down.\n- Notified: yes\n- UPTIME_OK"],
    );
    assert_all(Outcome::Blocked, by_watchdog, &["- Could not run the probe: PROBE_KEY is missing."]);
}

#[test]
fn a_repeat_is_quiet_in_any_language_unless_it_tells_of_work() {
    let after = |previous, text, wrote_files| {
        read(Account { previous: Some(previous), wrote_files, ..by_sweeper(text) }).outcome
    };
    assert_eq!(after("Keine Treffer (2026-03-01 06:02)", "Keine Treffer (2026-03-02 06:11)", false), Outcome::Quiet);
    assert_eq!(after("Bericht fertig", "Bericht fertig", true), Outcome::Produced);
    assert_eq!(after("Ran 2026-03-01T06:02:11Z UTC.", "Ran 2026-03-02T06:04:50Z UTC.", false), Outcome::Unknown);
    assert_eq!(after("- Tender sweep completed.", "- Tender sweep completed.", false), Outcome::Unknown);
    assert_eq!(after("没有新内容", "没有新内容", false), Outcome::Quiet);
    assert_eq!(after("3 Treffer", "4 Treffer", false), Outcome::Produced);
    assert_eq!(after("Ufer: 3 (pass 7)\nHafen: 4", "Hafen: 4\nUfer: 3 (pass 8)", false), Outcome::Quiet);
    assert_eq!(after("Ufer: 3\nHafen: 4", "Ufer: 4\nHafen: 3", false), Outcome::Produced);
    let waiting = "- #12 waits (26h)\n- #15 waits (3d)\n- Notification sent";
    assert_eq!(after(waiting, "- #12 waits (50h)\n- #15 waits (4d)\n- Notification sent", false), Outcome::Quiet);
    assert_eq!(after(waiting, "- #12 waits (50h)\n- #16 waits (4d)\n- Notification sent", false), Outcome::Produced);
    assert_eq!(after("Sent the daily digest", "Sent the daily digest", false), Outcome::Produced);
}

#[test]
fn the_reason_is_the_line_that_says_what_to_repair() {
    let text = "- **Status:** TENDER_SWEEP_SKIP\n- **Reason:** `PORTAL_TOKEN` is not set\n- **Notification sent:** no";
    assert_eq!(read(by_sweeper(text)).reason, "Reason: `PORTAL_TOKEN` is not set");
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_text_has_an_outcome_and_a_short_reason(text in "(no|sent|Status|A_OK|[ :.'’“\"(\\[\\]\n*é—-]|://|```){0,300}") {
        let found = read(by_sweeper(&text));
        proptest::prop_assert!(found.reason.chars().count() <= 241 && !found.reason.contains('\n'));
    }
}
