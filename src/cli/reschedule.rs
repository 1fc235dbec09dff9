use super::{Context, Delivery, Output};
use crate::formats::text::list;
use crate::reschedule::{Reschedule, Rescheduled, Target};

/// Move a job's schedule down one step: several times a day, daily, weekly, monthly
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  signal-verdict slow port-watch --deliver dry-run    Show the edit
  signal-verdict slow port-watch                      Make it in the working tree
  signal-verdict slow port-watch --to '0 6 * * 1,4'   Choose the schedule")]
pub struct Slow {
    /// A job's name, as `report` lists it
    job: String,
    /// Move it to this cron schedule instead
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

pub fn slow(Slow { job, to, delivery }: Slow, context: &Context) -> anyhow::Result<Output> {
    let target = to.map_or(Target::OneStepSlower, Target::Cron);
    Output::delivered(context.deliver(&Reschedule { job, target }, delivery)?, describe)
}

pub fn pause(Pause { job, delivery }: Pause, context: &Context) -> anyhow::Result<Output> {
    Output::delivered(context.deliver(&Reschedule { job, target: Target::Paused }, delivery)?, describe)
}

fn describe(done: &Rescheduled) -> String {
    let name = done.named_chain.as_ref().unwrap_or(&done.job);
    let headline = match &done.to {
        None if done.was_off => format!("{name} is paused already."),
        Some(to) if *to == done.from => format!("{name} has that schedule already."),
        _ => format!("{name}: from {}.", done.change),
    };
    if done.named_chain.is_some() {
        let members: Vec<_> = std::iter::once(&done.job).chain(&done.also_touches).collect();
        return format!("{headline}\nThis is the chain of {}.", list(&members));
    }
    let lines = [
        Some(headline),
        done.chain.as_ref().map(|chain| format!("This is the schedule of its chain, {chain}.")),
        (!done.also_touches.is_empty()).then(|| format!("It also applies to {}.", list(&done.also_touches))),
        (!done.still_run_by.is_empty()).then(|| format!("These chains still run it: {}.", list(&done.still_run_by))),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}
