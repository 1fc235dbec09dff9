//! Every problem in the files that a verdict reads, found at once.

use std::collections::BTreeSet;

use crate::change::Repo;
use crate::fleet::{Fleet, framework_of};
use crate::formats::date::Period;
use crate::formats::path::RepoPath;
use crate::formats::text::{did_you_mean, nearest};
use crate::problem::{Problem, Problems};
use crate::settings;
use crate::trackers::file::{PATH, TrackerFile};

pub fn check(repo: &Repo, problems: &mut Problems) {
    let &Repo { ref snapshot, ref settings, today, .. } = repo;
    let document = problems.keep(snapshot.document(&RepoPath::fixed(PATH)));
    let framework = framework_of(snapshot);
    let expects_trackers = framework.is_some() || settings.trackers().next().is_some();
    if expects_trackers && matches!(document, Some(None)) {
        problems
            .push(Problem::warning("there is no tracker file", "run `signal-verdict init` to write one").in_file(PATH));
    }
    let file = document.flatten().and_then(|document| TrackerFile::parse(document, settings.limits, problems));
    let names = file.as_ref().map(|file| file.ledger.names()).unwrap_or_default();
    // Kept apart, so that the tracker file's problems stand together.
    let mut of_fleet = Problems::default();
    let Fleet { jobs, archive, .. } = Fleet::load(repo, &names, Period::until(today), &mut of_fleet);
    if let Some(file) = &file {
        problems.keep(file.can_count(today));
        problems.extend(file.stray_names(&jobs, framework));
        problems.extend(settings.trackers().map(|(name, _)| name).filter(|name| !names.contains(name)).map(|name| {
            let suggestion = nearest(name.as_str(), names.iter().map(|name| name.as_str()));
            let remedy = did_you_mean(suggestion, "add its row, or run `signal-verdict init`");
            Problem::warning(format!("`trackers.{name}` has no row in {PATH}"), remedy).in_file(settings::PATH)
        }));
    }
    let changes = crate::proposals::table::Table::load(snapshot, problems);
    problems.extend(changes.stray_names(&jobs));
    problems.extend(of_fleet);
    let logged = archive.logs.iter().flat_map(|log| &log.sections).filter_map(|section| section.skill.as_ref());
    let writers: BTreeSet<_> = logged.chain(archive.articles.iter().filter_map(|it| it.owner.as_ref())).collect();
    if let Some(file) = &file {
        let untraceable =
            file.ledger.trackers.iter().filter(|it| it.keywords.is_empty() && !writers.contains(&it.name));
        problems.extend(untraceable.filter_map(|tracker| file.warning_of_skipping(&tracker.name)));
    }
    let corrections = file.iter().flat_map(|file| &file.ledger.corrections);
    problems.extend(corrections.filter_map(|correction| correction.article_in(&archive).err()));
    for article in archive.outward() {
        problems.tolerate(snapshot.content(&article.path));
    }
    for folder in settings.articles.outward.roots().filter(|folder| !snapshot.exists(folder)) {
        let cause = format!("`articles.outward` looks in `{folder}`, which does not exist");
        problems.push(Problem::warning(cause, "correct that pattern").in_file(settings::PATH));
    }
    if !settings.articles.outward.is_empty() && archive.outward().next().is_none() {
        problems.push(
            Problem::warning("`articles.outward` matches no article", "correct its patterns").in_file(settings::PATH),
        );
    }
}
