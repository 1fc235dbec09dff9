use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::report::{self, Presentation};
use super::{Context, Output};
use crate::deliver::Organisation;
use crate::fleet::root_markers;
use crate::overview::sources::{self, Source};
use crate::overview::{Outcome, Overview, Repository, Skip, Skipped};
use crate::problem::Problem;
use crate::process::console;
use crate::repo::text_of;
use crate::services::github::OwnedRepository;

/// Enough to fill the waits for GitHub. Each holds a whole report in memory, and uses every core when it can.
const AT_ONCE: usize = 3;
/// As much as the main thread has.
const STACK_BYTES: usize = 8 << 20;

/// Rank what to do across many repositories; changes nothing
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  signal-verdict overview ../api ../site              Two clones
  signal-verdict overview reports --out all.html      A folder of reports saved as JSON
  signal-verdict overview --org octo-org              Every repository with scheduled runs")]
pub struct Args {
    /// Clones, reports saved as JSON, or folders of either [default: this repository]
    #[arg(value_name = "DIR or REPORT.json")]
    sources: Vec<PathBuf>,
    /// Also fetch this organisation's repositories, but for archived ones and those with no scheduled run
    #[arg(long, value_name = "NAME")]
    org: Option<String>,
    #[command(flatten)]
    presentation: Presentation,
}

impl Args {
    pub fn needs_checkout(&self) -> bool {
        self.sources.is_empty() && self.org.is_none()
    }
}

enum Work<'a> {
    Local(Source),
    Hosted(&'a Organisation, &'a OwnedRepository),
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    let organisation = args.org.as_deref().map(|name| Organisation::list(name, context.token.as_ref())).transpose()?;
    let local = match args.needs_checkout() {
        true => vec![Source::Clone(context.root.clone())],
        false => sources::find(&args.sources, &root_markers(), args.presentation.file()),
    };
    let hosted = organisation.iter().flat_map(|all| all.repositories.iter().map(move |one| Work::Hosted(all, one)));
    let work: Vec<Work<'_>> = local.into_iter().map(Work::Local).chain(hosted).collect();
    let overview = Overview::of(all_of(&work, context)?, context.today);

    let document = overview.document();
    let output = Output::new(&overview, String::new())?.with_problems(overview.failures());
    args.presentation.present(output, &document, &overview.answer(), || overview.page(), &context.root)
}

/// In the order of `work`.
fn all_of(work: &[Work<'_>], context: &Context) -> anyhow::Result<Vec<Outcome>> {
    let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let worker = || {
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let outcomes = taken.map_while(|at| Some((at, work.get(at)?.outcome(context))));
        let tell = |(_, outcome): &(usize, Outcome)| {
            console::note(&format!(
                "[{}/{}] {}",
                done.fetch_add(1, Ordering::Relaxed) + 1,
                work.len(),
                outcome.in_words()
            ));
        };
        outcomes.inspect(tell).collect::<Vec<_>>()
    };
    let mut outcomes = std::thread::scope(|scope| {
        let start = |_| std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, worker);
        let workers = (0..AT_ONCE).map(start).collect::<Result<Vec<_>, _>>()?;
        let joined =
            workers.into_iter().flat_map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        anyhow::Ok(joined.collect::<Vec<_>>())
    })?;
    outcomes.sort_by_key(|(at, _)| *at);
    Ok(outcomes.into_iter().map(|(_, outcome)| outcome).collect())
}

impl Work<'_> {
    fn outcome(&self, context: &Context) -> Outcome {
        let (name, source) = match self {
            Self::Local(source) => (source.name(), source.path().display().to_string()),
            Self::Hosted(_, hosted) => (hosted.full_name.clone(), hosted.full_name.clone()),
        };
        let skipped = |why| Outcome::Skipped(Skipped { name: name.clone(), why });
        let json = match self {
            Self::Local(Source::Clone(folder)) => report_of(folder, context),
            Self::Local(Source::Saved(file)) => read(file),
            Self::Local(Source::Faulty(_, problem)) => Err(problem.clone().into()),
            Self::Hosted(_, hosted) if hosted.archived => return skipped(Skip::Archived),
            Self::Hosted(organisation, hosted) => match organisation.fetch(hosted) {
                Ok(None) => return skipped(Skip::NoScheduledRun),
                Ok(Some(clone)) => report_of(clone.folder(), context),
                Err(error) => Err(error),
            },
        };
        Outcome::from(match json {
            Ok(json) => Repository::from_json(&name, &source, &json),
            Err(error) => Repository::failed(&name, &source, Output::failure(error).problems),
        })
    }
}

fn report_of(folder: &Path, context: &Context) -> anyhow::Result<String> {
    report::json(&Context { token: context.token.clone(), ..Context::at(folder.canonicalize()?, context.today) })
}

fn read(file: &Path) -> anyhow::Result<String> {
    let unreadable =
        |error| Problem::error(format!("cannot be read: {error}"), "make it readable").in_file(file.display());
    let path = crate::formats::path::RepoPath::fixed(file.file_name().unwrap_or_default().to_string_lossy());
    Ok(text_of(&path, &std::fs::read(file).map_err(unreadable)?)?)
}
