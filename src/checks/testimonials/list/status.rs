//! What a row's status and consent columns say about asking for its quote.

use std::sync::LazyLock;

use super::COLUMNS;
use crate::formats::lists::{List, WordSet};
use crate::formats::text::slug;

/// From the freest to the strictest. Of a row's columns, the strictest decides.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    #[default]
    Open,
    /// A value that we cannot read, as typed. It may be a refusal.
    Unclear(String),
    /// Its speaker has been asked already.
    Asked,
    Declined,
}

static OPEN: WordSet = COLUMNS.set("open");
static ASKED: WordSet = COLUMNS.set("asked");
static DECLINED: WordSet = COLUMNS.set("declined");
static NO: WordSet = COLUMNS.set("no");
static HELD: WordSet = COLUMNS.set("held");
static DECLINED_PHRASES: LazyLock<List> = LazyLock::new(|| COLUMNS.get("declined phrases"));
static REFUSALS: LazyLock<List> = LazyLock::new(|| COLUMNS.get("refusal"));
static CONSENTS: LazyLock<List> = LazyLock::new(|| COLUMNS.get("consent"));

impl Standing {
    pub fn of_status(typed: &str) -> Self {
        let status = slug(typed).replace('-', "_");
        let has = |words: &[&str]| status.split('_').any(|word| words.contains(&word));
        let has_one_of = |list: &WordSet| status.split('_').any(|word| list.contains(word));
        if OPEN.contains(&status) || typed.trim() == "-" {
            Self::Open
        } else if has_one_of(&DECLINED) && !has(&["not", "never"])
            || DECLINED_PHRASES.words().any(|phrase| format!("_{status}_").contains(&format!("_{phrase}_")))
        {
            Self::Declined
        } else if has_one_of(&ASKED) && !has(&["not", "never", "no", "un", "t", "to", "be"]) {
            Self::Asked
        } else {
            Self::Unclear(typed.to_owned())
        }
    }

    /// What a column other than the status says. `name` is in lower case, without spaces or marks.
    pub fn of_column(name: &str, typed: &str) -> Self {
        let is_named = |parts: &List| parts.words().any(|part| name.contains(part));
        let is_no = NO.contains(&slug(typed));
        let is_detail = ["by", "at", "date", "on", "id", "url", "approver"].iter().any(|ending| name.ends_with(ending))
            && !name.ends_with("permission");
        match Self::of_status(typed) {
            _ if is_named(&REFUSALS) => {
                if is_no || typed.trim() == "-" {
                    Self::Open
                } else {
                    Self::Declined
                }
            }
            _ if is_named(&CONSENTS) && is_detail => Self::Open,
            // An approval that is lacking may yet come, and a consent that is lacking was refused.
            _ if is_named(&CONSENTS) && is_no && !name.contains("approv") => Self::Declined,
            standing if is_named(&CONSENTS) => standing,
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

    /// What the key of a group of quotes says of them, if it is a status at all.
    pub fn of_group(key: &str) -> Option<Self> {
        let name = slug(key);
        match Self::of_status(key) {
            Self::Unclear(_) if Self::of_column(&name.replace('-', ""), "yes") == Self::Declined => {
                Some(Self::Declined)
            }
            Self::Unclear(_) if !name.split('-').any(|word| HELD.contains(word)) => None,
            standing => Some(standing),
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
