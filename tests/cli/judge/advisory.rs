//! Judgments are advice.

use std::path::Path;

use serde_json::json;

use super::SIDECAR;
use crate::verdict::{fleet, verdict};

#[test]
fn no_sidecar_changes_a_verdict_or_a_demotion() {
    let judgments = |answer: &str| {
        let line = |(session, skill)| {
            let line = json!({
                "timestamp": "2026-03-05T10:00:00Z", "event": "judged", "skill": skill, "session_id": format!("s{session}"),
                "applied": answer, "completed": answer, "confidence": 1, "advisory": false, "model": "m", "schema_version": 1,
            });
            format!("{line}\n")
        };
        ["crop-watch", "river-gauge"].repeat(20).into_iter().enumerate().map(line).collect::<String>().into_bytes()
    };
    let five_weeks = |sidecar: Option<Vec<u8>>| {
        let repo = fleet();
        sidecar.map(|bytes| repo.write(SIDECAR, bytes));
        let results = ["03-02", "03-09", "03-16", "03-23", "03-30"].map(|day| {
            repo.write(&format!("articles/essay-2026-{day}.md"), crate::verdict::ON_NOTHING);
            verdict(&repo, &format!("2026-{day}"))
        });
        let mut files = repo.files();
        files.remove(Path::new(SIDECAR));
        (results, files)
    };
    let without = five_weeks(None);
    assert_eq!(without.0[4]["demoted"], json!(["river-gauge"]));
    let article = crate::verdict::ON_RIVERS.into();
    for sidecar in [judgments("yes"), judgments("no"), article, b"<<<<<<< \xff\0".to_vec(), vec![b'{'; 17 << 20]] {
        assert!(five_weeks(Some(sidecar)) == without);
    }
}
