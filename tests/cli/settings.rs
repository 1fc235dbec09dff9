use crate::support::Repo;

#[test]
fn the_committed_schema_is_current() {
    let printed = Repo::new().run(&["schema"]).ok().stdout;
    assert!(
        printed == include_str!("../../docs/settings.schema.json"),
        "run `cargo run -- schema > docs/settings.schema.json`"
    );
}
