//! Reading a repository's items, in pages as large as GitHub can answer.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::client::Client;
use super::error::ApiError;
use super::items::{Actor, ActorKind, Item, ItemKind, Nodes};
use crate::formats::date::{Date, days_after};

/// Larger pages of pull requests run into GitHub's time limit.
const LARGEST_PAGE: usize = 50;
const SMALLEST_PAGE: usize = 3;
/// For one kind of item. Each takes up to two of the hour's 1,000 points.
const MOST_REQUESTS: usize = 100;
/// After the first of these many items, a list that would run to the second is left for a search by author.
const CROWDED: (usize, usize) = (200, 2000);
const MOST_RESULTS_OF_A_SEARCH: usize = 1000;
const MOST_AUTHORS: usize = 5;

const ACTOR: &str = "fragment Who on Actor { login kind: __typename }";
const PAGE: &str = "nodes { ...Item } pageInfo { hasNextPage endCursor }";

/// The items of one kind that were opened or changed since a day.
#[derive(Debug, Clone)]
pub struct Listing {
    pub items: Vec<Item>,
    /// The first day that is wanted.
    pub from: Date,
    /// The failure that ended the list before its time.
    pub cut: Option<ApiError>,
    /// Every item from this day on is among them.
    all_from: Date,
    /// The logins of which every item that is wanted is among them.
    whole_authors: BTreeSet<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct PullAddress {
    pub owner: String,
    pub repository: String,
    pub number: u32,
}

impl Listing {
    /// The day from which it holds every item by these logins, or with none, by anyone.
    pub fn complete_from(&self, authors: &BTreeSet<String>) -> Date {
        if !authors.is_empty() && authors.is_subset(&self.whole_authors) { self.from } else { self.all_from }
    }
}

impl ItemKind {
    /// The repository's field that lists them, and the fragment `Item` that reads one.
    fn query(self) -> (&'static str, &'static str) {
        match self {
            Self::Issue => ("issues", include_str!("issue.graphql")),
            Self::PullRequest => ("pullRequests", include_str!("pull_request.graphql")),
            Self::Discussion => ("discussions", include_str!("discussion.graphql")),
        }
    }
}

/// Asks for pages, and halves them for as long as they are too heavy.
struct Pager<'a> {
    client: &'a Client,
    size: usize,
    requests: usize,
}

impl<'a> Pager<'a> {
    fn new(client: &'a Client) -> Self {
        Self { client, size: LARGEST_PAGE, requests: 0 }
    }

    /// `request` gives the query and its variables for a size. GitHub may also answer a heavy one with items that lack
    /// their events, which `is_hollow` tells.
    fn ask<T>(
        &mut self,
        request: impl Fn(usize) -> (String, Value),
        read: impl Fn(&Value, usize) -> Result<T, ApiError>,
        is_hollow: impl Fn(&T) -> bool,
    ) -> Result<T, ApiError> {
        loop {
            let (query, variables) = request(self.size);
            self.requests += 1;
            if self.size <= SMALLEST_PAGE {
                return read(&self.client.graphql(&query, &variables)?, self.size);
            }
            if let Some(data) = self.client.graphql_unless_heavy(&query, &variables)? {
                let answer = read(&data, self.size)?;
                if !is_hollow(&answer) {
                    return Ok(answer);
                }
            }
            self.size /= 2;
        }
    }

    /// The connection at `pointer` in the reply to a query that takes `$size`. `None` once the requests are used up.
    fn page(&mut self, query: &str, variables: &Value, pointer: &str) -> Result<Option<Nodes<Item>>, ApiError> {
        let request = |size: usize| {
            let mut variables = variables.clone();
            variables["size"] = json!(size);
            (query.to_owned(), variables)
        };
        let read = |data: &Value, _| {
            let page = data.pointer(pointer).and_then(|page| Nodes::<Item>::deserialize(page).ok());
            let hidden = || ApiError::Refused { status: 403, message: "the token may not read them".to_owned() };
            page.filter(Nodes::hides_none).ok_or_else(hidden)
        };
        (self.requests < MOST_REQUESTS).then(|| self.ask(request, read, |page| are_hollow(page.iter()))).transpose()
    }
}

