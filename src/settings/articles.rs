use schemars::JsonSchema;
use serde::Deserialize;

use super::Globs;
use crate::formats::path::RepoPath;

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ArticleSettings {
    /// The folders that hold articles. The default is `articles` and `output/articles`.
    pub folders: Vec<RepoPath>,
    /// When given, only these files are outward content.
    pub outward: Globs,
    /// Files that are outward content as well, though they are ops articles or a tracker's reports.
    pub include: Globs,
    /// Files that are never outward content.
    pub exclude: Globs,
}

impl Default for ArticleSettings {
    fn default() -> Self {
        Self {
            folders: vec![RepoPath::fixed("articles"), RepoPath::fixed("output/articles")],
            outward: Globs::default(),
            include: Globs::default(),
            exclude: Globs::default(),
        }
    }
}
