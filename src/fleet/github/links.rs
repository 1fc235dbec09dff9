//! The pull requests that skills say in their logs that they opened.

use std::collections::BTreeSet;

use crate::fleet::Archive;
use crate::formats::date::{Date, Period};
use crate::formats::name::JobName;
use crate::formats::text::slug;
use crate::services::github::PullAddress;

const MARK: &str = "/pull/";
/// A line with one of these tells of somebody else's work, or of an earlier run's.
const RECAP_WORDS: [&str; 7] = ["merged", "reviewed", "closed", "stale", "stalled", "awaiting", "by"];

pub struct Link<'a> {
    pub job: &'a JobName,
    pub date: Date,
    pub host: &'a str,
    pub address: PullAddress,
}

/// Each pull request once, with the first log section that links it, oldest first.
pub fn first_links(archive: &Archive, period: Period) -> Vec<Link<'_>> {
    let (mut links, mut seen, finder) = (Vec::new(), BTreeSet::new(), memchr::memmem::Finder::new(MARK));
    for log in archive.logs.iter().filter(|log| period.contains(log.date)) {
        for at in finder.find_iter(log.of_the_day().as_bytes()).map(|at| log.span.start + at) {
            let Some((host, address)) = address_around(&log.text, at) else { continue };
            let section = log.sections.iter().find(|section| section.span.contains(&at) && !section.bookkeeping);
            if seen.insert(address.clone()) && !is_recap(&log.text[..at]) {
                links.extend(section.and_then(|section| section.skill.as_ref()).map(|job| Link {
                    job,
                    date: log.date,
                    host,
                    address,
                }));
            }
        }
    }
    links
}

fn address_around(text: &str, at: usize) -> Option<(&str, PullAddress)> {
    let in_address = |c: char| c.is_ascii_alphanumeric() || "-_.:/".contains(c);
    let start = text[..at].trim_end_matches(in_address).len();
    let mut parts = text[start..at].rsplit_once("://")?.1.split('/');
    let (host, owner, repository) = (parts.next()?, parts.next()?.to_lowercase(), parts.next()?.to_lowercase());
    let digits = text[at + MARK.len()..].split(|c: char| !c.is_ascii_digit()).next()?;
    let number = digits.parse::<i32>().ok()?.unsigned_abs();
    parts.next().is_none().then_some((host, PullAddress { owner, repository, number }))
}

fn is_recap(before: &str) -> bool {
    let line = before.rsplit(['\n', '\r']).next().unwrap_or_default();
    slug(line.rsplit_once("://").map_or(line, |(words, _)| words)).split('-').any(|word| RECAP_WORDS.contains(&word))
}
