//! The pull requests that a run knows of. Where there are many, it reads the open and the recent ones, and asks for
//! older ones by their branch.

use std::collections::{BTreeMap, BTreeSet};

use chrono::Days;

use super::marker::state_of;
use crate::change::ReviewState;
use crate::formats::date::Date;
use crate::services::github::{ApiError, Client, Pull};

/// Longer than any rule looks back for a merge.
const RECENT: Days = Days::new(35);
const MOST_RECENT_PAGES: usize = 3;

#[derive(Default)]
pub struct KnownPulls {
    /// The open pull request from each branch, or else the newest.
    pub by_branch: BTreeMap<String, Pull>,
    /// `None` once every pull request is known.
    older: Option<Older>,
}

struct Older {
    /// The repository's owner by its present name, which a search by branch needs.
    owner: Option<String>,
    /// How many requests it would take to read them all.
    pages: usize,
    asked_for: BTreeSet<String>,
}

impl KnownPulls {
    pub fn read(client: &Client, today: Date) -> Result<Self, ApiError> {
        let mut known = Self::default();
        for page in client.pulls_by_last_update().take(MOST_RECENT_PAGES) {
            let page = page?;
            if known.older.is_none() && page.next.is_some() {
                let pages = page.number_of_pages().map_or(usize::MAX, |pages| pages as usize);
                let owner = page.items.first().and_then(Pull::owner);
                known.older = Some(Older { owner, pages, asked_for: BTreeSet::new() });
            }
            let is_recent = page.items.last().and_then(Pull::updated_on).is_some_and(|day| day + RECENT >= today);
            known.extend(page.items);
            if !is_recent {
                break;
            }
        }
        if known.older.is_some() {
            known.extend(client.open_pulls()?);
        }
        Ok(known)
    }

    /// Makes sure that the newest pull request from each of `branches` is known. Returns whether it learnt of any.
    pub fn look_up(&mut self, client: &Client, branches: impl Iterator<Item = String>) -> Result<bool, ApiError> {
        let Some(older) = &mut self.older else { return Ok(false) };
        let is_open = |branch: &String| self.by_branch.get(branch).is_some_and(Pull::is_open);
        let unknown: Vec<_> =
            branches.filter(|branch| !is_open(branch) && older.asked_for.insert(branch.clone())).collect();
        let found = if unknown.len() > older.pages {
            self.older = None;
            client.all_pulls()?
        } else {
            let from = |branch: &String| client.pulls_from(older.owner.as_deref(), branch);
            unknown.iter().map(from).collect::<Result<Vec<_>, _>>()?.concat()
        };
        Ok(self.extend(found))
    }

    /// For those of `branches` whose pull request someone else closed unmerged.
    pub fn ask_who_closed(&mut self, client: &Client, branches: &[String]) -> Result<(), ApiError> {
        for branch in branches {
            if let Some(pull) = self.by_branch.get_mut(branch)
                && pull.closed_by.is_none()
                && state_of(pull) == ReviewState::Declined
            {
                pull.closed_by = Some(client.closer_of(pull.number)?);
            }
        }
        Ok(())
    }

    /// What is known of a pull request stays as it was first read, which was before the fetch.
    fn extend(&mut self, pulls: Vec<Pull>) -> bool {
        let rank = |pull: &Pull| (pull.is_open(), pull.number);
        let mut has_learnt = false;
        for pull in pulls.into_iter().filter(|pull| !pull.is_from_fork()) {
            if self.by_branch.get(&pull.head.branch).is_none_or(|known| rank(known) < rank(&pull)) {
                self.by_branch.insert(pull.head.branch.clone(), pull);
                has_learnt = true;
            }
        }
        has_learnt
    }
}
