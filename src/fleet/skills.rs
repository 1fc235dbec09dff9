//! Every skill that the repository knows, and which one a file name or log heading means.

use std::collections::BTreeMap;
use std::ops::Bound;

use rayon::prelude::*;

use super::{Schedules, SkillName};
use crate::markdown::FrontMatter;
use crate::problem::Problems;
use crate::repo::{RepoPath, Snapshot};
use crate::settings::Limit;
use crate::text::slug;

#[derive(Debug, Clone, Default)]
pub struct Skill {
    pub tags: Vec<String>,
    /// The whole of its `SKILL.md`, or nothing.
    pub instructions: String,
    pub enabled: bool,
    pub under_review: bool,
}

impl Skill {
    pub fn is_ops(&self) -> bool {
        self.tags.iter().any(|tag| tag == "meta" || tag == "ops")
    }
}

#[derive(Debug, Default)]
pub struct Skills {
    by_name: BTreeMap<SkillName, Skill>,
    by_slug: BTreeMap<String, SkillName>,
    by_title: BTreeMap<String, SkillName>,
}

impl Skills {
    pub(super) fn load(
        snapshot: &Snapshot,
        schedules: &Schedules,
        trackers: &[SkillName],
        problems: &mut Problems,
    ) -> Self {
        let mut skills = Self::default();
        let folders = problems.tolerate(snapshot.folders(&RepoPath::fixed("skills"))).unwrap_or_default();
        let read = |folder: &RepoPath| {
            let name: SkillName = folder.file_name().parse().ok()?;
            Some((name, snapshot.text(&folder.join("SKILL.md").ok()?, Limit::Content)))
        };
        for (name, text) in folders.par_iter().filter_map(read).collect::<Vec<_>>() {
            let Some(instructions) = problems.tolerate(text).flatten() else { continue };
            let front = FrontMatter::of(&instructions);
            let titles = ["name", "title"].into_iter().filter_map(|key| front?.value(key));
            skills.by_title.extend(titles.map(|title| (slug(title), name.clone())));
            let tags = front.iter().flat_map(|front| front.list("tags")).map(str::to_lowercase).collect();
            skills.by_name.insert(name, Skill { tags, instructions, ..Skill::default() });
        }
        for (name, entry) in schedules.entries() {
            skills.by_name.entry(name.clone()).or_default().enabled = entry.enabled;
        }
        for name in trackers {
            skills.by_name.entry(name.clone()).or_default().under_review = true;
        }
        skills.by_slug =
            skills.by_name.keys().chain(trackers).map(|name| (slug(name.as_str()), name.clone())).collect();
        skills
    }

    pub fn get(&self, name: &SkillName) -> Option<&Skill> {
        self.by_name.get(name)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&SkillName, &Skill)> {
        self.by_name.iter()
    }

    /// The skill that has this slug as its name or title.
    pub fn named(&self, slug: &str) -> Option<&SkillName> {
        self.by_slug.get(slug).or_else(|| self.by_title.get(slug))
    }

    /// As [`Self::named`]; else the one skill whose name the slug begins (`star-momentum` for
    /// star-momentum-alert); else the skill whose name begins the slug (`last30` for `last30-bitcoin`).
    pub fn meant_by(&self, slug: &str) -> Option<&SkillName> {
        let shortened = || slug.rmatch_indices('-').find_map(|(at, _)| self.named(&slug[..at]));
        self.named(slug).or_else(|| self.only_one_begun_by(slug)).or_else(shortened)
    }

    /// Forks ship some hundred skills that are switched off, so those give way to one that runs.
    fn only_one_begun_by(&self, slug: &str) -> Option<&SkillName> {
        let start = format!("{slug}-");
        let later = self.by_slug.range::<str, _>((Bound::Included(start.as_str()), Bound::Unbounded));
        let mut begun: Vec<&SkillName> =
            later.take_while(|(name, _)| name.starts_with(&start)).map(|(_, name)| name).collect();
        if begun.len() > 1 {
            begun.retain(|name| self.get(name).is_some_and(|skill| skill.enabled || skill.under_review));
        }
        begun.first().copied().filter(|_| begun.len() == 1)
    }
}
