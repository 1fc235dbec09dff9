//! `scan`, `accept` and `decline`.

use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::support::{SETTINGS, seeded};

fn scan(repo: &Repo) -> Value {
    run(repo, &["scan", "calls"]).ok().json()
}

fn with_call() -> Repo {
    Repo::with(&[("calls/a.vtt", CALL)])
}

#[test]
fn queues_high_and_lists_medium_once() {
    let repo = with_call();
    let shown = printed(&repo, &["scan", "calls"]);
    insta::assert_snapshot!(format!("{shown}\n{:#}", queue(&repo)));
    let again = scan(&repo);
    assert_eq!((&again["queued"], &again["changed"]), (&json!([]), &json!([CHAIN, EVALS])));
    assert_eq!(each(&again["review"], "text"), [MEDIUM]);
}

#[test]
fn reads_each_kind_of_transcript() {
    let (first, second) = HIGH.split_at(28);
    let own = "We cut our own onboarding from ten days to three.";
    let transcripts = [
        (format!("Robert: {own}\nDana Lee: {HIGH}\n"), 2),
        (format!("Date: 4 May\r\n\r\n[00:01:02] robert (host): {own}\r\n[00:01:09] Dana Lee: {first}\r\n{second}"), 4),
        (format!("# Call\n\n**Robert:** Here's the thing: {own}\n\n**Dana Lee**: {HIGH}\n"), 5),
        (format!("Robert  0:02\nLook: {own}\n\nDana Lee  0:09\n{HIGH}\n"), 5),
        (format!("\x1b[32mRobert\x1b[0m: {own}\n\x1b[1mDana Lee:\x1b[0m {HIGH}\n"), 2),
        (format!("Robert (00:02): {own}\nDana Lee (00:09): {HIGH}\n"), 2),
        (format!("0:02 - Robert\n{own}\n\n0:09 | Dana Lee\n{HIGH}\n"), 5),
        (format!("(Robert)\n{own}\n(Laughs)\n(Dana Lee)\n{HIGH}\n"), 5),
        (format!("Dana Lee: {HIGH}\nRobert's iPhone: Hello.\nAnyway: {own}\n"), 1),
        (format!("Dana Lee: {HIGH}\nRobert smith: {own}\n"), 1),
        (format!("10:00:02 Robert: {own}\n10:00:09 Dana Lee: {HIGH}\n"), 2),
        (
            format!(
                "1\n00:00:01,000 --> 00:00:02,000\nRobert: Hello.\n\n2\n00:00:02,000 --> 00:00:03,000\n{own}\n\n3\n00:00:03,000 --> 00:00:04,000\n- Dana Lee: <i>{first}</i>\n\n4\n00:00:04,000 --> 00:00:05,000\n{second}\n"
            ),
            11,
        ),
        (
            format!(
                "\u{feff}WEBVTT\n\nNOTE Al: We went from 9 days to 2.\n\nab-1\n00:01.000 --> 00:02.000 align:start\n<v.loud Robert>{own}</v> <v Dana Lee>{first}</v>\n\nab-2\n00:02.000 --> 00:03.000\n<v Dana Lee><00:02.500>{second}</v>\n"
            ),
            7,
        ),
        (
            format!(
                "WEBVTT\n\n00:01.000 --> 00:02.000\n>> Dana Lee: {first}\n\n00:02.000 --> 00:03.000\n>> Dana Lee: {first}\n{second}\n"
            ),
            4,
        ),
    ];
    for (transcript, line) in transcripts {
        let queued = scan(&Repo::with(&[
            ("calls/a.txt", &transcript),
            (SETTINGS, "testimonials:\n  operators: [Robert]\n"),
        ]))["queued"]
            .take();
        assert_eq!((each(&queued, "text"), each(&queued, "speaker")), (vec![HIGH], vec!["Dana Lee"]), "{transcript}");
        assert_eq!((&queued[0]["file"], &queued[0]["line"]), (&json!("calls/a.txt"), &json!(line)), "{transcript}");
    }
}

