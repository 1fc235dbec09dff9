//! Committing through the API, so that GitHub signs the commit. Each call is safe to repeat.

use base64::prelude::*;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use ureq::http::Method;

use super::client::Client;
use super::error::ApiError;
use crate::formats::markdown::escape;

pub struct NewCommit {
    pub message: String,
    pub parents: Vec<String>,
    /// The tree that `files` change.
    pub base_tree: String,
    pub files: Vec<NewFile>,
}

pub struct NewFile {
    pub path: String,
    pub mode: i32,
    /// `None` deletes it.
    pub bytes: Option<Vec<u8>>,
}

#[derive(Deserialize)]
pub struct MadeCommit {
    pub sha: String,
    verification: Option<Verification>,
}

#[derive(Deserialize)]
struct Verification {
    verified: bool,
}

#[derive(Deserialize)]
struct Object {
    sha: String,
}

#[derive(Deserialize)]
struct Rule {
    #[serde(rename = "type")]
    kind: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BranchMove {
    Create,
    FastForward,
    Force,
}

impl MadeCommit {
    /// GitHub signs for an app's token, such as a workflow's, and not for a person's.
    pub fn is_unsigned(&self) -> bool {
        self.verification.as_ref().is_some_and(|verification| !verification.verified)
    }
}

impl Client {
    /// Only rulesets tell. Classic branch protection can be read by administrators alone.
    pub fn requires_signatures(&self, branch: &str) -> Result<bool, ApiError> {
        let rules: Vec<Rule> = self.get(&format!("rules/branches/{}?per_page=100", escape::path(branch)))?;
        Ok(rules.iter().any(|rule| rule.kind.as_deref() == Some("required_signatures")))
    }

    /// It names no author, or GitHub would not sign. No branch moves.
    pub fn commit(&self, new: &NewCommit) -> Result<MadeCommit, ApiError> {
        let mut entries = Vec::new();
        for NewFile { path, mode, bytes } in &new.files {
            let blob = |bytes| json!({ "content": BASE64_STANDARD.encode(bytes), "encoding": "base64" });
            let stored = bytes.as_ref().map(|bytes| self.create::<Object>("git/blobs", &blob(bytes))).transpose()?;
            let sha = stored.map(|blob| blob.sha);
            entries.push(json!({ "path": path, "mode": format!("{mode:o}"), "type": "blob", "sha": sha }));
        }
        let tree: Object = self.create("git/trees", &json!({ "base_tree": new.base_tree, "tree": entries }))?;
        self.create("git/commits", &json!({ "message": new.message, "tree": tree.sha, "parents": new.parents }))
    }

    pub fn move_branch(&self, branch: &str, sha: &str, how: BranchMove) -> Result<(), ApiError> {
        if how == BranchMove::Create {
            let body = json!({ "ref": format!("refs/heads/{branch}"), "sha": sha });
            return self.create::<IgnoredAny>("git/refs", &body).map(drop);
        }
        let route = format!("git/refs/heads/{}", escape::path(branch));
        let body = json!({ "sha": sha, "force": how == BranchMove::Force });
        self.retrying(|| self.write::<IgnoredAny>(Method::PATCH, &route, &body)).map(drop)
    }

    fn create<T: DeserializeOwned>(&self, route: &str, body: &Value) -> Result<T, ApiError> {
        self.retrying(|| self.write(Method::POST, route, body))
    }
}
