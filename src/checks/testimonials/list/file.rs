//! A list as JSON Lines, JSON, YAML or a spreadsheet's CSV.

use std::borrow::Cow;

use serde_json::Value;
use serde_json::value::RawValue;

use super::nested;
use super::row::{Inherited, ListRows, is_text_column};
use super::tree::{self, Fault, Node};
use crate::checks::testimonials::quote::Place;
use crate::formats::text::{Lines, pattern, split_lines};
use crate::formats::yaml;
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
    is_data(name) || has_extension(name, &["jsonl", "ndjson", "csv", "tsv"])
}

/// Whether it is in a format that is more often used for something else.
pub fn is_data(name: &str) -> bool {
    has_extension(name, &["json", "yml", "yaml"])
}

pub fn parse(name: &str, text: &str, columns: &Columns) -> Result<ListRows, Problem> {
    let mut rows = ListRows::of(name);
    let is_json = !has_extension(name, &["csv", "tsv"]) && (is_list(name) || text.trim_start().starts_with(['{', '[']));
    if is_json && let Some(documents) = documents(name, text)? {
        for record in documents.iter().flat_map(|document| nested::records(document, columns)) {
            rows.admit(Place::new(name, record.line), Ok(record.fields), record.inherited, columns);
        }
        return Ok(rows);
    }
    let text = &*if is_json { text.into() } else { without_padding(text) };
    let records = if is_json || text.trim().is_empty() { json_lines(text) } else { table(name, text, columns)? };
    let lines = Lines::of(text);
    for (offset, record) in records {
        rows.admit(Place::new(name, lines.number_at(offset)), record, Inherited::default(), columns);
    }
    Ok(rows)
}

/// A file that is read as a whole. `None` for JSON Lines, in which a faulty line spoils no other.
fn documents(name: &str, text: &str) -> Result<Option<Vec<Node>>, Problem> {
    let invalid = |format: &str, line: usize, cause: &str, remedy: String| {
        Problem::error(format!("this is not a valid {format} list: {cause}"), remedy).at(name, line)
    };
    if has_extension(name, &["yml", "yaml"]) {
        return tree::of_yaml(text).map(Some).map_err(|(line, cause)| {
            let source = split_lines(text).nth(line.saturating_sub(1)).map_or("", |(_, source)| source);
            invalid("YAML", line, &cause, yaml::remedy(&cause, source))
        });
    }
    let invalid = |(line, cause): Fault| {
        let remedy = "check the commas, brackets and quotation marks here, and delete any comment or Markdown fence";
        invalid("JSON", line, &cause, remedy.to_owned())
    };
    let error = match serde_json::from_str(text) {
        Ok(value) => return tree::of_json(value, text).map(|document| Some(vec![document])).map_err(invalid),
        Err(error) => error,
    };
    if !has_extension(name, &["json"]) {
        return Ok(None);
    }
    // What is typed by hand may have a comma too many, or bare keys. YAML allows both.
    let typed = tree::of_yaml(text).ok().filter(|_| text.trim_start().starts_with(['{', '[']) && !text.contains(" //"));
    let starts_with_row =
        || json_lines(text).first().is_none_or(|(_, first)| first.as_ref().is_ok_and(Value::is_object));
    match typed {
        None if !starts_with_row() => Err(invalid((error.line(), tree::without_position(&error)))),
        documents => Ok(documents),
    }
}

/// Each record, or what is wrong with it, and the offset at which it starts.
type Records = Vec<(usize, Result<Value, String>)>;

fn json_lines(text: &str) -> Records {
    let read = |source: &str| {
        let cause = |error| format!("it is not valid JSON ({})", tree::without_position(&error));
        (source.as_ptr() as usize - text.as_ptr() as usize, serde_json::from_str(source).map_err(cause))
    };
    // An object may be spread over several lines.
    match serde_json::Deserializer::from_str(text).into_iter().collect::<Result<Vec<&RawValue>, _>>() {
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
