//! `list` from a file.

use serde_json::json;

use super::*;
use crate::support::SETTINGS;

const CSV: &str = "memory/testimonials.csv";

#[test]
fn lists_and_filters_by_status() {
    let repo = Repo::with(&[(LIST, include_str!("../../../fixtures/examples/memory/testimonials.jsonl"))]);
    insta::assert_snapshot!(printed(&repo, &["list"]));
    assert_eq!(
        each(&run(&repo, &["list", "--status", "Pending"]).ok().json()["testimonials"], "speaker"),
        ["Mei", "Sol"]
    );
    let logged = last_line(&repo, EVALS);
    assert_eq!([&logged["candidates"], &logged["high_count"], &logged["low_count"]], [2, 1, 1]);
    run(&repo, &["list", "--status", "lost"]).ok();
    assert_eq!(eval(&repo), (0.5, json!("sql-empty-or-error")));
}

#[test]
fn no_list_is_an_empty_one_unless_the_settings_name_it() {
    let repo = Repo::new();
    assert!(printed(&repo, &["list"]).contains("There is no list yet"));
    assert_eq!(eval(&repo).0, 0.5);
    run(repo.write(SETTINGS, "testimonials: {file: quotes.csv}"), &["list"])
        .exits(1)
        .says("quotes.csv: the list of testimonials is missing");
    assert_eq!(eval(&repo), (0.0, json!("sql-empty-or-error")));
}

#[test]
fn names_each_bad_row() {
    let rows = [
        r#"{"text": "It works.", "speaker": "Robert", "score": "HIGH"}"#,
        r#"{"text": "Torn"#,
        r#"{"id": 7, "speaker": "Mei"}"#,
        r#"{"text": 5}"#,
        r#"{"text": "Fine.", "score": "SUPERB"}"#,
        r#"{"text": "Fine.", "impact": 6}"#,
        r#"{"text": "Fine.", "specificity": 1, "authenticity": 1, "impact": 1, "clarity": 1, "total": 9}"#,
        r#""Fine.""#,
        r#"{"text": "Fine.", "score": "medium"}"#,
    ];
    let repo = Repo::with(&[(LIST, &rows.join("\n"))]);
    let result = run(&repo, &["list"]).ok();
    assert_eq!(each(&result.json()["testimonials"], "score"), ["null", "MEDIUM"]);
    insta::assert_snapshot!(result.stderr);
    run(repo.write(LIST, rows[1]), &["list"]).exits(1).says("no row has the shape");
}

#[test]
fn a_list_in_a_code_page_is_refused_and_not_misquoted() {
    let repo = Repo::new();
    repo.write(CSV, b"name,text\nZo\xeb,Quick.\n");
    for args in [&["list"][..], &["scan", CSV, "--no-list"]] {
        run(&repo, args).exits(1).says("testimonials.csv:2: this line is not valid UTF-8");
    }
}

#[test]
fn reads_what_spreadsheets_and_services_export() {
    let utf16: Vec<u8> =
        "\u{feff}Name\tQuote\r\nZoë\tQuick, and kind.\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let exports: [(&str, &[u8], usize); 8] = [
        (CSV, "\u{feff}Customer Name,Testimonial,Score\r\nZoë,\"Quick,\r\nand kind.\",9\r\n".as_bytes(), 2),
        (CSV, "sep=;\nFeedback;;\n\nAuthor;Review Text;Approved\n;;\nZoë;Quick, and kind.;TRUE\n".as_bytes(), 6),
        (CSV, "First name,Last name,Message\rZoë,,\"Quick, and kind.\"".as_bytes(), 2),
        (CSV, "name, text\nZoë, \"Quick, and kind.\"\n".as_bytes(), 2),
        (CSV, &utf16, 2),
        (LIST, "[\n {\n  \"quote\": \"Quick, and kind.\",\n  \"customer\": {\"name\": \"Zoë\"}\n }\n]".as_bytes(), 2),
        (LIST, "\n{\"Text\": \"Quick, and kind.\",\n \"authorName\": \"Zoë\"}\n".as_bytes(), 2),
        (LIST, "# Ours\n{\"text\": \"Quick, and kind.\", \"name\": \"Zoë\"},\n".as_bytes(), 2),
    ];
    for (path, bytes, line) in exports {
        let result = run(Repo::new().write(path, bytes), &["list"]).ok();
        let row = &result.json()["testimonials"][0];
        assert_eq!(
            (&row["text"], &row["speaker"], &row["line"]),
            (&json!("Quick, and kind."), &json!("Zoë"), &json!(line)),
            "{result:?}"
        );
        assert_eq!(result.stderr, "");
    }
}

#[test]
fn a_broken_table_is_never_misread() {
    let repo = Repo::with(&[(CSV, "name,text\nAl,Good.\nBo,Quick, and kind.\nCy,\"Never closed\nDi,Fine.\n")]);
    let result = run(&repo, &["list"])
        .ok()
        .says("csv:3: this row is left out: it has 3 cells")
        .says("csv:4: this row is left out: a quotation mark");
    assert_eq!(each(&result.json()["testimonials"], "speaker"), ["Al"]);
    run(repo.write(CSV, "Wer,Was\nAl,Good.\n"), &["list"]).exits(1).says("testimonials.columns.text");
    repo.write(SETTINGS, "testimonials:\n  columns: {text: Was, speaker: wer}\n");
    assert_eq!(each(&run(&repo, &["list"]).ok().json()["testimonials"], "speaker"), ["Al"]);
}
