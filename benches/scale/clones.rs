//! Real workflow repositories: each command alone and as the action, `report` beside ciburn, and `overview` of many.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::timing::{Target, bare, binary, median, peak_megabytes, shown};

/// None of them changes the clone.
const COMMANDS: [(&str, &str); 4] =
    [("report", ""), ("verdict", "--deliver=dry-run"), ("init", "--deliver=dry-run"), ("check", "")];
const MANY: usize = 200;

pub struct Clones {
    roots: Vec<PathBuf>,
    /// The day of the newest commit, so that the clones' age does not matter.
    today: String,
}

impl Clones {
    pub fn listed_in(variable: &str) -> Result<Option<Self>> {
        let Some(listed) = std::env::var_os(variable) else { return Ok(None) };
        let (roots, mut today) = (Vec::from_iter(std::env::split_paths(&listed)), String::new());
        for root in &roots {
            let log = Command::new("git").args(["log", "-1", "--format=%cs"]).current_dir(root).output()?;
            ensure!(log.status.success(), "{} is no clone", root.display());
            today = today.max(String::from_utf8(log.stdout)?.trim().to_owned());
        }
        Ok(Some(Self { roots, today }))
    }

    pub fn print_commands(&self) -> Result<()> {
        println!("\n| Repository | Command | Alone | As the action |\n|---|---|--:|--:|");
        for (root, (name, flags)) in self.roots.iter().flat_map(|root| COMMANDS.map(|command| (root, command))) {
            let alone = seconds(self.ours(root, name).args(flags.split_whitespace()))?;
            let mut action = bare(binary());
            action.arg("action").env("GITHUB_WORKSPACE", root);
            action.envs([("INPUT_COMMAND", name), ("INPUT_DELIVER", "dry-run"), ("INPUT_TODAY", &self.today)]);
            action.envs([("GITHUB_OUTPUT", "/dev/null"), ("GITHUB_STEP_SUMMARY", "/dev/null")]);
            println!("| {} | `{name}` | {} | {} |", name_of(root), shown(alone), shown(seconds(&mut action)?));
        }
        Ok(())
    }

    pub fn beside_ciburn(&self) -> Result<Target> {
        println!("\n| Repository | `report` | ciburn | Times as fast |\n|---|--:|--:|--:|");
        let mut worst = 0.0_f64;
        for root in &self.roots {
            let ours = seconds(&mut self.ours(root, "report"))?;
            let theirs = seconds(bare("ciburn").args(["audit", "--no-history"]).current_dir(root))?;
            println!("| {} | {} | {} | {:.0} |", name_of(root), shown(ours), shown(theirs), theirs / ours);
            worst = worst.max(ours / theirs);
        }
        Ok(("`report` ÷ ciburn", Some(worst), 0.05))
    }

    /// A repository that is given twice counts once, so each copy is a work tree of links with a history of its own.
    pub fn overview(&self, folder: &Path) -> Result<[Target; 2]> {
        std::fs::create_dir_all(folder)?;
        let copies = Vec::from_iter((0..MANY).map(|number| folder.join(format!("copy-{number}"))));
        for (copy, root) in copies.iter().zip(self.roots.iter().cycle()).filter(|(copy, _)| !copy.exists()) {
            run(bare("cp").arg("-al").arg(root).arg(copy))?;
            run(bare("git").args(["config", "remote.origin.url"]).arg(copy).current_dir(copy))?;
        }
        let in_turn = median(|| copies.iter().try_for_each(|copy| run(&mut self.ours(copy, "report"))))?;
        let mut overview = self.ours(folder, "overview");
        let at_once = seconds(overview.args(&copies))?;
        println!("\n`overview` of {MANY}: {}. Their reports in turn: {}.", shown(at_once), shown(in_turn));
        Ok([
            ("`overview` of 200 ÷ their reports in turn", Some(at_once / in_turn), 1.0),
            ("Peak memory of that, in MB", Some(peak_megabytes(&overview)?), 500.0),
        ])
    }

    fn ours(&self, root: &Path, name: &str) -> Command {
        let mut command = bare(binary());
        command.arg("--repo").arg(root).args([name, "--today", &self.today]);
        command
    }
}

fn name_of(root: &Path) -> String {
    root.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn seconds(command: &mut Command) -> Result<f64> {
    median(|| run(command))
}

fn run(command: &mut Command) -> Result<()> {
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status();
    ensure!(status.with_context(|| format!("cannot run {command:?}"))?.success(), "{command:?} failed");
    Ok(())
}
