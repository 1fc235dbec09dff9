//! Adding one key to a section of a YAML file, so that comments and every other byte stay.

use serde_yaml::{Mapping, Value};

use crate::formats::limits::Limits;
use crate::formats::markdown::Splices;
use crate::formats::text::{Document, split_lines};

pub struct Key<'a> {
    pub section: &'a str,
    pub name: &'a str,
    pub comment: &'a str,
    /// A scalar, or the items of a list, each as it reads inside brackets.
    pub value: KeyValue,
}

pub enum KeyValue {
    Scalar(String),
    List(Vec<String>),
}

/// `None` for what is not YAML.
pub fn read(file: &Document) -> Option<Value> {
    crate::formats::yaml::parse(file.text(), file.path(), 1, &Limits::default()).ok()
}

impl Key<'_> {
    /// An empty value counts: it is how an operator says no.
    pub fn is_in(&self, file: &Document) -> bool {
        read(file).is_some_and(|root| root[self.section].get(self.name).is_some())
    }

    /// `None` if the file would not then read as before with this key added.
    pub fn add_to(&self, file: &Document) -> Option<Document> {
        let mut expected = read(file)?;
        if expected.is_null() {
            expected = Value::Mapping(Mapping::new());
        }
        let section = expected.as_mapping_mut()?.entry(self.section.into()).or_insert(Value::Null);
        if section.is_null() {
            *section = Value::Mapping(Mapping::new());
        }
        section.as_mapping_mut()?.insert(self.name.into(), serde_yaml::from_str(&self.flow_value()).ok()?);
        Some(self.spliced(file)).filter(|edited| read(edited) == Some(expected))
    }

    fn spliced(&self, file: &Document) -> Document {
        let (text, mut splices) = (file.text(), Splices::new(file));
        let content =
            || split_lines(text).filter(|(_, line)| !matches!(line.trim_start().chars().next(), None | Some('#')));
        let indents = || content().map(|(at, line)| (at, &line[..line.len() - line.trim_start().len()]));
        let step = indents().map(|(_, indent)| indent).find(|indent| !indent.is_empty()).unwrap_or("  ");
        let header = content().find_map(|(at, line)| {
            let (key, value) = line.split_once(':')?;
            (key.trim_end().trim_matches(['"', '\'']) == self.section).then_some((at + line.len(), value))
        });
        let Some((end, value)) = header else {
            splices.insert_block(text.len(), &format!("{}:\n{}", self.section, self.block(step, step)));
            return splices.apply();
        };
        let start = end - value.len();
        if let Some(inside) = value.trim_start().strip_prefix('{') {
            let comma = if inside.trim_start().starts_with('}') { " " } else { "," };
            let at = end - inside.len();
            splices.replace(at..at, &format!(" {}{comma}", self.flow()));
            return splices.apply();
        }
        let word = value.split(" #").next().unwrap_or_default().trim_end();
        splices.remove(start..start + word.len());
        let indent = indents().find(|(at, _)| *at > end).map(|(_, indent)| indent).filter(|indent| !indent.is_empty());
        let next_line = split_lines(text).map(|(at, _)| at).find(|at| *at > end).unwrap_or(text.len());
        splices.insert_lines(next_line, &self.block(indent.unwrap_or(step), step));
        splices.apply()
    }

    fn block(&self, indent: &str, step: &str) -> String {
        let value = match &self.value {
            KeyValue::Scalar(value) => format!(" {value}\n"),
            KeyValue::List(items) => {
                items.iter().fold("\n".to_owned(), |lines, item| format!("{lines}{indent}{step}- {item}\n"))
            }
        };
        format!("{indent}# {}\n{indent}{}:{value}", self.comment, self.name)
    }

    /// The key and its value on one line.
    pub fn flow(&self) -> String {
        format!("{}: {}", self.name, self.flow_value())
    }

    fn flow_value(&self) -> String {
        match &self.value {
            KeyValue::Scalar(value) => value.clone(),
            KeyValue::List(items) => format!("[{}]", items.join(", ")),
        }
    }
}
