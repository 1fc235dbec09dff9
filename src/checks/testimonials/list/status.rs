//! What a row's status and consent columns say about asking for its quote.

use crate::formats::text::slug;

/// From the freest to the strictest. Of a row's columns, the strictest decides.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Open,
    /// A value that we cannot read, as typed. It may be a refusal.
    Unclear(String),
    /// Its speaker has been asked already.
    Asked,
    Declined,
}

const OPEN: &str = "new pending open draft candidate todo submitted received collected imported unreviewed unasked queued \
                    ready approved accepted active verified ok yes y true 1 none high medium low";
const OPEN_PHRASES: &str = "to-do to-ask to-review in-review under-review needs-review pending-review not-asked \
                            not-yet-asked not-asked-yet not-contacted ready-to-ask n-a";
const ASKED: &str = "asked requested contacted emailed granted published live";
const DECLINED: &str =
    "declined decline rejected refused denied withdrawn withdrew revoked retracted vetoed unsubscribed";
const DECLINED_PHRASES: [&str; 6] = ["opted-out", "opt-out", "do-not", "don-t", "said-no", "no-permission"];
const NO: &str = "no n false 0";

/// Parts of the names of columns that record a refusal, and of those that record a consent.
const REFUSALS: &str =
    "optout optedout donot declined refused rejected withdrawn revoked unsubscribed confidential private";
const CONSENTS: &str =
    "permission consent approv optin optedin canuse canquote canpublish mayuse mayquote okto allowed";

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

impl Standing {
    pub fn of_status(typed: &str) -> Self {
        let status = slug(typed);
        let has = |list: &str| status.split('-').any(|word| is_in(list, word));
        let is_denied = has("not never no un t");
        if is_in(OPEN, &status) || is_in(OPEN_PHRASES, &status) || typed.trim() == "-" {
            Self::Open
        } else if has(DECLINED) && !has("not never")
            || DECLINED_PHRASES.iter().any(|phrase| format!("-{status}-").contains(&format!("-{phrase}-")))
        {
            Self::Declined
        } else if has(ASKED) && !is_denied && !has("to be") {
            Self::Asked
        } else {
            Self::Unclear(typed.to_owned())
        }
    }

    /// What a column other than the status says. `name` is in lower case, without spaces or marks.
    pub fn of_column(name: &str, typed: &str) -> Self {
        let is_named = |parts: &str| parts.split(' ').any(|part| name.contains(part));
        let is_no = is_in(NO, &slug(typed));
        let is_detail = ["by", "at", "date", "on", "id", "url", "approver"].iter().any(|ending| name.ends_with(ending))
            && !name.ends_with("permission");
        match Self::of_status(typed) {
            _ if is_named(REFUSALS) => {
                if is_no || typed.trim() == "-" {
                    Self::Open
                } else {
                    Self::Declined
                }
            }
            _ if is_named(CONSENTS) && is_detail => Self::Open,
            // An approval that is lacking may yet come, and a consent that is lacking was refused.
            _ if is_named(CONSENTS) && is_no && !name.contains("approv") => Self::Declined,
            standing if is_named(CONSENTS) => standing,
            _ if name == "asked" || name == "published" => {
                if is_no {
                    Self::Open
                } else {
                    Self::Asked
                }
            }
            _ => Self::Open,
        }
    }

    /// A `state` is as often part of an address, which has capitals.
    pub fn of_state(typed: &str) -> Self {
        match Self::of_status(typed) {
            Self::Unclear(_) if typed.split(' ').all(|word| word.starts_with(char::is_uppercase)) => Self::Open,
            standing => standing,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_status_that_we_know_is_open() {
        let kind = |typed: &str| std::mem::discriminant(&Standing::of_status(typed));
        let table = [
            ("new", &["Pending", "not yet asked", "APPROVED", "to do"][..]),
            ("declined", &["Client declined", "opted out", "Don't use", "asked, then withdrawn", "consent revoked"]),
            ("asked", &["already asked", "Permission granted", "published 4 May"]),
            (
                "?",
                &["not approved", "pending legal", "on hold", "abgelehnt", "❌", "not declined", "not granted", "no"],
            ),
        ];
        for (plain, others) in table {
            others.iter().for_each(|typed| assert_eq!(kind(typed), kind(plain), "{typed}"));
        }
    }
}
