//! Git over HTTP(S): credentials, retries, and what a server's refusal means.

use std::cell::{Cell, RefCell};

use git2::{ErrorClass, FetchOptions, Oid, PushOptions, RemoteCallbacks, Repository};
use url::Url;

use super::credentials::Credentials;
use super::exchange::{Depth, Heads, branch_ref, download, moved_meanwhile};
use super::rejection::PushError;
use super::smart::{Error, Smart};
use crate::formats::text::shorten;
use crate::problem::Problem;
use crate::services::http::{Failure, Remote};
use crate::services::wait::Wait;

const FETCH_ATTEMPTS: u32 = 4;

pub struct Http {
    /// Without credentials, so that it can be shown.
    address: Url,
    credentials: Option<Credentials>,
    smart: Smart,
    pause: Wait,
}

impl Http {
    pub fn new(git: &Repository, mut address: Url, credentials: Option<Credentials>, pause: Wait) -> Self {
        let _ = (address.set_username(""), address.set_password(None));
        let remote = Remote::new(address.clone(), credentials.as_ref().map(Credentials::header));
        let smart = Smart::new(remote.through(configured_proxy(git, &address)), address.clone());
        Self { address, credentials, smart, pause }
    }

    pub fn fetch(&self, git: &Repository, references: &[String], depth: Depth) -> Result<Heads, Problem> {
        let depth = match depth {
            Depth::Commits(count) if git.is_shallow() || is_new(git) => count,
            Depth::All if git.is_shallow() => i32::MAX,
            _ => 0,
        };
        let mut retries = self.pause.retries(FETCH_ATTEMPTS);
        loop {
            let mut options = FetchOptions::new();
            options.depth(depth);
            let error = match self.smart.run(|address| download(git, address, references, options)) {
                Ok(heads) => return Ok(heads),
                Err(error) => error,
            };
            if self.lasting_remedy(&error).is_some() || !retries.wait(None) {
                return Err(self.problem("fetch from", &error));
            }
        }
    }

    pub fn push(&self, git: &Repository, branch: &str, from: Option<Oid>, to: Option<Oid>) -> Result<(), PushError> {
        let (raced, status, remarks) = (Cell::new(false), RefCell::new(None), RefCell::new(Vec::new()));
        let mut callbacks = RemoteCallbacks::new();
        callbacks.push_negotiation(|updates| {
            raced.set(updates.iter().any(|update| update.src() != from.unwrap_or(Oid::ZERO_SHA1)));
            if raced.get() { Err(moved_meanwhile()) } else { Ok(()) }
        });
        // A push that the server rejects still returns success. Only these two callbacks learn of it.
        callbacks.push_update_reference(|_, rejection| {
            status.replace(rejection.map(str::to_owned));
            Ok(())
        });
        callbacks.sideband_progress(|text| {
            remarks.borrow_mut().extend_from_slice(text);
            true
        });
        let mut options = PushOptions::new();
        options.remote_callbacks(callbacks);
        // Only a commit that does not descend from the old one is forced, and only our own branches get such.
        let replaces = from.zip(to).is_some_and(|(from, to)| !git.graph_descendant_of(to, from).unwrap_or(false));
        let source = to.map_or_else(String::new, |commit| format!("{}{commit}", if replaces { "+" } else { "" }));
        let spec = format!("{source}:{}", branch_ref(branch));
        let pushed = self.smart.run(|address| git.remote_anonymous(address)?.push(&[spec], Some(&mut options)));
        match (pushed, status.take()) {
            (Ok(()), None) => Ok(()),
            (Ok(()), Some(status)) => {
                let words = format!("{status}. {}", String::from_utf8_lossy(&remarks.take()));
                Err(PushError::of_rejection(branch, &words, &self.quote(&words)))
            }
            (Err(_), _) if raced.get() => Err(PushError::Raced),
            (Err(error), _) if self.lasting_remedy(&error).is_some() => {
                Err(PushError::Refused(self.problem("push to", &error)))
            }
            (Err(error), _) => Err(PushError::Broken(self.problem("push to", &error))),
        }
    }

    /// What to do about a failure that trying again will not cure.
    fn lasting_remedy(&self, error: &Error) -> Option<&'static str> {
        match error {
            Error::Http(failure) if failure.is_about_certificate() => {
                Some("name the server's certificate authority in SSL_CERT_FILE")
            }
            Error::Http(Failure::Redirected) => Some("give the remote its new address with `git remote set-url`"),
            Error::Http(_) if self.smart.is_given_up() => Some("run again when the server answers faster"),
            Error::NotGit => Some("check the address with `git remote -v`, and any proxy on the way"),
            Error::Refused { status, .. } => match status.as_u16() {
                401 | 404 if self.credentials.is_none() => Some(
                    "for GitHub, set GITHUB_TOKEN (and GITHUB_SERVER_URL on Enterprise); elsewhere, put credentials in the remote's address",
                ),
                401 | 404 => Some("check the address, and that the token is valid for this repository"),
                403 => Some("give the token `contents: write` under the workflow's `permissions`"),
                _ => None,
            },
            Error::Git(error) if error.class() == ErrorClass::Os => Some("free some space or grant access to `.git`"),
            _ => None,
        }
    }

    fn problem(&self, step: &str, error: &Error) -> Problem {
        let cause = format!("cannot {step} {}: {}", self.address, self.quote(&error.to_string()));
        Problem::error(cause, self.lasting_remedy(error).unwrap_or("run again when the server can be reached"))
    }

    fn quote(&self, words: &str) -> String {
        let hide = |credentials: &Credentials| credentials.hide_in(words);
        shorten(&self.credentials.as_ref().map_or_else(|| words.to_owned(), hide), 400)
    }
}

fn is_new(git: &Repository) -> bool {
    git.references().is_ok_and(|mut references| references.next().is_none())
}

/// Git's own setting, for this server or for all.
fn configured_proxy(git: &Repository, address: &Url) -> Option<String> {
    let (config, server) = (git.config().ok()?, address.origin().ascii_serialization());
    let keys = [format!("http.{address}.proxy"), format!("http.{server}/.proxy"), format!("http.{server}.proxy")];
    keys.iter().map(String::as_str).chain(["http.proxy"]).find_map(|key| config.get_string(key).ok())
}