#[test]
fn cuts_out_no_praise_that_is_taken_back() {
    let repo =
        Repo::with(&[("calls/a.txt", &format!("Dana: {HIGH} But it deleted our records and I want a refund.\n"))]);
    assert_eq!(scan(&repo)["high_count"], 0);
}

#[test]
fn leaves_out_duplicates_and_what_the_list_has_settled() {
    let (asked, refused) =
        ("We cut our hosting bill by 38% in one quarter.", "We went from three bookings a week to nineteen.");
    let rows =
        format!("name,text,status\nDana,{},new\nIvo,{asked},published\nAl,{refused},Declined\n", HIGH.to_lowercase());
    let repo = with_call();
    repo.write("memory/testimonials.csv", rows)
        .write("calls/b.txt", format!("Al: {refused}\nEva: Seit März brauchen wir nur noch zwei Tage.\n"));
    let result =
        run(&repo, &["scan", "calls"]).ok().says("calls/b.txt:2: this passage does not seem to be in English").json();
    assert_eq!(
        result["left_out"],
        json!({ "operator": 1, "duplicates": 2, "declined": 1, "settled": 1, "unreadable": 1, "unclear_status": 0 })
    );
    assert_eq!(each(&queue(&repo), "speaker"), ["Dana"]);
}

#[test]
fn no_cut_of_a_declined_quote_resurfaces() {
    let longer = format!("Yeah, sure. {HIGH} It's a relief.");
    for cut in [HIGH, "now I finish it in forty minutes", "I finish it in 40 minutes", &longer] {
        let repo = with_call();
        repo.write(LIST, json!({ "text": HIGH, "speaker": "Dana" }).to_string());
        run(&repo, &["decline", "--text", cut]).ok();
        assert_eq!(scan(&repo)["left_out"]["declined"], 1, "{cut}");
        assert_eq!((queue(&repo), run(&repo, &["list"]).ok().json()["testimonials"].take()), (json!([]), json!([])));
        assert_eq!(score(&repo, "Dana", HIGH).ok().says("has been declined").json()["declined"], true);
    }
}

#[test]
fn a_person_makes_the_call_by_id() {
    let repo = with_call();
    let found = scan(&repo);
    let (high, medium) = (each(&found["queued"], "id")[0], each(&found["review"], "id")[0]);
    assert_eq!(run(&repo, &["decline", high, "--reason", "legal"]).ok().json()["withdrawn"], json!([high]));
    assert_eq!(each(&queue(&repo), "status"), ["declined"]);
    run(&repo, &["accept", high]).exits(1).says("has been declined");
    run(&repo, &["accept", "000000000000"]).exits(1).says("no quote has the id");
    run(&repo, &["accept", medium]).ok();
    let path = format!("memory/testimonials/queue/{medium}.json");
    repo.replace(&path, "\"queued\"", "\"asked\", \"by\": \"mail\"");
    assert_eq!(run(&repo, &["accept", medium]).ok().json()["status"], "asked");
    let again = scan(&repo);
    assert_eq!((&again["queued"], &again["review"]), (&json!([]), &json!([])));
    run(&repo, &["decline", medium]).ok();
    assert!(repo.read(&path).contains("\"by\": \"mail\"") && repo.read(&path).matches("\"text\"").count() == 1);
}

#[test]
fn an_unreadable_refusal_stops_the_scan() {
    let repo = with_call();
    repo.write("memory/testimonials/declined/a.json", "{\n\"text\": ");
    run(&repo, &["scan", "calls"]).exits(1).says("declined/a.json:2: this is not a quote's record");

    assert_eq!(queue(&repo), json!([]));
}

