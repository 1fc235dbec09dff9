use std::num::NonZeroU16;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::formats::path::RepoPath;
use crate::problem::Problem;

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct TestimonialSettings {
    /// The names of the people whose own lines are never scored. The default is a `Robert` with no surname.
    pub operators: Option<Vec<String>>,
    /// The list of testimonials, as JSON Lines, CSV, JSON or YAML. The default is `memory/testimonials` in one of these.
    pub file: Option<RepoPath>,
    /// The list's column names, where they are not among the usual ones.
    #[serde(deserialize_with = "super::or_default")]
    pub columns: Columns,
    /// How many doubtful LOW quotes one scan may send to the model, if there is one. The default is 20.
    pub second_readings: Option<usize>,
    /// A database to read the list from instead of a file.
    #[serde(deserialize_with = "super::or_default")]
    pub sql: SqlSettings,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Columns {
    /// The column that holds the quote.
    pub text: Option<String>,
    /// The column that holds the speaker's name.
    pub speaker: Option<String>,
    /// The column that `--status` is compared with.
    pub status: Option<String>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct SqlSettings {
    /// The address of an HTTP proxy that runs SQL. Without it, no database is asked.
    pub url: Option<String>,
    /// The table or view, with its schema if need be. The default is `testimonials`.
    pub table: String,
    /// The key of the request's JSON under which the statement is sent. The default is `query`.
    pub request_key: String,
    /// How long one attempt may take. The default is 15.
    pub timeout_seconds: Option<NonZeroU16>,
}

impl Default for SqlSettings {
    fn default() -> Self {
        Self { url: None, table: "testimonials".to_owned(), request_key: "query".to_owned(), timeout_seconds: None }
    }
}

impl SqlSettings {
    /// The only statement that is ever sent. Rows are filtered by status afterwards, so no argument can reach the database.
    pub fn statement(&self) -> Result<String, Problem> {
        let is_name =
            |part: &str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-');
        let parts: Vec<&str> = self.table.split('.').collect();
        if parts.len() > 2 || !parts.iter().all(|part| is_name(part)) {
            let remedy = "write it as `table` or `schema.table`, in letters, digits and underscores";
            return Err(Problem::error("`testimonials.sql.table` is not a table's name", remedy).in_file(super::PATH));
        }
        if self
            .url
            .as_ref()
            .is_some_and(|url| !url::Url::parse(url).is_ok_and(|url| ["http", "https"].contains(&url.scheme())))
        {
            let remedy = "give the proxy's address, starting with https://, and not the database's own";
            return Err(Problem::error("`testimonials.sql.url` is not a web address", remedy).in_file(super::PATH));
        }
        Ok(format!("SELECT * FROM \"{}\"", parts.join("\".\"")))
    }
}
