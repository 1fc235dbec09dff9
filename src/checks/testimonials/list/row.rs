//! The shape gate: what a row must hold, whatever its columns are called.

use serde_json::{Map, Value};

use super::status::Standing;
use crate::checks::testimonials::quote::Place;
use crate::checks::testimonials::rubric::Grade;
use crate::checks::testimonials::speaker::UNKNOWN;
use crate::checks::testimonials::transcript::plain_line;
use crate::formats::text::{one_line, shorten, slug};
use crate::problem::Problem;
use crate::settings::testimonials::Columns;

const TEXT: &str = "text quote testimonial testimonial-text quote-text message review review-text review-content content body \
                    comment comments feedback your-testimonial transcript response";
const SPEAKER: &str = "speaker speaker-name name author author-name customer-name client-name reviewer-name full-name your-name \
                       customer client reviewer person submitted-by respondent contact-name";
const STATUS: &str =
    "status approval-status testimonial-status quote-status review-status request-status moderation-status";
const DIMENSIONS: [&str; 4] = ["specificity", "authenticity", "impact", "clarity"];

#[derive(Debug, Clone)]
pub struct Row {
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

impl Row {
    pub fn has_status(&self, statuses: &[&str]) -> bool {
        self.status
            .as_ref()
            .is_some_and(|status| statuses.iter().any(|other| status.to_lowercase() == other.trim().to_lowercase()))
    }
}

#[derive(Debug, Clone, Default)]
pub struct Rows {
    /// The file or table, if there is one.
    pub source: Option<String>,
    pub good: Vec<Row>,
    pub bad: Vec<Problem>,
}

impl Rows {
    pub fn of(source: &str) -> Self {
        Self { source: Some(source.to_owned()), ..Self::default() }
    }

    pub fn admit(&mut self, place: Place, record: Result<Value, String>, columns: &Columns) {
        let fields = record.and_then(|record| match record {
            Value::Object(fields) => Ok(Fields::new(fields)),
            _ => Err("it is not an object".to_owned()),
        });
        let named = fields
            .as_ref()
            .ok()
            .and_then(Fields::key)
            .map_or_else(String::new, |key| format!(" (id {})", shorten(&key, 40)));
        match fields.and_then(|fields| fields.row(place.clone(), columns)) {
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

fn names<'a>(set: &'a Option<String>, usual: &'a str) -> Vec<String> {
    set.as_deref().map_or_else(|| usual.split(' ').map(fold).collect(), |name| vec![fold(name)])
}

pub fn is_text_column(name: &str, columns: &Columns) -> bool {
    names(&columns.text, TEXT).contains(&fold(name))
}

/// The fields that are filled in.
struct Fields(Map<String, Value>);

impl Fields {
    fn new(fields: Map<String, Value>) -> Self {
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

    fn text(&self, what: &str, names: &[String]) -> Result<Option<String>, String> {
        let value = names.iter().find_map(|name| self.0.get(name)).map(|value| value.get("name").unwrap_or(value));
        value.map(|value| value.as_str().map(plain_line).ok_or_else(|| format!("its {what} is not text"))).transpose()
    }

    fn row(&self, place: Place, columns: &Columns) -> Result<Row, String> {
        let text = self
            .text("quote", &names(&columns.text, TEXT))?
            .ok_or("it has no quote (a `text` field, or the one that `testimonials.columns.text` names)")?;
        let parts: Vec<_> =
            ["firstname", "lastname"].iter().filter_map(|part| self.0.get(*part)?.as_str()).map(one_line).collect();
        let speaker = self
            .text("speaker", &names(&columns.speaker, SPEAKER))?
            .or_else(|| (!parts.is_empty()).then(|| parts.join(" ")));
        let status = self.text("status", &names(&columns.status, STATUS))?;
        let standing = self.standing(columns);
        let status = status.or_else(|| self.approval());
        // Last, since it is as often part of an address.
        let status =
            status.or_else(|| self.0.get("state").filter(|_| columns.status.is_none())?.as_str().map(plain_line));
        self.check_points()?;
        Ok(Row {
            place,
            key: self.key(),
            text,
            speaker: speaker.unwrap_or_else(|| UNKNOWN.to_owned()),
            status,
            standing,
            grade: self.grade()?,
        })
    }

    fn standing(&self, columns: &Columns) -> Standing {
        let status_names = names(&columns.status, STATUS);
        let of_column = |(name, value): (&String, &Value)| {
            let typed = value.as_str().map_or_else(|| value.to_string(), plain_line);
            match name.as_str() {
                _ if status_names.contains(name) => Standing::of_status(&typed),
                "state" if columns.status.is_none() => Standing::of_state(&typed),
                _ => Standing::of_column(name, &typed),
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

/// CSV, and some proxies, give numbers as text.
fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().replace(',', ".").parse().ok())
}
