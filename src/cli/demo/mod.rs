//! The main job on two embedded examples.

mod workflows;

use include_dir::{Dir, include_dir};

use super::{Context, Output};
use crate::change::{Check as _, Decision, Repo};
use crate::deliver::disk;
use crate::document::{Document, Tone, text};
use crate::formats::date::Date;
use crate::formats::text::counted;
use crate::problem::Problems;
use crate::process::console::{BOLD, DIM, paint};
use crate::repo::Snapshot;
use crate::report::Report;
use crate::trackers::show;

use crate::verdict::Observed;
use crate::weekly::Weekly;
use anyhow::Context as _;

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
    let (mut last, mut trackers) = (None, Vec::new());
    for monday in FIRST_MONDAY.parse::<Date>()?.iter_weeks().take(WEEKS) {
        // Not through delivery, which would post the example to any chat in the environment.
        let Decision { findings, changes, .. } =
            Weekly::default().observe_and_decide(&Repo::open(Snapshot::working_tree(root)?, monday)?)?;
        disk::write_all(root, &changes.edits)?;
        trackers = crate::trackers::backtest::with_earlier_citations(findings.trackers.clone(), trackers);
        last = Some((findings, changes.message.map(|message| message.text)));
    }
    let (summary, message) = last.context("the example has no week")?;
    let repo = Repo::open(Snapshot::working_tree(root)?, summary.date)?;
    let mut document = Document::default();
    let plain = tempfile::tempdir()?;
    workflows::create(plain.path(), summary.date)?;
    let answer =
        |repo: &Repo| Report::gather(repo, &Observed::default(), None, &mut Problems::default()).map(|it| it.answer());
    document.say(text("An example: two GitHub workflows, from git alone.").toned(Tone::Soft));
    document = document.then(answer(&Repo::open(Snapshot::working_tree(plain.path())?, summary.date)?)?);
    let about = format!("Another: an Aeon agent that writes about shipping, after {}.", counted(WEEKS, "weekly run"));
    document.say(text(about).toned(Tone::Soft));
    document = document.then(answer(&repo)?);
    let grid = summary.ledger.iter().flat_map(|ledger| show::grid(ledger, &trackers));
    document.section("Trackers gather data for articles. In which weeks were they cited?", grid);
    document.section("The best evidence", [show::best_passages(&trackers, None)]);
    let quoted: String =
        message.iter().flat_map(|text| text.lines()).map(|line| format!("{} {line}\n", paint(DIM, "│"))).collect();
    let chat = paint(BOLD, format!("The chat message of {}", summary.date));
    let text = format!(
        "{}\n\n{chat}\n{quoted}\nIn your own repository, start with `signal-verdict report`.",
        document.terminal()
    );
    Output::new(&summary, text)?.with_fields(&serde_json::json!({ "notification": message }))
}
