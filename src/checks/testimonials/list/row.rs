//! The shape gate: what a row must hold, whatever its columns are called.

use std::borrow::Cow;
use std::sync::LazyLock;

use serde_json::{Map, Value};

use super::COLUMNS;
use super::status::Standing;
use crate::checks::testimonials::quote::Place;
use crate::checks::testimonials::rubric::Grade;
use crate::checks::testimonials::speaker::UNKNOWN;
use crate::checks::testimonials::transcript::plain_line;
use crate::formats::lists::WordSet;
use crate::formats::text::{one_line, shorten, slug};
use crate::problem::Problem;
use crate::settings::testimonials::Columns;

static TEXT: LazyLock<Vec<&str>> = LazyLock::new(|| COLUMNS.get("text").words().collect());
static SPEAKER: LazyLock<Vec<&str>> = LazyLock::new(|| COLUMNS.get("speaker").words().collect());
static STATUS: LazyLock<Vec<&str>> = LazyLock::new(|| COLUMNS.get("status").words().collect());
static COLLECTION: WordSet = COLUMNS.set("collection");
const DIMENSIONS: [&str; 4] = ["specificity", "authenticity", "impact", "clarity"];

#[derive(Debug, Clone)]
pub struct ListRow {
    pub place: Place,
    /// The row's own `id`.
    pub key: Option<String>,
    pub text: String,
    pub speaker: String,
    pub status: Option<String>,
    pub standing: Standing,
    /// The grade that the row itself records.
    pub grade: Option<Grade>,
}

impl ListRow {
    pub fn has_status(&self, statuses: &[&str]) -> bool {
        self.status
            .as_ref()
            .is_some_and(|status| statuses.iter().any(|other| status.to_lowercase() == other.trim().to_lowercase()))
    }
}

/// What the entries around a row say of it.
#[derive(Debug, Clone, Default)]
pub struct Inherited {
    pub speaker: Option<String>,
    pub standing: Standing,
}

impl Inherited {
    /// The nearest speaker holds, and the strictest standing.
    pub fn add(&mut self, outer: &Self) {
        self.speaker = self.speaker.take().or_else(|| outer.speaker.clone());
        self.standing = self.standing.clone().max(outer.standing.clone());
    }
}

#[derive(Debug, Clone, Default)]
pub struct ListRows {
    /// The file or table, if there is one.
    pub source: Option<String>,
    pub good: Vec<ListRow>,
    pub bad: Vec<Problem>,
}

impl ListRows {
    pub fn of(source: &str) -> Self {
        Self { source: Some(source.to_owned()), ..Self::default() }
    }

    pub fn admit(&mut self, place: Place, record: Result<Value, String>, inherited: Inherited, columns: &Columns) {
        let fields = record.and_then(|record| match record {
            Value::Object(fields) => Ok(Fields::new(fields)),
            _ => Err("it is not an object".to_owned()),
        });
        let named = fields
            .as_ref()
            .ok()
            .and_then(Fields::key)
            .map_or_else(String::new, |key| format!(" (id {})", shorten(&key, 40)));
        match fields.and_then(|fields| fields.row(place.clone(), inherited, columns)) {
            Ok(row) => self.good.push(row),
            Err(cause) => {
                self.bad.push(place.warning(format!("this row{named} is left out: {cause}"), "correct or remove it"))
            }
        }
    }
}

/// So that `Customer Name`, `customer_name` and `customerName` are one column.
fn fold(name: &str) -> String {
    slug(name).replace('-', "")
}

