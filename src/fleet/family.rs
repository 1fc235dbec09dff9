//! What an article's name says: its date, and its family, which is the slug before that date.

use crate::formats::date::{Date, find_numeric};
use crate::formats::text::slug;

const OPS_FAMILIES: [&str; 5] = ["self-review", "skill-evals", "vuln-scan", "batch-health", "repo-pulse"];
const OUR_FAMILIES: [&str; 3] = ["signal-verdict", "beat-tracker", "testimonial-scan"];

pub struct ArticleName {
    pub family: String,
    pub date: Option<Date>,
}

impl ArticleName {
    pub fn of(stem: &str) -> Self {
        let prefix = find_numeric(stem).map_or(stem, |(_, span)| &stem[..span.start]);
        Self { family: slug(prefix), date: last_date_in(stem) }
    }
}

/// Whether an article's family or a log's title is that of one of this program's checks.
pub fn is_ours(slug: &str) -> bool {
    is_among(slug, &OUR_FAMILIES)
}

/// Whether the family is about the agent's own running.
pub fn is_ops(slug: &str) -> bool {
    is_among(slug, &OPS_FAMILIES)
}

fn is_among(slug: &str, families: &[&str]) -> bool {
    families.iter().any(|name| slug.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('-')))
}

/// Daily articles and newsletters are outward even when a skill tagged `meta` writes them.
pub fn is_publication(family: &str) -> bool {
    family.is_empty() || family == "daily" || family.starts_with("newsletter") || family.starts_with("weekly")
}

/// A name such as `recap-FROM-to-UNTIL` was published on its last date.
pub fn last_date_in(name: &str) -> Option<Date> {
    let (date, span) = find_numeric(name)?;
    let rest = &name[span.end..];
    let ends_range = |gap: &str| matches!(slug(gap).as_str(), "" | "to" | "through" | "thru" | "until");
    Some(
        find_numeric(rest).filter(|(_, span)| ends_range(&rest[..span.start])).map_or(date, |(last, _)| last.max(date)),
    )
}
