//! A JSON or YAML document in which each value knows its line.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Parser, ScalarStyle};
use serde::Deserialize;
use serde::de::{MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::formats::text::{Lines, shorten};

/// No list of quotes nests deeper, and the bound keeps every walk off the end of the stack.
const DEEPEST: usize = 32;
/// How many times its own size a document may reach through aliases.
const GROWTH: usize = 20;

#[derive(Debug, Clone)]
pub struct Node {
    pub line: usize,
    pub shape: Shape,
}

#[derive(Debug, Clone)]
pub enum Shape {
    Scalar(Value),
    List(Vec<Node>),
    Map(IndexMap<String, Node>),
}

/// A line, and what is wrong on it.
pub type Fault = (usize, String);

impl Node {
    pub fn value(&self) -> Value {
        match &self.shape {
            Shape::Scalar(value) => value.clone(),
            Shape::List(items) => items.iter().map(Self::value).collect(),
            Shape::Map(entries) => entries.iter().map(|(key, node)| (key.clone(), node.value())).collect(),
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Shape::Scalar(value) = &self.shape { value.as_str() } else { None }
    }
}

fn too_deep(line: usize) -> Fault {
    (line, format!("it nests more than {DEEPEST} deep"))
}

/// Two rows that have run together have each key twice, and one of them would be lost.
fn map_of(entries: impl IntoIterator<Item = (String, Node)>) -> Result<IndexMap<String, Node>, Fault> {
    let mut map = IndexMap::new();
    for (key, node) in entries {
        if map.contains_key(&key) {
            return Err((node.line, format!("`{}` stands twice in one entry", shorten(&key, 40))));
        }
        map.insert(key, node);
    }
    Ok(map)
}

/// `value` is a part of `text`.
pub fn of_json(value: &RawValue, text: &str) -> Result<Node, Fault> {
    let lines = Lines::of(text);
    json(value, &|part| lines.number_at(part.as_ptr() as usize - text.as_ptr() as usize), 0)
}

fn json(value: &RawValue, line_of: &dyn Fn(&str) -> usize, depth: usize) -> Result<Node, Fault> {
    let (source, line) = (value.get(), line_of(value.get()));
    let fault = |error: serde_json::Error| (line, without_position(&error));
    let child = |value| json(value, line_of, depth + 1);
    let shape = match source.as_bytes().first() {
        _ if depth > DEEPEST => return Err(too_deep(line)),
        Some(b'[') => {
            let items: Vec<&RawValue> = serde_json::from_str(source).map_err(fault)?;
            Shape::List(items.into_iter().map(child).collect::<Result<_, _>>()?)
        }
        Some(b'{') => {
            let Members(members) = serde_json::from_str(source).map_err(fault)?;
            let entries = members.into_iter().map(|(key, value)| Ok((key, child(value)?)));
            Shape::Map(map_of(entries.collect::<Result<Vec<_>, Fault>>()?)?)
        }
        _ => Shape::Scalar(serde_json::from_str(source).map_err(fault)?),
    };
    Ok(Node { line, shape })
}

pub fn without_position(error: &serde_json::Error) -> String {
    error.to_string().split(" at line").next().unwrap_or_default().to_owned()
}

/// An object's members in order, repeats included.
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: serde::Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Self)
    }
}

/// Each document of a YAML file. Every scalar but null is text, as in a spreadsheet.
pub fn of_yaml(text: &str) -> Result<Vec<Node>, Fault> {
    let mut yaml =
        Yaml { parser: Parser::new_from_str(text), anchors: FxHashMap::default(), room: GROWTH * text.len() };
    yaml.nodes(0)
}

struct Yaml<'a> {
    parser: Parser<'a, saphyr_parser::StrInput<'a>>,
    anchors: FxHashMap<usize, Node>,
    /// How many more bytes anchors and aliases may copy.
    room: usize,
}

impl Yaml<'_> {
    /// Up to the end of the list, map or file that is open.
    fn nodes(&mut self, depth: usize) -> Result<Vec<Node>, Fault> {
        let mut nodes = Vec::new();
        while let Some(next) = self.parser.next_event() {
            let (event, span) = next.map_err(|error| (error.marker().line(), error.info().to_owned()))?;
            let line = span.start.line();
            let (shape, anchor) = match event {
                Event::SequenceEnd | Event::MappingEnd | Event::StreamEnd => break,
                _ if depth > DEEPEST => return Err(too_deep(line)),
                Event::Scalar(text, style, anchor, _) => {
                    let is_null = style == ScalarStyle::Plain && ["", "~", "null", "Null", "NULL"].contains(&&*text);
                    (Shape::Scalar(if is_null { Value::Null } else { text.into() }), anchor)
                }
                Event::SequenceStart(anchor, _) => (Shape::List(self.nodes(depth + 1)?), anchor),
                Event::MappingStart(anchor, _) => (Shape::Map(paired(self.nodes(depth + 1)?)?), anchor),
                Event::Alias(anchor) => {
                    let node = self.anchors.get(&anchor).ok_or((line, "an alias stands for itself".to_owned()))?;
                    (copy(node, depth, &mut self.room).map_err(|(_, cause)| (line, cause))?.shape, 0)
                }
                _ => continue,
            };
            let node = Node { line, shape };
            if anchor > 0 {
                self.anchors.insert(anchor, copy(&node, depth, &mut self.room)?);
            }
            nodes.push(node);
        }
        Ok(nodes)
    }
}

fn copy(node: &Node, depth: usize, room: &mut usize) -> Result<Node, Fault> {
    fn measure(node: &Node, depth: usize) -> Option<usize> {
        match &node.shape {
            _ if depth > DEEPEST => None,
            Shape::Scalar(value) => Some(1 + value.as_str().map_or(0, str::len)),
            Shape::List(items) => items.iter().map(|item| measure(item, depth + 1)).chain([Some(1)]).sum(),
            Shape::Map(entries) => {
                entries.iter().map(|(key, node)| Some(key.len() + measure(node, depth + 1)?)).chain([Some(1)]).sum()
            }
        }
    }
    let size = measure(node, depth).ok_or_else(|| too_deep(node.line))?;
    *room = room.checked_sub(size).ok_or((node.line, "its aliases repeat too much of it".to_owned()))?;
    Ok(node.clone())
}

/// Keys and values in turn. What `<<` brings in yields to the map's own keys.
fn paired(nodes: Vec<Node>) -> Result<IndexMap<String, Node>, Fault> {
    let mut nodes = nodes.into_iter();
    let pairs = std::iter::from_fn(|| Some((nodes.next()?, nodes.next()?)));
    let mut map = map_of(pairs.map(|(key, node)| {
        (key.text().map_or_else(|| key.value().to_string(), str::to_owned), Node { line: key.line, ..node })
    }))?;
    let merged = map.shift_remove("<<").map_or_else(Vec::new, |node| match node.shape {
        Shape::List(maps) => maps,
        _ => vec![node],
    });
    for node in merged {
        if let Shape::Map(entries) = node.shape {
            for (key, node) in entries {
                map.entry(key).or_insert(node);
            }
        }
    }
    Ok(map)
}
