//! The Keyword Map: fenced YAML from each tracker's name to its keywords.

mod keyword;
mod loose;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use self::keyword::split_at_commas;
use self::loose::Sorted;
use super::doubts::Doubts;
use super::source::{PATH, Part, Source};
use crate::formats::markdown::{Block, BlockKind};
use crate::formats::name::JobName;
use crate::formats::text::{shorten, split_lines};
use crate::formats::yaml;
use crate::problem::Problem;

pub struct KeywordMap {
    /// Each name's line and keywords.
    stanzas: BTreeMap<JobName, (usize, Vec<String>)>,
    /// The first line of each block that was read.
    blocks: BTreeSet<usize>,
    /// False if a block could not be read, so that a missing name proves nothing.
    pub is_whole: bool,
}

impl KeywordMap {
    pub(super) fn read(source: &Source, doubts: &mut Doubts<'_>) -> Self {
        let mut blocks: Vec<&Block> = source.sections(Part::Keywords).flat_map(|section| section.blocks).collect();
        let languages: &[&str] =
            if blocks.is_empty() { &["yaml", "yml"] } else { &["yaml", "yml", "json", "text", ""] };
        if blocks.is_empty() {
            blocks.extend(&source.outline.blocks);
        }
        let mut map = Self { stanzas: BTreeMap::new(), blocks: BTreeSet::new(), is_whole: true };
        for block in blocks {
            match &block.kind {
                BlockKind::Code { language, text, first_line, closed: true }
                    if languages.contains(&language.as_str()) =>
                {
                    map.read_block(source, &retyped(text), *first_line, doubts);
                    map.blocks.insert(block.line);
                }
                BlockKind::Code { closed: false, .. } => map.is_whole = false,
                _ => {}
            }
        }
        map
    }

    fn read_block(&mut self, source: &Source, typed: &str, first_line: usize, doubts: &mut Doubts<'_>) {
        let keyed = (first_line..).zip(split_lines(typed)).filter_map(|(line, (_, text))| {
            let (key, value) = text.split_once(':')?;
            Some((key.trim().trim_matches(['"', '\'']), (line, value.split(" #").next().unwrap_or_default().trim())))
        });
        let keyed: BTreeMap<&str, (usize, &str)> = keyed.collect();
        let unquoted: BTreeSet<&str> = split_lines(typed)
            .filter_map(|(_, line)| Some(line.trim().strip_prefix("- ")?.split(" #").next()?.trim()))
            .collect();
        let Sorted { yaml, loose } = loose::sort_out(typed);
        let parsed = yaml::parse::<Option<Stanzas>>(&yaml, source.document.path(), first_line, &source.limits);
        self.is_whole &= parsed.is_ok();
        let stanzas = doubts.problems.keep(parsed).flatten().map(|stanzas| stanzas.0).unwrap_or_default();
        for (key, value) in stanzas.into_iter().chain(loose.into_iter().map(|(key, text)| (key, Keywords::Line(text))))
        {
            let (line, inline) = keyed.get(key.as_str()).copied().unwrap_or((first_line, ""));
            let warning = |cause: String, remedy: &str| Problem::warning(cause, remedy).at(PATH, line);
            let Ok(name) = key.split(" (").next().unwrap_or_default().trim_matches(['*', '`']).parse::<JobName>()
            else {
                let cause = format!("the keywords under `{}` are not read, since that is no name", shorten(&key, 60));
                let is_template = key.starts_with("<skill-name");
                doubts
                    .problems
                    .extend((!is_template).then(|| warning(cause, "give one tracker's name, as in the table")));
                continue;
            };
            let items = value.items(inline);
            if items.contains(&None) {
                let remedy = "delete it, or put double quotes around a keyword that starts with `#`";
                doubts.add(&name, warning(format!("a keyword of `{name}` is empty"), remedy));
            }
            let keywords: Vec<String> = items.iter().flatten().filter_map(|item| keyword::clean(item)).collect();
            for keyword in &keywords {
                let is_list = unquoted.contains(keyword.as_str()) && split_at_commas(keyword).nth(1).is_some();
                let as_list = ("as one phrase", "give each keyword its own line, or put the phrase in quotes");
                if let Some((how, remedy)) = is_list.then_some(as_list).or_else(|| keyword::doubt(keyword)) {
                    doubts.add(&name, warning(format!("`{}` is searched for {how}", shorten(keyword, 60)), remedy));
                }
            }
            self.stanzas.entry(name).or_insert((line, Vec::new())).1.extend(keywords);
        }
    }

    pub fn has_any(&self, name: &JobName) -> bool {
        self.stanzas.get(name).is_some_and(|(_, keywords)| !keywords.is_empty())
    }

    pub fn was_read(&self, block: &Block) -> bool {
        self.blocks.contains(&block.line)
    }

    pub fn of(&self, name: &JobName) -> Vec<String> {
        let mut known = BTreeSet::new();
        let listed = self.stanzas.get(name).into_iter().flat_map(|(_, keywords)| keywords);
        listed.filter(|keyword| known.insert(*keyword)).cloned().collect()
    }

    pub fn names(&self) -> impl Iterator<Item = (&JobName, usize)> {
        self.stanzas.iter().map(|(name, (line, _))| (name, *line))
    }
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
    /// One that YAML was not shown.
    Line(String),
}

impl Keywords {
    /// `inline` is what follows the key's colon. An empty item is `None`.
    fn items(self, inline: &str) -> Vec<Option<String>> {
        let is_quoted = |text: &str| text.starts_with(['"', '\'']);
        match self {
            Self::List(items) => items,
            // As typed, so that `4.10` does not become `4.1`.
            Self::Number => vec![Some(inline.to_owned())],
            Self::Text(text) if is_quoted(inline) => vec![Some(text)],
            Self::Line(text) if is_quoted(&text) && text.matches(['"', '\'']).count() <= 3 => {
                vec![Some(text.trim_end_matches(',').to_owned())]
            }
            Self::Text(text) | Self::Line(text) => {
                text.split('\n').flat_map(split_at_commas).map(|word| Some(word.to_owned())).collect()
            }
        }
    }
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
