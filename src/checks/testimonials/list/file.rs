//! A list as JSON Lines, as a JSON array, or as a spreadsheet's CSV.

use std::borrow::Cow;

use serde_json::Value;
use serde_json::value::RawValue;

use super::row::{Rows, is_text_column};
use crate::checks::testimonials::quote::Place;
use crate::formats::text::{Lines, pattern, split_lines};
use crate::problem::Problem;
use crate::settings;
use crate::settings::testimonials::Columns;

/// A title or notes may stand above the header, in no more rows than this.
const PREAMBLE: usize = 20;

fn has_extension(name: &str, extensions: &[&str]) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension.to_lowercase().as_str()))
}

/// Whether a file is a list, and not a transcript.
pub fn is_list(name: &str) -> bool {
    has_extension(name, &["jsonl", "ndjson", "json", "csv", "tsv"])
}

pub fn parse(name: &str, text: &str, columns: &Columns) -> Result<Rows, Problem> {
    let is_json = !has_extension(name, &["csv", "tsv"]) && (is_list(name) || text.trim_start().starts_with(['{', '[']));
    let text = &*if is_json { text.into() } else { without_padding(text) };
    let (mut rows, lines) = (Rows::of(name), Lines::of(text));
    let records = if is_json || text.trim().is_empty() { json(text) } else { table(name, text, columns)? };
    for (offset, record) in records {
        rows.admit(Place::new(name, lines.number_at(offset)), record, columns);
    }
    Ok(rows)
}

/// Each record, or what is wrong with it, and the offset at which it starts.
type Records = Vec<(usize, Result<Value, String>)>;

fn json(text: &str) -> Records {
    let read = |source: &str| {
        let cause = |error: serde_json::Error| {
            format!("it is not valid JSON ({})", error.to_string().split(" at line").next().unwrap_or_default())
        };
        (source.as_ptr() as usize - text.as_ptr() as usize, serde_json::from_str(source).map_err(cause))
    };
    // An array, or objects that are each spread over several lines.
    let whole = serde_json::from_str::<Vec<&RawValue>>(text)
        .or_else(|_| serde_json::Deserializer::from_str(text).into_iter().collect());
    match whole {
        Ok(records) => records.into_iter().map(|record| read(record.get())).collect(),
        Err(_) => {
            let lines =
                split_lines(text).map(|(_, line)| line.trim().trim_start_matches('\u{feff}').trim_end_matches(','));
            lines
                .filter(|line| !["", "[", "]"].contains(line) && !line.starts_with('#') && !line.starts_with("//"))
                .map(read)
                .collect()
        }
    }
}

/// In a table typed as `name, "text"`, the space would hide the quotation mark from the parser.
fn without_padding(text: &str) -> Cow<'_, str> {
    let is_padded = split_lines(text).next().is_some_and(|(_, header)| header.contains(", ") || header.contains("; "));
    if is_padded { pattern(r#"([,;]) +("[^",;\r\n])"#).replace_all(text, "$1$2") } else { text.into() }
}

/// The rows that are not blank, each with its offset and its source.
fn cells(text: &str, delimiter: u8) -> impl Iterator<Item = (usize, &str, csv::StringRecord)> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    let rows = std::iter::from_fn(move || {
        let (start, mut record) = (reader.position().byte() as usize, csv::StringRecord::new());
        reader.read_record(&mut record).ok().filter(|more| *more)?;
        let source = text.get(start..reader.position().byte() as usize)?;
        Some((start + source.len() - source.trim_start_matches(['\r', '\n']).len(), source, record))
    });
    rows.filter(|(.., record)| record.iter().any(|cell| !cell.is_empty()))
}

fn table(name: &str, text: &str, columns: &Columns) -> Result<Records, Problem> {
    let headers = b",;\t|".iter().rev().flat_map(|delimiter| {
        let rows = cells(text, *delimiter).take(PREAMBLE).enumerate();
        let headers = rows.filter(|(_, (.., row))| row.iter().any(|cell| is_text_column(cell, columns)));
        headers.map(|(index, (.., header))| (*delimiter, index, header))
    });
    // A title such as "Feedback" is a header too, but a narrower one.
    let Some((delimiter, index, header)) = headers.max_by_key(|(_, index, header)| {
        (header.iter().filter(|cell| !cell.is_empty()).count(), std::cmp::Reverse(*index))
    }) else {
        let remedy = format!("head it `text`, or name it as `testimonials.columns.text` in {}", settings::PATH);
        return Err(Problem::error("no column is known to hold the quotes", remedy).at(name, 1));
    };
    let record = |source: &str, row: &csv::StringRecord| {
        if source.matches('"').count() % 2 == 1 && source.trim().contains(['\r', '\n']) {
            return Err("a quotation mark is never closed, so it swallows the lines below".to_owned());
        }
        if row.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
            return Err(format!(
                "it has {} cells under {} columns, so its text may need quotation marks",
                row.len(),
                header.len()
            ));
        }
        Ok(header.iter().zip(row).map(|(column, cell)| (column.to_owned(), Value::from(cell))).collect())
    };
    let rows = cells(text, delimiter).skip(index + 1).filter(|(.., row)| *row != header);
    Ok(rows.map(|(offset, source, row)| (offset, record(source, &row))).collect())
}
