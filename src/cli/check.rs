use serde::Serialize;

use super::{Context, Output};
use crate::change::Repo;
use crate::formats::text::counted;
use crate::problem::{Problem, Problems, Severity};
use crate::settings::Settings;

/// Find mistakes in the settings and in the files that signal-verdict keeps; changes nothing
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  signal-verdict check
  signal-verdict check --strict    Fail on warnings too")]
pub struct Args {
    /// Treat warnings as errors
    #[arg(long)]
    strict: bool,
}

#[derive(Serialize)]
struct Counts {
    errors: usize,
    warnings: usize,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    let (snapshot, mut found) = (context.files.whole()?, Problems::default());
    // Broken settings must not hide what is wrong with the other files.
    let settings = found.keep(Settings::load(&snapshot)).unwrap_or_default();
    let repo = Repo::new(snapshot.with_limits(settings.limits), settings, context.today);
    crate::verdict::check(&repo, &mut found);
    crate::checks::beats::check(&repo.snapshot, &repo.settings, &mut found);
    crate::checks::testimonials::check(&repo.snapshot, &repo.settings, &mut found);
    let mut problems = Problems::default();
    problems.extend(
        found
            .into_iter()
            .map(|problem| if args.strict { Problem { severity: Severity::Error, ..problem } } else { problem }),
    );
    let counts = Counts { errors: problems.count(Severity::Error), warnings: problems.count(Severity::Warning) };
    let text = match counts {
        Counts { errors: 0, warnings: 0 } => "No problems.".to_owned(),
        Counts { errors, warnings } => format!("{}, {}.", counted(errors, "error"), counted(warnings, "warning")),
    };
    Ok(Output::new(&counts, text)?.with_problems(problems))
}
