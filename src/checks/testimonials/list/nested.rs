//! Finding the rows of a JSON or YAML document, however they are wrapped, keyed or grouped.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::row::{Fields, Inherited, holds_quotes, is_text_column};
use super::status::Standing;
use super::tree::{Node, Shape};
use crate::settings::testimonials::Columns;

/// A shorter value after a name is a setting or a title, and not what that person said.
const LEAST_WORDS: usize = 4;

/// What may be a row.
pub struct Record {
    pub line: usize,
    pub fields: Value,
    pub inherited: Inherited,
    has_quote: bool,
}

impl Record {
    fn whole(node: &Node, has_quote: bool) -> Self {
        Self { line: node.line, fields: node.value(), inherited: Inherited::default(), has_quote }
    }

    fn bare(node: &Node, columns: &Columns) -> Self {
        Self { fields: json!({ columns.text.as_deref().unwrap_or("text"): node.value() }), ..Self::whole(node, true) }
    }
}

pub fn records(document: &Node, columns: &Columns) -> Vec<Record> {
    match &document.shape {
        Shape::Scalar(Value::Null) => Vec::new(),
        _ => within(document, true, columns),
    }
}

/// `are_quotes` tells whether a list of plain texts would be quotes here, and not tags or the like.
fn within(node: &Node, are_quotes: bool, columns: &Columns) -> Vec<Record> {
    match &node.shape {
        Shape::Scalar(_) => vec![Record::whole(node, false)],
        Shape::List(items) => {
            let of_item = |item: &Node| match &item.shape {
                Shape::Scalar(Value::Null) => Vec::new(),
                Shape::Scalar(Value::String(_)) if are_quotes => vec![Record::bare(item, columns)],
                _ => within(item, are_quotes, columns),
            };
            items.iter().flat_map(of_item).collect()
        }
        Shape::Map(entries) => in_map(node, entries, columns),
    }
}

fn in_map(node: &Node, entries: &IndexMap<String, Node>, columns: &Columns) -> Vec<Record> {
    let is_list = |child: &Node| matches!(child.shape, Shape::List(_));
    let is_wrapper = entries.iter().any(|(key, child)| holds_quotes(key) && !matches!(child.shape, Shape::Scalar(_)));
    let own = |keep: &dyn Fn(&str, &Node) -> bool| {
        let kept = entries.iter().filter(|(key, child)| keep(key, child));
        Fields::new(kept.map(|(key, child)| (key.clone(), child.value())).collect())
    };
    let is_words = |child: &Node| match &child.shape {
        Shape::Scalar(_) => true,
        Shape::List(paragraphs) => paragraphs.iter().all(|paragraph| paragraph.text().is_some()),
        Shape::Map(_) => false,
    };
    let has_quote = entries.iter().any(|(key, child)| is_text_column(key, columns) && is_words(child));
    let is_signed = own(&|_, child| !is_list(child)).speaker(columns).is_ok_and(|speaker| speaker.is_some());
    // The replies to a review are not reviews.
    if has_quote && is_signed && !is_wrapper {
        return vec![Record::whole(node, true)];
    }
    let mut groups: IndexMap<&str, Vec<Record>> = entries
        .iter()
        .map(|(key, child)| (key.as_str(), under(key, child, !has_quote && !is_signed, columns)))
        .collect();
    let has_rows = groups.values().flatten().any(|record| record.has_quote);
    if !has_rows {
        let is_empty = |child: &Node| match &child.shape {
            Shape::List(items) => items.is_empty(),
            Shape::Scalar(value) => value.is_null(),
            Shape::Map(_) => false,
        };
        let is_unfilled = entries.iter().any(|(key, child)| holds_quotes(key) && is_empty(child));
        return if is_unfilled && !has_quote { Vec::new() } else { vec![Record::whole(node, has_quote)] };
    }
    // Beside rows, an entry with a speaker and no quote is a faulty row. The rest tells about the rows.
    let has_speaker = |record: &Record| {
        let fields = record.fields.as_object().cloned().map(Fields::new);
        fields.is_some_and(|fields| matches!(fields.speaker(columns), Ok(Some(_))))
    };
    groups.retain(|key, records| {
        let is_for_rows =
            !is_signed && !is_list(&entries[*key]) || holds_quotes(key) || Standing::of_group(key).is_some();
        records.iter().any(|record| record.has_quote || is_for_rows && has_speaker(record))
    });
    let around = own(&|key, child| !groups.contains_key(key) && !is_list(child));
    let speaker = around.speaker(columns).ok().flatten();
    // A reply's `status: success` is not about any quote, but a person's `status: on hold` is.
    let standing = Some(around.standing(columns)).filter(|it| speaker.is_some() || !matches!(it, Standing::Unclear(_)));
    let inherited = Inherited { speaker, standing: standing.unwrap_or_default() };
    let mut records: Vec<Record> = groups.into_values().flatten().collect();
    records.iter_mut().for_each(|record| record.inherited.add(&inherited));
    records
}

/// The rows under one key, which may be a speaker's name or a status such as `declined`.
fn under(key: &str, node: &Node, may_be_name: bool, columns: &Columns) -> Vec<Record> {
    let standing = Standing::of_group(key);
    let is_name = may_be_name
        && key.starts_with(char::is_uppercase)
        && standing.is_none()
        && !holds_quotes(key)
        && !is_text_column(key, columns);
    let mut records = match &node.shape {
        Shape::Scalar(Value::String(text)) if is_name && text.split_whitespace().count() >= LEAST_WORDS => {
            vec![Record::bare(node, columns)]
        }
        Shape::Scalar(_) => Vec::new(),
        _ => within(node, holds_quotes(key) || standing.is_some(), columns),
    };
    let names_one = is_name && !matches!(node.shape, Shape::List(_)) && records.len() == 1;
    let inherited = Inherited { speaker: names_one.then(|| key.to_owned()), standing: standing.unwrap_or_default() };
    records.iter_mut().for_each(|record| record.inherited.add(&inherited));
    records
}
