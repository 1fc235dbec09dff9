//! `judge`, by hand and as a hook.

mod view;

use std::path::PathBuf;
use std::process::ExitCode;

use chrono::{DateTime, Utc};
use clap::Parser;

use super::{Cli, Command, Context, Delivery, Output, output};
use crate::change::{Check, Mode, Repo};
use crate::checks::judge::sidecar::{self, NewLines};
use crate::checks::judge::{Findings, HookInput, Judge, JudgeCheck, Observed, SkillId};
use crate::deliver::{self, Delivered};
use crate::problem::{Problem, Problems};
use crate::repo;
use crate::services::model::Model;
use crate::settings::model::Provider;
use crate::settings::{self, Settings};

const EXAMPLES: &str = "\
Examples:
  signal-verdict judge --transcript session.jsonl
  signal-verdict judge --transcript ~/.claude/projects/-home-me-agent --deliver dry-run
  signal-verdict judge --transcript claude-execution-output.json --skill digest --show-evidence
  signal-verdict judge --hook";

/// Judge whether a session applied its skills and finished their work
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A Claude Code transcript, a folder of them, `claude -p` output or the action's execution file; `-` is stdin
    #[arg(long, value_name = "PATH", required_unless_present = "hook", conflicts_with = "hook")]
    transcript: Option<PathBuf>,
    /// Judge the session that a SessionEnd hook names on stdin, and exit with 0 whatever happens
    #[arg(long)]
    hook: bool,
    /// A skill to judge; may be repeated [default: the invocations sidecar's, else the transcript's]
    #[arg(long = "skill", value_name = "NAME", value_delimiter = ',')]
    skills: Vec<SkillId>,
    /// Print the excerpts that a model would be shown
    #[arg(long)]
    show_evidence: bool,
    /// Ask this model, on Anthropic's API unless the settings name a provider
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Judge by the transcript's structure, even if a model is configured
    #[arg(long, conflicts_with = "model")]
    no_model: bool,
    /// As a hook, send evidence even to a server that only the repository's settings name
    #[arg(long, conflicts_with = "transcript")]
    trust_settings: bool,
    #[command(flatten)]
    delivery: Delivery,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    let Some(transcript) = &args.transcript else {
        return Err(Problem::error("`--hook` works only on the command line", "use `--transcript`").into());
    };
    let settings = Settings::load(&context.files)?;
    let judge = judge(&args, context, &settings, model(&args, &settings)?)?;
    deliver(
        &args,
        context,
        &settings,
        &JudgeCheck { judge, transcript, now: now(context), problems: Problems::default() },
    )
}

/// Decided before the arguments are parsed, since Claude Code takes the exit code of a usage error as a veto.
pub fn is_hook() -> bool {
    let repo = |word: &str| std::env::args_os().skip(1).any(|argument| argument == word);
    repo("judge") && repo("--hook")
}

pub fn hook_main() -> ExitCode {
    let _ = std::panic::catch_unwind(|| match Cli::try_parse() {
        Ok(cli) => {
            let format = cli.global.format;
            // Claude Code may read a hook's stdout as an answer.
            let quiet = |mut output: Output| {
                output.text.clear();
                output
            };
            let _ = output::finish(hook(cli).map(quiet), format);
        }
        Err(error) => drop(error.print()),
    });
    ExitCode::SUCCESS
}

fn hook(Cli { mut global, command }: Cli) -> anyhow::Result<Output> {
    let Command::Judge(args) = command else { anyhow::bail!("`--hook` belongs to `judge`") };
    let input = HookInput::from_stdin()?;
    global.repo = global.repo.or_else(|| {
        input.cwd.as_deref().filter(|cwd| cwd.is_dir()).map(|cwd| repo::find_root(cwd, &crate::fleet::root_markers()))
    });
    let (context, mut problems) = (Context::new(&global)?, Problems::default());
    let settings = problems.tolerate(Settings::load(&context.files)).unwrap_or_default();
    let model = problems.tolerate(model(&args, &settings)).flatten();
    let judge =
        Judge { session_id: input.session_id.clone(), falls_back: true, ..judge(&args, &context, &settings, model)? };
    deliver(
        &args,
        &context,
        &settings,
        &JudgeCheck { judge, transcript: &input.transcript(), now: now(&context), problems },
    )
}

fn model(args: &Args, settings: &Settings) -> Result<Option<Model>, Problem> {
    let mut chosen = settings.model.clone();
    match &args.model {
        Some(name) => {
            (chosen.provider, chosen.name) = (chosen.provider.or(Some(Provider::Anthropic)), Some(name.clone()))
        }
        None if args.no_model || !settings.judge.uses_model() => return Ok(None),
        None => {}
    }
    match Model::new(&chosen, settings.limits)? {
        // A hook in a user's own settings also runs in strangers' repositories.
        Some(model) if args.hook && model.is_chosen_by_repository() && !args.trust_settings => {
            let cause = "a hook sends no evidence to a server that only the repository names";
            Err(Problem::error(cause, "add `--trust-settings` if the server is yours").in_file(settings::PATH))
        }
        model => Ok(model),
    }
}

fn judge<'a>(
    args: &'a Args,
    context: &Context,
    settings: &'a Settings,
    model: Option<Model>,
) -> Result<Judge<'a>, Problem> {
    let reuses = model.is_some() && args.delivery.deliver != Mode::DryRun;
    Ok(Judge {
        settings: &settings.judge,
        named_skills: &args.skills,
        session_id: None,
        selections: args.skills.is_empty().then(|| sidecar::selections(&context.root)).transpose()?.unwrap_or_default(),
        recorded: reuses.then(|| sidecar::by_session(&context.root)).transpose()?.unwrap_or_default(),
        model,
        falls_back: false,
        shows_evidence: args.show_evidence,
    })
}

fn deliver(args: &Args, context: &Context, settings: &Settings, check: &JudgeCheck<'_>) -> anyhow::Result<Output> {
    if args.delivery.deliver != Mode::Write {
        return view::output(context.deliver(check, args.delivery)?);
    }
    // Other programs append to the sidecar meanwhile, so it is added to and never replaced.
    let (mut observed, mut appended) = (Observed::default(), 0);
    check.observe(&Repo::new(context.files.clone(), settings.clone(), context.today), &mut observed)?;
    let receipt = deliver::append(&context.root, &sidecar::path(), || {
        let new = NewLines::on_disk(&context.root, check.lines(&observed))?;
        appended = new.count;
        Ok(new.text)
    })?;
    let Observed { sessions, problems } = observed;
    view::output(Delivered { findings: Findings { sessions, appended }, receipt, warnings: problems })
}

/// The time of day, on the day that the run is for.
fn now(context: &Context) -> DateTime<Utc> {
    context.today.and_time(Utc::now().time()).and_utc()
}
