use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Context, Output};
use crate::change::{FileEdit, Repo, Web};
use crate::checks::beats;
use crate::deliver::disk;
use crate::document::Document;
use crate::fleet::{Dollars, Framework, LOG_FOLDER, frameworks};
use crate::formats::path::RepoPath;
use crate::problem::{Problem, Problems};
use crate::process::{console, environment};
use crate::report::{Report, page};

/// Show what to do now, and what each scheduled job produced, was used for and cost
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  signal-verdict report                      A table for the terminal
  signal-verdict report --out report.html    One page with charts and the evidence
  signal-verdict report --budget 200         What to change to pay $200 a month
  signal-verdict report --as markdown        Markdown on stdout")]
pub struct Args {
    #[command(flatten)]
    presentation: Presentation,
    /// Also pick the changes that bring a month down to this many US dollars with the least loss
    #[arg(long, value_name = "USD", value_parser = parse_budget)]
    budget: Option<Dollars>,
}

// The flags of every command whose result has several forms.
#[derive(Debug, clap::Args)]
pub struct Presentation {
    /// Write the report to this file, in the form that its extension names: .html, .md, .json or .txt
    #[arg(long, value_name = "FILE", value_parser = parse_target)]
    out: Option<Target>,
    /// The form to print; `--format json` overrides it
    #[arg(long = "as", value_enum, value_name = "FORM", default_value_t = Form::Text, conflicts_with = "out")]
    form: Form,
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
    let (report, repo, output) = gather(args.budget, context)?;
    let (document, answer) = (report.document(), report.answer());
    let page =
        || page::render(&report.with_sources(&repo.snapshot), &repository_name(repo.web.as_ref(), &context.root));
    args.presentation.present(output, &document, &answer, page, &context.root)
}

/// What `report --format json` prints.
pub fn json(context: &Context) -> anyhow::Result<String> {
    Ok(gather(None, context)?.2.json_text())
}

fn gather(budget: Option<Dollars>, context: &Context) -> anyhow::Result<(Report, Repo, Output)> {
    let mut problems = Problems::default();
    let (repo, observed) = context.observe(&mut problems)?;
    let report = Report::gather(&repo, &observed, budget, &mut problems)?;
    let web = repo.web.as_ref();
    let whose = json!({ "repository": repository_name(web, &context.root), "url": web.map(|web| &web.repository) });
    let output = Output::new(&whose, String::new())?.with_fields(&report)?.with_problems(problems);
    Ok((report, repo, output))
}

impl Presentation {
    pub fn file(&self) -> Option<&Path> {
        self.out.as_ref().map(|target| target.path.as_path())
    }

    /// Gives `output` its text and summary. With a file, the text is only the `answer`.
    pub fn present(
        &self,
        output: Output,
        document: &Document,
        answer: &Document,
        page: impl FnOnce() -> String,
        root: &Path,
    ) -> anyhow::Result<Output> {
        let summary = document.markdown();
        let mut output = output.with_summary(summary.clone());
        output.text = match self.out.as_ref().map_or(self.form, |target| target.form) {
            Form::Text => document.terminal(),
            Form::Markdown => summary,
            Form::Json => output.json_text(),
            Form::Html => page(),
        };
        if let Some(path) = self.file() {
            refuse_state_file(path, root)?;
            write(path, console::plain(output.text.trim_end()) + "\n")?;
            output.text = format!("{}\n\nWrote {}.", answer.terminal(), path.display());
        }
        Ok(output)
    }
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
    let kept = [crate::trackers::file::PATH, crate::proposals::table::PATH, beats::PATH, LOG_FOLDER, beats::MEMORY];
    let kept = kept.into_iter().chain(frameworks().map(Framework::counts_file));
    let Ok(target) = path.canonicalize() else { return Ok(()) };
    if kept.filter_map(|kept| root.join(kept).canonicalize().ok()).any(|kept| target.starts_with(kept)) {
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

/// The workflow's own name fits only its workspace, and then only if the clone does not name another.
fn repository_name(web: Option<&Web>, root: &Path) -> String {
    let on_the_web = web.and_then(|web| web.repository.splitn(4, '/').nth(3)).map(str::to_owned);
    let is_workspace =
        environment::path("GITHUB_WORKSPACE").is_none_or(|it| it.canonicalize().is_ok_and(|it| it == root));
    let named = on_the_web.or_else(|| environment::variable("GITHUB_REPOSITORY").filter(|_| is_workspace));
    named.unwrap_or_else(|| root.file_name().unwrap_or_default().to_string_lossy().into_owned())
}
