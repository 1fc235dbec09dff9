//! The Keyword Map: fenced YAML from each tracker's name to its keywords.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use super::source::{PATH, Part, Source};
use crate::formats::markdown::{Block, BlockKind};
use crate::formats::name::JobName;
use crate::formats::text::{one_line, shorten, split_lines};
use crate::problem::{Problem, Problems};

pub struct KeywordMap {
    /// Each name's line and keywords.
    stanzas: BTreeMap<JobName, (usize, Vec<String>)>,
    /// False if a block could not be read, so that a missing name proves nothing.
    pub is_whole: bool,
}

impl KeywordMap {
    pub(super) fn read(source: &Source, problems: &mut Problems) -> Self {
        let mut blocks: Vec<&Block> = source.sections(Part::Keywords).flat_map(|section| section.blocks).collect();
        let languages: &[&str] =
            if blocks.is_empty() { &["yaml", "yml"] } else { &["yaml", "yml", "json", "text", ""] };
        if blocks.is_empty() {
            blocks.extend(&source.outline.blocks);
        }
        let mut map = Self { stanzas: BTreeMap::new(), is_whole: true };
        for block in blocks {
            match &block.kind {
                BlockKind::Code { language, text, first_line, closed: true }
                    if languages.contains(&language.as_str()) =>
                {
                    map.read_block(source, &retyped(text), *first_line, problems);
                }
                BlockKind::Code { closed: false, .. } => map.is_whole = false,
                _ => {}
            }
        }
        map
    }

    fn read_block(&mut self, source: &Source, yaml: &str, first_line: usize, problems: &mut Problems) {
        let parsed =
            crate::formats::yaml::parse::<Option<Stanzas>>(yaml, source.document.path(), first_line, &source.limits);
        self.is_whole &= parsed.is_ok();
        let keyed = (first_line..).zip(split_lines(yaml)).filter_map(|(line, (_, text))| {
            let (key, value) = text.split_once(':')?;
            Some((key.trim().trim_matches(['"', '\'']), (line, value.split(" #").next().unwrap_or_default().trim())))
        });
        let typed: BTreeMap<&str, (usize, &str)> = keyed.collect();
        for (key, value) in problems.keep(parsed).flatten().map(|stanzas| stanzas.0).unwrap_or_default() {
            let Ok(name) = key.trim_matches(['*', '`']).parse::<JobName>() else { continue };
            let (line, inline) = typed.get(key.as_str()).copied().unwrap_or((first_line, ""));
            let items = match value {
                Keywords::List(items) => {
                    let phrases = items.iter().flatten().filter(|item| is_list_in_one_item(item, yaml));
                    problems.extend(phrases.map(|item| {
                        let cause = format!("`{}` is searched for as one phrase", shorten(item, 60));
                        Problem::warning(cause, "give each keyword its own line, or put the phrase in quotes")
                            .at(PATH, line)
                    }));
                    items
                }
                // As typed, so that `4.10` does not become `4.1`.
                Keywords::Number => vec![Some(inline.to_owned())],
                Keywords::Text(text) if inline.starts_with(['"', '\'']) => vec![Some(text)],
                Keywords::Text(text) => {
                    text.split('\n').flat_map(split_at_commas).map(|word| Some(word.to_owned())).collect()
                }
            };
            if items.contains(&None) {
                let remedy = "delete it, or put double quotes around a keyword that starts with `#`";
                problems.push(Problem::warning(format!("a keyword of `{name}` is empty"), remedy).at(PATH, line));
            }
            let keywords = &mut self.stanzas.entry(name).or_insert((line, Vec::new())).1;
            keywords.extend(items.iter().flatten().map(|keyword| one_line(keyword)).filter(|keyword| is_real(keyword)));
        }
    }

    pub fn of(&self, name: &JobName) -> Vec<String> {
        let mut known = std::collections::BTreeSet::new();
        let listed = self.stanzas.get(name).into_iter().flat_map(|(_, keywords)| keywords);
        listed.filter(|keyword| known.insert(*keyword)).cloned().collect()
    }

    pub fn names(&self) -> impl Iterator<Item = (&JobName, usize)> {
        self.stanzas.iter().map(|(name, (line, _))| (name, *line))
    }
}

/// The comma of `1,000` splits nothing.
fn split_at_commas(text: &str) -> impl Iterator<Item = &str> {
    let is_digit = |c: char| c.is_ascii_digit();
    let commas = text.match_indices(',').map(|(at, _)| at);
    let cuts = commas.filter(move |at| !(text[..*at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit)));
    let mut start = 0;
    cuts.chain([text.len()]).map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

fn is_list_in_one_item(item: &str, yaml: &str) -> bool {
    split_at_commas(item).nth(1).is_some() && yaml.contains(&format!("- {item}"))
}

fn is_real(keyword: &str) -> bool {
    !keyword.is_empty() && !keyword.starts_with("<keyword")
}

/// Undoes what editors do to YAML: tabs and no-break spaces as indentation, and curly quotes around a keyword.
fn retyped(yaml: &str) -> String {
    let line = |(_, line): (usize, &str)| {
        let content = line.trim_start();
        let indent = line[..line.len() - content.len()].replace('\t', "  ").replace(char::is_whitespace, " ");
        let content = content.replace('\u{a0}', " ");
        let content = if content.contains('"') { content } else { content.replace(['“', '”'], "\"") };
        format!("{indent}{content}\n")
    };
    split_lines(yaml).map(line).collect()
}

/// In order and with repeats, since a merge doubles stanzas.
struct Stanzas(Vec<(String, Keywords)>);

enum Keywords {
    List(Vec<Option<String>>),
    Text(String),
    Number,
}

impl<'de> Deserialize<'de> for Stanzas {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(StanzasVisitor)
    }
}

struct StanzasVisitor;

impl<'de> Visitor<'de> for StanzasVisitor {
    type Value = Stanzas;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("each tracker's name, a colon and its keywords")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Stanzas, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Stanzas)
    }
}

impl<'de> Deserialize<'de> for Keywords {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(KeywordsVisitor)
    }
}

struct KeywordsVisitor;

impl<'de> Visitor<'de> for KeywordsVisitor {
    type Value = Keywords;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a keyword or a list of keywords")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Keywords, E> {
        Ok(Keywords::List(Vec::new()))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Keywords, E> {
        Ok(Keywords::Text(text.to_owned()))
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Keywords, E> {
        Ok(Keywords::Text(value.to_string()))
    }

    fn visit_i64<E: de::Error>(self, _: i64) -> Result<Keywords, E> {
        Ok(Keywords::Number)
    }

    fn visit_u64<E: de::Error>(self, _: u64) -> Result<Keywords, E> {
        Ok(Keywords::Number)
    }

    fn visit_u128<E: de::Error>(self, _: u128) -> Result<Keywords, E> {
        Ok(Keywords::Number)
    }

    fn visit_f64<E: de::Error>(self, _: f64) -> Result<Keywords, E> {
        Ok(Keywords::Number)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Keywords, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(items)).map(Keywords::List)
    }
}
