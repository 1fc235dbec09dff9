use super::{Context, Delivery, Output};
use crate::formats::text::list;
use crate::reschedule::{Reschedule, Rescheduled, Target};

/// Move a job's schedule down one stride: several times a day, daily, weekly, monthly
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  signal-verdict slow port-watch --deliver dry-run    Show the edit
  signal-verdict slow port-watch                      Make it in the working tree
  signal-verdict slow port-watch --to '0 6 * * 1,4'   Choose the schedule")]
pub struct Slow {
    /// A job's name, as `report` lists it
    job: String,
    /// Move it to this cron schedule instead, even if the job may lose work
    #[arg(long, value_name = "CRON")]
    to: Option<String>,
    #[command(flatten)]
    delivery: Delivery,
}

/// Switch a job's schedule off
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  signal-verdict pause builder --deliver dry-run    Show the edit
  signal-verdict pause builder --deliver pr         Propose it as a pull request")]
pub struct Pause {
    /// A job's name, as `report` lists it
    job: String,
    #[command(flatten)]
    delivery: Delivery,
}

/// Skip a workflow's scheduled runs while its code has not changed
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  signal-verdict gate nightly --deliver dry-run    Show the edit
  signal-verdict gate nightly --deliver pr         Propose it as a pull request")]
pub struct Gate {
    /// A job's name, as `report` lists it
    job: String,
    #[command(flatten)]
    delivery: Delivery,
}

/// Run a skill on another model
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  signal-verdict model builder claude-sonnet-4-6 --deliver dry-run    Show the edit")]
pub struct Model {
    /// A job's name, as `report` lists it
    job: String,
    /// The model, as its provider names it
    name: String,
    #[command(flatten)]
    delivery: Delivery,
}

/// Undo a pause, or else a gate
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  signal-verdict resume builder --deliver dry-run    Show the edit")]
pub struct Resume {
    /// A job's name, as `report` lists it
    job: String,
    #[command(flatten)]
    delivery: Delivery,
}

pub fn slow(Slow { job, to, delivery }: Slow, context: &Context) -> anyhow::Result<Output> {
    change(job, Target::Slow(to), delivery, context)
}

pub fn gate(Gate { job, delivery }: Gate, context: &Context) -> anyhow::Result<Output> {
    change(job, Target::Gate, delivery, context)
}

pub fn model(Model { job, name, delivery }: Model, context: &Context) -> anyhow::Result<Output> {
    change(job, Target::Model(name), delivery, context)
}

pub fn pause(Pause { job, delivery }: Pause, context: &Context) -> anyhow::Result<Output> {
    change(job, Target::Pause, delivery, context)
}

pub fn resume(Resume { job, delivery }: Resume, context: &Context) -> anyhow::Result<Output> {
    change(job, Target::Resume, delivery, context)
}

fn change(job: String, target: Target, delivery: Delivery, context: &Context) -> anyhow::Result<Output> {
    Output::delivered(context.deliver(&Reschedule { job, target }, delivery)?, describe)
}

fn describe(done: &Rescheduled) -> String {
    if done.names_a_chain {
        let members: Vec<_> = std::iter::once(&done.job).chain(&done.also_touches).collect();
        return format!("{}\nThis is the chain of {}.", done.headline, list(&members));
    }
    let lines = [
        Some(done.headline.clone()),
        done.lines.as_ref().map(|lines| format!("\n{lines}")),
        done.chain.as_ref().map(|chain| format!("This is the schedule of its chain, {chain}.")),
        (!done.also_touches.is_empty()).then(|| format!("It also applies to {}.", list(&done.also_touches))),
        (!done.still_run_by.is_empty()).then(|| format!("These chains still run it: {}.", list(&done.still_run_by))),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}
