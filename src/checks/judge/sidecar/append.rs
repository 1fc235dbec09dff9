//! Adding judgments to the sidecar, once for each session and skill.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use rustc_hash::FxHashSet;

use super::{JUDGMENTS, Line, SessionKey, read_lines, read_on_disk};
use crate::change::{ChangeSet, Check, Decision, FileEdit, Given, Mode};
use crate::checks::judge::SkillId;
use crate::deliver::{Delivered, Receipt, disk};
use crate::formats::limits::Limit;
use crate::formats::path::RepoPath;
use crate::formats::text::counted;
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;

/// Its findings are the number of lines that were new.
pub struct Append(pub Vec<Line>);

type Keys = FxHashSet<(SessionKey, SkillId)>;

impl Append {
    /// Write mode. Delivery replaces whole files, which would lose a line that another program appends meanwhile,
    /// so this is one true append. The lock keeps two of our runs from both finding a session new.
    pub fn in_place(&self, root: &Path) -> anyhow::Result<Delivered<usize>> {
        let mut delivered =
            Delivered { findings: 0, receipt: Receipt::new(Mode::Write), warnings: Problems::default() };
        if self.0.is_empty() {
            return Ok(delivered);
        }
        let _lock = disk::lock(root);
        let mut wanted = self.keys();
        read_on_disk(root, JUDGMENTS, |line: Line| _ = wanted.remove(&line.key()))?;
        if !wanted.is_empty() {
            let path = Snapshot::on_disk(root).resolve(&RepoPath::fixed(JUDGMENTS))?;
            delivered.findings = wanted.len();
            append(&path.under(root), self.text_of(wanted)?).map_err(|error| {
                Problem::error(format!("cannot be appended to: {error}"), "free some space or grant write access")
                    .in_file(&path)
            })?;
            delivered.receipt.changed.push(path);
        }
        Ok(delivered)
    }

    fn keys(&self) -> Keys {
        self.0.iter().map(Line::key).collect()
    }

    fn text_of(&self, mut wanted: Keys) -> serde_json::Result<String> {
        let lines = self.0.iter().filter(|line| wanted.remove(&line.key()));
        lines.map(|line| serde_json::to_string(line).map(|json| json + "\n")).collect()
    }
}

impl Check for Append {
    type Observed = ();
    type Findings = usize;

    fn name(&self) -> &'static str {
        "skill-judge"
    }

    fn decide(&self, given: Given<'_>, _: &()) -> anyhow::Result<Decision<usize>> {
        let path = RepoPath::fixed(JUDGMENTS);
        let mut bytes = given.snapshot.bytes(&path, Limit::State)?.unwrap_or_default();
        let mut wanted = self.keys();
        read_lines(bytes.as_slice(), |line: Line| _ = wanted.remove(&line.key()))?;
        let (new, mut changes) = (wanted.len(), ChangeSet::default());
        if new > 0 {
            bytes.extend(after(bytes.last().copied(), self.text_of(wanted)?).bytes());
            changes.subject = format!("skill-judge: record {}", counted(new, "judgment"));
            changes.edits.push(FileEdit { path, bytes });
        }
        Ok(Decision { findings: new, changes, warnings: Problems::default() })
    }
}

/// A line that a killed writer left unfinished must not swallow our first.
fn after(last_byte: Option<u8>, text: String) -> String {
    if last_byte.is_none_or(|byte| byte == b'\n') { text } else { format!("\n{text}") }
}

fn append(path: &Path, text: String) -> io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    let mut last = [b'\n'];
    if file.metadata()?.len() > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    file.write_all(after(Some(last[0]), text).as_bytes())
}
