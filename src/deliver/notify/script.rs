//! The repository's own `./notify` program.

use std::io;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

use crate::formats::limits::Limit;
use crate::formats::path::RepoPath;
use crate::formats::text::{counted, pattern};
use crate::problem::Problem;
use crate::repo::Snapshot;
use crate::settings;

const NAME: &str = "./notify";

pub struct Script<'a> {
    child: Child,
    message_file: &'a RepoPath,
}

/// Starts `./notify` if there is one.
pub fn start<'a>(root: &Path, message_file: &'a RepoPath, text: &str) -> Result<Option<Script<'a>>, Problem> {
    let path = RepoPath::fixed("notify");
    if path.under(root).is_dir() {
        return Ok(None);
    }
    let Some(program) = Snapshot::on_disk(root).bytes(&path, Limit::State)? else { return Ok(None) };
    let arguments = if takes_text_only(&program) { vec![text] } else { vec!["-f", message_file.as_str()] };
    let mut command = Command::new(path.under(root));
    command.args(arguments).current_dir(root).env_remove("INPUT_TOKEN");
    // Its output could hold a webhook's address, and would break `--format json`.
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let child = command.spawn().map_err(|error| not_started(&error))?;
    Ok(Some(Script { child, message_file }))
}

impl Script<'_> {
    pub fn wait(mut self, timeout: Duration) -> Result<(), Problem> {
        let kept = format!("the message is kept in {}", self.message_file);
        let problem = match self.child.wait_timeout(timeout) {
            Ok(Some(status)) if status.success() => return Ok(()),
            Ok(Some(status)) => Problem::error(format!("failed with {status}"), kept),
            Ok(None) | Err(_) => {
                self.stop();
                let seconds = usize::try_from(timeout.as_secs()).unwrap_or(usize::MAX);
                let remedy = format!("{kept}; to wait longer, raise `notify.timeout-seconds` in {}", settings::PATH);
                Problem::error(format!("was stopped after {}", counted(seconds, "second")), remedy)
            }
        };
        Err(problem.in_file(NAME))
    }

    /// Ends its whole process group, since what hangs is usually a `curl` that the script started.
    fn stop(&mut self) {
        #[cfg(unix)]
        if let Ok(group) = libc::pid_t::try_from(self.child.id()) {
            // SAFETY: the call takes no pointer, and the group is the child's own until the child is reaped below.
            #[allow(unsafe_code)]
            let _ = unsafe { libc::killpg(group, libc::SIGKILL) };
        }
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn not_started(error: &io::Error) -> Problem {
    let (why, remedy) = match error.kind() {
        io::ErrorKind::NotFound => {
            ("its interpreter is not installed".to_owned(), "use the command line on a machine that has it")
        }
        io::ErrorKind::PermissionDenied => ("it is not executable".to_owned(), "run `chmod +x notify`"),
        _ => (error.to_string(), "begin it with a `#!` line"),
    };
    let remedy = format!("{remedy}, or set `notify.script: false` in {}", settings::PATH);
    Problem::error(format!("could not be started: {why}"), remedy).in_file(NAME)
}

/// Older scripts take the text as their only argument, and would send the word `-f`.
fn takes_text_only(program: &[u8]) -> bool {
    let script = String::from_utf8_lossy(program);
    let code = || script.lines().filter(|line| !line.trim_start().starts_with('#'));
    let reads_text = pattern(r#"\b(?i:msg|message|text)="?\$\{?[1*@]"#);
    let knows_flag = pattern(r#"-f\s*[)|]|["']-f["']|= -f\b|--file|\bgetopts\b"#);
    code().any(|line| reads_text.is_match(line)) && !code().any(|line| knows_flag.is_match(line))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_text_only_scripts_from_those_that_take_a_file() {
        let text_only = ["MSG=\"$1\"", "MSG=${1:?}", "message=\"$*\"", "# no --file yet\nMSG=\"$1\"\n[ -f sent ]"];
        let takes_file = ["cat \"$2\"", "MSG=\"$1\"\n[ \"$1\" = -f ]", "case $1 in -f|--body) ;; *) MSG=\"$1\";; esac"];
        assert_eq!(text_only.map(|script| takes_text_only(script.as_bytes())), [true; 4]);
        assert_eq!(takes_file.map(|script| takes_text_only(script.as_bytes())), [false; 3]);
    }
}