fn names(set: &Option<String>, usual: &[&'static str]) -> Vec<Cow<'static, str>> {
    set.as_deref().map_or_else(|| usual.iter().map(|name| Cow::from(*name)).collect(), |name| vec![fold(name).into()])
}

pub fn is_text_column(name: &str, columns: &Columns) -> bool {
    names(&columns.text, &TEXT).contains(&fold(name).into())
}

pub fn holds_quotes(key: &str) -> bool {
    COLLECTION.contains(&fold(key))
}

/// The fields that are filled in.
pub struct Fields(Map<String, Value>);

impl Fields {
    pub fn new(fields: Map<String, Value>) -> Self {
        let is_filled = |value: &Value| !value.is_null() && !value.as_str().is_some_and(|text| text.trim().is_empty());
        Self(
            fields
                .into_iter()
                .filter(|(_, value)| is_filled(value))
                .map(|(name, value)| (fold(&name), value))
                .collect(),
        )
    }

    fn key(&self) -> Option<String> {
        self.0.get("id").map(|id| id.as_str().map_or_else(|| id.to_string(), one_line))
    }

    /// A person may be an object with a name, and a quote a list of paragraphs.
    fn text(&self, what: &str, names: &[Cow<'_, str>]) -> Result<Option<String>, String> {
        let Some(value) = names.iter().find_map(|name| self.0.get(&**name)) else { return Ok(None) };
        let text = match value {
            Value::Object(person) => Self::new(person.clone()).speaker(&Columns::default())?,
            Value::Array(parts) if !parts.is_empty() => {
                parts.iter().map(Value::as_str).collect::<Option<Vec<_>>>().map(|parts| plain_line(&parts.join(" ")))
            }
            _ => value.as_str().map(plain_line),
        };
        text.map(Some).ok_or_else(|| format!("its {what} is not text"))
    }

    pub fn speaker(&self, columns: &Columns) -> Result<Option<String>, String> {
        let parts: Vec<_> =
            ["firstname", "lastname"].iter().filter_map(|part| self.0.get(*part)?.as_str()).map(one_line).collect();
        let whole = self.text("speaker", &names(&columns.speaker, &SPEAKER))?;
        Ok(whole.or_else(|| (!parts.is_empty()).then(|| parts.join(" "))))
    }

    fn row(&self, place: Place, inherited: Inherited, columns: &Columns) -> Result<ListRow, String> {
        let text = self
            .text("quote", &names(&columns.text, &TEXT))?
            .ok_or("it has no quote (a `text` field, or the one that `testimonials.columns.text` names)")?;
        let speaker = self.speaker(columns)?.or(inherited.speaker.as_deref().map(plain_line));
        let status = self.text("status", &names(&columns.status, &STATUS))?;
        let standing = self.standing(columns).max(inherited.standing);
        let status = status.or_else(|| self.approval());
        // Last, since it is as often part of an address.
        let status =
            status.or_else(|| self.0.get("state").filter(|_| columns.status.is_none())?.as_str().map(plain_line));
        self.check_points()?;
        Ok(ListRow {
            place,
            key: self.key(),
            text,
            speaker: speaker.unwrap_or_else(|| UNKNOWN.to_owned()),
            status,
            standing,
            grade: self.grade()?,
        })
    }

    pub fn standing(&self, columns: &Columns) -> Standing {
        let status_names = names(&columns.status, &STATUS);
        let of_column = |(name, value): (&String, &Value)| {
            let typed = value.as_str().map_or_else(|| value.to_string(), plain_line);
            match name.as_str() {
                _ if status_names.contains(&name.into()) => Standing::of_status(&typed),
                "state" if columns.status.is_none() => Standing::of_state(&typed),
                _ => Standing::of_column(name, &typed).max(consent_within(value)),
            }
        };
        self.0.iter().map(of_column).max().unwrap_or(Standing::Open)
    }

    /// Some services export a yes or no in place of a status.
    fn approval(&self) -> Option<String> {
        let yes = ["true", "yes", "1"].contains(&slug(&self.0.get("approved")?.to_string()).as_str());
        Some(if yes { "approved" } else { "unapproved" }.to_owned())
    }

    fn grade(&self) -> Result<Option<Grade>, String> {
        // A figure under `score` is the customer's own rating.
        let is_rating = |score: &Value| {
            score.is_number() || score.as_str().is_some_and(|text| text.trim().starts_with(char::is_numeric))
        };
        let Some(score) = self.0.get("score").filter(|score| !is_rating(score)) else { return Ok(None) };
        let wrong = || format!("its score, {}, is not HIGH, MEDIUM or LOW", shorten(&score.to_string(), 30));
        score.as_str().and_then(Grade::named).map(Some).ok_or_else(wrong)
    }

    fn check_points(&self) -> Result<(), String> {
        let points = |name: &str, least: f64, most: f64| {
            let within = |value| number(value).filter(|points| (least..=most).contains(points));
            self.0
                .get(name)
                .map(|value| within(value).ok_or_else(|| format!("its {name} is not from {least} to {most}")))
                .transpose()
        };
        let dimensions = DIMENSIONS.iter().map(|name| points(name, 1.0, 5.0)).collect::<Result<Vec<_>, _>>()?;
        // On its own, a total may be an order's.
        if dimensions.iter().all(Option::is_none) {
            return Ok(());
        }
        match (dimensions.into_iter().sum::<Option<f64>>(), points("total", 4.0, 20.0)?) {
            (Some(sum), Some(total)) if (sum - total).abs() > 0.01 => {
                Err(format!("its total is {total}, but its dimensions add up to {sum}"))
            }
            _ => Ok(()),
        }
    }
}

/// A refusal may be kept with the person, as in `author: {name: Mei, consent: false}`.
fn consent_within(value: &Value) -> Standing {
    let of_field = |(name, value): (&String, &Value)| match value {
        Value::Null => Standing::Open,
        Value::String(typed) if typed.trim().is_empty() => Standing::Open,
        Value::String(typed) => Standing::of_column(&fold(name), typed),
        _ => Standing::of_column(&fold(name), &value.to_string()),
    };
    value.as_object().into_iter().flatten().map(of_field).max().unwrap_or_default()
}

/// CSV, and some proxies, give numbers as text.
fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().replace(',', ".").parse().ok())
}
