use std::path::{Path, PathBuf};

use super::{Context, Output};
use crate::change::{FileEdit, Web};
use crate::checks::beats;
use crate::deliver::disk;
use crate::fleet::Dollars;
use crate::fleet::aeon::{COUNTS_FILE, LOG_FOLDER};
use crate::formats::path::RepoPath;
use crate::problem::{Problem, Problems};
use crate::process::console;
use crate::report::{Report, page};

/// Show what to do now, and what each scheduled job produced, was used for and cost
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  signal-verdict report                      A table for the terminal
  signal-verdict report --out report.html    One page with charts and the evidence
  signal-verdict report --budget 200         What to change to pay $200 a month
  signal-verdict report --as markdown        Markdown on stdout")]
pub struct Args {
    /// Write the report to this file, in the form that its extension names: .html, .md, .json or .txt
    #[arg(long, value_name = "FILE", value_parser = parse_target)]
    out: Option<Target>,
    /// The form to print; `--format json` overrides it
    #[arg(long = "as", value_enum, value_name = "FORM", default_value_t = Form::Text, conflicts_with = "out")]
    form: Form,
    /// Also pick the changes that bring a month down to this many US dollars with the least loss
    #[arg(long, value_name = "USD", value_parser = parse_budget)]
    budget: Option<Dollars>,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Form {
    Text,
    #[value(alias = "md")]
    Markdown,
    Json,
    Html,
}

#[derive(Debug, Clone)]
struct Target {
    path: PathBuf,
    form: Form,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    let mut problems = Problems::default();
    let (repo, observed) = context.observe(&mut problems)?;
    let form = args.out.as_ref().map_or(args.form, |target| target.form);
    let report = Report::gather(&repo, &observed, args.budget, &mut problems)?;
    let report = if matches!(form, Form::Html) { report.with_sources(&repo.snapshot) } else { report };
    let document = report.document();
    let summary = document.markdown();
    let mut output = Output::new(&report, String::new())?.with_summary(summary.clone()).with_problems(problems);
    let rendered = match form {
        Form::Text => document.terminal(),
        Form::Markdown => summary,
        Form::Json => output.json_text(),
        Form::Html => page::render(&report, &repository_name(repo.web.as_ref(), &context.root)),
    };
    output.text = match args.out {
        None => rendered,
        Some(Target { path, .. }) => {
            refuse_state_file(&path, &context.root)?;
            write(&path, console::plain(rendered.trim_end()) + "\n")?;
            format!("{}\n\nWrote {}.", report.answer().terminal(), path.display())
        }
    };
    Ok(output)
}

fn parse_budget(typed: &str) -> Result<Dollars, &'static str> {
    let usd = typed.trim().trim_start_matches('$').parse().ok().filter(|usd| (0.0..1e9).contains(usd));
    usd.map(Dollars).ok_or("give US dollars for a month as a plain number, such as 1200 or 49.50")
}

fn parse_target(typed: &str) -> Result<Target, &'static str> {
    let path = PathBuf::from(typed);
    let form = match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
        Some("html" | "htm") => Form::Html,
        Some("md" | "markdown") => Form::Markdown,
        Some("json") => Form::Json,
        Some("txt") => Form::Text,
        _ => return Err("end the name in .html, .md, .json or .txt, or print the report with `--as FORM`"),
    };
    Ok(Target { path, form })
}

/// `--out` overwrites, but not the records that the fleet and the checks keep.
fn refuse_state_file(path: &Path, root: &Path) -> Result<(), Problem> {
    let kept = [
        crate::trackers::file::PATH,
        crate::proposals::table::PATH,
        beats::PATH,
        LOG_FOLDER,
        beats::MEMORY,
        COUNTS_FILE,
    ];
    let Ok(target) = path.canonicalize() else { return Ok(()) };
    if kept.into_iter().filter_map(|kept| root.join(kept).canonicalize().ok()).any(|kept| target.starts_with(kept)) {
        let cause = "the report would replace one of the repository's records";
        return Err(Problem::error(cause, "give `--out` another name").in_file(path.display()));
    }
    Ok(())
}

fn write(path: &Path, text: String) -> Result<(), Problem> {
    if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
        return Err(Problem::error("this is not a plain file", "give `--out` another name").in_file(path.display()));
    }
    let name = RepoPath::fixed(path.file_name().unwrap_or_default().to_string_lossy());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    disk::write_all(folder, [&FileEdit { path: name, bytes: text.into() }])
        .map_err(|problem| problem.in_file(path.display()))
}

/// The folder's name comes last: in the action, every checkout has the same one.
fn repository_name(web: Option<&Web>, root: &Path) -> String {
    let on_the_web = || Some(web?.repository.splitn(4, '/').nth(3)?.to_owned());
    let named = crate::process::environment::variable("GITHUB_REPOSITORY").or_else(on_the_web);
    named.unwrap_or_else(|| root.file_name().unwrap_or_default().to_string_lossy().into_owned())
}
