//! What tools and people do to a JSON file without changing what it says.

use proptest::prelude::*;
use serde_json::{Map, Value};

use super::harmless::{COMMENT, Edit};

#[derive(Debug, Clone)]
pub struct JsonEdit {
    indents: bool,
    sorts_keys: bool,
    comments: bool,
    whole_file: Vec<Edit>,
}

pub fn edits() -> impl Strategy<Value = JsonEdit> {
    let whole_file = vec![Edit::TrailingSpaces, Edit::NoFinalNewline, Edit::Crlf, Edit::ByteOrderMark];
    (any::<[bool; 3]>(), prop::sample::subsequence(whole_file, 0..=4)).prop_map(
        |([indents, sorts_keys, comments], whole_file)| JsonEdit { indents, sorts_keys, comments, whole_file },
    )
}

impl JsonEdit {
    /// `text` holds one object or several.
    pub fn apply(&self, text: &str) -> String {
        let edited = serde_json::Deserializer::from_str(text).into_iter::<Map<String, Value>>().map(|record| {
            let mut record = record.unwrap();
            record.extend(self.comments.then(|| ("note".to_owned(), COMMENT.into())));
            if self.sorts_keys {
                record.sort_keys();
            }
            if self.indents { format!("{:#}\n", Value::from(record)) } else { format!("{}\n", Value::from(record)) }
        });
        self.whole_file.iter().fold(edited.collect(), |text: String, edit| edit.apply(&text))
    }
}
