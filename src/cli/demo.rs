//! The main job on an embedded example.

use include_dir::{Dir, include_dir};

use super::{Context, Output};
use crate::change::{Check as _, Decision, Repo};
use crate::deliver::disk;
use crate::formats::date::Date;
use crate::formats::text::counted;
use crate::problem::Problems;
use crate::process::console::{BOLD, DIM, paint};
use crate::repo::Snapshot;
use crate::report::{self, Report};
use crate::settings::Settings;
use crate::weekly::Verdict;
use crate::weekly::Weekly;
use crate::weekly::observe::Observed;
use crate::weekly::render::terminal;

static EXAMPLE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/fixtures/demo");
const FIRST_MONDAY: &str = "2026-04-06";
const WEEKS: usize = 6;

/// Run on a built-in example in a temporary repository; needs no set-up and sends nothing
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  signal-verdict demo
  signal-verdict demo beats")]
pub struct Args {
    /// The check to show
    #[arg(value_enum, default_value_t = Check::Verdict)]
    check: Check,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Check {
    Verdict,
    Beats,
}

pub fn run(args: Args, _: &Context) -> anyhow::Result<Output> {
    match args.check {
        Check::Verdict => verdict(),
        Check::Beats => super::beats::demo(),
    }
}

fn verdict() -> anyhow::Result<Output> {
    let folder = tempfile::tempdir()?;
    let root = folder.path();
    git2::Repository::init(root)?;
    EXAMPLE.extract(root)?;
    let (mut last, mut message, mut trackers) = (Verdict::default(), None, Vec::new());
    for monday in FIRST_MONDAY.parse::<Date>()?.iter_weeks().take(WEEKS) {
        let (snapshot, settings) = Settings::open(Snapshot::working_tree(root)?)?;
        // Not through delivery, which would post the example to any chat in the environment.
        let Decision { findings, changes, .. } =
            Weekly::default().observe_and_decide(&Repo::new(snapshot.clone(), settings.clone(), monday))?;
        disk::write_all(root, &changes.edits)?;
        trackers = crate::trackers::backtest::with_earlier_citations(findings.trackers.clone(), trackers);
        (last, message) = (findings, changes.message.map(|message| message.text));
    }
    let (snapshot, settings) = Settings::open(Snapshot::working_tree(root)?)?;
    let repo = &Repo::new(snapshot.clone(), settings.clone(), last.date);
    let report = Report::gather(repo, &Observed::default(), &mut Problems::default())?;
    let heading = |text: &str| paint(BOLD, text);
    let quoted: String =
        message.iter().flat_map(|text| text.lines()).map(|line| format!("{} {line}\n", paint(DIM, "│"))).collect();
    let text = [
        paint(DIM, format!("An example: an agent that writes about shipping, after {}.", counted(WEEKS, "weekly run"))),
        report::terminal::answer(&report),
        format!(
            "{}\n{}",
            heading("Trackers gather data for articles. In which weeks were they cited?"),
            terminal::grid(&last.ledger, &trackers)
        ),
        format!("{}\n{}", heading("The best evidence"), terminal::evidence(&trackers).trim_end()),
        format!("{}\n{}", heading(&format!("The chat message of {}", last.date)), quoted.trim_end()),
        "In your own repository, start with `signal-verdict report`.".to_owned(),
    ];
    Output::new(&last, text.join("\n\n"))?.with_fields(&serde_json::json!({ "notification": message }))
}
