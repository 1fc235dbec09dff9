//! The judgments that the sidecar lacks. It holds one for each session and skill.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::{JUDGMENTS, Key, Line, read_lines, read_on_disk};

pub struct NewLines {
    pub count: usize,
    pub text: String,
}

impl NewLines {
    /// Those of `lines` that are not in `sidecar`.
    pub fn beside(sidecar: &[u8], lines: Vec<Line>) -> anyhow::Result<Self> {
        let mut wanted: FxHashSet<Key> = lines.iter().map(Line::key).collect();
        read_lines(sidecar, |line: Line| _ = wanted.remove(&line.key()))?;
        Self::of(lines, wanted)
    }

    /// The same for the sidecar in the working tree, which may be of any size.
    pub fn on_disk(root: &Path, lines: Vec<Line>) -> anyhow::Result<Self> {
        let mut wanted: FxHashSet<Key> = lines.iter().map(Line::key).collect();
        if !wanted.is_empty() {
            read_on_disk(root, JUDGMENTS, |line: Line| _ = wanted.remove(&line.key()))?;
        }
        Self::of(lines, wanted)
    }

    fn of(lines: Vec<Line>, mut wanted: FxHashSet<Key>) -> anyhow::Result<Self> {
        let count = wanted.len();
        let new = lines.iter().filter(|line| wanted.remove(&line.key()));
        let text = new.map(|line| serde_json::to_string(line).map(|json| json + "\n")).collect::<Result<_, _>>()?;
        Ok(Self { count, text })
    }
}
