//! Lists in YAML and JSON, in the shapes that sites and services keep them in.

use serde_json::json;

use super::*;

fn scan(name: &str, list: &str) -> Run {
    run(&Repo::with(&[(name, &list.replace("QUOTE", HIGH))]), &["scan", name, "--no-list"])
}

#[test]
fn every_shape_gives_the_quote_its_speaker_and_its_line() {
    let folded = format!("# Ours\n- name: Dana Voss\n  quote: >\n    {}\n", HIGH.replace(" Now", "\n    Now"));
    let shapes = [
        ("a.yml", "- quote: \"QUOTE\"\n  name: Dana Voss\n  tags: [payroll, time]\n", 1),
        ("a.yaml", &folded, 2),
        (
            "a.yml",
            "title: Praise\ndescription: What they say\ntestimonials:\n  - text: QUOTE\n    author:\n      name: Dana Voss\n",
            4,
        ),
        ("a.yml", "section:\n  content: Hear from them\n  items:\n    - { content: 'QUOTE', name: Dana Voss }\n", 4),
        ("a.yml", "voss:\n  quote: QUOTE\n  by: Dana Voss\n", 1),
        ("a.yml", "Dana Voss:\n  quote: QUOTE\n", 1),
        ("a.yml", "- Dana Voss: QUOTE\n", 1),
        ("a.yml", "- name: Dana Voss\n  quotes:\n    - QUOTE\n", 3),
        ("a.yml", "---\nquote: QUOTE\nname: Dana Voss\n---\n", 2),
        ("a.yml", "people:\n  - &dana { name: Dana Voss }\nquotes:\n  - <<: *dana\n    text: QUOTE\n", 4),
        (
            "a.json",
            "{\"status\": \"success\", \"data\": {\"reviews\": [\n{\"comment\": \"QUOTE\", \"reviewer\": {\"displayName\": \"Dana Voss\"}}]}}",
            2,
        ),
        ("a.json", "{\"records\": [{\"id\": \"r1\", \"fields\": {\"Quote\": \"QUOTE\", \"Name\": \"Dana Voss\"}}]}", 1),
        (
            "a.json",
            "[\n {\n  \"quote\": [\"QUOTE\"],\n  \"name\": \"Dana Voss\",\n  \"comments\": [{\"text\": \"Thanks!\"}],\n },\n]",
            2,
        ),
    ];
    for (name, list, line) in shapes {
        let result = scan(name, list).ok().json();
        let found = &result["queued"][0];
        let read = json!([found["text"], found["speaker"], found["line"], result["low_count"], result["problems"]]);
        assert_eq!(read, json!([HIGH, "Dana Voss", line, 0, []]), "{list}");
    }
}

#[test]
fn a_refusal_holds_wherever_it_is_written() {
    let refusals = [
        "- {quote: 'QUOTE', name: Dana, consent: no}",
        "- {quote: 'QUOTE', author: {name: Dana, consent: false}}",
        "- {name: Dana, status: declined, quotes: ['QUOTE']}",
        "- {name: Dana, status: on hold, quotes: ['QUOTE']}",
        "pending: []\ndeclined:\n  - {quote: 'QUOTE', name: Dana}",
        "not_approved:\n  - {quote: 'QUOTE', name: Dana}",
        "new:\n  - {quote: 'QUOTE', name: Dana}\ndo_not_use:\n  - QUOTE",
    ];
    for list in refusals {
        let result = scan("a.yml", list).ok().json();
        let held = ["declined", "unclear_status"].map(|why| result["left_out"][why].as_u64().unwrap());
        assert_eq!((&result["queued"], held.iter().sum::<u64>()), (&json!([]), 1), "{list}");
    }
    let beside = scan("a.yml", "declined: []\npending:\n  - {quote: 'QUOTE', name: Dana}").ok().json();
    assert_eq!(each(&beside["queued"], "speaker"), ["Dana"]);
}

#[test]
fn a_faulty_list_is_named_by_its_line() {
    let doubling: String = (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    let faults = [
        ("a.yml", "- name: Dana\n  quote: One thing: QUOTE\n", "a.yml:2: this is not a valid YAML list"),
        (
            "a.yml",
            "- quote: QUOTE\n  name: Dana\n  quote: Fine.\n",
            "a.yml:3: this is not a valid YAML list: `quote` stands twice",
        ),
        ("a.yml", &format!("a0: &a0 x\n{doubling}"), "its aliases repeat too much"),
        ("a.yml", &"- ".repeat(5000), "it nests more than"),
        (
            "a.json",
            "{\"declined\": [\n{\"text\": \"QUOTE\"}\n{\"text\": \"Fine.\"}\n]}",
            "a.json:3: this is not a valid JSON list",
        ),
    ];
    for (name, list, message) in faults {
        scan(name, list).exits(1).says(message);
    }
    scan("a.yml", "- {quote: 'QUOTE', name: Dana}\n- {qoute: Fine, name: Omar}\n")
        .ok()
        .says("a.yml:2: this row is left out");
}

#[test]
fn a_folder_gives_its_lists_and_the_repository_may_keep_one() {
    let list = format!("- quote: {HIGH}\n  name: Dana\n");
    let recording = json!({ "text": "We went from nine days to two on our monthly close." }).to_string();
    let repo = Repo::with(&[("memory/dana.yml", &list), ("memory/call.json", &recording)]);
    for queued in [&["Dana"][..], &[]] {
        let result = run(&repo, &["scan", "memory"]).ok().says("call.json: this file holds no quote with a").json();
        assert_eq!(
            (each(&result["queued"], "speaker"), &result["left_out"]["duplicates"]),
            (queued.to_vec(), &json!(0))
        );
    }
    let listed = run(&Repo::with(&[("memory/testimonials.yml", &list)]), &["list"]).ok().json();
    assert_eq!(each(&listed["testimonials"], "score"), ["HIGH"]);
}
