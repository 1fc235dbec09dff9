use std::borrow::Cow;
use std::fmt;
use std::num::NonZeroU16;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::Globs;

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct JobSettings {
    /// Text in the first line of its commits' messages, where `*` stands for anything. One pattern or a list.
    pub commits: Subjects,
    /// The files that it writes.
    pub outputs: Globs,
    /// Its cron, if a scheduler outside this repository starts it.
    pub schedule: Option<String>,
    /// The kind of work that it does, where its name misleads.
    pub work: Option<Work>,
    /// What one run costs, in US dollars, where no record says.
    pub usd_a_run: Option<Usd>,
    /// Report this job, and never advise a change to it.
    pub pinned: bool,
    /// It is named under `trackers`.
    #[serde(skip)]
    pub is_tracker: bool,
}

impl JobSettings {
    /// Joins what stands under `trackers` to what stands under `jobs`.
    pub(super) fn with_tracker(self, tracker: Self) -> Self {
        Self {
            commits: Subjects([self.commits.0, tracker.commits.0].concat()),
            outputs: self.outputs.and(&tracker.outputs),
            schedule: self.schedule.or(tracker.schedule),
            work: self.work.or(tracker.work),
            usd_a_run: self.usd_a_run.or(tracker.usd_a_run),
            pinned: self.pinned || tracker.pinned,
            is_tracker: true,
        }
    }

    /// Whether it says how to find a job's runs or outputs.
    pub fn names_traces(&self) -> bool {
        !self.commits.0.is_empty() || !self.outputs.is_empty()
    }
}

/// What kind of work a job does, which decides what advice is fair.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Work {
    /// An agent, a digest or a monitor: it is there to produce something.
    Content,
    /// It watches health, security or uptime, and is quiet by nature.
    Watchdog,
    /// Tests, clean-up, releases.
    Automation,
}

/// US dollars.
#[derive(Debug, Clone, Copy, JsonSchema)]
pub struct Usd(#[schemars(range(min = 0, max = 1_000_000))] pub f64);

impl<'de> Deserialize<'de> for Usd {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        super::report::dollars(deserializer, "dollars for one run, from 0 to 1000000, such as 0.40").map(Self)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Subjects(pub Vec<String>);

impl<'de> Deserialize<'de> for Subjects {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(OneOrMany)
    }
}

struct OneOrMany;

impl<'de> Visitor<'de> for OneOrMany {
    type Value = Subjects;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("part of a commit message in quotes, such as \"digest: *\", or a list of them")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Subjects, E> {
        Ok(Subjects::default())
    }

    fn visit_str<E: de::Error>(self, typed: &str) -> Result<Subjects, E> {
        // Every commit would match, a person's too.
        if typed.chars().all(|c| c == '*' || c.is_whitespace()) {
            return Err(E::invalid_value(Unexpected::Str(typed), &self));
        }
        Ok(Subjects(vec![typed.to_owned()]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Subjects, A::Error> {
        let mut all = Vec::new();
        while let Some(Subjects(more)) = items.next_element()? {
            all.extend(more);
        }
        Ok(Subjects(all))
    }
}

impl JsonSchema for Subjects {
    fn schema_name() -> Cow<'static, str> {
        "Subjects".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["string", "array"], "items": { "type": "string" } })
    }
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct VerdictSettings {
    /// Demote a tracker that has passed once it goes uncited for this many days. Without it, a pass is for ever.
    pub rolling_window_days: Option<NonZeroU16>,
    /// Open pull requests for the advice of every job. It is on by default, except where there is an `aeon.yml` or a tracker file.
    pub propose: Option<bool>,
    /// Keep one issue that shows every job. It is on by default, except where there is an `aeon.yml` or a tracker file.
    pub dashboard: Option<bool>,
}
