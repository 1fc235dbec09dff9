//! Faults in a user's files: where each is, why it is one, and what to do.

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// How many problems of one kind a person is shown, and how many the JSON lists.
pub const MOST_PRINTED: usize = 20;
pub const MOST_LISTED: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, thiserror::Error)]
pub struct Problem {
    pub severity: Severity,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub cause: String,
    pub remedy: String,
}

impl Problem {
    pub fn error(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { severity: Severity::Error, file: None, line: None, cause: cause.into(), remedy: remedy.into() }
    }

    pub fn warning(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::error(cause, remedy).into_warning()
    }

    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub fn in_file(self, file: impl fmt::Display) -> Self {
        Self { file: Some(file.to_string()), ..self }
    }

    pub fn at(self, file: impl fmt::Display, line: usize) -> Self {
        Self { line: Some(line), ..self.in_file(file) }
    }

    /// `file:line: cause`, with as much of the place as is known.
    pub fn headline(&self) -> String {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{file}:{line}: {}", self.cause),
            (Some(file), None) => format!("{file}: {}", self.cause),
            (None, _) => self.cause.clone(),
        }
    }

    /// What problems of one kind have in common: the cause without its quoted words and numbers.
    fn kind(&self) -> (Severity, String) {
        let unquoted = self.cause.split('`').step_by(2).flat_map(str::chars);
        (self.severity, unquoted.filter(|c| !c.is_ascii_digit()).collect())
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.headline(), self.remedy)
    }
}

/// Collects problems so that one run reports them all. As an error, it holds at least one error.
#[derive(Debug, Clone, Default, Serialize, thiserror::Error)]
#[serde(transparent)]
pub struct Problems {
    found: Vec<Problem>,
    #[serde(skip)]
    known: rustc_hash::FxHashSet<Problem>,
}

impl Problems {
    /// A problem that is already listed is dropped, since several steps may read one file.
    pub fn push(&mut self, problem: Problem) {
        if self.known.insert(problem.clone()) {
            self.found.push(problem);
        }
    }

    /// Keeps the failure and carries on without the value.
    pub fn keep<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.push(problem)).ok()
    }

    /// As [`Self::keep`], for a file that the run can do without.
    pub fn tolerate<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        self.keep(result.map_err(Problem::into_warning))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Problem> {
        self.found.iter()
    }

    /// The first `most` of each kind, and then a line for each kind that counts the rest.
    pub fn condensed(&self, most: usize) -> Vec<Problem> {
        let (mut shown, mut kinds) = (Vec::new(), IndexMap::new());
        for problem in self.iter() {
            let (count, _) = kinds.entry(problem.kind()).or_insert((0, problem));
            *count += 1;
            shown.extend((*count <= most).then(|| problem.clone()));
        }
        let rest = kinds.into_values().filter(|(count, _)| *count > most).map(|(count, first)| Problem {
            cause: format!("{} more like this one: {}", count - most, first.cause),
            file: None,
            line: None,
            remedy: String::new(),
            ..*first
        });
        shown.extend(rest);
        shown
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.iter().filter(|problem| problem.severity == severity).count()
    }

    /// Fails with everything found so far if any of it is an error.
    pub fn stop_on_error(&self) -> Result<(), Self> {
        if self.count(Severity::Error) == 0 { Ok(()) } else { Err(self.clone()) }
    }
}

impl Extend<Problem> for Problems {
    fn extend<I: IntoIterator<Item = Problem>>(&mut self, problems: I) {
        problems.into_iter().for_each(|problem| self.push(problem));
    }
}

impl IntoIterator for Problems {
    type Item = Problem;
    type IntoIter = std::vec::IntoIter<Problem>;

    fn into_iter(self) -> Self::IntoIter {
        self.found.into_iter()
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = self.iter().map(ToString::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}
