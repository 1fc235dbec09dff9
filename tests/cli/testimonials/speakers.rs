//! Whose words a quote is, and whether they were meant to be quoted.

use super::*;

const A: &str = "We cut our hosting bill from $900 to $300 a month.";
const B: &str = "Our refunds dropped from 40 a month to 6, and I sleep again.";

/// Each queued quote as `speaker: A` or `speaker: B`, sorted.
fn queued(notes: &str) -> Vec<String> {
    let repo = Repo::with(&[("notes.md", &notes.replace("{A}", A).replace("{B}", B))]);
    let found = run(&repo, &["scan", "notes.md", "--deliver", "dry-run"]).ok().json()["queued"].take();
    let said = each(&found, "speaker").into_iter().zip(each(&found, "text"));
    let mut said: Vec<_> =
        said.map(|(speaker, text)| format!("{speaker}: {}", text.replace(A, "A").replace(B, "B"))).collect();
    said.sort();
    said
}

#[track_caller]
fn all_give(layouts: &[&str], expected: &[&str]) {
    let wrong: Vec<_> =
        layouts.iter().map(|notes| (notes, queued(notes))).filter(|(_, found)| found != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_name_before_or_after_a_quote_is_its_speaker() {
    let layouts = [
        "- Ines: \"{A}\"\n> \"{B}\" — Omar\n",
        "Ines: {A}\n“{B}” - Omar\n",
        "Ines: {A}\n\n{B}\n— Omar\n",
        "Ines: {A} Omar: {B}\n",
        "> {A}\n> — Ines\n\n> {B}\n>\n> -- **Omar**\n",
        "> {A}\n\n— Ines\n\n> {B}\n\n— Omar\n",
        "\"{A}\"\nInes\n\n\"{B}\"\nOmar\n",
        "\"{A}\"\n- Ines\n\"{B}\"\n- Omar\n",
        "{A}\nInes\n\n{B}\nOmar\n",
        "1. \"{A}\" (Ines)\n2. \"{B}\" (Omar)\n",
        "\"{A}\" — Ines \"{B}\" — Omar\n",
        "* {A} — Ines\n* {B} ~ Omar\n",
        "Ines said, \"{A}\"\n\"{B}\" says Omar.\n",
        "Ines — \"{A}\"\nOmar wrote: \"{B}\"\n",
        "Ines\n{A}\nRobert\nGood to hear.\nOmar\n{B}\n",
        "Weekly Notes\n\n**Ines**\n\n{A}\n\n**Omar**\n\n{B}\n",
        "# Feedback\n## Ines\n> {A}\n## Omar\n- {B}\n",
        "Ines:\n> {A}\n\nOmar:\n\"{B}\"\n",
        "| Who | Quote |\n|---|---|\n| Ines | {A} |\n| Omar | {B} |\n",
        "From: Ines <ines@example.org>\n\n{A}\n\nFrom: Omar\n\n{B}\n",
        "Ines: {A}\nRobert: Hear this. \"{B}\" — Omar\n",
        "Ines: \"{A}\" — Tidewater\nOmar: {B}\n",
    ];
    all_give(&layouts, &["Ines: A", "Omar: B"]);
}

#[test]
fn words_that_may_be_another_speakers_are_nobodys() {
    let layouts = [
        "- Ines: {A}\n- {B}\n",
        "Ines: {A}\n> {B}\n",
        "Ines: {A}\n\n\"{B}\"\n",
        "Ines: {A}\n\n---\n\n{B}\n",
        "Ines: {A}\n## Next call\n{B}\n",
        "\"{A}\" — Ines\n{B}\n",
        "WEBVTT\n\n00:01.000 --> 00:02.000\nInes: {A}\n\n00:02.000 --> 00:03.000\n>> {B}\n",
    ];
    all_give(&layouts, &["Ines: A", "Unknown: B"]);
}

#[test]
fn confidence_reaches_across_turns_and_binds_only_its_speaker() {
    let layouts = [
        "Ines: This is off the record.\nRobert: Of course.\nInes: {A}\nOmar: {B}\n",
        "Ines: {A}\nRobert: Wow.\nInes: Please don't use that.\nOmar: {B}\n",
        "Robert: This stays between us.\nInes: {A}\nOmar: {B}\n",
        "Omar: Off the record, we may move.\nRobert: I see.\nOmar: You can quote me on this one.\nRobert: Go on.\nOmar: {B}\n",
        "Sam: Our clients typically see it in a week. {A}\nOmar: {B}\n",
        "Ines: {A} That had nothing to do with you.\nOmar: {B}\n",
    ];
    all_give(&layouts, &["Omar: B"]);
}

#[test]
fn a_source_shows_confidence_and_a_second_speaker() {
    let repo = Repo::with(&[("a.txt", &format!("Ines: Keep this quiet. {A} Omar: {B}\n"))]);
    let score = |text: &str| run(&repo, &["score", "--speaker", "Ines", "--source", "a.txt", "--text", text]);
    assert_eq!(score(A).ok().json()["score"], "MEDIUM");
    assert_eq!(score(&format!("{A} Omar: {B}")).exits(1).json()["refusal"], "not-verbatim");
}

#[test]
fn a_scan_says_that_the_operator_is_the_default_until_one_is_set() {
    let repo = Repo::with(&[("a.txt", &format!("Sam: {A}\n"))]);
    run(&repo, &["scan", "a.txt", "--deliver", "dry-run"])
        .ok()
        .says("the default is in use")
        .says("testimonials.operators");
    repo.write(crate::support::SETTINGS, "testimonials:\n  operators: [Sam]\n");
    assert_eq!(run(&repo, &["scan", "a.txt"]).ok().stderr, "");
}
