//! An example repository of plain workflows, with three months of history.

use std::path::Path;

use chrono::{NaiveTime, TimeDelta};
use git2::{IndexAddOption, Repository, Signature, Time};
use include_dir::{Dir, include_dir};

use crate::formats::date::Date;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/fixtures/demo-workflows");
const HOURS: i64 = 100 * 24;
/// The hours between changes to the tariffs, and to the code, each in turn.
const TARIFFS: [i64; 6] = [97, 9, 141, 66, 200, 83];
const CODE: [i64; 3] = [290, 31, 410];

pub fn create(root: &Path, today: Date) -> anyhow::Result<()> {
    let git = Repository::init(root)?;
    FILES.extract(root)?;
    let hours =
        |gaps: &'static [i64]| gaps.iter().cycle().scan(0, |hour, gap| Some(std::mem::replace(hour, *hour + gap)));
    let tariffs =
        hours(&TARIFFS).map(|hour| (hour + 1, "github-actions[bot]", "Update the port tariffs", "tariffs.csv"));
    let code = hours(&CODE).map(|hour| (hour, "maintainer", "Improve the fare table", "fares.js"));
    let mut commits: Vec<_> = tariffs.take_while(|it| it.0 < HOURS).chain(code.take_while(|it| it.0 < HOURS)).collect();
    commits.sort_unstable();

    let start = today.and_time(NaiveTime::MIN).and_utc() - TimeDelta::hours(HOURS);
    let mut parent = None;
    for (hour, name, subject, file) in commits {
        std::fs::write(root.join(file), format!("berth,{}\n", 400 + hour / 8))?;
        let mut index = git.index()?;
        index.add_all(["*"], IndexAddOption::FORCE, None)?;
        let time = Time::new((start + TimeDelta::minutes(60 * hour + 14)).timestamp(), 0);
        let (who, tree) = (Signature::new(name, "demo@example.org", &time)?, git.find_tree(index.write_tree()?)?);
        let id = git.commit(Some("HEAD"), &who, &who, subject, &tree, &Vec::from_iter(&parent))?;
        parent = Some(git.find_commit(id)?);
    }
    Ok(())
}
