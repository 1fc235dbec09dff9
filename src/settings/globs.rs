//! Path patterns from the settings.

use std::borrow::Cow;
use std::fmt;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};

use crate::formats::path::RepoPath;

/// One pattern or a list. `*` stays within a folder, `**` crosses folders, and a folder's name covers its files.
#[derive(Debug, Clone, Default)]
pub struct Globs {
    patterns: Vec<RepoPath>,
    set: GlobSet,
}

impl Globs {
    pub fn new<S: AsRef<str>>(typed: &[S]) -> anyhow::Result<Self> {
        let patterns = typed.iter().map(|pattern| pattern.as_ref().parse()).collect::<Result<Vec<RepoPath>, _>>()?;
        let mut set = GlobSetBuilder::new();
        for pattern in &patterns {
            for form in [pattern.to_string(), format!("{pattern}/**")] {
                set.add(GlobBuilder::new(&form).literal_separator(true).build()?);
            }
        }
        Ok(Self { patterns, set: set.build()? })
    }

    pub fn and(self, other: &Self) -> Self {
        let both: Vec<&str> = self.patterns.iter().chain(&other.patterns).map(RepoPath::as_str).collect();
        // Each pattern has been built before.
        Self::new(&both).unwrap_or(self)
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    pub fn matches(&self, path: &RepoPath) -> bool {
        self.set.is_match(path.as_str())
    }

    /// Whether a file somewhere below `folder` could match. In doubt, it could.
    pub fn may_match_below(&self, folder: &RepoPath) -> bool {
        self.patterns.iter().zip(self.roots()).any(|(pattern, root)| {
            let is_deep = pattern.as_str().contains("**") || pattern.parts().count() > folder.parts().count();
            root == *folder || root.is_inside(folder) || folder.is_inside(&root) && is_deep
        }) || self.matches(folder)
    }

    /// The folder below which each pattern's matches lie.
    pub fn roots(&self) -> impl Iterator<Item = RepoPath> {
        self.patterns.iter().map(|pattern| match pattern.as_str().find(['*', '?', '[', '{']) {
            Some(wildcard) => RepoPath::fixed(&pattern.as_str()[..=wildcard]).folder(),
            None if pattern.file_name().contains('.') => pattern.folder(),
            None => pattern.clone(),
        })
    }
}

impl<'de> Deserialize<'de> for Globs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(OneOrMany)
    }
}

struct OneOrMany;

impl<'de> Visitor<'de> for OneOrMany {
    type Value = Globs;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a path pattern or a list of them")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Globs, E> {
        Ok(Globs::default())
    }

    fn visit_str<E: de::Error>(self, pattern: &str) -> Result<Globs, E> {
        Globs::new(&[pattern]).map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Globs, A::Error> {
        Globs::new(&Vec::<String>::deserialize(de::value::SeqAccessDeserializer::new(items))?)
            .map_err(de::Error::custom)
    }
}

impl JsonSchema for Globs {
    fn schema_name() -> Cow<'static, str> {
        "Globs".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["string", "array"], "items": { "type": "string" } })
    }
}