/// One such item may be a quirk of its own.
fn are_hollow<'a>(items: impl Iterator<Item = &'a Item>) -> bool {
    items.filter(|item| item.lacks_its_events()).count() > 1
}

struct Lister<'a> {
    pager: Pager<'a>,
    kind: ItemKind,
    found: BTreeMap<u64, Item>,
    listing: Listing,
}

impl Lister<'_> {
    /// The last to change come first, so that an old item which a job still updates is among them.
    fn list(&mut self, today: Date, is_a_jobs: impl Fn(&Item) -> bool) -> Result<(), ApiError> {
        let ((field, fragment), project, from) = (self.kind.query(), &self.pager.client.project, self.listing.from);
        let query = format!(
            "query Items($owner: String!, $name: String!, $size: Int!, $after: String) {{ \
             repository(owner: $owner, name: $name) {{ items: {field}(first: $size, after: $after, \
             orderBy: {{field: UPDATED_AT, direction: DESC}}) {{ {PAGE} }} }} }}\n{fragment}{ACTOR}"
        );
        let (mut variables, mut has_searched) =
            (json!({ "owner": project.owner, "name": project.name, "after": null }), false);
        while let Some(page) = self.pager.page(&query, &variables, "/repository/items")? {
            let edge = page.iter().last().map(|item| item.updated_at.date_naive());
            variables["after"] = json!(page.next());
            self.found.extend(page.into_all().map(|item| (item.number, item)));
            let Some(edge) = edge.filter(|edge| *edge >= from && !variables["after"].is_null()) else {
                self.listing.all_from = from;
                break;
            };
            self.listing.all_from = days_after(edge, 1);
            let days_since = |day: Date| usize::try_from((today - day).num_days()).unwrap_or(0) + 1;
            let is_long = self.found.len() * days_since(from) > CROWDED.1 * days_since(edge);
            if !has_searched && is_long && self.found.len() >= CROWDED.0 {
                has_searched = true;
                let theirs: Vec<&Item> = self.found.values().filter(|item| is_a_jobs(item)).collect();
                if 2 * theirs.len() < self.found.len() && self.search_all(authors_of(&theirs)) {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Returns whether every search was whole. If not, the plain list may still get there.
    fn search_all(&mut self, authors: Vec<Actor>) -> bool {
        authors.len() <= MOST_AUTHORS && authors.iter().all(|author| matches!(self.search(author), Ok(true)))
    }

    /// A search comes from an index, so it counts only if it finds one of the author's items that we know.
    fn search(&mut self, author: &Actor) -> Result<bool, ApiError> {
        let (kind, only) = match self.kind {
            ItemKind::Issue => ("ISSUE", "is:issue "),
            ItemKind::PullRequest => ("ISSUE", "is:pr "),
            ItemKind::Discussion => ("DISCUSSION", ""),
        };
        let query = format!(
            "query Search($terms: String!, $size: Int!, $after: String) {{ \
             items: search(query: $terms, type: {kind}, first: $size, after: $after) {{ {PAGE} }} }}\n{}{ACTOR}",
            self.kind.query().1
        );
        let app = if author.kind == ActorKind::Other { "app/" } else { "" };
        let (repository, from) = (self.pager.client.project.full_name(), self.listing.from);
        let terms = format!("repo:{repository} {only}author:{app}{} updated:>={from} sort:created-desc", author.login);
        let by_author = self.found.values().filter(|item| item.author.as_ref() == Some(author));
        let known: BTreeSet<u64> = by_author.map(|item| item.number).collect();
        let (mut variables, mut results) = (json!({ "terms": terms, "after": null }), 0);
        let mut is_current = known.is_empty();
        while let Some(page) = self.pager.page(&query, &variables, "/items")? {
            results += page.iter().count();
            is_current |= page.iter().any(|item| known.contains(&item.number));
            variables["after"] = json!(page.next());
            // The cap on results looks like their end, so the search starts anew from the oldest so far.
            let oldest = page.iter().last().filter(|_| results + self.pager.size >= MOST_RESULTS_OF_A_SEARCH);
            let rest = oldest.map(|item| format!("{terms} created:<={}", item.created_at.format("%Y-%m-%dT%H:%M:%SZ")));
            self.found.extend(page.into_all().map(|item| (item.number, item)));
            if let Some(rest) = rest {
                (variables, results) = (json!({ "terms": rest, "after": null }), 0);
            } else if variables["after"].is_null() {
                self.listing.whole_authors.extend(is_current.then(|| author.login.clone()));
                return Ok(is_current);
            }
        }
        Ok(false)
    }
}

/// Those of `items`, and the account of a workflow's own token.
fn authors_of(items: &[&Item]) -> Vec<Actor> {
    let all = items.iter().filter_map(|item| item.author.clone()).chain([Actor::actions()]);
    all.map(|author| (author.login.clone(), author)).collect::<BTreeMap<_, _>>().into_values().collect()
}

impl Client {
    /// Whether links to `host` lead to this server.
    pub fn serves_host(&self, host: &str) -> bool {
        self.project.page().split('/').nth(2).is_some_and(|own| own.eq_ignore_ascii_case(host))
    }

    /// Where other people's items are too many to read, those by the authors of the jobs' items are searched for.
    pub fn items(
        &self,
        kind: ItemKind,
        from: Date,
        today: Date,
        is_a_jobs: impl Fn(&Item) -> bool,
    ) -> Result<Listing, ApiError> {
        let listing =
            Listing { items: Vec::new(), from, cut: None, all_from: Date::MAX, whole_authors: BTreeSet::new() };
        let mut lister = Lister { pager: Pager::new(self), kind, found: BTreeMap::new(), listing };
        match lister.list(today, is_a_jobs).err() {
            Some(error) if lister.found.is_empty() => Err(error),
            cut => {
                let items = lister.found.into_values().filter(|item| item.updated_at.date_naive() >= from).collect();
                Ok(Listing { items, cut, ..lister.listing })
            }
        }
    }

    /// In any repository on this server. `None` for each that does not exist, or that the token may not see.
    pub fn pulls_at(&self, addresses: &[PullAddress]) -> Result<Vec<Option<Item>>, ApiError> {
        let (mut found, mut pager) = (Vec::new(), Pager::new(self));
        while found.len() < addresses.len() {
            let left = &addresses[found.len()..];
            let read = |data: &Value, size: usize| {
                let pull = |at| Item::deserialize(&data[format!("pull{at}")]["item"]).ok();
                Ok((0..size.min(left.len())).map(pull).collect::<Vec<_>>())
            };
            let request = |size: usize| pulls_query(&left[..size.min(left.len())]);
            found.extend(pager.ask(request, read, |pulls| are_hollow(pulls.iter().flatten()))?);
        }
        Ok(found)
    }
}

fn pulls_query(addresses: &[PullAddress]) -> (String, Value) {
    let (mut declared, mut fields, mut variables) = (Vec::new(), String::new(), Map::new());
    for (at, PullAddress { owner, repository, number }) in addresses.iter().enumerate() {
        declared.push(format!("$owner{at}: String!, $name{at}: String!, $number{at}: Int!"));
        fields += &format!(
            "pull{at}: repository(owner: $owner{at}, name: $name{at}) {{ item: pullRequest(number: $number{at}) {{ ...Item }} }} "
        );
        let values = [("owner", json!(owner)), ("name", json!(repository)), ("number", json!(number))];
        variables.extend(values.map(|(name, value)| (format!("{name}{at}"), value)));
    }
    let fragment = ItemKind::PullRequest.query().1;
    (format!("query Pulls({}) {{ {fields}}}\n{fragment}{ACTOR}", declared.join(", ")), Value::Object(variables))
}