#[test]
fn says_what_it_cannot_use() {
    let repo = Repo::with(&[("bare.txt", HIGH), ("call.mp4", "\0\0\0\u{18}ftyp")]);
    run(&repo, &["scan", "bare.txt"]).ok().says("no speaker is named");
    run(&repo, &["scan", "call.mp4"]).exits(1).says("not a text file");
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn mangled_files_cause_no_panic(edits in prop::collection::vec((any::<usize>(), 0..12_usize, "[\n\r\"<>:,;{}\\[\\] é→0-]{0,3}"), 1..8)) {
        let row = json!({ "text": HIGH, "speaker": "Dana", "total": 9 });
        let samples = [("a.vtt", CALL.to_owned()), ("a.txt", format!("[0:01] Al: {HIGH}\nBo 0:09\n{MEDIUM}")), ("a.csv", format!("name,text\nAl,\"{MEDIUM}\"\nBo,{HIGH}\n")), ("a.jsonl", format!("{row}\n{row}\n"))];
        let repo = Repo::new();
        for (name, sample) in samples {
            let mut bytes = sample.into_bytes();
            for (at, length, text) in &edits {
                let at = at % (bytes.len() + 1);
                bytes.splice(at..(at + length).min(bytes.len()), text.bytes());
            }
            let result = run(repo.write(name, bytes), &["scan", name]);
            prop_assert!(matches!(result.code, Some(0 | 1)), "{result:?}");
        }
    }
}

#[test]
fn a_name_may_start_like_a_sentence() {
    let queued =
        scan(&Repo::with(&[("calls/a.txt", &format!("Omar: Hello.\nSo Yeon Kim: {HIGH}\n"))]))["queued"].take();
    assert_eq!(each(&queued, "speaker"), ["So Yeon Kim"]);
}

#[test]
fn what_is_off_the_record_or_a_farewell_is_not_queued() {
    let leaving = "We cancelled your service and our costs dropped from $900 to $300 a month.";
    for said in
        [format!("Please don't quote me on this. {HIGH}"), format!("Off the record, {HIGH}"), leaving.to_owned()]
    {
        assert_eq!(scan(&Repo::with(&[("calls/a.txt", &format!("Dana: {said}\n"))]))["queued"], json!([]), "{said}");
    }
}

#[test]
fn a_sheet_is_read_for_what_its_columns_mean() {
    let sheets = [
        ("Name,Status", "Dana,Declined by legal.", 0),
        ("Submitted By,Company", "Robert,Acme", 0),
        ("Name,State,Total,Score", "Dana,TX,49.99,5/5", 1),
    ];
    for (header, row, queued) in sheets {
        let repo = Repo::with(&[(SETTINGS, "testimonials:\n  operators: [Robert]\n")]);
        let result = scan(repo.write("calls/a.csv", format!("{header},Quote\n{row},{HIGH}\n")));
        assert_eq!((each(&result["queued"], "text").len(), &result["problems"]), (queued, &json!([])), "{row}");
    }
    let nameless = Repo::with(&[("calls/a.csv", &format!("Who,Quote\nRobert,{HIGH}\n"))]);
    run(&nameless, &["scan", "calls"]).ok().says("no row names its speaker");
}

#[test]
fn a_call_that_may_not_do_what_was_meant_is_warned_of() {
    let repo = Repo::with(&[("a.txt", &format!("Dana Lee: {HIGH}\n"))]);
    run(&repo, &["decline", "--text", "forty minutes"]).ok().says("so few words");
    let score = |speaker| run(&repo, &["score", "--speaker", speaker, "--source", "a.txt", "--text", HIGH]).ok();
    score("Omar").says("the source gives this to Dana Lee, not to Omar");
    assert_eq!(score("dana").stderr, "");
}

#[test]
fn a_row_that_may_be_a_refusal_is_not_queued_from_any_source() {
    let rows = [
        ("Status", "Said no on the phone", "declined"),
        ("Status,Consent", "new,no", "declined"),
        ("Opt out", "x", "declined"),
        ("Approved", "refused", "declined"),
        ("Status", "we asked in May", "settled"),
        ("Status", "with legal", "unclear_status"),
        ("Approved", "false", "unclear_status"),
        ("State", "on hold", "unclear_status"),
    ];
    for (header, cells, left_out) in rows {
        let repo = with_call();
        let result = scan(repo.write("memory/testimonials.csv", format!("Name,Quote,{header}\nDana,{HIGH},{cells}\n")));
        assert_eq!((&result["queued"], &result["left_out"][left_out]), (&json!([]), &json!(1)), "{header}: {cells}");
        let is_warned = each(&result["problems"], "cause").iter().any(|cause| cause.contains("may be a refusal"));
        assert_eq!(is_warned, left_out == "unclear_status", "{header}: {cells}");
    }
}
